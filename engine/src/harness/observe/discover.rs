//! Finds the views of a case: from the objects that its last call can reach, into what they hold.

use std::collections::VecDeque;

use indexmap::IndexSet;
use program::analysis::accessors::field_read_by;
use program::generics::{self, Generics};
use program::{Program, STRING, Type, starts_with_any};
use sjvm::{Ref, Value};

use super::reader::{COLLECTION, ENUMERATION, LIST, MAP, ViewReader};
use super::{Expected, OBSERVER_STEPS, View};
use crate::catalog::{Action, EntryKey, Observer, Probe, mocked_parameters};
use crate::harness::case::Case;
use crate::harness::files;
use crate::harness::runner::{End, Mode, Runner};

const MAX_OBJECTS: usize = 7;
const MAX_OBSERVERS: usize = 24;
const MAX_CALL_VIEWS: usize = 96;
/// Of the commands that a mock did not get.
const MAX_MISSING_CALLS: usize = 12;
/// Of those that lie beyond an object's own observers, and of the observers on the way to one.
const MAX_INNER_VIEWS: usize = 72;
const MAX_DEPTH: usize = 3;
/// Of a list, an array or a map that cannot be asserted as a whole.
const MAX_MEMBERS: usize = 3;

/// The last call's result, then the objects that the call can reach, then mocks and files. Each
/// view is followed by those that lie within it.
pub fn views(runner: &mut Runner, case: &Case) -> Vec<View> {
    let of_files = files::observers(runner, case).into_iter();
    let end = runner.run(case, Mode::Concrete);
    if runner.executed().len() < case.len() {
        return Vec::new();
    }
    let mut views = Vec::new();
    if end.throws() {
        views.extend(thrown_views(runner, case, &end));
    }
    let objects = objects(runner, case).into_iter();
    let roots = Vec::from_iter(objects.filter(|it| !end.throws() || it.step + 1 < case.len()));
    let calls = call_views(runner, case);
    let mut open = VecDeque::from_iter(roots.iter().chain(&calls).cloned());
    let (mut found, mut inner) = (Vec::new(), 0);
    while let Some(view) = open.pop_front() {
        let is_root = view.via.is_empty()
            || matches!(
                view.via[..],
                [Observer {
                    probe: Probe::Calls(..),
                    ..
                }]
            );
        if is_root || inner < MAX_INNER_VIEWS {
            let within = runner.aside(OBSERVER_STEPS, |runner| {
                ViewReader::new(runner, case).within(&view)
            });
            let within = within.flatten().unwrap_or_default();
            inner += if is_root { 0 } else { within.len() };
            open.extend(
                within
                    .iter()
                    .filter(|it| may_hold_more(runner.vm.program, it))
                    .cloned(),
            );
            found.push((view, within));
        }
    }
    for root in roots.into_iter().chain(calls) {
        list(root, &mut found, &mut views);
    }
    super::members::add_changed_members(runner, case, &mut views);
    views.extend(of_files.map(|(step, via)| View::of(step).then(via)));
    views
}

fn list(view: View, found: &mut Vec<(View, Vec<View>)>, views: &mut Vec<View>) {
    let within = found
        .iter()
        .position(|it| it.0 == view)
        .map(|at| found.swap_remove(at).1);
    views.push(view);
    for view in within.unwrap_or_default() {
        list(view, found, views);
    }
}

fn may_hold_more(program: &Program, view: &View) -> bool {
    let is_step = |it: &&Observer| !matches!(it.probe, Probe::Cast(_) | Probe::Calls(..));
    let holds_value = |it: &Observer| it.result.primitive().is_some() || it.result.is_class(STRING);
    view.via.iter().filter(is_step).count() < MAX_DEPTH
        && view
            .via
            .last()
            .is_some_and(|it| !holds_value(it) && is_question(program, it))
}

/// Any method may be the last step of a view of an object's own. Only these lie on a longer way.
fn is_question(program: &Program, observer: &Observer) -> bool {
    let Probe::Method(method) = observer.probe else {
        return observer.probe != Probe::Rest;
    };
    starts_with_any("get is has size build keySet values", &observer.name)
        || field_read_by(program, method).is_some()
}

/// The last call's result, what the call is given, and then whatever else the test has made.
fn objects(runner: &Runner, case: &Case) -> Vec<View> {
    let (catalog, last) = (runner.catalog, case.len() - 1);
    let mut steps = IndexSet::from([last]);
    let mut next = 0;
    while let Some(&step) = steps.get_index(next) {
        next += 1;
        if !case.invokable(catalog, step).is_stub() {
            steps.extend(case.steps[step].results());
        }
    }
    // A mock may hand these out, and a setter or a collection may have taken them.
    steps.extend(
        (0..last)
            .rev()
            .filter(|&it| case.is_used(it) && case.gives_object(catalog, it)),
    );
    let is_worth_a_look = |&step: &usize| {
        let (invokable, ty) = (
            case.invokable(catalog, step),
            case.result_type(catalog, step),
        );
        // Of a path there is nothing to say but what lies there.
        ty.map(|ty| catalog.ty(ty)).is_some_and(|ty| {
            let is_unwritable = matches!(ty.ty, Type::Array(_)) && !generics::is_reifiable(&ty.ty);
            let is_constant = matches!(invokable.action, Action::ClassLiteral(_));
            ty.mock.is_none()
                && invokable.file().is_none()
                && (!invokable.is_stub() || ty.class == catalog.subject)
                && (step == last
                    || !(is_unwritable || is_constant || is_answers(runner, case, step)))
        })
    };
    let steps = steps.into_iter().filter(is_worth_a_look);
    steps.take(MAX_OBJECTS).map(View::of).collect()
}

/// Source has the answers of a stub, and the elements of a list, only as a list of values.
fn is_answers(runner: &Runner, case: &Case, array: usize) -> bool {
    case.steps.iter().any(|step| {
        let invokable = runner.catalog.invokable(step.call);
        let mut args = step.args.iter().enumerate();
        let lists = invokable
            .method()
            .is_some_and(|it| runner.vm.program.method(it).name == "asList");
        args.any(|(at, it)| it.result() == Some(array) && (lists || invokable.lists_answers(at)))
    })
}

/// The message and the cause of an exception, unless the JDK has chosen them. Or else the exception
/// itself, if the test has made it.
fn thrown_views(runner: &Runner, case: &Case, end: &End) -> Vec<View> {
    let (program, &End::Threw(exception, site)) = (runner.vm.program, end) else {
        return Vec::new();
    };
    let is_worded = site.is_some_and(|it| {
        program.declaring_class(it.method).is_on_class_path()
            || program.method(it.method).name == "requireNonNull"
    });
    let ty = Type::class("java/lang/Throwable");
    let thrown =
        View::of(case.len() - 1).then(Observer::new(Probe::Thrown, "exception", ty.clone()));
    if (runner.executed().iter()).any(|it| it.result == exception.into()) {
        return vec![thrown];
    }
    let getters = [
        ("getMessage", Type::class(STRING)),
        ("getCause", ty.clone()),
    ];
    let view = |(name, result): (&str, Type)| {
        let method = program.method_named(
            ty.class_name()?,
            name,
            &format!("(){}", result.descriptor()),
        );
        Some(thrown.then(Observer::new(Probe::Method(method.ok()?), name, result)))
    };
    getters
        .into_iter()
        .filter(|_| is_worded)
        .filter_map(view)
        .collect()
}

/// The calls that a test could verify, on the collaborators in its suite's fields and on its own:
/// those that were made, and some commands that were not.
fn call_views(runner: &mut Runner, case: &Case) -> Vec<View> {
    let (program, catalog) = (runner.vm.program, runner.catalog);
    let action = |step: usize| &case.invokable(catalog, step).action;
    let wired = (0..case.len()).find(|&it| matches!(action(it), Action::Wired(_)));
    let collaborators =
        (wired.zip(catalog.wiring.as_ref()).into_iter()).flat_map(|(step, wiring)| {
            let types = wiring.collaborators.iter().map(|it| it.ty).enumerate();
            types.map(move |(at, ty)| (step, Some(at), ty))
        });
    let own = (0..case.len()).filter(move |&it| matches!(action(it), Action::Mock(_)));
    let own = own.filter_map(|step| Some((step, None, case.result_type(catalog, step)?)));
    let (reader, mut made, mut missing) = (ViewReader::new(runner, case), Vec::new(), Vec::new());
    for (step, collaborator, ty) in collaborators.chain(own) {
        let limit = missing.len() + MAX_MISSING_CALLS;
        missing.extend(reader.untouched_statics(step, ty));
        let known = &catalog.ty(ty).calls;
        for (at, mut via) in known
            .iter()
            .cloned()
            .chain(reader.unforeseen_commands(ty))
            .enumerate()
        {
            let Probe::Calls(_, method) = via.probe else {
                continue;
            };
            via.probe = Probe::Calls(collaborator, method);
            let view = View::of(step).then(via);
            if reader.calls_in(&view).is_some_and(|it| !it.is_empty()) {
                made.push(view);
            } else if at < known.len()
                && catalog.is_command(program, method)
                && missing.len() < limit
            {
                missing.push(view);
            }
        }
    }
    made.into_iter()
        .chain(missing)
        .take(MAX_CALL_VIEWS)
        .collect()
}

impl ViewReader<'_, '_> {
    /// The views one step further in.
    fn within(&mut self, view: &View) -> Option<Vec<View>> {
        let catalog = self.runner.catalog;
        let ty = match view.via.last() {
            Some(Observer {
                probe: Probe::Calls(..),
                ..
            }) => return self.arguments(view),
            Some(last) => &*last.result,
            None => &catalog.ty(self.case.result_type(catalog, view.step)?).ty,
        };
        let object = self
            .follow(view)
            .ok()??
            .as_object()
            .filter(|_| ty.primitive().is_none())?;
        let is_whole = self.read(view).is_none_or(|it| it.is_whole());
        (view.via.is_empty() || !is_whole).then_some(())?;
        if ty.is_class(ENUMERATION) {
            let rest = view.then(Observer::new(
                Probe::Rest,
                "",
                Type::generic(LIST, vec![generics::any()]),
            ));
            return (view.via.is_empty() && view.step + 1 == self.case.len() && !is_whole)
                .then(|| vec![rest]);
        }
        let mut observers = match is_whole {
            true => Vec::new(),
            false => self.members_of(object, ty).unwrap_or_default(),
        };
        if view.via.is_empty() {
            observers.extend(self.entries_of(view.step, ty));
        }
        // What was there before the call is only searched for what it holds.
        let is_new = !self
            .runner
            .before(self.case.len() - 1)
            .heap
            .covers(object.field(0));
        let is_handed_over =
            view.step + 1 == self.case.len() || matches!(view.probe(), Some(Probe::Calls(..)));
        let is_open = view.via.is_empty() || is_new || is_handed_over;
        let declared = catalog.observers(self.access, ty);
        let program = self.runner.vm.program;
        let is_own = matches!(
            view.via.last().map(|it| it.probe),
            None | Some(Probe::Argument(_))
        );
        let is_wanted = |it: &&Observer| {
            (is_open && (is_own || is_question(program, it))) || &*it.name == "size"
        };
        observers.splice(
            ..0,
            declared
                .iter()
                .filter(is_wanted)
                .take(MAX_OBSERVERS)
                .cloned(),
        );
        let mut views = Vec::from_iter(observers.into_iter().map(|it| view.then(it)));
        let class = self.runner.vm.heap.class_of(object);
        if let Some(class) = self.narrower(class, ty).filter(|_| !is_whole && is_new) {
            let ty = Type::class(&self.runner.vm.program.class(class).name);
            let ty = self.access.declarable(&ty);
            let own = catalog.observers(self.access, &ty);
            let own = own
                .iter()
                .filter(|it| declared.iter().all(|other| other.name != it.name));
            let cast = view.then(Observer::new(Probe::Cast(class), "", ty));
            views.extend(
                own.filter(is_wanted)
                    .take(MAX_OBSERVERS)
                    .map(|it| cast.then(it.clone())),
            );
        }
        Some(views)
    }

    /// What a captor could take from the only call.
    fn arguments(&mut self, view: &View) -> Option<Vec<View>> {
        let (Probe::Calls(_, method), Expected::Calls(calls)) = (view.probe()?, self.calls(view)?)
        else {
            return None;
        };
        let program = self.runner.vm.program;
        let (declared, [(1, pattern)]) = (program.mocked_method(method), &calls[..]) else {
            return None;
        };
        let types = mocked_parameters(Generics(program), &view.via[0].result, declared);
        let names = program.parameter_names(declared.id);
        let is_open = |&at: &usize| {
            !pattern[at].is_whole()
                && types[at].primitive().is_none()
                && self.access.ty(&types[at])
                && !Generics(program).is_raw(&types[at])
                && !declared.flags.is_varargs()
        };
        let argument = |at: usize| {
            let name = names[at].as_deref().unwrap_or_default();
            view.then(Observer::new(
                Probe::Argument(at),
                name,
                self.access.declarable(&types[at]),
            ))
        };
        Some((0..types.len()).filter(is_open).map(argument).collect())
    }

    /// The first elements of an array or a collection, or the first entries of a map.
    fn members_of(&mut self, object: Ref, ty: &Type) -> Option<Vec<Observer>> {
        let (program, access) = (self.runner.vm.program, self.access);
        let argument = |interface, at: usize| {
            let seen = Generics(program).view(ty, program.load(interface).ok()?)?;
            Some(access.declarable(seen.arguments().get(at).unwrap_or(&Type::object())))
        };
        if let Some(value) = argument(MAP, 1) {
            let keys = self.keys_of(object.into())?.into_iter().take(MAX_MEMBERS);
            let entry =
                |(name, key): (String, _)| Observer::new(Probe::Entry(key), &name, value.clone());
            return Some(keys.map(entry).collect());
        }
        let (array, element) = match ty {
            Type::Array(element) => (object, Type::clone(element)),
            _ => {
                let element = argument(COLLECTION, 0)?;
                (self.array_of(object.into())?, element)
            }
        };
        let count = self.runner.vm.heap.contents(array).len();
        let probes = match array == object || self.is_declared(ty, LIST) {
            true => Vec::from_iter((0..count.min(MAX_MEMBERS)).map(Probe::Element)),
            false => Vec::from_iter((count == 1).then_some(Probe::Only)),
        };
        Some(
            probes
                .into_iter()
                .map(|it| Observer::new(it, "", element.clone()))
                .collect(),
        )
    }

    /// Those that source can write, sorted.
    fn keys_of(&mut self, map: Value) -> Option<Vec<(String, EntryKey)>> {
        let keys = self
            .runner
            .vm
            .invoke(MAP, "keySet()Ljava/util/Set;", &[map])
            .ok()?;
        let array = self.array_of(keys)?;
        let all = self.runner.vm.heap.contents(array);
        let all = all[..all.len().min(super::MAX_ELEMENTS)].to_vec();
        let program = self.runner.vm.program;
        let key = |it| match self.describe(it, &Type::object(), 0, 2)? {
            Expected::Text(text) => Some((String::from_utf16(&text).ok()?, EntryKey::Name)),
            Expected::Boxed(ty, bits) => Some((bits.to_string(), EntryKey::Boxed(ty, bits))),
            Expected::Constant(it) => {
                Some((program.field(it).name.clone(), EntryKey::Constant(it)))
            }
            _ => None,
        };
        let mut keys = Vec::from_iter(all.into_iter().filter_map(key));
        keys.sort_by(|a, b| a.0.cmp(&b.0));
        Some(keys)
    }
}
