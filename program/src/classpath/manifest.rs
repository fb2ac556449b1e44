//! What a jar's manifest says about the class path.

use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Manifest {
    pub is_multi_release: bool,
    /// URLs, separated by spaces.
    class_path: String,
}

impl Manifest {
    pub fn parse(bytes: &[u8]) -> Self {
        // A long line goes on after a space, and may break within a character.
        let mut lines: Vec<Vec<u8>> = Vec::new();
        for line in bytes.split(|&byte| byte == b'\n') {
            match (line.strip_suffix(b"\r").unwrap_or(line), lines.last_mut()) {
                // The sections after the first describe single files.
                ([], _) => break,
                ([b' ', rest @ ..], Some(last)) => last.extend(rest),
                (line, _) => lines.push(line.into()),
            }
        }
        let value = |key: &str| {
            lines.iter().rev().find_map(|line| {
                let (name, value) = str::from_utf8(line).ok()?.split_once(": ")?;
                name.eq_ignore_ascii_case(key).then_some(value)
            })
        };
        Self {
            is_multi_release: value("Multi-Release")
                .is_some_and(|it| it.eq_ignore_ascii_case("true")),
            class_path: value("Class-Path").unwrap_or_default().into(),
        }
    }

    /// The local files and folders that it names, when it is the manifest of `jar`.
    pub fn class_path(&self, jar: &Path) -> impl Iterator<Item = PathBuf> {
        // A JVM follows a link to the jar before it looks beside it.
        let jar = match jar.is_symlink() {
            true => jar.canonicalize().unwrap_or_else(|_| jar.into()),
            false => jar.into(),
        };
        self.class_path
            .split_ascii_whitespace()
            .filter_map(move |url| {
                let path = jar.parent()?.join(local_path(url)?);
                (path.is_dir() == url.ends_with('/')).then_some(path)
            })
    }
}

fn local_path(url: &str) -> Option<String> {
    let path = match url.split_once(':') {
        Some((scheme, path)) if scheme.eq_ignore_ascii_case("file") => {
            path.strip_prefix("//").unwrap_or(path)
        }
        Some((scheme, _)) if !scheme.contains('/') => return None,
        _ => url,
    };
    let mut parts = path.split('%');
    let mut bytes = parts.next()?.as_bytes().to_vec();
    for part in parts {
        let (digits, rest) = part.split_at_checked(2)?;
        bytes.push(u8::from_str_radix(digits, 16).ok()?);
        bytes.extend(rest.as_bytes());
    }
    String::from_utf8(bytes).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_joined_and_only_the_main_section_counts() {
        let text = b"class-path: a.jar \xC3\r\n \xA4.jar\r\n\r\nName: x\r\nMulti-Release: true\r\n";
        let manifest = Manifest::parse(text);
        assert_eq!(manifest.class_path, "a.jar ä.jar");
        assert!(!manifest.is_multi_release);
    }

    #[test]
    fn only_local_urls_are_paths() {
        for (url, path) in [
            ("lib/a%20b%C3%A4.jar", Some("lib/a bä.jar")),
            ("file:/lib/a.jar", Some("/lib/a.jar")),
            ("file:///lib/a.jar", Some("/lib/a.jar")),
            ("https://example.com/a.jar", None),
            ("a%2", None),
        ] {
            assert_eq!(local_path(url).as_deref(), path, "{url}");
        }
    }
}
