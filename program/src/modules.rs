//! The descriptors of Java modules, and which modules one of them reads.

use ristretto_classfile::ClassFile;
use ristretto_classfile::attributes::{Attribute, RequiresFlags};

use crate::closure;
use crate::pool::Pool;

pub const DESCRIPTOR: &str = "module-info.class";

/// Packages and classes have their internal names.
#[derive(Default)]
pub struct JavaModule {
    pub name: String,
    /// Each with whether that is `transitive`.
    requires: Vec<(String, bool)>,
    /// Each package with the modules that it is for, or none for all. `None` in an automatic module.
    exports: Option<Vec<(String, Vec<String>)>>,
    pub uses: Vec<String>,
    /// Each service with its providers.
    pub provides: Vec<(String, Vec<String>)>,
}

impl JavaModule {
    pub fn parse(descriptor: &[u8]) -> Option<Self> {
        crate::layout::check(descriptor).ok()?;
        let file = ClassFile::from_bytes(descriptor).ok()?;
        let pool = &file.constant_pool;
        let module = |at: &u16| Some(pool.try_get_module(*at).ok()?.to_string());
        let class = |at: &u16| Pool(&file).class_name(*at).ok();
        file.attributes.iter().find_map(|attribute| {
            let Attribute::Module {
                module_name_index,
                requires,
                exports,
                uses,
                provides,
                ..
            } = attribute
            else {
                return None;
            };
            let requires = requires.iter().filter_map(|it| {
                Some((
                    module(&it.index)?,
                    it.flags.contains(RequiresFlags::TRANSITIVE),
                ))
            });
            let exports = exports.iter().filter_map(|it| {
                let package = pool.try_get_package(it.index).ok()?.to_string();
                Some((package, it.to_index.iter().filter_map(module).collect()))
            });
            let provides = provides.iter().filter_map(|it| {
                Some((
                    class(&it.index)?,
                    it.with_index.iter().filter_map(class).collect(),
                ))
            });
            Some(Self {
                name: module(module_name_index)?,
                requires: requires.collect(),
                exports: Some(exports.collect()),
                uses: uses.iter().filter_map(class).collect(),
                provides: provides.collect(),
            })
        })
    }

    /// A jar without a descriptor is named by its manifest, else by its file without the version.
    pub fn automatic(file_stem: &str, manifest: &str) -> Self {
        let manifest = manifest.replace("\r\n", "\n").replace("\n ", "");
        let mut lines = manifest.lines();
        let declared = lines.find_map(|it| it.strip_prefix("Automatic-Module-Name:"));
        let is_number = |it: &str| {
            it.split('.')
                .next()
                .is_some_and(|it| it.parse::<u64>().is_ok())
        };
        let words = (file_stem.split('-').take_while(|it| !is_number(it)))
            .flat_map(|it| it.split(|it: char| !it.is_ascii_alphanumeric()));
        let words = Vec::from_iter(words.filter(|it| !it.is_empty()));
        Self {
            name: declared.map_or(words.join("."), |it| it.trim().into()),
            ..Self::default()
        }
    }

    pub fn is_automatic(&self) -> bool {
        self.exports.is_none()
    }

    /// With whether each is exported to `reader`.
    pub fn exports(&self, reader: &str) -> impl Iterator<Item = (&str, bool)> {
        self.exports.iter().flatten().map(move |(package, to)| {
            (
                package.as_str(),
                to.is_empty() || to.iter().any(|it| it == reader),
            )
        })
    }

    /// The names of all that it needs at any remove, and its own.
    pub fn resolved<'a>(&'a self, all: &[&'a Self]) -> Vec<&'a str> {
        required(all, [self.name.as_str()], |_| true)
    }

    /// The names of those whose exports it may use.
    pub fn read<'a>(&'a self, all: &[&'a Self]) -> Vec<&'a str> {
        required(
            all,
            self.requires.iter().map(|it| it.0.as_str()),
            |is_transitive| is_transitive,
        )
    }
}

fn required<'a>(
    all: &[&'a JavaModule],
    start: impl IntoIterator<Item = &'a str>,
    follows: impl Fn(bool) -> bool,
) -> Vec<&'a str> {
    let next = |name: &'a str| {
        let requires = all
            .iter()
            .find(|it| it.name == name)
            .into_iter()
            .flat_map(|it| &it.requires);
        Vec::from_iter(requires.filter(|it| follows(it.1)).map(|it| it.0.as_str()))
    };
    closure(start, next).into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plain_jar_is_named_as_the_jdk_names_it() {
        let name = |stem, manifest| JavaModule::automatic(stem, manifest).name;
        assert_eq!(name("commons-lang3-3.14.0-rc1", ""), "commons.lang3");
        assert_eq!(
            name("a-1", "X: y\r\nAutomatic-Module-Name: org.\r\n long\r\n"),
            "org.long"
        );
    }
}
