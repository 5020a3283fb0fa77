//! What a test needs, and whether it is there.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use libtest_mimic::Trial;

#[derive(Clone, Copy, Debug)]
pub enum Need {
    /// A wgpu adapter. A software one will do.
    Gpu,
    /// The folder that `ANIMBAKE_CORPUS` names.
    Corpus,
    /// `npm ci` has been run in `tests/js`.
    NodeModules,
    /// A program on the path.
    Program(&'static str),
}

static ADAPTER: LazyLock<Option<wgpu::Adapter>> = LazyLock::new(|| {
    pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default())).ok()
});

pub fn adapter() -> &'static wgpu::Adapter {
    ADAPTER.as_ref().unwrap()
}

/// A file of the corpus, such as `characters/Knight.glb`.
pub fn corpus(file: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("ANIMBAKE_CORPUS").unwrap_or_default()).join(file)
}

/// Runs a script of `tests/js` with Node.
pub fn node(script: &str) -> Command {
    let mut command = Command::new("node");
    command.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/js").join(script));
    command
}

impl Need {
    fn is_met(self) -> bool {
        let path = std::env::var_os("PATH").unwrap_or_default();
        match self {
            Self::Gpu => ADAPTER.is_some(),
            Self::Corpus => corpus("characters").is_dir(),
            Self::NodeModules => Path::new("tests/js/node_modules").is_dir(),
            Self::Program(name) => {
                let file = format!("{name}{}", std::env::consts::EXE_SUFFIX);
                std::env::split_paths(&path).any(|folder| folder.join(&file).is_file())
            }
        }
    }
}

pub fn trial(
    name: impl Into<String>,
    needs: &[Need],
    test: impl FnOnce() + Send + 'static,
) -> Trial {
    let lacking = needs.iter().copied().find(|need| !need.is_met());
    let trial = Trial::test(name, move || match lacking {
        Some(need) => Err(format!("needs {need:?}: see docs/testing.md").into()),
        None => {
            test();
            Ok(())
        }
    });
    trial.with_ignored_flag(lacking.is_some() && std::env::var_os("ANIMBAKE_REQUIRE_ALL").is_none())
}
