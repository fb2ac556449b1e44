//! The functions of `StrictMath` that are native before JDK 21.
//!
//! Java fixes each of their bits by the algorithms of fdlibm. The solver's own functions descend
//! from those, and serve wherever they still round the same way.

use std::f64::consts::{FRAC_2_PI, LOG10_E};

use solver::{BinaryOp, Sort, UnaryOp};

use super::angles::reduce_huge;
use crate::jdk::Table;
use crate::{Run, Stop, Value, Vm};

const STRICT_MATH: &str = "java/lang/StrictMath";

const LN_2_PARTS: [u64; 2] = [0x3FE62E42FEE00000, 0x3DEA39EF35793C76];
const LOG_SERIES: [u64; 7] = [
    0x3FE5555555555593,
    0x3FD999999997FA04,
    0x3FD2492494229359,
    0x3FCC71C51D8E78AF,
    0x3FC7466496CB03DE,
    0x3FC39A09D078C69F,
    0x3FC2F112DF3E5244,
];

pub fn register(table: &mut Table) {
    (table.class(STRICT_MATH)).others(|method| method.flags.is_native().then_some(evaluate));
}

fn evaluate(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    // A term gets here only where the solver has no operator for the function.
    for &operand in args.iter().filter(|it| it.term().is_some()) {
        vm.pin(operand);
    }
    let (x, y) = (args[0].as_double(), args[args.len() - 1].as_double());
    let result = Value::from(match vm.running().name.as_str() {
        "sin" => quarter_turns_ahead(x, 0),
        "cos" => quarter_turns_ahead(x, 1),
        "tan" => shared(UnaryOp::Tan, x),
        "asin" => shared(UnaryOp::Asin, x),
        "acos" => shared(UnaryOp::Acos, x),
        "atan" => shared(UnaryOp::Atan, x),
        "expm1" => shared(UnaryOp::Expm1, x),
        "log1p" => log1p(x),
        "atan2" => f64::from_bits(BinaryOp::Atan2.apply(Sort::Double, args[0].bits, args[1].bits)),
        "log" => log(x),
        "log10" => log10(x),
        "sinh" => sinh(vm, x.abs())?.copysign(x),
        "cosh" => cosh(vm, x.abs())?,
        "tanh" => tanh(x.abs()).copysign(x),
        "IEEEremainder" => remainder(x, y.abs()),
        _ => return Err(Stop::Decline),
    });
    Ok(result.unstable_if(Value::any_unstable(args)))
}

fn shared(op: UnaryOp, x: f64) -> f64 {
    f64::from_bits(op.apply(Sort::Double, x.to_bits()))
}

/// The upper half of the bits of `|x|`, which the algorithms take their thresholds from.
fn high(x: f64) -> i32 {
    (x.abs().to_bits() >> 32) as i32
}

fn from_high(high: i32) -> f64 {
    f64::from_bits((high as u64) << 32)
}

/// The coefficients are given by their bits, lowest power first.
fn polynomial(x: f64, coefficients: &[u64]) -> f64 {
    let from_the_top = coefficients.iter().rev().map(|&bits| f64::from_bits(bits));
    from_the_top
        .reduce(|sum, coefficient| coefficient + x * sum)
        .unwrap_or(0.0)
}

/// The sine of `x` plus some quarter turns.
fn quarter_turns_ahead(x: f64, turns: i32) -> f64 {
    const SINE: [u64; 6] = [
        0xBFC5555555555549,
        0x3F8111111110F8A6,
        0xBF2A01A019C161D5,
        0x3EC71DE357B1FE7D,
        0xBE5AE5E68A2B9CEB,
        0x3DE5D93A5ACFD57C,
    ];
    const COSINE: [u64; 6] = [
        0x3FA555555555554C,
        0xBF56C16C16C15177,
        0x3EFA01A019CB1590,
        0xBE927E4F809C52AD,
        0x3E21EE9EBDB4B1C4,
        0xBDA8FAE9BE8838D4,
    ];
    if !x.is_finite() {
        return f64::NAN;
    }
    let (whole, x, tail) = reduce(x);
    let (quadrant, square) = ((whole + turns) & 3, x * x);
    let magnitude = if quadrant % 2 == 0 {
        let (cube, first) = (square * x, f64::from_bits(SINE[0]));
        let rest = polynomial(square, &SINE[1..]);
        match whole {
            _ if high(x) < 0x3E400000 => x,
            0 => x + cube * (first + square * rest),
            _ => x - ((square * (0.5 * tail - cube * rest) - tail) - cube * first),
        }
    } else {
        let lead = match high(x) {
            ..0x3FD33333 => 0.0,
            0x3FE90001.. => 0.28125,
            high => from_high(high - 0x00200000),
        };
        let rest = square * (square * polynomial(square, &COSINE)) - x * tail;
        (1.0 - lead) - ((0.5 * square - lead) - rest)
    };
    if quadrant < 2 { magnitude } else { -magnitude }
}

/// An angle as whole quarter turns, and a remainder in two parts.
fn reduce(x: f64) -> (i32, f64, f64) {
    /// Each is the next 33 bits of π/2, and what is left after them.
    const PARTS: [(u64, u64); 3] = [
        (0x3FF921FB54400000, 0x3DD0B4611A626331),
        (0x3DD0B4611A600000, 0x3BA3198A2E037073),
        (0x3BA3198A2E000000, 0x397B839A252049C1),
    ];
    if high(x) <= 0x3FE921FB {
        return (0, x, 0.0);
    } else if high(x) > 0x413921FB {
        let ((turns, head, tail), sign) = (reduce_huge(x.abs()), x.signum());
        return (sign as i32 * turns, sign * head, sign * tail);
    }
    let [first, later @ ..] =
        PARTS.map(|(head, tail)| (f64::from_bits(head), f64::from_bits(tail)));
    let turns = (x.abs() * FRAC_2_PI + 0.5).trunc();
    let (mut rest, mut error) = (x.abs() - turns * first.0, turns * first.1);
    for ((head, tail), bits_to_spare) in later.into_iter().zip([16, 49]) {
        if (high(x) >> 20) - (high(rest - error) >> 20) <= bits_to_spare {
            break;
        }
        let (before, step) = (rest, turns * head);
        rest = before - step;
        error = turns * tail - ((before - rest) - step);
    }
    let (head, sign) = (rest - error, x.signum());
    let tail = (rest - head) - error;
    ((sign * turns) as i32, sign * head, sign * tail)
}

/// A positive number as its exponent, and the upper and lower half of its fraction.
fn split(x: f64) -> (i32, i32, u64) {
    let (scaled, shift) = if x.is_normal() {
        (x, 0)
    } else {
        (x * from_high(0x43500000), 54)
    };
    let (upper, lower) = (high(scaled), scaled.to_bits() & 0xFFFF_FFFF);
    ((upper >> 20) - 1023 - shift, upper & 0xFFFFF, lower)
}

fn log(x: f64) -> f64 {
    let [one, two, three, four, five, six, seven] = LOG_SERIES;
    if x <= 0.0 || !x.is_finite() {
        return shared(UnaryOp::Log, x);
    }
    let (exponent, upper, lower) = split(x);
    let carry = (upper + 0x95F64) & 0x100000;
    let f = f64::from_bits(((upper | (carry ^ 0x3FF00000)) as u64) << 32 | lower) - 1.0;
    let twos = f64::from(exponent + (carry >> 20));
    let [head, tail] = LN_2_PARTS.map(|ln_2| twos * f64::from_bits(ln_2));
    let s = f / (2.0 + f);
    let (square, fourth, half) = (s * s, (s * s) * (s * s), 0.5 * f * f);
    let series = square * polynomial(fourth, &[one, three, five, seven])
        + fourth * polynomial(fourth, &[two, four, six]);
    let correction = if (upper + 2) & 0xFFFFF < 3 {
        f * f * (0.5 - (1.0 / 3.0) * f) - tail
    } else if (upper - 0x6147A) | (0x6B851 - upper) > 0 {
        half - (s * (half + series) + tail)
    } else {
        s * (f - series) - tail
    };
    head - (correction - f)
}

fn log1p(x: f64) -> f64 {
    if x <= -1.0 || !x.is_finite() || high(x) < 0x3C900000 {
        return shared(UnaryOp::Log1p, x);
    } else if high(x) < 0x3E200000 {
        return x - x * x * 0.5;
    }
    let (mut twos, mut f, mut lost, mut is_tiny) = (0, x, 0.0, false);
    if high(x) >= if x > 0.0 { 0x3FDA827A } else { 0x3FD2BEC4 } {
        let sum = if high(x) < 0x43400000 { 1.0 + x } else { x };
        let (exponent, upper, lower) = split(sum);
        if high(x) < 0x43400000 {
            lost = if exponent > 0 {
                1.0 - (sum - x)
            } else {
                x - (sum - 1.0)
            } / sum;
        }
        let carry = i32::from(upper >= 0x6A09E);
        twos = exponent + carry;
        f = f64::from_bits(((upper | (0x3FF - carry) << 20) as u64) << 32 | lower) - 1.0;
        is_tiny = upper == 0 || upper > 0xFFFFC;
    }
    let [head, tail] = LN_2_PARTS.map(|ln_2| f64::from(twos) * f64::from_bits(ln_2));
    let tail = if twos == 0 { 0.0 } else { tail + lost };
    let (half, s) = (0.5 * f * f, f / (2.0 + f));
    let correction = if is_tiny {
        half * (1.0 - (2.0 / 3.0) * f) - tail
    } else {
        half - (s * (half + (s * s) * polynomial(s * s, &LOG_SERIES)) + tail)
    };
    head - (correction - f)
}

fn log10(x: f64) -> f64 {
    if x <= 0.0 || !x.is_finite() {
        return shared(UnaryOp::Log, x);
    }
    let (exponent, upper, lower) = split(x);
    let is_small = i32::from(exponent < 0);
    let fraction = f64::from_bits(((upper | (0x3FF - is_small) << 20) as u64) << 32 | lower);
    let twos = f64::from(exponent + is_small);
    let [head, tail] =
        [0x3FD34413509F6000, 0x3D59FEF311F12B36].map(|log_2| twos * f64::from_bits(log_2));
    (tail + LOG10_E * log(fraction)) + head
}

fn exp(vm: &mut Vm, x: f64) -> Run<f64> {
    Ok(vm.invoke(STRICT_MATH, "exp(D)D", &[x.into()])?.as_double())
}

/// Half of e to the `x`, without overflowing early.
fn half_exp(vm: &mut Vm, x: f64) -> Run<f64> {
    if high(x) < 0x40862E42 {
        return Ok(0.5 * exp(vm, x)?);
    }
    exp(vm, 0.5 * x).map(|root| (0.5 * root) * root)
}

fn sinh(vm: &mut Vm, x: f64) -> Run<f64> {
    let t = shared(UnaryOp::Expm1, x);
    Ok(match high(x) {
        ..0x3E300000 => x,
        0x3E300000..0x3FF00000 => 0.5 * (2.0 * t - t * t / (t + 1.0)),
        0x3FF00000..0x40360000 => 0.5 * (t + t / (t + 1.0)),
        _ => half_exp(vm, x)?,
    })
}

fn cosh(vm: &mut Vm, x: f64) -> Run<f64> {
    let t = shared(UnaryOp::Expm1, x);
    Ok(match high(x) {
        ..0x3FD62E43 => 1.0 + (t * t) / (2.0 * (1.0 + t)),
        0x3FD62E43..0x40360000 => exp(vm, x).map(|e| 0.5 * e + 0.5 / e)?,
        _ => half_exp(vm, x)?,
    })
}

fn tanh(x: f64) -> f64 {
    match high(x) {
        ..0x3C800000 => x,
        0x3C800000..0x3FF00000 => {
            let t = shared(UnaryOp::Expm1, -2.0 * x);
            -t / (t + 2.0)
        }
        _ => 1.0 - 2.0 / (shared(UnaryOp::Expm1, 2.0 * x) + 2.0),
    }
}

/// The remainder for the nearest quotient, which is even in a tie. Every step is exact.
fn remainder(x: f64, divisor: f64) -> f64 {
    let mut rest = (x % (2.0 * divisor)).abs();
    if rest > divisor - rest {
        rest -= divisor;
        if rest >= divisor - rest {
            rest -= divisor;
        }
    }
    if x.is_sign_negative() { -rest } else { rest }
}
