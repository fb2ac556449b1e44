//! Reads one view, and describes its value as a test could assert it.

use itertools::Itertools;
use program::generics::Generics;
use program::{MethodId, STRING, Shape, Type, box_name};
use sjvm::{Ref, Stop, Value};

use super::{Expected, MAX_ELEMENTS, MAX_TEXT, View};
use crate::catalog::access::Access;
use crate::catalog::{Action, Probe, mocked_parameters};
use crate::harness::case::Case;
use crate::harness::files;
use crate::harness::runner::Runner;
use crate::harness::values::to_float;

pub struct ViewReader<'a, 'p> {
    pub runner: &'a mut Runner<'p>,
    pub case: &'a Case,
}

impl ViewReader<'_, '_> {
    pub fn look(&mut self, view: &View) -> Option<Expected> {
        let expected = self.read(view);
        self.runner.vm.take_note().ok()?;
        let vm = &self.runner.vm;
        let start = self.runner.before(self.case.len()).heap;
        // Many classes keep what `toString` returns, which no later assertion can tell.
        let is_pure = view
            .via
            .as_ref()
            .is_some_and(|via| &*via.name == "toString")
            || vm
                .heap
                .writes_since(start)
                .all(|(address, old)| vm.heap.get(address) == old);
        let is_stable = !vm.events.unstable_control && !vm.events.unstable_ending;
        expected.filter(|_| is_pure && is_stable && vm.events.spoiled.is_none())
    }

    pub fn is_harmless(&mut self, view: &View) -> bool {
        let Some(Probe::Method(method)) = view.via.as_ref().map(|it| it.probe) else {
            return true;
        };
        let receiver = self.runner.executed()[view.step].result;

        self.runner.vm.accepts(method, &[receiver])
            && !matches!(
                self.runner.vm.call_virtual(method, &[receiver]),
                Err(Stop::End(_))
            )
    }

    fn read(&mut self, view: &View) -> Option<Expected> {
        let value = self.runner.executed()[view.step].result;
        let Some(via) = &view.via else {
            let catalog = self.runner.catalog;
            let ty = &catalog.ty(self.case.result_type(catalog, view.step)?).ty;
            return self.describe(value, ty, view.step, 0);
        };
        if let Probe::File(probe) = via.probe {
            return Expected::of_file(files::probe(&mut self.runner.vm, &via.name, probe)?);
        }
        let object = value.as_object().filter(|_| value.is_concrete())?;
        if self
            .case
            .constructed(self.runner.catalog, view.step)
            .is_some()
        {
            self.runner.constructor_of(view.step)?;
        }
        let vm = &mut self.runner.vm;
        let owner = match via.probe {
            Probe::Calls(None, method) => return self.calls(object, method, &via.result),
            Probe::Calls(Some(at), method) => {
                return self.calls(*self.runner.collaborators().get(at)?, method, &via.result);
            }
            // A mock would only show what the test told it.
            _ if vm.program.class(vm.heap.class_of(object)).is_mock() => return None,
            Probe::Method(method) => vm.program.method(method).class,
            Probe::Field(field) => vm.program.field(field).class,
            Probe::File(_) => return None,
        };
        // An unchecked cast can give a result another class than its type promises.
        vm.is_instance(object, owner).then_some(())?;
        let seen = match via.probe {
            Probe::Method(method) => {
                // `Object`'s own text is an identity hash.
                let selected = vm.program.select(vm.heap.class_of(object), method);
                vm.program.declaring_class(selected).superclass?;
                let seen = vm.call_virtual(method, &[value]).ok()?;
                // The marks say what the call's own decisions affect.
                vm.events.unstable_control = false;
                seen
            }
            Probe::Field(field) => vm.heap.get(object.field(vm.program.field(field).offset)),
            Probe::Calls(..) | Probe::File(_) => return None,
        };
        self.describe(seen, &via.result, self.case.len(), 0)
            .filter(|it| *it != Expected::Same(view.step))
    }

    fn calls(&mut self, mock: Ref, method: MethodId, ty: &Type) -> Option<Expected> {
        let vm = &self.runner.vm;
        (!vm.has_unstable_calls(mock, method)).then_some(())?;
        let (calls, declared) = (vm.calls_of(mock, method), vm.program.mocked_method(method));
        let parameters = mocked_parameters(Generics(vm.program), ty, declared);
        let common = |(at, ty)| {
            let passed = calls.iter().map(|it| self.argument(it.arguments[at], &ty));
            let common = passed.take(MAX_ELEMENTS).all_equal_value().ok().flatten();
            let is_exact = calls.len() <= MAX_ELEMENTS && !declared.flags.is_varargs();
            common.filter(|_| is_exact).unwrap_or(Expected::NotNull)
        };
        let arguments = parameters.into_iter().enumerate().map(common).collect();
        Some(Expected::Calls(calls.len(), arguments))
    }

    /// What a mock was passed, if it is stable and source can pass the same for this parameter.
    fn argument(&mut self, value: Value, ty: &Type) -> Option<Expected> {
        let described = self.describe(value, &Type::object(), self.case.len() - 1, 0);
        let is_unstable = std::mem::take(&mut self.runner.vm.events.unstable_control);
        let (program, catalog) = (self.runner.vm.program, self.runner.catalog);
        let written = match described.as_ref().filter(|_| !is_unstable)? {
            Expected::Same(step) => catalog
                .ty(self.case.result_type(catalog, *step)?)
                .ty
                .clone(),
            Expected::Constant(field) => program.field(*field).generic_type(),
            Expected::Text(_) => Type::class(STRING),
            // Those that `Math` computes may differ in the last place.
            Expected::Boxed(it, bits) if it.sort().is_float() => {
                (to_float(*it, *bits).to_bits().trailing_zeros() >= 40).then(|| ty.clone())?
            }
            Expected::Boxed(it, _) if ty.primitive().is_none() => Type::class(box_name(*it)),
            _ => ty.clone(),
        };
        described.filter(|_| Generics(program).is_assignable(&written, ty))
    }

    /// Objects that the steps before `known` returned are named by their step.
    fn describe(
        &mut self,
        value: Value,
        ty: &Type,
        known: usize,
        depth: usize,
    ) -> Option<Expected> {
        let vm = &mut self.runner.vm;
        let object = match Expected::scalar(vm, value, ty)? {
            Ok(scalar) => return Some(scalar),
            Err(object) => object,
        };
        let (program, class) = (vm.program, vm.heap.class_of(object));
        let access = Access::from_package_of(program, self.runner.catalog.subject);
        if vm.is_string(object) {
            let text = vm.string_units(object).ok()?;
            return Some(if text.len() <= MAX_TEXT {
                Expected::Text(text)
            } else {
                Expected::NotNull
            });
        }
        if let Some(class) = vm.mirrored(object).filter(|&class| access.class(class)) {
            return Some(Expected::Class(class));
        }
        let contents = match (ty, program.class(class).shape) {
            _ if depth > 1 => None,
            (Type::Array(element), Shape::Array(_)) => self
                .elements(object, element, known, depth)
                .map(Expected::Array),
            _ if program
                .load_type(ty)
                .is_ok_and(|it| program.extends(it, "java/util/List")) =>
            {
                self.list(value, known, depth)
            }
            _ => None,
        };
        let same = || {
            let is_named = |step: usize| {
                let action = &self.case.invokable(self.runner.catalog, step).action;
                !matches!(action, Action::NewArray | Action::Load(_))
            };
            let mut results = self.runner.executed().iter().take(known).enumerate();
            results
                .find(|(step, it)| it.result == value && is_named(*step))
                .map(|(step, _)| Expected::Same(step))
        };
        contents
            .or_else(|| self.constant(access, object))
            .or_else(same)
            .or(Some(Expected::NotNull))
    }

    /// A static final field of the object's class, or of a superclass, that holds it.
    fn constant(&self, access: Access, object: Ref) -> Option<Expected> {
        let vm = &self.runner.vm;
        let owners = vm
            .program
            .supertypes(vm.heap.class_of(object))
            .filter(|it| access.class(it.id));
        let mut fields = owners.flat_map(|owner| vm.program.fields_of(owner.id));
        let found = fields.find(|field| {
            field.flags.is_static()
                && field.flags.is_final()
                && field.is_reference()
                && access.field(field)
                && vm
                    .statics_of(field.class)
                    .is_some_and(|it| vm.heap.get(it.field(field.offset)) == object.into())
        });
        found.map(|field| Expected::Constant(field.id))
    }

    fn list(&mut self, list: Value, known: usize, depth: usize) -> Option<Expected> {
        let array = self
            .runner
            .vm
            .invoke("java/util/List", "toArray()[Ljava/lang/Object;", &[list])
            .ok()?;
        let elements = self.elements(array.as_object()?, &Type::object(), known, depth + 1)?;
        (elements != [Expected::Null]).then_some(Expected::List(elements))
    }

    fn elements(
        &mut self,
        array: Ref,
        ty: &Type,
        known: usize,
        depth: usize,
    ) -> Option<Vec<Expected>> {
        let heap = &self.runner.vm.heap;
        let contents = heap.contents(array).to_vec();
        (contents.len() <= MAX_ELEMENTS && heap.length(array).is_concrete()).then_some(())?;
        let describe = |element| {
            self.describe(element, ty, known, depth + 1)
                .filter(|it| *it != Expected::NotNull)
        };
        contents.into_iter().map(describe).collect()
    }
}
