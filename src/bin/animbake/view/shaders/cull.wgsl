// Moves the instances, and sorts those that can be seen into the lists that the draws read.

// One level of detail of one model. It has four lists, one after another: direct and posed for the
// camera, then the same for the sun. A level that the model lacks has no capacity.
struct Level {
    error: f32,
    first_entry: u32,
    capacity: u32,
}

// The arguments of an indexed indirect draw, and the list that it draws.
struct Draw {
    index_count: u32,
    instance_count: u32,
    first_index: u32,
    base_vertex: u32,
    first_instance: u32,
    list: u32,
}

struct Commands {
    pose_groups: array<u32, 3>,
    draws: array<Draw>,
}

// Zero at the start of each frame.
struct Counts {
    posed: atomic<u32>,
    lists: array<atomic<u32>>,
}

// `AnimbakePoseJob`, which the pose pass reads.
struct PoseJob {
    clock: AnimbakeClock,
    count: u32,
    unused: u32,
    playbacks: array<AnimbakePlayback>,
}

struct Box {
    center: vec3<f32>,
    extent: vec3<f32>,
}

// A level of detail is good enough when its error covers fewer pixels than this.
const LOD_PIXELS: f32 = 2.0;

@group(1) @binding(0) var weights: texture_2d<u32>;
@group(1) @binding(1) var<uniform> troupe: Troupe;
@group(1) @binding(2) var<storage, read> playbacks: array<AnimbakePlayback>;
@group(1) @binding(3) var<storage, read> levels: array<Level>;
@group(1) @binding(4) var<storage, read_write> instances: array<Instance>;
@group(1) @binding(5) var<storage, read_write> counts: Counts;
@group(1) @binding(6) var<storage, read_write> entries: array<u32>;
@group(1) @binding(7) var<storage, read_write> commands: Commands;
@group(1) @binding(8) var<storage, read_write> job: PoseJob;

@compute @workgroup_size(64)
fn walk(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= troupe.count || (instances[id.x].flags & WALKS) == 0u {
        return;
    }
    let instance = instances[id.x];
    let motion = animbake_root_motion(weights, playbacks[id.x], frame.last_clock, frame.clock);
    let stride = facing(instance.yaw) * motion.translation * troupe.scale * instance.size;
    let position = instance.position + stride.xz;
    let span = 2.0 * settings.field;
    instances[id.x].position = position - span * round(position / span);
    instances[id.x].yaw = (instance.yaw + motion.yaw) % radians(360.0);
}

fn world_box(instance: Instance, bounds: AnimbakeBounds) -> Box {
    let m = placement(troupe, instance);
    let extent = mat3x3<f32>(abs(m[0]), abs(m[1]), abs(m[2])) * (0.5 * (bounds.high - bounds.low));
    let prop = select(0.0, PROP_REACH * instance.size, (instance.flags & HOLDS_PROP) != 0u);
    return Box(m * vec4<f32>(0.5 * (bounds.low + bounds.high), 1.0), extent + prop);
}

// A box around all that `box` can shade, down to the ground, with room for the shadow's soft edge.
fn with_shadow(box: Box) -> Box {
    let half_sweep = frame.to_sun * (0.5 * max(box.center.y + box.extent.y, 0.0) / frame.to_sun.y);
    return Box(box.center - half_sweep, box.extent + abs(half_sweep) + 6.0 * frame.shadow_texel);
}

// Whether some of the box is between a camera's four sides.
fn in_frustum(camera: mat4x4<f32>, box: Box) -> bool {
    let rows = transpose(camera);
    for (var side = 0u; side < 4u; side += 1u) {
        let plane = rows[3] + select(rows[0], rows[1], side >= 2u) * select(1.0, -1.0, (side & 1u) == 1u);
        if dot(plane.xyz, box.center) + plane.w + dot(abs(plane.xyz), box.extent) < 0.0 {
            return false;
        }
    }
    return true;
}

fn in_view(box: Box) -> bool {
    let nearest = length(max(abs(frame.eye - box.center) - box.extent, vec3<f32>(0.0)));
    return nearest < frame.haze.y && in_frustum(frame.camera, box);
}

// The model's coarsest level that is good enough, as an index into `levels`.
fn choose_level(model: u32, pixels_per_unit: f32) -> u32 {
    let first = model * troupe.levels_per_model;
    var lod = 0u;
    for (; lod + 1u < troupe.levels_per_model; lod += 1u) {
        let next = levels[first + lod + 1u];
        let wanted = select(i32(lod) < settings.lod, next.error * pixels_per_unit < LOD_PIXELS, settings.lod < 0);
        if next.capacity == 0u || !wanted {
            break;
        }
    }
    return first + lod;
}

// Gives a near instance a slot in the pose pass, while there are any left.
fn claim_slot(index: u32, range: f32) -> bool {
    if range >= settings.pose_distance {
        return false;
    }
    let slot = atomicAdd(&counts.posed, 1u);
    if slot >= troupe.pose_slots {
        return false;
    }
    // The direct path plays no layer, so the layer fades out before it takes over.
    var playback = playbacks[index];
    playback.layer_weight *= saturate(8.0 * (1.0 - range / settings.pose_distance));
    job.playbacks[slot] = playback;
    instances[index].slot = slot;
    return true;
}

fn enlist(index: u32, level: u32, posed: bool, views: vec2<bool>) {
    for (var view = 0u; view < 2u; view += 1u) {
        if views[view] {
            let list = 2u * view + u32(posed);
            let place = atomicAdd(&counts.lists[4u * level + list], 1u);
            entries[levels[level].first_entry + list * levels[level].capacity + place] = index;
        }
    }
}

@compute @workgroup_size(64)
fn cull(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= troupe.count || instances[id.x].size == 0.0 {
        return;
    }
    let instance = instances[id.x];
    let box = world_box(instance, animbake_bounds(weights, playbacks[id.x], frame.clock));
    let seen = settings.cull == 0u || in_view(box);
    let shades = settings.cull == 0u || (in_view(with_shadow(box)) && in_frustum(frame.sun_camera, box));
    let views = vec2<bool>(seen, shades && settings.shadows != 0u);
    if !any(views) {
        return;
    }
    let range = distance(frame.eye, vec3<f32>(instance.position.x, 1.0, instance.position.y));
    let posed = claim_slot(id.x, range);
    let pixels_per_unit = troupe.scale * instance.size * frame.focal_length / max(range, 1e-3);
    enlist(id.x, choose_level(instance.character, pixels_per_unit), posed, views);
    if (instance.flags & HOLDS_PROP) != 0u && settings.props != 0u {
        enlist(id.x, troupe.prop_model * troupe.levels_per_model, posed, views);
    }
}

// Turns the lists' lengths into draw and dispatch arguments. It runs as one workgroup.
@compute @workgroup_size(64)
fn publish(@builtin(local_invocation_index) lane: u32) {
    for (var draw = lane; draw < arrayLength(&commands.draws); draw += 64u) {
        commands.draws[draw].instance_count = atomicLoad(&counts.lists[commands.draws[draw].list]);
    }
    if lane == 0u {
        let posed = min(atomicLoad(&counts.posed), troupe.pose_slots);
        job.clock = frame.clock;
        job.count = posed;
        commands.pose_groups = array<u32, 3>(min(posed, 1024u), (posed + 1023u) / 1024u, 1u);
    }
    storageBarrier();
    for (var list = lane; list < arrayLength(&counts.lists); list += 64u) {
        atomicStore(&counts.lists[list], 0u);
    }
    if lane == 0u {
        atomicStore(&counts.posed, 0u);
    }
}
