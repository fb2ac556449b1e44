//! Walks back from code that no run got to, through its callers too, to where the runs stopped.

use std::rc::Rc;

use engine::catalog::{InvokableId, Role, TypeId};
use engine::harness::Subject;
use engine::harness::obstacles::Loss;
use engine::search::Search;
use itertools::Itertools;
use program::analysis::branches::ways;
use program::{CallKind, Code, Insn, MethodId, Type, closure};
use rustc_hash::{FxHashMap, FxHashSet};
use sjvm::OutcomeId;

use super::barrier::Barrier;
use super::lacks::Lacks;

/// An instruction that can run just before another, and the way out of it.
type Edge = (u32, u32);

pub struct Approach<'a, 'p> {
    search: &'a Search<'p>,
    subject: &'p Subject<'p>,
    /// The methods of which some run reached an outcome.
    entered: FxHashSet<MethodId>,
    /// By method, the instructions of the nest and the calls of a test that may run it.
    call_sites: FxHashMap<MethodId, Vec<(MethodId, u32)>>,
    invokables: FxHashMap<MethodId, Vec<InvokableId>>,
    /// By descriptor, the parameters that can only be null.
    null_only: FxHashMap<String, Barrier<'a>>,
    pub lacks: Lacks<'p>,
    edges: FxHashMap<MethodId, Rc<[Vec<Edge>]>>,
    entries: FxHashMap<MethodId, Vec<Barrier<'a>>>,
}

impl<'a, 'p> Approach<'a, 'p> {
    pub fn new(search: &'a Search<'p>) -> Self {
        let subject = search.pool.subject;
        let (program, catalog) = (subject.program, &subject.catalog);
        let mut approach = Self {
            search,
            subject,
            entered: FxHashSet::default(),
            call_sites: FxHashMap::default(),
            invokables: FxHashMap::default(),
            null_only: FxHashMap::default(),
            lacks: Lacks::of(search),
            edges: FxHashMap::default(),
            entries: FxHashMap::default(),
        };
        for (outcome, about) in subject.goals.outcomes.iter_enumerated() {
            if approach.was_reached(outcome) {
                approach.entered.insert(about.method);
            }
        }
        for method in program.methods_in(&catalog.nest) {
            for (at, insn) in (0..).zip(program.insns(method.id)) {
                for callee in approach.callees(insn) {
                    (approach.call_sites.entry(callee).or_default()).push((method.id, at));
                }
            }
        }
        for (id, invokable) in catalog.invokables.iter_enumerated() {
            let methods = invokable.method().map(|it| approach.selected(it));
            for method in methods.unwrap_or_default() {
                approach.invokables.entry(method).or_default().push(id);
            }
            let parameters = invokable.parameters_after_receiver().iter();
            for parameter in parameters.filter(|_| invokable.role != Role::Support) {
                if let Some(barrier) = approach.barrier_to_making(parameter.ty) {
                    let class = program.class(catalog.ty(parameter.ty).class);
                    approach.null_only.insert(class.descriptor(), barrier);
                }
            }
        }
        approach
    }

    /// Whether a run that could be a test took an outcome.
    pub fn was_reached(&self, outcome: OutcomeId) -> bool {
        self.search.archive.holders(outcome).next().is_some()
            || self.search.archive.is_given(outcome)
    }

    /// Whether any run got to the instruction of an outcome.
    pub fn was_tested(&self, outcome: OutcomeId) -> bool {
        let mut siblings = self.subject.goals.outcomes[outcome].siblings.iter();
        siblings.any(|it| self.was_reached(it) || self.search.pool.obstacles.lost.contains_key(&it))
    }

    /// Whether all the calls of a method come from static initialisers, as for an enum's constructor.
    pub fn serves_only_initialisers(&self, method: MethodId) -> bool {
        let program = self.subject.program;
        let is_initialiser = |it| program.method(it).name == "<clinit>";
        let sites = |it| self.call_sites.get(&it).filter(|_| !is_initialiser(it));
        // A lambda is only made there, and may be called by anyone.
        let is_call = |&(caller, at): &(MethodId, u32)| {
            matches!(program.insns(caller)[at as usize], Insn::Invoke { .. })
        };
        let is_internal = |it| {
            !self.invokables.contains_key(&it) && sites(it).is_some_and(|it| it.iter().all(is_call))
        };
        let callers = |it| sites(it).into_iter().flatten().map(|site| site.0);
        (closure([method], callers).into_iter()).all(|it| is_initialiser(it) || is_internal(it))
    }

    /// What keeps a test from passing anything but null for a type.
    pub fn barrier_to_passing(&self, descriptor: &str) -> Option<Barrier<'a>> {
        self.null_only.get(descriptor).cloned()
    }

    fn barrier_to_making(&self, ty: TypeId) -> Option<Barrier<'a>> {
        let info = self.subject.catalog.ty(ty);
        let endings = info.producers.iter().map(|&it| self.ending_of(it));
        let first = endings.collect::<Option<Vec<_>>>()?.into_iter().next();
        let barrier = first.unwrap_or(Barrier::Unbuildable(info.class));
        info.literals.is_empty().then_some(barrier)
    }

    fn ending_of(&self, call: InvokableId) -> Option<Barrier<'a>> {
        let ending = self.search.statistics.call_endings.get(call)?;
        ending.as_ref().map(Barrier::Ended)
    }

    /// A method, and those of the nest that override it.
    fn selected(&self, method: MethodId) -> Vec<MethodId> {
        let (program, named) = (self.subject.program, self.subject.program.method(method));
        let is_virtual = !named.is_constructor() && !named.flags.is_static();
        let classes = self.subject.catalog.nest.iter();
        let below = classes.filter(|&&it| is_virtual && program.is_subtype(it, named.class));
        Vec::from_iter(below.map(|&it| program.select(it, method)).chain([method]))
    }

    fn callees(&self, insn: &Insn) -> Vec<MethodId> {
        let Some((kind, named)) = insn.callee() else {
            return Vec::new();
        };
        match self.subject.program.resolve_method(named) {
            Ok(method) if kind == CallKind::Virtual => self.selected(method),
            resolved => resolved.into_iter().collect(),
        }
    }

    /// One barrier for each way to an instruction.
    pub fn barriers(&mut self, method: MethodId, insn: u32) -> Vec<Barrier<'a>> {
        let Ok(Some(code)) = self.subject.program.code(method) else {
            return vec![Barrier::Unknown];
        };
        let watched = self.subject.goals.plan.methods.get(&method);
        let edges = Rc::clone(self.edges.entry(method).or_insert_with(|| edges_into(code)));
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        // Each place comes with what is in the way if nothing before it is.
        let mut pending = vec![(insn, Barrier::Unknown)];
        while let Some((at, later)) = pending.pop() {
            if !seen.insert(at) {
                continue;
            }
            if let Some(barrier) = self.barrier_at(method, at, code) {
                found.push(barrier);
                continue;
            }
            let later = self.lacks.before(&code.insns[at as usize], later);
            if at == 0 {
                let known = |it| match it {
                    Barrier::Unknown => later.clone(),
                    _ => it,
                };
                found.extend(self.barriers_to_entry(method).into_iter().map(known));
            }
            for handler in code.handlers.iter().filter(|it| it.target == at) {
                pending.push((handler.range.start, Barrier::Catch(method, at)));
            }
            for &(from, way) in &edges[at as usize] {
                let outcome = watched.and_then(|it| Some(*it.branches.get(&from)? + way));
                match outcome.filter(|&it| self.was_tested(it)) {
                    Some(outcome) if self.was_reached(outcome) => found.push(later.clone()),
                    Some(outcome) => found.push(Barrier::Branch(outcome)),
                    // The runs stopped before this branch, so not for a lack behind it.
                    None if outcome.is_some() && later.is_lack() => {
                        pending.push((from, Barrier::Unknown));
                    }
                    None => pending.push((from, later.clone())),
                }
            }
        }
        found.into_iter().unique().collect()
    }

    fn barrier_at(&self, method: MethodId, at: u32, code: &Code) -> Option<Barrier<'a>> {
        if let Some(ending) = self.search.pool.obstacles.ends.get(&(method, at)) {
            return Some(Barrier::Ended(ending));
        }
        let used = match &code.insns[at as usize] {
            _ if self.null_only.is_empty() => return None,
            Insn::Invoke { kind, method, .. } if *kind == CallKind::Virtual => &method.class,
            Insn::GetField { field, .. } => &field.class,
            _ => return None,
        };
        // An instance of the class under test may be `this`, though no test can pass one.
        let own = self.subject.program.declaring_class(method);
        (used.name != own.name)
            .then(|| self.barrier_to_passing(&Type::class(&used.name).descriptor()))?
    }

    fn barriers_to_entry(&mut self, method: MethodId) -> Vec<Barrier<'a>> {
        if let Some(known) = self.entries.get(&method) {
            return known.clone();
        }
        // A cycle of calls is no way in.
        self.entries.insert(method, Vec::new());
        let found = match self.entered.contains(&method) {
            true => vec![Barrier::Unknown],
            false => Vec::from_iter(self.barriers_to_calling(method).into_iter().unique()),
        };
        self.entries.insert(method, found.clone());
        found
    }

    fn barriers_to_calling(&mut self, id: MethodId) -> Vec<Barrier<'a>> {
        let (subject, lost) = (self.subject, &self.search.pool.obstacles.lost);
        let (program, method) = (subject.program, subject.program.method(id));
        let erratic = subject.goals.outcomes.indices().find(|it| {
            subject.goals.outcomes[*it].method == id && lost.get(it) == Some(&Loss::Unstable)
        });
        let mut found = Vec::new();
        for &call in self.invokables.get(&id).into_iter().flatten() {
            let receiver = subject.catalog.invokable(call).receiver();
            let barrier = receiver.and_then(|it| self.barrier_to_making(it));
            let barrier = barrier
                .or(self.ending_of(call))
                .or(erratic.map(Barrier::Branch));
            found.push(barrier.unwrap_or(Barrier::Unknown));
        }
        for (caller, at) in self.call_sites.get(&id).cloned().unwrap_or_default() {
            found.extend(self.barriers(caller, at));
        }
        // Code outside the nest may call it through a supertype.
        if found.is_empty() && !self.call_sites.contains_key(&id) {
            let overrides = program.supertypes(method.class).skip(1).any(|it| {
                (program.methods_of(it.id)).any(|it| it.name == method.name && !it.is_constructor())
            });
            let is_hidden = method.flags.is_private() || (method.name != "<clinit>" && !overrides);
            found.push(match is_hidden {
                true => Barrier::NoCaller(id),
                false => Barrier::Unknown,
            });
        }
        // Whatever calls it, an instance has to be made first.
        let constructors = || (program.methods_of(method.class)).filter(|it| it.is_constructor());
        let is_never_run = |it: MethodId| {
            subject.goals.plan.methods.contains_key(&it) && !self.entered.contains(&it)
        };
        if found.contains(&Barrier::Unknown)
            && !method.flags.is_static()
            && !method.is_constructor()
            && constructors().all(|it| is_never_run(it.id))
        {
            let before =
                Vec::from_iter(constructors().flat_map(|it| self.barriers_to_entry(it.id)));
            if !before.is_empty() {
                return before;
            }
        }
        found
    }
}

fn edges_into(code: &Code) -> Rc<[Vec<Edge>]> {
    let mut edges = vec![Vec::new(); code.insns.len() + 1];
    for (at, insn) in (0..).zip(&code.insns) {
        for (way, (target, _)) in (0..).zip(ways(insn, at)) {
            edges[target as usize].push((at, way));
        }
    }
    edges.into()
}
