//! Works out what `generate` has to do, and refuses bad input before any search starts.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use host::home;
use indexmap::IndexMap;
use itertools::Itertools;
use program::{ClassId, Program};
use rustc_hash::FxHashSet;
use solver::cancel;

use super::client::Client;
use super::error::{Error, Result};
use super::events::Event;
use super::loaded::{Loaded, Warm};
use super::pipeline::{Depth, Effort};
use super::settings::{Layers, Recipe, Settings};
use super::stored::{self, Stored};
use super::workspace::Workspace;
use super::{recipes, rerun};
use crate::junit::Style;
use crate::project::output;
use crate::project::selection::{self, Choice, Chosen, java_name};
use crate::project::suite_file::SuiteFile;
use crate::report::ClassReport;

pub struct Task {
    pub module: usize,
    /// The internal name.
    pub class: String,
    pub settings: Arc<Settled>,
    pub work: Work,
}

pub struct Settled {
    /// As the user gave them.
    pub asked: Settings,
    pub habits: Style,
    /// That of a new suite.
    pub recipe: Recipe,
}

pub enum Work {
    Refused(String),
    Unchanged(PathBuf, Box<ClassReport>),
    Revise {
        file: PathBuf,
        /// Its claim on `--total-budget`.
        weight: f64,
    },
    /// The class of this suite is gone.
    Retire(PathBuf),
}

impl Work {
    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::Unchanged(file, _) | Self::Revise { file, .. } | Self::Retire(file) => Some(file),
            Self::Refused(_) => None,
        }
    }
}

impl Settled {
    pub fn depth(&self) -> Depth {
        let Settings { output, recipe, .. } = &self.asked;
        match () {
            () if output.reporting.wants_details() => Depth::Details,
            () if output.fail_on_findings || recipe.is_measuring() => Depth::Findings,
            () if output.json || !recipe.criteria.is_empty() => Depth::Mutants,
            () => Depth::Coverage,
        }
    }

    /// The flags for an update, those of the suite, and how much is to be searched.
    pub fn for_suite(
        &self,
        program: &Program,
        (file, suite): (&Path, &SuiteFile),
    ) -> Result<(Recipe, Recipe, Effort), String> {
        let unusable = |error| {
            format!(
                "the header of {} cannot be used: {error}; pass --force",
                home::shown(file)
            )
        };
        let then = Recipe::from_header(&suite.record.flags).map_err(unusable)?;
        let settled = recipes::for_suite(
            &self.asked.recipe,
            self.habits,
            program,
            (&suite.record, &then),
        );
        let (recipe, effort) = settled.map_err(|it| it.to_string())?;
        Ok((recipe, then, effort))
    }
}

/// The names that each section of the configuration holds for.
type Sections = Vec<FxHashSet<String>>;

/// The tasks come module by module.
pub fn plan(
    workspace: &Workspace,
    warm: &mut Warm,
    layers: &Layers,
    client: Client,
) -> Result<Vec<Task>> {
    let Settings { choice, output, .. } = layers.settings()?;
    let mut chosen = workspace.choose(&choice)?;
    let is_in_share = choice.share(selection::names(&chosen), &workspace.inventories())?;
    chosen.sort_by_key(|it| it.module);
    let sections = sections(layers, workspace, client);
    let mut declared: IndexMap<Vec<String>, Vec<String>> = IndexMap::new();
    let mut tasks = Vec::new();
    for chosen in chosen.chunk_by(|a, b| a.module == b.module) {
        let module = chosen[0].module;
        let loaded = warm.load(workspace, [module])?;
        let out = (output.out.as_ref()).unwrap_or(&workspace.modules[module].tests);
        output::check_folder(out)?;
        let mut classes = Vec::new();
        let settings = settings_of(chosen, layers, &sections, workspace, &loaded.program)?;
        // Classes of other shards are checked too, so that all shards take or refuse the same flags.
        for (chosen, settings) in chosen.iter().zip(settings) {
            cancel::checkpoint();
            let class = match selection::load(&loaded.program, &chosen.name) {
                Err(error) if chosen.is_named => return Err(error.into()),
                class => class,
            };
            if let Ok(class) = class {
                let names = declared.entry(settings.recipe.methods.clone()).or_default();
                names.extend(selection::method_names(&loaded.program, class));
                classes.push((class, settings.clone()));
            }
            if is_in_share(&chosen.name) {
                let work = match class {
                    Ok(class) => work(loaded, class, &settings, out, client),
                    Err(error) => Work::Refused(error.to_string()),
                };
                tasks.push(Task {
                    module,
                    class: chosen.name.clone(),
                    settings,
                    work,
                });
            }
        }
        check_recipes(loaded, &classes)?;
    }
    for (wanted, declared) in &declared {
        selection::check_methods(wanted, declared)?;
    }
    let asked = layers.settings()?;
    let is_orphan =
        |it: &Stored| it.is_class_gone && choice.covers(&it.class) && is_in_share(&it.class);
    let stored = stored::suites(output.out.as_deref(), workspace)
        .into_iter()
        .flatten();
    tasks.extend(
        stored
            .filter(|it| asked.recipe.methods.is_empty() && is_orphan(it))
            .map(|it| Task {
                module: it.module,
                class: it.class,
                settings: Arc::new(Settled {
                    asked: asked.clone(),
                    habits: Style::default(),
                    recipe: Recipe::default(),
                }),
                work: Work::Retire(it.file),
            }),
    );
    Ok(tasks)
}

fn sections(Layers { config, .. }: &Layers, workspace: &Workspace, client: Client) -> Sections {
    let names = config.sections.iter().map(|section| {
        let choice = Choice {
            classes: vec![section.classes.clone()],
            ..Choice::default()
        };
        // The file may speak of other modules, or of a class that is gone: no reason to stop.
        let chosen = choice.among(&workspace.inventories()).inspect_err(|error| {
            let warning = format!("{}: {error}", config.path.display());
            client.tell(Event::Warning(&warning));
        });
        chosen.into_iter().flatten().map(|it| it.name).collect()
    });
    names.collect()
}

/// One for each class of a module. Classes with the same sections share theirs.
fn settings_of(
    chosen: &[Chosen],
    layers: &Layers,
    sections: &Sections,
    workspace: &Workspace,
    program: &Program,
) -> Result<Vec<Arc<Settled>>> {
    let mut known: IndexMap<(usize, Vec<usize>), Arc<Settled>> = IndexMap::new();
    let of_class = |chosen: &Chosen| {
        let holding = Vec::from_iter(sections.iter().positions(|it| it.contains(&chosen.name)));
        let key = (chosen.module, holding);
        if !known.contains_key(&key) {
            let fail = |cause| Error::Section {
                config: layers.config.path.clone(),
                class: java_name(&chosen.name),
                cause,
            };
            let asked = layers.with(&key.1).settings().map_err(fail)?;
            let habits = workspace.modules[chosen.module].habits();
            let recipe = recipes::for_new_suite(&asked.recipe, habits, program)?;
            known.insert(
                key.clone(),
                Arc::new(Settled {
                    asked,
                    habits,
                    recipe,
                }),
            );
        }
        Ok(known[&key].clone())
    };
    chosen.iter().map(of_class).collect()
}

/// A flag for many classes need only fit one of them, so those that share it are checked together.
fn check_recipes(loaded: &mut Loaded, classes: &[(ClassId, Arc<Settled>)]) -> Result<()> {
    let mut groups: IndexMap<String, (&Recipe, Vec<ClassId>)> = IndexMap::new();
    for (class, settings) in classes {
        let recipe = &settings.recipe;
        let key = format!("{:?}", (&recipe.guidance, &recipe.setups, &recipe.methods));
        let group = groups.entry(key).or_insert((recipe, Vec::new()));
        group.1.push(*class);
    }
    (groups.values()).try_for_each(|(recipe, classes)| loaded.check(recipe, classes))
}

fn work(
    loaded: &mut Loaded,
    class: ClassId,
    settings: &Settled,
    out: &Path,
    client: Client,
) -> Work {
    let file = output::suite_path(out, &loaded.program, class);
    if let Err(error) = client.may_write(&file) {
        return Work::Refused(error.to_string());
    }
    // This run may find nothing to write.
    output::remove_drafts(&file);
    let mut weight = weight(&loaded.program, class);
    match output::suite_at(&file, &loaded.program.class(class).java_name()) {
        _ if settings.asked.output.force => {}
        Err(error) => return Work::Refused(error.to_string()),
        Ok(None) => {}
        Ok(Some(suite)) => {
            let (recipe, _, effort) = match settings.for_suite(&loaded.program, (&file, &suite)) {
                Ok(settled) => settled,
                Err(reason) => return Work::Refused(reason),
            };
            if let Some(report) =
                rerun::earlier(loaded, class, &recipe, (&file, &suite), settings.depth())
            {
                return Work::Unchanged(file, Box::new(report));
            }
            if effort == Effort::Changes {
                weight = 0.0;
            }
        }
    }
    Work::Revise { file, weight }
}

/// Grows with the code, but more slowly, so that one huge class does not starve the rest.
fn weight(program: &Program, class: ClassId) -> f64 {
    let nest = program.nest(class);
    let sizes = (program.methods_in(&nest)).map(|it| program.insns(it.id).len());
    (1.0 + sizes.sum::<usize>() as f64).sqrt()
}
