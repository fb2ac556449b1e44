//! Tables that sort the regular opcodes into families.

use ristretto_classfile::attributes::Instruction as B;
use solver::{BinaryOp, Primitive, Relation, UnaryOp};

use crate::Kind::{Double, Float, Int, Long, Reference};
use crate::{Comparison, Kind};

#[rustfmt::skip]
pub fn constant(instruction: &B) -> Option<(Kind, u64)> {
    let int = |value: i64| (Int, value as u64);
    let float = |value: f32| (Float, u64::from(value.to_bits()));
    Some(match instruction {
        B::Aconst_null => (Reference, 0),
        B::Iconst_m1 => int(-1), B::Iconst_0 => int(0), B::Iconst_1 => int(1), B::Iconst_2 => int(2),
        B::Iconst_3 => int(3), B::Iconst_4 => int(4), B::Iconst_5 => int(5),
        B::Bipush(value) => int((*value).into()), B::Sipush(value) => int((*value).into()),
        B::Lconst_0 => (Long, 0), B::Lconst_1 => (Long, 1),
        B::Fconst_0 => float(0.0), B::Fconst_1 => float(1.0), B::Fconst_2 => float(2.0),
        B::Dconst_0 => (Double, 0), B::Dconst_1 => (Double, 1f64.to_bits()),
        _ => return None,
    })
}

#[rustfmt::skip]
pub fn load(instruction: &B) -> Option<(Kind, u16)> {
    Some(match instruction {
        B::Iload(slot) => (Int, u16::from(*slot)), B::Iload_w(slot) => (Int, *slot),
        B::Iload_0 => (Int, 0), B::Iload_1 => (Int, 1), B::Iload_2 => (Int, 2), B::Iload_3 => (Int, 3),
        B::Lload(slot) => (Long, u16::from(*slot)), B::Lload_w(slot) => (Long, *slot),
        B::Lload_0 => (Long, 0), B::Lload_1 => (Long, 1), B::Lload_2 => (Long, 2), B::Lload_3 => (Long, 3),
        B::Fload(slot) => (Float, u16::from(*slot)), B::Fload_w(slot) => (Float, *slot),
        B::Fload_0 => (Float, 0), B::Fload_1 => (Float, 1), B::Fload_2 => (Float, 2), B::Fload_3 => (Float, 3),
        B::Dload(slot) => (Double, u16::from(*slot)), B::Dload_w(slot) => (Double, *slot),
        B::Dload_0 => (Double, 0), B::Dload_1 => (Double, 1), B::Dload_2 => (Double, 2), B::Dload_3 => (Double, 3),
        B::Aload(slot) => (Reference, u16::from(*slot)), B::Aload_w(slot) => (Reference, *slot),
        B::Aload_0 => (Reference, 0), B::Aload_1 => (Reference, 1), B::Aload_2 => (Reference, 2), B::Aload_3 => (Reference, 3),
        _ => return None,
    })
}

#[rustfmt::skip]
pub fn store(instruction: &B) -> Option<(Kind, u16)> {
    Some(match instruction {
        B::Istore(slot) => (Int, u16::from(*slot)), B::Istore_w(slot) => (Int, *slot),
        B::Istore_0 => (Int, 0), B::Istore_1 => (Int, 1), B::Istore_2 => (Int, 2), B::Istore_3 => (Int, 3),
        B::Lstore(slot) => (Long, u16::from(*slot)), B::Lstore_w(slot) => (Long, *slot),
        B::Lstore_0 => (Long, 0), B::Lstore_1 => (Long, 1), B::Lstore_2 => (Long, 2), B::Lstore_3 => (Long, 3),
        B::Fstore(slot) => (Float, u16::from(*slot)), B::Fstore_w(slot) => (Float, *slot),
        B::Fstore_0 => (Float, 0), B::Fstore_1 => (Float, 1), B::Fstore_2 => (Float, 2), B::Fstore_3 => (Float, 3),
        B::Dstore(slot) => (Double, u16::from(*slot)), B::Dstore_w(slot) => (Double, *slot),
        B::Dstore_0 => (Double, 0), B::Dstore_1 => (Double, 1), B::Dstore_2 => (Double, 2), B::Dstore_3 => (Double, 3),
        B::Astore(slot) => (Reference, u16::from(*slot)), B::Astore_w(slot) => (Reference, *slot),
        B::Astore_0 => (Reference, 0), B::Astore_1 => (Reference, 1), B::Astore_2 => (Reference, 2), B::Astore_3 => (Reference, 3),
        _ => return None,
    })
}

/// The element type, and whether the instruction stores.
#[rustfmt::skip]
pub fn array_access(instruction: &B) -> Option<(Option<Primitive>, bool)> {
    use Primitive as P;
    Some(match instruction {
        B::Aaload => (None, false), B::Aastore => (None, true),
        B::Baload => (Some(P::Byte), false), B::Bastore => (Some(P::Byte), true),
        B::Caload => (Some(P::Char), false), B::Castore => (Some(P::Char), true),
        B::Saload => (Some(P::Short), false), B::Sastore => (Some(P::Short), true),
        B::Iaload => (Some(P::Int), false), B::Iastore => (Some(P::Int), true),
        B::Laload => (Some(P::Long), false), B::Lastore => (Some(P::Long), true),
        B::Faload => (Some(P::Float), false), B::Fastore => (Some(P::Float), true),
        B::Daload => (Some(P::Double), false), B::Dastore => (Some(P::Double), true),
        _ => return None,
    })
}

#[rustfmt::skip]
pub fn binary(instruction: &B) -> Option<(BinaryOp, Kind)> {
    use BinaryOp::{Add, And, CmpG, CmpL, Div, Mul, Or, Rem, Shl, Shr, Sub, Ushr, Xor};
    Some(match instruction {
        B::Iadd => (Add, Int), B::Ladd => (Add, Long), B::Fadd => (Add, Float), B::Dadd => (Add, Double),
        B::Isub => (Sub, Int), B::Lsub => (Sub, Long), B::Fsub => (Sub, Float), B::Dsub => (Sub, Double),
        B::Imul => (Mul, Int), B::Lmul => (Mul, Long), B::Fmul => (Mul, Float), B::Dmul => (Mul, Double),
        B::Idiv => (Div, Int), B::Ldiv => (Div, Long), B::Fdiv => (Div, Float), B::Ddiv => (Div, Double),
        B::Irem => (Rem, Int), B::Lrem => (Rem, Long), B::Frem => (Rem, Float), B::Drem => (Rem, Double),
        B::Iand => (And, Int), B::Land => (And, Long),
        B::Ior => (Or, Int), B::Lor => (Or, Long),
        B::Ixor => (Xor, Int), B::Lxor => (Xor, Long),
        B::Ishl => (Shl, Int), B::Lshl => (Shl, Long),
        B::Ishr => (Shr, Int), B::Lshr => (Shr, Long),
        B::Iushr => (Ushr, Int), B::Lushr => (Ushr, Long),
        B::Lcmp => (CmpL, Long), B::Fcmpl => (CmpL, Float), B::Dcmpl => (CmpL, Double),
        B::Fcmpg => (CmpG, Float), B::Dcmpg => (CmpG, Double),
        _ => return None,
    })
}

#[rustfmt::skip]
pub fn unary(instruction: &B) -> Option<(UnaryOp, Kind)> {
    use Primitive as P;
    use UnaryOp::{Convert, Neg};
    Some(match instruction {
        B::Ineg => (Neg, Int), B::Lneg => (Neg, Long), B::Fneg => (Neg, Float), B::Dneg => (Neg, Double),
        B::I2l => (Convert(P::Long), Int), B::I2f => (Convert(P::Float), Int), B::I2d => (Convert(P::Double), Int),
        B::L2i => (Convert(P::Int), Long), B::L2f => (Convert(P::Float), Long), B::L2d => (Convert(P::Double), Long),
        B::F2i => (Convert(P::Int), Float), B::F2l => (Convert(P::Long), Float), B::F2d => (Convert(P::Double), Float),
        B::D2i => (Convert(P::Int), Double), B::D2l => (Convert(P::Long), Double), B::D2f => (Convert(P::Float), Double),
        B::I2b => (Convert(P::Byte), Int), B::I2c => (Convert(P::Char), Int), B::I2s => (Convert(P::Short), Int),
        _ => return None,
    })
}

pub struct Conditional {
    pub test: Comparison,
    /// Compares one operand with zero or null.
    pub with_zero: bool,
    pub target: u32,
}

#[rustfmt::skip]
pub fn conditional(instruction: &B) -> Option<Conditional> {
    use Relation::{Eq, Ge, Gt, Le, Lt, Ne};
    let (kind, relation, with_zero, &target) = match instruction {
        B::Ifeq(to) => (Int, Eq, true, to), B::If_icmpeq(to) => (Int, Eq, false, to),
        B::Ifne(to) => (Int, Ne, true, to), B::If_icmpne(to) => (Int, Ne, false, to),
        B::Iflt(to) => (Int, Lt, true, to), B::If_icmplt(to) => (Int, Lt, false, to),
        B::Ifle(to) => (Int, Le, true, to), B::If_icmple(to) => (Int, Le, false, to),
        B::Ifgt(to) => (Int, Gt, true, to), B::If_icmpgt(to) => (Int, Gt, false, to),
        B::Ifge(to) => (Int, Ge, true, to), B::If_icmpge(to) => (Int, Ge, false, to),
        B::Ifnull(to) => (Reference, Eq, true, to), B::If_acmpeq(to) => (Reference, Eq, false, to),
        B::Ifnonnull(to) => (Reference, Ne, true, to), B::If_acmpne(to) => (Reference, Ne, false, to),
        _ => return None,
    };
    let test = Comparison { kind, relation, on_nan: false };
    Some(Conditional { test, with_zero, target: target.into() })
}

/// What a return instruction returns.
#[rustfmt::skip]
pub fn returned(instruction: &B) -> Option<Option<Kind>> {
    Some(match instruction {
        B::Ireturn => Some(Int), B::Lreturn => Some(Long), B::Freturn => Some(Float),
        B::Dreturn => Some(Double), B::Areturn => Some(Reference), B::Return => None,
        _ => return None,
    })
}
