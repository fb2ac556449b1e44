//! One machine's copy of the methods that it has run, as ops.

use std::iter::chain;

use program::{ClassId, Code, Comparison, Insn, Method, MethodId, Operand, Reg, Switch};
use rustc_hash::FxHashMap;

use super::native::Natives;
use super::op::Op;
use crate::plan::OutcomeId;
use crate::{Moment, Run, Vm, WatchPlan, WatchedMethod};

pub struct Linked<'p> {
    pub ops: Vec<Op>,
    /// For each op, its method's position in `methods` and its instruction's index.
    places: Vec<(u32, u32)>,
    methods: Vec<LinkedMethod<'p>>,
    entries: FxHashMap<MethodId, u32>,
    /// The entry that the virtual call at an op takes for a class of receiver.
    pub dispatch: FxHashMap<(u32, ClassId), u32>,
    /// What Rust code has looked up: overriding methods, and methods by name.
    pub selected: FxHashMap<(ClassId, MethodId), MethodId>,
    pub named: FxHashMap<(&'static str, &'static str), MethodId>,
    pub branches: Vec<WatchedBranch>,
    pub switches: Vec<LinkedSwitch<'p>>,
    /// How many `Load` ops have been given a number.
    pub constants: u32,
    pub plan: &'p WatchPlan,
}

pub struct LinkedMethod<'p> {
    pub method: &'p Method,
    pub code: Option<&'p Code>,
    pub natives: Natives,
    pub watched: Option<&'p WatchedMethod>,
    pub is_on_class_path: bool,
    /// If it is among the plan's seams, the method that may stand in for it.
    pub seam: Option<Option<MethodId>>,
    /// The first op of each instruction.
    pub starts: Vec<u32>,
}

pub struct WatchedBranch {
    pub test: Comparison,
    pub a: Reg,
    pub b: Operand,
    pub target: u32,
    pub first_outcome: OutcomeId,
}

pub struct LinkedSwitch<'p> {
    pub table: &'p Switch,
    pub targets: Vec<u32>,
    pub first_outcome: Option<OutcomeId>,
}

const NO_METHOD: (u32, u32) = (u32::MAX, 0);

impl<'p> Linked<'p> {
    pub fn new(plan: &'p WatchPlan) -> Self {
        Self {
            // Rust code calls from the first op, so the call returns to the second.
            ops: vec![Op::Exit; 2],
            places: vec![NO_METHOD; 2],
            methods: Vec::new(),
            entries: FxHashMap::default(),
            dispatch: FxHashMap::default(),
            selected: FxHashMap::default(),
            named: FxHashMap::default(),
            branches: Vec::new(),
            switches: Vec::new(),
            constants: 0,
            plan,
        }
    }

    /// The method and the instruction index of an op, unless it belongs to the host.
    #[inline]
    pub fn place(&self, pc: usize) -> Option<(&LinkedMethod<'p>, u32)> {
        let (method, insn) = self.places[pc];
        Some((self.methods.get(method as usize)?, insn))
    }

    #[inline]
    pub fn method_at(&self, pc: usize) -> Option<&'p Method> {
        Some(self.place(pc)?.0.method)
    }

    /// Whether a call of its method starts with this op.
    pub fn is_entry(&self, pc: usize) -> bool {
        pc > 0 && self.places[pc].0 != self.places[pc - 1].0
    }

    /// The code and the instruction index of an op, unless it belongs to the host or is a native.
    pub fn code_at(&self, pc: usize) -> Option<(&'p Code, u32)> {
        let is_native = matches!(self.ops[pc], Op::Native | Op::Intrinsic);
        let (linked, insn) = self.place(pc).filter(|_| !is_native)?;
        Some((linked.code?, insn))
    }

    fn push(&mut self, op: Op, insn: u32) {
        self.ops.push(op);
        self.places.push((self.methods.len() as u32, insn));
    }

    fn append(
        &mut self,
        code: &'p Code,
        is_synchronized: bool,
        watched: Option<&WatchedMethod>,
        notes_premises: bool,
    ) -> Vec<u32> {
        let probe = |at: u32, moment| {
            let probes = watched.map(|it| &it.probes).filter(|it| !it.is_empty())?;
            (probes.contains_key(&(at, moment))).then_some(Op::Probe(moment))
        };
        let before = |at: u32| {
            let mark = watched.and_then(|it| it.marks.get(&at));
            let mark = mark.map(|&outcome| Op::Mark { outcome });
            chain(mark, probe(at, Moment::Before))
        };
        if is_synchronized {
            self.push(Op::Lock, 0);
        }
        if let Some(op) = probe(0, Moment::Entry) {
            self.push(op, 0);
        }
        let (mut starts, mut next) = (Vec::with_capacity(code.insns.len()), self.ops.len());
        for at in 0..code.insns.len() as u32 {
            starts.push(next as u32);
            next += 1 + before(at).chain(probe(at, Moment::After)).count();
        }
        let place = |target: u32| starts[target as usize];
        for (at, insn) in (0..).zip(&code.insns) {
            before(at).for_each(|op| self.push(op, at));
            let first_outcome = watched.and_then(|watched| watched.branches.get(&at).copied());
            let op = match (insn, first_outcome) {
                _ if notes_premises && insn.compares_objects() => Op::Slow,
                (Insn::Return { .. }, _) if is_synchronized => Op::Slow,
                (&Insn::If { test, a, b, target }, Some(first_outcome)) => {
                    let branch = self.branches.len() as u32;
                    self.branches.push(WatchedBranch {
                        test,
                        a,
                        b,
                        target: place(target),
                        first_outcome,
                    });
                    Op::Watched { branch }
                }
                (Insn::Switch { key, table }, _) => {
                    let switch = self.switches.len() as u32;
                    let targets = table.targets.iter().map(|&target| place(target)).collect();
                    self.switches.push(LinkedSwitch {
                        table,
                        targets,
                        first_outcome,
                    });
                    Op::Switch { key: *key, switch }
                }
                _ => Op::of(insn, self.ops.len() as u32, place),
            };
            self.push(op, at);
            if let Some(op) = probe(at, Moment::After) {
                self.push(op, at);
            }
        }
        starts
    }
}

impl Vm<'_> {
    /// The first op of a method, which is linked if need be.
    pub(crate) fn entry(&mut self, id: MethodId) -> Run<u32> {
        if let Some(&entry) = self.linked.entries.get(&id) {
            return Ok(entry);
        }
        let (method, code) = (self.program.method(id), self.program.code(id)?);
        let class = self.program.class(method.class);
        let mut natives = (self.library.natives)(class, method);
        if self.linked.plan.keeps_calls.is_some() {
            natives.keeping = (self.library.keeping)(class, method);
        }
        let linked = &mut self.linked;
        let entry = linked.ops.len() as u32;
        if let Some(quick) = natives.quick {
            linked.push(Op::Quick(quick), 0);
        }
        let is_replaced = natives.always.is_some() || natives.calling.is_some();
        let seam = linked.plan.seams.methods.get(&id).copied();
        if is_replaced || natives.notice.is_some() || seam.is_some() || code.is_none() {
            linked.push(Op::Native, 0);
        } else if natives.symbolic.is_some() || natives.keeping.is_some() {
            linked.push(Op::Intrinsic, 0);
        }
        let watched = linked.plan.methods.get(&id);
        let starts = code.map_or_else(Vec::new, |code| {
            let is_synchronized = method.flags.is_synchronized();
            linked.append(code, is_synchronized, watched, self.settings.notes_premises)
        });
        linked.methods.push(LinkedMethod {
            method,
            code,
            natives,
            watched,
            is_on_class_path: class.is_on_class_path(),
            seam,
            starts,
        });
        linked.entries.insert(id, entry);
        Ok(entry)
    }
}
