//! `Math` and the boxes.

use program::{Method, PRIMITIVES, is_listed, starts_with_any, unboxed};
use solver::{BinaryOp, Sort, UnaryOp};

use crate::jdk::Table;
use crate::{Run, Stop, Value, Vm};

/// A native cannot capture its operator, so each gets a function of its own.
macro_rules! operators {
    ($rows:expr, $add:ident, $apply:ident, $ops:ident: $($name:literal $op:ident),*) => {
        $rows$(.$add($name, |vm, args| $apply(vm, args, $ops::$op)))*
    };
}

#[rustfmt::skip]
pub fn register(table: &mut Table) {
    let mut math = table.class("java/lang/Math java/lang/StrictMath");
    operators!(math, add, unary, UnaryOp: "sqrt" Sqrt, "floor" Floor, "ceil" Ceil, "rint" Rint);
    operators!(math, symbolic, unary_term, UnaryOp: "abs" Abs, "cbrt" Cbrt, "exp" Exp,
        "expm1" Expm1, "log" Log, "log10" Log10, "log1p" Log1p, "sin" Sin, "cos" Cos, "tan" Tan,
        "asin" Asin, "acos" Acos, "atan" Atan, "sinh" Sinh, "cosh" Cosh, "tanh" Tanh);
    operators!(math, symbolic, binary_term, BinaryOp: "min" Min, "max" Max, "pow" Pow,
        "atan2" Atan2, "hypot" Hypot);
    // Java allows these to differ from `StrictMath` in the last place, and real JVMs do.
    operators!(table.class("java/lang/Math"), add, unary, UnaryOp: "sin" Sin, "cos" Cos, "tan" Tan,
        "exp" Exp, "log" Log, "log10" Log10);
    operators!(table.class("java/lang/Math"), add, binary, BinaryOp: "pow" Pow);

    let mut floats = table.class("java/lang/Float java/lang/Double");
    operators!(floats, add, unary, UnaryOp: "floatToRawIntBits doubleToRawLongBits" ToBits,
        "intBitsToFloat longBitsToDouble" FromBits);
    floats.notice("floatToRawIntBits doubleToRawLongBits", shows_nan);
    operators!(table.class("java/lang/Integer java/lang/Long"), add, unary, UnaryOp:
        "bitCount" BitCount, "numberOfLeadingZeros" LeadingZeros, "numberOfTrailingZeros" TrailingZeros);
    for (primitive, _, _, class) in PRIMITIVES {
        table.class(class).symbolic(crate::machine::objects::VALUE_OF[primitive as usize], value_of);
    }
}

fn unary(vm: &mut Vm, args: &[Value], op: UnaryOp) -> Run<Value> {
    Ok(vm.unary(op, operand_sort(vm), args[0]))
}

fn binary(vm: &mut Vm, args: &[Value], op: BinaryOp) -> Run<Value> {
    Ok(vm.binary(op, operand_sort(vm), args[0], args[1]))
}

/// These leave concrete operands to the JDK, whose last digit may differ from the solver's.
fn unary_term(vm: &mut Vm, args: &[Value], op: UnaryOp) -> Run<Value> {
    needs_term(args).and_then(|()| unary(vm, args, op))
}

fn binary_term(vm: &mut Vm, args: &[Value], op: BinaryOp) -> Run<Value> {
    needs_term(args).and_then(|()| binary(vm, args, op))
}

fn operand_sort(vm: &Vm) -> Sort {
    vm.running().arguments[0].sort()
}

fn needs_term(args: &[Value]) -> Run<()> {
    let is_plain = args.iter().all(|value| value.is_concrete());
    if is_plain { Err(Stop::Decline) } else { Ok(()) }
}

/// Boxes a symbolic value without asking whether the cache has it.
fn value_of(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    args[0].term().ok_or(Stop::Decline)?;
    let primitive = unboxed(&vm.program.class(vm.running().class).name).ok_or(Stop::Decline)?;
    Ok(vm.new_box(primitive, args[0])?.into())
}

/// Processors differ in the sign that they give a NaN, and so do the worlds.
fn shows_nan(vm: &mut Vm, args: &[Value]) -> Run<()> {
    let sort = operand_sort(vm);
    let passes_on = |caller: &Method| {
        is_listed("copySign floatToFloat16", &caller.name)
            || starts_with_any(
                "java/nio/ jdk/internal/misc/",
                &vm.program.class(caller.class).name,
            )
    };
    if sort.is_nan(args[0].bits)
        && vm
            .caller()
            .is_none_or(|it| !vm.is_jdk(it.class) || passes_on(it))
    {
        vm.consult_surroundings();
        if vm.settings.world % 2 == 1 {
            vm.set(0, Value::concrete(UnaryOp::Neg.apply(sort, args[0].bits)));
        }
    }
    Ok(())
}
