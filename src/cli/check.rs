//! The command `check`: generates each suite again as its header says, and compares.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use similar::TextDiff;

use super::arguments::Input;
use super::flags::Flags;
use super::recipe::Recipe;
use super::workspace::{Fallible, Workspace};
use super::{OUT_OF_DATE, Outcome, note, print};
use crate::project::fingerprint::Fingerprints;
use crate::project::record::{Contents, Suite};
use crate::project::selection::{self, java_name};
use crate::project::{output, walk};
use crate::session::pipeline::Budget;
use crate::verify::Verifier;

#[derive(Args)]
#[command(mut_arg("methods", |flag| flag.hide(true)))]
pub struct Check {
    #[command(flatten)]
    pub input: Input,
    /// The root of the test sources [default: as the build says, else src/test/java]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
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

pub fn run(arguments: &Check) -> Outcome {
    let input = &arguments.input;
    if !input.methods.is_empty() {
        return Err("check takes no --method: each suite records its own".into());
    }
    let (share, workspace) = (input.share()?, Workspace::open(input)?);
    let mut suites = stored_suites(arguments.out.as_deref(), &workspace)?;
    let choice = input.choice();
    let mut chosen = match choice.is_everything() {
        true => Vec::new(),
        false => choice.among(&workspace.inventories())?,
    };
    // A pattern also takes the suites of nested classes, and of classes that are gone.
    suites.retain(|it| choice.covers(&it.class) || chosen.iter().any(|c| c.name == it.class));
    chosen.retain(|it| it.is_named && !suites.iter().any(|suite| suite.class == it.name));
    if suites.is_empty() && chosen.is_empty() {
        return Err("there is no generated suite to check; is --out right?".into());
    }
    suites.retain(|it| share.holds(&it.class));
    chosen.retain(|it| share.holds(&it.name));
    suites.sort_by_key(|it| it.module);

    for missing in &chosen {
        let class = java_name(&missing.name);
        print(&format!("{class}: out of date: it has no suite"));
    }
    let mut outdated = chosen.len();
    for suites in suites.chunk_by(|a, b| a.module == b.module) {
        outdated += check_module(&workspace, suites)?;
    }
    if outdated == 0 {
        return Ok(ExitCode::SUCCESS);
    }
    let total = suites.len() + chosen.len();
    note(&format!(
        "{outdated} of {total} out of date; `suitesmith generate` writes suites anew"
    ));
    Ok(OUT_OF_DATE.into())
}

fn stored_suites(out: Option<&Path>, workspace: &Workspace) -> Fallible<Vec<Stored>> {
    let folders = (workspace.modules.iter()).map(|module| out.unwrap_or(&module.tests));
    let inventories = workspace.inventories();
    let mut suites = Vec::new();
    for folder in folders.collect::<BTreeSet<_>>() {
        let mut files = walk(folder, &|_| true);
        files.retain(|file| file.extension().is_some_and(|it| it == "java"));
        for file in files {
            let (suite, is_edited) = match output::read(&file)? {
                None | Some(Contents::Foreign) => continue,
                Some(Contents::Unreadable(why)) => Err(format!("{} {why}", file.display()))?,
                Some(Contents::Edited(suite)) => (suite, true),
                Some(Contents::Intact(suite)) => (suite, false),
            };
            let class = suite.record.class.replace('.', "/");
            let holders =
                (0..inventories.len()).filter(|&at| selection::holds(inventories[at], &class));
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

/// Returns how many are out of date.
fn check_module(workspace: &Workspace, suites: &[Stored]) -> Fallible<usize> {
    let Some(module) = suites[0].module else {
        for Stored { suite, file, .. } in suites {
            let (class, file) = (&suite.record.class, file.display());
            print(&format!(
                "{class}: out of date: the class is gone; delete {file}"
            ));
        }
        return Ok(suites.len());
    };
    let program = workspace.program([module])?;
    let mut fingerprints = Fingerprints::new(&program);
    let mut verifier = Workspace::verifier(&program)?;
    let mut outdated = 0;
    for stored in suites {
        let class = &stored.suite.record.class;
        match compare(stored, &mut fingerprints, &mut verifier) {
            Ok(()) => print(&format!("{class}: up to date")),
            Err(difference) => {
                outdated += 1;
                print(&format!("{class}: out of date: {}", difference.trim_end()));
            }
        }
    }
    Ok(outdated)
}

/// Only the Java code counts. The record serves to say why that differs.
fn compare(
    stored: &Stored,
    fingerprints: &mut Fingerprints,
    verifier: &mut Verifier,
) -> Result<(), String> {
    let (Suite { record, source }, file) = (&stored.suite, stored.file.display());
    let class = selection::load(fingerprints.program, &stored.class)?;
    let recipe = Flags::from_record(&record.flags)
        .and_then(|flags| Recipe::new(&flags))
        .map_err(|error| format!("the header of {file} cannot be used: {error}"))?;
    let rounds = Some(Budget::Rounds(record.rounds));
    let (report, fresh) = recipe.make(fingerprints, class, rounds, verifier);
    if fresh.as_ref().is_some_and(|fresh| fresh.source == *source) {
        return Ok(());
    }
    // The hash of the dependencies follows the suite's text, so an edit alone can change it.
    let text = fresh
        .as_ref()
        .filter(|_| stored.is_edited)
        .map_or(source, |it| &it.source);
    let mut causes = record.changes_to(&recipe.record(fingerprints, class, record.rounds, text));
    if stored.is_edited {
        causes.insert(0, "the suite was edited".into());
    }
    if causes.is_empty() {
        causes
            .push("something outside its record changed, such as a resource or a subclass".into());
    }
    let detail = match fresh {
        Some(fresh) => {
            // With the header on both sides, the lines have their numbers in the file.
            let then = stored.suite.to_text();
            let now = then[..then.len() - source.len()].to_string() + &fresh.source;
            (TextDiff::from_lines(&then, &now).unified_diff())
                .header(&file.to_string(), &format!("{file} (regenerated)"))
                .to_string()
        }
        None => format!(
            "  it gets no suite now: {}",
            report.reason.unwrap_or_default()
        ),
    };
    Err(format!("{}\n{detail}", causes.join("; ")))
}
