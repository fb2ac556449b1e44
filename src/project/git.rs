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
    /// It says no, and nothing else.
    #[error("git found no such commit; is the clone shallow?")]
    Silent,
}

fn command(folder: &Path, arguments: &[&str]) -> Command {
    let mut git = Command::new("git");
    git.args(arguments).current_dir(folder);
    git
}

fn run(mut git: Command, input: &[u8]) -> io::Result<Output> {
    let mut stdin = tempfile::tempfile()?;
    stdin.write_all(input).and_then(|()| stdin.rewind())?;
    git.stdin(stdin).output()
}

/// What git prints.
pub fn ask(folder: &Path, arguments: &[&str]) -> Result<String, GitError> {
    answer(command(folder, arguments))
}

/// The same with an index of ours, so that git writes nothing into the repository.
pub fn ask_with_index(folder: &Path, index: &Path, arguments: &[&str]) -> Result<String, GitError> {
    let settings = [
        "-c",
        "core.splitIndex=false",
        "-c",
        "core.sparseCheckout=false",
        "-c",
        "core.fsmonitor=false",
    ];
    let mut git = command(folder, &[&settings, arguments].concat());
    git.env("GIT_INDEX_FILE", index);
    answer(git)
}

fn answer(git: Command) -> Result<String, GitError> {
    let output = run(git, &[])?;
    let printed = String::from_utf8_lossy(&output.stdout);
    match String::from_utf8_lossy(&output.stderr).trim() {
        _ if output.status.success() => Ok(printed.trim_end().into()),
        "" => Err(GitError::Silent),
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
    let output = run(
        command(work_tree, &["check-ignore", "--stdin", "-z"]),
        &input,
    )
    .ok()?;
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
