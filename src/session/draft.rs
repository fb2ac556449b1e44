//! What a task of `generate` has come to, and writing that to its file.

use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use host::home;
use program::ClassId;

use super::client::Client;
use super::error::Result;
use super::events::Event;
use super::loaded::Loaded;
use super::pipeline::Depth;
use super::plan::{Task, Work};
use super::revision::{Change, Request, Revision};
use super::settings::Recipe;
use super::timetable::Timetable;
use super::workspace::Workspace;
use super::{formatting, rerun};
use crate::project::layout::Layouts;
use crate::project::output::{self, OutputError};
use crate::project::selection::{self, java_name};
use crate::project::suite_file::SuiteFile;
use crate::report::{ClassReport, Status};

pub struct Drafter<'a> {
    pub workspace: &'a Workspace,
    pub layouts: &'a Layouts,
    pub timetable: Option<&'a Mutex<Timetable>>,
    /// How many classes are under way at once.
    pub lanes: usize,
}

pub struct Draft {
    report: ClassReport,
    change: Change,
    /// What the file held when the work began.
    old: Option<Vec<u8>>,
    keeps_copy: bool,
    /// For a class that still has a suite afterwards.
    made: Option<Made>,
}

/// What a rerun has to know.
struct Made {
    class: ClassId,
    recipe: Recipe,
    depth: Depth,
    /// The suite as it stays if nothing is written.
    suite: Option<Box<SuiteFile>>,
}

impl Drafter<'_> {
    pub fn draft(&self, loaded: &mut Loaded, task: &Task, client: Client) -> Result<Draft> {
        match &task.work {
            Work::Revise { file, weight } => self.revise(loaded, task, (file, *weight), client),
            Work::Retire(file) => self.retire(loaded, task, file),
            Work::Unchanged(_, report) => Ok(ClassReport::clone(report).into()),
            Work::Refused(reason) => Ok(ClassReport::failed(&task.class, reason).into()),
        }
    }

    fn revise(
        &self,
        loaded: &mut Loaded,
        task: &Task,
        (file, weight): (&Path, f64),
        client: Client,
    ) -> Result<Draft> {
        let (settings, force) = (&task.settings, task.settings.asked.output.force);
        let failed = |reason: String| Ok(ClassReport::failed(&task.class, reason).into());
        // The class and its suite may have changed since they were planned.
        let class = match selection::load(&loaded.program, &task.class) {
            Ok(class) => class,
            Err(error) => return failed(error.to_string()),
        };
        let (suite, old) = match output::suite_at(file, &java_name(&task.class)) {
            Ok(suite) => (suite.clone(), suite.map(|it| it.bytes)),
            Err(OutputError::Protected(..)) if force => (None, std::fs::read(file).ok()),
            Err(error) => return failed(error.to_string()),
        };
        let is_theirs = suite
            .as_ref()
            .is_none_or(|it| !it.is_all_ours() || it.has_their_comments());
        let suite = suite.filter(|_| !force);
        let (recipe, earlier) = match suite
            .as_ref()
            .map(|it| (it, settings.for_suite(&loaded.program, (file, it))))
        {
            Some((suite, Ok((recipe, then, effort)))) => (recipe, Some((suite, then, effort))),
            Some((_, Err(reason))) => return failed(reason),
            None => (settings.recipe.clone(), None),
        };
        let timetable =
            || (self.timetable).map(|it| it.lock().unwrap_or_else(PoisonError::into_inner));
        // A class with a budget of its own has none from the total.
        let has_share = recipe.total_time.is_some() && weight > 0.0;
        let share = timetable()
            .filter(|_| has_share)
            .map(|it| it.next(weight, self.lanes));
        let depth = match earlier {
            Some(_) => settings.depth(),
            None => settings.depth().max(Depth::Findings),
        };
        let request = Request {
            file,
            module: &self.workspace.modules[task.module],
            layouts: self.layouts,
            recipe: Recipe {
                time: share.or(recipe.time),
                ..recipe.clone()
            },
            suite: earlier,
            depth,
        };
        let Revision { report, change, .. } = loaded.revise(class, request, client)?;
        if let Some(mut timetable) = timetable() {
            timetable.finish(weight, share.unwrap_or(Duration::MAX), report.seconds);
        }

        Ok(Draft {
            // A class path that lacks something can cost a class all its tests.
            keeps_copy: match change {
                Change::Remove => is_theirs || report.status == Status::Failed,
                _ => is_theirs && force,
            },
            made: Some(Made {
                class,
                recipe,
                depth,
                suite: suite.map(Box::new),
            }),
            report,
            change,
            old,
        })
    }

    fn retire(&self, loaded: &mut Loaded, task: &Task, file: &Path) -> Result<Draft> {
        let suite = match output::suite_at(file, &java_name(&task.class)) {
            Ok(Some(suite)) => suite,
            Ok(None) => return Ok(ClassReport::gone(&task.class).into()),
            Err(error) => return Ok(ClassReport::failed(&task.class, error).into()),
        };
        let module = &self.workspace.modules[task.module];
        let Revision { report, change, .. } =
            loaded.retire(ClassReport::gone(&task.class), &suite, module)?;
        // Unless the build chose the folder, it may hold the suites of another class path too.
        let is_shared = self.workspace.tool.is_none() || task.settings.asked.output.out.is_some();
        let package = |class: &str| class.rsplit_once('/').map(|it| it.0.to_owned());
        let names = || {
            self.workspace
                .inventories()
                .into_iter()
                .flat_map(|it| it.class_names())
        };
        let may_be_elsewhere = is_shared && names().all(|it| package(&it) != package(&task.class));
        Ok(Draft {
            keeps_copy: matches!(change, Change::Remove)
                && (may_be_elsewhere || suite.has_their_comments()),
            report,
            change,
            old: Some(suite.bytes),
            made: None,
        })
    }
}

impl From<ClassReport> for Draft {
    fn from(report: ClassReport) -> Self {
        Self {
            report,
            change: Change::None,
            old: None,
            keeps_copy: false,
            made: None,
        }
    }
}

impl Draft {
    /// Also returns whether it wrote the file.
    pub fn carry_out(
        mut self,
        loaded: &Loaded,
        task: &Task,
        client: Client,
    ) -> (ClassReport, bool) {
        let Some(file) = task.work.file() else {
            return (self.report, false);
        };
        let is_written = self.write(file, client);
        if let Some(made) = self.made.filter(|_| self.report.status == Status::Written) {
            let now = match self.change {
                Change::Write(new) => Some(new),
                Change::None | Change::Remove => made.suite,
            };
            if let Some(now) = now {
                self.report.file = Some(home::shown(file));
                let report = (made.depth, &self.report);
                rerun::remember(loaded, made.class, &made.recipe, (file, &now), report);
            }
        }
        if is_written {
            formatting::note_written(file);
        }
        (self.report, is_written)
    }

    fn write(&mut self, file: &Path, client: Client) -> bool {
        let new = match &self.change {
            Change::None => return false,
            Change::Write(suite) => Some(suite.bytes.as_slice()),
            Change::Remove => None,
        };
        let (shown, report) = (home::shown(file), &mut self.report);
        let replace = |()| output::replace(file, (self.old.as_deref(), new), self.keeps_copy);
        match client.may_write(file).and_then(replace) {
            Ok(Some(copy)) => client.tell(Event::Note(&format!(
                "what {shown} held is kept in {}",
                home::shown(&copy)
            ))),
            Ok(None) => {}
            Err(error) => {
                (report.status, report.reason) = (Status::Failed, Some(error.to_string()));
                return false;
            }
        }
        if new.is_none() {
            (report.reason.get_or_insert_default()).push_str(&format!("; {shown} is removed"));
        }
        new.is_some()
    }
}
