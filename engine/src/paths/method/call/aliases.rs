//! The objects that a path tried as two, though they may be one, where that would matter.
//!
//! A reference is tried as each object that other inputs have led to. That leaves the objects which
//! are no inputs, and the classes that are not tried.

use indexmap::IndexSet;
use program::{ClassId, Shape};
use rustc_hash::FxHashSet;
use sjvm::{Premises, Ref, Vm};

use super::decide::given_objects;
use super::{Leaf, MethodCall};
use crate::paths::completeness::Cut;
use crate::paths::method::inputs::Form;
use crate::paths::method::shape::Choice;
use crate::paths::method::state::State;

/// The objects that the user chose, and those of the class path or in its fields that they lead to.
pub(super) fn chosen_objects(vm: &Vm, state: &State) -> Vec<Ref> {
    let (program, heap) = (vm.program, &vm.heap);
    let has_objects = state.inputs.iter().any(|it| it.form.classes().is_some());
    let roots = given_objects(vm, state)
        .map(|it| it.1)
        .chain(state.fixed_objects.iter().copied());
    // Each with whether a library keeps it to itself.
    let mut found: IndexSet<(Ref, bool)> = roots
        .filter(|_| has_objects)
        .map(|it| (it, false))
        .collect();
    let mut next = 0;
    while let Some(&(object, is_hidden)) = found.get_index(next) {
        next += 1;
        let class = program.class(heap.class_of(object));
        let (held, hides) = match class.shape {
            Shape::Array(element)
                if !matches!(program.class(element).shape, Shape::Primitive(_)) =>
            {
                (heap.contents(object).to_vec(), is_hidden)
            }
            _ => {
                let fields = program.layout_of(class.id).filter(|it| it.is_reference());
                (
                    fields.map(|it| heap.get(object.field(it.offset))).collect(),
                    !class.is_on_class_path(),
                )
            }
        };
        found.extend(held.iter().filter_map(|it| Some((it.as_object()?, hides))));
    }
    let is_own = |object| program.class(heap.class_of(object)).is_on_class_path();
    Vec::from_iter(
        found
            .into_iter()
            .filter(|it| !it.1 || is_own(it.0))
            .map(|it| it.0),
    )
}

impl MethodCall<'_, '_> {
    /// `reads` are the slots from before the call that the path has read.
    pub(super) fn aliases(
        &self,
        leaf: &Leaf,
        premises: &Premises,
        reads: &FxHashSet<u32>,
    ) -> Vec<Cut> {
        let (heap, inputs) = (&self.vm.heap, &self.state.inputs);
        let writes: FxHashSet<usize> = heap.writes_since(leaf.before).map(|it| it.0).collect();
        let is_read = |address: usize| reads.contains(&(address as u32)) || !heap.has_all_reads();
        let interferes = |written: Ref, other: Ref| {
            let common = heap.length(written).bits.min(heap.length(other).bits) as usize;
            (0..common).any(|at| {
                writes.contains(&written.element(at))
                    && (is_read(other.element(at)) || writes.contains(&other.element(at)))
            })
        };
        let matters = |a, b| {
            !premises.has_all_pairs()
                || [(a, b), (b, a)]
                    .iter()
                    .any(|it| premises.told_apart.contains(it) || interferes(it.0, it.1))
        };
        let new = Vec::from_iter(leaf.objects());
        let compared = premises.told_apart.iter().flat_map(|&(a, b)| [a, b]);
        let is_other =
            |it: &Ref| leaf.before.covers(it.0 as usize) && new.iter().all(|new| new.1 != *it);
        let others: IndexSet<Ref> = compared
            .filter(is_other)
            .chain(self.chosen.iter().copied())
            .collect();
        let mut pairs = Vec::new();
        for (at, &(a, x)) in new.iter().enumerate() {
            let doubt = |other: &str| Cut::Aliases(inputs[a].name.clone(), other.into());
            let later = new[at + 1..]
                .iter()
                .filter(|it| self.may_be_one(leaf, a, it.0) && matters(x, it.1));
            pairs.extend(later.map(|it| doubt(&inputs[it.0].name)));
            if others
                .iter()
                .any(|&it| self.may_be(leaf, a, it) && matters(x, it))
            {
                pairs.push(doubt("an object that is no input"));
            }
        }
        pairs
    }

    /// For two new objects, of which `b` was decided later.
    fn may_be_one(&self, leaf: &Leaf, a: usize, b: usize) -> bool {
        let (program, shape) = (self.vm.program, &leaf.witness.shape);
        let (Some(first), Some(second)) = (shape.get(a), shape.get(b)) else {
            return false;
        };
        let [(a_class, a_is_closed), (b_class, b_is_closed)] = [a, b].map(|it| self.declared(it));
        let may_extend =
            |class, of| program.is_subtype(class, of) || program.class(of).flags.is_interface();
        !second.options.contains(&Choice::Same(a))
            && match a_is_closed && b_is_closed {
                true => first.classes.iter().any(|it| second.classes.contains(it)),
                false => may_extend(a_class, b_class) || may_extend(b_class, a_class),
            }
    }

    fn may_be(&self, leaf: &Leaf, input: usize, other: Ref) -> bool {
        let is_it =
            |it: &Choice| matches!(*it, Choice::Given(at) if self.state.values[at] == other.into());
        let was_tried =
            (leaf.witness.shape.get(input)).is_some_and(|it| it.options.iter().any(is_it));
        !was_tried && self.vm.is_instance(other, self.declared(input).0)
    }

    /// The type of an input that has an object, and whether all its classes are tried.
    fn declared(&self, input: usize) -> (ClassId, bool) {
        match &self.state.inputs[input].form {
            Form::Object(fit) => (fit.declared, fit.is_closed),
            Form::Array(class, _) => (*class, true),
            _ => unreachable!("only objects and arrays have classes"),
        }
    }
}
