//! A frame's time on the GPU, from timestamp queries.

use crate::failure::Failure;
use crate::view::gpu::Gpu;
use crate::view::readback::Readback;

/// Room for a frame's start and end, if the adapter can tell them.
pub fn queries(gpu: &Gpu) -> Option<wgpu::QuerySet> {
    let descriptor =
        wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 2 };
    let supported = gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY);
    supported.then(|| gpu.device.create_query_set(&descriptor))
}

/// The milliseconds between the two timestamps of the last frame.
pub fn milliseconds(gpu: &Gpu, queries: &wgpu::QuerySet) -> Result<f64, Failure> {
    let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC;
    let resolved = gpu.buffer("timestamps", usage, 16);
    let readback = Readback::start(gpu, 16, |encoder, copy| {
        encoder.resolve_query_set(queries, 0..2, &resolved, 0);
        encoder.copy_buffer_to_buffer(&resolved, 0, copy, 0, 16);
    });
    let [start, end]: [u64; 2] = bytemuck::pod_read_unaligned(&readback.wait(gpu)?);
    Ok(end.saturating_sub(start) as f64 * f64::from(gpu.queue.get_timestamp_period()) * 1e-6)
}
