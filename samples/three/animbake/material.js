// Makes three.js's own materials pose their vertices.

const SLOTS = ["positions", "rotations", "weights", "stretch", "morphs"];
const TEXTURES = SLOTS.map((slot) => `animbakeTexture_${slot}`);

// The locals hide the attributes of the same names, so the rest of the shader sees a posed mesh.
const MAIN = /* glsl */ `
uniform highp usampler2D ${TEXTURES.join(", ")};
uniform AnimbakeClock animbakeClock;
in vec2 animbakeId;
in uvec4 animbakeCurrent, animbakePrevious, animbakeFade;

void main() {
  AnimbakeVertex animbakePosed = AnimbakeVertex(position, normal, vec4(0.0));
  #ifdef USE_TANGENT
    animbakePosed.tangent = tangent;
  #endif
  animbakePosed = animbake_direct(
    ${TEXTURES.join(", ")}, animbake_vertex_id(animbakeId), animbakePosed,
    animbake_playback(animbakeCurrent, animbakePrevious, uvec4(0u), animbakeFade), animbakeClock);
  vec3 position = animbakePosed.position;
  vec3 normal = animbakePosed.normal;
  vec4 tangent = animbakePosed.tangent;
`;

/**
 * @template {import("three").Material} M
 * @param {M} material Any of the built-in mesh materials. It is changed and returned.
 * @param {import("./bake.js").Bake} bake
 * @param {{ seconds: number, fraction: number }} clock Read at each draw.
 */
export function animate(material, bake, clock) {
  material.onBeforeCompile = (shader) => {
    SLOTS.forEach((slot, index) => {
      shader.uniforms[TEXTURES[index]] = { value: bake.textures[slot] ?? bake.textures.weights };
    });
    shader.uniforms.animbakeClock = { value: clock };
    shader.vertexShader = shader.vertexShader.replace("void main() {", () => bake.shader + MAIN);
  };
  return material;
}
