//! Windows. `unix.rs` says what each item is for.

use std::env;
use std::ffi::OsString;
use std::fs::{File, Metadata};
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::absolute_variable;

const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

pub fn script_name(name: &str, extension: &str) -> String {
    format!("{name}.{extension}")
}

/// A URL has a slash before the drive.
pub fn path_in_url(path: &str) -> PathBuf {
    let from_drive = path
        .strip_prefix('/')
        .filter(|it| it.get(1..2) == Some(":"));
    from_drive.unwrap_or(path).replace('/', r"\").into()
}

pub fn bare_environment(home: &Path, temporary: &Path) -> Vec<(&'static str, OsString)> {
    let mut variables = vec![
        ("USERPROFILE", home.into()),
        ("TEMP", temporary.into()),
        ("TMP", temporary.into()),
    ];
    // The system's own libraries do not start without it.
    variables.extend(env::var_os("SystemRoot").map(|it| ("SystemRoot", it)));
    variables
}

pub fn usual_cache_folder() -> Option<PathBuf> {
    absolute_variable("LOCALAPPDATA").or_else(|| Some(env::home_dir()?.join(r"AppData\Local")))
}

/// Windows sets the variables from the account, and no shell changes them.
pub fn account_home() -> Option<PathBuf> {
    env::home_dir()
}

/// A new file takes its rights from its folder.
pub fn copy_owner(_: &Metadata, _: &File) {}

/// Each user has a temporary folder of their own, whose rights a new one takes.
pub fn make_private(_: &mut tempfile::Builder) {}

pub fn is_ours(_: &Metadata) -> bool {
    true
}

/// No process outlives its console.
pub fn keeping_nohup(install: impl FnOnce()) {
    install();
}

pub fn shield_from_ctrl_c(command: &mut Command) {
    command.creation_flags(CREATE_NEW_PROCESS_GROUP);
}

/// A script such as `mvn.cmd` runs its JVM as a child, which would outlive it.
pub fn kill_families(children: &[u32]) {
    let system = absolute_variable("SystemRoot").map(|it| it.join("System32"));
    let mut taskkill = Command::new(system.unwrap_or_default().join("taskkill.exe"));
    taskkill.args(["/F", "/T"]);
    for id in children {
        taskkill.arg("/PID").arg(id.to_string());
    }
    shield_from_ctrl_c(&mut taskkill);
    _ = taskkill.output();
}
