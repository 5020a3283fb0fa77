//! A character's static mesh: what `mesh.glb` holds, in the form that a renderer uploads.

mod material;
mod posed;
mod read;

use std::ops::Range;

pub use material::Material;
#[cfg(feature = "bake")]
pub(crate) use material::{VARIANTS_KEY, slot_mapping};

use super::manifest::CharacterEntry;

/// Ids are split at this base, so that they survive importers that store half-float UVs.
const ID_BASE: u32 = 2048;

pub(crate) fn id_to_uv(id: u32) -> [u16; 2] {
    [(id % ID_BASE) as u16, (id / ID_BASE) as u16]
}

fn uv_to_id([u, v]: [f32; 2]) -> u32 {
    ((u + 0.5) as u32).saturating_add(((v + 0.5) as u32).saturating_mul(ID_BASE))
}

/// One character's mesh in the bind pose. The vertex attributes are all of one length.
#[derive(Default)]
pub struct Character {
    pub(crate) entry: CharacterEntry,
    glb: Vec<u8>,
    positions: Vec<[f32; 3]>,
    normals: Vec<[f32; 3]>,
    tangents: Vec<[f32; 4]>,
    uvs: Vec<[f32; 2]>,
    colors: Vec<[f32; 4]>,
    ids: Vec<u32>,
    indices: Vec<u32>,
    lods: Vec<Lod>,
    materials: Vec<Material>,
    /// The vertices of each primitive, which all levels of detail share.
    spans: Vec<Range<usize>>,
}

/// One level of detail. All levels share the character's vertices and the bake's textures.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Lod {
    /// How far, in metres, the full mesh's vertices are from this level's surface in animated poses.
    pub error: f32,
    /// One draw for each material.
    pub primitives: Vec<Primitive>,
}

/// The triangles of one material.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Primitive {
    /// An index into [`Character::materials`].
    pub material: usize,
    /// A range of [`Character::indices`].
    pub indices: Range<u32>,
}

impl Character {
    /// The name of the model's file, without its extension.
    pub fn name(&self) -> &str {
        &self.entry.name
    }

    /// The mesh file's bytes, for an engine that would rather import it whole.
    pub fn glb(&self) -> &[u8] {
        &self.glb
    }

    /// Metres, Y up.
    pub fn positions(&self) -> &[[f32; 3]] {
        &self.positions
    }

    /// Of unit length.
    pub fn normals(&self) -> &[[f32; 3]] {
        &self.normals
    }

    /// With the bitangent's sign last. Zero where the source has none.
    pub fn tangents(&self) -> &[[f32; 4]] {
        &self.tangents
    }

    /// Where each vertex is in its material's base-colour image, texture transform applied.
    pub fn uvs(&self) -> &[[f32; 2]] {
        &self.uvs
    }

    /// Linear colours. White where the source has none.
    pub fn colors(&self) -> &[[f32; 4]] {
        &self.colors
    }

    /// The ids that the shader functions take.
    pub fn ids(&self) -> &[u32] {
        &self.ids
    }

    /// Counter-clockwise triangles of every level of detail.
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    /// The full mesh, then each coarser level.
    pub fn lods(&self) -> &[Lod] {
        &self.lods
    }

    /// What the primitives are drawn with.
    pub fn materials(&self) -> &[Material] {
        &self.materials
    }

    /// The names of the alternative skins. Variant `i` is image `i + 1` of [`Material::images`].
    pub fn variants(&self) -> &[String] {
        &self.entry.variants
    }

    /// The names of the source's meshes that went into it.
    pub fn parts(&self) -> &[String] {
        &self.entry.parts
    }

    /// The character's own clips: the name that it has for each, and its index in the bake.
    pub fn clips(&self) -> impl ExactSizeIterator<Item = (&str, usize)> {
        self.entry.clips.iter().map(|alias| (alias.name.as_str(), alias.clip))
    }
}
