//! A stub answers anything. A failure is the code's own only if a real collaborator could have
//! given the answers that it takes.

use itertools::Itertools;
use program::{Method, MethodId, Origin, Program};
use smallvec::SmallVec;
use solver::Primitive;

use super::{Fault, Site};
use crate::catalog::wiring::is_injectable;
use crate::catalog::{Action, Catalog, Reply, Stubbing};
use crate::harness::case::{Arg, Case, Step};
use crate::harness::runner::{Mode, Runner};

pub fn has_stub(catalog: &Catalog, case: &Case) -> bool {
    case.has_mock(catalog) || (case.steps.iter()).any(|it| catalog.invokable(it.call).is_stub())
}

/// A real program has no mock's default or fields, no made-up injected value, and no missing context.
pub fn are_mocks_credible(runner: &mut Runner, case: &Case, fault: Fault) -> bool {
    let (program, catalog) = (runner.vm.program, runner.catalog);
    let is_injection = |step: &Step| matches!(catalog.invokable(step.call).action, Action::Store(it) if is_injectable(program, program.field(it)));
    if case.steps.iter().any(is_injection) {
        return false;
    }
    runner.run(case, Mode::Concrete);
    let is_context = |it: &(usize, MethodId)| program.declaring_class(it.1).is_on_class_path();
    let opens_scope = (0..case.len()).any(|it| case.opens_scope(catalog, it));
    // A mock is of no class that the program has.
    let is_cast = fault == Fault::FailedCast && case.has_mock(catalog);
    if opens_scope || is_cast || (!fault.is_contract() && runner.accessors.iter().any(is_context)) {
        return false;
    }
    let made = (0..runner.executed().len()).filter(|&it| case.is_mock(catalog, it));
    let made = made.filter_map(|it| runner.executed()[it].result.as_object());
    made.chain(runner.collaborators().iter().copied())
        .all(|mock| {
            let class = runner.vm.heap.class_of(mock);
            let queries = program
                .methods_of(class)
                .filter(|it| it.flags.is_native() && it.result.is_some());
            let mut answered = queries.flat_map(|it| runner.vm.calls_of(mock, it.id));
            let is_interface = program
                .class(program.mocked_class(class))
                .flags
                .is_interface();
            // An object would have to fit the arguments, as a row does its query.
            let is_credible = |stubbing| {
                let at = runner
                    .executed()
                    .iter()
                    .position(|it| it.result.as_object() == Some(stubbing))?;
                let (_, Stubbing { method, reply }) = runner.stubbed(at)?;
                let answer = case.steps[at]
                    .args
                    .last()
                    .filter(|it| reply == Reply::Value && it.result().is_none())?;
                Some(is_credible(
                    program,
                    program.mocked_method(method),
                    answer,
                    fault,
                ))
            };
            is_interface
                && match answered.by_ref().map(|it| it.stubbing).all_equal_value() {
                    Ok(only) => only.and_then(is_credible) == Some(true),
                    Err(different) => different.is_none(),
                }
        })
}

/// Two methods of one stub could contradict each other, as `isEmpty` and `size` can.
pub fn are_credible(
    runner: &mut Runner,
    (case, site): (&Case, Site),
    shows: impl Fn(&mut Runner, &Case) -> bool,
) -> bool {
    let (program, catalog) = (runner.vm.program, runner.catalog);
    case.steps.iter().enumerate().all(|(at, step)| {
        let Action::Stub(stub) = &catalog.invokable(step.call).action else {
            return true;
        };
        let methods = (stub.constructor_parameters..).zip(&stub.methods);
        let mut heard = methods.filter(|&(position, method)| {
            let is_needless = |it: Case| shows(runner, &it);
            method.result.is_some()
                && !silenced(catalog, case, at, position).is_some_and(is_needless)
        });
        heard.next().is_none_or(|(position, method)| {
            let answer = only_answer(catalog, case, &step.args[position]);
            answer.is_some_and(|it| {
                is_credible(program, program.method(method.method), it, site.fault)
            }) && heard.next().is_none()
        })
    })
}

/// The case in which one method of a stub throws instead.
fn silenced(catalog: &Catalog, case: &Case, stub: usize, position: usize) -> Option<Case> {
    let call = catalog.array_maker(case.invokable(catalog, stub).parameter(position).ty)?;
    let (mut case, args) = (case.clone(), SmallVec::new());
    case.insert(stub, Step { call, args });
    case.steps[stub + 1].args[position] = Arg::Result(stub);
    Some(case)
}

/// `None` if the method changes its mind. `Arg::Null` stands for zero too.
fn only_answer<'a>(catalog: &Catalog, case: &'a Case, answers: &'a Arg) -> Option<&'a Arg> {
    let Some(array) = answers.result().map(|it| &case.steps[it]) else {
        return Some(answers);
    };
    let is_literal = catalog.invokable(array.call).action == Action::NewArray;
    is_literal.then_some(())?;
    let first = array.args.first().unwrap_or(answers);
    array.args.iter().all(|it| it == first).then_some(first)
}

fn is_credible(program: &Program, method: &Method, answer: &Arg, fault: Fault) -> bool {
    let number = match *answer {
        Arg::Number(Primitive::Float | Primitive::Double, _) => None,
        Arg::Number(_, bits) => Some(bits as i64),
        Arg::Null => Some(0),
        _ => None,
    };
    let owner = program.class(method.class);
    if owner.name == "java/util/Comparator" || owner.name == "java/lang/Comparable" {
        // Only "all are equal" is an order.
        return number == Some(0) && !fault.is_contract();
    }
    // The JDK's other interfaces have contracts that tie an answer to arguments or earlier calls.
    let is_free = owner.origin != Origin::Jdk
        || owner.package() == "java/util/function"
        || owner.name == "java/util/concurrent/Callable";
    is_free
        // Most numbers are sizes, counts or positions.
        && number.is_none_or(|it| it >= 0)
        && match fault {
            // A real collaborator would answer otherwise in the end.
            Fault::EndlessRecursion => false,
            // It would also tell its arguments apart.
            _ if fault.is_contract() => method.arguments.len() == 1,
            _ => true,
        }
}
