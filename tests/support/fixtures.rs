//! Opens fixtures for the unit tests of every crate.

use std::path::Path;

use program::{Jdk, Program};

/// The classes of a folder under `testdata/`, on the pinned JDK.
pub fn program(fixtures: &str) -> Program {
    let jdk = Jdk::locate(Some(judge::Jdk::pinned().unwrap().home())).unwrap();
    let classes = judge::fixtures(Path::new("testdata").join(fixtures)).unwrap();
    Program::open(jdk, &[classes]).unwrap()
}
