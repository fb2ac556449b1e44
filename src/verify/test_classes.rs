//! Compiles existing tests, and the Java that runs them on the SJVM.

use std::path::{self, Path, PathBuf};
use std::{fs, io};

use program::Program;
use sjvm::DRIVER;

use super::jvm::Event;
use super::{CompileError, PATIENCE, Verifier, VerifyError};
use crate::project::cache::Entry;
use crate::project::walk;

const DRIVER_SOURCES: [(&str, &str); 4] = [
    ("Doubles", include_str!("java/sjvm/Doubles.java")),
    ("Driver", include_str!("java/sjvm/Driver.java")),
    ("Marks", include_str!("java/sjvm/Marks.java")),
    ("Rows", include_str!("java/sjvm/Rows.java")),
];

/// Class files by internal name.
pub type Classes = Vec<(String, Vec<u8>)>;
/// Each with the position of its file among those that were named.
pub type Errors = Vec<(Option<usize>, CompileError)>;

impl Verifier {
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

    fn driver(&mut self, program: &Program) -> Result<Classes, VerifyError> {
        let (entry, key) = (
            Entry::about(&program.jdk().home().join(DRIVER)),
            program.jdk().version(),
        );
        if let Some(classes) = entry.read(key) {
            return Ok(classes);
        }
        let files = (DRIVER_SOURCES.iter()).map(|(name, text)| self.store_source(name, text));
        let files = files.collect::<io::Result<Vec<_>>>()?;
        let rejected =
            |errors: Errors| VerifyError::Jvm(format!("it rejects our own Java: {errors:?}"));
        let classes = self.compile_tests(&files, &[])?.map_err(rejected)?;
        entry.write(key, &classes);
        Ok(classes)
    }

    /// Gives a program the classes of tests, and all that it takes to run those.
    pub fn add_tests(
        &mut self,
        program: &Program,
        mut classes: Classes,
    ) -> Result<(), VerifyError> {
        if program.load(DRIVER).is_err() {
            program.add_tests(self.driver(program)?);
        }
        let mut stand_ins = classes_in(&self.installation.folder.path().join("classes"));
        stand_ins.retain(|it| program.resource(&format!("{}.class", it.0)).is_none());
        let mut read = 0;
        while let Some((_, bytes)) = classes.get(read) {
            let text = String::from_utf8_lossy(bytes).into_owned();
            classes.extend(stand_ins.extract_if(.., |it| text.contains(&it.0)));
            read += 1;
        }
        program.add_tests(classes);
        Ok(())
    }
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
