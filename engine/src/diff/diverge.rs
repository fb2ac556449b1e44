//! Solves for arguments on which two versions go different ways, or compute different values.

use rustc_hash::FxHashSet;
use solver::{Answer, Effort, Sort, TermId};

use super::contrast::results;
use crate::harness::case::Case;
use crate::harness::runner::{Mode, Runner};
use crate::harness::shape::Shaper;
use crate::paths::explorer::ask;
use crate::search::task::Task;

const ALLOWANCE: u64 = 100_000;
/// Of each kind, for one case.
const MAX_QUERIES: usize = 4;

/// Takes a case that both versions run alike, as the task's and as the `other` runner's.
pub fn inputs(task: &mut Task, other: &mut Runner, (case, its): (&Case, &Case)) -> Vec<Case> {
    task.runner.run_within(case, Mode::Symbolic, ALLOWANCE);
    other.run_within(its, Mode::Symbolic, ALLOWANCE);
    // The variables are the literals of the steps that ran, in order.
    if other.vm.terms.variable_count() != task.runner.vm.terms.variable_count() {
        return Vec::new();
    }
    let (own_values, its_values) = paired_values(task.runner, other);
    let (vm, its_vm) = (&mut task.runner.vm, &other.vm);
    let variables = vm.terms.variables();
    let its_path = its_vm
        .terms
        .copy_into(&its_vm.trace.path, &mut vm.terms, &variables);
    let its_values = its_vm
        .terms
        .copy_into(&its_values, &mut vm.terms, &variables);
    let own_path = vm.trace.path.clone();
    let (is_own, is_its) = (
        FxHashSet::from_iter(own_path.clone()),
        FxHashSet::from_iter(its_path.clone()),
    );
    let rng = &mut task.composer.rng;

    // Each is a path and a goal, and then a shorter path to try if that has no answer.
    let mut queries: Vec<(Vec<Vec<TermId>>, TermId)> = Vec::new();
    let mut turns =
        Vec::from_iter((0..its_path.len()).filter(|&it| !is_own.contains(&its_path[it])));
    // The first place where they part is the likeliest to be the change itself.
    (turns.split_first_mut().into_iter()).for_each(|it| rng.shuffle(it.1));
    let first_own = own_path.iter().copied().find(|it| !is_its.contains(it));
    for at in turns.into_iter().take(MAX_QUERIES) {
        let whole = [&own_path[..], &its_path[..at]].concat();
        let near = Vec::from_iter(its_path[..at].iter().copied().chain(first_own));
        queries.push((vec![whole, near], vm.terms.not(its_path[at])));
    }
    let mut values = Vec::from_iter(own_values.into_iter().zip(its_values));
    values.retain(|&(a, b)| {
        a != b && vm.terms.sort(a) == vm.terms.sort(b) && vm.terms.sort(a) != Sort::Bool
    });
    rng.shuffle(&mut values);
    for (a, b) in values.into_iter().take(MAX_QUERIES) {
        queries.push((
            vec![[&own_path[..], &its_path].concat()],
            vm.terms.differ(a, b),
        ));
    }

    let mut solved = Vec::new();
    for (paths, goal) in queries {
        let effort = if task.composer.percent(30) {
            Effort::Normal
        } else {
            Effort::Quick
        };
        let model = paths.iter().find_map(|path| {
            let efforts = task.has_work_left().then_some(effort);
            match ask(&mut task.solver, efforts, &task.runner.vm.terms, path, goal) {
                Answer::Model(model) => Some(model),
                Answer::Infeasible | Answer::Unknown => None,
            }
        });
        let changed = model.map(|it| case.solved(task.runner.catalog, &task.runner.inputs, &it));
        solved.extend(changed.filter(|it| it != case));
    }
    solved
}

/// The numbers in the whole state if that has one shape in both, or else in the last result.
fn paired_values(own: &mut Runner, other: &mut Runner) -> (Vec<TermId>, Vec<TermId>) {
    let last = own.executed().len().saturating_sub(1);
    let paired = [0, last].into_iter().find_map(|from| {
        let capture = |runner: &mut Runner| {
            let (mut shaper, base, roots) = (
                Shaper::portable(true),
                runner.before(0).heap,
                results(runner, from),
            );
            (
                shaper.capture_values(&mut runner.vm, base, roots, from == 0),
                shaper.slots,
            )
        };
        let (a, b) = (capture(own), capture(other));
        (a.0 == b.0).then_some((a.1, b.1))
    });
    paired.unwrap_or_default()
}
