//! What runs have found, member by member. It moves with a member, and is hidden once that is edited.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;

use itertools::Itertools;

use super::documents::File;
use super::source::{Identity, Member, Source, outermost};
use super::worker::Generated;
use crate::explain::summary::Summary;
use crate::report::details::Details;
use crate::report::open::OpenBranch;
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

    /// A run for one line seeks nothing else, so what was known before says more.
    pub fn add_run(&mut self, class: &str, run: &Generated, is_for_line: bool) {
        let (Generated { source, report, .. }, class) = (run, outermost(class));
        let Some(details) = &report.details else {
            return;
        };
        let members = Vec::from_iter(source.members_of(class));
        let is_own = |it: &Place| {
            it.class == report.class || it.class.starts_with(&format!("{}$", report.class))
        };
        let locate = |line: Option<u16>| {
            let line = u32::from(line?.checked_sub(1)?);
            let at = members.iter().position(|it| it.lines.contains(&line))?;
            Some((at, line - members[at].lines.start()))
        };
        let place = |it: &Place| locate(it.line).filter(|_| is_own(it));
        let with_branches = Vec::from_iter(
            details
                .branches
                .iter()
                .filter_map(|it| Some(locate(it.line)?.0))
                .dedup(),
        );
        for (at, member) in members.iter().enumerate() {
            let offset = |it: &Place| Some(place(it).filter(|it| it.0 == at)?.1);
            let known = self.members.entry(member.identity.clone()).or_default();
            (known.lines, known.paths) = (lines_of(member, details), None);
            known.tests = tests_of(member, &known.lines, details);
            let findings = report
                .findings
                .iter()
                .filter_map(|it| Some((offset(&it.place)?, it.clone())))
                .collect_vec();
            let is_chosen = member
                .method
                .as_ref()
                .is_some_and(|it| run.methods.contains(&it.name));
            if !(run.methods.is_empty()
                || is_chosen
                || with_branches.contains(&at)
                || !findings.is_empty())
            {
                continue;
            }
            if !is_for_line || !findings.is_empty() {
                known.findings = findings;
            }
            let open = report.open_branches.iter().filter_map(|branch| {
                let line = offset(&branch.place)?;
                let mut earlier = known.open.iter().filter(|_| is_for_line);
                let earlier = earlier.find(|it| it.0 == line && it.1.condition == branch.condition);
                Some((line, earlier.map_or(branch, |it| &it.1).clone()))
            });
            known.open = open.collect();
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
            members: members.iter().map(|it| it.identity.clone()).collect(),
        };
        self.classes.insert(class.into(), results);
    }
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
