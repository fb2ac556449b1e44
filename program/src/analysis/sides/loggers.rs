//! The logging libraries. Where their output goes is for the project's own set-up of its tests to
//! say, so their code is not read.

use crate::{Class, Method, MethodId, Program, Type, is_listed};

/// How the names of their classes start, but for those that make up a set-up.
const LOGGERS: [&str; 13] = [
    "org/slf4j/",
    "org/apache/commons/logging/",
    "org/apache/logging/log4j/",
    "org/apache/log4j/Category",
    "org/apache/log4j/Level",
    "org/apache/log4j/Log",
    "org/apache/log4j/MDC",
    "org/apache/log4j/NDC",
    "org/apache/log4j/Priority",
    "org/apache/ibatis/logging/Log",
    "org/jboss/logging/",
    "com/google/common/flogger/",
    "io/netty/util/internal/logging/",
];
const SET_UP: &str = "org/apache/logging/log4j/core/";

pub fn is_logger(class: &Class) -> bool {
    LOGGERS.iter().any(|it| class.name.starts_with(it)) && !class.name.starts_with(SET_UP)
}

/// Whether a class belongs to what a project plugs in behind a logging interface.
pub fn is_back_end(class: &Class) -> bool {
    const BACK_ENDS: [&str; 3] = [SET_UP, "ch/qos/logback/", "org/jboss/logmanager/"];
    BACK_ENDS.iter().any(|it| class.name.starts_with(it))
}

/// Whether a method of a logger changes its level. No suite counts on a level, but the project's
/// other tests may count on those that its own code sets.
pub fn sets_level(method: &Method) -> bool {
    is_listed("setLevel setPriority", &method.name)
}

/// Whether a method of a logger changes where the whole JVM logs, or hands out what does.
pub fn configures(method: &Method) -> bool {
    const NAMES: &str = "setAdditivity setResourceBundle addAppender \
        removeAppender removeAllAppenders resetConfiguration shutdown setFactory setDefaultFactory \
        setRepositorySelector setAttribute removeAttribute removeContext registerListener \
        removeListener reset readConfiguration updateConfiguration addLogger \
        addConfigurationListener removeConfigurationListener getAppender getAllAppenders \
        getLoggerRepository";
    is_listed(NAMES, &method.name)
        || (method.name.starts_with("use") && method.name.ends_with("Logging"))
}

/// The methods through which a logger asks its arguments for a message, if the level is on.
pub fn suppliers(program: &Program, method: &Method) -> Vec<MethodId> {
    let supplier = |mut ty: Type| {
        while let Type::Array(element) = ty {
            ty = *element;
        }
        let name = ty.class_name()?;
        (name.ends_with("Supplier") || name.ends_with("/LazyArg")).then_some(())?;
        let mut methods = program.methods_of(program.load(name).ok()?);
        Some(methods.find(|it| it.flags.is_abstract())?.id)
    };
    if !["Supplier;", "LazyArg;"]
        .iter()
        .any(|it| method.descriptor.contains(it))
    {
        return Vec::new();
    }
    (method.erased().parameters.into_iter().filter_map(supplier)).collect()
}
