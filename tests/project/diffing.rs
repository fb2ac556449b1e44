//! `diff` with a revision, in real builds.

use itertools::Itertools;

use crate::sandbox::{Sandbox, files};

const DISCOUNT: &str = "pricing/src/main/java/shop/pricing/Discount.java";

fn committed(layers: &[&str]) -> Sandbox {
    let project = Sandbox::of(layers);
    project.git("init");
    project.git("add .");
    project.git("commit -m first");
    project
}

/// The change is not committed, and lies in a module that the other uses.
fn shows_a_change_in_its_callers_too(tool: &str) {
    let project = committed(&["sources", tool]);
    project.edit(DISCOUNT, "items >= 10", "items > 10");
    let (source, repository) = (project.read(DISCOUNT), files(&project.root.join(".git")));

    let report = project.run("diff HEAD --rounds 6 --json").exits(1);

    assert_eq!(
        Vec::from_iter(report.classes().into_iter().sorted()),
        ["shop.orders.Order", "shop.pricing.Discount"]
    );
    for class in report.json()["classes"].as_array().unwrap() {
        assert_eq!(class["verdict"], "differs", "{class}");
    }
    assert_eq!(project.read(DISCOUNT), source);
    assert!(files(&project.root.join(".git")) == repository);
}

#[test]
fn a_revision_is_built_apart_by_maven() {
    shows_a_change_in_its_callers_too("maven");
}

#[test]
fn a_revision_is_built_apart_with_gradle() {
    shows_a_change_in_its_callers_too("gradle");
}

#[test]
fn a_revision_that_is_missing_or_does_not_build_is_refused() {
    let (project, source) = (committed(&["builds/api-only"]), "src/main/java/p/Sign.java");
    (project.run("diff nowhere").exits(2)).says("git has no commit nowhere");

    let sound = project.read(source);
    project.edit(source, ";", "");
    project.git("commit -am broken");
    project.write(source, sound);
    (project.run("diff HEAD").exits(2))
        .says("HEAD does not build")
        .says("';' expected");
}
