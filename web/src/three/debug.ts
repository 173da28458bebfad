import { BufferAttribute, BufferGeometry, DynamicDrawUsage, LineBasicMaterial, LineSegments } from "three";
import type { Draw } from "../generated/calls.js";
import { Lines } from "../lines.js";
import type { World } from "../world.js";

// three.js takes the colours of vertices as linear.
const LINEAR = Float32Array.from({ length: 256 }, (_, byte) => (byte / 255) ** 2.2);

/** A world's debug lines. Add it to the scene, and call `update()` in each frame that shows it. */
export class DebugLines extends LineSegments<BufferGeometry, LineBasicMaterial> {
  /** Which lines to draw. Change it at any time. */
  readonly options: Draw = { lines: new Lines() };

  constructor(options: Omit<Draw, "lines"> = {}) {
    super(new BufferGeometry(), new LineBasicMaterial({ vertexColors: true, toneMapped: false }));
    Object.assign(this.options, options);
    this.frustumCulled = false;
  }

  /** Draws the world as it is now. `drawMore` can add to it, with `drawRay()` for one. */
  update(world: World, drawMore?: (options: Draw) => void): void {
    const { lines } = this.options;
    lines.clear();
    world.draw(this.options);
    drawMore?.(this.options);
    const used = 6 * lines.count;
    for (let i = 0; i < used; i++) lines.colours[i] = LINEAR[Math.round(255 * lines.colours[i]!)]!;
    this.show("position", lines.positions);
    this.show("color", lines.colours);
    this.geometry.setDrawRange(0, 2 * lines.count);
  }

  private show(name: string, array: Float32Array): void {
    if (this.geometry.attributes[name]?.array !== array) {
      // A buffer on the graphics card can't grow.
      this.geometry.dispose();
      this.geometry.setAttribute(name, new BufferAttribute(array, 3).setUsage(DynamicDrawUsage));
    }
    this.geometry.attributes[name]!.needsUpdate = true;
  }
}
