//! Seeded random rigs and playbacks.

use animbake::{Bake, Playback, Repeat, Track};
use fastrand::Rng;
use glam::{DQuat, DVec3, DVec4};

use super::rig::{Channel, Drives, Joint, Rig};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scales {
    Uniform,
    /// Non-uniform, and mirrored at rest.
    Stretched,
    /// Non-uniform, down to zero and through it.
    Collapsing,
}

pub const ALL_SCALES: [Scales; 3] = [Scales::Uniform, Scales::Stretched, Scales::Collapsing];

pub fn between(random: &mut Rng, low: f64, high: f64) -> f64 {
    low + (high - low) * random.f64()
}

fn vector(random: &mut Rng, reach: f64) -> DVec3 {
    DVec3::from([(); 3].map(|()| between(random, -reach, reach)))
}

fn value(random: &mut Rng, drives: Drives, scales: Scales) -> DVec4 {
    match (drives, scales) {
        (Drives::Translation, _) => vector(random, 0.4).extend(0.0),
        (Drives::Rotation, _) => {
            DVec4::from(DQuat::from_scaled_axis(vector(random, 0.8)))
                * if random.bool() { 1.0 } else { -1.0 }
        }
        (Drives::Weights, _) => vector(random, 1.2).extend(random.f64()),
        (Drives::Scale, Scales::Uniform) => DVec4::splat(between(random, 0.8, 1.2)),
        (Drives::Scale, Scales::Collapsing) if random.u8(..3) == 0 => {
            DVec4::from([(); 4].map(|()| f64::from(random.i8(-1..=1))))
        }
        (Drives::Scale, _) => (vector(random, 0.25) + 1.0).extend(0.0),
    }
}

/// Up to 12 joints and influences, up to four morph targets, and three clips `0`, `1` and `2` whose
/// keys are on the frames of 30 fps. Joint `n` is named `jn`.
pub fn rig(seed: u64, scales: Scales) -> Rig {
    let random = &mut Rng::with_seed(seed);
    let mut rig = Rig::default();
    for index in 0..random.usize(2..=12) {
        let parent = (index > 0 && random.u8(..8) > 0).then(|| random.usize(..index));
        let mut rest = [Drives::Translation, Drives::Rotation, Drives::Scale]
            .map(|drives| value(random, drives, Scales::Uniform));
        if scales == Scales::Stretched && random.u8(..4) == 0 {
            rest[2].y *= -1.0;
        }
        rig.joints.push(Joint { name: format!("j{index}"), parent, rest });
    }
    for _ in 0..3 * random.usize(4..16) {
        let weights: Vec<f64> = (0..random.usize(1..=12)).map(|_| random.f64() + 0.01).collect();
        let influences = weights
            .iter()
            .map(|weight| (random.usize(..rig.joints.len()), weight / weights.iter().sum::<f64>()));
        let influences = influences.collect();
        rig.vertices.push((vector(random, 1.0), influences));
    }
    for _ in 0..random.usize(..=4) {
        rig.targets.push(
            (0..rig.vertices.len())
                .map(|_| if random.bool() { vector(random, 0.2) } else { DVec3::ZERO })
                .collect(),
        );
    }
    rig.clips = (0..3).map(|index| (index.to_string(), channels(random, &rig, scales))).collect();
    rig
}

fn channels(random: &mut Rng, rig: &Rig, scales: Scales) -> Vec<Channel> {
    let frames = random.u32(1..16);
    let all = (0..rig.joints.len()).flat_map(|joint| {
        [Drives::Translation, Drives::Rotation, Drives::Scale].map(|drives| (joint, drives))
    });
    let mut channels = Vec::new();
    for (joint, drives) in all.chain((!rig.targets.is_empty()).then_some((0, Drives::Weights))) {
        if joint == 0 || random.bool() {
            let sign = if drives == Drives::Scale {
                rig.joints[joint].rest[2].signum()
            } else {
                DVec4::ONE
            };
            let keyed: Vec<u32> =
                (0..=frames).filter(|&frame| frame == frames || random.bool()).collect();
            let keys = keyed
                .into_iter()
                .map(|frame| (f64::from(frame) / 30.0, value(random, drives, scales) * sign));
            channels.push(Channel { joint, drives, keys: keys.collect() });
        }
    }
    channels
}

pub fn track(random: &mut Rng, bake: &Bake, now: f64) -> Track {
    let clip = &bake.clips()[random.usize(..bake.clips().len())];
    let repeat = [Repeat::Loop, Repeat::Once, Repeat::PingPong][random.usize(..3)];
    let speed = if random.u8(..8) == 0 { 0.0 } else { between(random, -2.0, 2.0) };
    Track::new(clip)
        .repeat(repeat)
        .speed(speed)
        .start(now - random.f64() * 0.4)
        .offset(random.f64() * clip.duration())
}

/// A playback that started around `now`, perhaps with a crossfade and a layer.
pub fn playback(random: &mut Rng, bake: &Bake, now: f64) -> Playback {
    let mut playback = Playback::new(track(random, bake, now));
    if random.bool() {
        playback = playback.crossfade(track(random, bake, now), 0.5);
    }
    if random.u8(..3) == 0 {
        let mask = random.choice(0..bake.masks().len()).filter(|_| random.bool());
        playback = playback.layer(track(random, bake, now), mask, random.f32());
    }
    playback
}

/// Checks that every vertex is inside its bounds, for random playbacks on both paths.
pub fn check_bounds(bake: &Bake, seed: u64) {
    let (random, mut pose) = (&mut Rng::with_seed(seed), animbake::Pose::new());
    for path in [Bake::pose, Bake::direct].repeat(150) {
        let (playback, time) = (playback(random, bake, 5.0), 5.0 + random.f64() * 0.5);
        path(bake, &playback, time, &mut pose);
        let bounds = bake.bounds(&playback, time);
        for point in super::positions(bake, &pose) {
            assert_eq!(
                point.clamp(bounds.low.into(), bounds.high.into()),
                point,
                "seed {seed}: {bounds:?}"
            );
        }
    }
}
