//! All that the GPU holds for one bake and its instances.

use animbake::Playback;
use wgpu::BufferUsages;

use super::data::{self, Instance, Members, Settings};
use super::lists::Lists;
use super::model::Model;
use super::pipelines::Pipelines;
use super::textures::Textures;
use crate::failure::Failure;
use crate::output::grouped;
use crate::view::gpu::{Gpu, failure};
use crate::view::scene::Troupe;

/// Room in the pose pass for near instances. Any more than this take the direct path.
const NEAR_SLOTS: u32 = 4096;
const WORKGROUP: u32 = 64;

pub struct Batch {
    pub models: Vec<Model>,
    pub lists: Lists,
    pub textures: Textures,
    count: u32,
    buffers: Buffers,
    groups: Groups,
}

struct Buffers {
    troupe: wgpu::Buffer,
    playbacks: wgpu::Buffer,
    instances: wgpu::Buffer,
    pose_job: wgpu::Buffer,
}

struct Groups {
    cull: wgpu::BindGroup,
    pose: wgpu::BindGroup,
    draw: wgpu::BindGroup,
}

impl Batch {
    pub fn new(
        gpu: &Gpu,
        pipelines: &mut Pipelines,
        troupe: &Troupe,
        members: &Members,
        settings: &Settings,
    ) -> Result<Self, Failure> {
        let count = members.instances.len() as u32;
        let pose_slots = pose_slots(gpu, troupe, count, settings)?;
        let textures = Textures::new(gpu, &troupe.bake, pose_slots)?;
        let models = models(gpu, &pipelines.layouts.material, troupe);
        let lists = Lists::new(gpu, pipelines, &models, &capacities(&models, &members.instances));
        let constants = data::Troupe {
            origin: troupe.fit.origin.into(),
            scale: troupe.fit.scale,
            count,
            pose_slots,
            levels_per_model: lists.levels_per_model as u32,
            prop_model: troupe.bake.characters().len() as u32,
        };
        let buffers = Buffers::new(gpu, constants, members);
        let groups = Groups::new(gpu, pipelines, &textures, &buffers, &lists);
        gpu.check()?;
        Ok(Self { models, lists, textures, count, buffers, groups })
    }

    pub fn write_playbacks(&self, gpu: &Gpu, first: usize, playbacks: &[Playback]) {
        gpu.write(&self.buffers.playbacks, first, &words(playbacks));
    }

    pub fn write_instance(&self, gpu: &Gpu, index: usize, instance: Instance) {
        gpu.write(&self.buffers.instances, index, &[instance]);
    }

    /// Runs one of the stages of `cull.wgsl` that take every instance.
    pub fn for_each_instance(&self, pass: &mut wgpu::ComputePass) {
        pass.set_bind_group(1, &self.groups.cull, &[]);
        pass.dispatch_workgroups(self.count.div_ceil(WORKGROUP), 1, 1);
    }

    pub fn publish(&self, pass: &mut wgpu::ComputePass) {
        pass.set_bind_group(1, &self.groups.cull, &[]);
        pass.dispatch_workgroups(1, 1, 1);
    }

    pub fn pose(&self, pass: &mut wgpu::ComputePass) {
        pass.set_bind_group(0, &self.groups.pose, &[]);
        pass.dispatch_workgroups_indirect(&self.lists.commands, 0);
    }

    pub fn bind(&self, pass: &mut wgpu::RenderPass) {
        pass.set_bind_group(1, &self.groups.draw, &[]);
    }

    /// Records the sun's draws or the camera's, and counts them.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, shadow: bool, settings: &Settings) -> usize {
        self.bind(pass);
        let (mut bound, mut count) = (None, 0);
        for (index, draw) in self.lists.draws.iter().enumerate() {
            let model = &self.models[draw.model];
            if draw.style.shadow != shadow || !draw.is_live(model, settings) {
                continue;
            }
            if bound.replace(draw.model) != Some(draw.model) {
                model.bind(pass);
            }
            pass.set_pipeline(&draw.pipeline);
            pass.set_bind_group(2, &model.materials[draw.material].group, &[]);
            self.lists.draw(pass, index);
            count += 1;
        }
        count
    }
}

fn words(playbacks: &[Playback]) -> Vec<[u32; 16]> {
    playbacks.iter().map(Playback::to_words).collect()
}

fn pose_slots(gpu: &Gpu, troupe: &Troupe, count: u32, settings: &Settings) -> Result<u32, Failure> {
    let most = Textures::most_slots(gpu, &troupe.bake);
    if settings.pose_distance != Settings::ALL_POSED {
        return Ok(count.min(NEAR_SLOTS).min(most));
    }
    if count > most {
        let cause =
            format_args!("the pose pass has room for {} instances of this bake", grouped(most));
        return Err(failure(cause).help("lower --count"));
    }
    Ok(count)
}

/// The characters, then the prop if there is a socket for it.
fn models(gpu: &Gpu, layout: &wgpu::BindGroupLayout, troupe: &Troupe) -> Vec<Model> {
    let characters =
        troupe.bake.characters().iter().map(|mesh| Model::character(gpu, layout, mesh));
    let prop = (!troupe.sockets.is_empty()).then(|| Model::prop(gpu, layout, &troupe.sockets));
    characters.chain(prop).collect()
}

/// Each model has room for one more than it starts with, so that the preview can switch to it.
fn capacities(models: &[Model], instances: &[Instance]) -> Vec<u32> {
    let mut capacities = vec![1; models.len()];
    for instance in instances {
        capacities[instance.character as usize] += 1;
        capacities[models.len() - 1] += u32::from(instance.flags & data::HOLDS_PROP != 0);
    }
    capacities
}

impl Buffers {
    fn new(gpu: &Gpu, troupe: data::Troupe, members: &Members) -> Self {
        let job_bytes = 16 + size_of::<Playback>() * troupe.pose_slots.max(1) as usize;
        Self {
            troupe: gpu.buffer_of("troupe", BufferUsages::UNIFORM, &[troupe]),
            playbacks: gpu.buffer_of(
                "playbacks",
                BufferUsages::STORAGE,
                &words(&members.playbacks),
            ),
            instances: gpu.buffer_of("instances", BufferUsages::STORAGE, &members.instances),
            pose_job: gpu.buffer("pose job", BufferUsages::STORAGE, job_bytes),
        }
    }
}

impl Groups {
    fn new(
        gpu: &Gpu,
        pipelines: &Pipelines,
        textures: &Textures,
        buffers: &Buffers,
        lists: &Lists,
    ) -> Self {
        let Buffers { troupe, playbacks, instances, pose_job } = buffers;
        let Lists { levels, counts, entries, commands, .. } = lists;
        let whole = wgpu::Buffer::as_entire_binding;
        let [positions, rotations, weights, stretch, morphs, palette] = textures.bindings();
        let cull =
            [troupe, playbacks, levels, instances, counts, entries, commands, pose_job].map(whole);
        let pose =
            [positions, rotations, weights.clone(), stretch, morphs, whole(pose_job), palette];
        let draw = [troupe, playbacks, instances].map(whole);
        Self {
            cull: gpu.bind(&pipelines.layouts.cull, [weights].into_iter().chain(cull)),
            pose: gpu.bind(&pipelines.pose.get_bind_group_layout(0), pose),
            draw: gpu.bind(&pipelines.layouts.troupe, textures.bindings().into_iter().chain(draw)),
        }
    }
}
