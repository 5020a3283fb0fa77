//! Reads a budget file as people save it. Its numbers are checked later, where they have names.

use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::{invalid, nearest};
use crate::failure::Failure;

const MOST_BYTES: u64 = 16 << 20;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "one JSON object")]
pub struct File {
    pub palette: Palette,
    pub tiers: Vec<Tier>,
    pub characters: Vec<Character>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase", expecting = "the palette, as an object")]
pub struct Palette {
    pub vertex_uniform_vec4: Value,
    pub reserved_vec4: Value,
    pub vec4_per_bone: Value,
    pub hard_palette_cap: Option<Value>,
    pub influences_per_vertex: Option<Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase", expecting = "a tier, as an object")]
pub struct Tier {
    pub id: String,
    pub bone_budget: Value,
    pub tri_budget: Option<Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a character, as an object")]
pub struct Character {
    pub id: String,
    pub tier: String,
    pub bones: Option<Value>,
    pub model: Option<String>,
}

pub fn read(path: &Path) -> Result<File, Failure> {
    let text = decode(bytes(path)?)
        .ok_or_else(|| invalid("is not Unicode text").help("save it as UTF-8"))?;
    let text = text.trim_start_matches('\u{feff}');
    // serde would take a list as the three values in order.
    if text.trim().is_empty() || text.trim_start().starts_with('[') {
        return Err(invalid("must be one JSON object, with palette, tiers and characters")
            .help("`animbake budget --help` shows the form"));
    }
    serde_json::from_str(text).map_err(explain)
}

/// A pipe or a device could block or never end.
fn bytes(path: &Path) -> Result<Vec<u8>, Failure> {
    let unreadable = |cause| invalid(format_args!("cannot be read: {cause}"));
    let metadata = std::fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err(invalid("is not a regular file"));
    }
    if metadata.len() > MOST_BYTES {
        return Err(invalid("is over 16 MiB, too large for a budget file"));
    }
    std::fs::read(path).map_err(unreadable)
}

/// UTF-8, or the UTF-16 that Windows PowerShell writes. JSON starts with an ASCII character, so a
/// zero byte tells UTF-16 that has no byte-order mark.
fn decode(bytes: Vec<u8>) -> Option<String> {
    let unit = match bytes[..] {
        [0xff, 0xfe, ..] | [_, 0, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] | [0, ..] => u16::from_be_bytes,
        _ => return String::from_utf8(bytes).ok(),
    };
    let (pairs, []) = bytes.as_chunks() else { return None };
    String::from_utf16(&pairs.iter().copied().map(unit).collect::<Vec<_>>()).ok()
}

/// serde reports an unknown key, and then each known one, between backticks.
fn explain(cause: serde_json::Error) -> Failure {
    let message = cause.to_string();
    let halves =
        message.strip_prefix("unknown field `").and_then(|rest| rest.rsplit_once("`, expected "));
    if let Some((unknown, known)) = halves {
        let near = nearest(unknown, known.split('`').skip(1).step_by(2)).unwrap_or_default();
        return invalid(format_args!("unknown key {unknown:?} at line {}", cause.line()))
            .help(format_args!("the nearest known key is {near:?}"));
    }
    invalid(message.replacen(" field `", " key `", 1)).help(if cause.is_data() {
        "`animbake budget --help` shows the form"
    } else {
        "the file is strict JSON: no comments or trailing commas, straight double quotes, and / in paths"
    })
}
