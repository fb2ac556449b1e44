//! One machine's share of the classes.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::str::FromStr;

use itertools::Itertools;
use program::Program;
use rustc_hash::FxHashMap;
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

/// The classes that were dealt, and whether each fell to one shard.
pub struct Hand {
    shard: Shard,
    dealt: FxHashMap<String, bool>,
}

impl Shard {
    /// Gives the largest class that is left to the shard that has least. Every shard comes to the
    /// same deal, so that each class has one.
    pub fn deal(self, sizes: BTreeMap<&str, u64>) -> Hand {
        let shards = (1..=self.count).take(sizes.len());
        let mut loads = BTreeSet::from_iter(shards.map(|index| (0, index)));
        let deal = |(class, size): (&str, u64)| {
            let (load, index) = loads.pop_first().unwrap_or_default();
            // The budget caps the time of a large class.
            loads.insert((load + 1 + size.isqrt(), index));
            (class.into(), index == self.index)
        };
        let largest_first = sizes.into_iter().sorted_by_key(|it| Reverse(it.1));
        Hand {
            shard: self,
            dealt: largest_first.map(deal).collect(),
        }
    }
}

impl Hand {
    /// One that was not dealt, such as a class that is gone, goes by its name.
    pub fn holds(&self, class: &str) -> bool {
        let Shard { index, count } = self.shard;
        let by_name = || xxh3_64(class.as_bytes()) % count == index - 1;
        self.dealt.get(class).copied().unwrap_or_else(by_name)
    }
}

/// The bytes of each class with its nested classes.
pub fn sizes<'a>(
    classes: impl Iterator<Item = &'a str>,
    modules: &[&Program],
) -> BTreeMap<&'a str, u64> {
    let mut sizes = BTreeMap::from_iter(classes.map(|it| (it, 0)));
    for program in modules {
        for name in program.class_names().into_iter().unique() {
            let outer = name.match_indices('$').map(|it| &name[..it.0]);
            for owner in outer.chain([&*name]) {
                if let Some(size) = sizes.get_mut(owner) {
                    let file = program.resource(&format!("{name}.class"));
                    *size += file.map_or(0, |it| it.len() as u64);
                }
            }
        }
    }
    sizes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_class_has_one_shard_and_the_loads_are_even() {
        let classes = [
            ("a", 100),
            ("b", 40_000),
            ("c", 10_000),
            ("d", 8_100),
            ("e", 0),
        ];
        let held = |index, count| {
            let hand = Shard { index, count }.deal(classes.into());
            String::from_iter(classes.iter().map(|it| it.0).filter(|it| hand.holds(it)))
        };
        assert_eq!([held(1, 2), held(2, 2)], ["be", "acd"]);
        assert_eq!(
            [held(1, u64::MAX), held(5, u64::MAX), held(6, u64::MAX)],
            ["b", "e", ""]
        );
    }
}
