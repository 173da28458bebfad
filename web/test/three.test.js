import assert from "node:assert/strict";
import { test } from "node:test";
import * as THREE from "three";
import { World, box } from "thud";
import { DebugLines, Sync, addBody, addLevel, placeCamera, shapeFrom } from "thud/three";
import { near, run, withFloor } from "./support.js";

function block(size, position) {
  const mesh = new THREE.Mesh(new THREE.BoxGeometry(...size));
  mesh.position.set(...position);
  return mesh;
}

function emptyWorld(t) {
  const world = new World();
  t.after(() => world.dispose());
  return world;
}

test("rays meet a level where three.js's own do: nested, mirrored, sheared, instanced and not indexed", (t) => {
  const world = emptyWorld(t);
  const material = new THREE.MeshBasicMaterial({ side: THREE.DoubleSide });
  const knot = new THREE.Mesh(new THREE.TorusKnotGeometry(2, 0.6, 24, 6).toNonIndexed(), material);
  knot.rotation.set(0.3, 0.5, 0.7);
  const posts = new THREE.InstancedMesh(new THREE.BoxGeometry(), material, 3);
  for (let i = 0; i < 3; i++) posts.setMatrixAt(i, new THREE.Matrix4().makeTranslation(2 * i - 2, 4, 0));
  const ghost = block([20, 1, 20], [0, 8, 0]);
  const root = new THREE.Group().add(knot, posts, ghost);
  root.scale.set(-1, 1, 2);
  root.position.x = 1;
  const level = addLevel(world, root, { include: (object) => object !== ghost });
  const found = new Set();
  for (let i = 0; i < 400; i++) {
    const { ray } = new THREE.Raycaster(
      new THREE.Vector3((i % 20) * 0.41 - 3.1, 20, i * 0.013 - 2.6),
      new THREE.Vector3(0, -1, 0),
    );
    const [wanted] = new THREE.Raycaster(ray.origin, ray.direction).intersectObjects([knot, posts]);
    const hit = world.castRay(ray);
    assert.equal(hit ? level.meshOf(hit.triangle) : undefined, wanted?.object);
    if (hit) near(hit.distance, wanted.distance, 1e-3);
    found.add(wanted?.object);
  }
  assert.equal(found.size, 3);
});

test("a player starts at the marker, or else on the floor inside, and not on the roof", (t) => {
  const walls = [-1, 1].flatMap((side) => [block([1, 4, 12], [6 * side, 2, 0]), block([12, 4, 1], [0, 2, 6 * side])]);
  const house = new THREE.Group().add(block([13, 1, 13], [0, -0.5, 0]), block([13, 1, 13], [0, 4.5, 0]), ...walls);
  const world = emptyWorld(t);
  const player = world.createCharacter(addLevel(world, house).spawn);
  run(world, 60);
  near(player.getState().position.y, 0, 0.02);

  // Inside a hollow plinth there is more room, but only the backs of triangles are in sight.
  const plinth = new THREE.Group().add(block([60, 6, 60], [0, -3, 0]), block([2, 3, 2], [0, 1.5, 0]));
  for (const mirror of [1, -1]) {
    plinth.scale.x = mirror;
    near(addLevel(emptyWorld(t), plinth).spawn.position.y, 0, 0.05);
  }

  const marker = Object.assign(new THREE.Object3D(), { name: "Player_Start.001" });
  marker.position.set(1, 0, 2);
  marker.rotation.y = 1;
  const { spawn } = addLevel(emptyWorld(t), house.add(marker));
  assert.deepEqual({ ...spawn.position }, { x: 1, y: 0, z: 2 });
  near(spawn.yaw, 1, 1e-6);

  const field = new THREE.Mesh(new THREE.PlaneGeometry(9, 9).rotateX(-Math.PI / 2));
  near(addLevel(emptyWorld(t), field).spawn.position.y, 0, 0.05);
  assert.throws(() => addLevel(world, new THREE.Group()), /no triangles/);
});

test("a body gets the shape that its object has", (t) => {
  const world = withFloor(t);
  const kindOf = (geometry, def = { type: "dynamic" }) =>
    addBody(world, new THREE.Mesh(geometry), def).getDef().shape.kind;
  assert.equal(kindOf(new THREE.BoxGeometry()), "box");
  assert.equal(kindOf(new THREE.SphereGeometry()), "sphere");
  assert.equal(kindOf(new THREE.CylinderGeometry()), "cylinder");
  assert.equal(kindOf(new THREE.CylinderGeometry(1, 1, 1, 6)), "hull");
  assert.equal(kindOf(new THREE.BoxGeometry().translate(0, 1, 0)), "hull");
  assert.equal(kindOf(new THREE.BoxGeometry().rotateY(0.3), {}), "mesh");
  const ring = shapeFrom(world, new THREE.TorusGeometry(1, 0.3, 6, 10), "concave");
  assert.equal(ring.castRay({}, { origin: [0, 0, 5], direction: [0, 0, -1] }), null);
  assert.ok(ring.castRay({}, { origin: [1, 0, 5], direction: [0, 0, -1] }));
});

test("objects follow bodies under any parent, and hide while they are destroyed", (t) => {
  const world = withFloor(t);
  const crate = block([1, 1, 1], [0, 2, 0]);
  const parent = new THREE.Group().add(crate);
  parent.position.set(5, 1, 0);
  parent.rotation.y = 1;
  parent.scale.setScalar(2);
  const body = addBody(world, crate, { type: "dynamic" });
  const instances = new THREE.InstancedMesh(crate.geometry, undefined, 4);
  const sync = new Sync();
  sync.add(crate, body);
  sync.addInstances(instances, [body]);
  run(world, 180);
  sync.update();
  near(crate.getWorldPosition(new THREE.Vector3()).distanceTo({ x: 5, y: 1, z: 0 }), 0, 0.01);
  near(crate.scale.x, 1, 1e-5);
  assert.equal(instances.count, 1);
  crate.matrixWorld.elements.forEach((number, i) => near(instances.instanceMatrix.array[i], number, 1e-4));
  const before = world.snapshot();
  body.destroy();
  sync.update();
  assert.equal(crate.visible, false);
  world.restore(before);
  sync.update();
  assert.equal(crate.visible, true);
});

test("the camera is at the eye, and debug lines show the edges", (t) => {
  const world = emptyWorld(t);
  const player = world.createCharacter({ position: [1, 0, 2] });
  player.look(Math.PI / 2, 0.5);
  const camera = new THREE.PerspectiveCamera();
  placeCamera(camera, player);
  near(camera.position.distanceTo({ x: 1, y: 1.65, z: 2 }), 0, 0.01);
  near(
    camera.getWorldDirection(new THREE.Vector3()).distanceTo({ x: -Math.cos(0.5), y: Math.sin(0.5), z: 0 }),
    0,
    1e-5,
  );
  world.createBody({ shape: box(1, 1, 1) });
  const lines = new DebugLines({ ignore: player });
  lines.update(world);
  lines.update(world);
  assert.equal(lines.geometry.drawRange.count, 24);
});
