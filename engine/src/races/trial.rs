//! Plays one scenario in all its schedules, and judges each.

use std::collections::BTreeSet;

use sjvm::Ending;
use sjvm::interleaving::Schedule;
use solver::Deadline;

use super::oracle::{Breach, Oracle};
use super::stage::{Halt, Seen, Stage};
use crate::schedules::Schedules;

/// A run that no order explains.
pub struct Witness {
    pub breach: Breach,
    /// With the fewest switches that do the same.
    pub schedule: Schedule,
    pub switches: usize,
    pub seen: Vec<Seen>,
}

#[derive(Default)]
pub struct Trial {
    pub witness: Option<Witness>,
    pub oracle: Option<Oracle>,
    pub schedules: u64,
    /// The work or the time ran out before the last schedule.
    pub is_cut: bool,
    /// What has ended a run early.
    pub ending: Option<Ending>,
    /// The instructions at which its threads got in each other's way.
    pub contested: BTreeSet<u64>,
}

#[derive(Clone, Copy)]
pub struct Extent {
    pub work: u64,
    pub deadline: Deadline,
    /// Whether it goes on after a witness, for one of the same fault with fewer switches.
    pub is_choosy: bool,
}

/// Two threads cannot overlap with fewer, counting those from and to the test's own.
const FEWEST_SWITCHES: usize = 3;

impl Trial {
    pub fn of(stage: &mut Stage, extent: Extent) -> Result<Self, Halt> {
        let (mut trial, mut schedules) = (Self::default(), Schedules::default());
        let until = stage.runner.work() + extent.work;
        while let Some(mut schedule) = schedules.next() {
            trial.is_cut = stage.runner.work() > until || extent.deadline.has_passed();
            if trial.is_cut {
                break;
            }
            let mut play = stage.play(schedule.clone(), None, false)?;
            let causality = schedules.learn(&play.events);
            trial.schedules += 1;
            let contested = play.events.all.iter().zip(&causality.is_contested);
            trial
                .contested
                .extend(contested.filter(|it| *it.1).map(|it| it.0.site));
            // Calls that have nothing in common are an order themselves.
            if trial.oracle.is_none()
                && !schedules.is_exhausted()
                && matches!(play.ends, Some(Ok(_)))
            {
                trial.oracle = Oracle::new(stage, until)?;
                trial.is_cut = trial.oracle.is_none();
                if trial.is_cut {
                    break;
                }
                play = stage.play(std::mem::take(&mut schedule), None, false)?;
            }
            let (ends, oracle) = match (play.ends, &mut trial.oracle) {
                (Some(Ok(ends)), Some(oracle)) => (ends, oracle),
                (Some(Err(ending)), None) => return Err(Halt::Ended(ending)),
                (Some(Err(ending)), _) => {
                    trial.ending = Some(ending);
                    continue;
                }
                _ => continue,
            };
            let (seen, Some(breach)) = oracle.judge(stage, &ends)? else {
                continue;
            };
            let choices = causality.plainest_choices();
            let switches = choices.chunk_by(|a, b| a == b).count() - 1;
            let is_better =
                |it: &Witness| it.breach.fault == breach.fault && switches < it.switches;
            if trial.witness.as_ref().is_none_or(is_better) {
                let schedule = Schedule {
                    choices,
                    ..Schedule::default()
                };
                trial.witness = Some(Witness {
                    breach,
                    schedule,
                    switches,
                    seen,
                });
            }
            if !extent.is_choosy
                || trial
                    .witness
                    .as_ref()
                    .is_some_and(|it| it.switches <= FEWEST_SWITCHES)
            {
                break;
            }
        }
        Ok(trial)
    }
}
