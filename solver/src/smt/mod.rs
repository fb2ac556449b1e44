//! The last layer: Z3, in a fresh context and under a resource limit, so that runs repeat.

mod reals;
mod text;

use std::sync::Once;
use std::time::Instant;

use z3::ast::BV;
use z3::{Params, SatResult, StatisticsValue, Tactic};

pub(crate) use self::reals::propose;
pub(crate) use self::text::script;
use crate::layer::Verdict;
use crate::query::Query;
use crate::{BinaryOp, Node, Sort, UnaryOp};

/// What a context and its tactics cost, in units of work.
const WORK_PER_CALL: u64 = 500_000;
const WORK_PER_RLIMIT: u64 = 150;
/// Roughly how many gates Z3 builds for each unit of its limit.
const GATES_PER_RLIMIT: u64 = 2;

/// The version of the Z3 library in use, such as `4.8.12`.
pub fn z3_version() -> String {
    let full = z3::full_version().trim_start_matches("Z3 ");
    full.split(['.', ' ']).take(3).collect::<Vec<_>>().join(".")
}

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
        let is_nonlinear = query.steps.iter().any(|step| matches!(step.node, Node::Binary(BinaryOp::Mul | BinaryOp::Div | BinaryOp::Rem, _, b) if query.constant(b).is_none()));
        if has_floats || is_nonlinear {
            Strategy::BitBlast
        } else {
            Strategy::Smt
        }
    }

    fn tactics(self) -> &'static [&'static str] {
        match self {
            Strategy::Smt => &["smt"],
            Strategy::BitBlast => &["propagate-values", "fpa2bv", "simplify", "bit-blast", "sat"],
        }
    }
}

/// Whether Z3 could get through the query's circuit within `rlimit`. Building the circuit takes
/// time that the limit hardly counts.
pub(crate) fn is_affordable(query: &Query, rlimit: u32) -> bool {
    let gates = query.steps.iter().map(|step| {
        let width = u64::from(step.sort.width());
        match step.node {
            Node::Const(_) | Node::Var(_) => 0,
            Node::Binary(BinaryOp::Div, ..) | Node::Unary(UnaryOp::Sqrt, _)
                if step.sort.is_float() =>
            {
                60 * width * width
            }
            Node::Binary(BinaryOp::Mul, ..) if step.sort.is_float() => 20 * width * width,
            Node::Binary(BinaryOp::Add | BinaryOp::Sub, ..) if step.sort.is_float() => 300 * width,
            Node::Binary(BinaryOp::Mul, _, b) if query.constant(b).is_some() => 20 * width,
            Node::Binary(BinaryOp::Mul | BinaryOp::Div | BinaryOp::Rem, ..) => 4 * width * width,
            _ if step.sort == Sort::Bool => 64,
            _ => 4 * width,
        }
    });
    gates.sum::<u64>() <= GATES_PER_RLIMIT * u64::from(rlimit)
}

/// Gives Z3's verdict, and the work it took. A model has yet to be checked.
pub(crate) fn solve(
    query: &Query,
    strategy: Strategy,
    rlimit: u32,
    deadline: Option<Instant>,
) -> (Verdict, u64) {
    check(
        script(query),
        strategy.tactics(),
        (rlimit, deadline),
        |solver, result| match result {
            SatResult::Unsat => Verdict::Infeasible,
            SatResult::Unknown => Verdict::Unknown,
            SatResult::Sat => read_model(query, solver).map_or(Verdict::Unknown, Verdict::Model),
        },
    )
}

fn check<T: Send + Sync>(
    script: String,
    tactics: &[&str],
    (rlimit, deadline): (u32, Option<Instant>),
    read: impl FnOnce(&z3::Solver, SatResult) -> T + Send + Sync,
) -> (T, u64) {
    // Otherwise the cases that the script guards against become functions, which no circuit has.
    static SETUP: Once = Once::new();
    SETUP.call_once(|| z3::set_global_param("rewriter.hi_fp_unspecified", "true"));
    z3::with_z3_config(&z3::Config::new(), || {
        let tactic = tactics.iter().fold(Tactic::new("simplify"), |all, name| {
            all.and_then(&Tactic::new(name))
        });
        let solver = tactic.solver();
        let mut params = Params::new();
        // Z3 reads 0 as no limit.
        params.set_u32("rlimit", rlimit.max(1));
        if let Some(deadline) = deadline {
            // Rounded up, so that the deadline has passed whenever this cuts a query short.
            let left = deadline
                .saturating_duration_since(Instant::now())
                .as_millis()
                + 2;
            params.set_u32("timeout", left.try_into().unwrap_or(u32::MAX));
        }
        solver.set_params(&params);
        solver.from_string(script);
        debug_assert_eq!(solver.get_assertions().len(), 1, "Z3 rejected the script");
        let answer = read(&solver, solver.check());
        let spent = match solver.get_statistics().value("rlimit count") {
            Some(StatisticsValue::UInt(count)) => count,
            _ => rlimit,
        };
        (answer, WORK_PER_CALL + WORK_PER_RLIMIT * u64::from(spent))
    })
}

fn read_model(query: &Query, solver: &z3::Solver) -> Option<Vec<u64>> {
    let model = solver.get_model()?;
    let values = query.variables.iter().enumerate().map(|(index, variable)| {
        let sort = variable.ty.sort();
        let value = model.eval(&BV::new_const(format!("v{index}"), sort.width()), true)?;
        Some(sort.wrap(value.as_u64()?))
    });
    values.collect()
}
