//! The crowd: who is in it, and who changes clip when.

use std::ops::Range;

use animbake::Playback;
use glam::Vec3;

use super::field::{Field, Spot};
use super::random::Random;
use super::repertoire::Repertoire;
use super::role::{Actor, Role, roles};
use super::troupe::Troupe;
use crate::failure::Failure;
use crate::view::args::Args;
use crate::view::camera::Camera;
use crate::view::gpu::Gpu;
use crate::view::render::{Batch, Members};

const FADE_SECONDS: f64 = 0.4;
const MOST_MARCHING: f32 = 0.66;
/// The default draw distance takes in about this many, so light meshes are seen from further off.
const TRIANGLES_IN_VIEW: f32 = 3e6;

pub struct Crowd<'a> {
    /// For each troupe.
    pub members: Vec<Members>,
    pub field: Field,
    actors: Vec<Vec<Actor>>,
    roles: Vec<Role<'a>>,
    change_every: f64,
    random: Random,
}

impl<'a> Crowd<'a> {
    pub fn new(cast: &'a [Troupe], args: &Args) -> Result<Self, Failure> {
        let footprint = |troupe: &Troupe| troupe.fit.extent.x.max(troupe.fit.extent.z);
        let mut crowd = Self {
            members: cast.iter().map(|_| Members::default()).collect(),
            field: Field::new(args.count(), cast.iter().map(footprint).fold(1.6, f32::max)),
            actors: vec![Vec::new(); cast.len()],
            roles: roles(cast, args)?,
            change_every: args.change_every,
            random: Random::new(args.seed),
        };
        crowd.fill();
        Ok(crowd)
    }

    /// Looks at all of a small crowd, and stands inside a large one.
    pub fn camera(&self) -> Camera {
        let distance = (2.6 * self.field.reach()[0] + 3.0).min(18.0);
        let triangles =
            self.roles.iter().map(Role::triangles).sum::<f32>() / self.roles.len() as f32;
        let affordable = self.field.depth_of_view(TRIANGLES_IN_VIEW / triangles);
        let draw_distance = (affordable - distance).clamp(20.0, 150.0);
        Camera { target: Vec3::Y * 0.9, yaw: 28.0, pitch: 15.0, distance, draw_distance }
    }

    fn fill(&mut self) {
        let able = |wish: fn(&Repertoire) -> bool| -> Vec<usize> {
            (0..self.roles.len()).filter(|&role| wish(&self.roles[role].repertoire)).collect()
        };
        let able = [able(|can| !can.stands.is_empty()), able(|can| !can.gaits.is_empty())];
        let gaits = self.roles.iter().flat_map(|role| &role.repertoire.gaits);
        let mut paces: Vec<f32> = gaits.map(|gait| gait.speed).collect();
        paces.sort_by(f32::total_cmp);
        let share = able[1].len() as f32 / self.roles.len() as f32;
        let marching = if able[0].is_empty() { 1.0 } else { share.min(MOST_MARCHING) };
        // The spots come shuffled, so taking turns mixes the roles and leaves none out.
        let mut turns = able.each_ref().map(|roles| roles.iter().cycle());
        for spot in self.field.spots(&paces, marching, &mut self.random) {
            if let Some(&role) = turns[usize::from(spot.pace.is_some())].next() {
                self.add(role, &spot);
            }
        }
    }

    fn add(&mut self, role_index: usize, spot: &Spot) {
        let (role, random) = (&self.roles[role_index], &mut self.random);
        let members = &mut self.members[role.troupe_index];
        let instance = role.instance(spot, members.instances.len(), random);
        let actor = Actor { role: role_index, pace: spot.pace.map(|pace| pace / instance.size) };
        let mut playback = Playback::new(role.track(actor, random));
        if let Some(wave) = role.repertoire.wave.filter(|_| random.one_in(5)) {
            playback = playback.layer(role.at_random_phase(wave, random), Some(0), 1.0);
        }
        members.instances.push(instance);
        members.playbacks.push(playback);
        self.actors[role.troupe_index].push(actor);
    }

    /// Crossfades the instances whose turn comes between two times, and uploads only those.
    ///
    /// Turns go in the order of the buffer, which is shuffled against the field. So the changes
    /// look scattered, yet they are one run of bytes, and nothing looks at the other instances.
    pub fn update(&mut self, gpu: &Gpu, batches: &[Batch], times: [f64; 2]) {
        for (troupe, batch) in batches.iter().enumerate() {
            let (actors, playbacks) = (&self.actors[troupe], &mut self.members[troupe].playbacks);
            for run in due(actors.len(), self.change_every, times)
                .into_iter()
                .filter(|run| !run.is_empty())
            {
                for (playback, &actor) in
                    playbacks[run.clone()].iter_mut().zip(&actors[run.clone()])
                {
                    let track = self.roles[actor.role].track(actor, &mut self.random);
                    *playback = playback.crossfade(track.start(times[0]), FADE_SECONDS);
                }
                batch.write_playbacks(gpu, run.start, &playbacks[run]);
            }
        }
    }
}

/// The instances whose turn comes between two times: up to the buffer's end, then from its start.
fn due(count: usize, period: f64, times: [f64; 2]) -> [Range<usize>; 2] {
    if count == 0 || period == 0.0 {
        return [0..0, 0..0];
    }
    let [since, until] = times.map(|time| (time / period * count as f64) as u64);
    let first = (since % count as u64) as usize;
    let end = first + until.saturating_sub(since).min(count as u64) as usize;
    [first..end.min(count), 0..end.saturating_sub(count)]
}
