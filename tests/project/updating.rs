//! Suites that live on among edits to the code, edits by hand, and formatters.

use std::collections::BTreeMap;
use std::fs;

use judge::Jdk;

use crate::sandbox::{Sandbox, finish};

const FORMATTER: &str = "com.google.googlejavaformat:google-java-format:1.28.0:all-deps";
const SOURCE: &str = "tariff/Tariff.java";
const SUITE: &str = "src/test/java/tariff/TariffGeneratedTest.java";
const WORDS: [&str; 8] = [
    "bus", "cab", "ferry", "metro", "plane", "tram", "barge", "coach",
];

/// A class whose methods know nothing of each other, so that an edit affects exactly one.
struct Tariff {
    project: Sandbox,
    fares: BTreeMap<&'static str, Fare>,
    /// Moves the code to other lines.
    remarks: usize,
}

#[derive(Clone, Default)]
struct Fare {
    price: u32,
    guards: Vec<u32>,
    has_variable: bool,
}

impl Tariff {
    fn new() -> Self {
        let fare = |price| Fare {
            price,
            ..Fare::default()
        };
        let tariff = Self {
            project: Sandbox::of(&[]),
            fares: WORDS[..4].iter().copied().zip((200..).map(fare)).collect(),
            remarks: 0,
        };
        (tariff.project).write(
            "suitesmith.toml",
            "classpath = 'classes'\npackage = 'tariff'\nrounds = 12\n",
        );
        tariff.compile();
        tariff.project.run("generate").exits(0);
        tariff
    }

    fn compile(&self) {
        let mut text = "// A remark.\n".repeat(self.remarks)
            + "package tariff;\npublic class Tariff {\n    private int rides;\n";
        text += "    public int rides() { return rides; }\n";
        for (
            name,
            Fare {
                price,
                guards,
                has_variable,
            },
        ) in &self.fares
        {
            text += &format!("    public int {name}(int miles) {{\n");
            for guard in guards {
                text += &format!(
                    "        if (miles == {guard}) throw new IllegalArgumentException(\"closed\");\n"
                );
            }
            text += &format!("        if (miles > 10) return {price};\n        rides++;\n");
            text += if *has_variable {
                "        int fare = 7;\n        return fare;\n    }\n"
            } else {
                "        return 7;\n    }\n"
            };
        }
        self.project.write(SOURCE, text + "}\n");
        self.project.recompile(SOURCE);
    }

    fn suite(&self) -> String {
        self.project.read(SUITE)
    }

    /// Has the real JUnit run the suite.
    fn passes(&self) {
        let (jdk, junit) = (Jdk::pinned().unwrap(), judge::jar(judge::JUNIT).unwrap());
        let classpath =
            std::env::join_paths([junit.as_path(), "classes".as_ref(), "tested".as_ref()]).unwrap();
        let in_project = |name| {
            let mut tool = jdk.tool(name);
            tool.current_dir(&self.project.root)
                .env("LC_ALL", "C.UTF-8")
                .arg("-cp")
                .arg(&classpath);
            tool
        };
        finish(in_project("javac").args(["-d", "tested", SUITE])).exits(0);
        let launcher = "org.junit.platform.console.ConsoleLauncher";
        finish(in_project("java").args([
            launcher,
            "--fail-if-no-tests",
            "-c",
            "tariff.TariffGeneratedTest",
        ]))
        .exits(0);
    }
}

/// Each test's name with its text, in order. It holds for the layouts of this file's formatters.
fn tests_in(suite: &str) -> Vec<(String, String)> {
    let test = |rest: &str| {
        let name = rest.split("void ").nth(1)?.split('(').next()?;
        let indent = rest.split("void ").next()?.rsplit('\n').next()?;
        Some((
            name.into(),
            rest[..rest.find(&format!("\n{indent}}}"))?].into(),
        ))
    };
    suite
        .split("@Test")
        .skip(1)
        .map(|it| test(it).expect(suite))
        .collect()
}

#[test]
fn thirty_edits_touch_only_the_tests_of_their_methods() {
    let (mut tariff, mut rng) = (Tariff::new(), fastrand::Rng::with_seed(16));
    let formatter = judge::jar(FORMATTER).unwrap();
    // What people have written, and must find again.
    let (mut marks, mut pinned, mut updates) = (Vec::new(), Vec::new(), 0);
    for step in 0..30 {
        let name = *rng.choice(tariff.fares.keys()).unwrap();
        match step % 6 {
            1 => {
                let test = format!(
                    "@Test void mine{step}() {{\n assertEquals(0, new Tariff().rides(), \"mark{step}\"); }}\n"
                );
                let (text, indent) = (
                    tariff.suite(),
                    if tariff.suite().contains("\n    @Test") {
                        "    "
                    } else {
                        "  "
                    },
                );
                let test = test
                    .replace("@Test ", &format!("\n{indent}@Test\n{indent}"))
                    .replace("; }", &format!(";\n{indent}}}"));
                tariff.project.write(
                    SUITE,
                    text.trim_end().strip_suffix('}').unwrap().to_owned() + &test + "}\n",
                );
                marks.push(format!("mark{step}"));
            }
            3 => {
                let (_, text) = tests_in(&tariff.suite())
                    .into_iter()
                    .rfind(|it| it.0.starts_with(name))
                    .unwrap();
                let mark = format!("remark{step}");
                tariff
                    .project
                    .edit(SUITE, &text, &format!("{text} // {mark}"));
                marks.push(mark);
            }
            4 if let Some((test, text)) = tests_in(&tariff.suite())
                .into_iter()
                .find(|it| it.0.starts_with(name) && it.1.contains("(7,")) =>
            {
                tariff
                    .project
                    .edit(SUITE, &text, &text.replace(&test, &format!("mine{step}")));
                marks.push(format!("mine{step}"));
                pinned.push(name);
            }
            2 | 5 => {
                let mut java = Jdk::pinned().unwrap().tool("java");
                java.args(["-XX:TieredStopAtLevel=1", "-jar"])
                    .arg(&formatter)
                    .args(rng.bool().then_some("--aosp"));
                finish(
                    java.args(["--replace", SUITE])
                        .current_dir(&tariff.project.root)
                        .env("LC_ALL", "C.UTF-8"),
                )
                .exits(0);
            }
            _ => {}
        }

        let unused = WORDS.into_iter().find(|it| !tariff.fares.contains_key(it));
        let (is_spare, fare) = (
            tariff.fares.len() > 2 && !pinned.contains(&name),
            tariff.fares.get_mut(name).unwrap(),
        );
        let (affected, said) = match (rng.u8(..7), unused) {
            (0, _) => {
                fare.guards.push(1000 + step);
                (name, "new code without a test".into())
            }
            (1, Some(new)) => {
                tariff.fares.insert(
                    new,
                    Fare {
                        price: 900 + step,
                        ..Fare::default()
                    },
                );
                (new, "new code without a test".into())
            }
            (2, _) if is_spare => {
                tariff.fares.remove(name);
                (name, "no longer compiles".into())
            }
            (3, _) => {
                fare.has_variable ^= true;
                (name, String::new())
            }
            (4, _) => {
                tariff.remarks += 1;
                ("", String::new())
            }
            _ => {
                fare.price += 1000;
                (
                    name,
                    format!("was {}, now {}", fare.price - 1000, fare.price),
                )
            }
        };
        tariff.compile();
        let before = tariff.suite();

        let checked = tariff
            .project
            .run("check")
            .exits((!said.is_empty()).into())
            .says(&said);
        assert_eq!(tariff.suite(), before);
        tariff.project.run("generate").exits(0).says(&said);

        let after = tariff.suite();
        assert_eq!(
            after != before,
            !said.is_empty(),
            "step {step}: {checked:?}"
        );
        assert_eq!(
            checked.stdout.contains("behaviour changed"),
            said.starts_with("was"),
            "{checked:?}"
        );
        let others = |suite: &str| {
            Vec::from_iter(
                tests_in(suite)
                    .into_iter()
                    .filter(|it| !it.0.starts_with(affected)),
            )
        };
        assert_eq!(others(&after), others(&before), "step {step}");
        assert!(
            marks.iter().all(|it| after.contains(it.as_str())),
            "step {step}: {after}"
        );
        updates += usize::from(after != before);
    }
    assert!(
        (15..30).contains(&updates) && marks.len() >= 12,
        "{updates} updates, {marks:?}"
    );
    tariff.project.run("check").exits(0);
    tariff.passes();
}

#[test]
fn one_method_is_updated_alone_and_a_persons_test_counts() {
    let mut tariff = Tariff::new();
    let mine = "    @Test\n    void mine() {\n        org.junit.jupiter.api.Assertions.assertThrows(RuntimeException.class, () -> new Tariff().bus(77));\n    }\n\n";
    let first = tariff
        .suite()
        .replacen("    @Test", &format!("{mine}    @Test"), 1);
    tariff.project.write(SUITE, &first);
    tariff.fares.get_mut("bus").unwrap().guards.push(77);
    for name in ["cab", "ferry"] {
        tariff.fares.get_mut(name).unwrap().price += 100;
    }
    tariff.compile();

    tariff
        .project
        .run("generate --method cab")
        .exits(0)
        .says("was 201, now 301");
    assert!(tariff.suite().contains("assertEquals(202,") && !tariff.suite().contains("--method"));
    let report = tariff.project.run("generate --json").exits(0).json();

    let class = &report["classes"][0];
    assert_eq!(class["changes"].as_array().unwrap().len(), 1, "{class}");
    assert_eq!(class["changes"][0]["kind"], "behaviour_changed");
    assert_eq!(class["changes"][0]["detail"], "was 202, now 302");
    assert_eq!(
        (&class["branches"], &class["branches_covered"]),
        (&10.into(), &10.into())
    );
    assert_eq!(class["tests"], tests_in(&first).len());
    assert_eq!(class["mutants_killed"], class["mutants"]);
    tariff.passes();
}

#[test]
fn a_broken_test_of_a_person_is_left_alone() {
    let mut tariff = Tariff::new();
    tariff
        .project
        .edit(SUITE, "assertEquals(200,", "assertEquals(199,");
    tariff
        .project
        .edit(SUITE, "assertEquals(201,", "assertEquals(unknown,");
    tariff
        .project
        .run("check")
        .exits(0)
        .says("expected 199 but got 200")
        .says("cannot find symbol");
    tariff.fares.get_mut("ferry").unwrap().price = 5;
    tariff.compile();

    tariff
        .project
        .run("generate")
        .exits(0)
        .says("your test is broken")
        .says("was 202, now 5");

    assert!(
        ["(199,", "(unknown,", "(5,"]
            .iter()
            .all(|it| tariff.suite().contains(it))
    );
}

#[test]
fn a_test_that_would_now_do_harm_is_not_run_and_goes() {
    let tariff = Tariff::new();
    let harm =
        r#"if (System.getenv("CLEAN") != null) new java.io.File("precious").delete(); return 200;"#;
    tariff
        .project
        .edit(SOURCE, "return 200;", &format!("{{ {harm} }}"));
    tariff.project.recompile(SOURCE);

    tariff
        .project
        .run("generate")
        .exits(0)
        .says("it now reaches java.io.File");

    assert!(!tariff.suite().contains("assertEquals(200,"));
    tariff.project.run("check").exits(0);
}

#[test]
fn a_twin_goes_when_its_branch_does() {
    let tariff = Tariff::new();
    tariff.project.edit(
        SOURCE,
        "if (miles > 10) return 200;\n        rides++;\n        return 7;",
        "return 7;",
    );
    tariff.project.edit(
        SOURCE,
        "if (miles > 10) return 201;",
        "if (miles > 10 && rides < 0) return 201;",
    );
    tariff.project.recompile(SOURCE);
    tariff.project.run("generate").exits(0);
    let tests_of_bus = || {
        tests_in(&tariff.suite())
            .iter()
            .filter(|it| it.0.starts_with("bus"))
            .count()
    };
    assert_eq!(tests_of_bus(), 1);

    let guarded = "public int bus(int miles) {\n        if (miles < 0) return 7;";
    tariff
        .project
        .edit(SOURCE, "public int bus(int miles) {", guarded);
    tariff.project.recompile(SOURCE);
    tariff.project.run("generate").exits(0);
    assert_eq!(tests_of_bus(), 2);

    tariff
        .project
        .edit(SOURCE, guarded, "public int bus(int miles) {");
    tariff.project.recompile(SOURCE);
    tariff
        .project
        .run("generate")
        .exits(0)
        .says("no longer needed");
    assert_eq!(tests_of_bus(), 1);
}

#[test]
fn the_suite_of_a_class_that_is_gone_goes_if_it_is_all_ours() {
    let project = Sandbox::plain();
    let git = |arguments| project.git(arguments);

    let suite = |name: &str| format!("src/test/java/{name}GeneratedTest.java");
    project.run("generate --class **").exits(0);
    project.edit(
        &suite("shapes/round/Circle"),
        "    @Test\n    void ",
        "    @Test\n    void my",
    );
    for command in [
        "init",
        "add .",
        "commit -m first",
        "mv text/Limits.java text/Bounds.java",
    ] {
        git(command);
    }
    project.edit("text/Bounds.java", "class Limits", "class Bounds");
    project.recompile("text/Bounds.java");
    fs::remove_file(project.root.join("classes/text/Limits.class")).unwrap();

    project
        .run("check --changed HEAD")
        .exits(1)
        .says("text.Limits: out of date: the class is gone");
    project
        .run("generate --changed HEAD --class **")
        .exits(0)
        .says("LimitsGeneratedTest.java is removed");
    assert_eq!(
        fs::read_dir(project.root.join("src/test/java/text"))
            .unwrap()
            .count(),
        1
    );

    project.write(
        "text/Bounds.java",
        "package text; public interface Bounds {}",
    );
    project.recompile("text/Bounds.java");
    fs::remove_dir_all(project.root.join("classes/shapes/round")).unwrap();
    let circle = project.read(&suite("shapes/round/Circle"));
    project
        .run("generate --class **")
        .exits(0)
        .says("stays for the tests that are yours");
    assert!(!project.root.join(suite("text/Bounds")).exists());
    assert_eq!(
        project
            .read(&suite("shapes/round/Circle"))
            .matches("void my")
            .count(),
        circle.matches("void my").count()
    );
    project.run("check").exits(0);
}

#[test]
fn suites_follow_the_layout_of_the_project() {
    let project = Sandbox::plain();
    project.write(
        ".editorconfig",
        "root = true\n[*.java]\nindent_style = tab\nend_of_line = crlf\n",
    );
    for name in ["One", "Two"] {
        project.write(format!("src/test/java/{name}Test.java"), format!("/*\n * Copyright 2020 Example. Licensed under MIT.\n */\n\npackage a;\n\nclass {name}Test {{}}\n"));
    }
    project.run("generate --class shapes.Limits").exits(0);
    project.edit("shapes/Limits.java", "100", "200");
    project.recompile("shapes/Limits.java");

    project.run("generate --class shapes.Limits").exits(0);

    let suite = project.read("src/test/java/shapes/LimitsGeneratedTest.java");
    assert!(
        suite.starts_with("/*\r\n * Copyright 2020 Example."),
        "{suite}"
    );
    assert!(
        suite.contains("\r\n\t\tassertEquals(200, Limits.side());\r\n"),
        "{suite}"
    );
    assert_eq!(suite.matches('\n').count(), suite.matches("\r\n").count());
}
