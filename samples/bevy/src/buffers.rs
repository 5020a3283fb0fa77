//! What the shader reads besides a bake: the clock, and one playback for each entity.

use animbake::Clock;
use bevy::asset::{RenderAssetUsages, uuid_handle};
use bevy::prelude::*;
use bevy::render::storage::ShaderBuffer;

use crate::{BakeMaterial, Playing};

pub(crate) const CLOCK: Handle<ShaderBuffer> = uuid_handle!("0c1f6f0e-52a7-4d0b-9a55-7f3be1c4a903");

/// An entity's index in the buffer of playbacks. Its meshes carry it as their `MeshTag`.
#[derive(Component)]
pub(crate) struct Slot(pub u32);

#[derive(Resource, Default)]
pub(crate) struct Playbacks {
    buffer: Handle<ShaderBuffer>,
    /// The buffer's contents, with room to spare.
    words: Vec<[u32; 16]>,
    slots: u32,
    free: Vec<u32>,
}

impl Playbacks {
    pub fn take_slot(&mut self) -> Slot {
        Slot(self.free.pop().unwrap_or_else(|| {
            self.slots += 1;
            self.slots - 1
        }))
    }
}

pub(crate) fn free_slot(event: On<Remove, Slot>, slots: Query<&Slot>, mut all: ResMut<Playbacks>) {
    all.free.extend(slots.get(event.entity).map(|slot| slot.0));
}

fn buffer(words: &[u32]) -> ShaderBuffer {
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    ShaderBuffer::new(&bytes, RenderAssetUsages::default())
}

pub(crate) fn upload_clock(time: Res<Time>, mut buffers: ResMut<Assets<ShaderBuffer>>) -> Result {
    let [seconds, fraction] = Clock::new(time.elapsed_secs_f64()).to_words();
    Ok(buffers.insert(&CLOCK, buffer(&[seconds, fraction, time.delta_secs().to_bits()]))?)
}

type NewOrChanged = Or<(Added<Slot>, Changed<Playing>)>;

/// Uploads nothing in a frame in which no playback changed.
pub(crate) fn upload_playbacks(
    changed: Query<(&Slot, &Playing), NewOrChanged>,
    mut all: ResMut<Playbacks>,
    mut buffers: ResMut<Assets<ShaderBuffer>>,
) -> Result {
    let capacity = all.slots.next_power_of_two() as usize;
    if all.words.len() < capacity {
        all.words.resize(capacity, [0; 16]);
        all.buffer = buffers.reserve_handle();
    } else if changed.is_empty() {
        return Ok(());
    }
    for (slot, playing) in &changed {
        all.words[slot.0 as usize] = playing.to_words();
    }
    Ok(buffers.insert(&all.buffer, buffer(all.words.as_flattened()))?)
}

/// Bevy rewrites a buffer in place, but a larger one is a new one that materials must bind anew.
pub(crate) fn bind_playbacks(all: Res<Playbacks>, mut materials: ResMut<Assets<BakeMaterial>>) {
    let stale = materials.iter().filter(|(_, material)| material.extension.playbacks != all.buffer);
    for id in stale.map(|(id, _)| id).collect::<Vec<_>>() {
        if let Some(mut material) = materials.get_mut(id) {
            material.extension.playbacks = all.buffer.clone();
        }
    }
}
