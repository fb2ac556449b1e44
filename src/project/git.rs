//! Questions to git.

use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use rustc_hash::FxHashSet;

#[derive(Debug, thiserror::Error)]
pub enum GitError {
    #[error("cannot run git: {0}")]
    Start(#[from] io::Error),
    #[error("{0}")]
    Complaint(String),
    /// Only `merge-base` fails without a word.
    #[error("it shares no commit with HEAD; is the clone shallow?")]
    Unrelated,
}

fn run(folder: &Path, arguments: &[&str], input: &[u8]) -> io::Result<Output> {
    let mut stdin = tempfile::tempfile()?;
    stdin.write_all(input).and_then(|()| stdin.rewind())?;
    let mut git = Command::new("git");
    git.args(arguments).current_dir(folder);
    git.stdin(stdin).output()
}

/// What git prints.
pub fn ask(folder: &Path, arguments: &[&str]) -> Result<String, GitError> {
    let output = run(folder, arguments, &[])?;
    let printed = String::from_utf8_lossy(&output.stdout);
    match String::from_utf8_lossy(&output.stderr).trim() {
        _ if output.status.success() => Ok(printed.trim_end().into()),
        "" => Err(GitError::Unrelated),
        complaint => Err(GitError::Complaint(complaint.into())),
    }
}

/// The root of the work tree that a path lies in.
pub fn work_tree(path: &Path) -> Option<&Path> {
    path.ancestors().find(|it| it.join(".git").exists())
}

/// Those of these paths that git ignores. They lie in the work tree, and behind no link.
pub fn ignored(work_tree: &Path, paths: &[&Path]) -> Option<FxHashSet<PathBuf>> {
    let mut input = Vec::new();
    for path in paths {
        input.extend(path.as_os_str().as_encoded_bytes());
        input.push(0);
    }
    let output = run(work_tree, &["check-ignore", "--stdin", "-z"], &input).ok()?;
    let listed: FxHashSet<_> = output.stdout.split(|&it| it == 0).collect();
    let ignored = (paths.iter()).filter(|it| listed.contains(it.as_os_str().as_encoded_bytes()));
    // 1 says that it ignores none.
    matches!(output.status.code(), Some(0 | 1)).then(|| ignored.map(PathBuf::from).collect())
}

/// The files that are committed, or could be.
pub fn visible_files(work_tree: &Path) -> Vec<PathBuf> {
    let arguments = [
        "ls-files",
        "--cached",
        "--others",
        "--exclude-standard",
        "-z",
    ];
    let names = ask(work_tree, &arguments).unwrap_or_default();
    let names = names.split_terminator('\0');
    names.map(|name| work_tree.join(name)).collect()
}
