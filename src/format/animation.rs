//! Everything that changes from frame to frame, and where it is in the textures.

use glam::{Mat3A, Quat, Vec2, Vec3, Vec3A, Vec4, Vec4Swizzles};

use super::texel::{self, Range};
use super::{Clip, Manifest, Mode, Precision, Texture};

/// Where a row and a column are in a per-frame texture.
#[derive(Clone, Copy)]
pub(crate) struct Grid {
    columns: usize,
    rows: usize,
    rows_per_band: usize,
    mode: Mode,
}

impl Grid {
    pub fn new(manifest: &Manifest) -> Self {
        let layout = manifest.layout;
        let [columns, rows, rows_per_band] =
            [layout.columns, layout.rows, layout.rows_per_band].map(|n| n as usize);
        Self { columns, rows, rows_per_band, mode: manifest.mode }
    }

    /// The width of the joint textures, with their bands side by side.
    pub fn banded_width(self) -> usize {
        self.columns * self.rows.div_ceil(self.rows_per_band)
    }

    pub fn fills(self, width: usize, height: usize) -> bool {
        match self.mode {
            Mode::Bone => (width, height) == (self.banded_width(), self.rows_per_band),
            Mode::Vertex => width * height >= self.rows.saturating_mul(self.columns),
        }
    }

    /// The texel of a row's first column. Its other columns follow it.
    #[inline]
    pub fn start(self, row: usize) -> usize {
        if self.mode == Mode::Vertex || self.rows <= self.rows_per_band {
            return row * self.columns;
        }
        row % self.rows_per_band * self.banded_width() + row / self.rows_per_band * self.columns
    }
}

/// One joint on one frame, in model space and relative to the bind pose.
#[derive(Clone, Copy)]
pub(crate) struct Key {
    /// Where the pivot is, then the uniform scale.
    pub place: Vec4,
    pub rotation: Quat,
    /// What stretch adds to the uniform scale: a matrix without trace, less its last entry.
    pub stretch: [Vec4; 2],
}

impl Key {
    pub const IDENTITY: Self =
        Self { place: Vec4::W, rotation: Quat::IDENTITY, stretch: [Vec4::ZERO; 2] };

    /// `before_rotation` is the scale, shear and mirroring that the rotation is applied after.
    pub fn new(position: Vec3, rotation: Quat, before_rotation: glam::Mat3) -> Self {
        let [a, b, c, d, e, f, g, h, i] = before_rotation.to_cols_array();
        let scale = (a + e + i) / 3.0;
        let stretch = [Vec4::new(a - scale, b, c, d), Vec4::new(e - scale, f, g, h)];
        Self { place: position.extend(scale), rotation, stretch }
    }

    #[inline]
    pub fn position(&self) -> Vec3A {
        Vec3A::from_vec4(self.place)
    }

    /// Scale and stretch together.
    #[inline]
    pub fn before_rotation(&self) -> Mat3A {
        let ([head, tail], scale) = (self.stretch, self.place.w);
        Mat3A::from_cols(
            Vec3A::new(scale + head.x, head.y, head.z),
            Vec3A::new(head.w, scale + tail.x, tail.y),
            Vec3A::new(tail.z, tail.w, scale - head.x - tail.x),
        )
    }
}

/// One vertex on one frame, in vertex mode: its offset from the static mesh, normal and tangent.
pub(crate) type StoredVertex = [Vec3; 3];

/// A bake's frames, with the manifest that describes them.
pub(crate) struct Animation {
    pub manifest: Manifest,
    pub positions: Texture,
    pub rotations: Texture,
    pub stretch: Option<Texture>,
    /// For each row, [`Manifest::morph_texels`] texels.
    pub morph_weights: Vec<[u16; 4]>,
    /// For each clip and frame, the root's x, z and yaw. Empty for a clip without root motion.
    pub motion: Vec<Vec<Vec3>>,
    pub pivots: Vec<Vec3A>,
    pub mask_bits: Vec<u32>,
    pub grid: Grid,
}

impl Animation {
    /// Starts with no morph weights and no root motion.
    pub fn new(
        manifest: Manifest,
        positions: Texture,
        rotations: Texture,
        stretch: Option<Texture>,
    ) -> Self {
        let mut animation = Self {
            motion: vec![Vec::new(); manifest.clips.len()],
            mask_bits: manifest.mask_bits(),
            grid: Grid::new(&manifest),
            manifest,
            positions,
            rotations,
            stretch,
            morph_weights: Vec::new(),
            pivots: Vec::new(),
        };
        animation.read_pivots();
        animation
    }

    pub fn read_pivots(&mut self) {
        let Manifest { precision, bind_range, joints, .. } = &self.manifest;
        let pivot = |joint| {
            Vec3A::from_vec4(precision.decode_ranged(bind_range, self.positions.get(joint)))
        };
        self.pivots = (0..joints.len()).map(pivot).collect();
    }

    pub fn set_key(&mut self, ranges: (&Range, f32), texel: usize, key: &Key) {
        let precision = self.manifest.precision;
        self.positions.set(texel, precision.encode_ranged(ranges.0, key.place));
        self.rotations.set(texel, precision.encode_signed(key.rotation.into()));
        if let Some(stretch) = &mut self.stretch {
            for (half, value) in key.stretch.into_iter().enumerate() {
                stretch
                    .set(texel * 2 + half, precision.encode_signed(texel::over(value, ranges.1)));
            }
        }
    }

    /// Without `STRETCH`, the stretch texture is not read.
    #[inline(always)]
    pub fn key<const STRETCH: bool>(&self, clip: &Clip, texel: usize) -> Key {
        let precision = self.manifest.precision;
        let stretch =
            self.stretch.as_ref().filter(|_| STRETCH).map_or([Vec4::ZERO; 2], |stretch| {
                [0, 1].map(|half| {
                    precision.decode_signed(stretch.get(texel * 2 + half)) * clip.stretch_range
                })
            });
        let rotation = precision.decode_signed(self.rotations.get(texel));
        Key {
            place: precision.decode_ranged(&clip.range, self.positions.get(texel)),
            rotation: Quat::from_vec4(rotation / rotation.length()),
            stretch,
        }
    }

    pub fn set_vertex(
        &mut self,
        range: &Range,
        texel: usize,
        [offset, normal, tangent]: StoredVertex,
    ) {
        let precision = self.manifest.precision;
        let directions = (texel::encode_direction(normal), texel::encode_direction(tangent));
        self.positions.set(texel, precision.encode_ranged(range, offset.extend(0.0)));
        self.rotations.set(texel, precision.encode_signed(directions.into()));
    }

    #[inline]
    pub fn offset(&self, clip: &Clip, texel: usize) -> Vec3 {
        self.manifest.precision.decode_ranged(&clip.range, self.positions.get(texel)).xyz()
    }

    pub fn vertex(&self, clip: &Clip, texel: usize) -> StoredVertex {
        let directions = self.manifest.precision.decode_signed(self.rotations.get(texel));
        let [normal, tangent]: [Vec2; 2] = [directions.xy(), directions.zw()];
        [
            self.offset(clip, texel),
            texel::decode_direction(normal),
            texel::decode_direction(tangent),
        ]
    }

    /// Appends one row's morph weights.
    pub fn push_weights(&mut self, range: f32, weights: &[f32]) {
        for four in weights.chunks(4) {
            let padded = Vec4::from_array(std::array::from_fn(|lane| {
                four.get(lane).copied().unwrap_or(0.0)
            }));
            self.morph_weights
                .push(Precision::U16.encode_signed(texel::over(padded, range)).map(|c| c as u16));
        }
    }

    /// The weights of the four morph targets from `4 · group` on.
    pub fn weights(&self, clip: &Clip, row: usize, group: usize) -> Vec4 {
        let texel = self.morph_weights[row * self.manifest.morph_texels() + group];
        Precision::U16.decode_signed(texel.map(u32::from)) * clip.morph_range
    }
}
