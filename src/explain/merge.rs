//! Joins the paths that differ only in the choice for one reference, and words those choices.

use engine::paths::method::inputs::{Choices, Form, Input};
use indexmap::IndexMap;
use itertools::Itertools;
use solver::Relation;

use super::summary::{Behaviour, Path};
use crate::java::{Expr, Imports, Operator};

pub struct Draft {
    pub choices: Choices,
    /// The operands of an `&&`.
    pub conditions: Vec<Expr>,
    pub behaviour: Behaviour,
    pub example: IndexMap<String, String>,
}

pub fn paths(mut drafts: Vec<Draft>, inputs: &[Input], imports: &mut Imports) -> Vec<Path> {
    let mut before = usize::MAX;
    while drafts.len() < before {
        before = drafts.len();
        for input in inputs.iter().positions(|it| it.choices() > 1).rev() {
            drafts = merged(drafts, input);
        }
    }
    Vec::from_iter(drafts.into_iter().map(|it| path(it, inputs, imports)))
}

fn merged(drafts: Vec<Draft>, input: usize) -> Vec<Draft> {
    let mut alike: IndexMap<_, Draft> = IndexMap::new();
    for draft in drafts {
        let mut others = draft.choices.clone();
        let own = std::mem::take(&mut others[input]);
        let key = (others, draft.conditions.clone(), draft.behaviour.clone());
        let choices = &mut alike.entry(key).or_insert(draft).choices[input];
        choices.extend(own);
        choices.sort_unstable();
        choices.dedup();
    }
    alike.into_values().collect()
}

fn path(draft: Draft, inputs: &[Input], imports: &mut Imports) -> Path {
    let chosen = inputs.iter().zip(&draft.choices);
    let chosen = chosen.flat_map(|(input, choices)| conditions(input, choices));
    let condition = Expr::join(Operator::And, chosen.chain(draft.conditions));
    Path {
        condition: condition.map_or("true".into(), |it| it.print(imports)),
        behaviour: draft.behaviour,
        example: draft.example,
    }
}

fn conditions(input: &Input, choices: &[usize]) -> Vec<Expr> {
    let compare = |relation, &choice: &usize| {
        let name = Expr::name(&input.name);
        match &input.form {
            _ if input.is_null(choice) => name.compare(relation, Expr::Null),
            Form::OneOf(constants) => name.compare(relation, Expr::name(&constants[choice].0)),
            _ => name.compare(Relation::Ne, Expr::Null),
        }
    };
    let others = Vec::from_iter((0..input.choices()).filter(|it| !choices.contains(it)));
    if others.is_empty() || (choices.len() > 1 && others.len() <= choices.len()) {
        return others.iter().map(|it| compare(Relation::Ne, it)).collect();
    }
    let each = choices.iter().map(|it| compare(Relation::Eq, it));
    Vec::from_iter(Expr::join(Operator::Or, each))
}
