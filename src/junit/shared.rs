//! The objects that many tests make in the same way become fields of the suite.

use engine::catalog::{Action, InvokableId};
use engine::harness::Subject;
use engine::harness::case::Arg;
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::body::{Body, Context};
use super::wiring::Fields;
use super::{Framework, Style, imports, naming};
use crate::java::Variable;
use crate::suite::{Fixture, Test, Way};

/// So many tests have to make an object, and at least half of those that have one of its name.
const LEAST_USERS: usize = 3;
/// Unless it is the one under test, one in so many of all tests has to.
const LEAST_SHARE: usize = 8;

/// How an object is made, and the name of its variable if it has one.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Making {
    Literal(Arg),
    Call(InvokableId, Vec<Self>, Option<String>),
}

#[derive(Default)]
pub struct Shared {
    /// Each follows those that it takes. With the tests that use it, and their steps for it.
    fields: Vec<(Variable, Vec<(usize, usize)>)>,
}

impl Shared {
    pub fn of(subject: &Subject, tests: &[Test], fixture: &Fixture, style: Style) -> Self {
        // A field is made before each test, which must not count on static state then.
        let is_stateless = fixture
            .handles
            .iter()
            .all(|it| it.way == Way::InterruptFlag);
        let mut bodies = Vec::from_iter(tests.iter().map(|it| Body::new(subject, style, it)));
        let mut users: IndexMap<Making, Vec<(usize, usize)>> = IndexMap::new();
        let (mut imports, mut unnamed) = (imports(subject), Vec::new());
        for (test, body) in bodies
            .iter_mut()
            .enumerate()
            .filter(|it| !it.1.test.is_explicit)
        {
            body.chains_calls = false;
            body.draft_method(test, &mut imports);
            for step in 0..body.case.len() {
                let has_variable = body.variables[step].is_some();
                match body.making(step, is_stateless) {
                    Some(making) if has_variable => {
                        users.entry(making).or_default().push((test, step))
                    }
                    Some(Making::Call(call, parts, _))
                        if parts.is_empty() && body.mentions(step) > 0 =>
                    {
                        unnamed.push((call, test, step));
                    }
                    _ => {}
                }
            }
        }
        let taken = naming::field_names(&subject.catalog)
            .into_iter()
            .filter(|_| {
                tests
                    .iter()
                    .any(|it| it.chosen.case.is_wired(&subject.catalog))
            });
        let taken = taken
            .chain([naming::folder_name(&subject.catalog)])
            .collect_vec();
        let mut shared = Self::default();
        for (making, mut users) in users {
            // What a test makes in passing may as well be the field.
            if let Making::Call(call, ..) = making {
                for &(_, test, step) in unnamed.iter().filter(|it| it.0 == call) {
                    let is_free = users.iter().all(|it| it.0 != test)
                        && !shared.steps_of(test).contains_key(&step);
                    users.extend(is_free.then_some((test, step)));
                }
            }
            let (body, step) = (&bodies[users[0].0], users[0].1);
            let Some(name) = body.variables[step].clone() else {
                continue;
            };
            let namesakes = bodies
                .iter()
                .filter(|it| it.variables.iter().flatten().contains(&name));
            let has_its_parts = |&(test, step): &(usize, usize)| {
                let parts = (0..step).filter(|&it| bodies[test].variables[it].is_some());
                let mut parts = parts.filter(|&it| bodies[test].is_part_of(it, step));
                parts.all(|it| shared.steps_of(test).contains_key(&it))
            };
            let is_one_type = users
                .iter()
                .map(|it| bodies[it.0].declared_type(it.1))
                .all_equal();
            let class = body
                .case
                .result_type(&subject.catalog, step)
                .map(|it| subject.catalog.ty(it));
            let is_common = class.is_some_and(|it| {
                let is_own =
                    it.mock.is_some() || subject.program.class(it.class).is_on_class_path();
                it.class == subject.catalog.subject
                    || (is_own && LEAST_SHARE * users.len() >= tests.len())
            });
            if users.len() >= LEAST_USERS
                && is_common
                && !name.starts_with("other")
                && 2 * users.len() >= namesakes.count()
                && !taken.contains(&name)
                && !shared.names().contains(&name)
                && is_one_type
                && users.iter().all(has_its_parts)
                && let Some(ty) = body.declared_type(step)
            {
                let value = bodies[users[0].0].expression(step, Context::Typed);
                shared
                    .fields
                    .push((Variable::new(ty, name, Some(value)), users));
            }
        }
        shared
    }

    pub fn is_empty(&self) -> bool {
        self.fields.is_empty()
    }

    pub fn names(&self) -> Vec<String> {
        self.fields.iter().map(|it| it.0.name.clone()).collect()
    }

    pub fn steps_of(&self, test: usize) -> FxHashMap<usize, String> {
        let step = |(field, users): &(Variable, Vec<(usize, usize)>)| {
            Some((users.iter().find(|it| it.0 == test)?.1, field.name.clone()))
        };
        self.fields.iter().filter_map(step).collect()
    }

    pub fn declare(&self, fields: &mut Fields, framework: Framework) {
        self.fields
            .iter()
            .for_each(|it| fields.hold(it.0.clone(), framework));
    }
}

impl Body<'_, '_> {
    /// Uses the suite's shared objects, as its test at a position.
    pub fn sharing(mut self, shared: &Shared, test: usize) -> Self {
        (self.shared_names, self.shared_steps) = (shared.names(), shared.steps_of(test));
        self
    }

    /// `None` unless the step could as well come before the test's first line.
    fn making(&self, step: usize, is_stateless: bool) -> Option<Making> {
        let (case, catalog, invokable) = (self.case, self.catalog, self.invokable(step));
        let is_made_freely = || {
            let is_free = |at| {
                !case.opens_scope(catalog, at) && self.invokable(at).action != Action::Interrupt
            };
            is_stateless
                && self.test.closers.is_empty()
                && (0..step).all(is_free)
                && !invokable.has_receiver
        };
        let can_move = match invokable.action {
            Action::Mock(_) => !case.opens_scope(catalog, step),
            Action::Call { method, .. } => {
                let mut declared = self.program.declared_exceptions(method).into_iter();
                is_made_freely()
                    && declared.all(|it| {
                        self.program
                            .load(&it)
                            .is_ok_and(|it| self.program.is_unchecked(it))
                    })
            }
            Action::NewArray => !self.is_huge(),
            Action::Load(_) | Action::ClassLiteral(_) => self.is_constant(step),
            _ => false,
        };
        let has_own_text = self.long_texts.iter().any(|it| it.0 == step);
        (can_move && !has_own_text && step + 1 < case.len()).then_some(())?;
        let part = |arg: &Arg| match *arg {
            Arg::Result(used) => {
                let is_untouched =
                    self.is_constant(used) || !case.steps[..step].iter().any(|it| it.uses(used));
                self.making(used, is_stateless).filter(|_| is_untouched)
            }
            _ => Some(Making::Literal(arg.clone())),
        };
        let parts = case.steps[step]
            .args
            .iter()
            .map(part)
            .collect::<Option<_>>()?;
        Some(Making::Call(
            case.steps[step].call,
            parts,
            self.variables[step].clone(),
        ))
    }

    fn is_part_of(&self, part: usize, step: usize) -> bool {
        (self.case.steps[step].results()).any(|it| it == part || self.is_part_of(part, it))
    }
}
