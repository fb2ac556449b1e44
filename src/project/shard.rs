//! One machine's share of the classes.

use std::str::FromStr;

use itertools::Itertools;
use xxhash_rust::xxh3::xxh3_64;

#[derive(Clone, Copy, Debug)]
pub struct Shard {
    /// Counted from 1.
    index: u64,
    count: u64,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split('/').map(|it| it.trim().parse());
        match numbers.collect_tuple() {
            Some((Ok(index @ 1..), Ok(count))) if index <= count => Ok(Self { index, count }),
            _ => Err("expected I/N with I from 1 to N, such as 1/4"),
        }
    }
}

impl Shard {
    /// Only the name counts, so a class keeps its shard when others come and go.
    pub fn holds(self, class: &str) -> bool {
        xxh3_64(class.as_bytes()) % self.count == self.index - 1
    }
}
