//! A model file, and what the options make of it: clips added, chosen and cut, parts chosen, and
//! characters joined on one skeleton.

mod clips;
mod joint_match;
mod mapping;
mod merge;
mod names;
mod pattern;
mod retarget;
mod summary;
mod travel;

use std::path::{Path, PathBuf};

pub(crate) use clips::ClipPlan;
pub(crate) use merge::{Cast, merge};
pub(crate) use pattern::{Matches, find_node};
pub use summary::{ClipSummary, JointSummary, PartSummary, Summary};

use crate::error::{Error, Result, printable};
use crate::import::import;
use crate::options::Settings;
use crate::source::{Clip, Scene};

/// A character as its file has it: glTF (`.glb`, `.gltf`, `.vrm`) or FBX.
#[derive(Clone)]
pub struct Model {
    pub(crate) path: PathBuf,
    scene: Scene,
    warnings: Vec<String>,
    files: Vec<PathBuf>,
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Model").field("path", &self.path).finish_non_exhaustive()
    }
}

/// A model as the settings want it: at least one part and one clip.
pub(crate) struct Prepared {
    pub name: String,
    pub path: PathBuf,
    pub scene: Scene,
    /// One for each of the scene's clips.
    pub plans: Vec<ClipPlan>,
    /// Each names its file.
    pub warnings: Vec<String>,
    pub files: Vec<PathBuf>,
}

/// A warning that names its file and is safe to print.
pub(crate) fn warning(path: &Path, text: &str) -> String {
    printable(&format!("{}: {text}", path.display()))
}

/// A file's name without its extension, which names its character or its clip.
pub(crate) fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

impl Model {
    /// Reads a model, with the buffers and images that it points to.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let mut imported = import(path)?;
        names::name_own_clips(&mut imported.scene.clips, &stem(path));
        let warnings = imported.warnings.iter().map(|text| warning(path, text)).collect();
        Ok(Self { path: path.to_owned(), scene: imported.scene, warnings, files: imported.files })
    }

    /// Its clips, joints and parts.
    pub fn summary(&self) -> Summary {
        Summary::new(&self.scene, self.warnings.clone())
    }

    /// Applies the settings. `matches` learns which of their patterns matched something.
    pub(crate) fn prepare(&self, settings: &Settings, matches: &mut Matches) -> Result<Prepared> {
        let Self { path, scene, warnings, files } = self.clone();
        let mut prepared =
            Prepared { name: stem(&path), path, scene, plans: Vec::new(), warnings, files };
        prepared.apply(settings, matches).map_err(|error| error.in_file(&self.path))?;
        Ok(prepared)
    }
}

impl Prepared {
    fn apply(&mut self, settings: &Settings, matches: &mut Matches) -> Result<()> {
        if self.scene.parts.is_empty() {
            return Err(Error::new("has no mesh to bake")
                .help("if it holds only clips, pass it to a character's bake with --clips-from"));
        }
        for library in &settings.clips_from {
            self.add_clips_from(library)?;
        }
        let mut warnings = Vec::new();
        if self.scene.clips.is_empty() {
            warnings.push("has no clips, so only its rest pose is baked; --clips-from adds clips from other files".into());
            self.scene.clips.push(Clip::new("rest".into(), Vec::new()));
        }
        self.plans = clips::arrange(&mut self.scene, settings, matches, &mut warnings)?;
        let names: Vec<[&str; 1]> =
            self.scene.parts.iter().map(|part| [part.name.as_str()]).collect();
        let mut kept =
            matches.choose("part", &names, &settings.part, &settings.exclude_part).into_iter();
        self.scene.parts.retain(|_| kept.next() == Some(true));
        self.warnings.extend(warnings.iter().map(|text| warning(&self.path, text)));
        Ok(())
    }

    /// Fails if the settings left nothing to bake.
    pub fn check_not_empty(&self) -> Result<()> {
        let what = [("part", self.scene.parts.is_empty()), ("clip", self.scene.clips.is_empty())]
            .into_iter()
            .find(|(_, none)| *none);
        what.map_or(Ok(()), |(what, _)| {
            let error = Error::new(format_args!("every {what} is left out")).in_file(&self.path);
            Err(error.help(format_args!("loosen --{what} or --exclude-{what}")))
        })
    }

    fn add_clips_from(&mut self, path: &Path) -> Result<()> {
        let library = import(path)?;
        // What its meshes and materials lack does not matter here.
        let mut warnings: Vec<String> =
            library.warnings.into_iter().filter(|text| text.contains("channel")).collect();
        let mut clips = retarget::retarget(&library.scene, &self.scene, &mut warnings)
            .map_err(|error| error.in_file(path))?;
        names::name_library_clips(&mut clips, &stem(path));
        self.scene.clips.append(&mut clips);
        crate::limits::CLIPS.check(self.scene.clips.len())?;
        names::make_unique(self.scene.clips.iter_mut().map(|clip| &mut clip.name));
        self.warnings.extend(warnings.iter().map(|text| warning(path, text)));
        self.files.extend(library.files);
        Ok(())
    }
}
