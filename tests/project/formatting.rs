//! Our files, and only ours, go through the formatter, and the build's checks never stop a run.

use std::fs;

use crate::cases::{Case, advised};
use crate::sandbox::files;

const SUITE: &str = "src/test/java/p/SignGeneratedTest.java";
const UNTIDY: &str = "package p;  class   signGeneratedTest {{\n}}";

#[test]
fn format_check_passes_and_blocks_no_run() {
    let case = Case::of("format-check");
    case.run("generate --rounds 2 --format none").exits(0);
    case.build("validate").exits(1).says("SignGeneratedTest");
    case.project
        .edit("src/main/java/demo/Sign.java", "-1", "-7");
    case.generate().says("older than their sources");
    case.build("test").exits(0);
    case.ran_suites_of(&["demo.Sign"]);
}

/// Each module has a formatter that rewrites all it sees early in the build, and a name that means
/// something in a pattern. Formatting indents with tabs or with two spaces.
#[track_caller]
fn formats_only_ours(case: &Case, modules: &[(&str, &str)]) {
    let sign = case.project.read("src/main/java/p/Sign.java");
    fs::remove_dir_all(case.project.root.join("src")).unwrap();
    for (module, _) in modules {
        case.project
            .write(format!("{module}/src/main/java/p/Sign.java"), &sign);
        case.project.write(
            format!("{module}/src/test/java/q/SignGeneratedTest.java"),
            UNTIDY,
        );
        case.project
            .write(format!("{module}/src/test/java/p/OwnTest.java"), UNTIDY);
    }
    let before = files(&case.project.root);
    let ran = case.generate();
    assert!(!ran.stderr.contains("warning"), "{ran:?}");
    let after = files(&case.project.root);
    for (file, bytes) in before {
        assert!(after[&file] == bytes, "{file:?} has changed");
    }
    for (module, indent) in modules {
        let suite = case.project.read(&format!("{module}/{SUITE}"));
        assert!(
            suite.contains(&format!("\n{indent}@Test")),
            "{module}: {suite}"
        );
    }
}

#[test]
fn mavens_formatters_get_only_our_files() {
    let spotless = "<java><googleJavaFormat/></java>";
    let modules = [
        (
            "spotless (a,b)+",
            "  ",
            "com.diffplug.spotless:spotless-maven-plugin:2.44.5:apply",
            spotless,
        ),
        (
            "spring [a,b]",
            "\t",
            "io.spring.javaformat:spring-javaformat-maven-plugin:0.0.47:apply",
            "<includes>**/*.java</includes>",
        ),
        (
            "fmt a+$",
            "  ",
            "com.spotify.fmt:fmt-maven-plugin:2.25:format",
            "<filesPathPattern>.*</filesPathPattern>",
        ),
    ];
    let case = Case::of("surefire-includes");
    let pom = case
        .project
        .read("pom.xml")
        .replace("*Tests.java", "*Test.java");
    let mut listed = String::new();
    for (at, (module, _, plugin, settings)) in modules.iter().enumerate() {
        let [group, name, version, goal] = plugin.split(':').collect::<Vec<_>>()[..] else {
            unreachable!()
        };
        let plugin = format!(
            "<plugin><groupId>{group}</groupId><artifactId>{name}</artifactId><version>{version}</version>
             <executions><execution><phase>validate</phase><goals><goal>{goal}</goal></goals>
             <configuration><skip>false</skip>{settings}</configuration></execution></executions></plugin></plugins>"
        );
        let pom = pom
            .replace("</plugins>", &plugin)
            .replace(">app<", &format!(">app{at}<"));
        case.project.write(format!("{module}/pom.xml"), pom);
        listed += &format!("<module>{module}</module>");
    }
    let root = format!("<packaging>pom</packaging><modules>{listed}</modules><properties>");
    case.project.edit("pom.xml", "<properties>", &root);
    formats_only_ours(&case, &modules.map(|it| (it.0, it.1)));
}

#[test]
fn formatters_get_only_our_files_with_gradle() {
    let modules = [
        (
            "spotless (a,b)+",
            "  ",
            "com.diffplug.spotless:spotless-plugin-gradle:7.0.4",
            "apply plugin: 'com.diffplug.spotless'
             spotless { java { googleJavaFormat() } }
             compileJava.dependsOn 'spotlessApply'",
        ),
        (
            "spring [a,b]",
            "\t",
            "io.spring.javaformat:spring-javaformat-gradle-plugin:0.0.47",
            "apply plugin: 'io.spring.javaformat'
             compileJava.dependsOn 'checkFormatMain', 'formatTest'",
        ),
    ];
    let case = Case::of("gradle-isolated");
    let script = case.project.read("build.gradle");
    case.project.write("build.gradle", "");
    case.project.write("gradle.properties", "");
    for (at, (module, _, plugin, lines)) in modules.iter().enumerate() {
        let head = format!(
            "buildscript {{ repositories.mavenCentral(); dependencies {{ classpath '{plugin}' }} }}"
        );
        case.project.write(
            format!("{module}/build.gradle"),
            format!("{head}\n{script}{lines}"),
        );
        case.append(
            "settings.gradle",
            &format!("include 'm{at}'; project(':m{at}').projectDir = file('{module}')"),
        );
    }
    formats_only_ours(&case, &modules.map(|it| (it.0, it.1)));
}

#[test]
fn a_command_of_the_configuration_beats_the_builds_formatter() {
    let case = Case::of("format-check");
    let suite = "src/test/java/demo/SignGeneratedTest.java";
    case.project.write(
        "suitesmith.toml",
        "format = \"sed -i 's/new Sign()/new  Sign()/'\"",
    );
    case.generate();
    assert!(case.project.read(suite).contains("new  Sign()"));
    (case
        .run("generate --rounds 2 --force --format no-such-formatter")
        .exits(0))
    .says(
        "warning: the suites stay unformatted, since `no-such-formatter` failed: it cannot start",
    );
    assert!(case.project.read(suite).contains("new Sign()"));
}

/// Our suites break this rule and that for PMD, and the main class neither.
const RULES: &str = r#"<module name="Checker"><module name="TreeWalker">
    <module name="IllegalIdentifierName"><property name="format" value="^(?!.*Returns).*$"/></module>
    INNER</module>OUTER</module>"#;

fn rules(inner: &str, outer: &str) -> String {
    RULES.replace("INNER", inner).replace("OUTER", outer)
}

const PMD_RULES: &str = r#"<ruleset name="r" xmlns="http://pmd.sourceforge.net/ruleset/2.0.0"><description>d</description>
    <rule ref="category/java/codestyle.xml/MethodNamingConventions">
    <properties><property name="junit5TestPattern" value="test.*"/></properties></rule></ruleset>"#;

#[test]
fn checkstyle_and_pmd_are_silenced_in_the_way_that_they_offer() {
    let comments = r#"<module name="SuppressionCommentFilter"><property name="checkFormat" value="$1"/>
        <property name="offCommentFormat" value="STYLE\.OFF: (\w+)"/></module>"#;
    let annotations = (
        r#"<module name="SuppressWarningsHolder"/>"#,
        r#"<module name="SuppressWarningsFilter"/>"#,
    );
    let run = |id: &str, (inner, outer): (&str, &str)| {
        format!(
            "<execution><id>{id}</id><phase>validate</phase><goals><goal>check</goal></goals><configuration>
             <checkstyleRules>{}</checkstyleRules><cacheFile>target/{id}</cacheFile></configuration></execution>",
            rules(inner, outer)
        )
    };
    let runs = [
        run("a", (comments, "")),
        run("b", annotations),
        run("c", ("", "")),
    ]
    .concat();
    let plugins = format!(
        "<plugin><artifactId>maven-checkstyle-plugin</artifactId><version>3.6.0</version><executions>{runs}</executions>
         <configuration><includeTestSourceDirectory>true</includeTestSourceDirectory></configuration></plugin>
         <plugin><artifactId>maven-pmd-plugin</artifactId><version>3.26.0</version>
         <executions><execution><phase>validate</phase><goals><goal>check</goal></goals></execution></executions>
         <configuration><includeTests>true</includeTests><rulesets><ruleset>pmd.xml</ruleset></rulesets></configuration>
         </plugin></plugins>"
    );
    let case = Case::of("native-dependency");
    case.project.write("pmd.xml", PMD_RULES);
    case.project.edit("pom.xml", "</plugins>", &plugins);
    let ran = case.generate();
    // Only the run without a filter gets the line, so the others have to be silenced by the suite.
    let cache = "<cacheFile>target/c</cacheFile>";
    let line = advised(&ran, "Checkstyle reads the tests of app");
    case.project
        .edit("pom.xml", cache, &format!("{cache}{line}"));
    assert!(!case.generate().stderr.contains("warning"));
    case.build("validate").exits(0);
    case.project.edit(SUITE, "\"PMD\"", "\"other\"");
    case.build("validate").exits(1).says("PMD");
}

#[test]
fn checkstyle_and_pmd_are_silenced_with_gradle() {
    let case = Case::of("gradle-isolated");
    let doctype =
        r#"<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN" "none">"#;
    let rules = rules("", r#"<module name="SuppressWithPlainTextCommentFilter"/>"#);
    case.project.write(
        "config/checkstyle/checkstyle.xml",
        format!("{doctype}{rules}"),
    );
    case.project.write("pmd.xml", PMD_RULES);
    case.append(
        "build.gradle",
        "apply plugin: 'checkstyle'; apply plugin: 'pmd'
         pmd { ruleSets = []; ruleSetFiles = files('pmd.xml') }",
    );
    let ran = case.generate();
    assert!(!ran.stderr.contains("warning"), "{ran:?}");
    let suite = case.project.read(SUITE);
    assert!(
        suite.starts_with("// CHECKSTYLE:OFF") && suite.contains("\"PMD\""),
        "{suite}"
    );
    case.build("checkstyleTest pmdTest").exits(0);
}
