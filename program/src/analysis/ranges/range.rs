//! A set of integers, as a few intervals. A reference is 0 if it is null, and else 1.

use itertools::Itertools;
use solver::{BinaryOp, Primitive, Relation, Sort};

/// Enough for the states of a parser. More are taken together as one.
const MAX_INTERVALS: usize = 24;

/// The intervals rise, include their ends, and do not touch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Range(Vec<(i64, i64)>);

impl Range {
    pub fn between(low: i64, high: i64) -> Self {
        Self(Vec::from_iter((low <= high).then_some((low, high))))
    }

    pub fn only(value: i64) -> Self {
        Self::between(value, value)
    }

    pub fn any() -> Self {
        Self::between(i64::MIN, i64::MAX)
    }

    pub fn of_type(ty: Primitive) -> Self {
        match ty {
            Primitive::Byte => Self::between(i8::MIN.into(), i8::MAX.into()),
            Primitive::Short => Self::between(i16::MIN.into(), i16::MAX.into()),
            Primitive::Char => Self::between(0, u16::MAX.into()),
            Primitive::Boolean | Primitive::Int => Self::between(i32::MIN.into(), i32::MAX.into()),
            Primitive::Long | Primitive::Float | Primitive::Double => Self::any(),
        }
    }

    pub fn of_sort(sort: Sort) -> Self {
        Self::of_type(if sort == Sort::Int {
            Primitive::Int
        } else {
            Primitive::Long
        })
    }

    pub fn of_intervals(intervals: impl IntoIterator<Item = (i64, i64)>) -> Self {
        let sorted = intervals
            .into_iter()
            .filter(|it| it.0 <= it.1)
            .sorted_unstable();
        let merged = sorted.coalesce(|a, b| match b.0 <= a.1.saturating_add(1) {
            true => Ok((a.0, a.1.max(b.1))),
            false => Err((a, b)),
        });
        let range = Self(merged.collect());
        match range.bounds() {
            Some((low, high)) if range.0.len() > MAX_INTERVALS => Self::between(low, high),
            _ => range,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, value: i64) -> bool {
        self.0.iter().any(|it| (it.0..=it.1).contains(&value))
    }

    pub fn includes(&self, other: &Self) -> bool {
        let is_inside =
            |inner: &(i64, i64)| self.0.iter().any(|it| it.0 <= inner.0 && inner.1 <= it.1);
        other.0.iter().all(is_inside)
    }

    fn bounds(&self) -> Option<(i64, i64)> {
        Some((self.0.first()?.0, self.0.last()?.1))
    }

    pub fn or(&self, other: &Self) -> Self {
        Self::of_intervals(self.0.iter().chain(&other.0).copied())
    }

    pub fn and(&self, other: &Self) -> Self {
        let pairs = self.0.iter().cartesian_product(&other.0);
        Self::of_intervals(pairs.map(|(a, b)| (a.0.max(b.0), a.1.min(b.1))))
    }

    /// One interval around it. An end that has moved since `before` goes on to the next of these rising limits.
    pub fn widened(&self, before: &Self, limits: &[i64]) -> Self {
        let (Some((low, high)), Some(old)) = (self.bounds(), before.bounds()) else {
            return self.clone();
        };
        let below = limits.iter().rfind(|it| **it <= low).unwrap_or(&i64::MIN);
        let above = limits.iter().find(|it| **it >= high).unwrap_or(&i64::MAX);
        Self::between(
            if low < old.0 { *below } else { low },
            if high > old.1 { *above } else { high },
        )
    }

    /// Those that stand in a relation to some value of `other`.
    pub fn related(&self, relation: Relation, other: &Self) -> Self {
        let Some((low, high)) = other.bounds() else {
            return Self::default();
        };
        let below = |limit: i64| limit.checked_sub(1).map(|it| (i64::MIN, it));
        let above = |limit: i64| limit.checked_add(1).map(|it| (it, i64::MAX));
        self.and(&match relation {
            Relation::Eq => other.clone(),
            Relation::Ne if low == high => {
                Self::of_intervals(below(low).into_iter().chain(above(low)))
            }
            Relation::Ne => Self::any(),
            Relation::Lt => Self::of_intervals(below(high)),
            Relation::Le => Self::between(i64::MIN, high),
            Relation::Gt => Self::of_intervals(above(low)),
            Relation::Ge => Self::between(low, i64::MAX),
        })
    }

    /// Any value of the sort where the operator may overflow, or is not modelled.
    pub fn apply(&self, op: BinaryOp, sort: Sort, other: &Self) -> Self {
        use BinaryOp::{Add, And, Div, Mul, Rem, Shr, Sub, Ushr};
        let all = Self::of_sort(sort);
        let (Some((a, b)), true) = (
            self.and(&all).bounds().zip(other.and(&all).bounds()),
            sort.is_integer(),
        ) else {
            return Self::any();
        };
        let [a, b] = [a, b].map(|it| [i128::from(it.0), i128::from(it.1)]);
        let corners = |apply: fn(i128, i128) -> i128| {
            let results = a.iter().cartesian_product(b).map(|(&a, b)| apply(a, b));
            results.minmax().into_option()
        };
        let is_short_shift = (0..32).contains(&b[0]) && b[1] < 32;
        let bounds = match op {
            Add => corners(|a, b| a + b),
            Sub => corners(|a, b| a - b),
            Mul => corners(|a, b| a * b),
            Div if b[0] > 0 => corners(|a, b| a / b),
            Shr if is_short_shift => corners(|a, b| a >> b),
            Ushr if is_short_shift && a[0] >= 0 => corners(|a, b| a >> b),
            Rem => {
                let most = (b[0].abs().max(b[1].abs()) - 1).max(0);
                Some((a[0].clamp(-most, 0), a[1].clamp(0, most)))
            }
            And => ([a, b].iter().filter(|it| it[0] >= 0).map(|it| (0, it[1]))).min(),
            _ => None,
        };
        let exact =
            bounds.and_then(|it| Some(Self::between(it.0.try_into().ok()?, it.1.try_into().ok()?)));
        exact.filter(|it| all.includes(it)).unwrap_or(all)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_operator_loses_a_value_that_java_can_give() {
        use BinaryOp::*;
        use Relation::*;
        let mut rng = fastrand::Rng::with_seed(19);
        let mut narrow = 0;
        for _ in 0..20_000 {
            let sort = [Sort::Int, Sort::Long][rng.usize(..2)];
            let (min, max) = Range::of_sort(sort).bounds().unwrap();
            let mut draw = || {
                let mut number = || {
                    [min, -40, 0, 0, 9, 28, max][rng.usize(..7)]
                        .saturating_add(rng.i64(-5..=5))
                        .clamp(min, max)
                };
                let mut three = [number(), number(), number()];
                three.sort_unstable();
                (three[rng.usize(..3)], Range::between(three[0], three[2]))
            };
            let ((a, left), (b, right)) = (draw(), draw());
            for op in [Add, Sub, Mul, Div, Rem, And, Or, Shl, Shr, Ushr] {
                let (range, value) = (
                    left.apply(op, sort, &right),
                    op.apply(sort, a as u64, b as u64),
                );
                assert!(
                    range.contains(value as i64),
                    "{a} {op:?} {b} of {left:?} and {right:?}"
                );
                narrow += usize::from(range != Range::of_sort(sort));
            }
            for relation in [Eq, Ne, Lt, Le, Gt, Ge] {
                let holds = relation.holds(sort, a as u64, b as u64);
                assert!(
                    !holds || left.related(relation, &right).contains(a),
                    "{a} {relation:?} {b}"
                );
            }
            assert!(left.or(&right).widened(&left, &[0, 10]).contains(b));
        }
        assert!(narrow > 40_000, "{narrow}");
    }
}
