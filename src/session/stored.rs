//! The suites that lie in a project's test folders.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::workspace::Workspace;
use crate::junit::{suite_stem, suite_stem_for};
use crate::project::{lossy_text, selection, suite_file, walk};

pub struct Stored {
    pub file: PathBuf,
    /// The internal name of its class.
    pub class: String,
    pub module: usize,
    pub is_class_gone: bool,
}

/// A copy under another name is a person's file. The error says why a header is of no use.
pub fn suites(out: Option<&Path>, workspace: &Workspace) -> Vec<Result<Stored, (PathBuf, String)>> {
    let (modules, inventories) = (&workspace.modules, workspace.inventories());
    let folders = BTreeSet::from_iter(modules.iter().map(|module| out.unwrap_or(&module.tests)));
    let read = |folder: &Path, file: PathBuf| {
        let name = file.file_name()?.to_str()?.strip_suffix(".java")?;
        let stem = suite_stem(name).filter(|_| file.is_file())?;
        let class = match suite_file::class_of(&lossy_text(&file))? {
            Ok(class) => class.replace('.', "/"),
            Err(why) => return Some(Err((file, why))),
        };
        (suite_stem_for(&class) == stem).then_some(())?;
        let is_elsewhere = |&at: &usize| modules[at].tests != folder;
        let holder = inventories
            .iter()
            .positions(|it| selection::holds(it, &class))
            .min_by_key(is_elsewhere);
        Some(Ok(Stored {
            module: holder.or((0..modules.len()).min_by_key(is_elsewhere))?,
            is_class_gone: holder.is_none(),
            file,
            class,
        }))
    };
    let in_folder = |folder| {
        walk(folder, &|_| true)
            .into_iter()
            .filter_map(move |it| read(folder, it))
    };
    folders.into_iter().flat_map(in_folder).collect()
}
