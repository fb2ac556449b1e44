//! What a path took for granted that need not hold for every call which meets its conditions.

use program::{Field, Kind};
use rustc_hash::FxHashSet;
use sjvm::{Premises, Ref};

use super::{Leaf, MethodCall};
use crate::paths::completeness::Cut;
use crate::paths::method::inputs::{Form, Place};
use crate::paths::statics;

/// An object that the call is given.
struct Given<'a> {
    name: &'a str,
    object: Ref,
    /// Whether it stands for any object of its class, and not for one that the user chose.
    is_open: bool,
}

impl MethodCall<'_, '_> {
    /// `reads` are the slots from before the call that the path has read.
    pub(super) fn doubts(
        &mut self,
        leaf: &Leaf,
        premises: &Premises,
        reads: &FxHashSet<u32>,
    ) -> Vec<Cut> {
        let (vm, state, calls) = (&*self.vm, self.state, self.invocation.calls);
        let reads_surroundings = vm.events.read_surroundings && !vm.events.unstable_control;
        let mut doubts = Vec::from_iter(reads_surroundings.then_some(Cut::Surroundings));
        doubts.extend(self.aliases(leaf, premises, reads));
        let is_explored = |field: &Field| {
            let place = (vm.statics_of(field.class)).map(|it| Place::Slot(it.field(field.offset)));
            // A stand-in has its own cut, which counts only if the method is called.
            state.is_from_run
                || place.is_some_and(|place| {
                    state.fixed.contains(&place)
                        || state.is_input(place)
                        || (calls && state.stand_ins.iter().any(|it| it.0 == place))
                })
        };
        doubts.extend(self.doubts.about(vm, premises, is_explored));
        // A constant of an enum is static state too.
        for (input, choices) in state.inputs.iter().zip(&leaf.witness.choices) {
            if let Form::OneOf(constants) = &input.form
                && !state.is_from_run
                && let Some((name, constant)) = constants.get(choices[0])
                && let Some(constant) = constant.as_object()
                && (vm.program.layout_of(vm.heap.class_of(constant)))
                    .filter(|it| vm.program.class(it.class).is_on_class_path())
                    .any(|it| reads.contains(&(constant.field(it.offset) as u32)))
                && statics::is_changeable_constant(vm, constant)
            {
                doubts.push(Cut::StaticState(name.clone()));
            }
        }
        doubts
    }

    /// The objects for which the path might go otherwise if they were one.
    fn aliases(&self, leaf: &Leaf, premises: &Premises, reads: &FxHashSet<u32>) -> Vec<Cut> {
        let (heap, program, given) = (&self.vm.heap, self.vm.program, self.given(leaf));
        let may_be = |a: &Given, b: Ref| {
            a.is_open
                && a.object != b
                && program.is_subtype(heap.class_of(b), heap.class_of(a.object))
        };
        let writes: FxHashSet<usize> = heap.writes_since(leaf.before).map(|it| it.0).collect();
        let is_read = |address: usize| reads.contains(&(address as u32)) || !heap.has_all_reads();
        let interferes = |written: Ref, other: Ref| {
            let common = heap.length(written).bits.min(heap.length(other).bits) as usize;
            (0..common).any(|at| {
                writes.contains(&written.element(at))
                    && (is_read(other.element(at)) || writes.contains(&other.element(at)))
            })
        };
        let are_told_apart = |a, b| {
            !premises.has_all_pairs()
                || [(a, b), (b, a)]
                    .iter()
                    .any(|it| premises.told_apart.contains(it))
        };
        let mut pairs = Vec::new();
        for (at, a) in given.iter().enumerate() {
            for b in &given[at + 1..] {
                let (x, y) = (a.object, b.object);
                if (may_be(a, y) || may_be(b, x))
                    && (are_told_apart(x, y) || interferes(x, y) || interferes(y, x))
                {
                    pairs.push(Cut::Aliases(a.name.into(), b.name.into()));
                }
            }
            let is_other = |it: Ref| {
                leaf.before.covers(it.0 as usize) && given.iter().all(|given| given.object != it)
            };
            let mut compared = premises
                .told_apart
                .iter()
                .flat_map(|&(x, y)| [(x, y), (y, x)]);
            if compared.any(|(x, y)| x == a.object && is_other(y) && may_be(a, y)) {
                pairs.push(Cut::Aliases(
                    a.name.into(),
                    "what it is compared with".into(),
                ));
            }
        }
        pairs
    }

    fn given(&self, leaf: &Leaf) -> Vec<Given<'_>> {
        let (state, method) = (self.state, self.vm.program.method(self.invocation.method));
        let inputs = state.inputs.iter().zip(&leaf.inputs);
        let open = inputs
            .filter(|it| matches!(it.0.form, Form::Array(..) | Form::Object(..)))
            .map(|(input, value)| (&input.name, value, true));
        let kinds = method.arguments.iter().skip(method.is_constructor().into());
        let chosen = (kinds.enumerate())
            .filter(|&(at, &kind)| kind == Kind::Reference && !state.is_input(Place::Value(at)))
            .map(|(at, _)| (&state.names[at], &leaf.values[at], false));
        let all = chosen.chain(open).filter_map(|(name, value, is_open)| {
            Some(Given {
                name,
                object: value.as_object()?,
                is_open,
            })
        });
        all.collect()
    }
}
