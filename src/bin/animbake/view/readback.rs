//! Brings bytes back from the GPU.

use std::sync::{Arc, OnceLock};

use super::gpu::{Gpu, failure};
use crate::failure::Failure;

/// A copy that is on its way.
pub struct Readback {
    buffer: wgpu::Buffer,
    mapped: Arc<OnceLock<bool>>,
}

impl Readback {
    /// Submits what `copy` records to fill a buffer of `size` bytes.
    pub fn start(
        gpu: &Gpu,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Self {
        let buffer = gpu.buffer("readback", wgpu::BufferUsages::MAP_READ, size as usize);
        let mut encoder = gpu.encoder();
        copy(&mut encoder, &buffer);
        gpu.queue.submit([encoder.finish()]);
        let mapped = Arc::new(OnceLock::new());
        let done = mapped.clone();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| {
            done.get_or_init(|| result.is_ok());
        });
        Self { buffer, mapped }
    }

    /// The bytes, if they have arrived.
    pub fn bytes(&self) -> Option<Vec<u8>> {
        self.mapped.get().filter(|&&mapped| mapped)?;
        self.buffer.get_mapped_range(..).ok().map(|view| view.to_vec())
    }

    pub fn wait(self, gpu: &Gpu) -> Result<Vec<u8>, Failure> {
        gpu.wait()?;
        self.bytes().ok_or_else(|| failure("the GPU's results cannot be read"))
    }
}
