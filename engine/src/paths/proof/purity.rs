//! Whether all that a call can depend on is an input. Only then do its paths prove something.

use program::{
    CallKind, ClassId, Code, Field, Handler, Insn, Method, MethodId, Program, STRING, Shape,
    unboxed,
};
use sjvm::Formula;

use crate::paths::statics::{called_from, escapes};

/// What the JDK may call on any object that it is handed.
const CALLBACKS: [&str; 6] = [
    "toString",
    "hashCode",
    "equals",
    "compareTo",
    "clone",
    "finalize",
];
const THROWABLE: &str = "java/lang/Throwable";
const MAX_METHODS: usize = 200;

/// Whom a proof speaks of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Claim {
    NoTest,
    /// Nor any other caller, with its subclasses, its threads and its flags for the JVM.
    NoCode,
}

/// Whether objects of a class are all inputs can be, and never change.
fn is_value(program: &Program, class: ClassId) -> bool {
    let class = program.class(class);
    let is_final = |&it| {
        program.field(it).flags.is_final()
            || !program.class(program.field(it).class).is_on_class_path()
    };
    matches!(class.shape, Shape::Primitive(_))
        || class.name == STRING
        || unboxed(&class.name).is_some()
        || (class.flags.is_enum() && class.layout.iter().all(is_final))
}

/// Whether objects of a class are inputs of which a path tells if their subclass matters.
fn is_linked(program: &Program, class: ClassId) -> bool {
    let flags = program.class(class).flags;
    program.class(class).is_on_class_path() && !flags.is_interface() && !flags.is_enum()
}

/// Whether code may make an object of a class, though nothing watches what is called on it.
fn is_inert(program: &Program, class: ClassId) -> bool {
    let is_callback = |it: &Method| CALLBACKS.contains(&&*it.name);
    !program.class(class).is_on_class_path()
        || program.extends(class, THROWABLE)
        || (program.supertypes(class).count() == 2 && !program.methods_of(class).any(is_callback))
}

/// Whether the explorer tries every value that a field can have.
fn is_known(program: &Program, field: &Field) -> bool {
    let Ok(class) = program.load_type(&field.erased_type()) else {
        return false;
    };
    let is_value = is_value(program, class);
    let is_stream = program.class(field.class).name == "java/lang/System" && field.name != "in";
    match field.flags.is_static() {
        true => field.flags.is_final() && (is_value || is_stream || field.flags.is_synthetic()),
        // What an enum's constant holds is no input.
        false => {
            is_value || (is_linked(program, class) && !program.class(field.class).flags.is_enum())
        }
    }
}

/// The classes of its inputs are left to the paths, which note each question about one.
pub fn is_self_contained(program: &Program, method: MethodId, claim: Claim) -> bool {
    let declared = program.method(method);
    let flags = program.class(declared.class).flags;
    // An enum's constants may override the method itself.
    let is_on_constant = !declared.flags.is_static() && flags.is_enum();
    // Neither such a receiver nor a constructor's is an input, so nothing watches it.
    let is_unwatched = is_on_constant || declared.is_constructor();
    let uses_receiver =
        is_unwatched && !matches!(program.code(method), Ok(Some(code)) if only_uses_fields(code));
    let depends_on_subclass = match claim {
        Claim::NoTest => {
            is_unwatched && !program.subtypes(declared.class, declared.class).is_empty()
        }
        Claim::NoCode => !flags.is_final() && (uses_receiver || is_on_constant),
    };
    let owners = program
        .supertypes(declared.class)
        .filter(|it| it.is_on_class_path());
    let callbacks = owners.flat_map(|it| program.methods_of(it.id));
    let callbacks = callbacks
        .filter(|it| uses_receiver && CALLBACKS.contains(&&*it.name))
        .map(|it| it.id);
    let methods: Vec<MethodId> = callbacks
        .chain([method])
        .flat_map(|it| called_from(program, it))
        .collect();
    let is_plain = |insn: &Insn| match insn {
        Insn::GetStatic { field, .. } | Insn::GetField { field, .. } => program
            .resolve_field(field)
            .is_ok_and(|it| is_known(program, program.field(it))),
        Insn::New { class, .. } => program
            .resolve_class(class)
            .is_ok_and(|it| is_inert(program, it)),
        Insn::InvokeDynamic { site, .. } => site.lambda_target().is_none(),
        // A path that calls an override on an input is cut. Constants and exceptions are not watched.
        Insn::Invoke {
            kind: CallKind::Virtual,
            method,
            ..
        } => program.resolve_method(method).is_ok_and(|it| {
            let owner = program.method(it).class;
            !program.class(owner).is_on_class_path()
                || match program.is_subtype(declared.class, owner) {
                    true => program.select(declared.class, it) == it,
                    false => is_linked(program, owner) && !program.extends(owner, THROWABLE),
                }
        }),
        _ => true,
    };
    let bodies = methods.iter().map(|&it| program.code(it).ok().flatten());
    let Some(bodies) = bodies.collect::<Option<Vec<&Code>>>() else {
        return false;
    };
    let parameters = declared.erased().parameters;
    let mut parameters = parameters.iter().map(|it| program.load_type(it));
    declared.name != "<clinit>"
        && parameters.all(|it| it.is_ok_and(|it| is_value(program, it) || is_linked(program, it)))
        && !depends_on_subclass
        && bodies.len() < MAX_METHODS
        && !inspects_stream(&bodies)
        && bodies.iter().all(|it| it.insns.iter().all(is_plain))
        && (claim == Claim::NoTest || !goes_beyond_tests(program, method, &bodies))
}

/// Any code can replace `System.out`, so printing is all that may be done with it.
fn inspects_stream(bodies: &[&Code]) -> bool {
    let insns = || bodies.iter().flat_map(|it| &it.insns);
    let is_stream = |insn: &Insn| matches!(insn, Insn::GetStatic { field, .. } if field.descriptor == "Ljava/io/PrintStream;");
    insns().any(is_stream)
        && insns().any(|it| it.compares_objects() || matches!(it, Insn::InstanceOf { .. }))
}

/// Whether the code of an instance method cannot tell the class of its receiver.
fn only_uses_fields(code: &Code) -> bool {
    let asks_for_class = |insn: &Insn| match insn {
        Insn::InstanceOf { .. } | Insn::CheckCast { .. } => true,
        Insn::Invoke { method, .. } => method.name == "clone",
        _ => false,
    };
    !escapes(code, (0, 0), false) && !code.insns.iter().any(asks_for_class)
}

/// Whether this code may go a way in some program that it cannot go in a test: beside another
/// thread, without `-ea`, where the JDK or the JVM fails, or for a string of more than 2^29 characters.
fn goes_beyond_tests(program: &Program, method: MethodId, bodies: &[&Code]) -> bool {
    let is_text = |descriptor: &str| descriptor.contains("Ljava/lang/String;");
    let mut parameters = program.method(method).descriptor.split(')');
    let (mut has_text, mut asks_jdk) = (parameters.next().is_some_and(is_text), false);
    for insn in bodies.iter().flat_map(|it| &it.insns) {
        match insn {
            Insn::Monitor { .. } => return true,
            Insn::GetStatic { field, .. } if field.name == "$assertionsDisabled" => return true,
            Insn::GetField { field, .. } => {
                let resolved = program.resolve_field(field);
                if resolved.is_ok_and(|it| program.field(it).flags.is_volatile()) {
                    return true;
                }
                has_text |= is_text(&field.descriptor);
            }
            Insn::Invoke { method, .. } if method.name != "<init>" => {
                let owner = program
                    .resolve_method(method)
                    .map(|it| program.method(it).class);
                asks_jdk |= !owner.is_ok_and(|it| program.class(it).is_on_class_path());
            }
            _ => {}
        }
    }
    let mut handlers = bodies.iter().flat_map(|it| &it.handlers);
    let catches_error = |handler: &Handler| {
        let caught = handler.catches.as_ref().map(|it| program.resolve_class(it));
        caught.is_some_and(|it| !it.is_ok_and(|it| program.extends(it, "java/lang/Exception")))
    };
    (asks_jdk && has_text) || handlers.any(|it| asks_jdk || catches_error(it))
}

pub fn is_plain_formula(program: &Program, formula: &Formula) -> bool {
    !formula.any(&|it| match *it {
        Formula::Field(_, field) => !is_known(program, program.field(field)),
        Formula::Call(method, _) => {
            let class = program.declaring_class(method);
            match class.is_on_class_path() {
                true => !is_self_contained(program, method, Claim::NoTest),
                false => !is_value(program, class.id) && class.name != "java/lang/Math",
            }
        }
        _ => false,
    })
}
