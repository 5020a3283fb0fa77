// ---- Vertices ----

// The id that the static mesh carries in its last set of texture coordinates.
fn animbake_vertex_id(uv: vec2<f32>) -> u32 {
    return u32(uv.x + 0.5) + 2048u * u32(uv.y + 0.5);
}

fn ab_unit_or(v: vec3<f32>, fallback: vec3<f32>) -> vec3<f32> {
    let square = dot(v, v);
    return select(fallback, v * inverseSqrt(max(square, 1e-30)), square > 1e-30);
}

fn ab_deform(m: mat4x3<f32>, rest: AnimbakeVertex, morphed: AnimbakeVertex) -> AnimbakeVertex {
    // The cofactor matrix moves normals rightly under shear and needs no inverse.
    let across = cross(m[1], m[2]);
    let side = select(1.0, -1.0, dot(m[0], across) < 0.0);
    let cofactors = mat3x3<f32>(across, cross(m[2], m[0]), cross(m[0], m[1]));
    let normal = ab_unit_or(side * (cofactors * morphed.normal), rest.normal);
    let moved = m * vec4<f32>(rest.tangent.xyz, 0.0);
    let tangent = ab_unit_or(moved - normal * dot(normal, moved), rest.tangent.xyz);
    return AnimbakeVertex(m * vec4<f32>(morphed.position, 1.0), normal, vec4<f32>(tangent, rest.tangent.w * side));
}

// The first texel of a vertex's morph deltas, and the one after its last.
fn ab_deltas(weights: texture_2d<u32>, morphs: texture_2d<u32>, rig: AbRig, id: u32) -> vec2<u32> {
    if rig.morph_texels == 0u {
        return vec2<u32>(0u);
    }
    return ab_words(morphs, ab_words(weights, 3u).y * rig.morph_texels + id);
}

fn ab_morph(weights: texture_2d<u32>, morphs: texture_2d<u32>, delta: u32, weight: f32, vertex: AnimbakeVertex) -> AnimbakeVertex {
    if weight == 0.0 {
        return vertex;
    }
    let ranges = weight * ab_floats(weights, 8u);
    return AnimbakeVertex(
        vertex.position + ranges.x * ab_signed(0u, ab_texel(morphs, delta)).xyz,
        vertex.normal + ranges.y * ab_signed(0u, ab_texel(morphs, delta + 1u)).xyz,
        vertex.tangent,
    );
}

fn ab_cursor_weights(weights: texture_2d<u32>, morphs: texture_2d<u32>, rig: AbRig, cursor: AbCursor, group: u32) -> vec4<f32> {
    let index = cursor.row * rig.morph_texels + group;
    let a = ab_signed(0u, ab_texel(morphs, index));
    let b = ab_signed(0u, ab_texel(morphs, index + select(0u, rig.morph_texels, cursor.t > 0.0)));
    return mix(a, b, cursor.t) * ab_floats(weights, cursor.record + 6u).y;
}

// The weights of the four morph targets from `4 * group` on, without the layer.
fn ab_morph_weights(weights: texture_2d<u32>, morphs: texture_2d<u32>, rig: AbRig, tracks: AbMix, group: u32) -> vec4<f32> {
    let current = ab_cursor_weights(weights, morphs, rig, tracks.current, group);
    if tracks.fade >= 1.0 {
        return current;
    }
    return mix(ab_cursor_weights(weights, morphs, rig, tracks.previous, group), current, tracks.fade);
}

fn ab_octahedral(e: vec2<f32>) -> vec3<f32> {
    let z = 1.0 - abs(e.x) - abs(e.y);
    let fold = max(-z, 0.0);
    return normalize(vec3<f32>(e + select(vec2<f32>(fold), vec2<f32>(-fold), e >= vec2<f32>(0.0)), z));
}

// In vertex mode: a vertex's offset, normal and tangent at a cursor.
fn ab_stored_vertex(
    positions: texture_2d<u32>, rotations: texture_2d<u32>, weights: texture_2d<u32>, rig: AbRig, cursor: AbCursor, id: u32,
) -> mat3x3<f32> {
    let vertices = ab_words(weights, 3u).x;
    let a = cursor.row * vertices + id;
    let b = a + select(0u, vertices, cursor.t > 0.0);
    let offset_a = ab_ranged(rig.encoding, cursor.range, ab_texel(positions, a)).xyz;
    let offset_b = ab_ranged(rig.encoding, cursor.range, ab_texel(positions, b)).xyz;
    let frame_a = ab_signed(rig.encoding, ab_texel(rotations, a));
    let frame_b = ab_signed(rig.encoding, ab_texel(rotations, b));
    return mat3x3<f32>(
        mix(offset_a, offset_b, cursor.t),
        mix(ab_octahedral(frame_a.xy), ab_octahedral(frame_b.xy), cursor.t),
        mix(ab_octahedral(frame_a.zw), ab_octahedral(frame_b.zw), cursor.t),
    );
}

fn ab_vertex_mode(
    positions: texture_2d<u32>, rotations: texture_2d<u32>, weights: texture_2d<u32>,
    rig: AbRig, tracks: AbMix, id: u32, vertex: AnimbakeVertex,
) -> AnimbakeVertex {
    var stored = ab_stored_vertex(positions, rotations, weights, rig, tracks.current, id);
    if tracks.fade < 1.0 {
        stored = stored * tracks.fade + ab_stored_vertex(positions, rotations, weights, rig, tracks.previous, id) * (1.0 - tracks.fade);
    }
    let normal = ab_unit_or(stored[1], vertex.normal);
    let tangent = ab_unit_or(stored[2] - normal * dot(normal, stored[2]), vertex.tangent.xyz);
    return AnimbakeVertex(vertex.position + stored[0], normal, vec4<f32>(tangent, vertex.tangent.w));
}
