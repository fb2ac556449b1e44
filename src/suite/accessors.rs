//! Plain setters and getters get no tests of their own: one test sets and reads them all.

use engine::catalog::{Action, Probe};
use engine::harness::case::{Arg, Step};
use engine::harness::{RunnerPool, Subject};
use itertools::Itertools;
use program::analysis::accessors::{field_read_by, field_written_by};
use program::{FieldId, MethodId, Program};
use solver::Primitive;

use super::Banned;
use super::examine::examine;
use super::{Candidate, Check, Expected, Test, shrink};

pub fn gather(pool: &mut RunnerPool, tests: &mut Vec<Test>, banned: &Banned) {
    share_round_trip(pool, tests, banned);
    let subject = pool.subject;
    for at in (0..tests.len()).rev() {
        if let Some(other) =
            reads_the_same(subject, tests, at).or_else(|| contains(subject, tests, at))
        {
            let test = tests.remove(at);
            tests[other - usize::from(other > at)]
                .chosen
                .absorb(test.chosen);
        }
    }
}

/// The method that a test's last call runs in the class under test, unless a user's goal needs it.
fn last_method(subject: &Subject, test: &Test) -> Option<MethodId> {
    let (program, case) = (subject.program, &test.chosen.case);
    let method = case.invokable(&subject.catalog, case.len() - 1).method()?;
    let is_free = !test
        .chosen
        .due_outcomes()
        .any(|it| subject.steering.is_goal(it));
    is_free.then(|| in_subject(program, subject, method))
}

fn in_subject(program: &Program, subject: &Subject, method: MethodId) -> MethodId {
    let (class, declared) = (subject.catalog.subject, program.method(method));
    match declared.takes_receiver()
        && !declared.is_constructor()
        && program.is_subtype(class, declared.class)
    {
        true => program.select(class, method),
        false => method,
    }
}

/// The getter in which a check ends.
fn getter_of(subject: &Subject, check: &Check) -> Option<MethodId> {
    match check.view.via.last()?.probe {
        Probe::Method(getter) => Some(in_subject(subject.program, subject, getter)),
        _ => None,
    }
}

/// For the test of a plain getter, another that asserts as much of it.
fn reads_the_same(subject: &Subject, tests: &[Test], at: usize) -> Option<usize> {
    let getter = last_method(subject, &tests[at])?;
    field_read_by(subject.program, getter)?;
    // The set-up may be what the test is about.
    let is_own = |it: MethodId| it == getter;
    let chosen = &tests[at].chosen;
    chosen
        .due_mutants()
        .all(|it| is_own(subject.mutants.all[it].method))
        .then_some(())?;
    let own = &tests[at].checks.first()?.expected;
    let says_as_much = |check: &Check| match check.expected {
        Expected::Number(Primitive::Boolean, _) => check.expected == *own,
        ref other => !other.is_blank() || own.is_blank(),
    };
    let reads = |it: &Check| getter_of(subject, it) == Some(getter) && says_as_much(it);
    let is_covered = |outcome: sjvm::OutcomeId| {
        is_own(subject.goals.outcomes[outcome].method)
            || (tests.iter().enumerate())
                .any(|it| it.0 != at && it.1.chosen.covers.contains(&outcome))
    };
    chosen
        .covers
        .iter()
        .copied()
        .all(is_covered)
        .then_some(())?;
    (0..tests.len()).find(|&it| it != at && tests[it].checks.iter().any(reads))
}

/// Another test that has the same set-up, and whose assertions make this one's last call and ask the same of it.
fn contains(subject: &Subject, tests: &[Test], at: usize) -> Option<usize> {
    let (own, (last, set_up)) = (&tests[at], tests[at].chosen.case.steps.split_last()?);
    let (method, &[Arg::Result(receiver)]) = (last_method(subject, own)?, &last.args[..]) else {
        return None;
    };
    let is_same = |own: &Check, other: &Check| {
        let (Some((first, rest)), true) =
            (other.view.via.split_first(), own.view.step == set_up.len())
        else {
            return false;
        };
        matches!(first.probe, Probe::Method(it) if in_subject(subject.program, subject, it) == method)
            && (other.view.step, rest, &other.expected) == (receiver, &own.view.via, &own.expected)
    };
    let says_all = |other: &Test| {
        other.chosen.case.steps == set_up
            && own
                .checks
                .iter()
                .all(|own| other.checks.iter().any(|it| is_same(own, it)))
    };
    tests
        .iter()
        .position(says_all)
        .filter(|_| !own.checks.is_empty())
}

/// The field that a test sets on an object which it has only just made, and reads back.
fn field_of(subject: &Subject, test: &Test) -> Option<(FieldId, usize)> {
    let (program, catalog, case) = (subject.program, &subject.catalog, &test.chosen.case);
    let field = field_written_by(program, last_method(subject, test)?)?;
    let receiver = case.steps[case.len() - 1].receiver(catalog)?;
    let uses = case.steps.iter().filter(|it| it.uses(receiver)).count();
    let reads = |it: &Check| {
        getter_of(subject, it).and_then(|it| field_read_by(program, it)) == Some(field)
    };
    let is_plain =
        |at| case.invokable(catalog, at).stubbing().is_none() && !case.opens_scope(catalog, at);
    let is_simple = uses == 1 && test.closers.is_empty() && (0..case.len()).all(is_plain);
    (is_simple && test.checks.iter().any(reads)).then_some((field, receiver))
}

fn share_round_trip(pool: &mut RunnerPool, tests: &mut Vec<Test>, banned: &Banned) -> Option<()> {
    let subject = pool.subject;
    let (program, catalog) = (subject.program, &subject.catalog);
    let setters = (0..tests.len()).filter_map(|at| Some((at, field_of(subject, &tests[at])?)));
    let setters = setters
        .sorted_by_key(|it| program.field(it.1.0).offset)
        .unique_by(|it| it.1.0);
    let is_of_subject = |&(at, (_, receiver)): &(usize, (FieldId, usize))| {
        let ty = tests[at].chosen.case.result_type(catalog, receiver);
        ty.is_some_and(|it| program.is_subtype(catalog.ty(it).class, catalog.subject))
    };
    let setters = setters.filter(is_of_subject).collect_vec();
    let [(first, (_, object)), ref others @ ..] = setters[..] else {
        return None;
    };
    others.first()?;
    let mut case = tests[first].chosen.case.clone();
    for &(at, (_, receiver)) in others {
        let start = case.len();
        case.splice(start, &tests[at].chosen.case);
        let last = case.len() - 1;
        case.steps[last].args[0] = Arg::Result(object);
        case.remove_if_unused(start + receiver);
    }
    case.drop_unused(catalog);
    let is_wired = |it: &usize| matches!(case.invokable(catalog, *it).action, Action::Wired(None));
    let fits = |step: &Step| match (
        step.receiver(catalog),
        catalog.invokable(step.call).receiver(),
    ) {
        (Some(given), Some(wanted)) => case
            .result_type(catalog, given)
            .is_some_and(|it| catalog.fits(it, wanted)),
        _ => true,
    };
    ((0..case.len()).filter(is_wired).count() <= 1
        && case.steps.iter().all(fits)
        && !banned.contains(&case))
    .then_some(())?;
    let polished = pool.round(vec![case], |runner, case| {
        Some(shrink::with_distinct_values(
            subject,
            runner,
            Candidate::new(&case, Vec::new()),
            banned,
        ))
    });
    let examined = examine(pool, polished?)
        .pop()
        .filter(|it| it.sight.throws.is_none())?;
    let checks = Vec::from_iter((0..examined.views.len()).filter_map(|it| examined.check(it)));
    let mut shared = Test {
        is_round_trip: true,
        changes_state: true,
        ..Test::default()
    };
    let mut absorbed = Vec::new();
    for &(at, (field, _)) in &setters {
        let reads = |it: &&Check| {
            (it.view.step, it.view.via.len()) == (object, 1)
                && getter_of(subject, it).and_then(|it| field_read_by(program, it)) == Some(field)
        };
        shared.checks.push(checks.iter().find(reads)?.clone());
        absorbed.push(at);
    }
    (shared.closers, shared.chosen) = (examined.closers, examined.candidate);
    shared.chosen.merits.clear();
    for at in absorbed.into_iter().sorted().rev() {
        shared.chosen.absorb(tests.remove(at).chosen);
    }
    tests.push(shared);
    Some(())
}
