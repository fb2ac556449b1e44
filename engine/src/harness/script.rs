//! A case, and what it shows, by name. Ids hold for one program, and names for any version of it.

use indexmap::IndexMap;
use program::{FieldId, MethodId, Program, Type};

use super::Subject;
use super::case::{Case, Step};
use super::observe::{self, Expected, View};
use super::runner::Runner;
use crate::catalog::{Action, InvokableId, Observer, Probe};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Script(pub Vec<Step<CallName>>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CallName {
    /// As in `shop/Cart.add(I)V`.
    pub member: String,
    /// Its result and parameters, which tell the instances of a generic member apart.
    pub types: Vec<Type>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Observations {
    pub throws: Option<String>,
    /// By step, and by what follows its result in Java: nothing, `.size()` or `.count`.
    pub values: IndexMap<(usize, String), Expected<String, String>>,
}

impl Script {
    pub fn of(subject: &Subject, case: &Case) -> Self {
        let steps = case.steps.iter().map(|step| Step {
            call: CallName::of(subject, step.call),
            args: step.args.clone(),
        });
        Self(steps.collect())
    }

    /// Fails with the first call that a test of this subject cannot make.
    pub fn case(&self, subject: &Subject) -> Result<Case, &CallName> {
        let ids = subject.catalog.invokables.indices();
        let known: Vec<_> = ids.map(|id| (id, CallName::of(subject, id))).collect();
        let steps = self.0.iter().map(|Step { call, args }| {
            Ok(Step {
                call: known.iter().find(|it| it.1 == *call).ok_or(call)?.0,
                args: args.clone(),
            })
        });
        steps.collect::<Result<_, _>>().map(|steps| Case { steps })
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
            Action::Wired(collaborator) => format!("wired {collaborator:?}"),
            Action::File(it) => format!("file {:?}", it.kind),
        };
        let parameters = invokable.parameters.iter().map(|it| it.ty);
        let types = invokable.result.into_iter().chain(parameters);
        Self {
            member,
            types: types.map(|it| catalog.ty(it).ty.clone()).collect(),
        }
    }
}

impl Observations {
    /// Runs a case. `None` if it has no last call, or does not get to the end of that.
    pub fn of(runner: &mut Runner, case: &Case) -> Option<Self> {
        case.steps.last()?;
        let (program, views) = (runner.vm.program, observe::views(runner, case));
        let (throws, seen) = observe::look_after(runner, case, &views, u64::MAX)?;
        let spell = |it: &Observer| match it.probe {
            Probe::Field(_) => format!(".{}", it.name),
            Probe::Method(_) => format!(".{}()", it.name),
            Probe::Calls(collaborator, method) => {
                let descriptor = &program.method(method).descriptor;
                format!(" {collaborator:?} {}{descriptor}", it.name)
            }
            Probe::Cast(class) => format!(" as {}", program.class(class).name),
            Probe::Entry(_) => format!("[{}]", it.name),
            probe => format!(" {probe:?} {}", it.name),
        };
        let place = |View { step, via }| (step, via.iter().map(spell).collect());
        let (field, class) = (
            |it| field_name(program, it),
            |it| program.class(it).name.clone(),
        );
        let values = views.into_iter().zip(seen);
        let values =
            values.filter_map(|(view, it)| Some((place(view), it?.renamed(&field, &class))));
        Some(Self {
            throws: throws.map(|it| program.class(it).name.clone()),
            values: values.collect(),
        })
    }
}

fn field_name(program: &Program, field: FieldId) -> String {
    let field = program.field(field);
    format!("{}.{}", program.class(field.class).name, field.name)
}
