//! What runs have found, member by member. It moves with a member, and is hidden once that is edited.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;

use itertools::Itertools;

use super::documents::File;
use super::job::Generated;
use super::source::{Identity, Member, Source, outermost};
use crate::explain::summary::Summary;
use crate::report::details::Details;
use crate::report::open::{OpenBranch, Why};
use crate::report::summary::share;
use crate::report::{ClassReport, FindingReport, Place, plural};

#[derive(Default)]
pub struct Results(HashMap<PathBuf, FileResults>);

#[derive(Default)]
pub struct FileResults {
    members: HashMap<Identity, MemberResults>,
    /// By the name of an outermost class.
    classes: HashMap<String, ClassResults>,
}

/// Lines count from the member's first.
#[derive(Default)]
pub struct MemberResults {
    /// Those with code.
    pub lines: BTreeMap<u32, LineResults>,
    /// Those that are about it, or else those that reach it.
    pub tests: Vec<String>,
    pub findings: Vec<(u32, FindingReport)>,
    pub open: Vec<(u32, OpenBranch)>,
    pub paths: Option<Summary>,
}

pub struct LineResults {
    pub is_reached: bool,
    pub tests: Vec<String>,
}

/// Of the last run.
pub struct ClassResults {
    pub suite: Option<File>,
    pub page: Option<File>,
    /// The counts of branches and tests, unless it took only some methods.
    pub counts: Option<String>,
    /// Those in inherited code, or without a line.
    pub other_findings: Vec<FindingReport>,
    /// Those whose tests were made from their text.
    members: Vec<Identity>,
}

impl Results {
    pub fn of(&self, file: &File) -> Option<&FileResults> {
        self.0.get(&file.key)
    }

    pub fn of_mut(&mut self, file: &File) -> &mut FileResults {
        self.0.entry(file.key.clone()).or_default()
    }
}

impl FileResults {
    pub fn member(&self, member: &Member) -> Option<&MemberResults> {
        self.members.get(&member.identity)
    }

    /// Those of the class around it, if it is nested.
    pub fn class(&self, path: &str) -> Option<&ClassResults> {
        self.classes.get(outermost(path))
    }

    pub fn is_edited(&self, source: &Source, class: &str) -> bool {
        let now = source.members_of(outermost(class)).map(|it| &it.identity);
        self.class(class).is_some_and(|it| now.ne(&it.members))
    }

    pub fn add_paths(&mut self, summaries: Vec<(Member, Summary)>) {
        for (member, summary) in summaries {
            self.members.entry(member.identity).or_default().paths = Some(summary);
        }
    }

    /// Forgets the members that are neither in the buffer nor known to a run.
    pub fn prune(&mut self, current: &Source) {
        let known = self.classes.values().flat_map(|it| &it.members);
        let kept: HashSet<_> = known
            .chain(current.members.iter().map(|it| &it.identity))
            .collect();
        self.members.retain(|it, _| kept.contains(it));
    }

    pub fn add_run(&mut self, class: &str, run: &Generated, is_for_line: bool) {
        let (Generated { source, report, .. }, class) = (run, outermost(class));
        let Some(details) = &report.details else {
            return;
        };
        let members = Vec::from_iter(source.members_of(class));
        let locate = |line: Option<u16>| {
            let line = u32::from(line?.checked_sub(1)?);
            let at = members.iter().position(|it| it.lines.contains(&line))?;
            Some((at, line - members[at].lines.start()))
        };
        let is_own = |it: &Place| {
            it.class == report.class || it.class.starts_with(&format!("{}$", report.class))
        };
        let place = |it: &Place| locate(it.line).filter(|_| is_own(it));
        let with_branches: HashSet<_> = details
            .branches
            .iter()
            .filter_map(|it| Some(locate(it.line)?.0))
            .collect();
        let mut findings = report
            .findings
            .iter()
            .filter_map(|it| placed(place(&it.place), it))
            .into_group_map();
        let mut open = report
            .open_branches
            .iter()
            .filter_map(|it| placed(place(&it.place), it))
            .into_group_map();
        let (earlier, mut up_to_date) = (self.classes.remove(class), Vec::new());
        for (at, member) in members.iter().enumerate() {
            let known = self.members.entry(member.identity.clone()).or_default();
            (known.lines, known.paths) = (lines_of(member, details), None);
            known.tests = tests_of(member, &known.lines, details);
            let is_searched = run.methods.is_empty()
                || member
                    .method
                    .as_ref()
                    .is_some_and(|it| run.methods.contains(&it.name))
                || with_branches.contains(&at)
                || findings.contains_key(&at);
            let (findings, open) = (
                findings.remove(&at).unwrap_or_default(),
                open.remove(&at).unwrap_or_default(),
            );
            match is_searched {
                true if is_for_line => known.add_search_for_line(findings, open),
                true => (known.findings, known.open) = (findings, open),
                false => {}
            }
            if (is_searched && !is_for_line)
                || earlier
                    .as_ref()
                    .is_none_or(|it| it.members.contains(&member.identity))
            {
                up_to_date.push(member.identity.clone());
            }
        }
        let results = ClassResults {
            suite: run.suite.clone(),
            page: run.page.clone(),
            counts: run.methods.is_empty().then(|| counts(report)),
            other_findings: report
                .findings
                .iter()
                .filter(|it| place(&it.place).is_none())
                .cloned()
                .collect(),
            members: up_to_date,
        };
        self.classes.insert(class.into(), results);
    }
}

impl MemberResults {
    /// That sought nothing else, so what was known before says more.
    fn add_search_for_line(
        &mut self,
        findings: Vec<(u32, FindingReport)>,
        mut open: Vec<(u32, OpenBranch)>,
    ) {
        if self.findings.is_empty() {
            self.findings = findings;
        }
        for (line, branch) in &mut open {
            match self
                .open
                .iter()
                .find(|it| it.0 == *line && it.1.condition == branch.condition)
            {
                Some((_, earlier)) => branch.explanation = earlier.explanation.clone(),
                None if branch.explanation.reason == Why::NotSought => {
                    branch.explanation = Why::NotSought
                        .because("only one line was asked for")
                        .with_help("generate the method's tests");
                }
                None => {}
            }
        }
        self.open = open;
    }
}

/// The position of its member, and then its line in that.
fn placed<T: Clone>(place: Option<(usize, u32)>, result: &T) -> Option<(usize, (u32, T))> {
    place.map(|(member, line)| (member, (line, result.clone())))
}

fn counts(report: &ClassReport) -> String {
    format!(
        "{}, {}",
        share(report.branches_covered, report.branches),
        plural(report.tests, "test")
    )
}

fn lines_of(member: &Member, details: &Details) -> BTreeMap<u32, LineResults> {
    let lines = details.lines.iter().filter_map(|it| {
        let line = u32::from(it.line)
            .checked_sub(1)
            .filter(|it| member.lines.contains(it))?;
        let tests = it.tests.iter().filter_map(|&at| details.tests.get(at));
        let results = LineResults {
            is_reached: it.reached,
            tests: tests.map(|it| it.name.clone()).unique().collect(),
        };
        Some((line - member.lines.start(), results))
    });
    lines.collect()
}

fn tests_of(member: &Member, lines: &BTreeMap<u32, LineResults>, details: &Details) -> Vec<String> {
    let reaching: HashSet<_> = lines.values().flat_map(|it| &it.tests).collect();
    let mut tests = Vec::from_iter(
        details
            .tests
            .iter()
            .filter(|it| reaching.contains(&it.name)),
    );
    let is_called = |call: &str| {
        let name = call
            .split('(')
            .next()
            .and_then(|it| it.rsplit([' ', '.', '$']).next());
        name == member.method.as_ref().map(|it| &*it.name)
    };
    if tests.iter().any(|it| is_called(&it.call)) {
        tests.retain(|it| is_called(&it.call));
    }
    tests.iter().map(|it| it.name.clone()).unique().collect()
}
