//! The prop: a torch, gripped at the origin and pointing along +Y.

use std::f32::consts::TAU;

use glam::Vec3;

use super::model::Vertex;

const SIDES: usize = 5;
const WOOD: [f32; 4] = [0.2, 0.09, 0.035, 1.0];
const IRON: [f32; 4] = [0.06, 0.06, 0.07, 1.0];
// Far above one, so that the flame glows on its shaded side too.
const EMBER: [f32; 4] = [6.0, 1.3, 0.05, 1.0];
const FLAME: [f32; 4] = [6.0, 0.45, 0.02, 1.0];

/// Each ring's height and radius in metres, and the colour up to the next. It must stay within
/// `PROP_REACH` of `frame.wgsl`.
const PROFILE: [(f32, f32, [f32; 4]); 7] = [
    (-0.16, 0.0, WOOD),
    (-0.14, 0.018, WOOD),
    (0.34, 0.026, IRON),
    (0.43, 0.056, EMBER),
    (0.5, 0.074, FLAME),
    (0.58, 0.045, FLAME),
    (0.7, 0.0, FLAME),
];

/// Flat triangles, whose vertices' ids are the joints that hold them.
#[derive(Default)]
pub struct Torches {
    pub vertices: Vec<Vertex>,
    pub colors: Vec<[f32; 4]>,
}

impl Torches {
    pub fn new(sockets: &[usize]) -> Self {
        let mut torches = Self::default();
        for &joint in sockets {
            for (ring, side) in
                (0..PROFILE.len() - 1).flat_map(|ring| (0..SIDES).map(move |side| (ring, side)))
            {
                let [a, b, c, d] = [(0, 0), (0, 1), (1, 1), (1, 0)]
                    .map(|(up, round)| point(ring + up, side + round));
                let normal = (c - a).cross(d - b).normalize().into();
                let vertex = |at: Vec3| Vertex {
                    position: at.into(),
                    normal,
                    uv: [0.0; 2],
                    id: joint as u32,
                };
                torches.vertices.extend([a, b, c, a, c, d].map(vertex));
                torches.colors.extend([PROFILE[ring].2; 6]);
            }
        }
        torches
    }
}

fn point(ring: usize, side: usize) -> Vec3 {
    let (height, radius, _) = PROFILE[ring];
    let (sin, cos) = (TAU * side as f32 / SIDES as f32).sin_cos();
    Vec3::new(radius * sin, height, radius * cos)
}
