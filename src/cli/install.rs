//! The commands that go with installing: `doctor`, `completions` and `man`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Subcommand;
use clap_complete::Shell;
use host::home;
use program::Withheld;
use solver::{Answer, BinaryOp, Cache, Config, Primitive, Relation, Solver, Sort, Terms};

use super::{Fallible, NOT_READY, print};
use crate::project::build::jdks::Jdks;
use crate::verify::{Source, Verdict, Verifier, confinement};

const SAMPLE: Source = Source {
    class_name: "Sample",
    text: "class Sample {
        @org.junit.jupiter.api.Test
        void adds() {
            org.junit.jupiter.api.Assertions.assertEquals(2, Math.addExact(1, 1));
        }
    }",
    release: 8,
};

#[derive(Subcommand)]
pub enum Command {
    /// Check that the JDK and Z3 work, and say how this system confines the checking JVM
    Doctor {
        /// The JDK to use [default: JAVA_HOME, else the `java` on the path]
        #[arg(long, value_name = "DIR")]
        java_home: Option<PathBuf>,
    },
    /// Print the completions for a shell
    Completions {
        /// The shell that will read them
        shell: Shell,
    },
    /// Write the man pages into a folder
    Man {
        /// Such as ~/.local/share/man/man1
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
}

impl Command {
    pub fn run(&self, mut cli: clap::Command) -> Fallible<ExitCode> {
        match self {
            Self::Doctor { java_home } => return Ok(doctor(java_home.as_deref())),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(*shell, &mut cli, "suitesmith", &mut script);
                print(String::from_utf8_lossy(&script).trim_end());
            }
            Self::Man { folder } => std::fs::create_dir_all(folder)
                .and_then(|()| clap_mangen::generate_to(cli, folder))
                .map_err(|error| format!("cannot write {}: {error}", folder.display()))?,
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn doctor(java_home: Option<&Path>) -> ExitCode {
    print(concat!("suitesmith ", env!("CARGO_PKG_VERSION")));
    let mut code = ExitCode::SUCCESS;
    for (part, result) in [("JDK", try_jdk(java_home)), ("Z3", try_z3())] {
        print(&home::hidden_in(&match result {
            Ok(found) => format!("ok: {part} {found}"),
            Err(error) => {
                code = NOT_READY.into();
                format!("failed: {part}: {error}")
            }
        }));
    }
    print("ok: the checking JVM gets a fixed environment, private folders and no logging set-up");
    for guard in confinement::guards() {
        let promise = guard.promise;
        print(&match guard.enforced_by {
            Some(means) => format!("ok: the checking JVM {promise}, enforced by {means}"),
            None => format!("not enforced on this system: that the checking JVM {promise}"),
        });
    }
    code
}

fn try_jdk(home: Option<&Path>) -> Fallible<String> {
    let jdk = Jdks::find(home)?.ours;
    let found = format!("{} at {}", jdk.version(), jdk.home().display());
    match Verifier::new(jdk.home(), &[], &Withheld::default())?.check(&SAMPLE, &[])? {
        Verdict::Ran(failures, _) if failures.is_empty() => {
            Ok(format!("{found} compiles and runs a test"))
        }
        verdict => Err(format!("{found} does not pass a sample test: {verdict:?}").into()),
    }
}

fn try_z3() -> Fallible<String> {
    let only_z3 = Config {
        orderings: false,
        intervals: false,
        linear: false,
        search: false,
        ..Config::default()
    };
    let mut terms = Terms::default();
    let x = terms.variable(Primitive::Int, 0);
    let [seven, product] = [7, 91].map(|bits| terms.constant(Sort::Int, bits));
    let times_seven = terms.binary(BinaryOp::Mul, x, seven);
    let goal = terms.compare(Relation::Eq, times_seven, product);
    let version = solver::z3_version();
    match Solver::new(&only_z3, &Cache::default()).solve(&terms, &[], goal) {
        Answer::Model(model) if terms.evaluate(x, &model) == 13 => {
            Ok(format!("{version} solves an equation"))
        }
        _ => Err(format!("{version} cannot solve 7x = 91").into()),
    }
}
