// ---- The pose pass: joints once per instance, then skinning from a palette ----

// A joint in its parent's frame.
struct AbLocal {
    // Its `place` has the offset as it is in the model, and the joint's own scale.
    key: AbKey,
    // The same over the parent's scale, which is how it was authored.
    relative: vec4<f32>,
    // The parent's smallest scale in the rows that went in. Near zero, `relative` is noise.
    least: f32,
}

// sin(t * angle) / sin(angle) as a power series, since a GPU's sine can be off by 2^-11.
fn ab_slerp(a: vec4<f32>, b: vec4<f32>, t: f32) -> vec4<f32> {
    let cosine = dot(a, b);
    let x = min(abs(cosine), 1.0) - 1.0;
    let parts = vec2<f32>(1.0 - t, t);
    var term = parts;
    var sum = parts;
    for (var i = 1.0; i < 24.0 && term.x + term.y > 1e-7; i += 1.0) {
        term *= (parts * parts - i * i) * (x / (i * (2.0 * i + 1.0)));
        sum += term;
    }
    return normalize(a * sum.x + b * select(sum.y, -sum.y, cosine < 0.0));
}

fn ab_mix_locals(a: AbLocal, b: AbLocal, t: f32) -> AbLocal {
    let rotation = ab_slerp(a.key.rotation, b.key.rotation, t);
    let key = AbKey(mix(a.key.place, b.key.place, t), rotation, mix(a.key.head, b.key.head, t), mix(a.key.tail, b.key.tail, t));
    return AbLocal(key, mix(a.relative, b.relative, t), min(a.least, b.least));
}

fn ab_row_local(
    positions: texture_2d<u32>, rotations: texture_2d<u32>, weights: texture_2d<u32>, stretch: texture_2d<u32>,
    rig: AbRig, cursor: AbCursor, ahead: u32, joint: u32, parent: u32,
) -> AbLocal {
    var key = ab_key(positions, rotations, weights, stretch, rig, cursor, ahead, joint);
    var scale = 1.0;
    if parent != 0xffffu {
        let above = ab_key(positions, rotations, weights, stretch, rig, cursor, ahead, parent);
        let back = vec4<f32>(-above.rotation.xyz, above.rotation.w);
        key.place = vec4<f32>(ab_rotate(back, key.place.xyz - above.place.xyz), key.place.w);
        key.rotation = ab_multiply(back, key.rotation);
        scale = above.place.w;
    }
    return AbLocal(key, key.place / max(scale, 0.03125), scale);
}

fn ab_local(
    positions: texture_2d<u32>, rotations: texture_2d<u32>, weights: texture_2d<u32>, stretch: texture_2d<u32>,
    rig: AbRig, cursor: AbCursor, joint: u32, parent: u32,
) -> AbLocal {
    let local = ab_row_local(positions, rotations, weights, stretch, rig, cursor, 0u, joint, parent);
    if cursor.t <= 0.0 {
        return local;
    }
    return ab_mix_locals(local, ab_row_local(positions, rotations, weights, stretch, rig, cursor, 1u, joint, parent), cursor.t);
}

// The layer's weight on a joint that is in the masks with these bits.
fn ab_layer_weight(tracks: AbMix, masks: u32) -> f32 {
    let covered = tracks.mask == 0u || ((masks >> ((tracks.mask - 1u) & 31u)) & 1u) != 0u;
    return select(0.0, tracks.layer_weight, covered);
}

// A joint's skinning matrix, blended in parent space. It walks up the hierarchy by itself, so
// invocations share nothing and a rig can be of any size.
fn animbake_pose(
    positions: texture_2d<u32>, rotations: texture_2d<u32>, weights: texture_2d<u32>, stretch: texture_2d<u32>,
    playback: AnimbakePlayback, clock: AnimbakeClock, joint: u32,
) -> mat4x3<f32> {
    let rig = ab_rig(weights);
    let tracks = ab_mix(weights, playback, clock, playback.layer_weight);
    let records = ab_joint_record(weights, 0u);
    // In the frame of the ancestor reached, the joint is at `pose.place + scaled * its scale`.
    var pose = AbKey(vec4<f32>(0.0), vec4<f32>(0.0, 0.0, 0.0, 1.0), vec4<f32>(0.0), vec4<f32>(0.0));
    var scaled = vec4<f32>(0.0, 0.0, 0.0, 1.0);
    var at = joint;
    for (var depth = 0u; depth < rig.joints && at != 0xffffu; depth += 1u) {
        let record = ab_words(weights, records + 7u * at);
        var local = ab_local(positions, rotations, weights, stretch, rig, tracks.current, at, record.x);
        if tracks.fade < 1.0 {
            local = ab_mix_locals(ab_local(positions, rotations, weights, stretch, rig, tracks.previous, at, record.x), local, tracks.fade);
        }
        let layer_weight = ab_layer_weight(tracks, record.y);
        if layer_weight > 0.0 {
            local = ab_mix_locals(local, ab_local(positions, rotations, weights, stretch, rig, tracks.layer, at, record.x), layer_weight);
        }
        if depth == 0u {
            pose.head = local.key.head;
            pose.tail = local.key.tail;
        }
        let turn = local.key.rotation;
        pose.rotation = ab_multiply(turn, pose.rotation);
        pose.place = vec4<f32>(ab_rotate(turn, pose.place.xyz), pose.place.w);
        scaled = vec4<f32>(ab_rotate(turn, scaled.xyz), scaled.w);
        if !rig.stretched && local.least > 0.03125 {
            scaled = scaled * local.relative.w + vec4<f32>(local.relative.xyz, 0.0);
        } else {
            pose.place += scaled * local.key.place.w + vec4<f32>(local.key.place.xyz, 0.0);
            scaled = vec4<f32>(0.0);
        }
        at = record.x;
    }
    pose.place += scaled;
    pose.rotation = normalize(pose.rotation);
    return ab_matrix(positions, rig, ab_range(weights, 4u), pose, joint);
}

// The weights of the four morph targets from `4 * group` on, layer included.
fn ab_pose_weights(
    weights: texture_2d<u32>, morphs: texture_2d<u32>, playback: AnimbakePlayback, clock: AnimbakeClock, group: u32,
) -> vec4<f32> {
    let rig = ab_rig(weights);
    let tracks = ab_mix(weights, playback, clock, playback.layer_weight);
    let joints = ab_texel(weights, ab_joint_record(weights, rig.joints) + group);
    var covered = vec4<f32>(0.0);
    for (var lane = 0u; lane < 4u; lane += 1u) {
        covered[lane] = ab_layer_weight(tracks, ab_words(weights, ab_joint_record(weights, joints[lane])).y);
    }
    return mix(ab_morph_weights(weights, morphs, rig, tracks, group), ab_cursor_weights(weights, morphs, rig, tracks.layer, group), covered);
}

// Texels of the palette for each instance: three rows a joint, then the morph weights.
fn animbake_palette_texels(weights: texture_2d<u32>) -> u32 {
    let rig = ab_rig(weights);
    return select(rig.joints * 3u + rig.morph_texels, 2u, rig.per_vertex);
}

fn ab_palette(palette: texture_2d<f32>, index: u32) -> vec4<f32> {
    let width = textureDimensions(palette).x;
    return textureLoad(palette, vec2<i32>(vec2<u32>(index % width, index / width)), 0);
}

fn ab_palette_matrix(palette: texture_2d<f32>, index: u32) -> mat4x3<f32> {
    return transpose(mat3x4<f32>(ab_palette(palette, index), ab_palette(palette, index + 1u), ab_palette(palette, index + 2u)));
}

// Poses a vertex from the palette that the pose pass wrote for an instance.
fn animbake_skin(
    positions: texture_2d<u32>, rotations: texture_2d<u32>, weights: texture_2d<u32>, stretch: texture_2d<u32>, morphs: texture_2d<u32>,
    id: u32, vertex: AnimbakeVertex, palette: texture_2d<f32>, instance: u32,
) -> AnimbakeVertex {
    let rig = ab_rig(weights);
    let first = instance * animbake_palette_texels(weights);
    if rig.per_vertex {
        let times = ab_palette(palette, first);
        let current = ab_cursor(weights, u32(times.x), times.y);
        let tracks = AbMix(current, ab_cursor(weights, u32(times.z), times.w), current, ab_palette(palette, first + 1u).x, 0.0, 0u);
        return ab_vertex_mode(positions, rotations, weights, rig, tracks, id, vertex);
    }
    var morphed = vertex;
    let deltas = ab_deltas(weights, morphs, rig, id);
    for (var delta = deltas.x; delta < deltas.y; delta += 2u) {
        let morph = ab_texel(morphs, delta).w;
        morphed = ab_morph(weights, morphs, delta, ab_palette(palette, first + rig.joints * 3u + morph / 4u)[morph % 4u], morphed);
    }
    var blended = mat4x3<f32>();
    for (var slot = 0u; slot < rig.influence_texels * 2u; slot += 1u) {
        let influence = ab_influence(weights, rig, id, slot);
        if influence.y == 0u {
            break;
        }
        blended += ab_palette_matrix(palette, first + influence.x * 3u) * (f32(influence.y) / 65535.0);
    }
    return ab_deform(blended, vertex, morphed);
}

// A joint's transform as the pose pass left it: from a prop's space to the character's.
fn animbake_socket(weights: texture_2d<u32>, palette: texture_2d<f32>, instance: u32, joint: u32) -> mat4x3<f32> {
    return ab_socket(weights, ab_palette_matrix(palette, instance * animbake_palette_texels(weights) + joint * 3u), joint);
}
