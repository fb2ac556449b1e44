//! The classes of the tables in `benches/`, with their jars.

use std::path::PathBuf;

use crate::{Result, dependencies};

/// Classes that were drawn at random. Their artifacts come with their dependencies, and Mockito.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Sample {
    Apps,
    Sbst2020,
    Unseen,
}

impl Sample {
    pub fn name(self) -> &'static str {
        match self {
            Sample::Apps => "apps",
            Sample::Sbst2020 => "sbst2020",
            Sample::Unseen => "unseen",
        }
    }
}

pub struct Subject {
    pub class: String,
    pub classpath: Vec<PathBuf>,
    pub evosuite: Option<EvoSuite>,
    /// The best branch coverage that a competition published.
    pub best_percent: Option<f64>,
}

/// A figure is NaN where it is unknown.
pub struct EvoSuite {
    pub percent: f64,
    pub seconds: f64,
    pub tests: f64,
    pub lines: f64,
    /// Its own count of branches in percent, after each second of its search.
    pub timeline: Vec<f64>,
}

impl Subject {
    pub fn name(&self) -> &str {
        self.class.rsplit('.').next().unwrap_or_default()
    }
}

pub fn load(sample: Option<Sample>, held_out: bool, filters: &[String]) -> Result<Vec<Subject>> {
    let table = match sample {
        Some(Sample::Apps) => include_str!("../apps.tsv"),
        Some(Sample::Sbst2020) => include_str!("../sbst2020.tsv"),
        Some(Sample::Unseen) => include_str!("../unseen.tsv"),
        None if held_out => include_str!("../held-out.tsv"),
        None => include_str!("../corpus.tsv"),
    };
    let mut rows: Vec<Vec<&str>> = (table.lines())
        .filter(|line| !line.starts_with('#'))
        .skip(1)
        .map(|line| line.split('\t').collect())
        .collect();
    if let Some(unused) =
        (filters.iter()).find(|part| !rows.iter().any(|row| row[1].contains(*part)))
    {
        return Err(format!("no class has `{unused}` in its name").into());
    }
    rows.retain(|row| filters.is_empty() || filters.iter().any(|part| row[1].contains(part)));
    let artifacts = |row: &[&'static str]| row[0].split(' ').collect::<Vec<_>>();
    if sample.is_some() {
        let mockito = judge::jars(&judge::MOCKITO)?;
        let resolved = |row: &Vec<_>| {
            let own = dependencies::resolve(&artifacts(row))?;
            subject(row, [&own[..], &mockito].concat())
        };
        return rows.iter().map(resolved).collect();
    }
    // One run of Maven for all of them.
    judge::jars(&Vec::from_iter(rows.iter().flat_map(|row| artifacts(row))))?;
    let listed = |row: &Vec<_>| subject(row, judge::jars(&artifacts(row))?);
    rows.iter().map(listed).collect()
}

fn subject(row: &[&str], classpath: Vec<PathBuf>) -> Result<Subject> {
    let (evosuite, best_percent) = match row[2..] {
        [percent, best] => {
            let published = EvoSuite {
                percent: percent.parse()?,
                seconds: f64::NAN,
                tests: f64::NAN,
                lines: f64::NAN,
                timeline: Vec::new(),
            };
            (Some(published), Some(best.parse()?))
        }
        _ => (None, None),
    };
    Ok(Subject {
        class: row[1].to_owned(),
        classpath,
        evosuite,
        best_percent,
    })
}
