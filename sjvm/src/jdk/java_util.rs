//! `java.util`, `java.text` and `java.time`: locale data, services and randomness.

use super::once::{once, warm};
use super::platform::is_called_by_jdk;
use super::{Table, nothing, resources};
use crate::machine::native::Reply;
use crate::{Run, Stop, Value, Vm};

const CONTROL: &str = "java/util/ResourceBundle$Control";
const ZONE_RULES: &str = "java/time/zone/ZoneRulesProvider";
const LIST: &str = "java/util/ArrayList";

/// Methods that fill static caches, by class. Their first call with any arguments is done once.
const CACHING: [(&str, &str); 16] = [
    ("java/time/format/DateTimeTextProvider", "findStore"),
    ("java/util/Locale", "getFormatLocale getDisplayLocale"),
    ("java/util/TimeZone", "setDefaultZone"),
    (
        "java/util/Calendar",
        "getInstance(Ljava/util/Locale;)Ljava/util/Calendar; getAvailableCalendarTypes",
    ),
    ("java/util/Currency", "getAvailableCurrencies"),
    ("java/util/Formatter", "getDecimalFormatSymbols"),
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
        table.class(class).add(methods, warm);
    }
    (table.class("java/util/ServiceLoader"))
        .add("<init>", |vm, args| {
            let loader = vm.non_null(args[0])?;
            let is_class = |it: &&Value| it.as_object().is_some_and(|it| vm.mirrored(it).is_some());
            let class = args[1..].iter().rfind(is_class);
            let service = vm.non_null(class.copied().unwrap_or(Value::NULL))?;
            vm.set_field(loader, "service", service)
                .map(|()| Value::VOID)
        })
        .calling("iterator", providers)
        .add("reload", nothing)
        .add("stream", provider_stream);
    (table.class(CONTROL))
        .calling("newBundle", |vm, args| {
            let to_name = "toBundleName(Ljava/lang/String;Ljava/util/Locale;)Ljava/lang/String;";
            let (to_name, format) = (vm.method_named(CONTROL, to_name)?, args[3]);
            vm.invoke_then(to_name, &args[..3], move |vm, name| {
                properties_bundle(vm, name?, format).map(Reply::Now)
            })
        })
        .add("newBundle0", |vm, args| {
            properties_bundle(vm, args[1], args[2])
        });
    (table.class("java/util/Random")).add("seedUniquifier", |vm, _| Ok(Value::concrete(vm.draw())));
    (table.class(
        "java/util/Random java/util/SplittableRandom java/util/concurrent/ThreadLocalRandom",
    ))
    .notice("next nextSeed", |vm, _| {
        vm.note_random_number();
        Ok(())
    });
    // Skip lists draw their levels from it, which no result shows.
    (table.class("java/util/concurrent/ThreadLocalRandom")).add("nextSecondarySeed", |vm, _| {
        Ok(fastrand::Rng::with_seed(vm.draw()).i32(..).into())
    });
    (table.class("java/util/ResourceBundle$ResourceBundleControlProviderHolder"))
        .add("<clinit>", nothing)
        .add("getControl", |vm, _| vm.get_static(CONTROL, "INSTANCE"));
    (table.class(ZONE_RULES)).add("getRules", |vm, args| {
        // Only zones that exist are worth a class of their own.
        let zones = vm.get_static(ZONE_RULES, "ZONES")?;
        let id = vm.non_null(args[0])?;
        let is_plain = vm.string_chars(id)?.iter().all(|it| it.is_concrete());
        let contains = "containsKey(Ljava/lang/Object;)Z";
        let exists = |vm: &mut Vm| vm.invoke("java/util/Map", contains, &[zones, args[0]]);
        if is_plain && exists(vm)?.bits != 0 {
            return warm(vm, args);
        }
        Err(Stop::Decline)
    });
    // Every `SQLException` asks where to log itself, and every `SQLWarning` does so.
    (table.class("java/sql/DriverManager")).add("getLogWriter println", |vm, args| {
        match is_called_by_jdk(vm) {
            true => Ok(Value::NULL),
            false => super::outside_world(vm, args),
        }
    });
}

/// The providers that the JDK's modules and the class path declare, all made at once.
fn providers(vm: &mut Vm, args: &[Value]) -> Run<Reply> {
    let service = vm.field_of(args[0], "service")?;
    let service = vm.class_argument(service)?;
    let list = vm.invoke(LIST, "<init>()V", &[])?;
    add_providers(vm, list, vm.program.service_providers(service).into_iter())
}

/// The same providers, none of which is made until it is asked for.
fn provider_stream(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let service = vm.field_of(args[0], "service")?;
    let list = vm.invoke(LIST, "<init>()V", &[])?;
    for name in vm.program.service_providers(vm.class_argument(service)?) {
        let class = vm.mirror(vm.program.load(&name)?)?.into();
        let find = "getConstructor([Ljava/lang/Class;)Ljava/lang/reflect/Constructor;";
        let constructor = vm.invoke("java/lang/Class", find, &[class, Value::NULL])?;
        let fields = [("service", service), ("type", class), ("ctor", constructor)];
        let provider = vm.object_with("java/util/ServiceLoader$ProviderImpl", &fields)?;
        vm.invoke(LIST, "add(Ljava/lang/Object;)Z", &[list, provider])?;
    }
    vm.invoke(LIST, "stream()Ljava/util/stream/Stream;", &[list])
}

fn add_providers(vm: &mut Vm, list: Value, mut names: std::vec::IntoIter<String>) -> Run<Reply> {
    let Some(name) = names.next() else {
        return (vm.invoke(LIST, "iterator()Ljava/util/Iterator;", &[list])).map(Reply::Now);
    };
    let add = move |vm: &mut Vm, provider: Run<Value>| {
        vm.invoke(LIST, "add(Ljava/lang/Object;)Z", &[list, provider?])?;
        add_providers(vm, list, names)
    };
    // The JDK's own providers are costly to make, and have no state that shows.
    if vm.is_jdk(vm.program.load(&name)?) {
        let provider = once(vm, "instance", &name);
        return add(vm, provider);
    }
    vm.invoke_then(vm.program.method_named(&name, "<init>", "()V")?, &[], add)
}

/// Reads a bundle of properties without asking for its URL.
fn properties_bundle(vm: &mut Vm, name: Value, format: Value) -> Run<Value> {
    if vm.text(format)? != "java.properties" {
        return Err(Stop::Decline);
    }
    let name = format!("{}.properties", vm.text(name)?.replace('.', "/"));
    let name = vm.string_from(&name)?;
    match resources::stream(vm, name.into())? {
        Value::NULL => Ok(Value::NULL),
        stream => vm.invoke(
            "java/util/PropertyResourceBundle",
            "<init>(Ljava/io/InputStream;)V",
            &[stream],
        ),
    }
}
