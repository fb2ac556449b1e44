//! The statements of one test: arrange, act and assert, each as a paragraph.

pub mod jupiter;

use engine::catalog::access::Access;
use engine::catalog::{Action, Catalog, Probe};
use engine::harness::Subject;
use engine::harness::case::Case;
use indexmap::IndexSet;
use program::{ClassId, Program, STRING, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use super::style::TEST;
use super::{Assertions, Framework, Style, injection};
use crate::java::{Expr, Imports, Method, Statement};
use crate::suite::{Test, View, name_at};

/// An argument, by its step and position.
pub type Place = (usize, usize);

/// A statement, the step that is written in it, and the check that it is.
type Line = (Statement, Option<usize>, Option<usize>);

/// The method for a test, or for several that differ only in their values.
#[derive(Default)]
pub struct Draft {
    pub tests: Vec<usize>,
    /// The name of its test up to the conditions.
    pub stem: String,
    /// Whether it leaves nothing behind that another test in the same method could see.
    pub is_apart: bool,
    pub method: Method,
    /// For each of its statements, the check that it is.
    pub checks: Vec<Option<usize>>,
    pub helpers: Vec<Method>,
    /// What a variable for each of its arguments could be called.
    pub literal_names: Vec<(Expr, String)>,
    pub expected_name: String,
}

impl Draft {
    pub fn of_several(all: &[Self], method: Method) -> Self {
        let tests = all.iter().flat_map(|it| it.tests.clone()).collect();
        Self {
            tests,
            method,
            ..Self::default()
        }
    }
}

/// Whether the place of an expression tells javac which type it should have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Context {
    Typed,
    Untyped,
}

/// Makes each scope that is still open a resource of a `try` around all that follows it.
fn scoped(statements: Vec<Statement>) -> Vec<Statement> {
    let mut body = Vec::new();
    for statement in statements.into_iter().rev() {
        match (statement, &mut body[..]) {
            (Statement::Try(resources, own), _) if !own.is_empty() => {
                body.insert(0, Statement::Try(resources, own))
            }
            (Statement::Try(outer, _), [Statement::Try(inner, _)]) => _ = inner.splice(..0, outer),
            (Statement::Try(resources, _), _) => {
                let blanks = body
                    .iter()
                    .take_while(|it| **it == Statement::Blank)
                    .count();
                body = vec![Statement::Try(resources, body.split_off(blanks))];
            }
            (statement, _) => body.insert(0, statement),
        }
    }
    body
}

pub struct Body<'a, 'p> {
    pub program: &'p Program,
    pub catalog: &'p Catalog,
    pub access: Access<'p>,
    pub subject: &'p Subject<'p>,
    pub style: Style,
    pub test: &'a Test,
    pub case: &'a Case,
    /// Whether a call may follow another in one expression.
    pub chains_calls: bool,
    /// The steps, and the strings, that get a variable only to keep a line short.
    pub long_steps: FxHashSet<usize>,
    pub long_texts: IndexSet<Place>,
    /// For each step, the variable that holds its result.
    pub variables: Vec<Option<String>>,
    /// Those of the suite, if the test uses any.
    pub fields: Vec<String>,
    /// The suite's other fields, and for some steps the one that holds their result.
    pub shared_names: Vec<String>,
    pub shared_steps: FxHashMap<usize, String>,
    /// The variables of its checks, each with the view that it holds or captures.
    pub locals: Vec<(View, String)>,
    /// The arguments that are written as a variable, or that count along with a loop.
    pub stand_ins: FxHashMap<Place, Expr>,
    /// Methods that take code out of a test which would exceed the JVM's limit on a method's size.
    pub helpers: Vec<Method>,
}

impl<'a, 'p> Body<'a, 'p> {
    pub fn new(subject: &'p Subject<'p>, style: Style, test: &'a Test) -> Self {
        Self {
            program: subject.program,
            catalog: &subject.catalog,
            access: Access::from_package_of(subject.program, subject.catalog.subject),
            subject,
            style,
            test,
            case: &test.chosen.case,
            chains_calls: true,
            long_steps: FxHashSet::default(),
            long_texts: IndexSet::new(),
            variables: Vec::new(),
            fields: Vec::new(),
            shared_names: Vec::new(),
            shared_steps: FxHashMap::default(),
            locals: Vec::new(),
            stand_ins: FxHashMap::default(),
            helpers: Vec::new(),
        }
    }

    /// Gives arguments a variable until the lines are short. The checks come last.
    pub fn draft_method(&mut self, test: usize, imports: &mut Imports) -> Draft {
        let layout = self.style.layout;
        let lines = loop {
            let lines = self.lines();
            let mut long = lines.iter().filter(|line| !line.0.fits(imports, layout));
            if !long.any(|line| line.1.is_some_and(|step| self.shorten(step))) {
                break lines;
            }
        };
        let pin = (self.test.pins).map(|it| format!("Pins a likely bug: {}.", it.describe()));
        let pin = pin.map(|it| (Statement::Comment(it), None, None));
        let (statements, mut checks): (Vec<_>, Vec<_>) =
            pin.into_iter().chain(lines).map(|it| (it.0, it.2)).unzip();
        let body = scoped(statements);
        // Inside a block, a line tells only its test.
        checks.truncate(body.len() - usize::from(matches!(body.last(), Some(Statement::Try(..)))));
        let mut method = self.style.framework.method(TEST, &self.test.name);
        method.annotations.extend(self.unless_on_windows());
        (method.throws, method.body) = (self.thrown(), body);
        if self.test.has_time_limit {
            self.style.framework.limit_time(&mut method);
            checks.clear();
        }
        Draft {
            tests: vec![test],
            stem: self.test.stem.clone(),
            is_apart: self.fields.is_empty()
                && (self.shared_steps.is_empty()
                    || !(0..self.case.len()).any(|it| self.writes(it))),
            method,
            checks,
            literal_names: self.literal_names(),
            expected_name: self.unused_name("expected", &[]),
            helpers: std::mem::take(&mut self.helpers),
        }
    }

    fn literal_names(&mut self) -> Vec<(Expr, String)> {
        let mut names = Vec::new();
        for (step, call) in self.case.steps.iter().enumerate().rev() {
            for position in (0..call.args.len()).filter(|&it| call.args[it].result().is_none()) {
                let name = name_at(self.subject, self.case, step, position);
                let name = self.variable_name(name.as_deref().unwrap_or("value"));
                let maker = self
                    .invokable(step)
                    .method()
                    .map(|it| self.program.method(it));
                let mut written = maker
                    .and_then(|it| self.moment_of(step, it))
                    .unwrap_or(self.literal(step, position))
                    .statement();
                written.visit_literals(&mut |it| names.push((it.clone(), name.clone())));
            }
        }
        names
    }

    fn lines(&mut self) -> Vec<Line> {
        self.helpers.clear();
        self.locals.clear();
        self.assign_variables();
        let last = self.case.len() - 1;
        let mut arrange = self.arrangement(last);
        arrange.extend(self.text_variables(last));
        let mut act = Vec::from_iter(self.act(last).map(|it| (it, Some(last), None)));
        let mut checks = Vec::new();
        if self.test.throws.is_some() {
            checks.append(&mut act);
        }
        if self.test.is_round_trip {
            arrange.append(&mut act);
        }
        for (at, check) in self.test.checks.iter().enumerate() {
            let step = check.view.step;
            let step =
                (self.variables[step].is_none() && self.names_its_step(check)).then_some(step);
            checks.extend(self.check(check).into_iter().map(|it| (it, step, Some(at))));
        }
        let mut closers = Vec::new();
        for closer in &self.test.closers {
            let name = &self.program.method(closer.method).name;
            let receiver = self.reference(closer.step, Context::Untyped);
            closers.push((receiver.call(name, []).statement(), None, None));
        }
        let mut paragraphs = vec![arrange, act, checks, closers];
        paragraphs.retain(|paragraph| !paragraph.is_empty());
        paragraphs.join(&(Statement::Blank, None, None))
    }

    /// The lines of the steps before one.
    pub fn arrangement(&mut self, end: usize) -> Vec<Line> {
        let (mut lines, mut step) = (Vec::new(), 0);
        while step < end {
            lines.extend(self.text_variables(step));
            if self.invokable(step).action == Action::LeaveScopes && !self.is_shared(step - 1) {
                let (variables, construction) = self.scoped_construction(step);
                lines.extend(
                    variables
                        .into_iter()
                        .map(|it| (Statement::Declare(it), None, None)),
                );
                lines.push((construction, None, None));
            }
            let (statement, steps) = match self.repetition(step, end) {
                Some((statement, steps)) => (Some(statement), steps),
                None => (self.statement(step), 1),
            };
            lines.extend(statement.map(|it| (it, Some(step), None)));
            step += steps;
        }
        lines
    }

    pub fn writes(&self, step: usize) -> bool {
        self.test
            .chosen
            .writers
            .contains(&self.case.steps[step].call)
    }

    /// Whether the suite does a step for the test.
    fn is_shared(&self, step: usize) -> bool {
        self.shared_steps.contains_key(&self.statement_of(step))
    }

    fn text_variables(&mut self, step: usize) -> Vec<Line> {
        let mut lines = Vec::new();
        for place in self.long_texts.clone() {
            if place.0 == step {
                let name = self.stand_ins[&place].to_string();
                let value = self.literal(step, place.1);
                lines.push((
                    Statement::declare(Type::class(STRING), name, value),
                    None,
                    None,
                ));
            }
        }
        lines
    }

    /// Whether the last call stands in the lambda of an assertion.
    pub fn is_act_wrapped(&self) -> bool {
        let is_closed = (self.test.closers.iter()).any(|it| it.step + 1 == self.case.len());
        let can_say_so = self.jupiter_has(jupiter::DOES_NOT_THROW)
            || self.style.assertions == Assertions::Assertj;
        self.test.throws.is_some() || (self.test.checks.is_empty() && can_say_so && !is_closed)
    }

    fn act(&mut self, last: usize) -> Option<Statement> {
        if !self.is_act_wrapped() {
            return self.statement(last);
        }
        let mut effect = self.expression(last, Context::Typed);
        if let Action::Load(_) = self.invokable(last).action {
            // Reading a field is no statement.
            effect = Expr::class_named(STRING).call("valueOf", [effect]);
        }
        let lambda = |body: Expr| Expr::Lambda(Vec::new(), body.into());
        if self.style.assertions == Assertions::Assertj {
            return Some(self.fluent_act(lambda(effect)).statement());
        }
        let framework = self.style.framework;
        let Some(exception) = self.test.throws else {
            // As a supplier, the lambda would have to name that type.
            if self.has_hidden_type(last) {
                effect = Expr::Block(vec![effect.statement()]);
            }
            return Some(
                framework
                    .assertion("assertDoesNotThrow", vec![lambda(effect)])
                    .statement(),
            );
        };
        let arguments = vec![self.class(exception).field("class"), lambda(effect)];
        let Some(check) = self
            .test
            .checks
            .iter()
            .find(|it| it.view.probe() == Some(Probe::Thrown))
        else {
            return Some(framework.assertion("assertThrows", arguments).statement());
        };
        let name = if framework == Framework::Testng {
            "expectThrows"
        } else {
            "assertThrows"
        };
        let thrown = View {
            step: last,
            via: check.view.via[..1].into(),
        };
        let is_exception = self.program.extends(exception, "java/lang/Exception");
        let ty = Type::class(if is_exception {
            "java/lang/Exception"
        } else {
            "java/lang/Throwable"
        });
        Some(Statement::declare(
            ty,
            self.new_local(thrown, "thrown"),
            framework.assertion(name, arguments),
        ))
    }

    /// `None` for a step that is written where it is used.
    pub fn statement(&mut self, step: usize) -> Option<Statement> {
        if self.is_shared(step) || self.is_in_closed_try(step) {
            return None;
        } else if let Some(scope) = self.scope_around(step) {
            return self.opening(scope, step);
        }
        let action = &self.invokable(step).action;
        let Some(name) = self.variables[step].clone() else {
            let has_effect = match action {
                Action::Call { .. }
                | Action::Store(_)
                | Action::Stubbing(_)
                | Action::RoundTrip(_)
                | Action::Interrupt => true,
                Action::Stub(_) => !self.is_lambda(step),
                Action::File(file) => file.creates(),
                _ => false,
            };
            return (has_effect && self.mentions(step) == 0)
                .then(|| self.expression(step, Context::Typed).statement());
        };
        let ty = self.declared_type(step)?;
        let value = self.expression(step, Context::Typed);
        Some(Statement::declare(ty, name, value))
    }

    pub fn needs_injection_helper(&self, step: usize) -> bool {
        let action = &self.invokable(step).action;
        matches!(*action, Action::Store(it) if injection::needs_helper(self.access, self.program.field(it)))
    }

    /// The `throws` clause that the calls outside an assertion's lambda need.
    fn thrown(&self) -> Option<Type> {
        let (program, checked) = (self.program, self.checked_exceptions());
        let is_exception = |&class: &ClassId| program.extends(class, "java/lang/Exception");
        Some(Type::class(match *checked.first()? {
            only if checked.len() == 1 && self.access.class(only) => &program.class(only).name,
            _ if checked.iter().all(is_exception) => "java/lang/Exception",
            _ => "java/lang/Throwable",
        }))
    }

    fn checked_exceptions(&self) -> IndexSet<ClassId> {
        let (program, last) = (self.program, self.case.len() - 1);
        let is_wrapped = |step| self.is_act_wrapped() && self.statement_of(step) == last;
        let steps = (0..=last).filter(|&step| !is_wrapped(step) && !self.is_shared(step));
        let injects = steps.clone().any(|it| self.needs_injection_helper(it));
        let serialises = steps
            .clone()
            .any(|it| matches!(self.invokable(it).action, Action::RoundTrip(_)));
        let calls = steps.filter_map(|step| match &self.invokable(step).action {
            Action::Stubbing(it) => {
                // A scope's methods are called in a lambda, which may throw anything.
                Some(program.mocked_method(it.method))
                    .filter(|it| !it.flags.is_static() && self.scope_around(step).is_none())
                    .map(|it| it.id)
            }
            Action::Stub(stub) => Some(stub.constructor),
            _ => self.invokable(step).method(),
        });
        let observers = self.test.checks.iter().flat_map(|it| &it.view.via);
        let getters = observers.filter_map(|via| match via.probe {
            Probe::Method(method) => Some(method),
            Probe::Calls(_, method) => Some(program.mocked_method(method))
                .filter(|it| !it.flags.is_static())
                .map(|it| it.id),
            _ => None,
        });
        let closers = self.test.closers.iter().map(|it| it.method);
        let declared =
            (calls.chain(getters).chain(closers)).flat_map(|it| program.declared_exceptions(it));
        let mut classes = IndexSet::from_iter(declared.filter_map(|it| program.load(&it).ok()));
        classes.extend(injection::thrown_by_helper(program).filter(|_| injects));
        classes.extend(
            self.does_io()
                .then(|| program.load("java/io/IOException").ok())
                .flatten(),
        );
        classes.extend(
            program
                .load("java/lang/Exception")
                .ok()
                .filter(|_| serialises),
        );
        classes.retain(|&class| !program.is_unchecked(class));
        classes
    }
}
