//! Gives a test the objects that a person would: simple ones, no null without need, none in two roles.

use engine::catalog::{Action, Catalog, InvokableId, Parameter, Role, TypeId};
use engine::harness::Subject;
use engine::harness::case::{Arg, Case, Step};
use itertools::Itertools;
use program::is_listed;

use super::{Shrinker, natural};

/// How many ways to make an object are tried.
pub const MAX_PRODUCERS: usize = 4;
/// An object that is made only to avoid a null takes no more levels of others than this.
const MAX_COST: u8 = 2;
/// An argument that is made of more objects than this is worth a try from scratch.
const MAX_PARTS: usize = 4;
/// An enumeration takes a list, which takes an array.
const FILLED_DEPTH: usize = 3;
const IN_MEMORY: &str = "java/io/ByteArrayInputStream java/io/ByteArrayOutputStream java/io/StringReader java/io/StringWriter";

/// Any implementation of an interface would be a stranger in the test, so that is mocked.
fn preferred(subject: &Subject, ty: TypeId) -> Option<InvokableId> {
    let (program, catalog) = (subject.program, &subject.catalog);
    let class = program.class(catalog.ty(ty).class);
    let is_open = class.flags.is_abstract() || class.flags.is_interface();
    let mut producers = catalog.ty(ty).producers.iter().copied();
    let has_values = |&it: &InvokableId| {
        (catalog.invokable(it).method()).is_some_and(|it| natural::has_values(program, it))
    };
    let is_lambda = |&it: &InvokableId| matches!(&catalog.invokable(it).action, Action::Stub(it) if it.is_functional);
    catalog
        .mock_for(ty)
        .filter(|_| is_open)
        .or_else(|| producers.clone().find(has_values).filter(|_| !is_open))
        .or_else(|| {
            producers
                .find(is_lambda)
                .filter(|_| class.package() == "java/util/function")
        })
}

/// The ways to make an object out of nothing, the best first.
fn makers(subject: &Subject, ty: TypeId, cost: u8) -> impl Iterator<Item = InvokableId> {
    let catalog = &subject.catalog;
    let is_simple = move |&it: &InvokableId| {
        let invokable = catalog.invokable(it);
        let is_plain = match invokable.action {
            Action::Call { .. } => {
                invokable.role == Role::Support || catalog.ty(ty).class == catalog.subject
            }
            Action::Stub(ref stub) => stub.is_functional,
            Action::Load(_) | Action::NewArray | Action::ClassLiteral(_) => true,
            _ => false,
        };
        is_plain && invokable.cost <= cost && !invokable.has_receiver
    };
    let real = catalog.ty(ty).producers.iter().copied().filter(is_simple);
    let (cheap, dear): (Vec<_>, Vec<_>) = real
        .take(MAX_PRODUCERS)
        .partition(|&it| catalog.invokable(it).cost == 1);
    let is_in_memory = |&it: &InvokableId| {
        let made = catalog
            .invokable(it)
            .result
            .and_then(|it| catalog.ty(it).ty.class_name());
        made.is_some_and(|it| is_listed(IN_MEMORY, it)) && catalog.invokable(it).method().is_some()
    };
    let is_stream = subject.program.class(catalog.ty(ty).class).package() == "java/io";
    (preferred(subject, ty)
        .into_iter()
        .chain(
            catalog
                .ty(ty)
                .producers
                .iter()
                .copied()
                .find(is_in_memory)
                .filter(|_| is_stream),
        )
        .chain(cheap)
        .chain(catalog.mock_for(ty))
        .chain(dear))
    .unique()
}

/// The way to make one of the JDK's collections, or an optional, with something in it.
pub fn filling(subject: &Subject, ty: TypeId) -> Option<InvokableId> {
    let (program, catalog) = (subject.program, &subject.catalog);
    let method = |it: InvokableId| {
        let method = catalog
            .invokable(it)
            .method()
            .filter(|&it| program.declaring_class(it).package() == "java/util");
        method.map(|it| program.method(it))
    };
    let lists = |&it: &_| {
        method(it).is_some_and(|it| is_listed("asList singletonMap enumeration of", &it.name))
    };
    let copies = |&it: &_| {
        method(it)
            .is_some_and(|it| it.is_constructor() && it.descriptor == "(Ljava/util/Collection;)V")
    };
    let class = program.class(catalog.ty(ty).class);
    (class.package() == "java/util" || class.name == "java/lang/Iterable").then_some(())?;
    let producers = || catalog.ty(ty).producers.iter().copied();
    producers().find(lists).or_else(|| producers().find(copies))
}

/// Inserts a call with natural arguments at `*at`, which moves past all that this adds. Collections
/// get an element down to `depth`.
fn make(
    subject: &Subject,
    case: &mut Case,
    at: &mut usize,
    call: InvokableId,
    depth: usize,
) -> Arg {
    let (catalog, invokable) = (&subject.catalog, subject.catalog.invokable(call));
    let parameters =
        (invokable.parameters.iter()).filter(|_| invokable.action != Action::NewArray || depth > 0);
    let argument = |(position, it): (usize, &Parameter)| match Arg::plain_for(catalog, it.ty) {
        _ if invokable.answerer(position).is_some() => Arg::Null,
        Arg::Null => {
            let is_simpler =
                |&it: &InvokableId| depth > 0 || catalog.invokable(it).cost < invokable.cost;
            let filled = filling(subject, it.ty).filter(|_| depth > 0);
            match filled.or_else(|| makers(subject, it.ty, MAX_COST).find(is_simpler)) {
                Some(maker) => make(subject, case, at, maker, depth.saturating_sub(1)),
                None => Arg::Null,
            }
        }
        plain => plain,
    };
    let args = parameters.enumerate().map(argument).collect();
    case.insert(*at, Step { call, args });
    natural::fill(subject, case, *at);
    *at += 1;
    Arg::Result(*at - 1)
}

/// Inserts the simplest way to make an object of a type that is not blank at `*at`.
pub fn simplest(subject: &Subject, case: &mut Case, at: &mut usize, ty: TypeId) -> Option<Arg> {
    let is_array = |&it: &InvokableId| subject.catalog.invokable(it).action == Action::NewArray;
    let filled = filling(subject, ty).or(makers(subject, ty, MAX_COST).next().filter(is_array));
    let call = filled.or_else(|| makers(subject, ty, MAX_COST).next())?;
    Some(make(
        subject,
        case,
        at,
        call,
        if filled.is_some() { FILLED_DEPTH } else { 0 },
    ))
}

/// Has the users of a step take the one after it, if all can.
fn supersede(catalog: &Catalog, case: &mut Case, step: usize) {
    case.redirect(catalog, step, step + 1);
    match case.is_used(step) {
        true => case.remove_with_users(step + 1),
        false => drop(case.remove(step)),
    }
}

impl Shrinker<'_, '_> {
    /// Tries, for each object, an earlier one or a simpler way to make it.
    pub(super) fn simplify_producers(&mut self) {
        self.for_each_argument(|this, step, position| _ = this.pass_text_itself(step, position));
        let (subject, catalog) = (self.subject, self.catalog);
        for step in (0..self.case().len() - 1).rev() {
            // Each change may drop earlier steps.
            if step + 1 >= self.case().len() {
                continue;
            }
            // A fluent call returns its receiver, which needs no second name.
            self.attempt(|case| case.bypass(catalog, step));
            self.unwrap_copy(step);
            if step + 1 >= self.case().len() {
                continue;
            }
            if self.mock_whole(step).is_some() {
                continue;
            }
            self.widen_mock(step);
            let Some(wanted) = self.case().wanted_type(catalog, step) else {
                continue;
            };
            if self.case().invokable(catalog, step).action == Action::NewArray
                && let Some(call) = catalog.array_maker(wanted)
                && let element = catalog.invokable(call).parameter(0).ty
                && (self.case().steps[step].args.iter())
                    .all(|it| self.case().fits(catalog, it, element))
            {
                self.attempt(|case| case.steps[step].call = call);
            }
            let old = self.case().steps[step].call;
            self.use_shorter_overload(step);
            let Some(old) = self
                .case()
                .steps
                .get(step)
                .map(|it| it.call)
                .filter(|&it| it == old)
            else {
                continue;
            };
            let is_field = matches!(catalog.invokable(old).action, Action::Wired(_));
            let best = preferred(subject, wanted).filter(|_| !is_field);
            if best == Some(old) || (best.is_some() && catalog.mock_of(old).is_some()) {
                continue;
            }
            let producers =
                (catalog.ty(wanted).producers.iter().copied()).take_while(|&it| it != old);
            let cheap = producers
                .filter(|&it| catalog.invokable(it).cost == 1 && catalog.mock_of(it).is_none());
            for call in best.into_iter().chain(cheap.take(MAX_PRODUCERS)) {
                if [true, false]
                    .into_iter()
                    .any(|is_natural| self.replace_producer(step, call, is_natural))
                {
                    break;
                }
            }
        }
    }

    /// A copy or a wrapper is needless where the original would do.
    fn unwrap_copy(&mut self, step: usize) {
        let catalog = self.catalog;
        if let Some(&[Arg::Result(original)]) = self.case().steps.get(step).map(|it| &it.args[..]) {
            self.attempt(|case| case.redirect(catalog, step, original));
        }
    }

    pub(super) fn unwrap_streams(&mut self) {
        for step in (0..self.case().len() - 1).rev() {
            let ty =
                (step < self.case().len()).then(|| self.case().result_type(self.catalog, step));
            if ty.flatten().is_some_and(|it| {
                self.subject
                    .program
                    .class(self.catalog.ty(it).class)
                    .package()
                    == "java/io"
            }) {
                self.unwrap_copy(step);
            }
        }
    }

    /// Makes objects in another way than a test that had to go.
    pub(super) fn replace_suspects(&mut self) {
        let catalog = self.catalog;
        for step in (0..self.case().len() - 1).rev() {
            let is_suspect = step + 1 < self.case().len()
                && self.banned.is_suspect(self.case().steps[step].call);
            if let Some(wanted) = is_suspect
                .then(|| self.case().wanted_type(catalog, step))
                .flatten()
            {
                let producers = catalog.ty(wanted).producers.iter().copied();
                let others = producers
                    .filter(|&it| catalog.invokable(it).cost == 1 && !self.banned.is_suspect(it));
                others
                    .collect_vec()
                    .into_iter()
                    .any(|it| self.replace_producer(step, it, false));
            }
        }
    }

    fn replace_producer(&mut self, step: usize, call: InvokableId, is_natural: bool) -> bool {
        let (subject, catalog) = (self.subject, self.catalog);
        let (invokable, old) = (catalog.invokable(call), self.case().steps[step].clone());
        let plain = |it: &Parameter| Arg::plain_for(catalog, it.ty);
        let args = match invokable.action {
            Action::NewArray => Default::default(),
            // Another kind of file keeps the name.
            Action::File(_) if catalog.invokable(old.call).file().is_some() => {
                let name = old.args.iter().take(1).cloned();
                let all = name.chain(invokable.parameters.iter().skip(1).map(plain));
                all.take(invokable.parameters.len()).collect()
            }
            _ => invokable.parameters.iter().map(plain).collect(),
        };
        let has_values = invokable.method().is_some() && !invokable.parameters.is_empty();
        let before = self.case().clone();
        (has_values || !is_natural)
            && self.attempt(|case| {
                case.insert(step + 1, Step { call, args });
                if is_natural {
                    natural::fill(subject, case, step + 1);
                }
                supersede(catalog, case, step);
            })
            && *self.case() != before
    }

    /// Counts steps from the end, where the changes of these passes leave their numbers alone.
    pub(super) fn for_each_argument(&mut self, mut change: impl FnMut(&mut Self, usize, usize)) {
        let mut from_end = 1;
        while from_end <= self.case().len() {
            let count = self.case().steps[self.case().len() - from_end].args.len();
            for position in 0..count {
                let step = self.case().len().checked_sub(from_end);
                if let Some(step) = step.filter(|&it| position < self.case().steps[it].args.len()) {
                    change(self, step, position);
                }
            }
            from_end += 1;
        }
    }

    /// Passes a new object in one place.
    pub(super) fn pass_new(&mut self, step: usize, position: usize, also_later: bool) -> bool {
        let (subject, old) = (self.subject, self.case().steps[step].args[position].clone());
        let ty = self
            .case()
            .invokable(self.catalog, step)
            .parameter(position)
            .ty;
        let catalog = self.catalog;
        let is_wrapper = |call: &InvokableId| {
            catalog
                .invokable(*call)
                .parameters
                .iter()
                .any(|it| it.ty == ty)
        };
        // One around a null would only move that, and be wrapped again without end.
        let mut makers = makers(subject, ty, MAX_COST)
            .filter(|it| !is_wrapper(it))
            .take(MAX_PRODUCERS);
        makers.any(|call| {
            self.attempt(|case| {
                let mut at = step;
                let new = make(subject, case, &mut at, call, 0);
                case.steps[at].args[position] = new.clone();
                for later in case.steps[at + 1..].iter_mut().filter(|_| also_later) {
                    let invokable = catalog.invokable(later.call);
                    let args = later
                        .args
                        .iter_mut()
                        .enumerate()
                        .skip(invokable.has_receiver.into());
                    let same = args.filter(|it| *it.1 == old && invokable.parameter(it.0).ty == ty);
                    same.for_each(|it| *it.1 = new.clone());
                }
            })
        })
    }

    /// A long case may spend most of its steps on an argument for which any object would do.
    pub(super) fn pass_plain_arguments(&mut self) {
        let invokable = self.case().invokable(self.catalog, self.case().len() - 1);
        for position in usize::from(invokable.has_receiver)..invokable.parameters.len() {
            let last = self.case().len() - 1;
            let argument = self.case().steps[last]
                .args
                .get(position)
                .and_then(Arg::result);
            if argument.is_some_and(|it| self.case().parts_of(it).len() > MAX_PARTS) {
                self.pass_new(last, position, false);
            }
        }
    }

    pub(super) fn fill_nulls(&mut self) {
        self.for_each_argument(|this, step, position| {
            let invokable = this.case().invokable(this.catalog, step);
            let is_value = invokable.answerer(position).is_none() && !invokable.is_key(position);
            if this.case().steps[step].args[position] == Arg::Null && is_value {
                this.pass_new(step, position, false);
            }
        });
        let (subject, catalog) = (self.subject, self.catalog);
        for step in 0..self.case().len() {
            let Some(Step { call, .. }) =
                self.case().steps.get(step).filter(|it| it.args.is_empty())
            else {
                continue;
            };
            let invokable = catalog.invokable(*call);
            if invokable.action == Action::NewArray
                && let element @ (Arg::Number(..) | Arg::Boxed(..) | Arg::Text(_)) =
                    Arg::plain_for(catalog, invokable.parameter(0).ty)
            {
                self.attempt(|case| {
                    case.steps[step].args.push(element);
                    natural::fill(subject, case, step);
                });
            }
        }
    }
}
