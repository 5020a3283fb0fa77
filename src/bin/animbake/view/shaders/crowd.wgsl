// Draws characters and their props, for the camera and for the sun.

// Skins from the pose pass's palette, rather than on the direct path.
override POSED: bool;
// The mesh is a prop, whose vertices' ids are the joints that hold them.
override PROP: bool;
override SHADOW: bool;
// The material's alpha matters.
override SEE_THROUGH: bool;

struct Material {
    color: vec4<f32>,
    metallic: f32,
    roughness: f32,
    alpha_cutoff: f32,
    unlit: u32,
}

struct Vertex {
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) uv: vec2<f32>,
    @location(3) id: u32,
    // A negative alpha marks a heat map, whose value is in red.
    @location(4) color: vec4<f32>,
    @location(5) instance: u32,
}

struct Surface {
    @builtin(position) clip: vec4<f32>,
    @location(0) position: vec3<f32>,
    @location(1) @interpolate(perspective, centroid) normal: vec3<f32>,
    @location(2) @interpolate(perspective, centroid) uv: vec2<f32>,
    @location(3) @interpolate(perspective, centroid) color: vec4<f32>,
    @location(4) @interpolate(flat, either) variant: u32,
}

@group(1) @binding(0) var positions: texture_2d<u32>;
@group(1) @binding(1) var rotations: texture_2d<u32>;
@group(1) @binding(2) var weights: texture_2d<u32>;
@group(1) @binding(3) var stretch: texture_2d<u32>;
@group(1) @binding(4) var morphs: texture_2d<u32>;
@group(1) @binding(5) var palette: texture_2d<f32>;
@group(1) @binding(6) var<uniform> troupe: Troupe;
@group(1) @binding(7) var<storage, read> playbacks: array<AnimbakePlayback>;
@group(1) @binding(8) var<storage, read> instances: array<Instance>;

@group(2) @binding(0) var<uniform> material: Material;
@group(2) @binding(1) var skins: texture_2d_array<f32>;
@group(2) @binding(2) var skin_sampler: sampler;

fn pose_character(in: Vertex, slot: u32) -> AnimbakeVertex {
    let rest = AnimbakeVertex(in.position, in.normal, vec4<f32>(0.0));
    if POSED {
        return animbake_skin(positions, rotations, weights, stretch, morphs, in.id, rest, palette, slot);
    }
    return animbake_direct(positions, rotations, weights, stretch, morphs, in.id, rest, playbacks[in.instance], frame.clock);
}

fn unit(axis: vec3<f32>) -> vec3<f32> {
    return axis * inverseSqrt(max(dot(axis, axis), 1e-30));
}

fn pose_prop(in: Vertex, slot: u32) -> AnimbakeVertex {
    var socket: mat4x3<f32>;
    if POSED {
        socket = animbake_socket(weights, palette, slot, in.id);
    } else {
        socket = animbake_direct_socket(positions, rotations, weights, stretch, playbacks[in.instance], frame.clock, in.id);
    }
    // A socket has its node's scale, such as an armature's 0.01. The prop is in the world's metres.
    let axes = mat3x3<f32>(unit(socket[0]), unit(socket[1]), unit(socket[2]));
    return AnimbakeVertex(socket[3] + axes * in.position / troupe.scale, axes * in.normal, vec4<f32>(0.0));
}

@vertex
fn vertex(in: Vertex) -> Surface {
    let instance = instances[in.instance];
    var posed: AnimbakeVertex;
    if PROP {
        posed = pose_prop(in, instance.slot);
    } else {
        posed = pose_character(in, instance.slot);
    }
    let position = placement(troupe, instance) * vec4<f32>(posed.position, 1.0);
    var clip = frame.camera * vec4<f32>(position, 1.0);
    if SHADOW {
        clip = frame.sun_camera * vec4<f32>(position, 1.0);
    }
    return Surface(clip, position, facing(instance.yaw) * posed.normal, in.uv, in.color, instance.variant);
}

fn heat_color(heat: f32) -> vec3<f32> {
    let ramp = saturate(vec3<f32>(4.0 * heat - 2.0, 2.0 - abs(4.0 * heat - 2.0), 2.0 - 4.0 * heat));
    return mix(vec3<f32>(0.04, 0.05, 0.16), ramp * ramp, saturate(heat * 20.0));
}

fn base_color(surface: Surface) -> vec4<f32> {
    let layer = select(0u, surface.variant, surface.variant < textureNumLayers(skins));
    let color = material.color * surface.color * textureSample(skins, skin_sampler, surface.uv, layer);
    return select(color, vec4<f32>(heat_color(surface.color.r), 1.0), surface.color.a < -0.5);
}

// Blended materials go through alpha to coverage, dithered, so that a crowd needs no sorting.
fn coverage(alpha: f32, pixel: vec2<f32>) -> f32 {
    if material.alpha_cutoff > 0.0 {
        return step(material.alpha_cutoff, alpha);
    }
    let dither = fract(dot(floor(pixel), vec2<f32>(0.7548777, 0.5698403)));
    return floor(saturate(alpha) * 4.0 + dither) / 4.0;
}

@fragment
fn fragment(surface: Surface, @builtin(front_facing) front: bool) -> @location(0) vec4<f32> {
    let base = base_color(surface);
    var color = base.rgb;
    if material.unlit == 0u {
        let normal = unit(select(-surface.normal, surface.normal, front));
        // Less of the sky reaches down between the feet.
        let openness = 0.7 + 0.3 * saturate(surface.position.y * 1.2);
        color = shade(surface.position, normal, color * openness, material.metallic, material.roughness);
    }
    let alpha = select(1.0, coverage(base.a, surface.clip.xy), SEE_THROUGH);
    return vec4<f32>(through_haze(color, surface.position), alpha);
}

// Only see-through materials need a fragment shader to cast their shadow.
@fragment
fn cut_shadow(surface: Surface) {
    if coverage(base_color(surface).a, surface.clip.xy) < 0.5 {
        discard;
    }
}
