//! Which calls of an executed path have influenced a later one, by the slots that they touched.

use rustc_hash::FxHashMap;

use crate::harness::case::Case;
use crate::harness::runner::Runner;
use crate::search::calls::offered_object;

/// A set of steps.
pub type Steps = u64;
pub const MAX_STEPS: usize = Steps::BITS as usize;

/// What a path that is not at its method under test yet allows for the calls to come.
#[derive(Clone, Copy, Debug, Default)]
pub struct Verdict {
    /// Some call has influenced no later one, and no longer can.
    pub has_idle_call: bool,
    /// The last two calls could have run the other way round, which is the order that is kept.
    pub is_out_of_order: bool,
    /// The calls that can only matter if a later one takes their result.
    pub must_be_taken: Steps,
}

/// Judges the run that the runner has just made, with reads logged.
pub fn judge(runner: &mut Runner, case: &Case) -> Verdict {
    let (heap, executed) = (&runner.vm.heap, runner.executed());
    if !heap.has_all_reads() {
        return Verdict::default();
    }
    let span = |step: usize| (runner.before(step).heap, executed[step].after.heap);
    let reads = |step| heap.reads_between(span(step).0, span(step).1);
    let writes = |step| heap.writes_between(span(step).0, span(step).1);

    let last = case.len() - 1;
    let mut last_writer: FxHashMap<u32, usize> = FxHashMap::default();
    let mut influential: Steps = 0;
    let mut follows_previous = false;
    let mut work = 0;
    for (at, step) in case.steps.iter().enumerate() {
        let mut sources: Steps = step.results().fold(0, |set, it| set | 1 << it);
        for address in reads(at).iter() {
            sources |= last_writer.get(address).map_or(0, |writer| 1 << writer);
            work += 1;
        }
        influential |= sources;
        for address in writes(at) {
            // An overwrite passes no value, yet the order of the two calls matters.
            let overwritten = last_writer.insert(address, at);
            sources |= overwritten.map_or(0, |writer| 1 << writer);
            work += 2;
        }
        follows_previous = at > 0 && sources >> (at - 1) & 1 == 1;
    }

    let has_live_write: Steps = last_writer.values().fold(0, |set, it| set | 1 << it);
    let must_be_taken = !(influential | has_live_write) & (Steps::MAX >> (MAX_STEPS - case.len()));
    let is_idle = |at| must_be_taken >> at & 1 == 1 && offered_object(runner, case, at).is_none();
    let overwrites_input = || {
        let is_written_last = |address| last_writer.get(address) == Some(&last);
        reads(last - 1).iter().any(is_written_last)
    };
    let verdict = Verdict {
        has_idle_call: (0..case.len()).any(is_idle),
        is_out_of_order: last > 0
            && case.steps[last - 1].call > case.steps[last].call
            && !follows_previous
            && !overwrites_input(),
        must_be_taken,
    };
    runner.charge(work);
    verdict
}
