// Loads an animbake bake and plays it on instanced meshes, with three.js on WebGL2.

export { loadBake } from "./bake.js";
export { Crowd } from "./crowd.js";
export { Playback, Repeat, Track } from "./playback.js";
