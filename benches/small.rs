//! Times whole runs of `generate` on a small class, on a cold cache and a warm one, and with many jars.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use clap::Parser;
use judge::Jdk;

const RUNS: usize = 7;

#[derive(Parser)]
#[command(bin_name = "cargo bench --bench small --")]
struct Options {
    /// A folder of jars, which are put before the class
    #[arg(long)]
    jars: Option<PathBuf>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

fn time(classpath: &[OsString], cache: &Path) -> Duration {
    let (out, start) = (tempfile::tempdir().unwrap(), Instant::now());
    let status = Command::new(env!("CARGO_BIN_EXE_suitesmith"))
        .args(["generate", "--class=com.example.Account", "--classpath"])
        .arg(std::env::join_paths(classpath).unwrap())
        .args([Path::new("--out"), out.path()])
        .args([Path::new("--java-home"), Jdk::pinned().unwrap().home()])
        .env("XDG_CACHE_HOME", cache)
        .stdout(Stdio::null())
        .status();
    assert!(status.unwrap().success());
    start.elapsed()
}

fn median(mut run: impl FnMut() -> Duration) -> Duration {
    let mut times = [(); RUNS].map(|()| run());
    times.sort();
    times[RUNS / 2]
}

fn main() {
    let options = Options::parse();
    if !options.bench {
        return;
    }
    let alone = [judge::fixtures("testdata/example").unwrap().into()];
    let cold = median(|| time(&alone, tempfile::tempdir().unwrap().path()));
    let cache = tempfile::tempdir().unwrap();
    time(&alone, cache.path());
    let warm = median(|| time(&alone, cache.path()));
    println!("cold cache: {cold:.2?}\nwarm cache: {warm:.2?}");
    if let Some(jars) = options.jars {
        let classpath = [jars.join("*").into(), alone[0].clone()];
        println!(
            "with the jars: {:.2?}",
            median(|| time(&classpath, cache.path()))
        );
    }
}
