//! The HTML report.

use crate::play::Bake;
use crate::source::Scene;
use crate::verify::Curve;

/// What the baker measured beyond the manifest's figures.
pub(super) struct Findings;

impl Findings {
    /// `curves` go with the bake's clips. `limit` is the error limit in metres, if there is one.
    pub fn new(_scene: &Scene, _curves: &[Curve], _limit: Option<f32>) -> Self {
        Self
    }
}

pub(super) fn page(
    _bake: &Bake,
    _findings: &Findings,
    _files: &[(&str, &[u8])],
    _warnings: &[String],
) -> String {
    String::new()
}
