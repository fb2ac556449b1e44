//! How large the circuit of a query is. Z3's limit hardly counts the building of it, and its limit
//! on memory is shared by all threads, so that answers would not repeat. So both are estimated.

use crate::query::{Query, Step};
use crate::{BinaryOp, Node, Sort, UnaryOp};

/// Roughly how many gates Z3 builds for each unit of its limit.
const GATES_PER_RLIMIT: u64 = 2;
/// What the circuit of one query may take, whatever the limit.
const MAX_KIBIBYTES: u64 = 256 << 10;

/// Whether Z3 could get through the query's circuit within `rlimit` and the cap on memory.
pub(crate) fn is_affordable(query: &Query, rlimit: u32) -> bool {
    let total = |each: fn(&Query, &Step) -> u64| -> u64 {
        query.steps.iter().map(|step| each(query, step)).sum()
    };
    total(gates) <= GATES_PER_RLIMIT * u64::from(rlimit) && total(kibibytes) <= MAX_KIBIBYTES
}

fn gates(query: &Query, step: &Step) -> u64 {
    let width = u64::from(step.sort.width());
    match step.node {
        Node::Const(_) | Node::Var(_) => 0,
        Node::Binary(BinaryOp::Div, ..) | Node::Unary(UnaryOp::Sqrt, _) if step.sort.is_float() => {
            60 * width * width
        }
        Node::Binary(BinaryOp::Mul, ..) if step.sort.is_float() => 20 * width * width,
        Node::Binary(BinaryOp::Add | BinaryOp::Sub, ..) if step.sort.is_float() => 300 * width,
        Node::Binary(BinaryOp::Mul, _, b) if query.constant(b).is_some() => 20 * width,
        Node::Binary(BinaryOp::Mul | BinaryOp::Div | BinaryOp::Rem, ..) => 4 * width * width,
        _ if step.sort == Sort::Bool => 64,
        _ => 4 * width,
    }
}

/// Fitted to the peak memory of Z3 4.8.12 on chains of one operation.
fn kibibytes(query: &Query, step: &Step) -> u64 {
    use BinaryOp::{Add, Div, Mul, Rem, Sub};
    use UnaryOp::{Ceil, Convert, Floor, Rint, Sqrt};
    let sorts = || (step.node.operands().map(|it| query[it].sort)).chain([step.sort]);
    let width = sorts().map(|it| u64::from(it.width())).max().unwrap_or(1);
    let per_bit = match (step.node, sorts().any(Sort::is_float)) {
        (Node::Const(_), _) => 0,
        (Node::Select(table, _), _) => query.table(table).chunk_by(u64::eq).count() as u64 / 2,
        (Node::Binary(Div, ..), true) => 48 * width,
        (Node::Binary(Mul, ..) | Node::Unary(Sqrt, _), true) => 7 * width,
        (Node::Binary(Add | Sub, ..), true) => 80,
        (Node::Unary(Convert(_) | Floor | Ceil | Rint, _), true) => 50,
        (Node::Binary(Div | Rem, _, b), false) => match query.constant(b) {
            Some(_) => 3 * width,
            None => width * width / 3,
        },
        (Node::Binary(Mul, _, b), false) => match query.constant(b) {
            Some(factor) => 4 * u64::from((factor & step.sort.mask()).count_ones()),
            None => 4 * width,
        },
        (Node::Binary(Add | Sub, ..), false) => 5,
        (Node::Binary(..) | Node::Unary(..), _) => 2,
        _ => 1,
    };
    per_bit * width
}
