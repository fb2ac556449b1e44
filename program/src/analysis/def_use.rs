//! Def-use chains: for each read of a local variable or a field, the writes that it can see.

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;

use super::branches::ways;
use super::checks::{Checks, written};
use crate::{Code, FieldId, Insn, Kind, Method, MethodId, Operand, Program, Reg};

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
    let mut lasting: IndexMap<FieldId, Vec<Definition>> = IndexMap::new();
    let mut found = Vec::new();
    for method in methods {
        if let Ok(Some(code)) = program.code(method) {
            found.push((
                method,
                Flow::new(program, program.method(method), code).chains(&mut lasting),
            ));
        }
    }
    let complete = |(method, (mut chains, exposed)): (MethodId, (Chains, Vec<usize>))| {
        for at in exposed {
            let Use {
                variable: Variable::Field(field, _),
                definitions,
                ..
            } = &mut chains.uses[at]
            else {
                continue;
            };
            for definition in lasting.get(field).into_iter().flatten() {
                if !definitions.contains(definition) {
                    definitions.push(*definition);
                }
            }
        }
        chains.uses.retain(|it| !it.definitions.is_empty());
        (method, chains)
    };
    found.into_iter().map(complete).collect()
}

/// Reaching definitions in one method.
struct Flow<'a> {
    method: &'a Method,
    code: &'a Code,
    checks: Checks<'a>,
    writes: Vec<(Option<u32>, Variable)>,
    reads: Vec<(u32, Variable)>,
}

impl<'a> Flow<'a> {
    fn new(program: &'a Program, method: &'a Method, code: &'a Code) -> Self {
        let is_variable = |&it: &Reg| it < code.locals && (it > 0 || method.flags.is_static());
        let parameters = Kind::registers(&method.arguments).map(|it| it.0);
        let mut writes: Vec<_> = parameters
            .filter(is_variable)
            .map(|it| (None, Variable::Local(it)))
            .collect();
        let mut reads = Vec::new();
        for (at, insn) in (0..).zip(&code.insns) {
            let mut locals: Vec<Reg> = registers_read(insn)
                .into_iter()
                .filter(is_variable)
                .collect();
            locals.sort_unstable();
            locals.dedup();
            reads.extend(locals.into_iter().map(|it| (at, Variable::Local(it))));
            writes.extend(
                written(insn)
                    .filter(is_variable)
                    .map(|it| (Some(at), Variable::Local(it))),
            );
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
        Self {
            method,
            code,
            checks: Checks::of(program, method, code),
            writes,
            reads,
        }
    }

    /// Whether a variable is the same place wherever the method names it.
    fn is_one_place(&self, variable: Variable) -> bool {
        match variable {
            Variable::Field(_, Some(object)) => object == 0 && !self.method.flags.is_static(),
            _ => true,
        }
    }

    /// For each instruction, the writes that can be the last before it. After those comes a bit for
    /// each read, which says that its variable may have been written by another call.
    fn states(&self) -> Vec<Option<FixedBitSet>> {
        let count = self.writes.len();
        let mut start = FixedBitSet::with_capacity(count + self.reads.len());
        start.insert_range(count..);
        start.insert_range(..self.writes.iter().take_while(|it| it.0.is_none()).count());
        let mut states: Vec<Option<FixedBitSet>> = vec![None; self.code.insns.len()];
        let mut pending = vec![(0, start)];
        while let Some((at, mut state)) = pending.pop() {
            match &states[at as usize] {
                Some(old) if state.is_subset(old) => continue,
                Some(old) => state.union_with(old),
                None => {}
            }
            states[at as usize] = Some(state.clone());
            let insn = &self.code.insns[at as usize];
            if matches!(insn, Insn::Invoke { .. } | Insn::InvokeDynamic { .. }) {
                state.insert_range(count..);
            }
            // An instruction that throws has written nothing.
            pending.extend(
                self.checks
                    .handlers(at)
                    .into_iter()
                    .map(|it| (it, state.clone())),
            );
            for (own, &(_, variable)) in self
                .writes
                .iter()
                .enumerate()
                .filter(|(_, it)| it.0 == Some(at))
            {
                let all = self
                    .writes
                    .iter()
                    .map(|it| it.1)
                    .chain(self.reads.iter().map(|it| it.1));
                for (bit, other) in all.enumerate().filter(|_| self.is_one_place(variable)) {
                    state.set(bit, state[bit] && other != variable);
                }
                state.insert(own);
            }
            let next = ways(insn, at).into_iter().map(|(target, _)| target);
            let subroutine = insn
                .targets()
                .iter()
                .copied()
                .filter(|_| matches!(insn, Insn::Jsr { .. }));
            pending.extend(next.chain(subroutine).map(|it| (it, state.clone())));
        }
        states
    }

    /// The chains within the method, and the uses that can also see what other calls wrote. Adds
    /// the writes that other calls can see to `lasting`.
    fn chains(self, lasting: &mut IndexMap<FieldId, Vec<Definition>>) -> (Chains, Vec<usize>) {
        let states = self.states();
        let holds = |at: u32, bit: usize| states[at as usize].as_ref().is_some_and(|it| it[bit]);
        let leaves = |&at: &u32| {
            self.checks.may_throw(at) || matches!(self.code.insns[at as usize], Insn::Return { .. })
        };
        let exits: Vec<u32> = (0..self.code.insns.len() as u32).filter(leaves).collect();
        for (bit, &(insn, variable)) in self.writes.iter().enumerate() {
            if let Variable::Field(field, _) = variable
                && exits.iter().any(|&at| holds(at, bit))
            {
                lasting
                    .entry(field)
                    .or_default()
                    .push((self.method.id, insn));
            }
        }
        let (mut uses, mut exposed) = (Vec::new(), Vec::new());
        for (read, &(insn, variable)) in self.reads.iter().enumerate() {
            let is_seen = |&(bit, &(_, written)): &(usize, &(Option<u32>, Variable))| {
                holds(insn, bit)
                    && match (written, variable) {
                        (Variable::Field(a, _), Variable::Field(b, _)) => a == b,
                        _ => written == variable,
                    }
            };
            let seen = self.writes.iter().enumerate().filter(is_seen);
            let definitions = seen.map(|(_, it)| (self.method.id, it.0)).collect();
            uses.push(Use {
                insn,
                variable,
                definitions,
            });
            exposed.extend(holds(insn, self.writes.len() + read).then_some(read));
        }
        (
            Chains {
                writes: self.writes,
                uses,
            },
            exposed,
        )
    }
}

/// Leaves out the arguments of calls, which an earlier instruction has copied to the stack.
fn registers_read(insn: &Insn) -> Vec<Reg> {
    match *insn {
        Insn::Binary {
            a,
            b: Operand::Reg(b),
            ..
        }
        | Insn::If {
            a,
            b: Operand::Reg(b),
            ..
        } => vec![a, b],
        Insn::Move {
            src: Operand::Reg(a),
            ..
        }
        | Insn::Unary { a, .. }
        | Insn::Binary { a, .. }
        | Insn::If { a, .. }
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

#[cfg(test)]
mod tests {
    use super::*;

    /// Each chain is its variable, the line of its write (`entry` for a parameter), and that of
    /// its read. A local variable goes by its slot.
    fn check(class: &str, method: &str, expected: &[&str]) {
        let program = crate::fixtures::program("subjects/criteria");
        let class = program.load(&format!("criteria/{class}")).unwrap();
        let all = chains(&program, program.methods_of(class).map(|it| it.id));
        let method = program
            .methods_of(class)
            .find(|it| it.name == method)
            .unwrap()
            .id;
        let line = |method, insn: u32| program.code(method).unwrap().unwrap().lines[insn as usize];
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
