//! Runs a fixed list of tasks in parallel, so that the results do not depend on the threads.

use std::sync::{Mutex, PoisonError};

use indexmap::{IndexMap, IndexSet};
use program::ClassId;
use rayon::prelude::*;
use sjvm::{Ending, OutcomeId, Settings, Stop, Vm};

use super::Subject;
use super::obstacles::Obstacles;
use super::runner::{InitialiserLog, Runner};

pub struct RunnerPool<'p> {
    pub subject: &'p Subject<'p>,
    pub settings: Settings,
    idle: Mutex<Vec<Runner<'p>>>,
    /// The classes that every task finds initialised, in the order of their initialisation.
    prepared: Vec<ClassId>,
    /// The work that those took.
    pub(crate) initialiser_work: u64,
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
            idle: Mutex::new(vec![Self::new_runner(subject, settings)?]),
            ..Self::empty(subject, settings)
        })
    }

    /// It initialises only the classes that it comes to need.
    fn empty(subject: &'p Subject<'p>, settings: Settings) -> Self {
        Self {
            subject,
            settings,
            idle: Mutex::default(),
            prepared: Vec::new(),
            initialiser_work: 0,
            waiting: IndexMap::new(),
            initialiser_outcomes: IndexSet::new(),
            obstacles: Obstacles::default(),
        }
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

    pub fn in_world(&self, world: u32) -> Self {
        let settings = Settings {
            world,
            // A suite has to pass without `-ea` too.
            skip_assertions: world == 2,
            ..self.settings
        };
        Self::empty(self.subject, settings)
    }

    /// A pool whose runs end where harm could hide behind their surroundings.
    pub fn wary(&self) -> Self {
        let settings = Settings {
            is_wary: true,
            ..self.settings
        };
        Self::empty(self.subject, settings)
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
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let run = |task| {
            let reused = idle().pop();
            let mut runner =
                reused.or_else(|| Self::new_runner(self.subject, self.settings).ok())?;
            runner.reset(&self.prepared);
            let result = work(&mut runner, task);
            let learned = Learned {
                initialisers: runner.initialisers.log.clone(),
                obstacles: std::mem::take(&mut runner.obstacles),
            };
            idle().push(runner);
            Some((result?, learned))
        };
        let done: Option<Vec<_>> = tasks.into_par_iter().with_max_len(1).map(run).collect();
        let (results, learned): (Vec<R>, Vec<Learned>) = done?.into_iter().unzip();
        for Learned {
            initialisers,
            obstacles,
        } in learned
        {
            self.obstacles.absorb(obstacles);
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
        }
        Some(results)
    }
}
