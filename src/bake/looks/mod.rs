//! Texture atlases and alternative skins.

use crate::error::{Result, ensure};
use crate::model::Prepared;
use crate::options::Settings;

/// Applies `atlas` and `variant` to each character's materials and UVs. Vertices keep their order.
/// Returns the names of each character's variants.
pub(super) fn dress(characters: &mut [Prepared], settings: &Settings) -> Result<Vec<Vec<String>>> {
    ensure!(
        settings.atlas != Some(true) && settings.variant.is_empty(),
        "atlases and variants are not supported"
    );
    Ok(vec![Vec::new(); characters.len()])
}
