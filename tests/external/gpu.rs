//! Holds the shaders to the CPU player, and to the expected poses.

use std::path::Path;

use animbake::{Bake, Pose, Repeat};
use glam::{Vec3, Vec4};
use libtest_mimic::Trial;
use serde_json::{Value, json};

use crate::common::poses::{Poses, models};
use crate::common::random::{self, ALL_SCALES, Scales};
use crate::common::{self, Posed, assert_near, bake_file, settings};
use crate::needs::{Need, corpus, node, trial};
use crate::probe::{self, Answer, Function, Query};

const THIRTY_DAYS: f64 = 30.0 * 86_400.0;

pub fn trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    let mut add = |name: &str, test: Box<dyn FnOnce() + Send>| {
        trials.push(trial(format!("gpu::{name}"), &[Need::Gpu], test))
    };
    for precision in ["u16", "u8", "f16", "f32"] {
        for mode in ["bone", "vertex"] {
            add(
                &format!("matches_the_player::{mode}_{precision}"),
                Box::new(move || random_rigs(mode, precision)),
            );
        }
    }
    add("matches_the_player_across_bands", Box::new(bands));
    add("matches_the_player_on_stepped_and_large_rigs", Box::new(special_cases));
    add("keeps_its_phase_for_thirty_days", Box::new(thirty_days));
    add("matches_the_cases", Box::new(|| expected_poses(Path::new("tests/cases/good"))));
    trials.push(trial("gpu::matches_the_corpus", &[Need::Gpu, Need::Corpus], || {
        expected_poses(&corpus(""))
    }));
    trials.push(trial(
        "gpu::compiles_in_a_browsers_webgpu",
        &[Need::NodeModules, Need::Program("chromium")],
        browser,
    ));
    trials
}

/// A browser's WGSL compiler is stricter than wgpu's.
fn browser() {
    let folder = tempfile::tempdir().unwrap();
    let files = ["pose_pass.wgsl", "probe.wgsl"].map(|name| folder.path().join(name));
    std::fs::write(&files[0], animbake::shader::POSE_PASS).unwrap();
    std::fs::write(&files[1], probe::source()).unwrap();
    common::cli::Run::of(node("webgpu.mjs").args(files)).ok();
}

fn random_bake(seed: u64, scales: Scales, mut choices: Value) -> Bake {
    let events = json!([{"name": "0", "time": 0}, {"name": "1", "time": 0.01}, {"name": "2", "time": 1.0 / 30.0}]);
    choices["clips"] =
        json!([{"source": "*", "events": events}, {"source": "1", "root_motion": true}]);
    (choices["fps"], choices["root_joint"]) = (json!(30), json!("j0"));
    if choices["mode"] != "vertex" {
        choices["masks"] = json!({"a": "j0", "b": "j1"});
    }
    random::rig(seed, scales).bake(&settings(choices))
}

fn random_rigs(mode: &str, precision: &str) {
    for (seed, scales) in (0..6).zip(ALL_SCALES.into_iter().cycle()) {
        let bake = random_bake(
            seed,
            scales,
            json!({"mode": mode, "precision": precision, "textures": "ktx2"}),
        );
        assert_eq!(bake.textures()[3].is_some(), mode == "bone" && scales != Scales::Uniform);
        compare(&bake, 7.3, scales != Scales::Collapsing);
    }
}

fn bands() {
    for (mode, most) in [("bone", 48), ("vertex", 64)] {
        let mut rig = random::rig(3, Scales::Stretched);
        rig.targets.clear();
        rig.clips.iter_mut().for_each(|(_, channels)| {
            channels.retain(|channel| channel.drives != common::rig::Drives::Weights)
        });
        let fps = 70.0
            / rig
                .bake(&animbake::Options::new())
                .clips()
                .iter()
                .map(|clip| clip.duration())
                .sum::<f64>();
        let bake = rig.bake(&settings(json!({"mode": mode, "fps": fps, "max_texture_size": most})));
        let (positions, rows) =
            (bake.textures()[0].unwrap(), bake.clips().iter().map(|clip| clip.rows()).sum::<u32>());
        assert!(rows > most && positions.height() <= most && positions.width() <= most);
        compare(&bake, 1.0, true);
    }
}

fn special_cases() {
    for case in ["stepped", "many-joints", "zero-scale", "neighbour-clips", "long-clip"] {
        compare(
            &bake_file(format!("tests/cases/good/{case}.glb"), &settings(json!({"fps": 30}))),
            2.0,
            false,
        );
    }
}

/// The fingertip moves a metre a second, so its distance from where it should be is the time lost.
fn thirty_days() {
    use common::rig::{Drives, arm, keyed};
    let slide = keyed(0, Drives::Translation, &[(0.0, [0.0; 3]), (7.25, [7.25, 0.0, 0.0])]);
    let bake = arm(&[("slide", vec![slide])]).bake(&settings(json!({})));
    let playback =
        animbake::Playback::new(animbake::Track::new(&bake.clips()[0]).speed(1.1).start(0.25));
    let query = Query { playback, since: 0.0, sample: (0, 0.0, Repeat::Loop), joint: 0 };
    // 1.1 · 2,592,000.5 s is 393,268 laps of 7.25 s, and 7.55 s: 0.3 s into another.
    let answer = &probe::run(&bake, &[query], THIRTY_DAYS + 0.75)[0];
    for function in [Function::Skin, Function::Direct] {
        assert_near(answer.vertices(function)[0].position, [2.3, 0.0, 0.0], 2e-4);
    }
    compare(&random_bake(1, Scales::Uniform, json!({})), THIRTY_DAYS, true);
}

fn expected_poses(folder: &Path) {
    let models = models(folder);
    assert!(!models.is_empty());
    for model in models {
        let (bake, poses) = (bake_file(&model, &settings(json!({"fps": 30}))), Poses::of(&model));
        let query =
            |playback| Query { playback, since: 0.0, sample: (0, 0.0, Repeat::Once), joint: 0 };
        let queries: Vec<Query> = poses.all().map(|entry| query(entry.playback(&bake))).collect();
        for (index, (entry, answer)) in
            poses.all().zip(probe::run(&bake, &queries, 0.0)).enumerate()
        {
            let functions = if index < poses.frames.len() {
                &[Function::Skin, Function::Direct][..]
            } else {
                &[Function::Skin]
            };
            for &function in functions {
                entry.check(&Vec::from_iter(
                    answer.vertices(function).iter().map(|vertex| vertex.position),
                ));
            }
        }
    }
}

/// Where a matrix is near singular its normals are rounding noise, so `directions` leaves them out.
fn compare(bake: &Bake, time: f64, directions: bool) {
    let random = &mut fastrand::Rng::with_seed(5);
    let queries = (0..40).map(|index| {
        let started = if index % 4 == 0 { 0.0 } else { time };
        let playback = random::playback(random, bake, started);
        let sample = (
            playback.clip(),
            random.f32() * 3.0 - 1.0,
            [Repeat::Loop, Repeat::Once, Repeat::PingPong][index % 3],
        );
        Query {
            playback,
            since: time - random.f64(),
            sample,
            joint: random.usize(..bake.joints().len().max(1)),
        }
    });
    let queries: Vec<Query> = queries.collect();
    for (query, answer) in queries.iter().zip(probe::run(bake, &queries, time)) {
        let mut poses = [(); 4].map(|()| Pose::new());
        bake.pose(&query.playback, time, &mut poses[0]);
        bake.sample(
            &bake.clips()[query.sample.0],
            query.sample.1.into(),
            query.sample.2,
            &mut poses[1],
        );
        bake.direct(&query.playback, time, &mut poses[2]);
        bake.direct(&query.playback, time - 0.75, &mut poses[3]);
        for (function, pose) in
            [Function::Skin, Function::Sample, Function::Direct, Function::Earlier]
                .into_iter()
                .zip(&poses)
        {
            compare_vertices(
                &answer.vertices(function),
                &common::vertices(bake, pose),
                1e-4 * bake.size(),
                directions,
            );
        }
        compare_instance(bake, query, time, &answer, [&poses[0], &poses[2]]);
    }
}

fn compare_vertices(gpu: &[Posed], cpu: &[Posed], tolerance: f32, directions: bool) {
    for (gpu, cpu) in gpu.iter().zip(cpu) {
        assert_near(gpu.position, cpu.position, tolerance);
        assert!(gpu.normal.is_normalized() && gpu.tangent.is_finite());
        if directions {
            assert_near(gpu.normal, cpu.normal, 5e-3);
            assert!(gpu.tangent.abs_diff_eq(cpu.tangent, 5e-3), "{gpu:?} {cpu:?}");
        }
    }
}

fn compare_instance(
    bake: &Bake,
    query: &Query,
    time: f64,
    Answer(out): &Answer,
    poses: [&Pose; 2],
) {
    let (playback, tolerance) = (&query.playback, 1e-4 * bake.size());
    let (bounds, motion) =
        (bake.bounds(playback, time), bake.root_motion(playback, query.since, time));
    assert_near(out[0].truncate(), bounds.low, tolerance);
    assert_near(out[1].truncate(), bounds.high, tolerance);
    assert_eq!(out[0].w == 1.0, playback.finished(time));
    assert!(
        out[2].abs_diff_eq(Vec3::from(motion.translation).extend(motion.yaw), 1e-3),
        "{} {motion:?}",
        out[2]
    );
    let events = bake.clips()[query.sample.0].events();
    let count = |index| {
        bake.events(playback, query.since, time)
            .filter(|event| events.get(index).is_some_and(|own| std::ptr::eq(own, *event)))
            .count()
    };
    assert_eq!(out[3], Vec4::from([0, 1, 2, 3].map(|index| count(index) as f32)));
    for (columns, pose) in out[4..12].chunks(4).zip(poses) {
        let socket = bake.socket(pose, query.joint).into_iter().flatten();
        columns
            .iter()
            .zip(socket)
            .for_each(|(gpu, cpu)| assert_near(gpu.truncate(), cpu, tolerance));
    }
}
