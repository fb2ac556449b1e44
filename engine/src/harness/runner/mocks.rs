//! Makes and stubs mocks, and tells what became of the stubbings.

use program::{ClassId, MethodId};
use sjvm::{Events, MockCall, Reason, Ref, Run, Stop, Stubbed, Value};

use super::Runner;
use crate::catalog::wiring::Way;
use crate::catalog::{Reply, Stubbing};
use crate::harness::case::Arg;

/// The fields of the suite, in the current run.
pub struct Wired {
    pub instance: Value,
    pub collaborators: Vec<Ref>,
}

/// What Mockito's strict stubs make of a stubbing.
pub enum Strictness {
    Clean,
    /// No call gets to it.
    Unused,
    /// Before its first use came this call of this method, which nothing answered.
    Missed(MethodId, MockCall),
    /// An unstable value or the schedule decides on one of those.
    Unsure,
}

impl Runner<'_> {
    /// The instance under test, or else one of its collaborators.
    pub(super) fn wired(&self, collaborator: Option<usize>) -> Option<Value> {
        let wired = self.wired.as_ref()?;
        Some(collaborator.map_or(wired.instance, |at| wired.collaborators[at].into()))
    }

    /// Fills the fields, as happens before a test's first line. No test can expect that to throw.
    pub(super) fn set_up(&mut self) -> Run<()> {
        let threads = self.vm.threads.started();
        let wired = self.wire().map_err(|stop| match stop {
            Stop::Throw(_) => Stop::Decline,
            stop => stop,
        })?;
        // It also happens before the tests that use no field, and those would not end the threads.
        if self.vm.threads.started() > threads {
            return Err(Stop::Decline);
        }
        self.wired = Some(wired);
        Ok(())
    }

    fn wire(&mut self) -> Run<Wired> {
        let wiring = self.catalog.wiring.as_ref();
        let wiring = wiring.ok_or_else(|| Reason::Unsupported.stop("a suite without fields"))?;
        let mocks = wiring
            .collaborators
            .iter()
            .map(|it| self.vm.new_mock(it.mock));
        let collaborators: Vec<Ref> = mocks.collect::<Run<_>>()?;
        let ways = || (wiring.collaborators.iter().map(|it| it.way)).zip(&collaborators);
        let passed = ways().filter(|it| it.0 == Way::Constructor);
        let arguments: Vec<Value> = passed.map(|(_, &mock)| mock.into()).collect();
        let instance = self.vm.invoke_method(wiring.constructor, &arguments)?;
        for (way, &mock) in ways() {
            match (way, instance.as_object()) {
                (Way::Field(field), Some(object)) => {
                    let offset = self.vm.program.field(field).offset;
                    self.vm.heap.set(object.field(offset), mock.into());
                }
                (Way::Setter(it), _) => _ = self.vm.invoke_method(it, &[instance, mock.into()])?,
                _ => {}
            }
        }
        Ok(Wired {
            instance,
            collaborators,
        })
    }

    /// The mocks in the suite's fields, if the last run used any of those.
    pub fn collaborators(&self) -> &[Ref] {
        self.wired.as_ref().map_or(&[], |it| &it.collaborators)
    }

    /// Returns the stubbing, or `None` if Mockito would refuse it.
    pub(super) fn stub(&mut self, stubbing: Stubbing, values: &[Value]) -> Run<Option<Value>> {
        let ([mock, keys @ .., last], Stubbing { method, reply }) = (values, stubbing) else {
            return Ok(None);
        };
        let (program, heap) = (self.vm.program, &self.vm.heap);
        let class = program.method(method).class;
        // Source stubs the objects of a scope as they are made, or else the first after the scope.
        let is_mock = |it: &Ref| {
            heap.class_of(*it) == class
                && self.vm.constructed_at(*it).is_some() == self.vm.has_left(*it)
        };
        let with = match (reply, last.as_object()) {
            // The clock always has a time.
            (Reply::Value, None) if program.calls_real_methods(class) => None,
            (Reply::Value, _) => Some(Stubbed::Returns(*last)),
            (Reply::Sequence, it) => it
                .filter(|&it| heap.length(it).bits > 0)
                .map(Stubbed::InTurn),
            (Reply::Exception, it) => it.map(Stubbed::Throws),
        };
        let (Some(mock), Some(with)) = (mock.as_object().filter(is_mock), with) else {
            return Ok(None);
        };
        Ok(Some(self.vm.stub(mock, method, keys, with)?.into()))
    }

    /// The mock that an executed step stubs, and how.
    pub fn stubbed(&self, step: usize) -> Option<(Ref, Stubbing)> {
        let step = &self.executed.get(step)?.step;
        let stubbing = self.catalog.invokable(step.call).stubbing()?;
        let mock = self.executed[step.receiver(self.catalog)?].result;
        Some((mock.as_object()?, stubbing))
    }

    /// Whether an unstable value may lead to a call that is stubbed to throw.
    pub(super) fn may_throw_unstably(&self) -> bool {
        let mut stubbed = (0..self.executed.len()).filter_map(|it| self.stubbed(it));
        stubbed.any(|(mock, it)| {
            it.reply == Reply::Exception && self.vm.has_unstable_calls(mock, it.method)
        })
    }

    /// How often the first steps of the last run read the clock, an id or a context for real,
    /// though a mock could have answered.
    pub fn unfixed_readings(&self, steps: usize) -> usize {
        let is_fixable = |method| matches!(self.catalog.seams.methods.get(method), Some(Some(_)));
        let readings = self.accessors.iter();
        readings
            .filter(|it| it.0 < steps && is_fixable(&it.1))
            .count()
    }

    pub(super) fn note_seams<T>(&mut self, events: &mut Events, result: &Run<T>) {
        let step = self.executed.len();
        let accessors = events
            .accessors
            .iter()
            .filter(|it| self.catalog.accessors.contains(it));
        self.accessors.extend(accessors.map(|&it| (step, it)));
        self.served_by_scopes
            .extend(events.served_by_scopes.iter().map(|&it| (step, it)));
        self.ended_behind = std::mem::take(&mut events.ended_behind);
        // The object that started a thread, or whose answer led outside, is not on the stack.
        let is_due = |it| it == Reason::Threads || it == Reason::OutsideWorld;
        if matches!(result, Err(Stop::End(it)) if is_due(it.reason)) {
            self.ended_behind.extend(events.constructed.iter().rev());
        }
    }

    /// The classes whose methods were running when a scope answered in the last run.
    pub fn served_by_scopes(&self) -> impl Iterator<Item = ClassId> {
        self.served_by_scopes.iter().map(|it| it.1)
    }

    /// The step in which the code made the first object of the scope that another step has opened.
    pub fn constructor_of(&self, scope: usize) -> Option<usize> {
        let at = self
            .vm
            .constructed_at(self.executed.get(scope)?.result.as_object()?)?;
        Some(
            self.executed
                .partition_point(|it| !it.after.heap.covers(at)),
        )
    }

    /// The calls of the last run that a step's stubbing answered.
    pub fn answered_by(&self, step: usize) -> Vec<MockCall> {
        let calls = self
            .stubbed(step)
            .map(|(mock, it)| self.vm.calls_of(mock, it.method));
        let mut calls = calls.unwrap_or_default();
        calls.retain(|it| it.stubbing == self.executed[step].result.as_object());
        calls
    }

    /// `None` for a step that stubs nothing.
    pub fn strictness(&self, step: usize) -> Option<Strictness> {
        let ((mock, stubbing), answered) = (self.stubbed(step)?, self.answered_by(step));
        let Some(first) = answered.iter().find(|it| it.is_sure) else {
            return Some(match answered.is_empty() {
                true => Strictness::Unused,
                false => Strictness::Unsure,
            });
        };
        let (program, made) = (self.vm.program, self.executed[step].result.as_object()?);
        let own = program.method(stubbing.method);
        let namesakes = (program.methods_of(own.class))
            .filter(|it| it.name == own.name && program.mock_fields(it).is_some());
        let keys = &self.executed[step].step.args[1..own.arguments.len()];
        let has_keys = keys.iter().any(|it| *it != Arg::Null);
        for method in namesakes.map(|it| it.id) {
            let mut calls = self.vm.calls_of(mock, method).into_iter();
            let may_miss = self.vm.has_unstable_calls(mock, method)
                || calls.as_slice().iter().any(|it| !it.is_sure);
            if (has_keys || method != own.id) && may_miss {
                return Some(Strictness::Unsure);
            }
            let between = made.0..first.order;
            if let Some(call) =
                calls.find(|it| it.stubbing.is_none() && between.contains(&it.order))
            {
                return Some(Strictness::Missed(method, call));
            }
        }
        Some(Strictness::Clean)
    }
}
