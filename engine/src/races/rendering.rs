//! Spells out what a call has returned, so that two runs can be compared. `Race.java` goes by the same rules.

use itertools::Itertools;
use program::{ClassId, OBJECT, Shape, Type};
use sjvm::{Ref, Run, Value, Vm};
use solver::Primitive;

use crate::harness::values::to_float;

/// Stands for what a real JVM does not repeat, such as the time.
pub const UNSTABLE: &str = "(varies)";
/// A view that later calls have spoiled.
pub const UNREADABLE: &str = "an object that cannot be read";
const DEPTH: usize = 3;
const COLLECTION: &str = "java/util/Collection";
const TO_ARRAY: &str = "toArray()[Ljava/lang/Object;";
const CURSORS: [&str; 3] = [
    "java/util/Iterator",
    "java/util/Enumeration",
    "java/util/Spliterator",
];

/// Stands before and after the number of a step, for that step's result.
pub const STEP_MARK: char = '\0';

pub struct Renderer<'a> {
    /// By step of the set-up.
    pub known: &'a [Option<Ref>],
    /// The other objects whose identity has shown.
    pub met: Vec<Ref>,
}

pub fn number(ty: Primitive, value: Value) -> String {
    match ty {
        _ if value.is_unstable() => UNSTABLE.into(),
        Primitive::Boolean => (value.bits != 0).to_string(),
        Primitive::Char => format!(
            "{:?}",
            char::from_u32(value.bits as u32).unwrap_or(char::REPLACEMENT_CHARACTER)
        ),
        Primitive::Float | Primitive::Double => format!("{:?}", to_float(ty, value.bits)),
        _ => value.as_long().to_string(),
    }
}

fn is_value(vm: &Vm, object: Ref) -> bool {
    vm.is_string(object)
        || vm.unboxed(object).is_some()
        || vm
            .program
            .extends(vm.heap.class_of(object), "java/lang/Enum")
}

fn has_own_equals(vm: &Vm, class: ClassId) -> Run<bool> {
    let equals = vm
        .program
        .method_named(OBJECT, "equals", "(Ljava/lang/Object;)Z")?;
    Ok(vm.program.select(class, equals) != equals && !vm.program.class(class).is_mock())
}

impl Renderer<'_> {
    pub fn value(
        &mut self,
        vm: &mut Vm,
        value: Value,
        ty: Option<Primitive>,
        depth: usize,
    ) -> Run<String> {
        let object = match (ty, value.as_object()) {
            (Some(ty), _) => return Ok(number(ty, value)),
            (None, None) => return Ok("null".into()),
            (None, Some(_)) if value.is_unstable() => return Ok(UNSTABLE.into()),
            (None, Some(object)) => object,
        };
        let (program, class) = (vm.program, vm.program.class(vm.heap.class_of(object)));
        let is_a = |name| program.extends(class.id, name);
        if let Some((ty, value)) = vm.unboxed(object) {
            return Ok(number(ty, value));
        } else if vm.is_string(object) {
            return text(vm, object).map(|it| it.map_or(UNSTABLE.into(), |it| format!("{it:?}")));
        } else if let Some(class) = vm.mirrored(object) {
            return Ok(format!("{}.class", program.class(class).simple_name()));
        } else if is_a("java/lang/Enum") {
            return plain_text(vm, vm.field(object, "name")?);
        } else if let Some(step) = self.known.iter().position(|&it| it == Some(object))
            && class.shape == Shape::Instance
        {
            return Ok(format!("{STEP_MARK}{step}{STEP_MARK}"));
        } else if depth == DEPTH || class.is_mock() {
            return Ok("...".into());
        }
        let mut part = |vm: &mut Vm, class, signature, arguments: &[Value]| {
            let part = vm.invoke(class, signature, arguments)?;
            self.value(vm, part, None, depth + 1)
        };
        Ok(match class.shape {
            Shape::Array(_) => format!("[{}]", self.elements(vm, value, depth)?.join(", ")),
            _ if is_a("java/util/Map") => {
                let entries = vm.invoke("java/util/Map", "entrySet()Ljava/util/Set;", &[value])?;
                let entries = vm.invoke(COLLECTION, TO_ARRAY, &[entries])?;
                format!(
                    "{{{}}}",
                    self.elements(vm, entries, depth)?
                        .iter()
                        .sorted()
                        .join(", ")
                )
            }
            _ if is_a(COLLECTION) => {
                let array = vm.invoke(COLLECTION, TO_ARRAY, &[value])?;
                let mut elements = self.elements(vm, array, depth)?;
                if !is_a("java/util/List") {
                    elements.sort();
                }
                format!("[{}]", elements.join(", "))
            }
            _ if is_a("java/util/Map$Entry") => {
                let key = part(
                    vm,
                    "java/util/Map$Entry",
                    "getKey()Ljava/lang/Object;",
                    &[value],
                )?;
                format!(
                    "{key}={}",
                    part(
                        vm,
                        "java/util/Map$Entry",
                        "getValue()Ljava/lang/Object;",
                        &[value]
                    )?
                )
            }
            _ if is_a("java/util/Optional") => {
                let get = "orElse(Ljava/lang/Object;)Ljava/lang/Object;";
                format!(
                    "Optional[{}]",
                    part(vm, "java/util/Optional", get, &[value, Value::NULL])?
                )
            }
            _ if is_a("java/util/Date") => {
                let time = vm.invoke("java/util/Date", "getTime()J", &[value])?;
                format!("new Date({})", number(Primitive::Long, time))
            }
            _ if !class.is_on_class_path()
                && [
                    "java/lang/Comparable",
                    "java/lang/Number",
                    "java/lang/CharSequence",
                ]
                .into_iter()
                .any(is_a) =>
            {
                let text = vm.invoke(OBJECT, "toString()Ljava/lang/String;", &[value])?;
                plain_text(vm, text)?
            }
            _ => self.instance(vm, object, depth)?,
        })
    }

    fn elements(&mut self, vm: &mut Vm, array: Value, depth: usize) -> Run<Vec<String>> {
        let Some(array) = array.as_object() else {
            return Ok(Vec::new());
        };
        let element = match Type::parse(&vm.program.class(vm.heap.class_of(array)).name) {
            Some(Type::Array(element)) => element.primitive(),
            _ => None,
        };
        let contents = vm.heap.contents(array).to_vec();
        contents
            .into_iter()
            .map(|it| self.value(vm, it, element, depth + 1))
            .collect()
    }

    /// By its identity unless it has an `equals`, and by those of its fields that hold plain values, or a fixed array of numbers.
    fn instance(&mut self, vm: &mut Vm, object: Ref, depth: usize) -> Run<String> {
        let (program, class) = (vm.program, vm.program.class(vm.heap.class_of(object)));
        let mut text = class
            .simple_name()
            .split("$$")
            .next()
            .unwrap_or_default()
            .to_owned();
        if !has_own_equals(vm, class.id)? {
            if !self.met.contains(&object) {
                self.met.push(object);
            }
            text += &format!(
                " #{}",
                1 + self.met.iter().take_while(|&&it| it != object).count()
            );
        }
        let (mut parts, is_cursor) = (
            Vec::new(),
            CURSORS.iter().any(|it| program.extends(class.id, it)),
        );
        for field in program
            .layout_of(class.id)
            .filter(|it| program.class(it.class).is_on_class_path() && !is_cursor)
        {
            let value = vm.heap.get(object.field(field.offset));
            // That is how a snapshot holds its numbers.
            let is_numbers = field.flags.is_final() && field.descriptor.len() == 2;
            let is_plain = !field.is_reference()
                || is_numbers
                || value.as_object().is_none_or(|it| is_value(vm, it));
            if is_plain && !field.flags.is_transient() && !field.name.contains("hash") {
                parts.push(format!(
                    "{}={}",
                    field.name,
                    self.value(vm, value, field.erased_type().primitive(), depth)?
                ));
            }
        }
        Ok(if parts.is_empty() {
            text
        } else {
            format!("{text} {{{}}}", parts.join(", "))
        })
    }
}

/// `None` if it is unstable.
fn text(vm: &mut Vm, string: Ref) -> Run<Option<String>> {
    let chars = vm.string_chars(string)?;
    let units = Vec::from_iter(chars.iter().map(|it| it.bits as u16));
    let is_stable = chars.iter().all(|it| !it.is_unstable());
    Ok(is_stable.then(|| String::from_utf16_lossy(&units)))
}

fn plain_text(vm: &mut Vm, string: Value) -> Run<String> {
    let text = string
        .as_object()
        .filter(|_| !string.is_unstable())
        .map(|it| text(vm, it));
    Ok(text
        .transpose()?
        .flatten()
        .map_or(UNSTABLE.into(), |it| it.replace(STEP_MARK, "\\0")))
}
