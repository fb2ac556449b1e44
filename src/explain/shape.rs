//! Words the shape of a path: what its references point to, and the classes of their objects.

use engine::paths::method::inputs::{Form, Inputs};
use engine::paths::method::shape::{Choice, Shape};
use itertools::Itertools;
use program::{ClassId, Program, Type};
use solver::Relation;

use crate::java::{Expr, Operator};

/// What a condition says of one input. Each may rely on those before it not to throw.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Fact {
    /// It is one of the first choices, among all of the second.
    Is(Vec<Choice>, Vec<Choice>),
    /// Its object has one of these classes.
    HasClass(Vec<ClassId>),
    /// Its array has an element at this index.
    HasElement(usize),
}

pub fn facts(inputs: &Inputs, shape: &Shape) -> Vec<(usize, Fact)> {
    let mut facts = Vec::new();
    for (input, decision) in shape.decisions() {
        facts.push((
            input,
            Fact::Is(vec![decision.choice], decision.options.to_vec()),
        ));
        if !decision.classes.is_empty() {
            facts.push((input, Fact::HasClass(decision.classes.to_vec())));
        }
        let elements = shape
            .decisions()
            .filter_map(|it| inputs[it.0].place.element());
        let last = elements.filter(|it| it.0 == input).map(|it| it.1).max();
        facts.extend(last.map(|it| (input, Fact::HasElement(it))));
    }
    facts
}

/// The operands of an `&&`, without the check for null that an `instanceof` makes anyway.
pub fn condition(program: &Program, inputs: &Inputs, facts: &[(usize, Fact)]) -> Vec<Expr> {
    let all = facts
        .iter()
        .flat_map(|(input, fact)| fact.conditions(program, inputs, *input));
    let all = all.collect_vec();
    let checked = all.iter().filter_map(|it| match it {
        Expr::InstanceOf(object, _) => Some((**object).clone().compare(Relation::Ne, Expr::Null)),
        _ => None,
    });
    let checked = checked.collect_vec();
    all.into_iter().filter(|it| !checked.contains(it)).collect()
}

/// What a choice is, unless it is a new value.
pub fn chosen(inputs: &Inputs, input: usize, choice: Choice) -> Option<Expr> {
    match (choice, &inputs[input].form) {
        (Choice::Null, _) => Some(Expr::Null),
        (Choice::Same(other), _) => Some(Expr::name(&inputs[other].name)),
        (Choice::Given(at), _) => Some(Expr::name(&inputs.names[at])),
        (Choice::Constant(at), Form::OneOf(constants)) => Some(Expr::name(&constants[at].0)),
        (Choice::New | Choice::Constant(_), _) => None,
    }
}

impl Fact {
    /// Makes it hold wherever another of its kind does, too.
    pub fn widen(&mut self, other: &Self) {
        match (self, other) {
            (Self::Is(own, _), Self::Is(more, _)) => own.extend(more),
            (Self::HasClass(own), Self::HasClass(more)) => own.extend(more),
            _ => {}
        }
    }

    /// What is left of it without the choices or classes that it allows.
    pub fn kind(&self) -> Self {
        match self {
            Self::Is(_, options) => Self::Is(Vec::new(), options.clone()),
            Self::HasClass(_) => Self::HasClass(Vec::new()),
            Self::HasElement(_) => self.clone(),
        }
    }

    /// The operands of an `&&`.
    fn conditions(&self, program: &Program, inputs: &Inputs, input: usize) -> Vec<Expr> {
        let name = Expr::name(&inputs[input].name);
        match self {
            Self::Is(choices, options) => {
                let options = options.iter().sorted_by_key(|&&it| it != Choice::Null);
                let (allowed, others): (Vec<_>, Vec<_>) =
                    options.partition(|it| choices.contains(it));
                let values = |choices: Vec<&Choice>| -> Option<Vec<Expr>> {
                    choices
                        .into_iter()
                        .map(|&it| chosen(inputs, input, it))
                        .collect()
                };
                one_of(&name, values(allowed), values(others))
            }
            Self::HasClass(classes) => {
                let all = inputs[input].form.classes().unwrap_or_default();
                has_class(program, name, classes, all)
            }
            Self::HasElement(at) => {
                vec![Expr::Length(name.into()).compare(Relation::Gt, Expr::int(*at as i64))]
            }
        }
    }
}

/// Says that a value is one of some and none of the others, by the shorter list that can be named.
fn one_of(value: &Expr, allowed: Option<Vec<Expr>>, others: Option<Vec<Expr>>) -> Vec<Expr> {
    let each = |all: Vec<Expr>, relation| {
        all.into_iter()
            .map(move |it| value.clone().compare(relation, it))
    };
    let is_shorter = |allowed: &Vec<Expr>| match &others {
        Some(others) => !others.is_empty() && (allowed.len() == 1 || allowed.len() < others.len()),
        None => true,
    };
    match allowed.filter(is_shorter) {
        Some(allowed) => Vec::from_iter(Expr::join(Operator::Or, each(allowed, Relation::Eq))),
        None => each(others.unwrap_or_default(), Relation::Ne).collect(),
    }
}

/// By `instanceof`, where one type sets the classes apart from the others.
fn has_class(program: &Program, object: Expr, classes: &[ClassId], all: &[ClassId]) -> Vec<Expr> {
    let (allowed, others): (Vec<ClassId>, Vec<ClassId>) =
        all.iter().partition(|it| classes.contains(it));
    let test_for = |inside: &[ClassId], outside: &[ClassId]| {
        let mut types = program
            .supertypes(*inside.first()?)
            .filter(|it| it.attributes.enclosing.is_none());
        let ty = types.find(|ty| {
            let is_below = |&it: &ClassId| program.is_subtype(it, ty.id);
            inside.iter().all(is_below) && !outside.iter().any(is_below)
        })?;
        Some(Expr::InstanceOf(
            object.clone().into(),
            Type::class(&ty.name),
        ))
    };
    let literals = |classes: &[ClassId]| {
        Some(
            classes
                .iter()
                .map(|&it| Expr::class(program.class(it)).field("class"))
                .collect(),
        )
    };
    if others.is_empty() {
        return Vec::new();
    }
    match test_for(&allowed, &others).or_else(|| test_for(&others, &allowed).map(|it| !it)) {
        Some(test) => vec![test],
        None => one_of(
            &object.call("getClass", []),
            literals(&allowed),
            literals(&others),
        ),
    }
}
