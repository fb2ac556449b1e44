//! The project's own tests, and which of them can lead to a class.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use program::{ClassId, InputError, Jdk, Origin, Program, closure};
use rustc_hash::FxHashMap;

use super::coverage_data::CoverageData;
use crate::junit::suite_stem;
use crate::project::suite_file::has_signature;
use crate::project::{lossy_text, walk};
use crate::verify::{Classes, Verifier, VerifyError};

/// So many sources are compiled at once, which bounds the compiler's memory.
const BATCH: usize = 100;
const TEST_MARKS: [&str; 3] = ["org/junit/", "org/testng/", "junit/framework/"];

pub struct ProjectTests {
    /// The top-level classes that have tests, sorted by name.
    classes: Vec<ClassId>,
    pub data: Option<CoverageData>,
    /// By the place of a class under test, the classes that name each class.
    users: Vec<(Origin, FxHashMap<ClassId, Vec<ClassId>>)>,
}

/// The classes in folders and jars.
pub fn read_compiled(java_home: &Path, paths: &[PathBuf]) -> Result<Classes, InputError> {
    let program = Program::open(Jdk::locate(Some(java_home))?, paths)?;
    let read = |name: String| Some((name.clone(), program.resource(&format!("{name}.class"))?));
    Ok(program.class_names().into_iter().filter_map(read).collect())
}

/// Also returns the sources that javac rejects.
/// The build is not asked to compile them, since an outdated suite of ours would stop it.
pub fn compile(
    roots: &[PathBuf],
    verifier: &mut Verifier,
) -> Result<(Classes, Vec<PathBuf>), VerifyError> {
    let is_theirs = |file: &PathBuf| {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        name.ends_with(".java")
            && !name.ends_with("-info.java")
            && file.is_file()
            && !has_signature(&lossy_text(file))
    };
    let files = Vec::from_iter(
        roots
            .iter()
            .flat_map(|it| walk(it, &|_| true))
            .filter(is_theirs),
    );
    let (mut classes, mut uncompiled) = (IndexMap::new(), Vec::new());
    for batch in files.chunks(BATCH) {
        let (mut batch, mut roots) = (batch.to_vec(), roots);
        while !batch.is_empty() {
            let errors = match verifier.compile_tests(&batch, roots)? {
                Ok(compiled) => {
                    classes.extend(compiled);
                    break;
                }
                Err(errors) => errors,
            };
            let mut at = 0..;
            let is_blamed = |_: &mut PathBuf| {
                let at = at.next();
                errors
                    .iter()
                    .any(|it| it.0 == at || (it.0.is_none() && roots.is_empty()))
            };
            uncompiled.extend(batch.extract_if(.., is_blamed));
            // The build may have compiled a helper that takes an annotation processor.
            if errors.iter().any(|it| it.0.is_none()) {
                roots = &[];
            }
        }
    }
    Ok((classes.into_iter().collect(), uncompiled))
}

impl ProjectTests {
    pub fn new(
        program: &Program,
        verifier: &mut Verifier,
        mut classes: Classes,
        data: Option<CoverageData>,
    ) -> Result<Self, VerifyError> {
        classes.retain(|it| it.0.split('$').next().and_then(suite_stem).is_none());
        classes.sort();
        let has_mark = |bytes: &[u8]| {
            let text = String::from_utf8_lossy(bytes);
            TEST_MARKS.iter().any(|it| text.contains(it))
        };
        let marked = Vec::from_iter(
            classes
                .iter()
                .filter(|it| has_mark(&it.1))
                .map(|it| it.0.clone()),
        );
        let names = Vec::from_iter(classes.iter().map(|it| it.0.clone()));
        // Compiling nothing waits for the driver.
        _ = verifier.compile_tests(&[], &[])?;
        verifier.add_tests(program, classes);
        let has_tests = |&class: &ClassId| {
            let mut owners = program
                .nest(class)
                .into_iter()
                .flat_map(|it| program.supertypes(it));
            program.outer_class(class).is_none()
                && owners.any(|it| marked.binary_search(&it.name).is_ok())
        };
        Ok(Self {
            classes: program.load_all(names).filter(has_tests).collect(),
            data,
            users: Vec::new(),
        })
    }

    /// The nearest first. Only the project's own classes, and those beside the nest, are followed.
    pub fn leading_to(&mut self, program: &Program, nest: &[ClassId]) -> Vec<ClassId> {
        let origin = program.class(nest[0]).origin;
        if self.users.iter().all(|it| it.0 != origin) {
            let is_followed = |&it: &ClassId| {
                program.is_in_folder(it)
                    || [origin, Origin::Test].contains(&program.class(it).origin)
            };
            let mut users: FxHashMap<ClassId, Vec<ClassId>> = FxHashMap::default();
            closure(self.classes.iter().copied(), |class| {
                let named = Vec::from_iter(
                    program
                        .load_all(program.class(class).mentions())
                        .filter(is_followed),
                );
                named
                    .iter()
                    .for_each(|&it| users.entry(it).or_default().push(class));
                named
            });
            self.users.push((origin, users));
        }
        let users = self.users.iter().find(|it| it.0 == origin).map(|it| &it.1);
        let leading = closure(nest.iter().copied(), |class| {
            users
                .and_then(|it| it.get(&class))
                .cloned()
                .unwrap_or_default()
        });
        leading
            .into_iter()
            .filter(|it| self.classes.contains(it))
            .collect()
    }
}
