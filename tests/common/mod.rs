//! What the test programs share. Each uses a different part of it.
#![allow(dead_code)]

pub mod cli;
pub mod poses;
pub mod random;
pub mod rig;

use animbake::{Bake, Pose};
use glam::Vec3;

/// The first character's posed positions, by vertex id.
pub fn positions(bake: &Bake, pose: &Pose) -> Vec<Vec3> {
    vertices(bake, pose).into_iter().map(|vertex| vertex.position).collect()
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Posed {
    pub position: Vec3,
    pub normal: Vec3,
    pub tangent: glam::Vec4,
}

/// The first character's posed vertices, by id.
pub fn vertices(bake: &Bake, pose: &Pose) -> Vec<Posed> {
    let ids = bake.characters()[0].ids();
    let mut all = (vec![[0.0; 3]; ids.len()], vec![[0.0; 3]; ids.len()], vec![[0.0; 4]; ids.len()]);
    bake.skin(pose, 0, &mut all.0, &mut all.1, &mut all.2).unwrap();
    let mut by_id = vec![Posed::default(); ids.len()];
    for (index, &id) in ids.iter().enumerate() {
        by_id[id as usize] = Posed {
            position: all.0[index].into(),
            normal: all.1[index].into(),
            tangent: all.2[index].into(),
        };
    }
    by_id
}

/// The pose pass's pose.
pub fn pose(bake: &Bake, playback: &animbake::Playback, time: f64) -> Pose {
    let mut pose = Pose::new();
    bake.pose(playback, time, &mut pose);
    pose
}

/// The pose pass's pose at a time in a clip.
pub fn still(bake: &Bake, clip: &str, time: f64) -> Pose {
    pose(
        bake,
        &animbake::Playback::new(animbake::Track::still(bake.clip(clip).unwrap(), time)),
        0.0,
    )
}

#[track_caller]
pub fn assert_near(found: impl Into<Vec3>, expected: impl Into<Vec3>, tolerance: f32) {
    let (found, expected) = (found.into(), expected.into());
    assert!(
        found.distance(expected) <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}

/// Bakes a file, and loads the result back from its files' bytes.
pub fn bake_file(path: impl AsRef<std::path::Path>, options: &animbake::Options) -> Bake {
    let baked = animbake::bake(&animbake::Model::open(path).unwrap(), options).unwrap();
    Bake::from_bytes(&baked.files().collect::<Vec<_>>()).unwrap()
}

pub fn settings(json: serde_json::Value) -> animbake::Options {
    animbake::Options::from_json(&json.to_string()).unwrap()
}

/// A GLB file's JSON.
pub fn document(glb: &[u8]) -> serde_json::Value {
    serde_json::from_slice(
        &glb[20..][..u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize],
    )
    .unwrap()
}

/// Each triangle's vertex ids, from its lowest, in order.
pub fn triangles(bake: &Bake, level: usize) -> Vec<[u32; 3]> {
    let mesh = &bake.characters()[0];
    let indices =
        mesh.lods()[level].primitives.iter().flat_map(|primitive| primitive.indices.clone());
    let ids: Vec<u32> =
        indices.map(|at| mesh.ids()[mesh.indices()[at as usize] as usize]).collect();
    let mut all: Vec<_> = ids
        .as_chunks()
        .0
        .iter()
        .map(|&[a, b, c]| [a, b, c].min([b, c, a]).min([c, a, b]))
        .collect();
    all.sort();
    all
}
