//! Loads a bake through Bevy's asset system, and makes Bevy's assets of what it holds.

use animbake::{Bake, Character, Primitive};
use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext, RenderAssetUsages};
use bevy::image::{
    CompressedImageFormats, ImageAddressMode, ImageFilterMode, ImageSampler,
    ImageSamplerDescriptor, ImageType,
};
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, Face, TextureDimension, TextureFormat};

use crate::{BakeExtension, BakeMaterial};

const GPU_ONLY: RenderAssetUsages = RenderAssetUsages::RENDER_WORLD;

/// A bake, loaded by the path of its `manifest.json`.
#[derive(Asset, TypePath)]
pub struct BakeAsset {
    /// The clips, sockets, events and root motion.
    pub bake: Bake,
    /// What each of its characters is drawn with.
    pub parts: Vec<Vec<Part>>,
}

/// A character's triangles that have one material.
pub struct Part {
    /// In the bind pose, with each vertex's id in the second set of texture coordinates.
    pub mesh: Handle<Mesh>,
    /// Shared by every entity that shows the character.
    pub material: Handle<BakeMaterial>,
}

#[derive(TypePath)]
pub(crate) struct BakeLoader;

impl AssetLoader for BakeLoader {
    type Asset = BakeAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<BakeAsset> {
        let bake = read(reader, context).await?;
        let extension = BakeExtension::new(textures(&bake, context));
        let characters = bake.characters().iter().enumerate();
        let parts = characters.map(|(index, one)| parts(index, one, &extension, context));
        Ok(BakeAsset { parts: parts.collect::<Result<_>>()?, bake })
    }
}

async fn read(reader: &mut dyn Reader, context: &mut LoadContext<'_>) -> Result<Bake> {
    let mut manifest = Vec::new();
    reader.read_to_end(&mut manifest).await?;
    let mut files = Vec::new();
    for name in Bake::file_names(&manifest)? {
        let path = context.path().resolve_embed_str(&name)?;
        files.push((name, context.read_asset_bytes(path).await?));
    }
    files.push(("manifest.json".into(), manifest));
    let files: Vec<_> = files.iter().map(|(name, bytes)| (&name[..], &bytes[..])).collect();
    Ok(Bake::from_bytes(&files)?)
}

fn textures(bake: &Bake, context: &mut LoadContext) -> [Handle<Image>; 5] {
    let handles: [_; 5] = std::array::from_fn(|slot| {
        let texture = bake.textures()[slot]?;
        let format = match texture.format() {
            animbake::TextureFormat::Rgba8Uint => TextureFormat::Rgba8Uint,
            animbake::TextureFormat::Rgba16Uint => TextureFormat::Rgba16Uint,
            animbake::TextureFormat::Rgba32Uint => TextureFormat::Rgba32Uint,
        };
        let size = Extent3d { width: texture.width(), height: texture.height(), ..default() };
        let bytes = texture.bytes().to_vec();
        let image = Image::new(size, TextureDimension::D2, bytes, format, GPU_ONLY);
        Some(context.add_labeled_asset(format!("Texture{slot}"), image))
    });
    // `weights` stands in for a texture that the bake does without.
    let weights = handles[2].clone().expect("every bake has weights");
    handles.map(|handle| handle.unwrap_or_else(|| weights.clone()))
}

fn parts(
    index: usize,
    character: &Character,
    extension: &BakeExtension,
    context: &mut LoadContext,
) -> Result<Vec<Part>> {
    let mut parts = Vec::new();
    for (number, primitive) in character.lods()[0].primitives.iter().enumerate() {
        let label = |kind| format!("Character{index}/{kind}{number}");
        let source = &character.materials()[primitive.material];
        let image = image(source)?.map(|image| context.add_labeled_asset(label("Image"), image));
        let material = BakeMaterial { base: material(source, image), extension: extension.clone() };
        parts.push(Part {
            mesh: context.add_labeled_asset(label("Mesh"), mesh(character, primitive)),
            material: context.add_labeled_asset(label("Material"), material),
        });
    }
    Ok(parts)
}

fn mesh(character: &Character, primitive: &Primitive) -> Mesh {
    let indices = primitive.indices.start as usize..primitive.indices.end as usize;
    let indices = &character.indices()[indices];
    let first = indices.iter().copied().min().unwrap_or(0);
    let used = first as usize..indices.iter().max().map_or(0, |&last| last as usize + 1);
    // Bevy gives the second UV set to every pass, which it would not do for a custom attribute.
    let ids: Vec<_> = character.ids()[used.clone()].iter().map(|&id| [id as f32, 0.0]).collect();
    let positions = character.positions()[used.clone()].to_vec();
    Mesh::new(PrimitiveTopology::TriangleList, GPU_ONLY)
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, character.normals()[used.clone()].to_vec())
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, character.uvs()[used.clone()].to_vec())
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_1, ids)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, character.colors()[used].to_vec())
        .with_inserted_indices(Indices::U32(indices.iter().map(|index| index - first).collect()))
}

fn material(source: &animbake::Material, image: Option<Handle<Image>>) -> StandardMaterial {
    let alpha_mode = match source.alpha_cutoff {
        _ if source.blended => AlphaMode::Blend,
        0.0 => AlphaMode::Opaque,
        cutoff => AlphaMode::Mask(cutoff),
    };
    StandardMaterial {
        base_color: LinearRgba::from_f32_array(source.base_color).into(),
        base_color_texture: image,
        metallic: source.metallic,
        perceptual_roughness: source.roughness,
        alpha_mode,
        double_sided: source.double_sided,
        cull_mode: (!source.double_sided).then_some(Face::Back),
        unlit: source.unlit,
        ..default()
    }
}

fn image(source: &animbake::Material) -> Result<Option<Image>> {
    let Some(file) = source.images.first() else { return Ok(None) };
    let kind = match file[..] {
        [0x89, b'P', ..] => ImageType::Extension("png"),
        [0xff, 0xd8, ..] => ImageType::Extension("jpeg"),
        _ => return Err("a material's image is neither PNG nor JPEG".into()),
    };
    let edges = if source.tiles { ImageAddressMode::Repeat } else { ImageAddressMode::ClampToEdge };
    let sampler = ImageSampler::Descriptor(ImageSamplerDescriptor {
        address_mode_u: edges,
        address_mode_v: edges,
        mag_filter: if source.nearest { ImageFilterMode::Nearest } else { ImageFilterMode::Linear },
        ..ImageSamplerDescriptor::linear()
    });
    Ok(Some(Image::from_buffer(file, kind, CompressedImageFormats::NONE, true, sampler, GPU_ONLY)?))
}
