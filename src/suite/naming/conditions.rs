//! Puts the condition of a branch into words, such as `AmountExceedsBalance`.

use engine::goals::Outcome;
use engine::harness::Subject;
use program::{ClassId, Insn, Local, Type, is_listed};
use solver::Relation;

use super::phrases::{code_words, number, spelled, spelled_out, type_words};
use crate::java::{Decompiler, Expr, Operator};
use crate::suite::{split, words};

/// `way` is the outcome's position among those of its instruction. Of parameters, a name may speak
/// only of the `known` ones, which the test passes.
pub fn describe(
    subject: &Subject,
    decompiler: &Decompiler,
    outcome: &Outcome,
    way: u32,
    known: &[String],
) -> Option<String> {
    let program = subject.program;
    let (body, at) = (decompiler.body(outcome.method)?, outcome.insn as usize);
    matches!(body.code.insns[at], Insn::If { .. }).then_some(())?;
    // The name of a local variable means nothing outside. Its class does, if it is the project's.
    let by_class = |local: &Local| {
        let mut sharers = (body.locals.iter()).filter(|it| it.register == local.register);
        let ty = Type::parse(&local.descriptor)?;
        let is_own = ty.class_name().is_some_and(|it| !it.starts_with("java"));
        // Another overload's parameter would pass for one of the test's.
        let is_parameter = body.parameters.contains(&Some(local.name.clone()));
        (is_own && !is_parameter && sharers.all(|it| it.name == local.name))
            .then(|| (local.name.clone(), type_words(&ty)))
    };
    let types = program.method(outcome.method).erased().parameters;
    let parameters = body.parameters.iter().zip(&types).filter_map(|(name, ty)| {
        let name = name.as_ref().filter(|it| known.contains(it))?;
        Some((
            name.clone(),
            if name.len() > 1 {
                spelled_out(name, ty)
            } else {
                "Argument".into()
            },
        ))
    });
    let mut nouns = Vec::from_iter(parameters);
    let found = body
        .locals
        .iter()
        .filter_map(|local| Some((local.name.clone(), looked_up(&body.origin(local)?)?)));
    nouns.extend(found.chain(body.locals.iter().filter_map(by_class)));
    let stored = body.code.insns[..at].iter().filter_map(|it| match it {
        Insn::PutField { field, .. } => Some(field.name.clone()),
        _ => None,
    });
    let wording = Wording {
        subject,
        class: program.method(outcome.method).class,
        nouns,
        found: (body.locals.iter())
            .filter_map(|it| Some((it.name.clone(), look_up(&body.origin(it)?)?)))
            .collect(),
        stored: stored.collect(),
    };
    wording.condition(&body.condition(at, way)?, true)
}

/// `Owner` for what `findOwnerById` gives.
fn looked_up(origin: &Expr) -> Option<String> {
    let Expr::Call { name, .. } = origin else {
        return None;
    };
    let name = words(name);
    let mut all = split(&name).take_while(|it| *it != "By");
    all.next()
        .filter(|it| is_listed("Get Find Load Lookup Resolve", it))?;
    Some(all.collect()).filter(|it: &String| !it.is_empty())
}

/// For a look-up, its key if that goes into a constant table.
fn look_up(origin: &Expr) -> Option<Option<Expr>> {
    match origin {
        Expr::Call {
            receiver: Some(table),
            name,
            arguments,
            ..
        } if name == "get" => {
            let key = arguments
                .first()
                .filter(|_| matches!(**table, Expr::Field(None, _)));
            Some(key.map(|key| match key {
                Expr::Call {
                    name, arguments, ..
                } if name == "valueOf" && arguments.len() == 1 => arguments[0].clone(),
                key => key.clone(),
            }))
        }
        _ => looked_up(origin).map(|_| None),
    }
}

/// `HistoryIsEnabled` for what `isHistoryEnabled` asks.
pub fn of_part(state: &str, holds: bool) -> Option<String> {
    let last = split(state)
        .last()
        .filter(|it| it.ends_with("ed") && it.len() < state.len())?;
    let part = &state[..state.len() - last.len()];
    (!is_listed("Not Un", part))
        .then(|| format!("{part}Is{}{last}", if holds { "" } else { "Not" }))
}

struct Wording<'a, 'p> {
    subject: &'a Subject<'p>,
    class: ClassId,
    /// The variables that a name may speak of, each with its words.
    nouns: Vec<(String, String)>,
    /// Those of them that hold what was looked up, each with its key if that was in a constant table.
    found: Vec<(String, Option<Expr>)>,
    /// The fields that the method may have changed, which so say nothing about the test.
    stored: Vec<String>,
}

impl Wording<'_, '_> {
    fn condition(&self, condition: &Expr, holds: bool) -> Option<String> {
        match condition {
            Expr::Not(inner) => self.condition(inner, !holds),
            Expr::Infix(Operator::Compare(relation), operands) => {
                let relation = if holds { *relation } else { relation.negated() };
                self.comparison(&operands[0], relation, &operands[1])
            }
            Expr::Name(_)
                if let Some(name) = self.value(condition, true).filter(|it| !it.contains("Is")) =>
            {
                Some(name + if holds { "IsTrue" } else { "IsFalse" })
            }
            Expr::Call { name, .. }
                if let Some(said) = state(name).and_then(|it| of_part(&it, holds)) =>
            {
                Some(said)
            }
            // Such helpers take a null too.
            Expr::Call {
                receiver: Some(class),
                name,
                arguments,
                ..
            } if let (Expr::Type(_), [text]) = (&**class, &arguments[..])
                && let Some(what) = name.strip_prefix(if holds { "is" } else { "isNot" })
                && is_listed("Empty Blank", what) =>
            {
                Some(format!("{}IsNullOr{what}", self.value(text, false)?))
            }
            Expr::Call {
                name, arguments, ..
            } if name == "matches" => {
                let matched = self.value(arguments.last()?, false)?;
                Some(matched + if holds { "Matches" } else { "DoesNotMatch" })
            }
            Expr::Call { name, .. }
                if let Some(thing) = name.strip_prefix("contains").filter(|it| {
                    !is_listed("Key Value All Any", it) && !it.is_empty() && !it.starts_with("Only")
                }) =>
            {
                Some(format!(
                    "{thing}Is{}",
                    if holds { "Present" } else { "Missing" }
                ))
            }
            Expr::Call {
                name, arguments, ..
            } if name == "equals"
                && let [left, right] = &arguments[..] =>
            {
                self.comparison(left, if holds { Relation::Eq } else { Relation::Ne }, right)
            }
            Expr::Call {
                receiver: Some(text),
                name,
                arguments,
                ..
            } if let Some(verb) = comparing(name, holds)
                && let [other] = &arguments[..] =>
            {
                // A constant goes first, where the other may be null.
                let (text, other) = if matches!(**text, Expr::Text(_)) && name.starts_with("equals")
                {
                    (other, &**text)
                } else {
                    (&**text, other)
                };
                let other = match other {
                    Expr::Text(it) => Some(words(&String::from_utf16_lossy(it)))
                        .filter(|it| (2..=20).contains(&it.len()))
                        .or(spelled(it)),
                    other => self.value(other, false),
                };
                let own = self.value(text, false)?;
                match other.filter(|it| *it != own) {
                    Some(other) if verb == "Lacks" && own.ends_with('s') => {
                        Some(format!("{other}IsNotIn{own}"))
                    }
                    Some(other) => Some(own + verb + &other),
                    None => name
                        .starts_with("equals")
                        .then(|| own + if holds { "Matches" } else { "Differs" }),
                }
            }
            flag if holds => self.value(flag, true),
            flag => Some(negate(&self.value(flag, true)?)),
        }
    }

    fn comparison(&self, left: &Expr, relation: Relation, right: &Expr) -> Option<String> {
        if let (Expr::This, other) | (other, Expr::This) = (left, right) {
            let is_constant = matches!(other, Expr::Field(None, _));
            let other = self
                .value(other, false)
                .filter(|_| relation == Relation::Eq)?;
            return Some(if is_constant {
                other
            } else {
                other + "IsItself"
            });
        }
        let found = self.found.iter().find(|it| Expr::name(&it.0) == *left);
        // It is the key that a constant table does not know.
        if let Some((_, Some(key))) =
            found.filter(|_| (right, relation) == (&Expr::Null, Relation::Eq))
            && let Some(key) = self.value(key, false)
        {
            return Some(key + "IsUnknown");
        }
        let is_property = matches!(left, Expr::Field(Some(_), _) | Expr::Call { .. });
        let left = match (left, right) {
            // A call on a collaborator goes by its name, whatever it takes.
            (
                Expr::Call {
                    receiver: Some(field),
                    name,
                    arguments,
                    ..
                },
                Expr::Number(..),
            ) if matches!(**field, Expr::Field(..))
                && !arguments.is_empty()
                && split(name).count() > 1 =>
            {
                words(name).trim_start_matches("Get").into()
            }
            _ => self.value(left, false)?,
        };
        let is = |rest: &str| Some(format!("{left}Is{rest}"));

        let right = match (right, relation) {
            (Expr::Null, Relation::Eq) => {
                return is(match found {
                    Some((_, Some(_))) => "Unknown",
                    Some(_) => "Missing",
                    None => "Null",
                });
            }
            (Expr::Null, _) => return is("Set").filter(|_| is_property),
            (Expr::Number(..), Relation::Ne) => return None,
            (&Expr::Number(_, bits), _)
                if let Some(code) = code_words(self.subject, self.class, &left, bits) =>
            {
                code
            }
            (Expr::Number(_, 0), Relation::Lt) => return is("Negative"),
            (Expr::Number(_, 0), Relation::Gt) => return is("Positive"),
            (Expr::Number(_, 0), Relation::Le) => return is("NotPositive"),
            (Expr::Number(_, 0), Relation::Ge) => return is("NotNegative"),
            (&Expr::Number(_, bits), _) if (bits as i64) < 0 && relation != Relation::Eq => {
                return None;
            }
            (&Expr::Number(ty, bits), _) => number(ty, bits)?,
            _ => self.value(right, false)?,
        };
        let (verb, comparative) = match relation {
            Relation::Eq => ("Is", "IsTheSame"),
            Relation::Ne => ("IsNot", "Differs"),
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
            Expr::Name(name) => Some(self.nouns.iter().find(|it| it.0 == *name)?.1.clone()),
            Expr::Cast(_, operand) => inner(operand),
            Expr::Field(_, name) | Expr::Call { name, .. } if name.contains('$') => None,
            Expr::Field(_, name) if name == "class" || self.stored.contains(name) => None,
            Expr::Field(Some(owner), name) if let Some(state) = state(name) => {
                Some(inner(owner).map_or(state.clone(), |it| it + "Is" + &state))
            }
            Expr::Field(_, name) => Some(match self.subject.program.find_field(self.class, name) {
                Some(field) => spelled_out(name, &self.subject.program.field(field).erased_type()),
                None => words(name),
            }),
            Expr::Length(array) => Some(inner(array)? + "Length"),
            Expr::InstanceOf(object, ty) => Some(inner(object)? + "Is" + &type_words(ty)),
            Expr::Call {
                receiver,
                name,
                arguments,
                ..
            } => {
                if name.ends_with("Value")
                    && name.starts_with(char::is_lowercase)
                    && !name.starts_with("get")
                    && arguments.is_empty()
                {
                    return inner(receiver.as_deref()?);
                }
                let name = words(name);
                match (receiver.as_deref(), &arguments[..]) {
                    (Some(Expr::Type(_)), []) if name == "Now" => return Some(name),
                    (Some(time), [Expr::Number(_, count @ ..1_000_000)])
                        if let Some(unit) = name.strip_prefix("Plus") =>
                    {
                        return Some(format!("{}Plus{count}{unit}", inner(time)?));
                    }
                    _ => {}
                }
                let is_question = name.starts_with("Is") || name.starts_with("Has");
                (is_question || arguments.is_empty()).then_some(())?;
                // A static method speaks of its first argument.
                let is_object = |it: &&Expr| !matches!(it, Expr::Type(_));
                let object = receiver.as_deref().filter(is_object);
                let name = name.trim_start_matches("Get");
                match object.or(arguments.first())? {
                    Expr::This if !arguments.is_empty() => None,
                    Expr::This => Some(name.trim_start_matches("Is").into()),
                    _ if is_flag && !is_question => None,
                    owner => Some(inner(owner)?).map(|it| {
                        if name.starts_with(&it) {
                            name.into()
                        } else {
                            it + name
                        }
                    }),
                }
            }
            _ => None,
        }
    }
}

/// The words for a method that compares its receiver with its argument.
fn comparing(method: &str, holds: bool) -> Option<&'static str> {
    let verbs = match method {
        "equals" | "equalsIgnoreCase" => ["Is", "IsNot"],
        "startsWith" => ["StartsWith", "DoesNotStartWith"],
        "endsWith" => ["EndsWith", "DoesNotEndWith"],
        "contains" | "containsKey" => ["Contains", "Lacks"],
        "isBefore" | "before" => ["IsBefore", "IsNotBefore"],
        "isAfter" | "after" => ["IsAfter", "IsNotAfter"],
        _ => return None,
    };
    Some(verbs[usize::from(!holds)])
}

/// `Open` for a field named `isOpen`.
fn state(field: &str) -> Option<String> {
    let state = field.strip_prefix("is")?;
    state.starts_with(char::is_uppercase).then(|| words(state))
}

fn negate(words: &str) -> String {
    if words.contains("IsNot") {
        return words.replacen("IsNot", "Is", 1);
    } else if words.contains("Has") {
        return words.replacen(
            "Has",
            if words.ends_with("ed") {
                "HasNot"
            } else {
                "HasNo"
            },
            1,
        );
    }
    match words.strip_prefix("Is") {
        None if words.contains("Is") => words.replacen("Is", "IsNot", 1),
        rest => format!("Not{}", rest.unwrap_or(words)),
    }
}
