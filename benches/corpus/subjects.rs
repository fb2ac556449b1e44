//! The classes of `corpus.tsv` and `held-out.tsv`, with their jars.

use std::path::PathBuf;

use crate::Result;

pub struct Subject {
    pub class: String,
    pub classpath: Vec<PathBuf>,
    pub evosuite: Option<EvoSuite>,
}

#[derive(Clone, Copy)]
pub struct EvoSuite {
    pub percent: f64,
    pub seconds: f64,
    pub tests: f64,
    pub lines: f64,
}

impl Subject {
    pub fn name(&self) -> &str {
        self.class.rsplit('.').next().unwrap_or_default()
    }
}

pub fn load(held_out: bool, filters: &[String]) -> Result<Vec<Subject>> {
    let table = if held_out {
        include_str!("../held-out.tsv")
    } else {
        include_str!("../corpus.tsv")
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
    // One run of Maven for all of them.
    judge::jars(
        &rows
            .iter()
            .flat_map(|row| row[0].split(' '))
            .collect::<Vec<_>>(),
    )?;
    rows.iter().map(|row| subject(row)).collect()
}

fn subject(row: &[&str]) -> Result<Subject> {
    let evosuite = match row[2..] {
        [branches, covered, seconds, tests, lines] => Some(EvoSuite {
            percent: 100.0 * covered.parse::<f64>()? / branches.parse::<f64>()?,
            seconds: seconds.parse()?,
            tests: tests.parse()?,
            lines: lines.parse()?,
        }),
        _ => None,
    };
    Ok(Subject {
        class: row[1].to_owned(),
        classpath: judge::jars(&row[0].split(' ').collect::<Vec<_>>())?,
        evosuite,
    })
}
