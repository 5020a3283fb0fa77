// ---- The table ----

// Values are `low + extent * texel`.
struct AbRange {
    low: vec4<f32>,
    extent: vec4<f32>,
}

struct AbRig {
    joints: u32,
    influence_texels: u32,
    encoding: u32,
    stretched: bool,
    per_vertex: bool,
    morph_texels: u32,
    rows_per_band: u32,
    influences: u32,
}

// A time in a clip: `t` of the way from `row` to the next.
struct AbCursor {
    record: u32,
    frame: u32,
    row: u32,
    t: f32,
    range: AbRange,
}

fn ab_texel(source: texture_2d<u32>, index: u32) -> vec4<u32> {
    let width = textureDimensions(source).x;
    return textureLoad(source, vec2<i32>(vec2<u32>(index % width, index / width)), 0);
}

fn ab_words(source: texture_2d<u32>, index: u32) -> vec2<u32> {
    let texel = ab_texel(source, index);
    return texel.xz | (texel.yw << vec2<u32>(16u));
}

fn ab_floats(source: texture_2d<u32>, index: u32) -> vec2<f32> {
    return bitcast<vec2<f32>>(ab_words(source, index));
}

fn ab_vector(source: texture_2d<u32>, index: u32) -> vec4<f32> {
    return vec4<f32>(ab_floats(source, index), ab_floats(source, index + 1u));
}

fn ab_range(weights: texture_2d<u32>, index: u32) -> AbRange {
    return AbRange(ab_vector(weights, index), ab_vector(weights, index + 2u));
}

fn ab_rig(weights: texture_2d<u32>) -> AbRig {
    let head = ab_texel(weights, 0u);
    let sizes = ab_words(weights, 1u);
    return AbRig(head.x, head.y, head.z & 3u, (head.z & 4u) != 0u, (head.z & 8u) != 0u, head.w, sizes.x, sizes.y);
}

// The first texel of a clip's record. A clip that does not exist plays as the last one.
fn ab_record(weights: texture_2d<u32>, clip: u32) -> u32 {
    return 12u + 14u * min(clip & 0xffffu, ab_words(weights, 2u).y - 1u);
}

// The first texel of a joint's record. The morph targets' joints follow the last one.
fn ab_joint_record(weights: texture_2d<u32>, joint: u32) -> u32 {
    return ab_words(weights, 2u).x + 7u * joint;
}

fn ab_float_texel(encoding: u32, texel: vec4<u32>) -> vec4<f32> {
    if encoding == 3u {
        return bitcast<vec4<f32>>(texel);
    }
    return vec4<f32>(unpack2x16float(texel.x | (texel.y << 16u)), unpack2x16float(texel.z | (texel.w << 16u)));
}

fn ab_ranged(encoding: u32, range: AbRange, texel: vec4<u32>) -> vec4<f32> {
    if encoding >= 2u {
        return ab_float_texel(encoding, texel);
    }
    return range.low + range.extent * (vec4<f32>(texel) / select(65535.0, 255.0, encoding == 1u));
}

fn ab_signed(encoding: u32, texel: vec4<u32>) -> vec4<f32> {
    if encoding >= 2u {
        return ab_float_texel(encoding, texel);
    }
    let middle = select(32767.0, 127.0, encoding == 1u);
    return (vec4<f32>(texel) - middle) / middle;
}
