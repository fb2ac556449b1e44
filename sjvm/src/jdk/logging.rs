//! Logging goes nowhere, and reads no configuration.

use program::{Method, is_listed};

use super::platform::varies;
use super::{Table, nothing, outside_world};
use crate::{Run, Value, Vm};

const LOGGER: &str = "java/util/logging/Logger";
const CONSOLE_LOGGER: &str = "jdk/internal/logger/SimpleConsoleLogger";
const MARKERS: &str = "org/slf4j/MarkerFactory";

pub fn register(table: &mut Table) {
    (table.class(LOGGER))
        .add("getLogger getAnonymousLogger", new_logger)
        .add("getGlobal", |vm, _| vm.get_static(LOGGER, "global"))
        .add("checkPermission ensureManagerInitialized", nothing)
        .notice("isLoggable getLevel getHandlers getParent", varies)
        .others(|method| is_output(method).then_some(nothing));
    (table.class("java/util/logging/Level$KnownLevel")).add("registerWithClassLoader", nothing);
    (table.class("java/util/logging/LogManager")).add("<clinit>", outside_world);
    (table.class("java/lang/System")).add("getLogger", |vm, args| {
        let constructor = "<init>(Ljava/lang/String;Z)V";
        vm.invoke(CONSOLE_LOGGER, constructor, &[args[0], false.into()])
    });
    (table.class(CONSOLE_LOGGER))
        .notice("isLoggable", varies)
        .others(|method| is_output(method).then_some(nothing));
    (table.class("org/slf4j/LoggerFactory"))
        .add("<clinit>", nothing)
        .add("getLogger", |vm, _| {
            vm.get_static("org/slf4j/helpers/NOPLogger", "NOP_LOGGER")
        })
        .add("getILoggerFactory", |vm, _| {
            vm.invoke("org/slf4j/helpers/NOPLoggerFactory", "<init>()V", &[])
        });
    table.class(MARKERS).add("<clinit>", |vm, _| {
        let factory = vm.invoke("org/slf4j/helpers/BasicMarkerFactory", "<init>()V", &[])?;
        vm.set_static(MARKERS, "MARKER_FACTORY", factory)?;
        Ok(Value::VOID)
    });
    (table.class("org/slf4j/MDC"))
        .add("<clinit> put remove clear setContextMap", nothing)
        .add("get getCopyOfContextMap", configured);
    (table.class("org/slf4j/helpers/NOPLogger"))
        .add(
            "isTraceEnabled isDebugEnabled isInfoEnabled isWarnEnabled isErrorEnabled",
            configured,
        )
        .add("getName", |vm, _| {
            Ok(Value::from(vm.literal("NOP")?).unstable())
        });
}

/// False or null, where the answer is up to the logging set-up of the real tests.
fn configured(_: &mut Vm, _: &[Value]) -> Run<Value> {
    Ok(Value::NULL.unstable())
}

fn is_output(method: &Method) -> bool {
    let names =
        "log logp logrb severe warning info config fine finer finest entering exiting throwing";
    is_listed(names, &method.name)
}

fn new_logger(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let name = if vm.running().name == "getLogger" {
        vm.non_null(args[0])?.into()
    } else {
        Value::NULL
    };
    vm.invoke(LOGGER, "<init>(Ljava/lang/String;)V", &[name])
}
