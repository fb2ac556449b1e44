//! Sleeping, `wait` and `notify`, parking, and the interrupts that cut them short.
//!
//! A native that has to wait replies `Later`, and runs again when the wait is over.

use program::OBJECT;
use solver::{Relation, Sort};

use super::class::illegal_argument;
use crate::jdk::{Table, nothing};
use crate::machine::native::Reply;
use crate::machine::thread::Wait;
use crate::threads::waiting::{MILLISECOND, Span};
use crate::{Run, Value, Vm};

const DONE: Run<Reply> = Ok(Reply::Now(Value::VOID));

pub fn register(table: &mut Table) {
    (table.class("java/lang/Thread"))
        .calling("sleep(J)V", |vm, args| sleep(vm, args[0], MILLISECOND))
        .calling("sleep0 sleepNanos0", |vm, args| {
            let is_in_millis = vm.program.jdk().major() < 21;
            sleep(vm, args[0], if is_in_millis { MILLISECOND } else { 1 })
        })
        .add("beforeSleep afterSleep clearInterruptEvent", nothing)
        .add("yield", |vm, _| {
            vm.end_turn();
            Ok(Value::VOID)
        })
        .add("interrupt0", |vm, args| {
            let thread = vm.non_null(args[0])?;
            // Older releases keep no flag for a thread that is not running.
            let flag = Value::from(true).unstable_if(vm.thread_of(thread).is_none());
            vm.set_field(thread, vm.interrupt_flag(), flag)?;
            vm.interrupt(thread);
            Ok(Value::VOID)
        })
        .add("isInterrupted(Z)Z", |vm, args| {
            let thread = vm.non_null(args[0])?;
            let flag = vm.field(thread, vm.interrupt_flag())?;
            if args[1].bits != 0 && flag.bits != 0 {
                vm.set_field(thread, vm.interrupt_flag(), false)?;
            }
            Ok(flag)
        })
        .add("holdsLock", |vm, args| Ok(holds_lock(vm, args[0])?.into()));
    (table.class(OBJECT))
        .add("notify", |vm, args| notify(vm, args[0], false))
        .add("notifyAll", |vm, args| notify(vm, args[0], true))
        .calling("wait()V wait(J)V", wait);
    (table.class("java/util/concurrent/locks/AbstractOwnableSynchronizer"))
        .notice("setExclusiveOwnerThread", change_owner);
    (table.class("jdk/internal/misc/Unsafe"))
        .calling("park", park)
        .add("unpark", |vm, args| {
            if let Some(thread) = vm.object(args[1]) {
                vm.unpark(thread);
            }
            Ok(Value::VOID)
        });
}

/// A lock of the JDK's counts as a monitor, so that it guards and deadlocks as one does.
fn change_owner(vm: &mut Vm, args: &[Value]) -> Run<()> {
    let synchroniser = vm.non_null(args[0])?;
    if !(vm.class_of(synchroniser).name).starts_with("java/util/concurrent/locks/") {
        return Ok(());
    }
    let lock = vm.lock_of(synchroniser);
    vm.release_monitor(lock);
    args[1]
        .as_object()
        .map_or(Ok(()), |_| vm.enter_monitor(lock, 1).map(drop))
}

fn is_negative(vm: &mut Vm, amount: Value) -> bool {
    vm.check(Relation::Lt, Sort::Long, amount, 0.into())
}

fn is_zero(vm: &mut Vm, amount: Value) -> bool {
    vm.check(Relation::Eq, Sort::Long, amount, 0.into())
}

fn throw_if_interrupted(vm: &mut Vm) -> Run<()> {
    let Some(thread) = vm.is_interrupted()?.then_some(vm.thread.object).flatten() else {
        return Ok(());
    };
    vm.set_field(thread, vm.interrupt_flag(), false)?;
    Err(vm.raise_vaguely("java/lang/InterruptedException"))
}

fn end_wait(vm: &mut Vm) -> Run<Reply> {
    if std::mem::take(&mut vm.thread.is_cut_short) {
        throw_if_interrupted(vm)?;
    }
    DONE
}

fn sleep(vm: &mut Vm, amount: Value, unit: u64) -> Run<Reply> {
    if vm.thread.resumes.take().is_some() {
        return end_wait(vm);
    } else if is_negative(vm, amount) {
        return Err(illegal_argument(vm));
    }
    throw_if_interrupted(vm)?;
    vm.wait_for(Wait::Time, Some(Span(amount, unit)))?;
    vm.thread.resumes = Some(0);
    Ok(Reply::Later)
}

fn holds_lock(vm: &mut Vm, object: Value) -> Run<bool> {
    let object = vm.non_null(object)?;
    let holds = vm.holds_monitor(object);
    // A proof must allow for a caller that has locked it.
    vm.events.read_surroundings |= !holds && vm.settings.notes_premises;
    Ok(holds)
}

fn notify(vm: &mut Vm, receiver: Value, wakes_all: bool) -> Run<Value> {
    if !holds_lock(vm, receiver)? {
        return Err(vm.not_the_owner());
    }
    let object = vm.non_null(receiver)?;
    vm.notify(vm.lock_of(object), wakes_all);
    Ok(Value::VOID)
}

fn wait(vm: &mut Vm, args: &[Value]) -> Run<Reply> {
    let object = vm.non_null(args[0])?;
    let lock = vm.lock_of(object);
    if let Some(entries) = vm.thread.resumes {
        if !vm.enter_monitor(lock, entries)? {
            return Ok(Reply::Later);
        }
        vm.thread.resumes = None;
        return end_wait(vm);
    }
    let millis = args.get(1).copied();
    if millis.is_some_and(|it| is_negative(vm, it)) {
        return Err(illegal_argument(vm));
    } else if !holds_lock(vm, args[0])? {
        return Err(vm.not_the_owner());
    }
    throw_if_interrupted(vm)?;
    let limit = millis.filter(|&it| !is_zero(vm, it));
    vm.await_notification(lock, limit.map(|it| Span(it, MILLISECOND)))?;
    Ok(Reply::Later)
}

fn park(vm: &mut Vm, args: &[Value]) -> Run<Reply> {
    vm.touch_own_thread();
    let has_parked = vm.thread.resumes.take().is_some();
    if std::mem::take(&mut vm.thread.has_permit) || has_parked || vm.is_interrupted()? {
        return DONE;
    }
    let limit = if vm.pin(args[1]) != 0 {
        let now = vm.virtual_millis().into();
        let millis = vm.binary(solver::BinaryOp::Sub, Sort::Long, args[2], now);
        // Only the JDK's pools go by virtual time. The program's own deadlines go by the clock.
        Some(Span(
            millis.unstable_if(!vm.is_coordinating_threads()),
            MILLISECOND,
        ))
    } else {
        (!is_zero(vm, args[2])).then_some(Span(args[2], 1))
    };
    if limit.is_some_and(|it| is_negative(vm, it.0)) {
        return DONE;
    }
    vm.wait_for(Wait::Permit, limit)?;
    vm.thread.resumes = Some(0);
    Ok(Reply::Later)
}
