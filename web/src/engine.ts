// The one WebAssembly instance that all worlds share: its memory, the scratch space of calls, and its errors.
import { wasmBytes } from "./embedded.js";
import { type CallName, type ErrorCode, ErrorCodeWords, ErrorMessageAt } from "./generated/constants.js";

/** Why a call failed. The call changed nothing, and the world goes on. */
export class ThudError extends Error {
  override readonly name = "ThudError";

  constructor(
    /** The kind of failure. */
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

/** The exports of native/host.h, and a function for each public call that takes the address of its frame. */
interface Engine extends Record<CallName, (frame: number) => void> {
  memory: WebAssembly.Memory;
  _initialize(): void;
  failureAddress(): number;
  lineFunction(): number;
  allocate(size: number): number;
  release(address: number): void;
  createWorld(def: number): number;
  retainGeometry(kind: number, geometry: number): void;
  releaseGeometry(kind: number, geometry: number): void;
  eventCount(world: number): number;
  eventAddress(world: number, index: number): number;
}

/** @internal */
export let engine: Engine;
/** @internal The address of the thud_error that every failed call fills. */
export let failure = 0;

// These views are replaced whenever memory grows, so none may be held across a call or an allocation.
/** @internal */
export let U8: Uint8Array;
/** @internal */
export let I32: Int32Array;
/** @internal */
export let U32: Uint32Array;
/** @internal */
export let F32: Float32Array;
/** @internal */
export let F64: Float64Array;

/** @internal What the engine calls back. */
export const hooks: { beforeStep?: () => void; line?: (ends: number, colour: number) => void } = {};

const SCRATCH_BYTES = 256 * 1024;
// Kept free of lists, for the frames of the calls that `beforeStep` makes.
const FRAME_BYTES = 32 * 1024;
const MAX_ALLOCATION = 2 ** 31 - 1;

let top = 0;
let end = 0;
// What didn't fit in the scratch space: pairs of an address, and `top` as it was then.
const spilled: number[] = [];
let spilledLength = 0;

function refreshViews(): void {
  const { buffer } = engine.memory;
  U8 = new Uint8Array(buffer);
  I32 = new Int32Array(buffer);
  U32 = new Uint32Array(buffer);
  F32 = new Float32Array(buffer);
  F64 = new Float64Array(buffer);
}

function compile(): WebAssembly.Module {
  try {
    return new WebAssembly.Module(wasmBytes());
  } catch (cause) {
    const needs = "Thud needs WebAssembly with SIMD, and 'wasm-unsafe-eval' in any Content-Security-Policy";
    throw new ThudError("system", `${needs}: ${String(cause)}`);
  }
}

function load(): void {
  const instance = new WebAssembly.Instance(compile(), {
    env: { emscripten_notify_memory_growth: refreshViews },
    host: {
      seconds: () => performance.now() / 1000,
      before_step: () => hooks.beforeStep?.(),
      line: (ends: number, colour: number) => hooks.line?.(ends, colour),
    },
  });
  engine = instance.exports as unknown as Engine;
  refreshViews();
  engine._initialize();
  failure = engine.failureAddress();
  top = allocate(SCRATCH_BYTES);
  end = top + SCRATCH_BYTES;
}

/** The bytes of WebAssembly memory that all worlds share. It grows to the most that was needed at once, and is reused. */
export function memoryBytes(): number {
  return end === 0 ? 0 : U8.length;
}

/** @internal */
export function allocate(size: number): number {
  const address = size <= MAX_ALLOCATION ? engine.allocate(size) : 0;
  if (address === 0) throw new ThudError("memory", `out of memory for ${size} bytes`);
  return address;
}

/** @internal Starts a call, and gives room for its frame. The first call starts the engine. */
export function enter(size: number): number {
  if (end === 0) load();
  if (top + size > end) throw new ThudError("limit", "calls are nested too deeply");
  const at = top;
  top += (size + 7) & ~7;
  return at;
}

/** @internal Room that lasts until the call ends. */
export function reserve(size: number): number {
  if (top + size <= end - FRAME_BYTES) return enter(size);
  const address = allocate(size);
  spilled[spilledLength++] = address;
  spilled[spilledLength++] = top;
  return address;
}

/** @internal Reserves room, and stores its address at `at`. */
export function pointTo(at: number, size: number): number {
  const address = reserve(size);
  I32[at >> 2] = address;
  return address;
}

/** @internal Ends the call whose frame is at `at`. */
export function leave(at: number): void {
  top = at;
  while (spilledLength > 0 && spilled[spilledLength - 1]! > at) engine.release(spilled[(spilledLength -= 2)]!);
}

/** @internal */
export function readText(at: number): string {
  return at === 0 ? "" : new TextDecoder().decode(U8.subarray(at, U8.indexOf(0, at)));
}

/** @internal Throws if the last call failed. */
export function check(): void {
  const code = I32[failure >> 2]!;
  if (code === 0) return;
  I32[failure >> 2] = 0;
  throw new ThudError(ErrorCodeWords[code]!, readText(failure + ErrorMessageAt));
}
