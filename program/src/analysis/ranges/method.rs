//! Reads one method: the ranges of its registers at each instruction, and the ways that it can go.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use solver::{Primitive, Relation, UnaryOp};

use super::facts::{Facts, Place};
use super::range::Range;
use super::secrets::switch_map;
use crate::{
    CallKind, Code, Comparison, FieldId, FieldRef, Insn, Kind, Method, MethodRef, OBJECT, Operand,
    Program, Reg, Switch,
};

/// For a whole nest, in instructions that are gone through.
pub const MAX_WORK: usize = 300_000;
/// A loop is gone through anew each time that its state grows, so that counts for more.
const GROWTHS_PER_ROUND: u32 = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    Unknown,
    This,
    /// A field of `this` that is still the same.
    Field(FieldId),
    SwitchMap(FieldId),
}

#[derive(Clone)]
struct State {
    registers: Vec<(Range, Origin)>,
    /// The fields of `this` of which more is known than holds throughout.
    fields: IndexMap<FieldId, Range>,
    /// In a constructor, while no other code can see `this`. Then `fields` has them all.
    is_unseen: bool,
}

pub struct Reader<'a> {
    pub program: &'a Program,
    pub facts: &'a mut Facts,
    pub method: &'a Method,
    pub code: &'a Code,
    /// Each instruction that is reached, with way 0, and each way out of a branch that is taken, from 1.
    pub reached: BTreeSet<(u32, u32)>,
    /// The instructions that were gone through.
    pub work: usize,
}

/// The state at each place that a jump or an exception leads to, and how often it has grown.
#[derive(Default)]
struct Joins {
    states: BTreeMap<u32, (State, u32)>,
    pending: BTreeSet<u32>,
}

fn unknown() -> (Range, Origin) {
    (Range::any(), Origin::Unknown)
}

fn object() -> Range {
    Range::only(1)
}

impl State {
    fn get(&self, operand: Operand) -> Range {
        match operand {
            Operand::Reg(register) => self.registers[usize::from(register)].0.clone(),
            Operand::Const(bits) => Range::only(bits as i64),
        }
    }

    fn origin(&self, register: Reg) -> Origin {
        self.registers[usize::from(register)].1
    }

    /// Keeps a register to these values. `None` if it has none of them.
    fn narrow(&mut self, register: Reg, values: &Range) -> Option<()> {
        let (range, origin) = &mut self.registers[usize::from(register)];
        *range = range.and(values);
        if let Origin::Field(field) = *origin {
            self.fields.insert(field, range.clone());
        }
        (!range.is_empty()).then_some(())
    }

    fn forget_fields(&mut self, is_changed: impl Fn(FieldId) -> bool) {
        self.fields.retain(|&it, _| !is_changed(it));
        for (_, origin) in &mut self.registers {
            if matches!(*origin, Origin::Field(it) if is_changed(it)) {
                *origin = Origin::Unknown;
            }
        }
    }

    fn assuming(
        mut self,
        test: Comparison,
        relation: Relation,
        a: Reg,
        b: Operand,
    ) -> Option<Self> {
        let all = match (test.kind, b) {
            (Kind::Int | Kind::Long, _) => Range::of_sort(test.kind.sort()),
            (Kind::Reference, Operand::Const(_)) => Range::between(0, 1),
            _ => return Some(self),
        };
        let (left, right) = (self.get(Operand::Reg(a)).and(&all), self.get(b).and(&all));
        self.narrow(a, &left.related(relation, &right))?;
        if let Operand::Reg(b) = b {
            self.narrow(b, &right.related(relation.swapped(), &left))?;
        }
        Some(self)
    }
}

impl Reader<'_> {
    pub fn read(&mut self) {
        let mut joins = Joins::default();
        let targets = self.code.insns.iter().flat_map(Insn::targets).copied();
        let starts =
            BTreeSet::from_iter(targets.chain(self.code.handlers.iter().map(|it| it.target)));
        if let Some(first) = self.entry() {
            self.go_to(&mut joins, 0, first);
        }
        while self.work < MAX_WORK
            && let Some(start) = joins.pending.pop_first()
        {
            let (mut at, mut next) = (start, Some(joins.states[&start].0.clone()));
            while let Some(state) = next.take() {
                if at > start && starts.contains(&at) {
                    self.go_to(&mut joins, at, state);
                } else {
                    next = self.step(&mut joins, at, state);
                    at += 1;
                }
            }
        }
    }

    fn entry(&mut self) -> Option<State> {
        let (id, mut registers) = (
            self.method.id,
            vec![unknown(); usize::from(self.code.registers) + 1],
        );
        if self.facts.secrets.methods.contains(&id) {
            (!self.facts.read(Place::Entry(id), id).is_empty()).then_some(())?;
            for (register, _) in Kind::registers(&self.method.arguments) {
                registers[usize::from(register)].0 =
                    self.facts.read(Place::Argument(id, register), id);
            }
        }
        if !self.method.flags.is_static() {
            registers[0] = (object(), Origin::This);
        }
        let is_unseen = self.method.is_constructor();
        let own = self.program.fields_of(self.method.class);
        let own = own.filter(|it| {
            is_unseen && !it.flags.is_static() && self.facts.secrets.fields.contains(&it.id)
        });
        let mut state = State {
            registers,
            fields: own.map(|it| (it.id, Range::only(0))).collect(),
            is_unseen,
        };
        if self.facts.secrets.has_finalizer {
            self.reveal(&mut state);
        }
        Some(state)
    }

    /// From here on, other code may read the fields of a new object.
    fn reveal(&mut self, state: &mut State) {
        if std::mem::take(&mut state.is_unseen) {
            (state.fields.iter())
                .for_each(|(&field, range)| self.facts.add(Place::Field(field), range));
            state.forget_fields(|_| true);
        }
    }

    fn go_to(&mut self, joins: &mut Joins, target: u32, mut state: State) {
        let Some((known, growths)) = joins.states.get_mut(&target) else {
            joins.states.insert(target, (state, 0));
            joins.pending.insert(target);
            return;
        };
        let mut pairs = known.registers.iter().zip(&state.registers);
        let loses_this = pairs.any(|(a, b)| (a.1 == Origin::This) != (b.1 == Origin::This));
        let mut has_grown = false;
        if loses_this || known.is_unseen != state.is_unseen {
            has_grown = known.is_unseen;
            self.reveal(known);
            self.reveal(&mut state);
        }
        let growths_before = *growths * GROWTHS_PER_ROUND;
        for (known, (range, origin)) in known.registers.iter_mut().zip(&state.registers) {
            has_grown |= self.facts.grow(&mut known.0, range, growths_before);
            has_grown |= known.1 != *origin
                && std::mem::replace(&mut known.1, Origin::Unknown) != Origin::Unknown;
        }
        known.fields.retain(|field, known| {
            let range = state.fields.get(field);
            has_grown |= range.is_none_or(|it| self.facts.grow(known, it, growths_before));
            range.is_some()
        });
        if has_grown {
            *growths += 1;
            joins.pending.insert(target);
        }
    }

    /// Returns the state for the next instruction, if that can run.
    fn step(&mut self, joins: &mut Joins, at: u32, mut state: State) -> Option<State> {
        let (code, program) = (self.code, self.program);
        let insn = code.insns.get(at as usize)?;
        self.reached.insert((at, 0));
        self.work += 1;
        self.let_others_run(insn, &mut state);
        for handler in code.handlers_at(at) {
            let mut caught = state.clone();
            caught.registers[usize::from(code.locals)..].fill(unknown());
            self.go_to(joins, handler.target, caught);
        }
        let get = |register: &Reg| state.get(Operand::Reg(*register));
        let range = match insn {
            Insn::Move { dst, src } => {
                let origin = src
                    .register()
                    .map_or(Origin::Unknown, |it| state.origin(it));
                state.registers[usize::from(*dst)] = (state.get(*src), origin);
                return Some(state);
            }
            Insn::If { test, a, b, target } => {
                if let Some(taken) = state.clone().assuming(*test, test.relation, *a, *b) {
                    self.reached.insert((at, 2));
                    self.go_to(joins, *target, taken);
                }
                let next = state.assuming(*test, test.relation.negated(), *a, *b)?;
                self.reached.insert((at, 1));
                return Some(next);
            }
            Insn::Switch { key, table } => return self.switch(joins, at, (*key, table), &state),
            Insn::Goto { target } => {
                self.go_to(joins, *target, state);
                return None;
            }
            Insn::Return { value } => {
                let result = value.as_ref().map_or(Range::any(), get);
                self.facts.add(Place::Result(self.method.id), &result);
                self.reveal(&mut state);
                return None;
            }
            Insn::Throw { .. } | Insn::Jsr { .. } | Insn::Ret { .. } => return None,
            Insn::GetField { dst, object, field } => {
                return self.load(state, *dst, Some(*object), field);
            }
            Insn::GetStatic { dst, field } => return self.load(state, *dst, None, field),
            Insn::PutField {
                object,
                value,
                field,
            } => return self.store(state, *value, Some(*object), field),
            Insn::PutStatic { value, field } => return self.store(state, *value, None, field),
            Insn::Invoke {
                kind, args, method, ..
            } => self.call(&mut state, (*kind, *args), method)?,
            Insn::Binary { op, sort, a, b, .. } => get(a).apply(*op, *sort, &state.get(*b)),
            Insn::Unary {
                op: UnaryOp::Convert(to),
                sort,
                a,
                ..
            } if sort.is_integer() && to.sort().is_integer() => {
                let (value, all) = (get(a).and(&Range::of_sort(*sort)), Range::of_type(*to));
                if all.includes(&value) && *to != Primitive::Boolean {
                    value
                } else {
                    all
                }
            }
            Insn::ArrayLoad { array, .. }
                if let Origin::SwitchMap(table) = state.origin(*array) =>
            {
                switch_map(program, program.field(table)).unwrap_or_else(Range::any)
            }
            Insn::ArrayLoad {
                element: Some(element),
                ..
            } => Range::of_type(*element),
            Insn::ArrayLength { .. } => Range::between(0, i32::MAX.into()),
            Insn::InstanceOf { .. } => Range::between(0, 1),
            Insn::New { .. } | Insn::NewArray { .. } => object(),
            Insn::Load { constant, .. } if matches!(**constant, crate::Constant::String(_)) => {
                object()
            }
            _ => Range::any(),
        };
        if let Insn::Invoke { args, .. } | Insn::InvokeDynamic { args, .. } = insn {
            state.registers[usize::from(*args)..].fill(unknown());
        }
        if let Some(dst) = insn.dst() {
            state.registers[usize::from(dst)] = (range, Origin::Unknown);
        }
        Some(state)
    }

    /// Forgets what the code that an instruction runs, or another thread, may change.
    fn let_others_run(&mut self, insn: &Insn, state: &mut State) {
        let is_this = |it: &(Range, Origin)| it.1 == Origin::This;
        let hands_this_out = match insn {
            Insn::Invoke { method, .. }
                if method.name == "<init>" && method.class.name == OBJECT =>
            {
                false
            }
            // The other constructor reveals what it has made.
            Insn::Invoke { method, args, .. }
                if method.name == "<init>"
                    && method.class.name == self.program.class(self.method.class).name
                    && state.origin(*args) == Origin::This =>
            {
                state.is_unseen = false;
                false
            }
            Insn::Invoke { args, .. } | Insn::InvokeDynamic { args, .. } => {
                state.registers[usize::from(*args)..].iter().any(is_this)
            }
            Insn::PutField { value, .. }
            | Insn::PutStatic { value, .. }
            | Insn::ArrayStore { value, .. }
            | Insn::Throw { exception: value } => state.origin(*value) == Origin::This,
            _ => false,
        };
        if hands_this_out {
            self.reveal(state);
        }
        let may_initialise = matches!(
            insn,
            Insn::New { .. } | Insn::GetStatic { .. } | Insn::PutStatic { .. } | Insn::Load { .. }
        );
        if !state.is_unseen && (insn.is_call() || may_initialise || self.facts.secrets.has_threads)
        {
            state.forget_fields(|_| true);
        }
    }

    fn switch(
        &mut self,
        joins: &mut Joins,
        at: u32,
        (key, table): (Reg, &Switch),
        state: &State,
    ) -> Option<State> {
        let keys = state.get(Operand::Reg(key));
        let others = |rest: Range, case: &(i32, u32)| {
            rest.related(Relation::Ne, &Range::only(case.0.into()))
        };
        for (arm, &target) in (0..).zip(&table.targets) {
            let cases = table
                .cases
                .iter()
                .filter(|it| it.1 == arm && keys.contains(it.0.into()));
            let values = match arm {
                0 => table.cases.iter().fold(keys.clone(), others),
                _ => Range::of_intervals(cases.map(|it| (it.0.into(), it.0.into()))),
            };
            let mut taken = state.clone();
            if taken.narrow(key, &values).is_some() {
                self.reached.insert((at, 1 + arm));
                self.go_to(joins, target, taken);
            }
        }
        None
    }

    fn secret(&self, field: &FieldRef) -> Option<FieldId> {
        let field = self.program.resolve_field(field).ok()?;
        self.facts.secrets.fields.contains(&field).then_some(field)
    }

    fn load(
        &mut self,
        mut state: State,
        dst: Reg,
        holder: Option<Reg>,
        field: &FieldRef,
    ) -> Option<State> {
        let is_own = holder.is_some_and(|it| state.origin(it) == Origin::This);
        let always =
            |reader: &mut Self, field| reader.facts.read(Place::Field(field), reader.method.id);
        let value = match self.secret(field) {
            Some(field) if is_own => {
                let known = state.fields.get(&field).cloned();
                (
                    known.unwrap_or_else(|| always(self, field)),
                    Origin::Field(field),
                )
            }
            // A static field may not be set yet, and a mock's never is.
            Some(field) => (always(self, field).or(&Range::only(0)), Origin::Unknown),
            None => match self.program.resolve_field(field) {
                Ok(table) if holder.is_none() && self.program.field(table).flags.is_synthetic() => {
                    (Range::any(), Origin::SwitchMap(table))
                }
                _ => unknown(),
            },
        };
        holder.map_or(Some(()), |it| state.narrow(it, &object()))?;
        (!value.0.is_empty()).then_some(())?;
        state.registers[usize::from(dst)] = value;
        Some(state)
    }

    fn store(
        &mut self,
        mut state: State,
        value: Reg,
        holder: Option<Reg>,
        field: &FieldRef,
    ) -> Option<State> {
        if let Some(field) = self.secret(field) {
            let range = state.get(Operand::Reg(value));
            let is_own = holder.is_some_and(|it| state.origin(it) == Origin::This);
            if !(is_own && state.is_unseen) {
                self.facts.add(Place::Field(field), &range);
            }
            // Another object may be `this`, unless that is unseen.
            if is_own || !state.is_unseen {
                state.forget_fields(|it| it == field);
            }
            state.fields.extend(is_own.then_some((field, range)));
        }
        Some(state)
    }

    /// What it returns. `None` if it never does.
    fn call(
        &mut self,
        state: &mut State,
        (kind, args): (CallKind, Reg),
        method: &MethodRef,
    ) -> Option<Range> {
        let resolved = self.program.resolve_method(method).ok();
        let Some(callee) = resolved.filter(|it| self.facts.secrets.methods.contains(it)) else {
            let is_length = method.class.name == crate::STRING && method.name == "length";
            return Some(if is_length {
                Range::between(0, i32::MAX.into())
            } else {
                Range::any()
            });
        };
        let declared = self.program.method(callee);
        // The receiver may be a mock, whose fields no constructor has set.
        if kind != CallKind::Static
            && !declared.is_constructor()
            && state.origin(args) != Origin::This
        {
            for field in self.program.fields_of(declared.class) {
                self.facts.add(Place::Field(field.id), &Range::only(0));
            }
        }
        for (register, _) in Kind::registers(&declared.arguments) {
            (self.facts).add(
                Place::Argument(callee, register),
                &state.get(Operand::Reg(args + register)),
            );
        }
        self.facts.add(Place::Entry(callee), &Range::any());
        Some(self.facts.read(Place::Result(callee), self.method.id)).filter(|it| !it.is_empty())
    }
}
