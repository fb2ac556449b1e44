//! Says why a user's assumption or goal cannot be used, before any search starts.

use engine::conditions::{Problem, Time};
use engine::harness::steering::{Assumptions, Goal, Guidance};
use engine::paths::method::classes::Heaps;
use engine::paths::method::machine;
use engine::paths::method::state::State;
use engine::paths::proof::{is_contradictory, is_plain_formula};
use program::{ClassId, Program};
use sjvm::{Formula, Vm, WatchPlan};

use super::error::{ExplainError, Result, bad_value};
use super::request::{MethodRequest, chosen_methods, signature};

/// The error for assumptions that no input meets. It points at the part that makes it so.
pub(super) fn contradiction(
    vm: &mut Vm,
    asked: &MethodRequest,
    state: &State,
) -> Option<ExplainError> {
    let conjuncts = &asked.precondition.conjuncts;
    let mut is_empty = |it: &[Formula]| is_contradictory(vm, state, asked.method, it);
    is_empty(conjuncts).then_some(())?;
    let last = (0..conjuncts.len()).find(|&last| is_empty(&conjuncts[..=last]))?;
    let is_alone = is_empty(&conjuncts[last..=last]);
    let method = signature(vm.program, asked.method);
    let Some((assumption, span)) = &asked.precondition.origins[last] else {
        return Some(ExplainError::Annotations(method));
    };
    let company = match (is_alone, asked.precondition.origins[..last].contains(&None)) {
        (true, _) => "",
        (false, true) => " together with the annotations and what is assumed before it",
        (false, false) => " together with what is assumed before it",
    };
    let state = match asked.fixed.is_empty() && asked.setups.is_empty() {
        true => "",
        false => ", given --fix and --setup",
    };
    let message = format!("this cannot hold{company}, in {method}{state}");
    let problem = Problem::at(span, message);
    Some(asked.assumptions[*assumption].describe(&problem).into())
}

/// Fails on an assumption or a goal that suits none of the methods, or plainly cannot hold.
pub fn check(
    program: &Program,
    classes: &[ClassId],
    names: &[String],
    guidance: &Guidance,
) -> Result<()> {
    if guidance.assumptions.is_empty() && guidance.goals.is_empty() {
        return Ok(());
    }
    let mut methods = chosen_methods(program, classes, names);
    methods.retain(|&it| !program.method(it).flags.is_private());
    let nest: Vec<ClassId> = classes.iter().flat_map(|&it| program.nest(it)).collect();
    for text in &guidance.goals {
        match Goal::parse(text)? {
            Goal::Condition(condition) => {
                drop(condition.suited(program, &methods, Time::AfterCall)?)
            }
            Goal::Line(file, line) => {
                let places = |it| Goal::Line(file.clone(), it).places(program, &nest);
                check_line(text, line, |it| !places(it).is_empty())?;
            }
        }
    }
    let assumptions = Assumptions::parse(guidance)?;
    let mut guarded = indexmap::IndexSet::new();
    for assumption in &assumptions.expressions {
        guarded.extend(assumption.suited(program, &methods, Time::BeforeCall)?);
    }
    let plan = WatchPlan::default();
    let mut vm = machine(program, &plan)?;
    for method in guarded {
        let asked = MethodRequest::new(program, method, &assumptions);
        let is_plain = |it: &Formula| is_plain_formula(program, it);
        if asked.precondition.conjuncts.iter().all(is_plain)
            && let Ok(state) =
                super::state::of(&mut vm, &asked, Heaps::OfTests { has_mocks: true }, None)
        {
            contradiction(&mut vm, &asked, &state).map_or(Ok(()), Err)?;
        }
    }
    Ok(())
}

fn check_line(text: &str, line: u32, has_code: impl Fn(u32) -> bool) -> Result<()> {
    const NEAR: u32 = 20;
    if has_code(line) {
        return Ok(());
    }
    let mut near = (1..=NEAR).flat_map(|gap| [line.saturating_add(gap), line.saturating_sub(gap)]);
    let hint = match near.find(|&it| has_code(it)) {
        Some(nearest) => format!("the nearest line with code is {nearest}"),
        None => "check the name, and that the class was compiled with line numbers".into(),
    };
    let why = format!("the chosen classes have no code on this line; {hint}");
    Err(bad_value("--cover", text, why))
}
