//! What the user asks of the search beyond the criteria: which calls to make, and what to reach.

use program::{ClassId, MethodId, Program};
use sjvm::{Call, Formula, OutcomeId, Run, Stop, Value, Vm};
use solver::TermId;

use crate::catalog::{Catalog, InvokableId, Role};
use crate::conditions::{Expression, Problem, Scope, Span, Time, annotations};
use crate::goals::Goals;

/// The options, as the user wrote them.
#[derive(Clone, Debug, Default)]
pub struct Guidance {
    pub assumptions: Vec<String>,
    pub goals: Vec<String>,
    pub ignores_annotations: bool,
}

#[derive(Default)]
pub struct Assumptions {
    pub expressions: Vec<Expression>,
    honours_annotations: bool,
}

/// All that must hold before a call of one method.
#[derive(Default)]
pub struct Precondition {
    pub conjuncts: Vec<Formula>,
    /// For each, the user's assumption that it is part of, and where. `None` for an annotation.
    pub origins: Vec<Option<(usize, Span)>>,
    pub texts: Vec<String>,
}

impl Assumptions {
    pub fn parse(guidance: &Guidance) -> Result<Self, String> {
        let each = (guidance.assumptions.iter()).map(|it| Expression::parse("--assume", it));
        Ok(Self {
            expressions: each.collect::<Result<_, _>>()?,
            honours_annotations: !guidance.ignores_annotations,
        })
    }

    /// The user's assumptions apply only to methods under test, and only to those that they suit.
    pub fn of(&self, program: &Program, method: MethodId, is_under_test: bool) -> Precondition {
        let mut found = Precondition::default();
        if !program.declaring_class(method).is_on_class_path() {
            return found;
        }
        let scope = Scope::new(program, method, Time::BeforeCall);
        let declared = match self.honours_annotations {
            true => annotations::preconditions(program, method, &scope.parameters),
            false => Vec::new(),
        };
        let declared = declared.iter().flat_map(|it| Expression::parse("", it));
        let declared: Vec<Expression> = declared.collect();
        let own = self
            .expressions
            .iter()
            .enumerate()
            .filter(|_| is_under_test);
        let all = (declared.iter().map(|it| (None, it))).chain(own.map(|(at, it)| (Some(at), it)));
        for (origin, expression) in all {
            let Ok(conjuncts) = expression.conjuncts(&scope) else {
                continue;
            };
            for (span, formula) in conjuncts {
                found.conjuncts.push(formula);
                found.origins.push(origin.map(|it| (it, span)));
            }
            found.texts.push(expression.text.clone());
        }
        found
    }
}

pub enum Goal {
    /// With the name of a class or a source file, if the user gave one.
    Line(Option<String>, u32),
    Condition(Expression),
}

impl Goal {
    pub fn parse(text: &str) -> Result<Self, String> {
        let (file, line) = match text.trim().rsplit_once(':') {
            Some((file, line)) => (Some(file), line),
            None => (None, text.trim()),
        };
        match line.parse() {
            Ok(line) if file.is_none_or(|it| !it.contains('?')) => {
                Ok(Self::Line(file.map(String::from), line))
            }
            _ => Expression::parse("--cover", text).map(Self::Condition),
        }
    }

    /// Where each stretch of a line's code starts.
    pub fn places(&self, program: &Program, nest: &[ClassId]) -> Vec<(MethodId, u32)> {
        let Self::Line(file, line) = self else {
            return Vec::new();
        };
        let is_named = |class: &&ClassId| {
            file.as_ref().is_none_or(|file| {
                let normal = |it: &str| format!(".{}.", it.replace(['/', '\\', '$'], "."));
                let wanted = normal(file.strip_suffix(".java").unwrap_or(file));
                let name = &program.class(**class).name;
                let top = name.split('$').next().unwrap_or(name);
                normal(name).contains(&wanted) || wanted.ends_with(&normal(top))
            })
        };
        let methods = nest
            .iter()
            .filter(is_named)
            .flat_map(|&it| program.methods_of(it));
        let mut places = Vec::new();
        for method in methods.filter(|it| !it.flags.is_bridge()) {
            let lines = program
                .code(method.id)
                .ok()
                .flatten()
                .map_or(&[][..], |it| &it.lines);
            let is_on_it = |at: usize| *line > 0 && u32::from(lines[at]) == *line;
            let starts =
                (0..lines.len()).filter(|&at| is_on_it(at) && (at == 0 || !is_on_it(at - 1)));
            places.extend(starts.map(|at| (method.id, at as u32)));
        }
        places
    }

    fn condition(&self, program: &Program, method: MethodId) -> Option<Result<Formula, Problem>> {
        match self {
            Self::Line(..) => None,
            Self::Condition(it) => {
                Some(it.condition(&Scope::new(program, method, Time::AfterCall)))
            }
        }
    }
}

/// A goal that lies in the class under test.
pub struct UserGoal {
    pub text: String,
    pub outcome: OutcomeId,
    /// What a condition says of the inputs and the state, part by part.
    pub words: Vec<Vec<String>>,
    /// The instructions of a line.
    pub places: Vec<(MethodId, u32)>,
    /// A condition, for each method under test that it suits.
    pub conditions: Vec<(MethodId, Formula)>,
}

#[derive(Default)]
pub struct Steering {
    pub assumptions: Assumptions,
    pub goals: Vec<UserGoal>,
    /// By invokable. It is empty if there is nothing to check.
    rules: Vec<Option<Rule>>,
}

/// What the runner checks around one invokable.
pub struct Rule {
    method: MethodId,
    precondition: Vec<Formula>,
    /// The outcome of meeting it, which makes the solver try harder.
    admitted: Option<OutcomeId>,
    goals: Vec<(OutcomeId, Formula)>,
}

impl Steering {
    /// Adds the outcomes that it needs to `all_goals`.
    pub fn new(
        program: &Program,
        catalog: &Catalog,
        all_goals: &mut Goals,
        guidance: &Guidance,
    ) -> Result<Self, String> {
        let mut steering = Self {
            assumptions: Assumptions::parse(guidance)?,
            ..Self::default()
        };
        let targets = catalog
            .invokables
            .iter()
            .filter(|it| it.role == Role::Target);
        let targets: indexmap::IndexSet<MethodId> = targets.filter_map(|it| it.method()).collect();
        for text in &guidance.goals {
            let goal = Goal::parse(text)?;
            let places = goal.places(program, &catalog.nest);
            let conditions: Vec<(MethodId, Formula)> = (targets.iter())
                .filter_map(|&method| Some((method, goal.condition(program, method)?.ok()?)))
                .collect();
            let outcome = match conditions.first() {
                Some(&(method, _)) => Some(all_goals.add_for_calls(method, true)),
                None => all_goals.add_for_places(&places),
            };
            steering.goals.extend(outcome.map(|outcome| UserGoal {
                text: text.clone(),
                outcome,
                words: match &goal {
                    Goal::Condition(it) => it.words(),
                    Goal::Line(..) => Vec::new(),
                },
                places,
                conditions,
            }));
        }
        let rules = catalog.invokables.iter().map(|invokable| {
            let (method, is_target) = (invokable.method()?, invokable.role == Role::Target);
            let precondition = steering
                .assumptions
                .of(program, method, is_target)
                .conjuncts;
            let goals = steering.goals.iter().filter_map(|goal| {
                let found = goal.conditions.iter().find(|it| it.0 == method)?;
                Some((goal.outcome, found.1.clone()))
            });
            let goals: Vec<(OutcomeId, Formula)> = goals.collect();
            let is_guarded = !precondition.is_empty();
            (is_guarded || !goals.is_empty()).then(|| Rule {
                method,
                precondition,
                admitted: (is_guarded && is_target).then(|| all_goals.add_for_calls(method, false)),
                goals,
            })
        });
        steering.rules = rules.collect();
        if steering.rules.iter().all(Option::is_none) {
            steering.rules.clear();
        }
        Ok(steering)
    }

    #[inline]
    pub fn rule(&self, call: InvokableId) -> Option<&Rule> {
        self.rules.get(call.index())?.as_ref()
    }

    pub fn is_goal(&self, outcome: OutcomeId) -> bool {
        self.goals.iter().any(|it| it.outcome == outcome)
    }
}

/// A call of a method with a receiver, if it takes one, and these arguments.
pub fn call_of<'a>(program: &Program, method: MethodId, values: &'a [Value]) -> Call<'a> {
    let method = program.method(method);
    match values.split_first() {
        Some((&this, arguments)) if !method.flags.is_static() && !method.is_constructor() => Call {
            this,
            arguments,
            ..Call::default()
        },
        _ => Call {
            arguments: values,
            ..Call::default()
        },
    }
}

/// The same call once it has ended, unless it ended the path.
pub fn ended<'a>(
    program: &Program,
    method: MethodId,
    call: Call<'a>,
    result: &Run<Value>,
) -> Option<Call<'a>> {
    match *result {
        Ok(this) if program.method(method).is_constructor() => Some(Call { this, ..call }),
        Ok(result) => Some(Call {
            result: Some(result),
            ..call
        }),
        Err(Stop::Throw(exception)) => Some(Call {
            thrown: exception.into(),
            ..call
        }),
        Err(_) => None,
    }
}

impl Rule {
    /// Makes the call, unless it breaks the precondition.
    pub fn call(&self, vm: &mut Vm, values: &[Value]) -> Run<Option<Value>> {
        // The test makes its calls whatever a mutant has done to the state.
        if vm.has_mutant() {
            return vm.invoke_method(self.method, values).map(Some);
        }
        let call = call_of(vm.program, self.method, values);
        if !self.allows(vm, &call)? {
            return Ok(None);
        }
        let result = vm.invoke_method(self.method, values);
        if let Some(call) = ended(vm.program, self.method, call, &result) {
            for (outcome, condition) in &self.goals {
                vm.seek(*outcome, condition, &call);
            }
        }
        result.map(Some)
    }

    /// Whether a call meets the precondition.
    pub fn admits(&self, vm: &mut Vm, values: &[Value]) -> Run<bool> {
        self.allows(vm, &call_of(vm.program, self.method, values))
    }

    fn allows(&self, vm: &mut Vm, call: &Call) -> Run<bool> {
        let mut assumed: Vec<TermId> = Vec::new();
        vm.allows(&self.precondition, call, self.admitted, &mut assumed)
    }
}
