//! Def-use chains: for each read of a local variable or a field, the writes that it can see.

use std::collections::HashMap;
use std::iter::chain;

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;
use itertools::Itertools;

use super::checks::{Checks, written};
use crate::{Code, FieldId, Insn, Kind, Method, MethodId, Program, Reg};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Variable {
    Local(Reg),
    /// With the register of its object, unless it is static.
    Field(FieldId, Option<Reg>),
}

/// A write, by method and instruction. A parameter is written by no instruction.
pub type Definition = (MethodId, Option<u32>);

#[derive(Debug)]
pub struct Use {
    pub insn: u32,
    pub variable: Variable,
    pub definitions: Vec<Definition>,
}

#[derive(Debug, Default)]
pub struct Chains {
    pub writes: Vec<(Option<u32>, Variable)>,
    pub uses: Vec<Use>,
}

/// The chains that end in each of some methods, and start in any of them.
pub fn chains(
    program: &Program,
    methods: impl IntoIterator<Item = MethodId>,
) -> IndexMap<MethodId, Chains> {
    let mut lasting: HashMap<FieldId, Vec<Definition>> = HashMap::new();
    let mut found = Vec::new();
    // One flow at a time, as its states grow with the square of the method's length.
    for flow in methods.into_iter().filter_map(|id| Flow::new(program, id)) {
        for (field, definition) in flow.lasting() {
            lasting.entry(field).or_default().push(definition);
        }
        found.push((flow.method.id, flow.partial_uses(), flow.writes));
    }
    let complete = |(method, uses, writes): (_, Vec<PartialUse>, _)| {
        let uses = uses.into_iter().filter_map(|it| it.complete(&lasting));
        let uses = uses.collect();
        (method, Chains { writes, uses })
    };
    found.into_iter().map(complete).collect()
}

/// A use with only the writes of its own call.
struct PartialUse {
    read: Use,
    sees_other_calls: bool,
}

impl PartialUse {
    /// Adds the writes that other calls leave. `None` if the read sees no write at all.
    fn complete(self, lasting: &HashMap<FieldId, Vec<Definition>>) -> Option<Use> {
        let mut read = self.read;
        if let Variable::Field(field, _) = read.variable
            && self.sees_other_calls
            && let Some(others) = lasting.get(&field)
        {
            read.definitions = chain(&read.definitions, others).copied().unique().collect();
        }
        (!read.definitions.is_empty()).then_some(read)
    }
}

/// Reaching definitions in one method.
struct Flow<'a> {
    method: &'a Method,
    code: &'a Code,
    checks: Checks<'a>,
    writes: Vec<(Option<u32>, Variable)>,
    reads: Vec<(u32, Variable)>,
    /// For each instruction, the writes that can be the last before it. After those comes a bit for
    /// each read, which says that its variable may have been written by another call.
    states: Vec<Option<FixedBitSet>>,
}

impl<'a> Flow<'a> {
    fn new(program: &'a Program, id: MethodId) -> Option<Self> {
        let (method, code) = (program.method(id), program.code(id).ok()??);
        let is_variable = |it: Reg| it < code.locals && (it > 0 || method.flags.is_static());
        let local = |register| is_variable(register).then_some(Variable::Local(register));
        let parameters = Kind::registers(&method.arguments).filter_map(|it| local(it.0));
        let mut writes: Vec<_> = parameters.map(|it| (None, it)).collect();
        let mut reads = Vec::new();
        for (at, insn) in (0..).zip(&code.insns) {
            let registers = registers_read(insn).into_iter().sorted().dedup();
            reads.extend(registers.filter_map(local).map(|it| (at, it)));
            writes.extend(written(insn).and_then(local).map(|it| (Some(at), it)));
            let (field, object, is_write) = match insn {
                Insn::GetField { field, object, .. } => (field, Some(*object), false),
                Insn::PutField { field, object, .. } => (field, Some(*object), true),
                Insn::GetStatic { field, .. } => (field, None, false),
                Insn::PutStatic { field, .. } => (field, None, true),
                _ => continue,
            };
            let Ok(field) = program.resolve_field(field).map(|it| program.field(it)) else {
                continue;
            };
            match Variable::Field(field.id, object) {
                _ if field.flags.is_synthetic() => {}
                variable if is_write => writes.push((Some(at), variable)),
                variable => reads.push((at, variable)),
            }
        }
        let mut flow = Self {
            method,
            code,
            checks: Checks::of(program, method, code),
            writes,
            reads,
            states: vec![None; code.insns.len()],
        };
        flow.fill_states();
        Some(flow)
    }

    /// Whether a variable is the same place wherever the method names it.
    fn is_one_place(&self, variable: Variable) -> bool {
        match variable {
            Variable::Field(_, Some(object)) => object == 0 && !self.method.flags.is_static(),
            _ => true,
        }
    }

    fn fill_states(&mut self) {
        let count = self.writes.len();
        let written = self.writes.iter().map(|it| it.1);
        let variables = written.chain(self.reads.iter().map(|it| it.1));
        let mut start = FixedBitSet::with_capacity(count + self.reads.len());
        start.insert_range(count..);
        start.insert_range(..self.writes.iter().take_while(|it| it.0.is_none()).count());
        let mut pending = vec![(0, start)];
        while let Some((at, mut state)) = pending.pop() {
            match &self.states[at as usize] {
                Some(old) if state.is_subset(old) => continue,
                Some(old) => state.union_with(old),
                None => {}
            }
            self.states[at as usize] = Some(state.clone());
            let insn = &self.code.insns[at as usize];
            if insn.is_call() {
                state.insert_range(count..);
            }
            // An instruction that throws has written nothing.
            let handlers = self.checks.handlers(at);
            pending.extend(handlers.into_iter().map(|it| (it, state.clone())));
            for own in self.writes.iter().positions(|it| it.0 == Some(at)) {
                let variable = self.writes[own].1;
                if self.is_one_place(variable) {
                    let overwritten = variables.clone().positions(|it| it == variable);
                    overwritten.for_each(|bit| state.remove(bit));
                }
                state.insert(own);
            }
            pending.extend(insn.successors(at).map(|it| (it, state.clone())));
        }
    }

    fn holds(&self, at: u32, bit: usize) -> bool {
        self.states[at as usize].as_ref().is_some_and(|it| it[bit])
    }

    /// The writes that other calls can see.
    fn lasting(&self) -> impl Iterator<Item = (FieldId, Definition)> {
        let leaves = |&at: &u32| {
            self.checks.may_throw(at) || matches!(self.code.insns[at as usize], Insn::Return { .. })
        };
        let exits: Vec<u32> = (0..self.code.insns.len() as u32).filter(leaves).collect();
        (self.writes.iter().enumerate()).filter_map(move |(bit, write)| match *write {
            (insn, Variable::Field(field, _)) if exits.iter().any(|&at| self.holds(at, bit)) => {
                Some((field, (self.method.id, insn)))
            }
            _ => None,
        })
    }

    fn partial_uses(&self) -> Vec<PartialUse> {
        let mut uses = Vec::new();
        for (read_bit, &(insn, variable)) in (self.writes.len()..).zip(&self.reads) {
            let is_same = |written| match (written, variable) {
                (Variable::Field(a, _), Variable::Field(b, _)) => a == b,
                _ => written == variable,
            };
            let writes = self.writes.iter().enumerate();
            let seen = writes.filter(|&(bit, it)| self.holds(insn, bit) && is_same(it.1));
            uses.push(PartialUse {
                read: Use {
                    insn,
                    variable,
                    definitions: seen.map(|(_, it)| (self.method.id, it.0)).collect(),
                },
                sees_other_calls: self.holds(insn, read_bit),
            });
        }
        uses
    }
}

/// Leaves out the arguments of calls, which an earlier instruction has copied to the stack.
pub fn registers_read(insn: &Insn) -> Vec<Reg> {
    match *insn {
        Insn::Move { src, .. } => Vec::from_iter(src.register()),
        Insn::Binary { a, b, .. } | Insn::If { a, b, .. } => chain([a], b.register()).collect(),
        Insn::Unary { a, .. }
        | Insn::Switch { key: a, .. }
        | Insn::Return { value: Some(a) }
        | Insn::Throw { exception: a }
        | Insn::PutStatic { value: a, .. }
        | Insn::ArrayLength { array: a, .. }
        | Insn::GetField { object: a, .. }
        | Insn::CheckCast { object: a, .. }
        | Insn::InstanceOf { object: a, .. }
        | Insn::Monitor { object: a, .. } => vec![a],
        Insn::PutField { object, value, .. } => vec![object, value],
        Insn::ArrayLoad { array, index, .. } => vec![array, index],
        Insn::ArrayStore {
            array,
            index,
            value,
            ..
        } => vec![array, index, value],
        _ => Vec::new(),
    }
}

/// Whether the next mention of a call's result overwrites it. Any path tells, since the operand
/// stack is the same on all.
pub fn is_dropped(code: &Code, call: usize, result: Reg) -> bool {
    let reads = |insn: &Insn| match *insn {
        // Arguments lie from that register on.
        Insn::Invoke { args, .. } | Insn::InvokeDynamic { args, .. } => args <= result,
        _ => registers_read(insn).contains(&result),
    };
    let next = |&at: &usize| match code.insns.get(at)? {
        Insn::Goto { target } => Some(*target as usize),
        Insn::Return { .. } | Insn::Throw { .. } => None,
        _ => Some(at + 1),
    };
    let path = std::iter::successors(Some(call + 1), next).take(code.insns.len());
    let mut later = path.filter_map(|at| code.insns.get(at));
    result >= code.locals
        && (later.find(|it| reads(it) || written(it) == Some(result))).is_none_or(|it| !reads(it))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each chain is its variable, the line of its write (`entry` for a parameter), and that of
    /// its read. A local variable goes by its slot.
    fn check(class: &str, method: &str, expected: &[&str]) {
        let program = crate::fixtures::program("subjects/criteria");
        let class = program.load(&format!("criteria/{class}")).unwrap();
        let all = chains(&program, program.methods_of(class).map(|it| it.id));
        let method = program.methods_of(class).find(|it| it.name == method);
        let method = method.unwrap().id;
        let line = |method, insn| program.line(method, insn).unwrap();
        let mut found = Vec::new();
        for it in &all[&method].uses {
            let name = match it.variable {
                Variable::Local(slot) => slot.to_string(),
                Variable::Field(field, _) => program.field(field).name.clone(),
            };
            for &(writer, insn) in &it.definitions {
                let from = insn.map_or("entry".into(), |insn| line(writer, insn).to_string());
                found.push(format!("{name}: {from} -> {}", line(method, it.insn)));
            }
        }
        found.sort();
        assert_eq!(found, expected);
    }

    #[test]
    fn a_division_inside_try_leads_to_its_handler() {
        check(
            "Quotient",
            "of",
            &["0: entry -> 7", "1: entry -> 7", "2: 7 -> 11", "2: 9 -> 11"],
        );
    }

    #[test]
    fn a_handler_sees_only_the_writes_before_what_can_throw() {
        let expected = [
            "0: entry -> 18",
            "1: entry -> 18",
            "1: entry -> 19",
            "2: 17 -> 18",
            "2: 17 -> 21",
            "2: 18 -> 19",
            "2: 19 -> 23",
        ];
        check("Quotient", "staged", &expected);
    }

    #[test]
    fn a_loop_carries_writes_to_its_next_round() {
        let expected = [
            "0: 7 -> 6",
            "0: 7 -> 7",
            "0: entry -> 6",
            "0: entry -> 7",
            "1: 5 -> 10",
            "1: 5 -> 8",
            "1: 8 -> 10",
            "1: 8 -> 8",
        ];
        check("Digits", "count", &expected);
    }

    #[test]
    fn a_field_is_seen_across_calls_unless_it_is_overwritten_first() {
        check(
            "Meter",
            "read",
            &["level: 12 -> 20", "level: 16 -> 20", "level: 7 -> 20"],
        );
        check("Meter", "restart", &["1: entry -> 11", "level: 11 -> 12"]);
    }
}
