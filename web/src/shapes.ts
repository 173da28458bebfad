// Shapes need no freeing. A world holds one reference to the geometry of each Shape that it made, and gives that up
// when the Shape is collected or the world is disposed of. Bodies hold references of their own.
import { watch } from "./collection.js";
import { I32, ThudError, engine } from "./engine.js";
import type { Shape } from "./generated/calls.js";
import { ShapeKind, ShapeKindWords, ShapeLayout } from "./generated/constants.js";
import type { Owner } from "./handles.js";
import { type Vec3, readVec3, writeVec3, wrongType } from "./values.js";
import type { World } from "./world.js";

/** @internal */
export interface Geometry {
  readonly kind: number;
  /** Zero once it is released. */
  address: number;
  shape?: WeakRef<Shape>;
}

/** What a shape is, apart from its methods. */
export abstract class ShapeData {
  /** What it is. */
  readonly kind: ShapeKind;
  /** Full width, height and depth. A radius is `size.x / 2`. */
  readonly size: Readonly<Vec3>;
  /** @internal */
  readonly geometry: Geometry | null;
  /** @internal */
  readonly world: Owner;

  /** @internal */
  constructor(at: number, world: Owner, geometry: Geometry | null) {
    this.kind = ShapeKindWords[I32[(at + ShapeLayout.kindAt) >> 2]!]!;
    this.size = Object.freeze(readVec3(at + ShapeLayout.sizeAt));
    this.geometry = geometry;
    this.world = world;
  }
}

type ShapeClass = new (at: number, world: Owner, geometry: Geometry | null) => Shape;

/** @internal */
export class GeometryTable {
  private readonly held = new Set<Geometry>();
  private readonly byAddress = new Map<number, Geometry>();

  constructor(private readonly world: World) {}

  /** The Shape for the thud_shape at `at`. A new one comes with a reference, and any other is borrowed. */
  take(at: number, isNew: boolean, Type: ShapeClass): Shape {
    const kind = I32[(at + ShapeLayout.kindAt) >> 2]!;
    const address = I32[(at + ShapeLayout.geometryAt) >> 2]!;
    const known = this.byAddress.get(address)?.shape?.deref();
    if (known) return known;
    if (!isNew) engine.retainGeometry(kind, address);
    const geometry: Geometry = { kind, address };
    const shape = new Type(at, this.world, geometry);
    geometry.shape = new WeakRef(shape);
    this.held.add(geometry);
    this.byAddress.set(address, geometry);
    watch(shape, this, geometry);
    return shape;
  }

  clear(): void {
    for (const geometry of this.held) this.collected(geometry);
  }

  collected(geometry: Geometry): void {
    if (!this.held.delete(geometry)) return;
    if (this.byAddress.get(geometry.address) === geometry) this.byAddress.delete(geometry.address);
    engine.releaseGeometry(geometry.kind, geometry.address);
    geometry.address = 0;
  }
}

/** @internal */
export function takeShape(at: number, world: Owner, isNew: boolean, Type: ShapeClass): Shape {
  const ownsNothing = I32[(at + ShapeLayout.geometryAt) >> 2] === 0;
  return ownsNothing || !world ? new Type(at, null, null) : world.geometries.take(at, isNew, Type);
}

/** @internal */
export function writeShape(at: number, value: unknown, name: string): void {
  if (!(value instanceof ShapeData)) throw wrongType(name, value, "a shape, such as box(1, 1, 1)");
  if (value.geometry?.address === 0) throw new ThudError("handle", `${name} was made by a world that is disposed of`);
  I32[(at + ShapeLayout.kindAt) >> 2] = ShapeKind[value.kind];
  writeVec3(at + ShapeLayout.sizeAt, value.size, name);
  I32[(at + ShapeLayout.geometryAt) >> 2] = value.geometry?.address ?? 0;
}
