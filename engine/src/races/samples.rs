//! Ways to call each operation, with the set-up that leads there. Scenarios are made of these.

use itertools::Itertools;
use program::OBJECT;
use sjvm::Ending;

use super::grafting::{self, Likeness};
use super::operations::Operations;
use super::scenario::Scenario;
use crate::catalog::InvokableId;
use crate::harness::case::{Arg, Case};
use crate::harness::runner::{End, Mode, Runner};
use crate::search::compose::Composer;

const TRIES: usize = 24;
const STEPS: u64 = 50_000;
/// Of the operations that may fill an object, so many come before each other one.
const FILLERS: usize = 4;
const EXAMPLES: usize = 3;

/// The two plainest cases that end in an operation. It may be one that waits, of which the search for
/// coverage keeps none.
pub fn plain(
    runner: &mut Runner,
    composer: &mut Composer,
    (operations, operation): (&Operations, InvokableId),
) -> Result<Vec<Case>, Ending> {
    let mut obstacle = None;
    let (program, catalog, mut found) = (runner.vm.program, runner.catalog, Vec::new());
    for _ in 0..TRIES {
        let mut case = Case::default();
        if composer
            .call(&mut case, &mut 0, operation, None, 3)
            .is_none()
            || !case.is_printable(program, catalog)
            || case.steps.iter().any(|it| operations.passes_itself(it))
        {
            continue;
        }
        let (end, last) = (
            runner.run_within(&case, Mode::Concrete, STEPS),
            case.len() - 1,
        );
        let flaw = match end {
            End::Returned => 0,
            End::Ended(it) if runner.executed().len() == last && it.is_endless_wait() => 0,
            End::Threw(..) if runner.executed().len() > last => 1,
            End::Ended(ending) => {
                obstacle.get_or_insert(ending);
                continue;
            }
            _ => continue,
        };
        let blanks = case.args().filter(|it| is_blank(it)).count();
        found.push(((flaw, blanks, case.weight(catalog)), case));
    }
    found.sort_by_key(|it| it.0);
    match obstacle.filter(|_| found.is_empty()) {
        Some(ending) => Err(ending),
        None => Ok(found.into_iter().map(|it| it.1).unique().take(2).collect()),
    }
}

/// Nothing comes of adding such a value.
fn is_blank(arg: &Arg) -> bool {
    matches!(arg, Arg::Null | Arg::Number(_, 0)) || matches!(arg, Arg::Text(it) if it.is_empty())
}

/// The same call with each text in a format that the class parses.
pub fn with_examples(operations: &Operations, case: &Case) -> Vec<Case> {
    let last = case.len() - 1;
    let position = case.steps[last]
        .args
        .iter()
        .position(|it| matches!(it, Arg::Text(_)));
    let examples = operations
        .subject
        .constants
        .examples
        .iter()
        .filter(|it| !it.contains('$'));
    let with = |example: &String| {
        let mut case = case.clone();
        case.steps[last].args[position?] = Arg::Text(example.encode_utf16().collect());
        Some(case)
    };
    examples.take(EXAMPLES).filter_map(with).collect()
}

/// The same call with a second instance as its argument, if it takes one.
pub fn with_twin(operations: &Operations, case: &Case) -> Option<Case> {
    let (catalog, last) = (operations.catalog(), case.len() - 1);
    let receiver = case.steps[last].receiver(catalog)?;
    let name = &operations.method(case.steps[last].call).name;
    let takes_instance = |&at: &usize| {
        let ty = case.invokable(catalog, last).parameter(at).ty;
        case.fits(catalog, &Arg::Result(receiver), ty)
            && (name == "equals" || !catalog.ty(ty).ty.is_class(OBJECT))
    };

    let position = (1..case.steps[last].args.len()).find(takes_instance)?;
    let mut case = case.clone();
    let (twin, last) = case.insert_twin(catalog, receiver, last);
    case.steps[last].args[position] = Arg::Result(twin);
    Some(case)
}

/// The same call after two of another, for each that may put something into the object. The search for
/// coverage has no reason to make those where the class only passes calls on.
pub fn filled(operations: &Operations, case: &Case, plain: &[Case]) -> Vec<Case> {
    let call_of = |it: &Case| it.steps[it.len() - 1].call;
    let is_filler = |it: &&Case| {
        let invokable = operations.catalog().invokable(call_of(it));
        let name = &operations.method(call_of(it)).name;
        operations.writes(call_of(it))
            && !invokable.parameters_after_receiver().is_empty()
            && !name.contains("remove")
    };
    let by_fitness = |it: &&Case| {
        let name = &operations.method(call_of(it)).name;
        (
            !program::starts_with_any("add put offer push", name),
            name.len(),
        )
    };
    let fillers = plain
        .iter()
        .filter(is_filler)
        .unique_by(|it| call_of(it))
        .sorted_by_key(by_fitness);
    let fill = |filler: &Case| {
        let mut scenario = Scenario::of(case);
        for likeness in [Likeness::Alike, Likeness::Near] {
            let step = grafting::add_call(operations, &mut scenario, filler, likeness)?;
            scenario.before.steps.push(step);
        }
        Some(scenario.flat())
    };
    fillers.take(FILLERS).filter_map(fill).collect()
}
