// Getting into the car, driving it, and the camera behind it.
import * as THREE from "three";
import { type Character, type Transform, type Vehicle, type VehicleState, capsule } from "thud";
import type { Controls } from "./controls.js";

const REACH = 8;
const MAX_STEER = 0.6;
// Where a driver may get out, along the car's axes.
const EXITS = [
  [-1.7, 0.8, 0],
  [1.7, 0.8, 0],
  [0, 2, 0],
] as const;

export class Driving {
  /** Whether the player is in the car. A seated player flies, and is on no layer. */
  seated = false;
  private steer = 0;
  private readonly state: Partial<VehicleState> = {};
  private readonly pose: Partial<Transform> = {};
  private readonly behind = new THREE.Vector3(0, 0, 1);
  private readonly point = new THREE.Vector3();
  private readonly rotation = new THREE.Quaternion();

  constructor(
    private readonly car: Vehicle,
    private readonly player: Character,
  ) {}

  get speed(): number {
    return this.car.getState(this.state).speed;
  }

  isNear(feet: THREE.Vector3Like): boolean {
    return this.point.copy(this.car.body.transform(this.pose).position).distanceTo(feet) < REACH;
  }

  /** After a rewind. */
  refresh(): void {
    this.seated = this.player.getDef().flying;
  }

  toggle(): void {
    const { car, player } = this;
    if (this.seated) {
      const { position, rotation } = car.body.transform();
      const exits = EXITS.map((exit) => new THREE.Vector3(...exit).applyQuaternion(rotation).add(position));
      const middle = exits.find((exit) => car.world.overlap(capsule(0.3, 1.8), { position: exit }).length === 0);
      const feet = (middle ?? new THREE.Vector3(0, 2.5, 0).add(position)).sub({ x: 0, y: 0.9, z: 0 });
      player.setDef({
        position: feet,
        yaw: Math.atan2(this.behind.x, this.behind.z),
        flying: false,
        layers: 1,
        mask: ~0,
      });
    } else if (this.isNear(player.getState().position)) {
      player.setDef({ flying: true, layers: 0, mask: 0 });
      player.steer({});
    }
    this.refresh();
  }

  drive(controls: Controls, seconds: number): void {
    const { car, speed } = this;
    if (!this.seated) return car.setInput({ brake: 1 });
    const { forward, right } = controls;
    // Keys are all or nothing, so the wheel is eased, and turns less at speed.
    this.steer = THREE.MathUtils.damp(this.steer, (-right * MAX_STEER) / (1 + (speed / 12) ** 2), 8, seconds);
    const braking = forward * speed < -1;
    car.setInput({
      throttle: braking ? 0 : forward,
      brake: braking ? 1 : 0,
      steer: this.steer,
      handbrake: controls.isDown("Space"),
    });
    this.player.teleport(car.body.transform(this.pose).position);
  }

  placeCamera(camera: THREE.Camera, seconds: number): void {
    const { position, rotation } = this.car.body.drawTransform(this.pose);
    this.point
      .set(0, 0, 1)
      .applyQuaternion(this.rotation.set(rotation.x, rotation.y, rotation.z, rotation.w))
      .setY(0);
    this.behind.lerp(this.point, 1 - Math.exp(-4 * seconds)).normalize();
    const direction = this.point.copy(this.behind).setY(0.42).normalize();
    const wall = this.car.world.castRay({ origin: position, direction, length: 8 }, { kinds: ["static"] });
    camera.position.copy(position).addScaledVector(direction, (wall?.distance ?? 8) - 0.3);
    camera.lookAt(position.x, position.y + 1.6, position.z);
  }
}
