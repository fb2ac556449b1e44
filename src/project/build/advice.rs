//! The lines to add when its build would not run our suites.
//!
//! Maven and Gradle each run one kind of test at a time. So whatever turns a build to the JUnit
//! Platform must also give the module's own tests a way to go on running.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use regex::Regex;

use super::{Module, Surefire, Tool, version_numbers};
use crate::junit::Framework;
use crate::project::{lossy_text, walk};

/// The first with `assertThrows`.
const OLDEST_JUNIT4: [u16; 2] = [4, 13];
const OLDEST_JUNIT_FOR_ENGINE: [u16; 2] = [4, 12];
const OLDEST_TESTNG_FOR_ENGINE: [u16; 3] = [6, 14, 3];
const FIRST_SUREFIRE_FOR_JUNIT5: [u16; 2] = [2, 22];
const EARLY_SUREFIRES_3: [&str; 3] = ["3.0.0-M1", "3.0.0-M2", "3.0.0-M3"];
/// This one has no providers to choose from, and finds the engines itself.
const FIRST_SUREFIRE_WITH_ONE_PROVIDER: [u16; 2] = [3, 6];

const FIRST_JAVA_FOR_MOCKITO_5: u16 = 11;

const MOCKITO_VERSIONS: [&str; 2] = ["5.20.0", "4.11.0"];
const JUPITER_VERSION: &str = "5.10.2";
const SUREFIRE_VERSION: &str = "3.2.5";
const JUNIT4: &str = "junit:junit:4.13.2";
const TESTNG_ENGINE: &str = "org.junit.support:testng-engine:1.0.5";
const PLATFORM_PROVIDER: &str = "surefire-junit-platform";
/// It also runs tests that use no framework.
const PLAIN_PROVIDER: &str = "surefire-junit3";

const GRADLE_PLATFORM: &str = "to the build script:
    tasks.test {
        useJUnitPlatform()
    }";

impl Surefire {
    fn is_at_least(&self, version: [u16; 2]) -> bool {
        (self.version.as_deref()).is_none_or(|it| *version_numbers(it) >= version[..])
    }

    pub(super) fn runs_junit5(&self) -> bool {
        (self.providers.iter()).any(|it| it.contains("junit-platform"))
            || (self.providers.is_empty() && self.is_at_least(FIRST_SUREFIRE_FOR_JUNIT5))
    }
}

impl Module {
    fn version_text_of(&self, artifact: &str) -> Option<&str> {
        self.classpath
            .iter()
            .find_map(|it| version_in(it, artifact))
    }

    pub(super) fn version_of(&self, artifact: &str) -> Option<Vec<u16>> {
        self.version_text_of(artifact).map(version_numbers)
    }

    fn has(&self, artifact: &str) -> bool {
        self.version_text_of(artifact).is_some()
    }

    /// Whether a test can name a library's classes, which one for the run alone does not allow.
    pub(super) fn compiles_with(&self, artifact: &str) -> bool {
        (self.compile_classpath.iter()).any(|it| version_in(it, artifact).is_some())
    }

    /// Surefire fetches Jupiter's engine itself from 3.0.0-M4 on.
    fn has_jupiter_engine(&self) -> bool {
        let is_supplied = |it: &Surefire| {
            let is_early = |version| EARLY_SUREFIRES_3.contains(&version);
            it.has_jupiter_engine
                || (it.is_at_least([3, 0]) && !it.version.as_deref().is_some_and(is_early))
        };
        self.has("junit-jupiter-engine") || self.surefire.as_ref().is_some_and(is_supplied)
    }

    /// Without a build, the user brings what runs the tests.
    pub(super) fn runs_jupiter(&self) -> bool {
        self.compiles_with("junit-jupiter-api")
            && self.runs_junit5
            && (self.has_jupiter_engine() || self.filters.is_empty())
    }

    /// Why the build would not run the suites of this framework or would fail on them, with the remedy.
    pub fn advice(&self, tool: Tool, framework: Framework) -> Option<String> {
        let parts = [
            self.advice_on_libraries(tool, framework),
            self.advice_on_filters(tool, framework),
            self.advice_on_test_module(),
            self.checkstyle.advice(&self.name, tool),
        ];
        Some(parts.into_iter().flatten().join("\n")).filter(|it| !it.is_empty())
    }

    /// Two Java modules cannot share a package, as a suite does with its class.
    fn advice_on_test_module(&self) -> Option<String> {
        let declared = |roots: &[PathBuf]| {
            let declaration = Regex::new(r"(?m)^\s*(?:open\s+)?module\s+([\w.]+)\s*\{").ok()?;
            let mut texts = roots
                .iter()
                .map(|it| lossy_text(&it.join("module-info.java")));
            texts.find_map(|it| Some(declaration.captures(&it)?[1].to_string()))
        };
        let (main, tests) = (declared(&self.sources)?, declared(&self.test_sources)?);
        (main != tests).then(|| {
            format!(
                "the tests of {} are a Java module of their own, in which no suite can share its class's package.\n  \
                 Name it `open module {main}` as the classes' is, or pass --out with a root of tests that has no module-info.java",
                self.name
            )
        })
    }

    fn advice_on_libraries(&self, tool: Tool, framework: Framework) -> Option<String> {
        let (needed, mut steps) = match framework {
            Framework::Junit5 => ("JUnit 5", self.steps_to_junit5(tool)),
            Framework::Junit4 => ("JUnit 4.13", self.steps_to_junit4(tool)),
            // Without its library, no such suite is written.
            Framework::Testng => return None,
        };
        steps.retain(|it| !it.is_empty());
        let steps: String = steps.iter().map(|it| format!("\n  Add {it}")).collect();
        let name = &self.name;
        (!steps.is_empty()).then(|| format!("{name} is not set up to run {needed} tests.{steps}"))
    }

    /// For a module without Mockito, in which `class` is one that needs it.
    pub fn advice_on_mocks(&self, tool: Option<Tool>, framework: Framework, class: &str) -> String {
        let artifact = match framework {
            Framework::Junit5 => "mockito-junit-jupiter",
            Framework::Junit4 | Framework::Testng => "mockito-core",
        };
        let is_old = self.release.is_some_and(|it| it < FIRST_JAVA_FOR_MOCKITO_5);
        let library = format!(
            "org.mockito:{artifact}:{}",
            MOCKITO_VERSIONS[usize::from(is_old)]
        );
        let step = match tool {
            Some(tool) => dependencies(tool, &[library]),
            None => format!("{library} and its dependencies to --classpath"),
        };
        format!("with Mockito, more of {class} could be tested.\n  Add {step}")
    }

    fn steps_to_junit4(&self, tool: Tool) -> Vec<String> {
        let mut libraries = Vec::new();
        if self.version_of("junit") < Some(OLDEST_JUNIT4.into()) {
            libraries.push(JUNIT4.into());
        }
        if self.runs_junit5 && self.has("junit-jupiter-engine") {
            libraries.extend(self.vintage_engine());
        }
        let loses_plain_tests = |it: &&Surefire| {
            it.providers.is_empty() && self.providers_to_keep(it) == [PLAIN_PROVIDER]
        };
        let runner = (self.surefire.as_ref().filter(loses_plain_tests))
            .map(|it| surefire_plugin(it, vec![PLAIN_PROVIDER.into()], "surefire-junit4"));
        vec![dependencies(tool, &libraries), runner.unwrap_or_default()]
    }

    fn steps_to_junit5(&self, tool: Tool) -> Vec<String> {
        let mut libraries = Vec::new();
        let version = self.jupiter_version();
        if !self.compiles_with("junit-jupiter-api") {
            libraries.push(format!("org.junit.jupiter:junit-jupiter:{version}"));
        } else if !self.has_jupiter_engine() {
            libraries.push(format!("org.junit.jupiter:junit-jupiter-engine:{version}"));
        } else if self.runs_junit5 && (!self.needs_launcher || self.has("junit-platform-launcher"))
        {
            return Vec::new();
        }
        let runner = match &self.surefire {
            Some(surefire) => {
                let providers = self.providers_to_keep(surefire);
                if providers.is_empty() {
                    libraries.extend(self.engines_for_junit());
                    libraries.extend(self.engines_for_testng());
                }
                surefire_plugin(surefire, providers, PLATFORM_PROVIDER)
            }
            None if self.runs_junit5 => String::new(),
            None if self.uses_testng => gradle_task_beside_test(self.has_kotlin_script),
            None => {
                libraries.extend(self.engines_for_junit());
                GRADLE_PLATFORM.into()
            }
        };
        if tool == Tool::Gradle && !self.has("junit-platform-launcher") {
            libraries.push("org.junit.platform:junit-platform-launcher".into());
        }
        vec![dependencies(tool, &libraries), runner]
    }

    /// All parts of JUnit 5 must be of one release.
    fn jupiter_version(&self) -> String {
        let own = self.version_text_of("junit-jupiter-api").map(String::from);
        let platform = self.version_text_of("junit-platform-engine");
        own.or(platform.map(|it| renumbered(it, "1.", "5.")))
            .unwrap_or(JUPITER_VERSION.into())
    }

    fn vintage_engine(&self) -> Option<String> {
        let version = self.jupiter_version();
        (!self.has("junit-vintage-engine"))
            .then(|| format!("org.junit.vintage:junit-vintage-engine:{version}"))
    }

    /// Left to itself, TestNG's engine brings in a platform that is too old for Jupiter.
    fn engines_for_testng(&self) -> Vec<String> {
        if !self.has("testng") || self.has("testng-engine") {
            return Vec::new();
        }
        let version = renumbered(&self.jupiter_version(), "5.", "1.");
        let platform = format!("org.junit.platform:junit-platform-engine:{version}");
        vec![TESTNG_ENGINE.into(), platform]
    }

    /// What the platform needs to run the module's tests for JUnit 3 or 4.
    fn engines_for_junit(&self) -> Vec<String> {
        let Some(version) = self.version_of("junit") else {
            return Vec::new();
        };
        let newer = (*version < OLDEST_JUNIT_FOR_ENGINE[..]).then(|| JUNIT4.into());
        newer.into_iter().chain(self.vintage_engine()).collect()
    }

    /// The providers that run the module's own tests today, where no engine could do the same.
    fn providers_to_keep(&self, surefire: &Surefire) -> Vec<String> {
        let suits_engine = !surefire.has_testng_settings
            && self.version_of("testng") >= Some(OLDEST_TESTNG_FOR_ENGINE.into());
        let has_choice = !surefire.is_at_least(FIRST_SUREFIRE_WITH_ONE_PROVIDER);
        if !surefire.providers.is_empty() || !has_choice {
            surefire.providers.clone()
        } else if self.has("testng") && !suits_engine {
            vec!["surefire-testng".into()]
        } else if !self.has("testng") && !self.has("junit") && self.has_plain_tests() {
            vec![PLAIN_PROVIDER.into()]
        } else {
            Vec::new()
        }
    }

    /// With no framework at all, Surefire calls the methods whose names start with `test`.
    fn has_plain_tests(&self) -> bool {
        let files = walk(&self.tests, &|_| true).into_iter();
        let mut sources = files.filter(|it| it.is_file()).map(|it| lossy_text(&it));
        sources.any(|it| it.contains("public void test") && !it.contains("@Test"))
    }
}

/// The version of a library, going by the name of its jar. Empty if that has none.
fn version_in<'a>(jar: &'a Path, artifact: &str) -> Option<&'a str> {
    let rest = jar
        .file_name()?
        .to_str()?
        .strip_suffix(".jar")?
        .strip_prefix(artifact)?;
    let version = rest
        .strip_prefix('-')
        .filter(|it| !version_numbers(it).is_empty());
    version.or(rest.is_empty().then_some(rest))
}

/// Jupiter 5 goes with platform 1. From 6 on they have one number.
fn renumbered(version: &str, from: &str, to: &str) -> String {
    (version.strip_prefix(from)).map_or(version.into(), |rest| format!("{to}{rest}"))
}

/// Takes `group:artifact:version`. Empty for none.
fn dependencies(tool: Tool, libraries: &[String]) -> String {
    if libraries.is_empty() {
        return String::new();
    }
    let replacing = match libraries.iter().any(|it| it == JUNIT4) {
        true => ", in place of any older JUnit",
        false => "",
    };
    let lines = libraries.iter().map(|library| match tool {
        Tool::Maven => maven_dependency(library, "    ", Some("test")),
        Tool::Gradle if library.contains("-engine") || library.contains("-launcher") => {
            format!("\n        testRuntimeOnly(\"{library}\")")
        }
        Tool::Gradle => format!("\n        testImplementation(\"{library}\")"),
    });
    let lines: String = lines.collect();
    match tool {
        Tool::Maven => format!("to <dependencies> in pom.xml{replacing}:{lines}"),
        Tool::Gradle => {
            format!("to the build script{replacing}:\n    dependencies {{{lines}\n    }}")
        }
    }
}

fn maven_dependency(library: &str, indent: &str, scope: Option<&str>) -> String {
    let tags = ["groupId", "artifactId", "version", "scope"].into_iter();
    let parts = tags.zip(library.split(':').chain(scope));
    let parts = parts.map(|(tag, value)| format!("\n{indent}  <{tag}>{value}</{tag}>"));
    let parts: String = parts.collect();
    format!("\n{indent}<dependency>{parts}\n{indent}</dependency>")
}

/// `ours` is the provider for the suites. Empty if Surefire can stay as it is.
fn surefire_plugin(surefire: &Surefire, mut providers: Vec<String>, ours: &str) -> String {
    if surefire.runs_junit5() && providers == surefire.providers {
        return String::new();
    }
    let version = surefire.version.as_deref();
    let version = version.filter(|_| surefire.is_at_least(FIRST_SUREFIRE_FOR_JUNIT5));
    let version = version.unwrap_or(SUREFIRE_VERSION);
    let mut listed = String::new();
    if !providers.is_empty() {
        providers.push(ours.into());
        listed += "\n      <dependencies>";
        for provider in providers {
            let library = format!("org.apache.maven.surefire:{provider}:{version}");
            listed += &maven_dependency(&library, "        ", None);
        }
        listed += "\n      </dependencies>";
    }
    format!(
        "to <build><plugins> in pom.xml, keeping any <configuration> that the plug-in has:
    <plugin>
      <artifactId>maven-surefire-plugin</artifactId>
      <version>{version}</version>{listed}
    </plugin>"
    )
}

/// `describe.gradle` knows the task by its name.
fn gradle_task_beside_test(is_kotlin: bool) -> String {
    let register = match is_kotlin {
        true => r#"register<Test>("generatedTest")"#,
        false => r#"register("generatedTest", Test)"#,
    };
    format!(
        r#"to the build script, which leaves the task `test` to TestNG:
    tasks.{register} {{
        useJUnitPlatform()
        testClassesDirs = sourceSets["test"].output.classesDirs
        classpath = sourceSets["test"].runtimeClasspath
    }}
    tasks.test {{
        finalizedBy("generatedTest")
    }}"#
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn advice(jars: &[&str], framework: Framework) -> String {
        let jars = jars.iter().map(|it| format!("{it}.jar").into());
        let module = Module::of_classpath(jars.collect(), PathBuf::new());
        module.advice(Tool::Gradle, framework).unwrap_or_default()
    }

    #[test]
    fn what_is_added_fits_the_platform_that_is_there() {
        let spock = advice(&["junit-platform-engine-1.9.3"], Framework::Junit5);
        assert!(spock.contains("junit-jupiter:5.9.3"), "{spock}");
        let jupiter = ["junit-jupiter-api-6.0.1", "junit-jupiter-engine-6.0.1"];
        assert!(advice(&jupiter, Framework::Junit4).contains("junit-vintage-engine:6.0.1"));
        assert_eq!(advice(&jupiter, Framework::Junit5), "");
        let api = advice(&jupiter[..1], Framework::Junit5);
        assert!(
            api.contains("testRuntimeOnly(\"org.junit.jupiter:junit-jupiter-engine:6.0.1"),
            "{api}"
        );
    }
}
