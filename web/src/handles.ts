// One object for each body and joint, so that handles compare with === and serve as the keys of a Map.
import { watch } from "./collection.js";
import { I32, ThudError } from "./engine.js";
import type { Body, Character, Vehicle } from "./generated/calls.js";
import { wrongType } from "./values.js";
import type { World } from "./world.js";

/** A body, or a character or a vehicle for its body. */
export type BodyLike = Body | Character | Vehicle;

/** @internal The world of a call, if it has one. */
export type Owner = World | null;

/** What bodies and joints share. */
export abstract class Handle {
  /** @internal */
  readonly index: number;
  /** @internal */
  readonly generation: number;
  /** The world that it is in. */
  readonly world: World;

  /** @internal */
  constructor(world: World, index: number, generation: number) {
    this.world = world;
    this.index = index;
    this.generation = generation;
  }

  /** The id that C has for it, which is the same on every machine that makes the same calls. */
  get id(): bigint {
    return idOf(this.index, this.generation);
  }
}

/** What characters and vehicles share. */
export abstract class Role {
  /** The body that queries and events know it by. */
  readonly body: Body;
  /** The world that it is in. */
  readonly world: World;

  /** @internal */
  constructor(body: Body) {
    this.body = body;
    this.world = body.world;
  }
}

function idOf(index: number, generation: number): bigint {
  return (BigInt(generation >>> 0) << 32n) | BigInt(index >>> 0);
}

/** @internal */
export class HandleTable<Item extends Handle> {
  private readonly slots = new Map<number, Item>();
  // An event or a rollback can name a handle after another has taken its slot. It is kept while the game holds it.
  private readonly displaced = new Map<bigint, WeakRef<Item>>();

  constructor(
    private readonly world: World,
    private readonly Type: new (world: World, index: number, generation: number) => Item,
  ) {}

  read(at: number): Item | null {
    return this.get(I32[at >> 2]!, I32[(at >> 2) + 1]!);
  }

  /** The living handle with this id. */
  find(id: bigint, exists: (item: Item) => boolean): Item | null {
    if (typeof id !== "bigint") throw wrongType("id", id, "a bigint");
    const index = Number(BigInt.asIntN(32, id));
    const generation = Number(BigInt.asIntN(32, id >> 32n));
    return exists(new this.Type(this.world, index, generation)) ? this.get(index, generation) : null;
  }

  collected(id: bigint): void {
    if (!this.displaced.get(id)?.deref()) this.displaced.delete(id);
  }

  clear(): void {
    this.slots.clear();
    this.displaced.clear();
  }

  private get(index: number, generation: number): Item | null {
    if (index === 0 && generation === 0) return null;
    const present = this.slots.get(index);
    if (present?.generation === generation) return present;
    if (present && !this.displaced.has(present.id)) {
      this.displaced.set(present.id, new WeakRef(present));
      watch(present, this, present.id);
    }
    const id = idOf(index, generation);
    let item = this.displaced.get(id)?.deref();
    if (!item) {
      this.displaced.delete(id);
      item = new this.Type(this.world, index, generation);
    }
    this.slots.set(index, item);
    return item;
  }
}

/** @internal */
export function roleOf<Item extends Role>(
  body: Body,
  Type: new (body: Body) => Item,
  known: WeakMap<Body, Item>,
): Item {
  let role = known.get(body);
  if (!role) known.set(body, (role = new Type(body)));
  return role;
}

type HandleClass = (abstract new (...parameters: never[]) => Handle | Role) & { noun: string };

/** @internal */
export function writeHandle(at: number, value: unknown, name: string, world: Owner, Type: HandleClass): void {
  const handle = value instanceof Role ? value.body : value;
  if (handle === null) {
    I32[at >> 2] = I32[(at >> 2) + 1] = 0;
    return;
  }
  if (!(handle instanceof Handle && (handle instanceof Type || value instanceof Type)))
    throw wrongType(name, value, `a ${Type.noun}`);
  if (world && handle.world !== world) throw new ThudError("handle", `${name} belongs to another world`);
  I32[at >> 2] = handle.index;
  I32[(at >> 2) + 1] = handle.generation;
}
