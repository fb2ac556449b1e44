//! What a container would inject into an object, and the instance under test with mocks for that.

use program::{ClassId, Field, FieldId, MethodId, Program, is_listed, simple_name};

use super::TypeId;

/// On a field or a method, these ask for it to be set or called.
const REQUESTS: &str = "Autowired Inject Resource Value EJB PersistenceContext PersistenceUnit \
    ConfigProperty Context Reference Required Requirement FXML PostConstruct Activate";
const GENERATED_IDS: &str = "GeneratedValue UuidGenerator";

pub fn has_request(annotations: &[String]) -> bool {
    (annotations.iter()).any(|it| is_listed(REQUESTS, simple_name(it)))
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
