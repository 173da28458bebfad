import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { World, plane } from "thud";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const BUILD = resolve(ROOT, process.env.BUILD ?? "build");

export function near(value, wanted, tolerance) {
  assert.ok(Math.abs(value - wanted) <= tolerance, `${value} is not within ${tolerance} of ${wanted}`);
}

export function run(world, steps) {
  for (let i = 0; i < steps; i++) world.step();
}

/** A world that is disposed of when the test ends. */
export function withFloor(t, def) {
  const world = new World(def);
  t.after(() => world.dispose());
  world.createBody({ shape: plane() });
  return world;
}

export function temporaryFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), "thud-"));
  t.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** What a `run` command of the build prints: the text of its states, and its hash. */
export function play(program, ...args) {
  const lines = execFileSync(join(BUILD, program), ["run", ...args], { encoding: "utf8", maxBuffer: 1e9 })
    .trim()
    .split("\n");
  return { hash: JSON.parse(lines.pop()).hash, states: lines };
}
