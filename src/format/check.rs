//! Checks a manifest, so that nothing after it has to doubt a count or an index.

use super::manifest::SLOTS;
use super::{Container, Grid, Manifest, Mode};
use crate::error::{Error, Result, ensure};
use crate::limits;

pub(super) fn manifest(manifest: &Manifest) -> Result<()> {
    counts(manifest)?;
    rig(manifest)?;
    clips(manifest)?;
    characters(manifest)?;
    textures(manifest)
}

fn counts(manifest: &Manifest) -> Result<()> {
    let layout = manifest.layout;
    limits::JOINTS.check(manifest.joints.len())?;
    limits::CLIPS.check(manifest.clips.len())?;
    limits::MASKS.check(manifest.masks.len())?;
    limits::MORPH_TARGETS.check(manifest.morph_targets.len())?;
    limits::VERTICES.check(layout.vertices as usize)?;
    limits::ROWS.check(layout.rows as usize)?;
    let consistent = match manifest.mode {
        Mode::Bone => {
            layout.columns as usize == manifest.joints.len()
                && (1..=12).contains(&layout.influences)
        }
        Mode::Vertex => {
            layout.columns == layout.vertices
                && layout.influences == 0
                && manifest.joints.is_empty()
        }
    };
    let banded = (1..=layout.rows).contains(&layout.rows_per_band);
    ensure!(consistent && banded && layout.columns > 0, "its layout contradicts itself");
    let storable = manifest.container == Container::Ktx2 || !manifest.precision.is_float();
    ensure!(storable, "PNG cannot hold its precision");
    Ok(())
}

fn rig(manifest: &Manifest) -> Result<()> {
    let mut depths: Vec<usize> = Vec::new();
    for joint in &manifest.joints {
        let above = joint.parent.map_or(Some(&0), |parent| depths.get(parent));
        let misplaced =
            || Error::new(format_args!("joint {:?} comes before its parent", joint.name));
        depths.push(above.ok_or_else(misplaced)? + 1);
    }
    limits::DEPTH.check(depths.into_iter().max().unwrap_or(0))?;
    let masked = manifest.masks.iter().flat_map(|mask| &mask.joints);
    let mut named = masked.chain(manifest.morph_targets.iter().map(|target| &target.joint));
    ensure!(named.all(|&joint| joint < manifest.joints.len()), "it names a joint that it lacks");
    Ok(())
}

fn clips(manifest: &Manifest) -> Result<()> {
    ensure!(!manifest.clips.is_empty(), "it has no clips");
    let mut row = 1;
    for clip in &manifest.clips {
        let placed = u64::from(clip.first_row) == row && clip.rows > 0;
        ensure!(
            placed && clip.duration >= 0.0,
            "clip {:?} has impossible rows or times",
            clip.name
        );
        row += u64::from(clip.rows);
    }
    ensure!(row == u64::from(manifest.layout.rows), "its clips do not fill its rows");
    Ok(())
}

fn characters(manifest: &Manifest) -> Result<()> {
    let mut vertex = 0;
    for (index, character) in manifest.characters.iter().enumerate() {
        let placed = u64::from(character.first_vertex) == vertex && character.vertices > 0;
        let whole = character.file == Manifest::mesh_file(index) && !character.lods.is_empty();
        let playable = character.clips.iter().all(|alias| alias.clip < manifest.clips.len());
        ensure!(placed && whole && playable, "character {:?} contradicts the rest", character.name);
        vertex += u64::from(character.vertices);
    }
    ensure!(
        vertex > 0 && vertex == u64::from(manifest.layout.vertices),
        "its characters do not add up to its vertices"
    );
    Ok(())
}

fn textures(manifest: &Manifest) -> Result<()> {
    let mut bytes = 0usize;
    for ((slot, file), precision) in
        SLOTS.into_iter().zip(manifest.texture_files()).zip(manifest.slot_precisions())
    {
        let entry = manifest.textures.get(slot);
        ensure!(entry.map(|entry| &entry.file) == file.as_ref(), "it misnames the {slot} texture");
        let Some(entry) = entry else { continue };
        let (width, height) = (entry.width as usize, entry.height as usize);
        let texel = precision.format().texel_bytes() as usize;
        bytes = bytes.saturating_add(width.saturating_mul(height).saturating_mul(texel));
        limits::OUTPUT_BYTES.check(bytes)?;
        let fits = match slot {
            "positions" | "rotations" => Grid::new(manifest).fills(width, height),
            "stretch" => width.is_multiple_of(2) && Grid::new(manifest).fills(width / 2, height),
            _ => true,
        };
        ensure!(fits, "the size of the {slot} texture does not match its layout");
    }
    Ok(())
}
