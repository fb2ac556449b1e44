//! The solver manager: the only door to the layers.

use std::time::Instant;

use crate::chain::Chain;
use crate::groups::Groups;
use crate::layer::Verdict;
use crate::query::{Extractor, Query};
use crate::{
    Cache, Config, Deadline, Effort, Learned, Model, StateCondition, Stats, TermId, Terms,
    recording,
};

#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Answer {
    /// Checked by the evaluator.
    Model(Model),
    /// Proved under Java's exact semantics.
    Infeasible,
    Unknown,
}

/// Answers the queries of one task. Its answers depend only on the configuration, the cache and
/// the calls made to it.
pub struct Solver<'a> {
    chain: Chain<'a>,
    groups: Groups,
    extractor: Extractor,
    roots: Vec<TermId>,
    query: Query,
}

impl<'a> Solver<'a> {
    pub fn new(config: &'a Config, cache: &'a Cache) -> Self {
        Solver {
            chain: Chain::new(config, cache),
            groups: Groups::default(),
            extractor: Extractor::default(),
            roots: Vec::new(),
            query: Query::default(),
        }
    }

    /// Finds values under which `path` and `goal` hold, changing few variables.
    ///
    /// Every condition of `path` must hold under the witness. Calls whose paths share a prefix
    /// share the work on it, and `terms` may be rewound between them.
    pub fn solve(&mut self, terms: &Terms, path: &[TermId], goal: TermId) -> Answer {
        self.chain.clock = Instant::now();
        self.chain.stats.queries += 1;
        let mut verdict = self.prepare(terms, path, goal);
        let chain = &mut self.chain;
        chain.stats.simplify.record(&verdict, &mut chain.clock);
        if verdict == Verdict::Unknown {
            if let Some(folder) = &chain.config.dump {
                let has_failed = recording::dump(folder, &self.query).is_err();
                chain.stats.dump_failures += u64::from(has_failed);
                chain.clock = Instant::now();
            }
            verdict = chain.decide(&self.query);
        }
        match verdict {
            Verdict::Model(inputs) => {
                let all = self.extractor.origins.iter().copied().zip(inputs);
                let mut changes: Vec<_> = all
                    .filter(|&(id, bits)| terms.variable_info(id).witness != bits)
                    .collect();
                changes.sort_unstable();
                Answer::Model(Model { changes })
            }
            Verdict::Infeasible => Answer::Infeasible,
            Verdict::Unknown => {
                self.chain.stats.unknowns += 1;
                Answer::Unknown
            }
        }
    }

    /// Whether it is proved that `path` and `goal` never hold together. The witness has no say.
    pub fn refutes(&mut self, terms: &Terms, path: &[TermId], goal: TermId) -> bool {
        self.solve(terms, path, goal) == Answer::Infeasible
    }

    /// Settles what is obvious, or else leaves the goal's group in `self.query`.
    fn prepare(&mut self, terms: &Terms, path: &[TermId], goal: TermId) -> Verdict {
        self.chain.work += 100;
        match terms.as_constant(goal) {
            Some(0) => return Verdict::Infeasible,
            Some(_) => return Verdict::Model(Vec::new()),
            None => {}
        }
        if self.chain.config.groups {
            self.chain.work += self.groups.relevant(terms, path, &[goal], &mut self.roots);
        } else {
            path.clone_into(&mut self.roots);
        }
        if self.roots.iter().any(|&it| terms.are_opposite(it, goal)) {
            return Verdict::Infeasible;
        }
        self.roots.push(goal);
        self.extractor.extract(terms, &self.roots, &mut self.query);
        self.chain.work += 8 * self.query.steps.len() as u64;
        match self.query.is_satisfied_by(&self.query.witness()) {
            true => Verdict::Model(Vec::new()),
            false => Verdict::Unknown,
        }
    }

    /// True only if it is proved that `wide` allows every tuple of slot values that `narrow` does.
    pub fn subsumes(&mut self, wide: &StateCondition, narrow: &StateCondition) -> bool {
        self.chain.stats.subsumption_checks += 1;
        self.chain.work += wide.comparison_work();
        wide.obviously_subsumes(narrow).unwrap_or_else(|| {
            let effort = std::mem::replace(&mut self.chain.effort, Effort::Quick);
            let (proved, work) = wide.prove_subsumes(narrow, |terms, path, goal| {
                self.solve(terms, path, goal) == Answer::Infeasible
            });
            self.chain.effort = effort;
            self.chain.work += work;
            proved
        })
    }

    /// Has every layer give up at this time. Answers from then on do not repeat.
    #[must_use]
    pub fn until(mut self, deadline: Deadline) -> Self {
        self.chain.deadline = deadline;
        self
    }

    pub fn is_out_of_time(&self) -> bool {
        self.chain.deadline.has_passed()
    }

    pub fn set_effort(&mut self, effort: Effort) {
        self.chain.effort = effort;
    }

    /// The work done so far. It is counted, not timed, and a unit is about 5 ns.
    pub fn work(&self) -> u64 {
        self.chain.work
    }

    pub fn finish(self) -> (Learned, Stats) {
        (self.chain.learned, self.chain.stats)
    }
}
