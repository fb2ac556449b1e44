//! The laws of `equals`, `hashCode` and `compareTo`, tried on every pair and triple of some values.

use program::{MethodId, OBJECT};
use sjvm::{Stop, Value};

use super::failures::is_under_test;
use super::{Fault, Site};
use crate::harness::case::{Arg, Case};
use crate::harness::runner::{End, Mode, Runner};

/// The instructions that one call may take, and the work of all.
pub const ALLOWANCE: u64 = 20_000;
const WORK: u64 = 12_000_000;
/// How many ways to break each law are listed.
const EXAMPLES: usize = 32;

type Signature = (&'static str, &'static str);
const EQUALS: Signature = (OBJECT, "equals(Ljava/lang/Object;)Z");
const HASH_CODE: Signature = (OBJECT, "hashCode()I");
pub const COMPARE_TO: Signature = ("java/lang/Comparable", "compareTo(Ljava/lang/Object;)I");

/// A call, by the positions of its receiver and its argument among the operands. `None` is null.
pub type Pair = (usize, Option<usize>);
/// A broken law, and the calls that show it.
pub type Breach = (Site, Vec<Pair>);

#[derive(Clone, Copy, PartialEq)]
enum Answer {
    Is(i32),
    Threw,
    Unknown,
}

struct Trial<'a, 'p> {
    runner: &'a mut Runner<'p>,
    operands: &'a [Arg],
    until: u64,
    found: Vec<Breach>,
}

pub fn arguments(operands: &[Arg], (a, b): Pair) -> [&Arg; 2] {
    [&operands[a], b.map_or(&Arg::Null, |b| &operands[b])]
}

/// `operands` are results of `setup`, or literals.
pub fn breaches(runner: &mut Runner, setup: &Case, operands: &[Arg]) -> Vec<Breach> {
    if !matches!(runner.run(setup, Mode::Concrete), End::Returned) {
        return Vec::new();
    }
    let until = runner.work() + WORK;
    let mut trial = Trial {
        runner,
        operands,
        until,
        found: Vec::new(),
    };
    trial.equality();
    trial.order();
    trial.found
}

impl Trial<'_, '_> {
    fn equality(&mut self) {
        let (count, equals) = (self.operands.len(), self.table(EQUALS));
        let hashes: Vec<Answer> = (0..count).map(|a| self.ask(HASH_CODE, a, None)).collect();
        let (no, yes) = (Answer::Is(0), Answer::Is(1));
        for a in 0..count {
            let Some(method) = self.own(EQUALS, a) else {
                continue;
            };
            if equals[a][a] == no {
                self.add(Fault::EqualsNotReflexive, method, &[(a, Some(a))]);
            }
            if [yes, Answer::Threw].contains(&self.ask(EQUALS, a, None)) {
                self.add(Fault::EqualsNull, method, &[(a, None)]);
            }
            let hash_code = self.own(HASH_CODE, a);
            for b in (0..count).filter(|&b| equals[a][b] == yes) {
                let differ = match (hashes[a], hashes[b]) {
                    (Answer::Is(a), Answer::Is(b)) => a != b,
                    _ => self.hashes_by_identity(a) && self.address(a) != self.address(b),
                };
                if equals[b][a] == no {
                    self.add(Fault::EqualsNotSymmetric, method, &[(a, Some(b))]);
                } else if differ {
                    let method = hash_code.unwrap_or(method);
                    self.add(Fault::HashCodeDiffers, method, &[(a, Some(b))]);
                }
            }
        }
    }

    fn order(&mut self) {
        let (count, table) = (self.operands.len(), self.table(COMPARE_TO));
        let sign = |a: usize, b: usize| match table[a][b] {
            Answer::Is(order) => Some(order.signum()),
            _ => None,
        };
        // A pair that is not antisymmetric would show up again as intransitive.
        let agreed = |a, b| sign(a, b).filter(|&it| sign(b, a) == Some(-it));
        for a in 0..count {
            let Some(method) = self.own(COMPARE_TO, a) else {
                continue;
            };
            for b in 0..count {
                let signs = sign(a, b).zip(sign(b, a));
                if signs.is_some_and(|(there, back)| there != -back) {
                    self.add(Fault::CompareToNotAntisymmetric, method, &[(a, Some(b))]);
                }
                let Some(first) = agreed(a, b).filter(|&it| it <= 0) else {
                    continue;
                };
                let breaks = |&c: &usize| {
                    let pair = agreed(b, c).zip(agreed(a, c));
                    pair.is_some_and(|(second, whole)| second <= 0 && whole != first.min(second))
                };
                if let Some(c) = (0..count).find(breaks) {
                    let calls = [(a, Some(b)), (b, Some(c))];
                    self.add(Fault::CompareToNotTransitive, method, &calls);
                }
            }
        }
    }

    fn add(&mut self, fault: Fault, method: MethodId, calls: &[Pair]) {
        let site = Site::new(fault, method, 0);
        if self.found.iter().filter(|it| it.0 == site).count() < EXAMPLES {
            self.found.push((site, calls.into()));
        }
    }

    fn table(&mut self, signature: Signature) -> Vec<Vec<Answer>> {
        let count = self.operands.len();
        let is_asked = (0..count).any(|a| self.own(signature, a).is_some());
        let mut ask = |a, b| match is_asked {
            true => self.ask(signature, a, Some(b)),
            false => Answer::Unknown,
        };
        (0..count)
            .map(|a| (0..count).map(|b| ask(a, b)).collect())
            .collect()
    }

    fn address(&self, operand: usize) -> Option<sjvm::Ref> {
        let step = self.operands[operand].result()?;
        self.runner.executed().get(step)?.result.as_object()
    }

    fn selected(&mut self, (class, signature): Signature, operand: usize) -> Option<MethodId> {
        let receiver = self.runner.vm.heap.class_of(self.address(operand)?);
        let program = self.runner.vm.program;
        let method = self.runner.vm.method_named(class, signature).ok()?;
        (program.extends(receiver, class)).then(|| program.select(receiver, method))
    }

    fn hashes_by_identity(&mut self, operand: usize) -> bool {
        let program = self.runner.vm.program;
        (self.selected(HASH_CODE, operand))
            .is_some_and(|it| program.declaring_class(it).name == OBJECT)
    }

    /// The method that an operand answers with, if it is part of the code under test.
    fn own(&mut self, signature: Signature, operand: usize) -> Option<MethodId> {
        let program = self.runner.vm.program;
        let mut method = self.selected(signature, operand)?;
        if program.method(method).flags.is_bridge() {
            method = program.callees(method).next()?;
        }
        is_under_test(program, self.runner.catalog, method).then_some(method)
    }

    /// Each call starts from the state after the setup.
    fn ask(&mut self, signature: Signature, a: usize, b: Option<usize>) -> Answer {
        let is_comparable = signature != COMPARE_TO || self.selected(signature, a).is_some();
        let is_null =
            |at: usize| self.operands[at].result().is_some() && self.address(at).is_none();
        let has_null = is_null(a) || b.is_some_and(is_null);
        if self.runner.work() > self.until || has_null || !is_comparable {
            return Answer::Unknown;
        }
        let args = arguments(self.operands, (a, b));
        let answer = self.runner.aside(ALLOWANCE, |runner| {
            let values: Result<Vec<Value>, Stop> =
                args.into_iter().map(|arg| runner.value(0, arg)).collect();
            let result = values.and_then(|it| runner.vm.invoke(signature.0, signature.1, &it));
            let events = &runner.vm.events;
            match result {
                _ if events.unstable_control || events.spoiled.is_some() => Answer::Unknown,
                Ok(value) if !value.is_unstable() => Answer::Is(value.as_int()),
                Err(Stop::Throw(_)) => Answer::Threw,
                _ => Answer::Unknown,
            }
        });
        // The setup may no longer run, so nothing more is asked.
        self.until = answer.map_or(0, |_| self.until);
        answer.unwrap_or(Answer::Unknown)
    }
}
