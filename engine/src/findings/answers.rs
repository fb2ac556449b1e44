//! A stub answers anything. A failure is the code's own only if a real collaborator could have
//! given the answers that it takes.

use program::{Origin, Program};
use smallvec::SmallVec;
use solver::Primitive;

use super::{Fault, Site};
use crate::catalog::{Action, Catalog, StubMethod};
use crate::harness::case::{Arg, Case, Step};
use crate::harness::runner::Runner;

pub fn has_stub(catalog: &Catalog, case: &Case) -> bool {
    (case.steps.iter()).any(|it| catalog.invokable(it.call).is_stub())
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
            answer.is_some_and(|it| is_credible(program, method, it, site.fault))
                && heard.next().is_none()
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

fn is_credible(program: &Program, method: &StubMethod, answer: &Arg, fault: Fault) -> bool {
    let number = match *answer {
        Arg::Number(Primitive::Float | Primitive::Double, _) => None,
        Arg::Number(_, bits) => Some(bits as i64),
        Arg::Null => Some(0),
        _ => None,
    };
    let owner = program.declaring_class(method.method);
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
            _ if fault.is_contract() => method.parameters.is_empty(),
            _ => true,
        }
}
