//! The arguments of `generate --exhaustive`.

use clap::{Args, ValueEnum};
use engine::search::calls::ValuePool;
use engine::search::exhaustive::{Extent, Prune};

use super::arguments::max_calls;

const DEFAULT_VALUES: i64 = 3;
const MAX_VALUES: i64 = 1000;

#[derive(Args)]
#[group(skip)]
#[command(next_help_heading = "Exhaustive search")]
pub struct Exhaustive {
    /// Explore everything up to --max-calls, with no time budget unless one is given
    #[arg(long, requires = "max_calls")]
    exhaustive: bool,
    /// The calls after the receiver's constructor
    #[arg(long, value_name = "N", requires = "exhaustive", value_parser = max_calls)]
    max_calls: Option<usize>,
    /// Which states count as the same [default: symbolic]
    #[arg(long, value_enum, value_name = "MODE", requires = "exhaustive")]
    prune: Option<Mode>,
    /// The inputs of --prune concrete: a list such as -1,0,7, or N for 0 to N-1 [default: 3]
    #[arg(long, value_name = "VALUES", requires = "exhaustive", allow_hyphen_values = true, value_parser = pool)]
    values: Option<ValuePool>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Mode {
    /// None: Candidate Sequence Search with its reductions
    None,
    /// Equal heaps up to isomorphism, with inputs from --values
    Concrete,
    /// Isomorphic heaps whose constraints imply those of an earlier one
    Symbolic,
}

fn pool(text: &str) -> Result<ValuePool, String> {
    let numbers = text.split_terminator(',').map(|it| it.trim().parse().ok());
    let values = match numbers.collect::<Option<Vec<i64>>>().as_deref() {
        Some(&[count]) if !text.contains(',') => (0..count.min(MAX_VALUES + 1)).collect(),
        list => list.unwrap_or_default().to_vec(),
    };
    match (1..=MAX_VALUES).contains(&(values.len() as i64)) {
        true => Ok(ValuePool(values)),
        false => Err(format!(
            "expected whole numbers such as -1,0,7, or a count from 1 to {MAX_VALUES}"
        )),
    }
}

impl Exhaustive {
    pub fn check(&self) -> Result<(), &'static str> {
        match self.values.is_some() && self.prune != Some(Mode::Concrete) {
            true => Err("--values needs --prune concrete: the other modes solve their inputs"),
            false => Ok(()),
        }
    }

    pub fn extent(&self, only_targets: bool) -> Option<Extent> {
        let default_pool = || ValuePool((0..DEFAULT_VALUES).collect());
        Some(Extent {
            max_calls: self.max_calls.filter(|_| self.exhaustive)?,
            prune: match self.prune.unwrap_or(Mode::Symbolic) {
                Mode::None => Prune::None,
                Mode::Concrete => Prune::Concrete(self.values.clone().unwrap_or_else(default_pool)),
                Mode::Symbolic => Prune::Symbolic,
            },
            only_targets,
        })
    }
}
