//! Builds a graph of mocks and beans lazily: runs with an empty one, sees which answer or field the
//! path reads, and supplies that.

use itertools::Itertools;
use sjvm::OutcomeId;
use solver::{Answer, Effort};

use super::parents::{parent_of, with_new_call};
use crate::catalog::{Action, Catalog, InvokableId, Reply};
use crate::harness::Subject;
use crate::harness::case::{Arg, Case, Step};
use crate::harness::keys::{self, Key};
use crate::harness::runner::End;
use crate::paths::explorer::Scenario;
use crate::search::Options;
use crate::search::archive::Novelty;
use crate::search::compose::{Composer, MAX_NESTING, MAX_STEPS};
use crate::search::strategy::Strategy;
use crate::search::task::{State, SymbolicCase, Task};
use crate::search::wants::{self, Owner, Want};

/// How many changes are tried from one start, unless they keep paying.
const TRIES: usize = 32;
/// How many supplies in a row may go into getting one change through.
const REPAIRS: usize = 12;
/// Of the changes that miss the goal's branch, this many in a hundred go to the solver.
const SOLVED: u8 = 20;

pub struct Supply {
    share: f64,
}

impl<'p> Strategy<'p> for Supply {
    type Job = ();

    fn new(subject: &Subject, options: &Options) -> Option<Self> {
        let catalog = &subject.catalog;
        let has_mocks = catalog.types.iter().any(|it| it.mock.is_some());
        let share = if has_mocks { 0.6 } else { 0.05 };
        (options.depth && !catalog.suppliers.is_empty()).then_some(Self { share })
    }

    fn share(&self) -> f64 {
        self.share
    }

    fn plan(&mut self, _: State, tasks: usize) -> Vec<()> {
        vec![(); tasks]
    }

    fn run(&self, (): &mut (), task: &mut Task<'_, 'p>) {
        task.runner.resume(0);
        task.runner.vm.heap.log_reads(true);
        while task.next_turn() {
            walk(task);
        }
        task.runner.vm.heap.log_reads(false);
    }
}

/// Changes a case at random, and keeps each change that gets through and stays near the goal.
fn walk(task: &mut Task) {
    let start = task.start();
    let mut aim = task.aim(start.goal);
    let (mut parent, spent) = parent_of(&start);
    task.try_variant(&parent, spent);
    if !start.goal.is_some_and(|it| is_near(task, it)) && task.composer.percent(80) {
        let keeps_objects = task.composer.percent(50);
        parent = with_new_call(task, &parent, &aim, keeps_objects);
    }
    let (mut case, mut was_near, mut tries) = (parent.clone(), false, 0);
    while tries < TRIES && task.has_work_left() {
        let (mut novelty, mut has_returned) = get_through(task, &mut case, spent);
        let missed = (start.goal).filter(|&it| !task.claims.is_covered(it) && is_near(task, it));
        if let Some(goal) =
            missed.filter(|_| task.state.options.solver && task.composer.percent(SOLVED))
        {
            solve_for(task, &mut case, goal);
            let solved = get_through(task, &mut case, spent);
            (novelty, has_returned) = (novelty.max(solved.0), solved.1);
        }
        if start.goal.is_some_and(|it| task.claims.is_covered(it)) && novelty == Novelty::None {
            return;
        }
        let is_near = start.goal.is_some_and(|it| is_near(task, it));
        let has_run = task.runner.executed().len() == case.len();
        let is_kept =
            has_run && (is_near || !was_near) && (has_returned || task.composer.percent(40));
        tries = if novelty >= Novelty::Guide {
            0
        } else {
            tries + 1
        };
        if is_kept || (has_run && novelty >= Novelty::Guide) {
            (parent, was_near) = (case, is_near);
        } else {
            task.try_variant(&parent, spent);
        }
        case = parent.clone();
        let wants = wants::of_run(task.runner, &case);
        let want = choose(&mut task.composer, &wants).filter(|_| task.composer.percent(80));
        if want
            .and_then(|it| supply(task, &mut case, it, false))
            .is_none()
        {
            case = task.variant(&parent, &mut aim);
        }
    }
}

/// A new answer makes a branch depend on an input, but gets no nearer to it. So the archive would not
/// keep the case for the solver.
fn solve_for(task: &mut Task, case: &mut Case, goal: OutcomeId) -> Option<()> {
    let allowance = 1000 + 2 * task.runner.executed().last()?.spent;
    let mut scenario = SymbolicCase { task, allowance };
    scenario.run(case);
    let forks = &scenario.task.runner.vm.trace.forks;
    let fork = *forks.iter().find(|it| it.outcome == Some(goal))?;
    let Answer::Model(model) = scenario.ask(Effort::Quick, &fork, None) else {
        return None;
    };
    *case = scenario.solved(case, &model);
    Some(())
}

/// Whether the last run got to the goal's branch.
fn is_near(task: &Task, goal: OutcomeId) -> bool {
    let mut tallies = (0..task.runner.executed().len()).flat_map(|it| task.runner.tallies(it));
    tallies.any(|it| it.0 == goal)
}

/// Mostly one that was never supplied, and the later ones more often.
fn choose<'w, 'p>(composer: &mut Composer, wants: &'w [Want<'p>]) -> Option<&'w Want<'p>> {
    let only_open = composer.percent(70) && wants.iter().any(Want::is_fresh);
    let choices = wants
        .iter()
        .filter(|it| it.is_fresh() || !only_open)
        .collect_vec();
    let mut draw = || composer.rng.usize(..choices.len().max(1));
    choices.get(draw().min(draw())).copied()
}

/// Runs a case, and while it fails supplies what it last lacked. Says whether it returned.
fn get_through(task: &mut Task, case: &mut Case, spent: u64) -> (Novelty, bool) {
    let mut best = Novelty::None;
    for repairs in 0..=REPAIRS {
        case.drop_unused(task.runner.catalog);
        let (novelty, end) = task.try_variant(case, spent);
        best = best.max(novelty);
        let failed = match end {
            // What is new is worth the same test with its environment fixed.
            End::Returned
                if best >= Novelty::Guide
                    && repairs < REPAIRS
                    && fix_environment(task, case).is_some() =>
            {
                continue;
            }
            End::Returned => return (best, true),
            End::Threw(..) => task.runner.executed().len() - 1,
            End::Invalid | End::Ended(_) => task.runner.executed().len(),
        };
        let mut repaired = case.clone();
        if repairs == REPAIRS || repair(task, &mut repaired, failed, &end).is_none() {
            break;
        }
        *case = repaired;
    }
    (best, false)
}

fn fix_environment(task: &mut Task, case: &mut Case) -> Option<()> {
    (task.runner.unfixed_readings(case.len()) > 0).then_some(())?;
    let (wants, mut fixed) = (wants::of_run(task.runner, case), case.clone());
    supply(task, &mut fixed, wants.first()?, true)?;
    *case = fixed;
    Some(())
}

fn repair(task: &mut Task, case: &mut Case, failed: usize, end: &End) -> Option<()> {
    let thrown = match end {
        End::Threw(it, _) => Some(task.runner.vm.heap.class_of(*it)),
        End::Ended(_) if throw_earlier(task, case, failed).is_some() => return Some(()),
        End::Ended(_) if !task.runner.ended_behind.is_empty() && task.composer.percent(85) => {
            return open_scope(task, case, failed);
        }
        End::Ended(_) => None,
        End::Invalid | End::Returned => return None,
    };
    let program = task.runner.vm.program;
    let is = |name| thrown.is_some_and(|it| program.extends(it, name));
    let is_null_pointer = is("java/lang/NullPointerException");
    let mut wants = wants::of_run(task.runner, case);
    wants.retain(|it| it.reader == failed);
    match thrown {
        // Only a mock in its place helps against what ends a path.
        None => wants.retain(|it| matches!(it.owner, Owner::Scope(_))),
        _ if is("java/lang/ClassCastException") => {
            wants.retain(|it| !it.is_open && it.is_reference)
        }
        _ => wants.retain(|it| it.is_open && (it.is_reference || !is_null_pointer)),
    }
    let skipped = [0, 0, 0, 0, 0, 1, 1, 2][task.composer.rng.usize(..8)];
    match wants.get(skipped).or(wants.first()) {
        Some(want) if task.composer.percent(90) => supply(task, case, want, true),
        _ if is_null_pointer && task.composer.percent(70) => {
            fill_null(&mut task.composer, case, failed)
        }
        _ => mock_real_object(&mut task.composer, case, failed),
    }
}

/// Now and then has a mock throw, which may take the path into a handler and past what ended it.
fn throw_earlier(task: &mut Task, case: &mut Case, failed: usize) -> Option<()> {
    let catalog = task.runner.catalog;
    task.composer.percent(25).then_some(())?;
    let wants = wants::of_run(task.runner, case).into_iter();
    let want = wants.filter(|it| it.reader == failed).find_map(|want| {
        let at = want.suppliers.iter().position(|&it| throws(catalog, it))?;
        let suppliers = &want.suppliers[at..=at];
        Some(Want { suppliers, ..want })
    })?;
    supply(task, case, &want, false)
}

fn throws(catalog: &Catalog, call: InvokableId) -> bool {
    (catalog.invokable(call).stubbing()).is_some_and(|it| it.reply == Reply::Exception)
}

/// Mocks the static method or the new object in which the path ended, mostly the outermost.
fn open_scope(task: &mut Task, case: &mut Case, failed: usize) -> Option<()> {
    let (catalog, mocks) = (task.runner.catalog, &task.runner.ended_behind);
    let inner = task
        .composer
        .pick(mocks)
        .filter(|_| task.composer.percent(15));
    let mock = inner.unwrap_or(mocks[0]);
    // Any earlier step may have made the object.
    let is_static = task.runner.vm.program.class(mock).is_static_mock();
    let mut at = if is_static { failed } else { 0 };
    task.composer
        .call(case, &mut at, catalog.scope_of(mock)?, None, 0)
        .map(drop)
}

/// Passes an object for one of the nulls up to a step.
fn fill_null(composer: &mut Composer, case: &mut Case, last: usize) -> Option<()> {
    let places = (0..=last).flat_map(|at| {
        let (step, invokable) = (&case.steps[at], case.invokable(composer.catalog, at));
        let nulls = step.args.iter().positions(|it| *it == Arg::Null);
        nulls
            .filter(|&it| !invokable.is_key(it))
            .map(move |it| (at, it))
    });
    let (mut at, position) = composer.pick(&places.collect_vec())?;
    let call = case.steps[at].call;
    let arg = composer.argument_of(case, &mut at, call, position, MAX_NESTING)?;
    case.steps[at].args[position] = arg;
    Some(())
}

/// Passes a mock for one of the real objects up to a step.
fn mock_real_object(composer: &mut Composer, case: &mut Case, last: usize) -> Option<()> {
    let catalog = composer.catalog;
    let places = case
        .steps
        .iter()
        .enumerate()
        .take(last + 1)
        .flat_map(|(at, step)| {
            let invokable = catalog.invokable(step.call);
            let passed = step
                .args
                .iter()
                .enumerate()
                .skip(invokable.has_receiver.into());
            let real =
                passed.filter(|it| it.1.result().is_some_and(|it| !case.is_mock(catalog, it)));
            real.filter(|it| !invokable.is_key(it.0))
                .filter_map(move |(position, _)| {
                    Some((
                        at,
                        position,
                        catalog.mock_for(invokable.parameter(position).ty)?,
                    ))
                })
        });
    let (at, position, call) = composer.pick(&places.collect_vec())?;
    (case.len() < MAX_STEPS).then_some(())?;
    case.insert(
        at,
        Step {
            call,
            args: Default::default(),
        },
    );
    case.steps[at + 1].args[position] = Arg::Result(at);
    Some(())
}

/// Adds a call that fills a want, before the step that read it. A repair throws nothing.
fn supply(task: &mut Task, case: &mut Case, want: &Want, is_repair: bool) -> Option<()> {
    let catalog = task.runner.catalog;
    let owner_call = match want.owner {
        Owner::Step(step) => case.steps[step].call,
        Owner::Scope(class) => catalog.scope_of(class)?,
        Owner::Collaborator(at) => catalog.find(&Action::Wired(Some(at)))?,
    };
    if want.suppliers.is_empty() && matches!(want.owner, Owner::Scope(_)) {
        return (task
            .composer
            .call(case, &mut { want.reader }, owner_call, None, 0))
        .map(drop);
    }
    let owner_type = catalog.invokable(owner_call).result?;
    let throws = |it: &InvokableId| throws(catalog, *it);
    let mut calls = want.suppliers.to_vec();
    calls.retain(|&it| {
        catalog
            .invokable(it)
            .receiver()
            .is_some_and(|it| catalog.fits(owner_type, it))
    });
    if is_repair || (!calls.iter().all(throws) && task.composer.percent(85)) {
        calls.retain(|it| !throws(it));
    }
    let constructor = match want.owner {
        Owner::Step(step) => task.runner.constructor_of(step),
        _ => None,
    };
    let (call, mut at) = (
        task.composer.pick(&calls)?,
        constructor.unwrap_or(want.reader),
    );
    let keys = choose_keys(task, (case, at), want, call, is_repair);
    let owner = match want.owner {
        Owner::Step(step) => step,
        _ => task.composer.call(case, &mut at, owner_call, None, 0)?,
    };
    let keys = keys
        .into_iter()
        .map(|it| it.into_arg(case, &mut at))
        .collect_vec();
    let step = task
        .composer
        .call(case, &mut at, call, Some(owner), MAX_NESTING)?;
    case.steps[step].args[1..=keys.len()].clone_from_slice(&keys);
    // What the new call overwrites at once is of no more use.
    let invokable = catalog.invokable(call);
    let is_adder = invokable
        .method()
        .is_some_and(|it| !task.runner.vm.program.method(it).name.starts_with("set"));
    let is_overwritten = |it: &Step| {
        let same_method = it.call == call
            || (invokable.stubbing().is_some() && want.suppliers.contains(&it.call));
        same_method && it.args[..=keys.len()] == case.steps[step].args[..=keys.len()]
    };
    if let Some(earlier) = case.steps[..step]
        .iter()
        .rposition(is_overwritten)
        .filter(|_| !is_adder)
    {
        case.remove_if_unused(earlier);
    }
    Some(())
}

/// Any arguments will do, unless the code passes different ones.
fn choose_keys(
    task: &mut Task,
    place: (&Case, usize),
    want: &Want,
    call: InvokableId,
    is_repair: bool,
) -> Vec<Key> {
    const MAX_CALLS: usize = 8;
    let latest = want.calls.iter().rev().take(MAX_CALLS);
    let all = latest.map(|it| keys::of_call(task.runner, place, call, &it.arguments));
    let all = all.collect_vec();
    let chosen = if is_repair {
        0
    } else {
        task.composer.rng.usize(..all.len().max(1))
    };
    let is_keyed = task.composer.percent(85);
    let keys = all.get(chosen).into_iter().flatten().enumerate();
    let tells_apart = |at: usize, key: &Key| is_keyed && all.iter().any(|it| it[at] != *key);
    keys.map(|(at, it)| {
        if tells_apart(at, it) {
            it.clone()
        } else {
            Key::ANY
        }
    })
    .collect()
}
