// Snapshots live in JavaScript's memory, so that they need no freeing.
import { watch } from "./collection.js";
import { ThudError, U8, allocate, engine } from "./engine.js";
import { wrongType } from "./values.js";
import type { World } from "./world.js";

/** What a world must remember for the sake of one snapshot. */
interface Claim {
  step: number;
}

/** A whole world at one moment, for rollback. It goes back only into the world that it came from. */
export class Snapshot {
  /** @internal */
  bytes = new Uint8Array(0);
  /** @internal */
  keeper: SnapshotKeeper | null = null;
  /** @internal */
  readonly claim: Claim = { step: 0 };

  /** The world's step count when it was taken. */
  get step(): number {
    return this.claim.step;
  }

  /** The memory that it holds. */
  get byteLength(): number {
    return this.bytes.length;
  }
}

// How often the engine is told which snapshots are gone, which takes a look at all the others.
const SNAPSHOTS_PER_SWEEP = 64;

/** @internal Takes and restores the snapshots of one world, through a buffer in the engine's memory. */
export class SnapshotKeeper {
  private address = 0;
  private capacity = 0;
  // Of the part of the buffer that is copied. It is kept, since a new view for each snapshot would be garbage.
  private view: Uint8Array = new Uint8Array(0);
  private taken = 0;
  private readonly claims = new Set<Claim>();

  constructor(private readonly world: World) {}

  take(out: Snapshot): Snapshot {
    if (!(out instanceof Snapshot)) throw wrongType("out", out, "a Snapshot");
    const size = this.world.rawSnapshotSize();
    // The view is also empty after memory has grown.
    if (size > this.view.length || size < this.view.length / 2) {
      const length = Math.ceil(size * 1.125);
      this.makeRoom(length);
      this.view = U8.subarray(this.address, this.address + length);
    }
    const { length } = this.view;
    this.world.rawSnapshot(this.address, length);
    if (this.view.length === 0) this.view = U8.subarray(this.address, this.address + length);
    if (out.bytes.length < length || out.bytes.length > 2 * length) out.bytes = new Uint8Array(length);
    out.bytes.set(this.view);
    out.claim.step = this.world.stepCount();
    if (out.keeper !== this) {
      out.keeper?.claims.delete(out.claim);
      out.keeper = this;
      this.claims.add(out.claim);
      watch(out, this, out.claim);
    }
    if (++this.taken % SNAPSHOTS_PER_SWEEP === 0) this.sweep(out.step);
    return out;
  }

  restore(snapshot: Snapshot): void {
    this.world.address();
    if (!(snapshot instanceof Snapshot)) throw wrongType("snapshot", snapshot, "a Snapshot; a save goes to load()");
    if (snapshot.keeper !== this)
      throw new ThudError("data", "snapshot was not taken of this world: save() carries state between worlds");
    this.makeRoom(snapshot.bytes.length);
    U8.set(snapshot.bytes, this.address);
    this.world.rawRestore(this.address, snapshot.bytes.length);
  }

  collected(claim: Claim): void {
    this.claims.delete(claim);
  }

  clear(): void {
    engine.release(this.address);
    this.address = this.capacity = 0;
    this.view = new Uint8Array(0);
  }

  private makeRoom(size: number): void {
    if (size <= this.capacity) return;
    this.clear();
    this.address = allocate(size);
    this.capacity = size;
  }

  private sweep(newest: number): void {
    let oldest = newest;
    for (const { step } of this.claims) oldest = Math.min(oldest, step);
    this.world.rawForgetSnapshots(oldest);
  }
}
