import { type Mesh, type Object3D, Triangle, Vector3 } from "three";
import { type Body, type BodyDef, type Shape, capsule } from "../generated/calls.js";
import type { Vec3 } from "../values.js";
import type { World } from "../world.js";
import { type Triangles, gatherTriangles } from "./triangles.js";

/** The settings of a level's body, and what goes into it. */
export interface LevelOptions extends Omit<BodyDef, "shape" | "position" | "rotation" | "scale"> {
  /** Gives false for an object to leave out, with its descendants: foliage, or a door that gets a body of its own. */
  include?: (object: Object3D) => boolean;
}

/** Where a player starts. It serves as a character's definition. */
export interface Spawn {
  /** Of the feet. */
  position: Vec3;
  yaw: number;
}

/** A level in a world. */
export interface Level {
  /** The one body that holds all its triangles. */
  body: Body;
  /** At an object named "spawn", "spawn point", "player start" or "info_player_start", or else on open floor. */
  spawn: Spawn;
  /** How many triangles it has. */
  triangles: number;
  /** The mesh that a hit's or an event's `triangle` came from. */
  meshOf(triangle: number): Mesh | undefined;
}

const MARKER = /^(spawn|spawnpoint|playerstart|infoplayerstart)\d*$/;
const ORIGIN = {};
// A place to stand is sought on this many pieces of floor.
const FLOOR_SAMPLES = 200;
const MIN_FLOOR_NORMAL_Y = 0.9;
const PERSON = { radius: 0.35, height: 1.8, lift: 0.2 };
// Metres beyond which a longer view makes a place no better.
const LONG_VIEW = 30;
const VIEWS = 16;

function markedSpawn(root: Object3D): Spawn | undefined {
  let marker: Object3D | undefined;
  root.traverse((object) => {
    if (MARKER.test(object.name.toLowerCase().replace(/[^a-z0-9]/g, ""))) marker ??= object;
  });
  const back = marker?.getWorldDirection(new Vector3());
  return marker && back && { position: marker.getWorldPosition(new Vector3()), yaw: Math.atan2(back.x, back.z) };
}

const corners = new Triangle();

function triangleAt({ vertices, indices }: Triangles, i: number): Triangle {
  corners.a.fromArray(vertices, 3 * indices[3 * i]!);
  corners.b.fromArray(vertices, 3 * indices[3 * i + 1]!);
  corners.c.fromArray(vertices, 3 * indices[3 * i + 2]!);
  return corners;
}

/** The middles of level triangles, spread evenly by area. Ceilings are among them, since winding can't be trusted. */
function floorPoints(triangles: Triangles): Vector3[] {
  const normal = new Vector3();
  const areas = Float32Array.from({ length: triangles.indices.length / 3 }, (_, i) => {
    const triangle = triangleAt(triangles, i);
    return Math.abs(triangle.getNormal(normal).y) >= MIN_FLOOR_NORMAL_Y ? triangle.getArea() : 0;
  });
  const spacing = areas.reduce((sum, area) => sum + area, 0) / FLOOR_SAMPLES;
  const points = [];
  for (let i = 0, due = spacing / 2; i < areas.length; i++) {
    if ((due -= areas[i]!) >= 0) continue;
    due = (due % spacing) + spacing;
    points.push(triangleAt(triangles, i).getMidpoint(new Vector3()));
  }
  return points;
}

/**
 * How good a start is. It gains by the room before each wall in sight, which a roof lacks, and loses by each back of a
 * triangle, which is what shows inside a solid or under the level. It faces its longest view.
 */
function judge(shape: Shape, triangles: Triangles, feet: Vector3): Spawn & { score: number } {
  const origin = feet.clone().setY(feet.y + PERSON.height - PERSON.lift);
  const look = (direction: Vector3): { room: number; score: number } => {
    const hit = shape.castRay(ORIGIN, { origin, direction });
    if (!hit) return { room: 0, score: 0 };
    if (!triangleAt(triangles, hit.triangle).isFrontFacing(direction)) return { room: 0, score: -Math.sqrt(LONG_VIEW) };
    return { room: hit.distance, score: Math.sqrt(Math.min(hit.distance, LONG_VIEW)) };
  };
  const views = Array.from({ length: VIEWS }, (_, i) => {
    const yaw = (2 * Math.PI * i) / VIEWS;
    return { yaw, ...look(new Vector3(-Math.sin(yaw), 0, -Math.cos(yaw))) };
  });
  const longest = views.reduce((best, view) => (view.room > best.room ? view : best));
  // The floor and the ceiling each count as much as all the walls, against it.
  const backs = [1, -1].reduce((sum, y) => sum + VIEWS * Math.min(0, look(new Vector3(0, y, 0)).score), 0);
  return { position: feet, yaw: longest.yaw, score: views.reduce((sum, { score }) => sum + score, backs) };
}

function openSpawn(shape: Shape, triangles: Triangles): Spawn {
  const person = capsule(PERSON.radius, PERSON.height);
  const [best] = floorPoints(triangles)
    .filter(({ x, y, z }) => !shape.overlap(ORIGIN, person, { position: [x, y + PERSON.lift + PERSON.height / 2, z] }))
    .map((feet) => judge(shape, triangles, feet))
    .sort((a, b) => b.score - a.score);
  if (best) return { position: { ...best.position, y: best.position.y + 0.02 }, yaw: best.yaw };
  const { min, max } = shape.bounds(ORIGIN);
  return { position: { x: (min.x + max.x) / 2, y: max.y + 0.02, z: (min.z + max.z) / 2 }, yaw: 0 };
}

/** Adds an object and all its descendants, such as a loaded glTF scene, as one static body where they stand now. */
export function addLevel(world: World, root: Object3D, { include, ...def }: LevelOptions = {}): Level {
  const triangles = gatherTriangles(root, true, include);
  const { vertices, indices, sources } = triangles;
  const shape = world.createMesh({ vertices, indices });
  const spawn = markedSpawn(root) ?? openSpawn(shape, triangles);
  const count = indices.length / 3;
  return { body: world.createBody({ ...def, shape }), spawn, triangles: count, meshOf: meshFinder(sources, count) };
}

function meshFinder(sources: Triangles["sources"], count: number): Level["meshOf"] {
  return (triangle) => {
    let low = 0;
    for (let high = sources.length; high - low > 1;) {
      const middle = (low + high) >> 1;
      if (sources[middle]!.first <= triangle) low = middle;
      else high = middle;
    }
    return triangle >= 0 && triangle < count ? sources[low]!.mesh : undefined;
  };
}
