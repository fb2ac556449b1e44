//! Holds the heap that a case builds against a shape.

use program::ClassId;
use sjvm::{Ref, Value};

use crate::harness::case::Case;
use crate::harness::runner::{End, Mode, Runner};
use crate::paths::method::inputs::Place;
use crate::paths::method::shape::Choice;
use crate::paths::needs::{Link, Need};

/// The links of a shape that do not hold before the last call of a case.
pub struct Gaps<'n> {
    pub count: usize,
    /// Those whose holder exists.
    pub nearest: Vec<Gap<'n>>,
}

#[derive(Clone, Copy)]
pub struct Gap<'n> {
    pub place: Place,
    /// The step that gives the holder, or else the nearest object that leads to it.
    pub holder: Option<usize>,
    pub wanted: Wanted<'n>,
}

#[derive(Clone, Copy)]
pub enum Wanted<'n> {
    Null,
    /// Of one of these classes, unless any will do.
    New(Option<&'n [ClassId]>),
    /// With the step that gives it, if the case has it in hand.
    Existing(Option<usize>),
}

impl<'n> Gaps<'n> {
    /// `None` unless the case ends in the call of the need, and gets that far.
    pub fn of(runner: &mut Runner, need: &'n Need, case: &Case, allowance: u64) -> Option<Self> {
        let last = case.steps.last().filter(|it| it.call == need.call)?;
        let end = runner.run_within(&case.prefix(case.len() - 1), Mode::Concrete, allowance);
        matches!(end, End::Returned).then_some(())?;
        let (vm, executed) = (&runner.vm, runner.executed());
        let step_of = |object: Ref| {
            (0..executed.len()).find(|&it| {
                case.gives_object(runner.catalog, it)
                    && executed[it].result.as_object() == Some(object)
            })
        };
        // The new object of each link, where the case has one.
        let mut objects: Vec<Option<Ref>> = Vec::new();
        let mut gaps = Self {
            count: 0,
            nearest: Vec::new(),
        };
        for Link {
            place,
            choice,
            classes,
        } in &need.links
        {
            let holder = place.holder().map(|it| objects[it]);
            let value = match (*place, holder) {
                (Place::Value(at), _) => (last.args.get(at))
                    .map(|it| it.result().map_or(Value::NULL, |it| executed[it].result)),
                (Place::Field(_, field), Some(Some(holder))) => {
                    let field = vm.program.field(field);
                    vm.is_instance(holder, field.class)
                        .then(|| vm.heap.get(holder.field(field.offset)))
                }
                (Place::Element(_, at), Some(Some(array))) => {
                    vm.heap.contents(array).get(at).copied()
                }
                _ => None,
            };
            let object = value.and_then(Value::as_object);
            let (holds, wanted) = match *choice {
                Choice::New => {
                    let fits = |it| {
                        classes
                            .as_ref()
                            .is_none_or(|all| all.contains(&vm.heap.class_of(it)))
                    };
                    (
                        object.is_some_and(fits) && !objects.contains(&object),
                        Wanted::New(classes.as_deref()),
                    )
                }
                Choice::Same(other) => (
                    object.is_some() && object == objects[other],
                    Wanted::Existing(objects[other].and_then(step_of)),
                ),
                _ => (value.is_some() && object.is_none(), Wanted::Null),
            };
            objects.push(object.filter(|_| holds && *choice == Choice::New));
            gaps.count += usize::from(!holds);
            if !holds && holder != Some(None) {
                let mut holders =
                    std::iter::successors(place.holder(), |&it| need.links[it].place.holder());
                let holder = holders.find_map(|it| step_of(objects[it]?));
                gaps.nearest.push(Gap {
                    place: *place,
                    holder,
                    wanted,
                });
            }
        }
        Some(gaps)
    }
}
