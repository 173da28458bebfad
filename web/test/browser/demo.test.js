// Plays the demo page with the keyboard and the mouse, and reads the figures that it shows.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { preview } from "vite";
import { BUILD } from "../support.js";
import { LOOPBACK, addressOf, openPage, roomGlb } from "./support.js";

test("the demo page", async (t) => {
  const url = addressOf(
    t,
    await preview({ configFile: false, build: { outDir: join(BUILD, "web/demo") }, preview: LOOPBACK }),
  );
  const { page, faults } = await openPage(t, url);
  const { keyboard, mouse } = page;
  const text = (id) => page.locator(`#${id}`).textContent();
  const position = async () => (await text("position")).split(", ").map(Number);
  /** Waits until a condition holds of what the page shows. */
  const until = (condition) =>
    page.waitForFunction(`{
      const text = (id) => document.getElementById(id).textContent;
      const [x, y, z] = text("position").split(", ").map(Number);
      const [speed, bodies, step] = ["speed", "bodies", "step"].map((id) => parseFloat(text(id)));
      const is = (name) => document.body.classList.contains(name);
      ${condition};
    }`);
  const holdUntil = async (key, condition) => {
    await keyboard.down(key);
    await until(condition);
    await keyboard.up(key);
  };
  const drop = (name, bytes) =>
    page.evaluate(
      ([name, bytes]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
      },
      [name, [...bytes]],
    );

  await page.click("#play");
  await until('is("playing") && step > 5');

  await t.test("walks, jumps and throws", async () => {
    const [, , start] = await position();
    await holdUntil("w", `z < ${start - 1}`);
    await keyboard.press("Space");
    await until("y > 0.5");
    const bodies = Number(await text("bodies"));
    await mouse.down();
    await mouse.up();
    await until(`bodies === ${bodies + 1}`);
    await holdUntil("r", `is("rewinding") && bodies === ${bodies}`);
  });

  await t.test("drives, and rewinds out of the car", async () => {
    await holdUntil("w", 'text("hint").includes("to drive")');
    await keyboard.press("e");
    await until('is("driving")');
    await holdUntil("w", "speed > 10");
    await holdUntil("r", '!is("driving")');
  });

  await t.test("refuses bad files as text, and the old level goes on", async () => {
    const name = "<img src=x>.glb";
    for (const [bytes, message] of [
      [Buffer.from("solid cube"), "no glTF file"],
      [roomGlb().subarray(0, 600), "cut off"],
      [roomGlb((json) => (json.scenes[0].nodes = [2])), "no triangles"],
      [roomGlb((json) => (json.buffers[0].uri = "<b>other</b>.bin")), "<b>other</b>.bin"],
      [roomGlb((json) => (json.nodes[0].scale[0] = 1e30)), "vertices"],
    ]) {
      await drop(name, bytes);
      await until(`text("message").startsWith("${name}: ") && text("message").includes("${message}")`);
      assert.equal(await page.locator("#message *").count(), 0);
    }
    await until(`step > ${await text("step")} && text("level") === "playground"`);
  });

  await t.test("walks through a dropped level, and turns with the mouse", async () => {
    await drop("<i>room</i>.glb", roomGlb());
    await until('text("level") === "<i>room</i>.glb" && !text("message") && x === 1 && y === 2');
    await holdUntil("w", "z === -2.7 && speed === 0");
    await mouse.move(470, 150, { steps: 2 });
    await holdUntil("w", "x > 2");
  });

  assert.deepEqual(faults, []);
});
