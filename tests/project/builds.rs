//! Real Maven and Gradle builds.

use std::fs;

use crate::sandbox::{Sandbox, finish};

const DISCOUNT: &str = "pricing/src/main/java/shop/pricing/Discount.java";

/// One module has JUnit 5. The other has JUnit 4, a library, a sibling and its own test folder.
fn generates_what_the_build_runs(tool: &str, test: (&str, &str), results: &str) {
    let project = Sandbox::of(&["sources", tool]);
    project.write("suitesmith.toml", "rounds = 3");
    let first = project.run("generate").exits(0).says("the build is new");
    assert!(!first.stderr.contains("warning"), "{first:?}");
    first.says("shop.orders.Order: 2/2 branches");

    finish(&mut project.tool(test.0, test.1)).exits(0);
    for (module, folder, name) in [
        ("pricing", "src/test/java", "Discount"),
        ("orders", "checks", "Order"),
    ] {
        let suite = format!("shop/{module}/{name}GeneratedTest");
        let source = project.read(&format!("{module}/{folder}/{suite}.java"));
        let tests = source.matches("@Test").count();
        let result = format!("{module}/{results}/TEST-{}.xml", suite.replace('/', "."));
        assert!(tests >= 2);
        assert_eq!(project.read(&result).matches("<testcase").count(), tests);
    }

    // With no build tool to be found, only the cached answer can serve.
    let mut in_module = project.command("generate");
    in_module
        .current_dir(project.root.join("orders"))
        .env("PATH", "");
    assert_eq!(
        finish(&mut in_module).exits(0).stdout,
        "shop.orders.Order: unchanged, checks/shop/orders/OrderGeneratedTest.java\n"
    );

    project.edit(DISCOUNT, "items >= 10", "items >= 500");
    (project.run("check").exits(1))
        .says("pricing are older than their sources")
        .says("shop.pricing.Discount: out of date: the class changed")
        .says("shop.orders.Order: out of date: a class that it depends on changed");
}

#[test]
fn maven_runs_the_suites_of_each_module() {
    let test = ("mvn", "--batch-mode --quiet test");
    generates_what_the_build_runs("maven", test, "target/surefire-reports");
}

#[test]
fn the_suites_of_each_module_run_with_gradle() {
    let test = ("gradle", "--no-daemon --quiet test");
    generates_what_the_build_runs("gradle", test, "build/test-results/test");
}

#[test]
fn a_spring_boot_application_is_covered_by_its_own_build() {
    let project = Sandbox::of(&["boot"]);
    let report = project.run("generate --rounds 12 --json").exits(0).json();
    for class in report["classes"].as_array().unwrap() {
        assert_eq!(class["left_out"], serde_json::json!([]), "{class}");
        assert_eq!(class["findings"], serde_json::json!([]), "{class}");
    }
    let holidays = project.read("src/test/java/shop/HolidaysGeneratedTest.java");
    assert!(
        holidays.contains("invokeMethod(holidays, \"load\");"),
        "{holidays}"
    );
    finish(&mut project.tool("mvn", "--batch-mode --quiet test")).exits(0);
    let table = project.read("target/site/jacoco/jacoco.csv");
    let rows = Vec::from_iter(table.lines().map(|it| Vec::from_iter(it.split(','))));
    let sum = |title| -> u32 {
        let column = rows[0].iter().position(|it| *it == title).unwrap();
        rows[1..]
            .iter()
            .map(|it| it[column].parse::<u32>().unwrap())
            .sum()
    };
    let (covered, missed) = (sum("BRANCH_COVERED"), sum("BRANCH_MISSED"));
    assert!(covered > 50 && covered >= 19 * missed, "{table}");
}

#[test]
fn a_build_without_junit_is_told_the_lines_to_add() {
    let project = Sandbox::of(&["sources/pricing"]);
    let fixture = |pom: &str| {
        fs::read_to_string(judge::workspace().join("testdata/projects/maven").join(pom)).unwrap()
    };
    let (parent, module) = (fixture("pom.xml"), fixture("pricing/pom.xml"));
    let between = |text: &str, start, end| {
        String::from(&text[text.find(start).unwrap()..text.find(end).unwrap()])
    };
    let pom = parent.replace(&between(&parent, "<packaging>", "<properties>"), "");
    project.write("pom.xml", pom.replace("3.2.5", "2.12.4"));
    // These are the lines with which the other test's build is green.
    (project.run("generate --rounds 1").exits(0))
        .says("shop is not set up to run JUnit 5 tests")
        .says(between(&module, "<dependency>", "</dependencies>").trim())
        .says("maven-surefire-plugin</artifactId>\n      <version>3.2.5");
}

#[test]
fn a_wrapper_that_cannot_start_is_shown_where_no_tool_is_installed() {
    for (build_file, wrapper) in [("pom.xml", "mvnw"), ("build.gradle.kts", "gradlew")] {
        let project = Sandbox::of(&[]);
        project
            .run("generate")
            .exits(2)
            .says("no pom.xml or build.gradle");
        project.write(build_file, "");
        let without_tools = || finish(project.command("generate").env("PATH", "")).exits(2);
        without_tools().says("or pass --classpath");
        script(&project, wrapper, "echo cannot download; exit 1");
        without_tools()
            .says(&format!("{wrapper} failed"))
            .says("cannot download");
    }
}

fn script(project: &Sandbox, file: &str, lines: &str) {
    project.write(file, format!("#!/bin/sh\n{lines}\n"));
    finish(project.tool("chmod", "+x").arg(file)).exits(0);
}

#[test]
fn only_a_wrapper_that_cannot_start_gives_way_to_the_installed_tool() {
    let project = Sandbox::of(&["builds/surefire-includes"]);
    project.write("mvnw", "echo cannot download; exit 1");
    (project.run("graph").exits(0))
        .says("mvnw cannot start, so the installed mvn is used")
        .says("cannot download");

    project.write("mvnw", "exec mvn \"$@\"");
    project.edit("src/main/java/p/Sign.java", "0;", "0");
    project
        .run("graph")
        .exits(2)
        .says("mvnw failed")
        .says("';' expected");
}

/// What tells a JDK 8 is its `rt.jar`. This one notes that it ran, and has the pinned one do the work.
#[test]
fn a_project_builds_on_a_jdk_that_is_too_old_for_suitesmith() {
    let project = Sandbox::of(&["builds/surefire-includes"]);
    let pinned = judge::Jdk::pinned().unwrap();
    let (pinned, old) = (pinned.home(), project.root.join("old"));
    project.write("old/jre/lib/rt.jar", "");
    script(
        &project,
        "old/bin/java",
        &format!("touch ran; exec {pinned:?}/bin/java \"$@\""),
    );
    let path = std::env::var("PATH").unwrap();
    let path = format!("{}/bin:{path}", pinned.display());
    let graph = |flags: &[&str]| {
        let mut command = project.command("graph");
        let ran = finish(
            command
                .args(flags)
                .env("JAVA_HOME", &old)
                .env("PATH", &path),
        )
        .exits(0);
        fs::remove_file(project.root.join("ran")).expect("the build ran on the old JDK");
        ran
    };
    graph(&[]).says("your Java is too old");
    graph(&["--java-home", pinned.to_str().unwrap()]);
}
