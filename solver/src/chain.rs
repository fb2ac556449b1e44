//! The order in which the layers get a query, and the share of the work that each may spend.

use std::collections::VecDeque;
use std::ops::ControlFlow::{self, Break, Continue};
use std::time::Instant;

use crate::domain::Domain;
use crate::layer::{Meter, Verdict, WORK_PER_STEP};
use crate::orderings::{self, Orderings};
use crate::point::Point;
use crate::query::Query;
use crate::{
    BinaryOp, Cache, Config, Deadline, Effort, LayerStats, Learned, Node, Sort, Stats, intervals,
    linear, plain, search, smt,
};

const RECENT_MODELS: usize = 8;
/// The first, short turn of a layer may cost this much for each term of the query.
const GLANCE_PER_TERM: u64 = 120;

type Layer = fn(&mut Stats) -> &mut LayerStats;

const CACHE: Layer = |stats| &mut stats.cache;
const ORDERINGS: Layer = |stats| &mut stats.orderings;
const INTERVALS: Layer = |stats| &mut stats.intervals;
const LINEAR: Layer = |stats| &mut stats.linear;
const SEARCH: Layer = |stats| &mut stats.search;
const Z3: Layer = |stats| &mut stats.z3;

pub(crate) struct Chain<'a> {
    pub config: &'a Config,
    cache: &'a Cache,
    pub effort: Effort,
    pub deadline: Deadline,
    pub learned: Learned,
    pub stats: Stats,
    pub work: u64,
    /// When the current layer started. Only the statistics read it.
    pub clock: Instant,
    orderings: Orderings,
    recent_models: VecDeque<Vec<u64>>,
}

impl<'a> Chain<'a> {
    pub fn new(config: &'a Config, cache: &'a Cache) -> Self {
        Chain {
            config,
            cache,
            effort: Effort::default(),
            deadline: Deadline::NEVER,
            learned: Learned::default(),
            stats: Stats::default(),
            work: 0,
            clock: Instant::now(),
            orderings: Orderings::default(),
            recent_models: VecDeque::new(),
        }
    }

    pub fn decide(&mut self, query: &Query) -> Verdict {
        // Pure orderings are solved about as fast as they could be looked up.
        if let Break(verdict) = self.solve_orderings(query) {
            return verdict;
        }
        self.work += 60 + 5 * query.steps.len() as u64;
        let key = self.config.cache.then(|| query.digest());
        let entries = key
            .into_iter()
            .flat_map(|key| [self.learned.get(key), self.cache.get(key)]);
        let known = entries
            .flatten()
            .find(|entry| entry.serves(self.effort))
            .map(|entry| entry.verdict.clone());
        if let Some(known) = known {
            self.stats.cache_hits += 1;
            let verdict = self.attempt(CACHE, query, 0, |_, _| known).break_value();
            return self.tidy(query, verdict.unwrap_or(Verdict::Unknown), false);
        }
        self.stats.cache.record(&Verdict::Unknown, &mut self.clock);
        let verdict = self.solve_afresh(query).break_value();
        let verdict = self.tidy(query, verdict.unwrap_or(Verdict::Unknown), true);
        if let Some(key) = key {
            self.learned.insert(key, verdict.clone(), self.effort);
            if let Verdict::Model(inputs) = &verdict {
                self.recent_models.truncate(RECENT_MODELS - 1);
                self.recent_models.push_front(inputs.clone());
            }
        }
        verdict
    }

    /// Gives one layer a turn, and checks the model that it finds.
    fn attempt(
        &mut self,
        layer: Layer,
        query: &Query,
        limit: u64,
        run: impl FnOnce(&mut Self, &mut Meter) -> Verdict,
    ) -> ControlFlow<Verdict> {
        if self.deadline.has_passed() {
            return Break(Verdict::Unknown);
        }
        let mut meter = Meter::new(limit, self.deadline);
        let mut verdict = run(self, &mut meter);
        if let Verdict::Model(inputs) = &verdict {
            meter.charge(10 + query.steps.len());
            if !query.is_satisfied_by(inputs) {
                verdict = Verdict::Unknown;
            }
        }
        self.work += meter.spent;
        layer(&mut self.stats).record(&verdict, &mut self.clock);
        if verdict == Verdict::Unknown {
            Continue(())
        } else {
            Break(verdict)
        }
    }

    fn solve_orderings(&mut self, query: &Query) -> ControlFlow<Verdict> {
        if !self.config.orderings || !orderings::may_apply(query) {
            return Continue(());
        }
        let limit = self.config.budget(self.effort) / 2;
        self.attempt(ORDERINGS, query, limit, |chain, meter| {
            chain.orderings.decide(query, meter)
        })
    }

    fn solve_afresh(&mut self, query: &Query) -> ControlFlow<Verdict> {
        let config = self.config;
        let budget = config.budget(self.effort);
        let glance = (GLANCE_PER_TERM * query.steps.len() as u64).min(budget / 8);
        let mut domains = Vec::new();
        self.attempt(INTERVALS, query, budget / 4, |_, meter| {
            domains = intervals::initial_domains(query);
            match config.intervals {
                true => intervals::narrow(query, &mut domains, glance, meter),
                false => Verdict::Unknown,
            }
        })?;
        let domains = &domains[..];
        if config.orderings && relates_terms(query) {
            self.attempt(ORDERINGS, query, budget / 8, |chain, meter| {
                chain.orderings.solve_relaxed(query, domains, meter)
            })?;
        }
        self.search_and_split(query, domains, glance, (4 * glance).min(budget / 8))?;
        let has_integers = query.variables.iter().any(|it| it.ty.range().is_some());
        if config.linear && has_integers {
            self.attempt(LINEAR, query, budget / 4, |_, meter| {
                linear::solve(query, domains, meter)
            })?;
        }
        self.attempt(CACHE, query, 0, |chain, meter| {
            chain.reuse_model(query, meter)
        })?;
        self.search_and_split(query, domains, budget / 8, budget / 4)?;
        // Trying everything is still cheaper than Z3 for a `char` behind a few tables.
        let exhaustive =
            intervals::box_size(query, domains).saturating_mul(query.steps.len() as u64);
        if config.intervals && self.effort > Effort::Quick && exhaustive <= budget.saturating_mul(4)
        {
            let limit = 2 * WORK_PER_STEP * exhaustive;
            self.attempt(INTERVALS, query, limit, |_, meter| {
                intervals::enumerate(query, domains, meter)
            })?;
        }
        self.ask_z3(query, domains)
    }

    fn search_and_split(
        &mut self,
        query: &Query,
        domains: &[Domain],
        searching: u64,
        splitting: u64,
    ) -> ControlFlow<Verdict> {
        if self.config.search {
            self.attempt(SEARCH, query, searching, |_, meter| {
                let start = intervals::preferred_inputs(query, domains);
                search::solve(query, domains, &start, meter)
            })?;
        }
        if self.config.intervals {
            self.attempt(INTERVALS, query, splitting, |chain, meter| {
                let orderings = chain.config.orderings.then_some(&mut chain.orderings);
                intervals::branch(query, domains, orderings, meter)
            })?;
        }
        Continue(())
    }

    /// Variables are numbered by first mention, so an earlier model lines up with a longer path.
    fn reuse_model(&self, query: &Query, meter: &mut Meter) -> Verdict {
        let mut proposals = self.recent_models.iter().map(|model| {
            meter.charge(20 + query.steps.len());
            let mut inputs = query.witness();
            let shared = inputs.len().min(model.len());
            inputs[..shared].copy_from_slice(&model[..shared]);
            inputs
        });
        proposals
            .find(|inputs| query.is_satisfied_by(inputs))
            .map_or(Verdict::Unknown, Verdict::Model)
    }

    fn ask_z3(&mut self, query: &Query, domains: &[Domain]) -> ControlFlow<Verdict> {
        let Some(rlimit) = self.config.rlimit(self.effort) else {
            return Continue(());
        };
        if self.config.search {
            let limit = self.config.budget(self.effort) / 4;
            self.attempt(Z3, query, limit, |chain, meter| {
                let (proposal, work) = smt::propose(query, rlimit, chain.deadline);
                chain.work += work;
                chain.stats.z3_calls += u64::from(work > 0);
                match proposal {
                    Verdict::Model(start) => search::solve(query, domains, &start, meter),
                    _ => Verdict::Unknown,
                }
            })?;
        }
        if !smt::is_affordable(query, rlimit) {
            return Continue(());
        }
        self.attempt(Z3, query, 0, |chain, _| {
            let strategy = smt::Strategy::for_query(query);
            let (verdict, work) = smt::solve(query, strategy, rlimit, chain.deadline);
            chain.work += work;
            chain.stats.z3_calls += 1;
            verdict
        })
    }

    /// Changes as little as possible. A remembered model was made plain when it was new.
    fn tidy(&mut self, query: &Query, verdict: Verdict, is_new: bool) -> Verdict {
        let Verdict::Model(inputs) = &verdict else {
            return verdict;
        };
        let pairs = query.variables.iter().zip(inputs);
        let changed = pairs.filter(|&(variable, &input)| variable.witness != input);
        if !self.config.plain_models || (!is_new && changed.count() < 2) {
            return verdict;
        }
        let mut meter = Meter::new(self.config.budget(self.effort) / 4, self.deadline);
        let mut point = Point::new(query, inputs, &mut meter);
        plain::restore_witness(query, &mut point);
        if is_new {
            plain::simplify_values(query, &mut point);
        }
        self.work += point.meter.spent;
        self.stats.plain_nanos += self.clock.elapsed().as_nanos() as u64;
        let plainer = point.inputs();
        if query.is_satisfied_by(&plainer) {
            Verdict::Model(plainer)
        } else {
            verdict
        }
    }
}

/// Whether some operation has two symbolic numbers as operands, which intervals cannot relate.
fn relates_terms(query: &Query) -> bool {
    query.steps.iter().any(|step| match step.node {
        Node::Compare(_, a, b) | Node::Binary(BinaryOp::Sub, a, b) => {
            query[a].sort != Sort::Bool
                && query.constant(a).is_none()
                && query.constant(b).is_none()
        }
        _ => false,
    })
}
