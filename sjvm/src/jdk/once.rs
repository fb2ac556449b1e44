//! Work that should happen once, and not on every path.
//!
//! The JDK fills many caches on first use, and backtracking would empty them again. So each such
//! piece of work becomes the initialiser of a class that we make up, and a search moves it beneath
//! its choice points like any other. The class's name says what to do, so any machine can run it.

use program::{Class, ClassDraft, ClassId, Flags, Kind, MethodDraft, OBJECT, Origin};

use super::{TABLE, Table};
use crate::{Reason, Ref, Run, Stop, Value, Vm};

const PREFIX: &str = "suitesmith;";

/// Makes an object from a key.
pub type Recipe = fn(&mut Vm, &str) -> Run<Value>;

const LOCALE: &str = "java/util/Locale";
const SEPARATOR: &str = "\0";

pub fn register(table: &mut Table) {
    table.recipes.insert("instance", instantiate);
    table.recipes.insert("call", repeat_call);
}

pub fn is_once(class: &Class) -> bool {
    class.origin == Origin::Synthetic && class.name.starts_with(PREFIX)
}

/// The one object that a recipe makes for a key.
pub fn once(vm: &mut Vm, recipe: &str, key: &str) -> Run<Value> {
    let name = format!("{PREFIX}{recipe};{key}");
    let object = vm.program.load(OBJECT)?;
    let class = vm.program.define_once(&name, || {
        let mut draft = ClassDraft::new(name.clone(), object, Vec::new());
        draft.add_field("result".into(), format!("L{OBJECT};"));
        draft.fields[0].flags = Flags(Flags::STATIC);
        draft.methods = vec![MethodDraft::new("<clinit>", "()V", None)];
        draft.methods[0].flags.0 |= Flags::STATIC;
        draft
    });
    let statics = vm.initialise(class)?;
    Ok(vm.heap.get(statics.element(0)))
}

pub fn initialise(vm: &mut Vm, _: &[Value]) -> Run<Value> {
    let class = vm.program.class(vm.running().class);
    let (name, key) = (class.name[PREFIX.len()..].split_once(';')).unwrap_or_default();
    let recipe = (TABLE.recipes.get(name)).ok_or_else(|| Reason::MissingNative.stop(name))?;
    let result = recipe(vm, key)?;
    let statics = vm.initialise(class.id)?;
    vm.heap.set(statics.element(0), result);
    Ok(Value::VOID)
}

/// A class of our own below one of the JDK's, with fields that natives use by position.
pub fn subclass(vm: &Vm, superclass: &str, name: &str, fields: &[&str]) -> Run<ClassId> {
    let superclass = vm.program.load(superclass)?;
    Ok(vm.program.define_once(name, || {
        let mut draft = ClassDraft::new(name.into(), superclass, Vec::new());
        for (position, descriptor) in fields.iter().enumerate() {
            draft.add_field(format!("field${position}"), (*descriptor).into());
        }
        draft
    }))
}

pub fn instantiate(vm: &mut Vm, class: &str) -> Run<Value> {
    vm.invoke_method(vm.program.method_named(class, "<init>", "()V")?, &[])
}

/// Makes the running call once in an initialiser, so that it finds the JDK's caches full. A new
/// instance stands in for the receiver.
pub fn warm(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let method = vm.running();
    if vm.initialising == 0 {
        let class = &vm.program.class(method.class).name;
        let mut key = Vec::from([class, &method.name, &method.descriptor].map(String::clone));
        let arguments = args.iter().zip(&method.arguments);
        for (&value, &kind) in arguments.skip(usize::from(!method.flags.is_static())) {
            key.push(encode(vm, value, kind).ok_or(Stop::Decline)?);
        }
        once(vm, "call", &key.join(SEPARATOR))?;
    }
    Err(Stop::Decline)
}

/// An argument as a letter for its type and its text, if it can be made again from that.
fn encode(vm: &mut Vm, value: Value, kind: Kind) -> Option<String> {
    value.is_concrete().then_some(())?;
    let Some(object) = value.as_object().filter(|_| kind == Kind::Reference) else {
        return Some(format!("N{}", value.as_long() as u64));
    };
    if let Some(class) = vm.mirrored(object) {
        return Some(format!("C{}", vm.program.class(class).name));
    }
    let class = vm.class_of(object);
    if class.flags.is_enum() {
        let name = vm.invoke("java/lang/Enum", "name()Ljava/lang/String;", &[value]);
        let name = name.ok()?.as_object()?;
        return Some(format!("E{}.{}", class.name, plain_text(vm, name)?));
    }
    if class.name != LOCALE {
        return Some(format!("S{}", plain_text(vm, object)?));
    }
    let base = vm.field(object, "baseLocale").ok()?.as_object()?;
    let parts = ["language", "script", "region"]
        .map(|name| plain_text(vm, vm.field(base, name).ok()?.as_object()?));
    let mut parts: Vec<String> = parts.into_iter().collect::<Option<_>>()?;
    parts.retain(|part| !part.is_empty());
    Some(format!("L{}", parts.join("-")))
}

fn plain_text(vm: &mut Vm, string: Ref) -> Option<String> {
    vm.is_string(string).then_some(())?;
    let chars = vm.string_chars(string).ok()?;
    let is_plain = |char: &Value| char.is_concrete() && (0x20..0x7F).contains(&char.as_int());
    let text = chars.iter().map(|it| char::from(it.bits as u8));
    chars.iter().all(is_plain).then(|| text.collect())
}

fn repeat_call(vm: &mut Vm, key: &str) -> Run<Value> {
    let parts: Vec<&str> = key.split(SEPARATOR).collect();
    let method = vm.program.method_named(parts[0], parts[1], parts[2])?;
    let mut arguments = Vec::new();
    if !vm.program.method(method).flags.is_static() {
        arguments.push(instantiate(vm, parts[0])?);
    }
    for part in &parts[3..] {
        arguments.push(match part.split_at(1) {
            ("N", bits) => Value::concrete(bits.parse().unwrap_or(0)),
            ("C", name) => vm.mirror(vm.program.load(name)?)?.into(),
            ("E", constant) => {
                let (class, name) = constant.split_once('.').unwrap_or_default();
                vm.get_static(class, name)?
            }
            ("S", text) => vm.literal(text)?.into(),
            (_, tag) => {
                let tag = vm.literal(tag)?.into();
                let for_tag = "forLanguageTag(Ljava/lang/String;)Ljava/util/Locale;";
                vm.invoke(LOCALE, for_tag, &[tag])?
            }
        });
    }
    match vm.call(method, &arguments) {
        // The real call will throw it again.
        Ok(_) | Err(Stop::Throw(_)) => Ok(Value::NULL),
        Err(stop) => Err(stop),
    }
}
