//! A calendar starts at the clock's time. What it worked out from that is forgotten once it is set to another.

use super::Table;
use crate::machine::native::Reply;
use crate::{Ref, Run, Stop, Value, Vm};

pub fn register(table: &mut Table) {
    (table.class("java/util/Calendar")).calling("setTimeInMillis", set_time);
}

/// The same code runs for any time, so an unstable one marks its results and decides nothing.
fn set_time(vm: &mut Vm, args: &[Value]) -> Run<Reply> {
    let calendar = vm.non_null(args[0])?;
    let is_plain = vm.class_of(calendar).name == "java/util/GregorianCalendar";
    let zone = vm.field(calendar, "zone")?.as_object();
    if !is_plain
        || vm.unstable.open.is_some()
        || !zone.is_some_and(|it| vm.is_jdk(vm.heap.class_of(it)))
    {
        return Err(Stop::Decline);
    }
    if vm.field(calendar, "time")?.is_unstable() {
        for slot in derived(vm, calendar)? {
            vm.heap.set(slot, Value::concrete(vm.heap.get(slot).bits));
        }
        // Else a time that happens to be the same would be taken for no change.
        vm.set_field(calendar, "areFieldsSet", false)?;
    }
    if !args[1].is_unstable() {
        return Err(Stop::Decline);
    }
    let settled = [args[0], Value::concrete(args[1].bits)];
    vm.call_then(vm.running().id, &settled, move |vm, result| {
        derived(vm, calendar)?
            .into_iter()
            .for_each(|it| vm.heap.unsettle(it));
        result.map(Reply::Now)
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
