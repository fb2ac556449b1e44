//! Drops the calls that do not matter, and makes the values as plain as the test's duties allow.

mod blanks;
mod collections;
mod dates;
mod defaults;
mod files;
mod lacks;
mod mocks;
mod natural;
mod objects;
mod order;
mod overloads;
mod roles;
mod scoped_construction;
mod stubbings;
mod values;

use engine::catalog::{Catalog, Role};
use engine::findings::failures::is_accident;
use engine::harness::Subject;
use engine::harness::case::Case;
use engine::harness::runner::{End, Mode, Runner};
use itertools::Itertools;

use super::Banned;
use super::candidate::{Candidate, Merit, killer, merits};
pub use dates::{has_far_date, has_odd_calendar};
pub use natural::name_at;
pub use scoped_construction::{usual_construction, with_construction};
pub use stubbings::lenient_stubbings;

/// The work that one test may take, and how much more for each of the calls that it starts with.
const WORK: u64 = 1_200_000;
const WORK_PER_CALL: u64 = 100_000;
/// A slow case may also run so many times.
const SLOW_RUNS: u64 = 16;
const MOST_FOR_SLOW_RUNS: u64 = 8_000_000;
/// The work for the passes that make it read well, which a long case must not go without.
const POLISHING_WORK: u64 = 600_000;
/// A case of so many steps is readable as it is.
const SHORT: usize = 6;

/// Whether a case still does what no merit can say.
pub type Duty<'a, 'p> = &'a mut dyn FnMut(&mut Runner<'p>, &Case) -> bool;

/// Only one part in so many of a duty's work counts, since that looks at all that a case shows.
const DUTY_DISCOUNT: u64 = 16;

struct Shrinker<'a, 'p> {
    runner: &'a mut Runner<'p>,
    subject: &'p Subject<'p>,
    catalog: &'p Catalog,
    banned: &'a Banned,
    best: Candidate,
    duty: Option<Duty<'a, 'p>>,
    throws: bool,
    /// It fails on a null or a cast, which a change may cure but not bring about.
    is_accident: bool,
    /// A change may not give up a fixed clock or context.
    unfixed_readings: usize,
    /// Nor may it have an unstable value decide in more calls, once such a value has been replaced.
    unstable_calls: usize,
    allowance: u64,
    until: u64,
}

/// `None` for a case that is only there for mutants, and stays unreadable or suspect.
pub fn shrink<'p>(
    subject: &'p Subject<'p>,
    runner: &mut Runner<'p>,
    candidate: Candidate,
    banned: &Banned,
) -> Option<Candidate> {
    shrink_within(subject, runner, (candidate, banned), None)
}

pub fn shrink_within<'p>(
    subject: &'p Subject<'p>,
    runner: &mut Runner<'p>,
    (mut candidate, banned): (Candidate, &Banned),
    duty: Option<Duty<'_, 'p>>,
) -> Option<Candidate> {
    if duty.is_none() && candidate.case.has_mock(runner.catalog) {
        stubbings::drop_unused_stubbings(runner, &mut candidate.case);
    }
    let mut shrinker = Shrinker::new(subject, runner, candidate, banned);
    shrinker.duty = duty.map(|it| it as Duty);
    shrinker.drop_idle_duties();
    shrinker.use_fields();
    shrinker.cut_short();
    shrinker.replace_suspects();
    shrinker.pass_plain_arguments();
    let mut is_plain = false;
    for _ in 0..3 {
        let before = shrinker.best.case.clone();
        shrinker.remove_steps();
        shrinker.cut_short();
        shrinker.use_collaborators();
        shrinker.simplify_producers();
        shrinker.simplify_files();
        shrinker.simplify_values();
        is_plain |= shrinker.runner.work() <= shrinker.until;
        if shrinker.best.case == before {
            break;
        }
    }
    let is_unfinished = !is_plain && shrinker.case().len() > SHORT;
    let is_only_for_mutants =
        shrinker.duty.is_none() && shrinker.best.due_outcomes().next().is_none();
    if is_only_for_mutants
        && (is_unfinished
            || shrinker.case().ends_aside(shrinker.catalog)
            || shrinker.has_stray_instance()
            || banned.suspects_in(shrinker.case()) > 0)
    {
        return None;
    }
    shrinker.until = shrinker.runner.work() + POLISHING_WORK;
    let before = shrinker.best.case.clone();
    if shrinker.set_unstable_field().is_some() {
        shrinker.runner.run(&shrinker.best.case, Mode::Concrete);
        shrinker.unstable_calls = unstable_calls(shrinker.runner);
        shrinker.simplify_values();
        shrinker.until = shrinker.runner.work() + POLISHING_WORK;
    }
    shrinker.fill_nulls();
    shrinker.separate_objects();
    shrinker.join_mocks();
    if shrinker.best.case != before {
        shrinker.unwrap_streams();
        shrinker.remove_steps();
        shrinker.simplify_values();
    }
    shrinker.until = shrinker.runner.work() + 6 * POLISHING_WORK;
    shrinker.leave_scopes_early();
    shrinker.fill_blanks();
    shrinker.until = shrinker.runner.work() + POLISHING_WORK;
    shrinker.list_elements();
    shrinker.use_natural_texts();
    shrinker.scale_up();
    shrinker.until = shrinker.runner.work() + POLISHING_WORK;
    shrinker.stub_deciding_default();
    shrinker.set_before_clearing();
    shrinker.finish_stubbings();
    Some(shrinker.conclude())
}

fn unstable_calls(runner: &Runner) -> usize {
    runner.executed().iter().filter(|it| it.is_unstable).count()
}

/// Gives the values of a case that was put together from others their own looks.
pub fn with_distinct_values<'p>(
    subject: &'p Subject<'p>,
    runner: &mut Runner<'p>,
    candidate: Candidate,
    banned: &Banned,
) -> Candidate {
    let mut shrinker = Shrinker::new(subject, runner, candidate, banned);
    shrinker.use_natural_values();
    shrinker.finish()
}

/// A candidate of a case as it is.
pub fn described<'p>(subject: &'p Subject<'p>, runner: &mut Runner<'p>, case: &Case) -> Candidate {
    Shrinker::new(
        subject,
        runner,
        Candidate::new(case, Vec::new()),
        &Banned::default(),
    )
    .finish()
}

impl<'a, 'p> Shrinker<'a, 'p> {
    fn new(
        subject: &'p Subject<'p>,
        runner: &'a mut Runner<'p>,
        best: Candidate,
        banned: &'a Banned,
    ) -> Self {
        let end = merits(runner, &best.case, u64::MAX).map(|(_, end)| end);
        let is_accident = end.as_ref().is_some_and(|it| is_accident(runner, it));
        let spent = runner.executed().last().map_or(0, |last| last.spent);
        let allowance = 40_000 + 2 * spent;
        let unfixed_readings = runner.unfixed_readings(usize::MAX);
        let until = runner.work()
            + WORK
            + WORK_PER_CALL * best.case.len().min(60) as u64
            + (SLOW_RUNS * spent).min(MOST_FOR_SLOW_RUNS);
        runner.put_off_long_initialisers();
        Self {
            subject,
            catalog: runner.catalog,
            runner,
            banned,
            until,
            best,
            duty: None,
            throws: end.as_ref().is_some_and(End::throws),
            is_accident,
            unfixed_readings,
            unstable_calls: usize::MAX,
            allowance,
        }
    }

    fn conclude(mut self) -> Candidate {
        self.best.decisive = self.decisive_values();
        self.finish()
    }

    /// Whether a step changes anything that was there before it.
    fn writes(&mut self, step: usize) -> bool {
        let runner = &mut *self.runner;
        runner.run(&self.best.case.prefix(step + 1), Mode::Concrete);
        let heap = &runner.vm.heap;
        runner.executed().len() <= step
            || (heap.writes_since(runner.before(step).heap))
                .any(|(address, old)| heap.get(address) != old)
    }

    fn finish(mut self) -> Candidate {
        let writers = Vec::from_iter((0..self.case().len()).filter(|&it| self.writes(it)));
        let (mut best, runner) = (self.best, self.runner);
        best.writers = (writers.iter().map(|&it| best.case.steps[it].call))
            .unique()
            .collect();
        best.merits =
            merits(runner, &best.case, u64::MAX).map_or_else(Vec::new, |(found, _)| found);
        best.leaves_file_open = runner.vm.has_open_file();
        best.lenient = lenient_stubbings(runner);
        let tallies = (0..runner.executed().len()).flat_map(|step| runner.tallies(step));
        let covered = tallies.filter(|it| it.1.hits > it.1.voided);
        best.covers = covered.map(|it| it.0).sorted().dedup().collect();
        best
    }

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
        let is_more_suspect = self.banned.suspects_in(&case) > self.banned.suspects_in(self.case());
        if self.runner.work() > self.until || self.banned.contains(&case) || is_more_suspect {
            return false;
        }
        let Some(end) = self.end_if_dutiful(&case) else {
            return false;
        };
        (self.best.case, (self.throws, self.is_accident)) = (case, end);
        true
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

    /// If a case does the duties: whether it throws, and whether by accident.
    fn end_if_dutiful(&mut self, case: &Case) -> Option<(bool, bool)> {
        let (found, end) = merits(self.runner, case, self.allowance)?;
        let is_met = |duty: &Merit| duty.mutant().is_some() || found.contains(duty);
        let reads_more = self.runner.unfixed_readings(usize::MAX) > self.unfixed_readings
            || unstable_calls(self.runner) > self.unstable_calls;
        let ends @ (throws, is_accident) = (end.throws(), is_accident(self.runner, &end));
        // A mutant is better shown by what a call does than by what it refuses.
        let may_return = !throws && self.best.due_outcomes().next().is_none();
        let ends_well = self.is_accident || may_return || (throws == self.throws && !is_accident);
        (ends_well && !reads_more && self.best.duties.iter().all(is_met)).then_some(())?;
        case.is_printable(self.subject.program, self.catalog)
            .then_some(())?;
        if self.best.due_mutants().next().is_some() {
            let mut kills = killer(self.subject, self.runner, (case, end));
            let survives = |it: &Merit| it.mutant().is_some_and(|it| !kills(it));
            if let Some(at) = self.best.duties.iter().position(survives) {
                // The next change is likely to fail on the same.
                self.best.duties[..=at].rotate_right(1);
                return None;
            }
        }
        let before = self.runner.work();
        let is_done = self.duty.as_mut().is_none_or(|it| it(self.runner, case));
        let work = self.runner.work() - before;
        self.until += work - work / DUTY_DISCOUNT;
        is_done.then_some(ends)
    }

    /// Whether the last call has nothing to do with another instance under test on which the case makes calls.
    fn has_stray_instance(&self) -> bool {
        let (case, catalog, last) = (self.case(), self.catalog, self.case().len() - 1);
        let is_instance = |&it: &usize| {
            case.result_type(catalog, it)
                .is_some_and(|it| catalog.ty(it).class == catalog.subject)
        };
        let is_passed = |instance: usize| {
            case.steps
                .iter()
                .any(|it| it.uses(instance) && it.receiver(catalog) != Some(instance))
        };
        let parts = case.parts_of(last);
        let mut receivers = case
            .steps
            .iter()
            .filter_map(|it| it.receiver(catalog))
            .filter(is_instance);
        parts.iter().any(is_instance)
            && case.has_mock(catalog)
            && receivers.any(|it| !parts.contains(&it) && !is_passed(it))
    }

    /// Ends the case at the first call that does its duties.
    fn cut_short(&mut self) {
        let is_call = |&at: &usize| self.case().invokable(self.catalog, at).role == Role::Target;
        let calls = (0..self.case().len() - 1).filter(is_call).collect_vec();
        calls
            .into_iter()
            .any(|at| self.attempt(|case| case.steps.truncate(at + 1)));
    }

    fn remove_steps(&mut self) {
        let catalog = self.catalog;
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
}
