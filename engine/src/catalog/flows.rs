//! Hands the invokables, with their effects, to the data-flow graphs.

use program::{ClassId, MethodId, Type};
use rustc_hash::FxHashMap;
use seqgen::{Effects, Graphs, Kind};

use super::builder::Builder;
use super::{Action, Invokable, InvokableId, TypeId, TypeInfo};

impl Builder<'_> {
    pub fn link_flows(
        mut self,
        invokables: &[Invokable],
        types: &[TypeInfo],
    ) -> (Graphs, FxHashMap<MethodId, Vec<InvokableId>>, bool) {
        for (method, receiver) in invokables
            .iter()
            .filter_map(|it| self.call_of(it))
            .collect::<Vec<_>>()
        {
            self.effects.expect_call(method, receiver);
        }
        let nodes = invokables
            .iter()
            .map(|invokable| self.node(invokable, types))
            .collect();
        let methods = self
            .nest
            .iter()
            .flat_map(|&class| self.program.methods_of(class));
        let reads: Vec<_> = methods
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
        let definers = definers.collect();
        (graphs, definers, has_all_flows)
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
        let by_receiver = |instance, other| {
            if invokable.has_receiver {
                instance
            } else {
                other
            }
        };
        let made = || {
            invokable
                .result
                .map_or_else(String::new, |it| short_name(&info(it).ty))
        };
        let field_name = |field| {
            let field = program.field(field);
            format!(
                "{}.{}",
                program.class(field.class).simple_name(),
                field.name
            )
        };
        let mut effects = self
            .call_of(invokable)
            .map_or_else(Effects::default, |(method, receiver)| {
                self.effects.of_call(method, receiver).effects
            });
        let (name, kind) = match invokable.action {
            Action::Call { method, owner } => {
                let method = program.method(method);
                let parameters = invokable
                    .parameters
                    .iter()
                    .skip(invokable.has_receiver.into());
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
