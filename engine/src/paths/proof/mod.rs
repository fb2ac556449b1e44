//! Proves that nothing meets a goal or an assumption, by running out of paths or of values.

mod purity;

use indexmap::{IndexMap, IndexSet};
use program::analysis::def_use::Variable;
use program::analysis::ranges::Feasible;
use program::{Insn, Kind, MethodId};
use rustc_hash::FxHashMap;
use sjvm::{Formula, OutcomeId, Probe, Vm, WatchPlan};
use solver::{Answer, Cache, Config, Deadline, Effort, Solver};

use super::completeness::Cut;
use super::explorer::ask;
use super::method::classes::Heaps;
use super::method::inputs::Input;
use super::method::state::State;
use super::method::{Bounds, Invocation, Leaf, MethodCall, MethodPaths, machine, messages};
use crate::goals::{Criteria, OutcomeKind};
use crate::harness::Subject;
use crate::harness::steering::UserGoal;
pub use purity::is_plain_formula;
use purity::{Claim, is_self_contained};

/// For each of the user's few goals and assumptions.
const THOROUGH: Bounds = Bounds {
    paths: 200,
    length: 16,
    objects: 5,
    work: 40_000_000,
};
/// For each method that has open goals of a criterion.
const BRISK: Bounds = Bounds {
    paths: 400,
    length: 16,
    objects: 5,
    work: 2_000_000,
};
/// The instructions of one of those paths, and the work for a whole class: about that of a round.
const BRISK_STEPS: u64 = 20_000;
const CLASS_WORK: u64 = 12_000_000;

/// Those of the `open` goals that the class's own callers and invariants rule out.
pub(crate) fn ruled_out_by_nest(subject: &Subject, open: &[OutcomeId]) -> Vec<OutcomeId> {
    let find = || Feasible::in_nest_of(subject.program, subject.catalog.subject);
    let Some(feasible) = open.first().and_then(|_| find()) else {
        return Vec::new();
    };
    // The copies of a `finally` block share their outcomes.
    let mut is_feasible = FxHashMap::<OutcomeId, bool>::default();
    for (&method, watched) in &subject.goals.plan.methods {
        for (&at, &first) in &watched.branches {
            for (way, outcome) in (0..).zip(subject.goals.outcomes[first].siblings.iter()) {
                *is_feasible.entry(outcome).or_default() |= feasible.takes(method, at, way);
            }
        }
        for (&at, &outcome) in &watched.marks {
            *is_feasible.entry(outcome).or_default() |= feasible.reaches(method, at);
        }
    }
    let is_ruled_out = |it: &OutcomeId| {
        subject.goals.outcomes[*it].criteria != Criteria::NONE
            && is_feasible.get(it) == Some(&false)
    };
    open.iter().copied().filter(is_ruled_out).collect()
}

/// Those of the `open` goals of the criteria that no code can reach.
pub(crate) fn infeasible(
    subject: &Subject,
    config: &Config,
    deadline: Deadline,
    open: &[OutcomeId],
) -> Vec<OutcomeId> {
    let (program, outcomes) = (subject.program, &subject.goals.outcomes);
    let mut by_method: IndexMap<MethodId, Vec<OutcomeId>> = IndexMap::new();
    for &outcome in open.iter().filter(|&&it| lies_in_one_call(subject, it)) {
        let method = outcomes[outcome].method;
        by_method.entry(method).or_default().push(outcome);
    }
    by_method.retain(|&it, _| is_self_contained(program, it, Claim::NoCode));
    if by_method.is_empty() {
        return Vec::new();
    }
    let plan = plan(subject, by_method.keys().copied());
    let Ok(mut vm) = machine(program, &plan) else {
        return Vec::new();
    };
    (vm.settings.limits.steps, vm.initialiser_allowance) = (BRISK_STEPS, BRISK.work);
    let has_mocks = subject.catalog.mockito.is_some();
    let mut unreached: IndexSet<OutcomeId> = by_method.values().flatten().copied().collect();
    let (cache, mut work_left) = (Cache::default(), CLASS_WORK);
    for (at, (&method, own)) in by_method.iter().enumerate() {
        let work = BRISK.work.min(work_left / (by_method.len() - at) as u64);
        let has_time = !deadline.has_passed();
        let state =
            has_time.then(|| State::open(&mut vm, method, &[], Heaps::OfAnyCode { has_mocks }));
        let is_proved = state.flatten().is_some_and(|state| {
            let solver = Solver::new(config, &cache).until(deadline);
            let (invocation, bounds) = (Invocation::of(method, &[]), Bounds { work, ..BRISK });
            let mut paths = MethodPaths::new(&mut vm, &state, invocation, bounds, solver);
            let is_proved = exhaust(&mut paths, |call, _| {
                strike_reachable(subject, call, own, &mut unreached);
                call.work() > work || !own.iter().any(|it| unreached.contains(it))
            });
            work_left = work_left.saturating_sub(paths.call.work());
            paths.finish();
            is_proved
        });
        unreached.retain(|it| is_proved || !own.contains(it));
    }
    unreached.into_iter().collect()
}

/// A user's goal needs a test to see it met, and the definition of a field may lie in another call.
fn lies_in_one_call(subject: &Subject, outcome: OutcomeId) -> bool {
    let about = &subject.goals.outcomes[outcome];
    let watched = subject.goals.plan.methods.get(&about.method);
    let mut probes = watched.iter().flat_map(|it| it.probes.values().flatten());
    about.criteria != Criteria::NONE
        && !probes.any(|it| {
            matches!(it, Probe::Read { first, variable: Variable::Field(..), definitions }
                if (*first..*first + definitions.len() as u32).contains(&outcome))
        })
}

/// Removes what the last path has reached, and those of `own` that other inputs on it may reach.
fn strike_reachable(
    subject: &Subject,
    call: &mut MethodCall,
    own: &[OutcomeId],
    unreached: &mut IndexSet<OutcomeId>,
) {
    for (outcome, _) in call.vm.coverage.drain().filter(|it| it.1.hits > 0) {
        unreached.shift_remove(&outcome);
    }
    // For the other kinds, an aside says only what leads nearer.
    let is_exact = |it: OutcomeId| subject.goals.outcomes[it].kind == OutcomeKind::Operands;
    for at in 0..call.vm.trace.asides.len() {
        let (aside, has_work) = (call.vm.trace.asides[at], call.work() <= call.bounds.work);
        let (terms, path) = (&call.vm.terms, &call.vm.trace.path[..aside.position]);
        let efforts = has_work.then_some(Effort::Normal);
        if let Some(outcome) = aside.outcome
            && (is_exact(outcome) && own.contains(&outcome) && unreached.contains(&outcome))
            && ask(&mut call.solver, efforts, terms, path, aside.condition) != Answer::Infeasible
        {
            unreached.shift_remove(&outcome);
        }
    }
}

/// Why no test can meet a goal of the user's, if that can be proved.
pub fn refutation(subject: &Subject, goal: &UserGoal, deadline: Deadline) -> Option<String> {
    let (program, has_mocks) = (subject.program, subject.catalog.mockito.is_some());
    let mut methods: IndexSet<MethodId> = goal.places.iter().map(|it| it.0).collect();
    methods.extend(goal.conditions.iter().map(|it| it.0));
    let (config, cache) = Default::default();
    let (mut count, mut is_assuming) = (0, false);
    for method in methods {
        let condition = goal.conditions.iter().find(|it| it.0 == method);
        let condition = condition.map(|it| &it.1);
        // Assumptions bind the calls that a test makes, and not those that the class makes.
        let precondition = match condition.is_some() || is_only_called_by_tests(subject, method) {
            true => (subject.steering.assumptions.of(program, method, true)).conjuncts,
            false => Vec::new(),
        };
        let mut formulas = precondition.iter().chain(condition);
        (is_self_contained(program, method, Claim::NoTest)
            && formulas.all(|it| is_plain_formula(program, it)))
        .then_some(())?;
        let plan = plan(subject, [method]);
        let mut vm = machine(program, &plan).ok()?;
        let state = State::open(&mut vm, method, &precondition, Heaps::OfTests { has_mocks })?;
        let invocation = Invocation {
            goal: condition.map(std::slice::from_ref),
            ..Invocation::of(method, &precondition)
        };
        // A condition may look at a message, whose text is only that of the example.
        let reads_text = condition.is_some_and(|it| it.any(&|it| matches!(it, Formula::Call(..))));
        let solver = Solver::new(&config, &cache).until(deadline);
        let mut paths = MethodPaths::new(&mut vm, &state, invocation, THOROUGH, solver);
        exhaust(&mut paths, |call, leaf| {
            leaf.meets_goal
                || call.vm.coverage.drain().any(|it| it.0 == goal.outcome)
                || (reads_text && call.vm.messages().are_loose)
        })
        .then_some(())?;
        count += paths.completeness().paths;
        is_assuming |= !precondition.is_empty();
    }
    let scope = match is_assuming {
        true => " that the assumptions allow",
        false => "",
    };
    let plural = if count == 1 { "" } else { "s" };
    Some(format!(
        "it is infeasible: no input{scope} meets it ({count} path{plural}, all explored)"
    ))
}

/// Whether no input of a state meets a precondition.
pub fn is_contradictory(
    vm: &mut Vm,
    state: &State,
    method: MethodId,
    precondition: &[Formula],
) -> bool {
    let (config, cache) = Default::default();
    let invocation = Invocation {
        calls: false,
        ..Invocation::of(method, precondition)
    };
    let solver = Solver::new(&config, &cache);
    let mut paths = MethodPaths::new(vm, state, invocation, THOROUGH, solver);
    let is_met = paths.next().is_some();
    // An object that stands for others matters only to a condition that looks at it.
    let looks = |it: &Formula| match it {
        Formula::Call(..)
        | Formula::Is(..)
        | Formula::Field(Some(_), _)
        | Formula::Length(_)
        | Formula::Element(..)
        | Formula::Cast(..) => true,
        Formula::Compare(_, Kind::Reference, both) => {
            !both.iter().any(|it| matches!(it, Formula::Constant(_)))
        }
        _ => false,
    };
    let is_unmade = |it: &Input| it.form.classes().is_some_and(<[_]>::is_empty);
    let is_blind =
        !precondition.iter().any(|it| it.any(&looks)) && !state.inputs.iter().any(is_unmade);
    let mut cuts = paths.finish().cuts.into_keys();
    !is_met && cuts.all(|it| is_blind && matches!(it, Cut::StandIn(_)))
}

/// Whether the paths run out with none missing, and before it `gives_up` at one.
fn exhaust(
    paths: &mut MethodPaths,
    mut gives_up: impl FnMut(&mut MethodCall, &Leaf) -> bool,
) -> bool {
    while let Some(leaf) = paths.next() {
        if !paths.completeness().is_complete() || gives_up(&mut paths.call, &leaf) {
            return false;
        }
    }
    paths.completeness().is_complete()
}

/// Watches what the search does, and the messages of these methods.
fn plan(subject: &Subject, methods: impl IntoIterator<Item = MethodId>) -> WatchPlan {
    let mut plan = subject.goals.plan.clone();
    messages::watch(subject.program, methods, &mut plan);
    plan
}

fn is_only_called_by_tests(subject: &Subject, method: MethodId) -> bool {
    let (program, catalog) = (subject.program, &subject.catalog);
    let name = &program.method(method).name;
    let watched = subject.goals.plan.methods.keys().copied();
    let called = catalog.invokables.iter().filter_map(|it| it.method());
    let on_class_path = |&it: &MethodId| program.declaring_class(it).is_on_class_path();
    let bodies = watched
        .chain(called)
        .filter(on_class_path)
        .filter_map(|it| program.code(it).ok()?);
    let is_target = catalog
        .targets()
        .any(|it| catalog.invokable(it).method() == Some(method));
    is_target
        && (bodies.flat_map(|it| &it.insns).filter_map(Insn::callee)).all(|it| it.1.name != *name)
}
