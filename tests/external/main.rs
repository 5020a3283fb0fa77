//! Tests that need something from outside the repository. One that lacks it shows as ignored,
//! unless `ANIMBAKE_REQUIRE_ALL` is set, as it is in CI: then it fails.

#[path = "../common/mod.rs"]
mod common;
mod corpus;
mod engines;
mod gpu;
mod looks;
mod needs;
mod probe;
mod viewer;
mod web;

fn main() {
    let trials = [
        corpus::trials(),
        engines::trials(),
        gpu::trials(),
        looks::trials(),
        viewer::trials(),
        web::trials(),
    ];
    let arguments = libtest_mimic::Arguments::from_args();
    libtest_mimic::run(&arguments, trials.into_iter().flatten().collect()).exit();
}
