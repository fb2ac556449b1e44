//! Makes stubbings exact, and fit for strict stubs.

use engine::catalog::{Reply, Stubbing};
use engine::harness::case::{Arg, Case, Step};
use engine::harness::keys::{self, Key};
use engine::harness::runner::{Mode, Runner, Strictness};
use itertools::Itertools;

use super::Shrinker;

/// The calls that are given an answer only so that Mockito does not take them for a slip.
const MAX_MISSED_CALLS: usize = 6;
/// The work of the last passes, which a long case must not go without.
const WORK: u64 = 600_000;

/// Removes the stubbings that no call gets to. The case does the same without them.
pub fn drop_unused_stubbings(runner: &mut Runner, case: &mut Case) {
    runner.run(case, Mode::Concrete);
    for step in (0..runner.executed().len()).rev() {
        if matches!(runner.strictness(step), Some(Strictness::Unused)) {
            case.remove(step);
        }
    }
    case.drop_unused(runner.catalog);
}

/// The stubbings of the runner's last run that strict stubs might object to.
pub fn lenient_stubbings(runner: &Runner) -> Vec<usize> {
    let is_strict = |step| matches!(runner.strictness(step), None | Some(Strictness::Clean));
    (0..runner.executed().len())
        .filter(|&it| !is_strict(it))
        .collect()
}

fn with_keys(case: &Case, mut step: usize, keys: Vec<Key>) -> Case {
    let mut case = case.clone();
    for (position, key) in (1..).zip(keys).filter(|it| it.1 != Key::ANY) {
        let arg = key.into_arg(&mut case, &mut step);
        case.steps[step].args[position] = arg;
    }
    case
}

impl Shrinker<'_, '_> {
    pub(super) fn finish_stubbings(&mut self) {
        self.until = self.runner.work() + WORK;
        if !self.case().has_mock(self.catalog) {
            return self.tidy_order();
        }
        // A duty may run the case on code that does use them.
        if self.duty.is_none() {
            drop_unused_stubbings(self.runner, &mut self.best.case);
        }
        self.tidy_order();
        for step in (0..self.case().len()).rev() {
            self.answer_one_question(step);
        }
        for _ in 0..MAX_MISSED_CALLS {
            if self.answer_missed_call().is_none() {
                break;
            }
        }
        for step in (0..self.case().len()).rev() {
            self.name_arguments(step);
        }
    }

    /// For each call that a stubbing answers, the keys that would match it.
    fn keys_of_calls(&mut self, step: usize) -> Option<Vec<Vec<Key>>> {
        let call = self.case().steps.get(step)?.call;
        self.catalog.invokable(call).stubbing()?;
        let (runner, case) = (&mut *self.runner, &self.best.case);
        runner.run(case, Mode::Concrete);
        let calls = runner.answered_by(step);
        Some(Vec::from_iter(calls.iter().map(|it| {
            keys::of_call(runner, (case, step), call, &it.arguments)
        })))
    }

    /// A stubbing that answers for several texts alike hides which of them matters.
    fn answer_one_question(&mut self, step: usize) -> Option<()> {
        let all = self.keys_of_calls(step)?;
        let is_text = |it: &Vec<Key>| matches!(it.first(), Some(Key::Written(Arg::Text(_))));
        (all.len() <= MAX_MISSED_CALLS && all.iter().all(is_text) && !all.iter().all_equal())
            .then_some(())?;
        let before = self.substance(&self.case().clone());
        all.into_iter().rev().find_map(|keys| {
            let case = with_keys(self.case(), step, keys);
            (self.substance(&case) >= before && self.attempt(|it| *it = case)).then_some(())
        })
    }

    /// Has a stubbing name the arguments that all its calls have.
    fn name_arguments(&mut self, step: usize) -> Option<()> {
        let common = self
            .keys_of_calls(step)?
            .into_iter()
            .reduce(|common, keys| {
                let pairs = common.into_iter().zip(keys);
                pairs
                    .map(|(a, b)| if a == b { a } else { Key::ANY })
                    .collect()
            })?;
        self.attempt(|case| *case = with_keys(case, step, common));
        Some(())
    }

    /// Spells out the default that a call gets while a stubbing of its method is still unused.
    fn answer_missed_call(&mut self) -> Option<()> {
        let (catalog, runner, case) = (self.catalog, &mut *self.runner, &self.best.case);
        runner.run(case, Mode::Concrete);
        let (mut at, method, missed) =
            (0..case.len()).find_map(|step| match runner.strictness(step)? {
                Strictness::Missed(method, call) => Some((step, method, call)),
                _ => None,
            })?;
        let (mock, reply) = (case.steps[at].receiver(catalog)?, Reply::Value);
        let mut calls = catalog
            .ty(case.result_type(catalog, mock)?)
            .methods
            .iter()
            .copied();
        let call = calls
            .find(|&it| catalog.invokable(it).stubbing() == Some(Stubbing { method, reply }))?;
        let keys = keys::of_call(runner, (case, at), call, &missed.arguments);
        let result = &catalog.ty(catalog.invokable(call).parameters.last()?.ty).ty;
        let default = result
            .primitive()
            .map_or(Arg::Null, |it| Arg::Number(it, 0));
        let is_added = self.attempt(|case| {
            let keys = keys
                .into_iter()
                .map(|it| it.into_arg(case, &mut at))
                .collect_vec();
            let args = [Arg::Result(mock)]
                .into_iter()
                .chain(keys)
                .chain([default])
                .collect();
            case.insert(at, Step { call, args });
        });
        is_added.then_some(())
    }
}
