//! Compiles existing tests for the SJVM.

use std::path::{self, Path, PathBuf};
use std::{fs, io};

use program::Program;

use super::jvm::{Event, INSTALLED};
use super::{CompileError, PATIENCE, Verifier, VerifyError};
use crate::project::cache::Entry;
use crate::project::walk;

const DRIVER_PACKAGE: &str = "suitesmith/sjvm/";

/// Class files by internal name.
pub type Classes = Vec<(String, Vec<u8>)>;
/// Each with the position of its file among those that were named.
pub type Errors = Vec<(Option<usize>, CompileError)>;

impl Verifier {
    /// For a suite that is to be compiled at once. Before a search, compiling the runner is what
    /// warms javac up.
    pub fn start_from_cache(&mut self, program: &Program) -> Result<(), VerifyError> {
        let root = self.installation.folder.path();
        if !root.join(INSTALLED).exists()
            && self.jvm.is_none()
            && let Some(classes) = runner_entry(program).read::<Classes>(program.jdk().version())
        {
            for (name, bytes) in classes {
                let file = root.join("classes").join(name + ".class");
                fs::create_dir_all(file.parent().unwrap_or(root))
                    .and_then(|()| fs::write(&file, bytes))?;
            }
            fs::write(root.join(INSTALLED), "")?;
        }
        self.warm_up()
    }

    /// Keeps the runner for later runs, if it is compiled by now.
    pub fn fill_cache(&mut self, program: &Program) {
        let (entry, key, root) = (
            runner_entry(program),
            program.jdk().version(),
            self.installation.folder.path(),
        );
        if root.join(INSTALLED).exists()
            && !std::mem::replace(&mut self.has_filled_cache, true)
            && entry.read::<Classes>(key).is_none()
        {
            entry.write(key, &classes_in(&root.join("classes")));
        }
    }

    /// Keeps a source where [`Self::compile_tests`] can find it.
    pub fn store_source(&self, class: &str, text: &str) -> io::Result<PathBuf> {
        let folder = self
            .installation
            .folder
            .path()
            .join("tests")
            .join("sources");
        let file = folder.join(format!("{class}.java"));
        fs::create_dir_all(&folder).and_then(|()| fs::write(&file, text))?;
        Ok(file)
    }

    /// Also compiles what the files need from these roots of sources.
    pub fn compile_tests(
        &mut self,
        files: &[PathBuf],
        roots: &[PathBuf],
    ) -> Result<Result<Classes, Errors>, VerifyError> {
        let folder = self.installation.folder.path().join("tests");
        let classes = folder.join("classes");
        _ = fs::remove_dir_all(&classes);
        fs::create_dir_all(&classes)?;
        for (name, paths) in [("files", files), ("roots", roots)] {
            let paths = paths
                .iter()
                .filter(|it| it.exists())
                .flat_map(path::absolute);
            fs::write(
                folder.join(name),
                String::from_iter(paths.map(|it| format!("{}\0", it.display()))),
            )?;
        }
        let (mut jvm, mut errors) = (self.take_jvm()?, Errors::new());
        jvm.send(&["compile-tests"]);
        loop {
            match jvm.receive(PATIENCE) {
                Ok(Event::Error(CompileError { line, message })) => {
                    let (file, message) = message.split_once(' ').unwrap_or_default();
                    errors.push((
                        file.parse().ok(),
                        CompileError {
                            line,
                            message: message.into(),
                        },
                    ));
                }
                Ok(Event::Done) => break,
                other => return Err(self.installation.explain(other)),
            }
        }
        self.jvm = Some(jvm);
        Ok(if errors.is_empty() {
            Ok(classes_in(&classes))
        } else {
            Err(errors)
        })
    }

    /// Gives a program the classes of tests, and all that it takes to run those. The JVM has to have
    /// answered before.
    pub fn add_tests(&self, program: &Program, mut classes: Classes) {
        let mut stand_ins = classes_in(&self.installation.folder.path().join("classes"));
        program.add_tests(stand_ins.extract_if(.., |it| it.0.starts_with(DRIVER_PACKAGE)));
        stand_ins.retain(|it| program.resource(&format!("{}.class", it.0)).is_none());
        let mut read = 0;
        while let Some((_, bytes)) = classes.get(read) {
            let text = String::from_utf8_lossy(bytes).into_owned();
            classes.extend(stand_ins.extract_if(.., |it| text.contains(&it.0)));
            read += 1;
        }
        program.add_tests(classes);
    }
}

fn runner_entry(program: &Program) -> Entry {
    Entry::about(&program.jdk().home().join("suitesmith/verify"))
}

fn classes_in(folder: &Path) -> Classes {
    let read = |file: PathBuf| {
        let parts = file
            .strip_prefix(folder)
            .ok()?
            .iter()
            .map(|it| it.to_string_lossy());
        let name = Vec::from_iter(parts).join("/");
        Some((name.strip_suffix(".class")?.into(), fs::read(&file).ok()?))
    };
    walk(folder, &|_| true)
        .into_iter()
        .filter_map(read)
        .collect()
}
