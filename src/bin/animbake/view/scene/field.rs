//! Lays a crowd out in bands of files along Z. A band stands, or marches at one pace, so that
//! nobody walks through anybody.

use std::f32::consts::PI;

use super::random::Random;

/// A place on the field.
pub struct Spot {
    pub position: [f32; 2],
    /// Radians about +Y, from +Z.
    pub heading: f32,
    /// Metres a second, or `None` for one who stands.
    pub pace: Option<f32>,
}

pub struct Field {
    count: usize,
    files: usize,
    ranks: usize,
    spacing: f32,
}

impl Field {
    pub fn new(count: usize, spacing: f32) -> Self {
        let files = (count as f64).sqrt().ceil() as usize;
        Self { count, files, ranks: count.div_ceil(files), spacing }
    }

    /// Half its width and length.
    pub fn reach(&self) -> [f32; 2] {
        [self.files, self.ranks].map(|cells| 0.5 * cells as f32 * self.spacing)
    }

    /// How far a camera in the field sees before it has so many instances in view.
    pub fn depth_of_view(&self, instances: f32) -> f32 {
        // The view is a sector of a little over one radian.
        if instances < self.count as f32 {
            (instances / 0.55).sqrt() * self.spacing
        } else {
            f32::INFINITY
        }
    }

    /// Every spot, in a random order. `paces` are those that the cast can march at, slowest first,
    /// and `marching` is the share of the bands that do.
    pub fn spots(&self, paces: &[f32], marching: f32, random: &mut Random) -> Vec<Spot> {
        let band_files = (self.files / 6).clamp(1, 4);
        let band = |index: usize| {
            let marches = ((index + 1) as f32 * marching).ceil() > (index as f32 * marching).ceil();
            let pace =
                marches.then(|| paces[random.below(paces.len()).min(random.below(paces.len()))]);
            (pace, if marches && index.is_multiple_of(6) && index > 0 { PI } else { 0.0 })
        };
        let bands: Vec<_> = (0..self.files.div_ceil(band_files)).map(band).collect();
        let spot = |cell: usize| {
            let (pace, heading) = bands[cell % self.files / band_files];
            let (stray, turn) = if pace.is_some() { (0.13, 0.0) } else { (0.22, 0.9) };
            let place = [cell % self.files, cell / self.files];
            let position = [0, 1].map(|axis| {
                (place[axis] as f32 + 0.5 + random.between(-stray, stray)) * self.spacing
                    - self.reach()[axis]
            });
            Spot { position, heading: heading + random.between(-turn, turn), pace }
        };
        let mut spots: Vec<_> = (0..self.count).map(spot).collect();
        random.shuffle(&mut spots);
        spots
    }
}
