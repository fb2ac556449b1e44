//! Finds the resources that can hold something private.
//!
//! A resource that the build puts out is public only if it is a true copy of a source that git does
//! not ignore. So it does not matter which plug-in filtered or made it.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use host::system::real_path;
use itertools::Itertools;
use program::{Program, ResourceList, Withheld};

use super::build::{Resources, Tool};
use super::git;

const FILTERED: &str = "the build filters";
const MADE: &str = "the build makes";
const IGNORED: &str = "git ignores";
const UNKNOWN: &str = "git may ignore, but git fails here";

/// Where Maven and Gradle put what they make.
const BUILD_FOLDERS: [&str; 2] = ["target", "build"];
const USUAL_SOURCES: [&str; 4] = [
    "src/main/resources",
    "src/main/java",
    "src/test/resources",
    "src/test/java",
];
/// These only name classes, and annotation processors make them.
const SERVICES: &str = "META-INF/services/";

/// A resource, and the file by which git decides on it.
struct Question<'a> {
    name: &'a str,
    file: PathBuf,
    /// No source is known, so the file is the resource itself, and may be a copy of any other.
    may_be_copy: bool,
}

/// `declared` is what the build says of all its modules, and empty if it was not asked.
pub fn withhold_private(program: Program, declared: &[Resources]) -> Program {
    let (mut withheld, mut questions) = (Withheld::default(), Vec::new());
    let lists = program.resource_lists(&|jar| project_that_built(jar).is_some());
    for list in &lists {
        let sources = sources(list.path, declared);
        for name in &list.names {
            let (file, may_be_copy) = match source_of(list, name, &sources) {
                Ok(Some(file)) => (file, false),
                // A jar may have its dependencies in it.
                Ok(None) if list.is_jar() || name.starts_with(SERVICES) => continue,
                Ok(None) if sources.is_empty() => (list.path.join(name), true),
                other => {
                    withheld.insert(name, other.err().unwrap_or(MADE));
                    continue;
                }
            };
            questions.push(Question {
                name,
                file,
                may_be_copy,
            });
        }
    }
    ask_git(&questions, &mut withheld);
    program.withholding(withheld)
}

fn project_that_built(entry: &Path) -> Option<PathBuf> {
    let entry = real_path(entry).ok()?;
    let folders = entry.ancestors();
    let mut projects = folders
        .filter(|it| BUILD_FOLDERS.iter().any(|name| it.ends_with(name)))
        .filter_map(Path::parent);
    let is_project = |it: &&Path| it.join("src").is_dir() && Tool::defined_in(it).is_some();
    projects.find(is_project).map(PathBuf::from)
}

/// Empty for an entry that no build makes.
fn sources(entry: &Path, declared: &[Resources]) -> Vec<Resources> {
    let own = declared.iter().filter(|it| it.output == entry);
    let mut sources: Vec<_> = own.cloned().collect();
    if sources.is_empty()
        && let Some(project) = project_that_built(entry)
    {
        sources.extend(USUAL_SOURCES.map(|folder| Resources {
            source: project.join(folder),
            ..Resources::default()
        }));
    }
    sources
}

/// The file of which a resource is a true copy, if it has a source at all.
fn source_of(
    list: &ResourceList,
    name: &str,
    sources: &[Resources],
) -> Result<Option<PathBuf>, &'static str> {
    let candidates = sources.iter().filter_map(|resources| {
        let below = Path::new(name).strip_prefix(&resources.prefix).ok()?;
        let file = resources.source.join(below);
        file.is_file().then(|| (file, resources.filters(below)))
    });
    let candidates: Vec<_> = candidates.collect();
    if candidates.is_empty() {
        return Ok(None);
    }
    let bytes = list.read(name).ok_or(MADE)?;
    // A placeholder that stayed as it is here is filled in on another machine.
    if candidates.iter().any(|(_, is_filtered)| *is_filtered) && has_placeholder(&bytes) {
        return Err(FILTERED);
    }
    let mut files = candidates.into_iter().map(|(file, _)| file);
    let original = files.find(|file| fs::read(file).is_ok_and(|it| it == bytes));
    original.map(Some).ok_or(FILTERED)
}

/// Maven takes `${name}` and `@name@`.
fn has_placeholder(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let mut words = text.split_whitespace();
    text.contains("${") || words.any(|it| it.matches('@').count() > 1)
}

fn ask_git(questions: &[Question], withheld: &mut Withheld) {
    let mut by_tree: BTreeMap<PathBuf, Vec<(PathBuf, &Question)>> = BTreeMap::new();
    for question in questions {
        // Git may ignore a link, or the file that it leads to.
        let folder = question.file.parent().and_then(|it| real_path(it).ok());
        let link = folder.zip(question.file.file_name());
        let link = link.map(|(folder, name)| folder.join(name));
        let target = real_path(&question.file).ok();
        let target = target.filter(|it| Some(it) != link.as_ref());
        for path in link.into_iter().chain(target) {
            if let Some(tree) = path.parent().and_then(git::work_tree) {
                let asked = by_tree.entry(tree.into()).or_default();
                asked.push((path, question));
            }
        }
    }
    for (tree, asked) in &by_tree {
        let paths: Vec<_> = asked.iter().map(|(path, _)| path.as_path()).collect();
        let Some(ignored) = git::ignored(tree, &paths) else {
            (asked.iter()).for_each(|(_, it)| withheld.insert(it.name, UNKNOWN));
            continue;
        };
        let name_of = |file: &PathBuf| file.file_name().map(OsString::from);
        let files = || git::visible_files(tree).into_iter();
        let visible = LazyCell::new(|| files().into_group_map_by(name_of));
        for (path, question) in asked.iter().filter(|(path, _)| ignored.contains(path)) {
            let is_public = question.may_be_copy
                && (visible.get(&name_of(path)).into_iter().flatten()).any(|it| is_copy(it, path));
            if !is_public {
                withheld.insert(question.name, IGNORED);
            }
        }
    }
}

/// A link does not count, since it may lead to a file that git ignores.
fn is_copy(file: &Path, of: &Path) -> bool {
    !file.is_symlink() && matches!((fs::read(file), fs::read(of)), (Ok(a), Ok(b)) if a == b)
}
