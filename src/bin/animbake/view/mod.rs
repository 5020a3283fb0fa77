//! `animbake view`: a crowd renderer built on the public API and the shipped WGSL alone.
//!
//! `scene` decides who plays what, `render` and `shaders` draw it, and `stage` joins the two for
//! the window, the screenshot and the benchmark. `docs/viewer.md` walks through a frame.

mod args;
mod benchmark;
mod camera;
mod gpu;
mod readback;
mod render;
mod scene;
mod screenshot;
mod stage;
mod window;

pub use args::Args;

use crate::failure::Failure;
use scene::Troupe;
use stage::Scene;

pub fn run(args: Args) -> Result<(), Failure> {
    args.check()?;
    let cast =
        args.bakes.iter().map(|folder| Troupe::open(folder)).collect::<Result<Vec<_>, _>>()?;
    if args.benchmark {
        return benchmark::run(&cast, &args);
    }
    let scene = Scene::new(&cast, &args)?;
    match &args.screenshot {
        Some(file) => screenshot::run(&cast, scene, &args, file),
        None => window::run(&cast, scene, &args),
    }
}
