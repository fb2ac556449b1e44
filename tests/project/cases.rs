//! Builds that differ from the usual, from `testdata/projects/builds`. Each ends green with our tests
//! among those that ran, or in a message with the remedy.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use judge::Jdk;

use crate::sandbox::{Ran, Sandbox, files, finish};

pub struct Case {
    pub project: Sandbox,
    /// Where commands run.
    folder: &'static str,
    variables: Vec<(&'static str, PathBuf)>,
}

impl Case {
    pub fn of(name: &str) -> Self {
        Self::inside(name, "")
    }

    fn inside(name: &str, folder: &'static str) -> Self {
        let project = Sandbox::of(&[&format!("builds/{name}")]);
        let variables = Vec::new();
        Self {
            project,
            folder,
            variables,
        }
    }

    fn on_maven_4(mut self) -> Self {
        let bin = judge::workspace().join("target/tools/maven-4/bin");
        assert!(bin.is_dir(), "Maven 4 is needed; run scripts/setup --test");
        let path = std::env::var_os("PATH").unwrap();
        let path = std::env::join_paths([bin].into_iter().chain(std::env::split_paths(&path)));
        self.variables.push(("PATH", path.unwrap().into()));
        self
    }

    fn finish(&self, mut command: Command) -> Ran {
        command.envs(self.variables.clone());
        finish(command.current_dir(self.project.root.join(self.folder)))
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.finish(self.project.command(arguments))
    }

    #[track_caller]
    pub fn generate(&self) -> Ran {
        self.run("generate --rounds 2").exits(0)
    }

    pub fn build(&self, goals: &str) -> Ran {
        self.finish(match self.project.root.join("settings.gradle").exists() {
            true => self
                .project
                .tool("gradle", &format!("--no-daemon --quiet {goals}")),
            false => self
                .project
                .tool("mvn", &format!("--batch-mode --quiet {goals}")),
        })
    }

    /// All that the build's runner has reported.
    fn results(&self) -> String {
        let mut files = files(&self.project.root);
        files.retain(|it, _| {
            it.file_name()
                .unwrap()
                .to_string_lossy()
                .starts_with("TEST-")
        });
        String::from_utf8(files.into_values().flatten().collect()).unwrap()
    }

    #[track_caller]
    pub fn ran_suites_of(&self, classes: &[&str]) {
        let results = self.results();
        for class in classes {
            let case = format!("classname=\"{class}GeneratedTest");
            assert!(results.contains(&case), "{class} is not in {results}");
        }
    }

    #[track_caller]
    fn passes_with_suites_of(&self, classes: &[&str]) {
        self.build("test").exits(0);
        self.ran_suites_of(classes);
    }

    #[track_caller]
    fn ends_green(&self, classes: &[&str]) {
        let ran = self.generate();
        assert!(!ran.stderr.contains("warning"), "{ran:?}");
        self.passes_with_suites_of(classes);
    }

    fn suite(&self, class: &str) -> String {
        let file = format!("src/test/java/p/{class}GeneratedTest.java");
        fs::read_to_string(self.project.root.join(self.folder).join(file)).unwrap()
    }

    pub fn append(&self, file: &str, lines: &str) {
        self.project
            .write(file, self.project.read(file) + lines + "\n");
    }
}

/// The lines of the first advice that follows a text.
pub fn advised<'a>(ran: &'a Ran, after: &str) -> &'a str {
    let advice = ran.stderr.split_once(after).expect(&ran.stderr).1;
    let lines = advice
        .split_once("  Add ")
        .unwrap()
        .1
        .split_once(":\n")
        .unwrap()
        .1;
    let own = lines
        .split_inclusive('\n')
        .take_while(|it| it.starts_with("    "));
    &lines[..own.map(str::len).sum()]
}

#[test]
fn testng_advice_keeps_the_projects_own_test_running() {
    let case = Case::of("testng-advice");
    assert!(!case.generate().stderr.contains("warning"));
    case.build("test").exits(1).says("own test");
    case.ran_suites_of(&["p.Sign"]);
}

#[test]
fn test_resources_come_before_the_main_ones() {
    let case = Case::of("test-resources");
    case.generate();
    assert!(case.suite("Conf").contains("\"test\""));
    case.project
        .write("src/test/resources/app.properties", "url=other");
    case.generate().says("the resources of app have changed");
    fs::remove_dir_all(case.project.root.join("src/test/java")).unwrap();
    case.ends_green(&["p.Conf"]);
    assert!(case.suite("Conf").contains("\"other\""));
}

#[test]
fn stale_extra_source_and_resource_are_built_again() {
    let case = Case::of("stale-extra-source");
    case.generate();
    case.project
        .edit("src/extra/java/p/Sign.java", "? 1", "? 77");
    case.run("check").exits(1).says("p.Sign: out of date");
    case.project
        .write("src/main/resources/app.properties", "k=two");
    case.run("generate --rounds 2 --force").exits(0);
    assert!(case.suite("Sign").contains("77") && case.suite("Conf").contains("\"two\""));
    case.passes_with_suites_of(&["p.Sign", "p.Conf"]);
}

/// The POM goes from JUnit 4 to 5.
#[track_caller]
fn notices_the_new(case: &Case, pom: &str) {
    case.run("graph").exits(0);
    let root = &case.project.root;
    fs::rename(root.join("with-junit5.txt"), root.join(pom)).unwrap();
    case.ends_green(&["p.Sign"]);
}

#[test]
fn stale_module_named_java_is_noticed() {
    notices_the_new(&Case::of("stale-module-named-java"), "java/pom.xml");
}

#[test]
fn stale_parent_beside_the_project_is_noticed() {
    notices_the_new(&Case::inside("stale-parent", "app"), "parent/pom.xml");
}

#[test]
fn an_older_toolchain_is_used_with_gradle() {
    let mut case = Case::of("gradle-older-toolchain");
    let toolchain = Jdk::pinned().unwrap().home().display().to_string();
    case.append(
        "gradle.properties",
        &format!("\norg.gradle.java.installations.paths={toolchain}"),
    );
    case.variables
        .push(("JAVA_HOME", Jdk::find(25).unwrap().home().into()));
    case.ends_green(&["p.Conf", "p.Show"]);
}

#[test]
fn an_older_toolchain_is_used_with_maven() {
    let mut case = Case::of("gradle-older-toolchain");
    fs::remove_file(case.project.root.join("settings.gradle")).unwrap();
    case.project.write(
        "pom.xml",
        Case::of("test-resources").project.read("pom.xml"),
    );
    let surefire = "3.2.5</version><configuration>";
    let wish = format!("{surefire}<jdkToolchain><version>17</version></jdkToolchain>");
    case.project.edit("pom.xml", surefire, &wish);
    let toolchains = format!(
        "<toolchains><toolchain><type>jdk</type><provides><version>17</version></provides>
         <configuration><jdkHome>{}</jdkHome></configuration></toolchain></toolchains>",
        Jdk::pinned().unwrap().home().display()
    );
    case.project.write("toolchains.xml", toolchains);
    case.project
        .write(".mvn/maven.config", "--toolchains=toolchains.xml");
    case.variables
        .push(("JAVA_HOME", Jdk::find(25).unwrap().home().into()));
    case.ends_green(&["p.Show"]);
}

#[test]
fn jpms_hides_packages_and_provides_services() {
    let case = Case::of("jpms");
    // `app` does not read `java.sql`, which has a subclass.
    let dated = "package p; public class Dated { public static boolean is(java.util.Date it) {
        return it.getClass().getName().equals(\"java.sql.Timestamp\"); } }";
    case.project.write("app/src/main/java/p/Dated.java", dated);
    case.run("generate --rounds 2 --package p").exits(0);
    case.passes_with_suites_of(&["p.User", "p.Plugins", "p.Dated"]);
    let plugins = case
        .project
        .read("app/src/test/java/p/PluginsGeneratedTest.java");
    assert!(
        plugins.contains("assertEquals(1, Plugins.count())"),
        "{plugins}"
    );
}

#[test]
fn a_type_for_the_run_only_is_not_named_with_gradle() {
    let case = Case::inside("gradle-runtime-only", "app");
    let maker = "public static Box of(int n) { return new Box(new base.Impl(n)); } public int n()";
    case.project
        .edit("lib/src/main/java/lib/Box.java", "public int n()", maker);
    case.ends_green(&["p.User"]);
    assert!(case.suite("User").contains("Box.of("));
}

#[test]
fn werror_finds_no_warning() {
    let case = Case::of("werror");
    case.project.edit("pom.xml", "release>17<", "release>8<");
    case.project.write(
        "src/main/java/q/Gone.java",
        "package q; @Deprecated public class Gone {}",
    );
    let user = "package p; @SuppressWarnings(\"deprecation\") public class User {
        public static String of(q.Gone it) { return it.getClass().getName(); } }";
    case.project.write("src/main/java/p/User.java", user);
    case.run("generate --rounds 2 --package p").exits(0);
    case.passes_with_suites_of(&["p.Old", "p.User"]);
}

#[test]
fn junit53_gets_only_what_it_has() {
    let case = Case::of("junit53");
    let shared = "package p; public class Shared { public static int count;
        public static Object next() { return count++ > 0 ? new Shared() : null; } }";
    case.project.write("src/main/java/p/Shared.java", shared);
    let report = case.run("generate --rounds 2 --json").exits(0).json();
    for class in report["classes"].as_array().unwrap() {
        assert_eq!(class["left_out"], serde_json::json!([]), "{class}");
    }
    assert!(case.suite("Shared").contains("@ResourceLock"));
    case.passes_with_suites_of(&["p.Boxes", "p.Shared"]);
}

#[test]
fn surefire_includes_decide_the_name_of_the_suite() {
    let case = Case::of("surefire-includes");
    case.ends_green(&["p.Sign"]);
    case.run("check").exits(0);
}

#[test]
fn surefire_includes_that_miss_the_suite_get_a_remedy() {
    let case = Case::of("surefire-includes");
    case.project.edit("pom.xml", "**/*Tests.java", "unit/**");
    let ran = case.generate().says("takes only **/unit/**");
    let line = advised(&ran, "would not run p.SignGeneratedTest");
    case.project
        .edit("pom.xml", "</includes>", &format!("{line}</includes>"));
    case.ends_green(&["p.Sign"]);
}

#[test]
fn api_only_is_told_to_add_the_engine() {
    let case = Case::of("api-only");
    let ran = case.generate().says("junit-jupiter-engine");
    let lines = advised(&ran, "app is not set up to run JUnit 5");
    case.project.edit(
        "pom.xml",
        "</dependencies>",
        &format!("{lines}</dependencies>"),
    );
    case.ends_green(&["p.Sign"]);
}

#[test]
fn isolated_projects_and_filters_are_understood_with_gradle() {
    let case = Case::of("gradle-isolated");
    case.append(
        "build.gradle",
        "test { useJUnitPlatform { includeTags 'fast' } }",
    );
    let ran = case.generate().says("takes only tests marked fast");
    case.append(
        "build.gradle",
        advised(&ran, "would not run p.SignGeneratedTest"),
    );
    case.passes_with_suites_of(&["p.Sign"]);
}

#[test]
fn sources_are_found_with_maven_4() {
    let case = Case::of("maven4-sources").on_maven_4();
    case.ends_green(&["p.Sign"]);
    assert!(
        case.project
            .read("checks/p/SignGeneratedTest.java")
            .contains("@Test")
    );
}

#[test]
fn a_subproject_finds_its_siblings_with_maven_4() {
    let mut case = Case::inside("maven4-subprojects", "app").on_maven_4();
    case.generate();
    case.folder = "";
    case.passes_with_suites_of(&["p.User"]);
}

#[test]
fn native_dependency_is_no_entry_of_the_class_path() {
    Case::of("native-dependency").ends_green(&["p.Sign"]);
}

#[test]
fn latin1_pom_is_read() {
    Case::inside("latin1-pom", "josé").ends_green(&["p.Sign"]);
}
