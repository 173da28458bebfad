// The keyboard and the mouse, gathered between frames.

const RADIANS_PER_PIXEL = 0.0022;

export class Controls {
  /** Radians that the mouse has turned since the last frame: left and up. */
  yaw = 0;
  pitch = 0;
  private readonly down = new Set<string>();
  private readonly pressed = new Set<string>();

  constructor(private readonly canvas: HTMLCanvasElement) {
    addEventListener("keydown", (event) => {
      if (!this.active) return;
      if (!event.repeat) this.pressed.add(event.code);
      this.down.add(event.code);
    });
    addEventListener("keyup", ({ code }) => this.down.delete(code));
    addEventListener("mousedown", () => this.active && this.pressed.add("Click"));
    addEventListener("mousemove", ({ movementX, movementY }) => {
      if (!this.active) return;
      this.yaw -= movementX * RADIANS_PER_PIXEL;
      this.pitch -= movementY * RADIANS_PER_PIXEL;
    });
    document.addEventListener("pointerlockchange", () => this.down.clear());
  }

  /** Whether the page has the mouse. */
  get active(): boolean {
    return document.pointerLockElement === this.canvas;
  }

  get forward(): number {
    return this.either("KeyW", "ArrowUp") - this.either("KeyS", "ArrowDown");
  }

  get right(): number {
    return this.either("KeyD", "ArrowRight") - this.either("KeyA", "ArrowLeft");
  }

  isDown(code: string): boolean {
    return this.down.has(code);
  }

  /** Whether it went down since the last frame, however briefly. */
  wasPressed(code: string): boolean {
    return this.pressed.has(code);
  }

  endFrame(): void {
    this.yaw = this.pitch = 0;
    if (this.pressed.size > 0) this.pressed.clear();
  }

  private either(first: string, second: string): number {
    return Number(this.down.has(first) || this.down.has(second));
  }
}
