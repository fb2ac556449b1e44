//! Queries on disk: SMT-LIB for any solver, and JSON from which the benchmark replays them.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use crate::chain::Chain;
use crate::layer::Verdict;
use crate::query::Query;
pub use crate::smt::Strategy;
use crate::{Cache, Config, Deadline, Effort, Stats, smt};

/// Writes a query under the name of its digest, unless it is there already.
pub(crate) fn dump(folder: &Path, query: &Query) -> io::Result<()> {
    let digest = query.digest();
    let path = folder.join(format!("{:016x}{:016x}.json", digest.0, digest.1));
    fs::create_dir_all(folder)?;
    match File::create_new(&path) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => return Ok(()),
        file => file?.write_all(&serde_json::to_vec(query)?)?,
    }
    let script = smt::script(query) + "(check-sat)\n";
    fs::write(path.with_extension("smt2"), script)
}

/// A query that [`Config::dump`] recorded.
pub struct Recording(Query);

/// How one solver fared on a recording.
pub struct Replay {
    /// `None` if it stayed unknown.
    pub satisfiable: Option<bool>,
    pub work: u64,
}

impl Recording {
    /// Reads one of the `.json` files.
    pub fn read(path: &Path) -> io::Result<Recording> {
        Ok(Recording(serde_json::from_slice(&fs::read(path)?)?))
    }

    /// Runs the chain, with nothing remembered.
    pub fn solve(&self, config: &Config, effort: Effort) -> (Replay, Stats) {
        let cache = Cache::default();
        let mut chain = Chain::new(config, &cache);
        chain.effort = effort;
        let verdict = chain.decide(&self.0);
        (self.replay(verdict, chain.work), chain.stats)
    }

    /// Runs Z3 alone.
    pub fn solve_with_z3(&self, strategy: Strategy, rlimit: u32) -> Replay {
        let (verdict, work) = smt::solve(&self.0, strategy, rlimit, Deadline::NEVER);
        self.replay(verdict, work)
    }

    fn replay(&self, verdict: Verdict, work: u64) -> Replay {
        let satisfiable = match verdict {
            Verdict::Model(inputs) => self.0.is_satisfied_by(&inputs).then_some(true),
            Verdict::Infeasible => Some(false),
            Verdict::Unknown => None,
        };
        Replay { satisfiable, work }
    }
}
