// The playground of `thud play playground`, from the same scene file.
import * as THREE from "three";
import type { Vehicle } from "thud";
import { Sync } from "thud/three";
import text from "../../scenes/playground.json?raw";
import { parseDocument } from "../run/document.js";
import { type Entity, Scene } from "../run/scene.js";
import type { Level } from "./level.js";
import { geometryOf, materialOf, seededRandom, withShadows } from "./looks.js";

/** What the scene file says of how a body looks. */
interface Properties {
  look?: string;
  hint?: string;
  tree?: boolean;
  hoops?: boolean;
  battlement?: boolean;
  details?: { box: [number, number, number]; position: number[]; pitch?: number; colour?: number[]; glow?: number }[];
}

const LEAVES = [0.27, 0.5, 0.22];
const DARK = [0.13, 0.14, 0.16];

function faceted(colour: number[]): THREE.Material {
  return Object.assign(materialOf(colour), { flatShading: true, specular: new THREE.Color(0) });
}

function scatter(
  geometry: THREE.BufferGeometry,
  material: THREE.Material,
  count: number,
  place: (at: THREE.Object3D, i: number) => void,
): THREE.Object3D {
  const mesh = new THREE.InstancedMesh(geometry, material, count);
  const at = new THREE.Object3D();
  for (let i = 0; i < count; i++) {
    place(at, i);
    at.updateMatrix();
    mesh.setMatrixAt(i, at.matrix);
  }
  return mesh;
}

/** Fields, a forest, hills and clouds, beyond the walls. */
function countryside(colour: number[]): THREE.Object3D {
  const random = seededRandom(7);
  const ring = (at: THREE.Object3D, near: number, far: number, y = 0): void => {
    at.position.setFromCylindricalCoords(near + (far - near) * random(), 2 * Math.PI * random(), y);
  };
  const fields = new THREE.Mesh(new THREE.CircleGeometry(800).rotateX(-Math.PI / 2), faceted(colour));
  const forest = scatter(new THREE.ConeGeometry(3, 12, 7).translate(0, 6, 0), faceted([0.2, 0.42, 0.24]), 260, (at) => {
    ring(at, 62, 105);
    at.scale.setScalar(0.8 + 0.8 * random());
  });
  const hills = scatter(new THREE.IcosahedronGeometry(1, 1), faceted([0.36, 0.53, 0.33]), 34, (at) => {
    ring(at, 170, 240);
    at.scale.set(60, 18 + 30 * random(), 60);
    at.rotation.y = 6 * random();
  });
  const white = new THREE.MeshLambertMaterial({ emissive: 0x9aa4b4, flatShading: true, fog: false });
  const clouds = scatter(new THREE.IcosahedronGeometry(1, 1), white, 72, (at, i) => {
    if (i % 4 === 0) ring(at, 180, 420, 90 + 60 * random());
    at.position.x += 17;
    at.scale.set(20, 5 + 6 * random(), 14);
  });
  return new THREE.Group().add(fields, forest, hills, clouds);
}

function decorate(mesh: THREE.Mesh, size: THREE.Vector3, colour: number[], properties: Properties): void {
  if (properties.tree)
    mesh.add(
      scatter(new THREE.IcosahedronGeometry(1.5, 1), faceted(LEAVES), 4, (at, i) => {
        at.position.setFromCylindricalCoords(i ? 1 : 0, 2.1 * i, size.y / 2 + (i ? 0.7 : 1.9));
      }),
    );
  if (properties.hoops) {
    const hoop = new THREE.CylinderGeometry(0.515 * size.x, 0.515 * size.x, 0.06 * size.y, 24);
    mesh.add(scatter(hoop, materialOf(DARK), 2, (at, i) => at.position.setY((i - 0.5) * 0.55 * size.y)));
  }
  if (properties.battlement) {
    const along = size.x > size.z ? "x" : "z";
    mesh.add(
      scatter(new THREE.BoxGeometry(1, 0.7, 1), materialOf(colour), Math.floor(size[along] / 2), (at, i) => {
        at.position.y = size.y / 2 + 0.35;
        at.position[along] = 2 * i + 0.5 - size[along] / 2;
      }),
    );
  }
  for (const { box, position, pitch = 0, colour = [1, 1, 1], glow = 0 } of properties.details ?? []) {
    const detail = new THREE.Mesh(new THREE.BoxGeometry(...box), materialOf(colour));
    detail.material.emissive.copy(detail.material.color).multiplyScalar(glow);
    detail.position.fromArray(position);
    detail.rotation.x = THREE.MathUtils.degToRad(pitch);
    mesh.add(detail);
  }
}

function objectOf({ body, keys }: Entity): THREE.Object3D | null {
  const properties = (keys.properties ?? {}) as Properties;
  const colour = (keys.colour ?? [0.7, 0.7, 0.7]) as number[];
  const { shape, sensor, type } = body.getDef();
  if (type === "character" || (sensor && !keys.water && !keys.field)) return null;
  if (shape.kind === "plane") return countryside(colour);
  const mesh = new THREE.Mesh(geometryOf(shape, properties.look), materialOf(colour, properties.look));
  if (sensor) {
    mesh.material.color.set(keys.water ? 0x1b93c9 : 0xb99cff);
    Object.assign(mesh.material, {
      transparent: true,
      opacity: keys.water ? 0.62 : 0.13,
      depthWrite: false,
      side: THREE.DoubleSide,
    });
    // The sides of a pool's water lie in its walls.
    mesh.scale.set(0.999, 1, 0.999);
    return mesh;
  }
  decorate(mesh, new THREE.Vector3().copy(shape.size), colour, properties);
  return withShadows(mesh);
}

function wheelsOf(car: Vehicle): THREE.Object3D[] {
  return car.getDef().wheels.map(({ radius, width }) => {
    const disc = (fraction: number, depth: number, sides: number, colour: number[]): THREE.Mesh =>
      new THREE.Mesh(
        new THREE.CylinderGeometry(fraction * radius, fraction * radius, depth, sides).rotateZ(Math.PI / 2),
        materialOf(colour),
      );
    return withShadows(disc(1, width, 24, DARK).add(disc(0.6, width + 0.02, 6, [0.85, 0.86, 0.9])));
  });
}

export function playground(): Level {
  const scene = new Scene(parseDocument(text), {}, () => "");
  const root = new THREE.Group();
  const sync = new Sync();
  const hints: Level["hints"] = new Map();
  for (const entity of scene.entities) {
    const { hint } = (entity.keys.properties ?? {}) as Properties;
    if (hint) hints.set(entity.body, hint);
    const object = objectOf(entity);
    if (!object) continue;
    root.add(object);
    sync.add(object, entity.body);
  }
  const car = scene.vehicles[0]!;
  wheelsOf(car).forEach((wheel, i) => {
    root.add(wheel);
    sync.addWheel(wheel, car, i);
  });
  const player = scene.find("player").asCharacter()!;
  return { name: "playground", world: scene.world, root, sync, player, car, hints, bottom: -20 };
}
