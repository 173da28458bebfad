// The page: its menu, its figures, and the files that are dropped on it. Text from a file only ever goes to textContent.
import { length } from "thud";
import { Controls } from "./controls.js";
import { Game } from "./game.js";
import type { Level } from "./level.js";
import { levelFromFile } from "./model.js";
import { playground } from "./playground.js";
import { Stage } from "./stage.js";

const element = (id: string): HTMLElement => document.getElementById(id)!;
const canvas = element("view") as HTMLCanvasElement;
const picker = element("file") as HTMLInputElement;
const causeOf = (error: unknown): string => (error instanceof Error ? error.message : String(error)).slice(0, 300);

function show(id: string, text: string): void {
  if (element(id).textContent !== text) element(id).textContent = text;
}

function showFigures({ level, state, driving, milliseconds, rewinding, hint }: Game, playing: boolean): void {
  const { x, y, z } = state.position;
  show("level", level.name);
  show("position", [x, y, z].map((number) => number.toFixed(1)).join(", "));
  show(
    "speed",
    driving?.seated ? `${Math.abs(3.6 * driving.speed).toFixed(0)} km/h` : `${length(state.velocity).toFixed(1)} m/s`,
  );
  show("bodies", String(level.world.stats().bodies));
  show("step", String(level.world.stepCount()));
  show("cost", `${milliseconds.toFixed(2)} ms a step`);
  show("hint", hint);
  document.body.classList.toggle("playing", playing);
  document.body.classList.toggle("driving", driving?.seated ?? false);
  document.body.classList.toggle("rewinding", rewinding);
}

function start(): void {
  const stage = new Stage(canvas);
  const controls = new Controls(canvas);
  let game = new Game(playground());
  stage.scene.add(game.level.root);

  // Of levels that are asked for in quick succession, the last counts.
  let asked = 0;
  async function enter(name: string, make: () => Level | Promise<Level>): Promise<void> {
    const ticket = ++asked;
    try {
      const next = new Game(await make());
      if (ticket !== asked) return next.dispose();
      game.dispose();
      game = next;
      stage.scene.add(game.level.root);
      show("message", "");
    } catch (error) {
      if (ticket === asked) show("message", `${name}: ${causeOf(error)}`);
    }
  }
  const open = (file: File | undefined): void => void (file && enter(file.name, () => levelFromFile(file)));

  // A browser refuses the mouse for a moment after Esc; the next click works.
  const play = (): void =>
    void Promise.resolve(canvas.requestPointerLock()).then(
      () => show("message", ""),
      () => undefined,
    );
  element("play").onclick = play;
  canvas.onclick = () => controls.active || play();
  element("home").onclick = () => void enter("playground", playground);
  element("open").onclick = () => picker.click();
  picker.onchange = () => {
    open(picker.files?.[0]);
    picker.value = "";
  };
  // Or Space would press the button again.
  document.addEventListener("pointerlockchange", () => (document.activeElement as HTMLElement | null)?.blur());
  for (const kind of ["dragover", "dragleave", "drop"] as const)
    addEventListener(kind, (event) => {
      event.preventDefault();
      document.body.classList.toggle("dropping", kind === "dragover");
      if (kind === "drop") open(event.dataTransfer?.files[0]);
    });

  let last: number | undefined;
  requestAnimationFrame(function frame(now) {
    requestAnimationFrame(frame);
    game.frame(controls, stage.camera, Math.min(Math.max(now - (last ?? now), 0) / 1000, 0.25));
    last = now;
    controls.endFrame();
    showFigures(game, controls.active);
    stage.draw();
  });
}

try {
  start();
} catch (error) {
  show("message", `This page needs WebGL 2 and WebAssembly: ${causeOf(error)}`);
}
