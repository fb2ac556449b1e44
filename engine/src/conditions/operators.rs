//! The types of Java's operators.

use program::{Kind, STRING};
use sjvm::Formula;
use solver::{BinaryOp, Primitive, Relation, Sort, UnaryOp};

use super::Problem;
use super::bind::{BOOLEAN, Bound, Scope, Ty, Typed, cast, widens};
use super::parse::Tree;

/// The type that Java computes in, for operands of these types.
fn promoted(a: Primitive, b: Primitive) -> Primitive {
    let wider = [Primitive::Double, Primitive::Float, Primitive::Long];
    let found = wider.into_iter().find(|&it| it == a || it == b);
    found.unwrap_or(Primitive::Int)
}

fn relation(operator: &str) -> Option<Relation> {
    use Relation::*;
    let mut all = [Eq, Ne, Lt, Le, Gt, Ge].into_iter();
    all.find(|it| it.symbol() == operator)
}

fn arithmetic(operator: &str) -> BinaryOp {
    match operator {
        "+" => BinaryOp::Add,
        "-" => BinaryOp::Sub,
        "*" => BinaryOp::Mul,
        "/" => BinaryOp::Div,
        "%" => BinaryOp::Rem,
        "&" => BinaryOp::And,
        "|" => BinaryOp::Or,
        "^" => BinaryOp::Xor,
        "<<" => BinaryOp::Shl,
        ">>" => BinaryOp::Shr,
        _ => BinaryOp::Ushr,
    }
}

impl Scope<'_> {
    pub(super) fn unary(&self, operator: &str, operand: &Tree) -> Bound {
        if operator == "!" {
            return Ok((Formula::Not(Box::new(self.condition(operand)?)), BOOLEAN));
        }
        let (formula, from) = self.number(operand)?;
        let ty = promoted(from, from);
        let formula = match operator {
            "-" => Formula::Unary(UnaryOp::Neg, ty.sort(), Box::new(formula)),
            "~" if ty.sort().is_float() => {
                return Err(self.mismatch(operand, Ty::Primitive(ty), "a whole number"));
            }
            "~" => {
                let both = Box::new([formula, Formula::Constant(u64::MAX)]);
                Formula::Binary(BinaryOp::Xor, ty.sort(), both)
            }
            _ => formula,
        };
        Ok((formula, Ty::Primitive(ty)))
    }

    pub(super) fn binary(&self, tree: &Tree, operator: &str, [a, b]: &[Tree; 2]) -> Bound {
        let conditions = || Ok(Box::new([self.condition(a)?, self.condition(b)?]));
        match operator {
            "&&" => return Ok((Formula::And(conditions()?), BOOLEAN)),
            "||" => return Ok((Formula::Or(conditions()?), BOOLEAN)),
            "instanceof" => {
                let object = Box::new(self.object(a)?);
                return Ok((Formula::Is(self.required_class(b)?, object), BOOLEAN));
            }
            _ => {}
        }
        let (a, b) = (self.bind(a)?, self.bind(b)?);
        let types = [a.1, b.1];
        if matches!(operator, "==" | "!=") && types.iter().all(|&it| self.is_text(it)) {
            let message = format!("`{operator}` compares strings by identity; use `equals`");
            return Err(Problem::at(&tree.span, message));
        }
        self.operate(operator, a, b).ok_or_else(|| {
            let [a, b] = types.map(|it| self.name_of(it));
            Problem::at(&tree.span, format!("`{operator}` cannot take {a} and {b}"))
        })
    }

    fn is_text(&self, ty: Ty) -> bool {
        matches!(ty, Ty::Reference(class) if self.program.class(class).name == STRING)
    }

    fn operate(&self, operator: &str, a: Typed, b: Typed) -> Option<Typed> {
        let (relation, is_equality) = (relation(operator), matches!(operator, "==" | "!="));
        let is_primitive = |it: &Typed| matches!(it.1, Ty::Primitive(_));
        if is_equality && !is_primitive(&a) && !is_primitive(&b) {
            let both = Box::new([a.0, b.0]);
            return Some((Formula::Compare(relation?, Kind::Reference, both), BOOLEAN));
        }
        let ((a, left), (b, right)) = (self.unbox(a)?, self.unbox(b)?);
        let is_bitwise = matches!(operator, "&" | "|" | "^");
        let is_shift = matches!(operator, "<<" | ">>" | ">>>");
        if left == Primitive::Boolean || right == Primitive::Boolean {
            let both = Box::new([a, b]);
            let formula = match relation {
                _ if left != right => return None,
                Some(relation) if is_equality => Formula::Compare(relation, Kind::Int, both),
                _ if is_bitwise => Formula::Binary(arithmetic(operator), Sort::Int, both),
                _ => return None,
            };
            return Some((formula, BOOLEAN));
        }
        if (is_bitwise || is_shift) && promoted(left, right).sort().is_float() {
            return None;
        }
        let ty = promoted(left, if is_shift { left } else { right });
        let second = if is_shift { Primitive::Int } else { ty };
        let both = Box::new([cast(a, left, ty), cast(b, right, second)]);
        if let Some(relation) = relation {
            let kind = Kind::of_sort(ty.sort());
            return Some((Formula::Compare(relation, kind, both), BOOLEAN));
        }
        let formula = Formula::Binary(arithmetic(operator), ty.sort(), both);
        Some((formula, Ty::Primitive(ty)))
    }

    pub(super) fn choose(&self, tree: &Tree, [test, yes, no]: &[Tree; 3]) -> Bound {
        let (test, yes, no) = (self.condition(test)?, self.bind(yes)?, self.bind(no)?);
        let common = match (yes.1, no.1) {
            (Ty::Primitive(a), Ty::Primitive(b)) if !widens(a, b) && !widens(b, a) => {
                vec![Ty::Primitive(promoted(a, b))]
            }
            (a, b @ Ty::Primitive(_)) => vec![b, a],
            (a, b) => vec![a, b],
        };
        for ty in common {
            if let Some(yes) = self.convert(yes.clone(), ty, true)
                && let Some(no) = self.convert(no.clone(), ty, true)
            {
                let kind = match ty {
                    Ty::Primitive(it) => Kind::of_sort(it.sort()),
                    _ => Kind::Reference,
                };
                return Ok((Formula::Choose(kind, Box::new([test, yes, no])), ty));
            }
        }
        let [a, b] = [yes.1, no.1].map(|it| self.name_of(it));
        let message = format!("{a} and {b} have no type in common");
        Err(Problem::at(&tree.span, message))
    }
}
