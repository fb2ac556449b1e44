//! Hands the invokables, with their effects, to the data-flow graphs.

use itertools::Itertools;
use program::{ClassId, MethodId, Type};
use seqgen::{Effects, Graphs};

use super::builder::Builder;
use super::{Action, Catalog, Invokable, Invokables, TypeId, Types, suppliers};

impl Builder<'_> {
    pub fn link_flows(mut self, invokables: Invokables, types: Types) -> Catalog {
        for invokable in &invokables {
            if let Some((method, receiver)) = self.call_of(invokable) {
                self.effects.expect_call(method, receiver);
            }
        }
        let nodes = invokables.iter().map(|it| self.node(it, &types)).collect();
        let reads: Vec<_> = (self.program.methods_in(&self.nest))
            .map(|it| (it.id, self.effects.read_directly(it.id)))
            .collect();
        let fits = |from: TypeId, to: TypeId| types[from].fits[to];
        let has_all_flows = self.effects.is_complete();
        let graphs = Graphs::new(nodes, self.effects.into_locations(), fits);
        // Any wait may read the flag.
        let interrupt = invokables.position(|it| it.action == Action::Interrupt);
        let definers = reads.into_iter().map(|(method, locations)| {
            let writers = locations.into_iter().flat_map(|it| graphs.writers(it));
            let callable = (writers.chain(interrupt)).filter(|&id| invokables[id].is_callable());
            (method, callable.sorted_unstable().dedup().collect())
        });
        let has_mocks = types.iter().any(|it| it.mock.is_some());
        Catalog {
            is_comparing: self.is_comparing,
            suppliers: suppliers::of(self.program, &self.nest, &invokables, has_mocks),
            mockito: self.mockito,
            wiring: self.wiring,
            files: self.files,
            seams: self.seams,
            accessors: self.accessors,
            commands: self.commands,
            observers: Default::default(),
            codes: Default::default(),
            subject: self.subject,
            nest: self.nest,
            definers: definers.collect(),
            invokables,
            types,
            graphs,
            has_all_flows,
        }
    }

    /// The method that an invokable runs, and the static type of its receiver.
    fn call_of(&self, invokable: &Invokable) -> Option<(MethodId, Option<ClassId>)> {
        match invokable.action {
            Action::Call { method, owner } => {
                let has_receiver =
                    invokable.has_receiver && !self.program.method(method).is_constructor();
                Some((method, has_receiver.then_some(owner)))
            }
            Action::RoundTrip(hook) => Some((hook, Some(self.program.method(hook).class))),
            Action::Stub(ref stub) => Some((stub.constructor, None)),
            Action::Wired(None) => Some((self.wiring.as_ref()?.constructor, None)),
            _ => None,
        }
    }

    fn node(&mut self, invokable: &Invokable, types: &Types) -> seqgen::Invokable {
        let mut effects = match self.call_of(invokable) {
            Some((method, receiver)) => self.effects.effects_of_call(method, receiver),
            None => Effects::default(),
        };
        match invokable.action {
            Action::Load(field) => effects.reads.push(self.effects.field_location(field)),
            Action::Store(field) => effects.writes.push(self.effects.field_location(field)),
            _ => {}
        }
        let parameters = (invokable.parameters.iter().enumerate())
            .filter(|(_, it)| !types[it.ty].is_value)
            .map(|(at, it)| seqgen::Parameter {
                ty: it.ty,
                is_receiver: at == 0 && invokable.has_receiver,
            });
        seqgen::Invokable {
            name: self.name(invokable, types),
            is_array_constructor: invokable.action == Action::NewArray,
            parameters: parameters.collect(),
            result: invokable.result.filter(|&it| !types[it].is_value),
            effects,
        }
    }

    fn name(&self, invokable: &Invokable, types: &Types) -> String {
        let program = self.program;
        let type_name = |id: TypeId| short_name(&types[id].ty);
        let made = || invokable.result.map(type_name).unwrap_or_default();
        let field_name = |field| {
            let field = program.field(field);
            let class = program.class(field.class).simple_name();
            format!("{class}.{}", field.name)
        };
        match invokable.action {
            Action::Call { method, owner } => {
                let (method, owner) = (program.method(method), program.class(owner).simple_name());
                let parameters = invokable.parameters_after_receiver().iter();
                let parameters = parameters.map(|it| type_name(it.ty)).join(", ");
                match method.is_constructor() {
                    true => format!("new {owner}({parameters})"),
                    false => format!("{owner}.{}({parameters})", method.name),
                }
            }
            Action::Load(field) => field_name(field),
            Action::Store(field) => format!("{} =", field_name(field)),
            Action::NewArray => format!("new {}", made()),
            Action::Interrupt => "Thread.interrupt()".into(),
            Action::RoundTrip(_) => format!("reserialize({})", made()),
            Action::LeaveScopes => "MockedConstruction.close()".into(),
            Action::ClassLiteral(class) => format!("{}.class", program.class(class).simple_name()),
            Action::Stub(_) => format!("new {}() {{}}", made()),
            Action::Mock(_) => format!("mock({}.class)", made()),
            Action::Stubbing(it) => {
                let mock = type_name(invokable.parameters[0].ty);
                format!("when({mock}.{})", program.method(it.method).name)
            }
            Action::Wired(None) => format!("@InjectMocks {}", made()),
            Action::Wired(Some(_)) => format!("@Mock {}", made()),
            Action::File(it) => format!("@TempDir {:?} {}", it.kind, made())
                .trim_end()
                .into(),
        }
    }
}

fn short_name(ty: &Type) -> String {
    match ty {
        Type::Primitive(primitive) => program::keyword(*primitive).into(),
        Type::Array(element) => format!("{}[]", short_name(element)),
        other => program::simple_name(other.class_name().unwrap_or("Object")).into(),
    }
}
