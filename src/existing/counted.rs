//! Which runs of a suite count toward what it covers and kills.

use rustc_hash::FxHashSet;

use super::trial::Tried;
use crate::project::suite_file::SuiteFile;

/// By the names of the tests.
pub struct Counted {
    lost: FxHashSet<String>,
    own: FxHashSet<String>,
}

impl Counted {
    /// `is_lost` tells the members that go or do not work, by their position.
    pub fn of(file: &SuiteFile, is_lost: impl Fn(usize) -> bool) -> Self {
        let lost = file.tests().filter(|it| is_lost(it.0));
        let own = file.tests().filter(|it| file.is_own(it.1));
        Self {
            lost: lost.map(|it| it.1.name.clone()).collect(),
            own: own.map(|it| it.1.name.clone()).collect(),
        }
    }

    pub fn lose(&mut self, test: &str) {
        self.lost.insert(test.into());
    }

    /// Whether a run is of a test that stays and works. One of ours that the SJVM cannot finish
    /// has passed on the real JVM.
    pub fn has(&self, run: &Tried) -> bool {
        !self.lost.contains(&run.name) && (run.has_passed() || self.own.contains(&run.name))
    }
}
