//! Joins the reports of shards into the one that a single run would have given.

use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::{FORMAT_VERSION, Report, files};
use crate::project::typed::ReadError;

#[derive(Debug, thiserror::Error)]
pub enum MergeError {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("{} is damaged, or is no report of `suitesmith generate`: {cause}", path.display())]
    Damaged {
        path: PathBuf,
        cause: serde_json::Error,
    },
    #[error("{} has format version {version}, but this suitesmith reads only version \
             {FORMAT_VERSION}; merge it with suitesmith {suitesmith}, which wrote it", path.display())]
    Version {
        path: PathBuf,
        version: u64,
        suitesmith: String,
    },
    #[error("{} was made with {first_fact}, but {} with {other_fact}; shards have to agree", first.display(), other.display())]
    Unlike {
        first: PathBuf,
        first_fact: String,
        other: PathBuf,
        other_fact: String,
    },
    #[error("{class} is in both {} and {}; shards share no class", earlier.display(), later.display())]
    Overlap {
        class: String,
        earlier: PathBuf,
        later: PathBuf,
    },
    #[error("there are no reports to merge")]
    NoReports,
}

/// What every version of the format starts with.
#[derive(Deserialize)]
struct Header {
    version: u64,
    suitesmith: String,
}

/// Each path is a JSON report, or a folder of `--report`.
pub fn merge(paths: &[PathBuf]) -> Result<Report, MergeError> {
    let (first, others) = paths.split_first().ok_or(MergeError::NoReports)?;
    let mut report = read(first)?;
    let mut classes = std::mem::take(&mut report.classes);
    let mut holders = FxHashMap::from_iter(classes.iter().map(|it| (it.class.clone(), first)));
    for path in others {
        let other = read(path)?;
        let mut pairs = facts(&report).into_iter().zip(facts(&other));
        if let Some((first_fact, other_fact)) = pairs.find(|(a, b)| a != b) {
            return Err(MergeError::Unlike {
                first: first.into(),
                first_fact,
                other: path.into(),
                other_fact,
            });
        }
        let own = other.classes;
        if let Some((class, &at)) = own.iter().find_map(|it| holders.get_key_value(&it.class)) {
            return Err(MergeError::Overlap {
                class: class.into(),
                earlier: at.into(),
                later: path.into(),
            });
        }
        // Two modules may each have a class of one name. Those fall into the same shard.
        holders.extend(own.iter().map(|it| (it.class.clone(), path)));
        classes.extend(own);
    }
    classes.sort_by(|a, b| a.class.cmp(&b.class));
    for mut class in classes {
        report.drop_known_findings(&mut class);
        report.classes.push(class);
    }
    Ok(report)
}

fn read(path: &Path) -> Result<Report, MergeError> {
    let path = match path.is_dir() {
        true => path.join(files::JSON),
        false => path.into(),
    };
    let bytes = fs::read(&path).map_err(|error| ReadError::new(path.display(), error))?;
    // PowerShell puts a byte order mark before redirected output, and may turn it into UTF-16.
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let damaged = |cause| MergeError::Damaged {
        path: path.clone(),
        cause,
    };
    let header: Header = serde_json::from_str(&text).map_err(damaged)?;
    if header.version != u64::from(FORMAT_VERSION) {
        return Err(MergeError::Version {
            path,
            version: header.version,
            suitesmith: header.suitesmith,
        });
    }
    serde_json::from_str(&text).map_err(damaged)
}

/// One report can name only one of each, and suites that differ in them are not one run's.
fn facts(report: &Report) -> [String; 4] {
    [
        format!("suitesmith {}", report.suitesmith),
        format!("Java {}", report.java),
        format!("Z3 {}", report.z3),
        format!("seed {}", report.seed),
    ]
}
