//! Runs a fixed list of tasks in parallel, so that the results do not depend on the threads.

use std::sync::{Mutex, MutexGuard, PoisonError};

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use program::ClassId;
use rayon::prelude::*;
use sjvm::{Ending, OutcomeId, Settings, Stop, Vm};

use super::Subject;
use super::obstacles::Obstacles;
use super::runner::{InitialiserLog, Runner};

/// Besides the plain one. Two hash orders can agree by chance, so a third helps.
const OTHER_WORLDS: usize = 3;
/// Each runner has its own copy of what initialisers made. Where that is large, only as many run
/// at once as fit into this many slots.
const ALL_SLOTS: usize = 24 << 20;

pub struct RunnerPool<'p> {
    pub subject: &'p Subject<'p>,
    pub settings: Settings,
    idle: Mutex<Vec<Runner<'p>>>,
    /// One for each of the other worlds, and then the wary one. Each initialises only the classes
    /// that it comes to need, and keeps them.
    others: Mutex<Vec<Option<Runner<'p>>>>,
    /// The classes that every task finds initialised, in the order of their initialisation.
    prepared: Vec<ClassId>,
    /// The work that those took.
    pub initialiser_work: u64,
    /// The classes with long initialisers that paths have ended for, and in how many tasks.
    waiting: IndexMap<ClassId, u32>,
    /// The outcomes that their initialisers reached.
    pub(crate) initialiser_outcomes: IndexSet<OutcomeId>,
    pub obstacles: Obstacles,
}

/// What a task leaves besides its result.
struct Learned {
    initialisers: InitialiserLog,
    obstacles: Obstacles,
}

impl<'p> RunnerPool<'p> {
    /// Fails if the machine cannot start on this JDK.
    pub fn new(subject: &'p Subject<'p>, settings: Settings) -> Result<Self, Ending> {
        Ok(Self {
            subject,
            settings,
            idle: Mutex::new(vec![Self::new_runner(subject, settings)?]),
            others: Mutex::default(),
            prepared: Vec::new(),
            initialiser_work: 0,
            waiting: IndexMap::new(),
            initialiser_outcomes: IndexSet::new(),
            obstacles: Obstacles::default(),
        })
    }

    fn new_runner(subject: &'p Subject<'p>, settings: Settings) -> Result<Runner<'p>, Ending> {
        let settings = Settings {
            class_under_test: Some(subject.catalog.subject),
            ..settings
        };
        match Vm::new(subject.program, settings, &subject.goals.plan) {
            Ok(vm) => Ok(Runner::new(vm, &subject.catalog).steered(&subject.steering)),
            Err(Stop::End(ending)) => Err(*ending),
            Err(Stop::Throw(_) | Stop::Decline) => Err(Ending {
                reason: sjvm::Reason::FailedInitialiser,
                detail: "the JDK's core classes".into(),
            }),
        }
    }

    /// Runs `work` once in each of the other worlds, and in a wary run if any run has read its
    /// surroundings. A machine that cannot start gives `None`.
    pub fn elsewhere<R: Send>(
        &mut self,
        work: impl Fn(&mut Runner<'p>) -> R + Sync,
    ) -> Vec<Option<R>> {
        let (subject, plain) = (self.subject, self.settings);
        let count = OTHER_WORLDS + usize::from(self.obstacles.has_read_surroundings);
        let others = self
            .others
            .get_mut()
            .unwrap_or_else(PoisonError::into_inner);
        others.resize_with(count, || None);
        let run = |(at, runner): (usize, &mut Option<Runner<'p>>)| {
            let settings = match at {
                OTHER_WORLDS => Settings {
                    is_wary: true,
                    ..plain
                },
                _ => Settings {
                    world: at as u32 + 1,
                    // A suite has to pass without `-ea` too.
                    skip_assertions: at == 1,
                    ..plain
                },
            };
            if runner.is_none() {
                *runner = Self::new_runner(subject, settings).ok();
                runner.as_mut()?.reset(&[]);
            }
            runner.as_mut().map(&work)
        };
        let results = others.par_iter_mut().enumerate().map(run).collect();
        if let Some(Some(wary)) = others.get_mut(OTHER_WORLDS) {
            self.obstacles
                .absorb_wary(std::mem::take(&mut wary.obstacles));
        }
        results
    }

    /// Runs `work` on a new machine for which all that the worlds vary is unstable.
    pub(crate) fn warily<R>(&self, work: impl FnOnce(&mut Runner<'p>) -> R) -> Result<R, Ending> {
        let settings = Settings {
            is_wary: true,
            ..self.settings
        };
        let mut runner = Self::new_runner(self.subject, settings)?;
        runner.reset(&[]);
        Ok(work(&mut runner))
    }

    /// Has the next round begin with the long initialiser that most tasks have waited for.
    pub(crate) fn admit_initialiser(&mut self) {
        let most_wanted = self
            .waiting
            .iter()
            .min_by_key(|it| std::cmp::Reverse(*it.1));
        if let Some((&class, _)) = most_wanted {
            self.waiting.shift_remove(&class);
            self.prepared.push(class);
        }
    }

    /// Runs each task from the same state, and returns the results in order. If a task gives up by
    /// returning `None`, the round leaves no trace.
    pub fn round<T: Send, R: Send>(
        &mut self,
        tasks: Vec<T>,
        work: impl Fn(&mut Runner<'p>, T) -> Option<R> + Sync,
    ) -> Option<Vec<R>> {
        let done = map_with(self.workers(), tasks, |task| self.lend(|it| work(it, task)))?;
        Some(done.into_iter().map(|it| self.learn(it)).collect())
    }

    /// The same for tasks that also get a runner of another version.
    pub fn round_with<T: Send, R: Send>(
        &mut self,
        other: &mut Self,
        tasks: Vec<T>,
        work: impl Fn([&mut Runner<'p>; 2], T) -> Option<R> + Sync,
    ) -> Option<Vec<R>> {
        let run = |task| self.lend(|own| other.lend(|its| work([own, its], task)));
        let done = map_with(self.workers().min(other.workers()), tasks, run)?;
        let results = done.into_iter().map(|it| other.learn(self.learn(it)));
        Some(results.collect())
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Runner<'p>>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// How many runners may work at once. It drops the others.
    fn workers(&self) -> usize {
        let mut idle = self.idle();
        let largest = idle.iter().map(|it| it.vm.heap.size()).max().unwrap_or(1);
        let workers = (ALL_SLOTS / largest).max(2);
        idle.truncate(workers);
        workers
    }

    fn lend<R>(&self, work: impl FnOnce(&mut Runner<'p>) -> Option<R>) -> Option<(R, Learned)> {
        let reused = self.idle().pop();
        let mut runner = reused.or_else(|| Self::new_runner(self.subject, self.settings).ok())?;
        runner.reset(&self.prepared);
        let result = work(&mut runner);
        let learned = Learned {
            initialisers: runner.initialisers.log.clone(),
            obstacles: std::mem::take(&mut runner.obstacles),
        };
        self.idle().push(runner);
        Some((result?, learned))
    }

    fn learn<R>(&mut self, (result, learned): (R, Learned)) -> R {
        let initialisers = learned.initialisers;
        self.obstacles.absorb(learned.obstacles);
        self.initialiser_work = initialisers.shared_work;
        self.initialiser_outcomes.extend(initialisers.outcomes);
        for class in initialisers.put_off {
            *self.waiting.entry(class).or_default() += 1;
        }
        for class in initialisers.classes {
            if !self.prepared.contains(&class) {
                self.prepared.push(class);
            }
        }
        result
    }
}

/// Maps the items in parallel, on at most so many threads, unless one gives `None`.
fn map_with<T: Send, R: Send>(
    threads: usize,
    items: Vec<T>,
    map: impl Fn(T) -> Option<R> + Sync,
) -> Option<Vec<R>> {
    let threads = threads.min(items.len()).min(rayon::current_num_threads());
    let queue = Mutex::new(items.into_iter().enumerate());
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let take_turns = |_| {
        let mapped = std::iter::from_fn(next).map(|(at, item)| Some((at, map(item)?)));
        mapped.collect::<Option<Vec<_>>>()
    };
    let shares: Option<Vec<_>> = (0..threads)
        .into_par_iter()
        .with_max_len(1)
        .map(take_turns)
        .collect();
    let all = shares?.into_iter().flatten().sorted_by_key(|it| it.0);
    Some(all.map(|it| it.1).collect())
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

    use super::map_with;

    #[test]
    fn no_more_tasks_run_at_once_than_were_allowed() {
        let (running, most) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let double = |it: u32| {
            most.fetch_max(running.fetch_add(1, SeqCst) + 1, SeqCst);
            std::thread::yield_now();
            running.fetch_sub(1, SeqCst);
            (it < 500).then_some(2 * it)
        };
        let threads = rayon::ThreadPoolBuilder::new().num_threads(8).build();
        threads.unwrap().install(|| {
            let doubled = map_with(2, Vec::from_iter(0..500), double);
            assert_eq!(doubled, Some(Vec::from_iter((0..1000).step_by(2))));
            assert_eq!(map_with(2, vec![1, 500, 2], double), None);
        });
        assert!(most.into_inner() <= 2);
    }
}
