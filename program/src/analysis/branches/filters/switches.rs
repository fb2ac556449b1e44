//! Switches on strings, and those whose default the compiler added.

use indexmap::{IndexMap, IndexSet};

use super::scan::Scan;
use super::{Arm, Edge, Idiom, Verdicts};
use crate::STRING;
use crate::bytecode::opcode::*;
use crate::bytecode::{Bytecode, Op};

pub const IN_ANY_LANGUAGE: [Idiom; 3] = [javac_string, ecj_string, exhaustive];
pub const IN_KOTLIN: [Idiom; 3] = [exhaustive_when, nullable_enum, string_when];

/// The arms of a switch, by the op at which each starts.
#[derive(Default)]
struct Arms(IndexMap<usize, Arm>);

impl Arms {
    fn add(&mut self, target: usize, edge: Edge) {
        let (aim, edges) = (edge, Vec::new());
        let arm = self.0.entry(target).or_insert(Arm { aim, edges });
        arm.edges.push(edge);
    }

    fn replace_those_of(self, at: usize, out: &mut Verdicts) {
        out.arms.insert(at, self.0.into_values().collect());
    }
}

fn switch_on_hash(scan: &mut Scan) -> Option<usize> {
    scan.call(STRING, "hashCode")?;
    scan.take(|it| it.is_switch() && it.targets.len() > 1)
}

/// Reads a switch on a hash and the comparisons after it. `case` reads one of those, given the
/// default and whether no other hash is left, and says whether it was the last for its hash.
fn hashed_cases(
    code: &Bytecode,
    scan: &mut Scan,
    case: impl Fn(&mut Scan, &mut Arms, usize, bool) -> Option<bool>,
) -> Option<(usize, Arms)> {
    let switch = switch_on_hash(scan)?;
    let (default, mut arms) = (code.ops[switch].targets[0], Arms::default());
    arms.add(default, (switch, 0));
    for hashes in (1..code.ops[switch].targets.len()).rev() {
        while !case(scan, &mut arms, default, hashes == 1)? {}
    }
    Some((switch, arms))
}

/// Gives the jump on the result.
fn comparison(scan: &mut Scan, jump: u8) -> Option<usize> {
    scan.variable(ALOAD, "text")?;
    scan.op(LDC)?;
    scan.call(STRING, "equals")?;
    scan.op(jump)
}

/// javac first finds the number of the case, and then switches on that.
fn javac_string(code: &Bytecode, at: usize, out: &mut Verdicts) -> Option<()> {
    let mut scan = Scan::new(code, at);
    scan.op(ICONST_M1)?;
    scan.variable(ISTORE, "case")?;
    scan.variable(ALOAD, "text")?;
    let first = switch_on_hash(&mut scan)?;
    let second = code.ops[first].targets[0];
    while scan.at != second {
        comparison(&mut scan, IFEQ)?;
        scan.take(|_| true)?;
        scan.variable(ISTORE, "case")?;
        if scan.at != second {
            scan.jump(GOTO).filter(|&it| it == second)?;
        }
    }
    scan.variable(ILOAD, "case")?;
    scan.take(Op::is_switch)?;
    out.ignore(first..second);
    Some(())
}

/// ecj jumps to the cases at once, and so does Kotlin at times.
fn ecj_string(code: &Bytecode, at: usize, out: &mut Verdicts) -> Option<()> {
    let mut scan = Scan::new(code, at);
    scan.variable(ASTORE, "text")?;
    let mut null_test = None;
    if scan.variable(ALOAD, "text").is_some() {
        let is_duplicated = scan.op(DUP).is_some();
        null_test = scan.op(IFNULL);
        if null_test.is_some() && !is_duplicated {
            scan.variable(ALOAD, "text")?;
        }
    }
    let (_, mut arms) = hashed_cases(code, &mut scan, |scan, arms, default, _| {
        let test = comparison(scan, IFNE)?;
        arms.add(code.ops[test].targets[0], (test, 1));
        let is_last_of_hash = scan.at == default || scan.op(GOTO).is_some();
        if is_last_of_hash {
            arms.add(default, (test, 0));
        }
        Some(is_last_of_hash)
    })?;
    if let Some(test) = null_test {
        arms.add(code.ops[test].targets[0], (test, 1));
    }
    out.ignore(at + 1..scan.at);
    arms.replace_those_of(at, out);
    Some(())
}

fn string_when(code: &Bytecode, at: usize, out: &mut Verdicts) -> Option<()> {
    let mut scan = Scan::new(code, at);
    scan.variable(ALOAD, "text")?;
    let (switch, arms) = hashed_cases(code, &mut scan, |scan, arms, default, is_last_hash| {
        let test = comparison(scan, IFEQ)?;
        let is_last_of_hash = code.ops[test].targets[0] == default;
        // The very last comparison may fall into its case.
        let falls_in = (is_last_hash && is_last_of_hash).then_some(scan.at);
        arms.add(scan.jump(GOTO).or(falls_in)?, (test, 0));
        if is_last_of_hash {
            arms.add(default, (test, 1));
        }
        Some(is_last_of_hash)
    })?;
    out.ignore(switch + 1..scan.at);
    arms.replace_those_of(switch, out);
    Some(())
}

fn drop_default(code: &Bytecode, switch: usize, out: &mut Verdicts) {
    let targets: IndexSet<&usize> = code.ops[switch].targets.iter().collect();
    let arms = (1..targets.len()).map(|way| Arm::plain((switch, way)));
    out.arms.insert(switch, arms.collect());
}

fn exhaustive(code: &Bytecode, at: usize, out: &mut Verdicts) -> Option<()> {
    let switch = Some(&code.ops[at]).filter(|it| it.is_switch())?;
    let default = switch.targets[0];
    // A default that a person wrote has a line of its own.
    Some(&code.ops[default]).filter(|it| !it.starts_line || it.line == switch.line)?;
    let throws = |class, arguments: &[u8]| {
        Scan::new(code, default).throw_new(class, |scan| scan.ops(arguments))
    };
    let last = throws("java/lang/MatchException", &[ACONST_NULL; 2])
        .or_else(|| throws("java/lang/IncompatibleClassChangeError", &[]))?;
    out.ignore(default..=last);
    drop_default(code, at, out);
    Some(())
}

fn exhaustive_when(code: &Bytecode, at: usize, out: &mut Verdicts) -> Option<()> {
    let last =
        Scan::new(code, at).throw_new("kotlin/NoWhenBranchMatchedException", |it| it.ops(&[]))?;
    let leads_here = |it: &Op| (it.code == IFEQ || it.is_switch()) && it.targets[0] == at;
    let choice = code.ops[..at].iter().rposition(leads_here)?;
    match code.ops[choice].is_switch() {
        true => drop_default(code, choice, out),
        false => out.ignore(choice..=choice),
    }
    out.ignore(at..=last);
    Some(())
}

/// Null is given the number -1 before the switch.
fn nullable_enum(code: &Bytecode, at: usize, out: &mut Verdicts) -> Option<()> {
    let mut scan = Scan::new(code, at);
    scan.ops(&[DUP, IFNONNULL, POP, ICONST_M1, GOTO])?;
    scan.take(|it| it.code == GETSTATIC && it.name.starts_with("$EnumSwitchMapping$"))?;
    scan.ops(&[SWAP, INVOKEVIRTUAL, IALOAD])?;
    out.ignore(at..scan.take(Op::is_switch)?);
    Some(())
}
