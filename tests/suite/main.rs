//! Tests that need nothing but the repository.

mod budget;
#[path = "../common/mod.rs"]
mod common;
mod looks;
mod report;
