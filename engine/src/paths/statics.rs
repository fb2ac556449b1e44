//! Which static fields hold the same on every JVM, whatever other code has run there.

use indexmap::IndexSet;
use program::{
    CallKind, ClassId, Code, Field, Insn, Kind, Method, MethodId, Operand, Program, Reg, Shape,
};
use rustc_hash::{FxHashMap, FxHashSet};
use sjvm::{Ref, Value, Vm};

/// How many methods [`called_from`] looks into.
const MAX_METHODS: usize = 500;
/// The JDK's classes that only fill caches after their constructor, by how their names start.
const IMMUTABLE: [&str; 6] = [
    "java/math/",
    "java/time/",
    "java/util/Locale",
    "java/util/regex/Pattern",
    "java/util/Collections$Empty",
    "sun/nio/cs/",
];
/// What `List.of` and its kin return. They keep their arrays to themselves.
const IMMUTABLE_COLLECTIONS: &str = "java/util/ImmutableCollections$";

/// A method, and those on the class path that it names in calls, however indirectly.
pub fn called_from(program: &Program, method: MethodId) -> IndexSet<MethodId> {
    let (mut methods, mut next) = (IndexSet::from([method]), 0);
    while let Some(&method) = methods.get_index(next).filter(|_| next < MAX_METHODS) {
        next += 1;
        let callees = program.callees(method);
        methods.extend(callees.filter(|&it| program.declaring_class(it).is_on_class_path()));
    }
    methods
}

/// The static fields that a method reads or writes.
pub fn named_by(program: &Program, method: MethodId) -> impl Iterator<Item = &Field> {
    program.insns(method).iter().filter_map(|insn| match insn {
        Insn::GetStatic { field, .. } | Insn::PutStatic { field, .. } => {
            Some(program.field(program.resolve_field(field).ok()?))
        }
        _ => None,
    })
}

/// As in `Config.retries`.
pub fn name(program: &Program, field: &Field) -> String {
    format!(
        "{}.{}",
        program.class(field.class).simple_name(),
        field.name
    )
}

/// Whether other code can change a static field of an initialised class, or what it leads to.
pub fn is_changeable(vm: &Vm, field: &Field) -> bool {
    varies(vm, field, &mut FxHashMap::default())
}

/// `known` holds the answers of [`initialiser_varies`].
fn varies(vm: &Vm, field: &Field, known: &mut FxHashMap<ClassId, bool>) -> bool {
    let Some(statics) = vm.statics_of(field.class) else {
        return true;
    };
    let value = vm.heap.get(statics.field(field.offset));
    let object = value.as_object().filter(|_| field.is_reference());
    let is_computed = field.constant.is_none() && !field.flags.is_synthetic();
    !is_set_once(vm.program, field)
        || (is_computed && initialiser_varies(vm, field.class, known))
        || object.is_some_and(|it| {
            !is_frozen(vm, it, is_table(vm, field, it), &mut FxHashSet::default())
        })
}

/// Whether other code can change an enum's constant, or what it is made of.
pub fn is_changeable_constant(vm: &Vm, constant: Ref) -> bool {
    let mut classes = vm.program.supertypes(vm.heap.class_of(constant));
    !is_frozen(vm, constant, false, &mut FxHashSet::default())
        || classes.any(|it| {
            it.is_on_class_path() && initialiser_varies(vm, it.id, &mut FxHashMap::default())
        })
}

/// Whether only the constructors or the initialiser of its class write a field.
pub fn is_set_once(program: &Program, field: &Field) -> bool {
    let initialiser = if field.flags.is_static() {
        "<clinit>"
    } else {
        "<init>"
    };
    let writes = |insn: &Insn| match insn {
        Insn::PutField { field: it, .. } | Insn::PutStatic { field: it, .. } => {
            program.refers_to(it, field.id)
        }
        _ => false,
    };
    field.flags.is_final()
        || (field.flags.is_private()
            && program.class(field.class).is_on_class_path()
            && all_nestmates(program, field.class, |method, code| {
                (method.class == field.class && method.name == initialiser)
                    || !code.insns.iter().any(writes)
            }))
}

/// Whether a class keeps what another class's variable held when it was first used.
fn initialiser_varies(vm: &Vm, class: ClassId, known: &mut FxHashMap<ClassId, bool>) -> bool {
    let program = vm.program;
    let Some(initialiser) = program.declared_method(class, "<clinit>", "()V") else {
        return false;
    };
    if let Some(&varies) = known.get(&class) {
        return varies;
    }
    // What the initialisers in a cycle see depends on which runs first.
    known.insert(class, true);
    let methods = called_from(program, initialiser.id);
    let named = methods.iter().flat_map(|&it| named_by(program, it));
    let answer = named
        .filter(|it| it.class != class && program.class(it.class).is_on_class_path())
        .any(|it| match vm.statics_of(it.class) {
            Some(_) => varies(vm, it, known),
            None => !is_set_once(program, it),
        });
    known.insert(class, answer);
    answer
}

/// `is_private` says that an array, if this is one, is never written.
fn is_frozen(vm: &Vm, object: Ref, is_private: bool, seen: &mut FxHashSet<Ref>) -> bool {
    let program = vm.program;
    let class = program.class(vm.heap.class_of(object));
    let is_value = vm.is_string(object)
        || vm.unboxed(object).is_some()
        || vm.mirrored(object).is_some()
        || IMMUTABLE.iter().any(|it| class.name.starts_with(it));
    if is_value || !seen.insert(object) {
        return true;
    }
    let mut holds_frozen = |value: Value, is_private| {
        (value.as_object()).is_none_or(|it| is_frozen(vm, it, is_private, seen))
    };
    if let Shape::Array(element) = class.shape {
        let elements = vm.heap.contents(object);
        let holds_numbers = matches!(program.class(element).shape, Shape::Primitive(_));
        return (is_private || elements.is_empty())
            && (holds_numbers || elements.iter().all(|&it| holds_frozen(it, false)));
    }
    // Its value lies in the thread.
    if program.extends(class.id, "java/lang/ThreadLocal") {
        return false;
    }
    let is_sealed = class.name.starts_with(IMMUTABLE_COLLECTIONS);
    let fields = program.layout_of(class.id);
    // `Enum` caches its hash.
    let mut fields = fields.filter(|it| program.class(it.class).name != "java/lang/Enum");
    fields.all(|field| {
        (is_sealed || is_set_once(program, field))
            && (!field.is_reference()
                || holds_frozen(vm.heap.get(object.field(field.offset)), is_sealed))
    })
}

/// Whether an array is only ever looked into, because this field alone holds it.
fn is_table(vm: &Vm, field: &Field, array: Ref) -> bool {
    let program = vm.program;
    let is_only_read = |method: &Method, code: &Code| {
        let may_fill = method.class == field.class && method.name == "<clinit>";
        code.insns.iter().enumerate().all(|(at, insn)| match insn {
            Insn::GetStatic { dst, field: it } if program.refers_to(it, field.id) => {
                !escapes(code, (at + 1, *dst), may_fill)
            }
            _ => true,
        })
    };
    let holders = || (1..vm.heap.size()).filter(|&it| vm.heap.get(it) == array.into());
    field.flags.is_synthetic()
        || (field.flags.is_private()
            && field.descriptor.starts_with('[')
            && all_nestmates(program, field.class, is_only_read)
            && holders().count() == 1)
}

/// Whether the object in a register at an instruction may be handed on, or an element of it written.
pub(super) fn escapes(code: &Code, start: (usize, Reg), may_fill: bool) -> bool {
    let (mut places, mut next) = (IndexSet::from([start]), 0);
    while let Some(&(at, held)) = places.get_index(next) {
        next += 1;
        let Some(insn) = code.insns.get(at) else {
            continue;
        };
        let is_lost = match insn {
            Insn::PutField { value, .. }
            | Insn::PutStatic { value, .. }
            | Insn::Return { value: Some(value) } => *value == held,
            Insn::ArrayStore { array, value, .. } => {
                *value == held || (*array == held && !may_fill)
            }
            Insn::Invoke { method, .. }
                if method.name == "clone" && method.descriptor.starts_with("()") =>
            {
                false
            }
            Insn::Invoke {
                kind, args, method, ..
            } => {
                let has_receiver = *kind != CallKind::Static;
                (has_receiver && *args == held)
                    || is_argument(held, args + Reg::from(has_receiver), &method.descriptor)
            }
            Insn::InvokeDynamic { args, site, .. } => is_argument(held, *args, &site.descriptor),
            _ => false,
        };
        if is_lost {
            return true;
        }
        let is_copied = matches!(insn, Insn::Move { src, .. } if *src == Operand::Reg(held));
        // A call without a result leaves its register as it was.
        let is_void =
            matches!(insn, Insn::Invoke { method, .. } if method.descriptor.ends_with('V'));
        let kept = (is_void || insn.dst() != Some(held)).then_some(held);
        let jumps = insn.targets().iter().map(|&it| it as usize);
        for to in jumps.chain(insn.falls_through().then_some(at + 1)) {
            let registers = kept.into_iter().chain(insn.dst().filter(|_| is_copied));
            places.extend(registers.map(|it| (to, it)));
        }
        let handlers = code.handlers_at(at as u32).filter(|_| held < code.locals);
        places.extend(handlers.map(|it| (it.target as usize, held)));
    }
    false
}

fn is_argument(register: Reg, first: Reg, descriptor: &str) -> bool {
    let (parameters, _) = Kind::of_method(descriptor).unwrap_or_default();
    Kind::registers(&parameters)
        .any(|(at, kind)| kind == Kind::Reference && first.saturating_add(at) == register)
}

/// Whether all the code that can name a private member of a class passes a test.
fn all_nestmates(program: &Program, class: ClassId, test: impl Fn(&Method, &Code) -> bool) -> bool {
    let name = &program.class(class).name;
    let outer = name
        .match_indices('$')
        .find_map(|(at, _)| program.load(&name[..at]).ok());
    let mut nest = program.nest(outer.unwrap_or(class));
    nest.extend((!nest.contains(&class)).then_some(class));
    let mut methods = nest.into_iter().flat_map(|it| program.methods_of(it));
    methods.all(|method| {
        (program.code(method.id)).is_ok_and(|code| code.is_none_or(|it| test(method, it)))
    })
}
