//! Tells a search what existing tests leave for it to do, and starts it from their calls.

use engine::goals::Outcome;
use engine::harness::mutation::MutantId;
use engine::search::Search;
use rustc_hash::FxHashSet;

use super::Depth;
use super::gaps::Gaps;
use super::update::Update;
use crate::existing::trial;
use crate::suite::Given;

#[derive(Default)]
pub struct Needs {
    pub given: Given,
    /// Whether nothing is left to look for.
    pub are_met: bool,
    /// The mutants that existing tests kill, as far as they were tried.
    pub killed: FxHashSet<MutantId>,
}

pub fn settle(
    search: &mut Search,
    mut update: Option<&mut Update>,
    mut gaps: Option<&mut Gaps>,
    depth: Depth,
) -> Needs {
    let subject = search.pool.subject;
    let (outcomes, mutants) = (&subject.goals.outcomes, &subject.mutants.all);
    if update.is_none() && gaps.is_none() {
        return Needs::default();
    }
    let (mut covered, mut lost, mut scope, mut seeds) =
        (FxHashSet::default(), FxHashSet::default(), None, Vec::new());
    if let Some(update) = &mut update {
        trial::note_user_goals(&mut search.pool, &mut update.trial.runs);
        update.remove_spare_tests(gaps.as_deref_mut());
        ((covered, lost), scope) = (update.covered(), update.scope());
        seeds.extend(update.trial.runs.iter().map(|it| it.seed.clone()));
    }
    if let Some(gaps) = &mut gaps {
        trial::note_user_goals(&mut search.pool, &mut gaps.trial.runs);
        covered.extend(gaps.covered_here());
        // JaCoCo may have seen it from a test of ours that is broken now.
        covered.extend(
            gaps.covered_in_data()
                .into_iter()
                .filter(|it| !lost.contains(it)),
        );
        seeds.extend(gaps.trial.runs.iter().map(|it| it.seed.clone()));
    }
    let is_in_scope = |method| scope.as_ref().is_none_or(|it| it.contains(&method));
    let mut alive = Vec::from_iter(
        mutants
            .indices()
            .filter(|&it| depth >= Depth::Mutants || is_in_scope(mutants[it].method)),
    );
    // The work on mutants is bounded, and those in the scope decide on the suite.
    alive.sort_by_key(|&it| !is_in_scope(mutants[it].method));
    let mut killed = update
        .as_mut()
        .map(|it| it.killed(&alive))
        .unwrap_or_default();
    alive.retain(|it| !killed.contains(it));
    killed.extend(gaps.iter_mut().flat_map(|it| it.killed(&alive)));

    let is_wanted = |about: &Outcome| about.is_goal || about.is_counted;
    let waived = outcomes.iter_enumerated().filter(|(it, about)| {
        is_wanted(about)
            && (covered.contains(it) || !(is_in_scope(about.method) || lost.contains(it)))
    });
    let entered = FxHashSet::from_iter(covered.iter().map(|&it| outcomes[it].method));
    let targets = subject
        .catalog
        .targets()
        .filter_map(|it| subject.catalog.invokable(it).method());
    let needs_call = |method| {
        is_in_scope(method)
            && subject.goals.ledger.written(method).is_some()
            && !entered.contains(&method)
    };
    let given = Given {
        outcomes: waived.map(|it| it.0).collect(),
        mutants: Vec::from_iter(
            mutants
                .indices()
                .filter(|&it| killed.contains(&it) || !is_in_scope(mutants[it].method)),
        ),
        methods: targets.filter(|&it| !needs_call(it)).collect(),
        for_slips: update.map_or(Some(0), |it| it.room_for_slips()),
    };
    given.waive_in(&mut search.archive);
    search.seed(&seeds);
    Needs {
        are_met: scope.is_some_and(|it| it.is_empty()) && lost.is_empty(),
        given,
        killed,
    }
}
