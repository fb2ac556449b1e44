//! A moment is written as its day and time, and not as a count of milliseconds.

use std::time::{Duration, UNIX_EPOCH};

use engine::harness::case::Arg;
use program::Method;

use super::body::Body;
use crate::java::Expr;

const DATE: &str = "java/util/Date";
const INSTANT: &str = "java/time/Instant";
/// A smaller count is plain as it is, and a larger one is no day that anybody means.
const ORDINARY: std::ops::Range<u64> = 100_000_000..253_402_300_800_000;

impl Body<'_, '_> {
    /// For a step that makes a `Date` or an `Instant` from milliseconds.
    pub fn moment_of(&self, step: usize, maker: &Method) -> Option<Expr> {
        let [Arg::Number(_, millis)] = self.case.steps[step].args[..] else {
            return None;
        };
        let is_maker = maker.is_constructor() || maker.name == "ofEpochMilli";
        (is_maker && !self.stand_ins.contains_key(&(step, 0))).then_some(())?;
        self.moment(&self.program.class(maker.class).name, millis)
    }

    pub fn moment(&self, class: &str, millis: u64) -> Option<Expr> {
        // Within a stubbing, no class whose clock is fixed may be called.
        let has_scope = (0..self.case.len()).any(|it| self.case.is_open_at_end(self.catalog, it));
        (ORDINARY.contains(&millis) && !has_scope).then_some(())?;
        let time = UNIX_EPOCH + Duration::from_millis(millis);
        let text = humantime::format_rfc3339_millis(time)
            .to_string()
            .replace(".000Z", "Z");
        let instant = Expr::class_named(INSTANT).call("parse", [Expr::text(&text)]);
        match class {
            INSTANT => Some(instant),
            DATE => Some(Expr::class_named(DATE).call("from", [instant])),
            _ => None,
        }
    }
}
