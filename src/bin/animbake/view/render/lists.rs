//! The lists that the culling pass sorts instances into, and the indirect draws that read them.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use wgpu::BufferUsages;

use super::data::Settings;
use super::model::Model;
use super::pipelines::{Pipelines, Style};
use crate::view::gpu::Gpu;

/// `Commands` of `cull.wgsl` starts with the pose pass's workgroups, and goes on with the draws.
const DISPATCH_WORDS: usize = 3;
const DRAW_WORDS: usize = 6;
const LISTS_PER_LEVEL: u32 = 4;

/// The twin of `Level` in `cull.wgsl`.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Level {
    error: f32,
    first_entry: u32,
    capacity: u32,
}

/// One material of one model, at one level of detail, on one path, for the camera or the sun.
pub struct Draw {
    pub model: usize,
    pub lod: usize,
    pub material: usize,
    pub indices: Range<u32>,
    pub style: Style,
    pub pipeline: wgpu::RenderPipeline,
    /// Whether it is the first of those that draw its list.
    pub leads: bool,
    list: u32,
    first_entry: u32,
}

impl Draw {
    /// Whether the settings let its list have any instances.
    pub fn is_live(&self, model: &Model, settings: &Settings) -> bool {
        let forced = usize::try_from(settings.lod).ok().map(|lod| lod.min(model.lods.len() - 1));
        let ruled_out = if self.style.posed { 0.0 } else { Settings::ALL_POSED };
        forced.is_none_or(|lod| lod == self.lod)
            && settings.pose_distance != ruled_out
            && (settings.shadows != 0 || !self.style.shadow)
            && (settings.props != 0 || !self.style.prop)
    }
}

pub struct Lists {
    pub levels_per_model: usize,
    pub draws: Vec<Draw>,
    pub levels: wgpu::Buffer,
    pub counts: wgpu::Buffer,
    pub entries: wgpu::Buffer,
    pub commands: wgpu::Buffer,
}

impl Lists {
    /// `capacities` are the most instances that each model can have.
    pub fn new(gpu: &Gpu, pipelines: &mut Pipelines, models: &[Model], capacities: &[u32]) -> Self {
        let levels_per_model = models.iter().map(|model| model.lods.len()).max().unwrap_or(1);
        let mut levels = vec![Level::default(); models.len() * levels_per_model];
        let (mut draws, mut entries) = (Vec::new(), 0);
        for (index, (model, &capacity)) in models.iter().zip(capacities).enumerate() {
            for (lod, source) in model.lods.iter().enumerate() {
                let level = index * levels_per_model + lod;
                levels[level] = Level { error: source.error, first_entry: entries, capacity };
                entries += LISTS_PER_LEVEL * capacity;
                draws.extend(level_draws(
                    gpu,
                    pipelines,
                    model,
                    [index, lod, level],
                    levels[level],
                ));
            }
        }
        let storage = BufferUsages::STORAGE;
        let lists = levels.len() * LISTS_PER_LEVEL as usize;
        Self {
            levels_per_model,
            levels: gpu.buffer_of("levels", storage, &levels),
            counts: gpu.buffer("counts", storage, 4 * (1 + lists)),
            entries: gpu.buffer("lists", storage | BufferUsages::VERTEX, 4 * entries as usize),
            commands: commands(gpu, &draws),
            draws,
        }
    }

    /// Each list is bound as a stream of its own, since not every GPU has a first instance in
    /// indirect draws.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, index: usize) {
        pass.set_vertex_buffer(
            2,
            self.entries.slice(4 * u64::from(self.draws[index].first_entry)..),
        );
        pass.draw_indexed_indirect(
            &self.commands,
            4 * (DISPATCH_WORDS + index * DRAW_WORDS) as u64,
        );
    }

    /// Each draw with its number of instances, from a copy of `commands`.
    pub fn drawn<'a>(&'a self, commands: &'a [u8]) -> impl Iterator<Item = (&'a Draw, u64)> {
        let words = &commands.as_chunks().0[DISPATCH_WORDS..];
        let counts = words.chunks(DRAW_WORDS).map(|draw| u32::from_ne_bytes(draw[1]).into());
        self.draws.iter().zip(counts)
    }
}

fn level_draws(
    gpu: &Gpu,
    pipelines: &mut Pipelines,
    source: &Model,
    [model, lod, index]: [usize; 3],
    level: Level,
) -> Vec<Draw> {
    let mut draws = Vec::new();
    for list in 0..LISTS_PER_LEVEL {
        for (place, (material, indices)) in source.lods[lod].primitives.iter().cloned().enumerate()
        {
            let style = Style {
                posed: list & 1 != 0,
                shadow: list & 2 != 0,
                prop: source.is_prop,
                see_through: source.materials[material].see_through,
                double_sided: source.materials[material].double_sided,
            };
            let (pipeline, leads) = (pipelines.crowd(gpu, style), place == 0);
            let first_entry = level.first_entry + list * level.capacity;
            let list = index as u32 * LISTS_PER_LEVEL + list;
            draws.push(Draw {
                model,
                lod,
                material,
                indices,
                style,
                pipeline,
                leads,
                list,
                first_entry,
            });
        }
    }
    draws
}

fn commands(gpu: &Gpu, draws: &[Draw]) -> wgpu::Buffer {
    let mut words = vec![0; DISPATCH_WORDS];
    for Draw { indices, list, .. } in draws {
        words.extend([indices.len() as u32, 0, indices.start, 0, 0, *list]);
    }
    words.resize(words.len().max(DISPATCH_WORDS + DRAW_WORDS), 0);
    gpu.buffer_of(
        "commands",
        BufferUsages::STORAGE | BufferUsages::INDIRECT | BufferUsages::COPY_SRC,
        &words,
    )
}
