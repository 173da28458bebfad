/**
 * Thud with three.js: shapes and levels from its geometry, objects and a camera that follow the world, and debug lines.
 *
 * @packageDocumentation
 */
export { DebugLines } from "./debug.js";
export { type Level, type LevelOptions, type Spawn, addLevel } from "./level.js";
export { type ShapeStyle, addBody, shapeFrom } from "./shapes.js";
export { Sync, placeCamera } from "./sync.js";
