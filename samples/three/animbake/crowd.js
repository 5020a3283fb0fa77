// Many instances of one character, each with its own place and playback.

import * as THREE from "three";

import { animate } from "./material.js";

/** Where each attribute is in a playback's 16 words. The direct path does not read the layer. */
const ATTRIBUTES = { animbakeCurrent: 0, animbakePrevious: 4, animbakeFade: 12 };

/** One `InstancedMesh` for each of the character's materials. They cast and receive shadows. */
export class Crowd extends THREE.Group {
  #clock = { seconds: 0, fraction: 0 };
  #playbacks;

  /**
   * @param {import("./bake.js").Bake} bake
   * @param {number} count
   * @param {import("./bake.js").Character} [character] One of the bake's: by default the first.
   */
  constructor(bake, count, character = bake.characters[0]) {
    super();
    this.#playbacks = new THREE.InstancedInterleavedBuffer(new Uint32Array(count * 16), 16);
    this.meshes = character.primitives.map((primitive) => {
      const geometry = primitive.geometry.clone();
      geometry.boundingSphere = bake.bounds.clone();
      for (const [name, offset] of Object.entries(ATTRIBUTES)) {
        geometry.setAttribute(
          name,
          new THREE.InterleavedBufferAttribute(this.#playbacks, 4, offset),
        );
      }
      const material = animate(primitive.material.clone(), bake, this.#clock);
      const mesh = new THREE.InstancedMesh(geometry, material, count);
      mesh.customDepthMaterial = animate(new THREE.MeshDepthMaterial(), bake, this.#clock);
      mesh.customDistanceMaterial = animate(new THREE.MeshDistanceMaterial(), bake, this.#clock);
      mesh.castShadow = mesh.receiveShadow = true;
      return mesh;
    });
    this.add(...this.meshes);
  }

  /**
   * @param {number} index
   * @param {THREE.Matrix4} matrix
   */
  setMatrixAt(index, matrix) {
    for (const mesh of this.meshes) {
      mesh.setMatrixAt(index, matrix);
      mesh.instanceMatrix.needsUpdate = true;
      mesh.boundingSphere = null;
    }
  }

  /**
   * Needed only when an instance's clips change, not at each frame.
   * @param {number} index
   * @param {import("./playback.js").Playback} playback
   */
  setPlaybackAt(index, playback) {
    this.#playbacks.set(playback.toWords(), index * 16).needsUpdate = true;
  }

  /** @param {number} time Seconds, on the clock that the tracks' starts are on. */
  setTime(time) {
    this.#clock.seconds = Math.floor(time) >>> 0;
    this.#clock.fraction = time - Math.floor(time);
  }

  /** Frees what the crowd has on the GPU. The textures belong to the bake, and stay. */
  dispose() {
    for (const mesh of this.meshes) {
      const owned = [
        mesh.geometry,
        mesh.material,
        mesh.customDepthMaterial,
        mesh.customDistanceMaterial,
      ];
      [...owned, mesh].forEach((resource) => resource?.dispose());
    }
  }
}
