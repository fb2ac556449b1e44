//! The constraint tree of one call with one choice of references.
//!
//! A node is named by a hash of the decisions that lead to it, and holds no term. So a tree outlives
//! the run that grew it, and can move to another thread.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;
use sjvm::{Fork, ForkKind, Vm};
use smallvec::SmallVec;
use solver::{Answer, Node, Relation, TermId};

use super::{Explorer, Inputs, Path};
use crate::harness::case::Case;
use crate::harness::inputs::Part;
use crate::harness::runner::End;

type NodeName = u64;
const ROOT: NodeName = 0;

/// A leaf that is known to be feasible, with the inputs that reach it.
struct Solved {
    case: Case,
    /// The decision that it goes another way at, except for the first run.
    parent: Option<NodeName>,
    /// If that is a pin, the values that it has had.
    excluded: SmallVec<[u64; 2]>,
}

pub struct ConstraintTree {
    solved: VecDeque<Solved>,
    /// The path through the earlier calls, which every run must repeat.
    prefix: Option<NodeName>,
    /// The nodes that some run has passed or ended at.
    visited: FxHashSet<NodeName>,
    paths: usize,
    queries: usize,
    /// The work of the queries that got no answer.
    wasted: u64,
}

impl ConstraintTree {
    /// The tree of the last call of `case`, after the path that the calls before it take.
    pub fn new(case: Case) -> Self {
        let first = Solved {
            case,
            parent: None,
            excluded: SmallVec::new(),
        };
        Self {
            solved: [first].into(),
            prefix: None,
            visited: FxHashSet::default(),
            paths: 1,
            queries: 0,
            wasted: 0,
        }
    }

    /// Runs a path that this tree has not run yet, and leaves the runner at its end.
    pub fn next(&mut self, explorer: &mut Explorer) -> Option<Path> {
        loop {
            let leaf = self.solved.pop_front()?;
            let end = explorer.run(&leaf.case);
            if self.grow(explorer, &leaf, &end) {
                count(explorer, &leaf.case, &end);
                return Some(Path {
                    case: leaf.case,
                    end,
                });
            }
        }
    }

    /// Adds the run that was just made, and returns whether its path is new.
    fn grow(&mut self, explorer: &mut Explorer, leaf: &Solved, end: &End) -> bool {
        let Some(first_fork) = self.first_own_fork(explorer, &leaf.case, end) else {
            explorer.leaves.strayed += 1;
            return false;
        };
        let (mut node, mut at) = (ROOT, first_fork);
        let mut is_new = self.visited.insert(ROOT);
        let mut has_arrived = leaf.parent.is_none();
        while at < explorer.runner.vm.trace.forks.len() {
            let vm = &explorer.runner.vm;
            let forks = &vm.trace.forks[at..];
            let ways = forks
                .iter()
                .take_while(|it| it.position == forks[0].position);
            let siblings = at..at + ways.count();
            let child = descend(vm, node, &vm.trace.forks[siblings.clone()]);
            let is_pin = forks[0].kind == ForkKind::Pin;
            let is_new_child = self.visited.insert(child);
            let arrives = is_new_child && leaf.parent == Some(node);
            // The other values of a pin are found one by one, each by the run of the one before.
            if is_new || (arrives && is_pin) {
                let excluded = if is_new { &[][..] } else { &leaf.excluded };
                for fork in siblings.clone() {
                    let fork = explorer.runner.vm.trace.forks[fork];
                    self.solve(explorer, &leaf.case, node, &fork, excluded);
                }
            }
            has_arrived |= arrives;
            (node, at, is_new) = (child, siblings.end, is_new_child);
        }
        explorer.leaves.strayed += u64::from(!has_arrived);
        is_new
    }

    /// Where the forks of the last call start, unless the run left the path before it.
    fn first_own_fork(&mut self, explorer: &Explorer, case: &Case, end: &End) -> Option<usize> {
        let (executed, vm) = (explorer.runner.executed(), &explorer.runner.vm);
        let earlier = executed.get(..case.len() - 1)?;
        if matches!(end, End::Threw(..)) && executed.len() < case.len() {
            return None;
        }
        let first = earlier.last().map_or(0, |step| step.forks);
        let prefix = descend(vm, ROOT, &vm.trace.forks[..first]);
        (*self.prefix.get_or_insert(prefix) == prefix).then_some(first)
    }

    fn solve(
        &mut self,
        explorer: &mut Explorer,
        case: &Case,
        parent: NodeName,
        fork: &Fork,
        excluded: &[u64],
    ) {
        let bounds = explorer.bounds;
        let is_pin = fork.kind == ForkKind::Pin;
        explorer.leaves.pinned += u64::from(is_pin && excluded.is_empty());
        let is_open = fork
            .outcome
            .is_some_and(|it| !explorer.claims.is_covered(it));
        // A fork to an open goal may pass the bounds, though not by much.
        let slack = 1 + usize::from(is_open);
        if !matches!(explorer.inputs, Inputs::Solved)
            || self.paths >= bounds.paths * slack
            || self.queries >= bounds.queries * slack
            || excluded.len() + 1 >= bounds.pinned_values
            || explorer.solver.is_out_of_time()
        {
            explorer.leaves.unexplored += 1;
            return;
        }
        let mut excluded = SmallVec::from_slice(excluded);
        let mut goal = fork.condition;
        if is_pin {
            let vm = &mut explorer.runner.vm;
            let pinned = comparison(vm, fork).filter(|it| it.0 == Relation::Eq);
            if let Some((_, term, _)) = pinned {
                for &bits in &excluded {
                    let value = vm.terms.constant(vm.terms.sort(term), bits);
                    let differs = vm.terms.compare(Relation::Ne, term, value);
                    goal = vm.terms.and(goal, differs);
                }
            }
            excluded.push(pinned.map_or(0, |it| it.2));
        }
        self.queries += 1;
        let before = explorer.solver.work();
        match explorer.solve(fork, goal, self.wasted < bounds.patience) {
            Answer::Model(model) => {
                let runner = &explorer.runner;
                self.paths += 1;
                self.solved.push_back(Solved {
                    case: case.solved(runner.catalog, &runner.inputs, &model),
                    parent: Some(parent),
                    excluded,
                });
            }
            Answer::Infeasible => explorer.leaves.infeasible += 1,
            Answer::Unknown => {
                explorer.leaves.unknown += 1;
                self.wasted += explorer.solver.work() - before;
            }
        }
    }
}

/// The node that a run comes to from `node`, if it leaves these forks behind.
fn descend(vm: &Vm, node: NodeName, forks: &[Fork]) -> NodeName {
    let mix = |name: u64, word: u64| {
        let product =
            u128::from(name.rotate_left(17) ^ word ^ 0x243F_6A88_85A3_08D3) * 0x9E37_79B9_7F4A_7C15;
        product as u64 ^ (product >> 64) as u64
    };
    forks.iter().fold(node, |name, fork| {
        let name = mix(name, fork.site);
        match fork.kind {
            ForkKind::Pin => comparison(vm, fork).map_or(name, |(relation, _, bits)| {
                mix(mix(name, relation as u64), bits)
            }),
            _ => name,
        }
    })
}

/// The condition that the path took at a fork, if it compares a term with a constant.
fn comparison(vm: &Vm, fork: &Fork) -> Option<(Relation, TermId, u64)> {
    match vm.terms.node(vm.trace.path[fork.position]) {
        Node::Compare(relation, term, value) => {
            Some((relation, term, vm.terms.as_constant(value)?))
        }
        _ => None,
    }
}

fn count(explorer: &mut Explorer, case: &Case, end: &End) {
    let runner = &explorer.runner;
    let last = runner.executed().get(case.len() - 1);
    let mut own_inputs = (runner.inputs.iter().rev()).take_while(|it| it.step + 1 == case.len());
    let is_cut = last.is_none_or(|step| step.is_unstable)
        || runner.vm.trace.is_cut
        || own_inputs.any(|input| matches!(input.part, Part::Length | Part::Elements));
    explorer.leaves.cut += u64::from(is_cut);
    explorer.leaves.terminal += u64::from(matches!(end, End::Returned | End::Threw(..)));
}
