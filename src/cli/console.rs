//! Results on stdout and notes on stderr. Neither stream can cause a panic.

use std::io::{self, ErrorKind, Write};
use std::sync::OnceLock;

use host::home;
use serde::Serialize;

static FAILURE: OnceLock<io::Error> = OnceLock::new();

/// A failure is kept for the end of the run, since it is no reason to stop writing suites.
pub fn print(text: &str) {
    printed(writeln!(io::stdout(), "{text}"));
}

pub fn print_json(value: &impl Serialize) {
    let text = serde_json::to_string_pretty(value).map_err(io::Error::from);
    printed(text.and_then(|text| writeln!(io::stdout(), "{text}")));
}

/// Takes the result of a write to stdout. A reader that has gone away, such as `head`, lacks nothing.
pub fn printed(result: io::Result<()>) {
    if let Err(error) = result.and_then(|()| io::stdout().flush())
        && error.kind() != ErrorKind::BrokenPipe
    {
        _ = FAILURE.set(error);
    }
}

/// Why some result was lost, if any was.
pub fn failure() -> Option<String> {
    (FAILURE.get()).map(|error| format!("cannot write to stdout: {error}"))
}

/// Writes whole lines to stderr, whose own failure cannot be told anywhere.
pub fn note(text: &str) {
    if !text.is_empty() {
        _ = writeln!(io::stderr(), "{}", home::hidden_in(text.trim_end()));
    }
}
