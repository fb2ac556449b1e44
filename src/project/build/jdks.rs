//! The JDK that suitesmith runs on, where the user's default is one that only their build can use.

use std::path::{Path, PathBuf};
use std::{env, fs};

use host::system::{executable_name, real_path};
use itertools::{Itertools, chain};
use program::{InputError, Jdk};

/// Folders that hold JDKs, from the home folder.
const USUAL_PLACES: [&str; 5] = [
    "/usr/lib/jvm",
    "/Library/Java/JavaVirtualMachines",
    ".sdkman/candidates/java",
    ".jdks",
    ".gradle/jdks",
];

pub struct Jdks {
    pub ours: Jdk,
    /// That of `--java-home`.
    pub given: Option<PathBuf>,
    /// Whether `JAVA_HOME`, or else the `java` on the path, is Java 8 or older.
    pub has_old_default: bool,
}

impl Jdks {
    pub fn find(given: Option<&Path>) -> Result<Self, InputError> {
        let default = Jdk::locate(None);
        let old = match &default {
            Err(InputError::Jdk { home, .. }) if is_old(home) => Some(home.clone()),
            _ => None,
        };
        let ours = match given {
            Some(_) => Jdk::locate(given)?,
            None => old.as_deref().and_then(nearest_to).map_or(default, Ok)?,
        };
        Ok(Self {
            ours,
            given: given.map(PathBuf::from),
            has_old_default: old.is_some(),
        })
    }
}

/// One that suitesmith can read, and that can compile a suite.
pub fn usable(home: &Path) -> Option<Jdk> {
    let has_compiler = home.join("bin").join(executable_name("javac")).is_file();
    has_compiler.then(|| Jdk::locate(Some(home)).ok())?
}

fn is_old(home: &Path) -> bool {
    ["lib/rt.jar", "jre/lib/rt.jar"]
        .iter()
        .any(|it| home.join(it).is_file())
}

/// The oldest that will do, since its library behaves most like the old one's.
fn nearest_to(old: &Path) -> Option<Jdk> {
    let user = env::home_dir().unwrap_or_default();
    let places = chain(
        old.parent().map(PathBuf::from),
        USUAL_PLACES.map(|it| user.join(it)),
    );
    let installed = places
        .flat_map(|it| fs::read_dir(it).into_iter().flatten().flatten())
        .flat_map(|it| [it.path(), it.path().join("Contents/Home")]);
    let path = env::var_os("PATH").unwrap_or_default();
    let on_path = env::split_paths(&path).filter_map(|folder| {
        let java = real_path(&folder.join(executable_name("java"))).ok()?;
        java.ancestors().nth(2).map(PathBuf::from)
    });
    let homes = chain(on_path, installed.sorted());
    homes.filter_map(|it| usable(&it)).min_by_key(Jdk::major)
}
