//! What the GPU chose to draw, read back from the indirect draws.

use super::batch::Batch;
use crate::view::gpu::Gpu;
use crate::view::readback::Readback;

#[derive(Default, serde::Serialize)]
pub struct Tally {
    /// Characters drawn for the camera.
    pub visible: u64,
    /// Those of them that took the pose pass.
    pub posed: u64,
    /// Those of them at each level of detail.
    pub lods: Vec<u64>,
    /// Those of them that hold props.
    pub props: u64,
    /// Characters drawn for the sun.
    pub shadow_casters: u64,
    /// Of characters and props, for the camera and the sun.
    pub triangles: u64,
}

impl Tally {
    /// Starts to read the last frame's draws.
    pub fn request(gpu: &Gpu, batches: &[Batch]) -> Readback {
        let buffers = || batches.iter().map(|batch| &batch.lists.commands);
        Readback::start(gpu, buffers().map(wgpu::Buffer::size).sum(), |encoder, copy| {
            let mut offset = 0;
            for buffer in buffers() {
                encoder.copy_buffer_to_buffer(buffer, 0, copy, offset, buffer.size());
                offset += buffer.size();
            }
        })
    }

    /// Adds up the bytes that [`Tally::request`] brought.
    pub fn new(batches: &[Batch], mut bytes: &[u8]) -> Self {
        let levels = batches.iter().map(|batch| batch.lists.levels_per_model).max();
        let mut tally = Self { lods: vec![0; levels.unwrap_or(0)], ..Self::default() };
        for Batch { lists, .. } in batches {
            for (draw, instances) in lists.drawn(bytes) {
                tally.triangles += instances * draw.indices.len() as u64 / 3;
                match (draw.leads, draw.style.prop, draw.style.shadow) {
                    (true, false, false) => {
                        tally.visible += instances;
                        tally.posed += if draw.style.posed { instances } else { 0 };
                        tally.lods[draw.lod] += instances;
                    }
                    (true, false, true) => tally.shadow_casters += instances,
                    (true, true, false) => tally.props += instances,
                    _ => {}
                }
            }
            bytes = &bytes[lists.commands.size() as usize..];
        }
        tally
    }
}
