// The lines that `thud run` prints, byte for byte.
import type { Body, Quat, Vec3, World, WorldEvent } from "thud";
import type { Scene } from "./scene.js";

/** As C's %.9g, which rounds a tie to even where JavaScript rounds it up. */
export function number(value: number): string {
  if (value === 0) return Object.is(value, -0) ? "-0" : "0";
  const tie = /^(-?\d\.\d{7}[02468])50*(e.*)$/.exec(value.toExponential(40));
  const [digits, power] = (tie ? tie[1]! + tie[2]! : value.toExponential(8)).split("e") as [string, string];
  const exponent = Number(power);
  if (exponent >= -4 && exponent < 9) return String(Number(`${digits}e${power}`));
  return `${Number(digits)}e${power.replace(/^(.)(\d)$/, (_, sign: string, digit: string) => `${sign}0${digit}`)}`;
}

const vector = ({ x, y, z }: Vec3): string => `[${number(x)},${number(y)},${number(z)}]`;
const quaternion = (q: Quat): string => `${vector(q).slice(0, -1)},${number(q.w)}]`;

/** In ASCII, so that no text can drive a terminal. */
export const escaped = (text: string): string =>
  text.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}`);
const quoted = (name: string): string => escaped(JSON.stringify(name));

function bodyText(body: Body): string {
  const { position, rotation, scale, velocity, spin, awake } = body.getState();
  const pose = `"position": ${vector(position)}, "rotation": ${quaternion(rotation)}, "scale": ${vector(scale)}`;
  return `{${pose}, "velocity": ${vector(velocity)}, "spin": ${vector(spin)}, "awake": ${awake}}`;
}

function characterText(body: Body): string {
  const { position, velocity, height, grounded } = body.asCharacter()!.getState();
  return `{"position": ${vector(position)}, "velocity": ${vector(velocity)}, "height": ${number(height)}, "grounded": ${grounded}}`;
}

function contactDetails(event: WorldEvent): string {
  const { point, normal, speed, triangle, smoothNormal, impulse } = event;
  if (event.kind === "end") return "";
  const place = `"point": ${vector(point)}, "normal": ${vector(normal)}, "speed": ${number(speed)}`;
  return `, ${place}, "triangle": ${triangle}, "smooth_normal": ${vector(smoothNormal)}, "impulse": ${number(impulse)}`;
}

function contactsText({ world, entities }: Scene): string {
  const names = new Map<Body | null, string | undefined>(entities.map(({ body, name }) => [body, name]));
  const isDriven = (body: Body | null): boolean => ["static", "kinematic"].includes(body!.getState().type);
  const texts = [];
  for (const event of world.events) {
    const [a, b] = [names.get(event.a), names.get(event.b)];
    if (a === undefined || b === undefined || !["begin", "stay", "end"].includes(event.kind)) continue;
    if (isDriven(event.a) && isDriven(event.b)) continue;
    texts.push(`{"a": ${quoted(a)}, "b": ${quoted(b)}, "phase": "${event.kind}"${contactDetails(event)}}`);
  }
  return `, "contacts": [${texts.join(", ")}]`;
}

export function stateLine(scene: Scene, contacts: boolean): string {
  const bodies = [];
  const characters = [];
  for (const { name, body } of scene.entities) {
    if (name === undefined || !body.exists()) continue;
    const { type } = body.getState();
    if (type === "character") characters.push(`${quoted(name)}: ${characterText(body)}`);
    else if (type !== "static") bodies.push(`${quoted(name)}: ${bodyText(body)}`);
  }
  const things = `"bodies": {${bodies.join(", ")}}, "characters": {${characters.join(", ")}}`;
  return `{"step": ${scene.world.stepCount()}, ${things}${contacts ? contactsText(scene) : ""}}\n`;
}

export function summaryLine(world: World, seconds: number): string {
  const hash = world.hash().toString(16).padStart(16, "0");
  return `{"steps": ${world.stepCount()}, "hash": "${hash}", "seconds": ${number(seconds)}, "simd": "${world.stats().simd}"}\n`;
}
