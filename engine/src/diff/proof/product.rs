//! Runs both versions of a method from one unknown state, and checks that they end alike.

use std::collections::VecDeque;

use indexmap::IndexMap;
use program::{CallKind, Insn, MethodId, Program, Reg};
use solver::{Effort, Solver, Sort, TermId};

use super::algebra::{Algebra, REFERENCE};
use super::meeting::{Meeting, Pair};
use super::memory::Memory;
use super::run::{Frame, Halt, Run, Stepper, Treatment, type_for};

/// What an instruction costs, how much more for each store that it may look at, and a copy of a run,
/// in the solver's units.
const STEP_WORK: u64 = 60;
const STORE_WORK: u64 = 4;
const FORK_WORK: u64 = 400;
const MAX_FRAMES: usize = 48;
const MAX_CONDITIONS: usize = 400;

#[derive(Clone, Copy)]
pub struct Tactic {
    /// Whether loops go round together, or else are unrolled.
    pub pairs_loops: bool,
    /// Whether callees are entered though they are the same.
    pub enters_all: bool,
}

/// What the rest of the two programs allows.
pub trait Context {
    /// Whether all that an instruction of one version names does the same in the other.
    fn trusts(&mut self, side: usize, method: MethodId, at: u32) -> bool;
    /// The one method that a call can run, if its code may stand in for the call.
    fn target(&mut self, side: usize, frame: &Frame, class: Option<&str>) -> Option<MethodId>;
}

/// The method and instruction of each frame, in each version.
type Position = [Vec<(MethodId, u32)>; 2];

pub struct Product<'a, 's, 'c, 'p> {
    programs: [&'p Program; 2],
    context: &'a mut dyn Context,
    tactic: Tactic,
    algebra: Algebra<'s, 'c>,
    meetings: IndexMap<Position, Meeting<'p>>,
    /// The meetings from which the runs have yet to go on.
    due: VecDeque<usize>,
    /// Besides the solver's.
    pub work: u64,
    until: u64,
    pub has_met_loop: bool,
    pub has_spared_callee: bool,
}

fn is_at_loop(frame: &Frame) -> bool {
    let mut later = frame.code.insns[frame.at as usize..].iter();
    later.any(|it| it.targets().contains(&frame.at))
}

impl<'a, 's, 'c, 'p> Product<'a, 's, 'c, 'p> {
    pub fn new(
        programs: [&'p Program; 2],
        context: &'a mut dyn Context,
        tactic: Tactic,
        (solver, work): (&'s mut Solver<'c>, u64),
    ) -> Self {
        Self {
            programs,
            context,
            tactic,
            until: solver.work() + work,
            algebra: Algebra::new(solver),
            meetings: IndexMap::new(),
            due: VecDeque::new(),
            work: 0,
            has_met_loop: false,
            has_spared_callee: false,
        }
    }

    /// `None` is no proof.
    pub fn prove(&mut self, methods: [MethodId; 2]) -> Option<()> {
        let (method, algebra) = (self.programs[0].method(methods[0]), &mut self.algebra);
        let receiver = (!method.flags.is_static()).then(|| algebra.object("this", &[]));
        let parameters = method.erased().parameters;
        let parameters = parameters.iter().map(|it| algebra.unknown(type_for(it)));
        let arguments = Vec::from_iter(receiver.into_iter().chain(parameters));
        let memory = Memory::new(algebra.unknown(REFERENCE));
        let start = |side: usize| {
            Some(Run {
                frames: vec![Frame::of(self.programs[side], methods[side], &arguments)?],
                memory: memory.clone(),
                thrown: None,
                result: None,
            })
        };
        let (runs, path) = ([start(0)?, start(1)?], Vec::new());
        self.go_on(Pair { runs, path })?;
        while let Some(next) = self.due.pop_front() {
            self.go_on(self.meetings[next].pair.clone())?;
        }
        Some(())
    }

    /// Takes both runs along each path, to their ends or to their next loops.
    fn go_on(&mut self, Pair { runs, path }: Pair<'p>) -> Option<()> {
        let [old, new] = runs;
        let mut olds = vec![(old, path)];
        while let Some((old, path)) = self.next_stop(0, &mut olds)? {
            let mut news = vec![(new.clone(), path)];
            while let Some((new, path)) = self.next_stop(1, &mut news)? {
                let runs = [old.clone(), new];
                self.arrive(Pair { runs, path })?;
            }
        }
        Some(())
    }

    fn arrive(&mut self, mut pair: Pair<'p>) -> Option<()> {
        match pair.runs.each_ref().map(|it| it.frames.is_empty()) {
            [false, false] => self.meet(pair),
            [true, true] => self.compare_ends(&pair),
            // The one that goes on has to end too, which only unrolling shows.
            [_, has_new_ended] => {
                let side = usize::from(!has_new_ended);
                let mut open = vec![(pair.runs[side].clone(), pair.path.clone())];
                while let Some((run, path)) = self.next_stop(side, &mut open)? {
                    if run.frames.is_empty() {
                        (pair.runs[side], pair.path) = (run, path);
                        self.compare_ends(&pair)?;
                    } else {
                        open.push((run, path));
                    }
                }
                Some(())
            }
        }
    }

    fn meet(&mut self, mut pair: Pair<'p>) -> Option<()> {
        for run in &mut pair.runs {
            run.memory.forget(&mut self.algebra, &pair.path);
        }
        if pair.runs[0].memory.state != pair.runs[1].memory.state {
            return self.is_impossible(&pair.path).then_some(());
        }
        let frames = |run: &Run| Vec::from_iter(run.frames.iter().map(|it| (it.method, it.at)));
        let position = pair.runs.each_ref().map(frames);
        if let Some(meeting) = self.meetings.get(&position) {
            meeting.align(&mut self.algebra, &mut pair);
        }
        let at = match self.meetings.get_full_mut(&position) {
            None => self.meetings.insert_full(position, Meeting::new(pair)).0,
            Some((_, _, meeting)) if meeting.covers(&pair) => return Some(()),
            Some((at, _, meeting)) => {
                meeting.widen(&mut self.algebra, &pair);
                at
            }
        };
        self.due.extend((!self.due.contains(&at)).then_some(at));
        Some(())
    }

    fn compare_ends(
        &mut self,
        Pair {
            runs: [old, new],
            path,
        }: &Pair,
    ) -> Option<()> {
        let is_alike = old.thrown.is_some() == new.thrown.is_some() && {
            let ends = (old.thrown.zip(new.thrown)).or(old.result.zip(new.result));
            let in_ends = self.algebra.any_differs(ends);
            let in_memory = old.memory.differs(&mut self.algebra, &new.memory);
            let differ = self.algebra.terms.or(in_ends, in_memory);
            self.algebra.refutes(Effort::Normal, path, differ)
        };
        (is_alike || self.is_impossible(path)).then_some(())
    }

    /// Each condition has had only a quick look so far.
    fn is_impossible(&mut self, path: &[TermId]) -> bool {
        (0..path.len()).rev().any(|at| {
            self.has_work_left() && self.algebra.refutes(Effort::Normal, &path[..at], path[at])
        })
    }

    fn has_work_left(&self) -> bool {
        self.work + self.algebra.work() < self.until && !self.algebra.is_out_of_time()
    }

    /// Takes the last of the open runs on, and adds those that fork from it. The outer `None` gives up.
    #[allow(clippy::option_option)]
    fn next_stop(
        &mut self,
        side: usize,
        open: &mut Vec<(Run<'p>, Vec<TermId>)>,
    ) -> Option<Option<(Run<'p>, Vec<TermId>)>> {
        'runs: while let Some((mut run, mut path)) = open.pop() {
            solver::cancel::checkpoint();
            loop {
                self.work += STEP_WORK + STORE_WORK * run.memory.store_count();
                (self.has_work_left() && path.len() < MAX_CONDITIONS).then_some(())?;
                match self.step(side, &mut run, &path) {
                    Ok(()) => {}
                    Err(Halt::Throws(exception)) => run.thrown = Some(exception),
                    Err(Halt::Stuck) if self.is_impossible(&path) => continue 'runs,
                    Err(Halt::Stuck) => return None,
                    Err(Halt::Undecided(condition)) => {
                        self.work += FORK_WORK;
                        let opposite = self.algebra.terms.not(condition);
                        if self.algebra.refutes(Effort::Quick, &path, condition) {
                            path.push(opposite);
                            continue;
                        } else if !self.algebra.refutes(Effort::Quick, &path, opposite) {
                            open.push((run.clone(), [&path[..], &[opposite]].concat()));
                        }
                        path.push(condition);
                        continue;
                    }
                }
                let top = run.frames.last();
                let is_looping = run.thrown.is_none() && top.is_some_and(is_at_loop);
                self.has_met_loop |= is_looping;
                if top.is_none() || (is_looping && self.tactic.pairs_loops) {
                    return Some(Some((run, path)));
                }
            }
        }
        Some(None)
    }

    fn step(&mut self, side: usize, run: &mut Run<'p>, path: &[TermId]) -> Result<(), Halt> {
        let treatment = match run.thrown {
            None => self.treatment(side, run).ok_or(Halt::Stuck)?,
            Some(_) => Treatment::Trusted,
        };
        let mut stepper = Stepper {
            program: self.programs[side],
            algebra: &mut self.algebra,
            path,
            run,
        };
        match stepper.run.thrown {
            Some(exception) => stepper.unwind(exception),
            None => stepper.step(treatment),
        }
    }

    fn treatment(&mut self, side: usize, run: &Run) -> Option<Treatment> {
        let frame = run.frames.last()?;
        let is_trusted = self.context.trusts(side, frame.method, frame.at);
        let target = match *frame.insn() {
            Insn::Invoke { kind, args, .. } if run.frames.len() < MAX_FRAMES => {
                let class = self
                    .class_in(frame, args)
                    .filter(|_| kind == CallKind::Virtual);
                self.context.target(side, frame, class.as_deref())
            }
            _ => None,
        };
        let is_running = |method| run.frames.iter().any(|it| it.method == method);
        match target {
            Some(it) if !is_trusted || (self.tactic.enters_all && !is_running(it)) => {
                // Unrolling bounds a recursion, where pairing loops would not.
                self.has_met_loop |= is_running(it);
                Some(Treatment::Entered(it))
            }
            _ => {
                self.has_spared_callee |= target.is_some();
                is_trusted.then_some(Treatment::Trusted)
            }
        }
    }

    fn class_in(&self, frame: &Frame, register: Reg) -> Option<String> {
        let value = (*frame.registers.get(usize::from(register))?)?;
        (self.algebra.terms.sort(value) == Sort::Long).then_some(())?;
        self.algebra.classes.get(&value).cloned()
    }
}
