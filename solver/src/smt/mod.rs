//! The last layer: Z3, in a fresh context and under a resource limit, so that runs repeat.

mod reals;
mod script;
mod size;
mod text;
mod z3;

use std::ffi::CStr;

pub(crate) use self::reals::propose;
pub(crate) use self::size::is_affordable;
pub(crate) use self::text::script;
pub use self::z3::z3_version;
use self::z3::{Model, Outcome, Session};
use crate::layer::Verdict;
use crate::query::Query;
use crate::{BinaryOp, Deadline, Node, Sort};

/// What a context and its tactics cost, in units of work.
const WORK_PER_CALL: u64 = 500_000;
const WORK_PER_RLIMIT: u64 = 150;

/// A way to run Z3 on a query.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Strategy {
    /// The `smt` tactic.
    Smt,
    /// Floats to bit-vectors, those to a circuit, and that to the SAT solver.
    BitBlast,
}

impl Strategy {
    pub(crate) fn for_query(query: &Query) -> Strategy {
        let has_floats = query.steps.iter().any(|step| step.sort.is_float());
        // On products and quotients of variables, `smt` can run for minutes within its limit.
        let is_nonlinear = query.steps.iter().any(|step| match step.node {
            Node::Binary(BinaryOp::Mul | BinaryOp::Div | BinaryOp::Rem, _, b) => {
                query.constant(b).is_none()
            }
            _ => false,
        });
        if has_floats || is_nonlinear {
            Strategy::BitBlast
        } else {
            Strategy::Smt
        }
    }

    fn tactics(self) -> &'static [&'static CStr] {
        match self {
            Strategy::Smt => &[c"smt"],
            Strategy::BitBlast => &[
                c"propagate-values",
                c"fpa2bv",
                c"simplify",
                c"bit-blast",
                c"sat",
            ],
        }
    }
}

/// Gives Z3's verdict, and the work it took. A model has yet to be checked.
pub(crate) fn solve(
    query: &Query,
    strategy: Strategy,
    rlimit: u32,
    deadline: Deadline,
) -> (Verdict, u64) {
    let read = |model: &Model, index, sort: Sort| Some(sort.wrap(model.bits(index, sort.width())?));
    let tactics = strategy.tactics();
    check(query, script(query), tactics, (rlimit, deadline), read)
}

/// `read` gives the value of one variable.
fn check(
    query: &Query,
    script: String,
    tactics: &[&CStr],
    (rlimit, deadline): (u32, Deadline),
    read: impl Fn(&Model, usize, Sort) -> Option<u64>,
) -> (Verdict, u64) {
    let session = Session::new(tactics);
    let verdict = match session.check(script, rlimit, deadline) {
        Outcome::Unsatisfiable => Verdict::Infeasible,
        Outcome::Unknown => Verdict::Unknown,
        Outcome::Satisfied(model) => (query.variables.iter().enumerate())
            .map(|(index, variable)| read(&model, index, variable.ty.sort()))
            .collect::<Option<_>>()
            .map_or(Verdict::Unknown, Verdict::Model),
    };
    let spent = session.spent().unwrap_or(rlimit);
    (verdict, WORK_PER_CALL + WORK_PER_RLIMIT * u64::from(spent))
}
