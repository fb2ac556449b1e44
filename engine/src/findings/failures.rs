//! Tells a run that failed by the code's own fault from one that broke a precondition.

use program::{Insn, MethodId, Program, closure, is_listed};
use sjvm::ThrowSite;
use solver::BinaryOp;

use super::preconditions::is_precondition;
use super::{Fault, Site};
use crate::catalog::Catalog;
use crate::harness::Subject;
use crate::harness::case::{Arg, Case};
use crate::harness::runner::{End, Failure, Runner};

/// Whether the code under test has anything in it that could lead to a finding.
pub fn can_fail(subject: &Subject) -> bool {
    let program = subject.program;
    (program.methods_in(&subject.catalog.nest))
        .flat_map(|it| program.insns(it.id).iter().map(move |insn| (it, insn)))
        .any(|(method, insn)| match *insn {
            Insn::Binary { op, .. } => matches!(op, BinaryOp::Div | BinaryOp::Rem),
            Insn::GetField { object, .. } | Insn::PutField { object, .. } => {
                object != 0 || method.flags.is_static()
            }
            Insn::Invoke { ref method, .. } => method.name != "<init>",
            Insn::ArrayLoad { .. }
            | Insn::ArrayStore { .. }
            | Insn::ArrayLength { .. }
            | Insn::CheckCast { .. } => true,
            _ => false,
        })
}

/// Where the run that the runner has just made failed, and how many steps that took.
pub fn of_run(runner: &Runner, case: &Case, end: &End) -> Option<(Site, usize)> {
    let executed = runner.executed().len();
    let (site, steps) = match (end, runner.failure) {
        (End::Threw(_, Some(at)), _) => {
            let fault =
                implicit_fault(runner, *at).filter(|_| !has_null(runner, case, executed))?;
            (Site::new(fault, at.method, at.insn), executed)
        }
        (End::Invalid, Some(Failure::Assertion(at))) if !is_precondition(runner, case, at) => (
            Site::new(Fault::FailedAssert, at.method, at.insn),
            executed + 1,
        ),
        (End::Ended(_), Some(Failure::Recursion(method, at))) => {
            (Site::new(Fault::EndlessRecursion, method, at), executed + 1)
        }
        _ => return None,
    };
    is_under_test(runner.vm.program, runner.catalog, site.method).then_some((site, steps))
}

/// Whether a person wrote the method, in the class under test or in one that it inherits from. A
/// superclass in another entry of the class path is a library's.
pub fn is_under_test(program: &Program, catalog: &Catalog, method: MethodId) -> bool {
    let method = program.method(method);
    program.class(method.class).origin == program.class(catalog.subject).origin
        && (!method.flags.is_synthetic() || method.name.starts_with("lambda$"))
        && (catalog.nest.iter()).any(|&class| program.is_subtype(class, method.class))
}

fn implicit_fault(runner: &Runner, site: ThrowSite) -> Option<Fault> {
    let program = runner.vm.program;
    let insn = program.insns(site.method).get(site.insn as usize)?;
    let class = program.class(runner.vm.heap.class_of(site.exception));
    match (class.name.strip_prefix("java/lang/")?, insn) {
        (_, Insn::Throw { .. }) => None,
        ("NullPointerException", _) => Some(Fault::NullDereference),
        ("ArrayIndexOutOfBoundsException", _) => Some(Fault::IndexOutOfBounds),
        ("ClassCastException", _) => Some(Fault::FailedCast),
        ("ArithmeticException", _) => Some(Fault::DivisionByZero),
        _ => None,
    }
}

/// Whether any of the first `steps` steps takes a null, or makes a stub that answers with one.
fn has_null(runner: &Runner, case: &Case, steps: usize) -> bool {
    let catalog = runner.catalog;
    case.steps[..steps].iter().any(|step| {
        let invokable = catalog.invokable(step.call);
        let takes_reference = |position: usize| {
            let ty = match invokable.answerer(position) {
                Some(method) => method.result.as_ref(),
                None => Some(&catalog.ty(invokable.parameter(position).ty).ty),
            };
            ty.is_some_and(|it| it.primitive().is_none())
        };
        let is_null = |arg: &Arg| match *arg {
            Arg::Result(used) => runner.executed()[used].result.bits == 0,
            _ => *arg == Arg::Null,
        };
        (step.args.iter().enumerate()).any(|(position, arg)| {
            is_null(arg) && takes_reference(position) && !invokable.is_key(position)
        })
    })
}

/// Whether a run ended in an exception that nobody wrote code for: a null or a cast failed, or what a
/// mock threw passed through without meeting a handler.
pub fn is_accident(runner: &Runner, end: &End) -> bool {
    let (program, &End::Threw(exception, site)) = (runner.vm.program, end) else {
        return false;
    };
    if runner
        .executed()
        .iter()
        .any(|it| it.result == exception.into())
    {
        let last = runner
            .executed()
            .last()
            .and_then(|it| runner.catalog.invokable(it.step.call).method());
        let own = |it| {
            program
                .callees(it)
                .filter(|&it| is_under_test(program, runner.catalog, it))
        };
        let is_direct = |it: MethodId| {
            let code = program.code(it).ok().flatten();
            code.is_some_and(|it| it.handlers.is_empty())
        };
        let is_from_mock = site.is_none_or(|it| {
            !is_under_test(program, runner.catalog, it.method)
                || !matches!(
                    program.insns(it.method).get(it.insn as usize),
                    Some(Insn::Throw { .. })
                )
        });
        return is_from_mock
            && last.is_some_and(|it| closure([it], own).into_iter().all(is_direct));
    }
    let checks_nulls = || {
        let mut callees =
            (program.methods_in(&runner.catalog.nest)).flat_map(|it| program.callees(it.id));
        callees.any(|it| program.method(it).name == "requireNonNull")
    };
    let is_check = |site: ThrowSite| match program.insns(site.method).get(site.insn as usize) {
        _ if !program.declaring_class(site.method).is_on_class_path() => {
            program.method(site.method).name == "requireNonNull" && checks_nulls()
        }
        Some(Insn::Invoke { method, .. }) => method.name == "requireNonNull",
        insn => matches!(insn, Some(Insn::Throw { .. })),
    };
    let class = &program.class(runner.vm.heap.class_of(exception)).name;
    is_listed(
        "java/lang/NullPointerException java/lang/ClassCastException",
        class,
    ) && !site.is_some_and(is_check)
}
