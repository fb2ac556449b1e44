//! Counts what watched methods do. The machine knows outcomes only by number.

use index_vec::{IndexVec, index_vec};
use program::{Comparison, Kind};

use crate::WatchPlan;
use crate::plan::OutcomeId;

#[derive(Clone, Copy, Debug)]
pub struct Tally {
    pub hits: u32,
    /// The hits that an exception voided.
    pub voided: u32,
    /// How near a branch that went the other way came to this outcome.
    pub distance: f64,
    /// What the branch compared then.
    pub operands: (u64, u64),
}

const UNTOUCHED: Tally = Tally {
    hits: 0,
    voided: 0,
    distance: f64::INFINITY,
    operands: (0, 0),
};

pub struct Coverage {
    tallies: IndexVec<OutcomeId, Tally>,
    touched: Vec<OutcomeId>,
}

impl Coverage {
    pub(crate) fn new(plan: &WatchPlan) -> Self {
        Self {
            tallies: index_vec![UNTOUCHED; plan.outcomes as usize],
            touched: Vec::new(),
        }
    }

    #[inline]
    fn touch(&mut self, outcome: OutcomeId) -> &mut Tally {
        let tally = &mut self.tallies[outcome];
        if tally.hits == 0 && tally.distance == f64::INFINITY {
            self.touched.push(outcome);
        }
        tally
    }

    #[inline]
    pub(crate) fn hit(&mut self, outcome: OutcomeId) {
        self.touch(outcome).hits += 1;
    }

    /// Records how far a probe is from its outcome. No distance is a hit.
    pub(crate) fn observe(&mut self, outcome: OutcomeId, distance: f64, operands: (u64, u64)) {
        let tally = self.touch(outcome);
        if distance == 0.0 {
            tally.hits += 1;
        } else if distance < tally.distance {
            (tally.distance, tally.operands) = (distance, operands);
        }
    }

    pub(super) fn void(&mut self, outcome: OutcomeId) {
        let tally = &mut self.tallies[outcome];
        tally.voided = tally.hits.min(tally.voided + 1);
    }

    /// Records a conditional jump, and returns whether it is taken.
    #[inline]
    pub(super) fn branch(&mut self, first: OutcomeId, test: Comparison, a: u64, b: u64) -> bool {
        let taken = test.holds(a, b);
        self.hit(first + u32::from(taken));
        let other = first + u32::from(!taken);
        if self.tallies[other].hits == 0 {
            let distance = distance(test.kind, a, b);
            let tally = self.touch(other);
            if distance < tally.distance {
                (tally.distance, tally.operands) = (distance, (a, b));
            }
        }
        taken
    }

    /// Records that a jump is about to test whether two strings are equal, which they are not. The
    /// distance is below that of any other false flag, which is 0, and above -1.
    pub(super) fn miss_text(&mut self, first: OutcomeId, test: Comparison, gap: usize) {
        let tally = self.touch(first + u32::from(!test.holds(0, 0)));
        tally.distance = tally.distance.min(-1.0 / (1.0 + gap as f64));
    }

    /// Counts what `drain` handed over, besides all that was counted since.
    pub(crate) fn add(&mut self, outcome: OutcomeId, more: Tally) {
        let tally = self.touch(outcome);
        (tally.hits, tally.voided) = (tally.hits + more.hits, tally.voided + more.voided);
        if more.distance < tally.distance {
            (tally.distance, tally.operands) = (more.distance, more.operands);
        }
    }

    /// Puts back what `drain` handed over, in place of all that was counted since.
    pub fn restore(&mut self, tallies: Vec<(OutcomeId, Tally)>) {
        self.drain().for_each(drop);
        for (outcome, tally) in tallies {
            *self.touch(outcome) = tally;
        }
    }

    /// Hands over the outcomes that were reached or missed since the last call, and forgets them.
    pub fn drain(&mut self) -> impl Iterator<Item = (OutcomeId, Tally)> {
        let tallies = &mut self.tallies;
        (self.touched.drain(..))
            .map(|outcome| (outcome, std::mem::replace(&mut tallies[outcome], UNTOUCHED)))
    }
}

#[inline]
pub(crate) fn distance(kind: Kind, a: u64, b: u64) -> f64 {
    let gap = match kind {
        Kind::Reference => 1.0,
        Kind::Int | Kind::Long => (a as i64).abs_diff(b as i64) as f64,
        Kind::Float => f64::from(f32::from_bits(a as u32) - f32::from_bits(b as u32)).abs(),
        Kind::Double => (f64::from_bits(a) - f64::from_bits(b)).abs(),
    };
    // `min` also turns NaN into the far end.
    gap.min(f64::MAX)
}
