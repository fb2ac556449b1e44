//! The fields that a container sets before it lets anyone use an object.

use indexmap::IndexSet;
use program::{ClassId, Field, FieldId, Insn, Method, MethodId, Program, closure, simple_name};
use rustc_hash::{FxBuildHasher, FxHashSet};
use sjvm::Ref;

use crate::catalog::wiring::has_request;
use crate::harness::case::Case;
use crate::harness::runner::{Mode, Runner};

/// Methods that a container calls, each with the package of the type that declares it.
const CALLBACKS: [(&str, &str); 4] = [
    ("org/springframework/", "afterPropertiesSet"),
    ("org/springframework/", "set"),
    ("jakarta/servlet/", "init"),
    ("javax/servlet/", "init"),
];
/// These describe a field, and do not ask anyone to set it.
const REMARKS: &str = "null deprecated guardedby suppress visiblefor ignore";
const MAX_OBJECTS: usize = 512;

fn stored(program: &Program, method: MethodId) -> impl Iterator<Item = FieldId> {
    program.insns(method).iter().filter_map(|insn| match insn {
        Insn::PutField { field, .. } | Insn::PutStatic { field, .. } => {
            program.resolve_field(field).ok()
        }
        _ => None,
    })
}

/// Whether the code of its own source file assigns a field.
pub fn is_assigned(program: &Program, field: &Field) -> bool {
    let mut nest = (program.nestmates(field.class)).unwrap_or_else(|| program.nest(field.class));
    nest.push(field.class);
    let mut methods = program.methods_in(&nest);
    field.constant.is_some() || methods.any(|it| stored(program, it.id).any(|it| it == field.id))
}

/// Any other annotation on a field that the code never assigns is taken for some framework's.
pub fn is_injected(program: &Program, field: &Field) -> bool {
    if field.flags.is_final() || !program.class(field.class).is_on_class_path() {
        return false;
    }
    let annotations = program.field_annotation_types(field);
    let is_remark = |name: &String| {
        let name = simple_name(name).to_lowercase();
        REMARKS.split_whitespace().any(|it| name.contains(it))
    };
    has_request(&annotations)
        || (!annotations.iter().all(is_remark) && !is_assigned(program, field))
        || (run_by_container(program, field.class).into_iter())
            .any(|it| stored(program, it).any(|it| it == field.id))
}

/// With the methods of the same class that they call.
fn run_by_container(program: &Program, class: ClassId) -> IndexSet<MethodId, FxBuildHasher> {
    let is_callback = |method: &Method| {
        program.supertypes(class).any(|owner| {
            let is_known =
                |it: &(&str, &str)| owner.name.starts_with(it.0) && method.name.starts_with(it.1);
            CALLBACKS.iter().any(is_known)
                && (program.declared_method(owner.id, &method.name, &method.descriptor)).is_some()
        })
    };
    let entries = (program.methods_of(class))
        .filter(|it| !it.is_constructor())
        .filter(|it| is_callback(it) || has_request(&program.method_annotation_types(it.id)));
    closure(entries.map(|it| it.id), |method| {
        (program.callees(method)).filter(|&it| program.method(it).class == class)
    })
}

/// Whether a case reads such a field, or a bean's property, while nothing has set it.
pub fn is_missing(runner: &mut Runner, case: &Case) -> bool {
    // The first run may move initialisers beneath the path, and the start of the log with them.
    runner.run(case, Mode::Concrete);
    runner.resume(0);
    runner.vm.heap.log_reads(true);
    runner.run(case, Mode::Concrete);
    let end = runner.vm.choice_point().heap;
    runner.vm.heap.log_reads(false);
    let (program, heap) = (runner.vm.program, &runner.vm.heap);
    let reads = heap.reads_between(runner.before(0).heap, end);
    let read: FxHashSet<u32> = reads.iter().copied().collect();
    let was_read = |address: usize| !heap.has_all_reads() || read.contains(&(address as u32));

    let results = (0..runner.executed().len()).filter(|&it| case.gives_object(runner.catalog, it));
    let mut objects: IndexSet<Ref> = results
        .filter_map(|it| runner.executed()[it].result.as_object())
        .collect();
    let mut next = 0;
    while let Some(&object) = objects.get_index(next).filter(|_| next < MAX_OBJECTS) {
        next += 1;
        for field in program.layout_of(heap.class_of(object)) {
            let address = object.field(field.offset);
            let value = heap.get(address);
            // A bean's property is an argument too, and a test fills only those that it needs.
            let is_property = field.is_reference()
                && runner.catalog.suppliers.contains_key(&field.id)
                && !runner.catalog.nest.contains(&heap.class_of(object))
                && !program.class(field.class).is_mock();
            if value.bits == 0 && was_read(address) && (is_property || is_injected(program, field))
            {
                return true;
            }
            objects.extend(value.as_object().filter(|_| field.is_reference()));
        }
    }
    false
}
