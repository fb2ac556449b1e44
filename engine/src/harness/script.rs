//! A case, and what it shows, by name. Ids hold for one program, and names for any version of it.

use indexmap::IndexMap;
use program::{FieldId, MethodId, Program, Type};

use super::Subject;
use super::case::{Case, Step};
use super::observe::{self, Expected, View};
use super::runner::Runner;
use crate::catalog::{Action, InvokableId, Probe};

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
            Action::ClassLiteral(class) => format!("{}.class", program.class(*class).name),
            Action::Stub(stub) => stub.methods.iter().map(|it| spell(it.method)).collect(),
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
        let place = |View { step, via }| match via {
            None => (step, String::new()),
            Some(it) if matches!(it.probe, Probe::Field(_)) => (step, format!(".{}", it.name)),
            Some(it) if let Probe::Calls(collaborator, method) = it.probe => {
                let descriptor = &program.method(method).descriptor;
                (step, format!(" {collaborator:?} {}{descriptor}", it.name))
            }
            Some(it) if let Probe::File(probe) = it.probe => {
                (step, format!(" {probe:?} {}", it.name))
            }
            Some(it) => (step, format!(".{}()", it.name)),
        };
        let values = views.into_iter().zip(seen);
        let values = values.filter_map(|(view, it)| Some((place(view), by_name(program, it?))));
        Some(Self {
            throws: throws.map(|it| program.class(it).name.clone()),
            values: values.collect(),
        })
    }
}

fn by_name(program: &Program, expected: Expected) -> Expected<String, String> {
    let each = |all: Vec<_>| all.into_iter().map(|it| by_name(program, it)).collect();
    match expected {
        Expected::Null => Expected::Null,
        Expected::NotNull => Expected::NotNull,
        Expected::Number(ty, bits) => Expected::Number(ty, bits),
        Expected::Boxed(ty, bits) => Expected::Boxed(ty, bits),
        Expected::Text(text) => Expected::Text(text),
        Expected::Same(step) => Expected::Same(step),
        Expected::Constant(field) => Expected::Constant(field_name(program, field)),
        Expected::Class(class) => Expected::Class(program.class(class).name.clone()),
        Expected::Array(elements) => Expected::Array(each(elements)),
        Expected::List(elements) => Expected::List(each(elements)),
        Expected::Calls(count, arguments) => Expected::Calls(count, each(arguments)),
    }
}

fn field_name(program: &Program, field: FieldId) -> String {
    let field = program.field(field);
    format!("{}.{}", program.class(field.class).name, field.name)
}
