import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";
import { BoxGeometry } from "three";

/** A page that notes its errors, and lets no request leave this machine. */
export async function openPage(t, url, viewport = { width: 480, height: 300 }) {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: [
      "--disable-quic",
      "--disable-background-networking",
      "--use-angle=swiftshader",
      "--enable-unsafe-swiftshader",
    ],
  });
  t.after(() => browser.close());
  const page = await browser.newPage({ viewport });
  const faults = [];
  page.setDefaultTimeout(180_000);
  page.on("pageerror", (error) => faults.push(error.message));
  await page.route(
    ({ origin }) => origin !== new URL(url).origin,
    (route) => {
      faults.push(`a request for ${route.request().url()}`);
      return route.abort();
    },
  );
  await page.goto(url);
  return { page, faults };
}

/** The address of one of Vite's servers, which stops when the test ends. */
export function addressOf(t, server) {
  t.after(() => server.close());
  return server.resolvedUrls.local[0];
}

export const LOOPBACK = { host: "127.0.0.1", port: 0 };

/** A .glb of a floor at y = 2 with a wall whose face is at z = -3, and a spawn marker that looks at it. */
export function roomGlb(change = () => undefined) {
  const corners = new BoxGeometry().toNonIndexed().getAttribute("position");
  const bytes = Buffer.from(corners.array.buffer);
  const json = {
    asset: { version: "2.0" },
    scenes: [{ nodes: [0, 1, 2] }],
    scene: 0,
    nodes: [
      { mesh: 0, translation: [0, 1.5, 0], scale: [20, 1, 20] },
      { mesh: 0, translation: [0, 4, -3.5], scale: [20, 4, 1] },
      { name: "spawn", translation: [1, 2, 0] },
    ],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [
      {
        bufferView: 0,
        componentType: 5126,
        count: corners.count,
        type: "VEC3",
        min: [-0.5, -0.5, -0.5],
        max: [0.5, 0.5, 0.5],
      },
    ],
    bufferViews: [{ buffer: 0, byteLength: bytes.length }],
    buffers: [{ byteLength: bytes.length }],
  };
  change(json);
  const text = JSON.stringify(json);
  const padded = Buffer.from(text.padEnd(4 * Math.ceil(text.length / 4)));
  const words = (...numbers) => Buffer.from(new Uint32Array(numbers).buffer);
  const chunks = [words(padded.length), Buffer.from("JSON"), padded, words(bytes.length), Buffer.from("BIN\0"), bytes];
  return Buffer.concat([Buffer.from("glTF"), words(2, 28 + padded.length + bytes.length), ...chunks]);
}
