// What the player throws. The world alone knows which bodies these are, by their user data, so they follow a rewind.
import * as THREE from "three";
import { type Body, type BodyDef, type BodyState, box, cylinder, sphere } from "thud";
import type { Level } from "./level.js";
import { geometryOf, materialOf, withShadows } from "./looks.js";

const MOST_OF_EACH = 60;
const SPEED = 15;

export class Throwing {
  private readonly kinds = [
    {
      def: { shape: sphere(0.22), mass: 12, bounce: 0.45, rollingResistance: 0.01 },
      colour: [0.95, 0.3, 0.3],
      look: "plain",
    },
    { def: { shape: box(0.45, 0.45, 0.45), mass: 25 }, colour: [0.9, 0.68, 0.38], look: "crate" },
    { def: { shape: cylinder(0.2, 0.55), mass: 30, rollingResistance: 0.005 }, colour: [0.2, 0.5, 0.9], look: "plain" },
  ].map((kind) => ({ ...kind, bodies: [] as Body[] }));
  private readonly all: Body[] = [];
  private readonly state: Partial<BodyState> = {};
  private thrown = 0;

  constructor(private readonly level: Level) {
    for (const { def, colour, look, bodies } of this.kinds) {
      const mesh = withShadows(
        new THREE.InstancedMesh(geometryOf(def.shape, look), materialOf(colour, look), MOST_OF_EACH),
      );
      level.root.add(mesh);
      level.sync.addInstances(mesh, bodies);
    }
  }

  throwOne(): void {
    const { world, player } = this.level;
    const { def, bodies } = this.kinds[++this.thrown % this.kinds.length]!;
    if (bodies.length === MOST_OF_EACH) {
      const serials = bodies.map((body) => body.getState().userData);
      bodies[serials.indexOf(Math.min(...serials))]!.destroy();
    }
    const eye = player.eye();
    const front = new THREE.Vector3().copy(eye.front);
    // It starts short of a wall that the player stands against.
    const reach =
      world.sweep(sphere(0.28), { position: eye.position }, front.clone().multiplyScalar(0.9), { ignore: player })
        ?.distance ?? 0.9;
    const flight: BodyDef = {
      position: front.clone().multiplyScalar(reach).add(eye.position),
      velocity: front.multiplyScalar(SPEED).add(player.getState().velocity),
      spin: new THREE.Vector3().copy(eye.right).multiplyScalar(-5),
    };
    world.createBody({ type: "dynamic", userData: this.thrown, ...def, ...flight });
    this.refresh();
  }

  /** Finds the thrown bodies anew. */
  refresh(): void {
    for (const { bodies } of this.kinds) bodies.length = 0;
    for (const body of this.level.world.bodies(this.all)) {
      const { userData } = body.getState(this.state);
      if (userData) this.kinds[userData % this.kinds.length]!.bodies.push(body);
    }
  }
}
