//! Tries the contracts of `equals`, `hashCode` and `compareTo` on the objects that kept cases build.
//!
//! A finding is a case that ends in calls of those methods, and the laws are tried on their operands.

use indexmap::IndexSet;
use itertools::Itertools;
use smallvec::smallvec;

use super::laws::{ALLOWANCE, COMPARE_TO, Pair, arguments, breaches};
use super::shorten::with_values;
use super::{Fault, Finding, Site, shows_bug};
use crate::catalog::{Catalog, InvokableId, Literal};
use crate::harness::case::{Arg, Case, Step};
use crate::harness::runner::{End, Mode, Runner};

/// How many objects are taken from kept cases, and how many there are with their variants.
const MAX_ORIGINALS: usize = 24;
const MAX_OBJECTS: usize = 96;
const MAX_STEPS: usize = 8;
/// How many broken laws are turned into cases, most of which repeat an earlier one.
const MAX_TRIES: usize = 256;

pub fn check(runner: &mut Runner, kept: &[&Case]) -> Vec<Finding> {
    let (program, catalog) = (runner.vm.program, runner.catalog);
    let mut calls = catalog.targets().collect_vec();
    calls.retain(|&it| comparison(runner, it).is_some());
    if calls.is_empty() {
        return Vec::new();
    }
    let (all, mut operands) = objects(runner, kept, &calls);
    let literals = (all.args()).filter(|it| matches!(it, Arg::Text(_) | Arg::Boxed(..)));
    operands.extend(literals.unique().take(8).cloned());
    let mut found: Vec<Finding> = Vec::new();
    let mut tries = 0;
    for (site, pairs) in breaches(runner, &all, &operands) {
        if tries >= MAX_TRIES || found.iter().any(|it| it.site == site) {
            continue;
        }
        let mut case = all.clone();
        for &pair in &pairs {
            let [a, b] = arguments(&operands, pair);
            let call = calls.iter().find(|&&call| {
                comparison(runner, call) == Some(is_about_equals(site.fault))
                    && takes(catalog, &all, call, 0, a)
                    && takes(catalog, &all, call, 1, b)
            });
            case.steps.extend(call.map(|&call| Step {
                call,
                args: smallvec![a.clone(), b.clone()],
            }));
        }
        if case.len() == all.len() + pairs.len() {
            tries += 1;
            let case = slice(&case, all.len()..case.len(), case.len());
            if case.is_printable(program, catalog) && shows_bug(runner, &case, site) {
                found.push(Finding { site, case });
            }
        }
    }
    found
}

/// The laws that fail on the operands of the comparisons at a case's end.
pub fn broken_by(runner: &mut Runner, case: &Case) -> Vec<Site> {
    broken_by_calls(runner, case, final_comparisons(runner, case).min(2))
}

/// The laws that a case's last call takes part in breaking.
pub fn broken_by_last_call(runner: &mut Runner, case: &Case) -> Vec<Site> {
    match final_comparisons(runner, case) {
        0 => Vec::new(),
        _ => broken_by_calls(runner, case, 1),
    }
}

fn final_comparisons(runner: &Runner, case: &Case) -> usize {
    let compares = |step: &&Step| comparison(runner, step.call).is_some();
    case.steps.iter().rev().take_while(compares).count()
}

fn broken_by_calls(runner: &mut Runner, case: &Case, calls: usize) -> Vec<Site> {
    let (setup, calls) = case.steps.split_at(case.len() - calls);
    let args = calls.iter().flat_map(|it| &it.args);
    let is_operand = |it: &&Arg| **it != Arg::Null && it.result().is_none_or(|it| it < setup.len());
    let operands = args.filter(is_operand).unique().cloned().collect_vec();
    let mut found = breaches(runner, &case.prefix(setup.len()), &operands);
    let is_called = |fault: Fault, pair: &Pair| {
        let args = arguments(&operands, *pair).map(Arg::clone);
        calls.iter().any(|it| {
            *it.args == args && comparison(runner, it.call) == Some(is_about_equals(fault))
        })
    };
    found.retain(|(site, pairs)| pairs.iter().all(|pair| is_called(site.fault, pair)));
    found.into_iter().map(|(site, _)| site).collect()
}

fn is_about_equals(fault: Fault) -> bool {
    !matches!(
        fault,
        Fault::CompareToNotAntisymmetric | Fault::CompareToNotTransitive
    )
}

/// Whether an invokable is `equals`, if it is that or `compareTo`.
fn comparison(runner: &Runner, call: InvokableId) -> Option<bool> {
    let (program, invokable) = (runner.vm.program, runner.catalog.invokable(call));
    let method = program.method(invokable.method()?);
    (invokable.has_receiver && invokable.parameters.len() == 2).then_some(())?;
    match (method.name.as_str(), method.descriptor.as_str()) {
        ("equals", "(Ljava/lang/Object;)Z") => Some(true),
        ("compareTo", descriptor) if descriptor.ends_with(";)I") => {
            program.extends(method.class, COMPARE_TO.0).then_some(false)
        }
        _ => None,
    }
}

fn takes(catalog: &Catalog, case: &Case, call: InvokableId, position: usize, arg: &Arg) -> bool {
    let wanted = catalog.invokable(call).parameter(position).ty;
    match *arg {
        Arg::Result(at) => {
            (case.result_type(catalog, at)).is_some_and(|it| catalog.fits(it, wanted))
        }
        _ if position == 0 => false,
        Arg::Text(_) => catalog.ty(wanted).literals.contains(&Literal::Text),
        Arg::Boxed(ty, _) => catalog.ty(wanted).literals.contains(&Literal::Boxed(ty)),
        _ => true,
    }
}

/// The steps `wanted`, with those before `end` that make or may change what they take or return.
fn slice(case: &Case, wanted: std::ops::Range<usize>, end: usize) -> Case {
    let mut is_kept: Vec<bool> = (0..case.len()).map(|at| wanted.contains(&at)).collect();
    for _ in 0..2 {
        for at in (0..end.max(wanted.end)).rev() {
            let step = &case.steps[at];
            let first = step.args.first().and_then(Arg::result);
            is_kept[at] |= first.is_some_and(|it| is_kept[it]);
            for used in step.results() {
                is_kept[used] |= is_kept[at];
            }
        }
    }
    let mut sliced = case.clone();
    for at in (0..case.len()).rev().filter(|&at| !is_kept[at]) {
        sliced.remove(at);
    }
    sliced
}

/// One case that builds many objects to compare, and those objects.
fn objects(runner: &mut Runner, kept: &[&Case], calls: &[InvokableId]) -> (Case, Vec<Arg>) {
    let catalog = runner.catalog;
    let compared = |case: &Case| {
        let is_receiver = |at, call| takes(catalog, case, call, 0, &Arg::Result(at));
        Vec::from_iter((0..case.len()).filter(|&at| calls.iter().any(|&it| is_receiver(at, it))))
    };
    let mut originals = IndexSet::new();
    for case in kept {
        for at in compared(case) {
            originals.insert(slice(case, at..at + 1, case.len() - 1));
        }
    }
    originals.retain(|it| it.len() <= MAX_STEPS);
    originals.sort_by_cached_key(|it| (it.len(), it.weight(catalog)));
    originals.truncate(MAX_ORIGINALS);
    // Each is built twice, so that there are equal objects that are not the same.
    let twice = originals.iter().flat_map(|it| [it, it]).take(MAX_ORIGINALS);
    let mut others: IndexSet<Case> = originals.iter().skip(MAX_ORIGINALS / 2).cloned().collect();
    others.extend(originals.iter().flat_map(variants));
    let (mut all, mut objects) = (Case::default(), Vec::new());
    for recipe in twice.chain(&others) {
        let first = all.len();
        if objects.len() >= MAX_OBJECTS {
            break;
        }
        all.splice(first, recipe);
        match runner.run_within(&all, Mode::Concrete, ALLOWANCE) {
            End::Returned => objects.extend(compared(recipe).into_iter().map(|at| first + at)),
            _ => all.steps.truncate(first),
        }
    }
    (all, objects.into_iter().map(Arg::Result).collect())
}

/// The cases that differ in one value.
fn variants(case: &Case) -> Vec<Case> {
    let mut variants = Vec::new();
    for (at, step) in case.steps.iter().enumerate() {
        for (position, arg) in step.args.iter().enumerate() {
            for other in other_values(arg) {
                let mut variant = case.clone();
                variant.steps[at].args[position] = other;
                variants.push(variant);
            }
        }
    }
    variants
}

fn other_values(arg: &Arg) -> Vec<Arg> {
    let text = |it: &str| Arg::Text(it.encode_utf16().collect());
    match *arg {
        Arg::Number(ty, _) | Arg::Boxed(ty, _) => {
            let (min, max) = ty.range().unwrap_or((i64::MIN, i64::MAX));
            with_values(arg, &[0, 1, 2, -2, min, max])
        }
        Arg::Text(_) => ["a", "A", "b", "ab"].map(text).into(),
        _ => Vec::new(),
    }
}
