//! The smallest known case for each thing that a run can do.
//!
//! Each outcome has a fixed set of slots, so memory does not grow with time. A slot is held by the
//! case with the lowest rank.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use index_vec::{Idx, IndexVec, index_vec};
use indexmap::IndexMap;
use program::analysis::mutants::Family;
use rustc_hash::FxHashMap;
use sjvm::{Ending, OutcomeId};

use crate::catalog::InvokableId;
use crate::findings::Suspects;
use crate::findings::failures::is_accident;
use crate::goals::{Goals, OutcomeKind};
use crate::harness::Subject;
use crate::harness::case::Case;
use crate::harness::mutation::MutantId;
use crate::harness::runner::{End, Mode, Runner};

/// The outcome was reached, and a coverage tool would give credit for it.
const COVERED: usize = 0;
/// Its branch came nearest to it.
const NEAREST: usize = 1;
/// It was reached a certain number of times in one call, or in all calls so far.
const IN_ONE_CALL: usize = 2;
const IN_ALL_CALLS: usize = IN_ONE_CALL + BUCKETS;
const BUCKETS: usize = 7;
/// It was reached from a certain invokable. A helper that many methods share means something else
/// in each.
const BY_CALLER: usize = IN_ALL_CALLS + BUCKETS;
const CALLERS: usize = 8;
const SLOTS: usize = BY_CALLER + CALLERS;

const RECENT: usize = 24;

const EMPTY: u64 = u64::MAX;
/// Marks the rank of a case that covers a branch, and then fails by accident. Its test would say
/// little or be left out, so the search goes on for a better one.
const BY_ACCIDENT: u64 = 1 << 32;
/// What a test costs on top if its last call throws, or is not the method that has the outcome.
const THROWS: u32 = 40;
const INDIRECT: u32 = 40;
/// The same if it fails on a null or a cast that it could have avoided.
const ACCIDENT: u32 = 600;
/// The same for each reading of its environment that it could have fixed.
const UNFIXED: u32 = 250;
/// The same if an unstable value decides on its course, which leaves less to assert.
const UNSTABLE: u32 = 150;
/// So many instructions cost one more. All that starts from a slow case is slow too.
const STEPS_PER_WEIGHT: u64 = 1000;

/// A case whose last step did something new.
#[derive(Debug)]
pub struct Find {
    pub case: Case,
    /// The instructions that it takes.
    pub spent: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Novelty {
    None,
    /// The same with less.
    Smaller,
    /// A new count, or nearer to an outcome.
    Progress,
    /// An outcome that only guides the search.
    Guide,
    /// A mutant died.
    Kill,
    Goal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Open,
    /// A case covers it.
    Covered,
    /// It is reached with no case of ours, as by a static initialiser.
    Given,
    /// The suite needs no case for it: an existing test has it, or its code is as it was.
    Waived,
    /// It was proved to be out of reach.
    Infeasible,
}

pub struct Archive {
    ranks: Vec<u64>,
    holders: Vec<Option<Arc<Find>>>,
    /// The latest finds that were more than smaller. Little has been tried from them yet.
    pub recent: VecDeque<Arc<Find>>,
    /// What is known of each outcome apart from its cases.
    statuses: IndexVec<OutcomeId, Status>,
    /// For each mutant, the smallest case that kills it.
    pub killers: IndexVec<MutantId, Option<Arc<Find>>>,
    /// The mutants that need no case.
    pub waived: IndexVec<MutantId, bool>,
    /// How often a case has at least halved the distance to a goal.
    pub approaches: u64,
}

/// What one task adds to the archive.
pub struct Claims<'a> {
    goals: &'a Goals,
    ranks: Vec<u64>,
    totals: IndexVec<OutcomeId, u32>,
    improved: Vec<(usize, u64, usize)>,
    pub report: Report,
}

/// For each invokable that a path has called: `None` once one got through it, else what ended
/// the first.
#[derive(Default)]
pub struct CallEndings(FxHashMap<InvokableId, Option<Ending>>);

impl CallEndings {
    pub fn get(&self, call: InvokableId) -> Option<&Option<Ending>> {
        self.0.get(&call)
    }

    fn add(&mut self, call: InvokableId, ending: Option<&Ending>) {
        let known = self.0.entry(call).or_insert_with(|| ending.cloned());
        known.take_if(|_| ending.is_none());
    }

    pub fn absorb(&mut self, other: &Self) {
        for (&call, ending) in &other.0 {
            self.add(call, ending.as_ref());
        }
    }
}

#[derive(Default)]
pub struct Report {
    claims: Vec<(usize, u64, Arc<Find>)>,
    kills: IndexMap<MutantId, Arc<Find>>,
    /// The goals that it worked toward.
    pub aimed_at: Vec<OutcomeId>,
    pub paths: u64,
    pub endings: BTreeMap<Ending, u64>,
    pub call_endings: CallEndings,
    pub suspects: Suspects,
}

fn bucket(hits: u32) -> usize {
    match hits {
        0..=3 => hits.saturating_sub(1) as usize,
        4..=7 => 3,
        8..=15 => 4,
        16..=63 => 5,
        _ => 6,
    }
}

fn novelty(goals: &Goals, slot: usize, old: u64, new: u64) -> Novelty {
    match slot % SLOTS {
        COVERED if old >> 32 != new >> 32 && goals.outcomes[slot / SLOTS].is_goal => Novelty::Goal,
        COVERED if old == EMPTY => Novelty::Guide,
        _ if old >> 32 != new >> 32 => Novelty::Progress,
        _ => Novelty::Smaller,
    }
}

impl Archive {
    pub fn new(subject: &Subject) -> Self {
        let outcomes = subject.goals.outcomes.len();
        let slots = outcomes * SLOTS;
        Self {
            ranks: vec![EMPTY; slots],
            holders: vec![None; slots],
            recent: VecDeque::new(),
            statuses: index_vec![Status::Open; outcomes],
            killers: index_vec![None; subject.mutants.all.len()],
            waived: index_vec![false; subject.mutants.all.len()],
            approaches: 0,
        }
    }

    /// The smallest case that covers an outcome.
    pub fn covering(&self, outcome: OutcomeId) -> Option<&Arc<Find>> {
        self.holders[outcome.index() * SLOTS + COVERED].as_ref()
    }

    pub fn status(&self, outcome: OutcomeId) -> Status {
        match self.covering(outcome) {
            Some(_) => Status::Covered,
            None => self.statuses[outcome],
        }
    }

    pub fn is_open(&self, outcome: OutcomeId) -> bool {
        self.status(outcome) == Status::Open
    }

    /// Whether it is open, or only covered by a case that fails by accident.
    pub fn wants_case(&self, outcome: OutcomeId) -> bool {
        let is_by_accident =
            (BY_ACCIDENT..EMPTY).contains(&self.ranks[outcome.index() * SLOTS + COVERED]);
        self.is_open(outcome) || (is_by_accident && !self.is_waived(outcome))
    }

    /// Whether it wants a case, or only an initialiser has reached it.
    pub fn lacks_good_case(&self, outcome: OutcomeId) -> bool {
        self.wants_case(outcome) || self.status(outcome) == Status::Given
    }

    /// Whether it is given, though a case may cover it too.
    pub fn is_given(&self, outcome: OutcomeId) -> bool {
        self.statuses[outcome] == Status::Given
    }

    /// Whether a mutant still wants a case that kills it.
    pub fn is_alive(&self, mutant: MutantId) -> bool {
        self.killers[mutant].is_none() && !self.waived[mutant]
    }

    /// Whether it is waived, though a case may cover it too.
    pub fn is_waived(&self, outcome: OutcomeId) -> bool {
        self.statuses[outcome] == Status::Waived
    }

    /// Records what is known of an outcome without a case. What was seen beats what was proved.
    pub fn settle(&mut self, outcome: OutcomeId, status: Status) {
        if !self.is_given(outcome) {
            self.statuses[outcome] = status;
        }
    }

    /// The case that came nearest to an outcome, or reached it without credit.
    pub fn nearest(&self, outcome: OutcomeId) -> Option<&Arc<Find>> {
        self.holders[outcome.index() * SLOTS + NEAREST].as_ref()
    }

    /// Every case that is kept for an outcome, the one that covers it best first.
    pub fn holders(&self, outcome: OutcomeId) -> impl Iterator<Item = &Arc<Find>> {
        let slots = self.holders[outcome.index() * SLOTS..][..SLOTS]
            .iter()
            .enumerate();
        slots
            .filter(|(slot, _)| *slot != NEAREST)
            .flat_map(|(_, holder)| holder)
    }

    /// Any of the cases that reach an outcome.
    pub fn reaching(&self, outcome: OutcomeId, rng: &mut fastrand::Rng) -> Option<&Arc<Find>> {
        let count = self.holders(outcome).count();
        self.holders(outcome).nth(rng.usize(..count.max(1)))
    }

    pub fn claims<'a>(&self, goals: &'a Goals) -> Claims<'a> {
        Claims {
            goals,
            ranks: self.ranks.clone(),
            totals: index_vec![0; goals.outcomes.len()],
            improved: Vec::new(),
            report: Report::default(),
        }
    }

    /// Takes in a task's claims, and returns the finds that were more than smaller.
    pub fn merge(&mut self, subject: &Subject, report: &mut Report) -> Vec<(Novelty, Arc<Find>)> {
        let mut news: Vec<(Novelty, Arc<Find>)> = Vec::new();
        for (slot, rank, find) in report.claims.drain(..) {
            if rank >= self.ranks[slot] {
                continue;
            }
            let novelty = novelty(&subject.goals, slot, self.ranks[slot], rank);
            let distance = |rank: u64| f32::from_bits((rank >> 32) as u32);
            let is_halved =
                self.ranks[slot] == EMPTY || 2.0 * distance(rank) < distance(self.ranks[slot]);
            let is_goal = subject.goals.outcomes[slot / SLOTS].is_goal;
            self.approaches += u64::from(slot % SLOTS == NEAREST && is_goal && is_halved);
            match news.last_mut() {
                _ if novelty == Novelty::Smaller => {}
                Some((known, last)) if Arc::ptr_eq(last, &find) => *known = novelty.max(*known),
                _ => news.push((novelty, find.clone())),
            }
            (self.ranks[slot], self.holders[slot]) = (rank, Some(find));
        }
        self.recent
            .extend(news.iter().map(|(_, find)| find.clone()));
        self.recent
            .drain(..self.recent.len().saturating_sub(RECENT));
        let weight = |find: &Find| find.case.weight(&subject.catalog);
        for (mutant, find) in report.kills.drain(..) {
            match &self.killers[mutant] {
                // Slips are many, and few of them get a test. So they keep no search going.
                None if subject.mutants.all[mutant].family == Family::Slip => {}
                None => news.push((Novelty::Kill, find.clone())),
                Some(known) if weight(known) <= weight(&find) => continue,
                Some(_) => {}
            }
            self.killers[mutant] = Some(find);
        }
        news
    }
}

impl Claims<'_> {
    pub fn is_covered(&self, outcome: OutcomeId) -> bool {
        self.ranks[outcome.index() * SLOTS + COVERED] < BY_ACCIDENT
    }

    pub fn has_killed(&self, mutant: MutantId) -> bool {
        self.report.kills.contains_key(&mutant)
    }

    pub fn kill(&mut self, mutant: MutantId, find: Find) {
        self.report.kills.insert(mutant, Arc::new(find));
    }

    /// Runs a case concretely, and keeps whatever it does that is new.
    pub fn try_case(&mut self, runner: &mut Runner, case: &Case) -> Novelty {
        let end = runner.run(case, Mode::Concrete);
        self.note(runner, case, &end)
    }

    /// Keeps whatever is new in the run that the runner has just made.
    pub fn note(&mut self, runner: &Runner, case: &Case, end: &End) -> Novelty {
        self.report.paths += 1;
        self.report.suspects.note(runner, case, end);
        let steps = runner.executed().len();
        if let End::Ended(ending) = end {
            self.report
                .call_endings
                .add(case.steps[steps].call, Some(ending));
            *self.report.endings.entry(ending.clone()).or_default() += 1;
        }
        let (mut weight, mut is_unstable) = (0, false);
        for step in 0..steps {
            self.report.call_endings.add(case.steps[step].call, None);
            weight += case.steps[step].weight(runner.catalog);
            let throws = step + 1 == steps && matches!(end, End::Threw(..));
            let is_accident = throws && is_accident(runner, end);
            let penalty = if is_accident {
                ACCIDENT
            } else {
                THROWS * u32::from(throws)
            };
            let unfixed = UNFIXED * runner.unfixed_readings(step + 1) as u32;
            let done = &runner.executed()[step];
            is_unstable |= done.is_unstable;
            let running =
                UNSTABLE * u32::from(is_unstable) + (done.spent / STEPS_PER_WEIGHT) as u32;
            let cost = weight + penalty + unfixed + running;
            self.rank_step(runner, case, step, cost, is_accident);
        }
        for step in 0..steps {
            for &(outcome, _) in runner.tallies(step) {
                self.totals[outcome] = 0;
            }
        }
        self.claim(runner, case)
    }

    fn rank_step(
        &mut self,
        runner: &Runner,
        case: &Case,
        step: usize,
        weight: u32,
        is_accident: bool,
    ) {
        let program = runner.vm.program;
        let called = runner.catalog.invokable(case.steps[step].call).method();
        for &(outcome, tally) in runner.tallies(step) {
            let first = outcome.index() * SLOTS;
            let about = &self.goals.outcomes[outcome];
            let is_open = self.ranks[first + COVERED] == EMPTY;
            let mut offer = |slot: usize, rank: u64| {
                if rank < self.ranks[first + slot] {
                    self.improved.push((first + slot, rank, step));
                }
            };
            if tally.hits > tally.voided {
                let is_lacking = is_accident && about.is_goal && about.is_counted;
                let rank = u64::from(weight) + if is_lacking { BY_ACCIDENT } else { 0 };
                if rank < self.ranks[first + COVERED] {
                    let name = |method| &program.method(method).name;
                    let is_direct = called.is_some_and(|called| name(called) == name(about.method));
                    offer(COVERED, rank + if is_direct { 0 } else { INDIRECT.into() });
                }
            } else if is_open {
                let distance = if tally.hits > 0 {
                    0.0
                } else {
                    (tally.distance as f32 + 1.0).min(f32::MAX)
                };
                offer(
                    NEAREST,
                    u64::from(distance.to_bits()) << 32 | u64::from(weight),
                );
            }
            if tally.hits > 0 && about.kind == OutcomeKind::Branch {
                self.totals[outcome] += tally.hits;
                offer(IN_ONE_CALL + bucket(tally.hits), weight.into());
                if about.is_goal {
                    offer(
                        BY_CALLER + case.steps[step].call.index() % CALLERS,
                        weight.into(),
                    );
                }
                // Of what only guides the search, a second and a third time are enough.
                if about.is_goal || self.totals[outcome] <= 3 {
                    offer(IN_ALL_CALLS + bucket(self.totals[outcome]), weight.into());
                }
            }
        }
    }

    fn claim(&mut self, runner: &Runner, case: &Case) -> Novelty {
        let mut best = Novelty::None;
        let mut current: Option<(usize, Option<Arc<Find>>)> = None;
        for (slot, rank, step) in self.improved.drain(..) {
            if current.as_ref().is_none_or(|(known, _)| *known != step) {
                let find = Find {
                    case: case.prefix(step + 1),
                    spent: runner.executed()[step].spent,
                };
                let is_printable = find.case.is_printable(runner.vm.program, runner.catalog);
                current = Some((step, is_printable.then(|| Arc::new(find))));
            }
            if let Some((_, Some(find))) = current.as_ref().filter(|_| rank < self.ranks[slot]) {
                best = best.max(novelty(self.goals, slot, self.ranks[slot], rank));
                self.ranks[slot] = rank;
                self.report.claims.push((slot, rank, find.clone()));
            }
        }
        best
    }
}
