//! What a path took for granted that need not hold for every call which meets its conditions.

use program::{Field, OBJECT};
use rustc_hash::FxHashSet;
use sjvm::{Premises, Ref, Use};

use super::heap::Plan;
use super::{Leaf, MethodCall};
use crate::paths::completeness::Cut;
use crate::paths::method::inputs::{Form, Place};
use crate::paths::method::shape::Choice;
use crate::paths::statics;

impl MethodCall<'_, '_> {
    /// `reads` are the slots from before the call that the path has read.
    pub(super) fn doubts(
        &mut self,
        leaf: &Leaf,
        premises: &Premises,
        reads: &FxHashSet<u32>,
    ) -> Vec<Cut> {
        let (vm, state, calls) = (&*self.vm, &self.state, self.invocation.calls);
        let reads_surroundings = vm.events.read_surroundings && !vm.events.unstable_control;
        let mut doubts = Vec::from_iter(reads_surroundings.then_some(Cut::Surroundings));
        doubts.extend(self.aliases(leaf, premises, reads));
        let is_explored = |field: &Field| {
            let place = (vm.statics_of(field.class)).map(|it| Place::Slot(it.field(field.offset)));
            // A stand-in has its own cut, which counts only if the method is called.
            state.is_from_run
                || place.is_some_and(|place| {
                    state.fixed_at(place).is_some()
                        || state.is_root(place)
                        || (calls && state.stand_ins.iter().any(|it| Place::Slot(it.0) == place))
                })
        };
        doubts.extend(self.doubts.about(vm, premises, is_explored));
        // A constant of an enum is static state too.
        for (input, decision) in leaf.witness.shape.decisions() {
            if let (Form::OneOf(constants), Choice::Constant(at)) =
                (&state.inputs[input].form, decision.choice)
                && !state.is_from_run
                && let Some((name, constant)) = constants.get(at)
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

    /// The objects whose class mattered to a path, and may be one that is not tried.
    pub(super) fn untried_classes(&self, leaf: &Leaf, uses: &[Use]) -> Vec<Cut> {
        let (program, inputs) = (self.vm.program, &self.state.inputs);
        let doubt = |used: &Use| {
            let Use::Class(object, question) = *used else {
                return None;
            };
            let input = &inputs[leaf.objects().find(|it| it.1 == object)?.0];
            let fit = input.form.fit().filter(|it| !it.is_foreign)?;
            (!inputs.heaps.is_settled(program, fit, question)).then(|| {
                Cut::StandIn(format!(
                    "{} may be of a class that was not tried",
                    input.name
                ))
            })
        };
        uses.iter().filter_map(doubt).collect()
    }

    /// A plain `Object` has no state, so only its class can matter.
    pub(super) fn rests_on_stand_in(&self, leaf: &Leaf, plan: &Plan, uses: &[Use]) -> bool {
        let is_stand_in = |(input, object): (usize, Ref)| {
            let class = self.vm.program.class(self.vm.heap.class_of(object));
            let is_asked = |it: &Use| matches!(*it, Use::Class(asked, _) if asked == object);
            (self.state.inputs[input].form.fit()).is_some_and(|it| it.is_foreign)
                && !class.is_on_class_path()
                && (class.name != OBJECT || uses.iter().any(is_asked))
        };
        let is_kept = |it: &Use| matches!(it, Use::Slot(at) if plan.stand_ins.contains_key(at));
        leaf.objects().any(is_stand_in) || uses.iter().any(is_kept)
    }

    /// What a path used that stands for all other values.
    pub(super) fn stand_ins(&self, leaf: &Leaf, plan: &Plan, uses: &[Use]) -> Vec<Cut> {
        let inputs = &self.state.inputs;
        let foreign = leaf.used.iter().filter_map(|&it| {
            let fit = inputs[it].form.fit().filter(|it| it.is_foreign)?;
            let class = inputs.class_name(self.vm.program, *fit.classes.first()?);
            Some(format!(
                "one new {class} stands for every {}; use --fix, --setup or --from",
                inputs[it].name
            ))
        });
        let kept = uses.iter().filter_map(|it| match it {
            Use::Slot(address) => plan.stand_ins.get(address),
            Use::Class(..) => None,
        });
        let kept = kept.map(|name| format!("{name} keeps its first value; use --setup or --from"));
        foreign.chain(kept).map(Cut::StandIn).collect()
    }
}
