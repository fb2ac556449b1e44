//! Follows the way of one view, and says whether a test may rely on what it finds there.

use program::{ClassId, Method, Program, STRING, Type, starts_with_any};
use sjvm::{Ref, Run, Stop, Value};

use super::{Expected, View};
use crate::catalog::access::Access;
use crate::catalog::{EntryKey, Observer, Probe, is_bare_hash};
use crate::harness::case::Case;
use crate::harness::files;
use crate::harness::runner::Runner;

pub struct ViewReader<'a, 'p> {
    pub runner: &'a mut Runner<'p>,
    pub case: &'a Case,
    pub access: Access<'p>,
}

/// The `get` of a class of the project that takes a key of this type.
pub fn getter_for<'p>(program: &'p Program, class: ClassId, key: &Type) -> Option<&'p Method> {
    let owners = program.supertypes(class).filter(|it| it.is_on_class_path());
    let mut methods = owners.flat_map(|it| program.methods_of(it.id));
    methods.find(|it| {
        it.name == "get"
            && it.takes_receiver()
            && it.erased().parameters == std::slice::from_ref(key)
    })
}

impl<'a, 'p> ViewReader<'a, 'p> {
    pub fn new(runner: &'a mut Runner<'p>, case: &'a Case) -> Self {
        let access = Access::from_package_of(runner.vm.program, runner.catalog.subject);
        Self {
            runner,
            case,
            access,
        }
    }

    pub fn look(&mut self, view: &View) -> Option<Expected> {
        let expected = self.read(view);
        self.runner.vm.take_note().ok()?;
        let expected = expected?;
        let is_pure = self.changes().next().is_none()
            // Many classes keep what `toString` returns, which no later assertion can tell.
            || matches!(&view.via[..], [only] if &*only.name == "toString")
            // Nothing else looks at such a result.
            || view.probe() == Some(Probe::Rest)
            || self.only_filled_cache(view, &expected);
        let events = &self.runner.vm.events;
        let is_stable = !events.unstable_control && !events.unstable_ending;
        (is_pure && is_stable && events.spoiled.is_none()).then_some(expected)
    }

    /// What the slots that looking has changed held before.
    fn changes(&self) -> impl Iterator<Item = Value> {
        let heap = &self.runner.vm.heap;
        let writes = heap.writes_since(self.runner.before(self.case.len()).heap);
        writes.filter(|it| heap.get(it.0) != it.1).map(|it| it.1)
    }

    /// A getter may work its answer out on first use, if a second use changes nothing more.
    fn only_filled_cache(&mut self, view: &View, expected: &Expected) -> bool {
        let is_question = |it: &Observer| {
            !matches!(it.probe, Probe::Method(_))
                || starts_with_any("get is has to names keys values", &it.name)
        };
        let is_first_use = self.changes().all(|old| old.bits == 0);
        let filled = self.runner.vm.choice_point().heap;
        is_first_use
            && view.via.iter().all(is_question)
            && self.read(view).as_ref() == Some(expected)
            && {
                let heap = &self.runner.vm.heap;
                (heap.writes_since(filled)).all(|(address, old)| heap.get(address) == old)
            }
    }

    pub fn is_harmless(&mut self, view: &View) -> bool {
        !matches!(self.follow(view), Err(Stop::End(_)))
    }

    pub fn read(&mut self, view: &View) -> Option<Expected> {
        let Some(last) = view.via.last() else {
            return self.result(view.step);
        };
        match last.probe {
            Probe::File(probe) => {
                Expected::of_file(files::probe(&mut self.runner.vm, &last.name, probe)?)
            }
            Probe::Calls(..) => self.calls(view),
            _ => {
                let seen = self.follow(view).ok()??;
                let described = self.describe(seen, &last.result, self.case.len(), 0);
                described.filter(|it| *it != Expected::Same(view.step))
            }
        }
    }

    fn result(&mut self, step: usize) -> Option<Expected> {
        let (program, catalog) = (self.runner.vm.program, self.runner.catalog);
        let (value, call) = (
            self.runner.executed()[step].result,
            self.case.steps[step].call,
        );
        let is_hash =
            (catalog.invokable(call).method()).is_some_and(|it| is_bare_hash(program, it));
        if is_hash && !catalog.is_comparing {
            let earlier = step.checked_sub(1)?;
            let is_same = self.case.steps[earlier].call == call
                && self.runner.executed()[earlier].result == value;
            return (is_same && value.is_concrete()).then_some(Expected::Same(earlier));
        }
        let ty = &catalog.ty(self.case.result_type(catalog, step)?).ty;
        self.describe(value, ty, step, 0)
    }

    /// The value at the end of a view's way. `None` if the way breaks off, or is not stable.
    pub fn follow(&mut self, view: &View) -> Run<Option<Value>> {
        let done = &self.runner.executed()[view.step];
        let mut value = match view.probe() {
            Some(Probe::Thrown) => done.thrown.map(Value::from),
            _ => Some(done.result),
        };
        for observer in &view.via {
            let Some(object) = value
                .filter(|it| it.is_concrete())
                .and_then(Value::as_object)
            else {
                return Ok(None);
            };
            value = match observer.probe {
                Probe::Thrown | Probe::Calls(..) => value,
                Probe::Argument(at) => match self.calls_in(view).as_deref() {
                    Some([only]) => Some(only.arguments[at]),
                    _ => None,
                },
                _ => self.look_into(object, observer)?,
            };
        }
        Ok(value)
    }

    fn look_into(&mut self, object: Ref, observer: &Observer) -> Run<Option<Value>> {
        let vm = &mut self.runner.vm;
        let (program, class, value) = (vm.program, vm.heap.class_of(object), Value::from(object));
        // A mock would only show what the test told it.
        if program.class(class).is_mock() {
            return Ok(None);
        }
        // An unchecked cast can give a value another class than its type promises.
        let is = |name| program.extends(class, name);
        let seen = match observer.probe {
            Probe::Method(method) if vm.is_instance(object, program.method(method).class) => {
                // `Object`'s own text is an identity hash.
                let owner = program.declaring_class(program.select(class, method));
                if owner.superclass.is_none() {
                    return Ok(None);
                }
                vm.call_virtual(method, &[value])?
            }
            Probe::Field(field) if vm.is_instance(object, program.field(field).class) => {
                vm.heap.get(object.field(program.field(field).offset))
            }
            Probe::Cast(wanted) if vm.is_instance(object, wanted) => value,
            Probe::Element(at) if is(LIST) => vm.invoke(
                LIST,
                "get(I)Ljava/lang/Object;",
                &[value, Value::concrete(at as u64)],
            )?,
            Probe::Element(at) if program.class(class).name.starts_with('[') => {
                return Ok(vm.heap.contents(object).get(at).copied());
            }
            Probe::Rest if is(ENUMERATION) => vm.invoke(
                "java/util/Collections",
                "list(Ljava/util/Enumeration;)Ljava/util/ArrayList;",
                &[value],
            )?,
            Probe::Only if is(COLLECTION) => {
                let iterator = vm.invoke(COLLECTION, "iterator()Ljava/util/Iterator;", &[value])?;
                vm.invoke(
                    "java/util/Iterator",
                    "next()Ljava/lang/Object;",
                    &[iterator],
                )?
            }
            Probe::Contains if is(COLLECTION) => {
                let text = vm.intern(&Vec::from_iter(observer.name.encode_utf16()))?;
                vm.invoke(
                    COLLECTION,
                    "contains(Ljava/lang/Object;)Z",
                    &[value, text.into()],
                )?
            }
            Probe::Entry(key) => {
                let ty = match key {
                    EntryKey::Constant(field) => program.field(field).erased_type(),
                    _ => Type::class(STRING),
                };
                let key = match key {
                    EntryKey::Name => vm
                        .intern(&Vec::from_iter(observer.name.encode_utf16()))?
                        .into(),
                    EntryKey::Boxed(ty, bits) => vm.boxed(ty, Value::concrete(bits))?,
                    EntryKey::Constant(field) => {
                        let field = program.field(field);
                        let statics = vm.initialise(field.class)?;
                        vm.heap.get(statics.field(field.offset))
                    }
                };
                match getter_for(program, class, &ty) {
                    _ if is(MAP) => vm.invoke(
                        MAP,
                        "get(Ljava/lang/Object;)Ljava/lang/Object;",
                        &[value, key],
                    )?,
                    Some(getter) => vm.call_virtual(getter.id, &[value, key])?,
                    None => return Ok(None),
                }
            }
            _ => return Ok(None),
        };
        // The marks say what the call's own decisions affect.
        vm.events.unstable_control = false;
        Ok(Some(seen))
    }

    /// Whether a test may ask for the elements of a value of this type.
    pub fn is_declared(&self, ty: &Type, interface: &str) -> bool {
        let program = self.runner.vm.program;
        program
            .load_type(ty)
            .is_ok_and(|it| program.extends(it, interface))
    }
}

pub const COLLECTION: &str = "java/util/Collection";
pub const LIST: &str = "java/util/List";
pub const MAP: &str = "java/util/Map";
pub const ENUMERATION: &str = "java/util/Enumeration";
