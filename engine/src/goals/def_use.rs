//! One goal for each def-use chain.

use program::analysis::def_use::{Chains, Use};
use sjvm::{Moment, Probe};

use super::{Body, Criterion, OutcomeKind};

pub fn add(body: &mut Body, chains: Chains) {
    for (insn, variable) in chains.writes {
        let (at, moment) = insn.map_or((0, Moment::Entry), |at| (at, Moment::After));
        body.probe(at, moment, Probe::Write(variable));
    }
    for Use {
        insn,
        variable,
        definitions,
    } in chains.uses
    {
        if body.is_written(insn) {
            let count = definitions.len();
            let read = Probe::Read {
                first: body.goals(insn, OutcomeKind::History, count, Criterion::DefUse),
                variable,
                definitions,
            };
            body.probe(insn, Moment::Before, read);
        }
    }
}
