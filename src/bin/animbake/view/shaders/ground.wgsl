// The sky and the ground plane, as one triangle over the whole picture.

struct Backdrop {
    @builtin(position) clip: vec4<f32>,
    @location(0) screen: vec2<f32>,
}

struct GroundPixel {
    @location(0) color: vec4<f32>,
    @builtin(frag_depth) depth: f32,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> Backdrop {
    let screen = vec2<f32>(f32(corner & 1u), f32(corner >> 1u)) * 4.0 - 1.0;
    return Backdrop(vec4<f32>(screen, 1.0, 1.0), screen);
}

fn lattice(cell: vec2<f32>) -> f32 {
    let bits = bitcast<vec2<u32>>(vec2<i32>(cell)) * vec2<u32>(0x9e3779b1u, 0x85ebca6bu);
    let mixed = (bits.x ^ bits.y ^ (bits.x >> 15u)) * 0xc2b2ae35u;
    return f32(mixed >> 16u) / 65535.0;
}

fn noise(at: vec2<f32>) -> f32 {
    let cell = floor(at);
    let t = smoothstep(vec2<f32>(0.0), vec2<f32>(1.0), at - cell);
    let near = mix(lattice(cell), lattice(cell + vec2<f32>(1.0, 0.0)), t.x);
    let far = mix(lattice(cell + vec2<f32>(0.0, 1.0)), lattice(cell + 1.0), t.x);
    return mix(near, far, t.y);
}

// `blur` is the metres that a pixel covers: finer detail would shimmer.
fn ground_color(at: vec2<f32>, blur: vec2<f32>) -> vec3<f32> {
    if settings.studio != 0u {
        let line = saturate(1.0 - abs(fract(at * 2.0 + 0.5) - 0.5) / (2.0 * blur));
        return vec3<f32>(0.17, 0.175, 0.19) * (1.0 + 0.5 * max(line.x, line.y) * saturate(1.0 - 8.0 * length(blur)));
    }
    let patches = 0.6 * noise(at * 0.13) + 0.4 * noise(at * 0.55);
    let grain = (noise(at * 4.0) + noise(at * 13.0) - 1.0) * saturate(1.0 - 6.0 * length(blur));
    return mix(vec3<f32>(0.12, 0.21, 0.055), vec3<f32>(0.29, 0.29, 0.1), smoothstep(0.25, 0.8, patches)) * (1.0 + 0.16 * grain);
}

@fragment
fn fragment(backdrop: Backdrop) -> GroundPixel {
    let ray = normalize((frame.camera_inverse * vec4<f32>(backdrop.screen, 1.0, 1.0)).xyz);
    let range = frame.eye.y / max(-ray.y, 1e-6);
    let position = frame.eye + ray * range;
    let blur = fwidth(position.xz) + 1e-6;
    if range <= 0.0 || range >= frame.haze.y {
        return GroundPixel(vec4<f32>(sky(ray), 1.0), 1.0);
    }
    let color = shade(position, vec3<f32>(0.0, 1.0, 0.0), ground_color(position.xz, blur), 0.0, 1.0);
    let clip = frame.camera * vec4<f32>(position, 1.0);
    return GroundPixel(vec4<f32>(through_haze(color, position), 1.0), saturate(clip.z / clip.w));
}
