//! For each field that the code under test reads, the calls by which a test can fill it.

use itertools::Itertools;
use program::{ClassId, FieldId, Method, MethodId, Program, Type};
use rustc_hash::FxHashMap;

use super::builder::Builder;
use super::members::{instance_methods, plain};
use super::wiring::{filled_by, has_request};
use super::{Action, InvokableId, Invokables, Role};

const MAX_SETTERS: usize = 40;

pub type Suppliers = FxHashMap<FieldId, Vec<InvokableId>>;

impl Builder<'_> {
    /// The setters of a bean that matter, however far from the class under test it is.
    pub fn add_setters(&mut self, ty: &Type, class: ClassId, distance: usize) {
        let program = self.program;
        let is_demanded = |method: &&Method| {
            program.class(method.class).is_on_class_path()
                && self.access.method(method)
                && filled_by(program, method)
                    .iter()
                    .any(|it| self.demand.fields.contains(it))
        };
        let setters = instance_methods(self.access, class)
            .into_iter()
            .filter(is_demanded);
        let calls = setters.filter_map(|it| self.call(it, Some(ty), None, &plain()));
        let is_read = |id| self.demand.fields.contains(&id);
        let fields =
            (program.layout_of(class)).filter(|it| self.access.is_offered(it) && is_read(it.id));
        let stores = fields.filter_map(|it| self.field_access(it, Some(ty)).1);
        for draft in calls.chain(stores).take(MAX_SETTERS).collect_vec() {
            self.add_demanded(draft, distance);
        }
    }
}

/// The class under test has the data-flow graphs for its own setters. They count only if they take
/// a collaborator, or if a container calls them.
pub fn of(
    program: &Program,
    nest: &[ClassId],
    invokables: &Invokables,
    has_mocks: bool,
) -> Suppliers {
    let mut suppliers = Suppliers::default();
    let counts = |role, method: MethodId| {
        has_mocks
            || (role == Role::Support && !nest.contains(&program.method(method).class))
            || has_request(&program.method_annotation_types(method))
    };
    for (id, invokable) in invokables.iter_enumerated() {
        let fields = match invokable.action {
            _ if !invokable.has_receiver || !invokable.is_callable() => continue,
            Action::Call { method, .. } if counts(invokable.role, method) => {
                filled_by(program, program.method(method))
            }
            Action::Store(field) if invokable.role == Role::Support || has_mocks => vec![field],
            Action::Stubbing(it) => Vec::from_iter(
                program
                    .mock_fields(program.method(it.method))
                    .map(|it| it[0].id),
            ),
            _ => continue,
        };
        for field in fields {
            suppliers.entry(field).or_default().push(id);
        }
    }
    suppliers
}
