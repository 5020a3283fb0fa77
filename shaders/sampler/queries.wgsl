// ---- Bounds, root motion and events ----

fn ab_frame_bounds(weights: texture_2d<u32>, cursor: AbCursor) -> AnimbakeBounds {
    let low = ab_vector(weights, cursor.record + 7u).xyz;
    let extent = (ab_vector(weights, cursor.record + 9u).xyz - low) / 65535.0;
    let first = ab_words(weights, cursor.record + 11u).x + 2u * cursor.frame;
    return AnimbakeBounds(
        low + extent * vec3<f32>(ab_texel(weights, first).xyz),
        low + extent * vec3<f32>(ab_texel(weights, first + 1u).xyz),
    );
}

// A box that holds every vertex on either path: tight for one clip, and generous during a blend.
fn animbake_bounds(weights: texture_2d<u32>, playback: AnimbakePlayback, clock: AnimbakeClock) -> AnimbakeBounds {
    let tracks = ab_mix(weights, playback, clock, playback.layer_weight);
    if ab_rig(weights).per_vertex || (tracks.fade >= 1.0 && tracks.layer_weight <= 0.0) {
        let a = ab_frame_bounds(weights, tracks.current);
        let b = ab_frame_bounds(weights, tracks.previous);
        return AnimbakeBounds(min(a.low, b.low), max(a.high, b.high));
    }
    let sphere = ab_vector(weights, 9u);
    var reach = sphere.w + max(ab_floats(weights, tracks.current.record + 8u).y, ab_floats(weights, tracks.previous.record + 8u).y);
    if tracks.layer_weight > 0.0 {
        reach += ab_floats(weights, tracks.layer.record + 8u).y;
    }
    return AnimbakeBounds(sphere.xyz - reach, sphere.xyz + reach);
}

// A track's turns at two times, and the clip lengths that `ab_turns` wrapped away between them.
fn ab_span(track: AnimbakeTrack, epoch: u32, since: AnimbakeClock, until: AnimbakeClock) -> vec3<f32> {
    let a = ab_turns(track, epoch, since);
    let b = ab_turns(track, epoch, until);
    if ab_repeat(track) == ANIMBAKE_ONCE {
        return vec3<f32>(a, b, 0.0);
    }
    let played = track.rate * (ab_elapsed(since.seconds, until) - since.fraction);
    return vec3<f32>(a, b, 2.0 * floor((a + played - b) * 0.5 + 0.5));
}

// Ground motions are (x, z, yaw). This is `a`, and then `b` in the frame that `a` ends in.
fn ab_then(a: vec3<f32>, b: vec3<f32>) -> vec3<f32> {
    return a + vec3<f32>(cos(a.z) * b.x + sin(a.z) * b.y, cos(a.z) * b.y - sin(a.z) * b.x, b.z);
}

fn ab_undo(a: vec3<f32>) -> vec3<f32> {
    return ab_then(vec3<f32>(0.0, 0.0, -a.z), vec3<f32>(-a.xy, 0.0));
}

fn ab_ground(weights: texture_2d<u32>, clip: u32, phase: f32) -> vec3<f32> {
    let cursor = ab_cursor(weights, clip, phase);
    let index = ab_words(weights, cursor.record + 11u).y + 2u * cursor.frame;
    return mix(ab_vector(weights, index), ab_vector(weights, index + select(0u, 2u, cursor.t > 0.0)), cursor.t).xyz;
}

fn ab_travel(weights: texture_2d<u32>, track: AnimbakeTrack, epoch: u32, since: AnimbakeClock, until: AnimbakeClock) -> vec3<f32> {
    if (ab_words(weights, ab_record(weights, track.clip) + 1u).y & 2u) == 0u {
        return vec3<f32>(0.0);
    }
    let span = ab_span(track, epoch, since, until);
    var travel = ab_undo(ab_ground(weights, track.clip, ab_fold(ab_repeat(track), span.x)));
    if ab_repeat(track) == ANIMBAKE_LOOP {
        let laps = floor(span.y) + span.z - floor(span.x);
        var lap = ab_ground(weights, track.clip, 1.0);
        if laps < 0.0 {
            lap = ab_undo(lap);
        }
        for (var left = u32(abs(laps)); left > 0u; left >>= 1u) {
            if (left & 1u) == 1u {
                travel = ab_then(travel, lap);
            }
            lap = ab_then(lap, lap);
        }
    }
    return ab_then(travel, ab_ground(weights, track.clip, ab_fold(ab_repeat(track), span.y)));
}

// How the character moves between two times, in its own frame at the first.
fn animbake_root_motion(weights: texture_2d<u32>, playback: AnimbakePlayback, since: AnimbakeClock, until: AnimbakeClock) -> AnimbakeMotion {
    var travel = ab_travel(weights, playback.current, playback.epoch, since, until);
    let fade = 0.5 * (ab_fade(playback, since) + ab_fade(playback, until));
    if fade < 1.0 {
        travel = mix(ab_travel(weights, playback.previous, playback.epoch, since, until), travel, fade);
    }
    return AnimbakeMotion(vec3<f32>(travel.x, 0.0, travel.y), travel.z);
}

// How often a span passes `mark` plus a multiple of `period`, which is one or two.
fn ab_passes(span: vec3<f32>, mark: f32, period: f32) -> f32 {
    return abs(ceil((span.y - mark) / period) - ceil((span.x - mark) / period) + span.z / period);
}

fn ab_crossings(track: AnimbakeTrack, span: vec3<f32>, phase: f32) -> f32 {
    // Marks lie a little ahead, so that an event at the very start of a span is inside it.
    let ahead = 1e-5 * sign(track.rate);
    if ab_repeat(track) == ANIMBAKE_ONCE {
        let mark = select(max(phase + ahead, 2e-6), min(phase + ahead, 0.999998), track.rate > 0.0);
        return select(0.0, 1.0, (span.x <= mark) != (span.y <= mark));
    }
    if ab_repeat(track) == ANIMBAKE_LOOP {
        return ab_passes(span, phase + ahead, 1.0);
    }
    let back = select(0.0, ab_passes(span, 2.0 - phase + ahead, 2.0), phase > 0.0 && phase < 1.0);
    return ab_passes(span, phase + ahead, 2.0) + back;
}

// How often a clip's event, by its index, happens from `since` up to `until`, where that clip is
// the current one or the layer.
fn animbake_events(
    weights: texture_2d<u32>, playback: AnimbakePlayback, since: AnimbakeClock, until: AnimbakeClock, clip: u32, event: u32,
) -> u32 {
    let events = ab_words(weights, ab_record(weights, clip) + 12u);
    if event >= events.y || ab_elapsed(since.seconds, until) <= since.fraction {
        return 0u;
    }
    let phase = ab_floats(weights, events.x + event).x;
    var count = 0.0;
    if (playback.current.clip & 0xffffu) == clip {
        count += ab_crossings(playback.current, ab_span(playback.current, playback.epoch, since, until), phase);
    }
    if playback.layer_weight > 0.0 && (playback.layer.clip & 0xffffu) == clip {
        count += ab_crossings(playback.layer, ab_span(playback.layer, playback.epoch, since, until), phase);
    }
    return u32(count);
}

// Whether the current clip is a one-shot that has reached its end.
fn animbake_finished(playback: AnimbakePlayback, clock: AnimbakeClock) -> bool {
    let track = playback.current;
    let turns = ab_turns(track, playback.epoch, clock);
    return ab_repeat(track) == ANIMBAKE_ONCE && select((turns >= 0.999999), (turns <= 1e-6), (track.rate < 0.0));
}
