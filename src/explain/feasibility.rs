//! Proves that no call meets an assumption or a goal, by running out of paths.

use engine::conditions::{Problem, Time};
use engine::harness::Subject;
use engine::harness::steering::{Assumptions, Goal, Guidance, UserGoal};
use program::{ClassId, Insn, Kind, MethodId, Program};
use sjvm::{Formula, Moment, Probe, Vm, WatchPlan};
use solver::{Cache, Config, Deadline, Solver};

use super::inputs::Place;
use super::purity::{is_plain_formula, is_self_contained};
use super::request::{MethodRequest, chosen_methods, signature};
use super::state::State;
use super::summary::{Bound, counted};
use super::walk::{Bounds, Leaf, Task, Walk};
use super::{machine, messages};

/// A proof comes before the search, so it must not take long.
const BRIEF: Bounds = Bounds {
    paths: 200,
    length: 16,
    work: 40_000_000,
};

/// The number of paths, if none of them is wanted and there are no others.
fn exhaust(
    vm: &mut Vm,
    state: &State,
    task: Task,
    deadline: Deadline,
    is_wanted: impl Fn(&mut Vm, &Leaf) -> bool,
) -> Option<usize> {
    let (config, cache) = (Config::default(), Cache::default());
    let mut walk = Walk::new(
        vm,
        state,
        task,
        BRIEF,
        Solver::new(&config, &cache).until(deadline),
    );
    let (mut paths, mut is_found) = (0, false);
    while !is_found && let Some(leaf) = walk.next() {
        is_found = is_wanted(walk.vm, &leaf);
        paths += 1;
    }
    // An object that stands for others matters only to a condition that looks at it.
    let looks = |it: &Formula| {
        it.any(&|it| {
            matches!(
                it,
                Formula::Call(..)
                    | Formula::Is(..)
                    | Formula::Field(Some(_), _)
                    | Formula::Length(_)
                    | Formula::Element(..)
                    | Formula::Cast(..)
            ) || matches!(it, Formula::Compare(_, Kind::Reference, both)
                if !both.iter().any(|it| matches!(it, Formula::Constant(_))))
        })
    };
    let is_blind = !task.calls && !task.precondition.iter().any(looks);
    let is_input = |place| state.inputs.iter().any(|it| it.place == place);
    let is_any_unmade =
        (state.stand_ins.iter()).any(|it| matches!(it.0, Place::Value(_)) && !is_input(it.0));
    let mut cuts = walk.finish();
    cuts.retain(|it| !(is_blind && it.bound == Bound::FixedObject && !is_any_unmade));
    (!is_found && cuts.is_empty()).then_some(paths)
}

/// The message for assumptions that no input meets. It points at the part that makes it so.
pub(super) fn contradiction(vm: &mut Vm, asked: &MethodRequest, state: &State) -> Option<String> {
    let conjuncts = &asked.precondition.conjuncts;
    let mut is_empty = |precondition: &[Formula]| {
        let task = Task {
            calls: false,
            ..Task::calling(asked.method, precondition)
        };
        exhaust(vm, state, task, Deadline::NEVER, |_, _| true).is_some()
    };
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
            && let Ok(state) = State::built(&mut vm, &asked)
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

/// Why no test can meet a goal, if that can be proved.
pub fn refutation(subject: &Subject, goal: &UserGoal, deadline: Deadline) -> Option<String> {
    let (program, nest) = (subject.program, &subject.catalog.nest);
    let mut methods: indexmap::IndexSet<MethodId> = goal.places.iter().map(|it| it.0).collect();
    methods.extend(goal.conditions.iter().map(|it| it.0));
    let (mut paths, mut is_assuming) = (0, false);
    for method in methods {
        let condition = goal
            .conditions
            .iter()
            .find(|it| it.0 == method)
            .map(|it| &it.1);
        let mut asked = MethodRequest::new(program, method, &subject.steering.assumptions);
        // Assumptions bind the calls that a test makes, and not those that the class makes.
        if condition.is_none() && !is_only_called_by_tests(subject, method) {
            asked.precondition = Default::default();
        }
        let mut formulas = asked.precondition.conjuncts.iter().chain(condition);
        (is_self_contained(program, nest, method)
            && formulas.all(|it| is_plain_formula(program, nest, it)))
        .then_some(())?;
        (program.method(method).name != "<clinit>").then_some(())?;
        let mut plan = messages::plan(program, method);
        plan.outcomes = 1;
        for &(_, insn) in goal.places.iter().filter(|it| it.0 == method) {
            let probes = &mut plan.methods.entry(method).or_default().probes;
            probes
                .entry((insn, Moment::Before))
                .or_default()
                .push(Probe::Hit(0));
        }
        let mut vm = machine(program, &plan).ok()?;
        let state = State::built(&mut vm, &asked).ok()?;
        let task = Task {
            goal: condition.map(std::slice::from_ref),
            ..Task::calling(method, &asked.precondition.conjuncts)
        };
        // A condition may look at a message, whose text is only that of the example.
        let reads_text = condition.is_some_and(|it| it.any(&|it| matches!(it, Formula::Call(..))));
        paths += exhaust(&mut vm, &state, task, deadline, |vm, leaf| {
            leaf.meets_goal
                || vm.coverage.drain().count() > 0
                || (reads_text && vm.messages().are_loose)
        })?;
        is_assuming |= !asked.precondition.conjuncts.is_empty();
    }
    let scope = if is_assuming {
        " that the assumptions allow"
    } else {
        ""
    };
    Some(format!(
        "it is infeasible: no input{scope} meets it ({}, all explored)",
        counted(paths, "path")
    ))
}

fn is_only_called_by_tests(subject: &Subject, method: MethodId) -> bool {
    let (program, catalog) = (subject.program, &subject.catalog);
    let name = &program.method(method).name;
    let watched = subject.goals.plan.methods.keys().copied();
    let called = catalog.invokables.iter().filter_map(|it| it.method());
    let on_class_path = |&it: &MethodId| program.class(program.method(it).class).is_on_class_path();
    let bodies = watched
        .chain(called)
        .filter(on_class_path)
        .filter_map(|it| program.code(it).ok()?);
    let is_target = catalog
        .targets()
        .any(|it| catalog.invokable(it).method() == Some(method));
    is_target
        && !bodies.flat_map(|it| &it.insns).any(|insn| match insn {
            Insn::Invoke { method, .. } => method.name == *name,
            Insn::InvokeDynamic { site, .. } => {
                matches!(site.lambda_target(), Some(program::Handle::Method(_, it) | program::Handle::Constructor(it)) if it.name == *name)
            }
            _ => false,
        })
}
