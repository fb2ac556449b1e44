//! Looks at what a case leaves behind, as a test could.

mod calls;
mod describe;
mod discover;
mod expected;
mod members;
mod reader;

use program::{ClassId, Program};
use sjvm::Value;

use super::case::Case;
use super::runner::{End, Mode, Runner};
use crate::catalog::{Catalog, Observer, Probe};
pub use discover::views;
pub use expected::{Expected, Notation};
use reader::ViewReader;

/// Longer values make an assertion that nobody reads.
const MAX_TEXT: usize = 120;
const MAX_ELEMENTS: usize = 16;
const OBSERVER_STEPS: u64 = 100_000;

/// A place where a test can look.
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    pub step: usize,
    /// The way there from the step's result.
    pub via: Vec<Observer>,
}

impl View {
    fn of(step: usize) -> Self {
        let via = Vec::new();
        Self { step, via }
    }

    fn then(&self, observer: Observer) -> Self {
        let mut view = self.clone();
        view.via.push(observer);
        view
    }

    /// How its way starts.
    pub fn probe(&self) -> Option<Probe> {
        self.via.first().map(|it| it.probe)
    }

    /// Whether a test would assert this value of it for a mutant's sake. It would not count the calls
    /// of a query, nor capture an argument for what a matcher says or for its text.
    pub fn is_assertable(&self, program: &Program, catalog: &Catalog, value: &Expected) -> bool {
        match (self.probe(), &self.via[..]) {
            (Some(Probe::Calls(_, method)), [_]) => catalog.is_command(program, method),
            (Some(Probe::Calls(..)), [_, _]) => value.is_whole(),
            (Some(Probe::Calls(..)), _) => !self.is_text(),
            (Some(Probe::Thrown), _) => matches!(value, Expected::Text(_) | Expected::Same(_)),
            _ => true,
        }
    }

    /// Whether its way ends in `toString`.
    pub fn is_text(&self) -> bool {
        self.via.last().is_some_and(|it| &*it.name == "toString")
    }

    /// Whether its way leads through another view.
    pub fn is_within(&self, other: &Self) -> bool {
        // These only take their number from the step.
        let is_apart = matches!(
            self.probe(),
            Some(Probe::Calls(..) | Probe::File(_) | Probe::Thrown)
        );
        self.step == other.step
            && !(is_apart && other.via.is_empty())
            && self.via.len() > other.via.len()
            && self.via.starts_with(&other.via)
    }
}

/// What one run showed. A view has no value if looking fails, changes state, or is unstable.
#[derive(Clone, Debug, PartialEq)]
pub struct Sight {
    pub throws: Option<ClassId>,
    /// For each view, before and after the last call.
    pub before: Vec<Option<Expected>>,
    pub after: Vec<Option<Expected>>,
}

/// Returns `None` if the case does not get to the end of its last call.
pub fn look(runner: &mut Runner, case: &Case, views: &[View], allowance: u64) -> Option<Sight> {
    let before = look_after(runner, &case.prefix(case.len() - 1), views, allowance)?.1;
    let (throws, after) = look_after(runner, case, views, allowance)?;
    Some(Sight {
        throws,
        before,
        after,
    })
}

pub fn look_after(
    runner: &mut Runner,
    case: &Case,
    views: &[View],
    allowance: u64,
) -> Option<(Option<ClassId>, Vec<Option<Expected>>)> {
    let allowances = (allowance, OBSERVER_STEPS.min(allowance));
    visit_views(runner, case, views, allowances, |reader, view| {
        reader.look(view)
    })
}

/// After the runner's run of a case, the views on which assertions of these values would fail. Unless it `wants_all`,
/// it looks no further than the first.
pub fn differences(
    runner: &mut Runner,
    case: &Case,
    (views, values): (&[View], &[Option<Expected>]),
    allowance: u64,
    wants_all: bool,
) -> Vec<usize> {
    let mut differing = Vec::new();
    let allowance = OBSERVER_STEPS.min(allowance);
    for (at, (view, value)) in views.iter().zip(values).enumerate() {
        let Some(expected) = value else { continue };
        let found = runner.aside(allowance, |runner| ViewReader::new(runner, case).look(view));
        let Some(found) = found else {
            return Vec::new();
        };
        if !found.is_some_and(|it| expected.admits(&it)) {
            differing.push(at);
            if !wants_all {
                break;
            }
        }
    }
    differing
}

/// For a wary runner: which views do no harm, unless the case itself may.
pub fn harmless_views(runner: &mut Runner, case: &Case, views: &[View]) -> Option<Vec<bool>> {
    let visit = |reader: &mut ViewReader, view: &View| reader.is_harmless(view).then_some(());
    let (_, harmless) = visit_views(runner, case, views, (u64::MAX, u64::MAX), visit)?;
    Some(harmless.iter().map(Option::is_some).collect())
}

/// Goes the way of a view after the runner's run of the case, as an assertion does.
pub fn perform(runner: &mut Runner, case: &Case, view: &View) -> Option<Value> {
    (view.step < runner.executed().len()).then_some(())?;
    ViewReader::new(runner, case).follow(view).ok()?
}

/// For each view of calls, when the first of them came in the runner's run of the case.
pub fn moments(runner: &mut Runner, case: &Case, views: &[View]) -> Vec<Option<u32>> {
    let reader = ViewReader::new(runner, case);
    let first = |view| Some(reader.calls_in(view)?.first()?.order);
    views.iter().map(first).collect()
}

/// Runs a case, and visits each view from the state that the case leaves.
fn visit_views<T>(
    runner: &mut Runner,
    case: &Case,
    views: &[View],
    (step_allowance, view_allowance): (u64, u64),
    visit: impl Fn(&mut ViewReader, &View) -> Option<T>,
) -> Option<(Option<ClassId>, Vec<Option<T>>)> {
    let throws = match runner.run_within(case, Mode::Concrete, step_allowance) {
        End::Returned => None,
        End::Threw(exception, _) if runner.executed().len() == case.len() => {
            Some(runner.vm.heap.class_of(exception))
        }
        _ => return None,
    };
    let seen = views.iter().map(|view| {
        let has_no_result = throws.is_some() && view.probe() != Some(Probe::Thrown);
        if view.step + usize::from(has_no_result) >= case.len() {
            return Some(None);
        }
        runner.aside(view_allowance, |runner| {
            visit(&mut ViewReader::new(runner, case), view)
        })
    });
    Some((throws, seen.collect::<Option<_>>()?))
}
