//! Shares out the tasks of a round among the strategies, by what each has lately paid.

use super::archive::Novelty;

/// How much of its past a strategy's record keeps from one round to the next.
const MEMORY: f64 = 0.95;

/// How a strategy has fared.
#[derive(Default)]
pub struct Record {
    reward: f64,
    work: f64,
    /// The work that it is owed. A task that overruns puts it in debt.
    credit: f64,
}

/// How many tasks each strategy gets. Each comes with its base share, and gets none without one.
pub fn deal(
    mut strategies: Vec<(f64, &mut Record)>,
    tasks: usize,
    work_per_task: u64,
) -> Vec<usize> {
    let work = work_per_task as f64;
    let rate = |record: &Record| record.reward / (record.work + work);
    let mut counts = vec![0; strategies.len()];
    let mut active: Vec<_> = (strategies.iter_mut().zip(&mut counts))
        .filter(|((base, _), _)| *base > 0.0)
        .map(|((base, record), count)| (*base, &mut **record, count))
        .collect();
    // Rewards fade, and once they are below this the base shares decide.
    let all_rates = active.iter().map(|it| rate(it.1)).sum::<f64>() + 0.002 / work;
    let share = |base: f64, record: &Record| base + rate(record) / all_rates;
    let total: f64 = active.iter().map(|it| share(it.0, it.1)).sum();
    for (base, record, _) in &mut active {
        record.credit += share(*base, record) / total * tasks as f64 * work;
        record.reward *= MEMORY;
        record.work *= MEMORY;
    }
    for _ in 0..tasks {
        let most_owed = (active.iter_mut()).max_by(|a, b| a.1.credit.total_cmp(&b.1.credit));
        if let Some((_, record, count)) = most_owed {
            record.credit -= work;
            **count += 1;
        }
    }
    counts
}

impl Record {
    /// Books a task that was granted `granted` and took `work`.
    pub fn book(&mut self, granted: u64, work: u64, news: impl Iterator<Item = Novelty>) {
        let reward = |novelty| match novelty {
            Novelty::Goal => 1.0,
            Novelty::Guide => 0.1,
            _ => 0.01,
        };
        self.reward += news.map(reward).sum::<f64>();
        self.work += work as f64;
        self.credit -= work.saturating_sub(granted) as f64;
    }
}
