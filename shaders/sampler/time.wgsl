// ---- Time ----

fn ab_track(words: vec4<u32>) -> AnimbakeTrack {
    let floats = bitcast<vec3<f32>>(words.yzw);
    return AnimbakeTrack(words.x, floats.x, floats.y, floats.z);
}

// Rebuilds a playback from its 64 bytes as four vertex attributes.
fn animbake_playback(a: vec4<u32>, b: vec4<u32>, c: vec4<u32>, d: vec4<u32>) -> AnimbakePlayback {
    let floats = bitcast<vec3<f32>>(d.yzw);
    return AnimbakePlayback(ab_track(a), ab_track(b), ab_track(c), d.x, floats.x, floats.y, floats.z);
}

// The clock some seconds ago. Pose with it for the last frame's position, for motion vectors.
fn animbake_earlier(clock: AnimbakeClock, seconds: f32) -> AnimbakeClock {
    let fraction = clock.fraction - seconds;
    let whole = floor(fraction);
    return AnimbakeClock(clock.seconds + bitcast<u32>(i32(whole)), fraction - whole);
}

fn ab_repeat(track: AnimbakeTrack) -> u32 {
    return (track.clip >> 16u) & 0xffu;
}

fn ab_elapsed(epoch: u32, clock: AnimbakeClock) -> f32 {
    return f32(bitcast<i32>(clock.seconds - epoch)) + clock.fraction;
}

// Clip lengths played: unbounded for a one-shot, and otherwise modulo two.
fn ab_turns(track: AnimbakeTrack, epoch: u32, clock: AnimbakeClock) -> f32 {
    if ab_repeat(track) == ANIMBAKE_ONCE {
        return track.phase + track.rate * ab_elapsed(epoch, clock);
    }
    // Whole seconds advance in wrapping integers, which are exact however many have passed.
    let seconds = clock.seconds - epoch;
    let stride = u32(fract(abs(track.rate) * 0.5) * 4294967296.0);
    let coarse = sign(track.rate) * f32(bitcast<i32>(seconds * stride)) / 2147483648.0;
    let fine = f32(bitcast<i32>(seconds)) * track.rate_low + clock.fraction * track.rate;
    let turns = track.phase + coarse + fine;
    return turns - 2.0 * floor(turns * 0.5);
}

fn ab_fold(repeat: u32, turns: f32) -> f32 {
    if repeat == ANIMBAKE_ONCE {
        return clamp(turns, 0.0, 1.0);
    }
    if repeat == ANIMBAKE_PING_PONG {
        return 1.0 - abs(turns - 2.0 * floor(turns * 0.5) - 1.0);
    }
    return fract(turns);
}

fn ab_phase(track: AnimbakeTrack, epoch: u32, clock: AnimbakeClock) -> f32 {
    return ab_fold(ab_repeat(track), ab_turns(track, epoch, clock));
}

fn ab_fade(playback: AnimbakePlayback, clock: AnimbakeClock) -> f32 {
    return clamp(playback.fade + playback.fade_rate * ab_elapsed(playback.epoch, clock), 0.0, 1.0);
}

fn ab_cursor(weights: texture_2d<u32>, clip: u32, phase: f32) -> AbCursor {
    let record = ab_record(weights, clip);
    let rows = ab_words(weights, record);
    let steps = f32(rows.y);
    var place = phase * steps;
    if (ab_words(weights, record + 1u).y & 1u) != 0u {
        // A time that is meant to be on a frame can fall a rounding error short of it.
        place = floor(place + 1e-3 + steps * 2e-7);
    }
    place = clamp(place, 0.0, steps);
    let frame = min(u32(place), rows.y);
    return AbCursor(record, frame, rows.x + frame, place - f32(frame), ab_range(weights, record + 2u));
}

// The tracks of a playback at one time. Those without weight are never read.
struct AbMix {
    current: AbCursor,
    previous: AbCursor,
    layer: AbCursor,
    fade: f32,
    layer_weight: f32,
    mask: u32,
}

fn ab_mix(weights: texture_2d<u32>, playback: AnimbakePlayback, clock: AnimbakeClock, layer_weight: f32) -> AbMix {
    let current = ab_cursor(weights, playback.current.clip, ab_phase(playback.current, playback.epoch, clock));
    var tracks = AbMix(current, current, current, ab_fade(playback, clock), layer_weight, playback.layer.clip >> 24u);
    if tracks.fade < 1.0 {
        tracks.previous = ab_cursor(weights, playback.previous.clip, ab_phase(playback.previous, playback.epoch, clock));
    }
    if layer_weight > 0.0 {
        tracks.layer = ab_cursor(weights, playback.layer.clip, ab_phase(playback.layer, playback.epoch, clock));
    }
    return tracks;
}
