//! A test's temporary folder, the files that it makes there, and what it asserts of them.

use engine::catalog::files::{FileForm, FileKind, FileStep, PATH};
use engine::catalog::{FileProbe, Probe};
use program::{Program, STRING, Type};

use super::Framework;
use super::body::{Body, Context};
use super::naming::folder_name;
use crate::java::{Annotation, Expr, Member, New, Variable};
use crate::suite::Check;

const FILES: &str = "java/nio/file/Files";
const TEMP_DIR: &str = "org/junit/jupiter/api/io/TempDir";
const TEMPORARY_FOLDER: &str = "org/junit/rules/TemporaryFolder";
/// From this release on, `Files` reads and writes strings.
const WITH_STRINGS: u16 = 11;

/// JUnit 5 has temporary folders from 5.4 on, and TestNG has none.
pub fn has_folders(program: &Program, framework: Framework) -> bool {
    framework != Framework::Testng
        && (program.load(TEMP_DIR).is_ok() || program.load("org/junit/jupiter/api/Test").is_err())
}

pub fn field(name: String, framework: Framework) -> Member {
    Member::Field(match framework {
        Framework::Junit5 => Variable {
            annotations: vec![Annotation(TEMP_DIR, None)],
            ..Variable::new(Type::class(PATH), name, None)
        },
        _ => {
            let ty = Type::class(TEMPORARY_FOLDER);
            let value = New::of(ty.clone(), Vec::new()).into();
            Variable {
                annotations: vec![Annotation("org/junit/Rule", None)],
                modifiers: &["public", "final"],
                ..Variable::new(ty, name, Some(value))
            }
        }
    })
}

fn files(method: &str, arguments: impl IntoIterator<Item = Expr>) -> Expr {
    Expr::class_named(FILES).call(method, arguments)
}

fn utf_8() -> Expr {
    Expr::class_named("java/nio/charset/StandardCharsets").field("UTF_8")
}

impl Body<'_, '_> {
    /// Windows cannot delete a file that is open, and JUnit 5 fails a test whose folder stays.
    pub fn unless_on_windows(&self) -> Vec<Annotation> {
        let windows = Expr::class_named("org/junit/jupiter/api/condition/OS").field("WINDOWS");
        let is_due = self.test.chosen.leaves_file_open && self.style.framework == Framework::Junit5;
        Vec::from_iter(is_due.then_some(Annotation(
            "org/junit/jupiter/api/condition/DisabledOnOs",
            Some(windows),
        )))
    }

    fn has_strings(&self) -> bool {
        self.program.class(self.catalog.subject).test_release() >= WITH_STRINGS
    }

    fn folder(&self) -> Expr {
        let field = Expr::name(folder_name(self.catalog));
        match self.style.framework {
            Framework::Junit5 => field,
            _ => field.call("getRoot", []).call("toPath", []),
        }
    }

    pub fn file(&mut self, step: usize, FileStep { kind, form }: FileStep) -> Expr {
        let mut path = self.folder();
        if kind != FileKind::Root {
            path = path.call("resolve", [self.argument(step, 0)]);
        }
        let path = match kind {
            FileKind::Root | FileKind::Missing => path,
            FileKind::Folder => files("createDirectories", [path]),
            FileKind::Bytes => files("write", [path, self.argument(step, 1)]),
            FileKind::Text => match self.argument(step, 1) {
                Expr::Text(text) if text.is_empty() => files("createFile", [path]),
                text if self.has_strings() => files("writeString", [path, text]),
                text => files("write", [path, text.call("getBytes", [utf_8()])]),
            },
        };
        match form {
            Some(FileForm::File)
                if kind == FileKind::Root && self.style.framework == Framework::Junit4 =>
            {
                Expr::name(folder_name(self.catalog)).call("getRoot", [])
            }
            Some(FileForm::File) => path.call("toFile", []),
            Some(FileForm::Text) => path.call("toString", []),
            Some(FileForm::Path) | None => path,
        }
    }

    /// Whether a check gets at what it looks at through the result of its step.
    pub fn names_its_step(&self, check: &Check) -> bool {
        match &check.view.via[..] {
            [it] if matches!(it.probe, Probe::File(_)) => {
                self.case.file_object(self.catalog, &it.name) == Some(check.view.step)
            }
            _ => check.view.probe() != Some(Probe::Thrown),
        }
    }

    pub fn probe_file(&mut self, check: &Check, name: &str, probe: FileProbe) -> Expr {
        let form = self
            .invokable(check.view.step)
            .file()
            .and_then(|it| it.form);
        let path = match form.filter(|_| self.names_its_step(check)) {
            Some(FileForm::Path) => self.reference(check.view.step, Context::Untyped),
            Some(_) => self
                .reference(check.view.step, Context::Untyped)
                .call("toPath", []),
            None => self.folder().call("resolve", [Expr::text(name)]),
        };
        match probe {
            FileProbe::Text if self.has_strings() => files("readString", [path]),
            FileProbe::Text => New::of(
                Type::class(STRING),
                vec![files("readAllBytes", [path]), utf_8()],
            )
            .into(),
            FileProbe::Lines => files("readAllLines", [path]),
            FileProbe::Bytes => files("readAllBytes", [path]),
            FileProbe::IsFolder => files("isDirectory", [path]),
            FileProbe::Exists => files("exists", [path]),
        }
    }

    /// Whether the test's own lines read or write a file.
    pub fn does_io(&self) -> bool {
        let reads = |check: &Check| {
            let probe = check.view.probe();
            matches!(
                probe,
                Some(Probe::File(
                    FileProbe::Text | FileProbe::Lines | FileProbe::Bytes
                ))
            )
        };
        let mut steps = (0..self.case.len()).filter_map(|it| self.invokable(it).file());
        steps.any(FileStep::creates) || self.test.checks.iter().any(reads)
    }
}
