//! A bake's textures on the GPU, and the palette that the pose pass writes.

use animbake::{Bake, TextureFormat};
use wgpu::TextureUsages;

use crate::failure::Failure;
use crate::view::gpu::{Gpu, failure, texture_2d};

const PALETTE_WIDTH: u32 = 2048;

pub struct Textures {
    /// `positions`, `rotations`, `weights`, `stretch` and `morphs`, then the palette.
    views: [wgpu::TextureView; 6],
    pub palette: wgpu::Texture,
}

impl Textures {
    /// The most instances of a bake that a palette can hold.
    pub fn most_slots(gpu: &Gpu, bake: &Bake) -> u32 {
        PALETTE_WIDTH * gpu.device.limits().max_texture_dimension_2d / bake.palette_texels().max(1)
    }

    pub fn new(gpu: &Gpu, bake: &Bake, pose_slots: u32) -> Result<Self, Failure> {
        let mut baked: Vec<wgpu::Texture> = Vec::new();
        for texture in bake.textures() {
            // The weights stand in for a texture that the bake lacks.
            baked.push(
                texture.map_or_else(|| Ok(baked[2].clone()), |texture| upload(gpu, texture))?,
            );
        }
        let size =
            [PALETTE_WIDTH, (pose_slots * bake.palette_texels()).div_ceil(PALETTE_WIDTH).max(1)];
        let usage = TextureUsages::STORAGE_BINDING
            | TextureUsages::TEXTURE_BINDING
            | TextureUsages::COPY_DST;
        let palette = gpu.device.create_texture(&texture_2d(
            "palette",
            size,
            wgpu::TextureFormat::Rgba32Float,
            usage,
        ));
        let view = |slot| baked.get(slot).unwrap_or(&palette).create_view(&Default::default());
        Ok(Self { views: std::array::from_fn(view), palette })
    }

    /// The bake's five textures in the shader functions' order, then the palette.
    pub fn bindings(&self) -> [wgpu::BindingResource<'_>; 6] {
        self.views.each_ref().map(wgpu::BindingResource::TextureView)
    }
}

fn upload(gpu: &Gpu, texture: &animbake::Texture) -> Result<wgpu::Texture, Failure> {
    let size @ [width, height] = [texture.width(), texture.height()];
    let most = gpu.device.limits().max_texture_dimension_2d;
    if width.max(height) > most {
        let cause = format_args!("a texture of {width} x {height} is too large for {}", gpu.name());
        return Err(failure(cause).help(format_args!("bake with --max-texture-size {most}")));
    }
    let format = match texture.format() {
        TextureFormat::Rgba8Uint => wgpu::TextureFormat::Rgba8Uint,
        TextureFormat::Rgba16Uint => wgpu::TextureFormat::Rgba16Uint,
        TextureFormat::Rgba32Uint => wgpu::TextureFormat::Rgba32Uint,
    };
    Ok(gpu.texture_of(
        &texture_2d("bake", size, format, TextureUsages::TEXTURE_BINDING),
        texture.bytes(),
    ))
}
