//! Works out what `generate` has to do, and refuses bad input before any search starts.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine::catalog::Mockito;
use indexmap::IndexMap;
use itertools::Itertools;
use program::{ClassId, Program};
use rustc_hash::FxHashSet;
use solver::cancel;

use super::client::Client;
use super::error::{Error, Result};
use super::events::Event;
use super::loaded::{Loaded, Warm};
use super::rerun::{self, Earlier};
use super::settings::values::Mocks;
use super::settings::{Layers, Recipe, Settings};
use super::workspace::Workspace;
use crate::junit::{Assertions, Framework, Style};
use crate::project::output;
use crate::project::selection::{self, Choice, Chosen, java_name};
use crate::report::ClassReport;

pub struct Task {
    pub module: usize,
    /// The internal name.
    pub class: String,
    pub settings: Arc<Settings>,
    pub work: Work,
}

pub enum Work {
    Refused(String),
    Unchanged(Box<ClassReport>),
    Search {
        file: PathBuf,
        /// The rounds of a suite that is up to date, but whose report lacks what is asked for.
        rounds: Option<u64>,
        /// Its claim on `--total-budget`.
        weight: f64,
    },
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
    let (is_in_share, mut chosen) = (choice.share()?, workspace.choose(&choice)?);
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
                    Ok(class) => work(loaded, class, &settings, out),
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
) -> Result<Vec<Arc<Settings>>> {
    let mut known: IndexMap<(usize, Vec<usize>), Arc<Settings>> = IndexMap::new();
    let of_class = |chosen: &Chosen| {
        let holding = Vec::from_iter(sections.iter().positions(|it| it.contains(&chosen.name)));
        let key = (chosen.module, holding);
        if !known.contains_key(&key) {
            let fail = |cause| Error::Section {
                config: layers.config.path.clone(),
                class: java_name(&chosen.name),
                cause,
            };
            let mut settings = layers.with(&key.1).settings().map_err(fail)?;
            settings
                .recipe
                .follow(workspace.modules[chosen.module].habits());
            require_libraries(settings.recipe.style(), program)?;
            settings.recipe.mocks = settle_mocks(&settings.recipe, program)?;
            known.insert(key.clone(), Arc::new(settings));
        }
        Ok(known[&key].clone())
    };
    chosen.iter().map(of_class).collect()
}

/// Suites are checked against the project's own TestNG and AssertJ, whose overloads differ by release.
fn require_libraries(style: Style, program: &Program) -> Result<()> {
    let has = |class, name: &str| {
        (program.load(class)).is_ok_and(|it| program.methods_of(it).any(|it| it.name == name))
    };
    if style.framework == Framework::Testng && !has("org/testng/Assert", "expectThrows") {
        return Err(Error::NoLibrary("--framework testng", "TestNG 6.10"));
    }
    if style.assertions == Assertions::Assertj
        && !has("org/assertj/core/api/Assertions", "assertThatCode")
    {
        return Err(Error::NoLibrary("--assertions assertj", "AssertJ 3.7"));
    }
    Ok(())
}

/// No search of all sequences could cover all that a mock may answer.
fn settle_mocks(recipe: &Recipe, program: &Program) -> Result<Mocks> {
    Ok(match (recipe.mocks, Mockito::find(program)) {
        (Mocks::Mockito, None) => return Err(Error::NoMockito),
        (Mocks::Auto | Mocks::Mockito, Some(_)) if !recipe.exhaustive => Mocks::Mockito,
        (Mocks::Auto, None) => Mocks::Auto,
        _ => Mocks::None,
    })
}

/// A flag for many classes need only fit one of them, so those that share it are checked together.
fn check_recipes(loaded: &mut Loaded, classes: &[(ClassId, Arc<Settings>)]) -> Result<()> {
    let mut groups: IndexMap<String, (&Recipe, Vec<ClassId>)> = IndexMap::new();
    for (class, settings) in classes {
        let recipe = &settings.recipe;
        let key = format!("{:?}", (&recipe.guidance, &recipe.setups, &recipe.methods));
        let group = groups.entry(key).or_insert((recipe, Vec::new()));
        group.1.push(*class);
    }
    (groups.values()).try_for_each(|(recipe, classes)| loaded.check(recipe, classes))
}

fn work(loaded: &mut Loaded, class: ClassId, settings: &Settings, out: &Path) -> Work {
    let file = output::suite_path(out, &loaded.program, class);
    // This run may find nothing to write.
    output::remove_drafts(&file);
    let earlier = match output::replaceable(&file, &loaded.program.class(class).java_name()) {
        _ if settings.output.force => None,
        Ok(suite) => suite.and_then(|it| rerun::earlier(loaded, class, settings, &file, &it)),
        Err(error) => return Work::Refused(error.to_string()),
    };
    let rounds = match earlier {
        Some(Earlier::Report(report)) => return Work::Unchanged(report),
        Some(Earlier::Rounds(rounds)) => Some(rounds),
        None => None,
    };
    Work::Search {
        file,
        rounds,
        weight: weight(&loaded.program, class),
    }
}

/// Grows with the code, but more slowly, so that one huge class does not starve the rest.
fn weight(program: &Program, class: ClassId) -> f64 {
    let nest = program.nest(class);
    let sizes = (program.methods_in(&nest)).map(|it| program.insns(it.id).len());
    (1.0 + sizes.sum::<usize>() as f64).sqrt()
}
