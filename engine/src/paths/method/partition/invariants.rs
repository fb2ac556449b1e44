//! Holds the paths of a method against the invariants that it assumes, such as `repOk()`.
//!
//! A path decides only what the method reads. A second exploration, which runs the invariants
//! alone, looks for a way to decide the rest.

use super::{Partition, Turn};
use crate::paths::completeness::Cut;
use crate::paths::explorer::{Explorer, Scenario};
use crate::paths::method::call::{Leaf, MethodCall};
use crate::paths::method::region::Region;
use crate::paths::method::witness::Witness;

/// The runs that may go into checks, for each path that is allowed.
const CHECKS_PER_PATH: usize = 200;

impl Partition {
    /// Some inputs of a witness's shape that meet a region's conditions and the invariants. Else
    /// why there may be some all the same.
    fn completion(
        &mut self,
        call: &mut MethodCall,
        witness: Witness,
        region: Region,
    ) -> Result<Leaf, Vec<Cut>> {
        let most = call.bounds.paths;
        if self.checks > most.saturating_mul(CHECKS_PER_PATH) {
            return Err(vec![Cut::MaxPaths(most)]);
        }
        let all = Turn {
            kept: region.conditions.len(),
            shape: witness.shape.clone(),
            ..Turn::default()
        };
        let (mut explorer, mut within) = (Explorer::new(witness, all), Self::of(region));
        call.invocation.calls = false;
        let paths = std::iter::from_fn(|| explorer.next(call, &mut within));
        let found = paths.map(|it| it.end).find(|it| it.result.is_ok());
        call.invocation.calls = true;
        self.checks += within.regions.len();
        found.ok_or_else(|| explorer.completeness.cuts.into_keys().collect())
    }

    /// Admits a leaf only if some heap on its path meets the invariants. Returns whether the same
    /// holds of the turn that led to it: if not, nothing that follows from it is worth a run.
    pub(super) fn check_invariants(
        &mut self,
        call: &mut MethodCall,
        turn: &Turn,
        leaf: &mut Leaf,
    ) -> bool {
        // A run that has strayed from its turn has no conditions.
        let Some(inherited) = leaf.conditions.get(..turn.conditions()) else {
            return false;
        };
        let [own, of_turn] =
            [&leaf.conditions, inherited].map(|it| Region::new(&leaf.witness, call.vm, it));
        let mut start = leaf.witness.clone();
        start.shape = turn.shape.clone();
        if leaf.is_admitted {
            match self.completion(call, leaf.witness.clone(), own) {
                Ok(mut completion) => {
                    let plain = completion.is_exact.then(|| call.plain_example(&completion));
                    completion.witness = plain.flatten().unwrap_or(completion.witness);
                    // The machine has to be at the end of the path again.
                    *leaf = call.run(&start);
                    self.narrow(call, turn, leaf);
                    leaf.completion = Some(completion.into());
                    return true;
                }
                Err(cuts) => (leaf.is_admitted, leaf.cuts) = (false, cuts),
            }
            call.vm.coverage.drain().for_each(drop);
        }
        self.completion(call, start, of_turn)
            .map_err(|cuts| leaf.cuts.extend(cuts))
            .is_ok()
    }
}
