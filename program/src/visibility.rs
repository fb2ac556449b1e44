//! What the build lets a test name: less than is there when it runs.

use std::path::{Path, PathBuf};
use std::{fs, io};

use host::scratch::Scratch;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::classpath::ClassPath;
use crate::modules::{DESCRIPTOR, JavaModule};
use crate::{Class, ClassId, InputError, ListedEntry, Origin, Program};

#[derive(Default)]
pub struct Visibility {
    /// The entries that the compiler does not get.
    run_only: FxHashSet<usize>,
    /// What it gets in their place, such as another release of a library.
    compile_only: ClassPath,
    /// For each entry on the module path that hides something, the packages that it does not.
    exported: FxHashMap<usize, FxHashSet<String>>,
    /// The JDK's packages whose modules are not read.
    unread: FxHashSet<String>,
    /// For each service, the providers that descriptors name.
    pub providers: FxHashMap<String, Vec<String>>,
    /// Lists those for a JVM that has only a class path.
    pub services: Option<Scratch>,
}

impl Program {
    /// Takes the class path that the program was opened with, and the one that tests are compiled against.
    pub fn compiling_against(
        mut self,
        run: &[PathBuf],
        compile: &[PathBuf],
    ) -> Result<Self, InputError> {
        let is_run_only = |it: &PathBuf| run.contains(it) && !compile.contains(it);
        self.visibility.run_only = self
            .classpath
            .paths()
            .iter()
            .positions(is_run_only)
            .collect();
        let others = Vec::from_iter(compile.iter().filter(|it| !run.contains(it)).cloned());
        self.visibility.compile_only = ClassPath::open(&others, self.jdk.major())?;
        Ok(self)
    }

    /// Makes tests part of the Java module in one of these entries, if there is one. What that needs
    /// is on the module path, and they also read all the rest.
    pub fn in_module_of(mut self, classes: &[PathBuf]) -> Result<Self, InputError> {
        let paths = self.classpath.paths();
        let is_own = |&at: &usize| classes.contains(&paths[at]);
        let descriptor = |at| JavaModule::parse(&self.resource_in(at, DESCRIPTOR)?);
        let Some(own) = (0..paths.len()).filter(is_own).find_map(descriptor) else {
            return Ok(self);
        };
        let module_in =
            |at| descriptor(at).unwrap_or_else(|| self.automatic_module(at, &paths[at]));
        let entries = Vec::from_iter((0..paths.len()).map(module_in));
        let jdk = Vec::from_iter(
            self.jdk
                .in_each_module(DESCRIPTOR)
                .filter_map(|it| JavaModule::parse(&it)),
        );
        let all = Vec::from_iter(jdk.iter().chain(&entries));
        let (resolved, read) = (own.resolved(&all), own.read(&all));
        let is_read = |it: &JavaModule| read.contains(&it.name.as_str());
        let reads_automatic = entries.iter().any(|it| it.is_automatic() && is_read(it));
        let used = Vec::from_iter(
            entries
                .iter()
                .filter(|it| resolved.contains(&it.name.as_str()))
                .flat_map(|it| &it.uses),
        );
        for (at, module) in entries.iter().enumerate() {
            let provided =
                Vec::from_iter(module.provides.iter().filter(|it| used.contains(&&it.0)));
            let is_on_module_path =
                resolved.contains(&module.name.as_str()) || !provided.is_empty();
            for (service, providers) in provided {
                (self
                    .visibility
                    .providers
                    .entry(service.clone())
                    .or_default())
                .extend_from_slice(providers);
            }
            // Reading one automatic module is reading all.
            if is_on_module_path && !is_own(&at) && !(module.is_automatic() && reads_automatic) {
                let exports = module
                    .exports(&own.name)
                    .filter(|it| it.1 && is_read(module));
                (self.visibility.exported).insert(at, exports.map(|it| it.0.into()).collect());
            }
        }
        let unread = jdk
            .iter()
            .filter(|it| !is_read(it))
            .flat_map(|it| it.exports(&own.name));
        self.visibility.unread = unread.map(|it| it.0.into()).collect();
        self.visibility.services =
            Some(self.list_services().map_err(|error| InputError::Entry {
                name: format!("for the services of module {}", own.name),
                cause: error.to_string(),
            })?);
        Ok(self)
    }

    fn automatic_module(&self, entry: usize, path: &Path) -> JavaModule {
        let manifest = self
            .resource_in(entry, "META-INF/MANIFEST.MF")
            .unwrap_or_default();
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        JavaModule::automatic(&stem, &String::from_utf8_lossy(&manifest))
    }

    /// Only a module can have a provider made by a method. Tests that meet one fail their check.
    fn list_services(&self) -> io::Result<Scratch> {
        let scratch = Scratch::new()?;
        let folder = scratch.path().join("META-INF/services");
        fs::create_dir_all(&folder)?;
        for (service, providers) in &self.visibility.providers {
            let is_plain = |it: &ClassId| self.methods_of(*it).all(|it| it.name != "provider");
            let mut names = (self.load_all(providers).filter(is_plain))
                .map(|it| self.class(it).name.replace('/', "."));
            fs::write(
                folder.join(service.replace(['/', '\\', ':'], ".")),
                names.join("\n"),
            )?;
        }
        Ok(scratch)
    }

    /// [`Self::real_classpath`] as the build's compiler gets it.
    pub fn compile_classpath(&self) -> Vec<ListedEntry> {
        let entries = self.classpath.listed().into_iter().enumerate();
        let shared = entries.filter(|it| !self.visibility.run_only.contains(&it.0));
        (shared
            .map(|it| it.1)
            .chain(self.visibility.compile_only.listed()))
        .collect()
    }

    /// Whether the compiler of the tests may lack any class.
    pub fn has_run_only_entries(&self) -> bool {
        !self.visibility.run_only.is_empty()
    }

    /// Whether the compiler finds a class and its supertypes, as it must wherever the class is a type.
    pub fn is_compiled_against(&self, class: ClassId) -> bool {
        let is_found = |class: &Class| match class.origin {
            Origin::ClassPath(entry) if self.visibility.run_only.contains(&entry) => {
                let file = format!("{}.class", class.name);
                self.classpath
                    .find(&file)
                    .any(|it| !self.visibility.run_only.contains(&it.0))
                    || self.visibility.compile_only.find(&file).next().is_some()
            }
            _ => true,
        };
        !self.has_run_only_entries() || self.supertypes(class).all(is_found)
    }

    /// Whether the module system lets a test name a class.
    pub fn is_exported(&self, class: &Class) -> bool {
        match class.origin {
            Origin::ClassPath(entry) => {
                (self.visibility.exported.get(&entry)).is_none_or(|it| it.contains(class.package()))
            }
            Origin::Jdk => !self.visibility.unread.contains(class.package()),
            Origin::Synthetic | Origin::Test => true,
        }
    }
}
