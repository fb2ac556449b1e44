//! Shares out the tasks of a round among the strategies, by what each has lately paid.

use super::archive::Novelty;

/// How much of its past a strategy's record keeps from one round to the next.
const MEMORY: f64 = 0.95;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    Vary,
    Solve,
    /// Looks for cases that notice the surviving mutants.
    Kill,
    Breadth,
}

impl Strategy {
    /// The part of the work that it gets even when it finds nothing.
    fn base_share(self) -> f64 {
        match self {
            Self::Vary => 0.5,
            Self::Solve => 0.2,
            Self::Kill => 0.2,
            Self::Breadth => 0.1,
        }
    }
}

struct Record {
    strategy: Strategy,
    reward: f64,
    work: f64,
    /// The work that it is owed. A task that overruns puts it in debt.
    credit: f64,
}

pub struct Scheduler {
    records: Vec<Record>,
}

impl Scheduler {
    pub fn new(strategies: impl IntoIterator<Item = Strategy>) -> Self {
        let record = |strategy| Record {
            strategy,
            reward: 0.0,
            work: 0.0,
            credit: 0.0,
        };
        Self {
            records: strategies.into_iter().map(record).collect(),
        }
    }

    /// Gives the share of a strategy that has nothing left to do to the others.
    pub fn retire(&mut self, strategy: Strategy) {
        self.records.retain(|it| it.strategy != strategy);
    }

    pub fn is_idle(&self) -> bool {
        self.records.is_empty()
    }

    /// The strategy of each task in the next round.
    pub fn plan(&mut self, tasks: usize, work_per_task: u64) -> Vec<Strategy> {
        let work = work_per_task as f64;
        let rate = |record: &Record| record.reward / (record.work + work);
        // Rewards fade, and once they are below this the base shares decide.
        let all_rates = self.records.iter().map(rate).sum::<f64>() + 0.002 / work;
        let shares: Vec<f64> = self
            .records
            .iter()
            .map(|it| it.strategy.base_share() + rate(it) / all_rates)
            .collect();
        let total: f64 = shares.iter().sum();
        for (record, share) in self.records.iter_mut().zip(shares) {
            record.credit += share / total * tasks as f64 * work;
            record.reward *= MEMORY;
            record.work *= MEMORY;
        }
        let next = |_| {
            let owed = self
                .records
                .iter_mut()
                .max_by(|a, b| a.credit.total_cmp(&b.credit))?;
            owed.credit -= work;
            Some(owed.strategy)
        };
        (0..tasks).filter_map(next).collect()
    }

    /// Books a task that was granted `granted` and took `work`.
    pub fn book(
        &mut self,
        strategy: Strategy,
        granted: u64,
        work: u64,
        news: impl Iterator<Item = Novelty>,
    ) {
        let reward: f64 = news
            .map(|novelty| match novelty {
                Novelty::Goal => 1.0,
                Novelty::Kill => 0.15,
                Novelty::Guide => 0.1,
                _ => 0.01,
            })
            .sum();
        for record in self.records.iter_mut().filter(|it| it.strategy == strategy) {
            record.reward += reward;
            record.work += work as f64;
            record.credit -= work.saturating_sub(granted) as f64;
        }
    }
}
