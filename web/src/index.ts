/**
 * Thud, a 3D game physics engine. Metres, kilograms, seconds and radians. Right-handed, y up. A body's front is -z.
 *
 * @packageDocumentation
 */
export { ThudError, memoryBytes } from "./engine.js";
export * from "./generated/index.js";
export type { BodyLike } from "./handles.js";
export { Lines } from "./lines.js";
export { Snapshot } from "./snapshots.js";
export type { NumberList, Points, Quat, QuatLike, Vec3, Vec3Like } from "./values.js";
export { type EventQueue, World } from "./world.js";
