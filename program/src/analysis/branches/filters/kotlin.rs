//! Kotlin's null checks, default arguments and inlined functions, and what Compose adds.

use std::ops::Range;

use indexmap::IndexMap;

use super::scan::Scan;
use super::{Arm, Filters, Verdicts, everywhere};
use crate::bytecode::opcode::*;
use crate::bytecode::{Bytecode, Op};
use crate::{Class, Kind, Method};

const INTRINSICS: &str = "kotlin/jvm/internal/Intrinsics";

/// Lines past the end of a class's source, which stand for those of a function that was inlined.
pub struct Inlining {
    pub lines: Range<u32>,
    pub from_class: String,
    pub from_line: u32,
}

/// A file is `+ id name` and then its class. A stretch is `from#id,count:to`.
pub fn inlinings(class: &Class) -> Vec<Inlining> {
    let map = class.source_map().unwrap_or_default();
    let stratum = map.lines().skip_while(|&it| it != "*F").skip(1);
    let lines: Vec<&str> = (stratum.take_while(|it| *it == "*L" || !it.starts_with('*'))).collect();
    let (files, stretches) = lines.split_at(lines.iter().position(|&it| it == "*L").unwrap_or(0));
    let read = |stretch: &&str| {
        let ((from, rest), number) = (stretch.split_once('#')?, |it: &str| it.parse::<u32>().ok());
        let (file, to) = rest.split_once(':')?;
        let (id, count) = file.split_once(',').unwrap_or((file, "1"));
        let file = (files.chunks_exact(2)).find(|it| it[0].split(' ').nth(1) == Some(id))?;
        let first = number(to.split(',').next()?)?;
        Some(Inlining {
            lines: first..first.checked_add(number(count)?)?,
            from_class: file[1].into(),
            from_line: number(from)?,
        })
    };
    let all = stretches.iter().filter_map(read);
    all.filter(|it| it.from_class != class.name || it.from_line != it.lines.start)
        .collect()
}

pub fn apply(filters: &Filters, method: &Method, code: &Bytecode, out: &mut Verdicts) {
    let has_lines = filters.class.source_file().is_some();
    let first_inlined = filters.inlinings.iter().map(|it| it.lines.start).min();
    for (at, op) in code.ops.iter().enumerate() {
        if (has_lines && op.line == 0) || first_inlined.is_some_and(|it| it <= op.line.into()) {
            out.ignore(at..=at);
        }
    }
    everywhere(&[lateinit, failing_null_check], code, out);
    safe_calls(code, out);
    default_arguments(method, code, out);
    let annotations = filters.program.method_annotation_types(method.id);
    if (annotations.iter()).any(|it| it == "androidx/compose/runtime/Composable") {
        everywhere(&[composer], code, out);
    }
}

fn lateinit(code: &Bytecode, at: usize, out: &mut Verdicts) -> Option<()> {
    let complaint = |scan: &mut Scan| {
        scan.op(POP);
        scan.op(LDC)?;
        scan.call(INTRINSICS, "throwUninitializedPropertyAccessException")
    };
    let mut scan = Scan::new(code, at);
    if let Some(past) = scan.jump(IFNONNULL) {
        complaint(&mut scan)?;
        (scan.at..=scan.at + 2).contains(&past).then_some(())?;
        out.ignore(at..past);
    } else {
        let first = scan.jump(IFNULL)?;
        let last = complaint(&mut scan.moved_to(first))? + 2;
        (code.ops.get(last)).filter(|it| matches!(it.code, ARETURN | ATHROW))?;
        out.ignore(at..=at);
        out.ignore(first..=last);
    }
    Some(())
}

/// `!!`, and `as` with a type that is not nullable.
fn failing_null_check(code: &Bytecode, at: usize, out: &mut Verdicts) -> Option<()> {
    let mut scan = Scan::new(code, at);
    let past = scan.jump(IFNONNULL)?;
    let last = scan.call(INTRINSICS, "throwNpe").or_else(|| {
        scan.op(POP);
        let classes = ["kotlin/TypeCastException", "java/lang/NullPointerException"];
        let message = |it: &mut Scan| it.text("null cannot be cast to non-null type");
        let last = (classes.iter()).find_map(|it| scan.clone().throw_new(it, message));
        last.filter(|last| last + 1 == past)
    })?;
    out.ignore(at..=last);
    Some(())
}

/// In `a?.b?.c ?: d`, one null covers that side of every link, since the later ones may have none.
fn safe_calls(code: &Bytecode, out: &mut Verdicts) {
    let mut chains: IndexMap<usize, Vec<usize>> = IndexMap::new();
    for (at, op) in code.ops.iter().enumerate().filter(|it| it.1.code == IFNULL) {
        let on_null = op.targets[0];
        if link(code, at, chains.contains_key(&on_null)).is_some() {
            chains.entry(on_null).or_default().push(at);
        }
    }
    for (on_null, links) in chains {
        let elvis = (on_null.checked_sub(1)).filter(|&it| code.ops[it].code == IFNONNULL);
        if links.len() > 1 || elvis.is_some() {
            let null_ways = links.iter().map(|&it| (it, 1));
            for (test, way) in null_ways.chain(elvis.map(|it| (it, 0))) {
                let null = Arm {
                    aim: (test, way),
                    edges: vec![(on_null, 0)],
                };
                (out.arms).insert(test, vec![Arm::plain((test, 1 - way)), null]);
            }
        }
    }
}

/// The tested value is on the stack, or else in a temporary variable.
fn link(code: &Bytecode, test: usize, follows_link: bool) -> Option<usize> {
    let on_null = code.ops[test].targets[0];
    let before = |at: usize, count: usize| Some(Scan::new(code, at.checked_sub(count)?));
    let kept = |scan: &mut Scan| {
        scan.variable(ASTORE, "value")?;
        scan.variable(ALOAD, "value")
    };
    match &code.ops[on_null] {
        Op { code: POP, .. } => before(test, 1)?.op(DUP),
        target if !target.targets.is_empty() => None,
        _ if follows_link => kept(&mut before(test, 2)?),
        Op {
            code: ACONST_NULL, ..
        } => before(test, 1)?.op(ALOAD),
        _ => {
            before(test, 1)?.op(ALOAD)?;
            let mut elvis = before(on_null, 5)?;
            kept(&mut elvis)?;
            elvis.jump(IFNULL).filter(|&it| it == on_null)?;
            elvis.variable(ALOAD, "value")?;
            elvis.op(GOTO)
        }
    }
}

/// A twin of the function takes masks, whose bits say which arguments were left out.
fn default_arguments(method: &Method, code: &Bytecode, out: &mut Verdicts) -> Option<()> {
    let is_twin = method.name.ends_with("$default")
        || (method.is_constructor() && method.descriptor.ends_with("/DefaultConstructorMarker;)V"));
    let (parameters, _) = Kind::of_method(&method.descriptor)?;
    (is_twin && method.flags.is_synthetic()).then_some(())?;
    let masks = parameters.len().checked_sub(2)? / 33 + 1;
    let declared = &parameters[..parameters.len() - 1 - masks];
    let first_mask = Kind::total_width(declared) + u16::from(method.is_constructor());

    let mut scan = Scan::new(code, 0);
    let refusal = scan.optional(|scan| {
        scan.ops(&[ALOAD, IFNULL])?;
        scan.throw_new("java/lang/UnsupportedOperationException", |it| {
            it.text("Super calls with default arguments not supported")
        })
    });
    out.ignore(..refusal.map_or(0, |last| last + 1));
    let mut tests = Vec::new();
    while (scan.take(|it| it.code == ILOAD && it.slot >= first_mask)).is_some() {
        scan.take(|_| true)?;
        let test = scan.ops(&[IAND, IFEQ])?;
        tests.push(test);
        scan.at = Some(code.ops[test].targets[0]).filter(|&it| it > test)?;
    }
    tests.into_iter().for_each(|it| out.ignore(it..=it));
    Some(())
}

/// The code that skips, restarts and traces a composable function.
fn composer(code: &Bytecode, at: usize, out: &mut Verdicts) -> Option<()> {
    let mut scan = Scan::new(code, at);
    scan.take(|it| it.is_call() && it.class.starts_with("androidx/compose/runtime/Composer"))?;
    match code.ops[at].name.as_str() {
        "shouldExecute" => out.ignore(..=scan.op(IFEQ)?),
        "getSkipping" => {
            out.ignore(scan.jump(IFNE)?..);
            out.ignore(..scan.at);
        }
        "endRestartGroup" => {
            scan.op(DUP)?;
            let on_null = scan.jump(IFNULL)?;
            out.ignore(at + 2..=scan.moved_to(on_null).op(POP)?);
        }
        "isTraceInProgress" => out.ignore(at + 1..scan.jump(IFEQ)?),
        _ => {}
    }
    Some(())
}
