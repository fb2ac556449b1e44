//! Describes the calls that a mock got, as a test could verify them.

use itertools::Itertools;
use program::analysis::sides::loggers::is_logger;
use program::generics::Generics;
use program::{ClassId, Method, MethodId, OBJECT, STRING, Shape, Type, box_name};
use sjvm::{MockCall, Ref, Value, Vm};

use super::reader::ViewReader;
use super::{Expected, MAX_ELEMENTS, View};
use crate::catalog::{Observer, Probe, TypeId, mocked_parameters};
use crate::harness::values::to_float;

/// Calls with more different arguments than this are verified by what they have in common.
const MAX_VERIFICATIONS: usize = 3;
/// In slots, of which each method has two.
const SMALL_MOCK: usize = 160;

/// A mock's slots hold its stubbings and its calls.
fn is_untouched(vm: &Vm, mock: Ref) -> bool {
    vm.heap.contents(mock).iter().all(|it| *it == Value::NULL)
}

impl ViewReader<'_, '_> {
    fn mock_in(&self, view: &View) -> Option<(Ref, MethodId)> {
        let (runner, Probe::Calls(collaborator, method)) = (&*self.runner, view.probe()?) else {
            return None;
        };
        if self.case.constructed(runner.catalog, view.step).is_some() {
            runner.constructor_of(view.step)?;
        }
        let mock = match collaborator {
            Some(at) => *runner.collaborators().get(at)?,
            None => runner.executed().get(view.step)?.result.as_object()?,
        };
        Some((mock, method))
    }

    /// The `void` methods of a small mock that only code far from the class under test may call.
    pub fn unforeseen_commands(&self, ty: TypeId) -> Vec<Observer> {
        let (program, ty) = (self.runner.vm.program, self.runner.catalog.ty(ty));
        let is_small = |&it: &ClassId| {
            program.class(it).layout.len() <= SMALL_MOCK && !program.class(it).is_static_mock()
        };
        let mock = ty
            .mock
            .filter(|it| is_small(it) && !ty.is_scope && !program.supertypes(*it).any(is_logger));
        let is_unforeseen = |it: &&Method| {
            it.descriptor.ends_with(")V")
                && program.mock_fields(it).is_some()
                && self.access.method(program.mocked_method(it.id))
                && ty
                    .calls
                    .iter()
                    .all(|known| known.probe != Probe::Calls(None, it.id))
        };
        let methods = mock
            .into_iter()
            .flat_map(|it| program.methods_of(it))
            .filter(is_unforeseen);
        methods
            .map(|it| Observer::new(Probe::Calls(None, it.id), &it.name, ty.ty.clone()))
            .collect()
    }

    /// A class whose static methods are mocked and not called. Any of them stands for all.
    pub fn untouched_statics(&self, step: usize, ty: TypeId) -> Option<View> {
        let (vm, ty) = (&self.runner.vm, self.runner.catalog.ty(ty));
        let (program, scope) = (
            vm.program,
            self.runner.executed().get(step)?.result.as_object()?,
        );
        let mock = ty
            .mock
            .filter(|&it| program.class(it).is_static_mock() && is_untouched(vm, scope))?;
        let method = program
            .methods_of(mock)
            .find(|it| program.mock_fields(it).is_some())?;
        let name = program.class(program.mocked_class(mock)).simple_name();
        Some(View::of(step).then(Observer::new(
            Probe::Calls(None, method.id),
            name,
            ty.ty.clone(),
        )))
    }

    /// Those at which a view starts, if they are the same wherever the test runs.
    pub fn calls_in(&self, view: &View) -> Option<Vec<MockCall>> {
        let ((mock, method), vm) = (self.mock_in(view)?, &self.runner.vm);
        (!vm.has_unstable_calls(mock, method)).then(|| vm.calls_of(mock, method))
    }

    pub fn calls(&mut self, view: &View) -> Option<Expected> {
        let ((mock, method), calls) = (self.mock_in(view)?, self.calls_in(view)?);
        let vm = &self.runner.vm;
        if calls.is_empty() {
            return Some(if is_untouched(vm, mock) {
                Expected::Untouched
            } else {
                Expected::Calls(Vec::new())
            });
        }
        let declared = vm.program.mocked_method(method);
        let parameters = mocked_parameters(Generics(vm.program), &view.via[0].result, declared);
        if calls.len() > MAX_ELEMENTS || declared.flags.is_varargs() {
            let any = vec![Expected::NotNull; parameters.len()];
            return Some(Expected::Calls(vec![(calls.len(), any)]));
        }
        let pattern = |call: &MockCall| {
            let each = call.arguments.iter().zip(&parameters);
            let described = each.map(|(&it, ty)| match self.argument(it, ty) {
                // A class would also match the other calls' named objects.
                Some(Expected::Instance(_)) if calls.len() > 1 => Expected::NotNull,
                other => other.unwrap_or(Expected::NotNull),
            });
            Vec::from_iter(described)
        };
        let all = Vec::from_iter(calls.iter().map(pattern));
        let mut patterns: Vec<Vec<Expected>> = Vec::new();
        for pattern in &all {
            patterns.extend((!patterns.contains(pattern)).then(|| pattern.clone()));
        }
        if patterns.len() > MAX_VERIFICATIONS {
            let common = |at: usize| all.iter().map(|it| &it[at]).all_equal_value().ok().cloned();
            let common = (0..parameters.len()).map(|at| common(at).unwrap_or(Expected::NotNull));
            patterns = vec![common.collect()];
        }
        let times = |pattern: &[Expected]| {
            all.iter()
                .filter(|it| Expected::matches(pattern, it))
                .count()
        };
        Some(Expected::Calls(
            patterns.into_iter().map(|it| (times(&it), it)).collect(),
        ))
    }

    /// Any object of a class, if a matcher can say that without a raw type.
    fn any_of(&self, class: ClassId) -> Option<Expected> {
        let program = self.runner.vm.program;
        let (about, is_plain) = (
            program.class(class),
            Generics(program).parameters(class).is_empty(),
        );
        let is_specific = about.shape == Shape::Instance && about.name != OBJECT;
        (is_specific && is_plain && self.access.class(class)).then_some(Expected::Instance(class))
    }

    /// What a mock was passed, if it is stable and source can pass the same for this parameter.
    fn argument(&mut self, value: Value, ty: &Type) -> Option<Expected> {
        let is_numbers = matches!(ty, Type::Array(it) if it.primitive().is_some());
        let seen_as = if is_numbers {
            ty.clone()
        } else {
            Type::object()
        };
        let known = self.case.len() - 1;
        // A list is passed on as it is more often than it is copied.
        let described = match self
            .same(value, known)
            .filter(|_| value.is_concrete() && value != Value::NULL && ty.primitive().is_none())
        {
            Some(same) => Some(same),
            None => self.describe(value, &seen_as, known, 0),
        };
        let is_unstable = std::mem::take(&mut self.runner.vm.events.unstable_control);
        let (program, catalog) = (self.runner.vm.program, self.runner.catalog);
        let written = match described.as_ref().filter(|_| !is_unstable)? {
            Expected::Same(step) => {
                let own = self.case.constructed(catalog, *step);
                own.unwrap_or(&catalog.ty(self.case.result_type(catalog, *step)?).ty)
                    .clone()
            }
            Expected::Constant(field) => program.field(*field).generic_type(),
            Expected::Text(_) => Type::class(STRING),
            Expected::Made(notation, _) => Type::class(notation.class),
            // Those that `Math` computes may differ in the last place.
            Expected::Boxed(it, bits) if it.sort().is_float() => {
                (to_float(*it, *bits).to_bits().trailing_zeros() >= 40).then(|| ty.clone())?
            }
            Expected::Boxed(it, _) if ty.primitive().is_none() => Type::class(box_name(*it)),
            // What lies within these takes a captor.
            Expected::List(_) => return None,
            &Expected::Instance(class) => return self.any_of(class),
            Expected::NotNull => return self.any_of(program.load_type(ty).ok()?),
            _ => ty.clone(),
        };
        described.filter(|_| Generics(program).is_assignable(&written, ty))
    }
}
