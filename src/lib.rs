//! Reads compiled Java classes and writes JUnit suites for them.
