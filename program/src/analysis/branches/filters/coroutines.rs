//! What Kotlin adds to a function so that it can be suspended and resumed.

use super::scan::Scan;
use super::{Idiom, Verdicts};
use crate::bytecode::Bytecode;
use crate::bytecode::opcode::*;

pub const IDIOMS: [Idiom; 2] = [state_machine, test_for_suspension];

fn marker(scan: &mut Scan) -> Option<usize> {
    let class = "kotlin/coroutines/intrinsics/IntrinsicsKt";
    scan.call(class, "getCOROUTINE_SUSPENDED")
}

fn state_machine(code: &Bytecode, at: usize, out: &mut Verdicts) -> Option<()> {
    let mut scan = Scan::new(code, at);
    marker(&mut scan)?;
    (scan.op(POP)).or_else(|| scan.variable(ASTORE, "marker"))?;
    let switch = scan.ops(&[ALOAD, GETFIELD, TABLESWITCH])?;
    let (&default, states) = code.ops[switch].targets.split_first()?;
    scan.op(ALOAD)?;
    let checks_result = (scan.call("kotlin/ResultKt", "throwOnFailure"))
        .or_else(|| scan.ops(&[DUP, INSTANCEOF, IFEQ, CHECKCAST, GETFIELD, ATHROW, POP]))?;
    let refusal = (scan.moved_to(default)).throw_new("java/lang/IllegalStateException", |it| {
        it.text("call to 'resume' before 'invoke' with coroutine")
    })?;
    out.ignore(..=checks_result);
    out.ignore(default..=refusal);
    // Each later state starts right after the return that suspends, and restores the variables.
    for &state in states.iter().skip(1) {
        let suspension = || {
            let mut scan = scan.moved_to(state.checked_sub(4)?);
            let first = scan.variable(ALOAD, "marker")?;
            let resumed = scan.jump(IF_ACMPNE)?;
            scan.variable(ALOAD, "marker")?;
            scan.op(ARETURN)?;
            Some(first - 1..resumed)
        };
        out.ignore(suspension()?);
    }
    Some(())
}

/// After a tail call, or in `suspendCoroutineUninterceptedOrReturn`.
fn test_for_suspension(code: &Bytecode, at: usize, out: &mut Verdicts) -> Option<()> {
    let mut scan = Scan::new(code, at);
    scan.op(DUP)?;
    marker(&mut scan)?;
    let test = scan.op(IF_ACMPNE)?;
    if scan.op(ALOAD).is_some() {
        scan.op(CHECKCAST);
        out.ignore(test..=scan.take(|it| it.name == "probeCoroutineSuspended")?);
    } else {
        out.ignore(at..=scan.ops(&[ARETURN, POP])?);
    }
    Some(())
}
