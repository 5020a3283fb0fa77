//! The mouse and the keys. `args.rs` lists them for the user.

use glam::Vec2;
use winit::event::{ElementState, KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{Key, NamedKey};

use crate::view::args::Args;
use crate::view::camera::Camera;
use crate::view::gpu::Gpu;
use crate::view::render::{Renderer, Settings};
use crate::view::scene::Preview;
use crate::view::stage::{FRAME_SECONDS, Scene, Stage};

#[derive(Default)]
pub struct Controls {
    cursor: Vec2,
    held: Option<MouseButton>,
    shift: bool,
    /// Whether a crowd's clock is stopped. The preview holds a frame by itself.
    paused: bool,
    /// Seconds that the arrow keys have asked of a stopped clock.
    nudge: f64,
}

/// The key that an event presses, with letters in lower case.
fn pressed(event: &WindowEvent) -> Option<Key> {
    let WindowEvent::KeyboardInput { event, is_synthetic: false, .. } = event else { return None };
    match event {
        KeyEvent { state: ElementState::Released, .. } => None,
        KeyEvent { logical_key: Key::Character(text), .. } => {
            Some(Key::Character(text.to_lowercase().into()))
        }
        KeyEvent { logical_key, .. } => Some(logical_key.clone()),
    }
}

pub fn quits(event: &WindowEvent) -> bool {
    let quit =
        |key: Key| matches!(key.as_ref(), Key::Named(NamedKey::Escape) | Key::Character("q"));
    *event == WindowEvent::CloseRequested || pressed(event).is_some_and(quit)
}

impl Controls {
    /// How far the clock moves in a frame that took `elapsed` seconds.
    pub fn clock_step(&mut self, elapsed: f64) -> f64 {
        if self.paused { std::mem::take(&mut self.nudge) } else { elapsed }
    }

    pub fn handle(&mut self, event: &WindowEvent, gpu: &Gpu, stage: &mut Stage, args: &Args) {
        let Some(key) = pressed(event) else { return self.point(event, &mut stage.camera) };
        let by = if self.shift { -1 } else { 1 };
        match (key.as_ref(), &mut stage.scene) {
            (Key::Character("r"), scene) => stage.camera = scene.camera(args),
            (Key::Character("l"), _) => step_lod(gpu, &mut stage.renderer, by as i32),
            (key, Scene::Preview(preview)) => preview_key(preview, key, by, stage.time),
            (Key::Named(NamedKey::Space), _) => self.paused = !self.paused,
            (Key::Named(NamedKey::ArrowLeft), _) => {
                (self.paused, self.nudge) = (true, -FRAME_SECONDS)
            }
            (Key::Named(NamedKey::ArrowRight), _) => {
                (self.paused, self.nudge) = (true, FRAME_SECONDS)
            }
            _ => {}
        }
    }

    fn point(&mut self, event: &WindowEvent, camera: &mut Camera) {
        match *event {
            WindowEvent::ModifiersChanged(keys) => self.shift = keys.state().shift_key(),
            WindowEvent::MouseInput { state, button, .. } => {
                self.held = state.is_pressed().then_some(button)
            }
            WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(_, lines), .. } => {
                camera.zoom(lines)
            }
            WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(by), .. } => {
                camera.zoom(by.y as f32 / 40.0)
            }
            WindowEvent::CursorMoved { position, .. } => {
                let cursor = Vec2::new(position.x as f32, position.y as f32);
                let moved = cursor - std::mem::replace(&mut self.cursor, cursor);
                match self.held {
                    Some(MouseButton::Left) => camera.orbit(0.3 * moved),
                    Some(_) => camera.pan(0.0015 * moved),
                    None => {}
                }
            }
            _ => {}
        }
    }
}

fn preview_key(preview: &mut Preview, key: Key<&str>, by: isize, time: f64) {
    match key {
        Key::Named(NamedKey::Space) => preview.toggle_pause(time),
        Key::Named(NamedKey::ArrowLeft) => preview.step_frame(-1, time),
        Key::Named(NamedKey::ArrowRight) => preview.step_frame(1, time),
        Key::Named(NamedKey::ArrowUp) => preview.step_clip(-1, time),
        Key::Named(NamedKey::ArrowDown) => preview.step_clip(1, time),
        Key::Character("c") => preview.step_character(by),
        Key::Character("v") => preview.step_variant(by),
        Key::Character("w") => preview.step_weights(by),
        Key::Character("m") => preview.step_morph(by),
        Key::Character("s") => preview.skeleton = !preview.skeleton,
        Key::Character("b") => preview.bounds = !preview.bounds,
        _ => {}
    }
}

/// Goes round the levels of detail, and -1, which chooses by screen size.
fn step_lod(gpu: &Gpu, renderer: &mut Renderer, by: i32) {
    let levels =
        renderer.batches.iter().map(|batch| batch.lists.levels_per_model).max().unwrap_or(1);
    let lod = (renderer.settings().lod + 1 + by).rem_euclid(levels as i32 + 1) - 1;
    renderer.set_settings(gpu, Settings { lod, ..renderer.settings() });
}
