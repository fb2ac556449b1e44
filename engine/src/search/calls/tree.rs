//! The constraint tree of one call with one choice of references.

use rustc_hash::FxHashSet;
use sjvm::ForkKind;
use smallvec::SmallVec;
use solver::{Answer, Effort, Relation};

use super::callees::{Calls, Way};
use super::node::{NodeName, comparison};
use super::{CallPath, CallSearch, Inputs};
use crate::harness::case::Case;
use crate::harness::inputs::Part;
use crate::harness::runner::{End, Runner};
use crate::paths::completeness::Cut;
use crate::paths::explorer::{Explorer, Flip, Path, Policy, Split, ask};

/// In a timed run, how often one task may give normal effort to one fork.
const NORMAL_TRIES: u32 = 2;

pub struct ConstraintTree {
    explorer: Explorer<Case, Turn>,
    nodes: Nodes,
}

#[derive(Default)]
struct Turn {
    /// The decision that it goes another way at, except for the first run.
    parent: Option<NodeName>,
    /// Its position among the forks of the run that found it.
    fork: usize,
    /// If that is a pin, the values that it has had.
    excluded: SmallVec<[u64; 2]>,
    /// If it lies in a callee, its name there.
    in_callee: Option<Way>,
}

/// The policy that flips each fork of the last call once.
#[derive(Default)]
struct Nodes {
    /// The path through the earlier calls, which every run must repeat.
    prefix: Option<NodeName>,
    /// The nodes that some run has passed or ended at.
    visited: FxHashSet<NodeName>,
    models: usize,
    /// Those of them for ways through callees that had been taken before.
    retraced: usize,
    queries: usize,
    /// The work of the queries that got no answer.
    wasted: u64,
}

impl ConstraintTree {
    /// The tree of the last call of `case`, after the path that the calls before it take.
    pub fn new(case: Case) -> Self {
        Self {
            explorer: Explorer::new(case, Turn::default()),
            nodes: Nodes::default(),
        }
    }

    /// Runs a path that this tree has not run yet, and leaves the runner at its end.
    pub fn next(&mut self, search: &mut CallSearch) -> Option<CallPath> {
        let path = self.explorer.next(search, &mut self.nodes);
        (search.completeness).absorb(std::mem::take(&mut self.explorer.completeness));
        path.map(|it| CallPath {
            case: it.witness,
            end: it.end,
        })
    }
}

impl Policy<CallSearch<'_, '_, '_>> for Nodes {
    type Turn = Turn;

    fn split(
        &mut self,
        search: &mut CallSearch,
        path: &mut Path<Case, End, Turn>,
    ) -> Split<Case, Turn> {
        let (case, turn, end) = (&path.witness, &path.turn, &path.end);
        let (mut split, vm) = (Split::at(Vec::new()), &search.runner.vm);
        let Some(mut at) = self.first_own_fork(search.runner, case, end) else {
            (split.cuts, split.is_wanted) = (vec![Cut::Strayed], false);
            return split;
        };
        let (mut node, mut calls) = (NodeName::ROOT, Calls::default());
        let mut is_new = self.visited.insert(node);
        let mut has_arrived = turn.parent.is_none();
        for siblings in vm.trace.forks[at..].chunk_by(|a, b| a.position == b.position) {
            let (child, in_method) = (node.after(vm, siblings), calls.pass(vm, siblings));
            let is_new_child = self.visited.insert(child);
            let arrives = is_new_child && turn.parent == Some(node);
            // The other values of a pin are found one by one, each by the run of the one before.
            if is_new || (arrives && siblings[0].kind == ForkKind::Pin) {
                let excluded = if is_new { &[][..] } else { &turn.excluded };
                for (fork, sibling) in (at..).zip(siblings) {
                    if sibling.kind == ForkKind::Pin && excluded.is_empty() {
                        split.cuts.push(Cut::Pinned(search.bounds.pinned_values));
                    }
                    split.forks.push(Turn {
                        parent: Some(node),
                        fork,
                        excluded: excluded.into(),
                        in_callee: Way::of(vm, in_method, sibling),
                    });
                }
            }
            has_arrived |= arrives;
            (node, at, is_new) = (child, at + siblings.len(), is_new_child);
        }
        split.cuts.extend((!has_arrived).then_some(Cut::Strayed));
        (split.cuts).extend(imprecision(search.runner, case).filter(|_| is_new));
        split.is_wanted = is_new;
        split
    }

    fn flip(&mut self, search: &mut CallSearch, turn: &mut Turn) -> Flip {
        let (bounds, fork) = (search.bounds, search.runner.vm.trace.forks[turn.fork]);
        let is_open = fork.outcome.is_some_and(|it| !search.claims.is_covered(it));
        // A fork to an open goal may pass the bounds, though not by much.
        let slack = 1 + usize::from(is_open);
        let retraces = !is_open
            && turn
                .in_callee
                .is_some_and(|it| search.callee_ways.contains(&it));
        if !matches!(search.inputs, Inputs::Solved)
            || (retraces && self.retraced >= bounds.retraced)
            || self.models + 1 >= bounds.paths * slack
            || self.queries >= bounds.queries * slack
            || turn.excluded.len() + 1 >= bounds.pinned_values
            || search.solver.is_out_of_time()
        {
            return Flip::Cut(Cut::Unexplored);
        }
        let mut goal = fork.condition;
        if fork.kind == ForkKind::Pin {
            let vm = &mut search.runner.vm;
            let pinned = comparison(vm, &fork).filter(|it| it.0 == Relation::Eq);
            if let Some((_, term, _)) = pinned {
                for &bits in &turn.excluded {
                    let value = vm.terms.constant(vm.terms.sort(term), bits);
                    let differs = vm.terms.compare(Relation::Ne, term, value);
                    goal = vm.terms.and(goal, differs);
                }
            }
            turn.excluded.push(pinned.map_or(0, |it| it.2));
        }
        self.queries += 1;
        let may_try_again = is_open && search.tries.get(&fork.site) < Some(&NORMAL_TRIES);
        let (first, second) = match self.wasted < bounds.patience {
            true => (Effort::Normal, Some(Effort::Hard)),
            false => (Effort::Quick, may_try_again.then_some(Effort::Normal)),
        };
        let count = |_: &Effort| *search.tries.entry(fork.site).or_default() += 1;
        let efforts = [first].into_iter().chain(second.into_iter().inspect(count));
        let (vm, before) = (&search.runner.vm, search.solver.work());
        let path = &vm.trace.path[..fork.position];
        let answer = ask(search.solver, efforts, &vm.terms, path, goal);
        match answer {
            Answer::Model(_) => {
                self.models += 1;
                self.retraced += usize::from(retraces);
                search.callee_ways.extend(turn.in_callee);
            }
            Answer::Infeasible => {}
            Answer::Unknown => {
                self.wasted += search.solver.work() - before;
                (search.runner.obstacles.unknown).extend(second.and(fork.outcome));
            }
        }
        answer.into()
    }
}

impl Nodes {
    /// Where the forks of the last call start, unless the run left the path before it.
    fn first_own_fork(&mut self, runner: &Runner, case: &Case, end: &End) -> Option<usize> {
        let (executed, vm) = (runner.executed(), &runner.vm);
        let earlier = executed.get(..case.len() - 1)?;
        if matches!(end, End::Threw(..)) && executed.len() < case.len() {
            return None;
        }
        let first = earlier.last().map_or(0, |step| step.forks);
        let prefix = NodeName::ROOT.after(vm, &vm.trace.forks[..first]);
        (*self.prefix.get_or_insert(prefix) == prefix).then_some(first)
    }
}

fn imprecision(runner: &Runner, case: &Case) -> Option<Cut> {
    let Some(last) = runner.executed().get(case.len() - 1) else {
        return Some(Cut::Unfinished);
    };
    let mut own = (runner.inputs.iter().rev()).take_while(|it| it.input.step + 1 == case.len());
    if last.is_unstable {
        Some(Cut::Unstable)
    } else if runner.vm.trace.is_cut {
        Some(Cut::DroppedTerm)
    } else {
        (own.any(|it| it.part == Part::Length)).then_some(Cut::BoundedLength)
    }
}
