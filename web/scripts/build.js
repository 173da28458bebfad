// Builds the package and thud-run into a folder: `node scripts/build.js FOLDER`. `make web` runs it.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { embed } from "./embed.js";
import { emitC } from "./emit-c.js";
import { emitTypeScript } from "./emit-ts.js";
import { readHeaders } from "./headers.js";

const web = fileURLToPath(new URL("..", import.meta.url));
const root = dirname(resolve(web));
const output = resolve(process.argv[2] ?? join(root, "build/web"));
const engine = join(output, "engine");

const COMPILE = [
  "-O2 -std=c17 -Wall -Wextra -ffp-contract=off -fno-math-errno",
  "-msimd128 -mnontrapping-fptoint -msign-ext",
  // The kernels are wide already, and elsewhere vectorising adds more to the download than to the speed.
  "-DSIMD_WITHOUT_SCALAR -fno-vectorize -fno-slp-vectorize",
  // So do partial unrolling and eager inlining. The kernels need their short loops unrolled in full.
  "-mllvm -unroll-runtime=false -mllvm -unroll-allow-partial=false",
  "-mllvm -inline-threshold=25 -mllvm -inlinehint-threshold=325",
  // For the reason given in cmake/flags.cmake.
  "-mllvm -no-stack-coloring",
].flatMap((flags) => flags.split(" "));
// No JavaScript of emscripten's own: src/engine.ts supplies the few imports.
// At -O1 it skips Binaryen, which takes long and leaves the download no smaller.
const LINK =
  "-O1 --no-entry -sSTANDALONE_WASM -sALLOW_MEMORY_GROWTH -sTOTAL_STACK=2MB -sINITIAL_MEMORY=8MB -sERROR_ON_UNDEFINED_SYMBOLS=0 -sWARN_ON_UNDEFINED_SYMBOLS=0".split(
    " ",
  );

function run(program, args, cwd = web) {
  // A node that is not Debian's own doesn't look there for the modules that emscripten needs.
  execFileSync(program, args, { cwd, stdio: "inherit", env: { NODE_PATH: "/usr/share/nodejs", ...process.env } });
}

function write(path, text, options) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, options);
}

/** Runs emcc in the engine's folder, unless the target was made by the same command from the same files. */
function emcc(target, args, inputs) {
  const hash = createHash("sha256").update(args.join(" "));
  for (const input of inputs) hash.update(readFileSync(resolve(engine, input)));
  const digest = hash.digest("hex");
  const stamp = join(engine, `${target}.made`);
  if (existsSync(join(engine, target)) && existsSync(stamp) && readFileSync(stamp, "utf8") === digest) return;
  console.log(`emcc ${target}`);
  rmSync(stamp, { force: true });
  run("emcc", [...args, "-o", target], engine);
  write(stamp, digest);
}

function buildEngine(api) {
  run("cmake", ["-D", `OUTPUT=${engine}`, "-P", join(root, "cmake/two_files.cmake")]);
  write(join(engine, "calls.c"), emitC(api));
  emcc("thud.o", [...COMPILE, "-c", "thud.c"], ["thud.c", "thud.h"]);
  const includes = ["-I", join(root, "include"), "-I", join(web, "native")];
  emcc("calls.o", [...COMPILE, ...includes, "-c", "calls.c"], ["calls.c", "thud.h", join(web, "native/host.h")]);
  emcc("thud.wasm", [...LINK, "thud.o", "calls.o"], ["thud.o", "calls.o"]);
  return readFileSync(join(engine, "thud.wasm"));
}

function generate(api, wasm) {
  const files = emitTypeScript(api, (name) => readFileSync(join(web, `src/${name}.ts`), "utf8"));
  // Within a module, the engine needs nothing of a bundler or a server.
  files["wasm.ts"] = embed(wasm);
  for (const [name, text] of Object.entries(files)) write(join(web, "src/generated", name), text);
}

/** Lays the package out where thud-run imports it from, and packs that. */
function pack(api) {
  const folder = join(output, "node_modules/thud");
  const manifest = JSON.parse(readFileSync(join(web, "package.json"), "utf8"));
  manifest.version = ["MAJOR", "MINOR", "PATCH"].map((part) => api.numbers.get(`THUD_VERSION_${part}`)).join(".");
  delete manifest.private;
  delete manifest.scripts;
  delete manifest.devDependencies;
  rmSync(folder, { recursive: true, force: true });
  write(join(folder, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
  cpSync(join(web, "dist"), join(folder, "dist"), { recursive: true });
  cpSync(join(root, "LICENSE"), join(folder, "LICENSE"));
  // The other pages of the manual are not in the package.
  const page = readFileSync(join(root, "docs/web.md"), "utf8");
  write(join(folder, "README.md"), page.replace(/^!\[.*\n\n/gm, "").replace(/\[([^\]]*)\]\([^#)][^)]*\)/g, "$1"));
  for (const name of readdirSync(output)) if (name.endsWith(".tgz")) rmSync(join(output, name));
  run("npm", ["pack", "--silent", "--pack-destination", output], folder);
}

const tsc = (...args) => run(process.execPath, [join(web, "node_modules/typescript/bin/tsc"), ...args]);

const api = readHeaders(join(root, "include"));
generate(api, buildEngine(api));
rmSync(join(web, "dist"), { recursive: true, force: true });
// The comments are for editors, which read the declarations.
tsc("-p", "src", "--emitDeclarationOnly");
tsc("-p", "src", "--declaration", "false", "--removeComments", "--noCheck");
pack(api);
tsc("-p", "run", "--outDir", join(output, "run"));
write(join(output, "run/package.json"), '{ "type": "module" }\n');
write(join(output, "thud-run"), '#!/usr/bin/env node\nimport("./run/main.js");\n', { mode: 0o755 });
