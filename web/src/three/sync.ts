import { type InstancedMesh, Matrix4, type Object3D, Quaternion, Vector3 } from "three";
import {
  type Body,
  Character,
  type Frame,
  type Transform,
  type Vehicle,
  type WheelState,
  frameTransform,
} from "../generated/calls.js";
import { type BodyLike, Role } from "../handles.js";
import { wrongType } from "../values.js";

// Reused, so that a frame makes no garbage.
const frame: Partial<Frame> = {};
const wheelState: Partial<WheelState> = {};
const transform: Partial<Transform> = {};
const [position, rotation, scale] = [new Vector3(), new Quaternion(), new Vector3()];
const [matrix, toParent] = [new Matrix4(), new Matrix4()];

const isIdentity = (elements: readonly number[]): boolean => {
  for (let i = 0; i < 16; i++) if (elements[i] !== (i % 5 === 0 ? 1 : 0)) return false;
  return true;
};

/** Puts an object at a pose in the world, whatever its parents do. `size` multiplies the pose's scale. */
function place(object: Object3D, pose: Transform, size: Vector3 | null): void {
  position.copy(pose.position);
  rotation.set(pose.rotation.x, pose.rotation.y, pose.rotation.z, pose.rotation.w);
  if (size) scale.copy(pose.scale).multiply(size);
  const { parent } = object;
  parent?.updateWorldMatrix(true, false);
  if (parent && !isIdentity(parent.matrixWorld.elements)) {
    matrix.compose(position, rotation, size ? scale : scale.set(1, 1, 1));
    matrix.premultiply(toParent.copy(parent.matrixWorld).invert()).decompose(position, rotation, scale);
  }
  object.position.copy(position);
  object.quaternion.copy(rotation);
  if (size) object.scale.copy(scale);
  if (!object.matrixAutoUpdate) object.updateMatrix();
}

/** Puts a camera at a character's eye: between the last two steps, smooth on stairs, and looking where it looks now. */
export function placeCamera(camera: Object3D, character: Character): void {
  place(camera, frameTransform(character.eye(frame), transform), null);
}

interface Follower {
  object: Object3D;
  exists(): boolean;
  pose(): Transform;
  size: Vector3 | null;
  /** Whether it was hidden for want of its body. */
  hidden: boolean;
}

/** Keeps three.js objects in step with bodies. Call `update()` after each `world.advance()`. */
export class Sync {
  private readonly followers: Follower[] = [];
  private readonly crowds: { mesh: InstancedMesh; bodies: readonly (BodyLike | null)[] }[] = [];

  /**
   * Has an object follow a body, or a character's feet. It keeps the size that it has now, and grows as the body does.
   * While the body is destroyed, which a rollback may undo, the object is hidden.
   */
  add(object: Object3D, target: BodyLike): void {
    const body: Body = target instanceof Role ? target.body : target;
    const exists = (): boolean => body.exists();
    if (target instanceof Character) {
      this.follow(object, exists, () => frameTransform(target.pose(frame), transform), null);
    } else {
      const size = object.getWorldScale(new Vector3()).divide(new Vector3().copy(body.transform().scale));
      this.follow(object, exists, () => body.drawTransform(transform), size);
    }
  }

  /** Has an object follow a vehicle's wheel. Model it as it stands on the vehicle, with its hub at the origin. */
  addWheel(object: Object3D, vehicle: Vehicle, wheel: number): void {
    const pose = (): Transform => vehicle.getWheel(wheel, wheelState).drawTransform;
    this.follow(object, () => vehicle.exists(), pose, null);
  }

  /**
   * Has each instance follow a body, all in one call to the engine. The list is read at each update, so it can change,
   * up to the mesh's capacity. The matrices are in the world: leave the mesh itself at the origin.
   */
  addInstances(mesh: InstancedMesh, bodies: readonly (BodyLike | null)[]): void {
    if (!(mesh.instanceMatrix.array instanceof Float32Array)) throw wrongType("mesh", mesh, "an InstancedMesh");
    // The bounds that three.js keeps would be out of date.
    mesh.frustumCulled = false;
    this.crowds.push({ mesh, bodies });
  }

  /** Leaves an object, or an instanced mesh, where it is from now on. */
  remove(object: Object3D): void {
    const follower = this.followers.findIndex((follower) => follower.object === object);
    const crowd = this.crowds.findIndex(({ mesh }) => mesh === object);
    if (follower >= 0) this.followers.splice(follower, 1);
    if (crowd >= 0) this.crowds.splice(crowd, 1);
  }

  /** Moves every object to where its body should be drawn. */
  update(): void {
    for (let i = 0; i < this.followers.length; i++) {
      const follower = this.followers[i]!;
      const exists = follower.exists();
      if (exists) place(follower.object, follower.pose(), follower.size);
      if (exists ? follower.hidden : follower.object.visible) {
        follower.object.visible = exists;
        follower.hidden = !exists;
      }
    }
    for (let i = 0; i < this.crowds.length; i++) {
      const { mesh, bodies } = this.crowds[i]!;
      const world = bodies.find(Boolean)?.world;
      mesh.count = world && !world.disposed ? bodies.length : 0;
      if (mesh.count > 0) world?.drawMatrices(bodies, mesh.instanceMatrix.array as Float32Array);
      mesh.instanceMatrix.needsUpdate = true;
      mesh.boundingSphere = null;
    }
  }

  private follow(object: Object3D, exists: () => boolean, pose: () => Transform, size: Vector3 | null): void {
    place(object, pose(), size);
    this.followers.push({ object, exists, pose, size, hidden: false });
  }
}
