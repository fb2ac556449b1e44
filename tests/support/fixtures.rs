//! Opens fixtures for the unit tests of every crate.

use std::path::{Path, PathBuf};

use program::{Jdk, Program};

/// The classes of a folder under `testdata/`, on the pinned JDK.
pub fn program(fixtures: &str) -> Program {
    let classes = judge::fixtures(Path::new("testdata").join(fixtures)).unwrap();
    open(&judge::Jdk::pinned().unwrap(), &[classes])
}

pub fn open(jdk: &judge::Jdk, classpath: &[PathBuf]) -> Program {
    Program::open(Jdk::locate(Some(jdk.home())).unwrap(), classpath).unwrap()
}
