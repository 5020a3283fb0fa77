// ---- Joints ----

struct AbKey {
    // Position, then uniform scale.
    place: vec4<f32>,
    rotation: vec4<f32>,
    // What stretch adds to the uniform scale: a matrix without trace, less its last entry.
    head: vec4<f32>,
    tail: vec4<f32>,
}

fn ab_cell(rig: AbRig, row: u32, joint: u32) -> vec2<i32> {
    return vec2<i32>(vec2<u32>(row / rig.rows_per_band * rig.joints + joint, row % rig.rows_per_band));
}

fn ab_key(
    positions: texture_2d<u32>, rotations: texture_2d<u32>, weights: texture_2d<u32>, stretch: texture_2d<u32>,
    rig: AbRig, cursor: AbCursor, ahead: u32, joint: u32,
) -> AbKey {
    let cell = ab_cell(rig, cursor.row + ahead, joint);
    var key = AbKey(
        ab_ranged(rig.encoding, cursor.range, textureLoad(positions, cell, 0)),
        normalize(ab_signed(rig.encoding, textureLoad(rotations, cell, 0))),
        vec4<f32>(0.0),
        vec4<f32>(0.0),
    );
    if rig.stretched {
        let range = ab_floats(weights, cursor.record + 6u).x;
        key.head = range * ab_signed(rig.encoding, textureLoad(stretch, vec2<i32>(cell.x * 2, cell.y), 0));
        key.tail = range * ab_signed(rig.encoding, textureLoad(stretch, vec2<i32>(cell.x * 2 + 1, cell.y), 0));
    }
    return key;
}

fn ab_mix_keys(a: AbKey, b: AbKey, t: f32) -> AbKey {
    let near = select(b.rotation, -b.rotation, dot(a.rotation, b.rotation) < 0.0);
    return AbKey(mix(a.place, b.place, t), normalize(mix(a.rotation, near, t)), mix(a.head, b.head, t), mix(a.tail, b.tail, t));
}

fn ab_multiply(a: vec4<f32>, b: vec4<f32>) -> vec4<f32> {
    return vec4<f32>(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}

fn ab_turn(q: vec4<f32>) -> mat3x3<f32> {
    let d = q.xyz * 2.0;
    return mat3x3<f32>(
        vec3<f32>(1.0 - q.y * d.y - q.z * d.z, q.x * d.y + q.w * d.z, q.x * d.z - q.w * d.y),
        vec3<f32>(q.x * d.y - q.w * d.z, 1.0 - q.x * d.x - q.z * d.z, q.y * d.z + q.w * d.x),
        vec3<f32>(q.x * d.z + q.w * d.y, q.y * d.z - q.w * d.x, 1.0 - q.x * d.x - q.y * d.y),
    );
}

// Scale and stretch together.
fn ab_before_rotation(key: AbKey) -> mat3x3<f32> {
    let scale = key.place.w;
    return mat3x3<f32>(
        vec3<f32>(scale + key.head.x, key.head.y, key.head.z),
        vec3<f32>(key.head.w, scale + key.tail.x, key.tail.y),
        vec3<f32>(key.tail.z, key.tail.w, scale - key.head.x - key.tail.x),
    );
}

// The matrix that takes the static mesh to where a joint with these axes and this position puts it.
fn ab_about_pivot(
    positions: texture_2d<u32>, rig: AbRig, bind: AbRange, joint: u32, axes: mat3x3<f32>, position: vec3<f32>,
) -> mat4x3<f32> {
    let pivot = ab_ranged(rig.encoding, bind, textureLoad(positions, vec2<i32>(i32(joint), 0), 0)).xyz;
    return mat4x3<f32>(axes[0], axes[1], axes[2], position - axes * pivot);
}

fn ab_direct_key(
    positions: texture_2d<u32>, rotations: texture_2d<u32>, weights: texture_2d<u32>, stretch: texture_2d<u32>,
    rig: AbRig, cursor: AbCursor, joint: u32,
) -> AbKey {
    let key = ab_key(positions, rotations, weights, stretch, rig, cursor, 0u, joint);
    if cursor.t <= 0.0 {
        return key;
    }
    return ab_mix_keys(key, ab_key(positions, rotations, weights, stretch, rig, cursor, 1u, joint), cursor.t);
}

fn ab_direct_matrix(
    positions: texture_2d<u32>, rotations: texture_2d<u32>, weights: texture_2d<u32>, stretch: texture_2d<u32>,
    rig: AbRig, bind: AbRange, tracks: AbMix, joint: u32,
) -> mat4x3<f32> {
    var key = ab_direct_key(positions, rotations, weights, stretch, rig, tracks.current, joint);
    if tracks.fade < 1.0 {
        key = ab_mix_keys(ab_direct_key(positions, rotations, weights, stretch, rig, tracks.previous, joint), key, tracks.fade);
    }
    var axes = ab_turn(key.rotation);
    if rig.stretched {
        axes = axes * ab_before_rotation(key);
    } else {
        axes = axes * key.place.w;
    }
    return ab_about_pivot(positions, rig, bind, joint, axes, key.place.xyz);
}
