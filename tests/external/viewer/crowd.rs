//! Culling, draws, uploads and the benchmark.

use std::path::Path;

use libtest_mimic::Trial;

use super::shot::{HERO, MORPHING, Shot, bake};
use crate::common::cli::animbake;
use crate::needs::Need;

/// The size of `Frame` in `frame.wgsl`.
const CAMERA_AND_CLOCK_BYTES: u64 = 272;
const PLAYBACK_BYTES: u64 = 64;

pub fn trials() -> Vec<Trial> {
    named![&[Need::Gpu] =>
        culling_drops_no_visible_instance,
        draws_do_not_grow_with_the_count,
        a_frame_uploads_only_the_camera_the_clock_and_changed_clips,
        a_crowd_takes_both_paths_and_several_levels,
        some_wave_on_the_pose_pass,
        bakes_mix_in_one_crowd,
        root_motion_carries_the_crowd,
        the_benchmark_counts_each_way,
    ]
}

fn culling_drops_no_visible_instance() {
    let cameras = [
        "--distance 5 --pitch 4 --yaw 170 --draw-distance 6",
        "--distance 7 --pitch 90",
        "--distance 4 --pitch 35 --yaw -80 --target 3,0,-2",
    ];
    // Without changes every box is one frame's tight box; with them, half are in a crossfade.
    for (camera, change_every) in cameras.iter().zip([0.8, 0.0, 0.8]) {
        let flags = format!("--count 200 --time 3.3 --change-every {change_every} {camera}");
        let [culled, whole] = ["", "--no-cull"].map(|cull| Shot::hero(&format!("{flags} {cull}")));
        assert_eq!(whole.figure("visible"), 200);
        assert!((5..170).contains(&culled.figure("visible")), "{camera}: {}", culled.report);
        assert!(culled.figure("shadow_casters") < 200, "{camera}: {}", culled.report);
        assert_eq!(culled.differences(&whole), 0, "{camera}");
    }
}

fn draws_do_not_grow_with_the_count() {
    let [few, many] = [2, 100_000]
        .map(|count| Shot::hero(&format!("--count {count} --distance 6 --draw-distance 10")));
    assert!(many.figure("visible") > 20 * few.figure("visible"));
    assert_eq!(many.figure("draws"), few.figure("draws"));
}

fn a_frame_uploads_only_the_camera_the_clock_and_changed_clips() {
    let uploaded = |flags: &str| {
        Shot::hero(&format!("--time 1.0001 --distance 4 --draw-distance 2 {flags}"))
            .figure("uploaded_bytes")
    };
    assert_eq!(uploaded("--count 6000 --change-every 0"), CAMERA_AND_CLOCK_BYTES);
    // 6,000 changes in ten seconds are ten in a sixtieth of one.
    let busy = uploaded("--count 6000 --change-every 10");
    assert_eq!(busy, CAMERA_AND_CLOCK_BYTES + 10 * PLAYBACK_BYTES);
}

fn a_crowd_takes_both_paths_and_several_levels() {
    let shot = Shot::hero("--count 1500 --distance 6 --draw-distance 40");
    assert!((1..shot.figure("visible")).contains(&shot.figure("posed")), "{}", shot.report);
    let levels = shot.report["lods"].as_array().unwrap();
    assert!(levels[0] != 0 && levels[1..].iter().any(|count| count != 0), "{}", shot.report);
}

fn some_wave_on_the_pose_pass() {
    // An idle is too slow for the paths to differ in anything but the layer.
    let [layered, plain] =
        ["pose", "direct"].map(|path| Shot::hero(&format!("--count 20 --clip idle --path {path}")));
    assert!(layered.differences(&plain) > 50, "{}", layered.differences(&plain));
}

fn bakes_mix_in_one_crowd() {
    let other = bake("mixed", MORPHING);
    let shot = Shot::of(&[&HERO, &other], "--count 40 --no-cull --no-props --no-shadows --lod 0");
    let triangles = |folder: &Path| {
        let bake = animbake::Bake::open(folder).unwrap();
        let primitives = &bake.characters()[0].lods()[0].primitives;
        primitives.iter().map(|primitive| primitive.indices.len() as u64 / 3).sum::<u64>()
    };
    let (hero, other) = (triangles(&HERO), triangles(&other));
    let total = |heroes| heroes * hero + (40 - heroes) * other;
    assert!((1..40).any(|heroes| total(heroes) == shot.figure("triangles")), "{}", shot.report);
}

fn root_motion_carries_the_crowd() {
    let moved = |clip: &str| {
        let flags = format!("--count 2 --clip {clip} --change-every 0 --pitch 90 --no-props");
        let [before, after] = [0.0, 0.4].map(|time| Shot::hero(&format!("{flags} --time {time}")));
        before.differences(&after)
    };
    // The march is the walk with travel added.
    let (travelling, on_the_spot) = (moved("march"), moved("walk"));
    assert!(2 * travelling > 3 * on_the_spot, "{travelling} against {on_the_spot}");
}

fn the_benchmark_counts_each_way() {
    let line = "view {} --benchmark --count 50 --frames 1 --change-every 0 --size 64x64 --json";
    let report = animbake(line, &[&*HERO]).ok().json();
    let figures = |name: &str| [0, 1, 2].map(|way| report["ways"][way][name].as_u64().unwrap());
    // The hero has one material, and the ground is a draw too.
    assert_eq!(figures("draws"), [51, 2, 2]);
    let [baseline, direct, posed] = figures("uploaded_bytes");
    let palette_bytes = 16 * animbake::Bake::open(&*HERO).unwrap().palette_texels();
    assert!(baseline >= 50 * u64::from(palette_bytes));
    assert_eq!([direct, posed], [CAMERA_AND_CLOCK_BYTES; 2]);
    assert!(report["adapter"].is_string() && report["software"].is_boolean());
}
