//! Works out what `generate` has to do, and refuses bad input before any search starts.

use std::path::PathBuf;
use std::rc::Rc;

use clap::ValueEnum;
use indexmap::IndexMap;
use program::{ClassId, Program};
use rustc_hash::FxHashSet;

use super::arguments::Generate;
use super::flags::Flags;
use super::invocation::Layers;
use super::note;
use super::recipe::Recipe;
use super::rerun::{self, Earlier};
use super::workspace::{Fallible, Workspace};
use crate::project::fingerprint::Fingerprints;
use crate::project::output;
use crate::project::selection::{self, Choice, Chosen, java_name};
use crate::report::ClassReport;

pub struct Task {
    pub module: usize,
    /// The internal name.
    pub class: String,
    pub recipe: Rc<Recipe>,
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
pub fn plan(arguments: &Generate, layers: &Layers, workspace: &Workspace) -> Fallible<Vec<Task>> {
    let share = arguments.input.share()?;
    let mut chosen = workspace.choose(&arguments.input)?;
    chosen.sort_by_key(|it| it.module);
    let sections = sections(layers, workspace);
    let mut declared: IndexMap<Vec<String>, Vec<String>> = IndexMap::new();
    let mut tasks = Vec::new();
    for chosen in chosen.chunk_by(|a, b| a.module == b.module) {
        let module = chosen[0].module;
        let program = workspace.program([module])?;
        let mut fingerprints = Fingerprints::new(&program);
        let out = arguments.out.as_ref();
        let out = out.unwrap_or(&workspace.modules[module].tests);
        output::check_folder(out)?;
        let recipes = recipes(chosen, layers, &sections, workspace)?;
        let mut loaded = Vec::new();
        // Classes of other shards are checked too, so that all shards take or refuse the same flags.
        for (chosen, recipe) in chosen.iter().zip(recipes) {
            let class = match selection::load(&program, &chosen.name) {
                Err(error) if chosen.is_named => return Err(error.into()),
                class => class,
            };
            if let Ok(class) = class {
                let names = declared.entry(recipe.arguments.input.methods.clone());
                names
                    .or_default()
                    .extend(selection::method_names(&program, class));
                loaded.push((class, recipe.clone()));
            }
            if share.holds(&chosen.name) {
                let work = class.map_or_else(Work::Refused, |class| {
                    let file = output::suite_path(out, &program, class);
                    work(&mut fingerprints, class, &recipe, file)
                });
                tasks.push(Task {
                    module,
                    class: chosen.name.clone(),
                    recipe,
                    work,
                });
            }
        }
        check_recipes(&program, &loaded)?;
    }
    for (wanted, declared) in &declared {
        selection::check_methods(wanted, declared)?;
    }
    Ok(tasks)
}

fn sections(layers: &Layers, workspace: &Workspace) -> Sections {
    let names = layers.config.sections.iter().map(|section| {
        let choice = Choice {
            classes: std::slice::from_ref(&section.classes),
            packages: &[],
            excluded: &[],
        };
        // The file may speak of other modules, or of a class that is gone: no reason to stop.
        let chosen = choice.among(&workspace.inventories());
        let chosen = chosen.inspect_err(|error| {
            note(&format!(
                "warning: {}: {error}",
                layers.config.path.display()
            ));
        });
        chosen.into_iter().flatten().map(|it| it.name).collect()
    });
    names.collect()
}

/// One for each class of a module. Classes with the same sections share theirs.
fn recipes(
    chosen: &[Chosen],
    layers: &Layers,
    sections: &Sections,
    workspace: &Workspace,
) -> Fallible<Vec<Rc<Recipe>>> {
    let mut known: IndexMap<Vec<usize>, Rc<Recipe>> = IndexMap::new();
    let mut recipes = Vec::new();
    for chosen in chosen {
        let holding = (0..sections.len()).filter(|&at| sections[at].contains(&chosen.name));
        let holding: Vec<_> = holding.collect();
        if !known.contains_key(&holding) {
            let framework = workspace.modules[chosen.module]
                .framework()
                .to_possible_value();
            let mut flags = Flags::default();
            flags.set("framework", framework.iter().map(|it| it.get_name()));
            flags = flags.under(&layers.config.flags);
            for &at in &holding {
                flags = flags.under(&layers.config.sections[at].flags);
            }
            let recipe = Recipe::new(&flags.under(&layers.command_line));
            let recipe = recipe.map_err(|error| match holding.is_empty() {
                true => error,
                false => format!(
                    "{}, for {}: {error}",
                    layers.config.path.display(),
                    java_name(&chosen.name)
                ),
            });
            known.insert(holding.clone(), Rc::new(recipe?));
        }
        recipes.push(known[&holding].clone());
    }
    Ok(recipes)
}

/// A flag for many classes need only fit one of them, so those that share it are checked together.
fn check_recipes(program: &Program, loaded: &[(ClassId, Rc<Recipe>)]) -> Result<(), String> {
    let mut groups: IndexMap<String, (&Recipe, Vec<ClassId>)> = IndexMap::new();
    for (class, recipe) in loaded {
        let it = &recipe.arguments;
        let key = format!("{:?}", (&it.steering, &it.setups, &it.input.methods));
        let group = groups.entry(key).or_insert((recipe, Vec::new()));
        group.1.push(*class);
    }
    (groups.values()).try_for_each(|(recipe, classes)| recipe.check(program, classes))
}

fn work(fingerprints: &mut Fingerprints, class: ClassId, recipe: &Recipe, file: PathBuf) -> Work {
    let program = fingerprints.program;
    // This run may find nothing to write.
    output::remove_drafts(&file);
    let earlier = match output::replaceable(&file, &program.class(class).java_name()) {
        _ if recipe.arguments.force => None,
        Ok(suite) => suite.and_then(|it| rerun::earlier(fingerprints, class, recipe, &file, &it)),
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
        weight: weight(program, class),
    }
}

/// Grows with the code, but more slowly, so that one huge class does not starve the rest.
fn weight(program: &Program, class: ClassId) -> f64 {
    let methods = (program.nest(class).into_iter()).flat_map(|it| program.methods_of(it));
    let bodies = methods.filter_map(|method| program.code(method.id).ok().flatten());
    (1.0 + bodies.map(|code| code.insns.len()).sum::<usize>() as f64).sqrt()
}
