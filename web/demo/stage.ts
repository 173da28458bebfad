// The renderer, the sky and the light, which every level shares.
import * as THREE from "three";

const HORIZON = new THREE.Color(0xd5e6f2);
const ZENITH = new THREE.Color(0x3f86dc);
const TO_SUN = new THREE.Vector3(-0.55, 0.75, 0.42);
// Metres round the camera in which things cast shadows.
const SHADOW_REACH = 42;
const SHADOW_TEXELS = 2048;

function makeSky(): THREE.Mesh {
  const dome = new THREE.SphereGeometry(900, 16, 48);
  const points = dome.getAttribute("position");
  const colours = new THREE.BufferAttribute(new Float32Array(3 * points.count), 3);
  for (let i = 0; i < points.count; i++) {
    const height = Math.max(0, points.getY(i) / 900);
    HORIZON.clone()
      .lerp(ZENITH, 1 - (1 - height) ** 4)
      .toArray(colours.array, 3 * i);
  }
  dome.setAttribute("color", colours);
  return new THREE.Mesh(
    dome,
    new THREE.MeshBasicMaterial({ vertexColors: true, side: THREE.BackSide, fog: false, toneMapped: false }),
  );
}

export class Stage {
  readonly scene = new THREE.Scene();
  readonly camera = new THREE.PerspectiveCamera(68, 1, 0.08, 1000);
  private readonly renderer: THREE.WebGLRenderer;
  private readonly sky = makeSky();
  private readonly sun = new THREE.DirectionalLight(0xfff1dc, 2.5);

  constructor(canvas: HTMLCanvasElement) {
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
    this.renderer.shadowMap.enabled = true;
    this.renderer.toneMapping = THREE.NeutralToneMapping;
    const { shadow } = this.sun;
    this.sun.castShadow = true;
    shadow.mapSize.setScalar(SHADOW_TEXELS);
    shadow.normalBias = 0.05;
    shadow.radius = 2;
    Object.assign(shadow.camera, {
      left: -SHADOW_REACH,
      right: SHADOW_REACH,
      top: SHADOW_REACH,
      bottom: -SHADOW_REACH,
      far: 200,
    });
    this.scene.fog = new THREE.Fog(HORIZON, 50, 330);
    this.scene.add(this.sky, this.sun, this.sun.target, new THREE.HemisphereLight(0xdcebff, 0xb0a488, 2.1));
    addEventListener("resize", () => this.resize());
    this.resize();
  }

  draw(): void {
    const { camera, sun } = this;
    this.sky.position.copy(camera.position);
    // In whole texels of the shadow map, so that the edges of shadows don't crawl.
    const texel = (2 * SHADOW_REACH) / SHADOW_TEXELS;
    const turn = sun.shadow.camera.quaternion;
    sun.target.position.copy(camera.position).applyQuaternion(turn.conjugate()).divideScalar(texel).round();
    sun.target.position.multiplyScalar(texel).applyQuaternion(turn.conjugate());
    sun.position.copy(sun.target.position).addScaledVector(TO_SUN, 100);
    this.renderer.render(this.scene, camera);
  }

  private resize(): void {
    this.renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.renderer.setSize(innerWidth, innerHeight, false);
    this.camera.aspect = innerWidth / innerHeight;
    this.camera.updateProjectionMatrix();
  }
}

/** Frees what an object and its descendants hold on the graphics card. */
export function disposeOf(root: THREE.Object3D): void {
  root.removeFromParent();
  root.traverse((object) => {
    const { geometry, material = [] } = object as Partial<THREE.Mesh>;
    geometry?.dispose();
    if (object instanceof THREE.InstancedMesh) object.dispose();
    for (const each of [material].flat()) {
      for (const value of Object.values(each)) if (value instanceof THREE.Texture) value.dispose();
      each.dispose();
    }
  });
}
