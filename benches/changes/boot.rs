//! The Spring Boot fixture, compiled as it is and with each change of a list.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::PathBuf;
use std::{collections::BTreeMap, fs};

use judge::Jdk;
use serde::Deserialize;

use crate::{Pair, Result, dependencies};

#[derive(Deserialize)]
struct List {
    change: Vec<Change>,
}

#[derive(Deserialize)]
struct Change {
    what: String,
    edit: Vec<Edit>,
}

#[derive(Deserialize)]
struct Edit {
    file: String,
    old: String,
    new: String,
}

/// Each with its number in the list.
pub fn pairs(list: &str, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<(usize, Pair)>> {
    let project = judge::workspace().join("testdata/projects/boot");
    let jars = dependencies::of_pom("boot", &fs::read_to_string(project.join("pom.xml"))?)?;
    let mut sources = BTreeMap::new();
    for entry in fs::read_dir(project.join("src/main/java/shop"))? {
        let entry = entry?;
        let name = entry.file_name().display().to_string();
        sources.insert(name, fs::read_to_string(entry.path())?);
    }
    let (old, mut pairs) = (compile(&sources, &jars)?, Vec::new());
    let changes = (1..).zip(toml::from_str::<List>(list)?.change);
    for (number, Change { what, edit }) in changes.filter(|it| is_wanted(&it.1.what)) {
        let mut sources = sources.clone();
        for Edit { file, old, new } in edit {
            let text = (sources
                .get_mut(&file)
                .filter(|it| it.matches(&old).count() == 1))
            .ok_or_else(|| format!("{what}: {file} has not one `{old}`"))?;
            *text = text.replace(&old, &new);
        }
        let pair = Pair {
            what,
            classpaths: [old.clone(), compile(&sources, &jars)?],
            choice: ["--package", "shop"].map(String::from),
            fix: None,
        };
        pairs.push((number, pair));
    }
    Ok(pairs)
}

/// Returns the whole class path. Lombok runs, since it is among the jars.
fn compile(sources: &BTreeMap<String, String>, jars: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let cache = judge::workspace().join("target/changes");
    let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one((sources, jars));
    let classes = cache.join(format!("classes-{hash:016x}"));
    if !classes.exists() {
        let staging = tempfile::tempdir_in(cache)?;
        for (name, text) in sources {
            fs::write(staging.path().join(name), text)?;
        }
        let mut javac = Jdk::pinned()?.tool("javac");
        javac.args(["-J-XX:TieredStopAtLevel=1", "-g", "-parameters"]);
        javac.args(["-d", "classes", "-cp", &judge::classpath(jars)?]);
        let output = javac.args(sources.keys()).current_dir(&staging).output()?;
        if !output.status.success() {
            return Err(String::from_utf8_lossy(&output.stderr).into());
        }
        fs::rename(staging.path().join("classes"), &classes)?;
    }
    Ok([&[classes], jars].concat())
}
