//! Generates tests or explores paths for a part of a source.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use itertools::Itertools;
use lsp_types::MessageType;
use program::{ClassId, Program};

use super::compiled;
use super::documents::File;
use super::progress::Progress;
use super::project::Project;
use super::source::{Member, Source, outermost};
use super::wire::{self, Answer, Refusal};
use crate::explain::{self, Request};
use crate::project::build::BuildError;
use crate::project::output::write_atomically;
use crate::project::selection::{SelectionError, java_name};
use crate::report::files::{PAGE, Reporting};
use crate::session::{Client, Error, Event, Session};

use super::job::{Generated, Job, Outcome, Work};

const PATHS_BUDGET: Duration = Duration::from_secs(10);
const GLANCE_BUDGET: Duration = Duration::from_millis(500);

/// A job under way, with its project open.
pub struct Run<'a> {
    pub job: &'a Job,
    pub project: Project,
    pub session: &'a mut Session,
    pub source: Source,
    pub client: Client<'a>,
    /// For what it writes besides a suite.
    pub folder: PathBuf,
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        match error {
            Error::Cancelled(_) => Self::cancelled(),
            Error::Build(BuildError::Outdated(reason)) => Self::failed(format!(
                "the classes may be stale, since {reason}; Show paths runs the build"
            )),
            Error::Selection(SelectionError::NoSuchClass(class, _)) => Self::failed(format!(
                "{} is not among the project's compiled classes",
                java_name(&class)
            )),
            error => Self::failed(error),
        }
    }
}

impl Run<'_> {
    /// Where no build compiles the class, this also sees whether that is stale.
    fn inspect<T: Send>(
        &mut self,
        look: impl FnOnce(&Program, ClassId, &Source) -> T + Send,
    ) -> Answer<T> {
        let (Job { work, part, .. }, source, has_build) =
            (self.job, &self.source, self.project.has_build);
        let look = |program: &Program, classes: &[ClassId]| {
            if !has_build && compiled::is_older_than(program, classes[0], &part.file.path) {
                let name = part.file.name();
                // The file may only have been touched.
                if !matches!(work, Work::Generate | Work::Paths)
                    || !compiled::fits(program, source, outermost(&part.class))
                {
                    return Err(Refusal::failed(format!(
                        "the classes are stale; compile {name}, and run again"
                    )));
                }
                wire::tell(
                    MessageType::Warning,
                    &format!("the classes may be stale, since {name} is newer"),
                );
            }
            Ok(look(program, classes[0], source))
        };
        self.session
            .inspect(&self.project.settings()?, self.client, look)?
    }

    pub fn generate(mut self) -> Answer<Outcome> {
        let (Job { work, part, .. }, name) = (self.job, self.job.part.name());
        let is_whole = part.member.is_none() && part.class == outermost(&part.class);
        let (methods, first_line) = self.inspect(|program, class, source| {
            let members = part.methods_in(source, *work == Work::Cover)?;
            let chosen = members.iter().filter(|_| !is_whole);
            let methods = chosen
                .filter_map(|it| compiled::method_for(program, source, it))
                .collect_vec();
            if methods.is_empty() && !is_whole {
                return Err(Refusal::failed(format!(
                    "{name} has no compiled code; are the classes stale?"
                )));
            }
            Ok((
                compiled::ways_into(program, class, methods),
                members.first().map(|it| *it.lines.start()),
            ))
        })??;
        if methods.is_empty() && !is_whole {
            return Err(Refusal::failed(format!(
                "no method that a test can call leads to {name}"
            )));
        }
        self.project.set("method", &methods);
        // With it, the class's report has the details.
        self.project.set("report", [&self.folder]);
        if *work == Work::Cover {
            let (first, offset) = (first_line.zip(part.line))
                .ok_or_else(|| Refusal::invalid("the line lies in no method"))?;
            self.project.set(
                "cover",
                [format!(
                    "{}.java:{}",
                    outermost(&part.class),
                    first + offset + 1
                )],
            );
        }
        let suite = OnceLock::new();
        let on_event = &|event: Event| {
            (self.client.on_event)(event);
            if let Event::Finished {
                file: Some(file), ..
            } = event
            {
                _ = suite.set(file.to_owned());
            }
        };
        let mut report = match self.session.generate(
            &self.project.layers,
            Client {
                on_event,
                ..self.client
            },
        ) {
            // Only the formatter was stopped.
            Err(Error::Cancelled(Some(run))) if !run.report.classes.is_empty() => run.report,
            outcome => outcome?.report,
        };
        let class = report.classes[0].clone();
        let depth = self.source.compiled_name(&part.class).matches('/').count();
        let reporting = Reporting {
            folder: class.details.is_some().then(|| self.folder.clone()),
            sources: Vec::from_iter(part.file.path.ancestors().nth(depth + 1).map(Into::into)),
        };
        let page = reporting
            .write(&mut report)
            .inspect_err(|it| wire::log(MessageType::Error, &it.to_string()));
        Ok(Outcome::Suite(Box::new(Generated {
            suite: suite
                .get()
                .filter(|it| it.is_file())
                .and_then(|it| self.project.as_editor_names(it)),
            page: page
                .ok()
                .and(reporting.folder)
                .and_then(|it| File::at(it.join(PAGE))),
            report: class,
            source: self.source,
            methods,
        })))
    }

    pub fn explain(mut self, progress: &Progress) -> Answer<Outcome> {
        let Job { work, part, .. } = self.job;
        let end = Instant::now()
            + if *work == Work::Glance {
                GLANCE_BUDGET
            } else {
                PATHS_BUDGET
            };
        let summaries = self.inspect(|program, _, source| {
            let (members, mut summaries) =
                (part.methods_in(source, *work == Work::Glance)?, Vec::new());
            for (at, member) in members.iter().enumerate() {
                progress.report(
                    &format!("{at}/{} methods", members.len()),
                    at as f64 / members.len() as f64,
                );
                let share =
                    end.saturating_duration_since(Instant::now()) / (members.len() - at) as u32;
                let request = Request {
                    budget: Some(share.max(GLANCE_BUDGET)),
                    ..Request::default()
                };
                match explain::explain(
                    program,
                    compiled::method_for(program, source, member).as_slice(),
                    &request,
                ) {
                    Ok(found) => summaries.extend(
                        found
                            .summaries
                            .into_iter()
                            .map(|it| (Member::clone(member), it)),
                    ),
                    Err(error) if part.member.is_some() => return Err(Refusal::failed(error)),
                    Err(error) => wire::log(MessageType::Warning, &error.to_string()),
                }
            }
            Ok(summaries)
        })??;
        if summaries.is_empty() {
            return Err(Refusal::failed(format!(
                "{} has no method with compiled code",
                part.name()
            )));
        }
        let path = self.folder.join(format!("{}.paths.txt", part.class));
        let text = || crate::report::visible(&summaries.iter().map(|it| &it.1).join("\n"));
        let is_written = *work == Work::Paths && write_atomically(&path, text().as_bytes()).is_ok();
        Ok(Outcome::Paths {
            summaries,
            file: File::at(path).filter(|_| is_written),
        })
    }
}
