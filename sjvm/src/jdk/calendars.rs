//! A calendar starts at the clock's time. Its arithmetic does the same for any time, so an unstable
//! one marks the results and decides nothing. They are forgotten once it is set to another.

use super::Table;
use crate::machine::native::Reply;
use crate::{Ref, Run, Stop, Value, Vm};

const GREGORIAN: &str = "java/util/GregorianCalendar";

pub fn register(table: &mut Table) {
    (table.class("java/util/Calendar"))
        .calling("setTimeInMillis", set_time)
        .calling("clear()V", |vm, args| {
            let calendar = plain(vm, args[0])?;
            forget(vm, calendar).and(Err(Stop::Decline))
        })
        .calling("getTimeInMillis complete set(II)V", compute);
    table.class(GREGORIAN).calling("add roll(II)V", compute);
}

/// Declines unless only the JDK's own code runs for it, and that cannot throw.
fn plain(vm: &mut Vm, calendar: Value) -> Run<Ref> {
    let calendar = vm.non_null(calendar)?;
    let zone = vm.field(calendar, "zone")?.as_object();
    let is_plain = vm.class_of(calendar).name == GREGORIAN
        && vm.unstable.open.is_none()
        && vm.field(calendar, "lenient")? == true.into()
        && zone.is_some_and(|it| vm.is_jdk(vm.heap.class_of(it)));
    is_plain.then_some(calendar).ok_or(Stop::Decline)
}

/// Takes the marks off. Says whether there were any.
fn forget(vm: &mut Vm, calendar: Ref) -> Run<bool> {
    let is_marked = vm.field(calendar, "time")?.is_unstable();
    if is_marked {
        for slot in derived(vm, calendar)? {
            vm.heap.set(slot, Value::concrete(vm.heap.get(slot).bits));
        }
    }
    Ok(is_marked)
}

fn set_time(vm: &mut Vm, args: &[Value]) -> Run<Reply> {
    let calendar = plain(vm, args[0])?;
    if forget(vm, calendar)? {
        // Else a time that happens to be the same would be taken for no change.
        vm.set_field(calendar, "areFieldsSet", false)?;
    }
    match args[1].is_unstable() {
        true => run_and_mark(vm, calendar, &[args[0], Value::concrete(args[1].bits)]),
        false => Err(Stop::Decline),
    }
}

fn compute(vm: &mut Vm, args: &[Value]) -> Run<Reply> {
    let calendar = plain(vm, args[0])?;
    match !Value::any_unstable(args) && forget(vm, calendar)? {
        true => run_and_mark(vm, calendar, args),
        false => Err(Stop::Decline),
    }
}

fn run_and_mark(vm: &mut Vm, calendar: Ref, args: &[Value]) -> Run<Reply> {
    vm.call_then(vm.running().id, args, move |vm, result| {
        for slot in derived(vm, calendar)? {
            vm.heap.unsettle(slot);
        }
        result.map(|it| Reply::Now(it.unstable()))
    })
}

/// The slots of the numbers that follow from a calendar's time.
fn derived(vm: &Vm, calendar: Ref) -> Run<Vec<usize>> {
    let numbers = |object: Ref| {
        let fields = vm.program.layout_of(vm.heap.class_of(object));
        fields
            .filter(|it| !it.is_reference())
            .map(move |it| (it, object.field(it.offset)))
    };
    let own =
        numbers(calendar).filter(|it| ["time", "cachedFixedDate"].contains(&it.0.name.as_str()));
    let mut slots = Vec::from_iter(own.map(|it| it.1));
    for array in ["fields", "zoneOffsets"] {
        let array = vm.field(calendar, array)?.as_object();
        slots.extend(array.into_iter().flat_map(|it| vm.heap.addresses(it)));
    }
    for date in ["gdate", "cdate"] {
        let date = vm.field(calendar, date)?.as_object();
        slots.extend(date.into_iter().flat_map(numbers).map(|it| it.1));
    }
    Ok(slots)
}
