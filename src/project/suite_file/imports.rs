//! Adds the imports that new members need, and removes those that only the old ones did.

use rustc_hash::FxHashSet;

use super::edits::Edits;
use super::outline::{Import, Outline};

/// The file with its imports fitted to its code, which was `before` and got members of `added`.
pub fn fitted(
    file: &[u8],
    now: &Outline,
    before: &Outline,
    added: Option<(&str, &Outline)>,
) -> Vec<u8> {
    let names = |it: &Outline| {
        FxHashSet::from_iter(
            it.names_in(&(it.imports_end()..it.text.len()))
                .map(String::from),
        )
    };
    let (used, was_used) = (names(now), names(before));
    let is_spare =
        |it: &&Import| was_used.contains(it.simple_name()) && !used.contains(it.simple_name());
    let (spare, kept): (Vec<&Import>, Vec<&Import>) = now.imports.iter().partition(is_spare);
    let mut edits = Edits::to(file);
    for import in spare {
        let (above, below) = (
            &now.text[..import.range.start],
            &now.text[import.range.end..],
        );
        let line_end = below.find('\n').filter(|&at| below[..at].trim().is_empty());
        // The last of a group takes one of the empty lines around it along.
        let is_last_of_group = ends_in_empty_line(above) && starts_with_empty_line(below);
        let end = match line_end {
            Some(_) if is_last_of_group => below.len() - below.trim_start().len(),
            Some(at) => at + 1,
            None => 0,
        };
        edits.replace(import.range.start..import.range.end + end, "");
    }
    let is_missing = |new: &&Import| {
        let wildcard = format!("{}*", new.name.trim_end_matches(new.simple_name()));
        let has = |it: &&Import| {
            it.is_static == new.is_static && (it.name == new.name || it.name == wildcard)
        };
        used.contains(new.simple_name()) && !kept.iter().any(has)
    };
    let mut last_was_static = None;
    let (source, wanted) = added.map_or(("", &[][..]), |it| (it.0, &it.1.imports[..]));
    for new in wanted.iter().filter(is_missing) {
        let text = &source[new.range.clone()];
        let shared = |it: &Import| {
            it.name
                .split('.')
                .zip(new.name.split('.'))
                .take_while(|it| it.0 == it.1)
                .count()
        };
        let alike = Vec::from_iter(kept.iter().filter(|it| it.is_static == new.is_static));
        let nearest = alike.iter().map(|it| shared(it)).max();
        let neighbours = Vec::from_iter(alike.into_iter().filter(|it| Some(shared(it)) == nearest));
        match (
            neighbours.iter().rfind(|it| it.name < new.name),
            neighbours.first(),
            kept.first(),
        ) {
            (Some(previous), ..) => edits.insert(previous.range.end, format!("\n{text}")),
            (None, Some(next), _) => edits.insert(next.range.start, format!("{text}\n")),
            (None, None, first) => {
                let gap = if last_was_static == Some(new.is_static) {
                    "\n"
                } else {
                    "\n\n"
                };
                let at = first.filter(|_| !new.is_static).and(kept.last());
                edits.insert(
                    at.map_or(now.package_range.end, |it| it.range.end),
                    format!("{gap}{text}"),
                );
                last_was_static = Some(new.is_static);
            }
        }
    }
    edits.applied()
}

fn ends_in_empty_line(text: &str) -> bool {
    text[text.trim_end().len()..].matches('\n').count() > 1
}

fn starts_with_empty_line(text: &str) -> bool {
    text[..text.len() - text.trim_start().len()]
        .matches('\n')
        .count()
        > 1
}
