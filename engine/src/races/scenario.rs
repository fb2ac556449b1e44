//! Calls that several threads make at the same time, as plain data.

use itertools::Itertools;
use sjvm::interleaving::Order;

use crate::catalog::{Action, Catalog, InvokableId};
use crate::harness::case::{Case, Step};

/// All calls after the set-up take only literals, and results of the set-up.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Scenario {
    pub before: Case,
    pub threads: Vec<Vec<Step>>,
    /// They look at the state that the threads have left.
    pub after: Vec<Step>,
}

impl Scenario {
    /// With the last call of a case as its only thread.
    pub(super) fn of(case: &Case) -> Self {
        let last = case.len() - 1;
        Self {
            before: case.prefix(last),
            threads: vec![vec![case.steps[last].clone()]],
            after: Vec::new(),
        }
    }

    /// Those of the threads, one thread after the other.
    pub fn calls(&self) -> impl Iterator<Item = &Step> + Clone {
        self.threads.iter().flatten()
    }

    pub fn call_count(&self) -> usize {
        self.calls().count()
    }

    /// The calls of each thread, whatever their arguments and the numbers of the threads.
    pub fn outline(&self) -> Vec<Vec<InvokableId>> {
        let of_thread = |calls: &Vec<Step>| calls.iter().map(|it| it.call).collect();
        self.threads.iter().map(of_thread).sorted().collect()
    }

    /// As one sequence.
    pub fn flat(&self) -> Case {
        let steps = self
            .before
            .steps
            .iter()
            .chain(self.calls())
            .chain(&self.after);
        Case {
            steps: steps.cloned().collect(),
        }
    }

    /// The same calls after the set-up, as a changed sequence has them. `None` if that has lost one.
    pub fn like(&self, flat: &Case) -> Option<Self> {
        let start = flat
            .len()
            .checked_sub(self.call_count() + self.after.len())?;
        let mut steps = flat.steps[start..].iter();
        let mut renew = |old: &Vec<Step>| {
            let is_same = |new: &&Step, old: &Step| {
                new.call == old.call && new.results().all(|it| it < start)
            };
            (old.iter()
                .map(|old| steps.next().filter(|it| is_same(it, old)).cloned()))
            .collect::<Option<Vec<_>>>()
        };
        Some(Self {
            before: flat.prefix(start),
            threads: self.threads.iter().map(&mut renew).collect::<Option<_>>()?,
            after: renew(&self.after)?,
        })
    }

    /// Without what nothing takes. `None` if no test can say it, or it holds for one thread only, as
    /// a static mock does.
    pub fn tidied(&self, program: &program::Program, catalog: &Catalog) -> Option<Self> {
        let mut flat = self.flat();
        // Answers that come in turn would tell how the threads took turns in asking.
        for at in 0..self.before.len() {
            for position in 0..flat.steps[at].args.len() {
                let answers = flat.steps[at].args[position].result();
                if let Some(answers) =
                    answers.filter(|_| flat.invokable(catalog, at).lists_answers(position))
                {
                    flat.steps[answers].args.truncate(1);
                }
            }
        }
        flat.drop_unused_before(catalog, self.before.len());
        let is_local = |at| {
            flat.opens_scope(catalog, at) || flat.invokable(catalog, at).action == Action::Interrupt
        };
        let is_fit = !(0..flat.len()).any(is_local) && flat.is_printable(program, catalog);
        self.like(&flat).filter(|_| is_fit)
    }

    /// Each way to line the calls up that keeps those of a thread in order.
    pub fn orders(&self) -> Vec<Order> {
        let lanes = self
            .threads
            .iter()
            .enumerate()
            .flat_map(|(at, calls)| vec![at; calls.len()]);
        let orders = lanes.permutations(self.call_count()).unique();
        orders
            .map(|lanes| Order {
                lanes,
                is_impatient: false,
            })
            .collect()
    }
}
