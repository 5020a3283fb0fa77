//! Bakes and a settings file of each released format version. They are never baked again:
//! `tests/frozen/README.md` says what they are.

use std::path::Path;

use animbake::{Bake, Model, Options, Playback, Repeat, Track, VerifyOptions};
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::common::{assert_near, bake_file, positions, still};

const V1: &str = "tests/frozen/v1";

/// Where the source has its vertices, root motion included.
#[derive(Serialize, Deserialize)]
struct Recorded {
    clip: String,
    time: f64,
    positions: Vec<[f32; 3]>,
}

fn check_poses(bake: &Bake, share: f32) {
    let recorded: Vec<Recorded> =
        serde_json::from_slice(&std::fs::read(Path::new(V1).join("poses.json")).unwrap()).unwrap();
    assert!(!recorded.is_empty());
    for Recorded { clip, time, positions: expected } in recorded {
        let motion = bake.root_motion(
            &Playback::new(Track::new(bake.clip(&clip).unwrap()).repeat(Repeat::Once)),
            0.0,
            time,
        );
        for (found, expected) in
            positions(bake, &still(bake, &clip, time)).into_iter().zip(expected)
        {
            assert_near(
                Quat::from_rotation_y(motion.yaw) * found + Vec3::from(motion.translation),
                expected,
                share * bake.size(),
            );
        }
    }
}

#[test]
fn version_1_bakes_pose_and_verify() {
    let model = Model::open(Path::new(V1).join("model.gltf")).unwrap();
    let kinds = [
        ("u16-png", 1e-4),
        ("u16-ktx2", 1e-4),
        ("u8-png", 2e-2),
        ("u8-ktx2", 2e-2),
        ("f16-ktx2", 2e-3),
        ("f32-ktx2", 5e-5),
    ];
    let names = ["bone", "vertex"]
        .into_iter()
        .flat_map(|mode| kinds.map(|(kind, share)| (format!("{mode}-{kind}"), share)));
    for (name, share) in names.chain([("compressed".into(), 1e-4)]) {
        let bake = Bake::open(Path::new(V1).join(name)).unwrap();
        check_poses(&bake, share);
        assert_eq!(bake.clips()[0].events()[0].name, "step");
        assert_eq!(animbake::verify(&model, &bake, &VerifyOptions::new()).unwrap().clips.len(), 2);
    }
}

#[test]
fn a_version_1_settings_file_with_every_key_bakes_the_same_poses() {
    let bake = bake_file(
        Path::new(V1).join("model.gltf"),
        &Options::open(Path::new(V1).join("settings.json")).unwrap(),
    );
    check_poses(&bake, 1e-4);
    assert!(bake.mask("limb").is_some() && bake.joints()[bake.joint("j1").unwrap()].is_socket());
    assert_eq!(
        (bake.characters()[0].variants(), bake.characters()[0].lods().len()),
        (&["other".to_owned()][..], 2)
    );
    assert_eq!(
        Vec::from_iter(bake.clips().iter().map(|clip| (clip.name(), clip.loops()))),
        [("0", true), ("1", false), ("cut", true), ("model", true)]
    );
}
