//! Seeded random rigs against a poser written from the glTF specification.

use animbake::{Bake, Container, Mode, Options, Playback, Pose, Precision, Track};
use fastrand::Rng;
use glam::Vec3;
use serde_json::json;

use crate::common::random::{self, ALL_SCALES, Scales};
use crate::common::rig::{Locals, Rig};
use crate::common::{assert_near, pose, positions, settings, still, vertices};

#[track_caller]
fn assert_matches(bake: &Bake, pose: &Pose, rig: &Rig, locals: &Locals, share: f32) {
    for (found, expected) in positions(bake, pose).into_iter().zip(rig.posed(locals)) {
        assert_near(found, expected, share * bake.size());
    }
}

fn check_frames(rig: &Rig, options: Options, share: f32) {
    let bake = rig.bake(&options.fps(30.0));
    let mut direct = Pose::new();
    for (clip, frame) in
        bake.clips().iter().flat_map(|clip| (0..clip.rows()).map(move |frame| (clip, frame)))
    {
        let time = f64::from(frame) / 30.0;
        let (playback, locals) =
            (Playback::new(Track::still(clip, time)), rig.locals(clip.index(), time));
        bake.direct(&playback, 0.0, &mut direct);
        assert_matches(&bake, &direct, rig, &locals, share);
        assert_matches(&bake, &pose(&bake, &playback, 0.0), rig, &locals, share);
    }
}

#[test]
fn frames_round_trip_in_both_modes() {
    for (seed, scales) in (0..90).zip(ALL_SCALES.into_iter().cycle()) {
        let rig = random::rig(seed, scales);
        check_frames(&rig, Options::new(), 1e-4);
        check_frames(&rig, Options::new().mode(Mode::Vertex), 1e-4);
    }
}

#[test]
fn frames_round_trip_in_every_precision_and_container() {
    // Each share is a few of that precision's steps. With floats, the 16-bit weights are what is left.
    let precisions = [
        (Precision::U8, 2e-2),
        (Precision::F16, 2e-3),
        (Precision::U16, 1e-4),
        (Precision::F32, 5e-5),
    ];
    for (seed, (precision, share)) in (0..24).zip(precisions.into_iter().cycle()) {
        let rig = random::rig(seed, ALL_SCALES[seed as usize % 3]);
        check_frames(&rig, Options::new().precision(precision).textures(Container::Ktx2), share);
        check_frames(&rig, Options::new().precision(Precision::U8).max_texture_size(128), 2e-2);
    }
}

#[test]
fn the_pose_pass_interpolates_blends_and_layers_as_authored() {
    for (seed, scales) in (0..80).zip([Scales::Uniform, Scales::Stretched].into_iter().cycle()) {
        let (rig, random) = (random::rig(seed, scales), &mut Rng::with_seed(seed));
        let bake = rig.bake(&settings(json!({"fps": 30, "masks": {"limb": "j1"}})));
        let times = [0, 1, 2].map(|clip| random.f64() * bake.clips()[clip].duration());
        let [a, b, c] = [0, 1, 2].map(|clip| Track::still(&bake.clips()[clip], times[clip]));
        let mut locals = rig.locals(0, times[0]);
        assert_matches(&bake, &pose(&bake, &Playback::new(a), 0.0), &rig, &locals, 3e-4);
        let blend = Playback::new(a).blend(b, 0.3);
        locals = locals.mix(&rig.locals(1, times[1]), 0.3, |_| true);
        assert_matches(&bake, &pose(&bake, &blend, 0.0), &rig, &locals, 3e-4);
        let masked = rig.targets.is_empty();
        let in_limb = |joint: usize| {
            std::iter::successors(Some(joint), |&joint| rig.joints[joint].parent)
                .any(|joint| joint == 1)
        };
        locals = locals.mix(&rig.locals(2, times[2]), 0.75, |joint| !masked || in_limb(joint));
        let layered = blend.layer(c, bake.mask("limb").filter(|_| masked), 0.75);
        assert_matches(&bake, &pose(&bake, &layered, 0.0), &rig, &locals, 3e-4);
    }
}

#[test]
fn no_vertex_leaves_its_bounds() {
    for (seed, scales) in (0..120).zip(ALL_SCALES.into_iter().cycle()) {
        let random = &mut Rng::with_seed(seed);
        let mut choices = json!({"fps": random.u32(2..40), "precision": (["u16", "u8"][random.usize(..2)]), "root_motion": "1"});
        if seed % 4 == 3 {
            choices["mode"] = json!("vertex");
        } else {
            choices["masks"] = json!({"limb": "j1"});
        }
        random::check_bounds(&random::rig(seed, scales).bake(&settings(choices)), seed);
    }
}

#[test]
fn frame_bounds_are_tight_and_inside_the_clips() {
    let bake = crate::common::bake_file("samples/hero.glb", &Options::new());
    let diagonal = |low: [f32; 3], high: [f32; 3]| Vec3::from(low).distance(high.into());
    for clip in bake.clips() {
        let (bounds, points) = (
            bake.bounds(&Playback::new(Track::still(clip, 0.1)), 0.0),
            positions(&bake, &still(&bake, clip.name(), 0.1)),
        );
        let [low, high] =
            [Vec3::min, Vec3::max].map(|pick| points.iter().copied().reduce(pick).unwrap().into());
        assert!(diagonal(bounds.low, bounds.high) < 1.35 * diagonal(low, high));
        let union = clip.bounds().union(bounds);
        assert!(
            (diagonal(union.low, union.high) - diagonal(clip.bounds().low, clip.bounds().high))
                .abs()
                < 1e-5
        );
    }
}

#[test]
fn tangents_stay_perpendicular_to_normals() {
    for (seed, mode) in (0..20).zip([Mode::Bone, Mode::Vertex].into_iter().cycle()) {
        let bake = random::rig(seed, Scales::Stretched).bake(&Options::new().mode(mode));
        for vertex in vertices(&bake, &still(&bake, "0", 0.02)) {
            assert!(vertex.normal.is_normalized() && vertex.tangent.truncate().is_normalized());
            assert!(vertex.normal.dot(vertex.tangent.truncate()).abs() < 1e-4);
        }
    }
}
