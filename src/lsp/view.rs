//! The answer to `suitesmith/results`: what the protocol has no place for.

use lsp_types::Range;
use serde::Serialize;

use super::documents::File;
use super::results::{FileResults, MemberResults};
use super::source::{Member, Source};
use super::target::Target;
use crate::explain::summary::Summary;
use crate::report::visible;

#[derive(Serialize)]
pub struct View {
    methods: Vec<Method>,
    lines: Vec<Line>,
}

#[derive(Serialize)]
struct Method {
    target: Target,
    /// That of its name.
    range: Range,
    /// `None` until a run has seen it as it is now.
    tests: Option<Vec<String>>,
    paths: Option<Paths>,
}

#[derive(Serialize)]
pub struct Paths {
    target: Target,
    paths: Vec<Path>,
    /// Why the list may lack some.
    cuts: Vec<String>,
}

#[derive(Serialize)]
struct Path {
    condition: String,
    effects: Vec<String>,
    throws: bool,
}

#[derive(Serialize)]
struct Line {
    line: u32,
    coverage: Coverage,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Coverage {
    Covered,
    Partly,
    Missed,
}

impl View {
    pub fn of(file: &File, source: &Source, results: Option<&FileResults>) -> Self {
        let known = |member| results?.member(member);
        let methods = source.methods().map(|(member, method)| Method {
            target: Target::of_member(file, member),
            range: method.name_range,
            tests: known(member)
                .filter(|it| !it.lines.is_empty())
                .map(|it| it.tests.clone()),
            paths: known(member)
                .and_then(|it| it.paths.as_ref())
                .map(|it| Paths::of(Target::of_member(file, member), it)),
        });
        let lines = source
            .members
            .iter()
            .filter_map(|it| Some(lines_of(it, known(it)?)));
        Self {
            methods: methods.collect(),
            lines: lines.flatten().collect(),
        }
    }
}

fn lines_of(member: &Member, known: &MemberResults) -> Vec<Line> {
    let lines = known.lines.iter().map(|(offset, it)| Line {
        line: member.lines.start() + offset,
        coverage: match it.is_reached {
            true if known.open.iter().any(|it| it.0 == *offset) => Coverage::Partly,
            true => Coverage::Covered,
            false => Coverage::Missed,
        },
    });
    lines.collect()
}

impl Paths {
    pub fn of(target: Target, summary: &Summary) -> Self {
        let paths = summary.paths.iter().map(|it| Path {
            condition: visible(&it.heading()),
            effects: it.lines().iter().map(|it| visible(it)).collect(),
            throws: it.behaviour.throws.is_some(),
        });
        Self {
            target,
            paths: paths.collect(),
            cuts: summary.cuts.iter().map(|it| visible(&it.detail)).collect(),
        }
    }
}
