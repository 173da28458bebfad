// The shape keys of a scene.
import { type Shape, type World, box, capsule, cylinder, plane, sphere } from "thud";
import { BadInput, type Keys } from "./document.js";
import { at, definition, each, list, object } from "./keys.js";

export const SHAPE_KEYS = [
  "box",
  "sphere",
  "capsule",
  "cylinder",
  "plane",
  "hull",
  "mesh",
  "concave",
  "compound",
  "height_field",
];

interface Triangles {
  vertices: number[] | number[][];
  indices?: number[];
  materials?: Uint32Array;
}

/** Other models are libthud-io's to read, and in a browser those of the renderer's own loaders. */
function readPlainObj(name: string, text: string): Triangles {
  const refusal = `${name}: thud-run reads only OBJ files of "v" lines and triangular "f" lines`;
  const points: number[][] = [];
  const corners: number[] = [];
  for (const line of text.split(/\r\n?|\n/)) {
    const [keyword, ...words] = line.replace(/#.*/, "").trim().split(/\s+/);
    const numbers = words.map(Number);
    if (!keyword) continue;
    if (!/^[vf]$/.test(keyword) || numbers.length !== 3 || !numbers.every(Number.isFinite)) throw new BadInput(refusal);
    // Adding zero drops the sign of a zero, as libthud-io's transform does.
    if (keyword === "v") points.push(numbers.map((number) => number + 0));
    else corners.push(...numbers.map((number) => (number < 0 ? points.length + number : number - 1)));
  }
  const vertices = corners.flatMap((corner) => {
    if (!points[corner]) throw new BadInput(`${name}: a face names a vertex that the file lacks`);
    return points[corner];
  });
  return { vertices, indices: corners.map((_, i) => i), materials: new Uint32Array(corners.length / 3) };
}

export class ShapeReader {
  private readonly made = new Map<string, Shape>();

  constructor(
    private readonly world: World,
    private readonly readFile: (name: string) => string,
  ) {}

  /** The shape of a body or of a compound's part. */
  read(keys: Keys): Shape {
    const [key, second] = SHAPE_KEYS.filter((name) => name in keys);
    if (!key) throw new BadInput('it needs a shape, such as "box", "sphere", "capsule" or "hull"');
    if (second) throw new BadInput(`it has both "${key}" and "${second}", but may have only one shape`);
    const value = keys[key];
    return at(key, () => {
      if (key === "box") return box(...(list(value, 3) as [number, number, number]));
      if (key === "sphere") return sphere(value as number);
      if (key === "capsule") return capsule(...(list(value, 2) as [number, number]));
      if (key === "cylinder") return cylinder(...(list(value, 2) as [number, number]));
      return key === "plane" ? plane() : this.shared(key, keys);
    });
  }

  private shared(key: string, keys: Keys): Shape {
    const text = key + JSON.stringify(keys[key]);
    let shape = this.made.get(text);
    if (!shape) {
      this.made.set(text, (shape = this.create(key, keys)));
      this.world.keepShape(shape);
    }
    return shape;
  }

  private create(key: string, keys: Keys): Shape {
    const { world } = this;
    const value = keys[key];
    if (key === "height_field") return this.heightField(object(value));
    if (key === "compound")
      return world.createCompound(
        each(keys, key, (part) => ({
          shape: this.read(part),
          transform: definition(part, [...SHAPE_KEYS, "material"]),
          material: part.material as number,
        })),
      );
    if (key === "hull") return world.createHull(Array.isArray(value) ? value : this.triangles(value).vertices);
    const triangles = this.triangles(value);
    if (key === "mesh") return world.createMesh(triangles);
    delete triangles.materials;
    return world.createConcave(triangles);
  }

  private triangles(value: unknown): Triangles {
    if (typeof value === "string") return readPlainObj(value, this.readFile(value));
    const keys = object(value);
    if ("file" in keys) throw new BadInput("thud-run takes a model by its path alone");
    return definition(keys, ["triangles"], {
      indices: at("triangles", () => list(keys.triangles).flatMap((item) => list(item, 3))),
    });
  }

  private heightField(keys: Keys): Shape {
    const rows = at("heights", () => list(keys.heights));
    const columns = at("heights", () => list(rows[0]).length);
    const [spacingX, spacingZ] = at("spacing", () => list(keys.spacing ?? [1, 1], 2));
    const holes = keys.holes === undefined ? null : new Array<boolean>((rows.length - 1) * (columns - 1)).fill(false);
    if (holes) for (const cell of at("holes", () => list(keys.holes))) holes[cell as number] = true;
    const heights = at("heights", () => rows.flatMap((row) => list(row, columns)));
    return this.world.createHeightField(
      definition(keys, ["spacing"], { heights, rows: rows.length, columns, spacingX, spacingZ, holes }),
    );
  }
}
