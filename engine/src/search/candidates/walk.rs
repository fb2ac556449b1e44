//! Explores a prefix tree depth first. A walk is plain data, so any task can go on with it.

use rustc_hash::FxHashMap;
use seqgen::{NodeId, PrefixTree, Sequence};

use super::criteria::{self, Steps};
use super::{Reductions, Totals};
use crate::harness::case::{Case, Step};
use crate::paths::completeness::Cut;
use crate::search::calls::{Assignments, CallPath, CallSearch, ConstraintTree};

pub struct Walk {
    tree: PrefixTree,
    stack: Vec<Frame>,
    visits: FxHashMap<NodeId, usize>,
}

/// One path through a prefix, and how far the calls that follow it are explored.
struct Frame {
    prefix: Case,
    must_be_taken: Steps,
    /// The next last.
    calls: Vec<(NodeId, Assignments)>,
    current: Option<ConstraintTree>,
}

impl Walk {
    pub fn new(search: &mut CallSearch, sequences: &[Sequence], reductions: Reductions) -> Self {
        let mut walk = Self {
            tree: PrefixTree::new(sequences, reductions.generation),
            stack: Vec::new(),
            visits: FxHashMap::default(),
        };
        walk.enter(search, None, Case::default(), 0);
        walk
    }

    pub fn is_finished(&self) -> bool {
        self.stack.is_empty()
    }

    /// Runs at most one path.
    pub fn advance(
        &mut self,
        search: &mut CallSearch,
        reductions: Reductions,
        totals: &mut Totals,
    ) {
        let Some(frame) = self.stack.last_mut() else {
            return;
        };
        let Some((node, assignments)) = frame.calls.last_mut() else {
            self.stack.pop();
            return;
        };
        let node = *node;
        let visits = self.visits.entry(node).or_default();
        if *visits >= search.bounds.visits {
            search.completeness.cut(Cut::Unexplored);
            frame.current = None;
            frame.calls.pop();
        } else if let Some(path) = frame.current.as_mut().and_then(|it| it.next(search)) {
            *visits += 1;
            self.follow(search, node, path, reductions, totals);
        } else if let Some(step) = assignments.next() {
            let is_last = self.tree[node].children.is_empty();
            let is_idle = is_last && !takes_all(&step, frame.must_be_taken);
            frame.current = (!is_idle).then(|| ConstraintTree::new(frame.prefix.with(step)));
        } else {
            frame.current = None;
            frame.calls.pop();
        }
    }

    fn follow(
        &mut self,
        search: &mut CallSearch,
        node: NodeId,
        path: CallPath,
        reductions: Reductions,
        totals: &mut Totals,
    ) {
        if self.tree[node].ends_sequence && path.is_finished() {
            let finished = totals.paths.entry(self.tree[node].call).or_default();
            finished.returned += u64::from(path.returned());
            finished.threw += u64::from(!path.returned());
        }
        if path.returned() && !self.tree[node].children.is_empty() {
            let verdict = match reductions.path_criteria {
                true => criteria::judge(search.runner, &path.case),
                false => criteria::Verdict::default(),
            };
            let is_duplicate = verdict.is_out_of_order && reductions.generation.partial_order;
            if !verdict.has_idle_call && !is_duplicate {
                self.enter(search, Some(node), path.case.clone(), verdict.must_be_taken);
            }
        }
        search.offer(&path);
    }

    fn enter(
        &mut self,
        search: &mut CallSearch,
        node: Option<NodeId>,
        prefix: Case,
        must_be_taken: Steps,
    ) {
        let children = node.map_or(self.tree.roots(), |node| &self.tree[node].children);
        let calls = (children.iter().rev())
            .map(|&child| {
                let call = self.tree[child].call;
                (child, Assignments::new(search, &prefix, call))
            })
            .collect();
        self.stack.push(Frame {
            prefix,
            must_be_taken,
            calls,
            current: None,
        });
    }
}

fn takes_all(step: &Step, results: Steps) -> bool {
    step.results().fold(results, |rest, it| rest & !(1 << it)) == 0
}
