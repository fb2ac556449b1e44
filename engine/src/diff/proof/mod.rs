//! Proves that two versions of a method do the same, for all arguments and from all states.
//!
//! It reads code and runs none. A callee that is the same in both is an unknown function, and so are
//! the heap and the libraries. Both versions have to make the same calls of those, write the same
//! fields, and end alike.

mod algebra;
mod calls;
mod meeting;
mod memory;
mod product;
mod run;

use program::{CallKind, Insn, MethodId};
use rustc_hash::{FxHashMap, FxHashSet};
use solver::{Cache, Config, Deadline, Solver};

use super::reach::{Cause, Node, Reach};
use product::{Context, Product, Tactic};
use run::Frame;

/// For one tactic, and for all the proofs of a class. A unit is about 5 ns.
const TACTIC_WORK: u64 = 60_000_000;
const CLASS_WORK: u64 = 400_000_000;
/// One proof may wait for so many of its callees'.
const MAX_NESTING: usize = 24;

pub struct Prover<'a, 'p> {
    versions: &'a [Reach<'p>; 2],
    config: &'a Config,
    deadline: Deadline,
    work: u64,
    /// A pair whose proof is under way counts as not proved.
    proved: FxHashMap<[MethodId; 2], bool>,
    nesting: usize,
}

/// The proof of one method, which may take for granted that its own calls do the same.
struct Induction<'i, 'a, 'p> {
    prover: &'i mut Prover<'a, 'p>,
    methods: [MethodId; 2],
    /// The same, unless one of them only overrides the other.
    given: [Option<MethodId>; 2],
    trusted: FxHashMap<(usize, MethodId, u32), bool>,
}

impl<'a, 'p> Prover<'a, 'p> {
    pub fn new(versions: &'a [Reach<'p>; 2], config: &'a Config, deadline: Deadline) -> Self {
        Self {
            versions,
            config,
            deadline,
            work: 0,
            proved: FxHashMap::default(),
            nesting: 0,
        }
    }

    pub fn is_same(&mut self, methods: [MethodId; 2]) -> bool {
        let is_twin = self.are_twins(methods);
        let is_settled = |side| self.are_settled(side, vec![Node::Method(methods[side])], None);
        (is_twin && (0..2).all(is_settled)) || self.prove(methods)
    }

    fn are_twins(&self, [old, new]: [MethodId; 2]) -> bool {
        self.versions[0].there.method(old) == Some(new)
    }

    /// Whether each change that some nodes lead to is proved to keep behaviour.
    fn are_settled(&mut self, side: usize, mut open: Vec<Node>, given: Option<MethodId>) -> bool {
        let version = &self.versions[side];
        let mut seen = FxHashSet::from_iter(given.map(Node::Method));
        while let Some(node) = open.pop() {
            match (version.cause(node), node) {
                _ if !seen.insert(node) => {}
                (None, _) => open.extend(version.needs(node)),
                (Some(Cause::Code), Node::Method(own))
                    if let Some(other) = version.there.method(own) =>
                {
                    if !self.prove(if side == 0 {
                        [own, other]
                    } else {
                        [other, own]
                    }) {
                        return false;
                    }
                }
                _ => return false,
            }
        }
        true
    }

    fn prove(&mut self, methods: [MethodId; 2]) -> bool {
        if let Some(&is_proved) = self.proved.get(&methods) {
            return is_proved;
        }
        self.proved.insert(methods, false);
        self.nesting += 1;
        let is_proved = self.nesting < MAX_NESTING && self.try_tactics(methods);
        self.nesting -= 1;
        self.proved.insert(methods, is_proved);
        is_proved
    }

    fn try_tactics(&mut self, methods: [MethodId; 2]) -> bool {
        let programs = self.versions.each_ref().map(|it| it.there.from);
        let [old, new] = [0, 1].map(|it| programs[it].method(methods[it]));
        let modifiers = |it: &program::Method| (it.flags.is_static(), it.flags.is_synchronized());
        // An initialiser is a part of its class, and has to be proved first.
        let has_settled_class = |(side, it): (usize, &program::Method)| {
            let classes = self.versions[side].classes_needed(it.id);
            self.are_settled(side, classes, Some(it.id).filter(|_| it.name == "<clinit>"))
        };
        if modifiers(old) != modifiers(new)
            || ![old, new].into_iter().enumerate().all(has_settled_class)
        {
            return false;
        }
        let cache = Cache::default();
        let mut solver = Solver::new(self.config, &cache).until(self.deadline);
        let given = methods.map(|it| self.are_twins(methods).then_some(it));
        let mut induction = Induction {
            prover: self,
            methods,
            given,
            trusted: FxHashMap::default(),
        };
        let (mut has_loops, mut has_callees) = (false, false);
        for (pairs_loops, enters_all) in
            [(true, false), (true, true), (false, false), (false, true)]
        {
            if (!pairs_loops && !has_loops) || (enters_all && !has_callees) {
                continue;
            }
            let work = TACTIC_WORK.min(CLASS_WORK.saturating_sub(induction.prover.work) / 4);
            let (tactic, before) = (
                Tactic {
                    pairs_loops,
                    enters_all,
                },
                solver.work(),
            );
            let mut product = Product::new(programs, &mut induction, tactic, (&mut solver, work));
            let is_proved = product.prove(methods).is_some();
            has_loops |= product.has_met_loop;
            has_callees |= product.has_spared_callee;
            let work = product.work;
            induction.prover.work += work + solver.work() - before;
            if is_proved {
                return true;
            }
        }
        false
    }
}

impl Context for Induction<'_, '_, '_> {
    fn trusts(&mut self, side: usize, method: MethodId, at: u32) -> bool {
        let version = &self.prover.versions[side];
        *self.trusted.entry((side, method, at)).or_insert_with(|| {
            let insn = &version.there.from.insns(method)[at as usize];
            let needs = version.needs_of(method, insn);
            !version.is_unsettling(insn) && self.prover.are_settled(side, needs, self.given[side])
        })
    }

    fn target(&mut self, side: usize, frame: &Frame, class: Option<&str>) -> Option<MethodId> {
        let version = &self.prover.versions[side];
        let (program, Insn::Invoke { kind, method, .. }) = (version.there.from, frame.insn())
        else {
            return None;
        };
        let named = program.method(program.resolve_method(method).ok()?);
        let is_bound = *kind != CallKind::Virtual
            || named.flags.is_private()
            || named.flags.is_final()
            || program.class(named.class).flags.is_final();
        // A mock may stand for any other class.
        let is_own = || {
            let nest = program.nestmates(program.method(self.methods[side]).class);
            nest.is_some_and(|it| it.contains(&named.class))
                && !program.class(named.class).flags.is_interface()
                && version.callees(frame.method, *kind, method) == [named.id]
        };
        let target = match class {
            Some(class) => program.method(program.select(program.load(class).ok()?, named.id)),
            None => Some(named).filter(|_| is_bound || is_own())?,
        };
        let is_plain = version.is_read(target.class)
            && !target.flags.is_synchronized()
            && !program.insns(target.id).is_empty();
        let classes = version.classes_needed(target.id);
        (is_plain && self.prover.are_settled(side, classes, self.given[side])).then_some(target.id)
    }
}
