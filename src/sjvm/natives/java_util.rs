//! `java.util`, `java.text` and `java.time`: locale data, services and randomness.

use super::java_lang::loader::resource;
use super::once::warm;
use super::{Table, nothing, threads};
use crate::sjvm::{Run, Stop, Value, Vm};

const LIST: &str = "java/util/ArrayList";

/// Static methods that fill caches, by class. Their first call with any arguments is done once.
const CACHING: [(&str, &str); 16] = [
    ("java/util/Locale", "getFormatLocale getDisplayLocale"),
    ("java/util/TimeZone", "setDefaultZone"),
    (
        "java/util/Calendar",
        "getInstance(Ljava/util/Locale;)Ljava/util/Calendar; getAvailableCalendarTypes",
    ),
    ("java/util/Currency", "getAvailableCurrencies"),
    ("java/util/Formatter", "getDecimalFormatSymbols"),
    ("java/util/ResourceBundle", "getBundle"),
    ("java/text/DecimalFormatSymbols", "getInstance"),
    ("java/text/DateFormatSymbols", "getInstance getInstanceRef"),
    (
        "java/text/NumberFormat",
        "getInstance getNumberInstance getIntegerInstance getCurrencyInstance getPercentInstance",
    ),
    ("java/text/Collator", "getInstance"),
    ("java/nio/charset/Charset", "availableCharsets"),
    ("java/time/chrono/AbstractChronology", "initCache"),
    (
        "sun/util/locale/provider/LocaleProviderAdapter",
        "getAdapter",
    ),
    (
        "sun/util/locale/provider/CalendarDataUtility",
        "retrieveFirstDayOfWeek retrieveMinimalDaysInFirstWeek retrieveFieldValueNames retrieveJavaTimeFieldValueNames",
    ),
    (
        "sun/util/locale/provider/TimeZoneNameUtility",
        "getZoneStrings retrieveDisplayNamesImpl",
    ),
    ("sun/util/resources/LocaleData", "getBundle"),
];

pub fn register(table: &mut Table) {
    for (class, methods) in CACHING {
        table.class(class).each(methods, warm);
    }
    (table.class("java/util/ServiceLoader"))
        .add("<init>", |vm, args| {
            let loader = vm.non_null(args[0])?;
            let class = args[1..]
                .iter()
                .rev()
                .find(|it| it.as_object().is_some_and(|it| vm.mirrored(it).is_some()));
            let service = vm.non_null(class.copied().unwrap_or(Value::NULL))?;
            vm.set_field(loader, "service", service)
                .map(|()| Value::VOID)
        })
        .add("iterator", providers)
        .add("reload", nothing)
        .add("stream", super::unsupported);
    (table.class("java/util/ResourceBundle$Control"))
        .each("newBundle newBundle0", properties_bundle);
    (table.class("java/util/Random")).add("seedUniquifier", |vm, _| Ok(Value::concrete(vm.draw())));
    // Skip lists draw their levels from it, which no result shows.
    (table.class("java/util/concurrent/ThreadLocalRandom")).add("nextSecondarySeed", |vm, _| {
        Ok(fastrand::Rng::with_seed(vm.draw()).i32(..).into())
    });
    table.class("java/util/Timer").add("<init>", threads);
    (table.class("java/util/concurrent/ForkJoinPool"))
        .each("<clinit> asyncCommonPool", nothing)
        .add("getCommonPoolParallelism", |_, _| Ok(1.into()))
        .others(|_| Some(threads));
    table
        .class("java/util/concurrent/ForkJoinTask")
        .add("fork", threads);
    table
        .class("java/util/stream/AbstractTask")
        .add("<clinit>", threads);
    (table.class("java/util/zip/ZipUtils")).add("loadLibrary", nothing);
}

/// The providers that the JDK's modules and the class path declare, all made at once.
fn providers(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let loader = vm.non_null(args[0])?;
    let service = vm.class_argument(vm.field(loader, "service")?)?;
    let list = vm.invoke(LIST, "<init>()V", &[])?;
    for name in vm.program.service_providers(service) {
        let constructor = crate::program::MethodRef::new(&name, "<init>", "()V");
        let provider = vm.invoke_method(vm.program.resolve_method(&constructor)?, &[])?;
        vm.invoke(LIST, "add(Ljava/lang/Object;)Z", &[list, provider])?;
    }
    vm.invoke(LIST, "iterator()Ljava/util/Iterator;", &[list])
}

/// Reads a bundle of properties without asking for its URL.
fn properties_bundle(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    const CONTROL: &str = "java/util/ResourceBundle$Control";
    let (name, format) = if vm.running().name == "newBundle" {
        let to_name = "toBundleName(Ljava/lang/String;Ljava/util/Locale;)Ljava/lang/String;";
        (vm.invoke(CONTROL, to_name, &args[..3])?, args[3])
    } else {
        (args[1], args[2])
    };
    if vm.text(format)? != "java.properties" {
        return Err(Stop::Decline);
    }
    let name = format!("{}.properties", vm.text(name)?.replace('.', "/"));
    let name = vm.string_from(&name)?;
    match resource(vm, name.into())? {
        Value::NULL => Ok(Value::NULL),
        stream => vm.invoke(
            "java/util/PropertyResourceBundle",
            "<init>(Ljava/io/InputStream;)V",
            &[stream],
        ),
    }
}
