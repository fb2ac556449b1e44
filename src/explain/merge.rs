//! Joins the paths that differ only in the choice for one reference, and words those choices.

use engine::paths::method::inputs::{Choices, Form, Input};
use indexmap::IndexMap;

use super::summary::{Behaviour, Path};

pub struct Draft {
    pub choices: Choices,
    /// The operands of an `&&`.
    pub conditions: Vec<String>,
    pub behaviour: Behaviour,
    pub example: IndexMap<String, String>,
}

pub fn paths(mut drafts: Vec<Draft>, inputs: &[Input]) -> Vec<Path> {
    loop {
        let before = drafts.len();
        for input in (0..inputs.len())
            .rev()
            .filter(|&it| inputs[it].choices() > 1)
        {
            drafts = merged(drafts, input);
        }
        if drafts.len() == before {
            return drafts.into_iter().map(|it| path(it, inputs)).collect();
        }
    }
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

fn path(draft: Draft, inputs: &[Input]) -> Path {
    let chosen = inputs.iter().zip(&draft.choices);
    let mut all: Vec<String> = chosen
        .flat_map(|(input, choices)| conditions(input, choices))
        .collect();
    all.extend(draft.conditions);
    let condition = match &all[..] {
        [] => "true".into(),
        [only] => bare(only).into(),
        _ => all.join(" && "),
    };
    Path {
        condition,
        behaviour: draft.behaviour,
        example: draft.example,
    }
}

/// A condition without the parentheses around the whole of it.
fn bare(condition: &str) -> &str {
    let inner = condition
        .strip_prefix('(')
        .and_then(|it| it.strip_suffix(')'));
    let is_balanced = |inner: &&str| {
        let step = |depth: usize, char| match char {
            '(' => Some(depth + 1),
            ')' => depth.checked_sub(1),
            // A literal could hold anything.
            '"' => None,
            _ => Some(depth),
        };
        !inner.contains("'('") && inner.chars().try_fold(0, step) == Some(0)
    };
    inner.filter(is_balanced).unwrap_or(condition)
}

fn conditions(input: &Input, choices: &[usize]) -> Vec<String> {
    let compare = |operator: &str, choice: usize| match &input.form {
        _ if input.is_null(choice) => format!("{} {operator} null", input.name),
        Form::OneOf(constants) => format!("{} {operator} {}", input.name, constants[choice].0),
        _ => format!("{} != null", input.name),
    };
    let others = (0..input.choices()).filter(|it| !choices.contains(it));
    let others: Vec<usize> = others.collect();
    match choices {
        _ if others.is_empty() => Vec::new(),
        [only] => vec![compare("==", *only)],
        _ if others.len() <= choices.len() => others.iter().map(|&it| compare("!=", it)).collect(),
        _ => {
            let each: Vec<String> = choices.iter().map(|&it| compare("==", it)).collect();
            vec![format!("({})", each.join(" || "))]
        }
    }
}
