//! Reads floats as real numbers and asks Z3's non-linear solver. Rounding is ignored, so the result
//! is only a starting point for the numeric search.

use itertools::Itertools;

use super::script::{Script, name};
use super::z3::Model;
use crate::layer::Verdict;
use crate::query::Query;
use crate::{BinaryOp, Deadline, Node, Relation, Sort, TermId, UnaryOp};

/// Z3's limit does not count arithmetic on algebraic numbers, so only small systems are asked.
const MAX_DEGREE: u32 = 4;
const MAX_NON_LINEAR_VARIABLES: usize = 4;
const MAX_STEPS: usize = 400;
const MAX_RLIMIT: u32 = 20_000;

/// Z3's verdict on the reals, which proves nothing about floats, and the work done.
pub(crate) fn propose(query: &Query, rlimit: u32, deadline: Deadline) -> (Verdict, u64) {
    let Some(text) = script(query) else {
        return (Verdict::Unknown, 0);
    };
    let read = |model: &Model, index, sort: Sort| Some(sort.encode(model.real(index)?));
    let limits = (rlimit.min(MAX_RLIMIT), deadline);
    super::check(query, text, &[c"qfnra-nlsat"], limits, read)
}

fn script(query: &Query) -> Option<String> {
    if query.steps.len() > MAX_STEPS || query.steps.iter().any(|step| step.sort.is_integer()) {
        return None;
    }
    let is_small = query.variables.len() <= MAX_NON_LINEAR_VARIABLES;
    let max_degree = if is_small { MAX_DEGREE } else { 1 };
    let mut script = Script::default();
    let mut degrees: Vec<u32> = Vec::new();
    for term in query.terms() {
        let (t, node) = (name(term), query[term].node);
        let degree = |term: TermId| degrees[term.index()];
        degrees.push(match node {
            Node::Var(_) => 1,
            Node::Binary(BinaryOp::Mul, a, b) => degree(a) + degree(b),
            Node::Binary(BinaryOp::Div, a, b) => degree(a).max(degree(b).min(1)) + degree(b),
            Node::Unary(UnaryOp::Sqrt, a) => 2 * degree(a),
            _ => node.operands().map(degree).max().unwrap_or(0),
        });
        if degrees[term.index()] > max_degree {
            return None;
        }
        match node {
            Node::Var(variable) => script.declare(&format!("v{}", variable.0), "Real"),
            Node::Unary(UnaryOp::Sqrt, a) => {
                script.require(&format!("(>= {t} 0.0) (= (* {t} {t}) {})", name(a)));
                script.declare(&format!("root{}", term.raw()), "Real");
            }
            Node::Binary(BinaryOp::Div, _, b) => {
                script.require(&format!("(not (= {} 0.0))", name(b)))
            }
            _ => {}
        }
        script.bind(&t, &expression(query, term)?);
    }
    Some(script.finish(query))
}

fn number(value: f64) -> Option<String> {
    let is_moderate = value == 0.0 || (1e-20..1e20).contains(&value.abs());
    let point = if value.fract() == 0.0 { ".0" } else { "" };
    let digits = is_moderate.then(|| format!("{}{point}", value.abs()))?;
    Some(if value < 0.0 {
        format!("(- {digits})")
    } else {
        digits
    })
}

fn expression(query: &Query, term: TermId) -> Option<String> {
    let node = query[term].node;
    let all = node.operands().map(name).join(" ");
    let operator = match node {
        Node::Const(bits) if query[term].sort == Sort::Bool => {
            return Some((bits != 0).to_string());
        }
        Node::Const(bits) => return number(query[term].sort.decode(bits)),
        Node::Var(variable) => return Some(format!("v{}", variable.0)),
        Node::Unary(UnaryOp::Sqrt, _) => return Some(format!("root{}", term.raw())),
        Node::Unary(UnaryOp::Convert(_), _) => return Some(all),
        Node::Unary(UnaryOp::Abs, _) => {
            return Some(format!("(ite (< {all} 0.0) (- {all}) {all})"));
        }
        Node::Binary(BinaryOp::Min, ..) => return Some(format!("(ite (< {all}) {all})")),
        Node::Binary(BinaryOp::Max, ..) => return Some(format!("(ite (> {all}) {all})")),
        Node::Unary(UnaryOp::Neg, _) | Node::Binary(BinaryOp::Sub, ..) => "-",
        Node::Binary(BinaryOp::Add, ..) => "+",
        Node::Binary(BinaryOp::Mul, ..) => "*",
        Node::Binary(BinaryOp::Div, ..) => "/",
        Node::Compare(Relation::Eq, ..) => "=",
        Node::Compare(Relation::Ne, ..) => "distinct",
        Node::Compare(ordering, ..) => ordering.symbol(),
        Node::Not(_) => "not",
        Node::And(..) => "and",
        Node::Or(..) => "or",
        Node::Ite(..) => "ite",
        _ => return None,
    };
    Some(format!("({operator} {all})"))
}
