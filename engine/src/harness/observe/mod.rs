//! Looks at what a case leaves behind, as a test could.

mod reader;

use indexmap::IndexSet;
use program::{ClassId, FieldId, Type};
use sjvm::{Ref, Value, Vm};
use solver::Primitive;

use super::case::Case;
use super::files::{self, Contents};
use super::runner::{End, Mode, Runner};
use crate::catalog::access::Access;
use crate::catalog::{Action, Observer, Probe};
use reader::ViewReader;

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
