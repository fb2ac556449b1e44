//! The results as Markdown.

use judge::Mutation;

use crate::generate::Written;
use crate::subjects::EvoSuite;
use crate::{Options, Row, Trial};

const SHOWN_PROBLEMS: usize = 5;
const KILLED: &str = "Killed %";

/// A figure is NaN where it is unknown.
struct Column {
    title: &'static str,
    decimals: usize,
    /// Whether its total means anything.
    summed: bool,
    figure: fn(&Row) -> f64,
}

const fn column(title: &'static str, decimals: usize, figure: fn(&Row) -> f64) -> Column {
    Column {
        title,
        decimals,
        summed: false,
        figure,
    }
}

const fn count(title: &'static str, figure: fn(&Row) -> f64) -> Column {
    Column {
        title,
        decimals: 0,
        summed: true,
        figure,
    }
}

const COLUMNS: [Column; 21] = [
    count("Branches", |row| ours(row, branches)),
    column("Covered %", 1, |row| ours(row, percent)),
    column("EvoSuite %", 1, |row| theirs(row, |e| e.percent)),
    column("Best tool %", 1, |row| {
        row.subject.best_percent.unwrap_or(f64::NAN)
    }),
    column("Lead", 1, |row| {
        ours(row, percent) - theirs(row, |e| e.percent)
    }),
    column("Own count %", 1, |row| {
        written(row, |w| {
            100.0 * w.branches_covered as f64 / w.branches as f64
        })
    }),
    count("Mutants", |row| mutants(row, |m| m.total)),
    column(KILLED, 1, |row| ours(row, killed)),
    count("Timed out", |row| mutants(row, |m| m.timed_out)),
    column("Rounds", 0, |row| written(row, |w| w.rounds as f64)),
    column("Time s", 1, |row| ours(row, |t| t.generation.seconds)),
    column("EvoSuite s", 0, |row| theirs(row, |e| e.seconds)),
    column("MiB", 0, |row| ours(row, |t| t.generation.own_mib)),
    column("JVM MiB", 0, |row| ours(row, |t| t.generation.jvm_mib)),
    count("Tests", |row| ours(row, |t| t.report.passed as f64)),
    count("Hollow", |row| written(row, |w| w.hollow as f64)),
    count("EvoSuite tests", |row| theirs(row, |e| e.tests)),
    count("Lines", |row| written(row, |w| w.lines as f64)),
    count("EvoSuite lines", |row| theirs(row, |e| e.lines)),
    count("Warnings", |row| {
        ours(row, |t| t.report.warnings.len() as f64)
    }),
    count("Flaked", |row| ours(row, flaked)),
];

fn branches(trial: &Trial) -> f64 {
    (trial.report.coverage.first()).map_or(f64::NAN, |coverage| coverage.total as f64)
}

fn percent(trial: &Trial) -> f64 {
    match trial.report.coverage.first() {
        Some(coverage) if trial.report.is_green() => coverage.percent(),
        _ => 0.0,
    }
}

fn killed(trial: &Trial) -> f64 {
    match &trial.mutation {
        Some(mutation) => mutation.percent(),
        None if trial.report.is_green() => f64::NAN,
        None => 0.0,
    }
}

fn flaked(trial: &Trial) -> f64 {
    (trial.repeated.as_ref()).map_or(f64::NAN, |runs| {
        (runs.failed.len() + runs.errors.len()) as f64
    })
}

fn mutants(row: &Row, figure: fn(&Mutation) -> usize) -> f64 {
    ours(row, |trial| {
        trial
            .mutation
            .as_ref()
            .map_or(f64::NAN, |m| figure(m) as f64)
    })
}

fn ours(row: &Row, figure: impl Fn(&Trial) -> f64) -> f64 {
    mean(&known(row.trials.iter().map(figure)))
}

fn written(row: &Row, figure: fn(&Written) -> f64) -> f64 {
    ours(row, |trial| {
        trial.generation.suite.as_ref().map_or(f64::NAN, figure)
    })
}

fn theirs(row: &Row, figure: fn(&EvoSuite) -> f64) -> f64 {
    row.subject.evosuite.as_ref().map_or(f64::NAN, figure)
}

fn known(figures: impl Iterator<Item = f64>) -> Vec<f64> {
    figures.filter(|figure| !figure.is_nan()).collect()
}

pub fn mean(figures: &[f64]) -> f64 {
    figures.iter().sum::<f64>() / figures.len() as f64
}

/// The seconds from start to end, and the percentage of branches.
pub fn time_and_coverage(row: &Row) -> (f64, f64) {
    (ours(row, |it| it.generation.seconds), ours(row, percent))
}

pub fn print_figures(rows: &[Row]) {
    let figures = |column: &Column| known(rows.iter().map(column.figure));
    let mutated = (rows.iter().flat_map(|row| &row.trials)).any(|trial| trial.mutation.is_some());
    let columns: Vec<_> = COLUMNS
        .iter()
        .filter(|column| mutated || column.title != KILLED)
        .filter(|column| !figures(column).is_empty())
        .collect();
    let width = rows
        .iter()
        .map(|row| row.subject.name().len())
        .fold(9, usize::max);
    let line = |name: &str, cell: &dyn Fn(&Column) -> String| {
        let cells: Vec<_> = (columns.iter())
            .map(|column| format!("{:>1$}", cell(column), column.title.len().max(6)))
            .collect();
        println!("| {name:width$} | {} |", cells.join(" | "));
    };
    let numbers = |name: &str, figure: &dyn Fn(&Column) -> f64| {
        line(name, &|column| match figure(column) {
            unknown if unknown.is_nan() => String::new(),
            figure => format!("{figure:.*}", column.decimals),
        });
    };
    line("Class", &|column| column.title.to_owned());
    line(&"-".repeat(width), &|column| {
        "-".repeat(column.title.len().max(6) - 1) + ":"
    });
    for row in rows {
        numbers(row.subject.name(), &|column| (column.figure)(row));
    }
    numbers("**Mean**", &|column| mean(&figures(column)));
    numbers("**Total**", &|column| {
        if column.summed {
            figures(column).iter().sum()
        } else {
            f64::NAN
        }
    });
    println!(
        "\nBranches are JaCoCo's, for the class with its nested classes. A suite that is missing or \
         fails counts as 0%.\nTime is from start to end. MiB is suitesmith's peak resident memory, \
         and JVM MiB that of its verifier, which comes on top.\n\
         EvoSuite's lines leave out its scaffolding. Warnings are those of `javac -Xlint:all` \
         other than deprecation.\nKilled is PIT's mutation score, with the mutants that timed out. \
         Flaked counts failures in repeated runs.\nA hollow test asserts nothing, only \"does not throw\" \
         or \"not null\", or that a null or a cast fails.\n"
    );
}

pub fn print_remarks(rows: &[Row], options: &Options) {
    for row in rows {
        for trial in &row.trials {
            let Trial { seed, report, .. } = trial;
            let repeated = trial.repeated.clone().unwrap_or_default();
            let mut remarks = Vec::new();
            for (kind, problems) in [
                ("error", &report.errors),
                ("failed", &report.failed),
                ("warning", &report.warnings),
                ("error when repeated", &repeated.errors),
                ("flaked", &repeated.failed),
            ] {
                let shown = problems.iter().take(SHOWN_PROBLEMS);
                remarks.extend(shown.map(|problem| format!("{kind}: {problem}")));
                if problems.len() > SHOWN_PROBLEMS {
                    remarks.push(format!("{kind}: {} more", problems.len() - SHOWN_PROBLEMS));
                }
            }
            if remarks.is_empty() && report.passed == 0 {
                remarks.push("error: the suite has no tests".to_owned());
            }
            if options.uncovered {
                let missed = report.coverage.iter().flat_map(|coverage| &coverage.missed);
                remarks.extend(missed.map(ToString::to_string));
            }
            if options.survivors {
                let survivors = trial
                    .mutation
                    .iter()
                    .flat_map(|mutation| &mutation.survivors);
                remarks.extend(survivors.map(ToString::to_string));
            }
            if !remarks.is_empty() {
                println!(
                    "### {}, seed {seed}\n\n- {}\n",
                    row.subject.name(),
                    remarks.join("\n- ")
                );
            }
        }
    }
}
