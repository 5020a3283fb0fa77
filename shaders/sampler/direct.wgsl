// ---- The direct path: the vertex shader alone ----

fn ab_direct(
    positions: texture_2d<u32>, rotations: texture_2d<u32>, weights: texture_2d<u32>, stretch: texture_2d<u32>, morphs: texture_2d<u32>,
    id: u32, vertex: AnimbakeVertex, tracks: AbMix,
) -> AnimbakeVertex {
    let rig = ab_rig(weights);
    if rig.per_vertex {
        return ab_vertex_mode(positions, rotations, weights, rig, tracks, id, vertex);
    }
    var morphed = vertex;
    let deltas = ab_deltas(weights, morphs, rig, id);
    for (var delta = deltas.x; delta < deltas.y; delta += 2u) {
        let morph = ab_texel(morphs, delta).w;
        morphed = ab_morph(weights, morphs, delta, ab_morph_weights(weights, morphs, rig, tracks, morph / 4u)[morph % 4u], morphed);
    }
    let bind = ab_range(weights, 4u);
    var blended = mat4x3<f32>();
    for (var slot = 0u; slot < rig.influence_texels * 2u; slot += 1u) {
        let influence = ab_influence(weights, rig, id, slot);
        if influence.y == 0u {
            break;
        }
        blended += ab_direct_matrix(positions, rotations, weights, stretch, rig, bind, tracks, influence.x) * (f32(influence.y) / 65535.0);
    }
    return ab_deform(blended, vertex, morphed);
}

// A joint and its weight. The heaviest come first, so a zero weight ends the list.
fn ab_influence(weights: texture_2d<u32>, rig: AbRig, id: u32, slot: u32) -> vec2<u32> {
    let pair = ab_texel(weights, rig.influences + id * rig.influence_texels + slot / 2u);
    return select(pair.xy, pair.zw, (slot & 1u) == 1u);
}

// Poses a vertex at `time` seconds into a clip. `repeat` is one of the ANIMBAKE_ constants.
fn animbake_sample(
    positions: texture_2d<u32>, rotations: texture_2d<u32>, weights: texture_2d<u32>, stretch: texture_2d<u32>, morphs: texture_2d<u32>,
    id: u32, vertex: AnimbakeVertex, clip: u32, time: f32, repeat: u32,
) -> AnimbakeVertex {
    let duration = ab_floats(weights, ab_record(weights, clip) + 1u).x;
    let cursor = ab_cursor(weights, clip, ab_fold(repeat, time / max(duration, 1e-6)));
    return ab_direct(positions, rotations, weights, stretch, morphs, id, vertex, AbMix(cursor, cursor, cursor, 1.0, 0.0, 0u));
}

// Poses a vertex by a playback, crossfading in model space. The layer is left out.
fn animbake_direct(
    positions: texture_2d<u32>, rotations: texture_2d<u32>, weights: texture_2d<u32>, stretch: texture_2d<u32>, morphs: texture_2d<u32>,
    id: u32, vertex: AnimbakeVertex, playback: AnimbakePlayback, clock: AnimbakeClock,
) -> AnimbakeVertex {
    return ab_direct(positions, rotations, weights, stretch, morphs, id, vertex, ab_mix(weights, playback, clock, 0.0));
}

fn ab_socket(weights: texture_2d<u32>, m: mat4x3<f32>, joint: u32) -> mat4x3<f32> {
    let record = ab_joint_record(weights, joint);
    let a = ab_vector(weights, record + 1u);
    let b = ab_vector(weights, record + 3u);
    let c = ab_vector(weights, record + 5u);
    return mat4x3<f32>(
        m * vec4<f32>(a.xyz, 0.0),
        m * vec4<f32>(a.w, b.xy, 0.0),
        m * vec4<f32>(b.zw, c.x, 0.0),
        m * vec4<f32>(c.yzw, 1.0),
    );
}

// A joint's transform as `animbake_direct` poses it: from a prop's space to the character's.
fn animbake_direct_socket(
    positions: texture_2d<u32>, rotations: texture_2d<u32>, weights: texture_2d<u32>, stretch: texture_2d<u32>,
    playback: AnimbakePlayback, clock: AnimbakeClock, joint: u32,
) -> mat4x3<f32> {
    let tracks = ab_mix(weights, playback, clock, 0.0);
    let m = ab_direct_matrix(positions, rotations, weights, stretch, ab_rig(weights), ab_range(weights, 4u), tracks, joint);
    return ab_socket(weights, m, joint);
}
