//! Gives the class under test, and the beans that a test makes, what a container would.

use itertools::Itertools;
use program::{ClassId, Field, Method, Program, Type, is_listed, simple_name};

use super::builder::Builder;
use super::members::{instance_methods, plain};
use super::wiring::{Collaborator, Way, Wiring, has_request, is_injectable};
use super::{Action, Role};

impl<'p> Builder<'p> {
    pub fn add_wiring(&mut self) -> Option<()> {
        let (program, subject) = (self.program, self.subject);
        (self.mockito.is_some() && self.can_construct(subject)).then_some(())?;
        let ty = self.instance_type(subject, None, &plain())?;
        let is_requested = |it: &Method| has_request(&program.method_annotation_types(it.id));
        let constructors = (program.methods_of(subject))
            .filter(|it| it.is_constructor() && self.access.method(it));
        let constructor = constructors.max_by_key(|it| (is_requested(it), it.arguments.len()))?;
        let made = self.call(constructor, Some(&ty), None, &plain());
        let mut wanted: Vec<_> = (made.filter(|it| !it.has_receiver)?.parameters.into_iter())
            .map(|(ty, name)| (Way::Constructor, ty, name))
            .collect();
        // A class among them is more likely a part of the object than a service that it uses.
        let is_service = |ty: &Type| {
            self.generics
                .class_of(ty)
                .map(|it| program.class(it))
                .is_some_and(|it| {
                    it.flags.is_abstract() || it.flags.is_interface() || is_managed(program, it.id)
                })
        };
        let is_managed = is_managed(program, subject) || is_requested(constructor);
        (is_managed || wanted.iter().all(|it| is_service(&it.1))).then_some(())?;
        for field in self.injectable_fields(subject) {
            let store = self.field_access(field, Some(&ty)).1?;
            let (of, name) = store.parameters.last()?.clone();
            wanted.push((Way::Field(field.id), of, name));
        }
        for setter in instance_methods(self.access, subject) {
            if setter.arguments.len() == 2 && is_requested(setter) && self.access.method(setter) {
                let call = self.call(setter, Some(&ty), None, &plain())?;
                let (of, name) = call.parameters.last()?.clone();
                wanted.push((Way::Setter(setter.id), of, name));
            }
        }
        let mut collaborators = Vec::new();
        for (way, of, name) in wanted {
            match self.mock_type(&of) {
                Some((ty, mock)) => collaborators.push(Collaborator {
                    name,
                    ty,
                    mock,
                    way,
                }),
                None if way == Way::Constructor => return None,
                None => {}
            }
        }
        let ty = self.intern(&ty).filter(|_| !collaborators.is_empty())?;
        self.add_typed(Action::Wired(None), Vec::new(), Some(ty));
        for (at, collaborator) in collaborators.iter().enumerate() {
            self.add_typed(Action::Wired(Some(at)), Vec::new(), Some(collaborator.ty));
        }
        self.wiring = Some(Wiring {
            ty,
            constructor: constructor.id,
            collaborators,
        });
        Some(())
    }

    /// Lets a test set the fields that a container would.
    pub fn add_injections(&mut self, ty: &Type, class: ClassId, distance: usize) {
        for field in self.injectable_fields(class) {
            let wired = self.wiring.iter().flat_map(|it| &it.collaborators);
            let is_wired =
                class == self.subject && wired.map(|it| it.way).contains(&Way::Field(field.id));
            if self.demand.fields.contains(&field.id)
                && !is_wired
                && let (_, Some(store)) = self.field_access(field, Some(ty))
            {
                self.add(store, Role::Support, distance);
            }
        }
    }

    fn injectable_fields(&self, class: ClassId) -> Vec<&'p Field> {
        let program = self.program;
        let fields = program.layout_of(class);
        (fields.filter(|it| is_injectable(program, it) && self.access.class(it.class)))
            .collect_vec()
    }
}

/// Whether a container makes the instances of a class.
fn is_managed(program: &Program, class: ClassId) -> bool {
    const STEREOTYPES: &str = "Component Service Repository Controller RestController Named \
        Configuration ControllerAdvice RestControllerAdvice Singleton Stateless Stateful \
        ApplicationScoped RequestScoped SessionScoped Dependent";
    let annotations = program.class(class).annotation_types();
    (annotations.iter()).any(|it| is_listed(STEREOTYPES, simple_name(it)))
}
