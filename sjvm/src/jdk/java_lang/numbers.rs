//! `Math` and the boxes.

use program::{PRIMITIVES, unboxed};
use solver::{BinaryOp, Sort, UnaryOp};

use crate::jdk::Table;
use crate::{Run, Stop, Value, Vm};

macro_rules! operators {
    ($methods:expr, $add:ident, $apply:ident, $($name:literal $op:ident),*) => {
        $($methods.$add($name, |vm, args| $apply!(vm, args, $op));)*
    };
}

macro_rules! unary {
    ($vm:ident, $args:ident, $op:ident) => {
        Ok($vm.unary(UnaryOp::$op, operand_sort($vm), $args[0]))
    };
}

macro_rules! binary {
    ($vm:ident, $args:ident, $op:ident) => {
        Ok($vm.binary(BinaryOp::$op, operand_sort($vm), $args[0], $args[1]))
    };
}

/// These leave concrete operands to the JDK, whose last digit may differ from the solver's.
macro_rules! unary_term {
    ($vm:ident, $args:ident, $op:ident) => {
        needs_term($args).and_then(|()| unary!($vm, $args, $op))
    };
}

macro_rules! binary_term {
    ($vm:ident, $args:ident, $op:ident) => {
        needs_term($args).and_then(|()| binary!($vm, $args, $op))
    };
}

#[rustfmt::skip]
pub fn register(table: &mut Table) {
    for class in ["java/lang/Math", "java/lang/StrictMath"] {
        let math = table.class(class);
        operators!(math, add, unary, "sqrt" Sqrt, "floor" Floor, "ceil" Ceil, "rint" Rint);
        operators!(math, symbolic, unary_term, "abs" Abs, "cbrt" Cbrt, "exp" Exp, "expm1" Expm1,
            "log" Log, "log10" Log10, "log1p" Log1p, "sin" Sin, "cos" Cos, "tan" Tan, "asin" Asin,
            "acos" Acos, "atan" Atan, "sinh" Sinh, "cosh" Cosh, "tanh" Tanh);
        operators!(math, symbolic, binary_term, "min" Min, "max" Max, "pow" Pow, "atan2" Atan2,
            "hypot" Hypot);
    }
    // Java allows these to differ from `StrictMath` in the last place, and real JVMs do.
    let math = table.class("java/lang/Math");
    operators!(math, add, unary, "sin" Sin, "cos" Cos, "tan" Tan, "exp" Exp, "log" Log,
        "log10" Log10);
    operators!(math, add, binary, "pow" Pow);

    operators!(table.class("java/lang/Float"), add, unary, "floatToRawIntBits" ToBits,
        "intBitsToFloat" FromBits);
    operators!(table.class("java/lang/Double"), add, unary, "doubleToRawLongBits" ToBits,
        "longBitsToDouble" FromBits);
    (table.class("java/lang/Double")).notice("doubleToRawLongBits", shows_nan);
    (table.class("java/lang/Float")).notice("floatToRawIntBits", shows_nan);
    for class in ["java/lang/Integer", "java/lang/Long"] {
        operators!(table.class(class), add, unary, "bitCount" BitCount,
            "numberOfLeadingZeros" LeadingZeros, "numberOfTrailingZeros" TrailingZeros);
    }
    for (primitive, _, _, class) in PRIMITIVES {
        table.class(class).symbolic(crate::machine::objects::VALUE_OF[primitive as usize], value_of);
    }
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
    let (is_nan, sign) = match vm.running().name.starts_with("float") {
        true => (f32::from_bits(args[0].bits as u32).is_nan(), 1 << 31),
        false => (args[0].as_double().is_nan(), 1 << 63),
    };
    if !is_nan {
        return Ok(());
    }
    let caller = vm.caller().map(|it| vm.program.class(it.class));
    let passes_on = ["java/nio/", "jdk/internal/misc/"];
    if caller.is_none_or(|it| !vm.is_jdk(it.id) || passes_on.iter().any(|p| it.name.starts_with(p)))
    {
        vm.consult_surroundings();
        if vm.settings.world % 2 == 1 {
            vm.set(0, Value::concrete(args[0].bits ^ sign));
        }
    }
    Ok(())
}
