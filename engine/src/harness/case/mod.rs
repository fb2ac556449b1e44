//! A test as the search sees it: calls, and the values that they take.

mod doubles;

use std::sync::Arc;

use program::{Program, generics};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use solver::Primitive;

use crate::catalog::{Action, Catalog, Invokable, InvokableId, Literal, Role, TypeId};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Case {
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Step<Call = InvokableId> {
    pub call: Call,
    pub args: SmallVec<[Arg; 3]>,
}

/// Numbers are bits as the solver crate encodes them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Arg {
    Null,
    /// What an earlier step returned.
    Result(usize),
    Number(Primitive, u64),
    Boxed(Primitive, u64),
    Text(Arc<[u16]>),
}

pub fn plainest(ty: Primitive) -> u64 {
    if ty == Primitive::Char { 'a'.into() } else { 0 }
}

impl Arg {
    /// The plainest value of a kind of literal.
    pub fn plain(literal: Literal) -> Self {
        match literal {
            Literal::Number(ty) => Self::Number(ty, plainest(ty)),
            Literal::Boxed(ty) => Self::Boxed(ty, plainest(ty)),
            Literal::Text => Self::Text(Arc::new([])),
        }
    }

    /// The plainest value of a type that takes no call to make.
    pub fn plain_for(catalog: &Catalog, ty: TypeId) -> Self {
        catalog
            .ty(ty)
            .literals
            .first()
            .map_or(Self::Null, |&literal| Self::plain(literal))
    }

    pub fn result(&self) -> Option<usize> {
        match self {
            Self::Result(step) => Some(*step),
            _ => None,
        }
    }

    pub fn number_mut(&mut self) -> Option<(Primitive, &mut u64)> {
        match self {
            Self::Number(ty, bits) | Self::Boxed(ty, bits) => Some((*ty, bits)),
            _ => None,
        }
    }

    /// How much it takes a reader to take the value in.
    pub fn weight(&self) -> u32 {
        match *self {
            Self::Result(_) => 0,
            // A real value says more about the code than a null does.
            Self::Null => 6,
            Self::Text(ref text) => 1 + text.len() as u32,
            Self::Number(ty, bits) | Self::Boxed(ty, bits) => match ty {
                Primitive::Char => u32::from(!(0x20..0x7F).contains(&bits)) * 2,
                Primitive::Float => (23 - (bits as u32).trailing_zeros().min(23)) / 4,
                Primitive::Double => (52 - bits.trailing_zeros().min(52)) / 8,
                _ => (64 - (bits as i64).unsigned_abs().leading_zeros()) / 4,
            },
        }
    }
}

impl Step {
    pub fn uses(&self, step: usize) -> bool {
        self.args.contains(&Arg::Result(step))
    }

    pub fn results(&self) -> impl Iterator<Item = usize> {
        self.args.iter().filter_map(Arg::result)
    }

    pub(crate) fn renumber(&mut self, new_number: impl Fn(usize) -> usize) {
        for arg in &mut self.args {
            if let Arg::Result(step) = arg {
                *step = new_number(*step);
            }
        }
    }

    pub fn weight(&self, catalog: &Catalog) -> u32 {
        let invokable = catalog.invokable(self.call);
        let call = match invokable.action {
            Action::Wired(_) => 2,
            // A real object that is simple to build comes first.
            Action::Mock(_) => 60,
            // So does a name that needs no folder.
            Action::File(it) if it.creates() => 32,
            Action::File(_) => 26,
            _ if invokable.role == Role::Target => 16,
            _ => 18,
        };
        let written = (self.args.iter().enumerate()).filter(|it| !invokable.is_key(it.0));
        call + written.map(|(_, arg)| 1 + arg.weight()).sum::<u32>()
    }

    /// The step whose result is this one's receiver.
    pub fn receiver(&self, catalog: &Catalog) -> Option<usize> {
        match self.args.first() {
            Some(&Arg::Result(step)) if catalog.invokable(self.call).has_receiver => Some(step),
            _ => None,
        }
    }
}

impl Case {
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    pub fn len(&self) -> usize {
        self.steps.len()
    }

    #[must_use]
    pub fn prefix(&self, length: usize) -> Self {
        Self {
            steps: self.steps[..length].to_vec(),
        }
    }

    #[must_use]
    pub fn with(&self, last: Step) -> Self {
        Self {
            steps: self.steps.iter().cloned().chain([last]).collect(),
        }
    }

    pub fn invokable<'c>(&self, catalog: &'c Catalog, step: usize) -> &'c Invokable {
        catalog.invokable(self.steps[step].call)
    }

    pub fn result_type(&self, catalog: &Catalog, step: usize) -> Option<TypeId> {
        self.invokable(catalog, step).result
    }

    /// Whether a step returns something other than a number, a box or a string.
    pub fn gives_object(&self, catalog: &Catalog, step: usize) -> bool {
        (self.result_type(catalog, step)).is_some_and(|it| !catalog.ty(it).is_value)
    }

    /// Whether a step makes one of the JDK's collections, or an optional, with nothing in it.
    pub fn is_made_empty(&self, program: &Program, catalog: &Catalog, step: usize) -> bool {
        let method = self.invokable(catalog, step).method();
        method.map(|it| program.method(it)).is_some_and(|it| {
            let holds = ["java/util/Collection", "java/util/Map"]
                .iter()
                .any(|name| program.extends(it.class, name));
            self.steps[step].args.is_empty()
                && program.class(it.class).package() == "java/util"
                && (it.name.starts_with("empty") || (it.is_constructor() && holds))
        })
    }

    /// Whether a value may be passed as a type.
    pub fn fits(&self, catalog: &Catalog, arg: &Arg, ty: TypeId) -> bool {
        let literals = &catalog.ty(ty).literals;
        match *arg {
            Arg::Null => !matches!(literals[..], [Literal::Number(_), ..]),
            Arg::Result(step) => self
                .result_type(catalog, step)
                .is_some_and(|it| catalog.fits(it, ty)),
            Arg::Number(primitive, _) => literals.contains(&Literal::Number(primitive)),
            Arg::Boxed(primitive, _) => literals.contains(&Literal::Boxed(primitive)),
            Arg::Text(_) => literals.contains(&Literal::Text),
        }
    }

    /// The type that the first user of a step's result asks for.
    pub fn wanted_type(&self, catalog: &Catalog, step: usize) -> Option<TypeId> {
        self.steps.iter().skip(step + 1).find_map(|user| {
            let position = user.args.iter().position(|it| *it == Arg::Result(step))?;
            Some(catalog.invokable(user.call).parameter(position).ty)
        })
    }

    pub fn args(&self) -> impl Iterator<Item = &Arg> {
        self.steps.iter().flat_map(|step| &step.args)
    }

    /// Replaces a value wherever a step from `first` on takes it.
    pub fn replace(&mut self, first: usize, old: &Arg, new: &Arg) {
        let args = self.steps[first..].iter_mut().flat_map(|it| &mut it.args);
        args.filter(|it| *it == old)
            .for_each(|it| *it = new.clone());
    }

    pub fn weight(&self, catalog: &Catalog) -> u32 {
        self.steps.iter().map(|step| step.weight(catalog)).sum()
    }

    /// The steps whose results a step needs, each after those that it takes.
    pub fn parts_of(&self, step: usize) -> Vec<usize> {
        let (mut parts, mut open) = (Vec::new(), vec![(step, false)]);
        while let Some((at, is_ready)) = open.pop() {
            match is_ready {
                _ if parts.contains(&at) => {}
                true => parts.push(at),
                false => {
                    open.push((at, true));
                    let used = self.steps[at].args.iter().rev().filter_map(Arg::result);
                    open.extend(used.map(|it| (it, false)));
                }
            }
        }
        parts.pop();
        parts
    }

    /// Whether the last step only reads a new object's field, or is neither under test nor on anything
    /// that such a call has given. No test of a mutant ends so.
    pub fn ends_aside(&self, catalog: &Catalog) -> bool {
        let last = self.len() - 1;
        let is_under_test = |it| self.invokable(catalog, it).role == Role::Target;
        let is_only_read = matches!(self.invokable(catalog, last).action, Action::Load(_))
            && (0..last).all(|it| !is_under_test(it) || !self.invokable(catalog, it).has_receiver);
        let is_near = is_under_test(last)
            || self.is_wired(catalog)
            || self.parts_of(last).into_iter().any(is_under_test);
        is_only_read || !is_near
    }

    pub fn is_used(&self, step: usize) -> bool {
        self.steps[step + 1..].iter().any(|later| later.uses(step))
    }

    pub fn insert(&mut self, at: usize, step: Step) {
        for later in &mut self.steps[at..] {
            later.renumber(|number| number + usize::from(number >= at));
        }
        self.steps.insert(at, step);
    }

    /// Inserts all the steps of another case.
    pub fn splice(&mut self, at: usize, other: &Self) {
        for (offset, step) in other.steps.iter().enumerate() {
            let mut step = step.clone();
            step.renumber(|number| number + at);
            self.insert(at + offset, step);
        }
    }

    /// Puts the steps into an order in which each still follows those whose results it takes.
    pub fn reorder(&mut self, order: &[usize]) {
        self.steps = order.iter().map(|&at| self.steps[at].clone()).collect();
        for step in &mut self.steps {
            step.renumber(|old| order.iter().position(|&it| it == old).unwrap_or(old));
        }
    }

    /// Removes a step that no other uses.
    pub fn remove(&mut self, at: usize) -> Step {
        for later in &mut self.steps[at + 1..] {
            later.renumber(|number| number - usize::from(number > at));
        }
        self.steps.remove(at)
    }

    pub fn remove_if_unused(&mut self, at: usize) {
        if !self.is_used(at) {
            self.remove(at);
        }
    }

    /// Removes a step, and the later ones that need its result.
    pub fn remove_with_users(&mut self, at: usize) {
        let mut doomed = vec![at];
        for later in at + 1..self.len() {
            if self.steps[later]
                .results()
                .any(|used| doomed.contains(&used))
            {
                doomed.push(later);
            }
        }
        for step in doomed.into_iter().rev() {
            self.remove(step);
        }
    }

    /// The same without these calls, and without all that needs their results.
    #[must_use]
    pub fn without(&self, calls: &FxHashSet<InvokableId>) -> Self {
        let mut case = self.clone();
        for at in (0..self.len())
            .rev()
            .filter(|&it| calls.contains(&self.steps[it].call))
        {
            case.remove_with_users(at);
        }
        case
    }

    /// Passes `new` wherever a later step takes the result of `old`, if its type allows that.
    pub fn redirect(&mut self, catalog: &Catalog, old: usize, new: usize) {
        let Some(result) = self.result_type(catalog, new) else {
            return;
        };
        for step in &mut self.steps[new.max(old) + 1..] {
            let invokable = catalog.invokable(step.call);
            for (position, arg) in step.args.iter_mut().enumerate() {
                if *arg == Arg::Result(old)
                    && catalog.fits(result, invokable.parameter(position).ty)
                {
                    *arg = Arg::Result(new);
                }
            }
        }
    }

    /// Repeats the step that makes an object, and the calls on it, just before step `at`. The twins share
    /// their arguments. Returns the step of the twin, and the new number of `at`.
    pub fn insert_twin(&mut self, catalog: &Catalog, object: usize, at: usize) -> (usize, usize) {
        let calls = self.steps[..at]
            .iter()
            .filter(|it| it.receiver(catalog) == Some(object));
        let mut copies = Vec::from_iter(std::iter::once(&self.steps[object]).chain(calls).cloned());
        copies[1..]
            .iter_mut()
            .for_each(|it| it.args[0] = Arg::Result(at));
        let end = at + copies.len();
        (at..)
            .zip(copies)
            .for_each(|(at, step)| self.insert(at, step));
        (at, end)
    }

    /// Passes a step's receiver in place of its result.
    pub fn bypass(&mut self, catalog: &Catalog, step: usize) {
        if let Some(receiver) = self.steps[step].receiver(catalog) {
            self.redirect(catalog, step, receiver);
        }
    }

    /// Drops the steps that only make an argument which nothing takes any more.
    pub fn drop_unused(&mut self, catalog: &Catalog) {
        self.drop_unused_before(catalog, self.len().saturating_sub(1));
    }

    /// The same among the first steps.
    pub(crate) fn drop_unused_before(&mut self, catalog: &Catalog, end: usize) {
        for at in (0..end).rev() {
            let invokable = self.invokable(catalog, at);
            let only_makes = !invokable.has_receiver
                && (invokable.role != Role::Target || self.steps[at].results().next().is_none())
                && self.gives_object(catalog, at)
                && !self.opens_scope(catalog, at);
            let names_file = invokable.file().is_some_and(|it| it.form.is_some());
            if only_makes
                || names_file
                || (invokable.stubbing().is_some() && self.stubs_in_vain(catalog, at))
            {
                self.remove_if_unused(at);
            }
        }
        // No code finds a file unless it is told of the folder.
        let is_idle = |at| self.result_type(catalog, at).is_none() && at + 1 < self.len();
        let last = self.file_steps(catalog).last();
        if let Some(last) = last.filter(|_| self.file_steps(catalog).all(is_idle)) {
            self.remove(last);
            self.drop_unused(catalog);
        }
    }

    /// Whether Java source can say this. The answers of a stub and an array of a generic type
    /// exist in source only as a list of elements, so they can be used once, and only there.
    pub fn is_printable(&self, program: &Program, catalog: &Catalog) -> bool {
        let is_array = |at: usize| self.invokable(catalog, at).action == Action::NewArray;
        let uses = |at: usize| self.args().filter(|it| it.result() == Some(at)).count();
        let is_generic_array = |at: usize| {
            is_array(at)
                && self
                    .result_type(catalog, at)
                    .is_some_and(|it| !generics::is_reifiable(&catalog.ty(it).ty))
        };
        let allows = |step: &Step, position: usize, used: usize| {
            let invokable = catalog.invokable(step.call);
            let is_own_list = || is_array(used) && uses(used) == 1;
            match &invokable.action {
                _ if invokable.lists_answers(position) => is_own_list(),
                _ if !is_generic_array(used) => true,
                Action::Call { method, .. } => {
                    program.method(*method).flags.is_varargs()
                        && position + 1 == step.args.len()
                        && is_own_list()
                }
                _ => false,
            }
        };
        // A test ends in a call, and making a mock is none.
        let is_set_up = |last: &Step| {
            let action = &catalog.invokable(last.call).action;
            matches!(
                action,
                Action::Mock(_)
                    | Action::Stubbing(_)
                    | Action::LeaveScopes
                    | Action::Wired(_)
                    | Action::File(_)
            )
        };
        !self.steps.last().is_some_and(is_set_up)
            && self.steps.iter().enumerate().all(|(at, step)| {
                let mut args = step.args.iter().enumerate();
                (!is_generic_array(at) || self.is_used(at))
                    && args.all(|(position, arg)| {
                        arg.result().is_none_or(|used| allows(step, position, used))
                    })
            })
    }
}
