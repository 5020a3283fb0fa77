// ---- The pose pass: joints once per instance, then skinning from a palette ----

// A parent's scale at or below this makes its children's relative transforms noise.
const AB_LEAST_SCALE: f32 = 0.03125;

// A joint in its parent's frame. Each matrix has the stretch before the rotation, then the offset.
struct AbLocal {
    rotation: vec4<f32>,
    // As they are in the model.
    absolute: mat4x3<f32>,
    // With the parent's scale and stretch taken out, which is how they were authored.
    relative: mat4x3<f32>,
    // The parent's smallest scale along any axis, in the rows that went in.
    least: f32,
}

fn ab_affine(axes: mat3x3<f32>, offset: vec3<f32>) -> mat4x3<f32> {
    return mat4x3<f32>(axes[0], axes[1], axes[2], offset);
}

fn ab_axes(m: mat4x3<f32>) -> mat3x3<f32> {
    return mat3x3<f32>(m[0], m[1], m[2]);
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
    return AbLocal(
        ab_slerp(a.rotation, b.rotation, t),
        a.absolute * (1.0 - t) + b.absolute * t,
        a.relative * (1.0 - t) + b.relative * t,
        min(a.least, b.least),
    );
}

fn ab_row_local(
    positions: texture_2d<u32>, rotations: texture_2d<u32>, weights: texture_2d<u32>, stretch: texture_2d<u32>,
    rig: AbRig, cursor: AbCursor, ahead: u32, joint: u32, parent: u32,
) -> AbLocal {
    let key = ab_key(positions, rotations, weights, stretch, rig, cursor, ahead, joint);
    let own = ab_before_rotation(key);
    if parent == 0xffffu {
        let root = ab_affine(own, key.place.xyz);
        return AbLocal(key.rotation, root, root, 1.0);
    }
    let above = ab_key(positions, rotations, weights, stretch, rig, cursor, ahead, parent);
    let rotation = ab_multiply(vec4<f32>(-above.rotation.xyz, above.rotation.w), key.rotation);
    let offset = (key.place.xyz - above.place.xyz) * ab_turn(above.rotation);
    let s = ab_before_rotation(above);
    let c = mat3x3<f32>(cross(s[1], s[2]), cross(s[2], s[0]), cross(s[0], s[1]));
    let volume = dot(s[0], c[0]);
    let least = abs(volume) / max(sqrt((dot(c[0], c[0]) + dot(c[1], c[1]) + dot(c[2], c[2])) / 3.0), 1e-20);
    let undone = transpose(c) * (1.0 / select(1.0, volume, least > AB_LEAST_SCALE));
    let turn = ab_turn(rotation);
    return AbLocal(rotation, ab_affine(own, offset), ab_affine(transpose(turn) * undone * turn * own, undone * offset), least);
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
    // The joint's transform is the ancestor's rotation times `turned`, plus its whole matrix times
    // `scaled`. Only under a scale near zero does anything move from the second to the first.
    var turned = mat4x3<f32>();
    var scaled = ab_affine(ab_turn(vec4<f32>(0.0, 0.0, 0.0, 1.0)), vec3<f32>(0.0));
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
        let turn = ab_turn(local.rotation);
        if local.least > AB_LEAST_SCALE {
            turned = turn * turned;
            scaled = turn * ab_axes(local.relative) * scaled;
            scaled[3] += local.relative[3];
        } else {
            turned = turn * (turned + ab_axes(local.absolute) * scaled);
            turned[3] += local.absolute[3];
            scaled = mat4x3<f32>();
        }
        at = record.x;
    }
    let posed = turned + scaled;
    return ab_about_pivot(positions, rig, ab_range(weights, 4u), joint, ab_axes(posed), posed[3]);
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
