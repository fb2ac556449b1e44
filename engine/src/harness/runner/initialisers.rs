//! Runs static initialisers beneath the paths, so that each runs once.

use program::ClassId;
use sjvm::{INITIALISER_STEPS, OutcomeId};

use super::Runner;
use crate::harness::base::Base;

const SHORT_INITIALISER: u64 = 200_000;

pub struct Initialisers {
    pub log: InitialiserLog,
    /// Whether paths that need a long initialiser end.
    puts_off: bool,
    /// The state that every task of a round starts from, and how many classes and outcomes that took.
    shared: (Base, usize, usize),
}

/// What initialisers did up to the end of a task.
#[derive(Clone, Default)]
pub struct InitialiserLog {
    /// The classes that the task initialised.
    pub classes: Vec<ClassId>,
    /// Those for which its paths ended instead.
    pub put_off: Vec<ClassId>,
    pub outcomes: Vec<OutcomeId>,
    /// The work of those that every task finds done.
    pub shared_work: u64,
}

impl Initialisers {
    pub fn new(base: Base) -> Self {
        Self {
            log: InitialiserLog::default(),
            puts_off: false,
            shared: (base, 0, 0),
        }
    }
}

impl Runner<'_> {
    /// Forgets all that this runner did, and takes the state in which `prepared` are initialised.
    /// That list may only grow from one call to the next.
    pub fn reset(&mut self, prepared: &[ClassId]) {
        let (base, classes, outcomes) = self.initialisers.shared;
        (self.base, self.work, self.initialisers.puts_off) = (base, 0, false);
        self.initialisers.log.outcomes.truncate(outcomes);
        self.vm.forget_races();
        self.initialise(&prepared[classes..]);
        let Initialisers { log, shared, .. } = &mut self.initialisers;
        *shared = (self.base, prepared.len(), log.outcomes.len());
        log.shared_work += std::mem::take(&mut self.work);
        log.classes.clear();
        log.put_off.clear();
    }

    /// Until the next `reset`, a path that needs a long initialiser ends.
    pub fn put_off_long_initialisers(&mut self) {
        self.initialisers.puts_off = true;
    }

    /// Whether a path may have ended at the step limit only for that reason.
    pub fn has_put_off_initialiser(&self) -> bool {
        !self.initialisers.log.put_off.is_empty()
    }

    /// The classes that were initialised beneath the paths since the last `reset`.
    pub fn initialised(&self) -> &[ClassId] {
        &self.initialisers.log.classes
    }

    /// The outcomes that the initialisers beneath the paths have reached.
    pub fn initialiser_outcomes(&self) -> &[OutcomeId] {
        &self.initialisers.log.outcomes
    }

    /// Moves the initialisers that just ran beneath the path. If there were any, it is undone.
    pub(super) fn settle_initialisers(&mut self) -> bool {
        if self.vm.events.initialised.is_empty() {
            return false;
        }
        let events = std::mem::take(&mut self.vm.events);
        self.work += events.initialiser_steps;
        self.vm.coverage.drain().for_each(drop);
        self.initialise(&events.initialised);
        true
    }

    fn initialise(&mut self, classes: &[ClassId]) {
        self.resume(0);
        let (vm, Initialisers { log, puts_off, .. }) = (&mut self.vm, &mut self.initialisers);
        vm.settings.limits = self.limits;
        vm.initialiser_allowance = match puts_off {
            true => SHORT_INITIALISER,
            false => INITIALISER_STEPS,
        };
        self.work += self.base.initialise(vm, classes);
        for &class in classes {
            match *puts_off && vm.has_ended_at_limit(class) {
                true => log.put_off.push(class),
                false => log.classes.push(class),
            }
        }
        // One that a path meets is run again beneath it, so a long one need not get to its end.
        vm.initialiser_allowance = SHORT_INITIALISER;
        let reached = vm.coverage.drain().filter(|(_, tally)| tally.hits > 0);
        log.outcomes.extend(reached.map(|(outcome, _)| outcome));
    }
}
