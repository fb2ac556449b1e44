//! The statements of one test: arrange, act and assert, each as a paragraph.

use engine::catalog::access::Access;
use engine::catalog::{Action, Probe};
use engine::harness::Subject;
use engine::harness::case::Case;
use indexmap::IndexSet;
use program::{ClassId, STRING};
use rustc_hash::{FxHashMap, FxHashSet};

use super::expressions::Context;
use super::imports::Imports;
use super::{Framework, Line, wrap};
use crate::suite::Test;

/// An argument, by its step and position.
pub type Place = (usize, usize);

pub struct Body<'a, 'p> {
    pub subject: &'p Subject<'p>,
    pub access: Access<'p>,
    pub imports: &'a mut Imports<'p>,
    pub framework: Framework,
    pub test: &'a Test,
    pub case: &'a Case,
    /// The steps, and the strings, that get a variable only to keep a line short.
    pub long_steps: FxHashSet<usize>,
    pub long_texts: IndexSet<Place>,
    /// For each step, the variable that holds its result.
    pub variables: Vec<Option<String>>,
    /// The arguments that are written as a variable, or that count along with a loop.
    pub stand_ins: FxHashMap<Place, String>,
    /// Methods that take code out of a test which would exceed the JVM's limit on a method's size.
    pub helpers: Vec<String>,
}

impl<'a, 'p> Body<'a, 'p> {
    pub fn new(
        subject: &'p Subject<'p>,
        imports: &'a mut Imports<'p>,
        framework: Framework,
        test: &'a Test,
    ) -> Self {
        Self {
            subject,
            access: Access::from_package_of(subject.program, subject.catalog.subject),
            imports,
            framework,
            test,
            case: &test.chosen.case,
            long_steps: FxHashSet::default(),
            long_texts: IndexSet::new(),
            variables: Vec::new(),
            stand_ins: FxHashMap::default(),
            helpers: Vec::new(),
        }
    }

    /// Gives arguments a variable until the lines are short, and wraps those that stay long.
    pub fn lines(&mut self) -> Vec<Line> {
        let imports = self.imports.clone();
        loop {
            let mut lines = self.draft();
            let mut long = lines.iter().filter(|line| !wrap::fits(&line.text));
            if !long.any(|line| line.step.is_some_and(|step| self.shorten(step))) {
                for line in &mut lines {
                    line.text = wrap::statement(&line.text);
                }
                return lines;
            }
            *self.imports = imports.clone();
        }
    }

    fn draft(&mut self) -> Vec<Line> {
        self.helpers.clear();
        self.assign_variables();
        let last = self.case.len() - 1;
        let mut arrange = Vec::new();
        let mut step = 0;
        while step < last {
            arrange.extend(self.text_variables(step));
            let (statement, steps) = match self.repetition(step) {
                Some((statement, steps)) => (Some(statement), steps),
                None => (self.statement(step), 1),
            };
            arrange.extend(statement.map(|text| Line::of_step(text, step)));
            step += steps;
        }
        arrange.extend(self.text_variables(last));
        let mut act = Vec::from_iter(self.act(last).map(|text| Line::of_step(text, last)));
        let mut checks = Vec::new();
        if self.test.throws.is_some() {
            checks.append(&mut act);
        }
        for (at, check) in self.test.checks.iter().enumerate() {
            checks.push(Line {
                text: self.check(check),
                step: self.variables[check.step].is_none().then_some(check.step),
                check: Some(at),
            });
        }
        let mut paragraphs = vec![arrange, act, checks];
        paragraphs.retain(|paragraph| !paragraph.is_empty());
        paragraphs.join(&Line::default())
    }

    fn text_variables(&mut self, step: usize) -> Vec<Line> {
        let places = self.long_texts.clone();
        let declare = |place: Place| {
            let (ty, value) = (self.imports.named(STRING), self.literal(place.0, place.1));
            Line {
                text: format!("{ty} {} = {value};", self.stand_ins[&place]),
                ..Line::default()
            }
        };
        places
            .into_iter()
            .filter(|place| place.0 == step)
            .map(declare)
            .collect()
    }

    /// Whether the last call stands in the lambda of an assertion.
    pub fn is_act_wrapped(&self) -> bool {
        self.test.throws.is_some()
            || (self.test.checks.is_empty() && self.framework == Framework::Junit5)
    }

    fn act(&mut self, last: usize) -> Option<String> {
        if !self.is_act_wrapped() {
            return self.statement(last);
        }
        let effect = self.effect(last);
        Some(match self.test.throws {
            Some(exception) => {
                let (assertion, class) = (
                    self.imports.assertion("assertThrows"),
                    self.imports.class(exception),
                );
                format!("{assertion}({class}.class, () -> {effect});")
            }
            // As a supplier, the lambda would have to name that type.
            None if self.has_hidden_type(last) => format!(
                "{}(() -> {{ {effect}; }});",
                self.imports.assertion("assertDoesNotThrow")
            ),
            None => format!(
                "{}(() -> {effect});",
                self.imports.assertion("assertDoesNotThrow")
            ),
        })
    }

    /// A step as the body of a lambda. Reading a field is no statement, so that takes a call.
    fn effect(&mut self, step: usize) -> String {
        let expression = self.expression(step, Context::Typed);
        match self.invokable(step).action {
            Action::Load(_) => format!("{}.valueOf({expression})", self.imports.named(STRING)),
            _ => expression,
        }
    }

    /// `None` for a step that is written where it is used.
    pub fn statement(&mut self, step: usize) -> Option<String> {
        let action = &self.invokable(step).action;
        let Some(name) = self.variables[step].clone() else {
            let has_effect = match action {
                Action::Call { .. } | Action::Store(_) => true,
                Action::Stub(_) => !self.is_lambda(step),
                _ => false,
            };
            return (has_effect && self.mentions(step) == 0)
                .then(|| self.expression(step, Context::Typed) + ";");
        };
        let value = self.expression(step, Context::Declaration);
        let ty = self.imports.ty(self.result_type(step)?);
        Some(format!("{ty} {name} = {value};"))
    }

    /// The `throws` clause that the calls outside an assertion's lambda need.
    pub fn throws_clause(&mut self) -> String {
        let (program, checked) = (self.subject.program, self.checked_exceptions());
        let name = match checked.first() {
            None => return String::new(),
            Some(&only) if checked.len() == 1 && self.access.class(only) => {
                self.imports.class(only)
            }
            _ if checked
                .iter()
                .all(|&class| program.extends(class, "java/lang/Exception")) =>
            {
                self.imports.named("java/lang/Exception")
            }
            _ => self.imports.named("java/lang/Throwable"),
        };
        format!(" throws {name}")
    }

    fn checked_exceptions(&self) -> IndexSet<ClassId> {
        let program = self.subject.program;
        let last = self.case.len() - 1;
        let is_wrapped = |step| self.is_act_wrapped() && self.statement_of(step) == last;
        let calls = (0..=last)
            .filter(|&step| !is_wrapped(step))
            .filter_map(|step| match &self.invokable(step).action {
                Action::Stub(stub) => Some(stub.constructor),
                _ => self.invokable(step).method(),
            });
        let probes =
            (self.test.checks.iter()).filter_map(|check| match check.via.as_ref()?.probe {
                Probe::Method(method) => Some(method),
                Probe::Field(_) => None,
            });
        let is_unchecked = |class| {
            ["java/lang/RuntimeException", "java/lang/Error"]
                .iter()
                .any(|root| program.extends(class, root))
        };
        let declared = calls
            .chain(probes)
            .flat_map(|method| program.declared_exceptions(method));
        declared
            .filter_map(|name| program.load(&name).ok())
            .filter(|&class| !is_unchecked(class))
            .collect()
    }
}
