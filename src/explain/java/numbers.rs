//! Terms that are numbers.

use engine::harness::inputs::Part;
use engine::paths::method::inputs::Variable;
use program::keyword;
use solver::{BinaryOp, Node, Primitive, Relation, Sort, TermId, UnaryOp};

use super::{Java, Level, Printer};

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

/// The name of the method of `Math` that an operator stands for.
fn math(op: impl std::fmt::Debug) -> String {
    format!("Math.{}", format!("{op:?}").to_lowercase())
}

impl Printer<'_, '_> {
    pub fn number(&mut self, term: TermId) -> Java {
        if let Some(rest) = self.abridged() {
            return rest;
        }
        if let Some(variable) = self.variable(term) {
            return self.input(variable.ty, self.names.name(variable));
        }
        if let Some((variable, name)) = self.indexed(term) {
            return self.input(variable.ty, name);
        }
        let ty = primitive(self.terms.sort(term));
        match self.terms.node(term) {
            Node::Const(bits) => self.names.literal(ty, bits),
            Node::Unary(op, a) => self.unary(op, a),
            Node::Binary(op, a, b) => self.binary(op, a, b),
            Node::Ite(test, a, b) => {
                let test = self.condition(test).at(Level::Or);
                let (a, b) = (self.number(a).at(Level::Or), self.number(b).0);
                Java(format!("{test} ? {a} : {b}"), Level::Choice)
            }
            Node::Select(table, index) => {
                let values = self.terms.table_values(table).to_vec();
                let shown = values.iter().take(MAX_TABLE);
                let mut shown: Vec<String> =
                    shown.map(|&it| self.names.literal(ty, it).0).collect();
                if values.len() > MAX_TABLE {
                    self.names.is_abridged = true;
                    shown.push("...".into());
                }
                let (ty, index) = (keyword(ty), self.number(index).0);
                Java(
                    format!("new {ty}[] {{{}}}[{index}]", shown.join(", ")),
                    Level::Primary,
                )
            }
            _ => Java(
                format!("{} ? 1 : 0", self.condition(term).at(Level::Or)),
                Level::Choice,
            ),
        }
    }

    fn input(&self, ty: Primitive, name: String) -> Java {
        match ty {
            Primitive::Boolean => Java(format!("{name} ? 1 : 0"), Level::Choice),
            _ => Java(name, Level::Primary),
        }
    }

    pub(super) fn is_char(&self, term: TermId) -> bool {
        let element = || {
            self.variable(term)
                .or(self.choice_of_elements(term).map(|it| it.0))
        };
        element().is_some_and(|it| it.ty == Primitive::Char)
            || matches!(
                self.terms.node(term),
                Node::Unary(UnaryOp::Convert(Primitive::Char), _)
            )
    }

    /// Takes `x == k ? yes : no` apart, where `at` is the index that `k` stands for. Returns `x`,
    /// what to add to it to get the index, and both arms.
    pub fn at_index(&self, term: TermId, at: usize) -> Option<(TermId, i32, [TermId; 2])> {
        let Node::Ite(test, yes, no) = self.terms.node(term) else {
            return None;
        };
        let Node::Compare(Relation::Eq, x, k) = self.terms.node(test) else {
            return None;
        };
        let offset = (at as i32).wrapping_sub(self.terms.as_constant(k)? as i32);
        (self.terms.sort(x) == Sort::Int).then_some((x, offset, [yes, no]))
    }

    pub fn index(&mut self, x: TermId, offset: i32) -> String {
        let offset = self.terms.constant(Sort::Int, i64::from(offset) as u64);
        let index = self.terms.binary(BinaryOp::Add, x, offset);
        self.number(index).0
    }

    /// The machine reads an array at an open index as a choice among all its elements in turn.
    fn choice_of_elements(&self, term: TermId) -> Option<(Variable, TermId, i32)> {
        let (x, offset, [first, mut rest]) = self.at_index(term, 0)?;
        let first = self
            .variable(first)
            .filter(|it| it.part == Part::Element(0))?;
        for at in 1.. {
            let is_element = |term| {
                (self.variable(term))
                    .is_some_and(|it| (it.input, it.part) == (first.input, Part::Element(at)))
            };
            match self.at_index(rest, at) {
                Some((y, same, [yes, no])) if (y, same) == (x, offset) && is_element(yes) => {
                    rest = no
                }
                _ => return is_element(rest).then_some((first, x, offset)),
            }
        }
        None
    }

    pub(super) fn indexed(&mut self, term: TermId) -> Option<(Variable, String)> {
        let (first, x, offset) = self.choice_of_elements(term)?;
        let index = self.index(x, offset);
        Some((first, self.names.element(first.input, &index)))
    }

    fn unary(&mut self, op: UnaryOp, a: TermId) -> Java {
        let (sort, operand) = (self.terms.sort(a), self.number(a));
        let class = if sort == Sort::Long {
            "Long"
        } else {
            "Integer"
        };
        let method = match (op, sort) {
            (UnaryOp::Neg, _) => {
                return Java(format!("-{}", operand.at(Level::Primary)), Level::Unary);
            }
            (UnaryOp::Convert(Primitive::Boolean), _) => {
                return Java(
                    format!("(int) {} & 1", operand.at(Level::Unary)),
                    Level::Bits,
                );
            }
            (UnaryOp::Convert(ty), _) => {
                return Java(
                    format!("({}) {}", keyword(ty), operand.at(Level::Unary)),
                    Level::Unary,
                );
            }
            (UnaryOp::ToBits, Sort::Float) => "Float.floatToRawIntBits".into(),
            (UnaryOp::ToBits, _) => "Double.doubleToRawLongBits".into(),
            (UnaryOp::FromBits, Sort::Int) => "Float.intBitsToFloat".into(),
            (UnaryOp::FromBits, _) => "Double.longBitsToDouble".into(),
            (UnaryOp::LeadingZeros, _) => format!("{class}.numberOfLeadingZeros"),
            (UnaryOp::TrailingZeros, _) => format!("{class}.numberOfTrailingZeros"),
            (UnaryOp::BitCount, _) => format!("{class}.bitCount"),
            (_, Sort::Float) if op != UnaryOp::Abs => {
                return Java(format!("(float) {}({})", math(op), operand.0), Level::Unary);
            }
            _ => math(op),
        };
        Java(format!("{method}({})", operand.0), Level::Primary)
    }

    fn binary(&mut self, op: BinaryOp, mut a: TermId, mut b: TermId) -> Java {
        use BinaryOp::*;
        // The store puts the older operand first, which turns a running sum inside out.
        if matches!(op, Add | Mul) && self.terms.depth(b) > self.terms.depth(a) {
            (a, b) = (b, a);
        }
        let sort = self.terms.sort(a);
        let constant = self
            .terms
            .as_constant(b)
            .filter(|_| sort.is_integer())
            .map(|it| it as i64);
        let (symbol, level) = match op {
            Xor if constant == Some(-1) => {
                return Java(
                    format!("~{}", self.number(a).at(Level::Unary)),
                    Level::Unary,
                );
            }
            Add if constant
                .is_some_and(|it| it < 0 && it != i64::from(i32::MIN) && it != i64::MIN) =>
            {
                b = self.terms.unary(UnaryOp::Neg, b);
                ("-", Level::Sum)
            }
            Add => ("+", Level::Sum),
            Sub => ("-", Level::Sum),
            Mul => ("*", Level::Product),
            Div => ("/", Level::Product),
            Rem => ("%", Level::Product),
            And => ("&", Level::Bits),
            Or => ("|", Level::Bits),
            Xor => ("^", Level::Bits),
            Shl => ("<<", Level::Shift),
            Shr => (">>", Level::Shift),
            Ushr => (">>>", Level::Shift),
            CmpL | CmpG if sort.is_float() => {
                let (a, b) = (
                    self.number(a).at(Level::Shift),
                    self.number(b).at(Level::Shift),
                );
                let (first, sign) = if op == CmpL { (">", 1) } else { ("<", -1) };
                let text = format!("{a} {first} {b} ? {sign} : {a} == {b} ? 0 : {}", -sign);
                // Each operand is there twice.
                self.nodes += text.len() / 8;
                return Java(text, Level::Choice);
            }
            CmpL | CmpG => return self.call("Long.compare", a, b),
            Min | Max | Pow | Atan2 | Hypot => return self.call(&math(op), a, b),
        };
        // Few readers know the ranks of the operators on bits.
        let (left, right) = match level {
            Level::Sum => (Level::Sum, Level::Product),
            Level::Product => (Level::Product, Level::Unary),
            _ => (Level::Unary, Level::Unary),
        };
        if level != Level::Shift {
            (a, b) = self.promoted(a, b);
        }
        let (a, b) = (self.number(a).at(left), self.number(b).at(right));
        Java(format!("{a} {symbol} {b}"), level)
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

    fn call(&mut self, method: &str, a: TermId, b: TermId) -> Java {
        let (a, b) = (self.number(a).0, self.number(b).0);
        Java(format!("{method}({a}, {b})"), Level::Primary)
    }
}
