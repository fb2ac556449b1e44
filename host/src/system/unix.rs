//! Linux, macOS and their kin.

use std::ffi::OsString;
use std::fs::{self, File, Metadata, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use nix::sys::signal::{SigHandler, Signal, kill, killpg, signal};
use nix::unistd::{Pid, User, geteuid, getuid};

const IS_MACOS: bool = cfg!(target_os = "macos");

/// The file of a script such as `mvn`, given the extension that it has on Windows.
pub fn script_name(name: &str, _extension: &str) -> String {
    name.into()
}

/// The file that the decoded path of a `file:` URL, or of a relative one, stands for.
pub fn path_in_url(path: &str) -> PathBuf {
    path.into()
}

/// The variables for a JVM that inherits none, with these for its home and its temporary folder.
pub fn bare_environment(home: &Path, temporary: &Path) -> Vec<(&'static str, OsString)> {
    // Under the C locale a JVM cannot open a path that is not ASCII.
    let locale = if IS_MACOS { "en_US.UTF-8" } else { "C.UTF-8" };
    vec![
        ("LC_ALL", locale.into()),
        ("HOME", home.into()),
        ("TMPDIR", temporary.into()),
    ]
}

pub fn usual_cache_folder() -> Option<PathBuf> {
    let name = if IS_MACOS { "Library/Caches" } else { ".cache" };
    Some(std::env::home_dir()?.join(name)).filter(|it| it.is_absolute())
}

/// The home folder of the account, whatever the environment says.
pub fn account_home() -> Option<PathBuf> {
    Some(User::from_uid(getuid()).ok()??.dir)
}

/// Gives a new file the owner of the one that it replaces, where we may: only root gives files away.
pub fn copy_owner(old: &Metadata, new: &File) {
    _ = fchown(new, Some(old.uid()), Some(old.gid()));
}

pub fn make_private(folder: &mut tempfile::Builder) {
    folder.permissions(Permissions::from_mode(0o700));
}

pub fn is_ours(temporary_folder: &Metadata) -> bool {
    temporary_folder.uid() == geteuid().as_raw()
}

/// Installs handlers of signals, but leaves a hang-up ignored if it was.
pub fn keeping_nohup(install: impl FnOnce()) {
    let is_under_nohup = ignore_hangup();
    install();
    if is_under_nohup {
        ignore_hangup();
    }
}

/// Says whether it was ignored already.
#[allow(unsafe_code)]
fn ignore_hangup() -> bool {
    // SAFETY: no function is installed as a handler, and the one that is returned is not called.
    let before = unsafe { signal(Signal::SIGHUP, SigHandler::SigIgn) };
    matches!(before, Ok(SigHandler::SigIgn))
}

pub fn shield_from_ctrl_c(command: &mut Command) {
    command.process_group(0);
}

/// Gradle's worker leaves its process group, so the groups alone are not enough.
pub fn kill_families(children: &[u32]) {
    let mut family = Vec::from_iter(children.iter().map(|it| it.cast_signed()));
    let mut others = match cfg!(target_os = "linux") {
        true => parents_in_proc(),
        false => parents_by_ps(),
    };
    while let Some(at) = others.iter().position(|it| family.contains(&it.1)) {
        family.push(others.swap_remove(at).0);
    }
    for id in family.into_iter().map(Pid::from_raw) {
        _ = killpg(id, Signal::SIGKILL).or_else(|_| kill(id, Signal::SIGKILL));
    }
}

/// Each process with its parent. A container may have no `ps`.
fn parents_in_proc() -> Vec<(i32, i32)> {
    let processes = fs::read_dir("/proc").into_iter().flatten().flatten();
    let parents = processes.filter_map(|entry| {
        let id = entry.file_name().to_str()?.parse().ok()?;
        let status = fs::read(entry.path().join("status")).ok()?;
        let status = String::from_utf8_lossy(&status);
        let parent = status.lines().find_map(|it| it.strip_prefix("PPid:"))?;
        Some((id, parent.trim().parse().ok()?))
    });
    parents.collect()
}

fn parents_by_ps() -> Vec<(i32, i32)> {
    let mut ps = Command::new("/bin/ps");
    let listing = ps.args(["-A", "-o", "pid=", "-o", "ppid="]).output();
    let listing = listing.map(|it| it.stdout).unwrap_or_default();
    let pair = |line: &str| {
        let (id, parent) = line.trim().split_once(' ')?;
        Some((id.parse().ok()?, parent.trim().parse().ok()?))
    };
    Vec::from_iter(String::from_utf8_lossy(&listing).lines().filter_map(pair))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ps_lists_this_process_with_its_parent() {
        let ids = (Pid::this().as_raw(), Pid::parent().as_raw());
        assert!(parents_by_ps().contains(&ids), "is /bin/ps installed?");
    }
}
