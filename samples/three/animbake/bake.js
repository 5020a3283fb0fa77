// Loads a bake's folder.

import * as THREE from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

import { decodeTexture } from "./texture.js";

/**
 * @typedef {object} Clip
 * @property {number} index Its place in the bake's clips.
 * @property {string} name It comes from a user's file, so treat it as text only.
 * @property {number} duration Seconds.
 * @property {boolean} loop Whether it loops unless a track says otherwise.
 *
 * @typedef {object} Character
 * @property {string} name
 * @property {Clip[]} clips
 * @property {THREE.Mesh<THREE.BufferGeometry, THREE.Material>[]} primitives One for each material.
 *
 * @typedef {object} Bake
 * @property {Character[]} characters
 * @property {number} size The diagonal of the rest pose's box, in metres.
 * @property {THREE.Sphere} bounds Holds every vertex of every clip and crossfade.
 * @property {Record<string, THREE.DataTexture>} textures By the shader functions' parameter names.
 * @property {string} shader The text of `animbake.glsl`.
 *
 * @typedef {object} Manifest The parts of `manifest.json` that are used here.
 * @property {keyof typeof BITS} precision
 * @property {number} size
 * @property {Record<string, import("./texture.js").TextureEntry>} textures
 * @property {string[]} extra_files
 * @property {{ center: number[], radius: number }} blend_sphere
 * @property {(Clip & { reach: number, bounds: { low: number[], high: number[] } })[]} clips
 * @property {{ name: string, file: string, vertex_id_uv: number, clips: ClipAlias[] }[]} characters
 *
 * @typedef {{ name: string, clip: number }} ClipAlias
 */

const VERSION = 1;
const BITS = /** @type {const} */ ({ u8: 8, u16: 16, f16: 16, f32: 32 });

/**
 * @param {string} folder The URL of a bake that was made with `--shader glsl`.
 * @returns {Promise<Bake>}
 */
export async function loadBake(folder) {
  const manifest = await load(folder, "manifest.json", parseManifest);
  const textures = Object.entries(manifest.textures).map(async ([slot, entry]) => {
    const bits = slot === "weights" || slot === "morphs" ? 16 : BITS[manifest.precision];
    return [slot, await load(folder, entry.file, (file) => decodeTexture(file, entry, bits))];
  });
  const characters = manifest.characters.map(async (entry) => ({
    name: entry.name,
    clips: entry.clips.map(({ name, clip }) => {
      const { duration, loop } = manifest.clips[clip];
      return { index: clip, name, duration, loop };
    }),
    primitives: await load(folder, entry.file, (file) => parseMesh(file, entry.vertex_id_uv)),
  }));
  const loaded = await Promise.all([
    Promise.all(characters),
    Promise.all(textures).then(Object.fromEntries),
    load(folder, "animbake.glsl", (file) => new TextDecoder().decode(file)),
  ]);
  const { size } = manifest;
  return {
    characters: loaded[0],
    textures: loaded[1],
    shader: loaded[2],
    size,
    bounds: bounds(manifest),
  };
}

/**
 * Fetches and parses one file, and names it in any error.
 * @template T
 * @param {string} folder
 * @param {string} name
 * @param {(file: ArrayBuffer) => T | Promise<T>} parse
 */
async function load(folder, name, parse) {
  const url = `${folder.replace(/\/$/, "")}/${encodeURIComponent(name)}`;
  try {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`could not be fetched (status ${response.status})`);
    return await parse(await response.arrayBuffer());
  } catch (cause) {
    throw new Error(`${url}: ${cause instanceof Error ? cause.message : cause}`, { cause });
  }
}

/**
 * @param {ArrayBuffer} file
 * @returns {Manifest}
 */
function parseManifest(file) {
  const manifest = JSON.parse(new TextDecoder().decode(file));
  if (manifest?.format !== "animbake") throw new Error("is not an animbake manifest");
  if (manifest.version > VERSION) {
    const found = `has format version ${manifest.version}, and this loader reads up to ${VERSION}`;
    throw new Error(`${found}: upgrade it from animbake's samples/three`);
  }
  if (manifest.version !== VERSION) throw new Error("has no valid format version");
  if (!manifest.extra_files.includes("animbake.glsl")) {
    throw new Error("lists no animbake.glsl: bake with --shader glsl");
  }
  return manifest;
}

/**
 * The full level of detail, with positions in metres and ids in the attribute `animbakeId`.
 * @param {ArrayBuffer} file
 * @param {number} idSet
 */
async function parseMesh(file, idSet) {
  const { scene } = await new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).parseAsync(file, "");
  scene.updateMatrixWorld(true);
  // GLTFLoader's names for the sets of texture coordinates.
  const ids = ["uv", "uv1", "uv2", "uv3"][idSet] ?? `texcoord_${idSet}`;
  const primitives = /** @type {Character["primitives"]} */ (
    scene.getObjectsByProperty("isMesh", true)
  );
  for (const { geometry, matrixWorld } of primitives) {
    geometry.setAttribute("animbakeId", geometry.getAttribute(ids)).deleteAttribute(ids);
    // A compressed mesh holds integers, which its node scales. The sampler needs the result.
    const stored = geometry.getAttribute("position");
    const positions = new THREE.Float32BufferAttribute(stored.count * 3, 3);
    for (let i = 0; i < stored.count; i++) {
      positions.setXYZ(i, stored.getX(i), stored.getY(i), stored.getZ(i));
    }
    geometry.setAttribute("position", positions.applyMatrix4(matrixWorld)).computeBoundingBox();
  }
  return primitives.map(({ geometry, material }) => new THREE.Mesh(geometry, material));
}

/** @param {Manifest} manifest */
function bounds({ clips, blend_sphere: { center, radius } }) {
  const point = (/** @type {number[]} */ xyz) => new THREE.Vector3().fromArray(xyz);
  const sphere = new THREE.Sphere(point(center), 0);
  for (const { reach, bounds } of clips) {
    const box = new THREE.Box3(point(bounds.low), point(bounds.high));
    sphere.union(box.getBoundingSphere(new THREE.Sphere()));
    sphere.union(new THREE.Sphere(point(center), radius + reach));
  }
  return sphere;
}
