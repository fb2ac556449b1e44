//! Adds a call to a case, together with whatever builds its arguments.

use fastrand::Rng;
use program::analysis::constants::Constants;
use smallvec::SmallVec;

use crate::catalog::files::FileKind;
use crate::catalog::{Action, Catalog, Invokable, InvokableId, Parameter, Reply, Role, TypeId};
use crate::harness::Subject;
use crate::harness::case::{Arg, Case, Step};
use crate::harness::values::{Values, from_integer};

/// How many levels of calls may go into building one argument.
pub const MAX_NESTING: u8 = 7;
/// No call is added to a case this long.
pub const MAX_STEPS: usize = 160;

pub struct Composer<'a> {
    pub catalog: &'a Catalog,
    constants: &'a Constants,
    pub rng: Rng,
}

impl<'a> Composer<'a> {
    pub fn new(subject: &'a Subject, seed: u64) -> Self {
        Self {
            catalog: &subject.catalog,
            constants: &subject.constants,
            rng: Rng::with_seed(seed),
        }
    }

    pub fn values(&mut self) -> Values<'_> {
        Values {
            constants: self.constants,
            rng: &mut self.rng,
        }
    }

    pub fn percent(&mut self, chance: u8) -> bool {
        self.rng.u8(..100) < chance
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.rng.usize(..items.len().max(1))).copied()
    }

    /// Inserts a call at `*at`, and moves that past it. Returns the call's position, or `None` if
    /// it has no receiver.
    pub fn call(
        &mut self,
        case: &mut Case,
        at: &mut usize,
        call: InvokableId,
        receiver: Option<usize>,
        nesting: u8,
    ) -> Option<usize> {
        let invokable = self.catalog.invokable(call);
        let count = match invokable.action {
            Action::NewArray => [0, 1, 1, 1, 2, 2, 2, 3, 3, 4, 5, 8][self.rng.usize(..12)],
            _ => invokable.parameters.len(),
        };
        let mut args: SmallVec<_> = self.example_bytes(invokable).unwrap_or_default();
        let count = if args.is_empty() { count } else { 0 };
        for position in 0..count {
            args.push(match receiver {
                Some(receiver) if position == 0 && invokable.has_receiver => Arg::Result(receiver),
                _ => self.argument_of(case, at, call, position, nesting)?,
            });
        }
        (case.len() < MAX_STEPS).then_some(())?;
        case.insert(*at, Step { call, args });
        *at += 1;
        Some(*at - 1)
    }

    /// Sometimes an array of bytes spells a text in a format that the class parses.
    fn example_bytes<Args: FromIterator<Arg>>(&mut self, invokable: &Invokable) -> Option<Args> {
        (invokable.action == Action::NewArray).then_some(())?;
        let element = self.catalog.ty(invokable.parameter(0).ty).ty.primitive();
        let byte = element.filter(|&it| it == solver::Primitive::Byte)?;
        let text = self.values().own_example(&[])?.into_iter();
        Some(
            text.map(|it| Arg::Number(byte, from_integer(byte, it.into())))
                .collect(),
        )
    }

    /// A value for one parameter of a call that will stand at `*at`.
    pub fn argument_of(
        &mut self,
        case: &mut Case,
        at: &mut usize,
        call: InvokableId,
        position: usize,
        nesting: u8,
    ) -> Option<Arg> {
        let catalog = self.catalog;
        let invokable = catalog.invokable(call);
        let parameter = invokable.parameter(position);
        match &invokable.action {
            _ if position == 0 && invokable.has_receiver => {
                let can_receive = |case: &Case, step: usize| {
                    case.is_mock(catalog, step) == invokable.stubbing().is_some()
                };
                let existing = (self.existing(case, *at, parameter.ty))
                    .filter(|&it| can_receive(case, it) && self.percent(85));
                let receiver =
                    existing.or_else(|| self.made(case, at, parameter.ty, nesting, false));
                receiver
                    .filter(|&it| can_receive(case, it))
                    .map(Arg::Result)
            }
            // Keys are taken from the calls that a run has made.
            _ if invokable.is_key(position) => Some(Arg::Null),
            Action::Stubbing(it) if it.reply == Reply::Sequence => {
                let array = self.catalog.array_maker(parameter.ty)?;
                self.call(case, at, array, None, nesting.saturating_sub(1))
                    .map(Arg::Result)
            }
            Action::Stub(stub) if let Some(method) = invokable.answerer(position) => {
                let answers = method.result.is_some() && self.rng.usize(..stub.methods.len()) < 3;
                let array = (self.catalog.array_maker(parameter.ty))
                    .filter(|_| answers || self.percent(15));
                let made =
                    array.and_then(|it| self.call(case, at, it, None, nesting.saturating_sub(1)));
                Some(made.map_or(Arg::Null, Arg::Result))
            }
            Action::File(_) if position == 0 => Some(Arg::Text(self.values().file_name().into())),
            Action::File(it) if it.kind == FileKind::Text => {
                Some(Arg::Text(self.values().file_text().into()))
            }
            _ if let Some(path) = self.path_text(case, at, parameter) => Some(Arg::Result(path)),
            _ => Some(self.argument(case, at, parameter, nesting)),
        }
    }

    /// Sometimes, the text of a path in the test's folder.
    fn path_text(
        &mut self,
        case: &mut Case,
        at: &mut usize,
        parameter: &Parameter,
    ) -> Option<usize> {
        let chance = self.catalog.path_chance(parameter);
        (chance > 0 && self.percent(chance)).then_some(())?;
        let call = self.pick(&self.catalog.files.texts())?;
        self.call(case, at, call, None, 2)
    }

    fn argument(
        &mut self,
        case: &mut Case,
        at: &mut usize,
        parameter: &Parameter,
        nesting: u8,
    ) -> Arg {
        let ty = self
            .pick(&parameter.hints)
            .filter(|_| self.percent(55))
            .unwrap_or(parameter.ty);
        let info = self.catalog.ty(ty);
        let is_primitive = matches!(info.ty, program::Type::Primitive(_));
        if !is_primitive && self.percent(if nesting == MAX_NESTING { 6 } else { 3 }) {
            return Arg::Null;
        }
        if !parameter.examples.is_empty() && self.percent(80) {
            return Arg::Text(self.values().example(parameter.examples, &[]).into());
        }
        if info.is_value || (!info.literals.is_empty() && self.percent(80)) {
            let choices =
                [1, 1, 1, 1, 2, 2, 2, usize::MAX][self.rng.usize(..8)].min(info.literals.len());
            return self
                .pick(&info.literals[..choices])
                .map_or(Arg::Null, |it| self.values().literal(it, case));
        }
        let existing = self.existing(case, *at, ty);
        (existing.filter(|_| self.percent(45)))
            .or_else(|| self.fresh(case, at, ty, nesting))
            .or(existing)
            .map_or(Arg::Null, Arg::Result)
    }

    /// One of the results before `at` that fit, the later ones more often.
    pub fn existing(&mut self, case: &Case, at: usize, ty: TypeId) -> Option<usize> {
        let fits = |&step: &usize| {
            case.result_type(self.catalog, step)
                .is_some_and(|it| self.catalog.fits(it, ty))
        };
        let fitting: SmallVec<[usize; 16]> = (0..at).filter(fits).collect();
        self.pick(&fitting)
            .max(self.pick(&fitting).filter(|_| self.percent(30)))
    }

    /// Makes a new object of a type, and sometimes fills it.
    pub fn fresh(
        &mut self,
        case: &mut Case,
        at: &mut usize,
        ty: TypeId,
        nesting: u8,
    ) -> Option<usize> {
        self.made(case, at, ty, nesting, true)
    }

    /// Often, a new mock for an argument, or the suite's instance under test for a receiver.
    fn double(&mut self, ty: TypeId, may_mock: bool) -> Option<InvokableId> {
        let catalog = self.catalog;
        catalog.mockito?;
        let first = catalog.ty(ty).producers.first().copied();
        let double = match may_mock {
            true => catalog.mock_for(ty),
            false => first.filter(|&it| catalog.invokable(it).action == Action::Wired(None)),
        };
        double.filter(|_| self.percent(if may_mock { 50 } else { 75 }))
    }

    fn made(
        &mut self,
        case: &mut Case,
        at: &mut usize,
        ty: TypeId,
        nesting: u8,
        may_mock: bool,
    ) -> Option<usize> {
        if let Some(double) = self.double(ty, may_mock) {
            return self.call(case, at, double, None, 0);
        }
        let catalog = self.catalog;
        let producers = &catalog.ty(ty).producers;
        let cost = |id: &InvokableId| catalog.invokable(*id).cost;
        // Each level of cost is half as likely as the one before, however many producers it has.
        let mut limit = cost(producers.first()?);
        while limit < nesting && self.rng.bool() {
            limit += 1;
        }
        let affordable =
            &producers[..producers.partition_point(|it| cost(it) <= limit.min(nesting))];
        let mut producer = self.pick(affordable)?;
        if catalog.invokable(producer).has_receiver && self.rng.bool() {
            producer = self.pick(affordable)?.min(producer);
        }
        let made = self.call(case, at, producer, None, nesting - 1)?;
        let methods = &catalog.ty(catalog.invokable(producer).result?).methods;
        // A mock is stubbed once a run has shown what it is asked.
        while nesting > 2 && catalog.mock_of(producer).is_none() && self.percent(50) {
            let Some(method) = self
                .pick(methods)
                .filter(|&it| catalog.invokable(it).role == Role::Support)
            else {
                break;
            };
            self.call(case, at, method, Some(made), nesting - 2);
        }
        Some(made)
    }
}
