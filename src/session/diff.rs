//! Opens the old version beside the session's own, and compares the classes that have changed.

use std::ffi::OsString;

use engine::catalog::Mockito;
use engine::diff::{Changes, NEW, OLD};
use itertools::Itertools;
use program::{ClassId, Counterparts, Method, Program};

use super::client::Client;
use super::comparing::{self, Job};
use super::error::{Error, Result};
use super::events::Event;
use super::loaded::Warm;
use super::settings::values::Mocks;
use super::settings::{Input, Recipe, Settings};
use super::workspace::Workspace;
use super::{Session, recipes};
use crate::diff::report::DiffReport;
use crate::junit::{self, Assertions};
use crate::project::checkout::Checkout;
use crate::project::output;
use crate::project::selection::{self, Chosen, java_name};

/// These differ between any two releases.
const PACKAGING: &str = "META-INF/MANIFEST.MF META-INF/maven/ META-INF/LICENSE META-INF/NOTICE";

/// Where the old version comes from.
pub enum Baseline {
    Revision(String),
    Classpath(Vec<OsString>),
}

impl Baseline {
    /// Refuses what cannot work, before any build starts.
    pub fn check(&self, input: &Input) -> Result<()> {
        match self {
            Self::Revision(_) if !input.classpath.is_empty() => Err(Error::RevisionWithClasspath),
            Self::Revision(revision) => Ok(Checkout::commit_of(revision).map(drop)?),
            Self::Classpath(_) => Ok(()),
        }
    }

    fn open(&self, input: &Input, client: Client) -> Result<(Workspace, Option<Checkout>)> {
        let (classpath, checkout) = match self {
            Self::Classpath(classpath) => (classpath.clone(), None),
            Self::Revision(revision) => (Vec::new(), Some(Checkout::of(revision)?)),
        };
        let input = Input {
            classpath,
            ..input.clone()
        };
        let Some(checkout) = checkout else {
            return Ok((Workspace::open(&input, client)?, None));
        };
        let reason = format!("{} is checked out apart", checkout.revision);
        let on_event = &|event: Event| match event {
            Event::Building { tool, .. } => client.tell(Event::Building {
                tool,
                reason: &reason,
            }),
            event => client.tell(event),
        };
        match Workspace::open_at(
            &input,
            Some(&checkout.build_root),
            Client { on_event, ..client },
        ) {
            Ok(workspace) => Ok((workspace, Some(checkout))),
            Err(Error::NoBuild) => Err(Error::OldBuild(
                checkout.revision,
                "it has no pom.xml or build.gradle there".into(),
            )),
            Err(Error::Build(cause)) => Err(Error::OldBuild(
                checkout.revision.clone(),
                checkout.hidden_in(&cause.cause()),
            )),
            Err(other) => Err(other),
        }
    }
}

impl Session {
    pub fn diff(
        &mut self,
        baseline: &Baseline,
        settings: &Settings,
        client: Client,
    ) -> Result<DiffReport> {
        let Settings {
            input,
            choice,
            output,
            ..
        } = settings;
        client.serve(self.jobs, || {
            let inventories = self.workspace.inventories();
            let mut chosen = choice.among(&inventories)?;
            let is_in_share = choice.share(selection::names(&chosen), &inventories)?;
            output
                .out
                .as_deref()
                .map(output::check_folder)
                .transpose()?;
            let (old, checkout) = baseline.open(input, client)?;
            let mut report = DiffReport {
                commit: checkout.as_ref().map(|it| it.commit.clone()),
                ..DiffReport::default()
            };
            let olds = old.inventories();
            let is_gone = |it: &String| {
                choice.covers(it) && is_in_share(it) && !inventories.iter().any(|new| has(new, it))
            };
            let known = |at: &usize| {
                checkout.as_ref().is_none_or(|it| it.is_whole_build)
                    || self
                        .workspace
                        .modules
                        .iter()
                        .any(|it| it.name == old.modules[*at].name)
            };
            let names = (0..olds.len())
                .filter(known)
                .flat_map(|it| olds[it].class_names());
            report.removed_classes = names
                .filter(|it| !it.contains('$') && is_gone(it))
                .map(|it| java_name(&it))
                .collect();

            let is_new = |class: &Chosen| !olds.iter().any(|it| has(it, &class.name));
            if checkout.is_none() && choice.changed.is_none() && chosen.iter().all(is_new) {
                return Err(Error::NothingOld);
            }
            chosen.retain(|it| is_in_share(&it.name));
            let mut groups = indexmap::IndexMap::<_, Vec<Chosen>>::new();
            for class in chosen {
                let name = &self.workspace.modules[class.module].name;
                let holders = olds.iter().positions(|it| has(it, &class.name));
                match holders.min_by_key(|&it| old.modules[it].name != *name) {
                    Some(module) => groups
                        .entry([module, class.module])
                        .or_default()
                        .push(class),
                    None => report.added_classes.push(java_name(&class.name)),
                }
            }
            let (mut warm, mut methods) = (Warm::new(input), Vec::new());
            for (modules, chosen) in groups {
                let loaded = [
                    warm.load(&old, [modules[OLD]])?,
                    self.warm.load(&self.workspace, [modules[NEW]])?,
                ];
                let habits = self.workspace.modules[modules[NEW]].habits();
                methods.extend(compare_all(
                    loaded,
                    &chosen,
                    (settings, habits),
                    client,
                    &mut report,
                )?);
            }
            selection::check_methods(&settings.recipe.methods, &methods)?;
            report.changed_resources = report.changed_resources.drain(..).unique().collect();
            Ok(report)
        })
    }
}

fn has(program: &Program, class: &str) -> bool {
    program
        .find_resource(&format!("{class}.class"))
        .next()
        .is_some()
}

/// Adds the classes of one module to the report, and returns the names of their methods.
fn compare_all(
    [old, new]: [&mut super::loaded::Loaded; 2],
    chosen: &[Chosen],
    (settings, habits): (&Settings, junit::Style),
    client: Client,
    report: &mut DiffReport,
) -> Result<Vec<String>> {
    let programs = [old.program.clone(), new.program.clone()];
    let there = Counterparts {
        from: &programs[OLD],
        to: &programs[NEW],
    };
    let files = there.differing_files();
    let is_told = |it: &&String| {
        !it.ends_with(".class")
            && !it.ends_with(".java")
            && !program::starts_with_any(PACKAGING, it)
    };
    report
        .changed_resources
        .extend(files.iter().filter(is_told).cloned());
    let mut classes: Vec<([ClassId; 2], bool)> = Vec::new();
    for Chosen { name, is_named, .. } in chosen {
        match (
            selection::load(there.from, name),
            selection::load(there.to, name),
        ) {
            (Ok(old), Ok(new)) => classes.push(([old, new], *is_named)),
            (Err(error), _) | (_, Err(error)) if *is_named => return Err(error.into()),
            (Err(error), _) | (_, Err(error)) if files.contains(&format!("{name}.class")) => {
                client.tell(Event::Warning(&error.to_string()))
            }
            _ => {}
        }
    }
    let recipe = recipe_for(&settings.recipe, habits, there)?;
    new.check(&recipe, &classes.iter().map(|it| it.0[NEW]).collect_vec())?;
    let setups = [old.setups(&recipe.setups)?, new.setups(&recipe.setups)?];
    let changes = Changes::new(there, &files, &classes.iter().map(|it| it.0).collect_vec());
    for &(class, is_named) in &classes {
        let name = there.to.class(class[NEW]).simple_name();
        let is_wanted = |it: &Method| {
            let is_named =
                |wanted: &String| *wanted == it.name || (it.is_constructor() && wanted == name);
            recipe.methods.is_empty() || recipe.methods.iter().any(is_named)
        };
        let change = changes.of_class(class, is_wanted);
        if !(is_named || change.is_touched()) {
            continue;
        }
        let job = Job {
            changes: &changes,
            change,
            recipe: &recipe,
            setups: &setups,
            client,
        };
        let (mut compared, suites) =
            comparing::compare(job, &mut [old.verifier()?, new.verifier()?])?;
        if let Some(out) = &settings.output.out {
            for suite in &suites {
                compared.files.push(output::write_numbered(
                    out,
                    (there.from, class[OLD]),
                    "Diff",
                    &suite.text,
                )?);
            }
        }
        client.tell(Event::Compared(&compared));
        report.classes.push(compared);
    }
    Ok(classes
        .iter()
        .flat_map(|it| selection::method_names(there.to, it.0[NEW]))
        .collect())
}

/// The tests have to run on both versions.
fn recipe_for(asked: &Recipe, habits: junit::Style, there: Counterparts) -> Result<Recipe> {
    let mut asked = Recipe {
        assertions: Some(Assertions::Framework),
        ..asked.clone()
    };
    if asked.mocks == Mocks::Auto
        && [there.from, there.to]
            .iter()
            .any(|it| Mockito::find(it).is_none())
    {
        asked.mocks = Mocks::None;
    }
    recipes::for_new_suite(&asked, habits, there.from)?;
    recipes::for_new_suite(&asked, habits, there.to)
}
