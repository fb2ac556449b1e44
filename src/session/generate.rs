//! Writes a suite for each chosen class.

use std::sync::Mutex;
use std::time::Duration;

use itertools::Itertools;

use super::client::Client;
use super::draft::{Draft, Drafter};
use super::error::{Error, Result};
use super::events::{Event, Run};
use super::loaded::Loaded;
use super::plan::{self, Task, Work};
use super::settings::{Layers, Recipe};
use super::timetable::Timetable;
use super::{Session, formatting, lanes};
use crate::project::cache;
use crate::report::files::Reporting;
use crate::report::{Report, Status};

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
        let timetable = total_time.map(|time| Mutex::new(Timetable::new(time, weights.sum())));
        for tasks in tasks.chunk_by(|a, b| a.module == b.module) {
            let drafter = Drafter {
                workspace: &self.workspace,
                layouts: &self.layouts,
                timetable: timetable.as_ref(),
                lanes: lanes_for(tasks),
            };
            let lanes = self
                .warm
                .lanes(&self.workspace, tasks[0].module, drafter.lanes)?;
            let finish = |loaded: &Loaded, task: &Task, draft: Draft| {
                let (mut report, is_written) = draft.carry_out(loaded, task, client);
                all.drop_known_findings(&mut report);
                client.tell(Event::Finished {
                    report: &report,
                    file: task.work.file(),
                    recipe: &task.settings.recipe,
                    is_unchanged: report.status == Status::Written && !is_written,
                });
                all.classes.push(report);
            };
            let draft = |loaded: &mut Loaded, task: &Task, client: Client| {
                drafter.draft(loaded, task, client)
            };
            lanes::in_order(lanes, (tasks, client), draft, finish)?;
        }
        Ok(())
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

/// A search that is measured has the cores to itself, and the project's own tests serve one class at a time.
fn lanes_for(tasks: &[Task]) -> usize {
    let wants_all = |it: &Recipe| it.exhaustive || it.is_measuring() || it.only_gaps;
    match tasks.iter().any(|it| wants_all(&it.settings.recipe)) {
        true => 1,
        false => lanes::count(
            tasks
                .iter()
                .filter(|it| matches!(it.work, Work::Revise { .. }))
                .count(),
        ),
    }
}
