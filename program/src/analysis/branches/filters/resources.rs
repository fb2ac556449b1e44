//! The code with which try-with-resources closes: once in a handler, and once before that for the
//! way without an exception.

use super::Verdicts;
use super::scan::Scan;
use crate::bytecode::Bytecode;
use crate::bytecode::opcode::*;

pub fn handlers(code: &Bytecode, out: &mut Verdicts) {
    for handler in &code.handlers {
        let scan = || Scan::new(code, handler.target);
        match handler.class.as_deref() {
            Some("java/lang/Throwable") => {
                for checks_null in [true, false] {
                    since_javac_11(scan(), checks_null, out);
                    before_javac_11(scan(), checks_null, out);
                }
            }
            None => _ = ecj(scan(), out),
            Some(_) => {}
        }
    }
}

fn close(scan: &mut Scan, resource: usize) -> Option<usize> {
    scan.numbered(ALOAD, ("resource", resource))?;
    scan.take(|it| it.is_call() && it.name == "close" && it.descriptor == "()V")
}

fn null_check(scan: &mut Scan, resource: usize) -> Option<usize> {
    scan.numbered(ALOAD, ("resource", resource))?;
    scan.op(IFNULL)
}

fn close_unless_null(scan: &mut Scan, resource: usize) -> Option<usize> {
    null_check(scan, resource)?;
    close(scan, resource)
}

/// Closes, and adds what that throws to the first exception.
fn close_and_suppress(scan: &mut Scan) -> Option<usize> {
    close(scan, 0)?;
    scan.ops(&[GOTO, ASTORE])?;
    scan.variable(ALOAD, "first")?;
    scan.op(ALOAD)?;
    scan.call("java/lang/Throwable", "addSuppressed")
}

fn rethrow(scan: &mut Scan, exception: &'static str) -> Option<usize> {
    scan.variable(ALOAD, exception)?;
    scan.op(ATHROW)
}

/// Ignores a handler that has been read from `start` on, and the nearest closing before it.
fn ignore_both(
    (start, handler): (usize, &Scan),
    closing: impl Fn(&mut Scan) -> Option<usize>,
    out: &mut Verdicts,
) -> Option<()> {
    let normal = (0..start).rev().find_map(|at| {
        let mut scan = handler.moved_to(at);
        closing(&mut scan)?;
        Some(at..scan.at)
    })?;
    out.ignore(normal);
    out.ignore(start..handler.at);
    Some(())
}

fn with_jump(scan: &mut Scan, last: usize) -> Option<usize> {
    scan.op(GOTO).or(Some(last))
}

fn since_javac_11(mut scan: Scan, checks_null: bool, out: &mut Verdicts) -> Option<()> {
    let start = scan.variable(ASTORE, "first")?;
    if checks_null {
        null_check(&mut scan, 0)?;
    }
    close_and_suppress(&mut scan)?;
    rethrow(&mut scan, "first")?;
    let closing = |scan: &mut Scan| {
        if checks_null {
            null_check(scan, 0)?;
        }
        close(scan, 0).and_then(|last| with_jump(scan, last))
    };
    ignore_both((start, &scan), closing, out)
}

fn before_javac_11(mut scan: Scan, checks_null: bool, out: &mut Verdicts) -> Option<()> {
    let closing = |scan: &mut Scan| {
        if checks_null {
            null_check(scan, 0)?;
        }
        scan.variable(ALOAD, "first")?;
        if scan.op(IFNULL).is_some() {
            close_and_suppress(scan)?;
            scan.op(GOTO)?;
            close(scan, 0)
        } else {
            scan.variable(ALOAD, "resource")?;
            scan.take(|it| it.name == "$closeResource")
        }
    };
    let start = scan.variable(ASTORE, "caught")?;
    scan.variable(ALOAD, "caught")?;
    scan.variable(ASTORE, "first")?;
    rethrow(&mut scan, "caught")?;
    scan.variable(ASTORE, "any")?;
    closing(&mut scan)?;
    rethrow(&mut scan, "any")?;
    let closing = |scan: &mut Scan| closing(scan).and_then(|last| with_jump(scan, last));
    ignore_both((start, &scan), closing, out)
}

/// If control can flow out of the block, the later resources are closed among the handlers.
fn ecj(mut scan: Scan, out: &mut Verdicts) -> Option<()> {
    let start = scan.variable(ASTORE, "first")?;
    close_unless_null(&mut scan, 0)?;
    rethrow(&mut scan, "first")?;
    let mut closed_before = 1;
    for resource in 1.. {
        let closed_here = scan.optional(|scan| {
            close_unless_null(scan, resource)?;
            scan.op(GOTO)
        });
        ecj_suppression(&mut scan)?;
        let has_more = scan.optional(|scan| close_unless_null(scan, resource));
        rethrow(&mut scan, "first")?;
        if has_more.is_none() {
            break;
        }
        closed_before += usize::from(closed_here.is_none());
    }
    let closing = |scan: &mut Scan| {
        let last = (0..closed_before).try_fold(0, |_, it| close_unless_null(scan, it))?;
        with_jump(scan, last)
    };
    ignore_both((start, &scan), closing, out)
}

fn ecj_suppression(scan: &mut Scan) -> Option<usize> {
    scan.op(ASTORE)?;
    scan.variable(ALOAD, "first")?;
    scan.ops(&[IFNONNULL, ALOAD, ASTORE, GOTO])?;
    scan.ops(&[ALOAD, ALOAD, IF_ACMPEQ, ALOAD, ALOAD])?;
    scan.call("java/lang/Throwable", "addSuppressed")
}
