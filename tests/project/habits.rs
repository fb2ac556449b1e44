//! Suites follow the habits of a project, and its own build runs them.

use std::fs;

use crate::sandbox::{Sandbox, finish};

const ASSERTJ: &str = "org.assertj:assertj-core:3.24.2";
const MOCKITO: &str = "org.mockito:mockito-core:5.20.0";
const GREEK: &str =
    "package shop; public class Price { public int διπλό(int x) { return 2 * x; } }";

/// A module with the classes of `testdata/review`, and one test of its own.
fn add_module(project: &Sandbox, name: &str, libraries: &[&str], own_test: &str) {
    let dependency = |library: &&str| {
        let [group, name, version] = library.split(':').collect::<Vec<_>>()[..] else {
            unreachable!()
        };
        format!(
            "<dependency><groupId>{group}</groupId><artifactId>{name}</artifactId>
             <version>{version}</version><scope>test</scope></dependency>"
        )
    };
    let dependencies: String = libraries.iter().map(dependency).collect();
    let pom = format!(
        "<project><modelVersion>4.0.0</modelVersion><artifactId>{name}</artifactId>
         <parent><groupId>shop</groupId><artifactId>shop</artifactId><version>1</version></parent>
         <properties><project.build.sourceEncoding>UTF-8</project.build.sourceEncoding></properties>
         <dependencies>{dependencies}</dependencies></project>"
    );
    project.write(format!("{name}/pom.xml"), pom);
    let in_package = |source: &str| source.replace("package shop;", &format!("package {name};"));
    for class in ["Accounts", "Banner", "Sessions", "User"] {
        let source = fs::read_to_string(
            judge::workspace().join(format!("testdata/review/shop/{class}.java")),
        );
        project.write(
            format!("{name}/src/main/java/{name}/{class}.java"),
            in_package(&source.unwrap()),
        );
    }
    project.write(
        format!("{name}/src/main/java/{name}/Price.java"),
        in_package(GREEK),
    );
    project.write(
        format!("{name}/src/test/java/{name}/OwnTest.java"),
        format!("package {name}; public class OwnTest {{ {own_test} }}"),
    );
}

#[test]
fn maven_runs_suites_for_testng_and_with_assertj() {
    let project = Sandbox::of(&[]);
    project.write(
        "pom.xml",
        fs::read(judge::workspace().join("testdata/projects/maven/pom.xml")).unwrap(),
    );
    project.edit("pom.xml", "orders", "testng");
    project.edit("pom.xml", "pricing", "fluent");
    let own =
        "@org.testng.annotations.Test public void own() { org.testng.Assert.assertTrue(true); }";
    add_module(
        &project,
        "testng",
        &["org.testng:testng:7.10.2", MOCKITO, ASSERTJ],
        own,
    );
    let own = "@org.junit.jupiter.api.Test void own() { org.assertj.core.api.Assertions.assertThat(1).isOne(); }";
    add_module(
        &project,
        "fluent",
        &["org.junit.jupiter:junit-jupiter:5.10.2", MOCKITO, ASSERTJ],
        own,
    );

    let report = project.run("generate --rounds 6 --json").exits(0).json();
    let suite = |module: &str, class: &str| {
        project.read(&format!(
            "{module}/src/test/java/{module}/{class}GeneratedTest.java"
        ))
    };
    for (module, class, phrase) in [
        ("testng", "Banner", "--framework=testng"),
        (
            "testng",
            "Banner",
            r#"assertEquals(Banner.size(10), "small");"#,
        ),
        (
            "testng",
            "Accounts",
            "@BeforeMethod\n    public void setUp() {\n        users = mock(",
        ),
        ("testng", "Price", "new Price().διπλό("),
        (
            "fluent",
            "Banner",
            "assertThat(Banner.size(code)).isEqualTo(expected);",
        ),
    ] {
        assert!(
            suite(module, class).contains(phrase),
            "{}",
            suite(module, class)
        );
    }
    finish(&mut project.tool("mvn", "--batch-mode --quiet test")).exits(0);
    for module in ["testng", "fluent"] {
        let results =
            crate::sandbox::files(&project.root.join(module).join("target/surefire-reports"));
        let of_surefire = results.iter().filter(|it| {
            it.0.file_name()
                .is_some_and(|it| it.to_string_lossy().starts_with("TEST-"))
        });
        let of_surefire = of_surefire.filter(|it| !it.0.to_string_lossy().contains("junitreports"));
        let ran: usize = of_surefire
            .map(|it| String::from_utf8_lossy(it.1).matches("<testcase").count())
            .sum();
        let classes = report["classes"].as_array().unwrap().iter();
        let classes = classes.filter(|it| it["class"].as_str().unwrap().starts_with(module));
        let written = classes
            .inspect(|it| assert_eq!(it["left_out"], serde_json::json!([])))
            .map(|it| it["tests"].as_u64().unwrap());
        assert_eq!(ran as u64, written.sum::<u64>() + 1, "{module}");
    }
    project.run("check").exits(0);
}
