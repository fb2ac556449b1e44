//! How a module writes its tests, going by its build and by the tests that it has.

use super::Module;
use crate::junit::{Assertions, Encoding, Framework, Style, Tables};
use crate::project::suite_file::has_signature;
use crate::project::{lossy_text, walk};

/// The first with all that suites use.
const OLDEST_TESTNG: [u16; 2] = [6, 10];
const OLDEST_ASSERTJ: [u16; 2] = [3, 7];
/// So many of its own tests are read.
const MAX_SOURCES: usize = 500;

impl Module {
    pub fn habits(&self) -> Style {
        let offers = |library, oldest: [u16; 2]| {
            self.compiles_with(library) && self.version_of(library) >= Some(oldest.into())
        };
        let has_assertj = offers("assertj-core", OLDEST_ASSERTJ);
        let has_testng = offers("testng", OLDEST_TESTNG);
        let sources = if has_assertj || has_testng {
            self.own_tests()
        } else {
            Vec::new()
        };
        let users = |names: &[&str]| {
            sources
                .iter()
                .filter(|it| names.iter().any(|name| it.contains(name)))
                .count()
        };
        // TestNG may bring JUnit 4 with it.
        let prefers_testng = self.uses_testng
            || !self.compiles_with("junit")
            || users(&["org.testng."]) > users(&["org.junit."]);
        let framework = match () {
            () if self.runs_jupiter() => Framework::Junit5,
            () if has_testng && prefers_testng => Framework::Testng,
            () if self.compiles_with("junit") => Framework::Junit4,
            () => Framework::Junit5,
        };
        let plain = users(&[
            "org.junit.jupiter.api.Assertions",
            "org.junit.Assert",
            "org.testng.Assert",
        ]);
        let is_fluent = has_assertj && users(&["org.assertj."]) > plain;
        Style {
            framework,
            assertions: if is_fluent {
                Assertions::Assertj
            } else {
                Assertions::Framework
            },
            tables: if self.compiles_with("junit-jupiter-params") {
                Tables::Parameterized
            } else {
                Tables::None
            },
            encoding: if self.is_utf8() {
                Encoding::Utf8
            } else {
                Encoding::Ascii
            },
            ..Default::default()
        }
    }

    fn is_utf8(&self) -> bool {
        let name = self.encoding.as_deref().unwrap_or_default();
        encoding_rs::Encoding::for_label(name.as_bytes()) == Some(encoding_rs::UTF_8)
    }

    /// The sources of the tests that people wrote.
    fn own_tests(&self) -> Vec<String> {
        let files = self.test_sources.iter().flat_map(|it| walk(it, &|_| true));
        let sources =
            files.filter(|it| it.extension().is_some_and(|it| it == "java") && it.is_file());
        let texts = sources.map(|it| lossy_text(&it));
        texts
            .filter(|it| !has_signature(it))
            .take(MAX_SOURCES)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn junit_5_comes_first_on_a_class_path_with_both() {
        let framework = |jars: &[&str]| {
            let module = Module::of_classpath(jars.iter().map(Into::into).collect(), "".into());
            module.habits().framework
        };
        assert_eq!(framework(&["junit-4.13.2.jar"]), Framework::Junit4);
        for jupiter in ["junit-jupiter-api-5.10.2.jar", "junit-jupiter-api.jar"] {
            assert_eq!(framework(&["junit-4.13.2.jar", jupiter]), Framework::Junit5);
        }
    }
}
