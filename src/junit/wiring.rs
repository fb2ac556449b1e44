//! The fields of a suite that hold the instance under test and the mocks of its collaborators.

use engine::catalog::Catalog;
use engine::catalog::access::Access;
use engine::catalog::wiring::{Collaborator, Way, Wiring};
use program::{Program, Type};

use super::naming::field_names;
use super::{Framework, injection, mocks};
use crate::java::{Annotation, Expr, Member, New, Statement, Variable};

/// What a suite's class gets for them.
#[derive(Default)]
pub struct Fields {
    pub annotation: Option<Annotation>,
    pub members: Vec<Member>,
    /// What runs before each test, unless Mockito fills the fields.
    pub set_up: Vec<Statement>,
    pub may_throw: bool,
    pub needs_helper: bool,
}

/// Mockito would make the instance before static state is saved, so `saves_state` rules it out.
pub fn fields(
    access: Access,
    catalog: &Catalog,
    framework: Framework,
    saves_state: bool,
) -> Fields {
    let (Some(wiring), Some(mockito)) = (&catalog.wiring, catalog.mockito) else {
        return Fields::default();
    };
    let (program, names) = (access.program, field_names(catalog));
    let runner =
        runner(framework).filter(|_| framework == Framework::Junit4 || mockito.has_extension);
    let has_annotations = runner.is_some();
    let injects = has_annotations && !saves_state && suits_inject_mocks(program, catalog, wiring);
    let mut fields = Fields {
        annotation: runner,
        ..Fields::default()
    };
    let annotated = |annotation: Option<&'static str>, ty: &Type, name: &str| Variable {
        annotations: Vec::from_iter(annotation.map(|it| Annotation(it, None))),
        ..Variable::new(ty.clone(), name, None).private()
    };
    for (collaborator, name) in wiring.collaborators.iter().zip(&names[1..]) {
        let ty = &catalog.ty(collaborator.ty).ty;
        match has_annotations {
            true => {
                fields
                    .members
                    .push(Member::Field(annotated(Some("org/mockito/Mock"), ty, name)))
            }
            false => fields.hold(
                Variable::new(ty.clone(), name, Some(mocks::new_mock(ty))),
                framework,
            ),
        }
    }
    let ty = &catalog.ty(wiring.ty).ty;
    let annotation = injects.then_some("org/mockito/InjectMocks");
    (fields.members).push(Member::Field(annotated(annotation, ty, &names[0])));
    if !injects {
        fields.wire_by_hand(access, wiring, ty, &names);
    }
    fields
}

fn runner(framework: Framework) -> Option<Annotation> {
    let (annotation, runner) = match framework {
        Framework::Junit5 => (
            "org/junit/jupiter/api/extension/ExtendWith",
            "org/mockito/junit/jupiter/MockitoExtension",
        ),
        Framework::Junit4 => (
            "org/junit/runner/RunWith",
            "org/mockito/junit/MockitoJUnitRunner",
        ),
        Framework::Testng => return None,
    };
    Some(Annotation(
        annotation,
        Some(Expr::class_named(runner).field("class")),
    ))
}

impl Fields {
    /// Adds a field whose value is made anew for each test. TestNG runs all tests on one instance.
    pub fn hold(&mut self, mut field: Variable, framework: Framework) {
        field.modifiers = &["private", "final"];
        if let Some(value) = field.value.take_if(|_| framework == Framework::Testng) {
            self.set_up
                .push(Expr::name(&field.name).assign(value).statement());
        }
        if field.value.is_none() {
            field = field.private();
        }
        self.members.push(Member::Field(field));
    }

    fn wire_by_hand(&mut self, access: Access, wiring: &Wiring, ty: &Type, names: &[String]) {
        let (program, instance) = (access.program, Expr::name(&names[0]));
        let ways = || {
            (wiring.collaborators.iter().map(|it| it.way)).zip(names[1..].iter().map(Expr::name))
        };
        let passed = ways().filter(|it| it.0 == Way::Constructor).map(|it| it.1);
        let new = New {
            has_diamond: !ty.arguments().is_empty(),
            ..New::of(
                Type::class(ty.class_name().unwrap_or_default()),
                passed.collect(),
            )
        };
        self.set_up
            .push(instance.clone().assign(new.into()).statement());
        self.may_throw = !program.declared_exceptions(wiring.constructor).is_empty();
        for (way, mock) in ways() {
            let statement = match way {
                Way::Constructor => continue,
                Way::Field(field) => match program.field(field) {
                    field if access.field(field) => {
                        instance.clone().field(&field.name).assign(mock)
                    }
                    field => {
                        self.needs_helper |= injection::needs_helper(access, field);
                        injection::set_field(program, instance.clone(), field, mock)
                    }
                },
                Way::Setter(setter) => {
                    self.may_throw |= !program.declared_exceptions(setter).is_empty();
                    instance.clone().call(&program.method(setter).name, [mock])
                }
            };
            self.set_up.push(statement.statement());
        }
        self.may_throw |= self.needs_helper;
    }
}

/// Mockito calls the biggest constructor, and only if that takes nothing does it fill fields: any
/// that a mock fits. Each mock must so have just one place.
fn suits_inject_mocks(program: &Program, catalog: &Catalog, wiring: &Wiring) -> bool {
    let (constructor, all) = (program.method(wiring.constructor), &wiring.collaborators);
    let is_rival = |it: &program::Method| {
        it.is_constructor()
            && it.id != constructor.id
            && it.arguments.len() >= constructor.arguments.len()
    };
    let parameters = constructor
        .erased()
        .parameters
        .into_iter()
        .map(|ty| (Way::Constructor, ty));
    let fields = (program.layout_of(catalog.subject))
        .filter(|it| !it.flags.is_final() && constructor.arguments.len() == 1)
        .map(|it| (Way::Field(it.id), it.erased_type()));
    let places: Vec<(Way, Type)> = parameters.chain(fields).collect();
    let has_one_place = |collaborator: &Collaborator| {
        let takes = |ty: &Type| {
            program
                .load_type(ty)
                .is_ok_and(|it| program.is_subtype(collaborator.mock, it))
        };
        places
            .iter()
            .filter(|it| takes(&it.1))
            .map(|it| it.0)
            .eq([collaborator.way])
    };
    // Mockito would call a field's setter instead.
    let has_setter = |collaborator: &Collaborator| {
        let Way::Field(field) = collaborator.way else {
            return false;
        };
        let setter = format!("set{}", program.field(field).name);
        let mut methods =
            (program.supertypes(catalog.subject)).flat_map(|it| program.methods_of(it.id));
        methods.any(|it| it.name.eq_ignore_ascii_case(&setter))
    };
    !program.methods_of(catalog.subject).any(is_rival)
        && all.iter().all(|it| has_one_place(it) && !has_setter(it))
}
