//! Calls, and what they show, by name. Ids hold for one program, and names for any version of it.

use index_vec::IndexVec;
use indexmap::IndexMap;
use program::{FieldId, MethodId, Program, Type};
use rustc_hash::FxHashMap;

use super::Subject;
use super::case::{Case, Step};
use super::observe::{self, Expected, View};
use super::runner::Runner;
use crate::catalog::{Action, Catalog, InvokableId, Observer, Probe};

/// For each call of one version, the same of another.
pub struct Translation(IndexVec<InvokableId, Option<InvokableId>>);

#[derive(PartialEq, Eq, Hash)]
struct CallName {
    /// As in `shop/Cart.add(I)V`.
    member: String,
    /// Its result and parameters, which tell the instances of a generic member apart, and whether
    /// each is a mock's.
    types: Vec<(Type, bool)>,
}

/// A step, and what follows its result in Java: nothing, `.size()` or `.count`.
pub type ViewName = (usize, String);

/// The views that have a value.
pub struct Observations(pub IndexMap<ViewName, Observation>);

pub struct Observation {
    pub view: View,
    pub value: Expected,
    pub by_name: Expected<String, String>,
}

impl Translation {
    pub fn new(from: &Subject, to: &Subject) -> Self {
        let calls = to.catalog.invokables.indices();
        let known = FxHashMap::from_iter(calls.map(|id| (CallName::of(to, id), id)));
        let calls = from.catalog.invokables.indices();
        Self(
            calls
                .map(|id| known.get(&CallName::of(from, id)).copied())
                .collect(),
        )
    }

    /// `None` if a test of the other version cannot make some call.
    pub fn of(&self, case: &Case) -> Option<Case> {
        let step = |Step { call, args }: &Step| {
            let (call, args) = (self.0[*call]?, args.clone());
            Some(Step { call, args })
        };
        let steps = case.steps.iter().map(step).collect::<Option<_>>()?;
        Some(Case { steps })
    }
}

impl CallName {
    fn of(subject: &Subject, call: InvokableId) -> Self {
        let (program, catalog) = (subject.program, &subject.catalog);
        let invokable = catalog.invokable(call);
        let spell = |id: MethodId| {
            let method = program.method(id);
            format!("{}{}", method.name, method.descriptor)
        };
        let member = match &invokable.action {
            // The type of the receiver says whose method it is, wherever that is declared.
            Action::Call { method, .. } if invokable.has_receiver => spell(*method),
            Action::Call { method, owner } => {
                format!("{}.{}", program.class(*owner).name, spell(*method))
            }
            Action::Load(field) => field_name(program, *field),
            Action::Store(field) => field_name(program, *field) + "=",
            Action::NewArray => "[]".into(),
            Action::Interrupt => "interrupt".into(),
            Action::RoundTrip(_) => "reserialize".into(),
            Action::ClassLiteral(class) => format!("{}.class", program.class(*class).name),
            Action::Stub(stub) => stub.methods.iter().map(|it| spell(it.method)).collect(),
            Action::LeaveScopes => "leave".into(),
            Action::Mock(_) => "mock".into(),
            Action::Stubbing(it) => format!("{} {:?}", spell(it.method), it.reply),
            Action::Wired(collaborator) => format!("wired {}", name_of(catalog, *collaborator)),
            Action::File(it) => format!("file {:?}", it.kind),
        };
        let parameters = invokable.parameters.iter().map(|it| it.ty);
        let types = invokable.result.into_iter().chain(parameters);
        let types = types.map(|it| (catalog.ty(it).ty.clone(), catalog.ty(it).mock.is_some()));
        Self {
            member,
            types: types.collect(),
        }
    }
}

impl Observations {
    /// Runs a case. `None` if it has no last call, or does not get to the end of that.
    pub fn of(runner: &mut Runner, case: &Case) -> Option<Self> {
        case.steps.last()?;
        let views = observe::views(runner, case);
        let (_, seen) = observe::look_after(runner, case, &views, u64::MAX)?;
        Some(Self::named(runner.vm.program, runner.catalog, views, seen))
    }

    pub fn named(
        program: &Program,
        catalog: &Catalog,
        views: Vec<View>,
        values: Vec<Option<Expected>>,
    ) -> Self {
        let spell = |it: &Observer| match it.probe {
            Probe::Field(_) => format!(".{}", it.name),
            Probe::Method(_) => format!(".{}()", it.name),
            Probe::Calls(collaborator, method) => {
                let descriptor = &program.method(method).descriptor;
                format!(
                    " {} {}{descriptor}",
                    name_of(catalog, collaborator),
                    it.name
                )
            }
            Probe::Cast(class) => format!(" as {}", program.class(class).name),
            Probe::Entry(_) => format!("[{}]", it.name),
            probe @ Probe::Argument(_) => format!(" {probe:?}"),
            probe => format!(" {probe:?} {}", it.name),
        };
        let (field, class) = (
            |it| field_name(program, it),
            |it| program.class(it).name.clone(),
        );
        let named = views.into_iter().zip(values).filter_map(|(view, value)| {
            let (name, value) = ((view.step, view.via.iter().map(spell).collect()), value?);
            let by_name = value.clone().renamed(&field, &class);
            Some((
                name,
                Observation {
                    view,
                    value,
                    by_name,
                },
            ))
        });
        Self(named.collect())
    }
}

/// A collaborator's type and its place among those of that type outlast a new name or order.
fn name_of(catalog: &Catalog, collaborator: Option<usize>) -> String {
    let Some((wiring, at)) = catalog.wiring.as_ref().zip(collaborator) else {
        return String::new();
    };
    let ty = wiring.collaborators[at].ty;
    let place = wiring.collaborators[..at]
        .iter()
        .filter(|it| it.ty == ty)
        .count();
    format!("{} {place}", catalog.ty(ty).ty.descriptor())
}

fn field_name(program: &Program, field: FieldId) -> String {
    let field = program.field(field);
    format!("{}.{}", program.class(field.class).name, field.name)
}
