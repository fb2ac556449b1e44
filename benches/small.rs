//! Times whole runs of `generate` on a small class: on a cold cache and a warm one, with many jars, and in many copies.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use clap::Parser;
use judge::Jdk;

const RUNS: usize = 7;
const ONE: &str = "--class=com.example.Account";

#[derive(Parser)]
#[command(bin_name = "cargo bench --bench small --")]
struct Options {
    /// A folder of jars, which are put before the class
    #[arg(long)]
    jars: Option<PathBuf>,
    /// Also time projects of so many copies of the class
    #[arg(long, value_delimiter = ',')]
    copies: Vec<usize>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

fn time(selection: &str, classpath: &[OsString], cache: &Path) -> Duration {
    let (out, start) = (tempfile::tempdir().unwrap(), Instant::now());
    let status = Command::new(env!("CARGO_BIN_EXE_suitesmith"))
        .args(["generate", selection, "--classpath"])
        .arg(std::env::join_paths(classpath).unwrap())
        .args([Path::new("--out"), out.path()])
        .args([Path::new("--java-home"), Jdk::pinned().unwrap().home()])
        .env("XDG_CACHE_HOME", cache)
        .stdout(Stdio::null())
        .status();
    assert!(status.unwrap().success());
    start.elapsed()
}

/// The folder of their classes.
fn copies(count: usize) -> PathBuf {
    let original = judge::workspace().join("testdata/example/com/example/Account.java");
    let (source, folder) = (
        fs::read_to_string(original).unwrap(),
        tempfile::tempdir().unwrap(),
    );
    for name in (0..count).map(|it| format!("Account{it}")) {
        fs::write(
            folder.path().join(format!("{name}.java")),
            source.replace("Account", &name),
        )
        .unwrap();
    }
    judge::fixtures(folder.path()).unwrap()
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
    let cold = median(|| time(ONE, &alone, tempfile::tempdir().unwrap().path()));
    let cache = tempfile::tempdir().unwrap();
    time(ONE, &alone, cache.path());
    let warm = median(|| time(ONE, &alone, cache.path()));
    println!("cold cache: {cold:.2?}\nwarm cache: {warm:.2?}");
    if let Some(jars) = options.jars {
        let classpath = [jars.join("*").into(), alone[0].clone()];
        println!(
            "with the jars: {:.2?}",
            median(|| time(ONE, &classpath, cache.path()))
        );
    }
    for count in options.copies {
        let time = time(
            "--package=com.example",
            &[copies(count).into()],
            cache.path(),
        );
        println!(
            "{count} copies: {time:.1?}, {:.0?} each",
            time / count as u32
        );
    }
}
