//! Works out what `generate` would do to each suite, and writes nothing.

use similar::TextDiff;

use super::Session;
use super::client::Client;
use super::error::{Error, Result};
use super::events::{Event, Outdated};
use super::loaded::Loaded;
use super::pipeline::{Depth, Effort};
use super::revision::{Change, Request, Revision};
use super::settings::{Recipe, Settings};
use super::stored::{self, Stored};
use super::{lanes, recipes, rerun};
use crate::junit::Style;
use crate::project::build::Module;
use crate::project::layout::Layouts;
use crate::project::output;
use crate::project::selection::{self, java_name};
use crate::project::suite_file::{Contents, SuiteFile};
use crate::report::changes::ChangeKind;
use crate::report::{ClassReport, Status};

#[derive(Default)]
pub struct Tally {
    pub checked: usize,
    pub outdated: usize,
}

impl Session {
    pub fn check(&mut self, settings: &Settings, client: Client) -> Result<Tally> {
        let Settings { choice, output, .. } = settings;
        client.serve(self.jobs, || {
            let suites = stored::suites(output.out.as_deref(), &self.workspace).into_iter();
            let suites: Result<Vec<_>, _> = suites.collect();
            let mut suites = suites.map_err(|(file, why)| Error::UnreadableSuite(file, why))?;
            let mut chosen = match choice.is_everything() {
                true => Vec::new(),
                false => choice.among(&self.workspace.inventories())?,
            };
            // A pattern also takes the suites of nested classes, and of classes that are gone.
            suites
                .retain(|it| choice.covers(&it.class) || chosen.iter().any(|c| c.name == it.class));
            chosen.retain(|it| it.is_named && !suites.iter().any(|suite| suite.class == it.name));
            if suites.is_empty() && chosen.is_empty() {
                return Err(Error::NothingToCheck);
            }
            suites.sort_by_key(|it| it.module);
            // The shards are those of `generate`, whichever suites are there.
            let inventories = self.workspace.inventories();
            let dealt = choice.shard.and_then(|_| choice.among(&inventories).ok());
            let is_in_share =
                choice.share(selection::names(&dealt.unwrap_or_default()), &inventories)?;

            let mut tally = Tally::default();
            let mut count = |class: &str, outdated: Option<&Outdated>| {
                tally.checked += 1;
                tally.outdated += usize::from(outdated.is_some());
                client.tell(Event::Checked { class, outdated });
            };
            for missing in chosen.iter().filter(|it| is_in_share(&it.name)) {
                count(&java_name(&missing.name), Some(&Outdated::NoSuite));
            }
            suites.retain(|it| is_in_share(&it.class));
            for suites in suites.chunk_by(|a, b| a.module == b.module) {
                let (at, count_of_lanes) = (suites[0].module, lanes::count(suites.len()));
                let module = &self.workspace.modules[at];
                let (lanes, habits) = (
                    self.warm.lanes(&self.workspace, at, count_of_lanes)?,
                    module.habits(),
                );
                let compare = |loaded: &mut Loaded, stored: &Stored, client: Client| {
                    loaded.compare(stored, (module, habits, &self.layouts), client)
                };
                lanes::in_order(lanes, (suites, client), compare, |_, stored, outdated| {
                    if outdated.is_some() {
                        rerun::forget(&stored.file);
                    }
                    count(&java_name(&stored.class), outdated.as_ref());
                })?;
            }
            Ok(tally)
        })
    }
}

impl Loaded {
    fn compare(
        &mut self,
        stored: &Stored,
        (module, habits, layouts): (&Module, Style, &Layouts),
        client: Client,
    ) -> Result<Option<Outdated>> {
        let file = &stored.file;
        let suite = match output::read(file)? {
            Some(Contents::Suite(suite)) => suite,
            Some(Contents::Unreadable(why)) => {
                return Err(Error::UnreadableSuite(file.clone(), why));
            }
            None | Some(Contents::Foreign) => return Ok(Some(Outdated::NoSuite)),
        };

        let (revision, effort) = if stored.is_class_gone {
            (
                self.retire(ClassReport::gone(&stored.class), &suite, module)?,
                Effort::Changes,
            )
        } else {
            let class = selection::load(&self.program, &stored.class);
            let (class, asked, then) = match (
                class,
                recipes::asked_by(&suite.record),
                Recipe::from_header(&suite.record.flags),
            ) {
                (Ok(class), Ok(asked), Ok(then)) => (class, asked, then),
                (Err(error), ..) => return Ok(Some(Outdated::Class(error))),
                (_, Err(error), _) | (.., Err(error)) => {
                    return Ok(Some(Outdated::Header(file.clone(), error)));
                }
            };
            let (mut recipe, effort) =
                recipes::for_suite(&asked, habits, &self.program, (&suite.record, &then))?;
            recipe.rounds = Some(suite.record.rounds);
            let request = Request {
                file,
                module,
                layouts,
                recipe,
                suite: Some((&suite, then, effort)),
                depth: Depth::Coverage,
            };
            (self.revise(class, request, client)?, effort)
        };
        for broken in
            (revision.report.changes.iter()).filter(|it| it.kind == ChangeKind::YoursIsBroken)
        {
            client.tell(Event::Warning(&format!(
                "{}: {}",
                file.display(),
                broken.line()
            )));
        }
        Ok(outdated(stored, &suite, revision, effort))
    }
}

fn outdated(
    stored: &Stored,
    suite: &SuiteFile,
    revision: Revision,
    effort: Effort,
) -> Option<Outdated> {
    let Revision {
        mut report,
        change,
        has_new_code,
    } = revision;
    let reason = report.reason.unwrap_or_default();
    let new = match change {
        Change::None if report.status == Status::Failed => return Some(Outdated::Fails(reason)),
        Change::None => return None,
        Change::Remove => return Some(Outdated::Spare(reason, stored.file.clone())),
        Change::Write(new) => new,
    };
    report
        .changes
        .retain(|it| it.kind != ChangeKind::YoursIsBroken);
    let cause = match () {
        () if stored.is_class_gone => "the class is gone",
        () if effort != Effort::Changes => "the libraries of the tests changed",
        () if has_new_code => "the class changed",
        () => "a class that it depends on changed, or a resource, or your part of the suite",
    };
    let (file, [then, now]) = (
        stored.file.display(),
        [suite, &new].map(|it| String::from_utf8_lossy(&it.bytes)),
    );
    let diff = (TextDiff::from_lines(&then, &now).unified_diff())
        .header(&file.to_string(), &format!("{file} (updated)"))
        .to_string();
    Some(Outdated::Differs {
        cause,
        changes: report.changes,
        diff,
    })
}
