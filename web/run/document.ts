// The text of a scene file, and the digest that ties a save to its scene.

/** An object in a scene. Its values are unchecked: the package checks them. */
export type Keys = Record<string, unknown>;

/** A fault in the user's input. */
export class BadInput extends Error {}

const TEXT = String.raw`"(?:[^"\\]|\\.)*"`;
const COMMENTS = new RegExp(String.raw`(${TEXT})|//[^\r\n]*|/\*[^]*?\*/`, "g");
const TRAILING_COMMAS = new RegExp(String.raw`(${TEXT}|[[{]\s*,)|,(?=\s*[\]}])`, "g");

/** Reads JSON that may have comments and trailing commas. */
export function parseDocument(text: string): unknown {
  const blank = (found: string, kept?: string): string => kept ?? found.replace(/[^\n]/g, " ");
  const strict = text
    .replace(/^\uFEFF/, "")
    .replace(COMMENTS, blank)
    .replace(TRAILING_COMMAS, blank);
  try {
    return JSON.parse(strict);
  } catch (error) {
    const { message } = error as SyntaxError;
    const position = Number(/position (\d+)/.exec(message)?.[1] ?? NaN);
    throw new BadInput(position >= 0 ? `line ${strict.slice(0, position).split("\n").length}: ${message}` : message);
  }
}

function combine(hash: bigint, word: bigint): bigint {
  const mixed = BigInt.asUintN(64, (hash ^ word) * 0xd6e8feb86659fd93n + 1n);
  return mixed ^ (mixed >> 32n);
}

const letter = (text: string): bigint => BigInt(text.charCodeAt(0));
const bits = new DataView(new ArrayBuffer(8));
const encoder = new TextEncoder();

/** The same digest as document_hash() in io/scene/document.c. */
export function documentHash(value: unknown): bigint {
  if (typeof value === "string")
    return encoder.encode(value).reduce((hash, byte) => combine(hash, BigInt(byte)), letter("s"));
  if (typeof value === "number") {
    bits.setFloat64(0, value);
    return combine(combine(letter("0"), bits.getBigUint64(0)), 0n);
  }
  if (Array.isArray(value)) return value.reduce<bigint>((hash, item) => combine(hash, documentHash(item)), letter("["));
  if (typeof value !== "object" || value === null) return letter(value === null ? "n" : value ? "t" : "f");
  let sum = 0n;
  for (const [key, item] of Object.entries(value)) sum += combine(documentHash(key), documentHash(item));
  return combine(letter("{"), BigInt.asUintN(64, sum));
}
