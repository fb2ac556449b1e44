//! Does one job after another on the session, away from the thread that answers the editor.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use host::scratch::Scratch;
use itertools::Itertools;
use lsp_types::{ErrorCodes, MessageType};
use xxhash_rust::xxh3::xxh3_64;

use super::documents::{Documents, File};
use super::job::{Job, Outcome, Work};
use super::progress::Progress;
use super::project::Project;
use super::run::Run;
use super::source::{Source, outermost};
use super::target::Part;
use super::wire::{self, Answer, Refusal};
use crate::project::build::BuildError;
use crate::session::settings::Layer;
use crate::session::{Client, Lasting};

/// A file may be saved again and again while the build runs.
const MAX_BUILDS: usize = 3;

pub struct Worker<'a> {
    flags: Layer,
    documents: &'a Documents,
    session: Lasting,
    scratch: Option<Scratch>,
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
