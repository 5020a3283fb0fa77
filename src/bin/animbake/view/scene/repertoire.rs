//! Which of a character's clips suit a crowd.

use animbake::{Bake, Clip, Playback, Repeat, Track};
use glam::Vec3;

use super::fit::{Fit, corners, first_frame};

/// A clip with one of these in its name needs a chair, a floor to lie on or a reason.
const OUT_OF_PLACE: [&str; 10] =
    ["death", "dead", "die", "dying", "lie", "sit", "sitting", "fall", "jump", "pose"];
/// A clip with one of these in its name looks wrong on the spot beside characters that travel.
const ON_THE_MOVE: [&str; 5] = ["walk", "walking", "run", "running", "gallop"];
const GREETINGS: [&str; 3] = ["wave", "waving", "cheer"];

/// A clip whose root motion carries the character along.
#[derive(Clone, Copy)]
pub struct Gait {
    pub clip: usize,
    /// The world's metres a second.
    pub speed: f32,
    /// The direction of travel in the character's frame: radians about +Y, from +Z.
    pub heading: f32,
    /// Radians a second.
    turn: f32,
}

/// It has at least one stand or one gait.
pub struct Repertoire {
    pub character: usize,
    /// Clips to play on the spot.
    pub stands: Vec<usize>,
    /// Slowest first, all with much the same heading.
    pub gaits: Vec<Gait>,
    /// The clip to play over the bake's first mask, if it has one.
    pub wave: Option<usize>,
}

/// Plays for ever with no jump: a clip that does not close goes back and forth.
pub fn endless(clip: &Clip) -> Track {
    let loops = clip.closes() || clip.has_root_motion();
    Track::new(clip).repeat(if loops { Repeat::Loop } else { Repeat::PingPong })
}

impl Repertoire {
    /// Plays all of `chosen`, or with none chosen, those of the character's clips that suit.
    pub fn new(bake: &Bake, fit: &Fit, character: usize, chosen: &[usize]) -> Self {
        let own = own_clips(bake, character);
        let clips = if chosen.is_empty() {
            suitable(bake, fit, own.clone())
        } else {
            chosen.iter().map(|&index| &bake.clips()[index]).collect()
        };
        let gaits = one_way(clips.iter().filter_map(|clip| Gait::new(bake, fit, clip)).collect());
        let treads = |clip| chosen.is_empty() && !gaits.is_empty() && is_named(clip, &ON_THE_MOVE);
        let stands =
            clips.iter().filter(|clip| Gait::new(bake, fit, clip).is_none() && !treads(clip));
        let wave = own.iter().find(|clip| is_named(clip, &GREETINGS)).or(clips.last());
        Self {
            character,
            stands: stands.map(|clip| clip.index()).collect(),
            wave: wave.filter(|_| bake.masks().len() > 0).map(|clip| clip.index()),
            gaits,
        }
    }

    /// The gaits that can keep a pace without looking hurried or slowed, or else the nearest one.
    pub fn gaits_for(&self, pace: f32) -> &[Gait] {
        let first = self.gaits.partition_point(|gait| gait.speed < 0.7 * pace);
        let end = self.gaits.partition_point(|gait| gait.speed < 1.4 * pace);
        let first = first.min(self.gaits.len() - 1);
        &self.gaits[first..end.max(first + 1)]
    }
}

impl Gait {
    fn new(bake: &Bake, fit: &Fit, clip: &Clip) -> Option<Self> {
        let once = Playback::new(Track::new(clip).repeat(Repeat::Once));
        let seconds = clip.duration() as f32;
        let lap = bake.root_motion(&once, 0.0, clip.duration());
        let travel = Vec3::from(lap.translation) * fit.scale;
        (seconds > 0.0 && travel.length() > 0.1 * seconds).then(|| Self {
            clip: clip.index(),
            speed: travel.length() / seconds,
            heading: travel.x.atan2(travel.z),
            turn: lap.yaw / seconds,
        })
    }
}

/// Keeps the gaits that go the way of the straightest and most forward one, so that files hold.
fn one_way(mut gaits: Vec<Gait>) -> Vec<Gait> {
    let stray = |gait: &Gait| gait.heading.abs() + 10.0 * gait.turn.abs();
    if let Some(best) = gaits.iter().copied().min_by(|a, b| stray(a).total_cmp(&stray(b))) {
        gaits.retain(|gait| {
            (gait.heading - best.heading).abs() + (gait.turn - best.turn).abs() < 0.05
        });
    }
    gaits.sort_by(|a, b| a.speed.total_cmp(&b.speed));
    gaits
}

/// The character's clips: at least one.
pub fn own_clips(bake: &Bake, character: usize) -> Vec<&Clip> {
    let own: Vec<_> =
        bake.characters()[character].clips().map(|(_, clip)| &bake.clips()[clip]).collect();
    if own.is_empty() { bake.clips().iter().collect() } else { own }
}

/// Narrows the clips by each wish in turn, passing over a wish that none of them meets.
fn suitable<'a>(bake: &Bake, fit: &Fit, mut clips: Vec<&'a Clip>) -> Vec<&'a Clip> {
    let wishes: [&dyn Fn(&Clip) -> bool; 5] = [
        &|clip| clip.duration() > 0.1,
        &|clip| stays_in_place(fit, clip),
        &|clip| !is_named(clip, &OUT_OF_PLACE),
        &|clip| clip.closes(),
        &|clip| fit.apply(first_frame(bake, clip)[1]).y > 0.6 * fit.extent.y,
    ];
    for wish in wishes {
        if clips.iter().any(|clip| wish(clip)) {
            clips.retain(|clip| wish(clip));
        }
    }
    clips
}

pub fn stays_in_place(fit: &Fit, clip: &Clip) -> bool {
    let [low, high] = corners(clip.bounds()).map(|corner| fit.apply(corner).abs());
    low.max(high).with_y(0.0).max_element() < 2.7
}

/// Whether one of the words in the clip's name is among `words`.
fn is_named(clip: &Clip, words: &[&str]) -> bool {
    let name = clip.name().to_lowercase();
    name.split(|c: char| !c.is_alphabetic()).any(|word| words.contains(&word))
}
