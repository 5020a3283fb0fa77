//! One character, for an artist to look over.

use animbake::{Bake, Character, Clip, Joint, MorphTarget, Playback, Pose, Repeat, Track};
use glam::Vec3;

use super::fit::{corners, resting_clip};
use super::overlays::{self, Heat};
use super::repertoire::{own_clips, stays_in_place};
use super::troupe::{Troupe, characters};
use crate::failure::Failure;
use crate::lookup::{self, index_of};
use crate::view::args::Args;
use crate::view::camera::Camera;
use crate::view::gpu::Gpu;
use crate::view::render::{HOLDS_PROP, Instance, Line, Members, Renderer};

pub struct Preview<'a> {
    pub skeleton: bool,
    pub bounds: bool,
    cast: &'a [Troupe],
    /// The troupe, and the character in it.
    who: [usize; 2],
    clip: usize,
    variant: usize,
    heat: Option<Heat>,
    /// The time on the clock at which the clip started.
    start: f64,
    /// The frame that is held, or `None` while the clip plays.
    frame: Option<u32>,
    /// Whether the GPU has yet to hear of a change.
    stale: bool,
}

/// The index `by` places on from `index` in a ring of `count`.
fn cycle(index: usize, by: isize, count: usize) -> usize {
    (index as isize + by).rem_euclid(count as isize) as usize
}

impl<'a> Preview<'a> {
    pub fn new(cast: &'a [Troupe], args: &Args) -> Result<Self, Failure> {
        let mut preview = Self {
            skeleton: args.preview.skeleton,
            bounds: args.preview.bounds,
            cast,
            who: [0; 2],
            clip: 0,
            variant: 0,
            heat: None,
            start: 0.0,
            frame: None,
            stale: true,
        };
        preview.show(characters(cast, args.character.as_deref())?[0]);
        preview.look_up(args).map_err(|failure| failure.about(&preview.troupe().folder))?;
        Ok(preview)
    }

    fn look_up(&mut self, args: &Args) -> Result<(), Failure> {
        let (bake, mesh, flags) = (self.bake(), self.mesh(), &args.preview);
        if let Some(name) = args.clip.last() {
            self.clip = lookup::clip(bake, mesh, name)?.index();
        }
        if let Some(name) = &flags.variant {
            self.variant =
                1 + index_of("variant", name, mesh.variants().iter().map(String::as_str))?;
        }
        if let Some(name) = &flags.weights {
            self.heat =
                Some(Heat::Joint(index_of("joint", name, bake.joints().iter().map(Joint::name))?));
        }
        if let Some(name) = &flags.morph {
            let names = bake.morph_targets().iter().map(MorphTarget::name);
            self.heat = Some(Heat::Morph(index_of("morph target", name, names)?));
        }
        self.frame = flags.frame.map(|frame| frame.min(self.steps()));
        Ok(())
    }

    fn show(&mut self, who: [usize; 2]) {
        (self.who, self.variant, self.heat, self.frame, self.stale) = (who, 0, None, None, true);
        self.clip = resting_clip(own_clips(self.bake(), who[1]).into_iter()).map_or(0, Clip::index);
    }

    fn troupe(&self) -> &'a Troupe {
        &self.cast[self.who[0]]
    }

    fn bake(&self) -> &'a Bake {
        &self.troupe().bake
    }

    fn mesh(&self) -> &'a Character {
        &self.bake().characters()[self.who[1]]
    }

    fn clip(&self) -> &'a Clip {
        &self.bake().clips()[self.clip]
    }

    fn steps(&self) -> u32 {
        self.clip().rows() - 1
    }

    fn time_of(&self, frame: u32) -> f64 {
        self.clip().duration() * f64::from(frame) / f64::from(self.steps().max(1))
    }

    fn frame_at(&self, time: f64) -> u32 {
        let phase = ((time - self.start) / self.clip().duration()).rem_euclid(1.0);
        self.frame.unwrap_or((phase * f64::from(self.steps())) as u32)
    }

    fn playback(&self) -> Playback {
        Playback::new(match self.frame {
            Some(frame) => Track::still(self.clip(), self.time_of(frame)),
            None => Track::new(self.clip()).repeat(Repeat::Loop).start(self.start),
        })
    }

    /// One hidden instance for each troupe, which [`Preview::update`] fills in.
    pub fn members(&self) -> Vec<Members> {
        let hidden =
            |_| Members { instances: vec![Instance::default()], playbacks: vec![self.playback()] };
        self.cast.iter().map(hidden).collect()
    }

    /// Frames the whole clip, or only the character if the clip travels.
    pub fn camera(&self) -> Camera {
        let fit = &self.troupe().fit;
        let [low, high] = if stays_in_place(fit, self.clip()) {
            corners(self.clip().bounds()).map(|corner| fit.apply(corner))
        } else {
            [Vec3::new(-0.7, 0.0, -0.7), Vec3::new(0.7, 1.2, 0.7)].map(|corner| corner * fit.extent)
        };
        let distance = Camera::distance_to_fit(0.5 * low.distance(high).max(1.0));
        Camera { target: 0.5 * (low + high), yaw: 28.0, pitch: 12.0, distance, draw_distance: 20.0 }
    }

    /// How far the camera has to move to keep up with a clip that travels.
    pub fn travel(&self, time: f64) -> Vec3 {
        let fit = &self.troupe().fit;
        if stays_in_place(fit, self.clip()) {
            return Vec3::ZERO;
        }
        let [low, high] = corners(self.bake().bounds(&self.playback(), time));
        fit.apply(0.5 * (low + high)).with_y(0.0)
    }

    pub fn update(&mut self, gpu: &Gpu, renderer: &mut Renderer, time: f64) {
        renderer.set_lines(gpu, &self.lines(time, renderer.settings().pose_distance > 0.0));
        if !std::mem::take(&mut self.stale) {
            return;
        }
        renderer.batches.iter().for_each(|batch| batch.write_instance(gpu, 0, Instance::default()));
        let (batch, character) = (&renderer.batches[self.who[0]], self.who[1] as u32);
        let flags =
            if self.troupe().sockets.is_empty() || self.heat.is_some() { 0 } else { HOLDS_PROP };
        let variant = self.variant as u32;
        batch.write_instance(
            gpu,
            0,
            Instance { size: 1.0, character, variant, flags, ..Default::default() },
        );
        batch.write_playbacks(gpu, 0, &[self.playback()]);
        let heat = self.heat.map(|heat| heat.colors(self.bake(), self.mesh()));
        gpu.write(
            &batch.models[self.who[1]].colors,
            0,
            heat.as_deref().unwrap_or(self.mesh().colors()),
        );
    }

    fn lines(&self, time: f64, posed: bool) -> Vec<Line> {
        let (troupe, playback, mut lines) = (self.troupe(), self.playback(), Vec::new());
        if self.bounds {
            let now = troupe.bake.bounds(&playback, time);
            lines.extend(overlays::box_edges(troupe, self.clip().bounds(), overlays::CLIP_BOX));
            lines.extend(overlays::box_edges(troupe, now, overlays::FRAME_BOX));
        }
        if self.skeleton {
            let (mut pose, path) = (Pose::new(), [Bake::direct, Bake::pose][usize::from(posed)]);
            path(&troupe.bake, &playback, time, &mut pose);
            lines.extend(overlays::skeleton(troupe, &pose));
        }
        lines
    }

    pub fn describe(&self, time: f64) -> String {
        let (name, clip, frame) = (self.mesh().name(), self.clip().name(), self.frame_at(time));
        let heat =
            self.heat.map_or(String::new(), |heat| format!(", {}", heat.describe(self.bake())));
        format!("{name}: {clip}, frame {frame} of {}{heat}", self.steps())
    }
}

/// What the keys do.
impl Preview<'_> {
    pub fn toggle_pause(&mut self, time: f64) {
        match self.frame.take() {
            Some(frame) => self.start = time - self.time_of(frame),
            None => self.frame = Some(self.frame_at(time)),
        }
        self.stale = true;
    }

    pub fn step_frame(&mut self, by: isize, time: f64) {
        self.frame =
            Some(cycle(self.frame_at(time) as usize, by, self.clip().rows() as usize) as u32);
        self.stale = true;
    }

    pub fn step_clip(&mut self, by: isize, time: f64) {
        let clips = own_clips(self.bake(), self.who[1]);
        let place = clips.iter().position(|clip| clip.index() == self.clip).unwrap_or(0);
        self.clip = clips[cycle(place, by, clips.len())].index();
        (self.start, self.frame, self.stale) = (time, self.frame.map(|_| 0), true);
    }

    pub fn step_character(&mut self, by: isize) {
        let all = characters(self.cast, None).unwrap_or_default();
        let place = all.iter().position(|&who| who == self.who).unwrap_or(0);
        self.show(all[cycle(place, by, all.len())]);
    }

    pub fn step_variant(&mut self, by: isize) {
        self.variant = cycle(self.variant, by, 1 + self.mesh().variants().len());
        self.stale = true;
    }

    pub fn step_weights(&mut self, by: isize) {
        self.step_heat(by, Heat::Joint, self.bake().joints().len());
    }

    pub fn step_morph(&mut self, by: isize) {
        self.step_heat(by, Heat::Morph, self.bake().morph_targets().len());
    }

    /// Goes round the `count` heat maps of a kind, and none.
    fn step_heat(&mut self, by: isize, kind: fn(usize) -> Heat, count: usize) {
        let place = (0..count).position(|index| self.heat == Some(kind(index))).unwrap_or(count);
        self.heat = Some(cycle(place, by, count + 1)).filter(|&index| index < count).map(kind);
        self.stale = true;
    }
}
