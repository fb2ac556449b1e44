//! The project that a file lies in, and the flags for a run on one of its classes.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::documents::{File, key_of};
use super::wire::{Answer, Refusal};
use crate::project::build::Tool;
use crate::session::settings::{self, Config, Layer, Layers, Settings};

/// What `suitesmith.toml` says of these is about whole runs. The editor's take one class, never
/// replace a suite, and leave the project's report alone.
const FOR_WHOLE_RUNS: [&str; 10] = [
    "class",
    "package",
    "changed",
    "shard",
    "method",
    "cover",
    "total-budget",
    "force",
    "report",
    "sources",
];

pub struct Project {
    /// Where `generate` would be run, by way of the links that the editor took.
    pub folder: PathBuf,
    pub has_build: bool,
    pub layers: Layers,
}

impl Project {
    /// `flags` are the server's own.
    pub fn around(file: &File, flags: &Layer) -> Answer<Self> {
        let start = file.path.parent().unwrap_or(&file.path);
        let config = Config::nearest(start).map(|it| Config::load(Some(&it)));
        let mut config = config
            .transpose()
            .map_err(Refusal::failed)?
            .unwrap_or_default();
        let is_for_one_class = |it: &settings::Flag| !FOR_WHOLE_RUNS.contains(&it.name());
        config.flags.retain(is_for_one_class);
        (config.sections.iter_mut()).for_each(|it| it.flags.retain(is_for_one_class));
        let has_build = config.flags.flags().all(|it| it.name() != "classpath");
        let folder = match has_build {
            true => Tool::around(start).map(|it| it.1),
            false => config.path.parent().map(Path::to_path_buf),
        };
        let folder = folder.ok_or_else(|| {
            let name = file.name();
            Refusal::failed(format!(
                "there is no pom.xml or build.gradle above {name}, and no suitesmith.toml with a class path"
            ))
        })?;
        let layers = Layers {
            config,
            overrides: flags.clone(),
        };
        Ok(Self {
            folder,
            has_build,
            layers,
        })
    }

    pub fn set(&mut self, flag: &str, values: impl IntoIterator<Item: AsRef<OsStr>>) {
        self.layers
            .overrides
            .add(settings::find(flag).expect("the table has it"), values);
    }

    pub fn settings(&self) -> Answer<Settings> {
        self.layers.settings().map_err(Refusal::failed)
    }

    /// So that the editor opens no second buffer for it.
    pub fn as_editor_names(&self, path: &Path) -> Option<File> {
        let real = key_of(path);
        let below = real.strip_prefix(key_of(&self.folder));
        File::at(below.map_or(real.clone(), |it| self.folder.join(it)))
    }
}
