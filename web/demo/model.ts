// A level from the visitor's own glTF file.
import * as THREE from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { DRACOLoader } from "three/addons/loaders/DRACOLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { World } from "thud";
import { Sync, addLevel } from "thud/three";
import type { Level } from "./level.js";
import { withShadows } from "./looks.js";

// Levels that were made for other games often have tall stairs.
const PLAYER = {
  stepHeight: 0.55,
  jumpSpeed: 6,
  gravityScale: 1.5,
  groundAcceleration: 50,
  airAcceleration: 24,
  coyoteTime: 0.15,
  jumpBuffer: 0.15,
};

const draco = new DRACOLoader();

function checkContainer(bytes: ArrayBuffer): void {
  const start = new TextDecoder().decode(bytes.slice(0, 256));
  if (bytes.byteLength === 0) throw new Error("the file is empty");
  if (start.trimStart().startsWith("{")) return;
  if (!start.startsWith("glTF")) throw new Error("this is no glTF file: export the level as .glb");
  if (bytes.byteLength < 12 || new DataView(bytes).getUint32(8, true) > bytes.byteLength)
    throw new Error("the file is cut off");
}

async function parse(bytes: ArrayBuffer): Promise<THREE.Object3D> {
  checkContainer(bytes);
  // A file must not make the page fetch anything. It can do without its textures, but not without its buffers.
  const manager = new THREE.LoadingManager().setURLModifier((url) => {
    if (/^(data|blob):/.test(url)) return url;
    throw new Error(`it needs another file, "${url}": export the level as one .glb`);
  });
  const { scenes, scene = scenes[0] } = await new GLTFLoader(manager)
    .setDRACOLoader(draco)
    .setMeshoptDecoder(MeshoptDecoder)
    .parseAsync(bytes, "");
  if (!scene) throw new Error("the file has no scene");
  return scene;
}

/** Tiles of a metre, so that a surface without a texture shows its shape and its distance. */
function addTiles(shader: THREE.WebGLProgramParametersWithUniforms): void {
  shader.fragmentShader = shader.fragmentShader.replace(
    "#include <color_fragment>",
    `#include <color_fragment>
    vec3 place = cameraPosition - vViewPosition * mat3(viewMatrix);
    // Weighted, or a face at 45 degrees would flicker between two sides.
    vec3 facing = abs(cross(dFdx(place), dFdy(place))) * vec3(1.0, 1.17, 1.08);
    vec2 tile = facing.y >= max(facing.x, facing.z) ? place.xz : facing.x > facing.z ? place.zy : place.xy;
    vec2 wave = clamp((abs(fract(tile / 2.0) - 0.5) - 0.25) / (fwidth(tile) + 1e-5) * 4.0, -1.0, 1.0);
    diffuseColor.rgb *= (0.66 + 0.05 * wave.x * wave.y) * (facing.x > max(facing.y, facing.z) ? 0.78 : 1.0);`,
  );
}

/** The stage has its own light, and nothing for metal to mirror. Both sides of a triangle collide, so both are shown. */
function suitToStage(root: THREE.Object3D): void {
  withShadows(root).traverse((object) => {
    if (object instanceof THREE.Light) object.visible = false;
    for (const material of [(object as Partial<THREE.Mesh>).material ?? []].flat()) {
      material.side = THREE.DoubleSide;
      if (!(material instanceof THREE.MeshStandardMaterial)) continue;
      material.metalness = Math.min(material.metalness, 0.2);
      if (!material.map) material.onBeforeCompile = addTiles;
    }
  });
}

export async function levelFromFile(file: File): Promise<Level> {
  const model = await parse(await file.arrayBuffer());
  const world = new World();
  try {
    const { body, spawn } = addLevel(world, model);
    const player = world.createCharacter({ ...spawn, ...PLAYER });
    const bottom = body.getDef().shape.bounds({}).min.y - 20;
    suitToStage(model);
    return {
      name: file.name,
      world,
      root: new THREE.Group().add(model),
      sync: new Sync(),
      player,
      hints: new Map(),
      bottom,
    };
  } catch (error) {
    world.dispose();
    throw error;
  }
}
