//! Judges a run by the class itself: by what the same calls do one after the other.

use std::collections::hash_map::Entry;

use itertools::Itertools;
use program::{Insn, Method, is_listed, starts_with_any};
use rustc_hash::FxHashMap;
use sjvm::interleaving::{CallEnd, Ends, Obstacle, Order, Schedule};
use sjvm::{Ending, Reason};

use super::operations::Promise;
use super::probes;
use super::rendering::UNREADABLE;
use super::stage::{Halt, Seen, Stage};
use crate::findings::Fault;
use crate::harness::case::Step;
use crate::harness::shape::Digest;
use crate::schedules::Schedules;

const FULL_OR_EMPTY: &str = "IllegalStateException NoSuchElementException";

/// Which sequential orders count, if a call has to wait in them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Waits {
    /// None do.
    Never,
    /// Those in which no call gets through after one has had to wait.
    Last,
    Anywhere,
}

/// What is wrong with a run.
#[derive(Clone, Debug)]
pub struct Breach {
    pub fault: Fault,
    pub waits: Waits,
    /// The call that shows it best, counted through the threads.
    pub call: usize,
    /// The calls that it takes to see a wrong state.
    pub probes: Vec<Step>,
}

pub struct Sequential {
    pub seen: Vec<Seen>,
    pub has_overlap: bool,
    digest: Digest,
    order: Order,
    schedule: Schedule,
}

pub struct Oracle {
    pub orders: Vec<Sequential>,
    /// Whether a call of some order is stuck only until a time-out, which may be near enough in another run.
    has_deadline: bool,
    /// Made when first needed, with what each gives in each state.
    probes: Option<Vec<Vec<Step>>>,
    answers: FxHashMap<Digest, Vec<Option<Vec<Seen>>>>,
}

impl Sequential {
    pub fn counts(&self, waits: Waits) -> bool {
        match waits {
            Waits::Never => !self.has_overlap && self.seen.iter().all(Seen::is_finished),
            Waits::Last => !self.has_overlap,
            Waits::Anywhere => true,
        }
    }
}

/// For each call of the threads and after them, whether its result is its own business.
pub fn unjudged(stage: &Stage, ends: &Ends) -> Vec<bool> {
    let operations = stage.operations;
    let promise = |(step, called): (&Step, &sjvm::interleaving::Called)| match operations
        .promise(step.call)
    {
        Promise::Atomic if called.is_weak && operations.writes(step.call) => Promise::WeakWrite,
        Promise::Atomic if called.is_weak => Promise::WeakRead,
        promise => promise,
    };
    let promises = Vec::from_iter(
        stage
            .scenario
            .calls()
            .zip(ends.calls.iter().flatten())
            .map(promise),
    );
    let is_open = ends.is_random || ends.is_timed || promises.contains(&Promise::WeakWrite);
    let after = stage.scenario.after.iter().map(|_| is_open);
    promises
        .iter()
        .map(|&it| is_open || it == Promise::WeakRead)
        .chain(after)
        .collect()
}

impl Oracle {
    /// `None` if the work is used up first.
    pub fn new(stage: &mut Stage, until: u64) -> Result<Option<Self>, Halt> {
        let (mut orders, mut has_deadline) = (Vec::<Sequential>::new(), false);
        let mut pending = stage.scenario.orders();
        pending.reverse();
        while let Some(order) = pending.pop() {
            let (mut schedules, mut has_timed_out) = (Schedules::default(), false);
            while let Some(schedule) = schedules.next() {
                if stage.runner.work() > until {
                    return Ok(None);
                }
                let play = stage.play(schedule.clone(), Some(&order), false)?;
                schedules.learn(&play.events);
                let Some(ends) = play.ends.transpose().map_err(Halt::Ended)? else {
                    continue;
                };
                has_timed_out |= ends.has_timed_out;
                has_deadline |= ends.calls.iter().flatten().any(|it| it.has_deadline);
                let (digest, has_overlap) = (stage.digest(), ends.has_overlap);
                let seen = stage.see(&ends, &stage.scenario.after)?;
                let is_known = |it: &Sequential| {
                    (&it.order.lanes, &it.seen, it.digest, it.has_overlap)
                        == (&order.lanes, &seen, digest, has_overlap)
                };
                if !orders.iter().any(is_known) {
                    let order = order.clone();
                    orders.push(Sequential {
                        seen,
                        has_overlap,
                        digest,
                        order,
                        schedule,
                    });
                }
            }
            if has_timed_out && !order.is_impatient {
                pending.push(Order {
                    is_impatient: true,
                    ..order
                });
            }
        }
        Ok(Some(Self {
            orders,
            has_deadline,
            probes: None,
            answers: FxHashMap::default(),
        }))
    }

    /// The machine has to stand at the end of the run, and is left anywhere.
    pub fn judge(
        &mut self,
        stage: &mut Stage,
        ends: &Ends,
    ) -> Result<(Vec<Seen>, Option<Breach>), Halt> {
        let (digest, end) = (stage.digest(), stage.runner.vm.choice_point());
        let (seen, unjudged) = (
            stage.see(ends, &stage.scenario.after)?,
            unjudged(stage, ends),
        );
        let breach = |fault, call| self.breach(fault, Waits::Anywhere, call);
        let agrees = |at: usize, it: &Sequential| match (&seen[at], &it.seen[at]) {
            (Seen::Returned(a), Seen::Returned(b))
                if unjudged[at] || a == UNREADABLE || b == UNREADABLE =>
            {
                true
            }
            (own, other) => own == other,
        };
        let calls = 0..seen.len();
        let alike = Vec::from_iter(
            (0..self.orders.len())
                .filter(|&it| calls.clone().all(|at| agrees(at, &self.orders[it]))),
        );
        let is_new = |&at: &usize| !self.orders.iter().any(|it| agrees(at, it));
        let thrower = calls
            .clone()
            .filter(is_new)
            .find(|&at| matches!(seen[at], Seen::Threw(_)));
        let count = stage.scenario.call_count();
        let is_open = self.is_timed(ends) || unjudged.iter().all(|it| *it);
        let found = if let Some(call) = thrower.filter(|&it| it < count) {
            Some(breach(Fault::ConcurrentException, call))
        } else if let Some(breach) = self.of_waiting(stage, ends, &seen[..count]) {
            Some(breach)
        } else if is_open
            || !alike.is_empty()
            || (ends.keeps_lock && seen[..count].contains(&Seen::Stuck))
        {
            None
        } else if self
            .orders
            .iter()
            .any(|it| (0..count).all(|at| agrees(at, it)))
        {
            let call = calls.clone().find(is_new).unwrap_or(count);
            let is_locked_out = ends.keeps_lock && seen[call] == Seen::Stuck;
            Some(breach(
                if is_locked_out {
                    Fault::Deadlock
                } else {
                    Fault::NonAtomicState
                },
                call,
            ))
        } else {
            let has_result =
                |&at: &usize| !unjudged[at] && seen[at] != Seen::Returned(String::new());
            let call = (0..count).find(is_new).or((0..count).rfind(has_result));
            Some(breach(Fault::NonAtomicResult, call.unwrap_or(0)))
        };
        let is_bulk = |it: &Step| stage.operations.promise(it.call) == Promise::WeakWrite;
        // Halfway through a bulk operation, a queue may be full or empty as in no order.
        let found = match found {
            Some(breach) if stage.scenario.calls().any(is_bulk) => {
                stage.runner.vm.backtrack(&end);
                let stands = match (breach.fault, &seen[breach.call]) {
                    (Fault::LostWakeUp, _) => stage.gets_through_again(breach.call)?,
                    (Fault::ConcurrentException, Seen::Threw(it)) => !is_listed(FULL_OR_EMPTY, it),
                    (fault, _) => fault.is_hang(),
                };
                stands.then_some(breach)
            }
            found => found,
        };
        let is_explained = is_open || alike.iter().any(|&it| self.orders[it].digest == digest);
        if found.is_some()
            || is_explained
            || !stage.scenario.after.is_empty()
            || !seen.iter().all(Seen::is_finished)
        {
            return Ok((seen, found));
        }
        stage.runner.vm.backtrack(&end);
        let probes = self.telling_probes(stage, (ends, digest), &alike)?;
        Ok((
            seen,
            probes.map(|probes| Breach {
                probes,
                ..self.breach(Fault::NonAtomicState, Waits::Anywhere, count)
            }),
        ))
    }

    fn breach(&self, fault: Fault, waits: Waits, call: usize) -> Breach {
        Breach {
            fault,
            waits: self.narrowest(waits),
            call,
            probes: Vec::new(),
        }
    }

    fn is_timed(&self, ends: &Ends) -> bool {
        ends.is_timed || (ends.has_timed_out && self.has_deadline)
    }

    /// The fewest orders that give the same outcomes. On a real JVM, a call that has waited may come
    /// between the steps of the one that wakes it.
    fn narrowest(&self, waits: Waits) -> Waits {
        let has = |waits, seen: &[Seen]| {
            self.orders
                .iter()
                .any(|it| it.counts(waits) && it.seen == seen)
        };
        let suffices = |&narrower: &Waits| {
            self.orders
                .iter()
                .all(|it| !it.counts(waits) || has(narrower, &it.seen))
        };
        [Waits::Never, Waits::Last]
            .into_iter()
            .find(suffices)
            .unwrap_or(waits)
    }

    /// A call that should wait and does not, or the other way round.
    fn of_waiting(&self, stage: &Stage, ends: &Ends, seen: &[Seen]) -> Option<Breach> {
        let (all, count) = (Vec::from_iter(ends.calls.iter().flatten()), seen.len());
        let obstacle = |at: usize| match all[at].end {
            CallEnd::Stuck(obstacle, _) => Some(obstacle),
            _ => None,
        };
        let is_kept_by_accident = |at: usize| match obstacle(at)? {
            Obstacle::Lock(Some(lane)) => Some(should_release(stage, ends, lane)),
            _ => None,
        };
        let is_locked_out = |&at: &usize| is_kept_by_accident(at) == Some(true);
        let breach = |fault, waits, call| Some(self.breach(fault, waits, call));
        if let Some(call) = (0..count).find(is_locked_out)
            && self.orders.iter().any(|it| it.counts(Waits::Never))
        {
            return breach(Fault::Deadlock, Waits::Never, call);
        }
        if self.is_timed(ends) || (0..count).any(|at| is_kept_by_accident(at) == Some(false)) {
            return None;
        }
        let strict = || self.orders.iter().filter(|it| it.counts(Waits::Last));
        let ends_alike = |it: &Sequential| {
            (0..count).all(|at| it.seen[at].is_finished() == seen[at].is_finished())
        };
        // Otherwise it is for meeting another call, as at a barrier.
        let is_guarded =
            |at: usize| !seen[at].is_finished() || strict().any(|it| it.seen[at].is_finished());
        let waits = match (0..count).all(is_guarded) {
            true => Waits::Last,
            false => Waits::Anywhere,
        };
        let explanations = Vec::from_iter(
            self.orders
                .iter()
                .filter(|it| it.counts(waits) && ends_alike(it)),
        );
        if !explanations.is_empty() {
            let stuck = Vec::from_iter((0..count).filter(|&it| obstacle(it).is_some()));
            let finished = seen.iter().filter(|it| it.is_finished()).count();
            // From the same state, the stuck calls would all get through in another order.
            let is_avoidable = |stuck: &&Sequential| {
                let is_same_start =
                    |it: &Sequential| it.order.lanes[..finished] == stuck.order.lanes[..finished];
                self.orders
                    .iter()
                    .any(|it| it.counts(Waits::Never) && is_same_start(it))
            };
            // At one fair semaphore, the later call waits by design.
            let is_queue = stuck
                .iter()
                .map(|&it| obstacle(it))
                .all_equal_value()
                .is_ok_and(|it| matches!(it, Some(Obstacle::Signal(Some(_)))));
            let is_mutual = stuck.len() > 1
                && !is_queue
                && waits == Waits::Last
                && explanations.iter().all(is_avoidable);
            return breach(
                Fault::Deadlock,
                Waits::Never,
                *stuck.last().filter(|_| is_mutual)?,
            );
        }
        let finished = |seen: &[Seen]| seen[..count].iter().filter(|it| it.is_finished()).count();
        let is_too_many = strict().all(|it| finished(&it.seen) < finished(seen));
        let stuck = (0..count)
            .filter_map(|at| Some((at, obstacle(at)?)))
            .min_by_key(|it| matches!(it.1, Obstacle::Signal(_)));
        let thrower = seen.iter().position(|it| matches!(it, Seen::Threw(_)));
        match (stuck.filter(|_| !is_too_many), thrower) {
            (Some((call, Obstacle::Lock(_))), _) => breach(Fault::Deadlock, waits, call),
            (Some((call, Obstacle::Signal(_))), _) => breach(Fault::LostWakeUp, waits, call),
            (Some((call, Obstacle::Loop)), _) => breach(Fault::EndlessLoop, waits, call),
            (None, Some(call)) => breach(Fault::ConcurrentException, waits, call),
            (None, None) => {
                let may_wait = |&at: &usize| strict().any(|it| it.seen[at] == Seen::Stuck);
                breach(
                    Fault::NonAtomicResult,
                    waits,
                    (0..count).rfind(may_wait).unwrap_or(0),
                )
            }
        }
    }

    /// Calls that tell the state of a run from that of each order with the same results.
    fn telling_probes(
        &mut self,
        stage: &mut Stage,
        (ends, digest): (&Ends, Digest),
        alike: &[usize],
    ) -> Result<Option<Vec<Step>>, Halt> {
        let probes = &*self.probes.get_or_insert_with(|| probes::of(stage));
        if let Entry::Vacant(unknown) = self.answers.entry(digest) {
            unknown.insert(answers(stage, ends, probes)?);
        }
        let mut telling = Vec::<usize>::new();
        for it in alike.iter().map(|&it| &self.orders[it]) {
            if let Entry::Vacant(unknown) = self.answers.entry(it.digest) {
                let play = stage.play(it.schedule.clone(), Some(&it.order), false)?;
                let strayed = || Ending {
                    reason: Reason::Threads,
                    detail: "a schedule that does not repeat".into(),
                };
                let ends = play
                    .ends
                    .unwrap_or_else(|| Err(strayed()))
                    .map_err(Halt::Ended)?;
                unknown.insert(answers(stage, &ends, probes)?);
            }
            let (own, other) = (&self.answers[&digest], &self.answers[&it.digest]);
            let differs =
                |&at: &usize| own[at].is_some() && other[at].is_some() && own[at] != other[at];
            if !telling.iter().any(differs) {
                let Some(probe) = (0..probes.len()).find(differs) else {
                    return Ok(None);
                };
                telling.push(probe);
            }
        }
        telling.sort_unstable();
        Ok(Some(
            telling
                .into_iter()
                .flat_map(|it| probes[it].clone())
                .collect(),
        ))
    }
}

fn answers(
    stage: &mut Stage,
    ends: &Ends,
    probes: &[Vec<Step>],
) -> Result<Vec<Option<Vec<Seen>>>, Halt> {
    let end = stage.runner.vm.choice_point();
    let answer = |probe: &Vec<Step>| {
        stage.runner.vm.backtrack(&end);
        match stage.see(ends, probe) {
            Ok(mut seen) => Ok(Some(seen.split_off(stage.scenario.call_count()))),
            Err(Halt::Restart) => Err(Halt::Restart),
            Err(_) => Ok(None),
        }
    };
    probes.iter().map(answer).collect()
}

/// Whether a lane holds a lock by accident, and not because that is what its method is for.
fn should_release(stage: &Stage, ends: &Ends, lane: usize) -> bool {
    let unlocks =
        |insn: &Insn| matches!(insn, Insn::Invoke { method, .. } if method.name == "unlock");
    let locks = |insn: &Insn| matches!(insn, Insn::Invoke { method, .. } if method.name.starts_with("lock"));
    let methods = Vec::from_iter(
        stage.scenario.threads[lane]
            .iter()
            .map(|it| stage.operations.method(it.call)),
    );
    let hands_out =
        |it: &&Method| starts_with_any("lock enter acquire begin try waitFor", &it.name);
    let pairs_up = |it: &&Method| {
        let insns = stage.runner.vm.program.insns(it.id);
        insns.iter().any(locks) && insns.iter().any(unlocks)
    };
    ends.calls[lane]
        .iter()
        .any(|it| matches!(it.end, CallEnd::Stuck(..)))
        || (!methods.iter().any(hands_out) && methods.iter().any(pairs_up))
}
