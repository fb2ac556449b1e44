//! Works out what is to become of one file. `generate` does that, and `check` tells of it.

use std::collections::BTreeSet;
use std::path::Path;

use itertools::Itertools;
use program::ClassId;

use super::client::Client;
use super::error::Result;
use super::events::Event;
use super::loaded::Loaded;
use super::pipeline::{Depth, Earlier, Effort, Product};
use super::recipes;
use super::settings::Recipe;
use crate::existing::changes;
use crate::existing::review::{Review, ReviewError};
use crate::project::build::Module;
use crate::project::layout::Layouts;
use crate::project::suite_file::record::Record;
use crate::project::suite_file::{Frame, SuiteFile};
use crate::report::{ClassReport, Status};

pub struct Request<'a> {
    pub file: &'a Path,
    pub module: &'a Module,
    pub layouts: &'a Layouts,
    pub recipe: Recipe,
    /// The suite that is there, with the flags that it was made by.
    pub suite: Option<(&'a SuiteFile, Recipe, Effort)>,
    pub depth: Depth,
}

pub struct Revision {
    pub report: ClassReport,
    pub change: Change,
    /// Whether the class has code that its suite's header does not know.
    pub has_new_code: bool,
}

pub enum Change {
    None,
    Write(Box<SuiteFile>),
    Remove,
}

impl Revision {
    fn of(report: ClassReport, change: Change) -> Self {
        Self {
            report,
            change,
            has_new_code: false,
        }
    }
}

impl Loaded {
    pub fn revise(&mut self, class: ClassId, request: Request, client: Client) -> Result<Revision> {
        let Request {
            file,
            module,
            mut recipe,
            suite,
            ..
        } = request;
        let mut layout = request
            .layouts
            .of(file, &module.test_sources, &module.sources);
        layout
            .warnings
            .iter()
            .for_each(|it| self.warn_once(it, client));
        if let Some((suite, ..)) = &suite {
            layout = layout.continuing(&suite.outline.text);
        }
        // With `--out`, a person's helpers lie beside the suite.
        let depth = suite
            .as_ref()
            .map_or(0, |it| it.0.outline.package.split_terminator('.').count());
        let root = file.ancestors().nth(depth + 1).map(Path::to_path_buf);
        let roots = Vec::from_iter(module.test_sources.iter().cloned().chain(root).unique());
        let mut earlier = suite.as_ref().map(|(file, then, effort)| Earlier {
            file,
            effort: *effort,
            is_partial: !recipe.methods.is_empty() && recipe.methods != then.methods,
            is_same_class: file.record.class_hash.is_some()
                && file.record.class_hash == Some(self.fingerprints.of_class(class)),
            test_sources: &roots,
        });
        let is_partial = earlier.as_ref().is_some_and(|it| it.is_partial);
        earlier.take_if(|it| it.effort == Effort::Anew && it.is_disposable());
        if let Some((_, then, _)) = suite
            .as_ref()
            .filter(|it| earlier.is_some() && it.1.style().framework != recipe.style().framework)
        {
            let (shown, framework) = (host::home::shown(file), then.style().framework);
            let reason = format!(
                "{shown} is for {framework}, and not all of it is ours to replace; pass --force"
            );
            return Ok(Revision::of(
                ClassReport::failed(&self.program.class(class).name, reason),
                Change::None,
            ));
        }
        recipe.layout = layout.code;
        let (report, product) = self.make(
            class,
            (&recipe, request.depth),
            earlier,
            Some(module),
            client,
        )?;
        let linters = module.suppressions();
        let fresh = |code| self.record(class, &recipe, report.rounds, code);
        Ok(match (product, suite) {
            (Product::New { source, code }, old) => {
                let frame = Frame {
                    licence: old.map_or(layout.licence, |it| it.0.opening()),
                    has_crlf: layout.line_end != "\n",
                    lacks_final_newline: !layout.has_final_newline,
                };
                let file = SuiteFile::new(&source, fresh(code), &frame)
                    .suppressing(linters.opening_comment.as_deref(), &linters.warnings);
                Revision::of(report, Change::Write(Box::new(file)))
            }
            (
                Product::Updated {
                    file,
                    has_new_code,
                    code,
                },
                Some((old, then, effort)),
            ) => {
                let keeps_search = is_partial || effort == Effort::Changes;
                let record = carried_on(fresh(code), (&file.record, &then), &recipe, keeps_search);
                let is_asked_anew = effort != Effort::Changes
                    && (&record.flags, &record.budget) != (&old.record.flags, &old.record.budget);
                let change = match file.bytes != old.bytes || is_asked_anew {
                    _ if file.outline.members.is_empty() => Change::Remove,
                    true => Change::Write(Box::new(
                        file.with_record(&record)
                            .suppressing(linters.opening_comment.as_deref(), &linters.warnings),
                    )),
                    false => Change::None,
                };
                let status = match change {
                    Change::Remove if report.own_tests.is_none() => Status::Failed,
                    Change::Remove => Status::Skipped,
                    _ => report.status,
                };
                Revision {
                    report: ClassReport { status, ..report },
                    change,
                    has_new_code,
                }
            }
            (Product::NoCode, Some((old, ..))) if !is_partial => {
                self.retire(report, old, module)?
            }
            _ => Revision::of(report, Change::None),
        })
    }

    /// For the suite of a class that is gone, or has no code left. A person's tests stay, with those
    /// of ours that still compile.
    pub fn retire(
        &mut self,
        mut report: ClassReport,
        suite: &SuiteFile,
        module: &Module,
    ) -> Result<Revision> {
        if suite.is_all_ours() {
            return Ok(Revision::of(report, Change::Remove));
        }
        let program = self.program.clone();
        let faults = match Review::compile(suite, &program, self.verifier()?, &module.test_sources)
        {
            Ok(review) => review.faults,
            Err(ReviewError::Head(..)) => Default::default(),
            Err(ReviewError::Jvm(error)) => return Err(error.into()),
        };
        let members = &suite.outline.members;
        let removed = BTreeSet::from_iter(
            faults
                .keys()
                .copied()
                .filter(|&it| suite.is_own(&members[it])),
        );
        let new = suite.merged(&removed, None);
        report.changes = changes::between(suite, &new, |at| faults.get(&at));
        (report.reason.get_or_insert_default())
            .push_str("; its suite stays for the tests that are yours");
        let change = match removed.is_empty() {
            true => Change::None,
            false => Change::Write(Box::new(new)),
        };
        Ok(Revision::of(report, change))
    }

    fn record(
        &self,
        class: ClassId,
        recipe: &Recipe,
        rounds: u64,
        code: BTreeSet<String>,
    ) -> Record {
        Record {
            class: self.program.class(class).java_name(),
            rounds,
            flags: recipe.to_header(),
            suitesmith: env!("CARGO_PKG_VERSION").into(),
            java: self.program.jdk().version().into(),
            z3: solver::z3_version(),
            budget: Some(recipes::budget_of(recipe)),
            code,
            ..Record::default()
        }
    }

    fn warn_once(&mut self, warning: &str, client: Client) {
        if self.warnings.insert(warning.into()) {
            client.tell(Event::Warning(warning));
        }
    }
}

/// The header of an updated suite. One that `keeps_search` still tells of the last search of the whole class.
fn carried_on(
    fresh: Record,
    (old, then): (&Record, &Recipe),
    now: &Recipe,
    keeps_search: bool,
) -> Record {
    let is_whole = then.methods.is_empty() || now.methods.is_empty();
    let methods = then
        .methods
        .iter()
        .chain(&now.methods)
        .filter(|_| !is_whole);
    let shaping = if keeps_search && !now.methods.is_empty() {
        then
    } else {
        now
    };
    let recipe = Recipe {
        methods: methods.unique().cloned().collect(),
        ..shaping.clone()
    };
    Record {
        flags: recipe.to_header(),
        rounds: if keeps_search {
            old.rounds
        } else {
            fresh.rounds.max(old.rounds)
        },
        budget: old
            .budget
            .clone()
            .filter(|_| keeps_search)
            .or(fresh.budget.clone()),
        own: old.own.clone(),
        ..fresh
    }
}
