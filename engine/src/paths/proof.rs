//! Proves goals infeasible, by exploring every path of a method that depends on nothing but its
//! primitive arguments. One pinned value, cut term or unknown answer, and nothing is proved.

use indexmap::{IndexMap, IndexSet};
use program::{CallKind, Code, Insn, MethodId, Operand, Program, Type};
use sjvm::{Fork, ForkKind, Stop, Value};
use solver::{Answer, Cache, Config, Deadline, Effort, Primitive, Solver};

use crate::goals::{Criteria, OutcomeKind};
use crate::harness::RunnerPool;
use crate::harness::runner::Runner;

const MAX_PATHS: usize = 400;
const MAX_METHODS: usize = 32;
/// The instructions of one path, and the work of one method.
const ALLOWANCE: u64 = 20_000;
const WORK: u64 = 2_000_000;

/// Those of the `open` outcomes that no call can reach.
pub fn infeasible(
    pool: &mut RunnerPool,
    config: &Config,
    deadline: Deadline,
    open: &[u32],
) -> Vec<u32> {
    let (program, outcomes) = (pool.subject.program, &pool.subject.goals.outcomes);
    let mut by_method: IndexMap<MethodId, IndexSet<u32>> = IndexMap::new();
    // The user's own goals belong to no criterion, and only the runner sees them met.
    let is_provable = |&&it: &&u32| outcomes[it as usize].criteria != Criteria::NONE;
    for &outcome in open.iter().filter(is_provable) {
        by_method
            .entry(outcomes[outcome as usize].method)
            .or_default()
            .insert(outcome);
    }
    let tasks = by_method
        .into_iter()
        .filter_map(|(method, open)| Some((method, open, closure(program, method)?)));
    let proved = pool.round(tasks.collect(), |runner, (method, open, closure)| {
        let cache = Cache::default();
        let mut solver = Solver::new(config, &cache).until(deadline);
        solver.set_effort(Effort::Normal);
        let is_exact = |outcome: u32| outcomes[outcome as usize].kind == OutcomeKind::Operands;
        Some(explore(runner, &mut solver, (method, &closure), open, is_exact).unwrap_or_default())
    });
    proved.into_iter().flatten().flatten().collect()
}

/// `is_exact` says whether a probe's condition is all that it takes to reach its outcome.
fn explore(
    runner: &mut Runner,
    solver: &mut Solver,
    (method, closure): (MethodId, &IndexSet<MethodId>),
    mut open: IndexSet<u32>,
    is_exact: impl Fn(u32) -> bool,
) -> Option<IndexSet<u32>> {
    let types = parameters(runner.vm.program, method)?;
    // Each is a witness, and how many conditions it shares with the path that it came from.
    let mut pending = vec![(vec![0; types.len()], 0)];
    for _ in 0..MAX_PATHS {
        let Some((witness, settled)) = pending.pop().filter(|_| !open.is_empty()) else {
            return Some(open);
        };
        (!solver.is_out_of_time()).then_some(())?;
        run(runner, method, closure, &types, &witness)?;
        for (outcome, _) in runner
            .vm
            .coverage
            .drain()
            .filter(|(_, tally)| tally.hits > 0)
        {
            open.shift_remove(&outcome);
        }
        let (trace, terms) = (&runner.vm.trace, &runner.vm.terms);
        (!trace.is_cut
            && trace.path.len() >= settled
            && trace.forks.iter().all(|it| it.kind != ForkKind::Pin))
        .then_some(())?;
        let mut solve = |fork: &Fork| {
            (runner.work() + solver.work() < WORK)
                .then(|| solver.solve(terms, &trace.path[..fork.position], fork.condition))
        };
        for aside in trace.asides.iter().filter(|it| it.position >= settled) {
            if let Some(outcome) = aside
                .outcome
                .filter(|&it| is_exact(it) && open.contains(&it))
                && !matches!(solve(aside)?, Answer::Infeasible)
            {
                open.shift_remove(&outcome);
            }
        }
        for fork in trace.forks.iter().filter(|it| it.position >= settled) {
            match solve(fork)? {
                Answer::Model(model) => {
                    let mut witness = witness.clone();
                    for (variable, bits) in model.changes() {
                        witness[variable.0 as usize] = bits;
                    }
                    pending.push((witness, fork.position + 1));
                }
                Answer::Infeasible => {}
                Answer::Unknown => return None,
            }
        }
    }
    None
}

/// Fails unless the path ends as the closure's own code says.
fn run(
    runner: &mut Runner,
    method: MethodId,
    closure: &IndexSet<MethodId>,
    types: &[Primitive],
    witness: &[u64],
) -> Option<()> {
    runner.resume(0);
    let (result, events) = runner.go_on(ALLOWANCE, |runner| {
        let vm = &mut runner.vm;
        let receiver = (!vm.program.method(method).flags.is_static()).then_some(Value::NULL);
        let inputs = types
            .iter()
            .zip(witness)
            .map(|(&ty, &bits)| vm.input(ty, bits));
        let arguments: Vec<Value> = receiver.into_iter().chain(inputs).collect();
        vm.call(method, &arguments)
    })?;
    let has_ended = match result {
        Ok(_) => true,
        Err(Stop::Throw(_)) => events
            .throw_site
            .is_some_and(|site| closure.contains(&site.method)),
        Err(_) => false,
    };
    let is_sound = has_ended && !events.unstable_control && events.spoiled.is_none();
    if !is_sound {
        runner.vm.coverage.drain().for_each(drop);
    }
    is_sound.then_some(())
}

fn parameters(program: &Program, method: MethodId) -> Option<Vec<Primitive>> {
    let primitive = |ty| {
        if let Type::Primitive(it) = ty {
            Some(it)
        } else {
            None
        }
    };
    program
        .method(method)
        .erased()
        .parameters
        .into_iter()
        .map(primitive)
        .collect()
}

/// A method and all that it calls, if none of them touches any state or its receiver. Objects may
/// be made only on the way to a `throw`, and only if nothing can catch them.
fn closure(program: &Program, method: MethodId) -> Option<IndexSet<MethodId>> {
    let mut methods = IndexSet::from([method]);
    let (mut next, mut throws, mut catches) = (0, false, false);
    while let Some(&method) = methods.get_index(next) {
        next += 1;
        parameters(program, method).filter(|_| next <= MAX_METHODS)?;
        let code = program.code(method).ok()??;
        let has_receiver = !program.method(method).flags.is_static();
        catches |= !code.handlers.is_empty();
        let mut at = 0;
        while let Some(insn) = code.insns.get(at) {
            at += 1;
            match insn {
                Insn::Move {
                    src: Operand::Reg(0),
                    ..
                }
                | Insn::If { a: 0, .. }
                | Insn::If {
                    b: Operand::Reg(0), ..
                } if has_receiver => return None,
                Insn::Move { .. }
                | Insn::Unary { .. }
                | Insn::Binary { .. }
                | Insn::If { .. }
                | Insn::Goto { .. }
                | Insn::Switch { .. }
                | Insn::Return { .. }
                | Insn::Load { .. } => {}
                Insn::Invoke {
                    kind: CallKind::Static,
                    method,
                    ..
                } => {
                    methods.insert(program.resolve_method(method).ok()?);
                }
                Insn::New { .. } => (at, throws) = (after_plain_throw(code, at)?, true),
                _ => return None,
            }
        }
    }
    (!(throws && catches)).then_some(methods)
}

/// Where the code goes on after `throw new ...`, if its arguments are only copied or concatenated.
fn after_plain_throw(code: &Code, from: usize) -> Option<usize> {
    let is_plain = |insn: &&Insn| match insn {
        Insn::Move { .. } | Insn::Load { .. } | Insn::New { .. } | Insn::InvokeDynamic { .. } => {
            true
        }
        Insn::Invoke { method, .. } => {
            method.name == "<init>" || method.class.name == "java/lang/StringBuilder"
        }
        _ => false,
    };
    let end = from + code.insns[from..].iter().take_while(is_plain).count();
    matches!(code.insns.get(end)?, Insn::Throw { .. }).then_some(end + 1)
}
