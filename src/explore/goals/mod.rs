//! What there is to cover, and what else is watched because it guides the search.

mod criterion;

use indexmap::IndexSet;

use crate::analysis::branches::{self, Standing};
use crate::analysis::catalog::Catalog;
use crate::program::{Code, Handle, Insn, Method, MethodId, Program};
use crate::sjvm::{WatchPlan, WatchedMethod};
pub use criterion::{Criteria, Criterion};

/// How far, and how many, methods that the class under test calls are watched for guidance.
const GUIDE_DEPTH: usize = 3;
const MAX_GUIDES: usize = 200;

pub struct Goals {
    pub plan: WatchPlan,
    pub outcomes: Vec<Outcome>,
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub method: MethodId,
    pub insn: u32,
    pub kind: OutcomeKind,
    /// The suite should have a test for it.
    pub is_goal: bool,
    /// It is one of the branches that reports count.
    pub is_counted: bool,
    /// All the outcomes of its instruction.
    pub siblings: std::ops::Range<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutcomeKind {
    Branch,
    /// A `return`, a `throw` or a handler is reached. These give code without branches its tests.
    Reach,
}

impl Goals {
    pub fn new(program: &Program, catalog: &Catalog, only_chosen_methods: bool) -> Self {
        let mut goals = Self {
            plan: WatchPlan::default(),
            outcomes: Vec::new(),
        };
        let all = catalog
            .nest
            .iter()
            .flat_map(|&class| program.methods_of(class));
        let mut methods: IndexSet<MethodId> = all.map(|method| method.id).collect();
        let chosen = only_chosen_methods.then(|| reachable_from_targets(program, catalog));
        for &method in &methods {
            let is_chosen = chosen
                .as_ref()
                .is_none_or(|chosen| chosen.contains(&method));
            goals.watch(program, program.method(method), is_chosen);
        }
        let own = methods.len();
        let driven = catalog
            .invokables
            .iter()
            .filter(|it| it.role != crate::analysis::catalog::Role::Support);
        methods.extend(driven.filter_map(|it| it.method()));
        for _ in 0..GUIDE_DEPTH {
            let called: Vec<MethodId> = methods
                .iter()
                .flat_map(|&it| callees(program, it))
                .collect();
            methods.extend(
                called
                    .into_iter()
                    .filter(|&it| is_on_class_path(program, it)),
            );
            methods.truncate(own + MAX_GUIDES);
        }
        for &method in methods
            .iter()
            .skip(own)
            .filter(|&&it| is_on_class_path(program, it))
        {
            goals.watch(program, program.method(method), false);
        }
        goals.plan.outcomes = goals.outcomes.len() as u32;
        goals
    }

    fn watch(&mut self, program: &Program, method: &Method, is_chosen: bool) {
        let Ok(Some(code)) = program.code(method.id) else {
            return;
        };
        if branches::is_generated(program, method, code) {
            return;
        }
        let standings = branches::standings(code);
        let probes = branches::Probes::of(code);
        let mut watched = WatchedMethod::default();
        for (at, insn) in (0..).zip(&code.insns) {
            let standing = standings[at as usize];
            let mut add = |kind, count: usize| {
                let first = self.outcomes.len() as u32;
                let outcome = Outcome {
                    method: method.id,
                    insn: at,
                    kind,
                    is_goal: is_chosen
                        && standing == Standing::Written
                        && method.name != "<clinit>",
                    is_counted: is_chosen
                        && kind == OutcomeKind::Branch
                        && standing != Standing::Generated,
                    siblings: first..first + count as u32,
                };
                self.outcomes.extend(std::iter::repeat_n(outcome, count));
                first
            };
            if is_chosen && is_landmark(code, at, insn) {
                watched.marks.insert(at, add(OutcomeKind::Reach, 1));
            }
            let ways = branches::ways(insn, at);
            if ways.len() > 1 {
                let first = add(OutcomeKind::Branch, ways.len());
                watched.branches.insert(at, first);
                for (outcome, way) in (first..).zip(ways).filter(|_| is_chosen) {
                    for thrower in probes.unprobed_after(way) {
                        watched
                            .voided_by_throw
                            .entry(thrower)
                            .or_default()
                            .push(outcome);
                    }
                }
            }
        }
        self.plan.methods.insert(method.id, watched);
    }

    pub fn branch_count(&self) -> usize {
        self.outcomes
            .iter()
            .filter(|outcome| outcome.is_counted)
            .count()
    }
}

fn is_landmark(code: &Code, at: u32, insn: &Insn) -> bool {
    matches!(insn, Insn::Return { .. } | Insn::Throw { .. })
        || code
            .handlers
            .iter()
            .any(|handler| handler.target == at && handler.catches.is_some())
}

fn is_on_class_path(program: &Program, method: MethodId) -> bool {
    program
        .class(program.method(method).class)
        .is_on_class_path()
}

/// The methods that a body names in calls and lambdas.
fn callees(program: &Program, method: MethodId) -> impl Iterator<Item = MethodId> {
    let code = program
        .code(method)
        .ok()
        .flatten()
        .filter(|_| is_on_class_path(program, method));
    code.into_iter()
        .flat_map(|code| &code.insns)
        .filter_map(|insn| {
            let named = match insn {
                Insn::Invoke { method, .. } => method,
                Insn::InvokeDynamic { site, .. } => match site.lambda_target()? {
                    Handle::Method(_, method) | Handle::Constructor(method) => method,
                    Handle::Field(_) => return None,
                },
                _ => return None,
            };
            program.resolve_method(named).ok()
        })
}

/// The methods under test, with the private helpers and lambdas that only such methods can reach.
fn reachable_from_targets(program: &Program, catalog: &Catalog) -> IndexSet<MethodId> {
    let implementations = |method: MethodId| {
        let owner = program.method(method).class;
        let classes = catalog
            .nest
            .iter()
            .filter(move |&&class| program.is_subtype(class, owner));
        classes.map(move |&class| program.select(class, method))
    };
    let named = catalog
        .invokables
        .iter()
        .filter(|it| it.role == crate::analysis::catalog::Role::Target);
    let mut found: IndexSet<MethodId> = named
        .filter_map(|it| it.method())
        .flat_map(|it| {
            let is_exact = program.method(it).is_constructor();
            implementations(it).filter(move |_| !is_exact).chain([it])
        })
        .collect();
    let mut next = 0;
    while let Some(&method) = found.get_index(next) {
        next += 1;
        let helpers = callees(program, method).filter(|&it| {
            let callee = program.method(it);
            callee.flags.is_private()
                || callee.flags.is_synthetic()
                || program.class(callee.class).source_flags().is_private()
        });
        found.extend(helpers.collect::<Vec<_>>());
    }
    found
}
