//! Every flag of `generate`, in the order of its help.

use std::fmt::Display;
use std::num::NonZeroU64;
use std::str::FromStr;
use std::sync::LazyLock;

use super::flag::{Flag, Scope, choice, expression, many, one, path, paths, switch, text};
use super::values::{Mocks, Pruning, Values, duration, jobs, max_calls};
use crate::junit::{Assertions, Encoding, Framework, Tables};
use crate::project::build::format::Format;
use crate::project::shard::Shard;

/// The heading of the flags that every command on classes has.
pub const INPUT: &str = "Input";

pub static FLAGS: LazyLock<Vec<Flag>> = LazyLock::new(|| {
    let sections = [
        (INPUT, input()),
        ("Output", output()),
        ("Search", search()),
        ("Your own tests", own_tests()),
        ("Steering", steering()),
        ("Exhaustive search", exhaustive()),
        ("Measuring", measuring()),
    ];
    let headed =
        |(heading, flags): (_, Vec<_>)| (flags.into_iter()).map(move |it| Flag { heading, ..it });
    sections.into_iter().flat_map(headed).collect()
});

pub fn find(name: &str) -> Option<&'static Flag> {
    FLAGS.iter().find(|it| it.name() == name)
}

fn texts(values: impl IntoIterator<Item: Display>) -> Vec<String> {
    values.into_iter().map(|it| it.to_string()).collect()
}

#[rustfmt::skip]
fn input() -> Vec<Flag> {
    vec![
        many("--classpath <PATH>", |it| &mut it.input.classpath, paths()).scope(Scope::Input)
            .help("Folders, jars, 'lib/*' or @FILE, separated as for `java -cp` [default: ask Maven or Gradle]"),
        many("--class <NAME>", |it| &mut it.choice.classes, text(str::parse)).scope(Scope::Input)
            .help("A class: its full or simple name, its file, or a glob such as 'a.b.*Service'; repeatable"),
        many("--package <NAME>", |it| &mut it.choice.packages, text(str::parse)).scope(Scope::Input)
            .help("Every class in this package and below it; repeatable"),
        many("--exclude <GLOB>", |it| &mut it.choice.excluded, text(str::parse)).scope(Scope::Input)
            .help("Leave out the classes or packages that match, such as '*Dto'; repeatable"),
        one("--changed <REVISION>", |it| &mut it.choice.changed, text(String::from_str)).scope(Scope::Input)
            .help("Take only the classes whose sources changed since this branch left a git revision"),
        one("--shard <I/N>", |it| &mut it.choice.shard, text(Shard::from_str)).scope(Scope::Input)
            .help("Take only the I-th of N even shares of the classes, such as 1/4"),
        many("--method <NAME>", |it| &mut it.recipe.methods, text(str::parse))
            .help("Test only the methods of this name; repeatable")
            .recorded(|it| texts(&it.methods)),
        one("--java-home <DIR>", |it| &mut it.input.java_home, path()).scope(Scope::Input)
            .help("The JDK to use [default: JAVA_HOME, else the `java` on the path]"),
        one("--jobs <N>", |it| &mut it.input.jobs, text(jobs)).scope(Scope::Input)
            .help("Threads to use, which changes no result [default: one for each core]"),
        one("--config <FILE>", |it| &mut it.input.config, path()).scope(Scope::Input)
            .help("The file with more flags [default: the nearest suitesmith.toml]"),
    ]
}

#[rustfmt::skip]
fn output() -> Vec<Flag> {
    vec![
        one("--out <DIR>", |it| &mut it.output.out, path()).scope(Scope::Run)
            .help("The root of the test sources [default: as the build says, else src/test/java]"),
        one("--framework <FRAMEWORK>", |it| &mut it.recipe.framework, choice::<Framework>())
            .help("The test framework to write for [default: as the build says, else junit5]")
            .recorded(|it| texts(it.framework.filter(|it| *it != Framework::default()))),
        one("--assertions <LIBRARY>", |it| &mut it.recipe.assertions, choice::<Assertions>())
            .help("Whose assertions to write [default: as most of your own tests do, else framework]")
            .recorded(|it| texts(it.assertions.filter(|it| *it != Assertions::default()))),
        one("--tables <KIND>", |it| &mut it.recipe.tables, choice::<Tables>())
            .help("What becomes of tests that differ only in values [default: parameterized, if the class path has that]")
            .recorded(|it| texts(it.tables.filter(|it| *it != Tables::default()))),
        one("--encoding <NAME>", |it| &mut it.recipe.encoding, choice::<Encoding>())
            .help("The encoding of the suites [default: utf-8 if the build says so, else ascii]")
            .recorded(|it| texts(it.encoding.filter(|it| *it != Encoding::default()))),
        one("--mocks <LIBRARY>", |it| &mut it.recipe.mocks, choice::<Mocks>())
            .help("What stands in for collaborators [default: auto]")
            .recorded(|it| texts((it.mocks != Mocks::Auto).then_some(it.mocks))),
        one("--format <COMMAND>", |it| &mut it.output.format, text(Format::from_str)).scope(Scope::Run)
            .help("A formatter, which gets the written files as further arguments, or 'none' \
                   [default: auto, the build's own]"),
        switch("--force", |it| &mut it.output.force).scope(Scope::Run)
            .help("Generate every suite anew, even one that is unchanged, edited, or not from suitesmith; \
                   a copy of your work is kept"),
        switch("--json", |it| &mut it.output.json).scope(Scope::Run)
            .help("Print one JSON object instead of a line for each class"),
        switch("--fail-on-findings", |it| &mut it.output.fail_on_findings).scope(Scope::Run)
            .help("Exit with code 3 if a likely bug is found"),
        one("--report <DIR>", |it| &mut it.output.reporting.folder, path()).scope(Scope::Run)
            .help("Write a report into this folder, as an HTML page, JSON and XML"),
        many("--sources <PATH>", |it| &mut it.output.reporting.sources, paths()).scope(Scope::Run)
            .help("The source folders and jars that the report shows, separated as for `java -cp`")
            .requires("report"),
    ]
}

#[rustfmt::skip]
fn search() -> Vec<Flag> {
    vec![
        many("--criterion <NAME>", |it| &mut it.recipe.criteria, choice())
            .help("What the suite should cover; repeatable [default: branch,exit,mutation]")
            .recorded(|it| texts(&it.criteria)),
        one("--budget <TIME>", |it| &mut it.recipe.time, text(duration))
            .help("Search time for each class, such as 500ms, 10s or 2m [default: 10s]"),
        one("--total-budget <TIME>", |it| &mut it.recipe.total_time, text(duration)).scope(Scope::Run)
            .help("Time for the whole run, spread over the classes by their size")
            .conflicts(&["budget", "rounds"]),
        one("--rounds <N>", |it| &mut it.recipe.rounds, text(u64::from_str))
            .help("Rounds of counted work in place of time, for the same suite on every run")
            .conflicts(&["budget"]),
        one("--seed <N>", |it| &mut it.recipe.seed, text(u64::from_str))
            .help("The seed of all random choices")
            .recorded(|it| texts([it.seed])),
        one("--max-steps <N>", |it| &mut it.recipe.max_steps, text(NonZeroU64::from_str))
            .help("The instructions that one path may run")
            .recorded(|it| texts([it.machine().limits.steps])),
        many("--setup <CLASS#METHOD>", |it| &mut it.recipe.setups, text(str::parse))
            .help("A static factory of your own, such as a.b.Fixtures#account, that tests may call; repeatable")
            .recorded(|it| texts(&it.setups)),
    ]
}

#[rustfmt::skip]
fn own_tests() -> Vec<Flag> {
    vec![
        switch("--only-gaps", |it| &mut it.recipe.only_gaps)
            .help("Write tests only for the branches that your own tests miss, and the mutants that they let live")
            .recorded(|it| texts(it.only_gaps.then_some(true))),
        many("--tests <PATH>", |it| &mut it.input.tests, paths()).scope(Scope::Run)
            .help("The folders and jars with your compiled tests [default: the test sources of the build]"),
        many("--jacoco <FILE>", |it| &mut it.input.coverage_data, path()).scope(Scope::Run)
            .help("JaCoCo's execution data, for those of your tests that cannot run on the SJVM; repeatable \
                   [default: that of the build, if it is there]"),
    ]
}

#[rustfmt::skip]
fn steering() -> Vec<Flag> {
    vec![
        many("--assume <CONDITION>", |it| &mut it.recipe.guidance.assumptions, expression())
            .help("A Java condition on parameters and fields that every call meets; repeatable")
            .recorded(|it| texts(&it.guidance.assumptions)),
        switch("--ignore-annotations", |it| &mut it.recipe.guidance.ignores_annotations)
            .help("Also make calls that break @NotNull, @Min, @Size and their kin")
            .recorded(|it| texts(it.guidance.ignores_annotations.then_some(true))),
        many("--cover <GOAL>", |it| &mut it.recipe.guidance.goals, expression())
            .help("A line such as Account.java:42, or a condition such as \"result < 0\", to write a test for; \
                   repeatable")
            .recorded(|it| texts(&it.guidance.goals)),
    ]
}

#[rustfmt::skip]
fn exhaustive() -> Vec<Flag> {
    vec![
        switch("--exhaustive", |it| &mut it.recipe.exhaustive).requires("max-calls")
            .help("Explore everything up to --max-calls, with no time budget unless one is given")
            .recorded(|it| texts(it.exhaustive.then_some(true))),
        one("--max-calls <N>", |it| &mut it.recipe.max_calls, text(max_calls)).requires("exhaustive")
            .help("The calls after the receiver's constructor")
            .recorded(|it| texts(it.max_calls)),
        one("--prune <MODE>", |it| &mut it.recipe.prune, choice::<Pruning>()).requires("exhaustive")
            .help("Which states count as the same [default: symbolic]")
            .recorded(|it| texts(it.prune)),
        one("--values <VALUES>", |it| &mut it.recipe.values, expression::<Values>()).requires("exhaustive")
            .help("The inputs of --prune concrete: a list such as -1,0,7, or N for 0 to N-1 [default: 3]")
            .recorded(|it| texts(it.values.iter().map(|it| &it.text))),
    ]
}

#[rustfmt::skip]
fn measuring() -> Vec<Flag> {
    vec![
        switch("--stats", |it| &mut it.recipe.stats)
            .help("Print what each layer of the solver settled, and its time"),
        one("--dump-queries <DIR>", |it| &mut it.recipe.dump_queries, path())
            .help("Write each distinct solver query into this folder, as SMT-LIB"),
        many("--without <PART>", |it| &mut it.recipe.without, choice())
            .help("Switch a part of the search off; repeatable")
            .recorded(|it| texts(&it.without)),
    ]
}
