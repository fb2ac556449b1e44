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
    /// The paths that differ by their schedule have the same.
    pub family: Option<usize>,
}

/// Leaves out a path that says nothing new of another schedule, and marks those that do.
pub fn add(drafts: &mut Vec<Draft>, mut new: Draft) {
    let family = new.family;
    let is_kin = |it: &&mut Draft| family.is_some() && it.family == family;
    let mut kin = drafts.iter_mut().filter(is_kin).collect_vec();
    let is_known = |it: &&mut Draft| {
        let behaviour = Behaviour {
            depends_on_schedule: false,
            ..it.behaviour.clone()
        };
        // The first has the inputs of all the others.
        let is_wider = (&it.facts, &it.conditions) == (&kin[0].facts, &kin[0].conditions)
            || (it.facts == new.facts
                && it.conditions.iter().all(|it| new.conditions.contains(it)));
        behaviour == new.behaviour && is_wider
    };
    if !kin.iter().any(is_known) {
        new.behaviour.depends_on_schedule = !kin.is_empty();
        kin.iter_mut()
            .for_each(|it| it.behaviour.depends_on_schedule = true);
        drafts.push(new);
    }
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
