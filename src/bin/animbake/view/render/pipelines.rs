//! The shaders, and the pipelines made from them.

use std::collections::HashMap;

use animbake::shader::{POSE_PASS, SAMPLER};
use wgpu::VertexStepMode;

use super::data::Line;
use super::layouts::{Layouts, pipeline_layout};
use super::model::Vertex;
use super::targets::{DEPTH_FORMAT, SAMPLES};
use crate::view::gpu::Gpu;

const FRAME: &str = include_str!("../shaders/frame.wgsl");
const LIGHT: &str = include_str!("../shaders/light.wgsl");
const CULL: &str = include_str!("../shaders/cull.wgsl");
const CROWD: &str = include_str!("../shaders/crowd.wgsl");
const GROUND: &str = include_str!("../shaders/ground.wgsl");
const LINES: &str = include_str!("../shaders/lines.wgsl");

type Stream = Option<wgpu::VertexBufferLayout<'static>>;

const CROWD_STREAMS: [Stream; 3] = [
    stream::<Vertex>(
        VertexStepMode::Vertex,
        &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Uint32],
    ),
    stream::<[f32; 4]>(VertexStepMode::Vertex, &wgpu::vertex_attr_array![4 => Float32x4]),
    stream::<u32>(VertexStepMode::Instance, &wgpu::vertex_attr_array![5 => Uint32]),
];
const LINE_STREAM: Stream = stream::<Line>(
    VertexStepMode::Instance,
    &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x3, 3 => Float32],
);

const fn stream<T>(
    step_mode: VertexStepMode,
    attributes: &'static [wgpu::VertexAttribute],
) -> Stream {
    Some(wgpu::VertexBufferLayout { array_stride: size_of::<T>() as u64, step_mode, attributes })
}

/// What sets one pipeline of `crowd.wgsl` apart from the others.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Style {
    pub posed: bool,
    pub prop: bool,
    pub shadow: bool,
    pub see_through: bool,
    pub double_sided: bool,
}

pub struct Pipelines {
    pub layouts: Layouts,
    pub walk: wgpu::ComputePipeline,
    pub cull: wgpu::ComputePipeline,
    pub publish: wgpu::ComputePipeline,
    pub pose: wgpu::ComputePipeline,
    pub ground: wgpu::RenderPipeline,
    pub lines: wgpu::RenderPipeline,
    crowd_shader: wgpu::ShaderModule,
    crowd: HashMap<Style, wgpu::RenderPipeline>,
    target: [Option<wgpu::ColorTargetState>; 1],
}

impl Pipelines {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let layouts = Layouts::new(gpu);
        let write_mask = wgpu::ColorWrites::COLOR;
        let target = [Some(wgpu::ColorTargetState { format, blend: None, write_mask })];
        let culling = shader(gpu, &[SAMPLER, FRAME, CULL]);
        let cull_layout = pipeline_layout(gpu, &[&layouts.frame, &layouts.cull]);
        let flat = |source, streams| {
            let module = shader(gpu, &[SAMPLER, FRAME, LIGHT, source]);
            let layout = pipeline_layout(gpu, &[&layouts.frame]);
            gpu.device.create_render_pipeline(&strips(&layout, &module, streams, &target))
        };
        Self {
            walk: compute(gpu, Some(&cull_layout), &culling, "walk"),
            cull: compute(gpu, Some(&cull_layout), &culling, "cull"),
            publish: compute(gpu, Some(&cull_layout), &culling, "publish"),
            pose: compute(gpu, None, &shader(gpu, &[POSE_PASS]), "animbake_pose_pass"),
            ground: flat(GROUND, &[]),
            lines: flat(LINES, &[LINE_STREAM]),
            crowd_shader: shader(gpu, &[SAMPLER, FRAME, LIGHT, CROWD]),
            crowd: HashMap::new(),
            layouts,
            target,
        }
    }

    /// The pipeline for a style, built the first time that it is asked for.
    pub fn crowd(&mut self, gpu: &Gpu, style: Style) -> wgpu::RenderPipeline {
        if !self.crowd.contains_key(&style) {
            self.crowd.insert(style, self.build_crowd(gpu, style));
        }
        self.crowd[&style].clone()
    }

    fn build_crowd(&self, gpu: &Gpu, style: Style) -> wgpu::RenderPipeline {
        let Layouts { frame, troupe, material, .. } = &self.layouts;
        let layout = pipeline_layout(gpu, &[frame, troupe, material]);
        let Style { posed, prop, shadow, see_through, double_sided } = style;
        let constants =
            [("POSED", posed), ("PROP", prop), ("SHADOW", shadow), ("SEE_THROUGH", see_through)]
                .map(|(name, on)| (name, f64::from(on)));
        let options =
            wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        let mut pipeline = strips(&layout, &self.crowd_shader, &CROWD_STREAMS, &self.target);
        pipeline.vertex.compilation_options = options.clone();
        pipeline.primitive.topology = wgpu::PrimitiveTopology::TriangleList;
        pipeline.primitive.cull_mode = (!double_sided).then_some(wgpu::Face::Back);
        pipeline.depth_stencil = Some(depth_test(wgpu::CompareFunction::Less));
        pipeline.multisample.alpha_to_coverage_enabled = see_through;
        pipeline.fragment.iter_mut().for_each(|stage| stage.compilation_options = options.clone());
        if shadow {
            cast_shadow(&mut pipeline, see_through);
        }
        gpu.device.create_render_pipeline(&pipeline)
    }
}

/// Makes a pipeline write depth alone.
fn cast_shadow(pipeline: &mut wgpu::RenderPipelineDescriptor, see_through: bool) {
    pipeline.multisample = Default::default();
    pipeline.primitive.cull_mode = None;
    let stage = pipeline.fragment.take().filter(|_| see_through);
    pipeline.fragment = stage.map(|stage| wgpu::FragmentState {
        entry_point: Some("cut_shadow"),
        targets: &[],
        ..stage
    });
}

fn shader(gpu: &Gpu, parts: &[&str]) -> wgpu::ShaderModule {
    let source = wgpu::ShaderSource::Wgsl(parts.concat().into());
    gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
}

fn compute(
    gpu: &Gpu,
    layout: Option<&wgpu::PipelineLayout>,
    module: &wgpu::ShaderModule,
    entry: &str,
) -> wgpu::ComputePipeline {
    gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some(entry),
        layout,
        module,
        entry_point: Some(entry),
        compilation_options: Default::default(),
        cache: None,
    })
}

fn depth_test(compare: wgpu::CompareFunction) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format: DEPTH_FORMAT,
        depth_write_enabled: Some(true),
        depth_compare: Some(compare),
        stencil: Default::default(),
        bias: Default::default(),
    }
}

/// A pipeline that draws triangle strips over whatever is in the picture.
fn strips<'a>(
    layout: &'a wgpu::PipelineLayout,
    module: &'a wgpu::ShaderModule,
    buffers: &'a [Stream],
    targets: &'a [Option<wgpu::ColorTargetState>],
) -> wgpu::RenderPipelineDescriptor<'a> {
    let options = wgpu::PipelineCompilationOptions::default;
    let topology = wgpu::PrimitiveTopology::TriangleStrip;
    wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some("vertex"),
            compilation_options: options(),
            buffers,
        },
        primitive: wgpu::PrimitiveState { topology, ..Default::default() },
        depth_stencil: Some(depth_test(wgpu::CompareFunction::Always)),
        multisample: wgpu::MultisampleState { count: SAMPLES, ..Default::default() },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some("fragment"),
            compilation_options: options(),
            targets,
        }),
        multiview_mask: None,
        cache: None,
    }
}
