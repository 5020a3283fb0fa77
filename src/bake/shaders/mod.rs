//! The shader files of a bake.

use crate::error::{Result, bail};
use crate::options::Shader;
use crate::shader;

/// Each file's name and text. With nothing chosen, the WGSL sampler.
pub(super) fn files(chosen: &[Shader]) -> Result<Vec<(String, Vec<u8>)>> {
    let mut chosen = if chosen.is_empty() { vec![Shader::Wgsl] } else { chosen.to_vec() };
    chosen.sort();
    chosen.dedup();
    let file = |kind: Shader| match kind {
        Shader::Wgsl => Ok(("animbake.wgsl".into(), shader::SAMPLER.into())),
        Shader::PosePass => Ok(("animbake_pose_pass.wgsl".into(), shader::POSE_PASS.into())),
        Shader::Glsl | Shader::Hlsl => bail!("{kind:?} is not supported"),
    };
    chosen.into_iter().map(file).collect()
}
