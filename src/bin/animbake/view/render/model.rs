//! A mesh on the GPU: a character's, or a prop's.

use std::ops::Range;

use animbake::Character;
use bytemuck::{Pod, Zeroable};
use wgpu::BufferUsages;

use super::material::Material;
use super::torch::Torches;
use crate::view::gpu::Gpu;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position: [f32; 3],
    pub normal: [f32; 3],
    pub uv: [f32; 2],
    pub id: u32,
}

pub struct Lod {
    pub error: f32,
    /// The material and the indices of each draw.
    pub primitives: Vec<(usize, Range<u32>)>,
}

pub struct Model {
    vertices: wgpu::Buffer,
    /// Apart from the vertices, so that a heat map can replace them.
    pub colors: wgpu::Buffer,
    indices: wgpu::Buffer,
    pub lods: Vec<Lod>,
    pub materials: Vec<Material>,
    pub is_prop: bool,
}

impl Model {
    pub fn character(gpu: &Gpu, layout: &wgpu::BindGroupLayout, mesh: &Character) -> Self {
        let vertex = |index: usize| Vertex {
            position: mesh.positions()[index],
            normal: mesh.normals()[index],
            uv: mesh.uvs()[index],
            id: mesh.ids()[index],
        };
        let lod = |lod: &animbake::Lod| Lod {
            error: lod.error,
            primitives: lod
                .primitives
                .iter()
                .map(|part| (part.material, part.indices.clone()))
                .collect(),
        };
        let material = |source| Material::new(gpu, layout, source, mesh.name());
        let vertices: Vec<_> = (0..mesh.ids().len()).map(vertex).collect();
        Self {
            lods: mesh.lods().iter().map(lod).collect(),
            materials: mesh.materials().iter().map(material).collect(),
            ..Self::upload(gpu, &vertices, mesh.colors(), mesh.indices())
        }
    }

    /// A torch in each of the sockets.
    pub fn prop(gpu: &Gpu, layout: &wgpu::BindGroupLayout, sockets: &[usize]) -> Self {
        let Torches { vertices, colors } = Torches::new(sockets);
        let indices: Vec<u32> = (0..vertices.len() as u32).collect();
        Self {
            lods: vec![Lod { error: 0.0, primitives: vec![(0, 0..indices.len() as u32)] }],
            materials: vec![Material::plain(gpu, layout)],
            is_prop: true,
            ..Self::upload(gpu, &vertices, &colors, &indices)
        }
    }

    fn upload(gpu: &Gpu, vertices: &[Vertex], colors: &[[f32; 4]], indices: &[u32]) -> Self {
        Self {
            vertices: gpu.buffer_of("vertices", BufferUsages::VERTEX, vertices),
            colors: gpu.buffer_of("colors", BufferUsages::VERTEX, colors),
            indices: gpu.buffer_of("indices", BufferUsages::INDEX, indices),
            lods: Vec::new(),
            materials: Vec::new(),
            is_prop: false,
        }
    }

    pub fn bind(&self, pass: &mut wgpu::RenderPass) {
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_vertex_buffer(1, self.colors.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
    }
}
