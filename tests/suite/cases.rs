//! The files of `tests/cases/good`: their expected poses, and the trait that each is there for.

use std::path::Path;

use animbake::{Baked, Mode, Model, Options, Pose, Repeat};
use glam::Vec3;

use crate::common::poses::{Poses, models};
use crate::common::{assert_near, bake_file, positions, still, vertices};

fn baked_with(case: &str, options: Options) -> Baked {
    let extension = if case == "windows-saved" { "GLTF" } else { "glb" };
    animbake::bake(&Model::open(format!("tests/cases/good/{case}.{extension}")).unwrap(), &options)
        .unwrap()
}

fn baked(case: &str) -> Baked {
    baked_with(case, Options::new().fps(30.0))
}

#[track_caller]
fn assert_one_warning(baked: &Baked, phrase: &str) {
    assert!(matches!(baked.warnings(), [only] if only.contains(phrase)), "{:?}", baked.warnings());
}

#[test]
fn every_case_matches_its_poses_in_both_modes() {
    let models = models(Path::new("tests/cases/good"));
    assert_eq!(models.len(), 20);
    for model in models {
        let poses = Poses::of(&model);
        let bake = bake_file(&model, &Options::new().fps(30.0));
        poses.check(&bake);
        assert!((bake.size() / poses.size - 1.0).abs() < 1e-5);
        assert!(
            bake.textures()
                .into_iter()
                .flatten()
                .all(|texture| texture.width().max(texture.height()) <= 4096)
        );
        poses.check_frames(&bake_file(&model, &Options::new().fps(30.0).mode(Mode::Vertex)));
    }
}

#[test]
fn a_late_first_key_is_held_and_can_be_trimmed() {
    let held = baked("late-first-key");
    assert_one_warning(&held, "--trim");
    let trimmed = baked_with("late-first-key", Options::new().trim(true));
    assert_eq!(trimmed.warnings(), [""; 0]);
    let [held, trimmed] = [held, trimmed].map(|baked| baked.bake().clips()[0].duration());
    assert!((held - trimmed - 5.0 / 24.0).abs() < 1e-6);
}

#[test]
fn an_odd_duration_is_kept_exactly() {
    let bake = baked("odd-duration").into_bake();
    assert_eq!((bake.clips()[0].duration(), bake.clips()[0].rows()), (f64::from(1.01f32), 32));
}

#[test]
fn a_zero_length_clip_is_one_row() {
    let bake = baked("neighbour-clips").into_bake();
    assert_eq!((bake.clips()[2].duration(), bake.clips()[2].rows()), (0.0, 1));
}

#[test]
fn two_skins_share_their_three_columns() {
    assert_eq!(baked("two-skins").bake().textures()[0].unwrap().width(), 3);
}

#[test]
fn loose_weights_get_one_warning() {
    assert_one_warning(&baked("loose-weights"), "normalised");
}

#[test]
fn a_mirrored_prop_faces_outwards_and_needs_no_stretch() {
    let bake = baked("mirrored-prop").into_bake();
    assert!(bake.textures()[3].is_none());
    let (mesh, posed) = (&bake.characters()[0], positions(&bake, &still(&bake, "Bend", 0.5)));
    // The props are the last two sets of twelve vertices, and each is a closed solid.
    let volume = |first: u32| {
        let faces = mesh
            .indices()
            .chunks(3)
            .map(|face| [0, 1, 2].map(|corner| mesh.ids()[face[corner] as usize]));
        let own = faces.filter(|face| (first..first + 12).contains(&face[0]));
        own.map(|face| face.map(|id| posed[id as usize]))
            .map(|[a, b, c]| a.dot(b.cross(c)) / 6.0)
            .sum::<f32>()
    };
    assert!(volume(54) > 0.0 && (volume(66) / volume(54) - 1.0).abs() < 1e-2);
}

#[test]
fn shear_and_zero_scale_give_unit_normals() {
    for case in ["shear", "zero-scale"] {
        let bake = baked(case).into_bake();
        for time in [0.0, 0.01, 0.5, 1.0] {
            let posed = vertices(&bake, &still(&bake, bake.clips()[0].name(), time));
            assert!(
                posed
                    .iter()
                    .all(|vertex| vertex.position.is_finite() && vertex.normal.is_normalized())
            );
        }
    }
}

#[test]
fn with_stretch_the_pose_pass_is_no_worse_than_the_direct_path() {
    let error = baked("shear").bake().error().clone();
    assert!(error.pose_pass.between.millimetres <= error.direct.between.millimetres);
}

#[test]
fn a_stepped_pose_holds_between_frames() {
    let bake = baked("stepped").into_bake();
    let at = |time: f64| {
        let mut pose = Pose::new();
        bake.sample(&bake.clips()[0], time, Repeat::Once, &mut pose);
        positions(&bake, &pose)
    };
    for frame in (0..30).map(f64::from) {
        assert_eq!(at(frame / 30.0), at((frame + 0.9) / 30.0));
    }
    assert_ne!(at(0.0), at(0.8));
}

#[test]
fn far_travel_is_warned_about_and_root_motion_mends_it() {
    let plain = baked("far-travel");
    assert_one_warning(&plain, "--root-motion");
    let mended = baked_with("far-travel", Options::new().root_motion(["Travel"]));
    assert_eq!(mended.warnings(), [""; 0]);
    let error = |baked: &Baked, clip: usize| {
        baked.bake().clips()[clip].error().direct.frames.millimetres / 1000.0 / baked.bake().size()
    };
    assert!(error(&plain, 0) < 3e-5 && error(&plain, 1) > 1e-4 && error(&mended, 1) < 3e-5);
}

#[test]
fn a_material_channel_is_skipped_with_a_warning() {
    assert_one_warning(&baked("material-channel"), "/materials/0/");
}

#[test]
fn a_lost_image_is_a_warning() {
    assert_one_warning(&baked("windows-saved"), "lost.png");
}

#[test]
fn clip_names_are_unique_and_never_reach_the_shader() {
    let baked = baked("clip-names");
    let names: Vec<&str> = baked.bake().clips().iter().map(|clip| clip.name()).collect();
    assert_eq!(
        names,
        [
            "clip_0",
            "Walk",
            "Walk_2",
            "walk",
            "走る",
            "../up",
            "Rig|Take 001",
            "fn",
            "*/ </script>\n\"",
            "2"
        ]
    );
    assert!(
        baked.files().any(|file| file == ("animbake.wgsl", animbake::shader::SAMPLER.as_bytes()))
    );
}

#[test]
fn an_armatures_scale_and_turn_leave_the_static_mesh_at_its_rest_pose() {
    let bake = baked("armature-scale").into_bake();
    let points = bake.characters()[0].positions().iter().map(|&point| Vec3::from(point));
    let diagonal = points.clone().reduce(Vec3::max).unwrap() - points.reduce(Vec3::min).unwrap();
    assert_near(
        [diagonal.length(), 0.0, 0.0],
        [Poses::of(Path::new("tests/cases/good/armature-scale.glb")).size, 0.0, 0.0],
        1e-5,
    );
}
