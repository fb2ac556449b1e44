//! Reads compiled Java classes and writes JUnit suites for them.

#[cfg_attr(not(test), expect(dead_code))]
mod verify;
