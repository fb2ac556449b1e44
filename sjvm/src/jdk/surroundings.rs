//! What replays vary: the default locale, zone and charset, hashes, and the order that those give.
//!
//! These are not marked, or no text and no map could be asserted. A wary run marks them, to see
//! that no harm hides behind one.

use super::Table;
use super::java_lang::system::is_asked_by_own_code;
use super::platform::{is_called_by_jdk, varies_if};
use super::xml::is_called_by_xml;
use crate::{Run, Value, Vm};

pub fn register(table: &mut Table) {
    for (class, methods) in [
        ("java/util/Locale", "getDefault"),
        ("java/util/TimeZone", "getDefault getDefaultRef"),
        ("java/time/ZoneId", "systemDefault"),
        ("java/nio/charset/Charset", "defaultCharset"),
    ] {
        table.class(class).notice(methods, asks_for_default);
    }
    for (class, methods) in [
        ("java/lang/System", "lineSeparator"),
        ("java/util/ImmutableCollections$Set12", "iterator toArray"),
        ("java/util/ImmutableCollections$SetN", "iterator"),
        ("java/util/ImmutableCollections$MapN", "entrySet"),
    ] {
        table.class(class).notice(methods, consults);
    }
    (table.class("java/lang/Class")).notice("desiredAssertionStatus", |vm, _| {
        // javac asks once for each class with an `assert`, whose two ways the worlds run.
        let asks_for_asserts = vm.caller().is_some_and(|it| it.name == "<clinit>");
        if !asks_for_asserts {
            vm.consult_surroundings();
        }
        Ok(())
    });
    // The collector may have cleared it. A library then does again what it did to fill it.
    (table.class("java/lang/ref/Reference java/lang/ref/SoftReference"))
        .notice("get", consults_for_own_code);
    (table.class("java/util/HashMap")).notice("keysToArray valuesToArray", |vm, args| {
        let changes = vm.field_of(args[0], "modCount")?;
        varies_if(vm, changes.is_unstable())
    });
}

fn consults(vm: &mut Vm, _: &[Value]) -> Run<()> {
    vm.consult_surroundings();
    Ok(())
}

/// Own code that asks outright may test for a value that no replay has.
fn asks_for_default(vm: &mut Vm, _: &[Value]) -> Run<()> {
    // For the XML libraries the locale only words their messages.
    if is_called_by_xml(vm) && vm.running().descriptor.ends_with("Locale;") {
        return Ok(());
    }
    vm.consult_surroundings();
    varies_if(vm, !is_called_by_jdk(vm) && is_asked_by_own_code(vm))
}

fn consults_for_own_code(vm: &mut Vm, _: &[Value]) -> Run<()> {
    if !is_called_by_jdk(vm) && is_asked_by_own_code(vm) {
        vm.consult_surroundings();
    }
    Ok(())
}
