//! Puts the condition of a branch into words, such as `AmountExceedsBalance`.

use engine::goals::Outcome;
use program::Insn;
use solver::Relation;

use super::phrases::{number, type_words, words};
use crate::java::{Decompiler, Expr, Operator};

/// `way` is the outcome's position among those of its instruction.
pub fn describe(decompiler: &Decompiler, outcome: &Outcome, way: u32) -> Option<String> {
    let (body, at) = (decompiler.body(outcome.method)?, outcome.insn as usize);
    matches!(body.code.insns[at], Insn::If { .. }).then_some(())?;
    // A local variable with one letter, or one of several in its register, means little outside.
    let locals = body.locals.iter().filter(|local| {
        let mut sharers = (body.locals.iter()).filter(|it| it.register == local.register);
        local.name.len() > 1 && sharers.all(|it| it.name == local.name)
    });
    let parameters = body.parameters.iter().flatten();
    let variables = parameters.chain(locals.map(|it| &it.name)).collect();
    Wording { variables }.condition(&body.condition(at, way)?, true)
}

struct Wording<'a> {
    /// Those that a name may speak of.
    variables: Vec<&'a String>,
}

impl Wording<'_> {
    fn condition(&self, condition: &Expr, holds: bool) -> Option<String> {
        match condition {
            Expr::Not(inner) => self.condition(inner, !holds),
            Expr::Infix(Operator::Compare(relation), operands) => {
                let relation = if holds { *relation } else { relation.negated() };
                self.comparison(&operands[0], relation, &operands[1])
            }
            flag if holds => self.value(flag, true),
            flag => Some(negate(&self.value(flag, true)?)),
        }
    }

    fn comparison(&self, left: &Expr, relation: Relation, right: &Expr) -> Option<String> {
        if let (Expr::This, other) | (other, Expr::This) = (left, right) {
            let other = self.value(other, false)?;
            return (relation == Relation::Eq).then(|| other + "IsItself");
        }
        let left = self.value(left, false)?;
        let is = |rest: &str| Some(format!("{left}Is{rest}"));
        let is_number = matches!(right, Expr::Number(..));
        let right = match (right, relation) {
            (Expr::Null, Relation::Eq) => return is("Null"),
            (Expr::Number(..), Relation::Ne) => return None,
            (Expr::Number(_, 0), Relation::Lt) => return is("Negative"),
            (Expr::Number(_, 0), Relation::Gt) => return is("Positive"),
            (Expr::Number(_, 0), Relation::Le) => return is("NotPositive"),
            (Expr::Number(_, 0), Relation::Ge) => return is("NotNegative"),
            (&Expr::Number(ty, bits), _) => number(ty, bits)?,
            _ => self.value(right, false)?,
        };
        let (verb, comparative) = match relation {
            Relation::Eq if is_number => ("Is", "IsTheSame"),
            Relation::Eq => ("Equals", "IsTheSame"),
            Relation::Ne => ("DiffersFrom", "Differs"),
            Relation::Lt => ("IsBelow", "IsLower"),
            Relation::Le => ("IsAtMost", "IsNoHigher"),
            Relation::Gt => ("Exceeds", "IsHigher"),
            Relation::Ge => ("IsAtLeast", "IsNoLower"),
        };
        Some(match left == right {
            // The same field of two objects.
            true => left + comparative,
            false => left + verb + &right,
        })
    }

    fn value(&self, expr: &Expr, is_flag: bool) -> Option<String> {
        let inner = |expr: &Expr| self.value(expr, false);
        match expr {
            Expr::Name(name) if self.variables.contains(&name) => Some(words(name)),
            Expr::Cast(_, operand) => inner(operand),
            Expr::Field(_, name) | Expr::Call { name, .. } if name.contains('$') => None,
            Expr::Field(_, name) if name == "class" => None,
            Expr::Field(Some(owner), name) if let Some(state) = state(name) => {
                Some(inner(owner).map_or(state.clone(), |it| it + "Is" + &state))
            }
            Expr::Field(_, name) => Some(words(name)),
            Expr::Length(array) => Some(inner(array)? + "Length"),
            Expr::InstanceOf(object, ty) => Some(inner(object)? + "Is" + &type_words(ty)),
            Expr::Call {
                receiver,
                name,
                arguments,
                ..
            } => {
                let name = words(name);
                let is_question = name.starts_with("Is") || name.starts_with("Has");
                (is_question || arguments.is_empty()).then_some(())?;
                // A static method speaks of its first argument.
                let is_object = |it: &&Expr| !matches!(it, Expr::Type(_));
                let object = receiver.as_deref().filter(is_object);
                let name = name.trim_start_matches("Get");
                match object.or(arguments.first())? {
                    Expr::This => Some(name.trim_start_matches("Is").into()),
                    _ if is_flag && !is_question => None,
                    owner => Some(inner(owner)? + name),
                }
            }
            _ => None,
        }
    }
}

/// `Open` for a field named `isOpen`.
fn state(field: &str) -> Option<String> {
    let state = field.strip_prefix("is")?;
    state.starts_with(char::is_uppercase).then(|| words(state))
}

fn negate(words: &str) -> String {
    if words.contains("Has") {
        return words.replacen("Has", "HasNo", 1);
    }
    match words.strip_prefix("Is") {
        None if words.contains("Is") => words.replacen("Is", "IsNot", 1),
        rest => format!("Not{}", rest.unwrap_or(words)),
    }
}
