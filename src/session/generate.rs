//! Writes a suite for each chosen class.

use std::time::Duration;

use host::home;
use itertools::Itertools;
use solver::cancel;

use super::Session;
use super::client::Client;
use super::error::{Error, Result};
use super::events::{Event, Run};
use super::plan::{self, Task, Work};
use super::rerun;
use super::settings::Layers;
use super::timetable::Timetable;
use crate::project::record::Suite;
use crate::project::selection;
use crate::project::{cache, output};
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
            Work::Search { weight, .. } => weight,
            _ => 0.0,
        });
        let mut timetable = total_time.map(|time| Timetable::new(time, weights.sum()));
        for task in tasks {
            cancel::checkpoint();
            let mut report = self.perform(task, timetable.as_mut(), client)?;
            all.drop_known_findings(&mut report);
            client.tell(Event::Finished {
                report: &report,
                recipe: &task.settings.recipe,
                is_unchanged: matches!(task.work, Work::Unchanged(_)),
            });
            all.classes.push(report);
        }
        Ok(())
    }

    fn perform(
        &mut self,
        task: &Task,
        timetable: Option<&mut Timetable>,
        client: Client,
    ) -> Result<ClassReport> {
        let settings = &task.settings;
        let (file, rounds, weight) = match &task.work {
            Work::Search {
                file,
                rounds,
                weight,
            } => (file, *rounds, *weight),
            Work::Unchanged(report) => return Ok(ClassReport::clone(report)),
            Work::Refused(reason) => return Ok(ClassReport::failed(&task.class, reason)),
        };
        let loaded = self.warm.load(&self.workspace, [task.module])?;
        // The class may have been compiled again since it was planned.
        let class = match selection::load(&loaded.program, &task.class) {
            Ok(class) => class,
            Err(error) => return Ok(ClassReport::failed(&task.class, error)),
        };
        let mut recipe = settings.recipe.clone();
        // A class with a budget of its own has none from the total.
        let share = (recipe.total_time).and(timetable.as_ref().map(|it| it.next(weight)));
        (recipe.rounds, recipe.time) = (rounds.or(recipe.rounds), share.or(recipe.time));
        let wants_details = settings.output.reporting.wants_details();
        let (mut report, source) = loaded.make(class, &recipe, wants_details, client)?;
        if let Some(timetable) = timetable {
            timetable.finish(weight, share.unwrap_or(Duration::MAX), report.seconds);
        }
        let Some(source) = source else {
            return Ok(report);
        };
        let record = loaded.record(class, &recipe, report.rounds, &source);
        let suite = Suite { record, source };
        match output::write_suite(file, &suite, settings.output.force) {
            Ok(copy) => {
                let shown = report.file.insert(home::shown(file));
                if let Some(copy) = copy.as_deref().map(home::shown) {
                    client.tell(Event::Note(&format!("what {shown} held is kept in {copy}")));
                }
                rerun::remember(settings, file, &suite, &report);
            }
            Err(error) => {
                (report.status, report.reason) = (Status::Failed, Some(error.to_string()))
            }
        }
        Ok(report)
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
