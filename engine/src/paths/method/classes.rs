//! Which classes the object behind an input may have.

use itertools::Itertools;
use program::{CallKind, Class, ClassId, Insn, MethodId, Program, Shape};
use sjvm::Question;

use crate::paths::statics::called_from;

/// The heaps that an exploration speaks of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Heaps {
    /// Of the classes on the class path.
    OnClassPath,
    /// Of those that lie beside the method or beside a declared type. That is cheap, and proves nothing.
    Nearby,
    /// With stubs, and mocks if there are any. The receiver is an object that the class path has.
    OfTests { has_mocks: bool },
    /// With any subclass, and objects whose constructor has not run yet.
    OfAnyCode { has_mocks: bool },
}

/// The classes that are tried for a declared type.
pub struct Fit {
    pub declared: ClassId,
    /// The first stands for all that a path does not tell from it.
    pub classes: Vec<ClassId>,
    /// Whether no object has another class.
    pub(super) is_closed: bool,
    /// The type is a library's, so a new object only stands for its others.
    pub is_foreign: bool,
    is_receiver: bool,
}

impl Heaps {
    pub(super) fn is_proof(self) -> bool {
        matches!(self, Self::OfTests { .. } | Self::OfAnyCode { .. })
    }

    /// A proof may not, since an unchecked cast gets round them.
    pub(super) fn heeds_type_arguments(self) -> bool {
        self == Self::OnClassPath
    }

    /// Whether an object has what its constructors give it for good. A mock has not.
    pub(super) fn trusts_constructors(self, of_receiver: bool) -> bool {
        match self {
            Self::OnClassPath | Self::Nearby => true,
            Self::OfTests { .. } => of_receiver,
            Self::OfAnyCode { .. } => false,
        }
    }

    /// The class and the subtypes that are tried.
    fn family(self, program: &Program, class: ClassId, method: MethodId) -> Vec<&Class> {
        let subtypes = match self {
            _ if program.class(class).flags.is_final() => Vec::new(),
            Self::OnClassPath => program.all_subtypes(class),
            Self::Nearby => program.subtypes(class, program.method(method).class),
            Self::OfTests { .. } | Self::OfAnyCode { .. } => Vec::new(),
        };
        Vec::from_iter(
            [class]
                .into_iter()
                .chain(subtypes)
                .map(|it| program.class(it)),
        )
    }

    /// Whether an object of a class that is not tried would give a path the same answer. A proof
    /// also needs to have read the code that a call runs.
    pub(super) fn is_settled(self, program: &Program, fit: &Fit, question: Question) -> bool {
        let is_class = |it: &Class| it.shape == Shape::Instance && !it.flags.is_interface();
        let may_be_mock = !fit.is_receiver
            && matches!(self, Self::OfTests { has_mocks } | Self::OfAnyCode { has_mocks } if has_mocks);
        match question {
            _ if fit.is_closed && !self.is_proof() => true,
            Question::IsA(class) => {
                let are_classes = [class, fit.declared]
                    .iter()
                    .all(|&it| is_class(program.class(it)));
                fit.is_closed
                    || program.is_subtype(fit.declared, class)
                    || (are_classes && !program.is_subtype(class, fit.declared))
            }
            Question::Selects(method) => {
                program.declaring_class(method).is_on_class_path()
                    && program.select(fit.declared, method) == method
                    && (fit.is_closed || program.method(method).flags.is_final())
                    && !may_be_mock
            }
            Question::Class => false,
        }
    }
}

impl Fit {
    /// For an input of a method whose type is an array, or lies on the class path.
    pub(super) fn new(
        program: &Program,
        heaps: Heaps,
        method: MethodId,
        declared: ClassId,
    ) -> Self {
        let mut fit = Self {
            declared,
            classes: vec![declared],
            is_closed: is_only_class(program, heaps, method, declared),
            is_foreign: false,
            is_receiver: false,
        };
        if fit.element(program).is_none() && !heaps.is_proof() {
            let family = heaps.family(program, declared, method);
            let is_tried = |it: &Class| is_tried(it) || (it.id == declared && is_concrete(it));
            fit.classes = Vec::from_iter(family.iter().filter(|it| is_tried(it)).map(|it| it.id));
            fit.is_closed = family
                .iter()
                .all(|it| is_tried(it) || has_no_own_objects(it));
        }
        fit
    }

    /// For a library's type: the class that stands in for it, and those that the code looks for.
    pub(super) fn foreign(
        program: &Program,
        heaps: Heaps,
        method: MethodId,
        declared: ClassId,
        stand_in: Option<ClassId>,
    ) -> Self {
        let tested = tested_classes(program, method).filter(|&it| program.is_subtype(it, declared));
        let families = tested.flat_map(|it| heaps.family(program, it, method));
        let own = families.filter(|it| is_tried(it)).map(|it| it.id);
        Self {
            declared,
            classes: stand_in.into_iter().chain(own).unique().collect(),
            is_closed: false,
            is_foreign: true,
            is_receiver: false,
        }
    }

    /// For the objects on which a method can run.
    pub(super) fn of_receiver(program: &Program, heaps: Heaps, method: MethodId) -> Self {
        let class = program.method(method).class;
        let mut fit = Self::new(program, heaps, method, class);
        fit.is_receiver = true;
        if matches!(heaps, Heaps::OfTests { .. }) {
            fit.is_closed =
                is_concrete(program.class(class)) && program.subtypes(class, class).is_empty();
        }
        // An override reaches it through `super`.
        (fit.classes).retain(|&it| {
            let below = program
                .supertypes(it)
                .filter(|it| it.id != class && program.is_subtype(it.id, class));
            program.select(it, method) == method
                || below
                    .flat_map(|it| &it.methods)
                    .any(|&it| calls_super(program, it, method))
        });
        fit
    }

    /// The type of the elements, for an array.
    pub fn element(&self, program: &Program) -> Option<ClassId> {
        match program.class(self.declared).shape {
            Shape::Array(element) => Some(element),
            Shape::Instance | Shape::Primitive(_) => None,
        }
    }
}

/// What tells two classes apart for a question.
pub(super) fn answers_alike(program: &Program, question: Question, a: ClassId, b: ClassId) -> bool {
    match question {
        Question::IsA(class) => program.is_subtype(a, class) == program.is_subtype(b, class),
        Question::Selects(method) => program.select(a, method) == program.select(b, method),
        Question::Class => a == b,
    }
}

fn is_only_class(program: &Program, heaps: Heaps, method: MethodId, class: ClassId) -> bool {
    let loaded = program.class(class);
    match loaded.shape {
        Shape::Array(element) => is_only_class(program, heaps, method, element),
        Shape::Primitive(_) => true,
        Shape::Instance => {
            let is_searched = !heaps.is_proof() && loaded.is_on_class_path() && is_concrete(loaded);
            loaded.flags.is_final()
                || (is_searched && heaps.family(program, class, method).len() == 1)
        }
    }
}

fn is_concrete(class: &Class) -> bool {
    !class.flags.is_abstract() && !class.flags.is_interface() && !class.flags.is_enum()
}

/// A condition has to name it.
fn is_tried(class: &Class) -> bool {
    is_concrete(class) && class.attributes.enclosing.is_none()
}

/// An interface has lambdas and proxies, unless it is sealed.
fn has_no_own_objects(class: &Class) -> bool {
    match class.flags.is_interface() {
        true => !class.attributes.permitted_subclasses.is_empty(),
        false => class.flags.is_abstract() && !class.flags.is_enum(),
    }
}

fn calls_super(program: &Program, caller: MethodId, method: MethodId) -> bool {
    program.insns(caller).iter().any(|insn| {
        matches!(insn, Insn::Invoke { kind: CallKind::Special, method: it, .. }
            if program.resolve_method(it).is_ok_and(|it| it == method))
    })
}

/// Those on the class path that a call may test an object for.
fn tested_classes(program: &Program, method: MethodId) -> impl Iterator<Item = ClassId> {
    let insns = called_from(program, method)
        .into_iter()
        .flat_map(|it| program.insns(it));
    let tested = insns.filter_map(|insn| match insn {
        Insn::InstanceOf { class, .. } | Insn::CheckCast { class, .. } => {
            program.resolve_class(class).ok()
        }
        _ => None,
    });
    tested
        .filter(|&it| program.class(it).is_on_class_path())
        .unique()
}
