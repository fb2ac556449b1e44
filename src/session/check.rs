//! Generates each suite again as its header says, and compares.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use similar::TextDiff;

use super::Session;
use super::client::Client;
use super::error::{Error, Result};
use super::events::{Event, Outdated};
use super::settings::{Recipe, Settings};
use super::workspace::Workspace;
use crate::project::record::{Contents, Suite};
use crate::project::selection::{self, java_name};
use crate::project::{output, walk};

#[derive(Default)]
pub struct Tally {
    pub checked: usize,
    pub outdated: usize,
}

struct Stored {
    file: PathBuf,
    /// The internal name of its class.
    class: String,
    suite: Suite,
    is_edited: bool,
    /// `None` if its class is gone.
    module: Option<usize>,
}

impl Session {
    pub fn check(&mut self, settings: &Settings, client: Client) -> Result<Tally> {
        let Settings { choice, output, .. } = settings;
        client.serve(self.jobs, || {
            let is_in_share = choice.share()?;
            let mut suites = stored_suites(output.out.as_deref(), &self.workspace)?;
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

            let mut tally = Tally::default();
            let mut count = |class: &str, outdated: Option<&Outdated>| {
                tally.checked += 1;
                tally.outdated += usize::from(outdated.is_some());
                client.tell(Event::Checked { class, outdated });
            };
            for missing in chosen.iter().filter(|it| is_in_share(&it.name)) {
                count(&java_name(&missing.name), Some(&Outdated::NoSuite));
            }
            for stored in suites.iter().filter(|it| is_in_share(&it.class)) {
                let outdated = self.compare(stored, client)?;
                count(&stored.suite.record.class, outdated.as_ref());
            }
            Ok(tally)
        })
    }

    /// Only the Java code counts. The record serves to say why that differs.
    fn compare(&mut self, stored: &Stored, client: Client) -> Result<Option<Outdated>> {
        let (Suite { record, source }, file) = (&stored.suite, &stored.file);
        let Some(module) = stored.module else {
            return Ok(Some(Outdated::ClassGone(file.clone())));
        };
        let loaded = self.warm.load(&self.workspace, [module])?;
        let class = selection::load(&loaded.program, &stored.class);
        let (class, mut recipe) = match (class, Recipe::from_header(&record.flags)) {
            (Ok(class), Ok(recipe)) => (class, recipe),
            (Err(error), _) => return Ok(Some(Outdated::Class(error))),
            (_, Err(error)) => return Ok(Some(Outdated::Header(file.clone(), error))),
        };
        recipe.rounds = Some(record.rounds);
        let (report, fresh) = loaded.make(class, &recipe, false, client)?;
        if fresh.as_ref() == Some(source) {
            return Ok(None);
        }
        // The hash of the dependencies follows the suite's text, so an edit alone can change it.
        let text = (fresh.as_ref().filter(|_| stored.is_edited)).unwrap_or(source);
        let mut causes = record.changes_to(&loaded.record(class, &recipe, record.rounds, text));
        if stored.is_edited {
            causes.insert(0, "the suite was edited".into());
        }
        if causes.is_empty() {
            let cause = "something outside its record changed, such as a resource or a subclass";
            causes.push(cause.into());
        }
        let Some(fresh) = fresh else {
            let reason = report.reason.unwrap_or_default();
            return Ok(Some(Outdated::Fails { causes, reason }));
        };
        // With the header on both sides, the lines have their numbers in the file.
        let (then, file) = (stored.suite.to_text(), file.display());
        let now = then[..then.len() - source.len()].to_string() + &fresh;
        let diff = (TextDiff::from_lines(&then, &now).unified_diff())
            .header(&file.to_string(), &format!("{file} (regenerated)"))
            .to_string();
        Ok(Some(Outdated::Differs { causes, diff }))
    }
}

fn stored_suites(out: Option<&Path>, workspace: &Workspace) -> Result<Vec<Stored>> {
    let folders = (workspace.modules.iter()).map(|module| out.unwrap_or(&module.tests));
    let inventories = workspace.inventories();
    let mut suites = Vec::new();
    let is_source = |file: &PathBuf| file.extension().is_some_and(|it| it == "java");
    for folder in folders.collect::<BTreeSet<_>>() {
        for file in walk(folder, &|_| true).into_iter().filter(is_source) {
            let (suite, is_edited) = match output::read(&file)? {
                None | Some(Contents::Foreign) => continue,
                Some(Contents::Unreadable(why)) => return Err(Error::UnreadableSuite(file, why)),
                Some(Contents::Edited(suite)) => (suite, true),
                Some(Contents::Intact(suite)) => (suite, false),
            };
            let class = suite.record.class.replace('.', "/");
            let holders = (inventories.iter()).positions(|it| selection::holds(it, &class));
            let module = holders.min_by_key(|&at| workspace.modules[at].tests != folder);
            suites.push(Stored {
                file,
                class,
                suite,
                is_edited,
                module,
            });
        }
    }
    Ok(suites)
}
