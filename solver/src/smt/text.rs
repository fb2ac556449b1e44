//! Prints a query as SMT-LIB with Java's semantics.
//!
//! Every variable is a bit-vector `v<n>`. An operation that SMT-LIB lacks becomes a free value, so
//! "unsat" carries over to Java, and "sat" is only a proposal.

use std::fmt::Write;

use super::script::{Script, name};
use crate::query::Query;
use crate::{BinaryOp, Node, Primitive, Relation, Sort, TermId, UnaryOp};

pub(crate) fn script(query: &Query) -> String {
    let mut script = Script::default();
    let vector = |sort: Sort| format!("(_ BitVec {})", sort.width());
    for (index, variable) in query.variables.iter().enumerate() {
        let (v, step) = (format!("v{index}"), query[variable.term]);
        script.declare(&v, &vector(step.sort));
        if step.sort.is_integer() && step.bounds != step.sort.range() {
            let [min, max] = [step.bounds.0, step.bounds.1].map(|x| literal(step.sort, x as u64));
            script.require(&format!("(bvsle {min} {v}) (bvsle {v} {max})"));
        }
    }
    let needs_bits = query.reads_float_bits();
    for term in query.terms() {
        let sort = query[term].sort;
        let value = expression(query, term).unwrap_or_else(|| {
            let free = format!("free{}", term.raw());
            script.declare(&free, &vector(sort));
            from_bits(sort, free)
        });
        script.bind(&name(term), &value);
        if needs_bits && sort.is_float() {
            script.bind(&format!("b{}", term.raw()), &float_bits(query, term));
        }
    }
    script.finish(query)
}

fn literal(sort: Sort, bits: u64) -> String {
    format!("(_ bv{} {})", bits & sort.mask(), sort.width())
}

fn to_fp(sort: Sort) -> &'static str {
    if sort == Sort::Float {
        "(_ to_fp 8 24)"
    } else {
        "(_ to_fp 11 53)"
    }
}

fn from_bits(sort: Sort, bits: String) -> String {
    match sort {
        Sort::Bool => format!("(= {bits} #b1)"),
        Sort::Int | Sort::Long => bits,
        Sort::Float | Sort::Double => format!("({} {bits})", to_fp(sort)),
    }
}

/// SMT-LIB has a single NaN, so a float's raw bits are tracked beside its value.
fn float_bits(query: &Query, term: TermId) -> String {
    let sort = query[term].sort;
    let sign = literal(sort, 1 << (sort.width() - 1));
    match query[term].node {
        Node::Const(bits) => literal(sort, bits),
        Node::Var(variable) => format!("v{}", variable.0),
        Node::Unary(UnaryOp::FromBits, a) => name(a),
        Node::Unary(UnaryOp::Neg, a) => format!("(bvxor b{} {sign})", a.raw()),
        Node::Unary(UnaryOp::Abs, a) => format!("(bvand b{} (bvnot {sign}))", a.raw()),
        Node::Ite(c, a, b) => format!("(ite {} b{} b{})", name(c), a.raw(), b.raw()),
        Node::Select(table, index) => select(query, sort, query.table(table), index),
        _ => {
            let (value, nan) = (name(term), literal(sort, sort.encode(f64::NAN)));
            format!("(ite (fp.isNaN {value}) {nan} (fp.to_ieee_bv {value}))")
        }
    }
}

fn expression(query: &Query, term: TermId) -> Option<String> {
    let sort = query[term].sort;
    Some(match query[term].node {
        Node::Const(bits) => from_bits(sort, literal(sort, bits)),
        Node::Var(variable) => from_bits(sort, format!("v{}", variable.0)),
        Node::Unary(UnaryOp::ToBits, a) => format!("b{}", a.raw()),
        Node::Unary(op, a) if query[a].sort.is_float() => float_unary(op, query[a].sort, &name(a))?,
        Node::Unary(op, a) => integer_unary(op, query[a].sort, &name(a))?,
        Node::Binary(op, a, b) if query[a].sort.is_float() => float_binary(op, &name(a), &name(b))?,
        Node::Binary(op, a, b) => integer_binary(op, query[a].sort, &name(a), &name(b))?,
        Node::Compare(relation, a, b) => comparison(relation, query[a].sort, &name(a), &name(b)),
        Node::Not(a) => format!("(not {})", name(a)),
        Node::And(a, b) => format!("(and {} {})", name(a), name(b)),
        Node::Or(a, b) => format!("(or {} {})", name(a), name(b)),
        Node::Ite(c, a, b) => format!("(ite {} {} {})", name(c), name(a), name(b)),
        Node::Select(table, index) => {
            from_bits(sort, select(query, sort, query.table(table), index))
        }
    })
}

/// One test for each run of equal entries.
fn select(query: &Query, sort: Sort, table: &[u64], index: TermId) -> String {
    let mut text = String::new();
    let (mut end, mut runs) = (0, 0);
    for run in table.chunk_by(|a, b| a == b) {
        end += run.len() as u64;
        runs += 1;
        let (end, value) = (literal(query[index].sort, end), literal(sort, run[0]));
        let _ = write!(text, "(ite (bvult {} {end}) {value} ", name(index));
    }
    text + &literal(sort, 0) + &")".repeat(runs)
}

fn comparison(relation: Relation, sort: Sort, a: &str, b: &str) -> String {
    let (integer, float) = match relation {
        Relation::Ne => return format!("(not {})", comparison(Relation::Eq, sort, a, b)),
        Relation::Eq => ("=", "fp.eq"),
        Relation::Lt => ("bvslt", "fp.lt"),
        Relation::Le => ("bvsle", "fp.leq"),
        Relation::Gt => ("bvsgt", "fp.gt"),
        Relation::Ge => ("bvsge", "fp.geq"),
    };
    let operator = if sort.is_float() { float } else { integer };
    format!("({operator} {a} {b})")
}

fn three_way(op: BinaryOp, sort: Sort, a: &str, b: &str) -> String {
    let (relation, sign) = match op {
        BinaryOp::CmpL => (Relation::Gt, 1i64),
        _ => (Relation::Lt, -1),
    };
    let [beyond, equal] = [relation, Relation::Eq].map(|relation| comparison(relation, sort, a, b));
    let [first, zero, last] = [sign, 0, -sign].map(|value| literal(Sort::Int, value as u64));
    format!("(ite {beyond} {first} (ite {equal} {zero} {last}))")
}

fn integer_binary(op: BinaryOp, sort: Sort, a: &str, b: &str) -> Option<String> {
    let zero = literal(sort, 0);
    let distance = || match sort {
        Sort::Long => format!("((_ zero_extend 58) ((_ extract 5 0) {b}))"),
        _ => format!("((_ zero_extend 27) ((_ extract 4 0) {b}))"),
    };
    Some(match op {
        BinaryOp::Add => format!("(bvadd {a} {b})"),
        BinaryOp::Sub => format!("(bvsub {a} {b})"),
        BinaryOp::Mul => format!("(bvmul {a} {b})"),
        BinaryOp::Div => format!("(ite (= {b} {zero}) {zero} (bvsdiv {a} {b}))"),
        BinaryOp::Rem => format!("(ite (= {b} {zero}) {zero} (bvsrem {a} {b}))"),
        BinaryOp::And => format!("(bvand {a} {b})"),
        BinaryOp::Or => format!("(bvor {a} {b})"),
        BinaryOp::Xor => format!("(bvxor {a} {b})"),
        BinaryOp::Shl => format!("(bvshl {a} {})", distance()),
        BinaryOp::Shr => format!("(bvashr {a} {})", distance()),
        BinaryOp::Ushr => format!("(bvlshr {a} {})", distance()),
        BinaryOp::CmpL | BinaryOp::CmpG => three_way(op, sort, a, b),
        BinaryOp::Min => format!("(ite (bvslt {a} {b}) {a} {b})"),
        BinaryOp::Max => format!("(ite (bvslt {a} {b}) {b} {a})"),
        BinaryOp::Pow | BinaryOp::Atan2 | BinaryOp::Hypot => return None,
    })
}

fn float_binary(op: BinaryOp, a: &str, b: &str) -> Option<String> {
    let choose = |beats: &str, sign: &str| {
        let tie = format!("(and (fp.eq {a} {b}) (fp.is{sign} {a}))");
        format!("(ite (or (fp.isNaN {a}) (fp.{beats} {a} {b}) {tie}) {a} {b})")
    };
    Some(match op {
        BinaryOp::Add => format!("(fp.add RNE {a} {b})"),
        BinaryOp::Sub => format!("(fp.sub RNE {a} {b})"),
        BinaryOp::Mul => format!("(fp.mul RNE {a} {b})"),
        BinaryOp::Div => format!("(fp.div RNE {a} {b})"),
        BinaryOp::CmpL | BinaryOp::CmpG => three_way(op, Sort::Double, a, b),
        BinaryOp::Min => choose("lt", "Negative"),
        BinaryOp::Max => choose("gt", "Positive"),
        _ => return None,
    })
}

fn integer_cast(to: Primitive, from: Sort, a: &str) -> String {
    match to {
        Primitive::Boolean => format!("((_ zero_extend 31) ((_ extract 0 0) {a}))"),
        Primitive::Byte => format!("((_ sign_extend 24) ((_ extract 7 0) {a}))"),
        Primitive::Char => format!("((_ zero_extend 16) ((_ extract 15 0) {a}))"),
        Primitive::Short => format!("((_ sign_extend 16) ((_ extract 15 0) {a}))"),
        Primitive::Int => format!("((_ extract 31 0) {a})"),
        Primitive::Long => format!("((_ sign_extend {}) {a})", 64 - from.width()),
        Primitive::Float | Primitive::Double => format!("({} RNE {a})", to_fp(to.sort())),
    }
}

fn integer_unary(op: UnaryOp, sort: Sort, a: &str) -> Option<String> {
    let width = sort.width();
    let bit = |index: u32| format!("((_ extract {index} {index}) {a})");
    let first_set = |position: &dyn Fn(u32) -> u32| {
        let test = |count| format!("(ite (= {} #b1) (_ bv{count} 32) ", bit(position(count)));
        let tests: String = (0..width).map(test).collect();
        format!("{tests}(_ bv{width} 32){}", ")".repeat(width as usize))
    };
    Some(match op {
        UnaryOp::Neg => format!("(bvneg {a})"),
        UnaryOp::Abs => format!("(ite (= {} #b1) (bvneg {a}) {a})", bit(width - 1)),
        UnaryOp::Convert(to) => integer_cast(to, sort, a),
        UnaryOp::FromBits => from_bits(op.result_sort(sort), a.to_owned()),
        UnaryOp::LeadingZeros => first_set(&|count| width - 1 - count),
        UnaryOp::TrailingZeros => first_set(&|count| count),
        UnaryOp::BitCount => {
            let bits = (0..width).map(|index| format!(" ((_ zero_extend 6) {})", bit(index)));
            format!("((_ zero_extend 25) (bvadd{}))", bits.collect::<String>())
        }
        _ => return None,
    })
}

fn float_unary(op: UnaryOp, sort: Sort, a: &str) -> Option<String> {
    Some(match op {
        UnaryOp::Neg => format!("(fp.neg {a})"),
        UnaryOp::Abs => format!("(fp.abs {a})"),
        UnaryOp::Sqrt => format!("(fp.sqrt RNE {a})"),
        UnaryOp::Floor => format!("(fp.roundToIntegral RTN {a})"),
        UnaryOp::Ceil => format!("(fp.roundToIntegral RTP {a})"),
        UnaryOp::Rint => format!("(fp.roundToIntegral RNE {a})"),
        UnaryOp::Convert(to) if to.sort().is_float() => format!("({} RNE {a})", to_fp(to.sort())),
        UnaryOp::Convert(to) => {
            let target = to.sort();
            let (least, greatest) = target.range();
            let limit = from_bits(sort, literal(sort, sort.encode(-(least as f64))));
            let [min, zero, max] = [least, 0, greatest].map(|x| literal(target, x as u64));
            let saturated = format!(
                "(ite (fp.isNaN {a}) {zero} (ite (fp.geq {a} {limit}) {max} \
                 (ite (fp.leq {a} (fp.neg {limit})) {min} ((_ fp.to_sbv {}) RTZ {a}))))",
                target.width()
            );
            integer_cast(to, target, &saturated)
        }
        _ => return None,
    })
}
