// Comes after `animbake::shader::SAMPLER`, which defines the `animbake_` names.

struct Frame {
    clip_from_world: mat4x4<f32>,
    clock: AnimbakeClock,
}

struct Material {
    base_color: vec4<f32>,
    alpha_cutoff: f32,
}

@group(0) @binding(0) var positions: texture_2d<u32>;
@group(0) @binding(1) var rotations: texture_2d<u32>;
@group(0) @binding(2) var weights: texture_2d<u32>;
@group(0) @binding(3) var stretch: texture_2d<u32>;
@group(0) @binding(4) var morphs: texture_2d<u32>;
@group(0) @binding(5) var<uniform> frame: Frame;

@group(1) @binding(0) var image: texture_2d<f32>;
@group(1) @binding(1) var image_sampler: sampler;
@group(1) @binding(2) var<uniform> material: Material;

struct Vertex {
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) uv: vec2<f32>,
    @location(3) color: vec4<f32>,
    @location(4) id: u32,
}

struct Instance {
    @location(5) place: vec3<f32>,
    // `Playback::to_words`.
    @location(6) a: vec4<u32>,
    @location(7) b: vec4<u32>,
    @location(8) c: vec4<u32>,
    @location(9) d: vec4<u32>,
}

struct Surface {
    @builtin(position) position: vec4<f32>,
    @location(0) normal: vec3<f32>,
    @location(1) uv: vec2<f32>,
    @location(2) color: vec4<f32>,
}

@vertex
fn pose(vertex: Vertex, instance: Instance) -> Surface {
    let rest = AnimbakeVertex(vertex.position, vertex.normal, vec4<f32>(0.0));
    let playback = animbake_playback(instance.a, instance.b, instance.c, instance.d);
    let posed = animbake_direct(positions, rotations, weights, stretch, morphs, vertex.id, rest, playback, frame.clock);
    let position = frame.clip_from_world * vec4<f32>(posed.position + instance.place, 1.0);
    return Surface(position, posed.normal, vertex.uv, vertex.color);
}

@fragment
fn shade(surface: Surface, @builtin(front_facing) front: bool) -> @location(0) vec4<f32> {
    let color = material.base_color * surface.color * textureSample(image, image_sampler, surface.uv);
    if color.a < material.alpha_cutoff {
        discard;
    }
    let normal = normalize(select(-surface.normal, surface.normal, front));
    let sun = max(dot(normal, normalize(vec3<f32>(0.5, 0.7, 0.5))), 0.0);
    return vec4<f32>(color.rgb * (0.25 + 0.85 * sun), 1.0);
}
