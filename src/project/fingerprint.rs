//! Hashes of the code that a suite was made from.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use itertools::Itertools;
use program::{ClassId, Program, mentioned_classes};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

/// What a method throws that Eclipse's compiler, which most editors run, could not compile.
const UNCOMPILED: [&str; 2] = [
    "Unresolved compilation problem: \n\t",
    "Unresolved compilation problems: \n\t",
];

struct ClassFile {
    hash: u64,
    mentions: Vec<String>,
    has_compile_errors: bool,
}

/// Reads each class file once, however many classes depend on it.
pub struct Fingerprints {
    program: Arc<Program>,
    files: Mutex<FxHashMap<String, Option<Arc<ClassFile>>>>,
    resources: OnceLock<u64>,
}

impl Fingerprints {
    pub fn new(program: Arc<Program>) -> Self {
        Self {
            program,
            files: Mutex::default(),
            resources: OnceLock::new(),
        }
    }

    /// Of the class with its nested classes. Headers of Format 1 hold it, so it must never change.
    pub fn of_class(&self, class: ClassId) -> String {
        self.digest(&self.nest(class))
    }

    /// Of every other class on the class path that the class or its suite can lead to.
    pub fn of_dependencies(&self, class: ClassId, suite: &str) -> String {
        self.digest(&(&self.reached(class, suite) - &self.nest(class)))
    }

    /// The class, or one in a folder that it can lead to, whose source had errors when it was compiled.
    pub fn with_compile_errors(&self, class: ClassId) -> Option<String> {
        let is_in_folder = |name: &str| self.program.entry_with(name).is_some_and(|it| it.is_dir());
        let is_broken = |name: &String| {
            self.file(name).is_some_and(|it| it.has_compile_errors) && is_in_folder(name)
        };
        self.reached(class, "").into_iter().find(is_broken)
    }

    fn reached(&self, class: ClassId, suite: &str) -> BTreeSet<String> {
        let mut open = names_in(suite, &crate::junit::suite_package(&self.program, class));
        // The suite names itself and JUnit, which only some class paths hold.
        let suite_name = crate::junit::suite_name(&self.program, class);
        open.retain(|name| !name.ends_with(&suite_name) && !name.starts_with("org/junit/"));
        open.extend(self.nest(class));
        let mut reached = BTreeSet::new();
        while let Some(name) = open.pop() {
            if let Some(file) = self.file(&name)
                && reached.insert(name)
            {
                let new = file.mentions.iter().filter(|it| !reached.contains(*it));
                open.extend(new.cloned());
            }
        }
        reached
    }

    /// Of the files other than classes in the folders of the class path.
    pub fn of_resources(&self) -> u64 {
        *self.resources.get_or_init(|| {
            let mut hasher = Xxh3::new();
            for list in self.program.resource_lists(&|_| false) {
                for name in list
                    .names
                    .iter()
                    .filter(|it| !it.ends_with(".java"))
                    .sorted()
                {
                    hasher.update(name.as_bytes());
                    hasher.update(&list.read(name).unwrap_or_default());
                }
            }
            hasher.digest()
        })
    }

    fn nest(&self, class: ClassId) -> BTreeSet<String> {
        let nest = self.program.nest(class).into_iter();
        nest.map(|it| self.program.class(it).name.clone()).collect()
    }

    fn file(&self, name: &str) -> Option<Arc<ClassFile>> {
        let read = || {
            let bytes = self.program.resource(&format!("{name}.class"))?;
            let (hash, mentions) = (xxh3_64(&bytes), mentioned_classes(&bytes));
            let has_compile_errors = UNCOMPILED
                .iter()
                .any(|it| memchr::memmem::find(&bytes, it.as_bytes()).is_some());
            Some(Arc::new(ClassFile {
                hash,
                mentions,
                has_compile_errors,
            }))
        };
        let mut files = self.files.lock().unwrap_or_else(PoisonError::into_inner);
        files.entry(name.into()).or_insert_with(read).clone()
    }

    fn digest(&self, names: &BTreeSet<String>) -> String {
        let mut hasher = Xxh3::new();
        for file in names.iter().filter_map(|name| self.file(name)) {
            hasher.update(&file.hash.to_le_bytes());
        }
        format!("{:08x}", hasher.digest() as u32)
    }
}

/// Every internal name that a word of a Java source in `package` could stand for.
fn names_in(source: &str, package: &str) -> Vec<String> {
    let is_in_name = |it: char| it.is_alphanumeric() || "_$.".contains(it);
    let words: BTreeSet<_> = source.split(|it| !is_in_name(it)).collect();
    let mut names = Vec::new();
    for word in words.into_iter().filter(|word| !word.is_empty()) {
        let parts: Vec<_> = word.split('.').collect();
        for end in 1..=parts.len() {
            let local = format!("{package}/{}", parts[..end].join("$"));
            names.push(local.trim_start_matches('/').into());
            for outer in 1..=end {
                let nested = parts[outer..end].iter().map(|part| format!("${part}"));
                names.push(parts[..outer].join("/") + &nested.collect::<String>());
            }
        }
    }
    names
}
