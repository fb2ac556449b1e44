//! What a container would inject into an object, and the instance under test with mocks for that.

use itertools::Itertools;
use program::{ClassId, Field, FieldId, Insn, Method, MethodId, Program, is_listed, simple_name};

use super::TypeId;

/// On a field or a method, these ask for it to be set or called.
const REQUESTS: &str = "Autowired Inject Resource Value EJB PersistenceContext PersistenceUnit \
    ConfigProperty Context Reference Required Requirement FXML PostConstruct Activate";
const GENERATED_IDS: &str = "GeneratedValue UuidGenerator";
/// A setter may check its argument, or tell a listener.
const LONGEST_SETTER: usize = 40;

pub fn has_request(annotations: &[String]) -> bool {
    (annotations.iter()).any(|it| is_listed(REQUESTS, simple_name(it)))
}

/// It sets private fields, and calls private methods.
pub const SPRINGS_HELPER: &str = "org/springframework/test/util/ReflectionTestUtils";

pub fn has_springs_helper(program: &Program) -> bool {
    program.load(SPRINGS_HELPER).is_ok()
}

/// Whether a test may call a private method, as a container does once it has set the fields.
pub fn is_private_set_up(program: &Program, method: &Method) -> bool {
    let is_callback = |name: &String| simple_name(name) == "PostConstruct";
    method.flags.is_private()
        && method.takes_receiver()
        && method.descriptor == "()V"
        && (program.method_annotation_types(method.id).iter()).any(is_callback)
        && has_springs_helper(program)
}

/// Whether a test may set a field whatever its access, as a framework does.
pub fn is_injectable(program: &Program, field: &Field) -> bool {
    let is_open = !field.flags.is_final() && !field.flags.is_static();
    is_open && program.class(field.class).is_on_class_path() && {
        let annotations = program.field_annotation_types(field);
        let is_id = |name: &String| is_listed(GENERATED_IDS, simple_name(name));
        has_request(&annotations) || annotations.iter().any(is_id)
    }
}

/// The fields of its receiver that a short method sets or adds to.
pub fn filled_by(program: &Program, method: &Method) -> Vec<FieldId> {
    let insns = program.insns(method.id);
    let is_set_up = || has_request(&program.method_annotation_types(method.id));
    let is_setter = matches!(method.arguments.len(), 2 | 3) && insns.len() <= LONGEST_SETTER;
    if !method.takes_receiver() || !(is_setter || is_set_up()) {
        return Vec::new();
    }
    let is_adder = program::starts_with_any("add put register", &method.name);
    let fields = insns.iter().filter_map(|insn| match insn {
        Insn::PutField { field, .. } => program.resolve_field(field).ok(),
        Insn::GetField { field, .. } if is_adder => program.resolve_field(field).ok(),
        _ => None,
    });
    let is_own = |it: &FieldId| program.is_subtype(method.class, program.field(*it).class);
    fields.filter(is_own).unique().collect()
}

/// The fields of a suite: a mock for each collaborator, and an instance under test that has them.
pub struct Wiring {
    pub ty: TypeId,
    pub constructor: MethodId,
    /// Those of the constructor come first.
    pub collaborators: Vec<Collaborator>,
}

pub struct Collaborator {
    /// What the source calls it.
    pub name: Option<String>,
    pub ty: TypeId,
    pub mock: ClassId,
    pub way: Way,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Way {
    Constructor,
    Field(FieldId),
    Setter(MethodId),
}
