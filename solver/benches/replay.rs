//! Replays a folder of dumped queries through the chain, and through Z3 alone.
//!
//! `cargo bench -p suitesmith-solver --bench replay -- FOLDER [COUNT]` takes the first `COUNT`
//! queries by name. Names are digests, so that is an even sample.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use suitesmith_solver::recording::{Recording, Replay, Strategy};
use suitesmith_solver::{Config, Effort, Stats, z3_version};

#[derive(Default)]
struct Tally {
    time: Duration,
    work: u64,
    unknowns: usize,
}

impl Tally {
    fn add(&mut self, (replay, time): &(Replay, Duration)) {
        self.time += *time;
        self.work += replay.work;
        self.unknowns += usize::from(replay.satisfiable.is_none());
    }

    fn print(&self, name: &str) {
        let per_unit = self.time.as_nanos() as f64 / self.work.max(1) as f64;
        println!(
            "  {name:<6}{:>10.1?}  {} unknown  {per_unit:.1} ns a unit of work",
            self.time, self.unknowns
        );
    }
}

fn timed<T>(run: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    (run(), start.elapsed())
}

fn recordings(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let entries = folder
        .read_dir()?
        .map(|entry| entry.map(|entry| entry.path()));
    let mut paths = entries.collect::<Result<Vec<_>, _>>()?;
    paths.retain(|path| {
        path.extension()
            .is_some_and(|extension| extension == "json")
    });
    paths.sort();
    Ok(paths)
}

fn run(folder: &Path, count: usize) -> Result<(), Box<dyn Error>> {
    let mut paths = recordings(folder).map_err(|error| format!("{}: {error}", folder.display()))?;
    paths.truncate(count);
    if paths.is_empty() {
        return Err(format!("no queries in {}", folder.display()).into());
    }
    let config = Config::default();
    let mut stats = Stats::default();
    let [mut chain_all, mut z3_all, mut chain_alone, mut z3_same] = <[Tally; 4]>::default();
    let mut settled_alone = 0;
    for path in &paths {
        let query =
            Recording::read(path).map_err(|error| format!("{}: {error}", path.display()))?;
        let ((replay, layers), time) = timed(|| query.solve(&config, Effort::Normal));
        let chain = (replay, time);
        // Z3 gets the better tactic for each query, which no real caller could know beforehand.
        let tries = [Strategy::Smt, Strategy::BitBlast]
            .map(|strategy| timed(|| query.solve_with_z3(strategy, config.z3_rlimit)));
        let z3 = tries
            .into_iter()
            .min_by_key(|(replay, time)| (replay.satisfiable.is_none(), *time))
            .ok_or("no tactic")?;
        if chain
            .0
            .satisfiable
            .zip(z3.0.satisfiable)
            .is_some_and(|(ours, theirs)| ours != theirs)
        {
            return Err(format!("the chain and Z3 disagree on {}", path.display()).into());
        }
        chain_all.add(&chain);
        z3_all.add(&z3);
        if layers.z3_calls == 0 && chain.0.satisfiable.is_some() {
            settled_alone += 1;
            chain_alone.add(&chain);
            z3_same.add(&z3);
        }
        stats += layers;
    }
    let share = 100.0 * f64::from(settled_alone) / paths.len() as f64;
    let speedup = |ours: &Tally, theirs: &Tally| theirs.time.div_duration_f64(ours.time);
    println!(
        "{} distinct queries, Z3 {} with rlimit {}",
        paths.len(),
        z3_version(),
        config.z3_rlimit
    );
    println!(
        "Settled without Z3: {settled_alone} ({share:.1}%), {:.1} times as fast",
        speedup(&chain_alone, &z3_same)
    );
    chain_alone.print("chain");
    z3_same.print("Z3");
    println!(
        "All queries: {:.1} times as fast",
        speedup(&chain_all, &z3_all)
    );
    chain_all.print("chain");
    z3_all.print("Z3");
    println!("{:<12}{:>8}{:>8}{:>12}", "Layer", "sat", "unsat", "time");
    for (name, layer) in stats.layers() {
        println!(
            "{name:<12}{:>8}{:>8}{:>12.1?}",
            layer.sat,
            layer.unsat,
            Duration::from_nanos(layer.nanos)
        );
    }
    Ok(())
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args()
        .skip(1)
        .filter(|argument| argument != "--bench")
        .collect();
    let outcome = match &arguments[..] {
        [] => {
            eprintln!("Nothing to replay: give a folder of dumped queries.");
            Ok(())
        }
        [folder] => run(folder.as_ref(), usize::MAX),
        [folder, count] => match count.parse() {
            Ok(count) => run(folder.as_ref(), count),
            Err(_) => Err(format!("{count} is not a number of queries").into()),
        },
        _ => Err("usage: replay FOLDER [COUNT]".into()),
    };
    if let Err(error) = &outcome {
        eprintln!("error: {error}");
    }
    ExitCode::from(u8::from(outcome.is_err()))
}
