//! Terms that are numbers.

use program::{Type, box_name};
use solver::{BinaryOp, Node, Primitive, Relation, Sort, TermId, UnaryOp};

use super::{ELLIPSIS, Translator};
use crate::java::{Expr, Operator};

/// A longer table is no help to a reader.
const MAX_TABLE: usize = 64;

fn primitive(sort: Sort) -> Primitive {
    match sort {
        Sort::Bool | Sort::Int => Primitive::Int,
        Sort::Long => Primitive::Long,
        Sort::Float => Primitive::Float,
        Sort::Double => Primitive::Double,
    }
}

/// A call of the method of `Math` that an operator is named after.
fn math(op: impl std::fmt::Debug, arguments: Vec<Expr>) -> Expr {
    Expr::class_named("java/lang/Math").call(&format!("{op:?}").to_lowercase(), arguments)
}

pub(super) fn as_number(ty: Primitive, value: Expr) -> Expr {
    match ty {
        Primitive::Boolean => value.choose(Expr::int(1), Expr::int(0)),
        _ => value,
    }
}

impl Translator<'_, '_> {
    pub fn number(&mut self, term: TermId) -> Expr {
        if let Some(rest) = self.abridged() {
            return rest;
        }
        if let Some(variable) = self.variable(term) {
            return as_number(variable.ty, self.name(variable));
        }
        if let Some(read) = self.as_read(term) {
            return self.read(read);
        }
        let ty = primitive(self.terms.sort(term));
        match self.terms.node(term) {
            Node::Const(bits) => Expr::Number(ty, bits),
            Node::Unary(op, a) => self.unary(op, a),
            Node::Binary(op, a, b) => self.binary(op, a, b),
            Node::Ite(test, a, b) => self.condition(test).choose(self.number(a), self.number(b)),
            Node::Select(table, index) => {
                let values = self.terms.table_values(table);
                let shown = values.iter().take(MAX_TABLE);
                let mut shown: Vec<Expr> = shown.map(|&it| Expr::Number(ty, it)).collect();
                if values.len() > MAX_TABLE {
                    self.names.is_abridged = true;
                    shown.push(Expr::name(ELLIPSIS));
                }
                let ty = Type::Array(Type::Primitive(ty).into());
                Expr::Array(Some(ty), shown).index(self.number(index))
            }
            _ => as_number(Primitive::Boolean, self.condition(term)),
        }
    }

    pub(super) fn is_char(&self, term: TermId) -> bool {
        match self.terms.node(term) {
            Node::Unary(UnaryOp::Convert(ty), _) => ty == Primitive::Char,
            _ => (self.variable(term))
                .or_else(|| {
                    Some(
                        self.as_read(term)
                            .filter(|it| it.written.is_empty())?
                            .element,
                    )
                })
                .is_some_and(|it| it.ty == Primitive::Char),
        }
    }

    /// A number that stands where a character is expected.
    pub(super) fn like_char(&mut self, term: TermId) -> Expr {
        match self.terms.as_constant(term) {
            Some(unit @ (9 | 10 | 13 | 0x20..0x7F)) => Expr::Number(Primitive::Char, unit),
            _ => self.number(term),
        }
    }

    fn unary(&mut self, op: UnaryOp, a: TermId) -> Expr {
        let (sort, operand) = (self.terms.sort(a), self.number(a));
        let cast = |value: Expr, ty| value.cast(&Type::Primitive(ty));
        let (class, method) = match (op, primitive(sort)) {
            (UnaryOp::Neg, _) => return Expr::Negate(operand.into()),
            (UnaryOp::Convert(Primitive::Boolean), _) => {
                return cast(operand, Primitive::Int).infix(Operator::BitAnd, Expr::int(1));
            }
            (UnaryOp::Convert(ty), _) => return cast(operand, ty),
            (UnaryOp::ToBits, Primitive::Float) => (Primitive::Float, "floatToRawIntBits"),
            (UnaryOp::ToBits, _) => (Primitive::Double, "doubleToRawLongBits"),
            (UnaryOp::FromBits, Primitive::Int) => (Primitive::Float, "intBitsToFloat"),
            (UnaryOp::FromBits, _) => (Primitive::Double, "longBitsToDouble"),
            (UnaryOp::LeadingZeros, ty) => (ty, "numberOfLeadingZeros"),
            (UnaryOp::TrailingZeros, ty) => (ty, "numberOfTrailingZeros"),
            (UnaryOp::BitCount, ty) => (ty, "bitCount"),
            (_, Primitive::Float) if op != UnaryOp::Abs => {
                return cast(math(op, vec![operand]), Primitive::Float);
            }
            _ => return math(op, vec![operand]),
        };
        Expr::class_named(box_name(class)).call(method, [operand])
    }

    fn binary(&mut self, op: BinaryOp, mut a: TermId, mut b: TermId) -> Expr {
        use BinaryOp::*;
        // The store puts the older operand first, which turns a running sum inside out.
        if matches!(op, Add | Mul) && self.terms.depth(b) > self.terms.depth(a) {
            (a, b) = (b, a);
        }
        let sort = self.terms.sort(a);
        let constant = self.terms.as_constant(b).filter(|_| sort.is_integer());
        let constant = constant.map(|it| it as i64);
        let is_negatable = |it: i64| it < 0 && it != i64::from(i32::MIN) && it != i64::MIN;
        let operator = match (op, Operator::of(op)) {
            (Xor, _) if constant == Some(-1) => return Expr::Complement(self.number(a).into()),
            (Add, _) if constant.is_some_and(is_negatable) => {
                b = self.terms.unary(UnaryOp::Neg, b);
                Operator::Sub
            }
            (_, Some(operator)) => operator,
            (CmpL | CmpG, _) => return self.three_way(op, a, b),
            (_, None) => return math(op, vec![self.number(a), self.number(b)]),
        };
        if !matches!(op, Shl | Shr | Ushr) {
            (a, b) = self.promoted(a, b);
        }
        self.number(a).infix(operator, self.number(b))
    }

    /// -1, 0 or 1.
    fn three_way(&mut self, op: BinaryOp, a: TermId, b: TermId) -> Expr {
        let (is_float, before) = (self.terms.sort(a).is_float(), self.nodes);
        let (a, b) = (self.number(a), self.number(b));
        let (relation, sign) = match op {
            _ if !is_float => return Expr::class_named("java/lang/Long").call("compare", [a, b]),
            BinaryOp::CmpL => (Relation::Gt, 1),
            _ => (Relation::Lt, -1),
        };
        // Each operand is there twice.
        self.nodes += self.nodes - before;
        let first = a.clone().compare(relation, b.clone());
        let rest = (a.compare(Relation::Eq, b)).choose(Expr::int(0), Expr::int(-sign));
        first.choose(Expr::int(sign), rest)
    }

    /// Two operands, without a cast that Java makes by itself because the other has that type.
    pub(super) fn promoted(&self, a: TermId, b: TermId) -> (TermId, TermId) {
        let narrower = |term| match self.terms.node(term) {
            Node::Unary(UnaryOp::Convert(to), inner) => {
                ((primitive(self.terms.sort(inner)) as u8) < to as u8).then_some(inner)
            }
            _ => None,
        };
        match narrower(b) {
            Some(b) => (a, b),
            None => (narrower(a).unwrap_or(a), b),
        }
    }
}
