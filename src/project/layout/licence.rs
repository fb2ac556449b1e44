//! The comment that most of a module's sources start with.

use std::cmp::Reverse;

use itertools::Itertools;

use super::{Source, commonest};

const LEGAL_WORDS: [&str; 5] = ["copyright", "©", "(c)", "licen", "rights reserved"];
/// So many files must share a comment that has none of those words.
const MANY_FILES: usize = 3;
/// How the lines start that an IDE puts into each new file. NetBeans's own speak of a licence.
const STAMPS: [&str; 4] = ["created ", "created:", "to change this ", "click nbfs:"];
/// Outside a licence, these say who made one file, and when.
const CREDITS: [&str; 5] = ["author", "user:", "date:", "$id", "generated"];

/// The header, and a file that has it.
pub fn shared_by(sources: &[Source]) -> Option<(String, &Source)> {
    let comments = Vec::from_iter(sources.iter().map(leading_comments));
    let wordings = |file: &Vec<String>| file.iter().map(|it| wording(it)).unique().collect_vec();
    let counts = comments.iter().flat_map(wordings).counts();
    let is_shared = |comment: &&String| {
        let count = counts[&wording(comment)];
        2 * count > sources.len() && (count >= MANY_FILES || is_legal(comment))
    };
    let headers = comments
        .iter()
        .map(|it| it.iter().filter(is_shared).join(""));
    let headers = headers.collect_vec();
    let votes = headers.iter().filter(|it| !it.is_empty());
    let (_, header) = commonest(votes.map(|it| (Reverse(last_year(it)), it)))?;
    let source = headers.iter().position(|it| it == header)?;
    Some((header.clone(), &sources[source]))
}

/// What stays the same when the years or the line breaks change.
fn wording(comment: &str) -> String {
    comment.chars().filter(|it| it.is_alphabetic()).collect()
}

fn last_year(header: &str) -> Option<&str> {
    let numbers = header.split(|it: char| !it.is_ascii_digit());
    numbers.filter(|it| it.len() == 4).max()
}

fn is_legal(comment: &str) -> bool {
    let comment = comment.to_lowercase();
    LEGAL_WORDS.iter().any(|it| comment.contains(it))
}

/// Those that could stand in any file, each with its line break and an empty line that follows it.
fn leading_comments(source: &Source) -> Vec<String> {
    let text = source.text.replace("\r\n", "\n");
    let (mut comments, mut rest) = (Vec::new(), text.trim_start());
    while let Some(length) = comment_length(rest) {
        let (comment, after) = rest.split_at(length);
        rest = after.trim_start();
        let has_gap = after[..after.len() - rest.len()].matches('\n').count() > 1;
        comments.push(format!("{comment}\n{}", if has_gap { "\n" } else { "" }));
    }
    if !rest.starts_with("package") && !rest.starts_with("import") {
        // It is the Javadoc of the class.
        comments.pop_if(|it| it.starts_with("/**"));
    }
    let name = source.path.file_stem().unwrap_or_default();
    comments.retain(|it| !is_about_one_file(it, &name.to_string_lossy()));
    comments
}

/// Of the block, or the run of `//` lines, that a text starts with.
fn comment_length(text: &str) -> Option<usize> {
    if let Some(inside) = text.strip_prefix("/*") {
        return Some(inside.find("*/")? + "/**/".len());
    }
    let lines = text.split('\n');
    let lines = lines.take_while(|it| it.trim_start().starts_with("//"));
    lines.map(|it| it.len() + 1).sum::<usize>().checked_sub(1)
}

fn is_about_one_file(comment: &str, name: &str) -> bool {
    let mut words = comment.split(|it: char| !it.is_alphanumeric() && it != '_');
    let lower = comment.to_lowercase();
    let is_stamp = |line: &str| {
        let line = line.trim_start_matches(|it: char| !it.is_alphabetic());
        STAMPS.iter().any(|it| line.starts_with(it))
    };
    wording(comment).is_empty()
        || words.contains(&name)
        || lower.lines().any(is_stamp)
        || (!is_legal(comment) && CREDITS.iter().any(|it| lower.contains(it)))
}
