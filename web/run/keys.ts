// Turns a scene's keys into the package's definitions, and the package's errors into places in the scene.
import { ThudError } from "thud";
import { BadInput, type Keys } from "./document.js";

const ANGLES = new Set(["yaw", "pitch", "roll", "angle", "max_slope", "cone_angle", "crease_angle", "steer"]);
const WORDS = new Set(["events", "locks"]);

export const camel = (name: string): string => name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
const snake = (text: string): string =>
  text.replace(/\b[a-z]+([A-Z][a-z]*)+\b/g, (name) => name.replace(/[A-Z]/g, "_$&").toLowerCase());

/** What is no number is left for the package to refuse. */
export const radians = (degrees: unknown): unknown =>
  typeof degrees === "number" ? degrees * (Math.PI / 180) : degrees;

class PlacedFault extends BadInput {
  constructor(
    readonly place: string,
    readonly fault: string,
  ) {
    super(`${place}: ${fault}`);
  }
}

/** Runs `read`, naming `place` in any fault that it finds. */
export function at<Result>(place: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    if (error instanceof PlacedFault) throw new PlacedFault(`${place}.${error.place}`, error.fault);
    if (error instanceof BadInput) throw new PlacedFault(place, error.message);
    if (error instanceof ThudError && error.code !== "memory")
      throw new PlacedFault(place, snake(error.message.replace(/^(def|input) /, "it ")));
    throw error;
  }
}

export function object(value: unknown): Keys {
  if (typeof value !== "object" || value === null || Array.isArray(value))
    throw new BadInput("must be an object, in { }");
  return value as Keys;
}

export function list(value: unknown, length?: number): unknown[] {
  if (!Array.isArray(value)) throw new BadInput("must be a list");
  if (length !== undefined && value.length !== length) throw new BadInput(`must be a list of ${length}`);
  return value;
}

/** Reads each object of the list `keys[key]`, if there is one. */
export function each<Item>(keys: Keys, key: string, read: (item: Keys) => Item): Item[] {
  return at(key, () => list(keys[key] ?? [])).map((item, i) => at(`${key}[${i}]`, () => read(object(item))));
}

/** The definition that the keys give, but for those in `others`. It has any type, since the package checks it. */
export function definition(value: unknown, others: readonly string[] = [], more: Keys = {}): never {
  const entries = Object.entries(object(value))
    .filter(([key]) => !others.includes(key))
    .map(([key, item]) => {
      if (/[A-Z]/.test(key)) throw new BadInput(`it has an unknown key ${JSON.stringify(key)}`);
      if (WORDS.has(key)) return [key, at(key, () => list(item)).map((word) => camel(String(word)))];
      return [camel(key), ANGLES.has(key) ? radians(item) : item];
    });
  return { ...Object.fromEntries(entries), ...more } as never;
}
