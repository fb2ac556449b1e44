//! Linked instructions, specialised for the fast loop.

use program::{ClassId, Comparison, Insn, Kind, Operand, Reg};
use solver::{BinaryOp, Primitive, Relation, Sort, UnaryOp};

use super::native::Quick;
use crate::Moment;
use crate::plan::OutcomeId;

/// Targets and entries are positions in the machine's one vector of ops. A name that ends in `K`
/// takes its right operand as a constant.
#[derive(Clone, Copy, Debug)]
#[rustfmt::skip]
pub enum Op {
    /// Not linked yet, or too rare to have a shortcut.
    Slow,
    /// Back to the Rust code that made the call.
    Exit,
    /// Enters the monitor of a synchronized method, whose returns are all `Slow`.
    Lock,
    /// The method's native, which may decline.
    Native,
    /// The same, but only on a path with symbolic inputs.
    Intrinsic,
    /// The common case of a library method, which returns at once or goes on to the next op.
    Quick(Quick),
    Mark { outcome: OutcomeId },
    Probe(Moment),
    /// A conditional jump whose outcomes are counted.
    Watched { branch: u32 },

    Move { dst: Reg, src: Reg },
    Const { dst: Reg, bits: u64 },
    Load { dst: Reg, constant: u32 },
    IntAdd(Reg, Reg, Reg), IntAddK(Reg, Reg, i32), LongAdd(Reg, Reg, Reg), LongAddK(Reg, Reg, i64),
    IntSub(Reg, Reg, Reg), IntSubK(Reg, Reg, i32), LongSub(Reg, Reg, Reg), LongSubK(Reg, Reg, i64),
    IntMul(Reg, Reg, Reg), IntMulK(Reg, Reg, i32), LongMul(Reg, Reg, Reg), LongMulK(Reg, Reg, i64),
    IntAnd(Reg, Reg, Reg), IntAndK(Reg, Reg, i32), LongAnd(Reg, Reg, Reg), LongAndK(Reg, Reg, i64),
    IntOr(Reg, Reg, Reg), IntOrK(Reg, Reg, i32), LongOr(Reg, Reg, Reg), LongOrK(Reg, Reg, i64),
    IntXor(Reg, Reg, Reg), IntXorK(Reg, Reg, i32), LongXor(Reg, Reg, Reg), LongXorK(Reg, Reg, i64),
    IntShl(Reg, Reg, Reg), IntShlK(Reg, Reg, i32), LongShl(Reg, Reg, Reg), LongShlK(Reg, Reg, i64),
    IntShr(Reg, Reg, Reg), IntShrK(Reg, Reg, i32), LongShr(Reg, Reg, Reg), LongShrK(Reg, Reg, i64),
    IntUshr(Reg, Reg, Reg), IntUshrK(Reg, Reg, i32), LongUshr(Reg, Reg, Reg), LongUshrK(Reg, Reg, i64),
    DoubleAdd(Reg, Reg, Reg), DoubleSub(Reg, Reg, Reg), DoubleMul(Reg, Reg, Reg),
    Binary { op: BinaryOp, sort: Sort, dst: Reg, a: Reg, b: Reg },
    BinaryK { op: BinaryOp, sort: Sort, dst: Reg, a: Reg, b: u64 },
    ToInt(Reg, Reg), ToByte(Reg, Reg), ToChar(Reg, Reg),
    /// `int`s are kept sign-extended, so this only copies.
    IntToLong(Reg, Reg),
    Unary { op: UnaryOp, sort: Sort, dst: Reg, a: Reg },

    // These serve `int`s, `long`s and references alike.
    IfEq(Reg, Reg, u32), IfEqK(Reg, i64, u32),
    IfNe(Reg, Reg, u32), IfNeK(Reg, i64, u32),
    IfLt(Reg, Reg, u32), IfLtK(Reg, i64, u32),
    IfLe(Reg, Reg, u32), IfLeK(Reg, i64, u32),
    IfGt(Reg, Reg, u32), IfGtK(Reg, i64, u32),
    IfGe(Reg, Reg, u32), IfGeK(Reg, i64, u32),
    If { test: Comparison, a: Reg, b: Reg, target: u32 },
    IfK { test: Comparison, a: Reg, b: u64, jump: i16 },
    Goto { target: u32 },
    Switch { key: Reg, switch: u32 },

    GetField { dst: Reg, object: Reg, offset: u32 },
    PutField { object: Reg, value: Reg, offset: u32 },
    GetStatic { dst: Reg, class: ClassId, offset: u32 },
    PutStatic { value: Reg, class: ClassId, offset: u32 },
    ArrayLoad { dst: Reg, array: Reg, index: Reg },
    /// For elements that need no narrowing and no type check.
    ArrayStore { array: Reg, index: Reg, value: Reg },
    NarrowStore { element: Primitive, array: Reg, index: Reg, value: Reg },
    ReferenceStore { array: Reg, index: Reg, value: Reg },
    ArrayLength { dst: Reg, array: Reg },
    New { dst: Reg, class: ClassId, fields: u32 },
    NewArray { dst: Reg, length: Reg, class: ClassId },
    /// `passed` is the last class that did.
    CheckCast { object: Reg, class: ClassId, passed: ClassId },
    InstanceOf { dst: Reg, object: Reg, class: ClassId },

    CallStatic { dst: Reg, args: Reg, entry: u32, class: ClassId },
    CallSpecial { dst: Reg, args: Reg, entry: u32 },
    /// `entry` is the method for the last receiver, which was a `class`.
    CallVirtual { dst: Reg, args: Reg, entry: u32, class: ClassId },
    Return { value: Reg },
    ReturnVoid,
}

impl Op {
    /// The op for an instruction at `pc` that names no class. `place` finds a jump's target.
    pub fn of(insn: &Insn, pc: u32, place: impl Fn(u32) -> u32) -> Self {
        match *insn {
            Insn::Move { dst, src } => match src {
                Operand::Reg(src) => Self::Move { dst, src },
                Operand::Const(bits) => Self::Const { dst, bits },
            },
            Insn::Unary { op, sort, dst, a } => Self::unary(op, sort, dst, a),
            Insn::Binary {
                op,
                sort,
                dst,
                a,
                b,
            } => Self::binary(op, sort, dst, a, b),
            Insn::If { test, a, b, target } => Self::branch(test, a, b, pc, place(target)),
            Insn::Goto { target } => Self::Goto {
                target: place(target),
            },
            Insn::Return { value: Some(value) } => Self::Return { value },
            Insn::Return { value: None } => Self::ReturnVoid,
            Insn::ArrayLoad {
                dst, array, index, ..
            } => Self::ArrayLoad { dst, array, index },
            Insn::ArrayStore {
                element,
                array,
                index,
                value,
            } => match element {
                None => Self::ReferenceStore {
                    array,
                    index,
                    value,
                },
                Some(element @ (Primitive::Byte | Primitive::Char | Primitive::Short)) => {
                    Self::NarrowStore {
                        element,
                        array,
                        index,
                        value,
                    }
                }
                Some(_) => Self::ArrayStore {
                    array,
                    index,
                    value,
                },
            },
            Insn::ArrayLength { dst, array } => Self::ArrayLength { dst, array },
            _ => Self::Slow,
        }
    }

    fn unary(op: UnaryOp, sort: Sort, dst: Reg, a: Reg) -> Self {
        match (op, sort) {
            (UnaryOp::Convert(Primitive::Int), Sort::Long) => Self::ToInt(dst, a),
            (UnaryOp::Convert(Primitive::Long), Sort::Int) => Self::IntToLong(dst, a),
            (UnaryOp::Convert(Primitive::Byte), Sort::Int) => Self::ToByte(dst, a),
            (UnaryOp::Convert(Primitive::Char), Sort::Int) => Self::ToChar(dst, a),
            _ => Self::Unary { op, sort, dst, a },
        }
    }

    #[rustfmt::skip]
    fn binary(op: BinaryOp, sort: Sort, dst: Reg, a: Reg, b: Operand) -> Self {
        macro_rules! specialise {
            ($($op:ident: $int:ident $int_k:ident $long:ident $long_k:ident,)*) => {
                match (op, sort, b) {
                    $((BinaryOp::$op, Sort::Int, Operand::Reg(b)) => Self::$int(dst, a, b),
                    (BinaryOp::$op, Sort::Int, Operand::Const(b)) => Self::$int_k(dst, a, b as i32),
                    (BinaryOp::$op, Sort::Long, Operand::Reg(b)) => Self::$long(dst, a, b),
                    (BinaryOp::$op, Sort::Long, Operand::Const(b)) => Self::$long_k(dst, a, b as i64),)*
                    (BinaryOp::Add, Sort::Double, Operand::Reg(b)) => Self::DoubleAdd(dst, a, b),
                    (BinaryOp::Sub, Sort::Double, Operand::Reg(b)) => Self::DoubleSub(dst, a, b),
                    (BinaryOp::Mul, Sort::Double, Operand::Reg(b)) => Self::DoubleMul(dst, a, b),
                    (_, _, Operand::Reg(b)) => Self::Binary { op, sort, dst, a, b },
                    (_, _, Operand::Const(b)) => Self::BinaryK { op, sort, dst, a, b },
                }
            };
        }
        specialise! {
            Add: IntAdd IntAddK LongAdd LongAddK,
            Sub: IntSub IntSubK LongSub LongSubK,
            Mul: IntMul IntMulK LongMul LongMulK,
            And: IntAnd IntAndK LongAnd LongAndK,
            Or: IntOr IntOrK LongOr LongOrK,
            Xor: IntXor IntXorK LongXor LongXorK,
            Shl: IntShl IntShlK LongShl LongShlK,
            Shr: IntShr IntShrK LongShr LongShrK,
            Ushr: IntUshr IntUshrK LongUshr LongUshrK,
        }
    }

    #[rustfmt::skip]
    fn branch(test: Comparison, a: Reg, b: Operand, pc: u32, target: u32) -> Self {
        let is_float = matches!(test.kind, Kind::Float | Kind::Double);
        match (test.relation, b) {
            (_, Operand::Reg(b)) if is_float => Self::If { test, a, b, target },
            // A relative jump leaves room for the constant.
            (_, Operand::Const(b)) if is_float => i16::try_from(i64::from(target) - i64::from(pc))
                .map_or(Self::Slow, |jump| Self::IfK { test, a, b, jump }),
            (Relation::Eq, Operand::Reg(b)) => Self::IfEq(a, b, target),
            (Relation::Eq, Operand::Const(b)) => Self::IfEqK(a, b as i64, target),
            (Relation::Ne, Operand::Reg(b)) => Self::IfNe(a, b, target),
            (Relation::Ne, Operand::Const(b)) => Self::IfNeK(a, b as i64, target),
            (Relation::Lt, Operand::Reg(b)) => Self::IfLt(a, b, target),
            (Relation::Lt, Operand::Const(b)) => Self::IfLtK(a, b as i64, target),
            (Relation::Le, Operand::Reg(b)) => Self::IfLe(a, b, target),
            (Relation::Le, Operand::Const(b)) => Self::IfLeK(a, b as i64, target),
            (Relation::Gt, Operand::Reg(b)) => Self::IfGt(a, b, target),
            (Relation::Gt, Operand::Const(b)) => Self::IfGtK(a, b as i64, target),
            (Relation::Ge, Operand::Reg(b)) => Self::IfGe(a, b, target),
            (Relation::Ge, Operand::Const(b)) => Self::IfGeK(a, b as i64, target),
        }
    }
}

const _: () = assert!(size_of::<Op>() == 16);
