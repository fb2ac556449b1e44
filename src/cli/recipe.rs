//! The settings for one class, and the suite with its record that they give.

use engine::catalog::setups;
use program::{ClassId, Program};

use super::arguments::Generate;
use super::flags::Flags;
use crate::project::fingerprint::Fingerprints;
use crate::project::record::{Record, Suite};
use crate::report::ClassReport;
use crate::session::pipeline::{self, Budget};
use crate::verify::Verifier;

pub struct Recipe {
    pub arguments: Generate,
    /// The flags that go into the header.
    pub recorded: Vec<String>,
}

impl Recipe {
    pub fn new(flags: &Flags) -> Result<Self, String> {
        let (arguments, recorded) = flags.parse()?;
        arguments.exhaustive.check()?;
        Ok(Self {
            arguments,
            recorded,
        })
    }

    /// Fails on what cannot be used for these classes, before any search starts.
    pub fn check(&self, program: &Program, classes: &[ClassId]) -> Result<(), String> {
        let arguments = &self.arguments;
        (arguments.steering).check(program, classes, &arguments.input.methods)?;
        setups::find(program, &arguments.setups).map(drop)
    }

    /// The record that a suite with this source would get today.
    pub fn record(
        &self,
        fingerprints: &mut Fingerprints,
        class: ClassId,
        rounds: u64,
        source: &str,
    ) -> Record {
        let program = fingerprints.program;
        Record {
            class: program.class(class).java_name(),
            rounds,
            flags: self.recorded.clone(),
            suitesmith: env!("CARGO_PKG_VERSION").into(),
            java: program.jdk().version().into(),
            z3: solver::z3_version(),
            class_hash: fingerprints.of_class(class),
            dependency_hash: fingerprints.of_dependencies(class, source),
        }
    }

    /// A `budget` takes the place of the recipe's own.
    pub fn make(
        &self,
        fingerprints: &mut Fingerprints,
        class: ClassId,
        budget: Option<Budget>,
        verifier: &mut Verifier,
    ) -> (ClassReport, Option<Suite>) {
        let mut settings = self.arguments.settings();
        settings.budget = budget.unwrap_or(settings.budget);
        let mut report = pipeline::generate(fingerprints.program, class, &settings, verifier);
        let suite = report.source.take().map(|source| Suite {
            record: self.record(fingerprints, class, report.rounds, &source),
            source,
        });
        (report, suite)
    }
}
