//! The form of every script: one assertion, in which `t<n>` names each term of the query.

use std::fmt::Write;

use crate::TermId;
use crate::query::Query;

pub(super) fn name(term: TermId) -> String {
    format!("t{}", term.raw())
}

#[derive(Default)]
pub(super) struct Script {
    declarations: String,
    bindings: Vec<String>,
    conditions: String,
}

impl Script {
    pub fn declare(&mut self, name: &str, sort: &str) {
        let _ = writeln!(self.declarations, "(declare-const {name} {sort})");
    }

    pub fn bind(&mut self, name: &str, value: &str) {
        self.bindings.push(format!("(let (({name} {value}))\n"));
    }

    pub fn require(&mut self, conditions: &str) {
        let _ = write!(self.conditions, " {conditions}");
    }

    /// Requires the roots of the query as well.
    pub fn finish(mut self, query: &Query) -> String {
        for &root in &query.roots {
            self.require(&name(root));
        }
        let (lets, ends) = (self.bindings.concat(), ")".repeat(self.bindings.len()));
        let (declarations, conditions) = (self.declarations, self.conditions);
        format!("{declarations}(assert\n{lets}(and true{conditions}){ends})\n")
    }
}
