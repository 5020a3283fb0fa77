//! `animbake budget FILE.json`.

mod check;
mod file;
mod plan;
mod text;

use std::path::PathBuf;

use animbake::ErrorKind;

use crate::failure::Failure;
use crate::output;
use check::Report;
use plan::Plan;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  animbake budget cast.json
  animbake budget cast.json --json

The file:
  {
    \"palette\": {\"vertexUniformVec4\": 256, \"reservedVec4\": 32, \"vec4PerBone\": 3,
                \"hardPaletteCap\": 64, \"influencesPerVertex\": 4},
    \"tiers\": [{\"id\": \"low\", \"boneBudget\": 30, \"triBudget\": 1500}],
    \"characters\": [{\"id\": \"cat\", \"tier\": \"low\", \"bones\": 16},
                   {\"id\": \"hero\", \"tier\": \"low\", \"model\": \"hero.glb\"}]
  }

Exits 3 if a character is over budget.")]
pub struct Args {
    /// The palette, the tiers and the characters; model paths start at its folder
    #[arg(value_name = "FILE.json")]
    file: PathBuf,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let report = file::read(&args.file)
        .and_then(|file| Plan::new(file, &args.file))
        .and_then(|plan| Report::new(&plan))
        .map_err(|failure| failure.about(&args.file))?;
    if args.json { output::print_json(&report) } else { output::print(&text::table(&report)) }?;
    match text::overruns(&report) {
        Some(overruns) => Err(Failure::new(ErrorKind::Limit, overruns).about(&args.file)),
        None => Ok(()),
    }
}

fn invalid(cause: impl std::fmt::Display) -> Failure {
    Failure::new(ErrorKind::Input, cause)
}

/// The known name that is most like `wanted`. Among equals, the first.
fn nearest<'a>(wanted: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let fold = |name: &str| name.chars().take(200).collect::<String>().to_lowercase();
    let scored = known.map(|name| (strsim::jaro_winkler(&fold(wanted), &fold(name)), name));
    scored.min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, name)| name)
}
