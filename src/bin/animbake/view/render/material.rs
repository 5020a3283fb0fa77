//! A material on the GPU. Its skins are the layers of one texture, so that they share a draw.

use bytemuck::{Pod, Zeroable};
use image::{Rgba, RgbaImage, imageops};
use wgpu::BindingResource;

use crate::output::warn;
use crate::view::gpu::{Gpu, texture_2d};

/// Larger images are scaled down to this.
const MOST_TEXELS: u32 = 4096;

/// The twin of `Material` in `crowd.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Factors {
    color: [f32; 4],
    metallic: f32,
    roughness: f32,
    alpha_cutoff: f32,
    unlit: u32,
}

pub struct Material {
    pub group: wgpu::BindGroup,
    pub see_through: bool,
    pub double_sided: bool,
}

impl Material {
    /// `owner` is the character to name in a warning.
    pub fn new(
        gpu: &Gpu,
        layout: &wgpu::BindGroupLayout,
        source: &animbake::Material,
        owner: &str,
    ) -> Self {
        let factors = Factors {
            color: source.base_color,
            metallic: source.metallic.clamp(0.0, 1.0),
            roughness: source.roughness.clamp(0.0, 1.0),
            alpha_cutoff: source.alpha_cutoff,
            unlit: source.unlit.into(),
        };
        let images = source.images.iter().map(|file| image::load_from_memory(file).map(Into::into));
        let skins = images.collect::<Result<_, _>>().unwrap_or_else(|_| {
            warn(&format!("{owner}: a material is drawn untextured, as its image is not a readable PNG, JPEG or WebP"));
            Vec::new()
        });
        Self {
            group: bind(gpu, layout, factors, skins, &sampler(source)),
            see_through: source.blended || source.alpha_cutoff > 0.0,
            double_sided: source.double_sided,
        }
    }

    /// Shows the vertex colours alone. It has two sides, since a socket may be mirrored.
    pub fn plain(gpu: &Gpu, layout: &wgpu::BindGroupLayout) -> Self {
        let factors = Factors { color: [1.0; 4], roughness: 1.0, ..Factors::zeroed() };
        let group = bind(gpu, layout, factors, Vec::new(), &Default::default());
        Self { group, see_through: false, double_sided: true }
    }
}

fn sampler(source: &animbake::Material) -> wgpu::SamplerDescriptor<'static> {
    let wrap =
        if source.tiles { wgpu::AddressMode::Repeat } else { wgpu::AddressMode::ClampToEdge };
    wgpu::SamplerDescriptor {
        address_mode_u: wrap,
        address_mode_v: wrap,
        mag_filter: if source.nearest {
            wgpu::FilterMode::Nearest
        } else {
            wgpu::FilterMode::Linear
        },
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    }
}

fn bind(
    gpu: &Gpu,
    layout: &wgpu::BindGroupLayout,
    factors: Factors,
    mut skins: Vec<RgbaImage>,
    sampler: &wgpu::SamplerDescriptor,
) -> wgpu::BindGroup {
    if skins.is_empty() {
        skins.push(RgbaImage::from_pixel(1, 1, Rgba([255; 4])));
    }
    skins.truncate(gpu.device.limits().max_texture_array_layers as usize);
    let factors = gpu.buffer_of("material", wgpu::BufferUsages::UNIFORM, &[factors]);
    let dimension = Some(wgpu::TextureViewDimension::D2Array);
    let view = upload(gpu, skins)
        .create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() });
    let sampler = gpu.device.create_sampler(sampler);
    gpu.bind(
        layout,
        [
            factors.as_entire_binding(),
            BindingResource::TextureView(&view),
            BindingResource::Sampler(&sampler),
        ],
    )
}

/// Uploads each skin as a layer with its mipmaps.
fn upload(gpu: &Gpu, skins: Vec<RgbaImage>) -> wgpu::Texture {
    let size = [skins[0].width(), skins[0].height()].map(|texels| texels.clamp(1, MOST_TEXELS));
    let format = wgpu::TextureFormat::Rgba8UnormSrgb;
    let mut descriptor = texture_2d("skins", size, format, wgpu::TextureUsages::TEXTURE_BINDING);
    descriptor.mip_level_count = descriptor.size.max_mips(wgpu::TextureDimension::D2);
    descriptor.size.depth_or_array_layers = skins.len() as u32;
    descriptor.texture_binding_view_dimension = Some(wgpu::TextureViewDimension::D2Array);
    let mut bytes = Vec::new();
    for mut image in skins {
        for level in 0..descriptor.mip_level_count {
            let [width, height] = size.map(|texels| (texels >> level).max(1));
            if image.dimensions() != (width, height) {
                image = imageops::thumbnail(&image, width, height);
            }
            bytes.extend_from_slice(&image);
        }
    }
    gpu.texture_of(&descriptor, &bytes)
}
