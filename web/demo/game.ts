// One frame of play in a level.
import type { Camera } from "three";
import type { CharacterState, Contact, Snapshot, Vec3 } from "thud";
import { DebugLines, placeCamera } from "thud/three";
import type { Controls } from "./controls.js";
import { Driving } from "./driving.js";
import type { Level } from "./level.js";
import { disposeOf } from "./stage.js";
import { Throwing } from "./throwing.js";

const REWIND_STEPS = 600;
const WALK_SPEED = 5;
const RUN_SPEED = 9;
const CROUCH_SPEED = 2.5;

export class Game {
  readonly state: CharacterState;
  readonly driving: Driving | undefined;
  rewinding = false;
  /** What a step takes, smoothed. */
  milliseconds = 0;
  private readonly throwing: Throwing;
  private readonly lines: DebugLines;
  private readonly start: Vec3;
  // The oldest first. Those that are dropped are used again.
  private readonly past: Snapshot[] = [];
  private readonly spare: Snapshot[] = [];
  private readonly contacts: Contact[] = [];

  constructor(readonly level: Level) {
    const { player, car } = level;
    this.state = player.getState();
    this.start = { ...this.state.position };
    this.driving = car && new Driving(car, player);
    this.throwing = new Throwing(level);
    this.lines = new DebugLines({
      flags: ["shapes", "contacts", "joints"],
      centre: this.state.position,
      reach: 25,
      ignore: player,
    });
    this.lines.visible = false;
    level.root.add(this.lines);
  }

  get hint(): string {
    const { driving, level } = this;
    if (this.rewinding) return "Rewinding. Let go to play on from here.";
    if (driving?.seated) return "";
    if (driving?.isNear(this.state.position)) return "Press E to drive. Space is the handbrake.";
    const touched = level.player.body.contacts(this.contacts).find(({ other }) => level.hints.has(other));
    return level.hints.get(touched?.other ?? null) ?? "";
  }

  frame(controls: Controls, camera: Camera, seconds: number): void {
    const { world, player, sync } = this.level;
    this.rewinding = controls.isDown("KeyR");
    if (this.rewinding) this.rewind(seconds);
    else this.play(controls, seconds);
    player.getState(this.state);
    sync.update();
    if (this.driving?.seated) this.driving.placeCamera(camera, seconds);
    else placeCamera(camera, player);
    if (controls.wasPressed("KeyG")) this.lines.visible = !this.lines.visible;
    if (this.lines.visible) this.lines.update(world);
  }

  dispose(): void {
    disposeOf(this.level.root);
    this.level.world.dispose();
  }

  private play(controls: Controls, seconds: number): void {
    const { world } = this.level;
    if (controls.wasPressed("KeyE")) this.driving?.toggle();
    this.driving?.drive(controls, seconds);
    if (!this.driving?.seated) this.walk(controls);
    const stepsBefore = world.stepCount();
    const start = performance.now();
    world.advance(seconds);
    const steps = world.stepCount() - stepsBefore;
    if (steps === 0) return;
    this.milliseconds += 0.05 * ((performance.now() - start) / steps - this.milliseconds);
    this.past.push(world.snapshot(this.past.length === REWIND_STEPS ? this.past.shift() : this.spare.pop()));
  }

  private walk(controls: Controls): void {
    const { player, bottom } = this.level;
    const crouch = controls.isDown("KeyC");
    const speed = crouch ? CROUCH_SPEED : controls.isDown("ShiftLeft") ? RUN_SPEED : WALK_SPEED;
    const jump = controls.wasPressed("Space") || (this.state.footing === "inWater" && controls.isDown("Space"));
    player.turn(controls.yaw, controls.pitch);
    player.steer({ forward: controls.forward, right: controls.right, speed, jump, crouch });
    if (controls.wasPressed("Click")) this.throwing.throwOne();
    if (this.state.position.y < bottom) player.teleport(this.start);
  }

  private rewind(seconds: number): void {
    const { past, level } = this;
    const target = level.world.stepCount() - (1.5 * seconds) / level.world.stepSeconds();
    while (past.length > 1 && past.at(-1)!.step > target) this.spare.push(past.pop()!);
    if (past.length === 0) return;
    level.world.restore(past.at(-1)!);
    this.throwing.refresh();
    this.driving?.refresh();
  }
}
