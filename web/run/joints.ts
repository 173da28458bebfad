// The keys of a scene's joints.
import { type Body, type JointDef, type QuatLike, type Vec3Like, quatInverse, quatMultiply, rotate } from "thud";
import { BadInput, type Keys } from "./document.js";
import { at, camel, definition, list, object, radians } from "./keys.js";

const COORDINATE_KEYS = ["limits", "motor", "spring"];

/** The limits, motor and spring of a joint or of one of its axes. */
function coordinate(keys: Keys, isAngle: boolean): Keys {
  // The file's degrees are rounded to floats first.
  const scaled = (value: unknown): unknown =>
    isAngle && typeof value === "number" ? radians(Math.fround(value)) : value;
  const def: Keys = {};
  if (keys.limits !== undefined) {
    const [low, high] = at("limits", () => list(keys.limits, 2)).map(scaled);
    def.limits = { low, high };
  }
  if (keys.motor !== undefined) {
    const motor = at("motor", () => object(keys.motor));
    if ("torque" in motor === "force" in motor) throw new BadInput('its motor needs either "torque" or "force"');
    def.motor = definition(motor, ["torque", "force"], {
      speed: scaled(motor.speed),
      strength: motor.torque ?? motor.force,
    });
  }
  if (keys.spring !== undefined)
    def.spring = at("spring", () => definition(keys.spring, [], { target: scaled(object(keys.spring).target) }));
  return def;
}

function axes(keys: Keys): Keys {
  const axis = (name: string, value: unknown): Keys =>
    typeof value === "string"
      ? { mode: value }
      : definition(value, COORDINATE_KEYS, { mode: "free", ...coordinate(object(value), name.startsWith("turn")) });
  return Object.fromEntries(
    Object.entries(keys).map(([name, value]) => [camel(name), at(name, () => axis(name, value))]),
  );
}

/** The file has a drive along the world's axes, and the package along a's. */
function drive(keys: Keys, a: Body | null): Keys {
  if (!a) return keys;
  const { rotation: ofA } = a.transform();
  const toA = quatInverse(ofA);
  const offset = rotate(toA, (keys.offset ?? [0, 0, 0]) as Vec3Like);
  return {
    ...keys,
    offset,
    rotation: quatMultiply(toA, quatMultiply((keys.rotation ?? [0, 0, 0, 1]) as QuatLike, ofA)),
  };
}

export function jointDefinition(keys: Keys, find: (name: unknown) => Body): JointDef {
  const localFrames = "frame_a" in keys || "frame_b" in keys;
  for (const key of ["type", "b", ...(localFrames || keys.type === "gear" ? [] : ["anchor"])])
    if (!(key in keys)) throw new BadInput(`it lacks the key "${key}"`);
  const a = keys.a === undefined ? null : at("a", () => find(keys.a));
  return definition(keys, ["name"], {
    a,
    b: at("b", () => find(keys.b)),
    localFrames,
    ...coordinate(keys, ["ball", "hinge", "wheel"].includes(keys.type as string)),
    axes: at("axes", () => axes(object(keys.axes ?? {}))),
    drive: keys.drive === undefined ? undefined : at("drive", () => drive(object(keys.drive), a)),
  });
}
