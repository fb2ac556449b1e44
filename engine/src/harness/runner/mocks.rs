//! Makes and stubs mocks, and tells what became of the stubbings.

use program::MethodId;
use sjvm::{MockCall, Reason, Ref, Run, Stop, Stubbed, Value};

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
        let is_mock = |it: &Ref| heap.class_of(*it) == program.method(method).class;
        let is_jdks_accessor = || {
            let declared = program.mocked_method(method);
            declared.flags.is_static() && !program.class(declared.class).is_on_class_path()
        };
        let with = match (reply, last.as_object()) {
            // The clock always has a time.
            (Reply::Value, None) if is_jdks_accessor() => None,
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
        let program = self.vm.program;
        // A class with an accessor may have other static methods, which only compute.
        let is_fixable = |method| {
            self.catalog
                .accessors
                .get(&method)
                .is_some_and(Option::is_some)
                && (program.method(method).arguments.is_empty()
                    || !program.declaring_class(method).is_on_class_path())
        };
        (self.accessors.iter())
            .filter(|it| it.0 < steps && is_fixable(it.1))
            .count()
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
