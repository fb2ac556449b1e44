//! The set of values that a term may still take.

use crate::bounds::Bounds;
use crate::node::Variable;
use crate::{Sort, plain};

/// Turns a float's key into a place in which the two zeros are one, as they are to comparisons.
pub(crate) fn merge_zeros(key: i64) -> i64 {
    if key < 0 { key + 1 } else { key }
}

/// The key of a place that [`merge_zeros`] gave. Zero is the positive one.
pub(crate) fn split_zeros(place: i64) -> i64 {
    if place < 0 {
        place.saturating_sub(1)
    } else {
        place
    }
}

/// An interval of keys (see [`Sort::key`]), with known bits for an integer and NaN for a float.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) struct Domain {
    pub min: i64,
    pub max: i64,
    pub nan: bool,
    /// The bits known to be 0 and to be 1, within the sort's width.
    pub zeros: u64,
    pub ones: u64,
}

impl Domain {
    pub const EMPTY: Domain = Domain::within((i64::MAX, i64::MIN));
    pub const NAN: Domain = Domain::EMPTY.with_nan(true);

    pub const fn within((min, max): Bounds) -> Domain {
        Domain {
            min,
            max,
            nan: false,
            zeros: 0,
            ones: 0,
        }
    }

    pub const fn with_nan(self, nan: bool) -> Domain {
        Domain { nan, ..self }
    }

    pub fn with_bits(zeros: u64, ones: u64) -> Domain {
        Domain {
            zeros,
            ones,
            ..Domain::within((i64::MIN, i64::MAX))
        }
    }

    pub fn of_truth(truth: Option<bool>) -> Domain {
        Domain::within(truth.map_or((0, 1), |truth| (truth.into(), truth.into())))
    }

    pub fn of_floats(sort: Sort, min: f64, max: f64, nan: bool) -> Domain {
        Domain::within((sort.key(sort.encode(min)), sort.key(sort.encode(max)))).with_nan(nan)
    }

    pub fn all(sort: Sort) -> Domain {
        match sort.is_float() {
            true => Domain::of_floats(sort, f64::NEG_INFINITY, f64::INFINITY, true),
            false => Domain::within(sort.range()),
        }
    }

    pub fn only(sort: Sort, bits: u64) -> Domain {
        match sort.is_nan(bits) {
            true => Domain::NAN,
            false => Domain::within((sort.key(bits), sort.key(bits))),
        }
    }

    pub fn range(self) -> Bounds {
        (self.min, self.max)
    }

    pub fn floats(self, sort: Sort) -> (f64, f64) {
        let number = |key| sort.decode(sort.at_key(key));
        (number(self.min), number(self.max))
    }

    pub fn has_numbers(self) -> bool {
        self.min <= self.max
    }

    pub fn is_empty(self) -> bool {
        !self.has_numbers() && !self.nan
    }

    /// The only value. NaN is never one, since it has many bit patterns.
    pub fn single(self, sort: Sort) -> Option<u64> {
        (self.min == self.max && !self.nan).then(|| sort.at_key(self.min))
    }

    pub fn truth(self) -> Option<bool> {
        (self.min == self.max).then_some(self.min != 0)
    }

    /// How many values there are at most, with NaN as one.
    pub fn size(self) -> u64 {
        let numbers = if self.has_numbers() {
            self.min.abs_diff(self.max).saturating_add(1)
        } else {
            0
        };
        numbers.saturating_add(self.nan.into())
    }

    pub fn contains(self, sort: Sort, bits: u64) -> bool {
        !self.meet(Domain::only(sort, bits)).is_empty()
            && bits & self.zeros == 0
            && !bits & self.ones == 0
    }

    #[inline]
    pub fn meet(self, other: Domain) -> Domain {
        let (min, max) = (self.min.max(other.min), self.max.min(other.max));
        let (zeros, ones) = (self.zeros | other.zeros, self.ones | other.ones);
        let nan = self.nan && other.nan;
        match min <= max && zeros & ones == 0 {
            true => Domain {
                min,
                max,
                nan,
                zeros,
                ones,
            },
            false => Domain::EMPTY.with_nan(nan),
        }
    }

    pub fn join(self, other: Domain) -> Domain {
        Domain {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
            nan: self.nan || other.nan,
            zeros: self.zeros & other.zeros,
            ones: self.ones & other.ones,
        }
    }

    /// Lets an integer's interval and known bits inform each other.
    #[inline]
    pub fn reduce(self, sort: Sort) -> Domain {
        if !sort.is_integer() || self.is_empty() {
            return self;
        }
        let mask = sort.mask();
        let shared = !u64::MAX
            .checked_shr((self.min ^ self.max).leading_zeros())
            .unwrap_or(0);
        let zeros = (self.zeros | shared & !self.min as u64) & mask;
        let ones = (self.ones | shared & self.min as u64) & mask;
        let sign = 1 << (sort.width() - 1);
        let least = sort.wrap(ones | sign & !zeros) as i64;
        let greatest = sort.wrap(!zeros & !(sign & !ones)) as i64;
        Domain {
            zeros,
            ones,
            ..self
        }
        .meet(Domain::within((least, greatest)))
    }

    /// The witness if it is still allowed, else a plain value. The domain is not empty.
    pub fn preferred(self, variable: &Variable) -> u64 {
        let sort = variable.ty.sort();
        if self.contains(sort, variable.witness) {
            return variable.witness;
        }
        if !self.has_numbers() {
            return sort.encode(f64::NAN);
        }
        if sort.is_float() {
            let nearest = sort.at_key(0.clamp(self.min, self.max));
            let roundings = plain::roundings(sort.decode(nearest)).take(12);
            return (plain::FLOATS.into_iter().chain(roundings))
                .map(|value| sort.encode(value))
                .find(|&bits| self.contains(sort, bits))
                .unwrap_or(nearest);
        }
        let mut candidates = plain::candidates(variable.ty, self.range());
        let plainest = candidates.next().unwrap_or(self.min) as u64;
        let fitted = sort.wrap(plainest & !self.zeros | self.ones);
        if self.contains(sort, fitted) {
            fitted
        } else {
            plainest
        }
    }
}
