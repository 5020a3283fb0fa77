//! Renders the scene at one time into a PNG file, with no window, and exits.

use std::path::PathBuf;
use std::time::Duration;

use bevy::app::{PluginGroupBuilder, ScheduleRunnerPlugin};
use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::render_resource::{PipelineCache, TextureFormat};
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::render::{MainWorld, RenderApp, RenderPlugin};
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;

/// Bevy leaves out whatever is not ready to draw, and meshes, materials and pipelines each take a
/// frame to get there.
const FRAMES_TO_SETTLE: u32 = 5;

#[derive(Resource, Clone)]
pub struct Shot {
    pub file: PathBuf,
    pub time: Duration,
}

/// Frames in a row with a camera, and with no pipeline waiting to be compiled.
#[derive(Resource, Default)]
struct Settled(u32);

pub fn windowless(plugins: PluginGroupBuilder) -> PluginGroupBuilder {
    let exit_condition = ExitCondition::DontExit;
    plugins
        .disable::<WinitPlugin>()
        .add(ScheduleRunnerPlugin::default())
        .set(WindowPlugin { primary_window: None, exit_condition, ..default() })
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
}

impl Plugin for Shot {
    fn build(&self, app: &mut App) {
        let mut time = app.world_mut().resource_mut::<Time<Virtual>>();
        time.advance_to(self.time);
        time.pause();
        app.insert_resource(self.clone())
            .init_resource::<Settled>()
            .add_observer(draw_to_image)
            .add_systems(Update, capture);
        app.sub_app_mut(RenderApp).add_systems(ExtractSchedule, watch_pipelines);
    }
}

fn draw_to_image(
    event: On<Add, Camera3d>,
    mut images: ResMut<Assets<Image>>,
    mut commands: Commands,
) {
    let image = Image::new_target_texture(960, 540, TextureFormat::Rgba8UnormSrgb, None);
    commands.entity(event.entity).insert(RenderTarget::Image(images.add(image).into()));
}

fn watch_pipelines(pipelines: Res<PipelineCache>, mut world: ResMut<MainWorld>) {
    if pipelines.waiting_pipelines().next().is_some() {
        world.insert_resource(Settled(0));
    }
}

fn capture(
    target: Single<&RenderTarget, With<Camera3d>>,
    mut settled: ResMut<Settled>,
    mut taken: Local<bool>,
    mut commands: Commands,
) {
    settled.0 += 1;
    if settled.0 >= FRAMES_TO_SETTLE && !std::mem::replace(&mut *taken, true) {
        commands.spawn(Screenshot(target.clone())).observe(save);
    }
}

fn save(event: On<ScreenshotCaptured>, shot: Res<Shot>, mut exit: MessageWriter<AppExit>) {
    let image = event.image.clone().try_into_dynamic().expect("the target is 8-bit RGBA");
    exit.write(match image.into_rgb8().save(&shot.file) {
        Ok(()) => AppExit::Success,
        Err(cause) => {
            error!("{}: {cause}", shot.file.display());
            AppExit::error()
        }
    });
}
