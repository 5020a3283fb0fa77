//! The budget report in words.

use super::check::{Report, Verdict};
use crate::output::{self, grouped};

const HEADINGS: [&str; 9] = [
    "character",
    "tier",
    "bones",
    "over",
    "sections",
    "palette bytes",
    "triangles",
    "influences",
    "result",
];
/// The closing error names this many characters. The table has them all.
const MOST_NAMED: usize = 5;

pub fn table(report: &Report) -> String {
    let rows = report.characters.iter().map(|character| row(character, report));
    let over = report.characters.iter().filter(|character| character.over_budget).count();
    let split = report.characters.iter().filter(|character| character.sections > 1).count();
    format!(
        "Palette limit: {} bones in one draw ({} from uniforms)\n{}\
         Over budget: {over} of {}. In several sections: {split}. Digest: {}",
        grouped(report.palette_limit),
        grouped(report.uniform_limit),
        output::table([HEADINGS.map(String::from)].into_iter().chain(rows)),
        report.characters.len(),
        report.digest
    )
}

fn row(character: &Verdict, report: &Report) -> [String; 9] {
    let against = |count: Option<u64>, limit: Option<u64>| match (count, limit) {
        (Some(count), Some(limit)) => format!("{} / {}", grouped(count), grouped(limit)),
        (Some(count), None) => grouped(count),
        (None, _) => "-".into(),
    };
    let standing = excess(character).map_or("ok".into(), |excess| format!("OVER by {excess}"));
    let draws = format!("; needs {} draws unless baked", grouped(character.sections));
    [
        character.id.clone(),
        character.tier.clone(),
        against(Some(character.bones), Some(character.bone_budget)),
        grouped(character.bones_over),
        grouped(character.sections),
        grouped(character.palette_bytes),
        against(character.triangles, character.tri_budget),
        against(character.influences, report.influences_per_vertex),
        if character.sections > 1 { standing + &draws } else { standing },
    ]
}

/// Such as "6 bones and 1 triangle".
fn excess(character: &Verdict) -> Option<String> {
    let kinds = [
        (character.bones_over, "bone"),
        (character.triangles_over, "triangle"),
        (character.influences_over, "influence"),
    ];
    let phrases = kinds.into_iter().filter(|&(count, _)| count > 0).map(|(count, noun)| {
        format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
    });
    phrases.reduce(|all, next| format!("{all} and {next}"))
}

/// Names the characters that are over budget, if any are.
pub fn overruns(report: &Report) -> Option<String> {
    let named = |character: &Verdict| Some(format!("{:?} by {}", character.id, excess(character)?));
    let mut over: Vec<String> = report.characters.iter().filter_map(named).collect();
    if over.len() > MOST_NAMED {
        over[MOST_NAMED] = format!("and {} more", over.len() - MOST_NAMED);
        over.truncate(MOST_NAMED + 1);
    }
    (!over.is_empty()).then(|| format!("over budget: {}", over.join(", ")))
}
