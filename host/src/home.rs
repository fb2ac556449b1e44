//! Keeps the home folder, which has the user's name in it, out of what we write.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::LazyLock;

use crate::system;

static HOMES: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
    let mut homes = Vec::from_iter(std::env::home_dir());
    // Java goes by the account, whatever the environment says.
    homes.extend(system::account_home());
    let real = Vec::from_iter(homes.iter().flat_map(|it| system::real_path(it)));
    let homes = homes.iter().chain(&real);
    // A container may give its user the root for a home.
    let homes = homes.filter(|it| it.is_absolute() && it.parent().is_some());
    let mut homes: Vec<PathBuf> = homes.map(|it| it.components().collect()).collect();
    homes.sort_by(|a, b| b.cmp(a));
    homes.dedup();
    homes
});

/// Each path by which the home folder is known. One that lies in another comes before it.
pub fn paths() -> &'static [PathBuf] {
    &HOMES
}

/// Writes `~` for the home folder.
pub fn hidden_in(text: &str) -> String {
    (paths().iter()).fold(text.into(), |text, home| replace_folder(&text, home, "~"))
}

/// Replaces a folder where it starts a path, and not where it is a part of another name.
pub fn replace_folder(text: &str, folder: &Path, by: &str) -> String {
    let folder = folder.to_string_lossy();
    // A URL has slashes on Windows too.
    let in_url = folder.replace(MAIN_SEPARATOR, "/");
    let text = replace_path(text, &folder, by);
    match in_url == folder {
        true => text,
        false => replace_path(&text, &in_url, by),
    }
}

fn replace_path(text: &str, folder: &str, by: &str) -> String {
    let is_in_name = |it: char| it.is_alphanumeric() || "_-".contains(it);
    let (mut replaced, mut from) = (String::new(), 0);
    for (at, _) in text.match_indices(folder) {
        let end = at + folder.len();
        if !text[..at].ends_with(is_in_name) && !text[end..].starts_with(is_in_name) {
            replaced.extend([&text[from..at], by]);
            from = end;
        }
    }
    replaced + &text[from..]
}

/// A path as seen from the current folder, if it lies below that or both lie in the home folder.
pub fn shortened(path: &Path) -> PathBuf {
    let here = std::env::current_dir().unwrap_or_default();
    let home = paths().iter().find(|it| path.starts_with(it));
    let mut bases = here.ancestors().enumerate();
    let way = bases.find_map(|(up, base)| {
        let is_near = home.map_or(up == 0, |home| base.starts_with(home));
        let below = path.strip_prefix(base).ok().filter(|_| is_near)?;
        let up = std::iter::repeat_n("..".as_ref(), up);
        Some(up.chain(below).collect::<PathBuf>())
    });
    match way {
        Some(way) if way.as_os_str().is_empty() => ".".into(),
        Some(way) => way,
        None => path.into(),
    }
}

/// A path for a message or a report.
pub fn shown(path: &Path) -> String {
    hidden_in(&shortened(path).to_string_lossy())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_folder_itself_is_replaced() {
        let text = "/home/al/a.jar file:/home/al /home/alice /mnt/home/al (/home/al).";
        assert_eq!(
            replace_folder(text, Path::new("/home/al"), "~"),
            "~/a.jar file:~ /home/alice /mnt/home/al (~)."
        );
    }
}
