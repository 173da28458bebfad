// The packed package, installed in an empty folder and used as the manual says.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, readdirSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { build, createServer, preview } from "vite";
import { BUILD, ROOT, near, play, temporaryFolder } from "../support.js";
import { LOOPBACK, addressOf, openPage, roomGlb } from "./support.js";

const manual = readFileSync(join(ROOT, "docs/web.md"), "utf8");
const programs = (mark) =>
  [...manual.matchAll(new RegExp(`^\`\`\`${mark}\n([^]*?)^\`\`\``, "gm"))].map(([, code]) => code);
const archive = join(
  BUILD,
  "web",
  readdirSync(join(BUILD, "web")).find((name) => name.endsWith(".tgz")),
);

test("the package is at most 500 KB", () =>
  assert.ok(statSync(archive).size <= 500_000, `${statSync(archive).size} bytes`));

test("the installed package", async (t) => {
  const root = temporaryFolder(t);
  const inFolder = (program, ...args) => execFileSync(program, args, { cwd: root, encoding: "utf8" });
  const write = (name, text) => writeFileSync(join(root, name), text);
  const pageOf = (script, head = "") =>
    `<!doctype html><link rel="icon" href="data:,">${head}<script type="module" src="${script}"></script>`;
  write("package.json", '{ "type": "module" }');
  inFolder("npm", "install", "--offline", "--no-audit", archive);
  const settings = { root, configFile: false, logLevel: "error" };

  const [first] = programs("js");
  write("first.js", first);
  const printed = inFolder("node", "first.js").trim();
  assert.ok(manual.includes(`// ${printed}`), printed);

  await t.test("runs each program of the manual under node", () => {
    for (const program of programs("js").slice(1)) {
      write("program.js", program);
      for (const line of inFolder("node", "program.js").trim().split("\n"))
        assert.ok(program.includes(`// ${line}\n`), line);
    }
  });

  // Only now, so that the programs above show that they do without it.
  symlinkSync(join(ROOT, "web/node_modules/three"), join(root, "node_modules/three"));
  symlinkSync(join(ROOT, "web/node_modules/@types"), join(root, "node_modules/@types"));
  const [walk] = programs("js browser");

  await t.test("has types that take the manual's programs, and refuse a wrong one", () => {
    const wrong = 'import { World } from "thud";\n// @ts-expect-error\nnew World().createBody({ type: "dinamic" });';
    const names = [...programs("js"), walk, wrong].map(
      (program, i) => (write(`typed-${i}.js`, program), `typed-${i}.js`),
    );
    const options = "--strict --noImplicitAny false --checkJs --noEmit --module nodenext --target es2022".split(" ");
    inFolder("node", join(ROOT, "web/node_modules/typescript/bin/tsc"), ...options, ...names);
  });

  write("index.html", pageOf("main.js"));
  write("main.js", 'import "./first.js"; new Worker(new URL("./first.js", import.meta.url), { type: "module" });');
  write("walk.html", pageOf("walk.js"));
  write("walk.js", `${walk}\nglobalThis.camera = camera;`);
  mkdirSync(join(root, "public"));
  write("public/level.glb", roomGlb());
  await build({
    ...settings,
    build: { rollupOptions: { input: [join(root, "index.html"), join(root, "walk.html")] } },
  });
  const built = addressOf(t, await preview({ ...settings, preview: LOOPBACK }));
  const { page, faults } = await openPage(t, built + "none.txt");
  const printsTwice = async (url) => {
    let count = 0;
    const both = page.waitForEvent("console", (message) => message.text() === printed && ++count === 2);
    await page.goto(url);
    await both;
  };

  await t.test("runs in a page and a worker, from a Vite build", () => printsTwice(built));

  await t.test("walks through a level in under 30 lines", async () => {
    assert.ok(walk.trim().split("\n").length < 30);
    await page.goto(`${built}walk.html`);
    await page.waitForFunction("globalThis.camera?.position.y > 3");
    await page.keyboard.down("w");
    await page.waitForFunction("camera.position.z < -2.69");
    near(await page.evaluate("camera.position.y"), 3.65, 0.02);
    await page.keyboard.up("w");
  });
  assert.deepEqual(faults, []);

  await t.test("runs from Vite's development server", async (t) => {
    const server = await createServer({ ...settings, server: LOOPBACK, optimizeDeps: { entries: "index.html" } });
    await page.unrouteAll();
    await printsTwice(addressOf(t, await server.listen()));
  });

  await t.test("goes on from a native save to the same hash, in a bare page", async (t) => {
    const scene = join(ROOT, "scenes/playground.json");
    play("thud", scene, "--steps", "50", "--save", join(root, "save"));
    cpSync(scene, join(root, "scene.json"));
    cpSync(join(BUILD, "web/run"), join(root, "run"), { recursive: true });
    write("bare.html", pageOf("bare.js", programs("html")[0]));
    write(
      "bare.js",
      `import { parseDocument } from "./run/document.js";
      import { Scene } from "./run/scene.js";
      const { world } = new Scene(parseDocument(await (await fetch("scene.json")).text()), {});
      world.load(await (await fetch("save")).arrayBuffer());
      for (let i = 0; i < 100; i++) world.step();
      document.title = world.hash().toString(16).padStart(16, "0");`,
    );
    // As files, untouched by Vite.
    await page.goto(
      `${addressOf(t, await preview({ ...settings, root: BUILD, build: { outDir: root }, preview: LOOPBACK }))}bare.html`,
    );
    await page.waitForFunction("document.title");
    assert.equal(await page.title(), play("thud", scene, "--steps", "150").hash);
  });
  assert.deepEqual(faults, []);
});
