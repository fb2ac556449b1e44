//! The ways in which a test can save, set and restore a piece of static state, without reflection.

use engine::catalog::access::Access;
use engine::harness::runner::Runner;
use program::generics::{Generics, is_wildcard};
use program::{ClassId, Field, FieldId, Insn, Kind, Method, MethodId, Operand, Program, Type};
use sjvm::{Events, Ref, Value, Vm};
use solver::{Primitive, Relation};

use super::library::is_refillable;
use super::roots::{self, Root};
use crate::suite::{Expected, words};

const MAX_TEXT: usize = 80;
const EXCEPTION: &str = "java/lang/Exception";
const LOCALE: &str = "java/util/Locale";

#[derive(Clone, Debug, PartialEq)]
pub struct Handle {
    /// Capitalised words.
    pub name: String,
    /// Of the saved value.
    pub ty: Type,
    pub way: Way,
    /// What each test sets it to, if source can say what the initialiser left.
    pub first: Option<Expected>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    Field(Owner, FieldId),
    Property(Owner, Accessors),
    /// The elements of the collection or map in a field.
    Contents(Owner, FieldId),
    InterruptFlag,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Accessors {
    /// A constant that both methods take first.
    pub key: Option<FieldId>,
    pub getter: MethodId,
    pub setter: MethodId,
    /// The getter may throw, but only while the field is null.
    pub refuses_null: bool,
}

/// What stands before the dot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Owner {
    Class(ClassId),
    Field(FieldId),
    Call(MethodId),
}

pub fn call_named(
    runner: &mut Runner,
    (class, signature): (&'static str, &'static str),
    arguments: &[Value],
) -> Option<Value> {
    let method = runner.vm.method_named(class, signature).ok()?;
    runner.call(method, arguments)
}

pub fn is_empty(runner: &mut Runner, collection: Ref) -> bool {
    let class = runner.vm.heap.class_of(collection);
    let method = runner.vm.program.find_method(class, "isEmpty", "()Z");
    method.and_then(|it| runner.call(it, &[collection.into()])) == Some(true.into())
}

fn static_slot(vm: &mut Vm, field: FieldId) -> Option<usize> {
    let field = vm.program.field(field);
    let statics = vm.initialise(field.class).ok();
    vm.events = Events::default();
    Some(statics?.field(field.offset))
}

impl Owner {
    /// The receiver, if it takes one.
    fn receiver(self, runner: &mut Runner) -> Option<Option<Value>> {
        let value = match self {
            Self::Class(_) => return Some(None),
            Self::Field(field) => {
                let slot = static_slot(&mut runner.vm, field)?;
                runner.vm.heap.get(slot)
            }
            Self::Call(method) => runner.call(method, &[])?,
        };
        value.as_object().map(|_| Some(value))
    }

    fn slot(self, runner: &mut Runner, field: FieldId) -> Option<usize> {
        let offset = runner.vm.program.field(field).offset;
        match self.receiver(runner)? {
            Some(object) => Some(object.as_object()?.field(offset)),
            None => static_slot(&mut runner.vm, field),
        }
    }

    fn arguments(self, runner: &mut Runner, key: Option<FieldId>) -> Option<Vec<Value>> {
        let mut arguments = Vec::from_iter(self.receiver(runner)?);
        if let Some(key) = key {
            arguments.extend(Self::Field(key).receiver(runner)?);
        }
        Some(arguments)
    }
}

impl Way {
    fn property(owner: Owner, key: Option<FieldId>, getter: MethodId, setter: MethodId) -> Self {
        Self::Property(
            owner,
            Accessors {
                key,
                getter,
                setter,
                refuses_null: false,
            },
        )
    }

    /// The methods that saving and restoring call.
    pub fn methods(self) -> Vec<MethodId> {
        let (owner, mut methods) = match self {
            Self::Field(owner, _) | Self::Contents(owner, _) => (owner, Vec::new()),
            Self::Property(owner, it) => (owner, vec![it.getter, it.setter]),
            Self::InterruptFlag => return Vec::new(),
        };
        if let Owner::Call(accessor) = owner {
            methods.push(accessor);
        }
        methods
    }

    /// Does on the SJVM what the printed code does to save the state.
    pub fn save(self, runner: &mut Runner) -> Option<Value> {
        match self {
            Self::Field(owner, field) => {
                let slot = owner.slot(runner, field)?;
                Some(runner.vm.heap.get(slot))
            }
            Self::Property(owner, it) => {
                let arguments = owner.arguments(runner, it.key)?;
                let result = runner.try_call(it.getter, &arguments)?;
                let vm = &runner.vm;
                let is_caught = |thrown| vm.program.extends(vm.heap.class_of(thrown), EXCEPTION);
                result.map_or_else(
                    |thrown| (it.refuses_null && is_caught(thrown)).then_some(Value::NULL),
                    Some,
                )
            }
            Self::Contents(..) | Self::InterruptFlag => Some(Value::VOID),
        }
    }

    /// The same to restore it. A collection would get new innards, so it is left as it is.
    pub fn restore(self, runner: &mut Runner, saved: Value) -> Option<()> {
        match self {
            Self::Field(owner, field) => {
                let slot = owner.slot(runner, field)?;
                runner.vm.heap.set(slot, saved);
            }
            Self::Property(owner, Accessors { key, setter, .. }) => {
                let mut arguments = owner.arguments(runner, key)?;
                arguments.push(saved);
                runner.call(setter, &arguments)?;
            }
            Self::Contents(..) => {}
            Self::InterruptFlag => {
                call_named(runner, ("java/lang/Thread", "interrupted()Z"), &[])?;
            }
        }
        Some(())
    }
}

/// The handles that might reach a root, the plainest first. Each group works only as a whole.
/// `owner` leads to the object that has the field.
pub fn candidates(access: Access, vm: &Vm, root: &Root, owner: Option<Owner>) -> Vec<Vec<Handle>> {
    let (program, field) = (access.program, access.program.field(root.field));
    let handle = |name: &str, ty, way| Handle {
        name: words(name),
        ty,
        way,
        first: None,
    };
    if root.is_interrupt_flag {
        let flag = Type::Primitive(Primitive::Boolean);
        return vec![vec![handle("interruptFlag", flag, Way::InterruptFlag)]];
    }
    if program.class(field.class).name == LOCALE {
        return Vec::from_iter(locales(program, field.class));
    }
    let Some(owner) = owner else {
        return Vec::new();
    };
    let mut handles = Vec::new();
    if access.class(field.class) && access.field(field) {
        let direct = direct_way(vm, root, field, owner);
        handles.extend(direct.map(|(ty, way)| handle(&field.name, ty, way)));
    }
    let is_static = field.flags.is_static();
    let outer = std::iter::successors(Some(field.class), |&it| program.outer_class(it));
    let mut owners = match is_static {
        true => Vec::from_iter(outer.take(2).map(|it| (it, Owner::Class(it)))),
        false => vec![(field.class, owner)],
    };
    // Any instance leads to a static field that its methods use.
    let constructor = program.declared_method(field.class, "<init>", "()V");
    let is_concrete = !program.class(field.class).flags.is_abstract();
    let constructor = constructor.filter(|it| is_static && is_concrete && is_callable(access, it));
    owners.extend(constructor.map(|it| (field.class, Owner::Call(it.id))));
    for (class, owner) in owners {
        let is_plain = |method: &&Method| {
            let uses_field = |it: &Insn| matches!(it, Insn::GetStatic { field: it, .. } | Insn::PutStatic { field: it, .. } if program.refers_to(it, field.id));
            method.flags.is_static() == matches!(owner, Owner::Class(_))
                && is_callable(access, method)
                && (method.flags.is_static()
                    || !is_static
                    || program.insns(method.id).iter().any(uses_field))
        };
        let methods = || program.methods_of(class).filter(is_plain);
        for (setter, getter) in methods().flat_map(|it| methods().map(move |other| (it, other))) {
            let Some((name, ty)) = property(getter, setter) else {
                continue;
            };
            let name = match name {
                "" | "Default" => program.class(class).simple_name(),
                name => name,
            };
            let way = Way::property(owner, None, getter.id, setter.id);
            handles.push(handle(name, ty.clone(), way));
            if let Way::Property(owner, mut accessors) = way
                && returns_unless_null(program, getter, field.id)
            {
                accessors.refuses_null = true;
                handles.push(handle(name, ty, Way::Property(owner, accessors)));
            }
        }
    }
    handles.retain(|it| access.ty(&it.ty) && !Generics(program).is_raw(&it.ty));
    handles.into_iter().map(|it| vec![it]).collect()
}

pub fn is_callable(access: Access, method: &Method) -> bool {
    let program = access.program;
    access.class(method.class)
        && access.method(method)
        && !program.is_deprecated(method.id)
        && !(program.declared_exceptions(method.id).iter()).any(|it| it == "java/lang/Throwable")
}

/// Through a field that a test can name.
fn direct_way(vm: &Vm, root: &Root, field: &Field, owner: Owner) -> Option<(Type, Way)> {
    let (program, ty) = (vm.program, field.generic_type());
    let object = roots::object_in(vm, field, root.slot);
    let class = program.load_type(&ty).ok();
    if object.is_some_and(|it| is_refillable(roots::class(vm, it))) {
        let view = |name| Generics(program).view(&ty, program.load(name).ok()?);
        let seen = view("java/util/Map").or_else(|| view("java/util/Collection"))?;
        let is_exact = !seen.arguments().iter().any(is_wildcard);
        return is_exact.then_some((seen, Way::Contents(owner, field.id)));
    }
    if root.value_slot == root.slot {
        return (!field.flags.is_final()).then_some((ty, Way::Field(owner, field.id)));
    }
    let method = |name: &str| program.methods_of(class?).find(|it| it.name == name);
    let (getter, setter) = (method("get")?, method("set")?);
    let held = match getter.erased().result? {
        primitive @ Type::Primitive(_) => primitive,
        _ => ty.arguments().first()?.clone(),
    };
    let way = Way::property(Owner::Field(field.id), None, getter.id, setter.id);
    (field.flags.is_static() && !is_wildcard(&held)).then_some((held, way))
}

/// The name and type of what two methods get and set, as `getWidth` or `width` and `setWidth` do.
fn property<'a>(getter: &Method, setter: &'a Method) -> Option<(&'a str, Type)> {
    let name = setter.name.strip_prefix("set").unwrap_or(&setter.name);
    let is_named = |prefix| {
        let rest = getter.name.strip_prefix(prefix);
        rest.is_some_and(|it: &str| it.eq_ignore_ascii_case(name))
    };
    ["get", "is", ""].into_iter().any(is_named).then_some(())?;
    let (gets, sets) = (getter.generic(), setter.generic());
    let ty = gets.result.filter(|_| gets.parameters.is_empty())?;
    (sets.parameters == [ty.clone()]).then_some((name, ty))
}

/// Whether a getter begins by testing a static field, and does nothing but return it if it is set.
fn returns_unless_null(program: &Program, getter: &Method, field: FieldId) -> bool {
    let loaded = |insn: &Insn| match insn {
        Insn::GetStatic { dst, field: it } if program.refers_to(it, field) => Some(*dst),
        _ => None,
    };
    let insns = program.insns(getter.id);
    let [
        first,
        Insn::If {
            test,
            a,
            b: Operand::Const(0),
            target,
        },
        next @ ..,
    ] = insns
    else {
        return false;
    };
    let if_set = match test.relation {
        Relation::Ne => &insns[*target as usize..],
        _ => next,
    };
    test.kind == Kind::Reference
        && loaded(first) == Some(*a)
        && matches!(if_set, [load, Insn::Return { value }, ..] if value.is_some() && loaded(load) == *value)
}

/// Setting the default locale sets those of both categories too, so they are restored after it.
fn locales(program: &Program, locale: ClassId) -> Option<Vec<Handle>> {
    let category = program.load("java/util/Locale$Category").ok()?;
    let handle = |(name, key): (&str, Option<&str>)| {
        let first = key.map_or("", |_| "Ljava/util/Locale$Category;");
        let method = |name, descriptor: String| program.find_method(locale, name, &descriptor);
        let getter = method("getDefault", format!("({first})L{LOCALE};"))?;
        let setter = method("setDefault", format!("({first}L{LOCALE};)V"))?;
        let key = key.and_then(|it| program.find_field(category, it));
        Some(Handle {
            name: name.into(),
            ty: Type::class(LOCALE),
            way: Way::property(Owner::Class(locale), key, getter, setter),
            first: None,
        })
    };
    let all = [
        ("Locale", None),
        ("DisplayLocale", Some("DISPLAY")),
        ("FormatLocale", Some("FORMAT")),
    ];
    all.into_iter().map(handle).collect()
}

/// A value as source can say it. Constants are looked for in its own class and in `near`.
pub fn literal(
    access: Access,
    vm: &mut Vm,
    value: Value,
    ty: &Type,
    near: ClassId,
) -> Option<Expected> {
    let object = match Expected::scalar(vm, value, ty)? {
        Ok(scalar) => return Some(scalar),
        Err(object) => object,
    };
    if vm.is_string(object) {
        let chars = vm.string_chars(object).ok()?;
        let is_plain = chars.len() <= MAX_TEXT && chars.iter().all(|it| it.is_concrete());
        let is_stable = !std::mem::take(&mut vm.events).unstable_control;
        let text = chars.iter().map(|it| it.bits as u16).collect();
        return (is_plain && is_stable).then_some(Expected::Text(text));
    }
    let program = access.program;
    let owners = program.supertypes(vm.heap.class_of(object)).map(|it| it.id);
    let owners = owners.chain([near]).filter(|&it| access.class(it));
    let holds_it = |field: &&Field| {
        field.flags.is_static()
            && field.flags.is_final()
            && access.field(field)
            && Generics(program).is_assignable(&field.generic_type(), ty)
            && (vm.statics_of(field.class)).is_some_and(|it| {
                roots::object_in(vm, field, it.field(field.offset)) == Some(object)
            })
    };
    let constant = owners.flat_map(|it| program.fields_of(it)).find(holds_it);
    constant.map(|field| Expected::Constant(field.id))
}
