//! Draws the same crowd three ways, and times each.
//!
//! So that the three do the same work, each draws every instance at one level of detail, with no
//! shadows and no props.

mod baseline;
mod report;
mod timer;

use std::io::Write;
use std::time::Instant;

use animbake::Mode;

use super::args::{Args, Path};
use super::gpu::Gpu;
use super::scene::Troupe;
use super::screenshot::{FORMAT, picture};
use super::stage::{FRAME_SECONDS, Scene, Stage};
use crate::failure::Failure;
use crate::output;
use baseline::Baseline;
use report::{Cost, Report, Row};

/// Each way's name, and its path on the GPU. The first has none: it is the baseline.
const WAYS: [(&str, Option<Path>); 3] =
    [("CPU posing", None), ("direct path", Some(Path::Direct)), ("pose pass", Some(Path::Pose))];

pub fn run(cast: &[Troupe], args: &Args) -> Result<(), Failure> {
    if let Some(troupe) = cast.iter().find(|troupe| troupe.bake.mode() != Mode::Bone) {
        let failure = Failure::in_file(&troupe.folder, "has no joints for the CPU to pose");
        return Err(failure.help("benchmark a bake made with --mode bone"));
    }
    let gpu = Gpu::headless()?;
    let frames = args.frames.unwrap_or(if gpu.is_software() { 3 } else { 100 });
    let mut ways: Vec<Row> = Vec::new();
    for (name, path) in WAYS {
        let _ = writeln!(std::io::stderr(), "timing {name}");
        let cost = Trial::new(&gpu, cast, args, path)?.measure(frames)?;
        let baseline = ways.first().map_or(cost, |first| first.cost);
        ways.push(Row { name, cost, cpu_speedup: baseline.cpu_ms / cost.cpu_ms });
    }
    let (adapter, software) = (gpu.name(), gpu.is_software());
    let report = Report { adapter, software, instances: args.count(), frames, ways };
    if args.json { output::print_json(&report) } else { output::print(&report.text()) }
}

struct Trial<'a> {
    gpu: &'a Gpu,
    cast: &'a [Troupe],
    stage: Stage<'a>,
    picture: wgpu::TextureView,
    baseline: Option<Baseline>,
}

impl<'a> Trial<'a> {
    fn new(
        gpu: &'a Gpu,
        cast: &'a [Troupe],
        args: &Args,
        path: Option<Path>,
    ) -> Result<Self, Failure> {
        let mut args = args.clone();
        (args.no_cull, args.no_shadows, args.no_props) = (true, true, true);
        (args.path, args.lod) = (path.unwrap_or(Path::Pose), args.lod.or(Some(0)));
        let mut stage = Stage::new(gpu, cast, Scene::new(cast, &args)?, &args, FORMAT)?;
        stage.renderer.timestamps = timer::queries(gpu);
        let baseline = path.is_none().then(|| Baseline::new(gpu, &stage.renderer, args.count()));
        let picture = picture(gpu, args.size).create_view(&Default::default());
        Ok(Self { gpu, cast, stage, picture, baseline })
    }

    /// The first frame compiles shaders and fills pools, and is left out.
    fn measure(mut self, frames: u32) -> Result<Cost, Failure> {
        let costs = (0..=frames).map(|_| self.frame()).collect::<Result<Vec<_>, _>>()?;
        Ok(Cost::median(&costs[1..]))
    }

    fn frame(&mut self) -> Result<Cost, Failure> {
        let gpu = self.gpu;
        gpu.take_uploaded();
        let start = Instant::now();
        self.stage.advance(gpu, self.stage.time + FRAME_SECONDS);
        let mut encoder = gpu.encoder();
        let draws = self.record(&mut encoder);
        let commands = encoder.finish();
        let recorded = start.elapsed();
        gpu.queue.submit([commands]);
        let submitted = start.elapsed();
        gpu.wait()?;
        let queries = self.stage.renderer.timestamps.as_ref();
        Ok(Cost {
            cpu_ms: 1e3 * recorded.as_secs_f64(),
            submit_ms: 1e3 * (submitted - recorded).as_secs_f64(),
            gpu_ms: queries.map(|queries| timer::milliseconds(gpu, queries)).transpose()?,
            uploaded_bytes: gpu.take_uploaded(),
            draws,
        })
    }

    fn record(&mut self, encoder: &mut wgpu::CommandEncoder) -> usize {
        let Stage { renderer, scene, time, .. } = &self.stage;
        let (Some(baseline), Scene::Crowd(crowd)) = (&mut self.baseline, scene) else {
            return renderer.record(encoder, &self.picture);
        };
        baseline.pose(self.gpu, renderer, self.cast, &crowd.members, *time);
        renderer.walk(encoder);
        renderer.paint(encoder, &self.picture, |pass| baseline.draw(pass, renderer, &crowd.members))
    }
}
