//! Other people's models, against their expected poses and the project's stated figures.

use std::path::{Path, PathBuf};

use animbake::{Bake, Mode, Model, Options, Playback, Pose, Tolerance, Track, VerifyOptions};
use glam::Vec3;
use libtest_mimic::Trial;

use crate::common::cli::Run;
use crate::common::poses::{Poses, models};
use crate::common::{assert_near, bake_file, document, positions, still};
use crate::needs::{Need, corpus, node, trial};

pub fn trials() -> Vec<Trial> {
    let tests: [(&str, fn()); 9] = [
        ("every_model_matches_its_poses", every_model_matches_its_poses),
        ("fox_and_the_morph_models_match_in_vertex_mode", vertex_mode),
        ("fbx_files_match_blenders_boxes", fbx_boxes),
        ("separate_clips_keep_the_characters_size", separate_clips),
        ("knight_is_small_and_shares_its_textures_with_mage", knight_and_mage),
        ("knights_positions_compress", knight_compressed),
        ("the_robot_is_exact_at_its_keyed_rate", keyed_rate),
        ("the_error_limit_holds_at_random_times", error_limit),
        ("no_vertex_leaves_its_bounds", bounds),
    ];
    let mut trials: Vec<Trial> =
        tests.map(|(name, test)| trial(format!("corpus::{name}"), &[Need::Corpus], test)).into();
    trials.push(trial("corpus::meshes_are_valid_gltf", &[Need::Corpus, Need::NodeModules], || {
        validate(models(&corpus("")).into_iter().chain(fbx_characters()))
    }));
    trials.push(trial("cases::meshes_are_valid_gltf", &[Need::NodeModules], || {
        validate(models("tests/cases/good".as_ref()).into_iter().chain(["samples/hero.glb".into()]))
    }));
    trials
}

fn at_30() -> Options {
    Options::new().fps(30.0)
}

fn fbx_characters() -> [PathBuf; 3] {
    ["blender_sausage", "maya_kenney_character", "ozz_arnaud"]
        .map(|name| corpus(&format!("fbx/{name}.fbx")))
}

fn every_model_matches_its_poses() {
    let models = models(&corpus(""));
    assert!(!models.is_empty());
    for path in models {
        println!("{}", path.display());
        let bake = bake_file(&path, &at_30());
        Poses::of(&path).check(&bake);
        let whole = animbake::verify(&Model::open(&path).unwrap(), &bake, &VerifyOptions::new())
            .unwrap()
            .error;
        assert!(whole.direct.frames.millimetres <= 0.1 * bake.size());
        for (whole, quick) in
            [(&whole.direct, &bake.error().direct), (&whole.pose_pass, &bake.error().pose_pass)]
        {
            assert!(
                whole.frames.millimetres <= 2.0 * quick.frames.millimetres
                    && whole.between.millimetres <= 2.0 * quick.between.millimetres
            );
        }
    }
}

fn vertex_mode() {
    let names = [
        "Fox.glb",
        "RobotExpressive.glb",
        "AnimatedMorphCube.gltf",
        "MorphStressTest.gltf",
        "SimpleMorph.gltf",
    ];
    for name in names {
        let path = models(&corpus("")).into_iter().find(|path| path.ends_with(name)).unwrap();
        Poses::of(&path).check_frames(&bake_file(&path, &at_30().mode(Mode::Vertex)));
    }
}

fn corners(points: &[Vec3]) -> [Vec3; 2] {
    [Vec3::min, Vec3::max].map(|pick| points.iter().copied().reduce(pick).unwrap())
}

fn fbx_boxes() {
    let boxes = [
        [[-0.9375, 0.0911, -1.0], [1.0, 6.0, 0.9375]],
        [[-0.7478, 0.0008, -1.0284], [0.6152, 3.6274, 1.1]],
    ];
    for (path, expected) in fbx_characters().into_iter().zip(boxes) {
        let bake = bake_file(path, &Options::new());
        let found = corners(&positions(&bake, &still(&bake, bake.clips()[0].name(), 0.0)));
        // The boxes are given to four decimals.
        found
            .into_iter()
            .zip(expected)
            .for_each(|(found, expected)| assert_near(found, expected, 1e-4 * bake.size() + 1e-4));
    }
}

fn separate_clips() {
    for (model, library, walk) in [
        ("split/fox-dog.glb", "split/fox-animations.glb", "Walk"),
        ("fbx/ozz_arnaud.fbx", "fbx/ozz_walk.fbx", "walk"),
    ] {
        let bake = bake_file(corpus(model), &Options::new().clips_from([corpus(library)]));
        let [low, high] = corners(&Vec::from_iter(
            bake.characters()[0].positions().iter().map(|&point| Vec3::from(point)),
        ));
        let [start, later] = [0.0, 0.3].map(|time| positions(&bake, &still(&bake, walk, time)));
        assert!(start.iter().zip(&later).any(|(a, b)| a.distance(*b) > 0.05 * bake.size()));
        let ([feet, head], height) = (corners(&later), high.y - low.y);
        assert!(
            (feet.y - low.y).abs() < 0.06 * height && (head.y - high.y).abs() < 0.2 * height,
            "{model}: {feet} {head}"
        );
    }
}

fn joint_bytes(bake: &Bake) -> usize {
    [0, 1, 3]
        .into_iter()
        .filter_map(|slot| bake.textures()[slot])
        .map(|texture| texture.bytes().len())
        .sum()
}

fn knight_and_mage() {
    let models = ["Knight", "Mage"]
        .map(|name| Model::open(corpus(&format!("characters/{name}.glb"))).unwrap());
    let alone = animbake::bake(&models[0], &at_30()).unwrap().into_bake();
    assert_eq!(
        (alone.clips().len(), alone.joints().len(), alone.characters()[0].parts().len()),
        (76, 23, 15)
    );
    assert!(joint_bytes(&alone) as f64 * 6.5 <= 7_394_432.0);
    let shared = animbake::bake_shared(&models, &at_30()).unwrap().into_bake();
    assert!(joint_bytes(&shared) <= joint_bytes(&alone));
    for model in &models {
        assert!(
            animbake::verify(model, &shared, &VerifyOptions::new())
                .unwrap()
                .error
                .direct
                .frames
                .millimetres
                < 0.1 * shared.size()
        );
    }
}

fn knight_compressed() {
    let [plain, packed] = [at_30(), at_30().compress(true).position_bits(10)]
        .map(|options| bake_file(corpus("characters/Knight.glb"), &options));
    let (mesh, file) = (&packed.characters()[0], document(packed.characters()[0].glb()));
    let accessor =
        file["meshes"][0]["primitives"][0]["attributes"]["POSITION"].as_u64().unwrap() as usize;
    let view =
        &file["bufferViews"][file["accessors"][accessor]["bufferView"].as_u64().unwrap() as usize];
    let share = view["extensions"]["EXT_meshopt_compression"]["byteLength"].as_f64().unwrap()
        / size_of_val(mesh.positions()) as f64;
    let gaps = mesh.ids().iter().zip(mesh.positions()).map(|(&id, &at)| {
        Vec3::from(at).distance(plain.characters()[0].positions()[id as usize].into())
    });
    let mean = gaps.sum::<f32>() / mesh.ids().len() as f32 / plain.size();
    println!(
        "positions take {share:.3} of their float bytes, at a mean error of {mean:.5} of size"
    );
    assert!(share <= 0.28 && mean <= 0.0008);
    assert_eq!(crate::common::triangles(&packed, 0), crate::common::triangles(&plain, 0));
}

fn keyed_rate() {
    let bake = bake_file(corpus("characters/RobotExpressive.glb"), &Options::new());
    assert_eq!(bake.clip("Walking").unwrap().keyed_fps(), Some(24.0));
    assert!(bake.error().pose_pass.between.millimetres < 0.3 * bake.size(), "{:?}", bake.error());
}

/// The reference is a float bake of just the moment in question, where no interpolation enters.
fn error_limit() {
    for name in ["Fox.glb", "Stag.gltf", "spider-animations.glb"] {
        let model = Model::open(corpus("characters").join(name)).unwrap();
        let bake = animbake::bake(&model, &Options::new().max_error(Tolerance::Percent(0.5)))
            .unwrap()
            .into_bake();
        let mut random = fastrand::Rng::with_seed(1);
        let moments: Vec<_> = bake
            .clips()
            .iter()
            .cycle()
            .take(3000)
            .map(|clip| (clip, random.f64() * clip.duration()))
            .collect();
        let cuts = moments.iter().enumerate().map(|(index, (clip, time))| serde_json::json!({"source": clip.name(), "name": index.to_string(), "time": [time, time]}));
        let options = crate::common::settings(
            serde_json::json!({"precision": "f32", "textures": "ktx2", "clips": Vec::from_iter(cuts)}),
        );
        let (exact, mut pose) =
            (animbake::bake(&model, &options).unwrap().into_bake(), Pose::new());
        for (index, (clip, time)) in moments.into_iter().enumerate() {
            bake.direct(&Playback::new(Track::still(clip, time)), 0.0, &mut pose);
            let expected = positions(&exact, &still(&exact, &index.to_string(), 0.0));
            positions(&bake, &pose)
                .into_iter()
                .zip(expected)
                .for_each(|(found, expected)| assert_near(found, expected, 0.005 * bake.size()));
        }
    }
}

fn bounds() {
    for path in models(&corpus("characters")) {
        crate::common::random::check_bounds(&bake_file(path, &Options::new()), 1);
    }
}

fn validate(models: impl Iterator<Item = PathBuf>) {
    let (folder, mut validator) = (tempfile::tempdir().unwrap(), node("validate.mjs"));
    for model in models {
        for (suffix, options) in
            [("plain", at_30()), ("packed", at_30().compress(true).lods(1).atlas(true))]
        {
            let file = folder.path().join(
                Path::new(model.file_stem().unwrap()).with_extension(format!("{suffix}.glb")),
            );
            std::fs::write(&file, bake_file(&model, &options).characters()[0].glb()).unwrap();
            validator.arg(file);
        }
    }
    Run::of(&mut validator).ok();
}
