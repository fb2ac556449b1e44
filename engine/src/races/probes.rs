//! The calls that may show the state which a scenario has left.

use itertools::Itertools;
use program::is_listed;

use super::operations::Promise;
use super::stage::Stage;
use crate::catalog::InvokableId;
use crate::harness::case::{Arg, Step};

const MAX_PROBES: usize = 64;
const MAX_VALUES: usize = 4;
/// A call that changes the state may take this many to get to what is wrong, as `poll` does.
const REPEATS: usize = 4;

/// Each is tried by itself. Those that only read come first.
pub fn of(stage: &Stage) -> Vec<Vec<Step>> {
    let (operations, before) = (stage.operations, &stage.scenario.before);
    let catalog = operations.catalog();
    let mut calls = Vec::from_iter(
        operations
            .lookers
            .iter()
            .filter(|&&it| !catalog.invokable(it).has_receiver)
            .map(|&it| (it, None)),
    );
    for (object, ty) in stage
        .objects()
        .filter_map(|it| Some((it, before.result_type(catalog, it)?)))
    {
        let is_passed = stage.scenario.calls().any(|it| it.uses(object));
        let is_getter = |it: &InvokableId| {
            let method = catalog
                .invokable(*it)
                .method()
                .map(|it| stage.runner.vm.program.method(it));
            let is_of_program = stage
                .runner
                .vm
                .program
                .class(catalog.ty(ty).class)
                .is_on_class_path();
            is_passed
                && is_of_program
                && method.is_some_and(|it| it.takes_receiver() && it.arguments.len() == 1)
        };
        let own = catalog.invokables.indices().filter(|&it| {
            let invokable = catalog.invokable(it);
            invokable.receiver().is_some_and(|it| catalog.fits(ty, it))
                && match operations.is_instance(ty) {
                    true => operations.lookers.contains(&it),
                    false => is_getter(&it),
                }
        });
        calls.extend(own.map(|it| (it, Some(object))));
    }
    // The order of a hash table is no part of its state.
    let is_telling = |call| {
        let method = operations.method(call);
        let is_unordered = match operations.promise(call) {
            Promise::Atomic => false,
            Promise::WeakRead => is_listed("toString toArray", &method.name),
            Promise::WeakWrite => true,
        };
        !method.descriptor.ends_with('V') && method.name != "hashCode" && !is_unordered
    };
    calls.retain(|it| is_telling(it.0));
    calls.sort_by_key(|it| {
        (
            operations.writes(it.0),
            catalog.invokable(it.0).parameters.len(),
        )
    });
    let steps = calls
        .into_iter()
        .flat_map(|(call, receiver)| steps(stage, call, receiver));
    let repeated = steps.map(|it| {
        vec![
            it.clone();
            if operations.writes(it.call) {
                REPEATS
            } else {
                1
            }
        ]
    });
    repeated.take(MAX_PROBES).collect()
}

/// Its first argument is each value that the scenario has passed.
fn steps(stage: &Stage, call: InvokableId, receiver: Option<usize>) -> Vec<Step> {
    let (catalog, before) = (stage.operations.catalog(), &stage.scenario.before);
    let passed = || {
        stage
            .scenario
            .calls()
            .chain(before.steps.iter().rev())
            .flat_map(|it| &it.args)
    };
    let choices = catalog
        .invokable(call)
        .parameters_after_receiver()
        .iter()
        .enumerate()
        .map(|(at, parameter)| {
            let fitting = passed().filter(|it| {
                **it != Arg::Null
                    && it.result().is_none_or(|it| Some(it) != receiver)
                    && before.fits(catalog, it, parameter.ty)
            });
            let plain = Some(Arg::plain_for(catalog, parameter.ty)).filter(|it| *it != Arg::Null);
            fitting
                .cloned()
                .chain(plain)
                .unique()
                .take(if at == 0 { MAX_VALUES } else { 1 })
                .collect_vec()
        });
    let step = |args: Vec<Arg>| Step {
        call,
        args: receiver.map(Arg::Result).into_iter().chain(args).collect(),
    };
    choices.multi_cartesian_product().map(step).collect()
}
