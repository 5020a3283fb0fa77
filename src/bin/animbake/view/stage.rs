//! A scene, a camera and a clock, joined to the renderer.

use super::args::{Args, Path};
use super::camera::Camera;
use super::gpu::Gpu;
use super::render::{Renderer, Settings};
use super::scene::{Crowd, Preview, Troupe};
use crate::failure::Failure;

/// Metres from the eye within which a crowd takes the pose pass.
const POSE_DISTANCE: f32 = 32.0;
/// The seconds before `--time` that are played through, so that crossfades are under way.
const RUN_UP: f64 = 2.0;
pub const FRAME_SECONDS: f64 = 1.0 / 60.0;

pub enum Scene<'a> {
    Crowd(Crowd<'a>),
    Preview(Preview<'a>),
}

impl<'a> Scene<'a> {
    pub fn new(cast: &'a [Troupe], args: &Args) -> Result<Self, Failure> {
        if args.is_preview() {
            Preview::new(cast, args).map(Self::Preview)
        } else {
            Crowd::new(cast, args).map(Self::Crowd)
        }
    }

    pub fn camera(&self, args: &Args) -> Camera {
        args.camera.over(match self {
            Self::Crowd(crowd) => crowd.camera(),
            Self::Preview(preview) => preview.camera(),
        })
    }

    fn settings(&self, args: &Args) -> Settings {
        Settings {
            field: if let Self::Crowd(crowd) = self { crowd.field.reach() } else { [1.0; 2] },
            pose_distance: match args.path {
                Path::Direct => 0.0,
                Path::Auto if !args.is_preview() => POSE_DISTANCE,
                _ => Settings::ALL_POSED,
            },
            lod: args.lod.map_or(if args.is_preview() { 0 } else { -1 }, i32::from),
            cull: (!args.no_cull).into(),
            shadows: (!args.no_shadows).into(),
            props: (!args.no_props).into(),
            studio: args.is_preview().into(),
        }
    }
}

pub struct Stage<'a> {
    pub scene: Scene<'a>,
    pub renderer: Renderer,
    pub camera: Camera,
    pub time: f64,
}

impl<'a> Stage<'a> {
    /// Sets the stage as it is one frame before `--time`.
    pub fn new(
        gpu: &Gpu,
        cast: &'a [Troupe],
        scene: Scene<'a>,
        args: &Args,
        format: wgpu::TextureFormat,
    ) -> Result<Self, Failure> {
        let members = match &scene {
            Scene::Crowd(crowd) => &crowd.members,
            Scene::Preview(preview) => &preview.members(),
        };
        let renderer =
            Renderer::new(gpu, format, args.size, scene.settings(args), cast.iter().zip(members))?;
        let mut stage = Self { camera: scene.camera(args), scene, renderer, time: 0.0 };
        stage.run_up(gpu, (args.time - FRAME_SECONDS).max(0.0));
        gpu.wait()?;
        Ok(stage)
    }

    fn run_up(&mut self, gpu: &Gpu, until: f64) {
        const STEPS: u32 = 20;
        let times =
            (0..=STEPS).rev().map(|left| until - RUN_UP * f64::from(left) / f64::from(STEPS));
        for time in times.filter(|&time| time >= 0.0) {
            self.advance(gpu, time);
            let mut encoder = gpu.encoder();
            self.renderer.walk(&mut encoder);
            gpu.queue.submit([encoder.finish()]);
        }
    }

    /// Moves the clock on and uploads what has changed. One frame must be recorded after each call.
    pub fn advance(&mut self, gpu: &Gpu, time: f64) {
        let times = [std::mem::replace(&mut self.time, time), time];
        let mut camera = self.camera;
        match &mut self.scene {
            Scene::Crowd(crowd) => crowd.update(gpu, &self.renderer.batches, times),
            Scene::Preview(preview) => {
                preview.update(gpu, &mut self.renderer, time);
                camera.target += preview.travel(time);
            }
        }
        self.renderer.set_frame(gpu, &camera, times);
    }

    /// Draws the frame at `time`, and counts its draws.
    pub fn draw(&mut self, gpu: &Gpu, time: f64, picture: &wgpu::TextureView) -> usize {
        self.advance(gpu, time);
        let mut encoder = gpu.encoder();
        let draws = self.renderer.record(&mut encoder, picture);
        gpu.queue.submit([encoder.finish()]);
        draws
    }
}
