//! Stand-ins for interfaces and abstract classes, whose answers are inputs of the test.
//!
//! A stub takes one array for each abstract method. The method returns its elements in turn, then
//! keeps returning the last. With an empty array it throws, and with null it returns zero or null.

use program::{
    CallKind, ClassDraft, ClassId, ClassRef, Code, Comparison, FieldRef, Insn, Kind, Method,
    MethodDraft, MethodId, MethodRef, OBJECT, Operand, Type, TypeParameter, generics,
};
use solver::{BinaryOp, Primitive, Relation, Sort};

use super::Action;
use super::builder::{Builder, Draft};
use super::members::{instance_methods, plain, signature_on};

/// A stub with more methods is no longer small. It is made only if nothing else will do.
pub const SMALL: usize = 4;
const LARGEST: usize = 40;
const MAX_CONSTRUCTORS: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Stub {
    /// Its fields are, for each method, the answers and how many were given.
    pub class: ClassId,
    /// Of the superclass.
    pub constructor: MethodId,
    /// The arrays of answers follow this many arguments.
    pub constructor_parameters: usize,
    pub methods: Vec<StubMethod>,
    /// Whether a lambda can stand for it.
    pub is_functional: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StubMethod {
    pub method: MethodId,
    pub parameters: Vec<Type>,
    pub result: Option<Type>,
    /// The class of exception that it may throw.
    pub throws: &'static str,
}

impl Stub {
    /// Whether it is the executor that runs each task at once.
    pub fn is_direct_executor(&self) -> bool {
        self.is_functional && self.methods.is_empty()
    }
}

impl Builder<'_> {
    pub fn stubs(
        &self,
        wanted: &Type,
        class: ClassId,
        has_others: bool,
        has_recipe: bool,
    ) -> Option<Vec<Draft>> {
        let program = self.program;
        let loaded = program.class(class);
        let is_interface = loaded.flags.is_interface();
        let is_open = loaded.attributes.permitted_subclasses.is_empty()
            && self.access.class(class)
            && self.generics.enclosing_instance(class).is_none()
            && !["java/lang/Enum", "java/lang/Record"].contains(&loaded.name.as_str());
        let ty = self
            .instance_type(class, Some(wanted), &plain())
            .filter(|_| is_open)?;
        let object = program.load(OBJECT).ok()?;
        let mut open = instance_methods(self.access, class);
        let comes_from_object = |it: &Method| {
            let found = program.declared_method(object, &it.name, &it.descriptor);
            is_interface && found.is_some_and(|found| found.flags.is_public())
        };
        open.retain(|it| it.flags.is_abstract() && !comes_from_object(it));
        let is_functional = is_interface && open.len() == 1;
        let is_needed = !has_others || class == self.subject;
        if open.len() > if is_needed { LARGEST } else { SMALL }
            || (has_recipe && (!is_functional || ty.is_class("java/lang/Iterable")))
        {
            return None;
        }
        let methods: Vec<StubMethod> = open
            .iter()
            .map(|it| self.stub_method(&ty, it))
            .collect::<Option<_>>()?;
        let stub_class = self.define_stub(class, &ty, object, &methods);
        let superclass = if is_interface { object } else { class };
        let constructors = program.methods_of(superclass).filter(|it| {
            it.is_constructor() && (it.flags.is_protected() || self.access.method(it))
        });
        let answers = |it: &StubMethod| {
            let answer = it.result.clone();
            Type::Array(answer.unwrap_or(Type::Primitive(Primitive::Boolean)).into())
        };
        let draft = |constructor: &Method| {
            let mut parameters = Vec::new();
            if !is_interface {
                let call = self.call(constructor, Some(&ty), None, &plain())?;
                parameters = call.parameters;
            }
            let constructor_parameters = parameters.len();
            parameters.extend(methods.iter().map(|it| (answers(it), None)));
            let stub = Stub {
                class: stub_class,
                constructor: constructor.id,
                constructor_parameters,
                methods: methods.clone(),
                is_functional,
            };
            Some(Draft {
                parameters,
                ..Draft::constant(Action::Stub(Box::new(stub)), ty.clone())
            })
        };
        let drafts = constructors.take(MAX_CONSTRUCTORS).filter_map(draft);
        Some(drafts.collect())
    }

    fn stub_method(&self, on: &Type, method: &Method) -> Option<StubMethod> {
        let mut signature = signature_on(self.generics, on, method)?;
        if !signature.type_parameters.is_empty() {
            // A generic method may be overridden by its erasure, as a member of this type.
            let bound = |it: &TypeParameter| {
                (
                    it.name.clone(),
                    it.bounds.first().cloned().unwrap_or_else(Type::object),
                )
            };
            let bounds = signature.type_parameters.iter().map(bound).collect();
            let erased = |ty: &Type| Type::parse(&generics::substitute(ty, &bounds).descriptor());
            signature.parameters = signature
                .parameters
                .iter()
                .map(erased)
                .collect::<Option<_>>()?;
            signature.result = signature.result.as_ref().and_then(erased);
        }
        let mut types = signature.parameters.iter().chain(&signature.result);
        let can_override = types.all(|ty| self.access.ty(ty) && !generics::is_wildcard(ty))
            && (method.flags.is_protected() || self.access.method(method));
        let declared = self.program.declared_exceptions(method.id);
        can_override.then_some(StubMethod {
            method: method.id,
            parameters: signature.parameters,
            result: signature.result,
            throws: match declared.iter().any(|it| it == "java/io/IOException") {
                true => "java/io/IOException",
                false => "java/lang/IllegalStateException",
            },
        })
    }

    fn define_stub(
        &self,
        class: ClassId,
        ty: &Type,
        object: ClassId,
        methods: &[StubMethod],
    ) -> ClassId {
        let loaded = self.program.class(class);
        // A class can ask what type arguments its subclass gave it, as type tokens do.
        let is_generic = !loaded.flags.is_interface() && !ty.arguments().is_empty();
        let variant = is_generic.then(|| crc32fast::hash(ty.signature().as_bytes()).to_string());
        let name = format!(
            "{}{}{}",
            loaded.name,
            program::STUB_SUFFIX,
            variant.unwrap_or_default()
        );
        let mut draft = match loaded.flags.is_interface() {
            true => ClassDraft::new(name.clone(), object, vec![class]),
            false => ClassDraft::new(name.clone(), class, Vec::new()),
        };
        if is_generic {
            draft.set_generic_superclass(ty);
        }
        for (position, stub) in methods.iter().enumerate() {
            let answers = FieldRef::new(&name, &format!("answers{position}"), "Ljava/lang/Object;");
            let given = FieldRef::new(&name, &format!("given{position}"), "I");
            for field in [&answers, &given] {
                draft.add_field(field.name.clone(), field.descriptor.clone());
            }
            let method = self.program.method(stub.method);
            let code = answering(method, answers, given, stub.throws);
            let method = MethodDraft::new(&method.name, &method.descriptor, Some(code));
            draft.methods.push(method);
        }
        self.program.define_once(&name, || draft)
    }
}

#[rustfmt::skip]
fn answering(method: &Method, answers: FieldRef, given: FieldRef, throws: &str) -> Code {
    const THIS: u16 = 0;
    let locals = method.arguments.iter().map(|kind| kind.width()).sum();
    let (array, next, index, result) = (locals, locals + 1, locals + 2, locals + 3);
    let test = |kind, relation| Comparison { kind, relation, on_nan: false };
    let (load, done, fail) = (9, 10, 11);
    let insns = vec![
        Insn::Move { dst: result, src: Operand::Const(0) },
        Insn::GetField { dst: array, object: THIS, field: Box::new(answers) },
        Insn::If { test: test(Kind::Reference, Relation::Eq), a: array, b: Operand::Const(0), target: done },
        Insn::ArrayLength { dst: result, array },
        Insn::If { test: test(Kind::Int, Relation::Eq), a: result, b: Operand::Const(0), target: fail },
        Insn::GetField { dst: index, object: THIS, field: Box::new(given.clone()) },
        Insn::Binary { op: BinaryOp::Add, sort: Sort::Int, dst: next, a: index, b: Operand::Const(1) },
        Insn::If { test: test(Kind::Int, Relation::Ge), a: next, b: Operand::Reg(result), target: load },
        Insn::PutField { object: THIS, value: next, field: Box::new(given) },
        Insn::ArrayLoad { element: None, dst: result, array, index },
        Insn::Return { value: Some(result) },
        Insn::New { dst: result, class: Box::new(ClassRef::new(throws)) },
        Insn::Move { dst: result + 1, src: Operand::Reg(result) },
        Insn::Invoke { kind: CallKind::Special, dst: result + 1, args: result + 1, method: Box::new(MethodRef::new(throws, "<init>", "()V")) },
        Insn::Throw { exception: result },
    ];
    Code { lines: vec![0; insns.len()], insns, handlers: Vec::new(), locals, registers: result + 2 }
}
