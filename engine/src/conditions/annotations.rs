//! The preconditions that a method's parameters declare, as Java.
//!
//! Annotations count by their simple names, because a dozen libraries have the same ones.

use program::{Annotation, Constant, MethodId, Program, STRING, Type, unboxed};
use solver::{Primitive, Sort};

const NOT_NULL: [&str; 5] = ["NotNull", "NonNull", "Nonnull", "NotEmpty", "NotBlank"];

/// What a method and those that it overrides ask of the parameters that have these names.
pub fn preconditions(
    program: &Program,
    method: MethodId,
    parameters: &[(String, Type)],
) -> Vec<String> {
    let method = program.method(method);
    let is_virtual =
        !(method.is_constructor() || method.flags.is_static() || method.flags.is_private());
    let declarations = (program.supertypes(method.class))
        .filter(|it| it.is_on_class_path() && (is_virtual || it.id == method.class))
        .filter_map(|it| program.declared_method(it.id, &method.name, &method.descriptor));
    let annotations: Vec<(usize, Annotation)> = declarations
        .flat_map(|it| program.parameter_annotations(it.id))
        .collect();
    let mut found = indexmap::IndexSet::new();
    for (at, (name, ty)) in parameters.iter().enumerate() {
        let own = || annotations.iter().filter(|it| it.0 == at).map(|it| &it.1);
        let forbids_null = own().any(|it| NOT_NULL.contains(&it.name.as_str()) && is_certain(it));
        let is_primitive = matches!(ty, Type::Primitive(_));
        found.extend((forbids_null && !is_primitive).then(|| format!("{name} != null")));
        let conditions = own().flat_map(|it| conditions(program, it, name, ty));
        found.extend(conditions.map(|it| match forbids_null || is_primitive {
            true => it,
            false => format!("{name} == null || {it}"),
        }));
    }
    found.into_iter().collect()
}

/// JSR 305 weakens its annotations with `when`.
fn is_certain(annotation: &Annotation) -> bool {
    text(annotation, "when").is_none_or(|it| it == "ALWAYS")
}

/// What one annotation asks of a value that is not null.
fn conditions(program: &Program, annotation: &Annotation, name: &str, ty: &Type) -> Vec<String> {
    let is_a = |of| (program.load_type(ty)).is_ok_and(|class| program.extends(class, of));
    let size = match ty {
        Type::Array(_) => Some(format!("{name}.length")),
        _ if is_a("java/lang/CharSequence") => Some(format!("{name}.length()")),
        _ if is_a("java/util/Collection") || is_a("java/util/Map") => {
            Some(format!("{name}.size()"))
        }
        _ => None,
    };
    let primitive = ty.primitive().or(ty.class_name().and_then(unboxed));
    match (annotation.name.as_str(), primitive, size) {
        ("NotBlank", ..) if ty.is_class(STRING) => vec![format!("!{name}.trim().isEmpty()")],
        ("AssertTrue", Some(Primitive::Boolean), _) => vec![name.into()],
        ("AssertFalse", Some(Primitive::Boolean), _) => vec![format!("!{name}")],
        (_, Some(Primitive::Boolean), _) => Vec::new(),
        (_, Some(_), _) => comparisons(name, range(annotation)),
        (_, None, Some(size)) => comparisons(&size, sizes(annotation)),
        _ => Vec::new(),
    }
}

/// Each has an operator, and its operand if the annotation gives one.
type Bounds = Vec<(&'static str, Option<String>)>;

fn comparisons(value: &str, bounds: Bounds) -> Vec<String> {
    let compare =
        |(operator, bound): (_, Option<String>)| Some(format!("{value} {operator} {}", bound?));
    bounds.into_iter().filter_map(compare).collect()
}

fn range(annotation: &Annotation) -> Bounds {
    let get = |name| number(annotation, name);
    let is_open = |name| get(name).is_some_and(|it| it == "0");
    let above = |inclusive| if is_open(inclusive) { ">" } else { ">=" };
    let below = |inclusive| if is_open(inclusive) { "<" } else { "<=" };
    let zero = Some("0".to_string());
    match annotation.name.as_str() {
        "Min" | "DecimalMin" => vec![(above("inclusive"), get("value"))],
        "Max" | "DecimalMax" => vec![(below("inclusive"), get("value"))],
        "Positive" => vec![(">", zero)],
        "PositiveOrZero" | "NonNegative" => vec![(">=", zero)],
        "Nonnegative" if is_certain(annotation) => vec![(">=", zero)],
        "Negative" => vec![("<", zero)],
        "NegativeOrZero" => vec![("<=", zero)],
        // Hibernate's has a `min` of 0 by default, and JetBrains' always has a `from`.
        "Range" if get("from").is_none() => vec![(">=", get("min").or(zero)), ("<=", get("max"))],
        "Range" | "IntRange" | "FloatRange" => vec![
            (above("fromInclusive"), get("from")),
            (below("toInclusive"), get("to")),
        ],
        _ => Vec::new(),
    }
}

fn sizes(annotation: &Annotation) -> Bounds {
    let get = |name| number(annotation, name);
    match annotation.name.as_str() {
        "Size" | "Length" => vec![(">=", get("min")), ("<=", get("max")), ("==", get("value"))],
        "MinLen" => vec![(">=", get("value"))],
        "NotEmpty" | "NotBlank" => vec![(">", Some("0".into()))],
        _ => Vec::new(),
    }
}

fn text(annotation: &Annotation, element: &str) -> Option<String> {
    match annotation.element(element)? {
        Constant::String(units) => Some(String::from_utf16_lossy(units)),
        _ => None,
    }
}

/// An element as a Java literal.
fn number(annotation: &Annotation, element: &str) -> Option<String> {
    let whole = |it: i64| format!("{it}{}", if i32::try_from(it).is_ok() { "" } else { "L" });
    let real = |it: f64| it.is_finite().then(|| format!("{it:?}"));
    match *annotation.element(element)? {
        Constant::Number(Sort::Double, bits) => real(f64::from_bits(bits)),
        Constant::Number(Sort::Float, bits) => real(f32::from_bits(bits as u32).into()),
        Constant::Number(_, bits) => Some(whole(bits as i64)),
        _ => {
            let text = text(annotation, element)?;
            (text.parse().ok().map(whole)).or_else(|| real(text.parse().ok()?))
        }
    }
}
