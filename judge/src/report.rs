//! What the judge says about a suite, read from the lines that `Judge.java` writes.

use std::fmt;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    /// What kept the suite from running to its end: javac's errors, or the JVM's death.
    pub errors: Vec<String>,
    /// Of `javac -Xlint:all`, other than deprecation.
    pub warnings: Vec<String>,
    pub deprecations: usize,
    pub passed: usize,
    /// Each failed test's name, with what it threw.
    pub failed: Vec<String>,
    /// One for each measured class, unless the JVM died.
    pub coverage: Vec<Coverage>,
}

/// JaCoCo's counts of a class with its nested classes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Coverage {
    pub class: String,
    /// Of branches.
    pub covered: usize,
    pub total: usize,
    /// Those covered, and all.
    pub lines: [usize; 2],
    pub methods: [usize; 2],
    /// In the order of the source.
    pub missed: Vec<MissedLine>,
}

/// A line with a branch that was not covered.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct MissedLine {
    /// 0 if the class has no line numbers.
    pub line: usize,
    /// Such as `Outer$Inner.put(int, String)`.
    pub method: String,
    pub covered: usize,
    pub total: usize,
}

impl Report {
    /// The suite compiled, had tests, and passed them all.
    pub fn is_green(&self) -> bool {
        self.errors.is_empty() && self.failed.is_empty() && self.passed > 0
    }

    /// Takes in one line of the results.
    pub(crate) fn record(&mut self, fields: &[&str]) -> Option<()> {
        match *fields {
            ["error", message] => self.errors.push(message.to_owned()),
            ["warning", message] => self.warnings.push(message.to_owned()),
            ["deprecation", _] => self.deprecations += 1,
            ["passed"] => self.passed += 1,
            ["failed", message] => self.failed.push(message.to_owned()),
            ["class", class, covered, total, a, b, c, d] => self.coverage.push(Coverage {
                class: class.to_owned(),
                covered: covered.parse().ok()?,
                total: total.parse().ok()?,
                lines: [a.parse().ok()?, b.parse().ok()?],
                methods: [c.parse().ok()?, d.parse().ok()?],
                missed: Vec::new(),
            }),
            ["missed", method, line, covered, total] => {
                let missed = &mut self.coverage.last_mut()?.missed;
                missed.push(MissedLine {
                    line: line.parse().unwrap_or(0),
                    method: method.to_owned(),
                    covered: covered.parse().ok()?,
                    total: total.parse().ok()?,
                });
                missed.sort();
            }
            _ => return None,
        }
        Some(())
    }
}

impl Coverage {
    /// 100 for a class with no branches.
    pub fn percent(&self) -> f64 {
        match self.total {
            0 => 100.0,
            total => 100.0 * self.covered as f64 / total as f64,
        }
    }
}

impl fmt::Display for MissedLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let MissedLine {
            line,
            method,
            covered,
            total,
        } = self;
        write!(f, "line {line}: {covered}/{total} in {method}")
    }
}
