//! Cases that use an object which they have made invalid themselves.

use itertools::Itertools;
use program::{Program, is_listed};

use crate::catalog::{Action, Catalog};
use crate::harness::case::Case;

const ENDINGS: &str = "close dispose destroy release free recycle shutdown shutdownNow invalidate \
    terminate disconnect";
/// What these hand out is valid only until their collection changes.
const CURSOR_TYPES: [&str; 5] = [
    "java/util/Iterator",
    "java/util/Enumeration",
    "java/util/Spliterator",
    "java/util/Map$Entry",
    "java/util/stream/BaseStream",
];
const CURSOR_WORDS: [&str; 6] = ["iterator", "cursor", "view", "slice", "sublist", "window"];

pub fn uses_invalid_object(program: &Program, catalog: &Catalog, case: &Case) -> bool {
    let steps = Steps::new(program, catalog, case);
    (0..case.len()).any(|at| steps.is_used_after_closing(at) || steps.is_used_when_stale(at))
}

/// Whether the set-up hands an object to itself, or to one that was made of it. No delegation ends then.
pub fn ties_a_loop(catalog: &Catalog, case: &Case) -> bool {
    let mut holds: Vec<Vec<usize>> = Vec::new();
    case.steps[..case.len() - 1].iter().any(|step| {
        let receiver = step.receiver(catalog);
        let passed = step.results().skip(usize::from(receiver.is_some()));
        let within = Vec::from_iter(
            passed
                .flat_map(|it| holds[it].iter().copied().chain([it]))
                .unique(),
        );
        let is_loop = receiver.is_some_and(|it| within.contains(&it));
        if let Some(receiver) = receiver {
            holds[receiver].extend(&within);
        }
        holds.push(within);
        is_loop
    })
}

#[derive(derive_more::Constructor)]
struct Steps<'a> {
    program: &'a Program,
    catalog: &'a Catalog,
    case: &'a Case,
}

impl Steps<'_> {
    fn name(&self, at: usize) -> &str {
        let method = self.case.invokable(self.catalog, at).method();
        method.map_or("", |it| &self.program.method(it).name)
    }

    /// For each step, whether it is one of `roots` or takes what one of those led to.
    fn descendants(&self, roots: &[usize]) -> Vec<bool> {
        let mut found = Vec::new();
        for (at, step) in self.case.steps.iter().enumerate() {
            found.push(roots.contains(&at) || step.results().any(|it| found[it]));
        }
        found
    }

    /// An object, and those whose calls returned it with its own type, as a fluent call does.
    fn aliases(&self, object: usize) -> Vec<usize> {
        let ty = |at| self.case.result_type(self.catalog, at);
        let receiver = |&at: &usize| {
            (self.case.steps[at].receiver(self.catalog)).filter(|&it| ty(it) == ty(at))
        };
        std::iter::successors(Some(object), receiver).collect()
    }

    /// Closing twice is allowed.
    fn is_used_after_closing(&self, at: usize) -> bool {
        let closes = |at| is_listed(ENDINGS, self.name(at));
        let step = &self.case.steps[at];
        let closed = (step.receiver(self.catalog)).filter(|_| closes(at) && step.args.len() == 1);
        closed.is_some_and(|closed| {
            let uses = self.descendants(&self.aliases(closed));
            (at + 1..self.case.len()).any(|it| uses[it] && !closes(it))
        })
    }

    fn is_cursor(&self, at: usize) -> bool {
        let Some(ty) = self.case.result_type(self.catalog, at) else {
            return false;
        };
        let (ty, program) = (self.catalog.ty(ty), self.program);
        let words = [program.class(ty.class).simple_name(), self.name(at)].map(str::to_lowercase);
        !ty.is_value
            && (CURSOR_TYPES.iter().any(|it| program.extends(ty.class, it))
                || (words.iter()).any(|word| CURSOR_WORDS.iter().any(|it| word.ends_with(it))))
    }

    /// A cursor may change its collection itself. What comes from it, such as an entry, it may not.
    fn is_used_when_stale(&self, cursor: usize) -> bool {
        if !self.is_cursor(cursor) {
            return false;
        }
        let mut sources: Vec<usize> = self.case.steps[cursor].results().collect();
        for at in (0..cursor).rev() {
            if sources.contains(&at) {
                sources.extend(self.case.steps[at].receiver(self.catalog));
            }
        }
        let (family, own) = (self.descendants(&sources), self.descendants(&[cursor]));
        let changes = |at: usize| {
            let step = &self.case.steps[at];
            let is_on_family =
                (step.receiver(self.catalog)).is_some_and(|it| family[it] && !own[it]);
            let effects = &self.catalog.graphs.invokable(step.call).effects;
            let stores = matches!(self.catalog.invokable(step.call).action, Action::Store(_));
            is_on_family && (stores || !effects.writes.is_empty())
        };
        let change = (cursor + 1..self.case.len()).find(|&it| changes(it));
        change.is_some_and(|change| own[change + 1..].contains(&true))
    }
}
