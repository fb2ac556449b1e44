//! Collects invokables and their types, and links them up in the end.

use std::collections::VecDeque;
use std::iter::{chain, zip};

use index_vec::IndexVec;
use indexmap::{IndexMap, IndexSet};
use program::generics::{self, Generics};
use program::{ClassId, Program, STRING, Type, box_name, unboxed};
use rustc_hash::FxHashSet;
use solver::Primitive;

use super::access::Access;
use super::effects::EffectAnalysis;
use super::{
    Action, Catalog, Invokable, InvokableId, Invokables, Literal, Parameter, Role, TypeId,
    TypeInfo, Types, UNREACHABLE, examples,
};

/// Beyond this many invokables, only those under test are added.
const MAX_INVOKABLES: usize = 1500;
const MAX_TYPE_DEPTH: usize = 4;

pub struct Builder<'p> {
    pub program: &'p Program,
    pub generics: Generics<'p>,
    pub access: Access<'p>,
    pub effects: EffectAnalysis<'p>,
    pub subject: ClassId,
    pub nest: Vec<ClassId>,
    /// The names of the methods under test. Empty means all.
    pub chosen_methods: &'p [String],
    pub types: IndexMap<Type, ClassId>,
    pub invokables: IndexMap<(Action, Vec<TypeId>, Option<TypeId>), Invokable>,
    /// The types that still need producers, each with how many producers lead from it to a target.
    pub wanted: VecDeque<(TypeId, usize)>,
    seen: FxHashSet<TypeId>,
    /// The types whose methods a test calls on the way to the class under test.
    pub driven: IndexSet<TypeId>,
}

/// An invokable whose types are not numbered yet.
pub struct Draft {
    pub action: Action,
    pub parameters: Vec<(Type, Option<String>)>,
    pub has_receiver: bool,
    pub result: Option<Type>,
    pub type_arguments: Vec<Type>,
}

impl Draft {
    /// An invokable that takes nothing.
    pub fn constant(action: Action, result: Type) -> Self {
        Self {
            action,
            parameters: Vec::new(),
            has_receiver: false,
            result: Some(result),
            type_arguments: Vec::new(),
        }
    }
}

pub fn is_value(ty: &Type) -> bool {
    let is_literal = |name| name == STRING || unboxed(name).is_some();
    ty.primitive().is_some() || ty.class_name().is_some_and(is_literal)
}

impl<'p> Builder<'p> {
    pub fn new(program: &'p Program, subject: ClassId, chosen_methods: &'p [String]) -> Self {
        let nest = program.nest(subject);
        Self {
            program,
            generics: Generics(program),
            access: Access::from_package_of(program, subject),
            effects: EffectAnalysis::new(program, &nest),
            subject,
            nest,
            chosen_methods,
            types: IndexMap::new(),
            invokables: IndexMap::new(),
            wanted: VecDeque::new(),
            seen: FxHashSet::default(),
            driven: IndexSet::new(),
        }
    }

    pub fn intern(&mut self, ty: &Type) -> Option<TypeId> {
        if let Some(position) = self.types.get_index_of(ty) {
            return Some(TypeId::new(position));
        }
        let class = self.generics.class_of(ty)?;
        let is_usable = generics::depth(ty) <= MAX_TYPE_DEPTH
            && !generics::has_variables(ty)
            && !generics::is_wildcard(ty);
        is_usable.then(|| TypeId::new(self.types.insert_full(ty.clone(), class).0))
    }

    pub fn type_at(&self, id: TypeId) -> (Type, ClassId) {
        let entry = self.types.get_index(id.index());
        let (ty, &class) = entry.expect("types are never removed");
        (ty.clone(), class)
    }

    pub fn want(&mut self, ty: TypeId, distance: usize) {
        if self.seen.insert(ty) {
            self.wanted.push_back((ty, distance));
        }
    }

    /// Adds an invokable unless it is known, and asks for producers of its parameters.
    pub fn add(&mut self, draft: Draft, role: Role, distance: usize) -> Option<InvokableId> {
        if role != Role::Target && self.invokables.len() >= MAX_INVOKABLES {
            return None;
        }
        let types = draft.parameters.iter().map(|(ty, _)| self.intern(ty));
        let types: Vec<TypeId> = types.collect::<Option<_>>()?;
        let result = match &draft.result {
            Some(ty) => Some(self.intern(&self.access.declarable(ty))?),
            None => None,
        };
        let key = (draft.action.clone(), types.clone(), result);
        if let Some(position) = self.invokables.get_index_of(&key) {
            return Some(InvokableId::new(position));
        }
        // The receiver of a method that is driven comes from the call that handed it out.
        let has_source = draft.has_receiver && role != Role::Support;
        for &ty in &types[usize::from(has_source)..] {
            self.want(ty, distance);
        }
        let examples = match draft.action {
            Action::Call { method, .. } => examples::read_by(self.program, method),
            _ => &[],
        };
        let parameter = |(ty, (_, name))| Parameter {
            ty,
            name,
            hints: Vec::new(),
            examples,
        };
        let invokable = Invokable {
            action: draft.action,
            role,
            parameters: zip(types, draft.parameters).map(parameter).collect(),
            has_receiver: draft.has_receiver,
            result,
            type_arguments: draft.type_arguments,
            cost: UNREACHABLE,
        };
        Some(self.invokables.insert_full(key, invokable).0.into())
    }

    pub fn literals(&self, ty: &Type) -> Vec<Literal> {
        use Primitive::*;
        if let Type::Primitive(primitive) = ty {
            return vec![Literal::Number(*primitive)];
        }
        let boxed = |primitive| (Literal::Boxed(primitive), box_name(primitive));
        let rarer = [Long, Double, Boolean, Char, Float, Short, Byte].map(boxed);
        let all = chain([boxed(Int), (Literal::Text, STRING)], rarer);
        let fits = |class: &str| self.generics.is_assignable(&Type::class(class), ty);
        let is_jdk = ty.class_name().is_some_and(|it| it.starts_with("java/"));
        all.filter(|(_, class)| is_jdk && fits(class))
            .map(|(literal, _)| literal)
            .collect()
    }

    pub fn finish(mut self) -> Catalog {
        let mut invokables: Invokables = self.invokables.drain(..).map(|it| it.1).collect();
        let mut types: Types = (self.types.iter())
            .map(|(ty, &class)| TypeInfo {
                ty: ty.clone(),
                class,
                literals: self.literals(ty),
                is_value: is_value(ty),
                producers: Vec::new(),
                methods: Vec::new(),
                observers: std::sync::OnceLock::new(),
                fits: (self.types.iter())
                    .map(|(other, &of)| {
                        !is_value(ty)
                            && self.program.is_subtype(class, of)
                            && self.generics.is_assignable(ty, other)
                    })
                    .collect(),
            })
            .collect();
        assign_costs(&mut invokables, &types);
        let mut by_cost = Vec::from_iter(invokables.iter_enumerated());
        by_cost.retain(|(_, it)| it.is_callable());
        by_cost.sort_by_key(|(_, it)| (it.cost, it.has_receiver, it.parameters.len()));
        for (id, invokable) in by_cost {
            for ty in types.indices() {
                if invokable.result.is_some_and(|it| types[it].fits[ty]) {
                    types[ty].producers.push(id);
                }
                if invokable.receiver().is_some_and(|it| types[ty].fits[it]) {
                    types[ty].methods.push(id);
                }
            }
        }
        self.link_flows(invokables, types)
    }
}

/// A receiver must be built. Any other argument may be null, but counts as dear if it has to be.
fn assign_costs(invokables: &mut Invokables, types: &Types) {
    const ONLY_NULL: u8 = 4;
    let first_cost = |ty: &TypeInfo| match ty.literals.is_empty() {
        true => UNREACHABLE,
        false => 0,
    };
    let mut type_costs: IndexVec<TypeId, u8> = types.iter().map(first_cost).collect();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for invokable in invokables.iter_mut() {
            let needs = (invokable.parameters.iter().enumerate()).map(|(at, parameter)| {
                match type_costs[parameter.ty] {
                    cost if at == 0 && invokable.has_receiver => cost,
                    _ if invokable.answerer(at).is_some() => 1,
                    cost => cost.min(ONLY_NULL),
                }
            });
            let cost = needs.max().unwrap_or(0).saturating_add(1);
            if cost < invokable.cost {
                (invokable.cost, changed) = (cost, true);
                let fits = invokable.result.iter().flat_map(|&it| &types[it].fits);
                for (known, _) in type_costs.iter_mut().zip(fits).filter(|(_, fits)| **fits) {
                    *known = cost.min(*known);
                }
            }
        }
    }
}
