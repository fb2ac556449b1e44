//! Everything that a test of one class can do, with every type variable already chosen.
//!
//! A sequence of these invokables that passes each result only where [`Catalog::fits`] allows is
//! well typed Java, so the search never thinks about generics.

pub mod access;
mod builder;
mod class_literals;
mod codes;
mod demand;
pub mod effects;
mod environment;
pub mod examples;
mod file_steps;
pub mod files;
mod flows;
mod gateways;
mod injection;
mod jdk_values;
mod members;
mod mockito;
mod mocks;
mod observers;
mod producers;
mod recipes;
mod scopes;
pub mod serialization;
pub mod setups;
mod stubs;
mod suppliers;
mod targets;
mod threads;
pub mod wiring;

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use index_vec::IndexVec;
use program::{ClassId, FieldId, MethodId, Program, Type};
use seqgen::Graphs;
pub use seqgen::{InvokableId, TypeId};
use solver::Primitive;

use access::Access;
pub use members::signature_on;
pub use mockito::Mockito;
pub use mocks::{Reply, Stubbing, is_cursor, mocked_parameters};
pub use observers::{EntryKey, FileProbe, Observer, Probe, is_bare_hash};
pub use stubs::{Stub, StubMethod};
pub(crate) use threads::closers;
use wiring::Wiring;

type Invokables = IndexVec<InvokableId, Invokable>;
type Types = IndexVec<TypeId, TypeInfo>;

pub struct Catalog {
    pub subject: ClassId,
    /// The class under test with its nested classes.
    pub nest: Vec<ClassId>,
    pub invokables: Invokables,
    pub types: Types,
    pub graphs: Graphs,
    /// If not, the analysis left far classes out, and the graphs may lack an edge.
    pub has_all_flows: bool,
    /// For each method of the nest, the invokables that may write what it reads.
    pub definers: rustc_hash::FxHashMap<MethodId, Vec<InvokableId>>,
    /// For a field of a bean or of a mock, the invokables that fill it.
    pub suppliers: suppliers::Suppliers,
    pub mockito: Option<Mockito>,
    /// Whether its tests compare two versions, and so look at more than a suite would assert.
    pub is_comparing: bool,
    pub wiring: Option<Wiring>,
    pub files: files::Files,
    pub seams: sjvm::Seams,
    /// The static methods that ask the environment or set a context, which a test had better fix.
    pub accessors: rustc_hash::FxHashSet<MethodId>,
    /// The methods of mocks that have a result, but are called for their effect.
    commands: rustc_hash::FxHashSet<MethodId>,
    observers: Mutex<rustc_hash::FxHashMap<Type, Arc<[Observer]>>>,
    codes: OnceLock<codes::Codes>,
}

/// What tests may use besides the class path's own classes.
#[derive(Clone, Copy, Default)]
pub struct Aids<'a> {
    /// The user's factories.
    pub setups: &'a [MethodId],
    pub mockito: Option<Mockito>,
    /// Whether each test may have a temporary folder.
    pub has_folder: bool,
    /// The version that the same tests will run on too.
    pub other_version: Option<&'a Program>,
}

#[derive(Clone, Debug)]
pub struct Invokable {
    pub action: Action,
    pub role: Role,
    /// The receiver or enclosing instance comes first. An array has one, for all its elements.
    pub parameters: Vec<Parameter>,
    pub has_receiver: bool,
    pub result: Option<TypeId>,
    /// The arguments for a generic method's own type parameters.
    pub type_arguments: Vec<Type>,
    /// How many levels of other invokables its arguments need at least, plus one.
    pub cost: u8,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    /// A method or constructor. A static one is named through `owner`.
    Call {
        method: MethodId,
        owner: ClassId,
    },
    Load(FieldId),
    Store(FieldId),
    NewArray,
    /// Sets the interrupt flag of the test's own thread.
    Interrupt,
    /// Serialises an object and reads it back, which runs this hook among others.
    RoundTrip(MethodId),
    ClassLiteral(ClassId),
    Stub(Box<Stub>),
    /// With the class that is made up for it.
    Mock(ClassId),
    Stubbing(Stubbing),
    /// Ends the scopes of mocked constructions. What was made in them stays a mock.
    LeaveScopes,
    /// A field of the suite: the instance under test, or else one of its collaborators.
    Wired(Option<usize>),
    File(files::FileStep),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// Runs code of the class under test.
    Target,
    /// Works on the class under test, or on what it hands out, and is not itself under test.
    Driver,
    /// Builds an argument.
    Support,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub ty: TypeId,
    pub name: Option<String>,
    /// Subtypes that the code tests for.
    pub hints: Vec<TypeId>,
    /// Texts in the format that it must have.
    pub examples: examples::Examples,
}

impl Parameter {
    fn of(ty: TypeId) -> Self {
        Self {
            ty,
            name: None,
            hints: Vec::new(),
            examples: Default::default(),
        }
    }
}

/// A value that a test writes in place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Literal {
    Number(Primitive),
    Boxed(Primitive),
    Text,
}

#[derive(Clone, Debug)]
pub struct TypeInfo {
    pub ty: Type,
    pub class: ClassId,
    /// The literals that fit, the plainest first.
    pub literals: Vec<Literal>,
    /// Whether only literals fit: a primitive, a box or a string.
    pub is_value: bool,
    /// If only mocks have this type, their class. They fit where the plain type does.
    pub mock: Option<ClassId>,
    /// Whether it is the scope of a static mock, or of mocked constructions. That fits nowhere.
    pub is_scope: bool,
    /// The invokables that make one, the cheapest first.
    pub producers: Vec<InvokableId>,
    /// The invokables that take one as receiver.
    pub methods: Vec<InvokableId>,
    /// If it is a mock's, the calls that a test could verify.
    pub calls: Vec<Observer>,
    /// By type, whether a result of this type may be passed as that one.
    fits: IndexVec<TypeId, bool>,
}

impl TypeInfo {
    /// The class whose new objects are mocks, if this is such a scope.
    pub fn constructed(&self) -> Option<&Type> {
        (self.ty.arguments().first())
            .filter(|_| self.is_scope && self.ty.is_class(mockito::CONSTRUCTIONS))
    }
}

/// The cost of an invokable that no sequence can call.
const UNREACHABLE: u8 = u8::MAX;

impl Catalog {
    /// `methods` names the methods under test. Empty means all.
    pub fn build(program: &Program, subject: ClassId, methods: &[String]) -> Self {
        Self::with_aids(program, subject, methods, Aids::default())
    }

    pub fn with_aids(program: &Program, subject: ClassId, methods: &[String], aids: Aids) -> Self {
        let mut builder = builder::Builder::new(program, subject, methods, aids);
        builder.add_targets(aids.setups);
        builder.add_wiring();
        builder.add_scopes();
        builder.add_path_texts();
        builder.add_interrupt();
        builder.add_producers();
        builder.finish()
    }

    #[inline]
    pub fn invokable(&self, id: InvokableId) -> &Invokable {
        &self.invokables[id]
    }

    #[inline]
    pub fn ty(&self, id: TypeId) -> &TypeInfo {
        &self.types[id]
    }

    #[inline]
    pub fn fits(&self, result: TypeId, parameter: TypeId) -> bool {
        self.ty(result).fits[parameter]
    }

    /// Whether a mock's method is called for its effect.
    pub fn is_command(&self, program: &Program, method: MethodId) -> bool {
        self.commands.contains(&method) || program.method(method).descriptor.ends_with(")V")
    }

    /// The getters and fields through which a test can look at a value of a type.
    pub fn observers(&self, access: Access, ty: &Type) -> Arc<[Observer]> {
        let mut known = self
            .observers
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let find = || match builder::is_value(ty) {
            true => Arc::default(),
            false => observers::of_type(access, ty).into(),
        };
        known.entry(ty.clone()).or_insert_with(find).clone()
    }

    pub fn codes(&self, access: Access) -> &codes::Codes {
        self.codes
            .get_or_init(|| codes::Codes::of(access, &self.nest))
    }

    /// The invokable that makes an array of this type from its elements.
    pub fn array_maker(&self, ty: TypeId) -> Option<InvokableId> {
        let mut producers = self.ty(ty).producers.iter().copied();
        producers.find(|&it| self.invokable(it).action == Action::NewArray)
    }

    /// The class of the mock that an invokable gives.
    #[inline]
    pub fn mock_of(&self, id: InvokableId) -> Option<ClassId> {
        self.ty(self.invokable(id).result?).mock
    }

    /// The invokable that makes a new mock of just this type.
    pub fn mock_for(&self, ty: TypeId) -> Option<InvokableId> {
        let producers = self.ty(ty).producers.iter().copied();
        let mut cheapest = producers.take_while(|&it| self.invokable(it).cost == 1);
        cheapest.find(|&it| {
            let Invokable { action, result, .. } = self.invokable(it);
            matches!(action, Action::Mock(_))
                && result.is_some_and(|it| self.ty(it).class == self.ty(ty).class)
        })
    }

    /// The invokable that opens the scope of a mock's class.
    pub fn scope_of(&self, mock: ClassId) -> Option<InvokableId> {
        self.invokables.position(|it| {
            it.action == Action::Mock(mock) && it.result.is_some_and(|it| self.ty(it).is_scope)
        })
    }

    /// The invokable that does this.
    pub fn find(&self, action: &Action) -> Option<InvokableId> {
        self.invokables.position(|it| it.action == *action)
    }

    /// The invokables under test that some sequence can call.
    pub fn targets(&self) -> impl Iterator<Item = InvokableId> {
        let is_target = |it: &Invokable| it.role == Role::Target && it.is_callable();
        (self.invokables.indices()).filter(move |&id| is_target(self.invokable(id)))
    }
}

impl Invokable {
    /// The parameter that takes the argument at a position.
    #[inline]
    pub fn parameter(&self, position: usize) -> &Parameter {
        let is_element = self.action == Action::NewArray;
        &self.parameters[if is_element { 0 } else { position }]
    }

    pub fn receiver(&self) -> Option<TypeId> {
        self.has_receiver.then(|| self.parameters[0].ty)
    }

    pub fn parameters_after_receiver(&self) -> &[Parameter] {
        &self.parameters[self.has_receiver.into()..]
    }

    pub fn is_stub(&self) -> bool {
        matches!(self.action, Action::Stub(_))
    }

    /// The method of a stub whose answers are the argument at a position.
    pub fn answerer(&self, position: usize) -> Option<&StubMethod> {
        match &self.action {
            Action::Stub(stub) => {
                (stub.methods).get(position.checked_sub(stub.constructor_parameters)?)
            }
            _ => None,
        }
    }

    pub fn file(&self) -> Option<files::FileStep> {
        match self.action {
            Action::File(step) => Some(step),
            _ => None,
        }
    }

    pub fn stubbing(&self) -> Option<Stubbing> {
        match self.action {
            Action::Stubbing(stubbing) => Some(stubbing),
            _ => None,
        }
    }

    /// Whether the argument at a position says which calls a stubbing answers.
    #[inline]
    pub fn is_key(&self, position: usize) -> bool {
        self.stubbing().is_some() && (1..self.parameters.len() - 1).contains(&position)
    }

    /// Whether the argument at a position is an array that source has only as a list of answers.
    #[inline]
    pub fn lists_answers(&self, position: usize) -> bool {
        let is_sequence = self
            .stubbing()
            .is_some_and(|it| it.reply == Reply::Sequence);
        self.answerer(position).is_some() || (is_sequence && position + 1 == self.parameters.len())
    }

    pub fn method(&self) -> Option<MethodId> {
        match self.action {
            Action::Call { method, .. } => Some(method),
            _ => None,
        }
    }

    /// The method that it calls, or the hooks that it sets off.
    pub fn methods_run(&self, program: &Program) -> Vec<MethodId> {
        let Action::RoundTrip(hook) = self.action else {
            return Vec::from_iter(self.method());
        };
        let all = program.methods_of(program.method(hook).class);
        Vec::from_iter(all.filter(|it| serialization::is_hook(it)).map(|it| it.id))
    }

    pub fn is_callable(&self) -> bool {
        self.cost != UNREACHABLE
    }
}
