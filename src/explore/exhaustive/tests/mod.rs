mod examples;
mod properties;
mod seeded;

use super::{Exhaustive, Extent, Prune, Summary};
use crate::explore::breadth::Reductions;
use crate::explore::{Options, Search, Subject, Workshop};
use crate::program::Program;
use crate::sjvm::Settings;

fn analyse<'p>(program: &'p Program, class: &str, methods: &[&str]) -> Subject<'p> {
    let methods: Vec<String> = methods.iter().map(|&it| it.into()).collect();
    Subject::analyse(
        program,
        program.load(class).unwrap(),
        &methods,
        &[],
        Default::default(),
    )
}

fn workshop<'p>(subject: &'p Subject) -> Workshop<'p> {
    let settings = Settings {
        notes_premises: true,
        ..Settings::default()
    };
    Workshop::new(subject, settings).unwrap()
}

/// Searches to the end.
fn exhaust(
    workshop: Workshop,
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
    let mut exhaustive = Exhaustive::new(workshop.subject, &options, &extent);
    let mut search = Search::new(workshop, options);
    while !exhaustive.is_finished() {
        exhaustive.round(&mut search).unwrap();
    }
    (exhaustive.summary(), search)
}
