//! The renderer. A frame is one compute pass, the sun's pass and the camera's.

mod batch;
mod data;
mod layouts;
mod lists;
mod material;
mod model;
mod pipelines;
mod tally;
mod targets;
mod textures;
mod torch;

use wgpu::BufferUsages;

pub use batch::Batch;
pub use data::{HOLDS_PROP, Instance, Line, Members, Settings, WALKS};
pub use tally::Tally;

use super::camera::Camera;
use super::gpu::Gpu;
use super::scene::Troupe;
use crate::failure::Failure;
use data::Frame;
use pipelines::Pipelines;
use targets::{ShadowMap, Targets};

pub struct Renderer {
    /// One for each bake.
    pub batches: Vec<Batch>,
    /// Where to write the times at which a frame begins and ends.
    pub timestamps: Option<wgpu::QuerySet>,
    settings: Settings,
    pipelines: Pipelines,
    targets: Targets,
    shadows: ShadowMap,
    shared: Shared,
    lines: Option<(wgpu::Buffer, u32)>,
}

/// Bind group 0 of every pass.
struct Shared {
    frame: wgpu::Buffer,
    settings: wgpu::Buffer,
    with_shadows: wgpu::BindGroup,
    /// For the passes that come before the shadow map is drawn.
    without_shadows: wgpu::BindGroup,
}

impl Shared {
    fn new(
        gpu: &Gpu,
        layout: &wgpu::BindGroupLayout,
        settings: Settings,
        shadows: &ShadowMap,
    ) -> Self {
        let frame = gpu.buffer("frame", BufferUsages::UNIFORM, size_of::<Frame>());
        let settings = gpu.buffer_of("settings", BufferUsages::UNIFORM, &[settings]);
        let group = |shadows: &ShadowMap| {
            let buffers = [frame.as_entire_binding(), settings.as_entire_binding()];
            gpu.bind(layout, buffers.into_iter().chain(shadows.bindings()))
        };
        Self {
            with_shadows: group(shadows),
            without_shadows: group(&ShadowMap::new(gpu, 1)),
            frame,
            settings,
        }
    }
}

impl Renderer {
    pub fn new<'a>(
        gpu: &Gpu,
        format: wgpu::TextureFormat,
        size: [u32; 2],
        settings: Settings,
        cast: impl Iterator<Item = (&'a Troupe, &'a Members)>,
    ) -> Result<Self, Failure> {
        let mut pipelines = Pipelines::new(gpu, format);
        let shadows = ShadowMap::new(gpu, (3 * size[1]).next_power_of_two().clamp(512, 4096));
        let shared = Shared::new(gpu, &pipelines.layouts.frame, settings, &shadows);
        let targets = Targets::new(gpu, format, size);
        gpu.check()?;
        let batches = cast.map(|(troupe, members)| {
            Batch::new(gpu, &mut pipelines, troupe, members, &settings)
                .map_err(|failure| failure.about(&troupe.folder))
        });
        let batches = batches.collect::<Result<_, _>>()?;
        Ok(Self {
            batches,
            timestamps: None,
            settings,
            pipelines,
            targets,
            shadows,
            shared,
            lines: None,
        })
    }

    pub fn resize(&mut self, gpu: &Gpu, size: [u32; 2]) {
        self.targets = Targets::new(gpu, self.targets.format, size);
    }

    pub fn settings(&self) -> Settings {
        self.settings
    }

    pub fn set_settings(&mut self, gpu: &Gpu, settings: Settings) {
        self.settings = settings;
        gpu.write(&self.shared.settings, 0, &[settings]);
    }

    pub fn set_lines(&mut self, gpu: &Gpu, lines: &[Line]) {
        let upload = || (gpu.buffer_of("lines", BufferUsages::VERTEX, lines), lines.len() as u32);
        self.lines = (!lines.is_empty()).then(upload);
    }

    /// Uploads the camera, and the last frame's time and this one's.
    pub fn set_frame(&self, gpu: &Gpu, camera: &Camera, times: [f64; 2]) {
        let frame = Frame::new(camera, self.targets.size, self.shadows.texels, times);
        gpu.write(&self.shared.frame, 0, &[frame]);
    }

    /// Records a whole frame, and counts its draws.
    pub fn record(&self, encoder: &mut wgpu::CommandEncoder, picture: &wgpu::TextureView) -> usize {
        self.cull_and_pose(&mut self.walk(encoder));
        let crowd = |pass: &mut wgpu::RenderPass, shadow| {
            self.batches.iter().map(|batch| batch.draw(pass, shadow, &self.settings)).sum::<usize>()
        };
        let mut draws = 0;
        if self.settings.shadows != 0 {
            let mut pass = self.shadows.begin(encoder);
            pass.set_bind_group(0, &self.shared.without_shadows, &[]);
            draws += crowd(&mut pass, true);
        }
        draws + self.paint(encoder, picture, |pass| crowd(pass, false))
    }

    /// Begins the compute pass, and moves the instances by their root motion.
    pub fn walk<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::ComputePass<'a> {
        let timestamp_writes =
            self.timestamps.as_ref().map(|query_set| wgpu::ComputePassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: Some(0),
                end_of_pass_write_index: None,
            });
        let mut pass = encoder
            .begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
        pass.set_bind_group(0, &self.shared.without_shadows, &[]);
        pass.set_pipeline(&self.pipelines.walk);
        self.batches.iter().for_each(|batch| batch.for_each_instance(&mut pass));
        pass
    }

    fn cull_and_pose(&self, pass: &mut wgpu::ComputePass) {
        pass.set_pipeline(&self.pipelines.cull);
        self.batches.iter().for_each(|batch| batch.for_each_instance(pass));
        pass.set_pipeline(&self.pipelines.publish);
        self.batches.iter().for_each(|batch| batch.publish(pass));
        if self.settings.pose_distance > 0.0 {
            pass.set_pipeline(&self.pipelines.pose);
            self.batches.iter().for_each(|batch| batch.pose(pass));
        }
    }

    /// The camera's pass: the ground, what `crowd` draws and counts, then the lines.
    pub fn paint(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        picture: &wgpu::TextureView,
        crowd: impl FnOnce(&mut wgpu::RenderPass) -> usize,
    ) -> usize {
        let timestamp_writes =
            self.timestamps.as_ref().map(|query_set| wgpu::RenderPassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: None,
                end_of_pass_write_index: Some(1),
            });
        let mut pass = self.targets.begin(encoder, picture, timestamp_writes);
        pass.set_bind_group(0, &self.shared.with_shadows, &[]);
        pass.set_pipeline(&self.pipelines.ground);
        pass.draw(0..3, 0..1);
        let draws = 1 + crowd(&mut pass);
        let Some((lines, count)) = &self.lines else { return draws };
        pass.set_pipeline(&self.pipelines.lines);
        pass.set_vertex_buffer(0, lines.slice(..));
        pass.draw(0..4, 0..*count);
        draws + 1
    }
}
