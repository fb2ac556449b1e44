//! Whether all that a call can depend on is an input of its summary. Only then do its paths prove
//! something about every test.

use engine::paths::statics::called_from;
use program::{CallKind, ClassId, Field, Insn, MethodId, Program, STRING, Shape, unboxed};
use sjvm::Formula;

/// What the JDK may call on any object that it is handed.
const CALLBACKS: [&str; 4] = ["toString", "hashCode", "equals", "compareTo"];
const MAX_METHODS: usize = 200;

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

/// Whether a summary tries every value that a field can have.
fn is_known(program: &Program, field: &Field) -> bool {
    let is_value = program
        .load_type(&field.erased_type())
        .is_ok_and(|it| is_value(program, it));
    let is_stream = program.class(field.class).name == "java/lang/System" && field.name != "in";
    match field.flags.is_static() {
        true => field.flags.is_final() && (is_value || is_stream || field.flags.is_synthetic()),
        false => is_value,
    }
}

pub fn is_self_contained(program: &Program, nest: &[ClassId], method: MethodId) -> bool {
    let declared = program.method(method);
    let is_instance = !declared.flags.is_static();
    let has_subclass = nest
        .iter()
        .any(|&it| it != declared.class && program.is_subtype(it, declared.class));
    let owners = program
        .supertypes(declared.class)
        .filter(|it| it.is_on_class_path());
    let callbacks = owners.flat_map(|it| program.methods_of(it.id));
    let callbacks = callbacks
        .filter(|it| is_instance && CALLBACKS.contains(&&*it.name))
        .map(|it| it.id);
    let methods: Vec<MethodId> = callbacks
        .chain([method])
        .flat_map(|it| called_from(program, it))
        .collect();
    let is_plain = |insn: &Insn| match insn {
        Insn::GetStatic { field, .. } | Insn::GetField { field, .. } => program
            .resolve_field(field)
            .is_ok_and(|it| is_known(program, program.field(it))),
        Insn::New { class, .. } => program.resolve_class(class).is_ok_and(|it| {
            !program.class(it).is_on_class_path() || program.extends(it, "java/lang/Throwable")
        }),
        Insn::InvokeDynamic { site, .. } => site.lambda_target().is_none(),
        // The code that such a call runs is known only if the receiver's class does not override it.
        Insn::Invoke {
            kind: CallKind::Virtual,
            method,
            ..
        } => program.resolve_method(method).is_ok_and(|it| {
            let owner = program.method(it).class;
            !program.class(owner).is_on_class_path()
                || (program.is_subtype(declared.class, owner)
                    && program.select(declared.class, it) == it)
        }),
        _ => true,
    };
    let parameters = declared.erased().parameters;
    parameters
        .iter()
        .all(|it| program.load_type(it).is_ok_and(|it| is_value(program, it)))
        && !(is_instance && has_subclass)
        && methods.len() < MAX_METHODS
        && methods.iter().all(
            |&it| matches!(program.code(it), Ok(Some(code)) if code.insns.iter().all(is_plain)),
        )
}

pub fn is_plain_formula(program: &Program, nest: &[ClassId], formula: &Formula) -> bool {
    !formula.any(&|it| match *it {
        Formula::Field(_, field) => !is_known(program, program.field(field)),
        Formula::Call(method, _) => {
            let class = program.class(program.method(method).class);
            match class.is_on_class_path() {
                true => !is_self_contained(program, nest, method),
                false => !is_value(program, class.id) && class.name != "java/lang/Math",
            }
        }
        _ => false,
    })
}
