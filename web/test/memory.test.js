import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { getHeapSpaceStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { Snapshot, World, box, memoryBytes } from "thud";
import { run, withFloor } from "./support.js";

setFlagsFromString("--expose-gc");
const collect = runInNewContext("gc");

async function collectAndFinalize() {
  for (let i = 0; i < 3; i++) {
    await sleep(0);
    collect();
  }
  await sleep(0);
}

const terrain = { rows: 32, columns: 32, heights: new Float32Array(32 * 32) };

test("making and disposing of 1,000 worlds leaves memory flat", async () => {
  const life = () => {
    const world = new World();
    const ground = world.createBody({ shape: world.createHeightField(terrain) });
    const shape = world.createHull([0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1]);
    const b = world.createBody({ type: "dynamic", shape, position: [3, 0, 3] });
    world.createJoint({ a: ground, b });
    world.createCharacter({ position: [5, 0, 5] });
    run(world, 2);
    world.restore(world.snapshot());
    world.load(world.save());
    assert.throws(() => world.createMesh({ vertices: new Float32Array(90000), indices: [0] }));
    world.dispose();
  };
  for (let i = 0; i < 100; i++) life();
  await collectAndFinalize();
  const [engine, heap] = [memoryBytes(), process.memoryUsage().heapUsed];
  for (let i = 0; i < 1000; i++) life();
  assert.equal(memoryBytes(), engine);
  await collectAndFinalize();
  assert.ok(process.memoryUsage().heapUsed - heap < 1e6);
});

test("a world that streams its level and keeps a ring of snapshots frees the old shapes by itself", async (t) => {
  const world = withFloor(t);
  const ring = Array.from({ length: 4 }, () => new Snapshot());
  const stream = async () => {
    for (let i = 0; i < 64; i++) {
      const chunk = world.createBody({ shape: world.createHeightField(terrain) });
      world.step();
      world.snapshot(ring[i % 4]);
      chunk.destroy();
    }
    await collectAndFinalize();
  };
  for (let i = 0; i < 4; i++) await stream();
  const before = memoryBytes();
  for (let i = 0; i < 24; i++) await stream();
  assert.equal(memoryBytes(), before);
  world.restore(ring[0]);
});

test("a steady frame makes no garbage", (t) => {
  const world = withFloor(t, { sleep: false, events: ["stay"] });
  const crates = [2, 4].map((x) => world.createBody({ type: "dynamic", shape: box(1, 1, 1), position: [x, 0.5, 0] }));
  const player = world.createCharacter();
  const [matrices, snapshot] = [new Float32Array(32), new Snapshot()];
  const [state, eye, event, hit, transform] = [{}, {}, {}, {}, {}];
  const input = { forward: 0.5, speed: 0.25 };
  const ray = { origin: { x: 2.25, y: 5.5, z: 0.25 }, direction: { x: 0, y: -1, z: 0 } };
  const frame = () => {
    player.steer(input);
    world.advance(1 / 60);
    for (let i = 0; i < world.events.length; i++) world.events.get(i, event);
    player.getState(state);
    player.eye(eye);
    crates[0].drawTransform(transform);
    world.castRay(ray, null, hit);
    world.drawMatrices(crates, matrices);
    world.snapshot(snapshot);
  };
  const young = () => getHeapSpaceStatistics().find(({ space_name }) => space_name === "new_space").space_used_size;
  const bytesPerFrame = () => {
    collect();
    const before = young();
    for (let i = 0; i < 1000; i++) frame();
    return (young() - before) / 1000;
  };
  // Until V8 has optimised a function, it boxes that function's floats.
  let bytes = Infinity;
  for (let round = 0; round < 100 && !(bytes >= 0 && bytes < 16); round++) bytes = bytesPerFrame();
  assert.ok(bytes >= 0 && bytes < 16, `${bytes} bytes a frame`);
  assert.ok(event.kind === "stay" && hit.body === crates[0]);
});
