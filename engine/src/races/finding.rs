//! All that a reader, a test and a real JVM need to know of a bug.

use itertools::Itertools;
use sjvm::Lock;
use sjvm::interleaving::{Access, CallEnd, Ends, Frame, Owner, Place, Schedule};
use solver::Deadline;

use super::oracle::{Waits, unjudged};
use super::rendering::{UNREADABLE, UNSTABLE};
use super::scenario::Scenario;
use super::stage::{Halt, Seen, Stage, Theatre};
use super::story::{self, Row, Turn};
use super::trial::{Extent, Trial};
use crate::catalog::effects::LIBRARY_DEFAULTS;
use crate::findings::Fault;
use crate::harness::case::Step;
use crate::harness::runner::Mode;

/// In times the work that it took to find, for a schedule with fewer switches.
const CHOOSINESS: u64 = 4;
const LEAST_WORK: u64 = 2_000_000;

pub struct Finding {
    pub scenario: Scenario,
    pub fault: Fault,
    /// Where a call throws or is stuck, or else where the first is interrupted.
    pub place: Frame,
    /// These have the calls of the threads, and then those after them.
    pub seen: Vec<Seen>,
    pub sequential: Vec<Vec<Seen>>,
    /// Whether no test should look at what the call returns.
    pub is_unjudged: Vec<bool>,
    pub has_result: Vec<bool>,
    /// The calls that are stuck only until a time-out.
    pub timed_waits: Vec<usize>,
    /// The one that shows the fault best.
    pub call: usize,
    pub waits: Waits,
    pub rows: Vec<Row>,
    pub turns: Vec<Turn>,
    /// Or it takes a lock that other tests can get at.
    pub changes_static_state: bool,
    /// Those of the JDK, which no new class loader restores.
    pub changes_defaults: bool,
    /// Threads that the class has started are still alive at the end.
    pub leaves_threads: bool,
    pub(super) schedule: Schedule,
}

impl Finding {
    pub(super) fn of(theatre: &mut Theatre, scenario: &Scenario, work: u64) -> Option<Self> {
        let extent = Extent {
            work: LEAST_WORK.max(CHOOSINESS * work),
            deadline: Deadline::NEVER,
            is_choosy: true,
        };
        theatre
            .stage(scenario, Mode::Concrete, |stage| Self::on(stage, extent))
            .ok()
    }

    fn on(stage: &mut Stage, extent: Extent) -> Result<Self, Halt> {
        let trial = Trial::of(stage, extent)?;
        let (witness, oracle) = trial
            .witness
            .zip(trial.oracle)
            .filter(|it| it.0.breach.probes.is_empty())
            .ok_or(Halt::Invalid)?;
        let play = stage.play(witness.schedule.clone(), None, true)?;
        let ends = play.ends.and_then(Result::ok).ok_or(Halt::Invalid)?;
        let rows = story::rows(stage, (&play.events, &play.diary), &ends);
        let interruption = story::interruption(stage, (&play.events, &play.diary), &ends);
        let mut is_unjudged = unjudged(stage, &ends);
        (stage.see(&ends, &stage.scenario.after)? == witness.seen)
            .then_some(())
            .ok_or(Halt::Invalid)?;
        let (waits, call) = (witness.breach.waits, witness.breach.call);
        let sequential = oracle
            .orders
            .iter()
            .filter(|it| it.counts(waits))
            .map(|it| it.seen.clone())
            .unique()
            .collect_vec();
        for (at, is_unjudged) in is_unjudged.iter_mut().enumerate() {
            let varies = |it: &Vec<Seen>| matches!(&it[at], Seen::Returned(it) if it.contains(UNSTABLE) || it == UNREADABLE);
            let is_needed = at == call
                && matches!(
                    witness.breach.fault,
                    Fault::NonAtomicResult | Fault::NonAtomicState
                );
            *is_unjudged |= !is_needed && sequential.iter().chain([&witness.seen]).any(varies);
        }
        let place = place(stage, &ends, &rows, call, interruption).ok_or(Halt::Invalid)?;
        let (changes_static_state, leaves_threads) = traces(stage)?;
        let (base, flat, graphs) = (
            stage.runner.before(0).heap,
            stage.scenario.flat(),
            &stage.runner.catalog.graphs,
        );
        let is_static_lock = |it: &Access| match it.place {
            Place::Lock(Lock::Object(object)) => base.covers(object.0 as usize),
            place => matches!(place, Place::Lock(_)),
        };
        let mut accesses = (0..play.events.all.len()).flat_map(|it| play.events.accesses(it));
        let may_keep_lock = witness.breach.fault.is_hang() && accesses.any(is_static_lock);
        let mut written = flat
            .steps
            .iter()
            .flat_map(|it| &graphs.invokable(it.call).effects.writes);
        let has_result = |it: &Step| !stage.operations.method(it.call).descriptor.ends_with('V');
        Ok(Self {
            scenario: stage.scenario.clone(),
            fault: witness.breach.fault,
            turns: story::turns(stage.runner.vm.program, (&play.events, &play.diary), &ends),
            timed_waits: ends
                .calls
                .iter()
                .flatten()
                .positions(|it| it.has_deadline)
                .collect(),
            seen: witness.seen,
            schedule: witness.schedule,
            place,
            sequential,
            is_unjudged,
            call,
            waits,
            rows,
            has_result: flat.steps[stage.scenario.before.len()..]
                .iter()
                .map(has_result)
                .collect(),
            changes_static_state: changes_static_state || may_keep_lock,
            changes_defaults: written.any(|&it| graphs.location(it).label() == LIBRARY_DEFAULTS),
            leaves_threads,
        })
    }
}

fn place(
    stage: &Stage,
    ends: &Ends,
    rows: &[Row],
    call: usize,
    interruption: Option<Frame>,
) -> Option<Frame> {
    if let Some(CallEnd::Stuck(_, frames) | CallEnd::Threw(_, frames)) =
        ends.calls.iter().flatten().nth(call).map(|it| &it.end)
        && !frames.is_empty()
    {
        return story::in_program(stage, frames).0;
    }
    let first = stage
        .scenario
        .calls()
        .next()
        .map(|it| (stage.operations.method(it.call).id, 0));
    interruption
        .or(rows.iter().find_map(|it| it.frame))
        .or(first)
}

/// Whether some order changes static state, and whether one leaves threads behind.
fn traces(stage: &mut Stage) -> Result<(bool, bool), Halt> {
    let (mut changes, mut leaves) = (false, false);
    for order in stage.scenario.orders() {
        let play = stage.play(Schedule::default(), Some(&order), false)?;
        let Some(Ok(ends)) = play.ends else { continue };
        let stuck = stage
            .see(&ends, &stage.scenario.after)?
            .iter()
            .filter(|it| **it == Seen::Stuck)
            .count();
        leaves |= stage.leaves_threads(stuck)?;
        let (base, vm) = (stage.runner.before(0).heap, &mut stage.runner.vm);
        let written = Vec::from_iter(
            vm.heap
                .writes_since(base)
                .map(|it| Place::Slot(it.0 as u32)),
        );
        changes |= written.into_iter().any(|it| match vm.owner(it) {
            Some(Owner::Field(field)) => !program::is_listed(
                "java/lang/String java/lang/Class",
                &vm.program.class(field.class).name,
            ),
            owner => owner.is_some(),
        });
    }
    Ok((changes, leaves))
}
