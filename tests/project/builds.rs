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
fn the_wrapper_comes_first_and_its_failure_is_shown() {
    for (build_file, wrapper) in [("pom.xml", "mvnw"), ("build.gradle.kts", "gradlew")] {
        let project = Sandbox::of(&[]);
        project
            .run("generate")
            .exits(2)
            .says("no pom.xml or build.gradle");
        project.write(build_file, "");
        finish(project.command("generate").env("PATH", ""))
            .exits(2)
            .says("or pass --classpath");
        project.write(wrapper, "echo Cart.java:3: missing semicolon; exit 1");
        (project.run("generate").exits(2))
            .says(&format!("{wrapper} failed"))
            .says("Cart.java:3: missing semicolon");
    }
}
