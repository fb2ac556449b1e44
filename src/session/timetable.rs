//! Spreads `--total-budget` over the classes that are still to come.

use std::time::{Duration, Instant};

/// However little is left, a class gets its first round.
const LEAST: Duration = Duration::from_millis(1);

pub struct Timetable {
    started: Instant,
    total: Duration,
    weight_left: f64,
    /// The time that finished classes took beyond their search, and their weight.
    overrun: f64,
    weight_done: f64,
}

impl Timetable {
    pub fn new(total: Duration, weight: f64) -> Self {
        Self {
            started: Instant::now(),
            total,
            weight_left: weight,
            overrun: 0.0,
            weight_done: 0.0,
        }
    }

    /// The search time for the next class, of which so many run at once. What earlier ones left
    /// over is shared out again.
    pub fn next(&self, weight: f64, lanes: usize) -> Duration {
        self.share(self.started.elapsed(), weight, lanes)
    }

    fn share(&self, spent: Duration, weight: f64, lanes: usize) -> Duration {
        let left = self.total.saturating_sub(spent).as_secs_f64();
        let for_checking = weight * self.overrun / self.weight_done.max(1.0);
        let part = lanes as f64 * weight / self.weight_left.max(weight);
        let seconds = left * part.min(1.0) - for_checking;
        Duration::try_from_secs_f64(seconds).map_or(LEAST, |time| time.max(LEAST))
    }

    pub fn finish(&mut self, weight: f64, given: Duration, seconds_taken: f64) {
        self.weight_left -= weight;
        self.weight_done += weight;
        self.overrun += (seconds_taken - given.as_secs_f64()).max(0.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spare_time_is_passed_on_and_overruns_are_allowed_for() {
        let seconds = Duration::from_secs;
        let mut timetable = Timetable::new(seconds(100), 10.0);
        assert_eq!(timetable.share(seconds(0), 2.0, 1), seconds(20));
        assert_eq!(timetable.share(seconds(0), 2.0, 2), seconds(40));
        assert_eq!(timetable.share(seconds(0), 2.0, 8), seconds(100));
        timetable.finish(2.0, seconds(20), 4.0);
        assert_eq!(timetable.share(seconds(4), 2.0, 1), seconds(24));
        timetable.finish(2.0, seconds(24), 36.0);
        assert_eq!(timetable.share(seconds(40), 3.0, 1), seconds(30 - 9));
        assert_eq!(timetable.share(seconds(200), 3.0, 1), LEAST);
    }
}
