// Writes WebAssembly as printable ASCII within a module, in a form that suits gzip. src/embedded.ts reads it back.
//
// Base64 would shift equal runs of bytes against each other, and so cost gzip over a third more. Here each byte stands
// alone: one character for the commonest, and two for the rest. And runs of instructions repeat far more often than
// their operands do, so the commonest operands go into streams of their own, which saves another seventh.

// The stream for the LEB128 number after local.get, local.set, local.tee and i32.const. Nothing is parsed: where such
// a byte is no opcode, the split is as easily undone.
const STREAM_AFTER = Array.from({ length: 256 }, (_, byte) => ({ 0x20: 1, 0x21: 2, 0x22: 2, 0x41: 3 })[byte] ?? 0);

const FIRST_PREFIX = "(".charCodeAt(0);
const FIRST_DIGIT = FIRST_PREFIX + 3;

// Without what would need an escape in a string or in a <script>.
const DIGITS = Array.from({ length: 127 - FIRST_DIGIT }, (_, i) => String.fromCharCode(FIRST_DIGIT + i)).filter(
  (digit) => !"\\`<".includes(digit),
);

export function embed(bytes) {
  const counts = new Array(256).fill(0);
  for (const byte of bytes) counts[byte]++;
  const byCount = [...counts.keys()].sort((a, b) => counts[b] - counts[a]);
  const spellings = [];
  const byteOfCode = new Array(4 * 128).fill(0);
  byCount.forEach((byte, rank) => {
    const page = Math.floor(rank / DIGITS.length);
    const digit = DIGITS[rank % DIGITS.length];
    spellings[byte] = (page ? String.fromCharCode(FIRST_PREFIX + page - 1) : "") + digit;
    byteOfCode[128 * page + digit.charCodeAt(0)] = byte;
  });
  const streams = [[], [], [], []];
  let stream = 0;
  for (const byte of bytes) {
    streams[stream].push(spellings[byte]);
    stream = stream === 0 ? STREAM_AFTER[byte] : byte < 0x80 ? 0 : stream;
  }
  const values = {
    STREAM_AFTER,
    FIRST_PREFIX,
    FIRST_DIGIT,
    BYTE_OF_CODE: byteOfCode,
    WASM_SIZE: bytes.length,
    STREAMS: streams.map((stream) => stream.join("")),
  };
  return Object.entries(values)
    .map(([name, value]) => `/** @internal */\nexport const ${name} = ${JSON.stringify(value)};\n`)
    .join("");
}
