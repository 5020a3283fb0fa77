//! A budget file whose values make sense.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{file, invalid, nearest};
use crate::failure::Failure;

const LARGEST: u64 = 1_000_000_000;
/// Keeps a palette's bytes within the integers that JavaScript holds exactly.
const MOST_VEC4_PER_BONE: u64 = 65_536;

pub struct Plan {
    pub palette: Palette,
    pub characters: Vec<Character>,
}

pub struct Palette {
    /// The bones that the free uniforms hold. At least one.
    pub uniform_limit: u64,
    /// The same, or the hard cap if that is lower.
    pub limit: u64,
    pub vec4_per_bone: u64,
    pub influences: Option<u64>,
}

#[derive(Clone, Copy)]
pub struct Budget {
    pub bones: u64,
    pub triangles: Option<u64>,
}

pub struct Character {
    pub id: String,
    pub tier: String,
    pub budget: Budget,
    pub rig: Rig,
}

pub enum Rig {
    Bones(u64),
    Model(PathBuf),
}

/// The part of the file that is being read, for messages.
struct Place(String);

impl Place {
    fn fault(&self, cause: impl std::fmt::Display) -> Failure {
        invalid(format_args!("{}: {cause}", self.0))
    }

    fn whole(&self, key: &str, value: &Value, least: u64, most: u64) -> Result<u64, Failure> {
        let fits =
            |number: &f64| number.fract() == 0.0 && (least as f64..=most as f64).contains(number);
        value.as_f64().filter(fits).map(|number| number as u64).ok_or_else(|| {
            let fault = self.fault(format_args!(
                "{key} must be a whole number from {least} to {most}, not {value}"
            ));
            let quoted = value.as_str().is_some_and(|text| text.trim().parse::<f64>().is_ok());
            if quoted { fault.help("write numbers without quotes") } else { fault }
        })
    }

    fn count(&self, key: &str, value: &Value) -> Result<u64, Failure> {
        self.whole(key, value, 1, LARGEST)
    }

    fn optional(&self, key: &str, value: &Option<Value>) -> Result<Option<u64>, Failure> {
        value.as_ref().map(|value| self.count(key, value)).transpose()
    }
}

impl Plan {
    /// `path` is the file's, which model paths start beside.
    pub fn new(file: file::File, path: &Path) -> Result<Self, Failure> {
        let palette = Palette::new(&file.palette)?;
        check_ids("tier", file.tiers.iter().map(|tier| tier.id.as_str()))?;
        check_ids("character", file.characters.iter().map(|one| one.id.as_str()))?;
        let tiers = file.tiers.iter().map(|tier| Ok((tier.id.as_str(), Budget::new(tier)?)));
        let tiers = tiers.collect::<Result<_, Failure>>()?;
        let characters = file.characters.into_iter().map(|one| Character::new(one, &tiers, path));
        Ok(Self { palette, characters: characters.collect::<Result<_, _>>()? })
    }
}

fn check_ids<'a>(what: &str, ids: impl Iterator<Item = &'a str>) -> Result<(), Failure> {
    let mut seen = BTreeSet::new();
    for (index, id) in ids.enumerate() {
        if id.trim().is_empty() {
            return Err(invalid(format_args!("{what} number {} has an empty id", index + 1)));
        }
        if !seen.insert(id) {
            return Err(invalid(format_args!("{what} {id:?} is listed twice")));
        }
    }
    if seen.is_empty() { Err(invalid(format_args!("lists no {what}s"))) } else { Ok(()) }
}

impl Palette {
    fn new(file: &file::Palette) -> Result<Self, Failure> {
        let place = Place("palette".into());
        let uniforms = place.count("vertexUniformVec4", &file.vertex_uniform_vec4)?;
        let reserved = place.whole("reservedVec4", &file.reserved_vec4, 0, LARGEST)?;
        let per_bone = place.whole("vec4PerBone", &file.vec4_per_bone, 1, MOST_VEC4_PER_BONE)?;
        let cap = place.optional("hardPaletteCap", &file.hard_palette_cap)?;
        let uniform_limit = uniforms.saturating_sub(reserved) / per_bone;
        if uniform_limit == 0 {
            let cause = format_args!(
                "no room for a bone: it takes {per_bone} vectors, and {reserved} of {uniforms} are reserved"
            );
            return Err(place.fault(cause).help("raise vertexUniformVec4, or lower reservedVec4"));
        }
        Ok(Self {
            uniform_limit,
            limit: uniform_limit.min(cap.unwrap_or(u64::MAX)),
            vec4_per_bone: per_bone,
            influences: place.optional("influencesPerVertex", &file.influences_per_vertex)?,
        })
    }
}

impl Budget {
    fn new(tier: &file::Tier) -> Result<Self, Failure> {
        let place = Place(format!("tier {:?}", tier.id));
        Ok(Self {
            bones: place.count("boneBudget", &tier.bone_budget)?,
            triangles: place.optional("triBudget", &tier.tri_budget)?,
        })
    }
}

impl Character {
    fn new(
        file::Character { id, tier, bones, model }: file::Character,
        tiers: &BTreeMap<&str, Budget>,
        path: &Path,
    ) -> Result<Self, Failure> {
        let place = Place(format!("character {id:?}"));
        let &budget = tiers.get(tier.as_str()).ok_or_else(|| {
            let near = nearest(&tier, tiers.keys().copied()).unwrap_or_default();
            let fault = place.fault(format_args!("unknown tier {tier:?}"));
            fault.help(format_args!("the nearest known tier is {near:?}"))
        })?;
        let rig = match (bones, model) {
            (Some(bones), None) => Rig::Bones(place.count("bones", &bones)?),
            (None, Some(model)) if model.is_empty() => return Err(place.fault("model is empty")),
            (None, Some(model)) => {
                Rig::Model(path.with_file_name("").join(model.replace('\\', "/")))
            }
            (Some(_), Some(_)) => return Err(place.fault("give either bones or model, not both")),
            (None, None) => return Err(place.fault("give either bones or model")),
        };
        Ok(Self { id, tier, budget, rig })
    }
}
