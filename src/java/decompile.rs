//! Reads the condition of a branch back, much as the source has it. It is for readers, not for javac.

use std::cell::RefCell;
use std::rc::Rc;

use itertools::Itertools;
use program::{
    CallKind, ClassRef, Code, Constant, Insn, Kind, Local, Method, MethodId, MethodRef, Operand,
    Program, Reg, Type,
};
use rustc_hash::{FxHashMap, FxHashSet};
use solver::{Primitive, Relation, UnaryOp};

use super::tree::{Expr, New, Operator};

const MAX_DEPTH: usize = 6;
/// A longer part of an expression is left out.
const MAX_LENGTH: usize = 60;
const UNKNOWN: &str = "…";

pub struct Decompiler<'p> {
    program: &'p Program,
    bodies: RefCell<FxHashMap<MethodId, Rc<Body<'p>>>>,
}

pub struct Body<'p> {
    class: &'p str,
    method: &'p Method,
    pub code: &'p Code,
    pub parameters: Vec<Option<String>>,
    pub locals: Vec<Local>,
    joins: FxHashSet<u32>,
}

/// An expression and its descriptor, which is empty if it is not known.
pub type Typed = (Expr, String);

fn typed(expr: Expr, descriptor: &str) -> Typed {
    (expr, descriptor.into())
}

impl<'p> Decompiler<'p> {
    pub fn new(program: &'p Program) -> Self {
        let bodies = RefCell::default();
        Self { program, bodies }
    }

    pub fn body(&self, id: MethodId) -> Option<Rc<Body<'p>>> {
        let (program, method) = (self.program, self.program.method(id));
        let code = program.code(id).ok()??;
        let read = || Body {
            class: &program.class(method.class).name,
            method,
            code,
            parameters: program.parameter_names(id),
            locals: program.locals(id).unwrap_or_default(),
            joins: code.insns.iter().flat_map(Insn::targets).copied().collect(),
        };
        let mut bodies = self.bodies.borrow_mut();
        Some(bodies.entry(id).or_insert_with(|| read().into()).clone())
    }
}

impl Body<'_> {
    /// What holds if the branch at instruction `at` goes this way. The default of a switch has no
    /// condition of its own.
    pub fn condition(&self, at: usize, way: u32) -> Option<Expr> {
        let (left, descriptor) = self.tested(at)?;
        let (test, b) = match &self.code.insns[at] {
            Insn::If { test, b, .. } => (*test, *b),
            Insn::Switch { table, .. } => {
                let cases = table.cases.iter().filter(|case| case.1 == way);
                let keys = cases.map(|it| constant(Kind::Int, i64::from(it.0) as u64, &descriptor));
                let tests = keys.map(|key| left.clone().compare(Relation::Eq, key));
                return Expr::join(Operator::Or, tests);
            }
            _ => return None,
        };
        let jumps = way == 1;
        let relation = match jumps {
            true => test.relation,
            false => test.relation.negated(),
        };
        let right = match (b, relation, descriptor.as_str()) {
            (Operand::Const(0), Relation::Ne, "Z") => return Some(left),
            (Operand::Const(0), Relation::Eq, "Z") => return Some(!left),
            (Operand::Const(bits), _, like) => constant(test.kind, bits, like),
            (Operand::Reg(b), ..) => self.value(at, b, 0).0,
        };
        let is_float = matches!(test.kind, Kind::Float | Kind::Double);
        let holds_for_nan = is_float && test.on_nan == jumps;
        Some(match holds_for_nan && relation != Relation::Ne {
            true => !left.compare(relation.negated(), right),
            false => left.compare(relation, right),
        })
    }

    /// The first operand of a conditional jump, or the key of a switch.
    pub fn tested(&self, at: usize) -> Option<Typed> {
        match self.code.insns[at] {
            Insn::If { a, .. } | Insn::Switch { key: a, .. } => Some(self.value(at, a, 0)),
            _ => None,
        }
    }

    /// What a local variable holds, if only one instruction in its lines stores in it.
    pub fn origin(&self, local: &Local) -> Option<Expr> {
        // Its scope begins after the statement that fills it.
        let lines = local.lines.start().saturating_sub(1)..=*local.lines.end();
        let stores = |&at: &usize| {
            self.code.insns[at].dst() == Some(local.register)
                && lines.contains(&self.code.lines[at])
        };
        let store = (0..self.code.insns.len())
            .filter(stores)
            .exactly_one()
            .ok()?;
        Some(self.result(store, 1)?.0)
    }

    /// What a register holds before instruction `at`, judged by the straight code above it.
    fn value(&self, at: usize, register: Reg, depth: usize) -> Typed {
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
            Some(it) if depth == 0 || it.0.to_string().chars().count() <= MAX_LENGTH => it,
            _ => (Expr::name(UNKNOWN), known.map_or(String::new(), |it| it.1)),
        }
    }

    fn local(&self, at: usize, register: Reg) -> Typed {
        let (method, line) = (self.method, self.code.lines[at]);
        let position = Kind::registers(&method.arguments).position(|it| it.0 == register);
        let receivers = usize::from(!method.flags.is_static());
        let mut named = self.locals.iter().filter(|it| it.register == register);
        let local = named.rfind(|it| it.lines.contains(&line));
        match (position.map(|it| it.checked_sub(receivers)), local) {
            (Some(None), _) => typed(Expr::This, local.map_or("", |it| &it.descriptor)),
            (_, Some(local)) => typed(Expr::name(&local.name), &local.descriptor),
            (Some(Some(at)), None) => {
                let name = self.parameters[at].clone().unwrap_or(format!("arg{at}"));
                let descriptor = method.erased().parameters.get(at).map(Type::descriptor);
                (Expr::Name(name), descriptor.unwrap_or_default())
            }
            (None, None) => typed(Expr::Name(format!("local{register}")), ""),
        }
    }

    fn result(&self, at: usize, depth: usize) -> Option<Typed> {
        let value = |register: &Reg| self.value(at, *register, depth);
        let expr = |register: &Reg| value(register).0;
        Some(match &self.code.insns[at] {
            Insn::Move { src, .. } => match src {
                Operand::Reg(src) => value(src),
                // Without its type, only a small number is surely not a float. A zero may be null.
                Operand::Const(it) => typed(Expr::int(i16::try_from(*it as i64).ok()?.into()), ""),
            },
            Insn::Load { constant, .. } => match &**constant {
                Constant::String(text) => typed(Expr::Text(text.clone()), ""),
                Constant::Class(class) => typed(Expr::Type(type_of(class)).field("class"), ""),
                _ => return None,
            },
            Insn::Unary { op, a, .. } => match *op {
                UnaryOp::Neg => typed(Expr::Negate(expr(a).into()), ""),
                UnaryOp::Convert(ty) => typed(expr(a).cast(&Type::Primitive(ty)), "I"),
                _ => return None,
            },
            Insn::Binary { op, sort, a, b, .. } => {
                let (a, descriptor) = value(a);
                let b = match b {
                    Operand::Reg(b) => expr(b),
                    Operand::Const(bits) => constant(Kind::of_sort(*sort), *bits, ""),
                };
                let descriptor = if descriptor == "Z" { "Z" } else { "I" };
                typed(a.infix(Operator::of(*op)?, b), descriptor)
            }
            Insn::GetField { object, field, .. } => {
                // The compiler's own fields hold what an inner class uses of its surroundings.
                let read = match expr(object) {
                    Expr::This if field.name.starts_with("this$") => Expr::This,
                    object => object.field(field.name.trim_start_matches("val$")),
                };
                typed(read, &field.descriptor)
            }
            Insn::GetStatic { field, .. } => {
                typed(Expr::Field(None, field.name.clone()), &field.descriptor)
            }
            Insn::ArrayLength { array, .. } => typed(Expr::Length(expr(array).into()), "I"),
            Insn::ArrayLoad { array, index, .. } => {
                let (array, descriptor) = value(array);
                typed(array.index(expr(index)), descriptor.get(1..).unwrap_or(""))
            }
            Insn::InstanceOf { object, class, .. } => {
                typed(Expr::InstanceOf(expr(object).into(), type_of(class)), "Z")
            }
            Insn::New { class, .. } => {
                let new = New::of(type_of(class), vec![Expr::name(UNKNOWN)]);
                typed(new.into(), "")
            }
            Insn::Invoke {
                kind, args, method, ..
            } => self.call(*kind, *args, method, expr)?,
            _ => return None,
        })
    }

    fn call(
        &self,
        kind: CallKind,
        first: Reg,
        method: &MethodRef,
        expr: impl Fn(&Reg) -> Expr,
    ) -> Option<Typed> {
        let (parameters, _) = Kind::of_method(&method.descriptor)?;
        let start = first + Reg::from(kind != CallKind::Static);
        let arguments = Kind::registers(&parameters).map(|(at, kind)| match expr(&(start + at)) {
            Expr::Number(_, 0) if kind == Kind::Reference => Expr::Null,
            argument => argument,
        });
        let receiver = match kind {
            CallKind::Static if method.class.name == self.class => None,
            CallKind::Static => Some(Expr::Type(type_of(&method.class))),
            _ => Some(expr(&first)),
        };
        let call = Expr::call_on(receiver, &method.name, arguments.collect());
        Some(typed(call, method.descriptor.rsplit_once(')')?.1))
    }
}

fn type_of(class: &ClassRef) -> Type {
    let array = Type::parse(&class.name).filter(|it| matches!(it, Type::Array(_)));
    array.unwrap_or_else(|| Type::class(&class.name))
}

/// `like` is the descriptor of the other operand.
fn constant(kind: Kind, bits: u64, like: &str) -> Expr {
    let ty = match kind {
        Kind::Reference => return Expr::Null,
        Kind::Float => Primitive::Float,
        Kind::Double => Primitive::Double,
        Kind::Int if like == "C" && u16::try_from(bits).is_ok() => Primitive::Char,
        _ if i32::try_from(bits as i64).is_ok() => Primitive::Int,
        _ => Primitive::Long,
    };
    Expr::Number(ty, bits)
}
