//! Makes some object of a class, and knows what its constructors promise.

use program::{ClassId, Code, Field, Insn, Method, Operand, Program, Reg, Shape};
use sjvm::{Value, Vm};
use solver::{Sort, UnaryOp};

use super::form::Form;

/// How deep constructors may need other constructors, and how many of each class are tried.
const MAX_DEPTH: usize = 3;
const MAX_CONSTRUCTORS: usize = 4;

/// These stand in for the interfaces that they implement.
const STAND_INS: [&str; 5] = [
    "java/util/ArrayList",
    "java/util/TreeSet",
    "java/util/TreeMap",
    "java/util/ArrayDeque",
    "java/lang/StringBuilder",
];

pub(super) fn some_object(vm: &mut Vm, class: ClassId) -> Option<Value> {
    plain(vm, class, MAX_DEPTH)
}

/// Whether a field is final, and every constructor gives it an object.
pub(super) fn is_never_null(program: &Program, field: &Field) -> bool {
    let mut bodies = (program.methods_of(field.class)).filter_map(|it| program.code(it.id).ok()?);
    let stores_objects = |code: &Code| {
        code.insns.iter().enumerate().all(|(at, insn)| match insn {
            Insn::PutField {
                value, field: it, ..
            }
            | Insn::PutStatic { value, field: it }
                if it.name == field.name =>
            {
                holds_object(code, at, *value)
            }
            _ => true,
        })
    };
    is_enclosing_instance(field) || (field.flags.is_final() && bodies.all(stores_objects))
}

pub(super) fn is_enclosing_instance(field: &Field) -> bool {
    field.flags.is_synthetic() && field.name.starts_with("this$")
}

/// Whether the straight run of code before an instruction shows that a register is not null.
fn holds_object(code: &Code, before: usize, mut register: Reg) -> bool {
    let is_jumped_to = |at: usize| {
        code.insns
            .iter()
            .any(|it| it.targets().contains(&(at as u32)))
    };
    for at in (0..before).rev().take_while(|at| !is_jumped_to(at + 1)) {
        match &code.insns[at] {
            insn if insn.dst() != Some(register) => {}
            &Insn::Move {
                src: Operand::Reg(source),
                ..
            } => register = source,
            Insn::Load { .. } | Insn::New { .. } | Insn::NewArray { .. } => return true,
            // A call without a result leaves its register as it was.
            Insn::Invoke { method, .. } if method.descriptor.ends_with('V') => {}
            Insn::Invoke { method, .. } => {
                return matches!(
                    &*method.name,
                    "requireNonNull" | "checkNotNull" | "clone" | "copyOf"
                );
            }
            _ => return false,
        }
    }
    false
}

fn plain(vm: &mut Vm, class: ClassId, depth: usize) -> Option<Value> {
    vm.begin_path();
    let one = |ty| Value::concrete(UnaryOp::Convert(ty).apply(Sort::Int, 1));
    let (program, loaded) = (vm.program, vm.program.class(class));
    match Form::of(vm, class) {
        Some(Form::Number(ty)) => return Some(one(ty)),
        Some(Form::Boxed(ty)) => return vm.boxed(ty, one(ty)).ok(),
        Some(Form::Text) => return vm.string_from("a").ok().map(Value::from),
        Some(Form::OneOf(constants)) => return Some(constants[0].1),
        _ if matches!(loaded.shape, Shape::Array(_)) => {
            return vm.array_of(class, &[], 0.into()).ok().map(Value::from);
        }
        _ => {}
    }
    if loaded.flags.is_abstract() || loaded.flags.is_interface() {
        let mut stand_ins = STAND_INS.iter().flat_map(|it| program.load(it));
        return plain(
            vm,
            stand_ins.find(|&it| program.is_subtype(it, class))?,
            depth,
        );
    }
    let is_usable = |it: &&Method| {
        it.is_constructor()
            && !it.flags.is_synthetic()
            && (loaded.is_on_class_path() || (it.flags.is_public() && it.arguments.len() <= 2))
    };
    let mut constructors: Vec<&Method> = program.methods_of(class).filter(is_usable).collect();
    constructors.sort_by_key(|it| it.arguments.len());
    let constructed = constructors
        .into_iter()
        .take(MAX_CONSTRUCTORS)
        .find_map(|constructor| {
            let argument = |ty| {
                let class = program.load_type(ty).ok()?;
                let is_value = Form::of(vm, class).is_some();
                (depth > 0 || is_value).then(|| plain(vm, class, depth.saturating_sub(1)))?
            };
            let parameters = constructor.erased().parameters;
            let arguments = parameters
                .iter()
                .map(argument)
                .map(Option::unwrap_or_default);
            let arguments: Vec<Value> = arguments.collect();
            vm.begin_path();
            vm.invoke_method(constructor.id, &arguments).ok()
        });
    // Its fields are about to become inputs, and a path is cut if it reads one of the others.
    constructed.or_else(|| {
        vm.begin_path();
        (loaded
            .is_on_class_path()
            .then(|| vm.new_object(class))?
            .ok())
        .map(Value::from)
    })
}
