//! A method reduced to the operations that touch references or the heap.

use program::{
    CallKind, ClassId, ClassRef, Constant, DynamicSite, FieldId, FieldRef, Handle, Insn, Kind,
    Method, MethodId, OBJECT, Program, Reg, Type,
};
use solver::Primitive;

use super::families::{Classifier, Families, is_library};
use super::sources::{Source, SourceFinder, Sources};

/// A call site, or a call that library code makes.
#[derive(Clone, Copy, Debug)]
pub struct Callee {
    pub kind: CallKind,
    /// The static type of the receiver. In a call through `super`, the caller's class.
    pub class: ClassId,
    pub method: MethodId,
}

impl Callee {
    /// As source code calls a method on, or through, a class.
    pub fn on(class: ClassId, method: &Method) -> Self {
        let kind = match method.flags.is_static() {
            true => CallKind::Static,
            false if method.is_constructor() => CallKind::Special,
            false => CallKind::Virtual,
        };
        let method = method.id;
        Self {
            kind,
            class,
            method,
        }
    }

    /// A virtual call, if this JDK has the method.
    pub fn named(program: &Program, class: &str, name: &str, descriptor: &str) -> Option<Self> {
        let class = program.load(class).ok()?;
        Some(Self {
            kind: CallKind::Virtual,
            class,
            method: program.find_method(class, name, descriptor)?,
        })
    }
}

#[rustfmt::skip]
pub enum Op<'p> {
    /// A wrapper is a library object, or extends one, that keeps what its constructor is given.
    New { class: ClassId, is_wrapper: bool },
    NewArray(Families),
    /// A static field has no `object`.
    Get { object: Option<Sources>, field: FieldId, families: Families },
    Put { object: Option<Sources>, field: FieldId, value: Sources },
    Load { array: Sources, families: Families },
    Store { array: Sources, families: Families },
    Call { callee: Callee, arguments: Vec<Sources> },
    Test { object: Sources, class: &'p ClassRef },
    Return(Sources),
    /// A result that cannot be followed.
    Unknown,
}

#[derive(Default)]
pub struct Body<'p> {
    pub arguments: Vec<Families>,
    /// In the order of the code, each with the index of its instruction.
    pub ops: Vec<(u32, Op<'p>)>,
}

impl<'p> Body<'p> {
    /// Code that is missing or damaged cannot run, so it does nothing.
    pub fn of(program: &'p Program, method: MethodId, classifier: &mut Classifier) -> Self {
        let Ok(Some(code)) = program.code(method) else {
            return Self::default();
        };
        let method = program.method(method);
        let arguments = argument_families(method, classifier);
        let mut lowering = Lowering {
            program,
            host: method.class,
            finder: SourceFinder::new(method, code),
            classifier,
            at: 0,
            body: Self {
                arguments,
                ops: Vec::new(),
            },
        };
        let returns_reference =
            method.descriptor.ends_with(';') || method.descriptor.contains(")[");
        for (at, insn) in (0..).zip(&code.insns) {
            lowering.at = at;
            if (returns_reference || !matches!(insn, Insn::Return { .. }))
                && let Some(op) = lowering.operation(insn)
            {
                lowering.push(op);
            }
        }
        lowering.body
    }

    /// The position in `ops` of the operation that gives an instruction its result.
    pub fn position(&self, at: u32) -> Option<usize> {
        let after = self.ops.partition_point(|op| op.0 <= at);
        after.checked_sub(1).filter(|&last| self.ops[last].0 == at)
    }
}

/// The families of the receiver, if there is one, and of each parameter.
pub fn argument_families(method: &Method, classifier: &mut Classifier) -> Vec<Families> {
    let receiver = (!method.flags.is_static()).then(|| classifier.of_class(method.class));
    let parameters = method.erased().parameters;
    let families = |ty: &Type| match ty {
        Type::Class(class) => classifier.of_name(&class.name),
        other => classifier.of_descriptor(&other.descriptor()),
    };
    (receiver.into_iter().chain(parameters.iter().map(families))).collect()
}

struct Lowering<'p, 'a, 'c> {
    program: &'p Program,
    host: ClassId,
    finder: SourceFinder<'p>,
    classifier: &'a mut Classifier<'c>,
    at: u32,
    body: Body<'p>,
}

impl<'p> Lowering<'p, '_, '_> {
    fn push(&mut self, op: Op<'p>) {
        self.body.ops.push((self.at, op));
    }

    fn sources(&mut self, register: Reg) -> Sources {
        self.finder.find(self.at, register, self.classifier)
    }

    fn operation(&mut self, insn: &'p Insn) -> Option<Op<'p>> {
        Some(match insn {
            Insn::New { class, .. } => Op::New {
                class: self.program.resolve_class(class).ok()?,
                is_wrapper: false,
            },
            Insn::NewArray { class, .. } => Op::NewArray(Families::of_array(&class.name)),
            Insn::GetField { object, field, .. } => {
                let object = self.sources(*object);
                self.get(Some(object), field)?
            }
            Insn::GetStatic { field, .. } => self.get(None, field)?,
            Insn::PutField {
                object,
                value,
                field,
            } => self.put(Some(*object), *value, field)?,
            Insn::PutStatic { value, field } => self.put(None, *value, field)?,
            Insn::ArrayLoad { element, array, .. } => Op::Load {
                array: self.sources(*array),
                families: accessed_arrays(*element),
            },
            Insn::ArrayStore { element, array, .. } => Op::Store {
                array: self.sources(*array),
                families: accessed_arrays(*element),
            },
            Insn::CheckCast { object, class } | Insn::InstanceOf { object, class, .. } => {
                let object = self.sources(*object);
                Op::Test { object, class }
            }
            Insn::Return { value } => Op::Return(self.sources((*value)?)),
            Insn::Invoke {
                kind, args, method, ..
            } => {
                let callee = Callee {
                    kind: *kind,
                    class: match kind {
                        CallKind::Special if method.name != "<init>" => self.host,
                        _ => self.program.resolve_class(&method.class).ok()?,
                    },
                    method: self.program.resolve_method(method).ok()?,
                };
                self.call(callee, *args, &method.descriptor)?
            }
            Insn::InvokeDynamic { args, site, .. } => self.dynamic(site, *args)?,
            _ => return None,
        })
    }

    fn get(&mut self, object: Option<Sources>, field: &FieldRef) -> Option<Op<'p>> {
        Some(Op::Get {
            object,
            field: self.program.resolve_field(field).ok()?,
            families: self.classifier.of_descriptor(&field.descriptor),
        })
    }

    fn put(&mut self, object: Option<Reg>, value: Reg, field: &FieldRef) -> Option<Op<'p>> {
        let field = self.program.field(self.program.resolve_field(field).ok()?);
        Some(Op::Put {
            object: object.map(|object| self.sources(object)),
            field: field.id,
            value: match field.is_reference() {
                true => self.sources(value),
                false => Sources::new(),
            },
        })
    }

    fn arguments(&mut self, first: Reg, kinds: &[Kind]) -> Vec<Sources> {
        let sources = |(offset, kind)| match kind {
            Kind::Reference => self.sources(first + offset),
            _ => Sources::new(),
        };
        Kind::registers(kinds).map(sources).collect()
    }

    fn call(&mut self, callee: Callee, args: Reg, descriptor: &str) -> Option<Op<'p>> {
        let method = self.program.method(callee.method);
        // Method handles take any descriptor, and a stale class may disagree about `static`.
        let is_static = method.flags.is_static();
        if method.descriptor != descriptor
            || is_static != (callee.kind == CallKind::Static)
            || is_static && method.is_constructor()
        {
            return Some(Op::Unknown);
        }
        let arguments = self.arguments(args, &method.arguments);
        if method.is_constructor() && self.wraps(method, &arguments) {
            for source in &arguments[0] {
                if let Source::Instruction(at) = *source
                    && let Some(position) = self.body.position(at)
                    && let Op::New { is_wrapper, .. } = &mut self.body.ops[position].1
                {
                    *is_wrapper = true;
                }
            }
        }
        Some(Op::Call { callee, arguments })
    }

    /// The constructors of collections copy. Those of readers, for one, do not.
    fn wraps(&mut self, constructor: &Method, arguments: &[Sources]) -> bool {
        let mut supertypes = self.program.supertypes(constructor.class);
        let Some(base) = supertypes.find(|class| is_library(class)) else {
            return false;
        };
        let copies = ["java/lang/StringBuilder", "java/lang/StringBuffer"];
        let families = self.classifier.of_class(base.id);
        families.is_within(Families::TEXT | Families::OTHER)
            && !copies.contains(&base.name.as_str())
            && !self.program.extends(base.id, "java/lang/Throwable")
            && arguments[1..].iter().any(|sources| !sources.is_empty())
            && (argument_families(constructor, self.classifier)[1..].iter())
                .any(|families| !families.is_empty())
    }

    fn dynamic(&mut self, site: &'p DynamicSite, args: Reg) -> Option<Op<'p>> {
        if site.lambda_target().is_some() {
            return Some(Op::New {
                class: self.program.lambda_class(self.host, site).ok()?,
                is_wrapper: false,
            });
        }
        let arguments = self.arguments(args, &Kind::of_method(&site.descriptor)?.0);
        match site.bootstrap.class.name.as_str() {
            "java/lang/invoke/StringConcatFactory" => {
                for argument in arguments.into_iter().filter(|it| !it.is_empty()) {
                    self.call_on_object("toString", "()Ljava/lang/String;", vec![argument]);
                }
            }
            "java/lang/runtime/ObjectMethods" => self.record_method(site, &arguments),
            "java/lang/runtime/SwitchBootstraps" => {
                for label in &site.arguments {
                    if let Constant::Class(class) = label {
                        let object = arguments.first()?.clone();
                        self.push(Op::Test { object, class });
                    }
                }
            }
            _ => return Some(Op::Unknown),
        }
        None
    }

    /// A record's `equals`, `hashCode` and `toString` call the same method on each component.
    fn record_method(&mut self, site: &DynamicSite, records: &[Sources]) {
        let mut has_mutable_component = false;
        for constant in &site.arguments {
            if let Constant::Handle(handle) = constant
                && let Handle::Field(field) = &**handle
                && let Some(get) =
                    self.get(Some(records.iter().flatten().copied().collect()), field)
            {
                has_mutable_component |=
                    !self.classifier.of_descriptor(&field.descriptor).is_empty();
                self.push(get);
            }
        }
        if has_mutable_component && let Some((_, rest)) = site.descriptor.split_once(';') {
            let components = vec![Sources::from_slice(&[Source::Unknown]); records.len()];
            self.call_on_object(&site.name, &format!("({rest}"), components);
        }
    }

    fn call_on_object(&mut self, name: &str, descriptor: &str, arguments: Vec<Sources>) {
        if let Some(callee) = Callee::named(self.program, OBJECT, name, descriptor) {
            self.push(Op::Call { callee, arguments });
        }
    }
}

/// One instruction serves both byte and boolean arrays.
fn accessed_arrays(element: Option<Primitive>) -> Families {
    match element {
        Some(Primitive::Byte) => {
            Families::of_elements(element) | Families::of_elements(Some(Primitive::Boolean))
        }
        _ => Families::of_elements(element),
    }
}
