//! What a jar's manifest says about the class path.

use std::path::{Path, PathBuf};

use host::system;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Manifest {
    pub is_multi_release: bool,
    /// URLs, separated by spaces.
    class_path: String,
    is_sealed: bool,
    /// For the packages that have a section of their own.
    sealed: FxHashMap<String, bool>,
}

/// The value of a header in a section.
fn value<'a>(section: &'a [Vec<u8>], key: &str) -> Option<&'a str> {
    section.iter().rev().find_map(|line| {
        let (name, value) = str::from_utf8(line).ok()?.split_once(": ")?;
        name.eq_ignore_ascii_case(key).then_some(value)
    })
}

fn flag(section: &[Vec<u8>], key: &str) -> Option<bool> {
    value(section, key).map(|it| it.eq_ignore_ascii_case("true"))
}

impl Manifest {
    pub fn parse(bytes: &[u8]) -> Self {
        // A long line goes on after a space, and may break within a character.
        let mut lines: Vec<Vec<u8>> = Vec::new();
        for line in bytes.split(|&byte| byte == b'\n') {
            match (line.strip_suffix(b"\r").unwrap_or(line), lines.last_mut()) {
                ([b' ', rest @ ..], Some(last)) => last.extend(rest),
                (line, _) => lines.push(line.into()),
            }
        }
        let mut sections = lines.split(Vec::is_empty);
        let main = sections.next().unwrap_or_default();
        let sealing = |section| {
            let package = value(section, "Name")?.strip_suffix('/')?;
            Some((package.into(), flag(section, "Sealed")?))
        };
        Self {
            is_multi_release: flag(main, "Multi-Release").unwrap_or_default(),
            class_path: value(main, "Class-Path").unwrap_or_default().into(),
            is_sealed: flag(main, "Sealed").unwrap_or_default(),
            sealed: sections.filter_map(sealing).collect(),
        }
    }

    /// Whether all classes of the package must come from this jar.
    pub fn seals(&self, package: &str) -> bool {
        !package.is_empty() && *self.sealed.get(package).unwrap_or(&self.is_sealed)
    }

    /// The local files and folders that it names, when it is the manifest of `jar`.
    pub fn class_path(&self, jar: &Path) -> impl Iterator<Item = PathBuf> {
        // A JVM follows a link to the jar before it looks beside it.
        let jar = match jar.is_symlink() {
            true => system::real_path(jar).unwrap_or_else(|_| jar.into()),
            false => jar.into(),
        };
        self.class_path
            .split_ascii_whitespace()
            .filter_map(move |url| {
                let path = jar.parent()?.join(system::path_in_url(&local_path(url)?));
                (path.is_dir() == url.ends_with('/')).then_some(path)
            })
    }
}

pub fn without_class_path(manifest: &[u8]) -> Vec<u8> {
    let mut is_in_header = false;
    let lines = manifest.split_inclusive(|&byte| byte == b'\n');
    let others = lines.filter(|line| {
        if !line.starts_with(b" ") {
            is_in_header = line.to_ascii_lowercase().starts_with(b"class-path: ");
        }
        !is_in_header
    });
    others.flatten().copied().collect()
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
    fn the_class_path_goes_with_all_its_lines() {
        let text = b"A: b\r\n c\r\nCLASS-PATH: a.j\r\n ar\r\nSealed: true\r\n";
        assert_eq!(without_class_path(text), b"A: b\r\n c\r\nSealed: true\r\n");
    }

    #[test]
    fn a_package_is_sealed_as_its_section_says_or_else_as_the_jar() {
        let all = Manifest::parse(b"Sealed: true\n\nName: a/b/\nSealed: false\n");
        assert_eq!(
            ["a", "a/b", ""].map(|it| all.seals(it)),
            [true, false, false]
        );
        let one = Manifest::parse(b"Created-By: x\r\n\r\nName: a/b/\r\nsealed: TRUE\r\n");
        assert_eq!(["a", "a/b"].map(|it| one.seals(it)), [false, true]);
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
