//! Says what holds on a branch, much as the source does. It is for readers, not for a compiler.

use std::cell::RefCell;
use std::rc::Rc;

use engine::harness::Subject;
use program::{
    CallKind, Code, Comparison, Constant, Insn, Kind, Local, Method, MethodId, MethodRef, Operand,
    Reg, Switch, keyword,
};
use rustc_hash::{FxHashMap, FxHashSet};
use solver::{Relation, UnaryOp};

use super::spelling::{Binding, Expression, constant, operator, quoted, short_name};

const MAX_DEPTH: usize = 6;
/// A longer part of an expression is left out.
const MAX_LENGTH: usize = 60;
const MAX_CASES: usize = 4;
const UNKNOWN: &str = "…";

pub struct Conditions<'a> {
    subject: &'a Subject<'a>,
    bodies: RefCell<FxHashMap<MethodId, Rc<Body<'a>>>>,
}

struct Body<'a> {
    class: &'a str,
    method: &'a Method,
    code: &'a Code,
    locals: Vec<Local>,
    joins: FxHashSet<u32>,
}

impl<'a> Conditions<'a> {
    pub fn new(subject: &'a Subject<'a>) -> Self {
        Self {
            subject,
            bodies: RefCell::default(),
        }
    }

    fn body(&self, method: MethodId) -> Option<Rc<Body<'a>>> {
        let program = self.subject.program;
        let code = program.code(method).ok()??;
        let read = || Body {
            class: &program.class(program.method(method).class).name,
            method: program.method(method),
            code,
            locals: program.locals(method).unwrap_or_default(),
            joins: code.insns.iter().flat_map(Insn::targets).copied().collect(),
        };
        let mut bodies = self.bodies.borrow_mut();
        Some(
            bodies
                .entry(method)
                .or_insert_with(|| read().into())
                .clone(),
        )
    }

    pub fn describe(&self, outcome: u32) -> String {
        let about = &self.subject.goals.outcomes[outcome as usize];
        let (at, way) = (about.insn as usize, outcome - about.siblings.start);
        let describe = |body: Rc<Body>| match body.code.insns[at] {
            Insn::If { test, a, b, .. } => Some(body.comparison(at, test, (a, b), way == 1)),
            Insn::Switch { key, ref table } => Some(body.arm(at, key, table, way)),
            _ => None,
        };
        (self.body(about.method).and_then(describe)).unwrap_or_else(|| UNKNOWN.into())
    }

    /// The descriptor of what a conditional jump tests, if that is known.
    pub fn tested_type(&self, method: MethodId, at: u32) -> Option<String> {
        let body = self.body(method)?;
        let Insn::If { a, .. } = body.code.insns[at as usize] else {
            return None;
        };
        Some(body.value(at as usize, a, 0).descriptor)
    }
}

impl Body<'_> {
    fn comparison(
        &self,
        at: usize,
        test: Comparison,
        (a, b): (Reg, Operand),
        jumps: bool,
    ) -> String {
        let relation = if jumps {
            test.relation
        } else {
            test.relation.negated()
        };
        let left = self.value(at, a, 0);
        let right = match (b, relation, left.descriptor.as_str()) {
            (Operand::Const(0), Relation::Ne, "Z") => return left.text,
            (Operand::Const(0), Relation::Eq, "Z") => {
                return format!("!{}", left.within(Binding::Prefix));
            }
            (Operand::Const(bits), _, like) => constant(test.kind, bits, like),
            (Operand::Reg(b), ..) => self.value(at, b, 0).within(Binding::Sum),
        };
        let left = left.within(Binding::Sum);
        let is_float = matches!(test.kind, Kind::Float | Kind::Double);
        match is_float && test.on_nan == jumps && relation != Relation::Ne {
            true => format!("!({left} {} {right})", relation.negated().symbol()),
            false => format!("{left} {} {right}", relation.symbol()),
        }
    }

    fn arm(&self, at: usize, key: Reg, table: &Switch, way: u32) -> String {
        if way == 0 {
            return "no case matches".into();
        }
        let key = self.value(at, key, 0);
        let cases = table.cases.iter().filter(|case| case.1 == way);
        let line = self.code.lines[table.targets[way as usize] as usize];
        // The keys of a switch on an enum, a string or a pattern are the compiler's own.
        let is_own = key.descriptor.is_empty() || key.text.contains("ordinal()");
        if line != 0 && (is_own || cases.clone().count() > MAX_CASES) {
            return format!("the case at line {line}");
        }
        let equality = |&(value, _): &(i32, u32)| {
            let value = constant(Kind::Int, i64::from(value) as u64, &key.descriptor);
            format!("{} == {value}", key.within(Binding::Sum))
        };
        cases.map(equality).collect::<Vec<_>>().join(" || ")
    }

    /// What a register holds before instruction `at`, judged by the straight code above it.
    fn value(&self, at: usize, register: Reg, depth: usize) -> Expression {
        if register < self.code.locals {
            return self.local(at, register);
        }
        let straight = (0..at)
            .rev()
            .take_while(|&it| !self.joins.contains(&(it as u32 + 1)));
        let mut writers = straight.filter(|&it| self.code.insns[it].dst() == Some(register));
        let known = (writers.next().filter(|_| depth < MAX_DEPTH))
            .and_then(|writer| self.result(writer, depth + 1));
        match known {
            Some(it) if depth == 0 || it.text.chars().count() <= MAX_LENGTH => it,
            Some(it) => Expression::new(UNKNOWN, &it.descriptor),
            None => Expression::new(UNKNOWN, ""),
        }
    }

    fn local(&self, at: usize, register: Reg) -> Expression {
        let (method, line) = (self.method, self.code.lines[at]);
        let mut named = self.locals.iter().filter(|it| it.register == register);
        if let Some(local) = named.rfind(|it| it.lines.contains(&line)) {
            return Expression::new(&local.name, &local.descriptor);
        }
        let receivers = usize::from(!method.flags.is_static());
        let mut registers = method.arguments.iter().scan(0, |next, kind| {
            Some(std::mem::replace(next, *next + kind.width()))
        });
        match registers
            .position(|it| it == register)
            .map(|it| it.checked_sub(receivers))
        {
            Some(None) => Expression::new("this", ""),
            Some(Some(position)) => {
                let ty = method
                    .erased()
                    .parameters
                    .get(position)
                    .map(|it| it.descriptor());
                Expression::new(format!("arg{position}"), &ty.unwrap_or_default())
            }
            None => Expression::new(format!("local{register}"), ""),
        }
    }

    fn result(&self, at: usize, depth: usize) -> Option<Expression> {
        let value = |register: &Reg| self.value(at, *register, depth);
        Some(match &self.code.insns[at] {
            Insn::Move {
                src: Operand::Reg(src),
                ..
            } => value(src),
            // Without its type, only a small number is surely not a float. A zero may be null.
            Insn::Move {
                src: Operand::Const(bits),
                ..
            } => Expression::new(i16::try_from(*bits as i64).ok()?.to_string(), ""),
            Insn::Load { constant, .. } => match &**constant {
                Constant::String(text) => Expression::new(quoted(text, '"'), ""),
                Constant::Class(class) => Expression::new(short_name(&class.name) + ".class", ""),
                _ => return None,
            },
            Insn::Unary {
                op: UnaryOp::Neg,
                a,
                ..
            } => Expression::bound(
                Binding::Prefix,
                format!("-{}", value(a).within(Binding::Primary)),
                "",
            ),
            Insn::Unary {
                op: UnaryOp::Convert(ty),
                a,
                ..
            } => Expression::bound(
                Binding::Prefix,
                format!("({}) {}", keyword(*ty), value(a).within(Binding::Prefix)),
                "I",
            ),
            Insn::Binary { op, sort, a, b, .. } => {
                let (a, kind) = (value(a), Kind::of_sort(*sort));
                let (sign, [own, left, right]) = operator(*op)?;
                let b = match b {
                    Operand::Reg(b) => value(b).within(right),
                    Operand::Const(bits) => constant(kind, *bits, ""),
                };
                let descriptor = if a.descriptor == "Z" { "Z" } else { "I" };
                Expression::bound(own, format!("{} {sign} {b}", a.within(left)), descriptor)
            }
            Insn::GetField { object, field, .. } => {
                Expression::new(value(object).member(&field.name), &field.descriptor)
            }
            Insn::GetStatic { field, .. } => Expression::new(&field.name, &field.descriptor),
            Insn::ArrayLength { array, .. } => Expression::new(value(array).member("length"), "I"),
            Insn::ArrayLoad { array, index, .. } => {
                let array = value(array);
                let text = format!("{}[{}]", array.within(Binding::Primary), value(index).text);
                Expression::new(text, array.descriptor.get(1..).unwrap_or_default())
            }
            Insn::InstanceOf { object, class, .. } => Expression::bound(
                Binding::Loose,
                format!(
                    "{} instanceof {}",
                    value(object).text,
                    short_name(&class.name)
                ),
                "Z",
            ),
            Insn::New { class, .. } => {
                Expression::new(format!("new {}({UNKNOWN})", short_name(&class.name)), "")
            }
            Insn::Invoke {
                kind, args, method, ..
            } => self.call(at, *kind, *args, method, depth)?,
            _ => return None,
        })
    }

    fn call(
        &self,
        at: usize,
        kind: CallKind,
        first: Reg,
        method: &MethodRef,
        depth: usize,
    ) -> Option<Expression> {
        let (parameters, _) = Kind::of_method(&method.descriptor)?;
        let mut register = first + Reg::from(kind != CallKind::Static);
        let mut arguments = Vec::new();
        for parameter in parameters {
            let text = self.value(at, register, depth).text;
            let is_null = parameter == Kind::Reference && text == "0";
            arguments.push(if is_null { "null".into() } else { text });
            register += parameter.width();
        }
        let call = format!("{}({})", method.name, arguments.join(", "));
        let text = match kind {
            CallKind::Static if method.class.name == self.class => call,
            CallKind::Static => format!("{}.{call}", short_name(&method.class.name)),
            _ => self.value(at, first, depth).member(&call),
        };
        Some(Expression::new(text, method.descriptor.rsplit_once(')')?.1))
    }
}
