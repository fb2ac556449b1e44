//! The solver manager: the only door to the layers.

use crate::cache::Entry;
use crate::groups::Groups;
use crate::layer::Verdict;
use crate::query::{Extractor, Query};
use crate::{Cache, Config, Effort, Learned, Stats, TermId, Terms, VarId, smt};

/// The variables that must leave their witness values.
#[derive(Clone, PartialEq, Eq, Default, Debug)]
pub struct Model {
    changes: Vec<(VarId, u64)>,
}

impl Model {
    /// By rising variable.
    pub fn changes(&self) -> impl Iterator<Item = (VarId, u64)> + '_ {
        self.changes.iter().copied()
    }
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Answer {
    Model(Model),
    Infeasible,
    Unknown,
}

pub struct Solver<'a> {
    config: &'a Config,
    cache: &'a Cache,
    effort: Effort,
    learned: Learned,
    stats: Stats,
    work: u64,
    groups: Groups,
    extractor: Extractor,
}

impl<'a> Solver<'a> {
    pub fn new(config: &'a Config, cache: &'a Cache) -> Self {
        Solver {
            config,
            cache,
            effort: Effort::Normal,
            learned: Learned::default(),
            stats: Stats::default(),
            work: 0,
            groups: Groups::default(),
            extractor: Extractor::default(),
        }
    }

    pub fn solve(&mut self, terms: &Terms, path: &[TermId], goal: TermId) -> Answer {
        self.stats.queries += 1;
        let mut roots = Vec::new();
        self.work += self.groups.relevant(terms, path, &[goal], &mut roots);
        if terms.as_constant(goal) == Some(0)
            || roots.iter().any(|&root| terms.are_opposite(root, goal))
        {
            return Answer::Infeasible;
        }
        roots.push(goal);
        let mut query = Query::default();
        self.extractor.extract(terms, &roots, &mut query);
        if query.is_satisfied_by(&query.witness()) {
            return Answer::Model(Model::default());
        }
        let key = query.digest();
        let known = self
            .learned
            .get(key)
            .or(self.cache.get(key))
            .filter(|entry| entry.serves(self.effort));
        let verdict = match (known, self.config.rlimit(self.effort)) {
            (Some(entry), _) => entry.verdict.clone(),
            (None, Some(rlimit)) if smt::is_affordable(&query, rlimit) => {
                let (verdict, work) = smt::solve(&query, smt::Strategy::for_query(&query), rlimit);
                self.work += work;
                self.learned.insert(
                    key,
                    Entry {
                        verdict: verdict.clone(),
                        effort: self.effort,
                    },
                );
                verdict
            }
            _ => Verdict::Unknown,
        };
        match verdict {
            Verdict::Model(values) if query.is_satisfied_by(&values) => {
                let all = self.extractor.origins.iter().copied().zip(values);
                let mut changes: Vec<_> = all
                    .filter(|&(id, value)| terms.variable_info(id).witness != value)
                    .collect();
                changes.sort_unstable();
                Answer::Model(Model { changes })
            }
            Verdict::Infeasible => Answer::Infeasible,
            _ => Answer::Unknown,
        }
    }

    pub fn set_effort(&mut self, effort: Effort) {
        self.effort = effort;
    }

    pub fn work(&self) -> u64 {
        self.work
    }

    pub fn finish(self) -> (Learned, Stats) {
        (self.learned, self.stats)
    }

    pub fn subsumes(&mut self, wide: &StateCondition, narrow: &StateCondition) -> bool {
        wide.0 == narrow.0
    }
}

/// What a state knows about its symbolic slots.
#[derive(Clone, Debug)]
pub struct StateCondition(crate::digest::Digest);

impl StateCondition {
    pub fn capture(terms: &Terms, slots: &[TermId], path: &[TermId]) -> Self {
        let mut roots = Vec::new();
        Groups::default().relevant(terms, path, slots, &mut roots);
        roots.extend(slots);
        let mut query = Query::default();
        Extractor::default().extract(terms, &roots, &mut query);
        StateCondition(query.digest())
    }
}
