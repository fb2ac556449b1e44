//! Looks at what a case leaves behind, as a test could.

use indexmap::IndexSet;
use itertools::Itertools;
use program::generics::Generics;
use program::{ClassId, FieldId, MethodId, STRING, Shape, Type, box_name};
use sjvm::{Ref, Stop, Value, Vm};
use solver::Primitive;

use super::case::Case;
use super::files::{self, Contents};
use super::runner::{End, Mode, Runner};
use super::values::to_float;
use crate::catalog::access::Access;
use crate::catalog::{Action, Observer, Probe, mocked_parameters};

/// Longer values make an assertion that nobody reads.
const MAX_TEXT: usize = 120;
const MAX_ELEMENTS: usize = 16;
const MAX_OBJECTS: usize = 5;
const MAX_OBSERVERS: usize = 24;
const MAX_CALL_VIEWS: usize = 96;
const OBSERVER_STEPS: u64 = 100_000;

/// What a test can assert of a value.
#[derive(Clone, Debug, PartialEq)]
pub enum Expected<Field = FieldId, Class = ClassId> {
    Null,
    NotNull,
    Number(Primitive, u64),
    Boxed(Primitive, u64),
    Text(Vec<u16>),
    /// The very object that a step returned.
    Same(usize),
    /// The value of a static final field, such as an enum's constant.
    Constant(Field),
    Class(Class),
    Array(Vec<Self>),
    List(Vec<Self>),
    /// So many calls on a mock, all with these arguments. There `NotNull` stands for any.
    Calls(usize, Vec<Self>),
}

impl Expected {
    /// A number, a box or null, or else the object that the value is. `None` if it is not concrete.
    pub fn scalar(vm: &Vm, value: Value, ty: &Type) -> Option<Result<Self, Ref>> {
        value.is_concrete().then_some(())?;
        if let Type::Primitive(primitive) = ty {
            return Some(Ok(Self::Number(*primitive, value.bits)));
        }
        let Some(object) = value.as_object() else {
            return Some(Ok(Self::Null));
        };
        let Some((primitive, inner)) = vm.unboxed(object) else {
            return Some(Err(object));
        };
        (inner.is_concrete()).then_some(Ok(Self::Boxed(primitive, inner.bits)))
    }

    fn of_file(contents: Contents) -> Option<Self> {
        let text =
            |it: String| (it.len() <= MAX_TEXT).then(|| Self::Text(it.encode_utf16().collect()));
        let byte = |it: u8| Self::Number(Primitive::Byte, i64::from(it.cast_signed()) as u64);
        match contents {
            Contents::Flag(holds) => Some(Self::Number(Primitive::Boolean, holds.into())),
            Contents::Text(it) => text(it),
            Contents::Lines(all) if all.len() <= MAX_ELEMENTS => all
                .into_iter()
                .map(text)
                .collect::<Option<_>>()
                .map(Self::List),
            Contents::Bytes(all) if all.len() <= MAX_ELEMENTS => {
                Some(Self::Array(all.into_iter().map(byte).collect()))
            }
            _ => None,
        }
    }

    /// Whether an assertion of this passes on that.
    pub fn admits(&self, found: &Self) -> bool {
        if let (Self::Calls(count, wanted), Self::Calls(found, passed)) = (self, found) {
            let mut pairs = wanted.iter().zip(passed);
            let are_alike = pairs.all(|(wanted, it)| *wanted == Self::NotNull || wanted == it);
            // Further calls with other arguments go unnoticed.
            return if are_alike {
                count == found
            } else {
                count < found
            };
        }
        self == found || (*self == Self::NotNull && *found != Self::Null)
    }
}

/// A place where a test can look.
#[derive(Clone, Debug)]
pub struct View {
    pub step: usize,
    pub via: Option<Observer>,
}

/// What one run showed. A view has no value if looking fails, changes state, or is unstable.
#[derive(Clone, Debug, PartialEq)]
pub struct Sight {
    pub throws: Option<ClassId>,
    /// For each view, before and after the last call.
    pub before: Vec<Option<Expected>>,
    pub after: Vec<Option<Expected>>,
}

/// The last call's result, then the objects that the call can reach, each with its observers.
pub fn views(runner: &mut Runner, case: &Case) -> Vec<View> {
    let catalog = runner.catalog;
    let access = Access::from_package_of(runner.vm.program, catalog.subject);
    let last = case.len() - 1;
    let mut objects = IndexSet::from([last]);
    let mut next = 0;
    while let Some(&step) = objects.get_index(next) {
        next += 1;
        if !case.invokable(catalog, step).is_stub() {
            objects.extend(case.steps[step].results());
        }
    }
    let mut views = Vec::new();
    // Of a path there is nothing to say but what lies there.
    objects
        .retain(|&it| !case.is_mock(catalog, it) && case.invokable(catalog, it).file().is_none());
    for step in objects.into_iter().take(MAX_OBJECTS) {
        let Some(ty) = case.result_type(catalog, step).map(|ty| catalog.ty(ty)) else {
            continue;
        };
        if (case.invokable(catalog, step).is_stub() && ty.class != catalog.subject)
            || !program::generics::is_reifiable(&ty.ty)
                && step != last
                && matches!(ty.ty, Type::Array(_))
        {
            continue;
        }
        let observers = ty.observers(access).iter().take(MAX_OBSERVERS).cloned();
        let ways = std::iter::once(None).chain(observers.map(Some));
        views.extend(ways.map(|via| View { step, via }));
    }
    views.extend(call_views(runner, case).take(MAX_CALL_VIEWS));
    let of_files = files::observers(runner, case).into_iter();
    views.extend(of_files.map(|(step, via)| View {
        step,
        via: Some(via),
    }));
    views
}

/// The calls that a test could verify, on the collaborators in its suite's fields and on its own.
fn call_views(runner: &Runner, case: &Case) -> impl Iterator<Item = View> {
    let catalog = runner.catalog;
    let access = Access::from_package_of(runner.vm.program, catalog.subject);
    let action = |step: usize| &case.invokable(catalog, step).action;
    let wired = (0..case.len()).find(|&it| matches!(action(it), Action::Wired(_)));
    let collaborators =
        (wired.zip(catalog.wiring.as_ref()).into_iter()).flat_map(|(step, wiring)| {
            let types = wiring.collaborators.iter().map(|it| it.ty).enumerate();
            types.map(move |(at, ty)| (step, Some(at), ty))
        });
    let own = (0..case.len()).filter(move |&it| matches!(action(it), Action::Mock(_)));
    let own = own.filter_map(|step| Some((step, None, case.result_type(catalog, step)?)));
    collaborators
        .chain(own)
        .flat_map(move |(step, collaborator, ty)| {
            catalog
                .ty(ty)
                .observers(access)
                .iter()
                .map(move |observer| {
                    let mut via = observer.clone();
                    if let Probe::Calls(of, _) = &mut via.probe {
                        *of = collaborator;
                    }
                    let via = Some(via);
                    View { step, via }
                })
        })
}

/// Returns `None` if the case does not get to the end of its last call.
pub fn look(runner: &mut Runner, case: &Case, views: &[View], allowance: u64) -> Option<Sight> {
    let before = look_after(runner, &case.prefix(case.len() - 1), views, allowance)?.1;
    let (throws, after) = look_after(runner, case, views, allowance)?;
    Some(Sight {
        throws,
        before,
        after,
    })
}

pub fn look_after(
    runner: &mut Runner,
    case: &Case,
    views: &[View],
    allowance: u64,
) -> Option<(Option<ClassId>, Vec<Option<Expected>>)> {
    let allowances = (allowance, OBSERVER_STEPS.min(allowance));
    visit_views(runner, case, views, allowances, |reader, view| {
        reader.look(view)
    })
}

/// For a wary runner: which views do no harm, unless the case itself may.
pub fn harmless_views(runner: &mut Runner, case: &Case, views: &[View]) -> Option<Vec<bool>> {
    let visit = |reader: &mut ViewReader, view: &View| reader.is_harmless(view).then_some(());
    let (_, harmless) = visit_views(runner, case, views, (u64::MAX, u64::MAX), visit)?;
    Some(harmless.iter().map(Option::is_some).collect())
}

/// Runs a case, and visits each view from the state that the case leaves.
fn visit_views<T>(
    runner: &mut Runner,
    case: &Case,
    views: &[View],
    (step_allowance, view_allowance): (u64, u64),
    visit: impl Fn(&mut ViewReader, &View) -> Option<T>,
) -> Option<(Option<ClassId>, Vec<Option<T>>)> {
    let throws = match runner.run_within(case, Mode::Concrete, step_allowance) {
        End::Returned => None,
        End::Threw(exception, _) if runner.executed().len() == case.len() => {
            Some(runner.vm.heap.class_of(exception))
        }
        _ => return None,
    };
    let seen = views.iter().map(|view| {
        if view.step + usize::from(throws.is_some()) >= case.len() {
            return Some(None);
        }
        runner.aside(view_allowance, |runner| {
            visit(&mut ViewReader { runner, case }, view)
        })
    });
    Some((throws, seen.collect::<Option<_>>()?))
}

struct ViewReader<'a, 'p> {
    runner: &'a mut Runner<'p>,
    case: &'a Case,
}

impl ViewReader<'_, '_> {
    fn look(&mut self, view: &View) -> Option<Expected> {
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

    fn is_harmless(&mut self, view: &View) -> bool {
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
