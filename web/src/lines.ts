import { F32, I32, engine, hooks } from "./engine.js";
import { wrongType } from "./values.js";

/** Debug lines, ready for a renderer. Clear it and draw into it each frame: its arrays are reused. */
export class Lines {
  /** How many lines it holds. */
  count = 0;
  /** Six numbers for each line: its two ends. It is replaced when it grows. */
  positions = new Float32Array(6 * 1024);
  /** Six numbers for each line: sRGB red, green and blue from 0 to 1, for each end. It grows likewise. */
  colours = new Float32Array(6 * 1024);

  /** Drops the lines. */
  clear(): void {
    this.count = 0;
  }
}

let target: Lines;

function doubled(array: Float32Array): Float32Array<ArrayBuffer> {
  const grown = new Float32Array(2 * array.length);
  grown.set(array);
  return grown;
}

function addLine(ends: number, colour: number): void {
  const first = 6 * target.count++;
  if (first === target.positions.length) {
    target.positions = doubled(target.positions);
    target.colours = doubled(target.colours);
  }
  for (let i = 0; i < 6; i++) {
    target.positions[first + i] = F32[(ends >> 2) + i]!;
    target.colours[first + i] = ((colour >> (16 - 8 * (i % 3))) & 0xff) / 0xff;
  }
}

/** @internal Sends the lines of the coming call to `value`. */
export function writeLines(at: number, value: unknown): void {
  if (!(value instanceof Lines)) throw wrongType("lines", value, "a Lines");
  target = value;
  hooks.line = addLine;
  I32[at >> 2] = engine.lineFunction();
}
