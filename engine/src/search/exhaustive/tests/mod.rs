mod examples;
mod properties;
mod seeded;

use program::Program;
use sjvm::Settings;

use super::{Exhaustive, Extent, Prune, Summary};
use crate::harness::{RunnerPool, Subject};
use crate::search::candidates::Reductions;
use crate::search::{Options, Search};

fn analyse<'p>(program: &'p Program, class: &str, methods: &[&str]) -> Subject<'p> {
    let methods: Vec<String> = methods.iter().map(|&it| it.into()).collect();
    Subject::analyse(
        program,
        program.load(class).unwrap(),
        &methods,
        Default::default(),
        Default::default(),
    )
}

fn pool<'p>(subject: &'p Subject) -> RunnerPool<'p> {
    let settings = Settings {
        notes_premises: true,
        ..Settings::default()
    };
    RunnerPool::new(subject, settings).unwrap()
}

/// Searches to the end.
fn exhaust(
    pool: RunnerPool,
    max_calls: usize,
    prune: Prune,
    reductions: Reductions,
) -> (Summary, Search) {
    let options = Options {
        reductions,
        ..Options::default()
    };
    let extent = Extent {
        max_calls,
        prune,
        only_targets: true,
    };
    let mut exhaustive = Exhaustive::new(pool.subject, &options, &extent);
    let mut search = Search::new(pool, options);
    while !exhaustive.is_finished() {
        exhaustive.round(&mut search).unwrap();
    }
    (exhaustive.summary(), search)
}
