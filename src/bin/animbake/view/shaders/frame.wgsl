// What every pass shares. Each struct has a twin in Rust.

// The camera and the clock: all that a quiet frame uploads.
struct Frame {
    camera: mat4x4<f32>,
    // From clip space to a direction from the eye.
    camera_inverse: mat4x4<f32>,
    sun_camera: mat4x4<f32>,
    eye: vec3<f32>,
    // The pixels that one metre covers, one metre from the eye.
    focal_length: f32,
    to_sun: vec3<f32>,
    shadow_texel: f32,
    // The distances at which haze starts, and at which it hides everything.
    haze: vec2<f32>,
    size: vec2<f32>,
    @align(16) last_clock: AnimbakeClock,
    @align(16) clock: AnimbakeClock,
}

struct Settings {
    // Half the field's width and length.
    field: vec2<f32>,
    // Instances nearer than this take the pose pass.
    pose_distance: f32,
    // The level of detail to draw, or -1 to choose by screen size.
    lod: i32,
    cull: u32,
    shadows: u32,
    props: u32,
    studio: u32,
}

// One bake's share of the crowd.
struct Troupe {
    // The point of the model that stands on an instance's position, and the model's scale.
    origin: vec3<f32>,
    scale: f32,
    count: u32,
    pose_slots: u32,
    levels_per_model: u32,
    prop_model: u32,
}

const WALKS: u32 = 1u;
const HOLDS_PROP: u32 = 2u;
// Metres from a socket to the far end of its prop, at most.
const PROP_REACH: f32 = 1.0;

struct Instance {
    position: vec2<f32>,
    yaw: f32,
    // Zero hides it.
    size: f32,
    character: u32,
    variant: u32,
    flags: u32,
    // Its place in the palette, while it takes the pose pass.
    slot: u32,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<uniform> settings: Settings;
@group(0) @binding(2) var shadow_map: texture_depth_2d;
@group(0) @binding(3) var shadow_sampler: sampler_comparison;

fn facing(yaw: f32) -> mat3x3<f32> {
    return mat3x3<f32>(cos(yaw), 0.0, -sin(yaw), 0.0, 1.0, 0.0, sin(yaw), 0.0, cos(yaw));
}

// From the bake's space to the world. Walkers shrink away where the field wraps round.
fn placement(troupe: Troupe, instance: Instance) -> mat4x3<f32> {
    var scale = troupe.scale * instance.size;
    if (instance.flags & WALKS) != 0u {
        let room = settings.field - abs(instance.position);
        scale *= saturate(min(room.x, room.y) * 3.0);
    }
    let axes = facing(instance.yaw) * scale;
    let position = vec3<f32>(instance.position.x, 0.0, instance.position.y);
    return mat4x3<f32>(axes[0], axes[1], axes[2], position - axes * troupe.origin);
}
