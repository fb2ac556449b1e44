//! Ends the path at a call whose outcome depends on the schedule, in a way that no mark can describe.

use solver::{Relation, Sort};

use super::Watch;
use super::order::Call;
use super::roles::{Act, Intent, Party};
use super::waiting::{AMPLE, MILLISECOND};
use crate::{Reason, Ref, Run, Stop, Value, Vm};

fn refusal(vm: &Vm, call: &Call, what: &str) -> Stop {
    Reason::Threads.stop(format!("{what} in {}", call.entry.describe(vm)))
}

impl Watch {
    pub(super) fn refuse_if_chancy(&mut self, vm: &mut Vm, call: &Call) -> Run<()> {
        let (id, receiver) = (vm.thread.id, call.entry.receiver(vm));
        let is_borrowed = self.order.is_borrowed(id);
        let what = match call.role.act {
            Act::Completes if !self.is_first_or_in_turn(vm, receiver, false) => {
                return Err(Reason::Threads.stop("a race to complete a future"));
            }
            _ if !call.is_by_program() => return Ok(()),
            Act::CountsDown if !self.is_first_or_in_turn(vm, receiver, is_shut(vm, receiver)) => {
                "a race to open a latch"
            }
            // Which of its checks of the flag would see it is up to the schedule.
            Act::Interrupts
                if is_borrowed || vm.threads.all.iter().any(|it| it.object == receiver) =>
            {
                "an interrupt that may come at any point"
            }
            // It may come before the wait, or go to another thread.
            Act::AwaitsNotification => "a wait for a notification",
            Act::UsesThreadLocal if is_borrowed && call.caller == Party::Program => {
                "a task that depends on its thread"
            }
            // Only a latch looks at the flag before it looks whether it has to wait.
            act if call.role.intent == Intent::Waits
                && act != Act::AwaitsCount
                && vm.is_interrupted()? =>
            {
                "an interrupt that may come too late"
            }
            _ => return refuse_short_time_out(vm, call),
        };
        Err(refusal(vm, call, what))
    }

    /// Notes an attempt to complete something. Unless it `is_needed` besides the earlier ones, it
    /// must come after them in every schedule.
    fn is_first_or_in_turn(&mut self, vm: &Vm, signal: Option<Ref>, is_needed: bool) -> bool {
        let scope = self.order.scope(vm.thread.id);
        signal.is_none_or(|signal| {
            let earlier = self.completions.entry(signal).or_default();
            let is_in_turn = scope.clock.covers_all(earlier);
            earlier.include(scope.epoch());
            is_needed || is_in_turn
        })
    }
}

fn is_shut(vm: &Vm, latch: Option<Ref>) -> bool {
    let sync = latch.and_then(|it| vm.field(it, "sync").ok()?.as_object());
    sync.is_some_and(|it| vm.field(it, "state").is_ok_and(|it| it.bits > 0))
}

/// A long one runs out only on a machine that stalls. The test may fail then, but must do no harm.
fn refuse_short_time_out(vm: &mut Vm, call: &Call) -> Run<()> {
    let Some((amount, unit)) = call.role.time_out else {
        return Ok(());
    };
    let amount = call.entry.get(vm, amount);
    let scale = match unit.map(|it| call.entry.get(vm, it).as_object()) {
        Some(Some(unit)) => vm.field(unit, "scale")?.bits,
        None if amount.bits != 0 => MILLISECOND,
        _ => return Ok(()),
    };
    let least = Value::concrete(AMPLE.div_ceil(scale));
    match vm.check(Relation::Lt, Sort::Long, amount, least) {
        true => Err(refusal(vm, call, "a time-out of less than a second")),
        false => vm.refuse_harm_after_time_out(),
    }
}
