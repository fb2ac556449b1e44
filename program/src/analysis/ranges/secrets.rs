//! What only the code of a nest can touch.

use rustc_hash::FxHashSet;

use super::range::Range;
use crate::{ClassId, Constant, Field, FieldId, Handle, Insn, Method, MethodId, Program};

/// Serialisation calls these, though they are private.
const HOOKS: [&str; 5] = [
    "readObject",
    "writeObject",
    "readResolve",
    "writeReplace",
    "readObjectNoData",
];

pub struct Secrets {
    /// Each write to these is an instruction of the nest.
    pub fields: FxHashSet<FieldId>,
    /// So is each call of these, and nothing overrides or mocks them.
    pub methods: FxHashSet<MethodId>,
    /// Whether it shows that several threads use it.
    pub has_threads: bool,
    /// A finalizer also sees an object whose constructor has failed.
    pub has_finalizer: bool,
}

impl Secrets {
    /// Leaves out what a framework or reflection is likely to reach, and what nothing else does.
    pub fn of(program: &Program, nest: &[ClassId]) -> Self {
        let (mut fields, mut methods) = (FxHashSet::default(), FxHashSet::default());
        let (mut names, mut has_threads) = (FxHashSet::default(), false);
        let mut note = |constant: &Constant| match constant {
            Constant::String(text) => _ = names.insert(String::from_utf16_lossy(text)),
            Constant::Handle(handle)
                if let Handle::Method(_, it) | Handle::Constructor(it) = &**handle =>
            {
                names.insert(it.name.clone());
            }
            _ => {}
        };
        for method in program.methods_in(nest) {
            has_threads |= method.flags.is_synchronized();
            for insn in program.insns(method.id) {
                if let Insn::GetField { field, .. } | Insn::PutField { field, .. } = insn {
                    has_threads |= program
                        .resolve_field(field)
                        .is_ok_and(|it| program.field(it).flags.is_volatile());
                }
                match insn {
                    Insn::PutField { field, .. } | Insn::PutStatic { field, .. } => {
                        fields.extend(program.resolve_field(field))
                    }
                    Insn::Invoke { method, .. } => methods.extend(program.resolve_method(method)),
                    Insn::Load { constant, .. } => note(constant),
                    Insn::InvokeDynamic { site, .. } => site.arguments.iter().for_each(&mut note),
                    Insn::Monitor { .. } => has_threads = true,
                    _ => {}
                }
            }
        }
        has_threads |=
            (nest.iter().flat_map(|&it| program.fields_of(it))).any(|it| it.flags.is_volatile());
        let is_own = |class, name: &String| nest.contains(&class) && !names.contains(name);
        fields.retain(|&it| {
            let field = program.field(it);
            is_own(field.class, &field.name) && is_hidden_field(program, field)
        });
        methods.retain(|&it| {
            let method = program.method(it);
            is_own(method.class, &method.name) && is_hidden_method(program, method)
        });
        Self {
            fields,
            methods,
            has_threads,
            has_finalizer: program.methods_in(nest).any(|it| it.name == "finalize"),
        }
    }
}

fn is_hidden_field(program: &Program, field: &Field) -> bool {
    let class = program.class(field.class);
    let is_serialised = !field.flags.is_static()
        && !class.flags.is_enum()
        && program.extends(class.id, "java/io/Serializable");
    field.flags.is_private()
        && !field.flags.is_volatile()
        && field.constant.is_none()
        && !is_serialised
        && program.field_annotation_types(field).is_empty()
        && (field.flags.is_final() || class.annotation_types().is_empty())
        && !program.methods_of(class.id).any(|it| it.flags.is_native())
}

fn is_hidden_method(program: &Program, method: &Method) -> bool {
    // Kotlin's are public, for the inline functions in other classes.
    let is_accessor = method.flags.is_synthetic()
        && !method.flags.is_public()
        && method.name.starts_with("access$");
    (method.flags.is_private() || is_accessor)
        && !method.flags.is_native()
        && !HOOKS.contains(&&*method.name)
        && program.method_annotation_types(method.id).is_empty()
}

/// What javac's table for switches on an enum can give, if this is one and it has every constant.
pub fn switch_map(program: &Program, table: &Field) -> Option<Range> {
    (table.flags.is_synthetic() && table.name.starts_with("$SwitchMap$")).then_some(())?;
    let insns = program.insns(program.declared_method(table.class, "<clinit>", "()V")?.id);
    let entries = insns.windows(2).filter_map(|pair| match pair {
        [
            Insn::GetStatic { field, .. },
            Insn::GetStatic {
                field: constant, ..
            },
        ] if program.refers_to(field, table.id) => Some(program.resolve_field(constant).ok()),
        _ => None,
    });
    let entries: Vec<FieldId> = entries.collect::<Option<_>>()?;
    let mut constants = program
        .fields_of(program.field(*entries.first()?).class)
        .filter(|it| it.flags.is_enum());
    (constants.all(|it| entries.contains(&it.id))).then(|| Range::between(1, entries.len() as i64))
}
