//! Ant's patterns for files, which Maven and Gradle both use.

use regex::Regex;

/// Maven takes a regular expression between this and `]`.
pub const REGEX: &str = "%regex[";

/// `path` has slashes. `None` for a regular expression that only Java can read.
pub fn matches(pattern: &str, path: &str) -> Option<bool> {
    if let Some(regex) = pattern.strip_prefix(REGEX) {
        return matches_whole(regex.strip_suffix(']')?, path);
    }
    let mut pattern = pattern.replace('\\', "/");
    if pattern.ends_with('/') {
        pattern += "**";
    }
    let parts = pattern.split('/').map(|part| match part {
        "**" => "(.*/)?".into(),
        _ => {
            regex::escape(part)
                .replace(r"\*", "[^/]*")
                .replace(r"\?", "[^/]")
                + "/"
        }
    });
    let regex: String = parts.collect();
    matches_whole(&regex, &format!("{path}/"))
}

pub fn matches_whole(regex: &str, text: &str) -> Option<bool> {
    Some(Regex::new(&format!("^(?:{regex})$")).ok()?.is_match(text))
}
