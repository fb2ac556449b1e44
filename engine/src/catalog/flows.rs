//! Hands the invokables, with their effects, to the data-flow graphs.

use program::{ClassId, MethodId, Type};
use seqgen::{Effects, Graphs, Kind};

use super::builder::Builder;
use super::{Action, Catalog, Invokable, InvokableId, TypeId, TypeInfo};

impl Builder<'_> {
    pub fn link_flows(mut self, invokables: Vec<Invokable>, types: Vec<TypeInfo>) -> Catalog {
        for invokable in &invokables {
            if let Some((method, receiver)) = self.call_of(invokable) {
                self.effects.expect_call(method, receiver);
            }
        }
        let nodes = invokables.iter().map(|it| self.node(it, &types)).collect();
        let reads: Vec<_> = (self.program.methods_in(&self.nest))
            .map(|it| (it.id, self.effects.read_directly(it.id)))
            .collect();
        let fits = |from: TypeId, to: TypeId| types[from.0 as usize].fits[to.0 as usize];
        let has_all_flows = self.effects.is_complete();
        let graphs = Graphs::new(nodes, self.effects.into_locations(), fits);
        let definers = reads.into_iter().map(|(method, locations)| {
            let mut writers: Vec<InvokableId> = locations
                .iter()
                .flat_map(|&it| graphs.writers(it))
                .copied()
                .collect();
            writers.sort_unstable();
            writers.dedup();
            writers.retain(|id| invokables[id.0 as usize].is_callable());
            (method, writers)
        });
        Catalog {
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
            Action::Stub(ref stub) => Some((stub.constructor, None)),
            _ => None,
        }
    }

    fn node(&mut self, invokable: &Invokable, types: &[TypeInfo]) -> seqgen::Invokable {
        let program = self.program;
        let info = |id: TypeId| &types[id.0 as usize];
        let by_receiver = |instance, other| match invokable.has_receiver {
            true => instance,
            false => other,
        };
        let made = || {
            invokable
                .result
                .map_or_else(String::new, |it| short_name(&info(it).ty))
        };
        let field_name = |field| {
            let field = program.field(field);
            let class = program.class(field.class).simple_name();
            format!("{class}.{}", field.name)
        };
        let mut effects = self
            .call_of(invokable)
            .map_or_else(Effects::default, |(method, receiver)| {
                self.effects.of_call(method, receiver).effects
            });
        let (name, kind) = match invokable.action {
            Action::Call { method, owner } => {
                let method = program.method(method);
                let parameters = invokable.parameters_after_receiver().iter();
                let parameters: Vec<String> =
                    parameters.map(|it| short_name(&info(it.ty).ty)).collect();
                let (owner, parameters) =
                    (program.class(owner).simple_name(), parameters.join(", "));
                if method.is_constructor() {
                    (format!("new {owner}({parameters})"), Kind::Constructor)
                } else {
                    (
                        format!("{owner}.{}({parameters})", method.name),
                        by_receiver(Kind::InstanceMethod, Kind::StaticMethod),
                    )
                }
            }
            Action::Load(field) => {
                effects.reads.push(self.effects.field_location(field));
                (
                    field_name(field),
                    by_receiver(Kind::InstanceFieldLoad, Kind::StaticFieldLoad),
                )
            }
            Action::Store(field) => {
                effects.writes.push(self.effects.field_location(field));
                (
                    format!("{} =", field_name(field)),
                    by_receiver(Kind::InstanceFieldStore, Kind::StaticFieldStore),
                )
            }
            Action::NewArray => (format!("new {}", made()), Kind::ArrayConstructor),
            Action::ClassLiteral(class) => (
                format!("{}.class", program.class(class).simple_name()),
                Kind::StaticFieldLoad,
            ),
            Action::Stub(_) => (format!("new {}() {{}}", made()), Kind::Constructor),
        };
        let parameters = invokable
            .parameters
            .iter()
            .enumerate()
            .filter(|(_, it)| !info(it.ty).is_value);
        seqgen::Invokable {
            name,
            kind,
            parameters: parameters
                .map(|(at, it)| seqgen::Parameter {
                    ty: it.ty,
                    is_receiver: at == 0 && invokable.has_receiver,
                })
                .collect(),
            result: invokable.result.filter(|&it| !info(it).is_value),
            effects,
        }
    }
}

fn short_name(ty: &Type) -> String {
    match ty {
        Type::Primitive(primitive) => program::keyword(*primitive).into(),
        Type::Array(element) => format!("{}[]", short_name(element)),
        other => other
            .class_name()
            .and_then(|name| name.rsplit(['/', '$']).next())
            .unwrap_or("Object")
            .into(),
    }
}
