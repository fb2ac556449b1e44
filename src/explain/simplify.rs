//! Says a path's condition with as few of its parts as mean the same.

use engine::paths::method::inputs::all_lengths;
use engine::paths::method::region::Source;
use engine::paths::method::{Leaf, MethodCall};
use solver::{Answer, Effort, Model, Node, Relation, Solver, TermId, Terms};

use super::java::{Hazard, Names};

/// A longer condition gets only quick queries.
const MAX_THOROUGH: usize = 12;

#[derive(Clone)]
struct Part {
    term: TermId,
    is_pin: bool,
    hazards: Vec<Hazard>,
}

impl Part {
    /// Whether it could stand in the place of an earlier part. What lets that one make a call comes
    /// before it.
    fn is_safe_at(&self, earlier: &Part) -> bool {
        (self.hazards.iter()).all(|it| *it != Hazard::Operator && earlier.hazards.contains(it))
    }
}

/// The operands of an `&&` that holds on this path alone, among the inputs that are assumed.
pub fn conditions(call: &mut MethodCall, names: &mut Names, leaf: &Leaf) -> Vec<TermId> {
    let (terms, solver) = (&mut call.vm.terms, &mut call.solver);
    let mut translator = names.translator(terms);
    let mut parts: Vec<Part> = Vec::new();
    let conditions = leaf.conditions.iter();
    for condition in conditions.filter(|it| !leaf.assumed.contains(&it.term)) {
        for term in translator.conjuncts(condition.term) {
            parts.push(Part {
                term,
                is_pin: condition.source == Source::Pin,
                hazards: translator.hazards(term),
            });
        }
    }
    // A part may be implied by later ones, and yet be what keeps the next from throwing.
    parts.sort_by_key(|it| !it.hazards.is_empty());
    solver.set_effort(match parts.len() {
        0..=MAX_THOROUGH => Effort::Normal,
        _ => Effort::Quick,
    });
    let all = Vec::from_iter(leaf.conditions.iter().map(|it| it.term));
    let assumed = [names.calls.facts(terms, &all), leaf.assumed.clone()].concat();
    let mut prover = Prover {
        terms,
        solver,
        assumed: &assumed,
    };
    prover.add_equalities(&mut parts);
    let lengths = leaf.lengths();
    let is_short = all_lengths(prover.terms, &lengths, Relation::Le, call.bounds.length);
    let mut at = 0;
    while let Some(part) = parts.get(at) {
        let later = parts[at + 1..].iter().take_while(|it| it.is_safe_at(part));
        let others = parts[..at].iter().chain(later).map(|it| it.term);
        // The summary says which lengths it holds for, so a pin need not say it again.
        let others = others.chain(part.is_pin.then_some(is_short));
        if prover.implies(others, part.term) || prover.gives_way(&parts, at) {
            parts.remove(at);
        } else {
            at += 1;
        }
    }
    parts.into_iter().map(|it| it.term).collect()
}

struct Prover<'a, 's> {
    terms: &'a mut Terms,
    solver: &'a mut Solver<'s>,
    assumed: &'a [TermId],
}

impl Prover<'_, '_> {
    /// The premises must hold under the witness.
    fn implies(&mut self, premises: impl Iterator<Item = TermId>, conclusion: TermId) -> bool {
        let path: Vec<TermId> = self.assumed.iter().copied().chain(premises).collect();
        let goal = self.terms.not(conclusion);
        self.solver.solve(self.terms, &path, goal) == Answer::Infeasible
    }

    /// Whether a later comparison of the same term with a constant says more than this one. That
    /// one throws only where this one would, so it can take this one's place.
    fn gives_way(&mut self, parts: &[Part], at: usize) -> bool {
        let compared = |terms: &Terms, part: &Part| match terms.node(part.term) {
            Node::Compare(_, a, b) => terms.as_constant(b).map(|_| a),
            _ => None,
        };
        let (own, next) = (&parts[at], parts.get(at + 1));
        next.is_some_and(|next| {
            let subject = compared(self.terms, own);
            subject.is_some()
                && subject == compared(self.terms, next)
                && self.implies([next.term].into_iter(), own.term)
        })
    }

    /// Where bounds leave one value, says so after the last of them. That makes them redundant.
    fn add_equalities(&mut self, parts: &mut Vec<Part>) {
        let subject = |terms: &Terms, part: &Part| match terms.node(part.term) {
            Node::Compare(relation, a, b)
                if relation != Relation::Eq && terms.sort(a).is_integer() =>
            {
                Some((a, Some(b).filter(|&it| terms.as_constant(it).is_none())))
            }
            _ => None,
        };
        let mut seen = Vec::new();
        for at in (0..parts.len()).rev() {
            let Some((a, b)) = subject(self.terms, &parts[at]).filter(|it| !seen.contains(it))
            else {
                continue;
            };
            seen.push((a, b));
            let value = self.terms.evaluate(a, &Model::default());
            let b = b.unwrap_or_else(|| self.terms.constant(self.terms.sort(a), value));
            let equality = self.terms.compare(Relation::Eq, a, b);
            if self.terms.evaluate(equality, &Model::default()) != 0
                && self.implies(parts[..=at].iter().map(|it| it.term), equality)
            {
                let term = equality;
                parts.insert(
                    at + 1,
                    Part {
                        term,
                        ..parts[at].clone()
                    },
                );
            }
        }
    }
}
