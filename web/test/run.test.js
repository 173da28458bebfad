// thud-run against the native `thud run`.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BUILD, ROOT, play, temporaryFolder } from "./support.js";

const WEB = "web/thud-run";
const shipped = readdirSync(join(ROOT, "scenes")).filter((name) => /^\w+\.json$/.test(name));
const other = join(ROOT, "web/test/other-keys.jsonc");

for (const scene of [...shipped.map((name) => join(ROOT, "scenes", name)), other])
  test(`${scene.slice(ROOT.length)} prints the same text as the native build`, () => {
    const args = [scene, "--steps", "120", "--every", "40", "--contacts"];
    assert.deepEqual(play(WEB, ...args, "--cold"), play("thud", ...args));
  });

test("a save from either build goes on in the other", (t) => {
  const save = join(temporaryFolder(t), "save");
  const wanted = play("thud", other, "--steps", "100");
  for (const [first, second] of [
    ["thud", WEB],
    [WEB, "thud"],
  ]) {
    const cold = (program) => (program === WEB ? ["--cold"] : []);
    play(first, other, "--steps", "40", "--save", save, ...cold(first));
    assert.deepEqual(play(second, other, "--steps", "60", "--load", save, ...cold(second)), wanted);
  }
});

test("a bad scene gets one message that names the place, and status 2", (t) => {
  const scene = join(temporaryFolder(t), "scene.json");
  for (const [text, message] of [
    ['{"bodies": [{"sphere": 1, "gravity_scal": 2}]}', /bodies\[0\]: it has an unknown key "gravity_scal"/],
    ['{"bodies": [{"box": [1, 1]}]}', /bodies\[0\]\.box: must be a list of 3/],
    [
      '{"joints": [{"type": "ball", "anchor": [0, 0, 0], "b": "\\u009b"}]}',
      /joints\[0\]\.b: no body has the name "\\u009B"/,
    ],
    ['{"characters": [{"input": [{"jump": 1}]}]}', /characters\[0\]\.input\[0\]: jump is 1/],
    ['{\n"bodies" []}', /line 2/],
  ]) {
    writeFileSync(scene, text);
    const { status, stdout, stderr } = spawnSync(join(BUILD, WEB), [scene, "--steps", "1", "--cold"], {
      encoding: "utf8",
    });
    assert.deepEqual([status, stdout], [2, ""]);
    assert.match(stderr, /^thud-run: .*scene\.json: .*\n$/);
    assert.match(stderr, message);
  }
});
