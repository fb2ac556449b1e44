//! Works out what is to become of one file. `generate` does that, and `check` tells of it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use program::ClassId;

use super::client::Client;
use super::error::{Error, Result};
use super::loaded::Loaded;
use super::pipeline::{Depth, Earlier, Effort, Product};
use super::recipes;
use super::settings::Recipe;
use crate::existing::changes;
use crate::existing::review::{Review, ReviewError};
use crate::project::build::Module;
use crate::project::layout::{FileLayout, Layouts};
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

impl Request<'_> {
    /// Where a person's helpers may lie. With `--out`, that is beside the suite.
    fn test_sources(&self) -> Vec<PathBuf> {
        let package = self.suite.as_ref().map(|it| &it.0.outline.package);
        let depth = package.map_or(0, |it| it.split_terminator('.').count());
        let root = self.file.ancestors().nth(depth + 1).map(Path::to_path_buf);
        let all = self.module.test_sources.iter().cloned().chain(root);
        all.unique().collect()
    }

    /// Whether `--method` chooses only some of the suite's tests.
    fn is_partial(&self) -> bool {
        let methods = &self.recipe.methods;
        (self.suite.as_ref()).is_some_and(|it| !methods.is_empty() && *methods != it.1.methods)
    }

    /// Why the suite cannot take tests for the framework that is asked for.
    fn clash(&self) -> Option<String> {
        let (shown, framework) = (
            host::home::shown(self.file),
            self.suite.as_ref()?.1.style().framework,
        );
        (framework != self.recipe.style().framework).then(|| {
            format!(
                "{shown} is for {framework}, and not all of it is ours to replace; pass --force"
            )
        })
    }

    /// Names the suite where its own header has asked for what is missing.
    fn explained(&self, error: Error) -> Error {
        match (error, &self.suite) {
            (Error::NoOwnTests, Some((_, then, _))) if then.only_gaps => {
                Error::NoOwnTestsFor(host::home::shown(self.file))
            }
            (error, _) => error,
        }
    }

    /// A suite as it is written, with what keeps the build's linters off it.
    fn written(&self, file: SuiteFile) -> Change {
        let linters = self.module.suppressions();
        let file = file.suppressing(linters.opening_comment.as_deref(), &linters.warnings);
        Change::Write(Box::new(file))
    }

    fn created(&self, source: &str, record: Record, layout: FileLayout) -> Change {
        let frame = Frame {
            licence: (self.suite.as_ref()).map_or(layout.licence, |it| it.0.opening()),
            has_crlf: layout.line_end != "\n",
            lacks_final_newline: !layout.has_final_newline,
        };
        self.written(SuiteFile::new(source, record, &frame))
    }

    fn updated(&self, file: SuiteFile, fresh: Record) -> Change {
        let Some((old, then, effort)) = &self.suite else {
            return Change::None;
        };
        let keeps_search = self.is_partial() || *effort == Effort::Changes;
        let record = carried_on(fresh, (&file.record, then), &self.recipe, keeps_search);
        let is_asked_anew = *effort != Effort::Changes
            && (&record.flags, &record.budget) != (&old.record.flags, &old.record.budget);
        match file.bytes != old.bytes || is_asked_anew {
            _ if file.outline.members.is_empty() => Change::Remove,
            true => self.written(file.with_record(&record)),
            false => Change::None,
        }
    }
}

impl Loaded {
    pub fn revise(
        &mut self,
        class: ClassId,
        mut request: Request,
        client: Client,
    ) -> Result<Revision> {
        let (layout, test_sources) = (self.layout(&request, client), request.test_sources());
        let earlier = self.earlier(class, &request, &test_sources);
        if let Some(reason) = request.clash().filter(|_| earlier.is_some()) {
            let report = ClassReport::failed(&self.program.class(class).name, reason);
            return Ok(Revision::of(report, Change::None));
        }
        request.recipe.layout = layout.code;
        let asked = (&request.recipe, request.depth);
        let made = self.make(class, asked, earlier, Some(request.module), client);
        let (mut report, product) = made.map_err(|it| request.explained(it))?;
        let fresh = |code| self.record(class, &request.recipe, report.rounds, code);
        Ok(match (product, &request.suite) {
            (Product::New { source, code }, _) => {
                let change = request.created(&source, fresh(code), layout);
                Revision::of(report, change)
            }
            (
                Product::Updated {
                    file,
                    has_new_code,
                    code,
                },
                _,
            ) => {
                let change = request.updated(*file, fresh(code));
                report.status = match change {
                    Change::Remove if report.own_tests.is_none() => Status::Failed,
                    Change::Remove => Status::Skipped,
                    _ => report.status,
                };
                Revision {
                    report,
                    change,
                    has_new_code,
                }
            }
            (Product::NoCode, Some((old, ..))) if !request.is_partial() => {
                self.retire(report, old, request.module)?
            }
            _ => Revision::of(report, Change::None),
        })
    }

    fn layout(&self, request: &Request, client: Client) -> FileLayout {
        let module = request.module;
        let layout = (request.layouts).of(request.file, &module.test_sources, &module.sources);
        (layout.warnings.iter()).for_each(|it| self.warn_once(it, client));
        match &request.suite {
            Some((suite, ..)) => layout.continuing(&suite.outline.text),
            None => layout,
        }
    }

    /// The suite to update, unless nothing of it is worth keeping.
    fn earlier<'a>(
        &self,
        class: ClassId,
        request: &Request<'a>,
        test_sources: &'a [PathBuf],
    ) -> Option<Earlier<'a>> {
        let &(file, _, effort) = request.suite.as_ref()?;
        let earlier = Earlier {
            file,
            effort,
            is_partial: request.is_partial(),
            is_same_class: file.record.class_hash.is_some()
                && file.record.class_hash == Some(self.shared.fingerprints.of_class(class)),
            test_sources,
        };
        (effort != Effort::Anew || !earlier.is_disposable()).then_some(earlier)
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
}

/// The header of an updated suite. One that `keeps_search` still tells of the last search of the whole class.
fn carried_on(
    fresh: Record,
    (old, then): (&Record, &Recipe),
    now: &Recipe,
    keeps_search: bool,
) -> Record {
    // Goals are for one run, and a search by criteria says more about the suite.
    let (now, keeps_search) = match (then.is_only_for_goals(), now.is_only_for_goals()) {
        (true, false) => {
            return Record {
                own: old.own.clone(),
                ..fresh
            };
        }
        (false, true) => (then, true),
        _ => (now, keeps_search),
    };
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
