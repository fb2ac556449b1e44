//! Cheap concrete variation: climbs from a known case toward an open goal, with no terms at all.

use sjvm::OutcomeId;

use super::parents::parent_of;
use crate::harness::Subject;
use crate::harness::runner::{Mode, Runner};
use crate::search::Options;
use crate::search::archive::Novelty;
use crate::search::frontier::Start;
use crate::search::strategy::Strategy;
use crate::search::task::{State, Task};

/// How many changes are tried from one start, unless they keep paying.
const TRIES: usize = 24;

pub struct Vary;

impl<'p> Strategy<'p> for Vary {
    type Job = ();

    fn new(_: &Subject, options: &Options) -> Option<Self> {
        options.depth.then_some(Self)
    }

    fn share(&self) -> f64 {
        0.5
    }

    fn plan(&mut self, _: State, tasks: usize) -> Vec<()> {
        vec![(); tasks]
    }

    fn run(&self, (): &mut (), task: &mut Task<'_, 'p>) {
        while task.next_turn() {
            let start = task.start();
            climb(task, &start);
        }
    }
}

/// How near a run came to a goal.
#[derive(Clone, Copy)]
pub struct Approach {
    pub distance: f64,
    operands: Option<(u64, u64)>,
    /// The steps up to and including the one that came so near.
    steps: usize,
}

pub fn climb(task: &mut Task, start: &Start) {
    let mut aim = task.aim(start.goal);
    let (mut parent, spent) = parent_of(start);
    task.runner.run(&parent, Mode::Concrete);
    let mut best = start.goal.and_then(|goal| approach(task.runner, goal));
    let mut tries = 0;
    while tries < TRIES
        && task.has_work_left()
        && !start.goal.is_some_and(|goal| task.claims.is_covered(goal))
    {
        tries += 1;
        aim.operands = best.and_then(|best| best.operands);
        let lacks_the_call = start.goal.is_some() && best.is_none() && tries % 2 == 1;
        let case = if lacks_the_call {
            task.composer.followed_by(&parent, aim.callers)
        } else {
            task.variant(&parent, &mut aim)
        };
        let (novelty, _) = task.try_variant(&case, spent);
        let near = start.goal.and_then(|goal| approach(task.runner, goal));
        let gain = near.map(|near| best.map_or(1.0, |best| best.distance - near.distance));
        if let Some(near) = near.filter(|_| gain.is_some_and(|gain| gain > 0.0)) {
            (parent, best, tries) = (case.prefix(near.steps), Some(near), tries / 2);
        } else if let Some(near) = near.filter(|_| gain == Some(0.0) && task.composer.percent(25)) {
            // On a plateau, drifting is the only way to get anywhere.
            (parent, best) = (case.prefix(near.steps), Some(near));
        } else if best.is_none() && (novelty >= Novelty::Progress || task.composer.percent(15)) {
            parent = case.prefix(task.runner.executed().len());
        }
    }
}

pub fn approach(runner: &Runner, goal: OutcomeId) -> Option<Approach> {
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
