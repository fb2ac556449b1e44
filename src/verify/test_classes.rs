//! Compiles existing tests for the SJVM.

use std::path::{self, PathBuf};
use std::{fs, io};

use program::Program;

use super::jvm::Event;
use super::runner::{Classes, classes_in};
use super::{CompileError, PATIENCE, Verifier, VerifyError};

const DRIVER_PACKAGE: &str = "suitesmith/sjvm/";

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
