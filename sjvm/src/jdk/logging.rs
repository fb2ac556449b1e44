//! Logging goes nowhere, and reads no configuration.
//!
//! A library's factory gives a *quiet* object: one of a class that we make up below the type that
//! is asked for. Its methods, and the factory's own, answer by their signatures alone.

use itertools::Itertools;
use program::analysis::sides::describe;
use program::analysis::sides::loggers::{
    configures, is_back_end, is_logger, sets_level, suppliers,
};
use program::{
    Class, ClassDraft, ClassId, Insn, Method, MethodDraft, OBJECT, Origin, STRING, Type, is_listed,
};

use super::once::once;
use super::platform::{varies, varies_if};
use super::{Table, nothing};
use crate::machine::native::Native;
use crate::{Reason, Run, Stop, Value, Vm};

const LOGGER: &str = "java/util/logging/Logger";
const MARKERS: &str = "org/slf4j/MarkerFactory";
const QUIET: &str = "$$Quiet";

/// Their initialisers look for a set-up.
const FACTORIES: &str = "java/util/logging/LogManager org/slf4j/LoggerFactory org/slf4j/MDC \
    org/apache/commons/logging/LogFactory org/apache/log4j/LogManager org/apache/log4j/MDC \
    org/apache/log4j/NDC org/apache/logging/log4j/LogManager \
    org/apache/logging/log4j/ThreadContext org/apache/logging/log4j/status/StatusLogger \
    org/apache/logging/log4j/util/PropertiesUtil org/jboss/logging/MDC org/jboss/logging/NDC \
    io/netty/util/internal/logging/InternalLoggerFactory org/apache/ibatis/logging/LogFactory";

/// These are their own factories.
const LOGGERS: &str = "org/apache/log4j/Category org/apache/log4j/Logger org/jboss/logging/Logger \
    com/google/common/flogger/FluentLogger com/google/common/flogger/GoogleLogger";

pub fn register(table: &mut Table) {
    table.recipes.insert("quiet", make_quiet);
    (table.class(FACTORIES))
        .add("<clinit>", |vm, _| unless_tested(vm).map(|()| Value::VOID))
        .others(factory);
    table.class(LOGGERS).others(factory);
    table
        .class("java/lang/System")
        .add("getLogger", |vm, args| {
            vm.non_null(args[0])?;
            once(vm, "quiet", "java/lang/System$Logger")
        });
    (table.class("com/google/common/flogger/LazyArgs")).notice("lazy", varies);
    table.class(MARKERS).add("<clinit>", |vm, _| {
        let factory = vm.invoke("org/slf4j/helpers/BasicMarkerFactory", "<init>()V", &[])?;
        vm.set_static(MARKERS, "MARKER_FACTORY", factory)?;
        Ok(Value::VOID)
    });
    // The JDK's logger is a real one with no manager, since code builds on its name and filter.
    (table.class(LOGGER))
        .add("getLogger getAnonymousLogger", new_logger)
        .add("getGlobal", |vm, _| vm.get_static(LOGGER, "global"))
        .add("checkPermission ensureManagerInitialized", nothing)
        .notice("isLoggable getLevel getHandlers getParent", varies)
        .add(
            "log logp logrb severe warning info config fine finer finest entering exiting throwing",
            |vm, _| may_ask_for_message(vm).map(|()| Value::VOID),
        );
    (table.class("java/util/logging/Level$KnownLevel")).add("registerWithClassLoader", nothing);
}

pub fn is_quiet(class: &Class) -> bool {
    class.origin == Origin::Synthetic && class.name.ends_with(QUIET)
}

/// A factory that gives any object makes one of the user's classes around a logger.
fn factory(method: &Method) -> Option<Native> {
    let is_api = method.flags.is_public() && method.flags.is_static();
    let is_generic = method.descriptor.contains("Ljava/lang/Class;")
        && method.descriptor.ends_with(")Ljava/lang/Object;");
    (is_api && !is_generic).then_some(|vm, args| unless_tested(vm).and_then(|()| answer(vm, args)))
}

/// A logging library that is itself under test runs as it is.
fn unless_tested(vm: &Vm) -> Run<()> {
    let class = vm.running().class;
    match vm.is_own(class) && !vm.is_jdk(class) {
        true => Err(Stop::Decline),
        false => Ok(()),
    }
}

/// Whether a supplier of a message runs depends on the level.
fn may_ask_for_message(vm: &mut Vm) -> Run<()> {
    varies_if(vm, !suppliers(vm.program, vm.running()).is_empty())
}

/// The body of every quiet method. What the real tests' set-up decides is unstable.
pub fn answer(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let method = vm.running();
    // An initialiser sets its level whichever test runs it.
    let is_own_call =
        |vm: &Vm| vm.initialising == 0 && vm.caller().is_none_or(|it| vm.is_own(it.class));
    if configures(method) || sets_level(method) && is_own_call(vm) {
        let what = describe(vm.program, method).replace(QUIET, "");
        return Err(Reason::OutsideWorld.stop(what));
    }
    may_ask_for_message(vm)?;
    if method.descriptor.ends_with(")V") {
        return Ok(Value::VOID);
    } else if method.name.ends_with("Property") && args.len() == 3 && gives_last_argument(method) {
        // A library's switches count as unset.
        return Ok(args[2]);
    } else if !method.descriptor.ends_with(';') {
        return Ok(Value::NULL.unstable());
    }
    let signature = method.erased();
    let Some(result) = signature.result.as_ref().and_then(Type::class_name) else {
        return Ok(Value::NULL.unstable());
    };
    // As in `throw log.throwing(e)` and `return log.traceExit(result)`.
    if is_listed("throwing exit traceExit", &method.name) && gives_last_argument(method) {
        return Ok(args[args.len() - 1]);
    }
    let class = vm.program.class(vm.program.load(result)?);
    let constant = vm.program.find_field(class.id, "OFF");
    let empty = |vm: &mut Vm, maker| vm.invoke("java/util/Collections", maker, &[]);
    let value = match result {
        _ if constant.is_some() => vm.get_static(result, "OFF")?,
        _ if is_logger(class) || result == "java/util/logging/LogManager" => {
            return quiet(vm, class);
        }
        LOGGER => vm.invoke(LOGGER, "<init>(Ljava/lang/String;)V", &[Value::NULL])?,
        STRING if !is_listed("get getProperty", &method.name) => vm.literal("")?.into(),
        "java/util/Map" => vm.invoke("java/util/HashMap", "<init>()V", &[])?,
        "java/util/Enumeration" => empty(vm, "emptyEnumeration()Ljava/util/Enumeration;")?,
        _ => Value::NULL,
    };
    Ok(value.unstable())
}

fn gives_last_argument(method: &Method) -> bool {
    let signature = method.erased();
    signature.parameters.last() == signature.result.as_ref()
}

/// The quiet object of a type, or of the one that the caller casts it to, as for a generic result.
fn quiet(vm: &mut Vm, class: &Class) -> Run<Value> {
    let program = vm.program;
    let next = (vm.stack().nth(1)).and_then(|(it, at)| program.insns(it.id).get(at as usize + 1));
    let Some(Insn::CheckCast { class: cast, .. }) = next else {
        return once(vm, "quiet", &class.name);
    };
    let cast = program.class(program.resolve_class(cast)?);
    if program.is_subtype(class.id, cast.id) {
        once(vm, "quiet", &class.name)
    } else if is_logger(cast) {
        once(vm, "quiet", &cast.name)
    } else {
        Err(sets_logging_up(cast))
    }
}

/// The real logger may be of the class that is asked for, and the code would go on to set it up.
pub fn refuse_test_for_back_end(vm: &Vm, found: ClassId, asked: ClassId) -> Run<()> {
    let (own, back_end) = (vm.program.class(found), vm.program.class(asked));
    let stands_in = own.origin == Origin::Synthetic && is_back_end(back_end) && is_logger(own);
    match stands_in && !vm.program.is_subtype(found, asked) {
        true => Err(sets_logging_up(back_end)),
        false => Ok(()),
    }
}

fn sets_logging_up(back_end: &Class) -> Stop {
    Reason::OutsideWorld.stop(format!("{}, which sets logging up", back_end.java_name()))
}

fn make_quiet(vm: &mut Vm, name: &str) -> Run<Value> {
    let program = vm.program;
    let (above, object) = (program.load(name)?, program.load(OBJECT)?);
    let name = format!("{name}{QUIET}");
    let class = program.define_once(&name, || {
        let mut draft = match program.class(above).flags.is_interface() {
            true => ClassDraft::new(name.clone(), object, vec![above]),
            false => ClassDraft::new(name.clone(), above, Vec::new()),
        };
        let owners = program.supertypes(above).filter(|it| it.id != object);
        let methods = (owners.flat_map(|it| program.methods_of(it.id)))
            .filter(|it| it.takes_receiver() && it.flags.is_public());
        let distinct = methods.unique_by(|it| (&it.name, &it.descriptor));
        draft.methods =
            (distinct.map(|it| MethodDraft::new(&it.name, &it.descriptor, None))).collect();
        draft
    });
    Ok(vm.allocate_instance(class)?.into())
}

fn new_logger(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let name = if vm.running().name == "getLogger" {
        vm.non_null(args[0])?.into()
    } else {
        Value::NULL
    };
    vm.invoke(LOGGER, "<init>(Ljava/lang/String;)V", &[name])
}
