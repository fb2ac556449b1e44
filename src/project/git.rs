//! Questions to git.

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use rustc_hash::FxHashSet;

fn run(folder: &Path, arguments: &[&str], input: &[u8]) -> Result<Output, String> {
    let run = || {
        let mut stdin = tempfile::tempfile()?;
        stdin.write_all(input).and_then(|()| stdin.rewind())?;
        let mut git = Command::new("git");
        git.args(arguments)
            .current_dir(folder)
            .stdin(stdin)
            .output()
    };
    run().map_err(|error| format!("cannot run git: {error}"))
}

/// What git prints, or what it complains of, which may be nothing.
pub fn ask(folder: &Path, arguments: &[&str]) -> Result<String, String> {
    let output = run(folder, arguments, &[])?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).trim_end().into()),
        false => Err(String::from_utf8_lossy(&output.stderr).trim().into()),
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
