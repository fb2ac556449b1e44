//! A revision's files in a temporary folder. The work tree and the repository stay as they are.

use std::fs;
use std::path::{Path, PathBuf};

use host::scratch::Scratch;
use host::system::real_path;

use super::build::Tool;
use super::git::{self, GitError};

pub struct Checkout {
    /// As the user named it.
    pub revision: String,
    pub commit: String,
    /// Where the build around the current folder lies in it.
    pub build_root: PathBuf,
    /// Whether the current folder is that build's root, and not one of its modules.
    pub is_whole_build: bool,
    folder: Scratch,
}

#[derive(Debug, thiserror::Error)]
pub enum CheckoutError {
    #[error("git has no commit {0}; in a shallow clone, fetch it first")]
    NoCommit(String),
    #[error("cannot check {0} out: {1}")]
    Git(String, GitError),
}

impl Checkout {
    pub fn commit_of(revision: &str) -> Result<String, CheckoutError> {
        let name = format!("{revision}^{{commit}}");
        let arguments = [
            "rev-parse",
            "--verify",
            "--quiet",
            "--end-of-options",
            &name,
        ];
        git::ask(Path::new("."), &arguments).map_err(|error| match error {
            GitError::Silent => CheckoutError::NoCommit(revision.into()),
            error => CheckoutError::Git(revision.into(), error),
        })
    }

    pub fn of(revision: &str) -> Result<Self, CheckoutError> {
        let commit = Self::commit_of(revision)?;
        Self::of_commit(revision, commit).map_err(|it| CheckoutError::Git(revision.into(), it))
    }

    fn of_commit(revision: &str, commit: String) -> Result<Self, GitError> {
        let top = real_path(git::ask(Path::new("."), &["rev-parse", "--show-toplevel"])?.as_ref())?;
        let (folder, here) = (Scratch::new()?, real_path(Path::new("."))?);
        // Gradle names a project after its folder.
        let copy = folder
            .path()
            .join(top.file_name().unwrap_or("project".as_ref()));
        export(&top, &commit, &copy)?;
        let build_root = Tool::around(&here).map_or(here.clone(), |it| it.1);
        Ok(Self {
            revision: revision.into(),
            commit,
            is_whole_build: build_root == here,
            build_root: copy.join(build_root.strip_prefix(&top).unwrap_or(Path::new(""))),
            folder,
        })
    }

    /// The folder will be gone by the time that someone reads the text.
    pub fn hidden_in(&self, text: &str) -> String {
        host::home::replace_folder(text, self.folder.path(), &format!("<{}>", self.revision))
    }
}

/// The copy is a repository that borrows the objects, since builds ask git for their version.
fn export(repository: &Path, commit: &str, copy: &Path) -> Result<(), GitError> {
    let own = copy.join(".git");
    fs::create_dir_all(own.join("objects/info"))?;
    fs::create_dir(own.join("refs"))?;
    let place = |name| {
        git::ask(repository, &["rev-parse", "--git-path", name]).map(|it| repository.join(it))
    };
    fs::write(
        own.join("objects/info/alternates"),
        place("objects")?.as_os_str().as_encoded_bytes(),
    )?;
    fs::write(own.join("HEAD"), format!("{commit}\n"))?;
    _ = fs::copy(place("shallow")?, own.join("shallow"));
    let with_index =
        |arguments: &[&str]| git::ask_with_index(repository, &own.join("index"), arguments);
    with_index(&[
        "read-tree",
        "--no-sparse-checkout",
        "--no-recurse-submodules",
        commit,
    ])?;
    with_index(&[
        "checkout-index",
        "--all",
        &format!("--prefix={}/", copy.display()),
    ])?;
    let entries = git::ask(repository, &["ls-tree", "-r", "-z", commit])?;
    let submodules = entries
        .split('\0')
        .filter_map(|it| it.strip_prefix("160000 commit ")?.split_once('\t'));
    for (commit, path) in submodules.filter(|it| repository.join(it.1).join(".git").exists()) {
        export(&repository.join(path), commit, &copy.join(path))?;
    }
    Ok(())
}
