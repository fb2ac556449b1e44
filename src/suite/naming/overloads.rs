//! The words that tell the tests of one overload from those of the others, such as `WithTimeout`.

use engine::catalog::{InvokableId, Parameter};
use engine::harness::Subject;
use itertools::Itertools;
use program::OBJECT;
use rustc_hash::FxHashMap;

use super::phrases::{full_action, spelled_out, type_words};
use crate::suite::Test;

/// How many parameters are named, unless it takes one more to tell.
const USUAL: usize = 2;

/// One for each test. It is empty for the overload that takes only what all take.
pub fn labels(subject: &Subject, tests: &[Test]) -> Vec<String> {
    let call = |test: &Test| {
        let case = &test.chosen.case;
        (full_action(subject, case), case.steps[case.len() - 1].call)
    };
    let calls = tests.iter().map(call).collect_vec();
    let label = |(action, call): &(String, InvokableId)| {
        let namesakes = calls.iter().filter(|it| it.0 == *action).map(|it| it.1);
        let overloads = namesakes.unique().collect_vec();
        let own = extras(subject, *call, &overloads);
        let others = overloads.iter().map(|&it| extras(subject, it, &overloads));
        let others = others.filter(|it| *it != own).collect_vec();
        let last =
            |all: &[String], count: usize| all[all.len().saturating_sub(count)..].join("And");
        let is_shared = others.iter().any(|it| last(it, USUAL) == last(&own, USUAL));
        match own.is_empty() {
            true => String::new(),
            false => format!("With{}", last(&own, USUAL + usize::from(is_shared))),
        }
    };
    let labels = FxHashMap::from_iter(calls.iter().unique().map(|it| (it, label(it))));
    calls.iter().map(|it| labels[it].clone()).collect()
}

/// The parameters that not all overloads have. Each goes by its type where its name does not tell.
fn extras(subject: &Subject, call: InvokableId, overloads: &[InvokableId]) -> Vec<String> {
    let catalog = &subject.catalog;
    let parameters = |call| catalog.invokable(call).parameters_after_receiver();
    let by_type = |it: &Parameter| type_words(&catalog.ty(it.ty).ty);
    let noun = |own: &Parameter| {
        let mut all = overloads.iter().flat_map(|&it| parameters(it));
        let is_ambiguous = all.any(|it| it.name == own.name && by_type(it) != by_type(own));
        // Overloads may have other names for one thing.
        let mut alike = overloads.iter().map(|&it| {
            parameters(it)
                .iter()
                .filter(|it| it.ty == own.ty)
                .exactly_one()
                .ok()
        });
        let own = alike
            .clone()
            .all(|it| it.is_some())
            .then(|| alike.next().flatten())
            .flatten()
            .unwrap_or(own);
        let name = own
            .name
            .as_deref()
            .filter(|it| it.len() > 1 && !is_ambiguous);
        name.map_or(by_type(own), |it| spelled_out(it, &catalog.ty(own.ty).ty))
    };
    let nouns = |call| parameters(call).iter().map(noun).collect_vec();
    let all = overloads.iter().map(|&it| nouns(it)).collect_vec();
    let own = nouns(call);
    let is_extra = |&at: &usize| {
        let count = own[..=at].iter().filter(|it| **it == own[at]).count();
        all.iter()
            .any(|other| other.iter().filter(|it| **it == own[at]).count() < count)
    };
    let extras = (0..own.len()).filter(is_extra).collect_vec();
    // Any object says little beside others.
    let says_much = |&&at: &&usize| {
        extras.len() == 1 || !catalog.ty(parameters(call)[at].ty).ty.is_class(OBJECT)
    };
    extras
        .iter()
        .filter(says_much)
        .map(|&at| own[at].clone())
        .collect()
}
