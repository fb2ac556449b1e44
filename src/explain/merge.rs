//! Joins the paths that differ only in the choice or the class for one reference.

use engine::paths::method::inputs::Inputs;
use indexmap::IndexMap;
use indexmap::map::Entry;
use itertools::Itertools;
use program::Program;

use super::shape::{self, Fact};
use super::summary::{Behaviour, Path};
use crate::java::{Expr, Imports, Operator};

pub struct Draft {
    /// Each with its input.
    pub facts: Vec<(usize, Fact)>,
    /// The operands of an `&&`.
    pub conditions: Vec<Expr>,
    pub behaviour: Behaviour,
    pub example: IndexMap<String, String>,
}

pub fn paths(
    program: &Program,
    inputs: &Inputs,
    mut drafts: Vec<Draft>,
    imports: &mut Imports,
) -> Vec<Path> {
    let words = |facts: &[(usize, Fact)]| shape::condition(program, inputs, facts);
    let mut before = usize::MAX;
    while drafts.len() < before {
        before = drafts.len();
        let facts = drafts.iter().flat_map(|it| &it.facts);
        let kinds = facts.map(|(input, fact)| (*input, fact.kind()));
        for kind in kinds.duplicates().collect_vec().iter().rev() {
            drafts = merged(drafts, kind, words);
        }
    }
    let path = |draft: Draft| {
        let condition = words(&draft.facts).into_iter().chain(draft.conditions);
        Path {
            condition: Expr::join(Operator::And, condition)
                .map_or("true".into(), |it| it.print(imports)),
            behaviour: draft.behaviour,
            example: draft.example,
        }
    };
    drafts.into_iter().map(path).collect()
}

/// The other facts are compared by their words: those of one that allows all are none.
fn merged(
    drafts: Vec<Draft>,
    kind: &(usize, Fact),
    words: impl Fn(&[(usize, Fact)]) -> Vec<Expr>,
) -> Vec<Draft> {
    let (mut kept, mut alike) = (Vec::<Draft>::new(), IndexMap::new());
    for draft in drafts {
        let Some(at) = (draft.facts.iter()).position(|it| it.0 == kind.0 && it.1.kind() == kind.1)
        else {
            kept.push(draft);
            continue;
        };
        let [before, after] = [&draft.facts[..at], &draft.facts[at + 1..]].map(&words);
        match alike.entry((
            before,
            after,
            draft.conditions.clone(),
            draft.behaviour.clone(),
        )) {
            Entry::Occupied(entry) => {
                let &(first, own): &(usize, usize) = entry.get();
                kept[first].facts[own].1.widen(&draft.facts[at].1);
            }
            Entry::Vacant(entry) => {
                entry.insert((kept.len(), at));
                kept.push(draft);
            }
        }
    }
    kept
}
