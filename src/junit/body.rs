//! The statements of one test: which steps get a variable, which become a loop, and their layout.

use rustc_hash::FxHashMap;
use solver::Primitive;

use super::expressions::Context;
use super::imports::Imports;
use super::{Framework, Line};
use crate::analysis::access::{Access, is_identifier};
use crate::analysis::catalog::{Action, Probe, Role};
use crate::analysis::generics;
use crate::explore::Subject;
use crate::explore::case::{Arg, Case};
use crate::program::Type;
use crate::suite::{Expected, Test, words};

/// So many like calls in a row become a loop.
const LOOP: usize = 4;
/// An argument that takes more weight than this to write gets a variable.
const MAX_INLINE_WEIGHT: u32 = 60;
/// A variable with one of these names would hide a package.
const PACKAGE_ROOTS: [&str; 6] = ["java", "javax", "org", "com", "net", "i"];

pub struct Body<'a, 'p> {
    pub subject: &'p Subject<'p>,
    pub access: Access<'p>,
    pub imports: &'a mut Imports<'p>,
    pub framework: Framework,
    pub test: &'a Test,
    pub case: &'a Case,
    /// Spell out every cast and type argument, because javac did not get there by itself.
    pub is_explicit: bool,
    pub variables: Vec<Option<String>>,
    /// The arguments, by step and position, that count along with a loop.
    pub counters: FxHashMap<(usize, usize), String>,
}

impl Body<'_, '_> {
    pub fn lines(&mut self) -> Vec<Line> {
        let last = self.case.len() - 1;
        for step in 0..=last {
            if self.needs_variable(step) {
                self.variables[step] = Some(self.variable_name(step));
            }
        }
        let mut arrange = Vec::new();
        let mut step = 0;
        while step < last {
            let (statement, steps) = self
                .repetition(step)
                .unwrap_or_else(|| (self.statement(step), 1));
            arrange.extend(statement);
            step += steps;
        }
        let act = self.act(last);
        let is_asserted = self.test.throws.is_some() || self.test.checks.is_empty();
        let checks = self.test.checks.iter().enumerate().map(|(at, check)| Line {
            text: self.check(check),
            check: Some(at),
        });
        let mut checks: Vec<Line> = checks.collect();
        let plain = |text: String| Line { text, check: None };
        let mut act: Vec<Line> = act.into_iter().map(plain).collect();
        if is_asserted {
            checks.splice(..0, act.drain(..));
        }
        let paragraphs = [arrange.into_iter().map(plain).collect(), act, checks];
        let mut lines: Vec<Line> = Vec::new();
        for paragraph in paragraphs.into_iter().filter(|it| !it.is_empty()) {
            lines.extend((!lines.is_empty()).then(|| plain(String::new())));
            lines.extend(paragraph);
        }
        lines
    }

    fn act(&mut self, last: usize) -> Option<String> {
        if let Some(exception) = self.test.throws {
            let (assertion, class) = (
                self.imports.assertion("assertThrows"),
                self.imports.class(exception),
            );
            return Some(format!(
                "{assertion}({class}.class, () -> {});",
                self.effect(last)
            ));
        }
        if self.test.checks.is_empty() && self.framework == Framework::Junit5 {
            return Some(format!(
                "{}(() -> {});",
                self.imports.assertion("assertDoesNotThrow"),
                self.effect(last)
            ));
        }
        self.statement(last)
    }

    /// A step as the body of a lambda. Reading a field is no statement, so that takes a call.
    fn effect(&mut self, step: usize) -> String {
        let expression = self.expression(step, Context::Typed);
        match self.invokable(step).action {
            Action::Load(_) => format!(
                "{}.valueOf({expression})",
                self.imports.named(crate::program::STRING)
            ),
            _ => expression,
        }
    }

    /// How often a step's result is named after the step itself.
    fn mentions(&self, step: usize) -> usize {
        fn count(expected: &Expected, step: usize) -> usize {
            match expected {
                Expected::Array(elements) | Expected::List(elements) => {
                    elements.iter().map(|it| count(it, step)).sum()
                }
                other => usize::from(*other == Expected::Same(step)),
            }
        }
        let in_steps = self
            .case
            .steps
            .iter()
            .flat_map(|it| it.results())
            .filter(|&it| it == step)
            .count();
        in_steps
            + self
                .test
                .checks
                .iter()
                .map(|it| usize::from(it.step == step) + count(&it.expected, step))
                .sum::<usize>()
    }

    fn needs_variable(&self, step: usize) -> bool {
        let (invokable, mentions) = (self.invokable(step), self.mentions(step));
        let program = self.subject.program;
        let is_constant = match invokable.action {
            Action::ClassLiteral(_) => true,
            Action::Load(field) => !invokable.has_receiver && program.field(field).flags.is_final(),
            _ => false,
        };
        if mentions == 0 || is_constant {
            return false;
        }
        if step + 1 == self.case.len() {
            // The call has to run before anything else is looked at.
            let first = self
                .test
                .checks
                .first()
                .filter(|check| check.step == step && check.via.is_none());
            return mentions > 1 || first.is_none() || matches!(invokable.action, Action::Stub(_));
        }
        let Some((user, position)) = self.user(step).filter(|_| mentions == 1) else {
            return true;
        };
        let taker = self.invokable(user);
        let is_answers = |step: usize, position: usize| matches!(&self.invokable(step).action, Action::Stub(stub) if position >= stub.constructor_parameters);
        let is_generic_array = invokable.action == Action::NewArray
            && !self.result_type(step).is_some_and(generics::is_reifiable);
        if is_answers(user, position) || is_generic_array {
            return false;
        }
        // A stub returns the same object each time.
        let is_answer = taker.action == Action::NewArray
            && self
                .user(user)
                .is_some_and(|(stub, at)| is_answers(stub, at));
        let is_receiver = position == 0 && taker.has_receiver;
        let only_makes = match invokable.action {
            Action::NewArray => true,
            Action::Stub(_) => self.is_lambda(step),
            Action::Call { .. } => {
                !invokable.has_receiver
                    && (invokable.role == Role::Support
                        || self.case.steps[step].results().next().is_none())
            }
            _ => false,
        };
        // What is inlined runs late, so nothing in between may have changed what it takes.
        let takes_shared = self.case.steps[step].results().any(|used| {
            self.variables[used].is_some()
                && self.case.steps[step + 1..user]
                    .iter()
                    .any(|it| it.uses(used))
        });
        is_receiver
            || is_answer
            || !only_makes
            || takes_shared
            || self.is_explicit
            || self.inline_weight(step) > MAX_INLINE_WEIGHT
    }

    fn inline_weight(&self, step: usize) -> u32 {
        let inlined = self.case.steps[step]
            .results()
            .filter(|&used| self.variables[used].is_none());
        self.case.steps[step].weight(&self.subject.catalog)
            + inlined.map(|used| self.inline_weight(used)).sum::<u32>()
    }

    /// The first step that takes a result, with the position where it does.
    fn user(&self, step: usize) -> Option<(usize, usize)> {
        let mut later = self.case.steps.iter().enumerate().skip(step + 1);
        later.find_map(|(at, user)| {
            Some((
                at,
                user.args.iter().position(|arg| *arg == Arg::Result(step))?,
            ))
        })
    }

    fn variable_name(&self, step: usize) -> String {
        let invokable = self.invokable(step);
        let by_type = match self.result_type(step) {
            Some(Type::Array(_)) => "Values".into(),
            ty => {
                let name = words(
                    ty.and_then(Type::class_name)
                        .and_then(|it| it.rsplit(['/', '$']).next())
                        .unwrap_or("Value"),
                );
                // `CircularFifoQueue` is a queue.
                let last_word = name
                    .char_indices()
                    .rev()
                    .find(|&(at, char)| char.is_uppercase() && name[at..].len() > 2)
                    .map_or(0, |it| it.0);
                if name.len() > 14 {
                    name[last_word..].into()
                } else {
                    name
                }
            }
        };
        let method = invokable
            .method()
            .map(|it| self.subject.program.method(it))
            .filter(|it| !it.is_constructor());
        let by_method = method.filter(|it| {
            invokable.has_receiver
                && (it.name.ends_with("Set") || it.name.ends_with(&by_type) || it.name == "values")
        });
        let parameter = self
            .user(step)
            .and_then(|(user, position)| self.invokable(user).parameter(position).name.clone());
        let is_receiver = self
            .case
            .steps
            .iter()
            .any(|it| it.receiver(&self.subject.catalog) == Some(step));
        let wanted = match (
            by_method,
            parameter.filter(|it| it.len() > 3 && !is_receiver),
        ) {
            (Some(method), _) => words(&method.name).trim_start_matches("Get").to_string(),
            _ if step + 1 == self.case.len() && method.is_some() && step > 0 => "Result".into(),
            (None, Some(parameter)) => words(&parameter),
            (None, None) => by_type,
        };
        let capitals = wanted.chars().take_while(|it| it.is_uppercase()).count();
        let lowered = if capitals > 1 && capitals < wanted.chars().count() {
            capitals - 1
        } else {
            capitals
        };
        let name: String = wanted
            .chars()
            .enumerate()
            .flat_map(|(at, char)| {
                if at < lowered {
                    char.to_lowercase().collect()
                } else {
                    vec![char]
                }
            })
            .collect();
        self.unused_name(&name, &[])
    }

    pub fn unused_name(&self, wanted: &str, also_taken: &[String]) -> String {
        let wanted = if is_identifier(wanted) && !PACKAGE_ROOTS.contains(&wanted) {
            wanted
        } else {
            "value"
        };
        let is_free = |name: &String| {
            !self
                .variables
                .iter()
                .flatten()
                .chain(also_taken)
                .any(|taken| taken == name)
        };
        let other = format!("other{}", crate::suite::capitalise(wanted));
        let numbered = (3..).map(|number| format!("{wanted}{number}"));
        [wanted.into(), other]
            .into_iter()
            .chain(numbered)
            .find(is_free)
            .unwrap_or_default()
    }

    /// `None` for a step that is written where it is used.
    fn statement(&mut self, step: usize) -> Option<String> {
        let action = &self.invokable(step).action;
        let Some(name) = self.variables[step].clone() else {
            let has_effect = matches!(action, Action::Call { .. } | Action::Store(_))
                || (matches!(action, Action::Stub(_)) && !self.is_lambda(step));
            return (self.mentions(step) == 0 && has_effect)
                .then(|| self.expression(step, Context::Typed) + ";");
        };
        let value = match action {
            Action::NewArray if !self.case.steps[step].args.is_empty() => {
                format!("{{{}}}", self.elements(step).join(", "))
            }
            _ => self.expression(step, Context::Typed),
        };
        Some(format!(
            "{} {name} = {value};",
            self.imports.ty(self.result_type(step)?)
        ))
    }

    /// A loop over the like calls from `first` on, and how many steps it stands for.
    fn repetition(&mut self, first: usize) -> Option<(Option<String>, usize)> {
        let steps = &self.case.steps[first..self.case.len() - 1];
        let difference = |a: &Arg, b: &Arg| match (a, b) {
            _ if a == b => Some(0),
            (Arg::Number(ty, a), Arg::Number(other, b))
            | (Arg::Boxed(ty, a), Arg::Boxed(other, b))
                if ty == other =>
            {
                let is_small = matches!(ty, Primitive::Int | Primitive::Long)
                    && (*a as i64).unsigned_abs() < 1 << 30;
                Some(b.wrapping_sub(*a) as i64)
                    .filter(|stride| is_small && stride.unsigned_abs() == 1)
            }
            _ => None,
        };
        let strides = |pair: &[crate::explore::case::Step]| -> Option<Vec<i64>> {
            (pair[0].call == pair[1].call && pair[0].args.len() == pair[1].args.len())
                .then_some(())?;
            pair[0]
                .args
                .iter()
                .zip(&pair[1].args)
                .map(|(a, b)| difference(a, b))
                .collect()
        };
        let wanted = strides(steps.get(..2)?)?;
        let alike = 1 + steps
            .windows(2)
            .take_while(|pair| strides(pair).as_ref() == Some(&wanted))
            .count();
        let count = (first..first + alike)
            .take_while(|&step| self.mentions(step) == 0)
            .count();
        (count >= LOOP).then_some(())?;
        for (position, stride) in wanted
            .into_iter()
            .enumerate()
            .filter(|(_, stride)| *stride != 0)
        {
            let (ty, &mut start) = steps[0].args[position].clone().number_mut()?;
            let suffix = if ty == Primitive::Long { "L" } else { "" };
            self.counters.insert(
                (first, position),
                match (start as i64, stride) {
                    (0, 1) if suffix.is_empty() => "i".into(),
                    (start, 1) if start >= 0 => format!("i + {start}{suffix}"),
                    (start, 1) => format!("i - {}{suffix}", -start),
                    (start, _) => format!("{start}{suffix} - i"),
                },
            );
        }
        let statement = self.statement(first)?;
        Some((
            Some(format!(
                "for (int i = 0; i < {count}; i++) {{\n    {statement}\n}}"
            )),
            count,
        ))
    }

    /// The `throws` clause that the calls outside an assertion's lambda need.
    pub fn throws_clause(&mut self) -> String {
        let program = self.subject.program;
        let is_wrapped = self.test.throws.is_some()
            || (self.test.checks.is_empty() && self.framework == Framework::Junit5);
        let calls = (0..self.case.len() - usize::from(is_wrapped)).filter_map(|step| {
            match &self.invokable(step).action {
                Action::Stub(stub) => Some(stub.constructor),
                _ => self.invokable(step).method(),
            }
        });
        let probes = self
            .test
            .checks
            .iter()
            .filter_map(|check| match check.via.as_ref()?.probe {
                Probe::Method(method) => Some(method),
                Probe::Field(_) => None,
            });
        let declared = calls
            .chain(probes)
            .flat_map(|method| program.declared_exceptions(method));
        let checked: indexmap::IndexSet<_> = declared
            .filter_map(|name| program.load(&name).ok())
            .filter(|&class| {
                !program.extends(class, "java/lang/RuntimeException")
                    && !program.extends(class, "java/lang/Error")
            })
            .collect();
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
}
