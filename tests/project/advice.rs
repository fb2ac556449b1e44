//! After our advice is followed, a build runs our suite and still runs its own failing test.

use std::fs;

use crate::sandbox::{Sandbox, files, finish};

const SIGN: &str = "public class Sign { public static int of(int x) { return x > 10 ? 1 : 0; } }";
const FAIL: &str = r#"public void testFails() { throw new AssertionError("own test"); } }"#;
const TESTNG: (&str, &str) = ("org.testng:testng:7.10.2", "{ @org.testng.annotations.Test");
const JUNIT4: (&str, &str) = ("junit:junit:4.11", "{ @org.junit.Test");
const JUNIT3: (&str, &str) = ("junit:junit:3.8.2", "extends junit.framework.TestCase {");
const NO_FRAMEWORK: (&str, &str) = ("", "{");

/// Gives a module a class, and a failing test whose class starts with `head`.
fn add_sources(project: &Sandbox, module: &str, test: &str, head: &str) {
    let source = format!("package {module}; public class {test} {head} {FAIL}");
    project.write(
        format!("{module}/src/test/java/{module}/{test}.java"),
        source,
    );
    let source = format!("package {module}; {SIGN}");
    project.write(format!("{module}/src/main/java/{module}/Sign.java"), source);
}

/// The steps for a module, each as its instruction and its lines.
fn steps<'a>(stderr: &'a str, module: &str) -> Vec<(&'a str, &'a str)> {
    let start = format!("{module} is not set up to run JUnit 5 tests.");
    let advice = stderr.split_once(&start).expect(stderr).1;
    let steps = advice.split("warning:").next().unwrap().split("\n  Add ");
    steps.filter_map(|it| it.split_once(":\n")).collect()
}

#[track_caller]
fn ran_both(project: &Sandbox, module: &str, results: &str) {
    let mut results = files(&project.root.join(module).join(results));
    results.retain(|file, _| file.extension().is_some_and(|it| it == "xml"));
    let results = String::from_utf8(results.into_values().flatten().collect()).unwrap();
    assert!(results.contains("own test"), "{module}: {results}");
    let ours = format!("classname=\"{module}.SignGeneratedTest\"");
    assert!(results.contains(&ours), "{module}: {results}");
}

#[test]
fn maven_still_runs_the_projects_own_tests() {
    let suite_file = "<suiteXmlFiles><suiteXmlFile>testng.xml</suiteXmlFile></suiteXmlFiles>";
    // Only the suite file finds a test named `Checks`.
    let modules = [
        ("testng", TESTNG, "OwnTest", ""),
        ("listed", TESTNG, "Checks", suite_file),
        ("four", JUNIT4, "OwnTest", ""),
        ("three", JUNIT3, "OwnTest", ""),
        ("plain", NO_FRAMEWORK, "OwnTest", ""),
    ];
    let project = Sandbox::of(&[]);
    let parent = fs::read(judge::workspace().join("testdata/projects/maven/pom.xml")).unwrap();
    project.write("pom.xml", parent);
    let names = modules.map(|it| it.0).join("</module><module>");
    project.edit("pom.xml", "<module>orders</module>", "");
    project.edit("pom.xml", "pricing", &names);
    project.write(
        "listed/testng.xml",
        r#"<suite name="s"><test name="t"><classes><class name="listed.Checks"/></classes></test></suite>"#,
    );
    let write_pom = |module: &str, dependencies: &str, plugin: &str, settings: &str| {
        let settings = format!("<configuration>{settings}</configuration></plugin>");
        let plugin = plugin.replace("</plugin>", &settings);
        let pom = format!(
            "<project><modelVersion>4.0.0</modelVersion><artifactId>{module}</artifactId>
             <parent><groupId>shop</groupId><artifactId>shop</artifactId><version>1</version></parent>
             <dependencies>{dependencies}</dependencies>
             <build><plugins>{plugin}</plugins></build></project>"
        );
        project.write(format!("{module}/pom.xml"), pom);
    };
    let dependency = |library: &str| match library.split(':').collect::<Vec<_>>()[..] {
        [group, name, version] => format!(
            "<dependency><groupId>{group}</groupId><artifactId>{name}</artifactId>
             <version>{version}</version><scope>test</scope></dependency>"
        ),
        _ => String::new(),
    };
    let surefire = "<plugin><artifactId>maven-surefire-plugin</artifactId></plugin>";
    for (module, (library, head), test, settings) in modules {
        add_sources(&project, module, test, head);
        write_pom(module, &dependency(library), surefire, settings);
    }

    let generate = || {
        project
            .run("generate --rounds 1 --framework junit5")
            .exits(0)
    };
    let advice = generate().stderr;
    for (module, (library, _), _, settings) in modules {
        let (mut dependencies, mut plugin) = (dependency(library), surefire);
        for (instruction, lines) in steps(&advice, module) {
            if instruction.contains("in place of any older JUnit") {
                dependencies.clear();
            }
            match instruction.contains("<plugins>") {
                true => plugin = lines,
                false => dependencies += lines,
            }
        }
        write_pom(module, &dependencies, plugin, settings);
    }
    let built = finish(&mut project.tool("mvn", "--batch-mode --fail-at-end test")).exits(1);
    println!("{}", built.stdout);
    for (module, ..) in modules {
        ran_both(&project, module, "target/surefire-reports");
    }
    let again = generate();
    assert!(!again.stderr.contains("warning"), "{again:?}");
}

#[test]
fn the_projects_own_tests_still_run_with_gradle() {
    let modules = [
        ("testng", TESTNG, "build.gradle", "useTestNG()"),
        ("kts", TESTNG, "build.gradle.kts", "useTestNG()"),
        ("four", JUNIT4, "build.gradle", ""),
    ];
    let project = Sandbox::of(&[]);
    project.write(
        "settings.gradle",
        "include 'testng', 'kts', 'four'\ndependencyResolutionManagement.repositories.mavenCentral()",
    );
    for (module, (library, head), script, runner) in modules {
        add_sources(&project, module, "OwnTest", head);
        let text = format!(
            "plugins {{ id(\"java\") }}
             dependencies {{ testImplementation(\"{library}\") }}
             tasks.test {{ {runner} }}\n"
        );
        project.write(format!("{module}/{script}"), text);
    }
    let generate = || {
        project
            .run("generate --rounds 1 --framework junit5")
            .exits(0)
    };
    let advice = generate().stderr;
    for (module, _, script, _) in modules {
        let script = format!("{module}/{script}");
        for (_, lines) in steps(&advice, module) {
            project.write(&script, project.read(&script) + lines + "\n");
        }
    }
    let built = finish(&mut project.tool("gradle", "--no-daemon --continue test")).exits(1);
    println!("{}", built.stderr);
    for (module, ..) in modules {
        ran_both(&project, module, "build/test-results");
    }
    let again = generate();
    assert!(!again.stderr.contains("warning"), "{again:?}");
}
