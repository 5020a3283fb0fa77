//! `animbake view`.

use crate::failure::Failure;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> Result<(), Failure> {
    Err(Failure::new(animbake::ErrorKind::Usage, "view is not supported"))
}
