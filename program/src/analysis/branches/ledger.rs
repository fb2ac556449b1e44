//! The branches, lines and methods that JaCoCo counts in some classes, and which of them a run covers.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::filters::{Arm, Edge, Filters, Inlining, Verdicts};
use super::flow::{self, Flow, Signal};
use super::{Standing, standings};
use crate::bytecode::Bytecode;
use crate::{ClassId, Code, Insn, MethodId, Program, closure};

/// A line of a class.
type Line = (ClassId, u16);

#[derive(Default)]
pub struct Ledger {
    /// Every method that has a body.
    pub methods: IndexMap<MethodId, Account>,
    /// The lines of Kotlin's inline functions that have copies. They count without their branches.
    inlined: FxHashSet<Line>,
    /// Classes from one source file share their lines.
    files: FxHashMap<ClassId, String>,
}

/// The part of the ledger for one method.
pub struct Account {
    class: ClassId,
    flow: Flow,
    /// For each op, the first of the copies that `finally` made of it.
    firsts: Vec<usize>,
    /// The first copy and the line of each op that counts.
    counted: Vec<(usize, u16)>,
    /// The ops of inlined functions, each with the line that it is a copy of.
    copies: Vec<(usize, Line)>,
    pub branches: Vec<Branch>,
    pub standings: Vec<Standing>,
    /// For a jump or switch in a later copy of a `finally` block, its twin in the first.
    pub twins: FxHashMap<u32, u32>,
}

pub struct Branch {
    /// An instruction, and a way out of it that covers the branch.
    pub aim: (u32, u32),
    /// Whether nothing else does.
    pub has_one_way: bool,
    pub is_counted: bool,
    line: u16,
    edges: Vec<Edge>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Share {
    pub covered: usize,
    pub total: usize,
}

#[derive(Default)]
pub struct Counts {
    /// By method and aim, whether each branch is covered.
    pub branches: FxHashMap<(MethodId, (u32, u32)), bool>,
    pub lines: Share,
    pub methods: Share,
}

impl Ledger {
    pub fn of(program: &Program, classes: &[ClassId]) -> Self {
        let (mut ledger, classes) = (Self::default(), with_inlined_objects(program, classes));
        for &id in &classes {
            let class = program.class(id);
            let file = class.source_file().unwrap_or_else(|| class.name.clone());
            ledger.files.insert(id, file);
            let filters = Filters::of(program, class);
            let is_named = |name: &str| classes.iter().find(|&&it| program.class(it).name == name);
            let inlinings: Vec<(&Inlining, ClassId)> = (filters.inlinings.iter())
                .filter(|_| !class.flags.is_synthetic())
                .filter_map(|it| Some((it, *is_named(&it.from_class)?)))
                .collect();
            for method in program.methods_of(id) {
                if let (Some(bytecode), Ok(Some(code))) =
                    (program.bytecode(method.id), program.code(method.id))
                {
                    let verdicts = filters.apply(method, &bytecode);
                    let mut account = Account::new(id, (&bytecode, code), &verdicts);
                    account.copies = copies(&bytecode, &inlinings);
                    ledger.inlined.extend(account.copies.iter().map(|it| it.1));
                    ledger.methods.insert(method.id, account);
                }
            }
        }
        for account in ledger.methods.values_mut() {
            for branch in &mut account.branches {
                branch.is_counted = !ledger.inlined.contains(&(account.class, branch.line));
            }
        }
        ledger
    }

    /// The account of a method that a person wrote.
    pub fn written(&self, method: MethodId) -> Option<&Account> {
        (self.methods.get(&method)).filter(|it| !it.counted.is_empty())
    }

    /// Counts the chosen methods, after a run that gave these signals.
    pub fn count(
        &self,
        is_chosen: impl Fn(MethodId) -> bool,
        was_seen: impl Fn(MethodId, Signal) -> bool,
    ) -> Counts {
        let mut counts = Counts::default();
        let (mut run_as_copies, mut lines_of_methods) = (FxHashSet::default(), Vec::new());
        for (&method, account) in &self.methods {
            let edges = account.flow.covered(&|signal| was_seen(method, signal));
            let first = |&(op, way): &Edge| (account.firsts[op], way);
            let edges: FxHashSet<Edge> = edges.iter().map(first).collect();
            let ops: FxHashSet<usize> = edges.iter().map(|it| it.0).collect();
            let copies = (account.copies.iter()).filter(|it| ops.contains(&account.firsts[it.0]));
            run_as_copies.extend(copies.map(|it| it.1));
            if is_chosen(method) && !account.counted.is_empty() {
                for branch in account.branches.iter().filter(|it| it.is_counted) {
                    let is_covered = branch.edges.iter().any(|it| edges.contains(&first(it)));
                    counts.branches.insert((method, branch.aim), is_covered);
                }
                let lines = (account.counted.iter()).map(|(op, line)| (*line, ops.contains(op)));
                lines_of_methods.push((account.class, lines.collect::<Vec<_>>()));
            }
        }
        // Code that was only ever inlined has no op where it was written, but its lines count.
        let with_inlined = |class: ClassId, lines: &[(u16, bool)]| {
            let numbers = || lines.iter().map(|it| it.0).filter(|&it| it != 0);
            let span = numbers().min().unwrap_or(1)..=numbers().max().unwrap_or(0);
            let inlined = (self.inlined.iter()).filter(|it| it.0 == class && span.contains(&it.1));
            let inlined = inlined.map(|it| (it.1, run_as_copies.contains(it)));
            Vec::from_iter(inlined.chain(lines.iter().copied()))
        };
        let mut by_class: FxHashMap<ClassId, Vec<(u16, bool)>> = FxHashMap::default();
        for (class, lines) in lines_of_methods {
            let is_covered = with_inlined(class, &lines).iter().any(|it| it.1);
            counts.methods.total += 1;
            counts.methods.covered += usize::from(is_covered);
            by_class.entry(class).or_default().extend(lines);
        }
        let mut all: FxHashMap<(&str, u16), bool> = FxHashMap::default();
        for (class, lines) in by_class {
            for (line, is_covered) in with_inlined(class, &lines) {
                if line != 0 {
                    *all.entry((&self.files[&class], line)).or_default() |= is_covered;
                }
            }
        }
        counts.lines = Share {
            covered: all.values().filter(|&&it| it).count(),
            total: all.len(),
        };
        counts
    }
}

/// Kotlin copies the anonymous classes of an inlined function, and does not list them as nested.
fn with_inlined_objects(
    program: &Program,
    classes: &[ClassId],
) -> IndexSet<ClassId, FxBuildHasher> {
    let is_copy = |name: &str| {
        let mut rests =
            (classes.iter()).filter_map(|&it| name.strip_prefix(&program.class(it).name));
        name.contains("$$inlined$") && rests.any(|it| it.starts_with('$'))
    };
    closure(classes.iter().copied(), |class| {
        let insns = (program.methods_of(class)).flat_map(|it| program.insns(it.id));
        insns.filter_map(|insn| match insn {
            Insn::New { class, .. } if is_copy(&class.name) => program.resolve_class(class).ok(),
            _ => None,
        })
    })
}

fn copies(code: &Bytecode, inlinings: &[(&Inlining, ClassId)]) -> Vec<(usize, Line)> {
    let source = |line: u32| {
        let (inlining, class) = inlinings.iter().find(|it| it.0.lines.contains(&line))?;
        let line = (line - inlining.lines.start).checked_add(inlining.from_line)?;
        Some((*class, line.try_into().ok()?))
    };
    let ops = code.ops.iter().enumerate();
    ops.filter_map(|(at, op)| Some((at, source(op.line.into())?)))
        .collect()
}

impl Account {
    fn new(class: ClassId, (bytecode, code): (&Bytecode, &Code), verdicts: &Verdicts) -> Self {
        let (ops, flow) = (&bytecode.ops, Flow::of(bytecode));
        let ways = |at: usize| flow::ways(&ops[at], at).len();
        let mut first_of_original = FxHashMap::default();
        let firsts: Vec<usize> = (0..ops.len())
            .map(|at| *first_of_original.entry(verdicts.original(at)).or_insert(at))
            .collect();
        // Code that only looks like a copy may have switches of another size, or be dead.
        let twin = |at: usize| {
            let is_alike = ways(firsts[at]) == ways(at);
            (flow.insns[firsts[at]].filter(|_| is_alike)).or(flow.insns[at])
        };
        let (mut counted, mut branches) = (Vec::new(), Vec::new());
        for (at, op) in ops.iter().enumerate() {
            if verdicts.original(at) != at || verdicts.is_ignored(at) {
                continue;
            }
            counted.push((firsts[at], op.line));
            let arms = (verdicts.arms.get(&at).cloned())
                .unwrap_or_else(|| (0..ways(at)).map(|way| Arm::plain((at, way))).collect());
            if arms.len() > 1 {
                branches.extend(arms.into_iter().filter_map(|Arm { aim, edges }| {
                    Some(Branch {
                        aim: (twin(aim.0)?, aim.1 as u32),
                        has_one_way: edges == [aim],
                        is_counted: true,
                        line: op.line,
                        edges,
                    })
                }));
            }
        }
        let twins: FxHashMap<u32, u32> = (0..ops.len())
            .filter(|&at| firsts[at] != at && ways(at) > 1)
            .filter_map(|at| flow.insns[at].zip(twin(at)))
            .filter(|(insn, twin)| insn != twin)
            .collect();
        let aimed_at: FxHashSet<u32> = branches.iter().map(|it| it.aim.0).collect();
        let mut standings = standings(code);
        for (insn, &op) in (0..).zip(&bytecode.origins) {
            if verdicts.is_ignored(op) && !aimed_at.contains(twins.get(&insn).unwrap_or(&insn)) {
                standings[insn as usize] = Standing::Generated;
            }
        }
        Self {
            class,
            flow,
            firsts,
            counted,
            copies: Vec::new(),
            branches,
            standings,
            twins,
        }
    }

    pub fn lines(&self) -> FxHashSet<u16> {
        let lines = self.counted.iter().map(|it| it.1);
        lines.filter(|&it| it != 0).collect()
    }

    pub fn probe_count(&self) -> usize {
        self.flow.probes.len()
    }

    /// The instructions that count as run, after a run that gave these signals.
    pub fn covered_insns(&self, was_seen: impl Fn(Signal) -> bool) -> FxHashSet<u32> {
        let edges = self.flow.covered(&was_seen);
        edges
            .iter()
            .filter_map(|it| self.flow.insns[it.0])
            .collect()
    }

    /// All that a run has to watch for.
    pub fn signals(&self) -> impl Iterator<Item = Signal> {
        self.flow.probes.iter().flat_map(|it| &it.1).copied()
    }
}
