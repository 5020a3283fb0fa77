//! The plain wgpu sample, and `--depfile` under real build tools.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, SystemTime};

use animbake::{Model, Options};
use libtest_mimic::Trial;

use crate::common::cli::Run;
use crate::needs::{Need, trial};

/// Compiled in, because `cargo test --test external` does not build examples.
#[path = "../../samples/wgpu"]
mod wgpu_sample {
    mod crowd;
    pub mod screenshot;
    mod upload;

    type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
}

pub fn trials() -> Vec<Trial> {
    let tools = [("make", "Makefile", MAKEFILE), ("ninja", "build.ninja", BUILD_NINJA)];
    let depfiles = tools.map(|(tool, file, rules)| {
        let name = format!("engines::{tool}_bakes_again_only_when_an_input_changes");
        trial(name, &[Need::Program(tool)], move || follows_the_depfile(tool, file, rules))
    });
    let name = "engines::wgpu_sample_draws_a_moving_crowd";
    depfiles.into_iter().chain([trial(name, &[Need::Gpu], draws_a_moving_crowd)]).collect()
}

fn draws_a_moving_crowd() {
    let folder = tempfile::tempdir().unwrap();
    let baked = animbake::bake(&Model::open("samples/hero.glb").unwrap(), &Options::new()).unwrap();
    let [early, late] = [0.0, 0.4].map(|time| {
        let file = folder.path().join("crowd.png");
        wgpu_sample::screenshot::save(baked.bake(), file.to_str().unwrap(), time).unwrap();
        image::open(file).unwrap().into_rgb8()
    });
    let total = early.pixels().len();
    let drawn = early.pixels().filter(|pixel| *pixel != early.get_pixel(0, 0)).count();
    let moved = early.pixels().zip(late.pixels()).filter(|(a, b)| a != b).count();
    assert!((total / 20..total / 2).contains(&drawn), "{drawn} of {total} pixels are the crowd's");
    assert!(moved > drawn / 4, "{moved} pixels changed, in a crowd of {drawn}");
}

// Neither names an input: the tools learn of them all from the depfile.
const MAKEFILE: &str = r#"
my\ bake/manifest.json:
	"$$ANIMBAKE" "my art/windows-saved.GLTF" --settings "my settings.json" -o "my bake" --depfile bake.d
-include bake.d
"#;

const BUILD_NINJA: &str = r#"
rule bake
  command = "$$ANIMBAKE" "my art/windows-saved.GLTF" --settings "my settings.json" -o "my bake" --depfile bake.d
  depfile = bake.d
  deps = gcc
build my$ bake/manifest.json: bake
"#;

fn follows_the_depfile(tool: &str, file: &str, rules: &str) {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    fs::create_dir(at("my art")).unwrap();
    for name in ["windows-saved.GLTF", "windows data.bin"] {
        fs::copy(Path::new("tests/cases/good").join(name), at("my art").join(name)).unwrap();
    }
    fs::write(at("my settings.json"), "{}").unwrap();
    fs::write(at(file), rules).unwrap();
    let bakes = || {
        let mut command = Command::new(tool);
        command.current_dir(&folder).env("ANIMBAKE", env!("CARGO_BIN_EXE_animbake"));
        Run::of(&mut command).ok().stdout.contains("Baked ")
    };

    assert!(bakes());
    assert!(!bakes(), "it baked again with nothing changed");
    for input in ["my art/windows data.bin", "my settings.json", "my art/windows-saved.GLTF"] {
        touch(&at(input));
        assert!(bakes(), "it missed the change to {input}");
        assert!(!bakes(), "it baked twice for one change to {input}");
    }

    fs::copy("samples/hero_red.png", at("my art/lost.png")).unwrap();
    touch(&at("my settings.json"));
    assert!(bakes());
    touch(&at("my art/lost.png"));
    assert!(bakes(), "it missed the change to the image");
    fs::remove_file(at("my art/lost.png")).unwrap();
    assert!(bakes(), "it missed the loss of the image");
    assert!(!bakes(), "it still wants the image");
}

/// Dates a file clear of those written before and after, as a file system's clock is coarse.
fn touch(path: &Path) {
    let tick = Duration::from_millis(20);
    std::thread::sleep(tick);
    fs::File::options().write(true).open(path).unwrap().set_modified(SystemTime::now()).unwrap();
    std::thread::sleep(tick);
}
