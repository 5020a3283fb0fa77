//! Stands a model of any size and offset on the ground, as large as a person.

use animbake::{Bake, Bounds, Clip, Playback, Pose, Repeat, Track};
use glam::Vec3;

const PERSON_HEIGHT: f32 = 1.8;

#[derive(Clone, Copy)]
pub struct Fit {
    /// The point of the model that stands on an instance's position.
    pub origin: Vec3,
    /// The world's metres for each of the model's.
    pub scale: f32,
    /// The standing character's width, height and length in the world.
    pub extent: Vec3,
}

pub fn corners(bounds: Bounds) -> [Vec3; 2] {
    [bounds.low.into(), bounds.high.into()]
}

pub fn first_frame(bake: &Bake, clip: &Clip) -> [Vec3; 2] {
    corners(bake.bounds(&Playback::new(Track::still(clip, 0.0)), 0.0))
}

/// The clip that shows best how the character stands: its plainest idle, or else its first.
pub fn resting_clip<'a>(clips: impl Iterator<Item = &'a Clip>) -> Option<&'a Clip> {
    clips.min_by_key(|clip| {
        let idle = clip.name().to_lowercase().contains("idle");
        (clip.duration() == 0.0, if idle { clip.name().len() } else { usize::MAX })
    })
}

/// The box around every character's vertices at some phases of a clip. Baked bounds are looser.
fn posed_box(bake: &Bake, clip: &Clip, phases: &[f64]) -> [Vec3; 2] {
    let (mut pose, mut points) = (Pose::new(), Vec::new());
    for phase in phases {
        bake.sample(clip, phase * clip.duration(), Repeat::Once, &mut pose);
        for (character, mesh) in bake.characters().iter().enumerate() {
            let mut positions = mesh.positions().to_vec();
            if bake.skin(&pose, character, &mut positions, &mut [], &mut []).is_ok() {
                points.extend(positions.into_iter().map(Vec3::from));
            }
        }
    }
    [Vec3::min, Vec3::max].map(|pick| points.iter().copied().reduce(pick).unwrap_or_default())
}

impl Fit {
    pub fn new(bake: &Bake) -> Self {
        let clip = resting_clip(bake.clips().iter()).unwrap_or(&bake.clips()[0]);
        let [low, high] = corners(clip.bounds());
        let travels = low.distance(high) > 3.0 * bake.size();
        let [low, high] = posed_box(bake, clip, if travels { &[0.0] } else { &[0.0, 0.3, 0.6] });
        let extent = high - low;
        let stature = extent.y.max(0.8 * extent.x.max(extent.z)).max(0.2 * bake.size());
        let scale = if stature > 1e-12 { PERSON_HEIGHT / stature } else { 1.0 };
        // A model that was made to stand on its origin keeps it, whatever sticks out.
        let base = (0.5 * (low + high)).with_y(low.y);
        let slack = Vec3::new(0.25, 0.08, 0.25) * stature;
        let origin = Vec3::select(base.abs().cmplt(slack), Vec3::ZERO, base);
        Self { origin, scale, extent: extent * scale }
    }

    /// From the model's space to the world, for an instance at the world's origin.
    pub fn apply(&self, point: Vec3) -> Vec3 {
        (point - self.origin) * self.scale
    }
}
