//! `assert`, `synchronized`, `finally`, and the handler around a record pattern.

use super::Verdicts;
use super::scan::Scan;
use crate::bytecode::opcode::*;
use crate::bytecode::{Bytecode, Catch};

/// The test of whether assertions are on, and the code that finds that out.
pub fn assertion(class: &str, code: &Bytecode, at: usize, out: &mut Verdicts) -> Option<()> {
    let flag = |scan: &mut Scan, access| {
        scan.take(|it| it.code == access && it.class == class && it.name == "$assertionsDisabled")
    };
    let mut scan = Scan::new(code, at);
    if flag(&mut scan, GETSTATIC).is_some() {
        let test = scan.op(IFNE)?;
        out.ignore(test..=test);
    } else {
        scan.op(LDC)?;
        scan.call("java/lang/Class", "desiredAssertionStatus")?;
        scan.ops(&[IFNE, ICONST_1, GOTO, ICONST_0])?;
        out.ignore(at..=flag(&mut scan, PUTSTATIC)?);
    }
    Some(())
}

pub fn handlers(code: &Bytecode, out: &mut Verdicts) {
    for handler in &code.handlers {
        let scan = Scan::new(code, handler.target);
        let last = match handler.class.as_deref() {
            None => {
                finally(code, handler, out);
                unlock(scan).filter(|_| handler.range.start != handler.target)
            }
            Some("java/lang/Throwable") => failed_accessor(scan),
            Some(_) => None,
        };
        if let Some(last) = last {
            out.ignore(handler.target..=last);
        }
    }
}

/// javac keeps the exception in a variable, and ecj on the stack.
fn unlock(mut scan: Scan) -> Option<usize> {
    let is_kept = scan.variable(ASTORE, "thrown").is_some();
    scan.ops(&[ALOAD, MONITOREXIT])?;
    if is_kept {
        scan.variable(ALOAD, "thrown")?;
    }
    scan.op(ATHROW)
}

fn failed_accessor(mut scan: Scan) -> Option<usize> {
    scan.variable(ASTORE, "cause")?;
    scan.throw_new("java/lang/MatchException", |scan| {
        scan.variable(ALOAD, "cause")?;
        scan.call("java/lang/Throwable", "toString")?;
        scan.variable(ALOAD, "cause")
    })
}

/// The block is copied to every way out of the `try`. The handler's copy stands for them all.
fn finally(code: &Bytecode, handler: &Catch, out: &mut Verdicts) -> Option<()> {
    let ops = &code.ops;
    let mut scan = Scan::new(code, handler.target);
    let first = scan.variable(ASTORE, "thrown")? + 1;
    let end =
        (first..ops.len()).find(|&at| scan.moved_to(at).variable(ALOAD, "thrown").is_some())?;
    scan.moved_to(end + 1).op(ATHROW).filter(|_| end > first)?;

    let guarded = || (code.handlers.iter()).filter(|it| it.target == handler.target);
    let mut exits = Vec::new();
    for Catch { range, .. } in guarded() {
        let inside = ops.get(range.clone())?;
        let jumps = inside.iter().filter(|it| !it.is_switch());
        exits.extend(jumps.flat_map(|it| &it.targets));
        let goes_on = (inside.last()).is_some_and(|it| it.falls_through() || it.is_switch());
        exits.extend(goes_on.then_some(range.end));
    }
    // An empty `catch` block is outside the range, but for the op that stores its exception.
    let catches = (code.handlers.iter())
        .filter(|it| it.range == handler.range && !std::ptr::eq(*it, handler));
    exits.extend(catches.map(|it| it.target + 1));
    exits.retain(|exit| !guarded().any(|it| it.range.contains(exit)));

    let block = &ops[first..end];
    for exit in exits {
        let copy = ops.get(exit..exit + block.len());
        if copy.is_some_and(|copy| copy.iter().zip(block).all(|(a, b)| a.code == b.code)) {
            out.ignore(handler.target..first);
            out.ignore(end..=end + 1);
            (0..block.len()).for_each(|at| out.merge(first + at, exit + at));
            if let Some(jump) = scan.moved_to(exit + block.len()).op(GOTO) {
                out.ignore(jump..=jump);
            }
        }
    }
    Some(())
}
