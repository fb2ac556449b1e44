//! The collector runs finalizers at a time of its own, and a test must be harmless then too.

use program::MethodId;
use program::analysis::sides::finalizer;

use crate::{Ref, Run, Stop, Vm};

impl Vm<'_> {
    /// Ends the path if one of its objects, collected now, would end it, or work in the background may.
    pub fn try_finalizers(&mut self) -> Run<()> {
        self.try_finalizers_since(self.unstable.census.path_start())?;
        self.allow_for_background(0)
    }

    pub(super) fn try_finalizers_since(&mut self, address: usize) -> Run<()> {
        if self.unstable.first_finalizable.is_none() {
            return Ok(());
        }
        self.take_census();
        let mut due = Vec::new();
        for (&class, objects) in &self.unstable.census.instances {
            let own = &objects[objects.partition_point(|it| (it.0 as usize) < address)..];
            // The others stand for what another side might have made, whose code was read.
            if own.is_empty() || self.statics_of(class).is_none() {
                continue;
            }
            let known = self.unstable.finalizers.entry(class);
            if let Some(method) = *known.or_insert_with(|| finalizer(self.program, class)) {
                due.extend(own.iter().map(|&object| (object, method)));
            }
        }
        (due.into_iter()).try_for_each(|(object, method)| self.try_finalizer(object, method))
    }

    /// Leaves no trace of the run, but that the static fields which it changes are unstable.
    fn try_finalizer(&mut self, object: Ref, method: MethodId) -> Run<()> {
        let tallies = self.coverage.drain().collect();
        let (throw_site, unstable_ending) = (self.events.throw_site, self.events.unstable_ending);
        let (before, fuel) = (self.choice_point(), self.fuel);
        let result = (self.leave_scopes()).and_then(|()| self.call(method, &[object.into()]));
        let is_static = |&address: &usize| {
            let owner = self.owner_of(address);
            owner.is_some_and(|it| self.statics_of(self.heap.class_of(it)) == Some(it))
        };
        let written = self.heap.writes_since(before.heap).map(|it| it.0);
        let (statics, used): (Vec<_>, _) = (written.filter(is_static).collect(), fuel - self.fuel);
        self.backtrack(&before);
        self.coverage.restore(tallies);
        (self.events.throw_site, self.events.unstable_ending) = (throw_site, unstable_ending);
        statics.into_iter().for_each(|it| self.heap.unsettle(it));
        match result {
            Err(Stop::End(ending)) => {
                let class = self.program.declaring_class(method);
                let place = format!("in the finalizer of {}", class.java_name());
                Err(ending.reason.stop(match ending.detail.as_str() {
                    "" => place,
                    detail => format!("{detail}, {place}"),
                }))
            }
            // The collector ignores what a finalizer throws.
            _ => self.charge(used as usize),
        }
    }
}
