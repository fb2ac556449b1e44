//! Makes a case of the calls that a compiled test was seen to make.
//!
//! A call under test becomes a step, and so does all that made its arguments. What the catalog
//! cannot say is left out, so the case is only a place for the search to start from.

use std::sync::Arc;

use program::{MethodId, Shape};
use rustc_hash::FxHashMap;
use sjvm::{Ref, TestCall, Value, Vm};
use smallvec::SmallVec;

use crate::catalog::{Action, Catalog, InvokableId, Literal, Reply, Role, Stubbing, TypeId};
use crate::harness::case::{Arg, Case, Step};
use crate::harness::inputs::{MAX_ARRAY, MAX_TEXT};

const MAX_STEPS: usize = 80;
const MAX_DEPTH: usize = 8;

struct Carver<'a, 'p> {
    vm: &'a mut Vm<'p>,
    catalog: &'a Catalog,
    calls: &'a [TestCall],
    /// Whether each call has been made a step, or is being made one.
    taken: Vec<bool>,
    /// The call that is being carved. Only earlier ones can make its arguments.
    now: usize,
    made: FxHashMap<Ref, usize>,
    case: Case,
}

pub fn case(vm: &mut Vm, catalog: &Catalog, calls: &[TestCall]) -> Case {
    let mut carver = Carver {
        vm,
        catalog,
        calls,
        taken: vec![false; calls.len()],
        now: 0,
        made: FxHashMap::default(),
        case: Case::default(),
    };
    for (at, call) in calls.iter().enumerate() {
        carver.now = at;
        if !call.is_answer && carver.case.len() < MAX_STEPS {
            carver.carve(at);
        }
    }
    carver.case
}

impl Carver<'_, '_> {
    fn carve(&mut self, at: usize) -> Option<usize> {
        let (catalog, call) = (self.catalog, &self.calls[at]);
        let receiver = (call.arguments.first()).and_then(|it| self.made.get(&it.as_object()?));
        let of_receiver = receiver.and_then(|&it| self.case.result_type(catalog, it));
        let methods = of_receiver.map_or(&[][..], |it| &catalog.ty(it).methods);
        let own = (catalog.invokables.indices())
            .filter(|&it| catalog.invokable(it).role != Role::Support);
        let id = methods
            .iter()
            .copied()
            .chain(own)
            .find(|&it| self.is_call_of(it, call))?;
        let answers = self.calls[at + 1..].iter().take_while(|it| it.is_answer);
        let args = self.arguments(id, at, 0)?;
        for answer in answers {
            self.stub(answer);
        }
        Some(self.push_call(id, args, at))
    }

    fn is_call_of(&self, id: InvokableId, call: &TestCall) -> bool {
        let (program, invokable) = (self.vm.program, self.catalog.invokable(id));
        let is_same = |method: MethodId| {
            let (own, called) = (program.method(method), program.method(call.method));
            let receiver = call.arguments.first().and_then(|it| it.as_object());
            let is_override = || {
                own.takes_receiver()
                    && !own.is_constructor()
                    && (&own.name, own.parameter_descriptor())
                        == (&called.name, called.parameter_descriptor())
                    && !called.flags.is_static()
                    && receiver
                        .is_some_and(|it| self.vm.is_instance(it, own.class) && !self.is_mock(it))
            };
            (own.id == called.id
                && !(invokable.has_receiver && receiver.is_some_and(|it| self.is_mock(it))))
                || is_override()
        };
        invokable.is_callable() && invokable.method().is_some_and(is_same)
    }

    fn is_mock(&self, object: Ref) -> bool {
        self.vm
            .program
            .class(self.vm.heap.class_of(object))
            .is_mock()
    }

    /// An argument that cannot be made is the plainest of its type. A receiver has to be made.
    fn arguments(
        &mut self,
        id: InvokableId,
        at: usize,
        depth: usize,
    ) -> Option<SmallVec<[Arg; 3]>> {
        let (catalog, call) = (self.catalog, &self.calls[at]);
        let invokable = catalog.invokable(id);
        let values =
            &call.arguments[usize::from(self.vm.program.method(call.method).is_constructor())..];
        (values.len() == invokable.parameters.len() && !self.taken[at]).then_some(())?;
        self.taken[at] = true;
        let argument = |(position, &value): (usize, &Value)| {
            let ty = invokable.parameter(position).ty;
            let arg = self.argument(value, ty, depth + 1);
            match position == 0 && invokable.has_receiver {
                true => arg.filter(|it| it.result().is_some()),
                false => Some(arg.unwrap_or_else(|| Arg::plain_for(catalog, ty))),
            }
        };
        values.iter().enumerate().map(argument).collect()
    }

    fn push(&mut self, call: InvokableId, args: SmallVec<[Arg; 3]>, result: Option<Ref>) -> usize {
        let step = self.case.len();
        self.case.steps.push(Step { call, args });
        if let Some(object) = result.filter(|_| self.case.gives_object(self.catalog, step)) {
            self.made.entry(object).or_insert(step);
        }
        step
    }

    fn push_call(&mut self, id: InvokableId, args: SmallVec<[Arg; 3]>, at: usize) -> usize {
        self.push(id, args, self.result_of(&self.calls[at]))
    }

    fn result_of(&self, call: &TestCall) -> Option<Ref> {
        let method = self.vm.program.method(call.method);
        match method.is_constructor() {
            true => call.arguments[0].as_object(),
            false => call
                .result?
                .as_object()
                .filter(|_| !method.descriptor.ends_with(")V")),
        }
    }

    fn argument(&mut self, value: Value, ty: TypeId, depth: usize) -> Option<Arg> {
        let literals = &self.catalog.ty(ty).literals;
        if let Some(&Literal::Number(primitive)) = literals.first() {
            return Some(Arg::Number(primitive, value.bits));
        }
        let Some(object) = value.as_object() else {
            return Some(Arg::Null);
        };
        let arg = if let Some((primitive, number)) = self.vm.unboxed(object) {
            Arg::Boxed(primitive, number.bits)
        } else if self.vm.is_string(object) {
            let text = self.vm.string_units(object).ok();
            Arg::Text(Arc::from(text.filter(|it| it.len() <= MAX_TEXT)?))
        } else {
            let made = self.made.get(&object).copied();
            Arg::Result(made.or_else(|| self.make(object, ty, depth))?)
        };
        self.case.fits(self.catalog, &arg, ty).then_some(arg)
    }

    /// Adds the step that gives an object, and the calls that the test has made on it so far.
    fn make(&mut self, object: Ref, ty: TypeId, depth: usize) -> Option<usize> {
        (depth < MAX_DEPTH).then_some(())?;
        let (catalog, calls) = (self.catalog, self.calls);
        let producers = catalog.ty(ty).producers.iter().copied();
        let makers = Vec::from_iter(
            (0..self.now)
                .filter(|&at| !calls[at].is_answer && self.result_of(&calls[at]) == Some(object)),
        );
        let by_call = makers.iter().find_map(|&at| {
            Some((
                producers
                    .clone()
                    .find(|&it| self.is_call_of(it, &calls[at]))?,
                at,
            ))
        });
        let step = match by_call {
            Some((id, at)) => {
                let args = self.arguments(id, at, depth)?;
                self.push_call(id, args, at)
            }
            None => self.make_without_call(object, ty, depth)?,
        };
        let methods = &catalog.ty(self.case.result_type(catalog, step)?).methods;
        for (at, call) in calls[..self.now].iter().enumerate() {
            if call.arguments.first().and_then(|it| it.as_object()) == Some(object)
                && !call.is_answer
                && let Some(&id) = methods.iter().find(|&&it| self.is_call_of(it, call))
                && let Some(args) = self.arguments(id, at, depth)
            {
                self.push_call(id, args, at);
            }
        }
        Some(step)
    }

    /// For an array, a constant, a mock, and what Mockito has injected.
    fn make_without_call(&mut self, object: Ref, ty: TypeId, depth: usize) -> Option<usize> {
        let (catalog, program, class) =
            (self.catalog, self.vm.program, self.vm.heap.class_of(object));
        if let Shape::Array(_) = program.class(class).shape {
            let (maker, values) = (
                catalog.array_maker(ty)?,
                self.vm.heap.contents(object).to_vec(),
            );
            let element = catalog.invokable(maker).parameter(0).ty;
            // Numbers must not be taken for objects.
            (catalog.ty(catalog.invokable(maker).result?).class == class).then_some(())?;
            let values = values.into_iter().take(MAX_ARRAY);
            let args = values
                .map(|it| self.argument(it, element, depth + 1))
                .collect::<Option<_>>()?;
            return Some(self.push(maker, args, Some(object)));
        }
        let gives_it = |id: &InvokableId| match catalog.invokable(*id).action {
            Action::Load(field) => {
                let field = program.field(field);
                let holder = self
                    .vm
                    .statics_of(field.class)
                    .filter(|_| field.flags.is_static());
                holder.is_some_and(|it| {
                    self.vm.heap.get(it.field(field.offset)).as_object() == Some(object)
                })
            }
            Action::ClassLiteral(literal) => self.vm.mirrored(object) == Some(literal),
            Action::Mock(mock) => mock == class,
            Action::Wired(None) => class == catalog.subject,
            _ => false,
        };
        let id = catalog.ty(ty).producers.iter().copied().find(gives_it)?;
        Some(self.push(id, SmallVec::new(), Some(object)))
    }

    /// Has a mock answer as it did, whatever the arguments.
    fn stub(&mut self, answer: &TestCall) -> Option<usize> {
        let (catalog, mock) = (self.catalog, answer.arguments[0].as_object()?);
        let value = answer.result.filter(|it| it.bits != 0)?;
        let receiver = match self.made.get(&mock) {
            Some(&step) => step,
            None => {
                let (class, all) = (
                    self.vm.heap.class_of(mock),
                    &catalog.wiring.as_ref()?.collaborators,
                );
                let id = catalog.find(&Action::Wired(Some(
                    all.iter().position(|it| it.mock == class)?,
                )))?;
                self.push(id, SmallVec::new(), Some(mock))
            }
        };
        let stubbing = Action::Stubbing(Stubbing {
            method: answer.method,
            reply: Reply::Value,
        });
        let methods = &catalog
            .ty(self.case.result_type(catalog, receiver)?)
            .methods;
        let id = *methods
            .iter()
            .find(|&&it| catalog.invokable(it).action == stubbing)?;
        let parameters = &catalog.invokable(id).parameters;
        let reply = self.argument(value, parameters.last()?.ty, 1)?;
        let keys = std::iter::repeat_n(Arg::Null, parameters.len() - 2);
        let args = [Arg::Result(receiver)]
            .into_iter()
            .chain(keys)
            .chain([reply]);
        Some(self.push(id, args.collect(), None))
    }
}
