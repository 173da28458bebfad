// Checks JavaScript's values and carries them into and out of the engine's memory. The engine checks their ranges.
import { F32, F64, I32, ThudError, U32, U8, pointTo } from "./engine.js";

/** A point or a direction: x right, y up, z back. */
export interface Vec3 {
  x: number;
  y: number;
  z: number;
}

/** A rotation, as a quaternion. */
export interface Quat extends Vec3 {
  w: number;
}

/** `[x, y, z]`, or any object with those three, such as a vector of three.js or Babylon.js. */
export type Vec3Like = Readonly<Vec3> | readonly number[] | Float32Array | Float64Array;

/** `[x, y, z, w]`, or any object with those four. Any length but zero is accepted, and normalised. */
export type QuatLike = Readonly<Quat> | readonly number[] | Float32Array | Float64Array;

/** A list of points, or their numbers one after another: x, y, z, x, y, z… */
export type Points = readonly Vec3Like[] | ArrayLike<number>;

/** Where numbers can be written. */
export type NumberList = number[] | Float32Array | Float64Array;

/** @internal */
export const IDENTITY: QuatLike = { x: 0, y: 0, z: 0, w: 1 };
/** @internal */
export const ONE: Vec3Like = { x: 1, y: 1, z: 1 };

function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

function describe(value: unknown): string {
  if (isList(value)) return `a list of ${value.length}`;
  if (typeof value === "string") return JSON.stringify(value.slice(0, 60));
  if (typeof value === "function") return "a function";
  return typeof value === "object" && value !== null ? "an object" : String(value);
}

/** @internal */
export function wrongType(name: string, value: unknown, wanted: string): ThudError {
  return new ThudError("argument", `${name} is ${describe(value)}, but must be ${wanted}`);
}

function quoted(names: object): string {
  return Object.keys(names)
    .map((name) => `"${name}"`)
    .join(", ");
}

function refuseKey(value: object, key: string, name: string, known: object): void {
  const keys = Object.keys(known);
  // Nothing can be misspelt in an object that has every key: a body's state serves as its transform.
  if (keys.every((wanted) => wanted in value)) return;
  const plain = (text: string): string => text.toLowerCase().replaceAll("_", "").replace("center", "centre");
  const meant = keys.find((wanted) => plain(wanted) === plain(key));
  const hint = meant ? `did you mean "${meant}"?` : `its keys are ${quoted(known)}`;
  throw new ThudError("argument", `${name} has an unknown key ${describe(key)}; ${hint}`);
}

/** @internal */
export function checkKeys(value: unknown, name: string, known: object): void {
  if (typeof value !== "object" || value === null || isList(value)) throw wrongType(name, value, "an object");
  for (const key in value) if (!Object.hasOwn(known, key)) refuseKey(value, key, name, known);
}

/** @internal */
export function clear(at: number, size: number): void {
  U8.fill(0, at, at + size);
}

/** @internal */
export function writeBool(at: number, value: unknown, name: string): void {
  if (typeof value !== "boolean") throw wrongType(name, value, "true or false");
  U8[at] = value ? 1 : 0;
}

/** @internal */
export function writeInt32(at: number, value: unknown, name: string): void {
  if (typeof value !== "number" || (value | 0) !== value) throw wrongType(name, value, "a whole number of 32 bits");
  I32[at >> 2] = value;
}

/** @internal A negative number is taken as its bits, since that is what `~layers` gives. */
export function writeUint32(at: number, value: unknown, name: string): void {
  if (typeof value === "number" && value >>> 0 === value) U32[at >> 2] = value;
  else writeInt32(at, value, name);
}

/** @internal */
export function writeUint64(at: number, value: unknown, name: string): void {
  if (typeof value === "number" && Number.isSafeInteger(value) && value >= 0) {
    U32[at >> 2] = value >>> 0;
    U32[(at >> 2) + 1] = Math.floor(value / 2 ** 32);
  } else if (typeof value === "bigint" && BigInt.asUintN(64, value) === value) {
    new DataView(U8.buffer).setBigUint64(at, value, true);
  } else {
    throw wrongType(name, value, "a whole number that is not negative");
  }
}

/** @internal */
export function readUint64(at: number): number {
  const high = U32[(at >> 2) + 1]!;
  return high === 0 ? U32[at >> 2]! : high * 2 ** 32 + U32[at >> 2]!;
}

/** @internal */
export function readBigUint64(at: number): bigint {
  return new DataView(U8.buffer).getBigUint64(at, true);
}

function numberOfWord(value: unknown, name: string, words: Record<string, number>): number {
  if (typeof value !== "string" || !Object.hasOwn(words, value))
    throw wrongType(name, value, `one of ${quoted(words)}`);
  return words[value]!;
}

/** @internal */
export function writeWord(at: number, value: unknown, name: string, words: Record<string, number>): void {
  I32[at >> 2] = numberOfWord(value, name, words);
}

/** @internal */
export function writeBits(at: number, value: unknown, name: string, words: Record<string, number>): void {
  if (typeof value === "number") return writeUint32(at, value, name);
  if (!isList(value)) throw wrongType(name, value, `a list of any of ${quoted(words)}`);
  let bits = 0;
  for (let i = 0; i < value.length; i++) bits |= numberOfWord(value[i], name, words);
  I32[at >> 2] = bits;
}

function writeNumbers(at: number, list: ArrayLike<unknown>, name: string): void {
  for (let i = 0; i < list.length; i++) {
    const item = list[i];
    if (typeof item !== "number") throw wrongType(`${name}[${i}]`, item, "a number");
    F32[(at >> 2) + i] = item;
  }
}

/** @internal */
export function writeVec3(at: number, value: unknown, name: string): void {
  if (isList(value) && value.length === 3) return writeNumbers(at, value, name);
  const { x, y, z } = (value ?? ONE) as Partial<Vec3>;
  if (value == null || typeof x !== "number" || typeof y !== "number" || typeof z !== "number")
    throw wrongType(name, value, "three numbers: [x, y, z] or {x, y, z}");
  F32[at >> 2] = x;
  F32[(at >> 2) + 1] = y;
  F32[(at >> 2) + 2] = z;
}

/** @internal */
export function writeQuat(at: number, value: unknown, name: string): void {
  if (isList(value) && value.length === 4) return writeNumbers(at, value, name);
  const { x, y, z, w } = (value ?? ONE) as Partial<Quat>;
  if (typeof x !== "number" || typeof y !== "number" || typeof z !== "number" || typeof w !== "number")
    throw wrongType(name, value, "a quaternion: [x, y, z, w] or {x, y, z, w}");
  F32[at >> 2] = x;
  F32[(at >> 2) + 1] = y;
  F32[(at >> 2) + 2] = z;
  F32[(at >> 2) + 3] = w;
}

function checkOut(out: object): void {
  if (isList(out) || "isEuler" in out) throw wrongType("out", out, "a vector or a quaternion, with x, y and z");
}

/** @internal */
export function readVec3(at: number, out?: Partial<Vec3>): Vec3 {
  if (out === undefined) return { x: F32[at >> 2]!, y: F32[(at >> 2) + 1]!, z: F32[(at >> 2) + 2]! };
  checkOut(out);
  out.x = F32[at >> 2]!;
  out.y = F32[(at >> 2) + 1]!;
  out.z = F32[(at >> 2) + 2]!;
  return out as Vec3;
}

/** @internal */
export function readQuat(at: number, out: Partial<Quat> = { x: 0, y: 0, z: 0, w: 1 }): Quat {
  checkOut(out);
  out.x = F32[at >> 2]!;
  out.y = F32[(at >> 2) + 1]!;
  out.z = F32[(at >> 2) + 2]!;
  out.w = F32[(at >> 2) + 3]!;
  return out as Quat;
}

/** @internal */
export function lengthOf(value: unknown, name: string): number {
  if (!isList(value)) throw wrongType(name, value, "a list");
  return value.length;
}

/** @internal */
export function checkLength(length: number, wanted: number, name: string): void {
  if (length !== wanted) throw new ThudError("argument", `${name} is a list of ${length}, but must have ${wanted}`);
}

/** @internal */
export function checkShortList(value: unknown, name: string, most: number): void {
  if (lengthOf(value, name) > most) throw wrongType(name, value, `a list of at most ${most}`);
}

/** @internal */
export function thirdOf(length: number, name: string): number {
  if (length % 3 !== 0) throw new ThudError("argument", `${name} is a list of ${length}, but must come in threes`);
  return length / 3;
}

// Each of the next four copies a list into scratch memory, stores its address at `at`, and gives its length.

/** @internal */
export function writeFloats(at: number, list: ArrayLike<number>, name: string): number {
  const address = pointTo(at, 4 * lengthOf(list, name));
  if (list instanceof Float32Array) F32.set(list, address >> 2);
  else writeNumbers(address, list, name);
  return list.length;
}

/** @internal */
export function writeIntegers(at: number, list: ArrayLike<number>, name: string): number {
  const address = pointTo(at, 4 * lengthOf(list, name));
  if (list instanceof Uint32Array || list instanceof Uint16Array) U32.set(list, address >> 2);
  else for (let i = 0; i < list.length; i++) writeUint32(address + 4 * i, list[i], name);
  return list.length;
}

/** @internal */
export function writeFlags(at: number, list: ArrayLike<boolean | number>, name: string): number {
  const address = pointTo(at, lengthOf(list, name));
  for (let i = 0; i < list.length; i++) U8[address + i] = list[i] ? 1 : 0;
  return list.length;
}

/** @internal */
export function writePoints(at: number, list: Points, name: string): number {
  const length = lengthOf(list, name);
  if (typeof list[0] === "number") return thirdOf(writeFloats(at, list as ArrayLike<number>, name), name);
  const address = pointTo(at, 12 * length);
  for (let i = 0; i < length; i++) writeVec3(address + 12 * i, list[i], name);
  return length;
}

/** @internal */
export function writeBytes(at: number, value: unknown, name: string, length: number): void {
  if (!(value instanceof Uint8Array) || value.length !== length)
    throw wrongType(name, value, `a Uint8Array of ${length}`);
  U8.set(value, at);
}

/** @internal */
export function readBytes(at: number, length: number, out: Uint8Array = new Uint8Array(length)): Uint8Array {
  checkLength(out.length, length, "out");
  for (let i = 0; i < length; i++) out[i] = U8[at + i]!;
  return out;
}

function checkRoom(out: NumberList, count: number): void {
  if (lengthOf(out, "out") < count && !Array.isArray(out)) throw wrongType("out", out, `a list of at least ${count}`);
}

/** @internal Loops, since a view to copy from would be garbage. */
export function readFloats<Out extends NumberList>(at: number, count: number, out: Out): Out {
  checkRoom(out, count);
  const from = F32;
  for (let i = 0, first = at >> 2; i < count; i++) out[i] = from[first + i]!;
  return out;
}

/** @internal */
export function readDoubles<Out extends NumberList>(at: number, count: number, out: Out): Out {
  checkRoom(out, count);
  for (let i = 0; i < count; i++) out[i] = F64[(at >> 3) + i]!;
  return out;
}

type Reader<Context, Item> = (at: number, context: Context, out?: Item) => Item;

/** @internal */
export const readFloat: Reader<unknown, number> = (at) => F32[at >> 2]!;
/** @internal */
export const readPoint: Reader<unknown, Vec3> = (at, _context, out) => readVec3(at, out);

/** @internal Reuses the objects that `out` holds. */
export function readList<Context, Item>(
  at: number,
  count: number,
  size: number,
  read: Reader<Context, Item>,
  context: Context,
  out: Item[] = [],
): Item[] {
  for (let i = 0; i < count; i++) out[i] = read(at + i * size, context, out[i]);
  out.length = count;
  return out;
}

/** @internal */
export function readRecord<Context, Key extends string, Item>(
  at: number,
  keys: readonly Key[],
  size: number,
  read: Reader<Context, Item>,
  context: Context,
  out = {} as Record<Key, Item>,
): Record<Key, Item> {
  for (let i = 0; i < keys.length; i++) out[keys[i]!] = read(at + i * size, context, out[keys[i]!]);
  return out;
}
