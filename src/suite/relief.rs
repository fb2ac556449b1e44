//! A test with mocks is shrunk once more, with only the duties that no other test can take. Those may
//! leave room for real values in place of a mock's defaults, or for a shorter set-up.

use itertools::Itertools;

use super::Candidate;
use super::assertions::Chooser;
use super::candidate::Merit;
use super::examine::Examined;

/// A case of so many steps is not worth shortening.
const SHORT: usize = 8;

/// Those that are worth it, with their lighter duties.
pub fn relieved(chooser: &Chooser, needed: &[Examined]) -> Vec<Candidate> {
    let relieve = |(it, own): (&Examined, Vec<Merit>)| {
        let (case, is_goal) = (&it.candidate.case, |it: &Merit| it.mutant().is_none());
        let duties = own.into_iter().filter(is_goal).collect_vec();
        let had_more = it.candidate.duties.len() > duties.len();
        let is_long = case.len() > SHORT && case.has_mock(&chooser.subject.catalog);
        (had_more && !duties.is_empty() && (is_long || chooser.defaults_in(it) > 0)).then(|| {
            Candidate {
                duties,
                ..it.candidate.clone()
            }
        })
    };
    needed
        .iter()
        .zip(own_merits(chooser, needed))
        .filter_map(relieve)
        .collect()
}

/// Adds those of the `relieved` that can stand in for what they were, and read better.
pub fn add_better(chooser: &Chooser, needed: &mut Vec<Examined>, relieved: Vec<Examined>) {
    let rank = |it: &Examined| (chooser.defaults_in(it), it.candidate.case.len());
    let own = own_merits(chooser, needed);
    for new in relieved.into_iter().filter(|it| !chooser.is_hollow(it)) {
        let is_outdone = |(old, own): &(&mut Examined, &Vec<Merit>)| {
            let is_kept = |it: &Merit| new.candidate.merits.contains(it);
            old.candidate.origin == new.candidate.origin
                && own.iter().all(is_kept)
                && rank(&new) < rank(old)
        };
        if let Some((old, _)) = needed.iter_mut().zip(&own).find(is_outdone) {
            old.is_outdone = true;
            needed.push(new);
        }
    }
}

/// For each, the merits that matter and that no other has.
fn own_merits(chooser: &Chooser, all: &[Examined]) -> Vec<Vec<Merit>> {
    let holders = all
        .iter()
        .flat_map(|it| it.candidate.merits.iter().unique())
        .counts();
    let is_own = |it: &Merit| holders[it] == 1 && it.matters(chooser.subject);
    all.iter()
        .map(|it| it.candidate.merits.iter().copied().filter(is_own).collect())
        .collect()
}
