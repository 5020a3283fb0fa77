//! The bind group layouts, in the order of the shaders' bindings.

use wgpu::{BindingType, ShaderStages, TextureSampleType, TextureViewDimension};

use crate::view::gpu::Gpu;

const UNIFORM: BindingType = buffer(wgpu::BufferBindingType::Uniform);
const READ: BindingType = buffer(wgpu::BufferBindingType::Storage { read_only: true });
const WRITE: BindingType = buffer(wgpu::BufferBindingType::Storage { read_only: false });
const BAKED: BindingType = texture(TextureSampleType::Uint, TextureViewDimension::D2);
const PALETTE: BindingType =
    texture(TextureSampleType::Float { filterable: false }, TextureViewDimension::D2);
const SKINS: BindingType =
    texture(TextureSampleType::Float { filterable: true }, TextureViewDimension::D2Array);
const DEPTH: BindingType = texture(TextureSampleType::Depth, TextureViewDimension::D2);
const FILTER: BindingType = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
const COMPARE: BindingType = BindingType::Sampler(wgpu::SamplerBindingType::Comparison);

const fn buffer(ty: wgpu::BufferBindingType) -> BindingType {
    BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

const fn texture(
    sample_type: TextureSampleType,
    view_dimension: TextureViewDimension,
) -> BindingType {
    BindingType::Texture { sample_type, view_dimension, multisampled: false }
}

pub struct Layouts {
    pub frame: wgpu::BindGroupLayout,
    pub cull: wgpu::BindGroupLayout,
    pub troupe: wgpu::BindGroupLayout,
    pub material: wgpu::BindGroupLayout,
}

impl Layouts {
    pub fn new(gpu: &Gpu) -> Self {
        let everywhere = ShaderStages::VERTEX_FRAGMENT | ShaderStages::COMPUTE;
        let cull = [BAKED, UNIFORM, READ, READ, WRITE, WRITE, WRITE, WRITE, WRITE];
        let troupe = [BAKED, BAKED, BAKED, BAKED, BAKED, PALETTE, UNIFORM, READ, READ];
        Self {
            frame: layout(gpu, everywhere, &[UNIFORM, UNIFORM, DEPTH, COMPARE]),
            cull: layout(gpu, ShaderStages::COMPUTE, &cull),
            troupe: layout(gpu, ShaderStages::VERTEX, &troupe),
            material: layout(gpu, ShaderStages::FRAGMENT, &[UNIFORM, SKINS, FILTER]),
        }
    }
}

fn layout(gpu: &Gpu, visibility: ShaderStages, types: &[BindingType]) -> wgpu::BindGroupLayout {
    let entry =
        |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: Vec<_> = (0..).zip(types).map(entry).collect();
    gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &entries,
    })
}

pub fn pipeline_layout(gpu: &Gpu, groups: &[&wgpu::BindGroupLayout]) -> wgpu::PipelineLayout {
    let groups: Vec<_> = groups.iter().copied().map(Some).collect();
    gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &groups,
        ..Default::default()
    })
}
