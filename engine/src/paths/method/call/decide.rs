//! Lazy initialisation: decides a reference when a path first reads it, and the class of its object
//! as far as the path asks about that.

use itertools::Itertools;
use program::{ClassId, Kind};
use sjvm::{Question, Ref, Vm};

use crate::paths::completeness::Cut;
use crate::paths::method::classes::answers_alike;
use crate::paths::method::inputs::{Form, Place};
use crate::paths::method::shape::{Choice, Decision, Shape};
use crate::paths::method::state::State;
use crate::paths::method::types::are_apart;

/// A point at which a path narrowed its shape.
pub(in crate::paths::method) struct Narrowing {
    /// How many conditions the trace had.
    pub position: usize,
    /// An array and an index, if it decided an element. The array must be long enough to have it.
    pub element: Option<(usize, usize)>,
    pub taken: Shape,
    /// With `taken`, they are all that the shape before could become, but for what is cut.
    pub others: Vec<Shape>,
    pub cut: Option<Cut>,
}

pub(super) struct Decider {
    pub shape: Shape,
    pub narrowings: Vec<Narrowing>,
    pub max_objects: usize,
}

impl Decider {
    /// Takes the first choice for an input, and returns it. `None` if there was nothing to decide.
    pub fn read(&mut self, vm: &Vm, state: &State, at: usize, position: usize) -> Option<Choice> {
        let input = &state.inputs[at];
        if self.shape.get(at).is_some() || matches!(input.form, Form::Number(_)) {
            return None;
        }
        let options = self.options(vm, state, at);
        let cut = self.keeps_from_new(vm, state, at, &options);
        let tried = options
            .iter()
            .filter(|&&it| it != Choice::New || cut.is_none());
        let mut shapes = tried
            .map(|&it| self.chosen(state, at, it, &options))
            .collect_vec();
        let taken = shapes.remove(0);
        let element = input.place.element();
        self.take(Narrowing {
            position,
            element,
            taken,
            others: shapes,
            cut,
        });
        self.shape.get(at).map(|it| it.choice)
    }

    /// Keeps the classes of a new object that answer a question as the first does.
    pub fn ask(&mut self, vm: &Vm, at: usize, question: Question, position: usize) {
        let Some(decision) = self.shape.get(at) else {
            return;
        };
        let are_alike = |a, b| answers_alike(vm.program, question, a, b);
        let mut firsts: Vec<ClassId> = Vec::new();
        for &class in &*decision.classes {
            firsts.extend(
                firsts
                    .iter()
                    .all(|&it| !are_alike(it, class))
                    .then_some(class),
            );
        }
        if firsts.len() > 1 {
            let like = |first| self.shape.narrowed(at, |it| are_alike(first, it));
            let (taken, others) = (
                like(firsts[0]),
                firsts[1..].iter().map(|&it| like(it)).collect(),
            );
            self.take(Narrowing {
                position,
                element: None,
                taken,
                others,
                cut: None,
            });
        }
    }

    fn take(&mut self, narrowing: Narrowing) {
        self.shape = narrowing.taken.clone();
        self.narrowings.push(narrowing);
    }

    /// Null comes first where a new object would lead on to more.
    fn options(&self, vm: &Vm, state: &State, at: usize) -> Vec<Choice> {
        let input = &state.inputs[at];
        let mut options = match &input.form {
            Form::OneOf(constants) => (0..constants.len()).map(Choice::Constant).collect(),
            _ => vec![Choice::New],
        };
        if let Some(classes) = input.form.classes().filter(|_| !state.leads_to_fixed(at)) {
            let given =
                given_objects(vm, state).filter(|it| classes.contains(&vm.heap.class_of(it.1)));
            options.extend(given.map(|it| Choice::Given(it.0)));
            let seen = self
                .shape
                .objects()
                .filter(|it| it.1.iter().any(|it| classes.contains(it)))
                .filter(|it| !are_apart(vm.program, &state.inputs[it.0].ty, &input.ty));
            options.extend(seen.map(|it| Choice::Same(it.0)));
        }
        if input.is_nullable {
            let is_link = input.form.fit().is_some() && !matches!(input.place, Place::Value(_));
            options.insert(if is_link { 0 } else { options.len() }, Choice::Null);
        }
        options
    }

    /// Why an input is not tried as a new object. The receiver and the arguments always are.
    fn keeps_from_new(&self, vm: &Vm, state: &State, at: usize, options: &[Choice]) -> Option<Cut> {
        let is_instance = |it: usize| {
            (state.inputs[it].form.fit()).is_some_and(|it| it.element(vm.program).is_none())
        };
        let input = &state.inputs[at];
        if input.form.classes()?.is_empty() {
            let detail = format!(
                "{} is only tried as null; use --setup or --from",
                input.name
            );
            return Some(Cut::StandIn(detail));
        }
        let is_needed = options.len() == 1 || matches!(input.place, Place::Value(_));
        let objects = self.shape.objects().filter(|it| is_instance(it.0)).count();
        (is_instance(at) && !is_needed && objects >= self.max_objects)
            .then_some(Cut::MaxObjects(self.max_objects))
    }

    fn chosen(&self, state: &State, at: usize, choice: Choice, options: &[Choice]) -> Shape {
        let fitting = state.inputs[at].form.classes().unwrap_or_default();
        let (shape, classes) = match choice {
            Choice::New => (self.shape.clone(), fitting),
            Choice::Same(other) => (
                self.shape.narrowed(other, |it| fitting.contains(&it)),
                &[][..],
            ),
            _ => (self.shape.clone(), &[][..]),
        };
        let (options, classes) = (options.into(), classes.into());
        shape.with(
            at,
            Decision {
                choice,
                options,
                classes,
            },
        )
    }
}

/// The different objects that the user chose for the receiver and the arguments, by position.
pub(super) fn given_objects<'a>(
    vm: &'a Vm,
    state: &'a State,
) -> impl Iterator<Item = (usize, Ref)> + 'a {
    let method = vm.program.method(state.inputs.method);
    let kinds = method.arguments.iter().skip(method.is_constructor().into());
    let references = kinds.positions(|&it| it == Kind::Reference);
    (references.filter_map(|at| Some((at, state.values[at].as_object()?)))).unique_by(|it| it.1)
}
