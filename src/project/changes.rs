//! The classes whose sources differ from a git revision.

use std::path::{Path, PathBuf};

use super::git::{GitError, ask};
use super::lossy_text;

const DECLARATIONS: [&str; 4] = ["class", "interface", "enum", "record"];

/// The changed source files, each with the types that it declares.
pub struct Changes(Vec<(PathBuf, Vec<String>)>);

fn declared_types(file: &Path) -> Vec<String> {
    let text = lossy_text(file);
    // Top-level types are declared at the left margin.
    let lines = (text.lines()).filter(|line| line.starts_with(char::is_alphabetic));
    let declared = lines.filter_map(|line| {
        let mut words = line.split([' ', '\t', '<', '(', '{']);
        words.find(|word| DECLARATIONS.contains(word))?;
        words.next().map(String::from)
    });
    let stem = file.file_stem().map(|it| it.to_string_lossy().into());
    declared.chain(stem).collect()
}

impl Changes {
    /// What was committed, edited, added or deleted since this branch left `revision`. A file that was
    /// renamed counts under both names.
    pub fn since(revision: &str) -> Result<Self, GitError> {
        let root = PathBuf::from(ask(Path::new("."), &["rev-parse", "--show-toplevel"])?);
        let base = ask(&root, &["merge-base", "--end-of-options", revision, "HEAD"])?;
        let edited = ask(
            &root,
            &["diff", "--name-only", "--no-renames", "-z", &base, "--"],
        )?;
        let added = ask(&root, &["ls-files", "--others", "--exclude-standard", "-z"])?;
        let names = edited.split('\0').chain(added.split('\0'));
        let files = names.filter(|it| it.ends_with(".java")).map(|name| {
            let file = root.join(name);
            let types = declared_types(&file);
            (file, types)
        });
        Ok(Self(files.collect()))
    }

    /// Takes an internal name.
    pub fn touch(&self, class: &str) -> bool {
        let (package, name) = class.rsplit_once('/').unwrap_or(("", class));
        let outermost = name.split('$').next().unwrap_or_default();
        self.0.iter().any(|(file, types)| {
            file.parent().is_some_and(|it| it.ends_with(package))
                && types.iter().any(|it| it == name || it == outermost)
        })
    }
}
