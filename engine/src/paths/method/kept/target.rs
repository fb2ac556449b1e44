//! The conditions that a search must meet, and their replay on other inputs.

use std::collections::BTreeSet;

use sjvm::{Operand, Run};
use solver::{Model, Primitive, Sort, TermId, VarId};

use super::super::call::MethodCall;
use super::super::region::{Region, terms_of};

/// All its terms and models are those of the region.
pub struct Target<'t, 'a, 'p> {
    pub call: &'t mut MethodCall<'a, 'p>,
    pub region: &'t mut Region,
    /// The last is the goal, and the others hold under the region's witness.
    pub conditions: Vec<TermId>,
    /// The variables that the conditions depend on, and no other condition does.
    pub inputs: BTreeSet<VarId>,
}

/// The variables of inputs that these terms depend on, also through calls.
fn depends_on(region: &Region, root: TermId) -> BTreeSet<VarId> {
    let (used, inputs) = region.calls.behind(&region.terms, &[root]);
    let mut inputs = BTreeSet::from_iter(inputs);
    for operand in used.iter().flat_map(|&at| &region.calls.0[at].operands) {
        if let &Operand::Text(length) = operand {
            inputs.extend(region.witness.elements(length));
        }
    }
    inputs
}

fn all_inputs(region: &Region) -> impl Iterator<Item = VarId> {
    (0..region.witness.variables().count() as u32).map(VarId)
}

impl<'t, 'a, 'p> Target<'t, 'a, 'p> {
    /// A goal, and the conditions of a path that share inputs with it.
    pub fn around(
        call: &'t mut MethodCall<'a, 'p>,
        region: &'t mut Region,
        path: &[TermId],
        goal: TermId,
    ) -> Self {
        let inputs_of = |it| depends_on(region, it);
        let each = Vec::from_iter(path.iter().map(|&it| inputs_of(it)));
        let (mut inputs, mut is_tied) = (inputs_of(goal), vec![false; path.len()]);
        while let Some(at) =
            (0..path.len()).find(|&it| !is_tied[it] && !each[it].is_disjoint(&inputs))
        {
            is_tied[at] = true;
            inputs.extend(&each[at]);
        }
        let tied = path.iter().zip(is_tied).filter(|it| it.1).map(|it| *it.0);
        Self {
            conditions: tied.chain([goal]).collect(),
            call,
            region,
            inputs,
        }
    }

    pub fn whole(call: &'t mut MethodCall<'a, 'p>, region: &'t mut Region) -> Self {
        Self {
            conditions: terms_of(&region.conditions),
            inputs: all_inputs(region).collect(),
            call,
            region,
        }
    }

    pub fn calls(&self) -> Vec<usize> {
        let Region { terms, calls, .. } = &*self.region;
        calls.behind(terms, &self.conditions).0
    }

    pub fn has_calls(&self) -> bool {
        !self.calls().is_empty()
    }

    pub fn inputs_of(&self, model: &Model) -> Model {
        let changes = model.changes();
        changes.filter(|it| self.inputs.contains(&it.0)).collect()
    }

    pub fn value(&self, model: &Model, variable: VarId) -> u64 {
        (model.get(variable)).unwrap_or_else(|| self.region.terms.witness_of(variable))
    }

    /// The lengths among its inputs.
    pub fn lengths(&self) -> Vec<VarId> {
        let all = self.region.lengths.iter();
        let all = all.filter_map(|&it| self.region.terms.as_variable(it));
        all.filter(|it| self.inputs.contains(it)).collect()
    }

    /// The lengths of the inputs that its calls take as strings.
    pub fn texts(&self) -> Vec<VarId> {
        let calls = self.calls().into_iter().map(|at| &self.region.calls.0[at]);
        let operands = Vec::from_iter(calls.flat_map(|it| &it.operands));
        let lengths = self.lengths().into_iter();
        (lengths.filter(|&it| operands.contains(&&Operand::Text(it)))).collect()
    }

    /// Runs the calls, and returns the machine's terms of the conditions. The machine's variables
    /// are the inputs if they `are_open`, and else it has none.
    pub fn replay(&mut self, model: &Model, are_open: bool) -> Run<Vec<TermId>> {
        let Region { terms, calls, .. } = &*self.region;
        let all = all_inputs(self.region);
        let values = Vec::from_iter(all.map(|it| (it, self.value(model, it))));
        let ran = self.call.base.run(self.call.vm, |vm| {
            let inputs = values.iter().map(|&(variable, bits)| {
                let (ty, term) = (terms.type_of(variable), terms.term_of(variable));
                match terms.bounds(term) {
                    _ if !are_open || !self.inputs.contains(&variable) => {
                        vm.terms.constant(ty.sort(), bits)
                    }
                    (low, high) if ty == Primitive::Int => {
                        vm.terms.bounded_variable(low as i32, high as i32, bits)
                    }
                    _ => vm.terms.variable(ty, bits),
                }
            });
            let inputs = Vec::from_iter(inputs);
            vm.replay((terms, calls), &self.conditions, &inputs)
        });
        ran.0
    }

    pub fn is_met_by(&mut self, model: &Model) -> bool {
        let conditions = self.replay(model, false);
        conditions.is_ok_and(|it| self.misses(&it) == 0)
    }

    /// How many of the conditions that a replay has given fail.
    pub fn misses(&self, conditions: &[TermId]) -> usize {
        let fails = |&&it: &&TermId| self.call.vm.terms.evaluate(it, &Model::default()) == 0;
        conditions.iter().filter(fails).count()
    }

    pub fn all(&mut self, conditions: impl IntoIterator<Item = TermId>) -> TermId {
        let terms = &mut self.region.terms;
        let always = terms.constant(Sort::Bool, 1);
        (conditions.into_iter()).fold(always, |all, it| terms.and(all, it))
    }
}
