//! The figures in the title bar.

use std::time::{Duration, Instant};

use crate::output::{grouped, printable};
use crate::view::gpu::Gpu;
use crate::view::readback::Readback;
use crate::view::render::Tally;
use crate::view::stage::{Scene, Stage};

const REFRESH: Duration = Duration::from_millis(250);

pub struct Title {
    count: usize,
    since: Instant,
    frames: u32,
    /// The GPU's counts arrive some frames late, and nothing waits for them.
    pending: Option<Readback>,
}

impl Title {
    pub fn new(count: usize) -> Self {
        Self { count, since: Instant::now(), frames: 0, pending: None }
    }

    /// A new title, when one is due.
    pub fn after_frame(&mut self, gpu: &Gpu, stage: &Stage, draws: usize) -> Option<String> {
        self.frames += 1;
        if self.since.elapsed() < REFRESH {
            return None;
        }
        let batches = &stage.renderer.batches;
        let bytes = self.pending.get_or_insert_with(|| Tally::request(gpu, batches)).bytes()?;
        let tally = Tally::new(batches, &bytes);
        let milliseconds = 1e3 * self.since.elapsed().as_secs_f64() / f64::from(self.frames);
        *self = Self::new(self.count);
        let subject = match &stage.scene {
            Scene::Crowd(_) => {
                format!("{} of {} in view", grouped(tally.visible), grouped(self.count))
            }
            Scene::Preview(preview) => printable(&preview.describe(stage.time)),
        };
        let lod = stage.renderer.settings().lod;
        let lod =
            if lod >= 0 && tally.lods.len() > 1 { format!(", LOD {lod}") } else { String::new() };
        let triangles = grouped(tally.triangles);
        Some(format!(
            "animbake | {subject}{lod} | {milliseconds:.1} ms, {draws} draws, {triangles} triangles"
        ))
    }
}
