//! Updates of suites whose class, fields or set-up have changed, by a person's hand or with the code.

use std::path::PathBuf;

use crate::sandbox::Sandbox;

const SOURCE: &str = "desk/Desk.java";
const SUITE: &str = "src/test/java/desk/DeskGeneratedTest.java";
const FEE: &str = "public static int fee(int days) { return days > 5 ? 40 : 2; }";
const LOOKUP: &str = "private final Shelf shelf;
    public interface Shelf { int count(); }
    public Desk(Shelf shelf) { this.shelf = shelf; }
    public int level() { return shelf.count() > 10 ? 40 : 2; }";

struct Desk {
    project: Sandbox,
    classpath: Vec<PathBuf>,
}

impl Desk {
    fn with(members: &str) -> Self {
        let project = Sandbox::of(&[]);
        let classpath = project.use_mockito("class = 'desk.Desk'\nrounds = 8\n");
        project.write(
            SOURCE,
            format!("package desk; public class Desk {{ {members} }}"),
        );
        project.recompile(SOURCE);
        project.run("generate").exits(0);
        Self { project, classpath }
    }

    fn add(&self, member: &str) {
        let suite = self.project.read(SUITE);
        let body = suite.trim_end().strip_suffix('}').unwrap();
        (self.project).write(SUITE, format!("{body}\n    {member}\n}}\n"));
    }

    /// The suite after this edit to the code. It passes on the real JUnit, and is up to date.
    fn updated(&self, edits: &[(&str, &str)]) -> String {
        for (old, new) in edits {
            self.project.edit(SOURCE, old, new);
        }
        self.project.recompile(SOURCE);
        self.project.run("generate").exits(0);
        let suite = self.project.read(SUITE);
        let judged = judge::Suite::new(self.project.root.join(SUITE), "desk.Desk", &self.classpath);
        let report = judge::run(&[judged]).unwrap().remove(0);
        assert!(report.is_green(), "{report:?}\n{suite}");
        self.project.run("check").exits(0);
        suite
    }
}

#[test]
fn a_persons_annotation_and_set_up_outlive_every_test_of_ours() {
    let desk = Desk::with(FEE);
    let tag = "@org.junit.jupiter.api.Tag(\"slow\")\nclass Desk";
    desk.project.edit(SUITE, "class Desk", tag);
    let suite = desk.updated(&[("fee(", "charge(")]);
    assert!(
        suite.contains(tag) && suite.contains("Desk.charge("),
        "{suite}"
    );

    let set_up = "@org.junit.jupiter.api.BeforeEach void log(org.junit.jupiter.api.TestInfo it) { it.getDisplayName(); }";
    desk.add(set_up);
    let suite = desk.updated(&[("40", "41")]);
    assert!(suite.contains(set_up), "{suite}");
    assert!(suite.contains("(41,") && suite.contains("(2,"), "{suite}");
}

#[test]
fn a_set_up_that_we_may_not_run_costs_no_test() {
    let desk = Desk::with(FEE);
    desk.add("@org.junit.jupiter.api.BeforeEach void clean() { new java.io.File(\"precious\").delete(); }");
    desk.project.write("precious", "kept");
    let before = desk.project.read(SUITE);

    (desk.project.run("generate").exits(0)).says("no test is checked");

    assert_eq!(desk.project.read(SUITE), before);
    assert_eq!(desk.project.read("precious"), "kept");
}

#[test]
fn a_superclass_whose_set_up_we_may_not_run_is_reported() {
    let desk = Desk::with(FEE);
    desk.project.write(
        "src/test/java/desk/Base.java",
        "package desk; class Base {
            @org.junit.jupiter.api.BeforeEach void clean() { new java.io.File(\"precious\").delete(); }
        }",
    );
    let head = "class DeskGeneratedTest";
    desk.project
        .edit(SUITE, head, &format!("{head} extends Base"));
    desk.project.write("precious", "kept");
    let before = desk.project.read(SUITE);

    let message = "DeskGeneratedTest (left alone): the set-up does not get through on the SJVM";
    desk.project.run("generate").exits(0).says(message);
    desk.project.run("check").exits(0).says(message);

    assert_eq!(desk.project.read(SUITE), before);
    assert_eq!(desk.project.read("precious"), "kept");
}

#[test]
fn names_beyond_ascii_are_followed() {
    let desk = Desk::with(&format!(
        "{FEE} {}",
        FEE.replace("fee", "größe").replace("40", "50")
    ));

    let suite = desk.updated(&[("50", "51")]);

    assert!(suite.contains("(51,") && suite.contains("(40,"), "{suite}");
}

#[test]
fn a_field_that_a_person_uses_stays_when_our_tests_go() {
    let desk = Desk::with(&format!("{LOOKUP} {FEE}"));
    desk.add("@Test void mine() { org.junit.jupiter.api.Assertions.assertNotNull(this.shelf); }");

    let constructor = ("Desk(Shelf shelf)", "Desk(Shelf shelf, int floor)");
    let suite = desk.updated(&[constructor]);

    assert!(
        suite.contains("this.shelf") && suite.contains(".level()"),
        "{suite}"
    );
}

#[test]
fn a_static_field_that_is_gone_leaves_the_set_up() {
    let desk = Desk::with(
        "public static int open, shut;
        public static int door() { return ++open > 2 ? 40 : 2; }
        public static int gate() { return ++shut > 2 ? 50 : 3; }",
    );
    let before = desk.project.read(SUITE);
    assert!(before.contains("Desk.shut"), "{before}");

    let suite = desk.updated(&[("open, shut", "open"), ("++shut > 2 ? 50 : 3", "3")]);

    assert!(
        !suite.contains("Desk.shut") && suite.contains("(40,"),
        "{suite}"
    );
    assert!(suite.contains("Desk.open = "), "{suite}");
}

#[test]
fn tests_that_share_an_instance_share_no_field() {
    let desk = Desk::with(
        "private int loans;
        public int lend() { return ++loans > 1 ? 40 : 2; }
        public int owed(int days) { return days > 5 ? loans : 3; }",
    );
    let per_class = "@org.junit.jupiter.api.TestInstance(org.junit.jupiter.api.TestInstance.Lifecycle.PER_CLASS)\nclass Desk";
    desk.project.edit(SUITE, "class Desk", per_class);

    let suite = desk.updated(&[("lend(", "borrow("), ("owed(", "due(")]);

    assert!(
        suite.contains(per_class) && suite.contains(".borrow()"),
        "{suite}"
    );
}

#[test]
fn an_update_keeps_the_flags_of_the_header() {
    let desk = Desk::with(FEE);
    desk.project.run("generate --criterion exit").exits(0);

    let suite = desk.updated(&[("40", "41")]);

    assert!(suite.contains("--criterion=exit"), "{suite}");
}
