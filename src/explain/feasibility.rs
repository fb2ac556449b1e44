//! Says why a user's assumption or goal cannot be used, before any search starts.

use engine::conditions::{Problem, Time};
use engine::harness::steering::{Assumptions, Goal, Guidance};
use engine::paths::method::machine;
use engine::paths::method::state::State;
use engine::paths::proof::{is_contradictory, is_plain_formula};
use program::{ClassId, Program};
use sjvm::{Formula, Vm, WatchPlan};

use super::request::{MethodRequest, chosen_methods, signature};

/// The message for assumptions that no input meets. It points at the part that makes it so.
pub(super) fn contradiction(vm: &mut Vm, asked: &MethodRequest, state: &State) -> Option<String> {
    let conjuncts = &asked.precondition.conjuncts;
    let mut is_empty = |it: &[Formula]| is_contradictory(vm, state, asked.method, it);
    is_empty(conjuncts).then_some(())?;
    let last = (0..conjuncts.len()).find(|&last| is_empty(&conjuncts[..=last]))?;
    let is_alone = is_empty(&conjuncts[last..=last]);
    let method = signature(vm.program, asked.method);
    let Some((assumption, span)) = &asked.precondition.origins[last] else {
        return Some(format!("no arguments meet the annotations of {method}"));
    };
    let company = match (is_alone, asked.precondition.origins[..last].contains(&None)) {
        (true, _) => "",
        (false, true) => " together with the annotations and what is assumed before it",
        (false, false) => " together with what is assumed before it",
    };
    let is_given = !asked.fixed.is_empty() || !asked.setups.is_empty();
    let state = if is_given {
        ", given --fix and --setup"
    } else {
        ""
    };
    let message = format!("this cannot hold{company}, in {method}{state}");
    Some(asked.assumptions[*assumption].describe(&Problem::at(span, message)))
}

/// Fails on an assumption or a goal that suits none of the methods, or plainly cannot hold.
pub fn check(
    program: &Program,
    classes: &[ClassId],
    names: &[String],
    guidance: &Guidance,
) -> Result<(), String> {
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
            line if line.places(program, &nest).is_empty() => {
                return Err(no_such_line(program, &nest, text, line));
            }
            Goal::Line(..) => {}
        }
    }
    let assumptions = Assumptions::parse(guidance)?;
    let mut guarded = indexmap::IndexSet::new();
    for assumption in &assumptions.expressions {
        guarded.extend(assumption.suited(program, &methods, Time::BeforeCall)?);
    }
    let plan = WatchPlan::default();
    let mut vm = machine(program, &plan)?;
    for asked in guarded
        .into_iter()
        .map(|it| MethodRequest::new(program, it, &assumptions))
    {
        let is_plain = |it: &Formula| is_plain_formula(program, &nest, it);
        if asked.precondition.conjuncts.iter().all(is_plain)
            && let Ok(state) = super::state::of(&mut vm, &asked, None)
        {
            contradiction(&mut vm, &asked, &state).map_or(Ok(()), Err)?;
        }
    }
    Ok(())
}

fn no_such_line(program: &Program, nest: &[ClassId], text: &str, goal: Goal) -> String {
    const NEAR: u32 = 20;
    let Goal::Line(file, line) = goal else {
        return String::new();
    };
    let around = (1..=NEAR).flat_map(|gap| [line.saturating_add(gap), line.saturating_sub(gap)]);
    let mut with_code = around.filter(|&it| {
        !Goal::Line(file.clone(), it)
            .places(program, nest)
            .is_empty()
    });
    let hint = match with_code.next() {
        Some(nearest) => format!("the nearest line with code is {nearest}"),
        None => "check the name, and that the class was compiled with line numbers".into(),
    };
    format!("--cover {text}: the chosen classes have no code on this line; {hint}")
}
