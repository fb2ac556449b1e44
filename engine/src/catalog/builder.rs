//! Collects invokables and their types, and links them up in the end.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;
use std::iter::{chain, zip};
use std::rc::Rc;

use index_vec::IndexVec;
use indexmap::{IndexMap, IndexSet};
use program::generics::{self, Generics};
use program::{ClassId, Counterparts, MethodId, Program, STRING, Type, box_name, unboxed};
use rustc_hash::{FxHashMap, FxHashSet};
use solver::Primitive;

use super::access::Access;
use super::demand::Demand;
use super::effects::EffectAnalysis;
use super::files::Files;
use super::mockito::is_scope;
use super::wiring::Wiring;
use super::{
    Action, Aids, Catalog, Invokable, InvokableId, Invokables, Literal, Mockito, Observer,
    Parameter, Role, TypeId, TypeInfo, Types, UNREACHABLE, examples,
};

/// Beyond this many invokables, only those under test are added.
const MAX_INVOKABLES: usize = 1500;
/// What the code is seen to ask for may take this many more.
const MAX_DEMANDED: usize = 1000;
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
    pub demand: Rc<Demand>,
    pub mockito: Option<Mockito>,
    pub has_folder: bool,
    pub is_comparing: bool,
    pub files: Files,
    pub mockable: FxHashMap<ClassId, bool>,
    /// For each type of mock, the calls that a test may verify.
    pub calls: FxHashMap<TypeId, Vec<Observer>>,
    pub commands: rustc_hash::FxHashSet<MethodId>,
    pub wiring: Option<Wiring>,
    pub seams: sjvm::Seams,
    pub accessors: FxHashSet<MethodId>,
    /// How many of the invokables are mocks and their stubbings, which count against no limit.
    pub unlimited: usize,
    /// A type of mock comes with the mock's class.
    pub types: IndexMap<(Type, Option<ClassId>), ClassId>,
    pub invokables: IndexMap<(Action, Vec<TypeId>, Option<TypeId>), Invokable>,
    /// The types that still need producers, each with how many producers lead from it to a target.
    pub wanted: VecDeque<(TypeId, usize)>,
    /// The least distance at which each was wanted.
    seen: FxHashMap<TypeId, usize>,
    /// The types of the beans whose setters were added.
    pub filled: FxHashSet<TypeId>,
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
    pub fn new(
        program: &'p Program,
        subject: ClassId,
        chosen_methods: &'p [String],
        aids: Aids,
    ) -> Self {
        let nest = program.nest(subject);
        let mut demand = Demand::of(program, &nest);
        if let Some(to) = aids.other_version {
            demand.add_other_version(Counterparts { from: program, to }, subject);
        }
        Self {
            program,
            generics: Generics(program),
            access: Access::from_package_of(program, subject),
            effects: EffectAnalysis::new(program, &nest),
            demand: demand.into(),
            is_comparing: aids.other_version.is_some(),
            mockito: aids.mockito,
            has_folder: aids.has_folder,
            files: Files::default(),
            mockable: FxHashMap::default(),
            calls: FxHashMap::default(),
            commands: Default::default(),
            wiring: None,
            seams: sjvm::Seams::default(),
            accessors: FxHashSet::default(),
            unlimited: 0,
            subject,
            nest,
            chosen_methods,
            types: IndexMap::new(),
            invokables: IndexMap::new(),
            wanted: VecDeque::new(),
            seen: FxHashMap::default(),
            filled: FxHashSet::default(),
            driven: IndexSet::new(),
        }
    }

    pub fn intern(&mut self, ty: &Type) -> Option<TypeId> {
        let key = (ty.clone(), None);
        if let Some(position) = self.types.get_index_of(&key) {
            return Some(TypeId::new(position));
        }
        let class = self.generics.class_of(ty)?;
        let is_usable = generics::depth(ty) <= MAX_TYPE_DEPTH
            && !generics::has_variables(ty)
            && !generics::is_wildcard(ty);
        is_usable.then(|| TypeId::new(self.types.insert_full(key, class).0))
    }

    pub fn type_at(&self, id: TypeId) -> (Type, ClassId) {
        let entry = self.types.get_index(id.index());
        let ((ty, _), &class) = entry.expect("types are never removed");
        (ty.clone(), class)
    }

    pub fn want(&mut self, ty: TypeId, distance: usize) {
        if let Entry::Vacant(unseen) = self.seen.entry(ty) {
            unseen.insert(distance);
            self.wanted.push_back((ty, distance));
        }
    }

    /// Wants a type that the code is seen to ask for, ahead of those that only build others.
    pub fn demand(&mut self, ty: TypeId, distance: usize) {
        if self.seen.get(&ty).is_none_or(|&known| known > distance) {
            self.seen.insert(ty, distance);
            let behind = self.wanted.iter().position(|it| it.1 >= distance);
            (self.wanted).insert(behind.unwrap_or(self.wanted.len()), (ty, distance));
        }
    }

    /// Adds a call that supplies what the code asks for.
    pub fn add_demanded(&mut self, draft: Draft, distance: usize) {
        for (ty, _) in &draft.parameters[1..] {
            if let Some(ty) = self.intern(ty) {
                self.demand(ty, distance);
            }
        }
        self.add_within(
            MAX_INVOKABLES + MAX_DEMANDED,
            draft,
            Role::Support,
            distance,
        );
    }

    /// Adds an invokable unless it is known, and asks for producers of its parameters.
    pub fn add(&mut self, draft: Draft, role: Role, distance: usize) -> Option<InvokableId> {
        self.add_within(MAX_INVOKABLES, draft, role, distance)
    }

    fn add_within(
        &mut self,
        limit: usize,
        draft: Draft,
        role: Role,
        distance: usize,
    ) -> Option<InvokableId> {
        if role != Role::Target && self.invokables.len() - self.unlimited >= limit {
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
        let mut examples = match draft.action {
            Action::Call { method, .. } => examples::read_by(self.program, method),
            _ => &[],
        };
        let parameter = |(ty, (declared, name)): (_, (Type, Option<String>))| Parameter {
            ty,
            examples: match declared.is_class(STRING) {
                true if examples.is_empty() => name.as_deref().map_or(&[], examples::named),
                true => std::mem::take(&mut examples),
                false => &[],
            },
            name,
            hints: Vec::new(),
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
            .zip((0..).map(TypeId::new))
            .map(|((key @ (ty, mock), &class), at)| TypeInfo {
                ty: ty.clone(),
                class,
                literals: self.literals(ty),
                is_value: is_value(ty),
                mock: *mock,
                is_scope: mock.is_some() && is_scope(ty),
                producers: Vec::new(),
                methods: Vec::new(),
                calls: self.calls.get(&at).cloned().unwrap_or_default(),
                fits: (self.types.iter())
                    .map(|(to @ (other, only_mocks), &of)| {
                        !is_value(ty)
                            && (to == key
                                || (only_mocks.is_none() && !(mock.is_some() && is_scope(ty))))
                            && self.program.is_subtype(class, of)
                            && self.generics.is_assignable(ty, other)
                    })
                    .collect(),
            })
            .collect();
        assign_costs(&mut invokables, &types);
        let mut by_cost = Vec::from_iter(invokables.iter_enumerated());
        by_cost.retain(|(_, it)| it.is_callable());
        by_cost.sort_by_key(|(_, it)| {
            let is_wired = it.action == Action::Wired(None);
            let is_mock = it.result.is_some_and(|it| types[it].mock.is_some());
            (
                it.cost,
                !is_wired,
                is_mock,
                it.file().is_some(),
                it.has_receiver,
                it.parameters.len(),
            )
        });
        for (id, invokable) in by_cost {
            // The constants give the same objects, and cannot fail.
            let is_enum_lookup = (invokable.method().map(|it| self.program.method(it)))
                .is_some_and(|it| {
                    it.name == "valueOf" && self.program.class(it.class).flags.is_enum()
                });
            for ty in types.indices() {
                if !is_enum_lookup && invokable.result.is_some_and(|it| types[it].fits[ty]) {
                    types[ty].producers.push(id);
                }
                // A test stubs a mock, and never calls it.
                let takes = |it: TypeId| types[ty].fits[it] && types[ty].mock == types[it].mock;
                if invokable.receiver().is_some_and(takes) {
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
                    _ if invokable.answerer(at).is_some() || invokable.is_key(at) => 1,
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
