//! The window and its event loop.

mod controls;
mod screen;
mod title;

use std::time::Instant;

use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::WindowId;

use super::args::Args;
use super::gpu::{Gpu, failure};
use super::scene::Troupe;
use super::stage::{Scene, Stage};
use crate::failure::Failure;
use controls::Controls;
use screen::Screen;
use title::Title;

/// A frame that takes longer slows the clock down, so that nothing leaps after a stall.
const LONGEST_STEP: f64 = 0.25;

pub fn run(cast: &[Troupe], scene: Scene, args: &Args) -> Result<(), Failure> {
    let event_loop = EventLoop::new().map_err(|_| {
        failure("there is no display to open a window on, or its libraries are missing")
            .help("give --screenshot FILE.png, which needs none, or set DISPLAY or WAYLAND_DISPLAY")
    })?;
    let mut app = App { cast, args, scene: Some(scene), open: None, outcome: Ok(()) };
    event_loop.run_app(&mut app).map_err(failure)?;
    app.outcome
}

struct App<'a> {
    cast: &'a [Troupe],
    args: &'a Args,
    /// Until the window opens.
    scene: Option<Scene<'a>>,
    open: Option<Open<'a>>,
    outcome: Result<(), Failure>,
}

struct Open<'a> {
    stage: Stage<'a>,
    screen: Screen,
    gpu: Gpu,
    controls: Controls,
    title: Title,
    last_frame: Instant,
}

impl<'a> App<'a> {
    fn open(&self, event_loop: &ActiveEventLoop, scene: Scene<'a>) -> Result<Open<'a>, Failure> {
        let (mut screen, gpu) = Screen::open(event_loop, self.args.size)?;
        let mut stage = Stage::new(&gpu, self.cast, scene, self.args, screen.format())?;
        stage.renderer.resize(&gpu, screen.fit(&gpu));
        screen.window.request_redraw();
        let (controls, title) = (Controls::default(), Title::new(self.args.count()));
        Ok(Open { stage, screen, gpu, controls, title, last_frame: Instant::now() })
    }

    fn stop_on(&mut self, event_loop: &ActiveEventLoop, outcome: Result<(), Failure>) {
        if outcome.is_err() {
            self.outcome = outcome;
            event_loop.exit();
        }
    }
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let Some(scene) = self.scene.take() else { return };
        let outcome = self.open(event_loop, scene).map(|open| self.open = Some(open));
        self.stop_on(event_loop, outcome);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        match event {
            WindowEvent::RedrawRequested => {
                let outcome = open.redraw();
                self.stop_on(event_loop, outcome);
            }
            WindowEvent::Resized(_) => {
                open.stage.renderer.resize(&open.gpu, open.screen.fit(&open.gpu))
            }
            _ if controls::quits(&event) => event_loop.exit(),
            _ => open.controls.handle(&event, &open.gpu, &mut open.stage, self.args),
        }
    }

    /// The surface must go while the display is still there.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.open = None;
    }
}

impl Open<'_> {
    fn redraw(&mut self) -> Result<(), Failure> {
        self.screen.window.request_redraw();
        let Some((frame, picture)) = self.screen.next_frame(&self.gpu)? else {
            return self.gpu.check();
        };
        let elapsed =
            std::mem::replace(&mut self.last_frame, Instant::now()).elapsed().as_secs_f64();
        let time = self.stage.time + self.controls.clock_step(elapsed.min(LONGEST_STEP));
        let draws = self.stage.draw(&self.gpu, time, &picture);
        self.screen.window.pre_present_notify();
        self.gpu.queue.present(frame);
        if let Some(title) = self.title.after_frame(&self.gpu, &self.stage, draws) {
            self.screen.window.set_title(&title);
        }
        self.gpu.check()
    }
}
