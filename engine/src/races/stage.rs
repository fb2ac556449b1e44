//! Sets a scenario up on a machine, and plays it in any schedule or order.

use program::Shape;
use sjvm::interleaving::{CallEnd, Ends, Entry, Events, Invocation, Order, Schedule};
use sjvm::{ChoicePoint, Ending, Reason, Ref, Run, Stop};

use super::operations::Operations;
use super::rendering::{Renderer, STEP_MARK, UNREADABLE};
use super::scenario::Scenario;
use crate::harness::case::Step;
use crate::harness::runner::{End, Mode, Runner};
use crate::harness::shape::{Digest, Shaper};
use crate::schedules::EVENT_WORK;

/// Of the set-up's calls, of one run of the threads, and of one look at what they have left.
const STEPS: u64 = 400_000;
const PLAY_WORK: u64 = 400;

/// Why a scenario cannot go on.
pub enum Halt {
    /// An initialiser has run, so everything has to start again.
    Restart,
    /// Its set-up fails, or a call is none that a test may make.
    Invalid,
    Ended(Ending),
}

/// What a test sees of one call.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Seen {
    NotBegun,
    Stuck,
    /// Empty for `void`.
    Returned(String),
    Threw(String),
}

pub struct Play {
    /// `None` if the schedule was redundant.
    pub ends: Option<Result<Ends, Ending>>,
    pub events: Events,
    pub diary: Vec<Entry>,
}

pub struct Stage<'a, 'p> {
    pub runner: &'a mut Runner<'p>,
    pub operations: &'a Operations<'p>,
    pub scenario: &'a Scenario,
    shaper: &'a mut Shaper,
    lanes: Vec<Vec<Invocation>>,
    /// The objects that the steps of the set-up gave.
    known: Vec<Option<Ref>>,
    pub start: ChoicePoint,
}

impl Seen {
    pub fn is_finished(&self) -> bool {
        matches!(self, Self::Returned(_) | Self::Threw(_))
    }
}

/// What one task plays its scenarios with. The runner has to be interleaving.
pub struct Theatre<'a, 'p> {
    pub runner: &'a mut Runner<'p>,
    pub operations: &'a Operations<'p>,
    shaper: Shaper,
}

impl<'a, 'p> Theatre<'a, 'p> {
    pub fn new(runner: &'a mut Runner<'p>, operations: &'a Operations<'p>) -> Self {
        Self {
            runner,
            operations,
            shaper: Shaper::default(),
        }
    }

    /// Has `act` work on the scenario, from the start again after each initialiser.
    pub fn stage<T>(
        &mut self,
        scenario: &Scenario,
        mode: Mode,
        mut act: impl FnMut(&mut Stage<'_, 'p>) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        loop {
            match self
                .set_up(scenario, mode)
                .and_then(|mut stage| act(&mut stage))
            {
                Err(Halt::Restart) => {}
                result => return result,
            }
        }
    }

    fn set_up<'s>(&'s mut self, scenario: &'s Scenario, mode: Mode) -> Result<Stage<'s, 'p>, Halt> {
        let runner = &mut *self.runner;
        runner.vm.follow_schedule(Some(Schedule::default()));
        if !matches!(
            runner.run_within(&scenario.before, mode, STEPS),
            End::Returned
        ) {
            return Err(Halt::Invalid);
        }
        let prepare = |runner: &mut Runner| {
            let mut steps = scenario.before.len()..;
            let mut call = |step| runner.invocation(steps.next()?, step).ok()?;
            let lanes = scenario
                .threads
                .iter()
                .map(|it| it.iter().map(&mut call).collect());
            lanes.collect::<Option<Vec<Vec<_>>>>()
        };
        let lanes = runner
            .unless_initialising(STEPS, prepare)
            .ok_or(Halt::Restart)?
            .0;
        let object = |at: usize| {
            let gives_object = scenario.before.gives_object(runner.catalog, at);
            runner.executed()[at]
                .result
                .as_object()
                .filter(|_| gives_object)
        };
        Ok(Stage {
            known: (0..scenario.before.len()).map(object).collect(),
            start: runner.vm.choice_point(),
            lanes: lanes.ok_or(Halt::Invalid)?,
            operations: self.operations,
            shaper: &mut self.shaper,
            scenario,
            runner,
        })
    }
}

impl Stage<'_, '_> {
    /// Leaves the machine at the end of the run.
    pub fn play(
        &mut self,
        schedule: Schedule,
        order: Option<&Order>,
        keeps_diary: bool,
    ) -> Result<Play, Halt> {
        let vm = &mut self.runner.vm;
        vm.follow_schedule(Some(schedule));
        if keeps_diary {
            vm.keep_diary();
        }
        vm.backtrack(&self.start);
        let run = |runner: &mut Runner| {
            (
                runner.vm.run_together(&self.lanes, order),
                runner.vm.take_events(),
            )
        };
        let ((ends, (events, diary)), happened) = self
            .runner
            .unless_initialising(STEPS, run)
            .ok_or(Halt::Restart)?;
        self.runner
            .charge(PLAY_WORK + EVENT_WORK * events.all.len() as u64);
        let ends = match (ends, happened.spoiled) {
            _ if events.is_redundant => None,
            (Ok(ends), None) => Some(Ok(ends)),
            (_, Some(ending)) => Some(Err(ending)),
            (Err(stop), _) => Some(Err(ending_of(stop))),
        };
        Ok(Play {
            ends,
            events,
            diary,
        })
    }

    /// Of all that the set-up's objects and static fields lead to, after a run.
    pub fn digest(&mut self) -> Digest {
        let roots = Vec::from_iter(
            self.known
                .iter()
                .flatten()
                .chain(self.runner.collaborators())
                .map(|&it| (0, it)),
        );
        let base = self.runner.before(0).heap;
        self.runner
            .charge(self.runner.vm.heap.allocated_since(base).len() as u64 / 2);
        self.shaper.capture(&mut self.runner.vm, base, &roots)
    }

    /// What a test sees of the threads' calls after a run, and then of these further ones.
    pub fn see(&mut self, ends: &Ends, further: &[Step]) -> Result<Vec<Seen>, Halt> {
        let (scenario, operations) = (self.scenario, self.operations);
        let mut renderer = Renderer {
            known: &self.known,
            met: Vec::new(),
        };
        let mut see = |runner: &mut Runner, step: &Step, end: &CallEnd| -> Run<Seen> {
            let vm = &mut runner.vm;
            Ok(match (end, operations.method(step.call).erased().result) {
                (CallEnd::NotBegun, _) => Seen::NotBegun,
                (CallEnd::Stuck(..), _) => Seen::Stuck,
                (CallEnd::Threw(it, _), _) => {
                    Seen::Threw(vm.program.class(vm.heap.class_of(*it)).simple_name().into())
                }
                (CallEnd::Returned(_), None) => Seen::Returned(String::new()),
                (CallEnd::Returned(value), Some(ty)) => {
                    match renderer.value(vm, *value, ty.primitive(), 0) {
                        Err(Stop::Throw(_)) => Seen::Returned(UNREADABLE.into()),
                        text => Seen::Returned(text?),
                    }
                }
            })
        };
        let look = |runner: &mut Runner| -> Run<Vec<Seen>> {
            let calls = scenario.calls().zip(ends.calls.iter().flatten());
            let mut all = calls
                .map(|(step, it)| see(runner, step, &it.end))
                .collect::<Run<Vec<_>>>()?;
            for step in further {
                let end = match all.iter().all(Seen::is_finished) {
                    true => call(runner, step)?,
                    false => CallEnd::NotBegun,
                };
                all.push(see(runner, step, &end)?);
            }
            Ok(all)
        };
        let (seen, _) = self
            .runner
            .unless_initialising(STEPS, look)
            .ok_or(Halt::Restart)?;
        seen.map_err(|it| Halt::Ended(ending_of(it)))
    }

    /// Whether a call of the threads gets through if it is made once more after a run.
    pub fn gets_through_again(&mut self, number: usize) -> Result<bool, Halt> {
        let step = self.scenario.calls().nth(number).ok_or(Halt::Invalid)?;
        let again = self.runner.unless_initialising(STEPS, |it| call(it, step));
        Ok(matches!(
            again.ok_or(Halt::Restart)?.0,
            Ok(CallEnd::Returned(_) | CallEnd::Threw(..))
        ))
    }

    /// Whether more than so many threads outlive a run.
    pub fn leaves_threads(&mut self, expected: usize) -> Result<bool, Halt> {
        let living = self
            .runner
            .unless_initialising(STEPS, |it| it.vm.living_threads());
        Ok(!living
            .ok_or(Halt::Restart)?
            .0
            .is_ok_and(|it| it <= expected))
    }

    /// As a result is rendered, if the set-up gave it.
    pub fn name_of(&self, object: Ref) -> String {
        let vm = &self.runner.vm;
        match self.known.iter().position(|&it| it == Some(object)) {
            Some(step) => format!("{STEP_MARK}{step}{STEP_MARK}"),
            None => {
                let holds = |owner: &Ref| {
                    let mut fields = vm.program.layout_of(vm.heap.class_of(*owner));
                    fields.find(|it| {
                        it.is_reference() && vm.heap.get(owner.field(it.offset)) == object.into()
                    })
                };
                let field = self
                    .known
                    .iter()
                    .flatten()
                    .find_map(|it| Some((*it, holds(it)?)));
                let class = vm.program.class(vm.heap.class_of(object)).simple_name();
                field.map_or(format!("an instance of {class}"), |it| {
                    format!("{}.{}", self.name_of(it.0), it.1.name)
                })
            }
        }
    }

    /// The steps of the set-up whose results are objects with methods.
    pub fn objects(&self) -> impl Iterator<Item = usize> {
        let (vm, known) = (&self.runner.vm, &self.known);
        let is_instance = |it: Ref| vm.program.class(vm.heap.class_of(it)).shape == Shape::Instance;
        (0..known.len()).filter(move |&at| {
            known[at].is_some_and(is_instance) && !known[..at].contains(&known[at])
        })
    }
}

/// On the test's own thread.
fn call(runner: &mut Runner, step: &Step) -> Run<CallEnd> {
    let Some(Invocation { method, arguments }) = runner.invocation(0, step)? else {
        return Ok(CallEnd::NotBegun);
    };
    match runner.vm.invoke_method(method, &arguments) {
        Ok(value) => Ok(CallEnd::Returned(value)),
        Err(Stop::Throw(exception)) => Ok(CallEnd::Threw(exception, Vec::new())),
        Err(Stop::End(it)) if it.is_endless_wait() => Ok(CallEnd::Stuck(
            sjvm::interleaving::Obstacle::Signal(None),
            Vec::new(),
        )),
        Err(stop) => Err(stop),
    }
}

fn ending_of(stop: Stop) -> Ending {
    match stop {
        Stop::End(ending) => *ending,
        Stop::Throw(_) | Stop::Decline => Ending {
            reason: Reason::Unsupported,
            detail: "a thread that cannot start".into(),
        },
    }
}
