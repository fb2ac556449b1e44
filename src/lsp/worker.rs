//! Does one job after another on the session, away from the thread that answers the editor.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use host::scratch::Scratch;
use itertools::Itertools;
use lsp_types::{ErrorCodes, MessageType, ProgressToken};
use program::{ClassId, Program};
use xxhash_rust::xxh3::xxh3_64;

use super::compiled;
use super::documents::{Documents, File};
use super::progress::Progress;
use super::project::Project;
use super::source::{Member, Source, outermost};
use super::target::Part;
use super::wire::{self, Answer, Refusal};
use crate::explain::summary::Summary;
use crate::explain::{self, Request};
use crate::project::build::BuildError;
use crate::project::output::write_atomically;
use crate::project::selection::{SelectionError, java_name};
use crate::report::ClassReport;
use crate::report::files::{PAGE, Reporting};
use crate::session::settings::Layer;
use crate::session::{Cancel, Client, Error, Event, Lasting, Session};

const PATHS_BUDGET: Duration = Duration::from_secs(10);
const GLANCE_BUDGET: Duration = Duration::from_millis(500);
/// A file may be saved again and again while the build runs.
const MAX_BUILDS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Work {
    Generate,
    Cover,
    Paths,
    /// The paths of a method that the user only looks at. It runs no build, and sends no message.
    Glance,
}

#[derive(Clone)]
pub struct Job {
    pub work: Work,
    pub part: Part,
    pub cancel: Cancel,
    pub token: Option<ProgressToken>,
}

pub enum Outcome {
    Suite(Box<Generated>),
    Paths {
        summaries: Vec<(Member, Summary)>,
        /// One that has them as text.
        file: Option<File>,
    },
}

pub struct Generated {
    /// What the class was compiled from.
    pub source: Source,
    pub report: ClassReport,
    /// Those that were chosen, unless that is all.
    pub methods: Vec<String>,
    pub suite: Option<File>,
    pub page: Option<File>,
}

pub struct Worker<'a> {
    flags: Layer,
    documents: &'a Documents,
    session: Lasting,
    scratch: Option<Scratch>,
}

/// A job under way, with its project open.
struct Run<'a> {
    job: &'a Job,
    project: Project,
    session: &'a mut Session,
    source: Source,
    client: Client<'a>,
    /// For what it writes besides a suite.
    folder: PathBuf,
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

impl<'a> Worker<'a> {
    pub fn new(flags: Layer, documents: &'a Documents) -> Self {
        Self {
            flags,
            documents,
            session: Lasting::default(),
            scratch: None,
        }
    }

    pub fn run(&mut self, job: &Job) -> Answer<Outcome> {
        catch_unwind(AssertUnwindSafe(|| self.run_to_end(job))).unwrap_or_else(|_| {
            self.session = Lasting::default();
            Err(Refusal::new(
                ErrorCodes::InternalError,
                "internal error; please report the server's log",
            ))
        })
    }

    fn run_to_end(&mut self, job: &Job) -> Answer<Outcome> {
        let (Job { work, part, .. }, documents) = (job, self.documents);
        let title = match work {
            Work::Generate | Work::Cover => "Tests for",
            Work::Paths | Work::Glance => "Paths of",
        };
        let progress = Progress::begin(job.token.clone(), format!("{title} {}", part.name()));
        let is_asked = *work != Work::Glance;
        let client = Client {
            cancel: &job.cancel,
            on_event: &|event| _ = is_asked.then(|| progress.show(event)),
            has_unsaved_edits: &|it| documents.is_unsaved(it),
        };
        let mut project = Project::around(&part.file, &self.flags)?;
        // The session takes relative paths from there, and no other thread uses any.
        std::env::set_current_dir(&project.folder).map_err(Refusal::failed)?;
        if is_asked {
            warn_of_unsaved(documents, &project.folder);
        }
        let (folder, input) = (self.folder_for(part)?, project.settings()?.input);
        let place = (&input, part.file.key.parent().unwrap_or(&project.folder));
        let mut text = documents.saved(&part.file)?;
        let mut session = self.session.current(place, is_asked, client)?;
        for _ in 1..MAX_BUILDS {
            let now = documents.saved(&part.file)?;
            if std::mem::replace(&mut text, now) == text {
                break;
            }
            session = self.session.current(place, is_asked, client)?;
        }
        let source = Source::of(&text);
        project.set("class", [source.compiled_name(outermost(&part.class))]);
        let run = Run {
            job,
            project,
            session,
            source,
            client,
            folder,
        };
        match work {
            Work::Generate | Work::Cover => run.generate(),
            Work::Paths | Work::Glance => run.explain(&progress),
        }
    }

    fn folder_for(&mut self, part: &Part) -> Answer<PathBuf> {
        let scratch = match &mut self.scratch {
            Some(scratch) => scratch,
            none => {
                none.insert(Scratch::new().map_err(|it| Refusal::failed(BuildError::Scratch(it)))?)
            }
        };
        let class = format!("{:?} {}", part.file.key, outermost(&part.class));
        Ok(scratch
            .path()
            .join(format!("{:x}", xxh3_64(class.as_bytes()))))
    }
}

fn warn_of_unsaved(documents: &Documents, folder: &Path) {
    let mut sources = documents.unsaved(folder);
    sources.retain(|it| it.is_under_test(&documents.current(it)));
    if !sources.is_empty() {
        let names = sources.iter().map(File::name).join(", ");
        wire::tell(
            MessageType::Warning,
            &format!("this run does not see the unsaved changes in {names}"),
        );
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

    fn generate(mut self) -> Answer<Outcome> {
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

    fn explain(mut self, progress: &Progress) -> Answer<Outcome> {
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
