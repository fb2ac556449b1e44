//! Has a formatter rewrite the files that a run wrote, and no others.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::str::FromStr;

use host::home::{hidden_in, shown};
use host::scratch::Scratch;
use itertools::Itertools;

use super::tool::{BuildError, Launcher, Tool, last_lines, run_to_end};
use super::{gradle, maven};
use crate::project::output::write_atomically;

/// A script on Windows takes a line of 8,191 characters.
const LONGEST_FILE_LIST: usize = 7000;

/// The value of `--format`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// The build's formatter, if it has one.
    #[default]
    Auto,
    None,
    /// A program, and the arguments that come before the files.
    Command(String, Vec<String>),
}

#[derive(Debug, thiserror::Error)]
#[error(
    "the suites stay unformatted, since {formatter} failed: {}",
    hidden_in(cause)
)]
pub struct FormatError {
    formatter: String,
    cause: String,
}

/// What a build has for formatting. The default is that of no build.
#[derive(Default)]
pub struct Formatter {
    launcher: Option<Launcher>,
    /// The folders of the projects that have a formatter.
    folders: Vec<PathBuf>,
}

impl FromStr for Format {
    type Err = &'static str;

    /// Quotes hold a word together. A backslash is no escape, since Windows has it in paths.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
        for char in text.chars() {
            match (quote, char) {
                (None, '"' | '\'') => (quote, word) = (Some(char), word.or(Some(String::new()))),
                (None, _) if char.is_whitespace() => words.extend(word.take()),
                _ if quote == Some(char) => quote = None,
                _ => word.get_or_insert_default().push(char),
            }
        }
        words.extend(word);
        match (text.trim(), words.split_first()) {
            _ if quote.is_some() => Err("a quote is not closed"),
            ("auto", _) => Ok(Self::Auto),
            ("none", _) => Ok(Self::None),
            (_, Some((program, rest))) => Ok(Self::Command(program.clone(), rest.into())),
            (_, None) => Err("give a command, `auto` or `none`"),
        }
    }
}

impl Formatter {
    pub(super) fn of_build(launcher: Launcher, folders: Vec<PathBuf>) -> Self {
        let launcher = Some(launcher);
        Self { launcher, folders }
    }

    /// Starts nothing if there is nothing to do, and else calls `on_start` with the formatter's name.
    /// After a failure or a cancellation, the files are as they were.
    pub fn format(
        &self,
        files: &[PathBuf],
        format: &Format,
        on_start: impl FnOnce(&str),
    ) -> Result<(), FormatError> {
        let mut files = Vec::from_iter(files.iter().filter_map(|it| absolute(it)));
        let (formatter, run): (_, &dyn Fn(&[PathBuf]) -> _) = match (format, &self.launcher) {
            (Format::Command(program, arguments), _) => (format!("`{program}`"), &|files| {
                self.run_command(program, arguments, files)
            }),
            (Format::Auto, Some(launcher)) => {
                files.retain(|file| self.folders.iter().any(|it| file.starts_with(it)));
                (format!("{}'s formatter", launcher.tool), &move |files| {
                    run_build(launcher, files).map_err(|error| error.cause())
                })
            }
            _ => return Ok(()),
        };
        if files.is_empty() {
            return Ok(());
        }
        on_start(&formatter);
        let read = |file: &PathBuf| Some((file.clone(), fs::read(file).ok()?));
        let mut originals = Originals(files.iter().filter_map(read).collect());
        let outcome = run(&files).and_then(|()| originals.release());
        outcome.map_err(|cause| FormatError { formatter, cause })
    }

    /// It runs in the build's root, so that one line of configuration serves in every module's folder.
    fn run_command(
        &self,
        program: &str,
        arguments: &[String],
        files: &[PathBuf],
    ) -> Result<(), String> {
        let root = self.launcher.as_ref().map_or(Path::new("."), |it| &it.root);
        let program = match Path::new(program).components().count() {
            1 => program.into(),
            _ => root.join(program),
        };
        let longest = files.iter().map(|it| it.as_os_str().len() + 3).max();
        for files in files.chunks((LONGEST_FILE_LIST / longest.unwrap_or(1)).max(1)) {
            let mut command = Command::new(&program);
            command.args(arguments).args(files).current_dir(root);
            let (status, printed) =
                run_to_end(command).map_err(|it| format!("it cannot start: {it}"))?;
            if !status.success() {
                return Err(format!("{status}\n{}", last_lines(&printed)).trim().into());
            }
        }
        Ok(())
    }
}

/// Spelt as the build spells it: without `..`, but with its links.
fn absolute(file: &Path) -> Option<PathBuf> {
    let mut plain = PathBuf::new();
    for part in std::path::absolute(file).ok()?.components() {
        match part {
            std::path::Component::ParentDir => _ = plain.pop(),
            _ => plain.push(part),
        }
    }
    Some(plain)
}

fn run_build(launcher: &Launcher, files: &[PathBuf]) -> Result<(), BuildError> {
    let scratch = Scratch::new().map_err(BuildError::Scratch)?;
    let list = files.iter().map(|it| it.to_string_lossy()).join("\0");
    fs::write(scratch.path().join("files"), list).map_err(BuildError::Scratch)?;
    let arguments = match launcher.tool {
        Tool::Maven => maven::arguments(&maven::FORMATTING, scratch.path(), launcher)?,
        Tool::Gradle => gradle::arguments(gradle::FORMATTING, scratch.path())?,
    };
    launcher.run(&arguments, scratch.path(), |_| {})
}

/// Dropping it puts the files back, since a formatter that is stopped may leave half of one.
struct Originals(Vec<(PathBuf, Vec<u8>)>);

impl Originals {
    /// Leaves the files as they are, unless one is lost.
    fn release(&mut self) -> Result<(), String> {
        let is_lost = |file: &Path| !file.metadata().is_ok_and(|it| it.len() > 0);
        if let Some((file, _)) = self.0.iter().find(|it| is_lost(&it.0)) {
            return Err(format!("it left nothing of {}", shown(file)));
        }
        self.0.clear();
        Ok(())
    }
}

impl Drop for Originals {
    fn drop(&mut self) {
        for (file, bytes) in &self.0 {
            if fs::read(file).ok().as_ref() != Some(bytes) {
                _ = write_atomically(file, bytes);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_is_split_without_a_shell() {
        let words = ["-jar", r"C:\my tools\f.jar", "", "$HOME"].map(String::from);
        let command = Format::Command("java".into(), words.into());
        assert_eq!(
            r#" java -jar "C:\my tools"\f.jar '' $HOME"#.parse(),
            Ok(command)
        );
        assert_eq!("none".parse(), Ok(Format::None));
        assert!("tidy 'a".parse::<Format>().is_err() && " ".parse::<Format>().is_err());
    }

    #[cfg(unix)]
    #[test]
    fn a_command_that_fails_loses_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let files = [folder.path().join("my $uite.java")];
        let after = |script: &str| {
            fs::write(&files[0], "old").unwrap();
            let format = format!("sh -c '{script}' sh").parse().unwrap();
            let outcome = Formatter::default().format(&files, &format, |_| {});
            let message = outcome.err().map(|it| it.to_string()).unwrap_or_default();
            (fs::read_to_string(&files[0]).unwrap(), message)
        };
        assert_eq!(after(r#"printf new >"$1""#), ("new".into(), "".into()));
        let (text, message) = after(r#"printf ne >"$1"; echo out of ink; exit 3"#);
        assert!(
            text == "old" && message.ends_with("3\nout of ink"),
            "{message}"
        );
        let (text, message) = after(r#"rm "$1""#);
        assert!(
            text == "old" && message.contains("left nothing of"),
            "{message}"
        );
    }
}
