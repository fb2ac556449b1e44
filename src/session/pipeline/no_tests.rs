//! Why a class needs no test, or gets none.

use engine::catalog::access::Access;
use engine::goals::{Criteria, OutcomeKind};
use engine::harness::Subject;
use engine::harness::obstacles::Loss;
use engine::search::Search;
use program::analysis::accessors::by_lombok;
use sjvm::Ending;

use crate::report::ClassReport;
use crate::session::settings::Recipe;

pub const NO_CODE: &str = "it has no code to test";

/// A suite that was made for a line is still checked once that line has moved.
pub fn nothing_to_test(
    subject: &Subject,
    recipe: &Recipe,
    has_same_flags: bool,
) -> Option<&'static str> {
    let (program, class) = (subject.program, subject.catalog.subject);
    let access = Access::from_package_of(program, class);
    let mut methods = program.methods_in(&subject.catalog.nest);
    let is_enum = program.class(class).flags.is_enum();
    // An enum's constructor and a default constructor alone are not code that anyone wrote.
    let has_code = methods.any(|method| {
        let is_watched = subject.goals.plan.methods.contains_key(&method.id)
            && method.name != "<clinit>"
            && !by_lombok(program, method.class).contains(&method.id);
        let is_trivial = || program.insns(method.id).len() <= if is_enum { 5 } else { 3 };
        is_watched && !(method.is_constructor() && is_trivial())
    });
    let can_call_one = (subject.goals.outcomes.iter()).any(|it| it.kind == OutcomeKind::Reach);
    if !has_code {
        Some(NO_CODE)
    } else if subject.criteria == Criteria::NONE
        && subject.steering.goals.is_empty()
        && !has_same_flags
    {
        Some("none of the goals of --cover lies in it")
    } else if !can_call_one && !recipe.methods.is_empty() {
        Some("it has none of the chosen methods that a test can call")
    } else if subject.catalog.targets().next().is_none() && !access.class(class) {
        Some("no test can name it; choose the class around it")
    } else {
        None
    }
}

pub fn in_words(Ending { reason, detail }: &Ending) -> String {
    format!("{} {detail}", reason.describe()).trim_end().into()
}

pub fn why_no_tests(search: &Search, report: &ClassReport) -> String {
    let (subject, lost) = (search.pool.subject, &search.pool.obstacles.lost);
    let endings = lost.iter().filter_map(|(outcome, loss)| match loss {
        Loss::Ended(ending) => Some((outcome, ending)),
        _ => None,
    });
    if subject.catalog.targets().next().is_none() {
        "a test can call none of its methods, or cannot make an instance".into()
    } else if subject.criteria == Criteria::NONE {
        "no goal of --cover was met".into()
    } else if !report.left_out.is_empty() {
        "none of its tests passed on the real JVM".into()
    } else if lost.values().any(|it| *it == Loss::Unstable) {
        "whether its calls throw depends on the clock, randomness or the environment, so no test would pass everywhere".into()
    } else if let Some(most) = report.endings.first() {
        format!("no path finished; most ended by {}", in_words(&most.ending))
    } else if let Some((_, ending)) = endings.min_by_key(|it| it.0) {
        let ending = in_words(ending);
        format!("its tests were dropped, since they may end by {ending}")
    } else if !subject.steering.assumptions.expressions.is_empty() {
        "no call was found that meets the assumptions".into()
    } else {
        "no path got into its code".into()
    }
}
