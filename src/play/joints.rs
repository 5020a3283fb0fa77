//! The two ways from rows to joint transforms.

use glam::{Quat, Vec3A, Vec4};

use super::cursor::{Cursor, Mix};
use crate::format::{Animation, Clip, Key};
use crate::math::slerp_weights;

/// A parent's scale at or below this makes its children's relative transforms noise.
const LEAST_SCALE: f32 = 0.03125;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Path {
    /// Interpolates and blends in model space, about the pivots.
    Direct,
    /// Interpolates and blends in parent space, then walks the hierarchy.
    PosePass,
}

impl Path {
    /// Replaces `keys` by every joint's model-space key.
    pub(super) fn pose(self, animation: &Animation, mix: &Mix, keys: &mut Vec<Key>) {
        keys.clear();
        for joint in 0..animation.manifest.joints.len() {
            let key = match self {
                Self::Direct => direct(animation, mix, joint),
                Self::PosePass => walk(animation, mix, joint, keys),
            };
            keys.push(key);
        }
    }
}

#[inline]
fn mix_keys(a: &Key, b: &Key, t: f32, rotation: Quat) -> Key {
    let lerp = |a: Vec4, b: Vec4| a + (b - a) * t;
    let stretch = [lerp(a.stretch[0], b.stretch[0]), lerp(a.stretch[1], b.stretch[1])];
    Key { place: lerp(a.place, b.place), rotation, stretch }
}

#[inline]
fn direct(animation: &Animation, mix: &Mix, joint: usize) -> Key {
    let nlerp = |a: Key, b: Key, t: f32| mix_keys(&a, &b, t, a.rotation.lerp(b.rotation, t));
    let at = |cursor: Cursor| {
        let clip = &animation.manifest.clips[cursor.clip];
        cursor.sample(clip, |row| animation.key(clip, animation.grid.start(row) + joint), nlerp)
    };
    mix.crossfade(at, nlerp)
}

/// A joint in its parent's frame.
#[derive(Clone, Copy)]
pub(crate) struct Local {
    /// Its `place` has the offset as it is in the model, and the joint's own scale.
    pub key: Key,
    /// The same over the parent's scale, which is how it was authored.
    pub relative: Vec4,
    /// The parent's smallest scale in the rows that went in.
    least: f32,
}

impl Local {
    #[inline]
    pub fn new(key: Key, parent: &Key) -> Self {
        let back = parent.rotation.conjugate();
        let place = (back * (key.position() - parent.position())).extend(key.place.w);
        let least = parent.place.w;
        Self {
            key: Key { place, rotation: back * key.rotation, ..key },
            relative: place / least.max(LEAST_SCALE),
            least,
        }
    }

    #[inline]
    fn on_row(animation: &Animation, clip: &Clip, row: usize, joint: usize) -> Self {
        let key = |joint| animation.key(clip, animation.grid.start(row) + joint);
        Self::new(key(joint), &animation.manifest.joints[joint].parent.map_or(Key::IDENTITY, key))
    }

    #[inline]
    fn mix(a: Self, b: Self, t: f32) -> Self {
        let (from, to) = (a.key.rotation, b.key.rotation);
        let (weight_a, weight_b) = slerp_weights(from.dot(to).into(), t.into(), 1e-7);
        let rotation = (from * weight_a as f32 + to * weight_b as f32).normalize();
        let relative = a.relative + (b.relative - a.relative) * t;
        Self { key: mix_keys(&a.key, &b.key, t, rotation), relative, least: a.least.min(b.least) }
    }

    /// Whether the joint inherits its parent's scale. With stretch, scale is not a single factor.
    pub fn inherits(&self, animation: &Animation) -> bool {
        animation.stretch.is_none() && self.least > LEAST_SCALE
    }
}

#[inline]
fn walk(animation: &Animation, mix: &Mix, joint: usize, posed: &[Key]) -> Key {
    let at = |cursor: Cursor| {
        let clip = &animation.manifest.clips[cursor.clip];
        cursor.sample(clip, |row| Local::on_row(animation, clip, row, joint), Local::mix)
    };
    let mut local = mix.crossfade(at, Local::mix);
    let layer_weight = mix.layer_weight_on(animation.mask_bits[joint]);
    if layer_weight > 0.0 {
        local = Local::mix(local, at(mix.layer), layer_weight);
    }
    let parent =
        animation.manifest.joints[joint].parent.map_or(&Key::IDENTITY, |parent| &posed[parent]);
    let place =
        if local.inherits(animation) { local.relative * parent.place.w } else { local.key.place };
    let position = parent.position() + parent.rotation * Vec3A::from_vec4(place);
    let rotation = (parent.rotation * local.key.rotation).normalize();
    Key { place: position.extend(place.w), rotation, ..local.key }
}
