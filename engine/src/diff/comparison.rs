//! The search for differences, round by round. The versions take turns: one looks for ways to its
//! changed lines, and then runs what it has found, and variations of that, beside the other.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;

use rustc_hash::FxHashSet;
use sjvm::Ending;
use solver::Deadline;

use super::changes::{ClassChange, Entry};
use super::code::Place;
use super::contrast::{Contrast, Kit};
use super::hunt::{Bag, Difference, Ground, Hunt, Quarry};
use super::signs::{Pairing, Sign};
use super::target::Target;
use super::{NEW, OLD};
use crate::harness::Subject;
use crate::harness::case::Case;
use crate::harness::runner::Runner;

use crate::search::Search;

const TASKS: usize = 8;
const FINDS_PER_TASK: usize = 24;
/// After so many turns that covered nothing new, a version searches only in one turn of so many.
const PATIENCE: u64 = 3;
/// The cases that are kept for one sign of one entry, and the signs for an entry.
const MAX_ALIKE: usize = 4;
const MAX_PER_ENTRY: usize = 40;

pub struct Comparison<'a, 'p> {
    pub searches: [Search<'p>; 2],
    change: &'a ClassChange,
    target: &'a Target,
    pub pairing: Pairing<'p>,
    grounds: [Ground; 2],
    /// The finds of each search that were compared.
    compared_finds: [FxHashSet<Case>; 2],
    /// For each version, its turns since it last covered something new.
    idle_turns: [u64; 2],
    pub rounds: u64,
    /// By entry, the best first.
    pub differences: IndexMap<usize, Vec<Difference>>,
    /// Those that a real JVM did not confirm.
    refuted: FxHashSet<Case>,
    pub reached: IndexSet<(usize, usize)>,
    pub compared: u64,
    pub endings: IndexSet<Ending>,
}

impl Difference {
    fn rank(&self, subject: &Subject) -> (u8, u32) {
        let kind = match self.sign {
            Sign::Value(_) | Sign::Exception(_) => u8::from(self.is_accident),
            Sign::Message(_) => 2,
            Sign::Rounding(_) => 3,
            Sign::Endless(..) => 4,
        };
        (kind, self.cases[OLD].weight(&subject.catalog))
    }
}

impl<'a, 'p> Comparison<'a, 'p> {
    pub fn new(searches: [Search<'p>; 2], change: &'a ClassChange, target: &'a Target) -> Self {
        let subjects = searches.each_ref().map(|it| it.pool.subject);
        let ground = |side: usize| {
            let entries = change.entries.iter().enumerate();
            let is_initialiser = |it: &Entry| {
                !it.is_same && subjects[side].program.method(it.methods[side]).name == "<clinit>"
            };
            let goals = target.goals[side].iter().enumerate();
            Ground {
                entries: entries
                    .map(|(at, it)| (it.methods[side], (at, !it.is_same)))
                    .collect(),
                lines: goals.filter_map(|(at, &it)| Some((it?, at))).collect(),
                initialiser: change.entries.iter().position(is_initialiser),
                foreign_changes: target.foreign_changes[side].clone(),
            }
        };
        let leads_to_change = |at: &usize| target.by_entry.iter().any(|it| !it[*at].is_empty());
        let changed = (0..change.entries.len()).filter(leads_to_change);
        let changed = changed.map(|it| change.entries[it].methods[OLD]).collect();
        Self {
            pairing: Pairing::new(subjects, changed),
            grounds: [OLD, NEW].map(ground),
            searches,
            change,
            target,
            compared_finds: Default::default(),
            idle_turns: [0; 2],
            rounds: 0,
            differences: IndexMap::new(),
            refuted: FxHashSet::default(),
            reached: IndexSet::new(),
            compared: 0,
            endings: IndexSet::new(),
        }
    }

    pub fn subjects(&self) -> [&'p Subject<'p>; 2] {
        self.pairing.subjects
    }

    /// The entries that are neither proved the same nor seen to differ plainly.
    pub fn open_entries(&self) -> impl Iterator<Item = usize> {
        let is_shown = |it: &usize| self.differences.get(it).is_some_and(|it| !it.is_empty());
        let unproved = self.change.entries.iter().positions(|it| !it.is_same);
        unproved.filter(move |it| !is_shown(it))
    }

    /// Whether each entry's best difference is one that the code means, and no failure on a null.
    pub fn is_plain(&self) -> bool {
        let mut best = self.differences.values().filter_map(|it| it.first());
        best.all(|it| it.rank(self.subjects()[OLD]).0 == 0)
    }

    /// Whether compared runs got to each changed line of the class itself.
    pub fn has_reached_own_lines(&self) -> bool {
        let (subject, reached) = (self.subjects()[NEW], self.reached_lines());
        let is_own =
            |it: &Place| (subject.catalog.nest).contains(&subject.program.method(it.0).class);
        (self.target.lines[NEW].iter().positions(is_own)).all(|it| reached.contains(&it))
    }

    pub fn reached_lines(&self) -> FxHashSet<usize> {
        self.reached.iter().map(|it| it.1).collect()
    }

    /// Forgets a difference for good.
    pub fn refute(&mut self, difference: &Difference) {
        self.refuted.insert(difference.cases[OLD].clone());
        for all in self.differences.values_mut() {
            all.retain(|it| it.cases != difference.cases);
        }
    }

    /// `None` if the deadline cuts it short, and then no other may follow.
    pub fn round(&mut self, deadline: Deadline) -> Option<()> {
        let side = [NEW, OLD][(self.rounds % 2) as usize];
        self.searches
            .iter_mut()
            .for_each(|it| it.deadline = deadline);
        let search = &mut self.searches[side];
        let (idle, open) = (self.idle_turns[side], search.open_goals().count());
        if search.has_wanted_goals() && (idle < PATIENCE || idle % PATIENCE == 0) {
            search.round()?;
        }
        self.idle_turns[side] = if search.open_goals().count() < open {
            0
        } else {
            idle + 1
        };
        let finds = self.new_finds(side);
        let theirs = Vec::from_iter(
            finds
                .iter()
                .filter_map(|it| self.pairing.translations[side].of(it)),
        );
        self.searches[1 - side].seed(&theirs);
        self.compared_finds[1 - side].extend(theirs);
        let bags = self.hunt(side, finds)?;
        bags.into_iter().for_each(|it| self.absorb(it));
        self.rounds += 1;
        Some(())
    }

    /// Those that get to a changed line come first.
    fn new_finds(&mut self, side: usize) -> Vec<Case> {
        let (archive, subject) = (&self.searches[side].archive, self.subjects()[side]);
        let lines = self.grounds[side].lines.keys().copied();
        let outcomes = lines.chain(subject.goals.outcomes.indices());
        let finds = outcomes
            .flat_map(|it| archive.holders(it))
            .unique_by(|it| Arc::as_ptr(it));
        let known = &mut self.compared_finds[side];
        let new = finds.filter(|it| !known.contains(&it.case) && known.insert(it.case.clone()));
        new.take(TASKS * FINDS_PER_TASK)
            .map(|it| it.case.clone())
            .collect()
    }

    fn quarries(&self, side: usize) -> Vec<Quarry> {
        let subject = self.subjects()[side];
        let (program, catalog) = (subject.program, &subject.catalog);
        let quarry = |entry: usize| {
            let method = program.method(self.change.entries[entry].methods[side]);
            let may_run = |it: &program::Method| {
                it.id == method.id
                    || method.name == "<clinit>"
                    || (it.takes_receiver()
                        && it.name == method.name
                        && it.arguments == method.arguments
                        && program.is_subtype(method.class, it.class)
                        && (it.class != method.class))
            };
            let calls = catalog.invokables.iter_enumerated().filter(|(_, it)| {
                let mut run = it.methods_run(program).into_iter();
                it.is_callable() && run.any(|it| may_run(program.method(it)))
            });
            let lines = self.target.by_entry[side][entry].iter();
            Quarry {
                calls: calls.map(|it| it.0).collect(),
                lines: lines
                    .filter_map(|&it| self.target.goals[side][it])
                    .collect(),
            }
        };
        // An entry that differs may do so in more ways, but the others come first, and those whose
        // own code has changed.
        let unproved = self.change.entries.iter().positions(|it| !it.is_same);
        let shares = |entry: usize| {
            let nearest = self.target.by_entry[side][entry].first();
            let own = self.change.entries[entry].methods[side];
            let is_edited = nearest.is_some_and(|&it| self.target.lines[side][it].0 == own);
            std::iter::repeat_n(entry, if is_edited { 4 } else { 1 })
        };
        let entries = unproved
            .chain(self.open_entries().flat_map(|it| [it; 2]))
            .flat_map(shares);
        entries
            .map(quarry)
            .filter(|it| !it.calls.is_empty())
            .collect()
    }

    /// Whether a test can call some method that is not proved the same.
    pub fn has_calls(&self) -> bool {
        !self.quarries(NEW).is_empty()
    }

    fn hunt(&mut self, side: usize, finds: Vec<Case>) -> Option<Vec<Bag>> {
        let quarries = self.quarries(side);
        let share = |first| Vec::from_iter(finds.iter().skip(first).step_by(TASKS).cloned());
        let jobs = (self.rounds / 2, (0..TASKS).map(share).collect());
        let [own, other] = self.searches.get_disjoint_mut([side, 1 - side]).ok()?;
        own.round_beside(other, jobs, |task, other, finds| {
            let hunt = Hunt {
                side,
                task,
                other,
                kit: Kit::new(&self.pairing),
                grounds: &self.grounds,
                bag: Bag::default(),
            };
            hunt.run(finds, &quarries)
        })
    }

    fn absorb(&mut self, bag: Bag) {
        self.reached.extend(bag.reached);
        for (entry, lines) in self.target.by_entry[NEW].iter().enumerate() {
            let run = bag.initialised.iter().filter(|it| lines.contains(it));
            self.reached.extend(run.map(|&it| (entry, it)));
        }
        self.compared += bag.compared;
        self.endings.extend(bag.endings);
        let subject = self.subjects()[OLD];
        for found in bag.differences {
            let all = self.differences.entry(found.entry).or_default();
            if self.refuted.contains(&found.cases[OLD])
                || all.iter().any(|it| it.cases == found.cases)
            {
                continue;
            }
            let (kind, lines) = (found.sign.kind(), found.lines.clone());
            let at = all.partition_point(|it| it.rank(subject) <= found.rank(subject));
            all.insert(at, found);
            let alike = all
                .iter()
                .positions(|it| it.sign.kind() == kind && it.lines == lines);
            if let Some(worst) = alike.skip(MAX_ALIKE).last() {
                all.remove(worst);
            }
            all.truncate(MAX_PER_ENTRY);
        }
    }

    /// Gives each item a task with the runner of `side`, and a way to compare from there.
    pub fn for_each<T: Send, R: Send>(
        &mut self,
        side: usize,
        items: Vec<T>,
        work: impl Fn(&mut Runner<'p>, &mut dyn FnMut(&mut Runner<'p>, &Case) -> Contrast, T) -> R
        + Sync,
    ) -> Vec<R> {
        let Ok([own, other]) = self.searches.get_disjoint_mut([side, 1 - side]) else {
            return Vec::new();
        };
        let done = own
            .pool
            .round_with(&mut other.pool, items, |[own, other], item| {
                let mut kit = Kit::new(&self.pairing);
                let mut contrast = |own: &mut Runner<'p>, case: &Case| {
                    let before = other.work();
                    let contrast = kit.with(side, [own, other]).contrast(side, case, true);
                    own.charge(other.work() - before);
                    contrast
                };
                Some(work(own, &mut contrast, item))
            });
        done.unwrap_or_default()
    }
}
