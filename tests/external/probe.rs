//! Runs the shipped shaders on wgpu, within core WebGPU's limits, and reads everything back.

use std::sync::LazyLock;

use animbake::{Bake, Clock, Playback, Repeat, Texture, TextureFormat};
use glam::Vec4;
use wgpu::BufferUsages;
use wgpu::util::DeviceExt;

use crate::common::Posed;

#[derive(Clone, Copy)]
pub struct Query {
    pub playback: Playback,
    /// Root motion and events are asked from here to the time of the run.
    pub since: f64,
    /// For `animbake_sample`, and the clip whose events are counted.
    pub sample: (usize, f32, Repeat),
    pub joint: usize,
}

/// What `probe.wgsl` wrote for one query.
pub struct Answer(pub Vec<Vec4>);

#[derive(Clone, Copy, Debug)]
pub enum Function {
    Skin,
    Sample,
    Direct,
    /// `animbake_direct`, 0.75 s earlier.
    Earlier,
}

impl Answer {
    /// By vertex id.
    pub fn vertices(&self, function: Function) -> Vec<Posed> {
        let vertices = self.0.chunks(12).skip(1).map(|vertex| &vertex[function as usize * 3..]);
        vertices
            .map(|out| Posed {
                position: out[0].truncate(),
                normal: out[1].truncate(),
                tangent: out[2],
            })
            .collect()
    }
}

pub fn source() -> String {
    [animbake::shader::SAMPLER, include_str!("probe.wgsl")].concat()
}

struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pose_pass: wgpu::ComputePipeline,
    probe: wgpu::ComputePipeline,
}

static GPU: LazyLock<Gpu> = LazyLock::new(|| {
    let (device, queue) =
        pollster::block_on(crate::needs::adapter().request_device(&Default::default())).unwrap();
    let pipeline = |source: String| {
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
        device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        })
    };
    let pose_pass = pipeline(animbake::shader::POSE_PASS.into());
    let probe = pipeline(source());
    Gpu { device, queue, pose_pass, probe }
});

fn texture(
    width: u32,
    height: u32,
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
    bytes: &[u8],
) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
        texture_binding_view_dimension: None,
    };
    GPU.device
        .create_texture_with_data(&GPU.queue, &descriptor, Default::default(), bytes)
        .create_view(&Default::default())
}

fn upload(baked: &Texture) -> wgpu::TextureView {
    let format = match baked.format() {
        TextureFormat::Rgba8Uint => wgpu::TextureFormat::Rgba8Uint,
        TextureFormat::Rgba16Uint => wgpu::TextureFormat::Rgba16Uint,
        TextureFormat::Rgba32Uint => wgpu::TextureFormat::Rgba32Uint,
    };
    texture(baked.width(), baked.height(), format, wgpu::TextureUsages::empty(), baked.bytes())
}

fn buffer<T: bytemuck::Pod>(
    values: impl IntoIterator<Item = T>,
    usage: BufferUsages,
) -> wgpu::Buffer {
    let values = Vec::from_iter(values);
    GPU.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: None,
        contents: bytemuck::cast_slice(&values),
        usage,
    })
}

fn dispatch(
    encoder: &mut wgpu::CommandEncoder,
    pipeline: &wgpu::ComputePipeline,
    resources: Vec<wgpu::BindingResource>,
    groups: [usize; 2],
) {
    let entries: Vec<_> = (0..)
        .zip(resources)
        .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
        .collect();
    let group = GPU.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &entries,
    });
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.dispatch_workgroups(groups[0] as u32, groups[1] as u32, 1);
}

fn mesh_buffer(bake: &Bake) -> wgpu::Buffer {
    let mesh = &bake.characters()[0];
    let vertices = mesh.ids().iter().enumerate().map(|(index, id)| {
        let ([x, y, z], [a, b, c]) = (mesh.positions()[index], mesh.normals()[index]);
        [
            [x, y, z, 0.0],
            [a, b, c, 0.0],
            mesh.tangents()[index],
            [(id % 2048) as f32, (id / 2048) as f32, 0.0, 0.0],
        ]
    });
    buffer(vertices, BufferUsages::STORAGE)
}

pub fn run(bake: &Bake, queries: &[Query], time: f64) -> Vec<Answer> {
    let (clock, count, vertices) =
        (Clock::new(time).to_words(), queries.len(), bake.characters()[0].ids().len());
    let textures = bake.textures().map(|slot| upload(slot.or(bake.textures()[2]).unwrap()));
    let rows = (bake.palette_texels() * count as u32).div_ceil(100);
    let palette = texture(
        100,
        rows,
        wgpu::TextureFormat::Rgba32Float,
        wgpu::TextureUsages::STORAGE_BINDING,
        &vec![0; 1600 * rows as usize],
    );
    let playbacks = queries.iter().flat_map(|query| query.playback.to_words());
    let job =
        buffer(clock.into_iter().chain([count as u32, 0]).chain(playbacks), BufferUsages::STORAGE);
    let asked = queries.iter().flat_map(
        |&Query { playback, since, sample: (clip, time, repeat), joint }| {
            [
                &playback.to_words()[..],
                &clock,
                &Clock::new(since).to_words(),
                &[clip as u32, time.to_bits(), repeat as u32, joint as u32],
            ]
            .concat()
        },
    );
    let (asked, mesh) = (buffer(asked, BufferUsages::STORAGE), mesh_buffer(bake));
    let [out, read] = [
        BufferUsages::STORAGE | BufferUsages::COPY_SRC,
        BufferUsages::MAP_READ | BufferUsages::COPY_DST,
    ]
    .map(|usage| buffer(vec![[f32::NAN; 4]; count * 12 * (vertices + 1)], usage));

    let views = || textures.iter().map(wgpu::BindingResource::TextureView);
    let palette = wgpu::BindingResource::TextureView(&palette);
    let mut encoder = GPU.device.create_command_encoder(&Default::default());
    dispatch(
        &mut encoder,
        &GPU.pose_pass,
        views().chain([job.as_entire_binding(), palette.clone()]).collect(),
        [3, count.div_ceil(3)],
    );
    let rest =
        [asked.as_entire_binding(), palette, mesh.as_entire_binding(), out.as_entire_binding()];
    dispatch(&mut encoder, &GPU.probe, views().chain(rest).collect(), [vertices / 8 + 1, count]);
    encoder.copy_buffer_to_buffer(&out, 0, &read, 0, None);
    GPU.queue.submit([encoder.finish()]);
    let (done, mapped) = std::sync::mpsc::channel();
    read.map_async(wgpu::MapMode::Read, .., move |outcome| done.send(outcome).unwrap());
    GPU.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    mapped.recv().unwrap().unwrap();
    let vectors: Vec<[f32; 4]> = bytemuck::cast_slice(&read.get_mapped_range(..).unwrap()).to_vec();
    vectors
        .chunks(12 * (vertices + 1))
        .map(|answer| Answer(answer.iter().map(|&vector| vector.into()).collect()))
        .collect()
}
