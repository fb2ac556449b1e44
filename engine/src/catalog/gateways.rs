//! The classes and static methods through which the code under test may get to the outside world.
//!
//! This only says what is worth a scope in the catalog. A test opens one once a path has ended in there.

use program::analysis::sides::library::{Contact, contact, is_jdk};
use program::analysis::sides::loggers::is_logger;
use program::{ClassId, Method, MethodId, Program, closure, starts_with_any};

use super::demand::Demand;

/// The JDK's classes whose static methods neither the JVM nor a logging back end calls as it starts up.
const JDK_STATICS: &str = "java/sql/DriverManager java/rmi/ java/net/http/ \
    java/net/NetworkInterface java/nio/channels/SocketChannel java/nio/channels/ServerSocketChannel \
    java/nio/channels/DatagramChannel java/nio/channels/Selector java/awt/Desktop java/awt/Toolkit \
    java/awt/GraphicsEnvironment javax/imageio/ javax/naming/ javax/net/ javax/print/ \
    javax/security/ javax/sound/ javax/swing/ javax/tools/";
/// How much code is read for one.
const MAX_METHODS: usize = 150;

pub fn is_static_gateway(program: &Program, method: &Method) -> bool {
    let class = program.class(method.class);
    (class.is_on_class_path() || starts_with_any(JDK_STATICS, &class.name))
        && may_leave(program, [method.id])
}

/// Whether making an object of a class may leave the JVM, or what the class under test asks of it.
pub fn is_gateway(program: &Program, demand: &Demand, class: ClassId) -> bool {
    let constructors = program.methods_of(class).filter(|it| it.is_constructor());
    let asked = (demand.calls.iter())
        .filter(|((receiver, _), asked)| {
            asked.is_by_subject && program.is_subtype(class, *receiver)
        })
        .map(|(&(_, method), _)| program.select(class, method));
    let flags = program.class(class).flags;
    !flags.is_abstract() && may_leave(program, constructors.map(|it| it.id).chain(asked))
}

fn may_leave(program: &Program, methods: impl IntoIterator<Item = MethodId>) -> bool {
    let is_in_jdk = |method| is_jdk(program, program.method(method).class);
    let mut budget = 0..MAX_METHODS;
    let reached = closure(methods, |it| {
        let is_read = !is_in_jdk(it) && !is_logger(program.declaring_class(it));
        let callees = is_read.then(|| budget.next().map(|_| program.callees(it)));
        callees.flatten().into_iter().flatten()
    });
    reached.into_iter().any(|id| {
        let method = program.method(id);
        match is_in_jdk(id) {
            true => contact(program, method) != Contact::Clear || starts_thread(program, method),
            false => method.flags.is_native(),
        }
    })
}

fn starts_thread(program: &Program, method: &Method) -> bool {
    method.name == "start" && program.extends(method.class, "java/lang/Thread")
}
