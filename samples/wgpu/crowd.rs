//! A grid of characters, each with its own playback, in one instanced draw for each material.

use std::ops::Range;

use animbake::{Bake, Clock, Playback, Repeat, Track};
use glam::camera::rh::{proj::directx::perspective, view::look_at_mat4};
use glam::{Mat4, Vec3};
use wgpu::{BufferUsages, TextureFormat, VertexStepMode, vertex_attr_array};

use super::{Result, upload};

const COLUMNS: u32 = 6;
const COUNT: u32 = COLUMNS * 4;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Instance {
    place: [f32; 3],
    playback: [u32; 16],
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Frame {
    clip_from_world: [f32; 16],
    clock: [u32; 2],
    padding: [u32; 2],
}

fn instance(bake: &Bake, index: u32) -> Instance {
    let clip = &bake.clips()[index as usize % bake.clips().len()];
    let track = Track::new(clip).repeat(Repeat::Loop).offset(f64::from(index) * 0.37);
    let (column, row) = ((index % COLUMNS) as f32, (index / COLUMNS) as f32);
    let place = Vec3::new(column - (COLUMNS - 1) as f32 / 2.0, 0.0, -row) * 0.7 * bake.size();
    Instance { place: place.into(), playback: Playback::new(track).to_words() }
}

pub struct Crowd {
    pipeline: wgpu::RenderPipeline,
    /// The five attributes of the mesh, then the instances.
    vertex_buffers: [wgpu::Buffer; 6],
    indices: wgpu::Buffer,
    frame: wgpu::Buffer,
    shared: wgpu::BindGroup,
    /// Each material, with its range of the indices.
    draws: Vec<(wgpu::BindGroup, Range<u32>)>,
    size: f32,
}

impl Crowd {
    /// Uploads everything that the crowd needs, to draw into targets of an sRGB `format`.
    pub fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        bake: &Bake,
        format: TextureFormat,
    ) -> Result<Self> {
        let pipeline = pipeline(device, format);
        let mesh = &bake.characters()[0];
        let instances: Vec<_> = (0..COUNT).map(|index| instance(bake, index)).collect();
        let vertex_buffers = [
            upload::buffer(device, BufferUsages::VERTEX, mesh.positions()),
            upload::buffer(device, BufferUsages::VERTEX, mesh.normals()),
            upload::buffer(device, BufferUsages::VERTEX, mesh.uvs()),
            upload::buffer(device, BufferUsages::VERTEX, mesh.colors()),
            upload::buffer(device, BufferUsages::VERTEX, mesh.ids()),
            upload::buffer(device, BufferUsages::VERTEX, &instances),
        ];
        let indices = upload::buffer(device, BufferUsages::INDEX, mesh.indices());

        let usage = BufferUsages::UNIFORM | BufferUsages::COPY_DST;
        let frame = upload::buffer(device, usage, &[0u8; size_of::<Frame>()]);
        let textures = upload::bake_textures(device, queue, bake);
        let resources = textures.iter().map(wgpu::BindingResource::TextureView);
        let resources = resources.chain([frame.as_entire_binding()]);
        let shared = upload::bind_group(device, &pipeline.get_bind_group_layout(0), resources);

        let layout = pipeline.get_bind_group_layout(1);
        let mut draws = Vec::new();
        for primitive in &mesh.lods()[0].primitives {
            let material = &mesh.materials()[primitive.material];
            let material = upload::material(device, queue, &layout, material)?;
            draws.push((material, primitive.indices.clone()));
        }
        Ok(Self { pipeline, vertex_buffers, indices, frame, shared, draws, size: bake.size() })
    }

    /// Draws the crowd as it is at `time` seconds. Only the camera and the clock are uploaded.
    pub fn draw(
        &self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        target: &wgpu::TextureView,
        time: f64,
    ) {
        let size = [target.texture().width(), target.texture().height()];
        let frame = Frame {
            clip_from_world: self.camera(size[0] as f32 / size[1] as f32).to_cols_array(),
            clock: Clock::new(time).to_words(),
            padding: [0; 2],
        };
        queue.write_buffer(&self.frame, 0, bytemuck::bytes_of(&frame));

        let depth = upload::target(device, size, DEPTH);
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = begin_pass(&mut encoder, target, &depth);
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.shared, &[]);
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        for (slot, buffer) in (0..).zip(&self.vertex_buffers) {
            pass.set_vertex_buffer(slot, buffer.slice(..));
        }
        for (material, indices) in &self.draws {
            pass.set_bind_group(1, material, &[]);
            pass.draw_indexed(indices.clone(), 0, 0..COUNT);
        }
        drop(pass);
        queue.submit([encoder.finish()]);
    }

    fn camera(&self, aspect: f32) -> Mat4 {
        let (eye, centre) = (Vec3::new(0.6, 2.0, 3.0), Vec3::new(0.0, 0.3, -0.7));
        perspective(0.75, aspect, 0.1 * self.size, 20.0 * self.size)
            * look_at_mat4(eye * self.size, centre * self.size, Vec3::Y)
    }
}

fn pipeline(device: &wgpu::Device, format: TextureFormat) -> wgpu::RenderPipeline {
    let source = [animbake::shader::SAMPLER, include_str!("crowd.wgsl")].concat();
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: Some("crowd"),
        source: wgpu::ShaderSource::Wgsl(source.into()),
    });
    let per_instance = vertex_attr_array![5 => Float32x3, 6 => Uint32x4, 7 => Uint32x4, 8 => Uint32x4, 9 => Uint32x4];
    let buffers = [
        (VertexStepMode::Vertex, &vertex_attr_array![0 => Float32x3][..]),
        (VertexStepMode::Vertex, &vertex_attr_array![1 => Float32x3]),
        (VertexStepMode::Vertex, &vertex_attr_array![2 => Float32x2]),
        (VertexStepMode::Vertex, &vertex_attr_array![3 => Float32x4]),
        (VertexStepMode::Vertex, &vertex_attr_array![4 => Uint32]),
        (VertexStepMode::Instance, &per_instance),
    ];
    let buffers = buffers.map(|(step_mode, attributes)| {
        let array_stride = attributes.iter().map(|attribute| attribute.format.size()).sum();
        Some(wgpu::VertexBufferLayout { array_stride, step_mode, attributes })
    });
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("crowd"),
        layout: None,
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: Some("pose"),
            compilation_options: Default::default(),
            buffers: &buffers,
        },
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: Some("shade"),
            compilation_options: Default::default(),
            targets: &[Some(format.into())],
        }),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Less),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        primitive: Default::default(),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    target: &wgpu::TextureView,
    depth: &wgpu::TextureView,
) -> wgpu::RenderPass<'a> {
    let sky = wgpu::Color { r: 0.08, g: 0.1, b: 0.14, a: 1.0 };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: target,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load: wgpu::LoadOp::Clear(sky), store: wgpu::StoreOp::Store },
        })],
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: depth,
            depth_ops: Some(wgpu::Operations {
                load: wgpu::LoadOp::Clear(1.0),
                store: wgpu::StoreOp::Discard,
            }),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}
