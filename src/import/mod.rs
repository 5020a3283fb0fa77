//! glTF and FBX files to the source model.

#[cfg(feature = "fbx")]
mod fbx;
mod files;
mod gltf;

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::limits;
use crate::source::{Scene, parents_first};
use files::Files;

pub(crate) struct Imported {
    pub scene: Scene,
    pub warnings: Vec<String>,
    /// The model's file, then the others that were read.
    pub files: Vec<PathBuf>,
}

/// Reads a model, going by its contents rather than its extension.
pub(crate) fn import(path: &Path) -> Result<Imported> {
    let mut files = Files::new(path);
    let mut warnings = Vec::new();
    let bytes = limits::read_file(path).map_err(|error| {
        error.in_file(path).or_help("give the path of a .glb, .gltf, .vrm or .fbx file")
    })?;
    let scene = read(&bytes, &mut files, &mut warnings)
        .and_then(|scene| check_totals(&scene).map(|()| scene));
    let scene =
        scene.map_err(|error| error.in_file(path).or_help("mend the model or export it again"))?;
    Ok(Imported { scene, warnings, files: files.into_read() })
}

fn read(bytes: &[u8], files: &mut Files, warnings: &mut Vec<String>) -> Result<Scene> {
    let text = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).trim_ascii_start();
    let head = &text[..text.len().min(4096)];
    let mentions = |word: &[u8]| head.windows(word.len()).any(|window| window == word);
    if text.is_empty() {
        Err(Error::new("the file is empty").help("export or download it again"))
    } else if bytes.starts_with(crate::gltf::container::MAGIC) || text.starts_with(b"{") {
        gltf::read(bytes, files, warnings)
    } else if text.starts_with(b"version https://git-lfs") {
        Err(Error::new("is a Git LFS pointer, not the model").help("run `git lfs pull`"))
    } else if text.starts_with(b"Kaydara FBX")
        || mentions(b"; FBX")
        || mentions(b"FBXHeaderExtension")
    {
        read_fbx(bytes, files, warnings)
    } else {
        Err(Error::new("is neither glTF nor FBX")
            .help("export the model as .glb, .gltf (in UTF-8) or .fbx"))
    }
}

#[cfg(feature = "fbx")]
use fbx::read as read_fbx;

#[cfg(not(feature = "fbx"))]
fn read_fbx(_: &[u8], _: &mut Files, _: &mut Vec<String>) -> Result<Scene> {
    Err(Error::new("is FBX, which this build cannot read").help("turn on animbake's `fbx` feature"))
}

fn check_totals(scene: &Scene) -> Result<()> {
    limits::NODES.check(scene.nodes.len())?;
    parents_first(&scene.nodes.iter().map(|node| node.parent).collect::<Vec<_>>())?;
    limits::VERTICES.check(scene.vertex_count())?;
    limits::INDICES
        .check(scene.primitives().map(|(_, primitive)| primitive.indices.len()).sum())?;
    limits::MORPH_TARGETS.check(scene.morphs.len())?;
    limits::CLIPS.check(scene.clips.len())
}
