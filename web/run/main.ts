// `thud run`, through the package.
import { once } from "node:events";
import { existsSync, readFileSync, realpathSync, renameSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { parseArgs } from "node:util";
import { setFlagsFromString } from "node:v8";
import { MAX_THREADS, Simd, ThudError, simdSupported } from "thud";
import { BadInput, parseDocument } from "./document.js";
import { escaped, stateLine, summaryLine } from "./print.js";
import { Scene } from "./scene.js";

const USAGE = `usage: thud-run [run] SCENE --steps N [--every K] [--contacts] [--threads T] [--simd LEVEL]
                [--save FILE] [--load FILE] [--cold] [--cpu]

Plays a scene as \`thud run\` does, in WebAssembly, on one thread whatever T is.
  --cold  optimise the engine as it runs, as a page does in its first seconds, and not before the first step
  --cpu   report the process's own time, and not the wall's
`;

const TEXT = { type: "string" } as const;
const SWITCH = { type: "boolean" } as const;
const OPTIONS = {
  steps: TEXT,
  every: TEXT,
  threads: TEXT,
  simd: TEXT,
  save: TEXT,
  load: TEXT,
  contacts: SWITCH,
  cold: SWITCH,
  cpu: SWITCH,
  help: SWITCH,
};

/** Runs `action`, and blames any failure on the input named. */
function using<Result>(name: string, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    const isSystems = error instanceof Error && "code" in error && error.code !== "memory";
    throw error instanceof BadInput || isSystems ? new BadInput(`${name}: ${error.message}`) : error;
  }
}

function count(name: string, text: string, least: number, most: number): number {
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw new BadInput(`--${name} is "${text}", but must be a whole number from ${least} to ${most}`);
}

async function print(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, "drain");
}

function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

async function run(): Promise<void> {
  const { values: options, positionals } = using("arguments", () =>
    parseArgs({ options: OPTIONS, allowPositionals: true }),
  );
  if (options.help) return print(USAGE);
  const [path, ...others] = positionals[0] === "run" ? positionals.slice(1) : positionals;
  if (path === undefined || others.length > 0) throw new BadInput("run needs one scene file: thud-run SCENE --steps N");
  if (options.steps === undefined) throw new BadInput("run needs --steps N: how many steps to simulate");
  const steps = count("steps", options.steps, 0, 1e12);
  const every = options.every === undefined ? 0 : count("every", options.every, 1, 1e12);
  count("threads", options.threads ?? "1", 1, MAX_THREADS);
  if (!options.cold)
    ["--no-liftoff", "--no-wasm-lazy-compilation", "--no-wasm-dynamic-tiering"].forEach(setFlagsFromString);
  const simd = (options.simd ?? "auto") as Simd;
  if (!Object.hasOwn(Simd, simd) || !simdSupported(simd))
    throw new BadInput(`--simd is "${simd}", but must be auto or simd128`);

  const { save, load, contacts = false } = options;
  const readInput = (file: string): string => {
    const text = readFileSync(file, "utf8");
    if (save && existsSync(save) && realpathSync(save) === realpathSync(file))
      throw new BadInput("--save would write over this file of the scene: give the save a name of its own");
    return text;
  };
  if (save) using(save, () => realpathSync(dirname(save)));
  // Only --contacts reads events, here or in a later run that loads the save.
  const def = { simd, events: save ? undefined : 0 };
  const scene = using(
    path,
    () => new Scene(parseDocument(readInput(path)), def, (name) => readInput(resolve(dirname(path), name))),
  );
  const { world } = scene;
  if (load) using(load, () => world.load(readFileSync(load)));
  if (contacts) world.setEvents(["begin", "stay", "end"]);

  const now = options.cpu ? cpuSeconds : () => performance.now() / 1e3;
  let seconds = 0;
  for (let done = 1; done <= steps; done++) {
    const start = now();
    world.step();
    seconds += now() - start;
    if (every && done < steps && world.stepCount() % every === 0) await print(stateLine(scene, contacts));
  }
  if (save)
    using(save, () => {
      // An older save stays whole until the new one is.
      writeFileSync(`${save}.${process.pid}`, world.save(), { flush: true });
      renameSync(`${save}.${process.pid}`, save);
    });
  await print(stateLine(scene, contacts) + summaryLine(world, seconds));
}

process.stdout.on("error", () => process.exit(1));
try {
  await run();
} catch (error) {
  if (!(error instanceof BadInput || error instanceof ThudError)) throw error;
  console.error(`thud-run: ${escaped(error.message)}`);
  process.exitCode = error instanceof BadInput ? 2 : 1;
}
