//! The files that a model points to.

use std::path::{Component, Path, PathBuf};

use crate::error::{Result, ensure};
use crate::limits;

/// Reads files beside a model, and remembers them for build systems.
pub(super) struct Files {
    /// The model comes first.
    read: Vec<PathBuf>,
}

impl Files {
    pub fn new(model: &Path) -> Self {
        Self { read: vec![model.to_owned()] }
    }

    #[cfg(feature = "fbx")]
    pub fn model_stem(&self) -> &str {
        self.read[0].file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
    }

    /// Reads a path that starts at the model's folder. Any other could be a network share.
    pub fn read(&mut self, relative: &Path) -> Result<Vec<u8>> {
        let rooted = relative
            .components()
            .any(|part| matches!(part, Component::RootDir | Component::Prefix(_)));
        ensure!(!rooted, "is not a path relative to the model");
        let path = self.read[0].parent().unwrap_or(Path::new("")).join(relative);
        let bytes = limits::read_file(&path)?;
        if !self.read.contains(&path) {
            self.read.push(path);
        }
        Ok(bytes)
    }

    pub fn into_read(self) -> Vec<PathBuf> {
        self.read
    }
}
