//! The way without a bake's shaders: pose on the CPU, upload the palettes, draw each character.
//!
//! It is as lean as that way gets: one upload for all palettes, and no state set between the draws
//! of a material. Root motion stays on the GPU.

use animbake::{Bake, Playback, Pose};

use crate::view::gpu::Gpu;
use crate::view::render::{Batch, Members, Renderer};
use crate::view::scene::Troupe;

pub struct Baseline {
    pose: Pose,
    /// For each troupe, laid out as the pose pass would.
    palettes: Vec<Vec<[f32; 4]>>,
    /// Holds 0, 1, 2 and so on, in place of the culling pass's lists.
    identity: wgpu::Buffer,
}

impl Baseline {
    pub fn new(gpu: &Gpu, renderer: &Renderer, count: usize) -> Self {
        let texels =
            |batch: &Batch| batch.textures.palette.width() * batch.textures.palette.height();
        let indices: Vec<u32> = (0..count as u32).collect();
        Self {
            pose: Pose::new(),
            palettes: renderer
                .batches
                .iter()
                .map(|batch| vec![[0.0; 4]; texels(batch) as usize])
                .collect(),
            identity: gpu.buffer_of("identity", wgpu::BufferUsages::VERTEX, &indices),
        }
    }

    pub fn pose(
        &mut self,
        gpu: &Gpu,
        renderer: &Renderer,
        cast: &[Troupe],
        members: &[Members],
        time: f64,
    ) {
        for (index, palette) in self.palettes.iter_mut().enumerate() {
            let bake = &cast[index].bake;
            let slots = palette.chunks_mut(bake.palette_texels() as usize);
            for (playback, slot) in members[index].playbacks.iter().zip(slots) {
                fill(bake, playback, time, &mut self.pose, slot);
            }
            gpu.write_texture(
                &renderer.batches[index].textures.palette,
                bytemuck::cast_slice(palette),
            );
        }
    }

    /// Records a draw for each material of each character, and counts them.
    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass,
        renderer: &Renderer,
        members: &[Members],
    ) -> usize {
        let mut count = 0;
        pass.set_vertex_buffer(2, self.identity.slice(..));
        for (batch, members) in renderer.batches.iter().zip(members) {
            batch.bind(pass);
            for draw in &batch.lists.draws {
                let model = &batch.models[draw.model];
                if !draw.is_live(model, &renderer.settings()) {
                    continue;
                }
                model.bind(pass);
                pass.set_pipeline(&draw.pipeline);
                pass.set_bind_group(2, &model.materials[draw.material].group, &[]);
                for instance in
                    members.instances.iter().filter(|one| one.character as usize == draw.model)
                {
                    pass.draw_indexed(draw.indices.clone(), 0, instance.slot..instance.slot + 1);
                    count += 1;
                }
            }
        }
        count
    }
}

/// Writes three rows for each joint, then the morph weights.
fn fill(bake: &Bake, playback: &Playback, time: f64, pose: &mut Pose, slot: &mut [[f32; 4]]) {
    bake.pose(playback, time, pose);
    let (joints, morphs) = slot.split_at_mut(3 * pose.palette().len());
    for (rows, columns) in joints.as_chunks_mut().0.iter_mut().zip(pose.palette()) {
        *rows = [0, 1, 2].map(|row| columns.map(|column| column[row]));
    }
    morphs.as_flattened_mut()[..pose.morph_weights().len()].copy_from_slice(pose.morph_weights());
}
