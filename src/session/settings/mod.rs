//! What a client asks of a session, as plain data.
//!
//! A setting is a field here and a row in `table`. The row is all that the command line,
//! `suitesmith.toml`, a suite's header and the public API know of it.

mod config;
mod flag;
mod layer;
mod table;
pub mod values;

use std::ffi::OsString;
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use engine::goals::{Criteria, Criterion};
use engine::harness::steering::Guidance;
use engine::search::calls::ValuePool;
use engine::search::candidates::Reductions;
use engine::search::exhaustive::{Extent, Prune};

use super::budget::Budget;
use crate::java::Layout;
use crate::junit::{Assertions, Encoding, Framework, Style, Tables};
use crate::project::build::format::Format;
use crate::project::selection::Choice;
use crate::report::files::Reporting;
pub use config::{Config, ConfigError, Layers};
pub use flag::{Flag, Kind, Scope};
pub use layer::{FlagError, Layer};
pub use table::{FLAGS, INPUT, find};
use values::{Mocks, Part, Pruning, Values};

const DEFAULT_BUDGET: Duration = Duration::from_secs(10);
const DEFAULT_VALUES: [i64; 3] = [0, 1, 2];

#[derive(Clone, Default)]
pub struct Settings {
    pub input: Input,
    pub choice: Choice,
    pub output: Output,
    pub recipe: Recipe,
}

/// What to open.
#[derive(Clone, Debug, Default)]
pub struct Input {
    /// With none, the build around the current folder is asked.
    pub classpath: Vec<OsString>,
    pub java_home: Option<PathBuf>,
    pub jobs: Option<NonZeroUsize>,
    pub config: Option<PathBuf>,
    /// The project's compiled tests, in place of those that its build names.
    pub tests: Vec<OsString>,
    pub coverage_data: Vec<PathBuf>,
}

/// What becomes of the results.
#[derive(Clone, Default)]
pub struct Output {
    /// The root of the test sources, in place of each module's own.
    pub out: Option<PathBuf>,
    pub format: Format,
    pub force: bool,
    pub json: bool,
    pub fail_on_findings: bool,
    pub reporting: Reporting,
}

/// How one class is searched, and its suite written. The methods fill in the defaults.
#[derive(Clone, Default)]
pub struct Recipe {
    /// Empty means all.
    pub methods: Vec<String>,
    pub framework: Option<Framework>,
    pub assertions: Option<Assertions>,
    pub tables: Option<Tables>,
    pub encoding: Option<Encoding>,
    /// Once a run is planned, `Auto` means that there is no Mockito.
    pub mocks: Mocks,
    /// No flag sets it.
    pub layout: Layout,
    pub only_gaps: bool,
    pub criteria: Vec<Criterion>,
    pub time: Option<Duration>,
    /// Of which the class gets a share.
    pub total_time: Option<Duration>,
    pub rounds: Option<u64>,
    pub seed: u64,
    pub max_steps: Option<NonZeroU64>,
    /// The factories that the user wrote, as `Class#method`.
    pub setups: Vec<String>,
    pub guidance: Guidance,
    pub exhaustive: bool,
    pub max_calls: Option<usize>,
    pub prune: Option<Pruning>,
    pub values: Option<Values>,
    pub stats: bool,
    pub dump_queries: Option<PathBuf>,
    pub without: Vec<Part>,
}

impl Recipe {
    pub fn style(&self) -> Style {
        Style {
            framework: self.framework.unwrap_or_default(),
            assertions: self.assertions.unwrap_or_default(),
            tables: self.tables.unwrap_or_default(),
            encoding: self.encoding.unwrap_or_default(),
            layout: self.layout,
        }
    }

    /// Takes from the project's habits what the user has left open.
    pub fn follow(&mut self, habits: Style) {
        let framework = *self.framework.get_or_insert(habits.framework);
        self.assertions.get_or_insert(habits.assertions);
        self.encoding.get_or_insert(habits.encoding);
        self.tables = self
            .tables
            .or(Some(habits.tables))
            .filter(|_| framework == Framework::Junit5);
    }

    /// Goals of the user's own take the place of the usual criteria.
    pub fn criteria(&self) -> Criteria {
        match self.criteria.is_empty() {
            true if self.exhaustive => Criteria::NONE.with(Criterion::Branch),
            true if self.guidance.goals.is_empty() => Criteria::default(),
            _ => self.criteria.iter().copied().collect(),
        }
    }

    pub fn is_only_for_goals(&self) -> bool {
        self.criteria() == Criteria::NONE
    }

    pub fn budget(&self) -> Budget {
        match (self.rounds, self.time) {
            (Some(rounds), _) => Budget::Rounds(rounds),
            (None, None) if self.exhaustive => Budget::Rounds(u64::MAX),
            (None, time) => Budget::Time(time.unwrap_or(DEFAULT_BUDGET)),
        }
    }

    /// Whether a search ends once it has long gained nothing. More than the default time, or a
    /// number of rounds, says how long to try.
    pub fn ends_early(&self) -> bool {
        matches!(self.budget(), Budget::Time(time) if time <= DEFAULT_BUDGET)
    }

    pub fn extent(&self) -> Option<Extent> {
        let given = self.values.as_ref().map(|it| it.numbers.clone());
        let pool = ValuePool(given.unwrap_or(DEFAULT_VALUES.into()));
        Some(Extent {
            max_calls: self.max_calls.filter(|_| self.exhaustive)?,
            prune: match self.prune {
                Some(Pruning::None) => Prune::None,
                Some(Pruning::Concrete) => Prune::Concrete(pool),
                Some(Pruning::Symbolic) | None => Prune::Symbolic,
            },
            only_targets: !self.methods.is_empty(),
        })
    }

    /// Whether the search itself is of interest, and not only its suite.
    pub fn is_measuring(&self) -> bool {
        self.stats || self.dump_queries.is_some()
    }

    fn has(&self, part: Part) -> bool {
        !self.without.contains(&part)
    }

    pub fn machine(&self) -> sjvm::Settings {
        let mut machine = sjvm::Settings::default();
        machine.limits.steps = self.max_steps.map_or(machine.limits.steps, u64::from);
        machine.symbolic_index = match self.has(Part::HeapReasoning) {
            true => sjvm::SymbolicIndex::Reason,
            false => sjvm::SymbolicIndex::Simulate,
        };
        machine
    }

    pub fn search(&self) -> engine::search::Options {
        let graphs = self.has(Part::Graphs);
        engine::search::Options {
            seed: self.seed,
            solver: self.has(Part::Solver),
            graphs,
            depth: self.has(Part::Depth),
            breadth: self.has(Part::Breadth),
            shapes: self.has(Part::Shapes),
            reductions: Reductions {
                generation: seqgen::Reductions {
                    influence: graphs && self.has(Part::Influence),
                    data_flow: graphs && self.has(Part::DataFlow),
                    partial_order: graphs && self.has(Part::PartialOrder),
                    grouping: self.has(Part::Grouping),
                },
                path_criteria: self.has(Part::PathCriteria),
            },
            solver_config: solver::Config {
                dump: self.dump_queries.clone(),
                ..solver::Config::default()
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_rounds_or_more_than_the_default_time_keep_a_search_going() {
        let ends_early = |millis: Option<u64>, rounds| {
            let time = millis.map(Duration::from_millis);
            Recipe {
                time,
                rounds,
                ..Recipe::default()
            }
            .ends_early()
        };
        assert!(
            ends_early(None, None) && ends_early(Some(500), None) && ends_early(Some(10_000), None)
        );
        assert!(!ends_early(Some(10_001), None) && !ends_early(None, Some(3)));
    }
}
