//! Booleans, intervals and known bits: propagation, enumeration, and a search that splits domains.

mod bits;
mod floats;
mod propagate;

use crate::domain::Domain;
use crate::layer::{Meter, Verdict};
use crate::node::Variable;
use crate::orderings::Orderings;
use crate::point::Point;
use crate::query::Query;
use crate::{Node, Sort, TermId, plain};
pub(crate) use bits::inverse;

/// A box with at most this many points is enumerated instead of split.
const SMALL_BOX: u64 = 32;

/// What is known without any reasoning: the terms' own bounds, and that the roots hold.
pub(crate) fn initial_domains(query: &Query) -> Vec<Domain> {
    let initial = query.steps.iter().map(|step| match step.node {
        Node::Const(bits) => Domain::only(step.sort, bits).reduce(step.sort),
        _ if step.sort.is_float() => Domain::all(step.sort),
        _ => Domain::within(step.bounds).reduce(step.sort),
    });
    let mut domains: Vec<Domain> = initial.collect();
    let mut pending: Vec<_> = query.roots.iter().map(|&root| (root, true)).collect();
    while let Some((term, truth)) = pending.pop() {
        if domains[term.index()].truth().is_none() {
            domains[term.index()] = Domain::of_truth(Some(truth));
            match (query[term].node, truth) {
                (Node::Not(a), _) => pending.push((a, !truth)),
                (Node::And(a, b), true) | (Node::Or(a, b), false) => {
                    pending.extend([(a, truth), (b, truth)])
                }
                _ => {}
            }
        }
    }
    domains
}

/// Propagates the roots, and tries the obvious: every point left if that costs at most `cheap`,
/// else the preferred one.
pub(crate) fn narrow(
    query: &Query,
    domains: &mut [Domain],
    cheap: u64,
    meter: &mut Meter,
) -> Verdict {
    if propagate::assume_roots(query, domains, meter).is_err() {
        return Verdict::Infeasible;
    }
    match box_size(query, domains).saturating_mul(domains.len() as u64) <= cheap {
        true => enumerate(query, domains, meter),
        false => Verdict::Model(preferred_inputs(query, domains)),
    }
}

/// The assignment that a search of `domains` tries first.
pub(crate) fn preferred_inputs(query: &Query, domains: &[Domain]) -> Vec<u64> {
    let preferred = |variable: &Variable| domains[variable.term.index()].preferred(variable);
    query.variables.iter().map(preferred).collect()
}

/// How many assignments `domains` allow at most.
pub(crate) fn box_size(query: &Query, domains: &[Domain]) -> u64 {
    let terms = query.variables.iter().map(|variable| variable.term);
    let sizes = terms.map(|term| domains[term.index()].size());
    sizes.fold(1, u64::saturating_mul)
}

/// Tries every assignment within `domains`, plain ones first.
pub(crate) fn enumerate(query: &Query, domains: &[Domain], meter: &mut Meter) -> Verdict {
    let domain = |index: usize| domains[query.variables[index].term.index()];
    let values = |index: usize| {
        let ty = query.variables[index].ty;
        let numbers =
            plain::candidates(ty, domain(index).range()).map(move |key| ty.sort().at_key(key));
        numbers.chain(domain(index).nan.then(|| ty.sort().encode(f64::NAN)))
    };
    let mut wheels: Vec<_> = (0..query.variables.len()).map(values).collect();
    let first: Vec<u64> = wheels.iter_mut().filter_map(Iterator::next).collect();
    let open: Vec<usize> = (0..wheels.len())
        .rev()
        .filter(|&index| domain(index).size() > 1)
        .collect();
    let mut point = Point::new(query, &first, meter);
    'next: while !point.is_model() {
        if point.meter.is_exhausted() {
            return Verdict::Unknown;
        }
        for &index in &open {
            if let Some(bits) = wheels[index].next() {
                point.set(index, bits);
                continue 'next;
            }
            wheels[index] = values(index);
            wheels[index].next();
            point.set(index, first[index]);
        }
        // One NaN stood for all, which only their raw bits tell apart.
        if query.reads_float_bits() && (0..wheels.len()).any(|index| domain(index).nan) {
            return Verdict::Unknown;
        }
        return Verdict::Infeasible;
    }
    Verdict::Model(point.inputs())
}

/// Splits undecided conditions, then the domains of variables, until a model appears or every
/// part is refuted. With `orderings`, each choice of a condition is checked against them too.
pub(crate) fn branch(
    query: &Query,
    root: &[Domain],
    mut orderings: Option<&mut Orderings>,
    meter: &mut Meter,
) -> Verdict {
    let mut pending = Vec::new();
    let mut domains = root.to_vec();
    let mut outcome = Verdict::Infeasible;
    loop {
        if box_size(query, &domains) <= SMALL_BOX {
            match enumerate(query, &domains, meter) {
                Verdict::Infeasible => {}
                Verdict::Unknown => outcome = Verdict::Unknown,
                model => return model,
            }
        } else {
            let inputs = preferred_inputs(query, &domains);
            meter.charge(40 + 4 * domains.len());
            if query.is_satisfied_by(&inputs) {
                return Verdict::Model(inputs);
            }
            let (term, parts) = split(query, &domains, &inputs);
            let parts = parts.into_iter().rev().filter(|part| !part.is_empty());
            pending.extend(parts.map(|part| (domains.clone(), term, part)));
        }
        domains = loop {
            let Some((mut domains, term, part)) = pending.pop() else {
                return outcome;
            };
            if meter.is_exhausted() {
                return Verdict::Unknown;
            }
            if propagate::assume(query, &mut domains, term, part, meter).is_err() {
                continue;
            }
            if query[term].sort == Sort::Bool
                && let Some(orderings) = &mut orderings
            {
                match orderings.solve_relaxed(query, &domains, meter) {
                    Verdict::Infeasible => continue,
                    Verdict::Model(inputs) if query.is_satisfied_by(&inputs) => {
                        return Verdict::Model(inputs);
                    }
                    _ => {}
                }
            }
            break domains;
        };
    }
}

/// A term, and parts that cover its domain in the order in which to try them.
fn split(query: &Query, domains: &[Domain], inputs: &[u64]) -> (TermId, [Domain; 4]) {
    let none = Domain::EMPTY;
    if let Some((condition, first)) = open_condition(query, domains) {
        let [first, second] = [first, !first].map(|truth| Domain::of_truth(Some(truth)));
        return (condition, [first, second, none, none]);
    }
    let (term, &input) = (query.variables.iter().map(|it| it.term).zip(inputs))
        .filter(|(term, _)| domains[term.index()].size() > 1)
        .min_by_key(|(term, _)| domains[term.index()].size())
        .expect("a large box has an open variable");
    let (domain, sort) = (domains[term.index()], query[term].sort);
    let middle = ((i128::from(domain.min) + i128::from(domain.max)) >> 1) as i64;
    let lower = Domain::within((domain.min, middle));
    let upper = middle
        .checked_add(1)
        .map_or(none, |min| Domain::within((min, domain.max)));
    // With one variable left, the caller has just tried the preferred value.
    let is_last = box_size(query, domains) == domain.size() && domain.size() < u64::MAX;
    let guess = Some(Domain::only(sort, input)).filter(|it| !is_last && it.has_numbers());
    let (guess, nan) = (guess.unwrap_or(none), none.with_nan(domain.nan));
    match middle < 0 {
        true => (term, [guess, upper, lower, nan]),
        false => (term, [guess, lower, upper, nan]),
    }
}

/// An undecided condition that a root depends on, and the outcome to try first.
fn open_condition(query: &Query, domains: &[Domain]) -> Option<(TermId, bool)> {
    let truth = |term: TermId| domains[term.index()].truth();
    let mut needed = vec![false; domains.len()];
    for root in &query.roots {
        needed[root.index()] = true;
    }
    for term in query.terms().rev() {
        let node = query[term].node;
        match node {
            _ if !needed[term.index()] => {}
            Node::Ite(condition, a, b) => {
                let Some(holds) = truth(condition) else {
                    return Some((condition, true));
                };
                needed[condition.index()] = true;
                needed[if holds { a } else { b }.index()] = true;
            }
            Node::And(a, b) | Node::Or(a, b)
                if truth(term) == Some(matches!(node, Node::Or(..))) =>
            {
                match [a, b].into_iter().find(|&part| truth(part) == truth(term)) {
                    Some(reason) => needed[reason.index()] = true,
                    None if truth(b).is_none() => return truth(term).map(|wanted| (b, wanted)),
                    None => {}
                }
            }
            _ => node
                .operands()
                .for_each(|operand| needed[operand.index()] = true),
        }
    }
    None
}
