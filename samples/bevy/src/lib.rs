//! Plays animbake's bakes in Bevy.
//!
//! Add [`AnimbakePlugin`], load a bake's `manifest.json` as a [`BakeAsset`], and spawn entities
//! with a [`BakedCharacter`] and a [`Playing`].
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod buffers;
mod character;
mod loader;
mod material;

use bevy::asset::AssetEventSystems;
use bevy::camera::visibility::VisibilitySystems;
use bevy::prelude::*;

pub use character::{BakedCharacter, Playing};
pub use loader::{BakeAsset, Part};
pub use material::{BakeExtension, BakeMaterial};

/// Loads bakes, and draws the entities that play them. Add it after `DefaultPlugins`.
pub struct AnimbakePlugin;

impl Plugin for AnimbakePlugin {
    fn build(&self, app: &mut App) {
        let systems = (
            character::spawn_parts,
            character::update_bounds,
            buffers::upload_clock,
            buffers::upload_playbacks,
            buffers::bind_playbacks,
        );
        app.add_plugins(material::plugin)
            .init_asset::<BakeAsset>()
            .register_asset_loader(loader::BakeLoader)
            .init_resource::<buffers::Playbacks>()
            .add_observer(buffers::free_slot)
            .add_systems(
                PostUpdate,
                systems
                    .chain()
                    .before(AssetEventSystems)
                    .before(TransformSystems::Propagate)
                    .before(VisibilitySystems::VisibilityPropagate),
            );
    }
}
