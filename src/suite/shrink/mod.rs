//! Drops the calls that do not matter, and makes the values as plain as the test's duties allow.

mod files;
mod mocks;
mod values;

use engine::catalog::{Action, Catalog, Parameter};
use engine::harness::Subject;
use engine::harness::case::{Arg, Case, Step};
use engine::harness::runner::{End, Mode, Runner};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::candidate::{Candidate, Merit, is_unfinished, killer, merits};
pub use mocks::lenient_stubbings;

/// The work that one test may take, and how much more for each of the calls that it starts with.
const WORK: u64 = 1_200_000;
const WORK_PER_CALL: u64 = 100_000;

struct Shrinker<'a, 'p> {
    runner: &'a mut Runner<'p>,
    subject: &'p Subject<'p>,
    catalog: &'p Catalog,
    banned: &'a FxHashSet<Case>,
    best: Candidate,
    throws: bool,
    /// It fails for want of a set-up, which no change may bring about.
    lacks_set_up: bool,
    /// A change may not give up a fixed clock or context.
    unfixed_readings: usize,
    allowance: u64,
    until: u64,
}

pub fn shrink<'p>(
    subject: &'p Subject<'p>,
    runner: &mut Runner<'p>,
    mut candidate: Candidate,
    banned: &FxHashSet<Case>,
) -> Candidate {
    let has_mock = candidate.case.has_mock(runner.catalog);
    if has_mock {
        mocks::drop_unused_stubbings(runner, &mut candidate.case);
    }
    let end = merits(runner, &candidate.case, u64::MAX).map(|(_, end)| end);
    let throws = end.as_ref().is_some_and(End::throws);
    let lacks_set_up = end.is_some_and(|it| is_unfinished(runner, &candidate.case, &it));
    let allowance = 10_000 + 2 * runner.executed().last().map_or(0, |last| last.spent);
    let unfixed_readings = runner.unfixed_readings(usize::MAX);
    let until = runner.work() + WORK + WORK_PER_CALL * candidate.case.len().min(60) as u64;
    runner.put_off_long_initialisers();
    let mut shrinker = Shrinker {
        subject,
        catalog: runner.catalog,
        runner,
        banned,
        until,
        best: candidate,
        throws,
        lacks_set_up,
        unfixed_readings,
        allowance,
    };
    shrinker.drop_idle_duties();
    shrinker.use_fields();
    for _ in 0..3 {
        let before = shrinker.best.case.clone();
        shrinker.remove_steps();
        shrinker.simplify_producers();
        shrinker.simplify_files();
        shrinker.simplify_values();
        if shrinker.best.case == before {
            break;
        }
    }
    if has_mock {
        shrinker.finish_stubbings();
    }
    let mut best = shrinker.best;
    best.merits = merits(runner, &best.case, u64::MAX).map_or_else(Vec::new, |(found, _)| found);
    best.leaves_file_open = runner.vm.has_open_file();
    best.lenient = lenient_stubbings(runner);
    let tallies = (0..runner.executed().len()).flat_map(|step| runner.tallies(step));
    let covered = tallies.filter(|it| it.1.hits > it.1.voided);
    best.covers = covered.map(|it| it.0).sorted().dedup().collect();
    best
}

impl Shrinker<'_, '_> {
    fn case(&self) -> &Case {
        &self.best.case
    }

    /// Keeps a change if the test still does its duties. Changing nothing succeeds.
    fn attempt(&mut self, change: impl FnOnce(&mut Case)) -> bool {
        let mut case = self.best.case.clone();
        change(&mut case);
        if case == self.best.case {
            return true;
        }
        case.drop_unused(self.catalog);

        if self.runner.work() > self.until || self.banned.contains(&case) {
            return false;
        }
        let is_kept =
            self.does_duties(&case) && case.is_printable(self.subject.program, self.catalog);
        if is_kept {
            self.best.case = case;
        }
        is_kept
    }

    /// A mutant that the case no longer kills would forbid every change.
    fn drop_idle_duties(&mut self) {
        if self.best.due_mutants().next().is_some() {
            let Candidate { case, duties, .. } = &mut self.best;
            let end = self.runner.run(case, Mode::Concrete);
            let mut kills = killer(self.subject, self.runner, (case, end));
            duties.retain(|duty| duty.mutant().is_none_or(&mut kills));
        }
    }

    fn does_duties(&mut self, case: &Case) -> bool {
        let Some((found, end)) = merits(self.runner, case, self.allowance) else {
            return false;
        };
        let is_met = |duty: &Merit| duty.mutant().is_some() || found.contains(duty);
        let reads_more = self.runner.unfixed_readings(usize::MAX) > self.unfixed_readings;
        if end.throws() != self.throws || reads_more || !self.best.duties.iter().all(is_met) {
            return false;
        }
        if !self.lacks_set_up && is_unfinished(self.runner, case, &end) {
            return false;
        }
        self.best.due_mutants().next().is_none() || {
            let kills = killer(self.subject, self.runner, (case, end));
            self.best.due_mutants().all(kills)
        }
    }

    fn remove_steps(&mut self) {
        let catalog = self.catalog;
        while self.case().len() > 1 && self.attempt(|case| drop(case.steps.pop())) {}
        let mut size = (self.case().len() / 2).max(1);
        while size > 0 {
            let mut end = self.case().len() - 1;
            while end > 0 {
                let start = end.saturating_sub(size);
                self.attempt(|case| {
                    for step in (start..end).rev() {
                        case.bypass(catalog, step);
                        case.remove_if_unused(step);
                    }
                });
                end = start.min(self.case().len() - 1);
            }
            size /= 2;
        }
    }

    /// Tries, for each object, an earlier one or a cheaper way to make it.
    fn simplify_producers(&mut self) {
        let catalog = self.catalog;
        for step in (0..self.case().len() - 1).rev() {
            // Each change may drop earlier steps.
            if step + 1 >= self.case().len() {
                continue;
            }
            let old = self.case().steps[step].call;
            // A fluent call returns its receiver, which needs no second name.
            self.attempt(|case| case.bypass(catalog, step));
            let Some(wanted) = self.case().wanted_type(catalog, step) else {
                continue;
            };
            let producers = (catalog.ty(wanted).producers.iter()).take_while(|&&it| it != old);
            let cheap = producers
                .filter(|&&it| catalog.invokable(it).cost == 1 && catalog.mock_of(it).is_none());
            for &call in cheap.take(4) {
                let invokable = catalog.invokable(call);
                let plain = |it: &Parameter| Arg::plain_for(catalog, it.ty);
                let args = match invokable.action {
                    Action::NewArray => Default::default(),
                    // Another kind of file keeps the name.
                    Action::File(_) if catalog.invokable(old).file().is_some() => {
                        let name = self.case().steps[step].args.iter().take(1).cloned();
                        let all = name.chain(invokable.parameters.iter().skip(1).map(plain));
                        all.take(invokable.parameters.len()).collect()
                    }
                    _ => invokable.parameters.iter().map(plain).collect(),
                };
                let replaced = self.attempt(|case| {
                    case.insert(step + 1, Step { call, args });
                    case.redirect(catalog, step, step + 1);
                    if !case.is_used(step) {
                        case.remove(step);
                    } else {
                        case.remove_with_users(step + 1);
                    }
                });
                if replaced {
                    break;
                }
            }
        }
    }
}
