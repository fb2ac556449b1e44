//! The classes of existing tests, which join a program after it was opened.
//!
//! They are found by name alone. No search of the class path lists them, so they shape no suite.

use std::sync::PoisonError;

use crate::Program;

impl Program {
    /// Takes class files by internal name. They hide those on the class path that are not loaded yet.
    pub fn add_tests(&self, classes: impl IntoIterator<Item = (String, Vec<u8>)>) {
        let mut tests = self.tests.write().unwrap_or_else(PoisonError::into_inner);
        let mut by_name = self.by_name.write().unwrap_or_else(PoisonError::into_inner);
        for (name, bytes) in classes {
            if by_name.get(name.as_str()).is_some_and(Result::is_err) {
                by_name.remove(name.as_str());
            }
            tests.insert(name, bytes);
        }
    }

    pub(super) fn test_file(&self, name: &str) -> Option<Vec<u8>> {
        let tests = self.tests.read().unwrap_or_else(PoisonError::into_inner);
        tests.get(name).cloned()
    }
}
