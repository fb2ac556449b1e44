//! Cheap concrete variation: climbs from a known case toward an open goal, with no terms at all.

use sjvm::Reason;

use crate::harness::Subject;
use crate::harness::case::Case;
use crate::harness::runner::{End, Mode, Runner};
use crate::search::archive::{Claims, Novelty};
use crate::search::compose::Composer;
use crate::search::frontier::{Callers, Frontier, Start};
use crate::search::mutate::Aim;

/// How many changes are tried from one start, unless they keep paying.
const TRIES: usize = 24;
/// A change that makes a call this much longer has most likely made a loop endless.
const ALLOWANCE: u64 = 20_000;
/// The work of changing and copying a case, for each of its steps.
const MUTATION_WORK: u64 = 16;

pub struct Climber<'a> {
    pub subject: &'a Subject<'a>,
    pub frontier: &'a Frontier<'a>,
    pub callers: &'a Callers,
    pub composer: Composer<'a>,
    pub uses_graphs: bool,
}

/// How near a run came to a goal.
#[derive(Clone, Copy)]
struct Approach {
    distance: f64,
    operands: Option<(u64, u64)>,
    /// The steps up to and including the one that came so near.
    steps: usize,
}

impl<'a> Climber<'a> {
    pub fn aim(&mut self, goal: Option<u32>) -> Aim<'a> {
        let method = goal.map(|goal| self.subject.goals.outcomes[goal as usize].method);
        let definers = method
            .and_then(|it| self.subject.catalog.definers.get(&it))
            .filter(|_| self.uses_graphs);
        Aim {
            definers: definers.map_or(&[], Vec::as_slice),
            callers: method.map_or(&self.callers.all, |it| self.callers.of(it)),
            operands: None,
            donor: None,
        }
    }

    /// A case that differs from `parent` in a few ways.
    pub fn mutant(&mut self, parent: &Case, aim: &mut Aim<'a>) -> Case {
        let mut case = parent.clone();
        let mut changes = [1, 1, 1, 1, 2, 2, 3, 5][self.composer.rng.usize(..8)];
        for _ in 0..12 {
            aim.donor = self
                .frontier
                .any_find(&mut self.composer.rng)
                .map(|find| &find.case);
            changes -= usize::from(self.composer.mutate(&mut case, aim).is_some());
            if changes == 0 {
                break;
            }
        }
        case.drop_unused(&self.subject.catalog);
        case
    }

    /// Runs a case, and gives up early on most of those that run far longer than their parent.
    pub fn run(
        &mut self,
        runner: &mut Runner,
        claims: &mut Claims,
        case: &Case,
        parent_steps: u64,
    ) -> (Novelty, End) {
        runner.work += MUTATION_WORK * (8 + case.len() as u64);
        let mut end = runner.run_within(case, Mode::Concrete, ALLOWANCE + 2 * parent_steps);
        if matches!(&end, End::Ended(ending) if matches!(ending.reason, Reason::StepLimit | Reason::HeapLimit))
        {
            end = if self.composer.rng.u8(..48) == 0 {
                runner.run(case, Mode::Concrete)
            } else {
                End::Invalid
            };
        }
        (claims.note(runner, case, &end), end)
    }

    pub fn climb(&mut self, runner: &mut Runner, claims: &mut Claims, start: &Start, until: u64) {
        let mut aim = self.aim(start.goal);
        let (mut parent, spent) = start
            .find
            .map_or((Case::default(), 0), |find| (find.case.clone(), find.spent));
        runner.run(&parent, Mode::Concrete);
        let mut best = start.goal.and_then(|goal| approach(runner, goal));
        let mut tries = 0;
        while tries < TRIES
            && runner.work < until
            && !start.goal.is_some_and(|goal| claims.is_covered(goal))
        {
            tries += 1;
            aim.operands = best.and_then(|best| best.operands);
            let lacks_the_call = start.goal.is_some() && best.is_none() && tries % 2 == 1;
            let case = if lacks_the_call {
                self.composer.followed_by(&parent, aim.callers)
            } else {
                self.mutant(&parent, &mut aim)
            };
            let (novelty, _) = self.run(runner, claims, &case, spent);
            let near = start.goal.and_then(|goal| approach(runner, goal));
            let gain = near.map(|near| best.map_or(1.0, |best| best.distance - near.distance));
            if let Some(near) = near.filter(|_| gain.is_some_and(|gain| gain > 0.0)) {
                (parent, best, tries) = (case.prefix(near.steps), Some(near), tries / 2);
            } else if let Some(near) =
                near.filter(|_| gain == Some(0.0) && self.composer.percent(25))
            {
                // On a plateau, drifting is the only way to get anywhere.
                (parent, best) = (case.prefix(near.steps), Some(near));
            } else if best.is_none() && (novelty >= Novelty::Progress || self.composer.percent(15))
            {
                parent = case.prefix(runner.executed().len());
            }
        }
    }
}

fn approach(runner: &Runner, goal: u32) -> Option<Approach> {
    let approaches = (0..runner.executed().len()).rev().filter_map(|step| {
        let (_, tally) = runner
            .tallies(step)
            .iter()
            .find(|(outcome, _)| *outcome == goal)?;
        let missed = tally.hits == 0;
        Some(Approach {
            distance: if missed { tally.distance + 1.0 } else { 0.0 },
            operands: missed.then_some(tally.operands),
            steps: step + 1,
        })
    });
    approaches.min_by(|a, b| a.distance.total_cmp(&b.distance))
}
