//! The `weights` texture: a table that lets shaders play a bake from its textures alone, then
//! root motion, per-frame bounds and the vertices' influences.

use glam::Vec3;

use super::texel::{Range, Texel};
use super::texture::{pack_words, unpack_words};
use super::{Animation, Bounds, Clip, Manifest, Mode, Precision, Texture, VertexData};
use crate::error::{Result, ensure};

const HEADER_TEXELS: usize = 12;
const CLIP_TEXELS: usize = 14;
const JOINT_TEXELS: usize = 7;
const NO_PARENT: u32 = 0xffff;

/// The first texel of each section.
#[derive(Clone, Copy)]
pub(crate) struct Sections {
    joints: usize,
    events: usize,
    motion: usize,
    bounds: usize,
    influences: usize,
    end: usize,
}

impl Sections {
    pub fn new(manifest: &Manifest) -> Self {
        let Manifest { clips, layout, .. } = manifest;
        let joints = HEADER_TEXELS + clips.len() * CLIP_TEXELS;
        let events = joints + manifest.joints.len() * JOINT_TEXELS + manifest.morph_texels();
        let motion = events + clips.iter().map(|clip| clip.events.len()).sum::<usize>();
        let bounds = motion + clips.iter().map(motion_texels).sum::<usize>();
        let influences = bounds + (layout.rows as usize - 1) * 2;
        let end = influences + layout.vertices as usize * layout.influences.div_ceil(2) as usize;
        Self { joints, events, motion, bounds, influences, end }
    }

    fn bounds_of(self, clip: &Clip) -> usize {
        self.bounds + (clip.first_row as usize - 1) * 2
    }

    /// The box around a clip from a frame to the next.
    pub fn frame_bounds(self, texture: &Texture, clip: &Clip, frame: usize) -> Bounds {
        let (low, step) = bounds_scale(clip);
        let [low, high] = [0, 1].map(|corner| {
            let [x, y, z, _] = texture.get(self.bounds_of(clip) + frame * 2 + corner);
            low + step * glam::UVec3::new(x, y, z).as_vec3()
        });
        Bounds::new(low, high)
    }
}

fn motion_texels(clip: &Clip) -> usize {
    if clip.root_motion { clip.rows as usize * 2 } else { 0 }
}

fn bounds_scale(clip: &Clip) -> (Vec3, Vec3) {
    let low = Vec3::from(clip.bounds.low);
    (low, (Vec3::from(clip.bounds.high) - low) / 65535.0)
}

#[derive(Default)]
struct Writer(Vec<Texel>);

impl Writer {
    fn words(&mut self, a: usize, b: usize) {
        self.0.push(pack_words(a as u32, b as u32));
    }

    fn floats(&mut self, values: &[f32]) {
        let pairs = values.as_chunks().0.iter();
        self.0.extend(pairs.map(|[a, b]| pack_words(a.to_bits(), b.to_bits())));
    }

    fn vector(&mut self, [x, y, z]: [f32; 3], w: f32) {
        self.floats(&[x, y, z, w]);
    }

    fn range(&mut self, range: &Range) {
        self.floats(&range.min);
        self.floats(&range.extent);
    }

    fn header(&mut self, manifest: &Manifest, sections: Sections) {
        let layout = manifest.layout;
        let encoding = match manifest.precision {
            Precision::U16 => 0,
            Precision::U8 => 1,
            Precision::F16 => 2,
            Precision::F32 => 3,
        };
        let flags = encoding
            | (u32::from(layout.stretch) << 2)
            | (u32::from(manifest.mode == Mode::Vertex) << 3);
        let (joints, morph_texels) = (manifest.joints.len() as u32, manifest.morph_texels() as u32);
        self.0.push([joints, layout.influences.div_ceil(2), flags, morph_texels]);
        self.words(layout.rows_per_band as usize, sections.influences);
        self.words(sections.joints, manifest.clips.len());
        self.words(layout.vertices as usize, layout.rows as usize);
        self.range(&manifest.bind_range);
        self.floats(&manifest.delta_ranges);
        self.vector(manifest.blend_sphere.center, manifest.blend_sphere.radius);
        self.words(0, 0);
    }

    fn clips(&mut self, manifest: &Manifest, sections: Sections) {
        let (mut events, mut motion) = (sections.events, sections.motion);
        for clip in &manifest.clips {
            self.words(clip.first_row as usize, clip.steps() as usize);
            let flags = usize::from(clip.stepped) | (usize::from(clip.root_motion) << 1);
            self.words((clip.duration as f32).to_bits() as usize, flags);
            self.range(&clip.range);
            self.floats(&[clip.stretch_range, clip.morph_range]);
            self.vector(clip.bounds.low, clip.reach);
            self.vector(clip.bounds.high, 0.0);
            self.words(sections.bounds_of(clip), motion);
            self.words(events, clip.events.len());
            self.words(0, 0);
            events += clip.events.len();
            motion += motion_texels(clip);
        }
    }

    /// The sections that say what the manifest does.
    fn table(manifest: &Manifest, sections: Sections) -> Self {
        let mut out = Self::default();
        out.header(manifest, sections);
        out.clips(manifest, sections);
        for (joint, masks) in manifest.joints.iter().zip(manifest.mask_bits()) {
            out.words(joint.parent.unwrap_or(NO_PARENT as usize), masks as usize);
            out.floats(joint.bind.as_flattened());
        }
        for four in manifest.morph_targets.chunks(4) {
            out.0.push(std::array::from_fn(|lane| {
                four.get(lane).map_or(0, |target| target.joint as u32)
            }));
        }
        for clip in &manifest.clips {
            clip.events
                .iter()
                .for_each(|event| out.floats(&[clip.phase_of(event.time), event.time]));
        }
        out
    }
}

/// `bounds` has a box for each frame of each clip.
pub(crate) fn encode(
    animation: &Animation,
    bounds: &[Vec<Bounds>],
    vertices: &VertexData,
    most: usize,
) -> Result<Texture> {
    let sections = Sections::new(&animation.manifest);
    let mut texture =
        Texture::for_list(sections.end, most, "the clip table and the vertex weights")?;
    let mut out = Writer::table(&animation.manifest, sections);
    animation.motion.iter().flatten().for_each(|motion| out.vector(motion.to_array(), 0.0));
    for (clip, frames) in animation.manifest.clips.iter().zip(bounds) {
        let (low, step) = bounds_scale(clip);
        let steps = |corner: [f32; 3]| {
            (Vec3::from(corner) - low) / step.max(Vec3::splat(f32::MIN_POSITIVE))
        };
        let texel = |steps: Vec3| steps.min(Vec3::splat(65535.0)).as_uvec3().extend(0).to_array();
        out.0.extend(
            frames.iter().flat_map(|frame| {
                [texel(steps(frame.low).floor()), texel(steps(frame.high).ceil())]
            }),
        );
    }
    let pairs = vertices.influences.as_chunks().0.iter();
    let influences = pairs.map(|&[[a, b], [c, d]]| [a, b, c, d].map(u32::from));
    out.0
        .into_iter()
        .chain(influences)
        .enumerate()
        .for_each(|(index, texel)| texture.set(index, texel));
    Ok(texture)
}

/// Reads the root motion into `animation`, and returns the influences.
pub(crate) fn decode(animation: &mut Animation, texture: &Texture) -> Result<VertexData> {
    let manifest = &animation.manifest;
    let sections = Sections::new(manifest);
    ensure!(sections.end <= texture.len(), "is too small for what the manifest describes");
    let table = Writer::table(manifest, sections).0;
    let agrees = table.into_iter().enumerate().all(|(index, texel)| texture.get(index) == texel);
    ensure!(agrees, "does not match the manifest: one of the two was changed");
    let floats = |index| unpack_words(texture.get(index)).map(f32::from_bits);
    let mut rows = (sections.motion..)
        .step_by(2)
        .map(|at| glam::Vec2::from(floats(at)).extend(floats(at + 1)[0]));
    animation.motion = manifest
        .clips
        .iter()
        .map(|clip| rows.by_ref().take(motion_texels(clip) / 2).collect())
        .collect();
    let texels = (sections.influences..sections.end)
        .map(|index| texture.get(index).map(|channel| channel as u16));
    let influences: Vec<[u16; 2]> = texels.flat_map(|[a, b, c, d]| [[a, b], [c, d]]).collect();
    let known = influences.iter().all(|[joint, _]| usize::from(*joint) < manifest.joints.len());
    ensure!(known, "names a joint that the manifest lacks");
    Ok(VertexData {
        slots: manifest.layout.influences.next_multiple_of(2) as usize,
        influences,
        ..VertexData::default()
    })
}
