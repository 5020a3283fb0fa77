// The animbake sampler. It declares no bindings: paste it into a shader and pass the textures in.
//
// Every texture is read as unsigned integers. `weights` also holds the clip table, so nothing else
// has to be uploaded. Where a bake has no `stretch` or `morphs`, pass `weights` in their place.
// Names that start with `animbake_`, `Animbake` or `ANIMBAKE_` are stable; the rest are not.

const ANIMBAKE_LOOP: u32 = 0u;
const ANIMBAKE_ONCE: u32 = 1u;
const ANIMBAKE_PING_PONG: u32 = 2u;

// A vertex of the static mesh, or the same vertex posed. A mesh without tangents may pass zeros.
struct AnimbakeVertex {
    position: vec3<f32>,
    normal: vec3<f32>,
    tangent: vec4<f32>,
}

// The time, split so that it never loses precision.
struct AnimbakeClock {
    seconds: u32,
    fraction: f32,
}

// One playing clip. Phases are in clip lengths, and rates in clip lengths per second.
struct AnimbakeTrack {
    // Bits 0 to 15: the clip. Bits 16 to 23: how it repeats. Bits 24 to 31: a layer's mask plus one.
    clip: u32,
    // The phase at the playback's epoch.
    phase: f32,
    // A multiple of 2^-31, and what that leaves of the true rate.
    rate: f32,
    rate_low: f32,
}

// What one instance plays: 64 bytes that change only when its clips do.
struct AnimbakePlayback {
    current: AnimbakeTrack,
    previous: AnimbakeTrack,
    layer: AnimbakeTrack,
    // The whole second on the clock at which the phases and `fade` hold.
    epoch: u32,
    // The weight of `current` against `previous` before clamping, and its change per second.
    fade: f32,
    fade_rate: f32,
    layer_weight: f32,
}

struct AnimbakeBounds {
    low: vec3<f32>,
    high: vec3<f32>,
}

// A move on the ground in the character's own frame, then a turn about +Y in radians.
struct AnimbakeMotion {
    translation: vec3<f32>,
    yaw: f32,
}
