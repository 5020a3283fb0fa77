//! Takes screenshots, and compares them.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde_json::Value;
use tempfile::TempDir;

use crate::common::cli::{Run, animbake, program};

pub const MORPHING: &str = "tests/cases/good/morph-and-skin.glb";

/// Bakes into the target folder, where a `static` can keep it without leaving litter.
pub fn bake(name: &str, line: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("viewer").join(name);
    animbake(&format!("{line} -o {{}}"), &[&folder]).ok();
    folder
}

/// With root motion, a mask, a socket, variants and levels of detail.
pub static HERO: LazyLock<PathBuf> =
    LazyLock::new(|| bake("hero", "samples/hero.glb --settings samples/hero.json"));

pub struct Shot {
    pixels: Vec<[u8; 3]>,
    pub report: Value,
    pub warnings: String,
}

impl Shot {
    pub fn of(bakes: &[&Path], flags: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let file = folder.path().join("shot.png");
        let mut view = program();
        view.arg("view").args(bakes).args(["--json", "--size", "192x144", "--screenshot"]);
        let run = Run::of(view.arg(&file).args(flags.split_whitespace())).ok();
        let pixels = image::open(file).unwrap().into_rgb8().as_chunks().0.to_vec();
        Self { pixels, report: run.json(), warnings: run.stderr }
    }

    pub fn hero(flags: &str) -> Self {
        Self::of(&[&HERO], flags)
    }

    pub fn figure(&self, name: &str) -> u64 {
        self.report[name].as_u64().unwrap()
    }

    /// The pixels that differ by more than rounding.
    pub fn differences(&self, other: &Self) -> usize {
        let differs = |a: &[u8; 3], b: &[u8; 3]| a.iter().zip(b).any(|(a, b)| a.abs_diff(*b) > 8);
        self.pixels.iter().zip(&other.pixels).filter(|(a, b)| differs(a, b)).count()
    }

    pub fn middle(&self) -> [u8; 3] {
        self.pixels[72 * 192 + 96]
    }

    pub fn count(&self, wanted: fn([u8; 3]) -> bool) -> usize {
        self.pixels.iter().filter(|pixel| wanted(**pixel)).count()
    }
}

/// The hot end of a heat map, in sun or shade.
pub fn is_hot([red, green, blue]: [u8; 3]) -> bool {
    red > 100 && green < red / 3 && blue < red / 3
}
