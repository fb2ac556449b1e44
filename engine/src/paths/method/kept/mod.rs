//! Finds inputs for conditions on kept calls, whose results the solver takes for free variables.

mod guesses;
mod search;
mod target;

use solver::{Model, TermId};

use super::call::{Leaf, MethodCall};
use super::region::{Region, terms_of};
use super::witness::Witness;
use crate::paths::explorer::Flip;
use target::Target;

/// Inputs that meet the first `kept` conditions of a region and `goal`. `model` does so if the calls
/// give what it says.
pub(super) fn realise(
    call: &mut MethodCall,
    region: &mut Region,
    kept: usize,
    goal: TermId,
    model: Model,
) -> Flip {
    if region.calls.0.is_empty() {
        return Flip::Solved(model);
    }
    let path = terms_of(&region.conditions[..kept]);
    let target = Target::around(call, region, &path, goal);
    match target.has_calls() {
        true => search::search(target),
        false => Flip::Solved(target.inputs_of(&model)),
    }
}

/// The inputs of a model of a leaf's first `count` conditions, or none if their calls do not bear
/// it out. The machine may leave the path.
pub(super) fn confirmed(call: &mut MethodCall, leaf: &Leaf, count: usize, model: Model) -> Model {
    if call.vm.kept_calls().0.is_empty() {
        return model;
    }
    let mut region = Region::new(&leaf.witness, call.vm, &leaf.conditions[..count]);
    let mut target = Target::whole(call, &mut region);
    let model = target.inputs_of(&model);
    match target.is_met_by(&model) {
        true => model,
        false => Model::default(),
    }
}

impl MethodCall<'_, '_> {
    /// Short and plain values on the path that has just run, if it has conditions on kept calls.
    /// The machine then leaves that path.
    pub fn plain_example(&mut self, leaf: &Leaf) -> Option<Witness> {
        let conditions = terms_of(&leaf.conditions);
        let (calls, _) = self.vm.kept_calls().behind(&self.vm.terms, &conditions);
        (!calls.is_empty()).then_some(())?;
        let mut region = Region::new(&leaf.witness, self.vm, &leaf.conditions);
        let model = guesses::simplest(&mut Target::whole(self, &mut region));
        Some(leaf.witness.solved(&model))
    }
}
