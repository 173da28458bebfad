// Gathers the triangles that three.js would draw.
import { type BufferGeometry, type InstancedMesh, Matrix4, Mesh, type Object3D, Vector3 } from "three";
import { ThudError } from "../engine.js";
import { MAX_TRIANGLES } from "../generated/constants.js";

/** @internal */
export interface Triangles {
  vertices: Float32Array;
  indices: Uint32Array;
  /** The meshes that they came from, in order, each with the number of its first triangle. */
  sources: { mesh: Mesh; first: number }[];
}

// By flags and not by class, since a page may hold two copies of three.js.
const isMesh = (object: Object3D): object is Mesh =>
  "isMesh" in object && (object as Mesh).geometry.hasAttribute("position");
const isInstanced = (mesh: Mesh): mesh is InstancedMesh => "isInstancedMesh" in mesh;

function measure(mesh: Mesh): { copies: number; vertices: number; start: number; corners: number } {
  const { index, drawRange } = mesh.geometry;
  const vertices = mesh.geometry.getAttribute("position").count;
  const corners = Math.max(0, Math.min(drawRange.count, (index?.count ?? vertices) - drawRange.start));
  return {
    copies: isInstanced(mesh) ? mesh.count : 1,
    vertices,
    start: drawRange.start,
    corners: corners - (corners % 3),
  };
}

function meshesUnder(root: Object3D, include: (object: Object3D) => boolean): Mesh[] {
  const meshes = [];
  for (const pending = [root]; pending.length > 0;) {
    const object = pending.pop()!;
    if (!include(object)) continue;
    if ("isBatchedMesh" in object)
      throw new ThudError("argument", "a BatchedMesh can't be read: give the geometry that it was made from");
    if (isMesh(object)) meshes.push(object);
    for (let i = object.children.length - 1; i >= 0; i--) pending.push(object.children[i]!);
  }
  return meshes;
}

/** @internal The triangles of a geometry, or of an object and its descendants: in the world, or else in its own space. */
export function gatherTriangles(
  source: BufferGeometry | Object3D,
  inWorld: boolean,
  include: (object: Object3D) => boolean = () => true,
): Triangles {
  const root = "isBufferGeometry" in source ? new Mesh(source) : source;
  if (!("isObject3D" in root))
    throw new ThudError("argument", "source must be a BufferGeometry or an Object3D, such as gltf.scene");
  root.updateWorldMatrix(true, false);
  // This one also brings skinned meshes up to date.
  root.updateMatrixWorld(true);
  const meshes = meshesUnder(root, include).map((mesh) => ({ mesh, ...measure(mesh) }));
  const cornerCount = meshes.reduce((sum, { copies, corners }) => sum + copies * corners, 0);
  const vertexCount = meshes.reduce((sum, { copies, vertices }) => sum + copies * vertices, 0);
  if (cornerCount === 0) throw new ThudError("data", "the model has no triangles");
  if (Math.max(cornerCount, vertexCount) > 3 * MAX_TRIANGLES)
    throw new ThudError("limit", `the model has more than ${MAX_TRIANGLES} triangles`);

  const found: Triangles = {
    vertices: new Float32Array(3 * vertexCount),
    indices: new Uint32Array(cornerCount),
    sources: [],
  };
  const toSpace = inWorld ? new Matrix4() : root.matrixWorld.clone().invert();
  const [matrix, instance, point] = [new Matrix4(), new Matrix4(), new Vector3()];
  let vertex = 0;
  let corner = 0;
  for (const { mesh, copies, vertices, start, corners } of meshes) {
    found.sources.push({ mesh, first: corner / 3 });
    for (let copy = 0; copy < copies; copy++) {
      if (mesh === root && !inWorld) matrix.identity();
      else matrix.multiplyMatrices(toSpace, mesh.matrixWorld);
      if (isInstanced(mesh)) matrix.multiply(instance.fromArray(mesh.instanceMatrix.array, 16 * copy));
      // A mirror would turn the triangles inside out.
      const mirrored = matrix.determinant() < 0;
      for (let i = 0; i < corners; i++) {
        const from = start + (mirrored ? i + 2 - 2 * (i % 3) : i);
        const index = mesh.geometry.index?.getX(from) ?? from;
        if (!(index < vertices))
          throw new ThudError("data", `the mesh "${mesh.name}" has the index ${index}, but ${vertices} vertices`);
        found.indices[corner++] = vertex + index;
      }
      for (let i = 0; i < vertices; i++)
        mesh
          .getVertexPosition(i, point)
          .applyMatrix4(matrix)
          .toArray(found.vertices, 3 * vertex++);
    }
  }
  return found;
}
