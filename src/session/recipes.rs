//! Settles what the flags leave open, from the project and from the suite that is there.

use std::time::Duration;

use engine::catalog::Mockito;
use program::Program;

use super::budget::Budget;
use super::error::{Error, Result};
use super::pipeline::Effort;
use super::settings::values::Mocks;
use super::settings::{FlagError, Recipe};
use crate::junit::{Assertions, Framework, Style, Tables};
use crate::project::suite_file::record::Record;

/// For a class without a suite.
pub fn for_new_suite(asked: &Recipe, habits: Style, program: &Program) -> Result<Recipe> {
    let mut recipe = asked.clone();
    recipe.follow(habits);
    require_libraries(recipe.style(), program)?;
    recipe.mocks = settle_mocks(&recipe, program)?;
    Ok(recipe)
}

/// What `check` asks for: the flags of a header, less those that a suite keeps anyway.
pub fn asked_by(record: &Record) -> Result<Recipe, FlagError> {
    let recipe = Recipe::from_header(&record.flags)?;
    Ok(Recipe {
        framework: None,
        assertions: None,
        tables: None,
        encoding: None,
        mocks: if recipe.mocks == Mocks::None {
            Mocks::None
        } else {
            Mocks::Auto
        },
        ..recipe
    })
}

/// A suite keeps its flags, unless others are given or a library is gone.
pub fn for_suite(
    asked: &Recipe,
    habits: Style,
    program: &Program,
    (record, then): (&Record, &Recipe),
) -> Result<(Recipe, Effort)> {
    let has = |class: &str| program.resource(&format!("{class}.class")).is_some();
    let (mut style, has_junit5) = (then.style(), has(Framework::Junit5.test_annotation()));
    if !has(style.framework.test_annotation()) && has(habits.framework.test_annotation()) {
        style = habits;
    }
    if !has("org/assertj/core/api/Assertions") {
        style.assertions = Assertions::Framework;
    }
    if has_junit5 && !has("org/junit/jupiter/params/ParameterizedTest") {
        style.tables = Tables::None;
    }
    let mut recipe = for_new_suite(asked, style, program)?;
    carry_over(&mut recipe, then);
    let effort = effort(&recipe, then, record);
    Ok((recipe, effort))
}

/// Those that choose a part of the work, such as `--method` and `--cover`, hold for one run only.
fn carry_over(recipe: &mut Recipe, then: &Recipe) {
    fn or<T: Clone>(given: &mut Vec<T>, then: &[T]) {
        if given.is_empty() {
            given.extend_from_slice(then);
        }
    }
    if recipe.seed == 0 {
        recipe.seed = then.seed;
    }
    or(&mut recipe.criteria, &then.criteria);
    or(&mut recipe.setups, &then.setups);
    or(&mut recipe.without, &then.without);
    or(&mut recipe.guidance.assumptions, &then.guidance.assumptions);
    recipe.guidance.ignores_annotations |= then.guidance.ignores_annotations;
    recipe.only_gaps |= then.only_gaps;
    recipe.max_steps = recipe.max_steps.or(then.max_steps);
}

fn effort(now: &Recipe, then: &Recipe, record: &Record) -> Effort {
    let preconditions = |it: &Recipe| {
        (
            it.guidance.assumptions.clone(),
            it.guidance.ignores_annotations,
        )
    };
    let loses_mocks = then.mocks == Mocks::Mockito && now.mocks != Mocks::Mockito;
    if now.style() != then.style() || loses_mocks || preconditions(now) != preconditions(then) {
        return Effort::Anew;
    }
    // Format 1 is also from before there were mocks, and an upgrade alone asks for nothing.
    let is_compared = |it: &String| {
        let is_new_flag = record.class_hash.is_some() && it.starts_with("--mocks");
        !it.starts_with("--method") && !is_new_flag
    };
    let flags = |it: &Recipe| Vec::from_iter(it.to_header().into_iter().filter(is_compared));
    let has_more_methods = !then.methods.is_empty()
        && (now.methods.is_empty() || now.methods.iter().any(|it| !then.methods.contains(it)));
    match flags(now) != flags(then) || has_more_methods || has_larger_budget(now, record) {
        true => Effort::Whole,
        false => Effort::Changes,
    }
}

/// As a header has it.
pub fn budget_of(recipe: &Recipe) -> String {
    match recipe.budget() {
        Budget::Rounds(rounds) => rounds.to_string(),
        Budget::Time(time) if time.subsec_millis() == 0 => format!("{}s", time.as_secs()),
        Budget::Time(time) => format!("{}ms", time.as_millis()),
    }
}

/// Only one that was asked for counts.
fn has_larger_budget(now: &Recipe, record: &Record) -> bool {
    let Some(then) = &record.budget else {
        return false;
    };
    let time = humantime::parse_duration(then)
        .ok()
        .filter(|_| then.ends_with('s'));
    match (now.rounds, now.time) {
        (Some(rounds), _) => rounds > then.parse().unwrap_or(record.rounds),
        (None, Some(now)) => time.is_none_or(|then| now >= then + Duration::from_millis(1)),
        (None, None) => false,
    }
}

/// Suites are checked against the project's own TestNG and AssertJ, whose overloads differ by release.
fn require_libraries(style: Style, program: &Program) -> Result<()> {
    let has = |class, name: &str| {
        (program.load(class)).is_ok_and(|it| program.methods_of(it).any(|it| it.name == name))
    };
    if style.framework == Framework::Testng && !has("org/testng/Assert", "expectThrows") {
        return Err(Error::NoLibrary("--framework testng", "TestNG 6.10"));
    }
    if style.assertions == Assertions::Assertj
        && !has("org/assertj/core/api/Assertions", "assertThatCode")
    {
        return Err(Error::NoLibrary("--assertions assertj", "AssertJ 3.7"));
    }
    Ok(())
}

/// No search of all sequences could cover all that a mock may answer.
fn settle_mocks(recipe: &Recipe, program: &Program) -> Result<Mocks> {
    Ok(match (recipe.mocks, Mockito::find(program)) {
        (Mocks::Mockito, None) => return Err(Error::NoMockito),
        (Mocks::Auto | Mocks::Mockito, Some(_)) if !recipe.exhaustive => Mocks::Mockito,
        (Mocks::Auto, None) => Mocks::Auto,
        _ => Mocks::None,
    })
}
