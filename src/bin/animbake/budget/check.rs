//! Each character against its tier and the palette. These structs are the `--json` report.

use std::collections::HashMap;
use std::path::Path;

use animbake::Model;
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::plan::{Character, Palette, Plan, Rig};
use crate::failure::Failure;
use crate::output;

const VEC4_BYTES: u64 = 16;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub palette_limit: u64,
    pub uniform_limit: u64,
    pub influences_per_vertex: Option<u64>,
    pub characters: Vec<Verdict>,
    pub over_budget: bool,
    pub digest: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Verdict {
    pub id: String,
    pub tier: String,
    pub bones: u64,
    pub bone_budget: u64,
    pub bones_over: u64,
    pub sections: u64,
    pub palette_bytes: u64,
    pub triangles: Option<u64>,
    pub tri_budget: Option<u64>,
    pub triangles_over: u64,
    pub influences: Option<u64>,
    pub influences_over: u64,
    pub over_budget: bool,
}

/// What is known of a character. Only a model tells its triangles and influences.
#[derive(Clone, Copy)]
struct Counts {
    bones: u64,
    triangles: Option<u64>,
    influences: Option<u64>,
}

impl Report {
    pub fn new(Plan { palette, characters }: &Plan) -> Result<Self, Failure> {
        let mut models = HashMap::new();
        let verdicts = characters.iter().map(|character| {
            let counts = match &character.rig {
                &Rig::Bones(bones) => Counts { bones, triangles: None, influences: None },
                Rig::Model(path) if models.contains_key(path) => models[path],
                Rig::Model(path) => *models.entry(path).or_insert(Counts::of_model(path)?),
            };
            Ok(Verdict::new(character, counts, palette))
        });
        let characters: Vec<Verdict> = verdicts.collect::<Result<_, Failure>>()?;
        Ok(Self {
            palette_limit: palette.limit,
            uniform_limit: palette.uniform_limit,
            influences_per_vertex: palette.influences,
            over_budget: characters.iter().any(|character| character.over_budget),
            digest: digest(&characters),
            characters,
        })
    }
}

impl Counts {
    fn of_model(path: &Path) -> Result<Self, Failure> {
        let summary = Model::open(path)?.summary();
        if summary.parts.is_empty() {
            return Err(Failure::in_file(path, "has no mesh to count")
                .help("give the character's own file, not a library of clips"));
        }
        summary.warnings.iter().for_each(|warning| output::warn(warning));
        Ok(Self {
            bones: summary.joints.iter().filter(|joint| joint.weighted).count() as u64,
            triangles: Some(summary.parts.iter().map(|part| part.triangles as u64).sum()),
            influences: Some(summary.influences as u64),
        })
    }
}

impl Verdict {
    fn new(character: &Character, counts: Counts, palette: &Palette) -> Self {
        let over = |count: Option<u64>, limit: Option<u64>| {
            count.zip(limit).map_or(0, |(count, limit)| count.saturating_sub(limit))
        };
        let bones_over = counts.bones.saturating_sub(character.budget.bones);
        let triangles_over = over(counts.triangles, character.budget.triangles);
        let influences_over = over(counts.influences, palette.influences);
        Self {
            id: character.id.clone(),
            tier: character.tier.clone(),
            bones: counts.bones,
            bone_budget: character.budget.bones,
            bones_over,
            sections: counts.bones.div_ceil(palette.limit),
            palette_bytes: counts.bones * palette.vec4_per_bone * VEC4_BYTES,
            triangles: counts.triangles,
            tri_budget: character.budget.triangles,
            triangles_over,
            influences: counts.influences,
            influences_over,
            over_budget: bones_over + triangles_over + influences_over > 0,
        }
    }
}

fn digest(characters: &[Verdict]) -> String {
    let line =
        |one: &Verdict| format!("{}:{}:{}:{}", one.id, one.bones, one.bone_budget, one.sections);
    let mut lines: Vec<String> = characters.iter().map(line).collect();
    lines.sort();
    Sha256::digest(lines.join("\n"))[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}
