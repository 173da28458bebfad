// Makes a world from a scene file through the package, by the same calls in the same order as libthud-io, so that both
// come to the same bits. It needs nothing of node: the demo page uses it too.
import { type Body, type BodyDef, type Vehicle, World, type WorldDef, box } from "thud";
import { BadInput, type Keys, documentHash } from "./document.js";
import { jointDefinition } from "./joints.js";
import { at, definition, each, list, object } from "./keys.js";
import { SHAPE_KEYS, ShapeReader } from "./shapes.js";
import { Timeline, moveDefinition, walkInput } from "./timeline.js";

const SCENE_LISTS = [
  "thud",
  "$schema",
  "properties",
  "bounds",
  "bodies",
  "characters",
  "joints",
  "materials",
  "vehicles",
  "explosions",
];
const ENTITY_KEYS = ["name", "colour", "properties", "repeat", "ignore"];
const BODY_KEYS = [...ENTITY_KEYS, ...SHAPE_KEYS, "moves", "owner", "parent", "water", "field", "sweep_dynamic"];

/** A body or a character of a scene. */
export interface Entity {
  name: string | undefined;
  body: Body;
  keys: Keys;
}

export class Scene {
  readonly world: World;
  /** The bodies in the file's order, then the characters. */
  readonly entities: Entity[] = [];
  readonly vehicles: Vehicle[] = [];
  readonly timeline: Timeline;
  private readonly indexByName = new Map<unknown, number>();
  // Each move and input is tried here first, so that a bad one is refused before the first step.
  private readonly trial: World;

  /** `readFile` gives the text of a file that the scene names. */
  constructor(document: unknown, def: WorldDef, readFile: (name: string) => string) {
    const root = at("the scene", () => object(document));
    if ((root.thud ?? 1) !== 1)
      throw new BadInput(`thud is ${JSON.stringify(root.thud)}, but this reads scenes of version 1`);
    if ("models" in root) throw new BadInput("models: thud-run doesn't read the bodies of model files");
    this.world = at(
      "the scene",
      () => new World({ ...def, sceneId: documentHash(root), ...(definition(root, SCENE_LISTS) as WorldDef) }),
    );
    const rate = Math.fround((root.rate ?? 60) as number);
    this.timeline = new Timeline(rate);
    this.trial = new World({ rate });
    try {
      this.read(root, new ShapeReader(this.world, readFile));
    } catch (error) {
      this.world.dispose();
      throw error;
    } finally {
      this.trial.dispose();
    }
    this.timeline.sort();
    this.world.beforeStep = (world) => this.timeline.play(world);
  }

  readonly find = (name: unknown): Body => {
    const index = this.indexByName.get(name);
    if (index === undefined) throw new BadInput(`no body has the name ${JSON.stringify(name)}`);
    return this.entities[index]!.body;
  };

  private read(root: Keys, shapes: ShapeReader): void {
    const { world } = this;
    if (root.bounds !== undefined)
      at("bounds", () => {
        const { min, max } = object(root.bounds);
        world.setBounds(...([...list(min, 2), ...list(max, 2)] as [number, number, number, number]));
      });
    each(root, "bodies", (keys) => this.addBody(keys, shapes));
    each(root, "characters", (keys) => this.addCharacter(keys));
    let index = 0;
    for (const key of ["bodies", "characters"]) each(root, key, () => this.link(this.entities[index++]!));
    each(root, "joints", (keys) => world.createJoint(jointDefinition(keys, this.find)));
    each(root, "materials", (keys) => world.setMaterial(keys.id as number, definition(keys, ["id"])));
    each(root, "vehicles", (keys) => this.addVehicle(keys));
    this.timeline.add(root, "explosions", Number.MAX_SAFE_INTEGER, (entry) => {
      this.trial.explode(definition(entry, ["at", "ignore"]));
      const def = definition(entry, ["at"], { ignore: entry.ignore === undefined ? null : this.find(entry.ignore) });
      return () => world.explode(def);
    });
  }

  private addEntity(keys: Keys, body: Body): number {
    const { name } = keys;
    if (name !== undefined && typeof name !== "string") throw new BadInput("its name must be text");
    if (this.indexByName.has(name)) throw new BadInput(`the name ${JSON.stringify(name)} is taken`);
    if (name !== undefined) this.indexByName.set(name, this.entities.length);
    return this.entities.push({ name, body, keys }) - 1;
  }

  private addBody(keys: Keys, shapes: ShapeReader): void {
    if ("mass" in keys && "density" in keys)
      throw new BadInput('it has both "mass" and "density", but may have only one');
    const def: BodyDef = definition(keys, BODY_KEYS, { shape: shapes.read(keys) });
    const body = this.world.createBody(def);
    const entity = this.addEntity(keys, body);
    const proxy = "moves" in keys ? this.trial.createBody(def) : null;
    this.timeline.add(keys, "moves", entity, (entry) => {
      const move = moveDefinition(entry);
      proxy?.startMove(move);
      return () => body.startMove(move);
    });
    if ("water" in keys) at("water", () => body.setWater(definition(keys.water)));
    if ("field" in keys) at("field", () => body.setField(definition(keys.field)));
  }

  private addCharacter(keys: Keys): void {
    const proxy = this.trial.createCharacter();
    const defaults = proxy.getDef();
    const [height, radius] = [keys.height ?? defaults.height, keys.radius ?? defaults.radius].map((size) =>
      Math.fround(size as number),
    ) as [number, number];
    const followGravity = keys.up === "gravity";
    // A default that no longer suits the size in the file gives way to it.
    const character = this.world.createCharacter({
      eyeDepth: defaults.eyeDepth > height ? height / 12 : undefined,
      stepHeight: defaults.stepHeight > height ? height / 5 : undefined,
      crouchHeight: Math.min(Math.max(defaults.crouchHeight, 2 * radius), height),
      ...(definition(keys, [...ENTITY_KEYS, "input"], followGravity ? { followGravity, up: undefined } : {}) as Keys),
    });
    let held = {};
    this.timeline.add(keys, "input", this.addEntity(keys, character.body), (entry) => {
      const input = (held = { ...held, jump: false, ...walkInput(entry) });
      proxy.steer(input);
      return () => character.steer(input);
    });
    proxy.body.destroy();
  }

  private link({ body, keys }: Entity): void {
    if ("owner" in keys) at("owner", () => body.setDef({ owner: this.find(keys.owner) }));
    if ("parent" in keys) at("parent", () => body.attach(this.find(keys.parent)));
    at("ignore", () => list(keys.ignore ?? []).forEach((name) => body.setIgnored(this.find(name), true)));
  }

  private addVehicle(keys: Keys): void {
    const on = (body: Body): Vehicle =>
      body.world.createVehicle(definition(keys, ["input", "repeat"], { body, wheels }));
    const wheels = each(keys, "wheels", (wheel) => definition(wheel));
    const vehicle = on(at("body", () => this.find(keys.body)));
    const proxy = on(this.trial.createBody({ type: "dynamic", shape: box(1, 1, 1) }));
    this.vehicles.push(vehicle);
    let held = {};
    this.timeline.add(keys, "input", this.indexByName.get(keys.body)!, (entry) => {
      const input = (held = { ...held, ...(definition(entry, ["at"]) as Keys) });
      proxy.setInput(input);
      return () => vehicle.setInput(input);
    });
  }
}
