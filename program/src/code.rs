//! Method bodies as register code.
//!
//! Local variables keep their JVM slot as register, and the operand stack follows them. A `long` or
//! `double` lives in the first of its two slots. Arguments lie side by side in the caller's stack
//! registers, which become the callee's locals without a copy.

use std::sync::OnceLock;

use solver::{BinaryOp, Primitive, Relation, Sort, UnaryOp};

use crate::{ClassId, FieldId, LinkError, MethodId};

pub type Reg = u16;

#[derive(Clone, Debug, Default)]
pub struct Code {
    pub insns: Vec<Insn>,
    /// The source line of each instruction, or 0.
    pub lines: Vec<u16>,
    pub handlers: Vec<Handler>,
    /// The registers below this one are local variables.
    pub locals: Reg,
    pub registers: Reg,
}

#[derive(Clone, Debug)]
pub struct Handler {
    pub range: std::ops::Range<u32>,
    /// The handler finds the exception in register `Code::locals`.
    pub target: u32,
    /// `None` catches everything.
    pub catches: Option<ClassRef>,
}

/// What the JVM distinguishes among values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Int,
    Long,
    Float,
    Double,
    Reference,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Reg(Reg),
    /// Bits as the solver crate encodes them. Null is 0.
    Const(u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Comparison {
    pub kind: Kind,
    pub relation: Relation,
    /// Whether the comparison holds when an operand is NaN.
    pub on_nan: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallKind {
    Static,
    /// A constructor, a private method or a call through `super`.
    Special,
    /// Through a class or an interface.
    Virtual,
}

/// One instruction. Targets are indices into `Code::insns`.
#[derive(Clone, Debug)]
#[rustfmt::skip]
pub enum Insn {
    Move { dst: Reg, src: Operand },
    /// A constant that is an object.
    Load { dst: Reg, constant: Box<Constant> },
    Unary { op: UnaryOp, sort: Sort, dst: Reg, a: Reg },
    Binary { op: BinaryOp, sort: Sort, dst: Reg, a: Reg, b: Operand },
    If { test: Comparison, a: Reg, b: Operand, target: u32 },
    Goto { target: u32 },
    Switch { key: Reg, table: Box<Switch> },
    Jsr { dst: Reg, target: u32 },
    Ret { address: Reg },
    Return { value: Option<Reg> },
    Throw { exception: Reg },
    GetField { dst: Reg, object: Reg, field: Box<FieldRef> },
    PutField { object: Reg, value: Reg, field: Box<FieldRef> },
    GetStatic { dst: Reg, field: Box<FieldRef> },
    PutStatic { value: Reg, field: Box<FieldRef> },
    /// `element` is `None` for references, and `Byte` for booleans too.
    ArrayLoad { element: Option<Primitive>, dst: Reg, array: Reg, index: Reg },
    ArrayStore { element: Option<Primitive>, array: Reg, index: Reg, value: Reg },
    ArrayLength { dst: Reg, array: Reg },
    New { dst: Reg, class: Box<ClassRef> },
    /// `class` is the array's. The lengths lie in `dimensions` registers from `lengths` on.
    NewArray { dst: Reg, class: Box<ClassRef>, lengths: Reg, dimensions: u8 },
    CheckCast { object: Reg, class: Box<ClassRef> },
    InstanceOf { dst: Reg, object: Reg, class: Box<ClassRef> },
    /// The arguments lie from `args` on. A `void` call leaves `dst` undefined.
    Invoke { kind: CallKind, dst: Reg, args: Reg, method: Box<MethodRef> },
    InvokeDynamic { dst: Reg, args: Reg, site: Box<DynamicSite> },
    Monitor { enter: bool, object: Reg },
}

#[derive(Clone, Debug)]
pub struct Switch {
    /// The distinct targets. The first is the default.
    pub targets: Vec<u32>,
    /// Keys in rising order, each with its position in `targets`. None leads to the default.
    pub cases: Vec<(i32, u32)>,
}

#[derive(Clone, Debug)]
pub enum Constant {
    Number(Sort, u64),
    String(Vec<u16>),
    Class(ClassRef),
    MethodType(String),
    Handle(Box<Handle>),
    Dynamic(Box<DynamicSite>),
}

#[derive(Clone, Debug)]
pub enum Handle {
    Field(FieldRef),
    Method(CallKind, MethodRef),
    Constructor(MethodRef),
}

/// An `invokedynamic` instruction or a dynamic constant.
#[derive(Clone, Debug)]
pub struct DynamicSite {
    pub bootstrap: MethodRef,
    pub arguments: Vec<Constant>,
    pub name: String,
    pub descriptor: String,
    /// Tells the sites of one class apart.
    pub(super) pool_index: u16,
    pub(super) lambda: OnceLock<Result<ClassId, LinkError>>,
}

/// A class by name, resolved on first use.
#[derive(Clone, Debug)]
pub struct ClassRef {
    pub name: String,
    pub(super) resolved: OnceLock<Result<ClassId, LinkError>>,
}

#[derive(Clone, Debug)]
pub struct MemberRef<Id> {
    pub class: ClassRef,
    pub name: String,
    pub descriptor: String,
    pub(super) resolved: OnceLock<Result<Id, LinkError>>,
}

pub type FieldRef = MemberRef<FieldId>;
pub type MethodRef = MemberRef<MethodId>;

impl Code {
    /// The handlers around an instruction, in the order in which they are tried.
    pub fn handlers_at(&self, insn: u32) -> impl Iterator<Item = &Handler> {
        (self.handlers.iter()).filter(move |it| it.range.contains(&insn))
    }
}

impl Operand {
    pub fn register(self) -> Option<Reg> {
        match self {
            Self::Reg(register) => Some(register),
            Self::Const(_) => None,
        }
    }
}

impl ClassRef {
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            resolved: OnceLock::new(),
        }
    }
}

impl<Id> MemberRef<Id> {
    pub fn new(class: &str, name: &str, descriptor: &str) -> Self {
        Self {
            class: ClassRef::new(class),
            name: name.into(),
            descriptor: descriptor.into(),
            resolved: OnceLock::new(),
        }
    }
}

impl Kind {
    /// How many registers a value takes.
    #[inline]
    pub fn width(self) -> Reg {
        if matches!(self, Self::Long | Self::Double) {
            2
        } else {
            1
        }
    }

    pub(super) fn total_width(kinds: &[Self]) -> Reg {
        kinds.iter().map(|kind| kind.width()).sum()
    }

    /// Where values of these kinds lie side by side, counted from the first.
    #[inline]
    pub fn registers(kinds: &[Self]) -> impl Iterator<Item = (Reg, Self)> {
        (kinds.iter()).scan(0, |next, &kind| {
            Some((std::mem::replace(next, *next + kind.width()), kind))
        })
    }

    /// References compare like `long`s.
    #[inline]
    pub fn sort(self) -> Sort {
        match self {
            Self::Int => Sort::Int,
            Self::Long | Self::Reference => Sort::Long,
            Self::Float => Sort::Float,
            Self::Double => Sort::Double,
        }
    }

    pub fn of_sort(sort: Sort) -> Self {
        match sort {
            Sort::Bool | Sort::Int => Self::Int,
            Sort::Long => Self::Long,
            Sort::Float => Self::Float,
            Sort::Double => Self::Double,
        }
    }

    /// Reads one field descriptor off the front of `text`.
    pub(super) fn take(text: &mut &str) -> Option<Self> {
        let element = text.trim_start_matches('[');
        let (kind, length) = match element.bytes().next()? {
            b'Z' | b'B' | b'C' | b'S' | b'I' => (Self::Int, 1),
            b'J' => (Self::Long, 1),
            b'F' => (Self::Float, 1),
            b'D' => (Self::Double, 1),
            b'L' if !element.starts_with("L;") => (Self::Reference, element.find(';')? + 1),
            _ => return None,
        };
        let is_array = element.len() < text.len();
        *text = &element[length..];
        Some(if is_array { Self::Reference } else { kind })
    }

    pub fn of_field(mut descriptor: &str) -> Option<Self> {
        Self::take(&mut descriptor).filter(|_| descriptor.is_empty())
    }

    /// The parameters and the result of a method descriptor.
    pub fn of_method(descriptor: &str) -> Option<(Vec<Self>, Option<Self>)> {
        let mut rest = descriptor.strip_prefix('(')?;
        let mut parameters = Vec::new();
        while !rest.starts_with(')') {
            parameters.push(Self::take(&mut rest)?);
        }
        let result = match &rest[1..] {
            "V" => None,
            result => Some(Self::of_field(result)?),
        };
        (parameters.len() < 256).then_some((parameters, result))
    }
}

impl Comparison {
    #[inline]
    pub fn holds(self, a: u64, b: u64) -> bool {
        let sort = self.kind.sort();
        let is_nan = |bits| Relation::Ne.holds(sort, bits, bits);
        if matches!(self.kind, Kind::Float | Kind::Double) && (is_nan(a) || is_nan(b)) {
            self.on_nan
        } else {
            self.relation.holds(sort, a, b)
        }
    }
}

impl Switch {
    /// The position in `targets` that a key selects.
    #[inline]
    pub fn arm(&self, key: i32) -> usize {
        let found = self.cases.binary_search_by_key(&key, |case| case.0);
        found.map_or(0, |at| self.cases[at].1 as usize)
    }
}

macro_rules! dst {
    ($insn:expr) => {
        match $insn {
            Insn::Move { dst, .. }
            | Insn::Load { dst, .. }
            | Insn::Unary { dst, .. }
            | Insn::Binary { dst, .. }
            | Insn::GetField { dst, .. }
            | Insn::GetStatic { dst, .. }
            | Insn::ArrayLoad { dst, .. }
            | Insn::ArrayLength { dst, .. }
            | Insn::New { dst, .. }
            | Insn::NewArray { dst, .. }
            | Insn::InstanceOf { dst, .. }
            | Insn::Invoke { dst, .. }
            | Insn::InvokeDynamic { dst, .. } => Some(dst),
            _ => None,
        }
    };
}

impl Insn {
    pub(super) fn copy(dst: Reg, from: Reg) -> Self {
        let src = Operand::Reg(from);
        Self::Move { dst, src }
    }

    /// The method that a call, a lambda or a method reference names.
    pub fn callee(&self) -> Option<(CallKind, &MethodRef)> {
        match self {
            Self::Invoke { kind, method, .. } => Some((*kind, method)),
            Self::InvokeDynamic { site, .. } => match site.lambda_target()? {
                Handle::Method(kind, method) => Some((*kind, method)),
                Handle::Constructor(method) => Some((CallKind::Special, method)),
                Handle::Field(_) => None,
            },
            _ => None,
        }
    }

    /// The register that the instruction writes.
    pub fn dst(&self) -> Option<Reg> {
        dst!(self).copied()
    }

    pub(super) fn dst_mut(&mut self) -> Option<&mut Reg> {
        dst!(self)
    }

    /// Where the instruction can jump.
    pub fn targets(&self) -> &[u32] {
        match self {
            Self::If { target, .. } | Self::Goto { target } | Self::Jsr { target, .. } => {
                std::slice::from_ref(target)
            }
            Self::Switch { table, .. } => &table.targets,
            _ => &[],
        }
    }

    pub(super) fn targets_mut(&mut self) -> &mut [u32] {
        match self {
            Self::If { target, .. } | Self::Goto { target } | Self::Jsr { target, .. } => {
                std::slice::from_mut(target)
            }
            Self::Switch { table, .. } => &mut table.targets,
            _ => &mut [],
        }
    }

    /// Where control can go from the instruction at `at`, unless it throws.
    pub(super) fn successors(&self, at: u32) -> impl Iterator<Item = u32> {
        let next = self.falls_through().then_some(at + 1);
        self.targets().iter().copied().chain(next)
    }

    pub fn is_call(&self) -> bool {
        matches!(self, Self::Invoke { .. } | Self::InvokeDynamic { .. })
    }

    /// Whether it asks if two references are one object.
    pub fn compares_objects(&self) -> bool {
        matches!(self, Self::If { test, b: Operand::Reg(_), .. } if test.kind == Kind::Reference)
    }

    /// Whether the next instruction can run after this one.
    pub fn falls_through(&self) -> bool {
        !matches!(
            self,
            Self::Goto { .. }
                | Self::Switch { .. }
                | Self::Ret { .. }
                | Self::Return { .. }
                | Self::Throw { .. }
        )
    }
}
