import type { Object3D } from "three";
import type { Body, Character, Vehicle, World } from "thud";
import type { Sync } from "thud/three";

/** A place to play in. */
export interface Level {
  name: string;
  world: World;
  /** All that is drawn of it. */
  root: Object3D;
  sync: Sync;
  player: Character;
  car?: Vehicle;
  /** What to say while the player touches a body. */
  hints: Map<Body | null, string>;
  /** A player who falls below this height starts again. */
  bottom: number;
}
