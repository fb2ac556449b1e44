//! The changed lines that a comparison aims at.

use indexmap::IndexSet;
use itertools::Itertools;
use program::analysis::constants::Constants;
use rustc_hash::FxHashSet;
use sjvm::OutcomeId;

use super::changes::{Changes, ClassChange, Entry};
use super::code::Place;
use super::{NEW, OLD};
use crate::catalog::{Invokable, InvokableId};
use crate::harness::Subject;

/// The nearest methods with changed lines are watched, and their classes' constants tried.
const MAX_WATCHED_METHODS: usize = 400;
const MAX_MINED_CLASSES: usize = 6;
/// So many lines of each entry are goals, besides the class's own. Between two releases of a library,
/// hundreds more lie far off, and would take all the work.
const NEAR_LINES: usize = 16;

pub struct Target {
    /// For each version.
    pub lines: [Vec<Place>; 2],
    /// For each version and entry, the positions of those that it leads to.
    pub by_entry: [Vec<Vec<usize>>; 2],
    pub(super) goals: [Vec<Option<OutcomeId>>; 2],
    pub(super) foreign_changes: [FxHashSet<InvokableId>; 2],
}

impl Target {
    /// Makes the lines goals of the subjects, and gives each the constants of both.
    pub fn new(changes: &Changes, change: &ClassChange, subjects: &mut [Subject; 2]) -> Self {
        let open = || change.entries.iter().filter(|it| !it.is_same);
        let lines = [OLD, NEW].map(|side| changes.lines(side, open()));
        let by_entry = [OLD, NEW].map(|side| {
            let positions = IndexSet::<_>::from_iter(lines[side].iter().copied());
            let of_entry = |it: &Entry| {
                let lines = changes.lines(side, Some(it).filter(|it| !it.is_same));
                Vec::from_iter(lines.iter().filter_map(|it| positions.get_index_of(it)))
            };
            change.entries.iter().map(of_entry).collect_vec()
        });
        for (taker, giver) in [(OLD, OLD), (OLD, NEW), (NEW, NEW), (NEW, OLD)] {
            let program = subjects[giver].program;
            let classes = lines[giver].iter().map(|it| program.method(it.0).class);
            let classes = classes.unique().take(MAX_MINED_CLASSES).collect_vec();
            (subjects[taker].constants).absorb(Constants::mine(program, &classes));
        }
        let goals = [OLD, NEW].map(|it| watch(&mut subjects[it], &lines[it], &by_entry[it]));
        Self {
            lines,
            by_entry,
            goals,
            foreign_changes: [OLD, NEW].map(|it| foreign_changes(changes, it, &subjects[it])),
        }
    }
}

fn watch(
    subject: &mut Subject,
    lines: &[Place],
    by_entry: &[Vec<usize>],
) -> Vec<Option<OutcomeId>> {
    let near = FxHashSet::from_iter(by_entry.iter().flat_map(|it| it.iter().take(NEAR_LINES)));
    let (program, mut watched) = (subject.program, FxHashSet::default());
    let aim = |(at, &(method, insn)): (usize, &Place)| {
        (watched.contains(&method) || watched.len() < MAX_WATCHED_METHODS).then_some(())?;
        watched.insert(method);
        let outcome = subject.goals.aim_at(program, method, insn)?;
        subject.goals.outcomes[outcome].is_goal =
            near.contains(&at) || subject.catalog.nest.contains(&program.method(method).class);
        Some(outcome)
    };
    lines.iter().enumerate().map(aim).collect()
}

fn foreign_changes(changes: &Changes, side: usize, subject: &Subject) -> FxHashSet<InvokableId> {
    let (program, catalog) = (subject.program, &subject.catalog);
    let is_foreign_change = |it: &Invokable| {
        it.method()
            .map(|it| program.method(it).class)
            .is_some_and(|class| {
                catalog
                    .nest
                    .iter()
                    .all(|&it| !program.is_subtype(it, class))
                    && (program.supertypes(class)).any(|it| changes.has_changed(side, it.id))
            })
    };
    let all = catalog.invokables.iter_enumerated();
    all.filter(|it| is_foreign_change(it.1))
        .map(|it| it.0)
        .collect()
}
