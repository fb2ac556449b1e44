//! One task of a comparison: varies the cases that get to the change, until the versions differ.

use indexmap::{IndexMap, IndexSet};
use program::MethodId;
use rustc_hash::{FxHashMap, FxHashSet};
use sjvm::{Ending, OutcomeId, Value};

use super::contrast::{Contrast, Kit};
use super::signs::Sign;
use super::{NEW, diverge};
use crate::catalog::{Action, InvokableId, Role};
use crate::findings::failures::is_accident;
use crate::harness::case::{Arg, Case, Step};
use crate::harness::runner::{End, Mode, Runner};
use crate::search::task::Task;

/// How many changes are tried from one start, and from one that has left another state behind.
const TRIES: usize = 8;
const TRIES_WHILE_HIDDEN: usize = 24;
/// The later calls that are tried one by one on such a state.
const MAX_LATER_CALLS: usize = 24;

/// A case that tells the versions apart on the SJVM.
#[derive(Clone)]
pub struct Difference {
    pub entry: usize,
    /// The step that calls it.
    pub step: usize,
    pub sign: Sign,
    /// For each version.
    pub cases: [Case; 2],
    /// The changed lines of the new version that the entry's call gets to.
    pub lines: Vec<usize>,
    /// One version fails on a null or a cast.
    pub is_accident: bool,
}

/// What a hunt knows of one version.
pub struct Ground {
    /// The position of each entry, and whether it is still to be compared.
    pub entries: FxHashMap<MethodId, (usize, bool)>,
    /// The goal of each changed line that is watched, with the line's position.
    pub lines: IndexMap<OutcomeId, usize>,
    /// The entry that is to blame if no call is.
    pub initialiser: Option<usize>,
    /// The calls on other classes that have changed. What they show is those classes' difference.
    pub foreign_changes: FxHashSet<InvokableId>,
}

/// An entry that has no difference yet, with the calls that run it and its changed lines.
pub struct Quarry {
    pub calls: Vec<InvokableId>,
    pub lines: Vec<OutcomeId>,
}

#[derive(Default)]
pub struct Bag {
    pub differences: Vec<Difference>,
    /// Each entry with a changed line of the new version that a compared run of it got to.
    pub reached: IndexSet<(usize, usize)>,
    /// The changed lines that its initialisers have run.
    pub initialised: Vec<usize>,
    has_waited: bool,
    pub compared: u64,
    /// What ended a run on one version only.
    pub endings: IndexSet<Ending>,
}

pub struct Hunt<'h, 'a, 'p> {
    pub side: usize,
    pub task: &'h mut Task<'a, 'p>,
    pub other: &'h mut Runner<'p>,
    pub kit: Kit<'h, 'p>,
    pub grounds: &'h [Ground; 2],
    pub bag: Bag,
}

impl Hunt<'_, '_, '_> {
    /// Compares the search's latest finds first.
    pub fn run(mut self, finds: Vec<Case>, quarries: &[Quarry]) -> Bag {
        for mut case in finds {
            if self.task.solver.is_out_of_time() {
                break;
            } else if self.probe(&mut case, u64::MAX / 4) == Contrast::Hidden
                && self.has_work_left()
            {
                self.try_later_calls(&case);
            }
        }
        while self.task.next_turn() && self.has_work_left() {
            let Some(quarry) = self.task.composer.rng.choice(quarries) else {
                break;
            };
            self.pursue(quarry);
        }
        let (runner, lines) = (self.runner(NEW), &self.grounds[NEW].lines);
        let initialised = runner.initialiser_outcomes().iter();
        self.bag.initialised = initialised
            .filter_map(|it| lines.get(it).copied())
            .collect();
        self.bag
    }

    fn has_work_left(&self) -> bool {
        self.task.has_work_left() && self.task.work() + self.other.work() < 2 * self.task.granted
    }

    fn pursue(&mut self, quarry: &Quarry) {
        let (archive, rng) = (self.task.state.archive, &mut self.task.composer.rng);
        // The nearest lines come first, and each power of two gets the same share.
        let rank = (quarry.lines.len() as f64 + 1.0).powf(rng.f64()) as usize;
        let line = quarry.lines.get(rank - 1).copied();
        let find = line
            .filter(|_| rng.u8(..4) > 0)
            .and_then(|it| archive.reaching(it, rng));
        let find = find.or_else(|| self.task.frontier.any_find(rng).filter(|_| rng.u8(..4) > 0));
        let (mut parent, spent) =
            find.map_or((Case::default(), 0), |it| (it.case.clone(), it.spent));
        if !parent
            .steps
            .iter()
            .any(|it| quarry.calls.contains(&it.call))
        {
            parent = self.task.composer.followed_by(&parent, &quarry.calls);
        }
        let (mut aim, mut case, mut is_hidden) = (self.task.aim(line), parent.clone(), false);
        for attempt in 0..TRIES_WHILE_HIDDEN {
            if !self.has_work_left() || (attempt >= TRIES && !is_hidden) {
                return;
            }
            match self.probe(&mut case, spent) {
                // The start's own difference is known, and may hide another.
                Contrast::Shown(..) if attempt > 0 => return,
                Contrast::Shown(..) | Contrast::Unknown | Contrast::Overdue => {}
                Contrast::Hidden if !is_hidden => {
                    (parent, is_hidden) = (case, true);
                    if self.try_later_calls(&parent) {
                        return;
                    }
                }
                contrast => {
                    if attempt % TRIES == 1
                        && self.task.state.options.solver
                        && self.solve(&case, spent)
                    {
                        return;
                    } else if contrast == Contrast::Hidden
                        || (!is_hidden && self.task.composer.percent(30))
                    {
                        parent = case;
                    }
                }
            }
            case = parent.clone();
            let composer = &mut self.task.composer;
            if !(is_hidden && composer.percent(60) && composer.append(&mut case, &aim).is_some()) {
                case = self.task.variant(&parent, &mut aim);
            }
        }
    }

    /// Returns whether some solved arguments show a difference.
    fn solve(&mut self, case: &Case, spent: u64) -> bool {
        let Some(its) = self.kit.pairing.translations[self.side].of(case) else {
            return false;
        };
        let solved = diverge::inputs(self.task, self.other, (case, &its));
        solved
            .into_iter()
            .any(|mut case| match self.probe(&mut case, spent) {
                Contrast::Hidden => self.try_later_calls(&case),
                contrast => matches!(contrast, Contrast::Shown(..)),
            })
    }

    /// Reads each static field, and calls what takes no argument on each object. Returns whether
    /// that shows a difference.
    fn try_later_calls(&mut self, case: &Case) -> bool {
        let catalog = &self.task.state.subject.catalog;
        let is_static_field = |it: &InvokableId| {
            let it = catalog.invokable(*it);
            matches!(it.action, Action::Load(_)) && !it.has_receiver && it.role != Role::Support
        };
        let mut later = Vec::from_iter(
            catalog
                .invokables
                .indices()
                .filter(is_static_field)
                .map(|it| (it, None)),
        );
        for step in 0..case.len() {
            let methods = case
                .result_type(catalog, step)
                .into_iter()
                .flat_map(|it| &catalog.ty(it).methods);
            let plain = methods.filter(|&&it| catalog.invokable(it).parameters.len() == 1);
            later.extend(plain.map(|&it| (it, Some(step))));
        }
        self.task.composer.rng.shuffle(&mut later);
        later
            .into_iter()
            .take(MAX_LATER_CALLS)
            .any(|(call, receiver)| {
                let args = receiver.map(Arg::Result).into_iter().collect();
                let mut longer = case.with(Step { call, args });
                self.has_work_left()
                    && matches!(self.probe(&mut longer, u64::MAX / 4), Contrast::Shown(..))
            })
    }

    /// Compares a case, which it cuts to the calls that run.
    fn probe(&mut self, case: &mut Case, spent: u64) -> Contrast {
        let subject = self.task.state.subject;
        self.task.try_variant(case, spent);
        case.steps.truncate(self.task.runner.executed().len());
        while !case.is_empty() && !case.is_printable(subject.program, &subject.catalog) {
            case.steps.pop();
        }
        if case.is_empty() || self.culprit(self.side, case.len()).is_none() {
            return Contrast::Unknown;
        }

        let mut versions = self.kit.with(self.side, [self.task.runner, self.other]);
        let mut contrast = versions.contrast(self.side, case, false);
        // Waiting is dear, so a task does it once.
        if contrast == Contrast::Overdue && !std::mem::replace(&mut self.bag.has_waited, true) {
            contrast = versions.contrast(self.side, case, true);
        }
        match contrast {
            Contrast::Overdue => {}
            Contrast::Unknown => self.note_ending(case),
            Contrast::Shown(length, _) => {
                // The call that first shows it is the one to blame.
                let earlier = (1..length).map(|it| case.prefix(it)).find_map(|prefix| {
                    let is_call = prefix.is_printable(subject.program, &subject.catalog);
                    let found = is_call.then(|| versions.contrast(self.side, &prefix, false));
                    found.filter(|it| matches!(it, Contrast::Shown(..)))
                });
                if let Contrast::Shown(length, sign) = earlier.unwrap_or(contrast.clone())
                    && self.keep(&case.prefix(length), sign).is_none()
                {
                    return Contrast::Unknown;
                }
            }
            Contrast::Same | Contrast::Hidden => self.note_lines(),
        }
        contrast
    }

    fn note_ending(&mut self, case: &Case) {
        let its = self.kit.pairing.translations[self.side]
            .of(case)
            .filter(|_| self.bag.endings.is_empty());
        if let Some(End::Ended(ending)) =
            its.map(|it| self.other.run_within(&it, Mode::Concrete, 20_000))
            && !ending.detail.is_empty()
        {
            self.bag.endings.insert(ending);
        }
    }

    fn runner(&self, side: usize) -> &Runner<'_> {
        if side == self.side {
            self.task.runner
        } else {
            self.other
        }
    }

    /// The entry that a step of the last run has called, and whether that is still to be compared.
    fn entry_at(&self, side: usize, step: usize) -> Option<(usize, bool)> {
        let runner = self.runner(side);
        let (vm, done) = (&runner.vm, &runner.executed().get(step)?.step);
        let receiver = (done.receiver(runner.catalog)).map(|it| runner.executed()[it].result);
        let class = (receiver.and_then(Value::as_object)).map(|it| vm.heap.class_of(it));
        let (program, catalog) = (vm.program, runner.catalog);
        let entry = |named| {
            let selected = program.method(class.map_or(named, |it| program.select(it, named)));
            let bridged = (program.callees(selected.id))
                .find(|&it| selected.flags.is_bridge() && program.method(it).name == selected.name);
            let entries = &self.grounds[side].entries;
            entries.get(&bridged.unwrap_or(selected.id)).copied()
        };
        let run = runner.catalog.invokable(done.call).methods_run(program);
        let own = run.into_iter().filter_map(entry).max_by_key(|it| it.1);
        // The code of an iterator that only one version has is that of the call which made it.
        let is_nested = class.is_some_and(|it| it != catalog.subject && catalog.nest.contains(&it));
        own.or_else(|| self.entry_at(side, done.receiver(catalog).filter(|_| is_nested)?))
    }

    fn lines_at(&self, side: usize, step: usize) -> impl Iterator<Item = usize> {
        let runner = self.runner(side);
        let tallies = match step.cmp(&runner.executed().len()) {
            std::cmp::Ordering::Less => runner.tallies(step),
            std::cmp::Ordering::Equal => runner.unfinished_tallies(),
            std::cmp::Ordering::Greater => &[],
        };
        let reached = tallies.iter().filter(|it| it.1.hits > 0);
        reached.filter_map(move |it| self.grounds[side].lines.get(&it.0).copied())
    }

    /// The step among the first of the last run that may make the versions differ, and its entry.
    fn culprit(&self, side: usize, steps: usize) -> Option<(usize, usize)> {
        let open = |step| {
            (self.entry_at(side, step))
                .and_then(|(entry, is_open)| is_open.then_some((step, entry)))
        };
        let is_in_change = |&step: &usize| {
            self.lines_at(side, step).next().is_some()
                && self.entry_at(side, step).is_none_or(|it| it.1)
        };
        let initialiser = self.grounds[side].initialiser.map(|it| (steps - 1, it));
        match (0..steps).rfind(is_in_change) {
            // Another class's own change is that class's difference.
            Some(step) if step + 1 == steps => open(step),
            step => step
                .and_then(open)
                .or_else(|| (0..steps).rev().find_map(open))
                .or(initialiser),
        }
    }

    fn note_lines(&mut self) {
        self.bag.compared += 1;
        for step in 0..self.runner(NEW).executed().len() {
            if let Some((entry, _)) = self.entry_at(NEW, step) {
                let lines = Vec::from_iter(self.lines_at(NEW, step));
                self.bag
                    .reached
                    .extend(lines.into_iter().map(|it| (entry, it)));
            }
        }
    }

    fn keep(&mut self, case: &Case, sign: Sign) -> Option<()> {
        let last = case.steps.last()?.call;
        (!self.grounds[self.side].foreign_changes.contains(&last)).then_some(())?;
        let cases = self
            .kit
            .with(self.side, [self.task.runner, self.other])
            .cases(self.side, case)?;
        let allowance = if matches!(sign, Sign::Endless(..)) {
            20_000
        } else {
            u64::MAX
        };
        let ends = [
            self.task.runner.run(case, Mode::Concrete),
            self.other
                .run_within(&cases[1 - self.side], Mode::Concrete, allowance),
        ];
        self.note_lines();
        let (step, entry) = self.culprit(self.side, case.len())?;
        let difference = Difference {
            entry,
            step,
            sign,
            lines: self.lines_at(NEW, step).collect(),
            is_accident: is_accident(self.task.runner, &ends[0])
                || is_accident(self.other, &ends[1]),
            cases,
        };
        if let Some((shorter, Contrast::Shown(length, sign))) = self.without(case, step) {
            return self.keep(&shorter.prefix(length), sign);
        }
        self.bag.differences.push(difference);
        Some(())
    }

    /// An earlier call is not to blame if the last one differs without it.
    fn without(&mut self, case: &Case, step: usize) -> Option<(Case, Contrast)> {
        let (catalog, mut shorter) = (self.task.runner.catalog, case.clone());
        (step + 1 < case.len()).then_some(())?;
        shorter.bypass(catalog, step);
        (!shorter.parts_of(case.len() - 1).contains(&step)).then_some(())?;
        shorter.remove_with_users(step);
        let mut versions = self.kit.with(self.side, [self.task.runner, self.other]);
        let contrast = versions.contrast(self.side, &shorter, false);
        Some((shorter, contrast))
    }
}
