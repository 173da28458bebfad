// Materials and geometry for shapes. The textures are painted here, in greys that a colour tints.
import * as THREE from "three";
import type { Shape } from "thud";

const TEXELS = 256;

/** The same numbers from 0 to 1 on every visit. */
export function seededRandom(seed: number): () => number {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

type Paint = (grey: number, x: number, y: number, width: number, height: number) => void;
const random = seededRandom(1);

function tiles(paint: Paint, columns: number, rows: number, stagger: number): void {
  paint(0.62, 0, 0, 1, 1);
  for (let row = 0; row < rows; row++) {
    const greys = Array.from({ length: columns }, () => 0.86 + 0.14 * random());
    for (let column = -1; column < columns; column++)
      paint(
        greys.at(column)!,
        (column + (row % 2) * stagger) / columns,
        row / rows,
        1 / columns - 0.01,
        1 / rows - 0.01,
      );
  }
}

/** Each pattern fills a unit square, and repeats after so many metres. */
const PATTERNS: Record<string, { metres: number; paint: (paint: Paint) => void }> = {
  grass: {
    metres: 8,
    paint(paint) {
      paint(0.93, 0, 0, 0.5, 1);
      for (let i = 0; i < 5000; i++) paint(0.86 + 0.14 * random(), random(), random(), 0.005, 0.01);
    },
  },
  paving: { metres: 3, paint: (paint) => tiles(paint, 3, 3, 0) },
  stone: { metres: 3, paint: (paint) => tiles(paint, 3, 6, 0.5) },
  wood: { metres: 1.5, paint: (paint) => tiles(paint, 1, 6, 0.5) },
  stripes: { metres: 1, paint: (paint) => paint(0.6, 0, 0, 0.5, 1) },
  crate: {
    metres: 0,
    paint(paint) {
      tiles(paint, 1, 6, 0);
      for (const edge of [0, 0.88]) {
        paint(0.72, edge, 0, 0.12, 1);
        paint(0.75, 0, edge, 1, 0.12);
      }
    },
  },
};

const textures = new Map<string, THREE.Texture>();

function textureOf(look: string): THREE.Texture | null {
  const pattern = PATTERNS[look];
  if (!pattern) return null;
  let texture = textures.get(look);
  if (texture) return texture;
  const canvas = Object.assign(document.createElement("canvas"), { width: TEXELS, height: TEXELS });
  const context = canvas.getContext("2d")!;
  const paint: Paint = (grey, x, y, width, height) => {
    context.fillStyle = `hsl(0 0% ${100 * grey}%)`;
    context.fillRect(x * TEXELS, y * TEXELS, width * TEXELS, height * TEXELS);
  };
  paint(1, 0, 0, 1, 1);
  pattern.paint(paint);
  texture = new THREE.CanvasTexture(canvas);
  texture.wrapS = texture.wrapT = THREE.RepeatWrapping;
  texture.colorSpace = THREE.SRGBColorSpace;
  texture.anisotropy = 8;
  textures.set(look, texture);
  return texture;
}

export function materialOf(colour: readonly number[], look = "plain"): THREE.MeshPhongMaterial {
  const color = new THREE.Color().fromArray(colour).convertSRGBToLinear();
  const isMatt = look in PATTERNS;
  return new THREE.MeshPhongMaterial({ color, map: textureOf(look), specular: isMatt ? 0 : 0x303030, shininess: 60 });
}

/** A shape's own triangles, with the texture of `look` laid on each from the nearest side. */
export function geometryOf(shape: Shape, look = "plain"): THREE.BufferGeometry {
  const [positions, normals, uvs]: [number[], number[], number[]] = [[], [], []];
  const metres = PATTERNS[look]?.metres ?? 1;
  for (const triangle of shape.triangles()) {
    const [x, y, z] = (["x", "y", "z"] as const).map((axis) =>
      Math.abs(triangle.normals.reduce((sum, normal) => sum + normal[axis], 0)),
    ) as [number, number, number];
    const axes = y >= x && y >= z ? (["x", "z"] as const) : ([x > z ? "z" : "x", "y"] as const);
    triangle.corners.forEach((corner, i) => {
      const normal = triangle.normals[i]!;
      positions.push(corner.x, corner.y, corner.z);
      normals.push(normal.x, normal.y, normal.z);
      uvs.push(...axes.map((axis) => corner[axis] / (metres || shape.size[axis]) + 0.5));
    });
  }
  return new THREE.BufferGeometry()
    .setAttribute("position", new THREE.Float32BufferAttribute(positions, 3))
    .setAttribute("normal", new THREE.Float32BufferAttribute(normals, 3))
    .setAttribute("uv", new THREE.Float32BufferAttribute(uvs, 2));
}

export function withShadows<Thing extends THREE.Object3D>(root: Thing): Thing {
  root.traverse((object) => (object.castShadow = object.receiveShadow = true));
  return root;
}
