//! Tells an `assert` that checks what the caller passed from one that checks the code's own work.

use program::analysis::branches::{Standing, standings};
use program::analysis::checks::written;
use program::analysis::def_use::registers_read;
use program::{CallKind, Insn, Kind, Method, MethodId, Program, Reg};
use rustc_hash::FxHashSet;
use sjvm::ThrowSite;

use crate::catalog::Action;
use crate::harness::case::Case;
use crate::harness::runner::Runner;

const MAX_DELEGATIONS: usize = 4;

/// Whether the method that the test called failed an `assert` before it changed anything: its own,
/// or that of a constructor or overload to which it handed its arguments.
pub fn is_precondition(runner: &Runner, case: &Case, site: ThrowSite) -> bool {
    let (program, heap) = (runner.vm.program, &runner.vm.heap);
    let step = runner.executed().len();
    let is_handed_on = || {
        let called = match &case.invokable(runner.catalog, step).action {
            Action::Call { method, .. } => program.method(*method),
            Action::Stub(stub) => program.method(stub.constructor),
            _ => return false,
        };
        let width = called.arguments.iter().map(|it| it.width()).sum();
        let parameters = (Reg::from(!called.flags.is_static())..width).collect();
        checks_arguments(program, called, parameters, site, MAX_DELEGATIONS)
    };
    (heap.writes_since(runner.before(step).heap))
        .all(|(address, old)| heap.get(address).bits == old.bits)
        && (site.is_called_by_host || is_handed_on())
        && !follows_own_store(program, site)
}

/// `given` are the registers whose values come from the test.
fn checks_arguments(
    program: &Program,
    method: &Method,
    mut given: FxHashSet<Reg>,
    site: ThrowSite,
    delegations: usize,
) -> bool {
    let condition = condition(program, method.id, site);
    for (at, insn) in program.insns(method.id).iter().enumerate() {
        let is_given = operands(insn).iter().any(|it| given.contains(it));
        match insn {
            Insn::If { .. } if is_given && condition.contains(&at) => return true,
            Insn::Invoke {
                args,
                method: callee,
                ..
            } if is_given
                && delegations > 0
                && (callee.name == "<init>" || callee.name == method.name) =>
            {
                let passed = operands(insn).into_iter().filter(|it| given.contains(it));
                let passed = passed.map(|it| it - args).collect();
                if let Ok(callee) = program.resolve_method(callee).map(|it| program.method(it))
                    && program.class(callee.class).is_on_class_path()
                    && checks_arguments(program, callee, passed, site, delegations - 1)
                {
                    return true;
                }
            }
            _ => {}
        }
        match written(insn) {
            Some(result) if is_given => given.insert(result),
            Some(result) => given.remove(&result),
            None => false,
        };
    }
    false
}

/// The instructions of the `assert` that failed, if it is in this method.
fn condition(program: &Program, method: MethodId, site: ThrowSite) -> std::ops::Range<usize> {
    let code = program.code(method).ok().flatten();
    code.filter(|_| method == site.method).map_or(0..0, |code| {
        let (standings, end) = (standings(code), site.insn as usize);
        let start = (0..end).rfind(|&at| standings[at] != Standing::Assertion);
        start.unwrap_or(0)..end
    })
}

/// The registers that an instruction computes with.
fn operands(insn: &Insn) -> Vec<Reg> {
    let Insn::Invoke {
        kind, args, method, ..
    } = insn
    else {
        return registers_read(insn);
    };
    let (parameters, _) = Kind::of_method(&method.descriptor).unwrap_or_default();
    let width: Reg = parameters.iter().map(|it| it.width()).sum();
    (*args..args + width + Reg::from(*kind != CallKind::Static)).collect()
}

/// Whether a constructor's body has set a field. The heap's trail does not show that, since the
/// object is new. Field initialisers do not count, and lie outside the body's lines.
fn follows_own_store(program: &Program, site: ThrowSite) -> bool {
    let Ok(Some(code)) = program.code(site.method) else {
        return false;
    };
    let is_call = |it: &Insn| matches!(it, Insn::Invoke { .. });
    let Some(call) = code.insns.iter().position(is_call) else {
        return false;
    };
    let body = code.lines[call]..=code.lines[site.insn as usize];
    program.method(site.method).is_constructor()
        && (call..site.insn as usize).any(|at| {
            matches!(code.insns[at], Insn::PutField { .. }) && body.contains(&code.lines[at])
        })
}
