//! The paths that the tests take through each method, as a tree of conditions.

use indexmap::IndexMap;
use itertools::Itertools;

use super::{View, link, reason_tag, split_name};
use crate::report::details::{Branch, Details};
use crate::report::markup::put;
use crate::report::plural;

/// Of a stretch on which paths do not part, only so many conditions are spelled out.
const MAX_CONDITIONS: usize = 4;
/// Browsers and XML parsers limit how deeply elements nest.
const MAX_DEPTH: usize = 24;
/// The trees of a class with more tests start folded.
const FEW_TESTS: usize = 40;

/// A test, and the rest of its path.
type Walker<'a> = (usize, &'a [usize]);

struct Tree<'a> {
    view: &'a View<'a>,
    details: &'a Details,
}

pub fn write(out: &mut String, view: &View, details: &Details) {
    let mut by_call: IndexMap<&str, Vec<Walker>> = IndexMap::new();
    for (at, test) in details.tests.iter().enumerate() {
        let walkers = by_call.entry(&test.call).or_default();
        walkers.push((at, &test.path));
    }
    if by_call.is_empty() {
        return;
    }
    *out += "<p class=\"note\">The conditions that the last call of each test meets, \
             in the order in which it first meets them.</p>\n<div class=\"card trees\">\n";
    let tree = Tree { view, details };
    for (call, walkers) in by_call {
        let has_branches = walkers.iter().any(|(_, path)| !path.is_empty());
        match has_branches && details.tests.len() <= FEW_TESTS {
            true => *out += "<details open=\"open\">",
            false => *out += "<details>",
        }
        let tests = plural(walkers.len(), "test");
        put!(out, "<summary>{} <small>{}</small></summary>", call, tests);
        tree.children(out, &walkers, None, 0);
        *out += "</details>\n";
    }
    *out += "</div>\n";
}

impl Tree<'_> {
    /// `after` is the branch that all the paths took last.
    fn children(&self, out: &mut String, walkers: &[Walker], after: Option<usize>, depth: usize) {
        let mut by_branch: IndexMap<usize, Vec<Walker>> = IndexMap::new();
        *out += "<ul>";
        for &(test, path) in walkers {
            match path.split_first().filter(|_| depth < MAX_DEPTH) {
                Some((&branch, rest)) => by_branch.entry(branch).or_default().push((test, rest)),
                None => {
                    put!(out, "<li>{}", if path.is_empty() { "" } else { "…" });
                    self.leaf(out, test);
                    *out += "</li>";
                }
            }
        }
        by_branch.sort_keys();
        let taken: Vec<usize> = by_branch.keys().copied().collect();
        for (first, mut walkers) in by_branch {
            *out += "<li>";
            if after.is_some_and(|it| self.decision(it) == self.decision(first)) {
                *out += "<small>later</small> ";
            }
            let last = self.stretch(out, first, &mut walkers);
            match walkers[..] {
                [(test, [])] => self.leaf(out, test),
                _ => self.children(out, &walkers, Some(last), depth + 1),
            }
            *out += "</li>";
        }
        let open = taken.iter().flat_map(|&it| self.open_beside(it));
        open.sorted().dedup().for_each(|it| self.open_leaf(out, it));
        *out += "</ul>";
    }

    /// Writes the conditions up to where the paths part or pass an open branch, and walks there.
    /// Returns the last.
    fn stretch(&self, out: &mut String, first: usize, walkers: &mut [Walker]) -> usize {
        let mut branches = vec![first];
        while let Some(&next) = walkers[0].1.first()
            && walkers.iter().all(|(_, path)| path.first() == Some(&next))
            && (branches.len() >= MAX_CONDITIONS || self.open_beside(next).next().is_none())
        {
            branches.push(next);
            walkers.iter_mut().for_each(|(_, path)| *path = &path[1..]);
        }
        let known = (branches.iter()).filter_map(|&it| self.details.branches.get(it));
        let mut previous: Option<&Branch> = None;
        for branch in known.take(MAX_CONDITIONS) {
            match previous.replace(branch) {
                Some(it) if it.decision == branch.decision => *out += " <small>later</small> ",
                Some(_) => *out += " <small>and</small> ",
                None => {}
            }
            match branch.line {
                Some(line) => {
                    *out += "<a class=\"condition\"";
                    put!(out, " href=\"#{}-l{}\">", self.view.id, line);
                    put!(out, "{}</a>", branch.condition);
                }
                None => put!(out, "<span class=\"condition\">{}</span>", branch.condition),
            }
        }
        if branches.len() > MAX_CONDITIONS {
            let more = branches.len() - MAX_CONDITIONS;
            put!(out, " <small>and {} more</small>", more);
        }
        branches[branches.len() - 1]
    }

    fn decision(&self, branch: usize) -> Option<u32> {
        self.details.branches.get(branch).map(|it| it.decision)
    }

    /// The open branches of the same decision, by their position among all open branches.
    fn open_beside(&self, branch: usize) -> impl Iterator<Item = usize> {
        let all = &self.details.branches;
        let decision = self.decision(branch);
        let first = all.partition_point(|it| Some(it.decision) < decision);
        let ways = (all[first..].iter()).take_while(move |it| Some(it.decision) == decision);
        let others = (first..).zip(ways).filter(move |(at, _)| *at != branch);
        others.filter_map(|(_, it)| it.open)
    }

    fn leaf(&self, out: &mut String, at: usize) {
        let test = &self.details.tests[at];
        *out += " <span class=\"leaf\">→ ";
        link(out, format!("{}-t{at}", self.view.id), &test.name);
        if let Some(class) = &test.throws {
            put!(out, " <small>throws {}</small>", split_name(class).1);
        }
        *out += "</span>";
    }

    fn open_leaf(&self, out: &mut String, at: usize) {
        if let Some(branch) = self.view.class.open_branches.get(at) {
            *out += "<li><a class=\"condition missed\"";
            put!(out, " href=\"#{}-o{}\">", self.view.id, at);
            put!(out, "{}</a> ", branch.condition);
            reason_tag(out, branch.explanation.reason);
            *out += "</li>";
        }
    }
}
