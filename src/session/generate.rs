//! Writes a suite for each chosen class.

use std::path::Path;
use std::time::Duration;

use host::home;
use itertools::Itertools;
use solver::cancel;

use super::Session;
use super::client::Client;
use super::error::{Error, Result};
use super::events::{Event, Run};
use super::pipeline::Depth;
use super::plan::{self, Task, Work};
use super::revision::{Change, Request, Revision};
use super::settings::{Layers, Recipe};
use super::timetable::Timetable;
use super::{formatting, rerun};
use crate::project::cache;
use crate::project::output::{self, OutputError};
use crate::project::selection::{self, java_name};
use crate::report::files::Reporting;
use crate::report::{ClassReport, Report, Status};

impl Session {
    pub fn generate(&mut self, layers: &Layers, client: Client) -> Result<Run> {
        let recipe = layers.settings()?.recipe;
        let mut run = None;
        let outcome = client.serve(self.jobs, || {
            let tasks = plan::plan(&self.workspace, &mut self.warm, layers, client)?;
            if tasks.is_empty() {
                client.tell(Event::Note("--changed and --shard leave no class"));
            }
            let java = self.workspace.inventories()[0].jdk().version();
            let run = run.insert(Run {
                report: Report::new(java, recipe.seed),
                planned: tasks.len(),
            });
            client.tell(Event::Planned(run));
            self.work_off(&tasks, recipe.total_time, &mut run.report, client)?;
            let files = tasks.iter().filter_map(|it| it.work.file());
            formatting::catch_up(
                &self.workspace,
                files,
                &layers.settings()?.output.format,
                client,
            );
            self.advise(&tasks, &run.report, client);
            cache::prune();
            Ok(run.clone())
        });
        outcome.map_err(|error| match error {
            Error::Cancelled(_) => Error::Cancelled(run.map(Box::new)),
            error => error,
        })
    }

    /// Unless told otherwise, a report shows the sources that the build names.
    pub fn reporting(&self, layers: &Layers) -> Result<Reporting> {
        let flags = layers.with(&[]);
        let mut reporting = flags.settings()?.output.reporting;
        if flags.flags().all(|it| it.name() != "sources") {
            let sources = self.workspace.modules.iter().flat_map(|it| &it.sources);
            reporting.sources = sources.filter(|it| it.exists()).map(Into::into).collect();
        }
        Ok(reporting)
    }

    fn work_off(
        &mut self,
        tasks: &[Task],
        total_time: Option<Duration>,
        all: &mut Report,
        client: Client,
    ) -> Result<()> {
        let weights = tasks.iter().map(|task| match task.work {
            Work::Revise { weight, .. } => weight,
            _ => 0.0,
        });
        let mut timetable = total_time.map(|time| Timetable::new(time, weights.sum()));
        for task in tasks {
            cancel::checkpoint();
            let (mut report, is_written) = match &task.work {
                Work::Revise { file, weight } => {
                    self.revise(task, (file, *weight), timetable.as_mut(), client)?
                }
                Work::Retire(file) => self.retire(task, file, client)?,
                Work::Unchanged(_, report) => (ClassReport::clone(report), false),
                Work::Refused(reason) => (ClassReport::failed(&task.class, reason), false),
            };
            if let Some(file) = task.work.file().filter(|_| is_written) {
                formatting::note_written(file);
            }
            all.drop_known_findings(&mut report);
            client.tell(Event::Finished {
                report: &report,
                recipe: &task.settings.recipe,
                is_unchanged: report.status == Status::Written && !is_written,
            });
            all.classes.push(report);
        }
        Ok(())
    }

    /// Also returns whether it wrote the file.
    fn revise(
        &mut self,
        task: &Task,
        (file, weight): (&Path, f64),
        timetable: Option<&mut Timetable>,
        client: Client,
    ) -> Result<(ClassReport, bool)> {
        let (settings, force) = (&task.settings, task.settings.asked.output.force);
        let loaded = self.warm.load(&self.workspace, [task.module])?;
        let failed = |reason: String| Ok((ClassReport::failed(&task.class, reason), false));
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
        // A class with a budget of its own has none from the total.
        let share = (recipe.total_time).and(
            timetable
                .as_ref()
                .filter(|_| weight > 0.0)
                .map(|it| it.next(weight)),
        );
        let depth = match earlier {
            Some(_) => settings.depth(),
            None => settings.depth().max(Depth::Findings),
        };
        let request = Request {
            file,
            module: &self.workspace.modules[task.module],
            layouts: &self.layouts,
            recipe: Recipe {
                time: share.or(recipe.time),
                ..recipe.clone()
            },
            suite: earlier,
            depth,
        };
        let Revision {
            mut report, change, ..
        } = loaded.revise(class, request, client)?;
        if let Some(timetable) = timetable {
            timetable.finish(weight, share.unwrap_or(Duration::MAX), report.seconds);
        }
        // A class path that lacks something can cost a class all its tests.
        let keeps_copy = match change {
            Change::Remove => is_theirs || report.status == Status::Failed,
            _ => is_theirs && force,
        };
        let is_written = carry_out(
            &change,
            (file, old.as_deref()),
            keeps_copy,
            &mut report,
            client,
        );
        let now = match &change {
            Change::Write(new) => Some(&**new),
            Change::None | Change::Remove => suite.as_ref(),
        };
        if let Some(now) = now.filter(|_| report.status == Status::Written) {
            report.file = Some(home::shown(file));
            rerun::remember(loaded, class, &recipe, (file, now), (depth, &report));
        }
        Ok((report, is_written))
    }

    fn retire(&mut self, task: &Task, file: &Path, client: Client) -> Result<(ClassReport, bool)> {
        let suite = match output::suite_at(file, &java_name(&task.class)) {
            Ok(Some(suite)) => suite,
            Ok(None) => return Ok((ClassReport::gone(&task.class), false)),
            Err(error) => return Ok((ClassReport::failed(&task.class, error), false)),
        };
        let loaded = self.warm.load(&self.workspace, [task.module])?;
        let Revision {
            mut report, change, ..
        } = loaded.retire(
            ClassReport::gone(&task.class),
            &suite,
            &self.workspace.modules[task.module],
        )?;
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
        let keeps_copy =
            matches!(change, Change::Remove) && (may_be_elsewhere || suite.has_their_comments());
        let is_written = carry_out(
            &change,
            (file, Some(&suite.bytes)),
            keeps_copy,
            &mut report,
            client,
        );
        Ok((report, is_written))
    }

    /// Comes last, where it is seen.
    fn advise(&self, tasks: &[Task], report: &Report, client: Client) {
        let advice = tasks.iter().filter_map(|task| {
            let module = &self.workspace.modules[task.module];
            module.advice(self.workspace.tool?, task.settings.recipe.framework?)
        });
        for advice in advice.unique() {
            client.tell(Event::Warning(&advice));
        }
        let in_need = tasks
            .iter()
            .zip(&report.classes)
            .filter(|it| it.1.needs_mocks);
        for (task, class) in in_need.unique_by(|it| it.0.module) {
            let framework = task.settings.recipe.framework.unwrap_or_default();
            let module = &self.workspace.modules[task.module];
            client.tell(Event::Note(&module.advice_on_mocks(
                self.workspace.tool,
                framework,
                &class.class,
            )));
        }
    }
}

/// Returns whether it wrote the file.
fn carry_out(
    change: &Change,
    (file, old): (&Path, Option<&[u8]>),
    keeps_copy: bool,
    report: &mut ClassReport,
    client: Client,
) -> bool {
    let new = match change {
        Change::None => return false,
        Change::Write(suite) => Some(suite.bytes.as_slice()),
        Change::Remove => None,
    };
    let shown = home::shown(file);
    match output::replace(file, (old, new), keeps_copy) {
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
