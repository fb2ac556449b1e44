//! Finds the JDK behind the `java` on the path.

use std::env;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use host::child::Child;
use host::system::{executable_name, real_path, script_name};
use solver::cancel;

use crate::InputError;

const PATIENCE: Duration = Duration::from_secs(30);
const MAX_ANSWER_BYTES: u64 = 1 << 20;

/// A shim, the folder that it was asked in, and its answer. A run opens the JDK for each module.
static LAST_ANSWER: Mutex<Option<([PathBuf; 2], PathBuf)>> = Mutex::new(None);

pub fn home_on_path() -> Result<PathBuf, InputError> {
    let scripts = ["bat", "cmd"].map(|extension| script_name("java", extension));
    let names = [&[executable_name("java")][..], &scripts].concat();
    let java = env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .flat_map(|folder| names.iter().map(move |name| folder.join(name)))
        .find(|it| it.is_file())
        .ok_or(InputError::NoJdk)?;
    let real = real_path(&java).unwrap_or_default();
    if let Some(home) = real.ancestors().nth(2)
        && home.join("lib").join("modules").is_file()
    {
        return Ok(home.into());
    }
    // A shim may go by the name that it is run under, so its links are not followed.
    let java = std::path::absolute(&java).unwrap_or(java);
    let question = [java.clone(), env::current_dir().unwrap_or_default()];
    let mut last = LAST_ANSWER.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, home)) = last.as_ref().filter(|it| it.0 == question) {
        return Ok(home.clone());
    }
    let home = ask(&java).map_err(|cause| InputError::Shim { java, cause })?;
    *last = Some((question, home.clone()));
    Ok(home)
}

fn ask(java: &Path) -> io::Result<PathBuf> {
    // Unlike a pipe, a file is not held open by what a script leaves running.
    let (mut log, mut printed) = (tempfile::tempfile()?, Vec::new());
    let mut command = Command::new(java);
    // The first is for a JDK before 19.
    command.args(["-Dsun.stderr.encoding=UTF-8", "-Dstderr.encoding=UTF-8"]);
    command.args(["-XshowSettings:properties", "-version"]);
    command.stdout(log.try_clone()?).stderr(log.try_clone()?);
    command.stdin(Stdio::null());
    let asked = Instant::now();
    let is_late = || asked.elapsed() > PATIENCE;
    let status = Child::spawn(command)?.wait_unless(|| cancel::is_requested() || is_late())?;
    cancel::checkpoint();
    log.rewind()?;
    log.take(MAX_ANSWER_BYTES).read_to_end(&mut printed)?;
    let printed = String::from_utf8_lossy(&printed);
    let mut lines = printed.lines().map(str::trim).filter(|it| !it.is_empty());
    if let Some(home) = lines.clone().find_map(|it| it.strip_prefix("java.home = ")) {
        return Ok(home.into());
    }
    Err(io::Error::other(match lines.next() {
        _ if is_late() => "it does not answer".into(),
        Some(first) => format!("it says `{first}`"),
        None => format!("it says nothing ({status})"),
    }))
}
