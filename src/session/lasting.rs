//! A session that follows its project as that is edited and compiled.

use std::hash::{Hash, Hasher};
use std::num::NonZeroUsize;
use std::path::{self, Path, PathBuf};

use itertools::{Itertools, chain};
use xxhash_rust::xxh3::Xxh3;

use super::Session;
use super::client::Client;
use super::error::Result;
use super::settings::Input;
use super::workspace::Description;
use crate::junit::suite_stem;
use crate::project::{typed, walk};

#[derive(Default)]
pub struct Lasting(Option<(Stamp, Session)>);

/// Hashes of the names, sizes and times of all that a session may have read.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Stamp {
    /// A checking JVM keeps these open.
    archives: u64,
    rest: u64,
}

impl Lasting {
    /// The session for the project around a folder, as that is now.
    pub fn current(
        &mut self,
        (input, folder): (&Input, &Path),
        may_build: bool,
        client: Client,
    ) -> Result<&mut Session> {
        let known = self.0.as_ref().map(|it| it.0);
        let changed = client.serve(Some(NonZeroUsize::MIN), || {
            let description = Description::of(input, Some(folder), may_build, client)?;
            let stamp = Stamp::of(input, &description)?;
            let opened = (known != Some(stamp)).then(|| description.open(client));
            Ok(opened.transpose()?.map(|it| (stamp, it)))
        })?;
        if let Some((stamp, workspace)) = changed {
            let mut session = Session::of(workspace, input);
            if let Some((_, old)) = self.0.take().filter(|it| it.0.archives == stamp.archives) {
                session.warm.succeed(old.warm);
            }
            self.0 = Some((stamp, session));
        }
        Ok(&mut self.0.as_mut().expect("a first stamp is a change").1)
    }
}

impl Stamp {
    fn of(input: &Input, Description { modules, .. }: &Description) -> Result<Self> {
        let tests = typed::classpath(&input.tests)?;
        let (entries, others) = (
            (modules.iter())
                .flat_map(|it| chain!(&it.classes, &it.classpath, &it.compile_classpath)),
            (modules.iter()).flat_map(|it| chain(&it.test_sources, &it.coverage_data)),
        );
        let (archives, folders): (Vec<_>, Vec<_>) = entries.unique().partition(|it| it.is_file());
        let roots = chain!(folders, others, &tests, &input.coverage_data);
        let files = roots.flat_map(|it| chain([it.clone()], walk(it, &|_| true)));
        let mut rest = hash(files.filter(|it| !is_of_suite(it)));
        format!("{input:?} {modules:?}").hash(&mut rest);
        Ok(Self {
            archives: hash(archives.into_iter().cloned()).finish(),
            rest: rest.finish(),
        })
    }
}

fn hash(files: impl Iterator<Item = PathBuf>) -> Xxh3 {
    let mut hasher = Xxh3::new();
    for file in files {
        if let Some(about) = file.metadata().ok().filter(|it| it.is_file()) {
            (
                path::absolute(file).ok(),
                about.len(),
                about.modified().ok(),
            )
                .hash(&mut hasher);
        }
    }
    hasher
}

/// Each request reads a suite anew, and none its classes.
fn is_of_suite(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    name.split(['.', '$']).next().and_then(suite_stem).is_some()
}
