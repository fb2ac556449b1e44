//! The boundary that the command line and the public API stand on: settings in, events and typed
//! errors out. A session opens a project, plans each run, and drives each class.

mod budget;
pub mod candidates;
mod check;
mod client;
mod comparing;
mod diff;
mod draft;
mod error;
mod events;
mod finishing;
mod formatting;
mod generate;
mod lanes;
mod lasting;
mod loaded;
mod own_tests;
mod pipeline;
mod plan;
mod races;
mod recipes;
mod rerun;
mod revision;
pub mod settings;
mod stored;
#[cfg(test)]
mod tests;
mod timetable;
mod workspace;

use std::num::NonZeroUsize;

use program::{ClassId, Program};
pub use solver::cancel::Cancel;

use crate::project::layout::Layouts;
use crate::project::selection;
use crate::report::ClassReport;
pub use client::Client;
pub use diff::Baseline;
pub use error::Error;
use error::Result;
pub use events::{Event, Run};
pub use lasting::Lasting;
use loaded::Warm;
use pipeline::{Depth, Product};
use settings::{Input, Recipe, Settings};
use workspace::Workspace;

/// An open project. It serves any number of requests, also after one was cancelled, and sees each
/// class as it was when first read.
pub struct Session {
    workspace: Workspace,
    warm: Warm,
    layouts: Layouts,
    jobs: Option<NonZeroUsize>,
}

impl Session {
    /// Runs the project's build, unless its last answer still holds.
    pub fn open(input: &Input, client: Client) -> Result<Self> {
        let workspace = client.serve(Some(NonZeroUsize::MIN), || Workspace::open(input, client))?;
        Ok(Self::of(workspace, input))
    }

    fn of(workspace: Workspace, input: &Input) -> Self {
        Self {
            workspace,
            warm: Warm::new(input),
            layouts: Layouts::default(),
            jobs: input.jobs,
        }
    }

    /// Searches for the source of the suite of one class, and writes nothing.
    pub fn suite(
        &mut self,
        name: &str,
        recipe: &Recipe,
        client: Client,
    ) -> Result<(ClassReport, Option<String>)> {
        client.serve(self.jobs, || {
            let (module, class) = selection::find(&self.workspace.inventories(), name)?;
            let loaded = self.warm.load(&self.workspace, [module])?;
            let class = selection::load(&loaded.program, &class)?;
            let methods = Vec::from_iter(selection::method_names(&loaded.program, class));
            selection::check_methods(&recipe.methods, &methods)?;
            loaded.check(recipe, &[class])?;
            Ok(
                match loaded.make(class, (recipe, Depth::Findings), None, None, client)? {
                    (report, Product::New { source, .. }) => (report, Some(source)),
                    (report, _) => (report, None),
                },
            )
        })
    }

    /// Loads the chosen classes, and has `look` at them as part of the request.
    pub fn inspect<T: Send>(
        &mut self,
        Settings { choice, recipe, .. }: &Settings,
        client: Client,
        look: impl FnOnce(&Program, &[ClassId]) -> T + Send,
    ) -> Result<T> {
        client.serve(self.jobs, || {
            let chosen = self.workspace.choose(choice)?;
            let is_in_share =
                choice.share(selection::names(&chosen), &self.workspace.inventories())?;
            let modules = chosen.iter().map(|it| it.module);
            let program = &*self.warm.load(&self.workspace, modules)?.program;
            let (mut classes, mut methods) = (Vec::new(), Vec::new());
            for chosen in chosen {
                match selection::load(program, &chosen.name) {
                    Ok(class) => {
                        methods.extend(selection::method_names(program, class));
                        classes.extend(is_in_share(&chosen.name).then_some(class));
                    }
                    Err(error) if chosen.is_named => return Err(error.into()),
                    Err(error) => client.tell(Event::Warning(&error.to_string())),
                }
            }
            selection::check_methods(&recipe.methods, &methods)?;
            Ok(look(program, &classes))
        })
    }
}
