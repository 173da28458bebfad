// A scene's moves, inputs and explosions. They depend on the step count alone, so they follow a rollback or a save.
import { type MoveDef, ThudError, type World } from "thud";
import { BadInput, type Keys } from "./document.js";
import { at, definition, each, list } from "./keys.js";

interface Command {
  /** In steps; zero if it doesn't repeat. */
  period: number;
  step: number;
  entity: number;
  run: () => void;
}

export class Timeline {
  private readonly commands: Command[] = [];
  private readonly tracks: { period: number; byStep: Map<number, Command[]> }[] = [];
  /** The entities that the game has taken over, by their places in the scene. */
  readonly takenOver = new Set<number>();

  constructor(private readonly rate: number) {}

  /** Adds the entries of `keys[key]`. `prepare` gets them in order of time, and gives what each one does. */
  add(keys: Keys, key: string, entity: number, prepare: (entry: Keys) => () => void): void {
    const period = keys.repeat === undefined ? 0 : at("repeat", () => this.steps(keys.repeat));
    const entries = each(keys, key, (entry) => ({ entry, step: at("at", () => this.steps(entry.at ?? 0)) }));
    for (const [i, { entry, step }] of [...entries.entries()].sort(([, a], [, b]) => a.step - b.step))
      this.commands.push({ period, step, entity, run: at(`${key}[${i}]`, () => prepare(entry)) });
  }

  /** Call it once, when all are added. */
  sort(): void {
    for (const command of this.commands.sort((a, b) => a.period - b.period || a.entity - b.entity)) {
      if (this.tracks.at(-1)?.period !== command.period)
        this.tracks.push({ period: command.period, byStep: new Map() });
      const { byStep } = this.tracks.at(-1)!;
      if (!byStep.get(command.step)?.push(command)) byStep.set(command.step, [command]);
    }
  }

  play(world: World): void {
    const steps = world.stepCount();
    for (const { period, byStep } of this.tracks)
      for (const { entity, run } of byStep.get(period ? steps % period : steps) ?? []) {
        try {
          if (!this.takenOver.has(entity)) run();
        } catch (error) {
          // Each was tried when it was read, so its body is gone or has changed its type.
          if (!(error instanceof ThudError)) throw error;
        }
      }
  }

  private steps(seconds: unknown): number {
    if (typeof seconds !== "number" || seconds < 0) throw new BadInput("must be a number of seconds, not negative");
    return Math.floor(seconds * this.rate + 0.5);
  }
}

export function moveDefinition(entry: Keys): MoveDef {
  if (!("over" in entry)) throw new BadInput('it lacks the key "over"');
  const [front, right, up] = at("advance", () => list(entry.advance ?? [0, 0, 0], 3));
  return definition(entry, ["at", "over", "advance"], { seconds: entry.over, front, right, up });
}

/** A character's input, whose `move` may leave y out. */
export function walkInput(entry: Keys): Keys {
  const { move } = entry;
  const flat = Array.isArray(move) && move.length === 2;
  return definition(entry, ["at"], flat ? { move: [move[0], 0, move[1]] } : {});
}
