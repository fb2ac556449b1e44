//! Joins the reports of shards into the one that a single run would have given.

use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::{ClassReport, FORMAT_VERSION, Report, files};

/// What every version of the format starts with.
#[derive(Deserialize)]
struct Header {
    version: u64,
    suitesmith: String,
}

/// Each path is a JSON report, or a folder of `--report`.
pub fn merge(paths: &[PathBuf]) -> Result<Report, String> {
    let mut first: Option<(&Path, Report)> = None;
    let mut classes: Vec<ClassReport> = Vec::new();
    let mut holders: FxHashMap<String, &Path> = FxHashMap::default();
    for path in paths {
        let mut report = read(path)?;
        let own = std::mem::take(&mut report.classes);
        match &first {
            Some((first_path, first)) => check_alike((first_path, first), (path, &report))?,
            None => first = Some((path, report)),
        }
        if let Some((class, other)) = own.iter().find_map(|it| holders.get_key_value(&it.class)) {
            let (other, path) = (other.display(), path.display());
            return Err(format!(
                "{class} is in both {other} and {path}; shards share no class"
            ));
        }
        // Two modules may each have a class of one name. Those fall into the same shard.
        holders.extend(own.iter().map(|it| (it.class.clone(), path.as_path())));
        classes.extend(own);
    }
    let (_, mut report) = first.ok_or("there are no reports to merge")?;
    classes.sort_by(|a, b| a.class.cmp(&b.class));
    for mut class in classes {
        report.drop_known_findings(&mut class);
        report.classes.push(class);
    }
    Ok(report)
}

fn read(path: &Path) -> Result<Report, String> {
    let path = if path.is_dir() {
        &path.join(files::JSON)
    } else {
        path
    };
    let name = path.display();
    let bytes = fs::read(path).map_err(|error| format!("cannot read {name}: {error}"))?;
    // PowerShell puts a byte order mark before redirected output, and may turn it into UTF-16.
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let damaged =
        |error| format!("{name} is damaged, or is no report of `suitesmith generate`: {error}");
    let Header {
        version,
        suitesmith,
    } = serde_json::from_str(&text).map_err(damaged)?;
    if version != u64::from(FORMAT_VERSION) {
        return Err(format!(
            "{name} has format version {version}, but this suitesmith reads only version \
             {FORMAT_VERSION}; merge it with suitesmith {suitesmith}, which wrote it"
        ));
    }
    serde_json::from_str(&text).map_err(damaged)
}

/// One report can name only one of each, and suites that differ in them are not one run's.
fn check_alike((a_path, a): (&Path, &Report), (b_path, b): (&Path, &Report)) -> Result<(), String> {
    let facts = |it: &Report| {
        [
            format!("suitesmith {}", it.suitesmith),
            format!("Java {}", it.java),
            format!("Z3 {}", it.z3),
            format!("seed {}", it.seed),
        ]
    };
    match facts(a).into_iter().zip(facts(b)).find(|(a, b)| a != b) {
        Some((a, b)) => Err(format!(
            "{} was made with {a}, but {} with {b}; shards have to agree",
            a_path.display(),
            b_path.display()
        )),
        None => Ok(()),
    }
}
