import { BYTE_OF_CODE, FIRST_DIGIT, FIRST_PREFIX, STREAMS, STREAM_AFTER, WASM_SIZE } from "./generated/wasm.js";

/** @internal Undoes scripts/embed.js. */
export function wasmBytes(): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(WASM_SIZE);
  const positions = STREAMS.map(() => 0);
  for (let i = 0, stream = 0; i < WASM_SIZE; i++) {
    const text = STREAMS[stream]!;
    let code = text.charCodeAt(positions[stream]!++);
    if (code < FIRST_DIGIT) code = 128 * (code - FIRST_PREFIX + 1) + text.charCodeAt(positions[stream]!++);
    const byte = (bytes[i] = BYTE_OF_CODE[code]!);
    stream = stream === 0 ? STREAM_AFTER[byte]! : byte < 0x80 ? 0 : stream;
  }
  return bytes;
}
