//! Which results get a variable, and which are written where they are used.

use engine::catalog::files::{FileForm, FileKind};
use engine::catalog::{Action, Observer, Probe, Role};
use engine::harness::case::{Arg, Step};
use itertools::Itertools;
use program::generics::{self, Generics};
use program::{Method, Type, is_listed, starts_with_any};

use super::body::{Body, Place};

/// An argument that takes more weight than this to write gets a variable.
const MAX_INLINE_WEIGHT: u32 = 60;
/// A variable would hardly be shorter than a string below this length.
const LONG_TEXT: usize = 50;

/// A variable for one of the JDK's collections has the type that the code asks for.
const INTERFACES: [(&str, &str); 3] = [
    ("java/util/ArrayList", "java/util/List"),
    ("java/util/HashSet java/util/LinkedHashSet", "java/util/Set"),
    ("java/util/HashMap java/util/LinkedHashMap", "java/util/Map"),
];

impl Body<'_, '_> {
    pub fn assign_variables(&mut self) {
        self.variables = vec![None; self.case.len()];
        self.stand_ins.clear();
        for step in 0..self.case.len() {
            let field = self.shared_steps.get(&step).cloned();
            self.variables[step] = field.or(self.needs_variable(step).then(String::new));
        }
        self.name_variables();
    }

    /// That of a step's variable, or else of its expression.
    pub fn declared_type(&self, step: usize) -> Option<Type> {
        if self.is_left(step) {
            return self.case.constructed(self.catalog, step).cloned();
        }
        let ty = self.result_type(step)?;
        let row = INTERFACES
            .iter()
            .find(|it| ty.class_name().is_some_and(|name| is_listed(it.0, name)));
        let wider = row.map(|it| Type::generic(it.1, ty.arguments().into()));
        let suffices = |wider: &Type| {
            let takes = |at: usize| {
                let mut places = self.case.steps[at]
                    .args
                    .iter()
                    .positions(|it| *it == Arg::Result(step));
                places.all(|position| match self.invokable(at).method() {
                    Some(it) if position == 0 && self.invokable(at).has_receiver => {
                        is_listed("add put", &self.program.method(it).name)
                    }
                    _ => Generics(self.program)
                        .is_assignable(wider, self.parameter_type(at, position)),
                })
            };
            let is_made = self
                .invokable(step)
                .method()
                .is_some_and(|it| self.program.method(it).is_constructor());
            is_made
                && self.variables[step].is_some()
                && !self.test.is_explicit
                && (step + 1..self.case.len()).all(takes)
        };
        wider.filter(suffices).or(Some(ty.clone()))
    }

    /// How often a step's result is named after the step itself.
    pub fn mentions(&self, step: usize) -> usize {
        let in_steps = self.case.steps.iter().flat_map(Step::results);
        let in_checks = (self.test.checks.iter()).map(|check| {
            let is_named = check.view.step == step && self.names_its_step(check);
            usize::from(is_named) + check.expected.mentions(step)
        });
        let in_steps = in_steps.chain(self.test.closers.iter().map(|it| it.step));
        in_steps.filter(|&used| used == step).count() + in_checks.sum::<usize>()
    }

    /// Where a result is first taken.
    pub fn user(&self, step: usize) -> Option<Place> {
        let position = |user: &Step| user.args.iter().position(|arg| *arg == Arg::Result(step));
        let mut later = self.case.steps.iter().enumerate().skip(step + 1);
        later.find_map(|(at, user)| Some((at, position(user)?)))
    }

    /// The step in whose statement this one is written.
    pub fn statement_of(&self, step: usize) -> usize {
        match self.user(step) {
            Some((user, _)) if self.variables[step].is_none() => self.statement_of(user),
            _ => step,
        }
    }

    /// Gives the longest part of a step's statement a variable, if one can have it.
    pub fn shorten(&mut self, step: usize) -> bool {
        let inlined = Vec::from_iter((0..=step).filter(|&it| self.statement_of(it) == step));
        let parts = (inlined.iter().copied()).filter(|&it| {
            it != step
                && self.can_have_variable(it)
                && !self.case.is_made_empty(self.program, self.catalog, it)
                && !self.is_varargs(it)
        });
        let part = parts.max_by_key(|&it| self.inline_weight(it));
        let places = inlined.iter().flat_map(|&at| {
            (0..self.case.steps[at].args.len()).map(move |position| (at, position))
        });
        let texts = places.filter_map(|place| match &self.case.steps[place.0].args[place.1] {
            Arg::Text(text) if text.len() >= LONG_TEXT && !self.long_texts.contains(&place) => {
                Some((text.len(), place))
            }
            _ => None,
        });
        match (texts.max(), part) {
            (Some((_, place)), _) => self.long_texts.insert(place),
            (_, Some(part)) => self.long_steps.insert(part),
            _ => self.can_have_variable(step) && self.long_steps.insert(step),
        }
    }

    /// Whether a step only lists the last arguments of a call.
    fn is_varargs(&self, step: usize) -> bool {
        let takes_it = |(user, position): Place| {
            let method = self
                .invokable(user)
                .method()
                .map(|it| self.program.method(it));
            position + 1 == self.case.steps[user].args.len()
                && method.is_some_and(|it| it.flags.is_varargs())
        };
        self.invokable(step).action == Action::NewArray && self.user(step).is_some_and(takes_it)
    }

    pub fn is_constant(&self, step: usize) -> bool {
        let invokable = self.invokable(step);
        match invokable.action {
            Action::ClassLiteral(_) | Action::Wired(_) => true,
            Action::File(it) => it.kind == FileKind::Root && it.form == Some(FileForm::Path),
            Action::Load(it) => !invokable.has_receiver && self.program.field(it).flags.is_final(),
            _ => false,
        }
    }

    /// Whether a step lists the answers of a stub.
    fn is_answers(&self, step: usize) -> bool {
        self.user(step)
            .is_some_and(|(user, position)| self.invokable(user).lists_answers(position))
    }

    /// Answers, and arrays of a generic type, exist in source only as a list of their elements.
    fn can_have_variable(&self, step: usize) -> bool {
        let is_generic_array = self.invokable(step).action == Action::NewArray
            && !self.result_type(step).is_some_and(generics::is_reifiable);
        (self.mentions(step) > 0 || self.case.is_open_at_end(self.catalog, step))
            && !self.is_constant(step)
            && !self.is_answers(step)
            && !is_generic_array
    }

    fn needs_variable(&self, step: usize) -> bool {
        if !self.can_have_variable(step) {
            return false;
        }
        let is_of_try = self.case.opens_scope(self.catalog, step) || self.is_in_closed_try(step);
        if self.mentions(step) > 1 || is_of_try || self.long_steps.contains(&step) {
            return true;
        }
        if step + 1 == self.case.len() {
            // The call has to run before anything else is looked at.
            let is_checked_first = (self.test.checks.first()).is_some_and(|check| {
                let is_read =
                    |it: &Observer| matches!(it.probe, Probe::Method(_) | Probe::Field(_));
                let is_chained = matches!(&check.view.via[..], [only] if is_read(only))
                    && self.can_be_chained(step);
                check.view.step == step && (check.view.via.is_empty() || is_chained)
            });
            return !is_checked_first || self.invokable(step).is_stub();
        }
        // Two hash codes are compared where they are asked for.
        let is_compared = self
            .result_type(step)
            .is_some_and(|it| it.primitive().is_some());
        (self.user(step)).map_or(!is_compared, |place| !self.can_inline(step, place))
    }

    fn can_inline(&self, step: usize, (user, position): Place) -> bool {
        let is_receiver = position == 0 && self.invokable(user).has_receiver;
        // A stub returns the same object each time.
        let is_answer = self.is_answers(user);
        // What is inlined runs late, so nothing in between may have changed what it takes.
        let between = &self.case.steps[step + 1..user];
        let takes_shared = (self.case.steps[step].results())
            .any(|used| self.variables[used].is_some() && between.iter().any(|it| it.uses(used)));
        let crosses_interrupt =
            (step + 1..user).any(|it| self.invokable(it).action == Action::Interrupt);
        // There nothing tells javac which interface a lambda stands for.
        let lacks_target = self.is_lambda(step)
            && match self.invokable(user).action {
                Action::Store(field) => !self.access.field(self.program.field(field)),
                ref action => matches!(action, Action::Stubbing(_)),
            };
        self.only_makes(step)
            && !(lacks_target || crosses_interrupt)
            && !self.may_call_mock(step)
            && (self.inline_weight(step) <= MAX_INLINE_WEIGHT || self.is_varargs(step))
            && (!is_receiver || self.is_passing_receiver(step, user))
            && !(is_answer || takes_shared || self.test.is_explicit)
    }

    /// Whether javac knows the type of a step's expression without a variable to go by.
    fn can_be_chained(&self, step: usize) -> bool {
        let is_generic = self
            .result_type(step)
            .is_some_and(|it| !it.arguments().is_empty());
        let method = self
            .invokable(step)
            .method()
            .map(|it| self.program.method(it));
        let is_inferred = |it: &Method| {
            it.is_constructor() && is_generic || !it.generic().type_parameters.is_empty()
        };
        self.chains_calls
            && !self.test.is_explicit
            && !self.has_hidden_type(step)
            && method.is_some_and(|it| !is_inferred(it))
    }

    /// Whether a call only hands out the receiver of the next, as a view or a builder does.
    fn is_link(&self, step: usize) -> bool {
        let is_next = |(user, position): Place| {
            let is_argument =
                |at| !self.invokable(at).has_receiver && self.invokable(at).result.is_some();
            position == 0 && self.invokable(user).has_receiver && (step + 1..user).all(is_argument)
        };
        self.user(step).is_some_and(is_next) && self.can_be_chained(step)
    }

    /// An object that is made only for the next call, which is not the one that has to throw.
    fn is_passing_receiver(&self, step: usize, user: usize) -> bool {
        let is_fit = match user + 1 == self.case.len() {
            true => {
                !self.is_act_wrapped() && self.test.checks.iter().all(|it| it.view.step == user)
            }
            false => {
                self.is_link(step) && self.result_type(user).is_some() && self.mentions(user) > 0
            }
        };
        is_fit && self.can_be_chained(step)
    }

    /// Such a call must run neither after a later stubbing, nor in the middle of one.
    fn may_call_mock(&self, step: usize) -> bool {
        let Some(method) = self.invokable(step).method() else {
            return false;
        };
        let owner = self.program.declaring_class(method);
        let is_object = |it| self.case.is_mock(self.catalog, it) || !self.is_constant(it);
        let mut steps = 0..self.case.len();
        let has_scope = (steps.clone()).any(|it| self.case.is_open_at_end(self.catalog, it));
        if !owner.is_on_class_path() {
            return has_scope
                && starts_with_any("java/time/ java/sql/ java/util/UUID", &owner.name);
        }
        // It would be made within the scopes.
        if (self.case.end_of_scopes(self.catalog)).is_some_and(|end| step < end) {
            return true;
        }
        has_scope
            || (self.case.steps[step].results().any(is_object)
                && steps.any(|it| self.invokable(it).stubbing().is_some()))
    }

    /// Whether a step makes a value and does nothing else.
    fn only_makes(&self, step: usize) -> bool {
        let invokable = self.invokable(step);
        match invokable.action {
            Action::NewArray => true,
            Action::File(it) => !it.creates(),
            Action::Stub(_) => self.is_lambda(step),
            // A raw argument would erase the type of the call that takes it.
            Action::Mock(_) => self
                .result_type(step)
                .is_some_and(|it| it.arguments().is_empty()),
            Action::Call { .. } if invokable.has_receiver => self.is_link(step),
            Action::Call { .. } => {
                invokable.role == Role::Support || self.case.steps[step].results().next().is_none()
            }
            _ => false,
        }
    }

    fn inline_weight(&self, step: usize) -> u32 {
        let step = &self.case.steps[step];
        let inlined = step.results().filter(|&it| self.variables[it].is_none());
        step.weight(self.catalog) + inlined.map(|it| self.inline_weight(it)).sum::<u32>()
    }
}
