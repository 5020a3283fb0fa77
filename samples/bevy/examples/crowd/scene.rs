//! A crowd on a sunlit floor, whose members each fade to another clip every few seconds.

use animbake::{Bake, Playback, Repeat, Track};
use animbake_bevy::{BakeAsset, BakedCharacter, Playing};
use bevy::core_pipeline::prepass::{DepthPrepass, MotionVectorPrepass, NormalPrepass};
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::light::CascadeShadowConfigBuilder;
use bevy::prelude::*;

const COLUMNS: usize = 6;
const COUNT: usize = COLUMNS * 4;
const SECONDS_PER_CLIP: f64 = 4.0;
const FADE_SECONDS: f64 = 0.4;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, load)
        .add_systems(Update, (spawn.run_if(resource_exists::<Loading>), change_clips).chain());
}

#[derive(Resource)]
struct Loading(Handle<BakeAsset>);

/// How many clips into its character's list a member is, and when it goes on to the next.
#[derive(Component)]
struct Routine {
    step: usize,
    next: f64,
}

fn load(server: Res<AssetServer>, mut commands: Commands) {
    commands.insert_resource(Loading(server.load("manifest.json")));
}

fn track(bake: &Bake, character: usize, step: usize) -> Track {
    let clips: Vec<_> = bake.characters()[character].clips().map(|(_, clip)| clip).collect();
    let clip = clips.iter().cycle().nth(step).copied().unwrap_or(0);
    Track::new(&bake.clips()[clip]).repeat(Repeat::Loop)
}

fn spawn(
    loading: Res<Loading>,
    server: Res<AssetServer>,
    bakes: Res<Assets<BakeAsset>>,
    mut commands: Commands,
) {
    if server.load_state(&loading.0).is_failed() {
        commands.write_message(AppExit::error());
    }
    let Some(BakeAsset { bake, .. }) = bakes.get(&loading.0) else { return };
    for member in 0..COUNT {
        let index = member % bake.characters().len();
        let (column, row) = ((member % COLUMNS) as f32, (member / COLUMNS) as f32);
        let place = Vec3::new(column - (COLUMNS - 1) as f32 / 2.0, 0.0, -row) * 0.7;
        let stagger = member as f64 * 0.37;
        commands.spawn((
            BakedCharacter { bake: loading.0.clone(), index },
            Playing(Playback::new(track(bake, index, member).offset(stagger))),
            // The scene is built for characters of size 1.
            Transform::from_translation(place).with_scale(Vec3::splat(bake.size().recip())),
            Routine { step: member, next: 1.0 + stagger % SECONDS_PER_CLIP },
        ));
    }
    commands.run_system_cached(spawn_stage);
    commands.remove_resource::<Loading>();
}

fn spawn_stage(
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut commands: Commands,
) {
    commands.spawn((
        Mesh3d(meshes.add(Plane3d::new(Vec3::Y, Vec2::splat(200.0)))),
        MeshMaterial3d(materials.add(Color::srgb(0.45, 0.5, 0.42))),
    ));
    commands.spawn((
        DirectionalLight { illuminance: 4000.0, shadow_maps_enabled: true, ..default() },
        CascadeShadowConfigBuilder { num_cascades: 1, maximum_distance: 8.0, ..default() }.build(),
        Transform::from_xyz(0.6, 0.7, 0.5).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    commands.spawn((
        Camera3d::default(),
        Transform::from_xyz(0.6, 2.0, 3.0).looking_at(Vec3::new(0.0, 0.3, -0.7), Vec3::Y),
        AmbientLight { brightness: 300.0, ..default() },
        Tonemapping::None,
        // What temporal antialiasing, ambient occlusion and motion blur would ask for.
        (DepthPrepass, NormalPrepass, MotionVectorPrepass),
    ));
}

fn change_clips(
    mut crowd: Query<(&BakedCharacter, &mut Playing, &mut Routine)>,
    bakes: Res<Assets<BakeAsset>>,
    time: Res<Time>,
) {
    for (character, mut playing, mut routine) in &mut crowd {
        let Some(asset) = bakes.get(&character.bake) else { continue };
        while routine.next <= time.elapsed_secs_f64() {
            routine.step += 1;
            let track = track(&asset.bake, character.index, routine.step).start(routine.next);
            playing.0 = playing.crossfade(track, FADE_SECONDS);
            routine.next += SECONDS_PER_CLIP;
        }
    }
}
