import { ThudError, U8, check, engine, enter, hooks, leave, reserve } from "./engine.js";
import {
  Body,
  Joint,
  WorldCalls,
  type WorldDef,
  type WorldEvent,
  readWorldEvent,
  writeWorldDef,
} from "./generated/calls.js";
import { WorldDefSize } from "./generated/constants.js";
import { HandleTable } from "./handles.js";
import { GeometryTable } from "./shapes.js";
import { Snapshot, SnapshotKeeper } from "./snapshots.js";
import { wrongType } from "./values.js";

/** The events of the last `step()`, or of all the steps of the last `advance()`, in the same order on every run. */
export class EventQueue implements Iterable<WorldEvent> {
  /** @internal */
  constructor(private readonly world: World) {}

  /** How many there are. */
  get length(): number {
    return engine.eventCount(this.world.address());
  }

  /** One event, read straight from the engine's queue. With `out`, it makes no garbage. */
  get(index: number, out?: Partial<WorldEvent>): WorldEvent {
    if (!(index >>> 0 === index && index < this.length))
      throw wrongType("index", index, `a whole number below ${this.length}, the number of events`);
    return readWorldEvent(engine.eventAddress(this.world.address(), index), this.world, out);
  }

  /** Each event as a new object, which can be kept. */
  *[Symbol.iterator](): Iterator<WorldEvent> {
    for (let i = 0; i < this.length; i++) yield this.get(i);
  }
}

/** The world whose step is running. */
let stepping: World | null = null;

function runBeforeStep(): void {
  stepping?.callBeforeStep();
}

/** A simulation. Call `dispose()` when it is no longer needed. */
export class World extends WorldCalls {
  /** What happened in the last step or advance. */
  readonly events = new EventQueue(this);
  /**
   * Called before each step, those inside `advance()` too: the place for forces and bots. It may make any call but one
   * that steps, restores, loads or disposes of the world. What it throws comes out of `step()` or `advance()` once the
   * steps have run.
   */
  beforeStep: ((world: World) => void) | null = null;

  /** @internal Zero once it is disposed of. */
  pointer: number;
  /** @internal */
  readonly bodyHandles = new HandleTable(this, Body);
  /** @internal */
  readonly jointHandles = new HandleTable(this, Joint);
  /** @internal */
  readonly geometries = new GeometryTable(this);
  private readonly snapshots = new SnapshotKeeper(this);
  private inBeforeStep = false;
  private thrown: { error: unknown } | null = null;

  constructor(def: WorldDef = {}) {
    super();
    const at = enter(WorldDefSize);
    try {
      engine.world_defaults(at);
      writeWorldDef(at, def, "def", null);
      this.pointer = engine.createWorld(at);
      check();
    } finally {
      leave(at);
    }
    hooks.beforeStep = runBeforeStep;
  }

  /** Whether `dispose()` has been called. */
  get disposed(): boolean {
    return this.pointer === 0;
  }

  /** Frees the world, all that is in it and the shapes that it made. A second call does nothing. */
  dispose(): void {
    if (this.disposed) return;
    this.rawDestroy();
    this.pointer = 0;
    this.geometries.clear();
    this.snapshots.clear();
    this.bodyHandles.clear();
    this.jointHandles.clear();
    this.beforeStep = null;
  }

  /** Runs exactly one step. */
  step(): void {
    const outer = this.beginStepping();
    try {
      this.rawStep();
    } finally {
      this.endStepping(outer);
    }
  }

  /** Lets `seconds` of the game's time pass, with a fixed time step, running as many steps as are due: perhaps none. */
  advance(seconds: number): void {
    const outer = this.beginStepping();
    try {
      this.rawAdvance(seconds);
    } finally {
      this.endStepping(outer);
    }
  }

  /** The living body with this `id`, or null. */
  findBody(id: bigint): Body | null {
    return this.bodyHandles.find(id, (body) => body.exists());
  }

  /** The living joint with this `id`, or null. */
  findJoint(id: bigint): Joint | null {
    return this.jointHandles.find(id, (joint) => joint.exists());
  }

  /** The whole world as it is now, for `restore()`. Give an old snapshot as `out` to reuse its memory. */
  snapshot(out: Snapshot = new Snapshot()): Snapshot {
    return this.snapshots.take(out);
  }

  /** Puts the whole world back. Handles mean what they meant then, and stepping on gives the same bits as before. */
  restore(snapshot: Snapshot): void {
    this.snapshots.restore(snapshot);
  }

  /**
   * The world as portable bytes, which load on any machine, from C too, into a world made from the same level. Meshes
   * and height fields are referred to, not copied.
   */
  save(): Uint8Array<ArrayBuffer> {
    const size = this.rawSaveSize();
    const at = enter(8);
    try {
      const buffer = reserve(size);
      this.rawSave(buffer, size);
      return U8.slice(buffer, buffer + size);
    } finally {
      leave(at);
    }
  }

  /** Replaces the world's state with a save's. One that is cut off, damaged or from another scene is refused. */
  load(save: Uint8Array | ArrayBuffer): void {
    const bytes = save instanceof ArrayBuffer ? new Uint8Array(save) : save;
    if (!(bytes instanceof Uint8Array)) throw wrongType("save", save, "a Uint8Array or an ArrayBuffer");
    const at = enter(8);
    try {
      const buffer = reserve(bytes.length);
      U8.set(bytes, buffer);
      this.rawLoad(buffer, bytes.length);
    } finally {
      leave(at);
    }
  }

  /** @internal */
  address(): number {
    if (this.disposed) throw new ThudError("handle", "the world is disposed of");
    return this.pointer;
  }

  /** @internal An exception must not unwind through the engine, which would be left in the middle of a step. */
  callBeforeStep(): void {
    this.inBeforeStep = true;
    try {
      this.beforeStep?.(this);
    } catch (error) {
      this.thrown ??= { error };
    }
    this.inBeforeStep = false;
  }

  private beginStepping(): World | null {
    const outer = stepping;
    // eslint-disable-next-line @typescript-eslint/no-this-alias -- the engine calls back without a context
    stepping = this;
    return outer;
  }

  private endStepping(outer: World | null): void {
    stepping = outer;
    const { thrown } = this;
    if (!thrown || this.inBeforeStep) return;
    this.thrown = null;
    throw thrown.error;
  }
}
