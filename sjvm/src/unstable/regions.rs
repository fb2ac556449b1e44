//! Opens the region of a decision, and follows the path to its end.

use std::sync::Arc;

use program::ClassId;
use program::analysis::sides::Sides;
use smallvec::SmallVec;

use super::operands::Operands;
use super::survey::Extent;
use super::{Open, Site, Span};
use crate::machine::thread::{Activation, HOST};
use crate::{Reason, Run, Stop, Vm};

impl<'p> Vm<'p> {
    /// The running method and its callers outside the JDK, up to the initialiser that they serve.
    fn sites(&self) -> SmallVec<[Site<'p>; 8]> {
        let mut sites = SmallVec::new();
        for Activation { depth, pc, base } in self.thread.activations().rev() {
            let Some((linked, insn)) = self.linked.place(pc) else {
                continue;
            };
            let method = linked.method;
            let is_opaque = self.is_opaque(method.class);
            if let Some((code, _)) = self.linked.code_at(pc).filter(|_| !is_opaque) {
                sites.push(Site {
                    depth,
                    base,
                    method,
                    code,
                    insn,
                    pc,
                });
            }
            if method.name == "<clinit>" {
                break;
            }
        }
        // What lies between a compiled test and the code under test is no part of either.
        if self.settings.compiled_tests.is_some() {
            let outermost = sites
                .iter()
                .rposition(|it: &Site| self.is_own(it.method.class));
            sites.truncate(outermost.map_or(0, |at| at + 1));
        }
        sites
    }

    /// Opens the region of the current decision, or widens the open one that an exception leaves.
    pub(super) fn open_region(&mut self, is_thrown: bool) {
        let is_in_opaque_initialiser = self.unstable.initialiser.is_some_and(|it| it.1);
        if is_in_opaque_initialiser || self.thread.frames.is_empty() {
            return;
        }
        self.take_census();
        let sites = self.sites();
        let Some(&site) = sites.first() else {
            return self.open_whole_call();
        };
        let extent = match (is_thrown, site.depth == self.thread.depth()) {
            (true, true) => Extent::Rest,
            (true, false) => Extent::UntilJoin,
            (false, _) => Extent::Decision,
        };
        let (mut owner, mut survey) = (0, self.survey(site, extent));
        let is_in_call = site.depth < self.thread.depth();
        let operands = is_in_call.then(|| self.operands(&site)).flatten();
        let mut sides = self.sides(&sites, &survey, operands);
        if !is_thrown {
            let is_branch = !site.code.insns[site.insn as usize].targets().is_empty();
            let by_callee = (is_branch && sides.own_code_throws).then_some(None);
            let is_caught =
                |thrown: &Option<ClassId>| sites.iter().any(|it| self.catches(it, *thrown));
            self.events.unstable_ending |=
                !survey.facts.thrown.iter().chain(&by_callee).all(is_caught);
            // An exception on another side would skip all up to a handler.
            let catcher = sites.iter().rposition(|it| self.catches(it, None));
            let may_throw = survey.facts.rejects || sides.own_code_throws;
            if let Some(catcher) = catcher.filter(|&it| (it > 0 || is_branch) && may_throw) {
                (owner, survey) = (catcher, self.survey(sites[catcher], Extent::UntilJoin));
                sides = self.sides(&sites[owner..], &survey, None);
            }
        }
        let site = sites[owner];
        let linked = self.linked.place(site.pc).map(|it| it.0);
        let join =
            (linked.zip(survey.region.end)).and_then(|(it, end)| it.starts.get(end as usize));
        let (join, span) = match join {
            Some(&end) => ((site.depth, end as usize), Span::Part(survey)),
            None => {
                let caller = self.thread.frames[site.depth - 1];
                let after_call = (site.depth - 1, caller.pc as usize + 1);
                (after_call, Span::Call(caller.dst))
            }
        };
        self.enter_region(join, span, sides, site.base);
    }

    /// The region is all of the call that Rust code made.
    pub(crate) fn open_whole_call(&mut self) {
        const HOST_DEPTH: usize = 1;
        // That call is a whole test, which does the same whichever way the code went.
        if self.settings.compiled_tests.is_some() {
            self.unstable.open = None;
            return;
        }
        let Some(&host) = self.thread.frames.get(HOST_DEPTH) else {
            return;
        };
        let callee = self.thread.frames.get(HOST_DEPTH + 1);
        let pc = callee.map_or(self.thread.pc, |it| it.pc as usize);
        let Some(callee) = self.linked.method_at(pc) else {
            return;
        };
        self.take_census();
        let first = host.base as usize + 1;
        let owner = &self.program.class(callee.class).name;
        let receiver = (!callee.flags.is_static()).then_some(owner);
        let operands = self.operands_in_registers(receiver, &callee.descriptor, first);
        let sides = self.sides_of_call(callee, operands);
        self.enter_region((HOST_DEPTH, HOST + 1), Span::Call(host.dst), sides, first);
    }

    /// The registers that `sides` names start at `base`.
    fn enter_region(
        &mut self,
        (depth, end): (usize, usize),
        span: Span<'p>,
        sides: Arc<Sides>,
        base: usize,
    ) {
        if let Some(what) = &sides.outside {
            (self.unstable.ending).get_or_insert(Reason::OutsideWorld.stop_for_unstable_side(what));
        }
        // One schedule is one run, and says nothing of what the other sides do.
        if self.is_interleaving() {
            return;
        }
        if let Some(what) = self.hazard_to_threads(&sides) {
            (self.unstable.ending).get_or_insert(Reason::Threads.stop_for_unstable_side(what));
        }
        let (heap, mut all_sides, mut targets) = match self.unstable.open.take() {
            Some(narrower) => (narrower.heap, narrower.sides, narrower.targets),
            None => (self.heap.mark(), Vec::new(), Vec::new()),
        };
        targets.extend(self.held_targets(base, &sides));
        all_sides.push(sides);
        self.unstable.open = Some(Open {
            depth,
            end,
            span,
            heap,
            sides: all_sides,
            targets,
        });
    }

    /// What a side may do that could make a test slow, hang it, or leave a thread behind. A wary run
    /// only looks for harm, and a library may start its daemons as its surroundings say.
    fn hazard_to_threads<'s>(&self, sides: &'s Sides) -> Option<&'s String> {
        let initialised = self.unstable.initialiser.map(|it| self.heap.class_of(it.0));
        let counts = !self.settings.is_wary && initialised.is_none_or(|it| self.is_own(it));
        let meddles = sides
            .meddles
            .as_ref()
            .filter(|_| self.threads.are_several());
        sides.waits.as_ref().or(meddles).filter(|_| counts)
    }

    /// Ends the path if the running call of the JDK could lead to harm by giving up after its time.
    pub(crate) fn refuse_harm_after_time_out(&mut self) -> Run<()> {
        self.take_census();
        let sites = self.sites();
        let Some(&site) = sites.first() else {
            return Ok(());
        };
        let rest = self.survey(site, Extent::Rest);
        match &self.sides(&sites, &rest, Some(Operands::OnlyJdk)).outside {
            Some(what) => {
                Err(Reason::OutsideWorld.stop(format!("{what}, which a time-out may lead to")))
            }
            None => Ok(()),
        }
    }

    /// Whether a `catch` around the site takes this class of exception, or any if it is unknown.
    fn catches(&self, site: &Site, thrown: Option<ClassId>) -> bool {
        let around = site.code.handlers_at(site.insn);
        around.filter_map(|it| it.catches.as_ref()).any(|caught| {
            let caught = self.program.resolve_class(caught);
            thrown.is_none_or(|thrown| caught.is_ok_and(|it| self.program.is_subtype(thrown, it)))
        })
    }

    /// Runs on inside the open region, and closes it at its end. Returns whether it did either.
    pub(crate) fn run_in_region(&mut self) -> Run<bool> {
        self.end_if_harmful()?;
        let Some(&Open { depth, end, .. }) = self.unstable.open.as_ref() else {
            return Ok(false);
        };
        if self.thread.depth() < depth || (self.thread.depth(), self.thread.pc) == (depth, end) {
            return self.close_region().map(|()| true);
        }
        let is_unwatched = self.thread.depth() > depth && !self.threads.are_several();
        Ok(self.run_fast_for(if is_unwatched { u64::MAX } else { 1 }, depth))
    }

    pub(crate) fn end_if_harmful(&mut self) -> Run<()> {
        self.unstable.ending.take().map_or(Ok(()), Err)
    }

    /// An exception has got to the current frame, which has this handler for it.
    pub(crate) fn unwind_region(&mut self, handler: Option<u32>) -> Run<()> {
        let Some(open) = &self.unstable.open else {
            return Ok(());
        };
        let stays = match (&open.span, handler) {
            (Span::Part(survey), Some(at)) => survey.region.insns.contains(at as usize),
            _ => false,
        };
        if self.thread.depth() <= open.depth && !stays {
            self.open_region(true);
        }
        self.end_if_harmful()
    }

    /// A call that Rust code made with `depth` frames waiting is over, and those frames are back.
    pub(crate) fn leave_region<T>(&mut self, depth: usize, result: Run<T>) -> Run<T> {
        let is_inside = |open: &Open| open.depth > depth;
        let result = self.end_if_harmful().and(result);
        if self.unstable.open.as_ref().is_some_and(is_inside) {
            match result {
                Err(Stop::Throw(_)) if depth > 0 => self.open_region(true),
                Err(Stop::Throw(_)) => self.events.unstable_ending = true,
                _ => {}
            }
            self.unstable.open.take_if(|open| is_inside(open));
        }
        self.end_if_harmful().and(result)
    }
}
