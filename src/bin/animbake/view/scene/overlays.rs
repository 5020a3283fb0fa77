//! What the preview draws over a character: its skeleton, its bounds and heat maps.

use animbake::{Bake, Bounds, Character, Pose};
use glam::{BVec3, Vec3};

use super::fit::corners;
use super::troupe::Troupe;
use crate::view::render::Line;

const BONE: [f32; 3] = [1.0, 0.75, 0.05];
const JOINT: [f32; 3] = [1.0; 3];
const SOCKET: [f32; 3] = [1.0, 0.05, 0.8];
pub const FRAME_BOX: [f32; 3] = [0.05, 1.0, 0.3];
pub const CLIP_BOX: [f32; 3] = [0.1, 0.45, 1.0];

#[derive(Clone, Copy, PartialEq)]
pub enum Heat {
    /// A joint's weight on each vertex.
    Joint(usize),
    /// How far a morph target moves each vertex, against the furthest that it moves any.
    Morph(usize),
}

impl Heat {
    /// Vertex colours in the form that `crowd.wgsl` takes as a heat map.
    pub fn colors(self, bake: &Bake, mesh: &Character) -> Vec<[f32; 4]> {
        let value = |&id: &u32| match self {
            Self::Joint(joint) => {
                bake.influences(id).find(|found| found.0 == joint).map(|found| found.1)
            }
            Self::Morph(target) => bake
                .morph_deltas(id)
                .find(|found| found.0 == target)
                .map(|found| Vec3::from(found.1).length()),
        };
        let values: Vec<f32> = mesh.ids().iter().map(|id| value(id).unwrap_or(0.0)).collect();
        let hottest = match self {
            Self::Joint(_) => 1.0,
            Self::Morph(_) => values.iter().copied().fold(f32::MIN_POSITIVE, f32::max),
        };
        values.iter().map(|value| [value / hottest, 0.0, 0.0, -1.0]).collect()
    }

    pub fn describe(self, bake: &Bake) -> String {
        match self {
            Self::Joint(joint) => format!("weights of {}", bake.joints()[joint].name()),
            Self::Morph(target) => format!("reach of {}", bake.morph_targets()[target].name()),
        }
    }
}

/// A line from each joint to its parent, then a dot on each joint.
pub fn skeleton(troupe: &Troupe, pose: &Pose) -> Vec<Line> {
    let place = |joint| {
        let origin = troupe.bake.socket(pose, joint).map_or([0.0; 3], |matrix| matrix[3]);
        troupe.fit.apply(origin.into())
    };
    let joints = || troupe.bake.joints().iter().enumerate();
    let bones = joints().filter_map(|(index, joint)| {
        Some(Line::new([joint.parent()?, index].map(place), BONE, 2.5))
    });
    let dots = joints().map(|(index, joint)| {
        Line::new([place(index); 2], if joint.is_socket() { SOCKET } else { JOINT }, 6.0)
    });
    bones.chain(dots).collect()
}

pub fn box_edges(troupe: &Troupe, bounds: Bounds, color: [f32; 3]) -> impl Iterator<Item = Line> {
    let [low, high] = corners(bounds).map(|corner| troupe.fit.apply(corner));
    let corner =
        move |bits: u32| Vec3::select(BVec3::from([1, 2, 4].map(|bit| bits & bit != 0)), high, low);
    let edges = (0..8).flat_map(|start| [1, 2, 4].map(|axis| [start, start | axis]));
    edges
        .filter(|[start, end]| start != end)
        .map(move |ends| Line::new(ends.map(corner), color, 2.0))
}
