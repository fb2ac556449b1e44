//! All that differs between Linux, macOS and Windows. `unix` and `windows` have the same items.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::io;
use std::path::{Path, PathBuf};

#[cfg(unix)]
use unix as native;
#[cfg(windows)]
use windows as native;

pub(crate) use native::{account_home, is_ours, kill_families, make_private, shield_from_ctrl_c};
pub use native::{bare_environment, copy_owner, keeping_nohup, path_in_url, script_name};

/// The file of a compiled program: `java`, or `java.exe`.
pub fn executable_name(name: &str) -> String {
    format!("{name}{}", std::env::consts::EXE_SUFFIX)
}

/// The absolute path behind all links, as Java and people write it.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    let path = path.canonicalize()?;
    let plain = path.to_str().and_then(without_verbatim_prefix);
    Ok(plain.map_or(path, PathBuf::from))
}

/// Windows starts a canonical path with `\\?\`, which Java refuses, and which no other path equals.
fn without_verbatim_prefix(path: &str) -> Option<String> {
    let rest = path.strip_prefix(r"\\?\")?;
    match rest.strip_prefix(r"UNC\") {
        Some(share) => Some(format!(r"\\{share}")),
        // A volume without a letter has no other name.
        None => (rest.get(1..2) == Some(":")).then(|| rest.into()),
    }
}

/// Where this user's programs keep what they can make again.
pub fn cache_folder() -> Option<PathBuf> {
    absolute_variable("XDG_CACHE_HOME").or_else(native::usual_cache_folder)
}

/// The XDG specification calls a relative path invalid, and has it ignored.
fn absolute_variable(name: &str) -> Option<PathBuf> {
    Some(PathBuf::from(std::env::var_os(name)?)).filter(|it| it.is_absolute())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_verbatim_path_gets_its_usual_name_if_it_has_one() {
        for (path, plain) in [
            (r"\\?\C:\Java\jdk-17", Some(r"C:\Java\jdk-17")),
            (r"\\?\UNC\server\share\a.jar", Some(r"\\server\share\a.jar")),
            (r"\\?\Volume{b75e2c83}\a.jar", None),
            (r"C:\Java", None),
            ("/usr/lib/jvm", None),
        ] {
            assert_eq!(without_verbatim_prefix(path).as_deref(), plain);
        }
    }
}
