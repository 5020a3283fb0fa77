//! Holds a bake to a model's `.poses.json`, which an independent poser wrote.

use std::path::{Path, PathBuf};

use animbake::{Bake, Playback, Pose, Track};
use glam::Vec3;
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Poses {
    pub size: f32,
    pub frames: Vec<Entry>,
    #[serde(default)]
    pub between: Vec<Entry>,
    #[serde(default)]
    pub blends: Vec<Entry>,
}

#[derive(Deserialize)]
pub struct Entry {
    pub clip: usize,
    pub time: f64,
    blend: Option<usize>,
    #[serde(default)]
    blend_time: f64,
    #[serde(default)]
    weight: f32,
    pub tolerance: f32,
    pub positions: Vec<[f32; 3]>,
}

impl Poses {
    pub fn of(model: &Path) -> Self {
        serde_json::from_slice(&std::fs::read(model.with_extension("poses.json")).unwrap()).unwrap()
    }

    pub fn all(&self) -> impl Iterator<Item = &Entry> {
        self.frames.iter().chain(&self.between).chain(&self.blends)
    }

    /// Checks every entry on the pose pass, and the frames on the direct path too.
    pub fn check(&self, bake: &Bake) {
        for entry in self.all() {
            entry.check(&super::positions(bake, &super::pose(bake, &entry.playback(bake), 0.0)));
        }
        self.check_frames(bake);
    }

    pub fn check_frames(&self, bake: &Bake) {
        assert!(!self.frames.is_empty());
        let mut pose = Pose::new();
        for entry in &self.frames {
            bake.direct(&entry.playback(bake), 0.0, &mut pose);
            entry.check(&super::positions(bake, &pose));
        }
    }
}

impl Entry {
    pub fn playback(&self, bake: &Bake) -> Playback {
        let first = Playback::new(Track::still(&bake.clips()[self.clip], self.time));
        self.blend.map_or(first, |clip| {
            first.blend(Track::still(&bake.clips()[clip], self.blend_time), self.weight)
        })
    }

    pub fn check(&self, posed: &[Vec3]) {
        for &expected in &self.positions {
            let gap = posed
                .iter()
                .map(|found| found.distance(expected.into()))
                .fold(f32::INFINITY, f32::min);
            assert!(
                gap <= self.tolerance,
                "clip {} at {} s: {expected:?} is {gap} off, over {}",
                self.clip,
                self.time,
                self.tolerance
            );
        }
    }
}

/// The models in and below a folder that have expected poses.
pub fn models(folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for path in std::fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()) {
        let is_gltf = path.extension().is_some_and(|kind| {
            kind.eq_ignore_ascii_case("glb") || kind.eq_ignore_ascii_case("gltf")
        });
        if path.is_dir() {
            found.extend(models(&path));
        } else if is_gltf && path.with_extension("poses.json").exists() {
            found.push(path);
        }
    }
    found.sort();
    found
}
