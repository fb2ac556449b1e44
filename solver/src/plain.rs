//! Plain values: small numbers, printable characters and round floats.

use crate::bounds::Bounds;
use crate::point::{Point, bisect};
use crate::query::{Query, Step};
use crate::{Primitive, Sort};

/// Every `char`: letters and digits, the rest of printable ASCII, Latin-1 and beyond, and last
/// the control characters and surrogates.
const CHARACTERS: [Bounds; 13] = [
    (0x61, 0x7a),
    (0x41, 0x5a),
    (0x30, 0x39),
    (0x20, 0x2f),
    (0x3a, 0x40),
    (0x5b, 0x60),
    (0x7b, 0x7e),
    (0xc0, 0xd7ff),
    (0xa0, 0xbf),
    (0, 0x1f),
    (0x7f, 0x9f),
    (0xe000, 0xffff),
    (0xd800, 0xdfff),
];
const PRINTABLE_CHARACTERS: usize = 95;
const SMALL_INTEGERS: usize = 8;
const MODERATE_FLOATS: std::ops::Range<f64> = 1e-3..1e4;
pub(crate) const FLOATS: [f64; 10] = [0.0, 1.0, -1.0, 2.0, 0.5, 10.0, -2.0, -0.5, 100.0, -10.0];

/// Every integer within some bounds, the plainest first.
pub(crate) struct Candidates {
    bounds: Bounds,
    /// The ranges of characters still to come.
    ranges: &'static [Bounds],
    rising: std::ops::RangeInclusive<i64>,
    falling: std::ops::RangeInclusive<i64>,
}

pub(crate) fn candidates(ty: Primitive, bounds: Bounds) -> Candidates {
    let (ranges, (min, max)): (&[Bounds], _) = match ty {
        Primitive::Char => (&CHARACTERS, (1, 0)),
        _ => (&[], bounds),
    };
    Candidates {
        bounds,
        ranges,
        rising: min.max(0)..=max,
        falling: min..=max.min(-1),
    }
}

impl Iterator for Candidates {
    type Item = i64;

    fn next(&mut self) -> Option<i64> {
        while self.rising.is_empty()
            && let Some((range, rest)) = self.ranges.split_first()
        {
            self.rising = range.0.max(self.bounds.0)..=range.1.min(self.bounds.1);
            self.ranges = rest;
        }
        let falls = !self.falling.is_empty()
            && (self.rising.is_empty() || self.falling.end() + self.rising.start() > 0);
        if falls {
            self.falling.next_back()
        } else {
            self.rising.next()
        }
    }
}

/// Whether a value is plain enough that looking for a plainer one is not worth the time.
pub(crate) fn is_acceptable(ty: Primitive, value: i64) -> bool {
    match ty {
        Primitive::Char => u8::try_from(value).is_ok_and(|byte| byte.is_ascii_alphanumeric()),
        _ => value.unsigned_abs() < 10_000,
    }
}

/// `value` rounded down and up to ever more significant digits.
pub(crate) fn roundings(value: f64) -> impl Iterator<Item = f64> {
    let magnitude = value
        .is_normal()
        .then(|| libm::log10(value.abs()).floor() as i32);
    let places = magnitude.map_or(0..0, |magnitude| -magnitude..16 - magnitude);
    places.flat_map(move |place| {
        let scale = libm::pow(10.0, place.abs().into());
        let scaled = if place < 0 {
            value / scale
        } else {
            value * scale
        };
        [scaled.trunc(), scaled.trunc() + value.signum()].map(|whole| match place {
            0..=22 => whole / scale + 0.0,
            -22..0 => whole * scale + 0.0,
            // Such powers of ten are not exact doubles.
            _ => format!("{whole}e{}", -place).parse().unwrap_or(value),
        })
    })
}

/// Returns as many variables of a model to their witness as one pass can.
pub(crate) fn restore_witness(query: &Query, point: &mut Point) {
    for (index, variable) in query.variables.iter().enumerate() {
        if point.input(index) != variable.witness && !point.meter.is_exhausted() {
            settle(point, index, [variable.witness]);
        }
    }
}

/// Moves each changed variable of a model to a plainer value.
pub(crate) fn simplify_values(query: &Query, point: &mut Point) {
    for (index, variable) in query.variables.iter().enumerate() {
        if point.input(index) == variable.witness || point.meter.is_exhausted() {
            continue;
        }
        let Step { sort, bounds, .. } = query[variable.term];
        let values = candidates(variable.ty, bounds).map(|value| value as u64);
        if sort.is_float() {
            simplify_float(point, index, sort);
        } else if variable.ty == Primitive::Char {
            settle(point, index, values.take(PRINTABLE_CHARACTERS));
        } else if !settle(point, index, values.take(SMALL_INTEGERS)) {
            approach(point, index, sort, 0.clamp(bounds.0, bounds.1));
        }
    }
}

fn simplify_float(point: &mut Point, variable: usize, sort: Sort) {
    let encode = |value| sort.encode(value);
    if settle(point, variable, FLOATS.into_iter().map(encode)) {
        return;
    }
    let value = sort.decode(point.input(variable));
    if !value.is_nan() && !MODERATE_FLOATS.contains(&value.abs()) {
        approach(point, variable, sort, sort.key(encode(value.signum())));
    }
    let rounded = roundings(sort.decode(point.input(variable)));
    settle(point, variable, rounded.map(encode));
}

/// Takes the first of `values` that leaves a model, if there is one.
fn settle(point: &mut Point, variable: usize, values: impl IntoIterator<Item = u64>) -> bool {
    let current = point.input(variable);
    for bits in values {
        point.set(variable, bits);
        if point.is_model() {
            return true;
        }
        if point.meter.is_exhausted() {
            break;
        }
    }
    point.set(variable, current);
    false
}

/// Bisects from a variable's value toward the key `target`, which ends on a boundary of the
/// conditions.
fn approach(point: &mut Point, variable: usize, sort: Sort, target: i64) {
    let nearest = bisect(sort.key(point.input(variable)), target, |key| {
        (!point.meter.is_exhausted()).then(|| {
            point.set(variable, sort.at_key(key));
            point.is_model()
        })
    });
    point.set(variable, sort.at_key(nearest));
}
