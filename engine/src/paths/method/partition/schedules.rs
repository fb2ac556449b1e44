//! Runs the inputs of a path that starts threads in their other schedules too.

use rustc_hash::FxHashSet;
use solver::{Node, TermId};

use super::{Partition, Turn};
use crate::paths::completeness::Cut;
use crate::paths::method::call::{Leaf, MethodCall};
use crate::paths::method::shape::Choice;
use crate::paths::method::witness::Witness;
use crate::schedules::Schedules;

/// Of all paths of a method together.
const MAX_SCHEDULES: usize = 2000;

/// The schedules of one witness.
pub struct Rescheduling {
    schedules: Schedules,
    /// The size of the heap beneath its runs. Once that grows, what they have touched lies elsewhere.
    base: usize,
    /// All inputs of the path in its first schedule.
    turn: Turn,
    /// The terms, conditions and decisions of each run. One that has the same leaves out no other inputs.
    courses: FxHashSet<Course>,
}

type Course = (Vec<Node>, Vec<TermId>, Vec<(usize, Choice)>);

impl Partition {
    /// Takes the leaf whose region was added last, and returns the same inputs in the next schedule.
    pub(super) fn reschedule(
        &mut self,

        call: &MethodCall,
        (turn, leaf): (&Turn, &mut Leaf),
        turns: &mut Vec<Turn>,
    ) -> Option<(Witness, Turn)> {
        let events = leaf.events.take()?;
        let number = turn.rescheduling.unwrap_or(self.reschedulings.len());
        leaf.family = turn.family.or(Some(number));
        if turn.rescheduling.is_none() {
            let mut schedules = Schedules::default();
            schedules.next();
            let turn = Turn {
                region: self.regions.len() - 1,
                kept: leaf.conditions.len(),
                breaks: false,
                shape: leaf.witness.shape.clone(),
                rescheduling: Some(number),
                family: leaf.family,
            };
            self.reschedulings.push(Rescheduling {
                schedules,
                base: call.base.size,
                turn,
                courses: FxHashSet::default(),
            });
        }
        let own = &mut self.reschedulings[number];
        let region = &self.regions[self.regions.len() - 1];
        let course = (
            region.terms.nodes().collect(),
            region.conditions.iter().map(|it| it.term).collect(),
            leaf.witness
                .shape
                .decisions()
                .map(|it| (it.0, it.1.choice))
                .collect(),
        );
        if events.is_redundant {
            leaf.is_admitted = false;
            leaf.cuts.clear();
        }
        if events.is_redundant || !own.courses.insert(course) {
            turns.clear();
        }
        // What only another schedule has met lies within the inputs of the first.
        turns
            .iter_mut()
            .for_each(|it| it.family = leaf.family.filter(|_| turn.family.is_some()));
        if std::mem::replace(&mut own.base, call.base.size) == call.base.size {
            own.schedules.learn(&events);
        } else {
            own.schedules = Schedules::default();
        }
        let schedule = own.schedules.next()?;
        if self.rescheduled == MAX_SCHEDULES {
            leaf.cuts.push(Cut::MaxSchedules(MAX_SCHEDULES));
            return None;
        }
        self.rescheduled += 1;
        let mut witness = self.regions[own.turn.region].witness.clone();
        witness.schedule = Some(schedule);
        Some((witness, own.turn.clone()))
    }
}
