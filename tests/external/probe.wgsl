// Calls every public function of the sampler, and writes what they return.

struct Query {
    playback: AnimbakePlayback,
    clock: AnimbakeClock,
    since: AnimbakeClock,
    clip: u32,
    time: f32,
    repeat: u32,
    joint: u32,
}

struct Rest {
    position: vec4<f32>,
    normal: vec4<f32>,
    tangent: vec4<f32>,
    id: vec4<f32>,
}

@group(0) @binding(0) var positions: texture_2d<u32>;
@group(0) @binding(1) var rotations: texture_2d<u32>;
@group(0) @binding(2) var weights: texture_2d<u32>;
@group(0) @binding(3) var stretch: texture_2d<u32>;
@group(0) @binding(4) var morphs: texture_2d<u32>;
@group(0) @binding(5) var<storage, read> queries: array<Query>;
@group(0) @binding(6) var palette: texture_2d<f32>;
@group(0) @binding(7) var<storage, read> mesh: array<Rest>;
@group(0) @binding(8) var<storage, read_write> out: array<vec4<f32>>;

fn store_vertex(at: u32, vertex: AnimbakeVertex) {
    out[at] = vec4<f32>(vertex.position, 0.0);
    out[at + 1u] = vec4<f32>(vertex.normal, 0.0);
    out[at + 2u] = vertex.tangent;
}

fn store_matrix(at: u32, m: mat4x3<f32>) {
    for (var column = 0u; column < 4u; column += 1u) {
        out[at + column] = vec4<f32>(m[column], 0.0);
    }
}

// For each query: 12 vectors about the instance, then 12 for each vertex.
@compute @workgroup_size(8)
fn probe(@builtin(global_invocation_id) at: vec3<u32>) {
    let count = arrayLength(&mesh);
    let q = queries[at.y];
    let first = at.y * 12u * (count + 1u);
    if at.x == count {
        let bounds = animbake_bounds(weights, q.playback, q.clock);
        let motion = animbake_root_motion(weights, q.playback, q.since, q.clock);
        out[first] = vec4<f32>(bounds.low, f32(animbake_finished(q.playback, q.clock)));
        out[first + 1u] = vec4<f32>(bounds.high, 0.0);
        out[first + 2u] = vec4<f32>(motion.translation, motion.yaw);
        for (var event = 0u; event < 4u; event += 1u) {
            out[first + 3u][event] = f32(animbake_events(weights, q.playback, q.since, q.clock, q.clip, event));
        }
        store_matrix(first + 4u, animbake_socket(weights, palette, at.y, q.joint));
        store_matrix(first + 8u, animbake_direct_socket(positions, rotations, weights, stretch, q.playback, q.clock, q.joint));
    } else if at.x < count {
        let rest = AnimbakeVertex(mesh[at.x].position.xyz, mesh[at.x].normal.xyz, mesh[at.x].tangent);
        let id = animbake_vertex_id(mesh[at.x].id.xy);
        let own = first + 12u * (id + 1u);
        store_vertex(own, animbake_skin(positions, rotations, weights, stretch, morphs, id, rest, palette, at.y));
        store_vertex(own + 3u, animbake_sample(positions, rotations, weights, stretch, morphs, id, rest, q.clip, q.time, q.repeat));
        for (var back = 0u; back < 2u; back += 1u) {
            let clock = animbake_earlier(q.clock, 0.75 * f32(back));
            store_vertex(own + 6u + 3u * back, animbake_direct(positions, rotations, weights, stretch, morphs, id, rest, q.playback, clock));
        }
    }
}
