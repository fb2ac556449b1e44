//! Which of the things that two versions show count as a difference.

use program::MethodId;
use program::analysis::sides::loggers::is_logger;
use sjvm::Reason;
use solver::Primitive;

use super::{NEW, OLD};
use crate::catalog::{Observer, Probe};
use crate::harness::Subject;
use crate::harness::observe::Expected;
use crate::harness::script::{Observation, Observations, Translation, ViewName};
use crate::harness::values::to_float;

/// Floats that agree to this share may differ from one JVM to the next.
const ROUNDING: f64 = 1e-9;

/// How the last call of a case shows a difference.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Sign {
    /// In what it returns, or what an object or a mock shows afterwards.
    Value(ViewName),
    /// The exception of each version, if any.
    Exception([Option<String>; 2]),
    /// In the message or the cause of the same exception.
    Message(ViewName),
    /// Only in the last digits of a float, or the sign of a zero.
    Rounding(ViewName),
    /// This version reaches a limit, where the other ends.
    Endless(usize, Reason),
}

impl Sign {
    /// The same for signs that a reader would take for one, whichever step they are at.
    #[must_use]
    pub fn kind(&self) -> Self {
        let mut kind = self.clone();
        if let Self::Value(name) | Self::Message(name) | Self::Rounding(name) = &mut kind {
            name.0 = 0;
        }
        kind
    }
}

/// The two versions of the class under test.
pub struct Pairing<'p> {
    pub subjects: [&'p Subject<'p>; 2],
    /// From each to the other.
    pub translations: [Translation; 2],
    /// The old version's methods that lead to a changed line.
    changed: Vec<MethodId>,
}

impl<'p> Pairing<'p> {
    pub fn new(subjects: [&'p Subject<'p>; 2], changed: Vec<MethodId>) -> Self {
        Self {
            subjects,
            translations: [OLD, NEW].map(|it| Translation::new(subjects[it], subjects[1 - it])),
            changed,
        }
    }

    /// A changed method has to be a call of the case, or an earlier call would get its blame.
    fn is_changed(&self, observer: &Observer) -> bool {
        let (program, Probe::Method(named)) = (self.subjects[OLD].program, observer.probe) else {
            return false;
        };
        self.changed.iter().any(|&it| {
            let class = program.method(it).class;
            program.is_subtype(class, program.method(named).class)
                && program.select(class, named) == it
        })
    }

    /// The views on which a test of the old version would fail on the new, the plainest first.
    pub fn differing_views(&self, seen: &[Observations; 2]) -> Vec<Sign> {
        let old = self.subjects[OLD];
        let sign = |(name, then): (&ViewName, &Observation)| {
            let now = &seen[NEW].0.get(name)?.by_name;
            let differs = match then.view.via[..] {
                [ref calls] if let Probe::Calls(_, method) = calls.probe => {
                    let mocked = old.program.load_type(&calls.result).ok()?;
                    let is_command = old.catalog.is_command(old.program, method);
                    !old.program.supertypes(mocked).any(is_logger)
                        && calls_differ(&then.by_name, now, is_command)
                }
                ref via => !then.by_name.admits(now) && !via.iter().any(|it| self.is_changed(it)),
            };
            differs.then(|| match then.view.probe() {
                Some(Probe::Thrown) => Sign::Message(name.clone()),
                _ if is_nearly(&then.by_name, now) => Sign::Rounding(name.clone()),
                _ => Sign::Value(name.clone()),
            })
        };
        let mut signs = Vec::from_iter(seen[OLD].0.iter().filter_map(sign));
        signs.sort_by_key(|it| match it {
            Sign::Value(name) => usize::from(name.1.ends_with("toString()")),
            Sign::Message(_) => 2,
            _ => 3,
        });
        signs
    }
}

type Named = Expected<String, String>;

/// How often a query is asked, and whether at all, is the class's own business. What it asks is not.
fn calls_differ(then: &Named, now: &Named, is_command: bool) -> bool {
    let (old, new) = (then.calls(), now.calls());
    match is_command {
        true => then.times() != now.times() || (!old.is_empty() && !then.admits(now)),
        false => {
            let is_missing =
                |it: &(usize, Vec<Named>)| !new.iter().any(|other| Named::matches(&it.1, &other.1));
            !new.is_empty() && then.times() == now.times() && old.iter().any(is_missing)
        }
    }
}

fn is_nearly(then: &Named, now: &Named) -> bool {
    use Expected::*;
    match (then, now) {
        (&Number(ty, a), &Number(_, b)) | (&Boxed(ty, a), &Boxed(_, b)) if ty.sort().is_float() => {
            let share = if ty == Primitive::Float {
                ROUNDING.sqrt()
            } else {
                ROUNDING
            };
            let (a, b) = (to_float(ty, a), to_float(ty, b));
            (a - b).abs() <= share * a.abs().min(b.abs())
        }
        (Array(a), Array(b)) | (List(a), List(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a == b || is_nearly(a, b))
        }
        _ => false,
    }
}
