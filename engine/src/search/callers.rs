//! Which calls of a test lead to a method.

use itertools::Itertools;
use program::{Insn, MethodId, Program, closure};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::catalog::{Action, InvokableId};
use crate::harness::Subject;

/// The invokables under test, also by the methods that they may run directly or as their private helpers.
pub struct Callers {
    pub all: Vec<InvokableId>,
    by_method: FxHashMap<MethodId, Vec<InvokableId>>,
}

impl Callers {
    pub fn new(subject: &Subject) -> Self {
        let (program, catalog) = (subject.program, &subject.catalog);
        let all: Vec<InvokableId> = catalog.targets().collect();
        let mut by_method: FxHashMap<MethodId, Vec<InvokableId>> = FxHashMap::default();
        for &id in &all {
            if let Action::RoundTrip(hook) = catalog.invokable(id).action {
                by_method.entry(hook).or_default().push(id);
            }
            let Some(method) = catalog.invokable(id).method().map(|it| program.method(it)) else {
                continue;
            };
            let is_virtual = !method.is_constructor() && !method.flags.is_static();
            let implementers = catalog
                .nest
                .iter()
                .filter(|&&it| is_virtual && program.is_subtype(it, method.class));
            for selected in implementers
                .map(|&it| program.select(it, method.id))
                .chain([method.id])
            {
                by_method.entry(selected).or_default().push(id);
            }
        }
        let mut callers = Self { all, by_method };
        callers.add_helpers(subject);
        callers
    }

    fn add_helpers(&mut self, subject: &Subject) {
        let program = subject.program;
        let methods = || program.methods_in(&subject.catalog.nest).map(|it| it.id);
        let calls =
            methods().flat_map(|caller| program.callees(caller).map(move |it| (it, caller)));
        let called_by = calls.into_group_map();
        // Whoever makes a lambda need not be who runs it.
        let lambdas = FxHashSet::from_iter(methods().flat_map(|it| lambdas_of(program, it)));
        let is_helper = |it: MethodId| {
            let flags = program.method(it).flags;
            (flags.is_private() || flags.is_synthetic())
                && !lambdas.contains(&it)
                && !self.by_method.contains_key(&it)
        };
        let above = |it| {
            called_by
                .get(&it)
                .filter(|_| is_helper(it))
                .into_iter()
                .flatten()
                .copied()
        };
        let with_callers = |helper| {
            let entries = closure([helper], above)
                .into_iter()
                .filter(|&it| !is_helper(it));
            // Anything may lead to a method that only other classes call.
            let calls: Option<Vec<_>> = entries.map(|it| self.by_method.get(&it)).collect();
            let calls = calls?.into_iter().flatten().copied().unique().collect_vec();
            (!calls.is_empty()).then_some((helper, calls))
        };
        let helpers = methods()
            .filter(|&it| is_helper(it))
            .filter_map(with_callers)
            .collect_vec();
        self.by_method.extend(helpers);
    }

    pub fn of(&self, method: MethodId) -> &[InvokableId] {
        self.by_method.get(&method).unwrap_or(&self.all)
    }
}

fn lambdas_of(program: &Program, method: MethodId) -> impl Iterator<Item = MethodId> {
    let sites = program
        .insns(method)
        .iter()
        .filter(|it| matches!(it, Insn::InvokeDynamic { .. }));
    sites.filter_map(|it| program.resolve_method(it.callee()?.1).ok())
}
