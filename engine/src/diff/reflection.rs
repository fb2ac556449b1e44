//! What a framework or the JDK may use of a class, though no code names it.

use std::collections::BTreeSet;

use program::{Class, ClassId, Insn, Method, Program, starts_with_any};

use crate::catalog::serialization;

/// Through these, code can depend on what no instruction of it names.
const REFLECTIVE_CLASSES: &str = "java/lang/reflect/Method java/lang/reflect/Field \
    java/lang/reflect/Constructor java/lang/reflect/Proxy java/lang/invoke/MethodHandle \
    java/lang/ClassLoader java/util/ResourceBundle java/util/ServiceLoader \
    java/io/ObjectInputStream java/io/ObjectOutputStream java/beans/";
const REFLECTIVE_METHODS: &str = "forName newInstance getResource getAnnotation isAnnotationPresent \
    getDeclared getMethod getField getConstructor getEnumConstants getRecordComponents";
/// These say nothing to a running program, or are a compiler's own.
const IDLE_ANNOTATIONS: &str =
    "@Deprecated @FunctionalInterface @SafeVarargs @Metadata( @DebugMetadata(";

/// The annotations that something may act on.
pub fn active(mut annotations: BTreeSet<String>) -> BTreeSet<String> {
    annotations.retain(|it| !starts_with_any(IDLE_ANNOTATIONS, it));
    annotations
}

pub fn is_hook(program: &Program, method: &Method) -> bool {
    serialization::is_hook(method)
        || !active(program.spelled_method_annotations(method.id)).is_empty()
}

/// Whether no method of its nest that others may call leads to it. Then only reflection does.
pub fn is_stranded(program: &Program, method: &Method) -> bool {
    let top = program.nestmates(method.class);
    let nest = top
        .as_deref()
        .unwrap_or(std::slice::from_ref(&method.class));
    let roots = program.methods_in(nest).filter(|it| !it.flags.is_private());
    let callees = |it| {
        let calls = program.insns(it).iter().filter_map(Insn::callee);
        let all = calls.filter_map(|it| program.resolve_method(it.1).ok());
        all.filter(|&it| program.method(it).flags.is_private())
    };
    !program::closure(roots.map(|it| it.id), callees).contains(&method.id)
}

pub fn owner_called<'p>(program: &'p Program, insn: &Insn) -> Option<&'p Class> {
    let method = program.resolve_method(insn.callee()?.1).ok()?;
    Some(program.declaring_class(method))
}

pub fn is_reflective(program: &Program, insn: &Insn) -> bool {
    let both = owner_called(program, insn).zip(insn.callee());
    both.is_some_and(|(owner, (_, named))| match &*owner.name {
        "java/lang/Class" => starts_with_any(REFLECTIVE_METHODS, &named.name),
        name => starts_with_any(REFLECTIVE_CLASSES, name),
    })
}

/// Whether a library may call it on an object that it is handed.
pub fn is_exposed(program: &Program, method: &Method) -> bool {
    !method.flags.is_private() || is_hook(program, method)
}

/// The members that a library sees of an object, with their annotations. A mapper keeps the fields' order.
pub fn outline(program: &Program, class: ClassId) -> Vec<(String, BTreeSet<String>)> {
    let fields = program.fields_of(class).filter(|it| !it.flags.is_static());
    let fields = fields.map(|it| {
        let ty = it.signature.as_ref().unwrap_or(&it.descriptor);
        let spelled = format!("{:?} {} {ty}", it.flags, it.name);
        (spelled, program.spelled_field_annotations(it))
    });
    let methods = program
        .methods_of(class)
        .filter(|it| is_exposed(program, it));
    let methods = BTreeSet::from_iter(methods.map(|it| {
        let spelled = format!("{:?} {}{}", it.flags, it.name, it.descriptor);
        (spelled, program.spelled_method_annotations(it.id))
    }));
    let head = (String::new(), program.class(class).spelled_annotations());
    fields.chain(methods).chain([head]).collect()
}
