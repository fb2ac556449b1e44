//! What there is to cover, and what else is watched because it guides the search.

mod body;
mod boundary;
mod branch;
mod criterion;
mod def_use;
mod exception;
mod instruction;
mod mcdc;
mod overflow;
mod path;
mod user;

use index_vec::IndexVec;
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use program::analysis::accessors::by_lombok;
use program::analysis::branches::{Account, Ledger, Standing};
use program::analysis::def_use::{Chains, chains};
use program::{Insn, MethodId, Program};
use sjvm::{OutcomeId, Outcomes, WatchPlan, WatchedMethod};

use crate::catalog::access::Access;
use crate::catalog::{Catalog, Role};
use body::Body;
pub use criterion::{Criteria, Criterion};

/// How far, and how many, methods that the class under test calls are watched for guidance.
const GUIDE_DEPTH: usize = 3;
const MAX_GUIDES: usize = 200;

pub struct Goals {
    pub plan: WatchPlan,
    pub outcomes: IndexVec<OutcomeId, Outcome>,
    /// What a coverage tool counts in the class and its nested classes.
    pub ledger: Ledger,
    /// The methods under test with their helpers, unless that is all of them.
    chosen: Option<IndexSet<MethodId>>,
    /// Those that Lombok wrote without saying so.
    unmarked: Vec<MethodId>,
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub method: MethodId,
    pub insn: u32,
    pub kind: OutcomeKind,
    /// The criteria that it is a goal of.
    pub criteria: Criteria,
    /// The suite should have a test for it.
    pub is_goal: bool,
    /// It is one of the branches that reports count.
    pub is_counted: bool,
    /// All the outcomes of its instruction.
    pub siblings: Outcomes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutcomeKind {
    Branch,
    /// An instruction is reached. Exits give code without branches its tests.
    Reach,
    /// An instruction meets certain values.
    Operands,
    /// An instruction is reached in a certain way.
    History,
}

impl Goals {
    pub fn new(
        program: &Program,
        catalog: &Catalog,
        chosen_names: &[String],
        criteria: Criteria,
    ) -> Self {
        let mut goals = Self {
            plan: WatchPlan::default(),
            outcomes: IndexVec::new(),
            ledger: Ledger::default(),
            chosen: (!chosen_names.is_empty())
                .then(|| chosen_methods(program, catalog, chosen_names)),
            unmarked: catalog
                .nest
                .iter()
                .flat_map(|&it| by_lombok(program, it))
                .collect(),
        };
        let ledger = Ledger::of(program, &catalog.nest);
        let all = program.methods_in(&catalog.nest);
        let mut methods: IndexSet<MethodId> = all.map(|method| method.id).collect();
        let written = (methods.iter()).filter_map(|&it| Some((it, ledger.written(it)?)));
        let mut chains = match criteria.contains(Criterion::DefUse) {
            true => chains(program, written.clone().map(|it| it.0)),
            false => IndexMap::new(),
        };
        for (method, account) in written {
            let account = Some(account).filter(|_| goals.is_chosen(method));
            let chains = chains.swap_remove(&method);
            goals.watch(program, method, account, criteria, chains);
        }
        goals.ledger = ledger;
        let own = methods.len();
        methods.extend(called_as(catalog, |role| role != Role::Support));
        let is_guide = |method: &MethodId| is_on_class_path(program, *method);
        for _ in 0..GUIDE_DEPTH {
            let called = methods.iter().flat_map(|&it| callees(program, it));
            methods.extend(called.filter(is_guide).collect_vec());
            methods.truncate(own + MAX_GUIDES);
        }
        for method in methods.into_iter().skip(own).filter(is_guide) {
            goals.watch(program, method, None, criteria, None);
        }
        goals.plan.seams.clone_from(&catalog.seams);
        goals.plan.outcomes = goals.outcomes.len() as u32;
        goals
    }

    pub fn is_chosen(&self, method: MethodId) -> bool {
        (self.chosen.as_ref()).is_none_or(|chosen| chosen.contains(&method))
            && !self.unmarked.contains(&method)
    }

    /// Whether a person wrote an instruction of the class under test, outside an `assert`.
    pub fn is_written(&self, method: MethodId, insn: u32) -> bool {
        (self.ledger.written(method))
            .is_some_and(|it| it.standings[insn as usize] == Standing::Written)
    }

    /// A method that comes without an account is watched only for guidance.
    fn watch(
        &mut self,
        program: &Program,
        method: MethodId,
        account: Option<&Account>,
        criteria: Criteria,
        chains: Option<Chains>,
    ) {
        let (method, Ok(Some(code))) = (program.method(method), program.code(method)) else {
            return;
        };
        let mut body = Body {
            program,
            method,
            code,
            account,
            criteria,
            watched: WatchedMethod::default(),
            outcomes: &mut self.outcomes,
        };
        branch::add(&mut body);
        if let Some(chains) = chains {
            def_use::add(&mut body, chains);
        }
        for criterion in criteria.iter().filter(|_| account.is_some()) {
            match criterion {
                Criterion::Instruction => instruction::add(&mut body),
                Criterion::Exception => exception::add(&mut body),
                Criterion::Boundary => boundary::add(&mut body),
                Criterion::Overflow => overflow::add(&mut body),
                Criterion::Mcdc => mcdc::add(&mut body),
                Criterion::Path => path::add(&mut body),
                Criterion::Branch | Criterion::Exit | Criterion::DefUse | Criterion::Mutation => {}
            }
        }
        self.plan.methods.insert(method.id, body.watched);
    }

    /// Makes it a goal to reach an instruction of any method, and returns that goal.
    pub fn aim_at(&mut self, program: &Program, method: MethodId, insn: u32) -> Option<OutcomeId> {
        if !self.plan.methods.contains_key(&method) {
            self.watch(program, method, None, Criteria::NONE, None);
        }
        let add = || add_siblings(&mut self.outcomes, (method, insn), OutcomeKind::Reach, 1);
        let marks = &mut self.plan.methods.get_mut(&method)?.marks;
        let outcome = *marks.entry(insn).or_insert_with(add);
        self.outcomes[outcome].is_goal = true;
        self.plan.outcomes = self.outcomes.len() as u32;
        Some(outcome)
    }

    pub fn branch_count(&self) -> usize {
        self.outcomes.iter().filter(|it| it.is_counted).count()
    }
}

/// Adds the outcomes of an instruction, which are no goals yet, and returns the first.
fn add_siblings(
    outcomes: &mut IndexVec<OutcomeId, Outcome>,
    (method, insn): (MethodId, u32),
    kind: OutcomeKind,
    count: usize,
) -> OutcomeId {
    let first = outcomes.next_idx();
    let outcome = Outcome {
        method,
        insn,
        kind,
        criteria: Criteria::NONE,
        is_goal: false,
        is_counted: false,
        siblings: Outcomes {
            first,
            count: count as u32,
        },
    };
    outcomes.extend(std::iter::repeat_n(outcome, count));
    first
}

/// The methods that tests call in some roles.
fn called_as(catalog: &Catalog, is_wanted: fn(Role) -> bool) -> impl Iterator<Item = MethodId> {
    let all = catalog.invokables.iter();
    all.filter_map(move |it| it.method().filter(|_| is_wanted(it.role)))
}

fn is_on_class_path(program: &Program, method: MethodId) -> bool {
    program.declaring_class(method).is_on_class_path()
}

/// The methods that a body names in calls and lambdas.
pub fn callees(program: &Program, method: MethodId) -> impl Iterator<Item = MethodId> {
    let is_followed = is_on_class_path(program, method);
    let insns = is_followed.then(|| program.insns(method));
    let named = insns.into_iter().flatten().filter_map(Insn::callee);
    named.filter_map(|(_, it)| program.resolve_method(it).ok())
}

/// The methods under test and their namesakes that no test can call, with their private helpers and lambdas.
fn chosen_methods(program: &Program, catalog: &Catalog, names: &[String]) -> IndexSet<MethodId> {
    let access = Access::from_package_of(program, catalog.subject);
    let hidden = program
        .methods_in(&catalog.nest)
        .filter(|it| names.contains(&it.name) && !access.class(it.class));
    let mut found = IndexSet::from_iter(hidden.map(|it| it.id));
    for method in called_as(catalog, |role| role == Role::Target).map(|it| program.method(it)) {
        for &class in &catalog.nest {
            if !method.is_constructor() && program.is_subtype(class, method.class) {
                found.insert(program.select(class, method.id));
            }
        }
        found.insert(method.id);
    }
    let mut next = 0;
    while let Some(&method) = found.get_index(next) {
        next += 1;
        let helpers = callees(program, method).filter(|&it| {
            let callee = program.method(it);
            callee.flags.is_private()
                || callee.flags.is_synthetic()
                || program.class(callee.class).source_flags().is_private()
        });
        found.extend(helpers);
    }
    found
}
