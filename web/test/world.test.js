import assert from "node:assert/strict";
import { test } from "node:test";
import * as thud from "thud";
import { Lines, Snapshot, ThudError, World, box, capsule, plane, sphere } from "thud";
import { near, run, withFloor } from "./support.js";

const refuses = (action, code, message) =>
  assert.throws(action, (error) => {
    assert.ok(error instanceof ThudError, error);
    assert.match(error.message, message);
    return error.code === code;
  });

test("a body falls as g t² / 2, and rests on the floor", (t) => {
  const world = withFloor(t);
  assert.equal(world.stats().simd, "simd128");
  const ball = world.createBody({ type: "dynamic", shape: sphere(0.5), position: [0, 10, 0] });
  run(world, 60);
  near(ball.getState().velocity.y, -9.81, 1e-3);
  near(ball.transform().position.y, 10 - 9.81 / 2, 0.03);
  run(world, 180);
  near(ball.transform().position.y, 0.5, 0.01);
  assert.equal(ball.getState().awake, false);
});

test("a definition comes back as it went in, and setDef changes only what it is given", (t) => {
  const world = withFloor(t);
  const given = {
    type: "dynamic",
    position: { x: 1, y: 2, z: 3 },
    friction: 0.25,
    userData: 2 ** 53 - 1,
    canSleep: false,
  };
  const body = world.createBody({
    ...given,
    shape: box(1, 2, 3),
    locks: ["moveX", "turn"],
    mask: ~4,
    centre: [0, 0.5, 0],
  });
  body.setDef({ bounce: 0.5 });
  body.setDef(body.getDef());
  const def = body.getDef();
  for (const [key, value] of Object.entries({
    ...given,
    bounce: 0.5,
    locks: 57,
    mask: 2 ** 32 - 5,
    customCentre: true,
  }))
    assert.deepEqual(def[key], value, key);
  assert.deepEqual([def.shape.kind, def.shape.size], ["box", { x: 1, y: 2, z: 3 }]);
  near(body.getMass().mass, 6000, 1e-2);
});

test("bad input throws a sentence, changes nothing, and the world goes on", (t) => {
  const world = withFloor(t);
  const other = withFloor(t);
  const body = world.createBody({ type: "dynamic", shape: sphere(1), position: [0, 5, 0] });
  const shape = box(1, 1, 1);
  const triangle = [0, 0, 0, 1, 0, 0, 0, 0, 1];
  const hash = world.hash();
  for (const [action, code, message] of [
    [() => world.createBody({ shape: sphere(-1) }), "argument", /shape/],
    [() => world.createBody({ shape, friction: NaN }), "argument", /friction is nan/i],
    [() => world.createBody({ shape, friction: "1" }), "argument", /friction is "1", but must be a number/],
    [() => world.createBody({ shape, gravity_scale: 1 }), "argument", /did you mean "gravityScale"/],
    [() => world.createBody({ shape, type: "toString" }), "argument", /one of "static", "kinematic"/],
    [() => world.createBody({ shape, position: [1, 2] }), "argument", /position is a list of 2/],
    [() => world.createBody({ shape, layers: 1.5 }), "argument", /layers is 1.5/],
    [() => world.createBody({ shape: [1, 1, 1] }), "argument", /must be a shape/],
    [() => world.createBody(null), "argument", /def is null/],
    [() => body.teleport({ x: 1, y: 2, z: 3 }), "argument", /unknown key "x"/],
    [() => body.setVelocity([0, 1, 0]), "argument", /spin is undefined/],
    [() => body.setIgnored(other.bodies()[0], true), "handle", /another world/],
    [() => world.createJoint({ b: shape }), "argument", /must be a body/],
    [() => world.castRay({ origin: [0, 0, 0], direction: [0, 0, 0] }), "argument", /direction/],
    [() => world.createMesh({ vertices: triangle, indices: [0, 1, 3] }), "argument", /indices/],
    [() => world.createMesh({ vertices: triangle, indices: [0, 1] }), "argument", /threes/],
    [
      () => world.createMesh({ vertices: triangle, materials: [] }),
      "argument",
      /materials is a list of 0, but must have 1/,
    ],
    [() => world.createHeightField({ rows: 9000, columns: 9000, heights: [0] }), "argument", /heights is a list of 1/],
    [() => world.load(new Uint8Array(100)), "data", /save/],
    [() => world.restore(other.snapshot()), "data", /this world/],
    [() => world.advance(-1), "argument", /seconds/],
    [() => world.events.get(0), "argument", /index/],
    [() => world.drawMatrices([body], new Float32Array(15)), "argument", /at least 16/],
    [() => new World({ rate: 0 }), "argument", /rate is 0/],
  ]) {
    refuses(action, code, message);
    assert.equal(world.hash(), hash, String(action));
  }
  run(world, 200);
  near(body.transform().position.y, 1, 0.01);
});

test("each body is one object, through events, queries, destruction and rollback", (t) => {
  const world = withFloor(t);
  const [floor] = world.bodies();
  const crate = world.createBody({ type: "dynamic", shape: box(1, 1, 1), position: [0, 0.5, 0] });
  world.step();
  assert.deepEqual(
    [...world.events].map(({ kind, a, b }) => [kind, a === floor, b === crate]),
    [["begin", true, true]],
  );
  const down = { origin: [0, 9, 0], direction: [0, -1, 0] };
  assert.equal(world.castRay(down).body, crate);
  assert.equal(world.castRay(down, { ignoreMore: [floor, crate] }), null);
  assert.equal(world.findBody(crate.id), crate);

  const before = world.snapshot();
  crate.destroy();
  refuses(() => crate.getState(), "handle", /destroyed/);
  assert.equal(world.findBody(crate.id), null);
  world.step();
  assert.equal(world.events.get(0).b, crate);
  const successor = world.createBody({ shape: sphere(1) });
  assert.notEqual(successor, crate);
  world.restore(before);
  assert.equal(world.castRay(down).body, crate);
  assert.equal(successor.exists(), false);
});

test("dispose can be called twice, and later calls are refused", () => {
  const world = new World();
  const hull = world.createHull([
    [0, 0, 0],
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
  ]);
  const body = world.createBody({ shape: hull });
  assert.equal(body.getDef().shape, hull);
  const other = new World();
  const borrower = other.createBody({ type: "dynamic", shape: hull });
  const snapshot = world.snapshot();
  world.dispose();
  world.dispose();
  assert.equal(body.exists(), false);
  for (const action of [
    () => world.step(),
    () => body.wake(),
    () => world.restore(snapshot),
    () => world.save(),
    () => world.events.length,
    () => world.createHull([]),
    () => hull.triangles(),
  ])
    refuses(action, "handle", /disposed of/);
  assert.equal(borrower.getDef().shape.triangles().length, 4);
  other.dispose();
});

test("beforeStep runs in each step, and what it throws comes out afterwards", (t) => {
  const world = withFloor(t);
  const body = world.createBody({ type: "dynamic", shape: sphere(1), mass: 2, gravityScale: 0, position: [0, 5, 0] });
  world.beforeStep = () => body.addForce([60, 0, 0]);
  world.advance(4 / 60);
  near(body.getState().velocity.x, 2, 1e-4);
  for (const call of ["step", "dispose"]) {
    world.beforeStep = () => world[call]();
    refuses(() => world.step(), "argument", /before_step/);
  }
  world.beforeStep = () => {
    throw new RangeError("the game's own");
  };
  assert.throws(() => world.advance(2 / 60), RangeError);
  world.beforeStep = null;
  world.step();
  assert.equal(world.stepCount(), 9);
});

test("rollback and saves give the same bits, as the world grows", (t) => {
  const world = withFloor(t);
  const ring = Array.from({ length: 8 }, () => new Snapshot());
  const first = world.snapshot();
  const start = world.hash();
  for (let step = 0; step < 200; step++) {
    world.createBody({ type: "dynamic", shape: box(1, 1, 1), position: [step % 14, 3, step / 14] });
    world.step();
    assert.equal(world.snapshot(ring[step % 8]), ring[step % 8]);
  }
  const save = world.save();
  run(world, 20);
  const end = world.hash();
  world.restore(ring[199 % 8]);
  run(world, 20);
  assert.equal(world.hash(), end);
  world.restore(first);
  assert.equal(world.hash(), start);
  const copy = withFloor(t);
  copy.load(save.buffer);
  run(copy, 20);
  assert.equal(copy.hash(), end);
});

test("a character walks at its speed, and its own snapshot takes it back", (t) => {
  const world = withFloor(t);
  const player = world.createCharacter();
  assert.equal(player.body.asCharacter(), player);
  player.steer({ forward: 1, speed: 3 });
  const saved = player.save();
  run(world, 60);
  const { position, footing } = player.getState();
  near(position.z, -3, 1e-3);
  assert.equal(footing, "onGround");
  assert.equal(player.touches()[0].body, world.bodies()[0]);
  player.restore(saved);
  near(player.getState().position.z, 0, 1e-6);
});

test("a joint's axes go by name, and limits that are given are on", (t) => {
  const world = withFloor(t, { gravity: [0, 0, 0] });
  const b = world.createBody({ type: "dynamic", shape: box(1, 1, 1), position: [0, 5, 0] });
  const turnX = { limits: { low: -1, high: 0.5 }, motor: { speed: 1, strength: 1e4 } };
  const joint = world.createJoint({ type: "fixed", b, anchor: [0, 5, 0], axes: { turnX } });
  run(world, 90);
  near(joint.getState().coordinates.turnX, 0.5, 0.01);
  assert.deepEqual(joint.getAxis("turnX").limits, { enabled: true, low: -1, high: 0.5 });
  assert.deepEqual(world.joints(), [joint]);
});

test("a car's wheels bear its weight, and it pulls away", (t) => {
  const world = withFloor(t);
  const body = world.createBody({
    type: "dynamic",
    shape: box(1.8, 0.6, 4),
    position: [0, 0.7, 0],
    mass: 1200,
    canSleep: false,
  });
  const wheels = [-1.3, 1.3].flatMap((z) =>
    [-0.85, 0.85].map((x) => ({ position: [x, -0.35, z], radius: 0.35, drives: true })),
  );
  const car = world.createVehicle({ body, wheels, gears: [10, 20] });
  run(world, 90);
  near(car.getWheel(3).load, (1200 * 9.81) / 4, 30);
  assert.deepEqual([car.getDef().wheels.length, car.getDef().gears.slice(0, 3)], [4, [10, 20, 0]]);
  car.setInput({ throttle: 1 });
  run(world, 60);
  assert.ok(car.getState().speed > 2);
});

test("water, explosions, height fields, compounds and moves", (t) => {
  const world = withFloor(t);
  const pool = world.createBody({ shape: box(8, 4, 8), position: [0, 2, 0], sensor: true });
  pool.setWater();
  const ball = world.createBody({ type: "dynamic", shape: sphere(0.5), density: 500, position: [0, 4, 0] });
  const heights = new Float32Array(9).fill(1);
  const hill = world.createBody({
    shape: world.createHeightField({ rows: 3, columns: 3, heights }),
    position: [20, 0, 0],
  });
  const parts = [{ shape: sphere(1) }, { shape: capsule(0.5, 2), transform: { position: [2, 0, 0] } }];
  const lift = world.createBody({ type: "kinematic", shape: world.createCompound(parts), position: [-20, 2, 0] });
  lift.startMove({ seconds: 1, position: [-20, 5, 0] });
  run(world, 120);
  near(ball.submerged(), 0.5, 0.02);
  assert.deepEqual(lift.transform().position, { x: -20, y: 5, z: 0 });
  assert.equal(lift.getDef().shape.compoundParts()[1].transform.position.x, 2);
  hill.editHeightField({ column: 1, row: 1, columns: 1, rows: 1, heights: [3] });
  near(world.castRay({ origin: [21, 9, 1], direction: [0, -1, 0] }).distance, 6, 1e-3);
  assert.deepEqual(
    world.explode({ centre: [2, 4, 0] }).map(({ body }) => body),
    [ball],
  );
  pool.setWater(null);
  assert.equal(pool.getWater(), null);
});

test("lists longer than the scratch space, and matrices for instances", (t) => {
  const world = withFloor(t);
  const count = 20000;
  const bodies = Array.from({ length: count }, (_, i) =>
    world.createBody({ shape: sphere(0.25), position: [i, 1, 0] }),
  );
  assert.equal(world.bodies().length, count + 1);
  const hits = world.castRays(bodies.map((_, i) => ({ origin: [i, 9, 0], direction: [0, -1, 0] })));
  assert.ok(hits.every((hit, i) => hit.body === bodies[i]));
  const matrices = world.drawMatrices([null, ...bodies]);
  assert.deepEqual([...matrices.subarray(0, 16)], new Array(16).fill(0));
  assert.deepEqual([...matrices.subarray(-4)], [count - 1, 1, 0, 1]);
});

test("frames, maths and shapes need no world", () => {
  const frame = thud.frameAt([0, 0, 0]);
  assert.equal(thud.frameYaw(frame, 90 * thud.DEGREE), frame);
  near(frame.front.x, -1, 1e-6);
  assert.deepEqual(thud.cross([1, 0, 0], { x: 0, y: 1, z: 0 }), { x: 0, y: 0, z: 1 });
  near(plane().castRay({}, { origin: [0, 2, 0], direction: [0, -1, 0] }).distance, 2, 1e-6);
  const lines = new Lines();
  for (let i = 0; i < 100; i++) thud.drawShape({ lines }, box(2, 2, 2), {}, 0xff0000);
  assert.equal(lines.count, 1200);
  assert.ok(lines.positions.subarray(0, 6 * 1200).every((number) => Math.abs(number) === 1));
  assert.deepEqual([...lines.colours.subarray(0, 6)], [1, 0, 0, 1, 0, 0]);
});

test("stages are timed", (t) => {
  const world = withFloor(t);
  world.setTiming(true);
  world.step();
  const stages = world.stages();
  assert.ok(stages.every(({ name, seconds }) => name && seconds >= 0) && stages.some(({ seconds }) => seconds > 0));
});
