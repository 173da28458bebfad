import { type BufferGeometry, type Object3D, Quaternion, Vector3 } from "three";
import { type Body, type BodyDef, type Shape, box, cylinder, sphere } from "../generated/calls.js";
import { wrongType } from "../values.js";
import type { World } from "../world.js";
import { gatherTriangles } from "./triangles.js";

/**
 * How a shape follows triangles: exactly, as a "mesh", which can't be dynamic; as their convex "hull"; or as convex
 * parts, for a closed solid that is "concave".
 */
export type ShapeStyle = "mesh" | "hull" | "concave";

/** A shape from a geometry, or from an object and its descendants, in its own space: its scale is left out. */
export function shapeFrom(world: World, source: BufferGeometry | Object3D, style: ShapeStyle = "mesh"): Shape {
  if (!["mesh", "hull", "concave"].includes(style)) throw wrongType("style", style, '"mesh", "hull" or "concave"');
  const { vertices, indices } = gatherTriangles(source, false);
  if (style === "mesh") return world.createMesh({ vertices, indices });
  if (style === "concave") return world.createConcave({ vertices, indices });
  // A vertex that no triangle uses would stretch the hull.
  return world.createHull([...new Set(indices)].flatMap((i) => [...vertices.subarray(3 * i, 3 * i + 3)]));
}

/** The true shape that a box, sphere or cylinder of three.js stands for, if it has not been changed since. */
function primitiveOf(object: Object3D, scale: Vector3): Shape | undefined {
  const { geometry } = object as { geometry?: BufferGeometry & { parameters?: Record<string, number> } };
  if (!geometry?.parameters || object.children.length > 0 || "isInstancedMesh" in object) return undefined;
  const {
    width = 0,
    height = 0,
    depth = 0,
    radius = 0,
    radiusTop = 0,
    radiusBottom,
    radialSegments = 0,
    widthSegments = 0,
  } = geometry.parameters;
  // With few segments, the facets are what was meant.
  const isRound = Math.max(radialSegments, widthSegments) >= 12 && scale.x === scale.z;
  let shape;
  if (geometry.type === "BoxGeometry") shape = box(width, height, depth);
  else if (geometry.type === "SphereGeometry" && isRound && scale.x === scale.y) shape = sphere(radius);
  else if (geometry.type === "CylinderGeometry" && isRound && radiusTop === radiusBottom)
    shape = cylinder(radiusTop, height);
  else return undefined;
  geometry.computeBoundingBox();
  const { min, max } = geometry.boundingBox!;
  const half = new Vector3().copy(shape.size).divideScalar(2);
  // Facets lie a little within a round shape.
  const slack = half.clone().multiplyScalar(shape.kind === "box" ? 1e-5 : 0.04);
  const fits = (["x", "y", "z"] as const).every(
    (axis) => Math.max(Math.abs(max[axis] - half[axis]), Math.abs(min[axis] + half[axis])) <= slack[axis],
  );
  return fits ? shape : undefined;
}

/**
 * Adds a body where an object stands in the world, and as it is scaled. Unless `def` has a shape, a plain box, sphere
 * or cylinder gets its true shape; anything else gets a mesh if it is static or kinematic, and otherwise a hull.
 */
export function addBody(world: World, object: Object3D, def: BodyDef = {}): Body {
  const [position, rotation, scale] = [new Vector3(), new Quaternion(), new Vector3()];
  object.updateWorldMatrix(true, false);
  object.matrixWorld.decompose(position, rotation, scale);
  const style = def.type === "dynamic" || def.type === "projectile" || def.sensor ? "hull" : "mesh";
  const shape = def.shape ?? primitiveOf(object, scale) ?? shapeFrom(world, object, style);
  return world.createBody({ position, rotation, scale, ...def, shape });
}
