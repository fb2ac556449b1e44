//! Finds the classes that the user chose, by name alone.

use std::cell::OnceCell;
use std::path::Path;

use indexmap::IndexMap;
use itertools::Itertools;
use program::{ClassId, LinkError, Program};
use rayon::prelude::*;

use super::changes::Changes;
use super::git::GitError;
use super::pattern::{Pattern, PatternError, is_glob};
use super::shard::{self, Shard};
use super::suggestion::did_you_mean;

const MAX_LISTED: usize = 10;

/// With no class and no package, every class is chosen.
#[derive(Clone, Default)]
pub struct Choice {
    pub classes: Vec<String>,
    pub packages: Vec<Pattern>,
    pub excluded: Vec<Pattern>,
    /// A git revision.
    pub changed: Option<String>,
    pub shard: Option<Shard>,
}

/// The second text of a name that is not found offers the nearest.
#[derive(Debug, thiserror::Error)]
pub enum SelectionError {
    #[error(transparent)]
    Pattern(#[from] PatternError),
    #[error("no class matches {0}")]
    NoMatch(String),
    #[error("there are no compiled classes to test")]
    NoClasses,
    #[error("--exclude leaves no class")]
    AllExcluded,
    #[error("--changed {0}: {1}")]
    Changes(String, GitError),
    #[error("package {0} has no class on the class path{1}")]
    NoSuchPackage(String, String),
    #[error("class {0} is not on the class path{1}")]
    NoSuchClass(String, String),
    #[error("no chosen class has a method named {0}{1}")]
    NoSuchMethod(String, String),
    #[error("{1} classes are named {0}: {2}")]
    Ambiguous(String, usize, String),
    #[error("{0} is a class of the JDK; only classes on the class path can be tested")]
    OfJdk(String),
    #[error("the JDK's own {0} hides the class of that name")]
    Hidden(String),
    #[error("cannot load class {0}: {1}")]
    Unloadable(String, LinkError),
}

type Result<T, E = SelectionError> = std::result::Result<T, E>;

#[derive(Clone, Debug)]
pub struct Chosen {
    /// The position of the program that holds it.
    pub module: usize,
    /// As in `a/b/Outer$Inner`.
    pub name: String,
    /// Whether the user named this very class, so that it is bad input if it cannot be used.
    pub is_named: bool,
}

pub fn names(chosen: &[Chosen]) -> Vec<&str> {
    chosen.iter().map(|it| &*it.name).collect()
}

/// The classes that can be chosen. Listing them is put off, since a full name needs no list.
struct Inventory<'a> {
    modules: &'a [&'a Program],
    names: OnceCell<Vec<(usize, String)>>,
}

pub fn java_name(internal: &str) -> String {
    internal.replace('/', ".")
}

/// A damaged class is there too: loading it will say what is wrong.
pub fn holds(program: &Program, internal: &str) -> bool {
    match program.load(internal) {
        Ok(class) => program.class(class).is_on_class_path(),
        Err(LinkError::Missing(missing)) => missing != java_name(internal),
        Err(_) => true,
    }
}

impl Choice {
    /// Tells by its internal name whether `--changed` and `--shard` leave a class. The shards are
    /// dealt from the `chosen` ones.
    pub fn share(
        &self,
        chosen: Vec<&str>,
        modules: &[&Program],
    ) -> Result<impl Fn(&str) -> bool + use<>> {
        let since = |revision: &String| {
            Changes::since(revision).map_err(|it| SelectionError::Changes(revision.clone(), it))
        };
        let changes = self.changed.as_ref().map(since).transpose()?;
        let is_touched = move |class: &str| changes.as_ref().is_none_or(|it| it.touch(class));
        let dealt = chosen.into_iter().filter(|it| is_touched(it));
        let hand = self.shard.map(|it| it.deal(shard::sizes(dealt, modules)));
        Ok(move |class: &str| hand.as_ref().is_none_or(|it| it.holds(class)) && is_touched(class))
    }

    pub fn is_everything(&self) -> bool {
        self.classes.is_empty() && self.packages.is_empty()
    }

    /// Whether a class would be chosen by package or glob, if it were there.
    pub fn covers(&self, class: &str) -> bool {
        let globs = self.classes.iter().filter(|it| is_glob(it));
        let mut globs = globs.filter_map(|it| it.parse::<Pattern>().ok());
        !self.excludes(class)
            && (self.is_everything()
                || self.packages.iter().any(|it| it.matches_package_of(class))
                || globs.any(|it| it.matches_class(class)))
    }

    pub fn among(&self, modules: &[&Program]) -> Result<Vec<Chosen>> {
        let names = OnceCell::new();
        let inventory = Inventory { modules, names };
        let mut chosen = IndexMap::new();
        for name in &self.classes {
            if is_glob(name) {
                let pattern: Pattern = name.parse()?;
                let found = inventory.top_level(|it| pattern.matches_class(it));
                let found = found.ok_or_else(|| SelectionError::NoMatch(name.clone()))?;
                self.add(&mut chosen, found);
            } else {
                chosen.insert(inventory.find(name.trim())?, true);
            }
        }
        for package in &self.packages {
            let found = inventory.top_level(|it| package.matches_package_of(it));
            let found = found.ok_or_else(|| inventory.no_such_package(&package.text))?;
            self.add(&mut chosen, found);
        }
        if self.is_everything() {
            let found = inventory.top_level(|_| true);
            self.add(&mut chosen, found.ok_or(SelectionError::NoClasses)?);
        }
        if chosen.is_empty() {
            return Err(SelectionError::AllExcluded);
        }
        let chosen = chosen.into_iter().map(|((module, name), is_named)| Chosen {
            module,
            name,
            is_named,
        });
        Ok(chosen.collect())
    }

    fn excludes(&self, class: &str) -> bool {
        (self.excluded.iter()).any(|it| it.matches_class(class) || it.matches_package_of(class))
    }

    fn add(&self, chosen: &mut IndexMap<(usize, String), bool>, found: Vec<(usize, String)>) {
        for class in found.into_iter().filter(|(_, name)| !self.excludes(name)) {
            chosen.entry(class).or_insert(false);
        }
    }
}

impl Inventory<'_> {
    /// Sorted by module, then by name.
    fn names(&self) -> &[(usize, String)] {
        self.names.get_or_init(|| {
            let mut names = Vec::new();
            for (module, program) in self.modules.iter().enumerate() {
                names.extend(program.class_names().into_iter().map(|name| (module, name)));
            }
            names.into_iter().sorted_unstable().dedup().collect()
        })
    }

    /// Drops the class files that lie among resources. If there is nothing else, the class path
    /// likely starts in the wrong folder, so they stay, and loading them says what they hold.
    fn without_resources(&self, found: Vec<&(usize, String)>) -> Vec<(usize, String)> {
        let modules = self.modules;
        let classes = found
            .par_iter()
            .filter(|(at, name)| !modules[*at].is_resource(name));
        let classes: Vec<_> = classes.map(|&it| it.clone()).collect();
        match classes.is_empty() {
            true => found.into_iter().cloned().collect(),
            false => classes,
        }
    }

    /// A nested class is tested with the class around it. `None` if no class is wanted.
    fn top_level(&self, is_wanted: impl Fn(&str) -> bool) -> Option<Vec<(usize, String)>> {
        let names = self.names();
        let is_nested = |module: usize, name: &str| {
            (name.match_indices('$'))
                .any(|(end, _)| names.binary_search(&(module, name[..end].into())).is_ok())
        };
        let found = (names.iter()).filter(|(at, name)| is_wanted(name) && !is_nested(*at, name));
        Some(self.without_resources(found.collect())).filter(|it| !it.is_empty())
    }

    /// Takes `a/b/C`, where the last slashes may stand for `$`.
    fn exactly(&self, path: &str) -> Option<(usize, String)> {
        (self.modules.iter().enumerate()).find_map(|(module, program)| {
            let name = program.internal_name(path);
            holds(program, &name).then_some((module, name))
        })
    }

    /// Takes `a.b.C`, `a.b.Outer.Inner`, the end of such a name, or the path of a source or class.
    fn find(&self, typed: &str) -> Result<(usize, String)> {
        let stem = typed.strip_suffix(".class").or(typed.strip_suffix(".java"));
        let mut path = stem.unwrap_or(typed).replace(['.', '\\'], "/");
        let exact = self.exactly(&path);
        if let Some((module, name)) = &exact
            && !self.modules[*module].is_resource(name)
        {
            return Ok((*module, name.clone()));
        }
        if stem.is_some() {
            let below_root = (self.names().iter())
                .filter(|(_, name)| path.ends_with(&format!("/{name}")))
                .max_by_key(|(_, name)| name.len());
            if let Some(found) = below_root {
                return Ok(found.clone());
            }
            // A source need not lie in the folder of its package.
            if Path::new(typed).is_file() {
                path = path.rsplit('/').next().unwrap_or_default().into();
            }
        }
        let is_in_jdk = |it: &&Program| it.jdk().read(&format!("{path}.class")).is_some();
        if self.modules.iter().any(is_in_jdk) {
            return Err(SelectionError::OfJdk(typed.into()));
        }
        let ending = format!("/{path}").replace('$', "/");
        let matches =
            (self.names().iter()).filter(|(_, name)| name.replace('$', "/").ends_with(&ending));
        let matches = self.without_resources(exact.iter().chain(matches).collect());
        match &matches[..] {
            [only] => Ok(only.clone()),
            [] => {
                let known = self.names().iter().map(|(_, name)| java_name(name));
                let hint = did_you_mean(&java_name(&path), known);
                Err(SelectionError::NoSuchClass(typed.into(), hint))
            }
            _ => {
                let listed = matches.iter().take(MAX_LISTED);
                let names = listed.map(|(_, name)| java_name(name)).join(", ");
                Err(SelectionError::Ambiguous(
                    typed.into(),
                    matches.len(),
                    names,
                ))
            }
        }
    }

    fn no_such_package(&self, package: &str) -> SelectionError {
        let packages = self.names().iter().flat_map(|(_, name)| {
            (name.match_indices('/')).map(|(end, _)| java_name(&name[..end]))
        });
        let hint = did_you_mean(package, packages.unique());
        SelectionError::NoSuchPackage(package.into(), hint)
    }
}

/// The module and the internal name of one class, named in any way that `--class` takes.
pub fn find(modules: &[&Program], typed: &str) -> Result<(usize, String)> {
    let names = OnceCell::new();
    Inventory { modules, names }.find(typed)
}

pub fn find_class(program: &Program, typed: &str) -> Result<ClassId> {
    load(program, &find(&[program], typed)?.1)
}

/// Loads a chosen class, and all its code.
pub fn load(program: &Program, internal: &str) -> Result<ClassId> {
    let name = java_name(internal);
    let unusable = |cause| SelectionError::Unloadable(name.clone(), cause);
    let class = program.class(program.load(internal).map_err(unusable)?);
    if !class.is_on_class_path() {
        return Err(SelectionError::Hidden(name));
    }
    for &method in &class.methods {
        program.code(method).map_err(unusable)?;
    }
    Ok(class.id)
}

/// The names by which `--method` can choose in a class.
pub fn method_names(program: &Program, class: ClassId) -> impl Iterator<Item = String> {
    (program.nest(class).into_iter())
        .flat_map(|class| program.methods_of(class))
        .filter(|method| !method.flags.is_synthetic())
        .map(|method| match method.is_constructor() {
            true => program.class(method.class).simple_name().into(),
            false => method.name.clone(),
        })
}

pub fn check_methods(wanted: &[String], declared: &[String]) -> Result<()> {
    let Some(name) = (wanted.iter()).find(|it| *it != "<init>" && !declared.contains(it)) else {
        return Ok(());
    };
    let hint = did_you_mean(name, declared.iter().cloned());
    Err(SelectionError::NoSuchMethod(name.clone(), hint))
}
