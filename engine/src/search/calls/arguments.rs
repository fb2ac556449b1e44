//! The choices for a call's arguments: each reference as an earlier result, a literal or null.

use program::Type;
use sjvm::Ref;
use smallvec::{SmallVec, smallvec};
use solver::Primitive;

use super::{CallSearch, Inputs};
use crate::catalog::{Action, InvokableId, Literal, Parameter};
use crate::harness::case::{Arg, Case, Step};
use crate::harness::runner::Runner;
use crate::harness::values::from_integer;
use crate::paths::completeness::Cut;

type Args = SmallVec<[Arg; 3]>;

/// The values that stand in for every input of a concrete search.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ValuePool(pub Vec<i64>);

impl ValuePool {
    fn literals(&self, literal: Literal) -> Vec<Arg> {
        let values = match literal {
            Literal::Number(Primitive::Boolean) | Literal::Boxed(Primitive::Boolean) => &[0, 1][..],
            _ => &self.0,
        };
        let arg = |&value: &i64| match literal {
            Literal::Number(ty) => Arg::Number(ty, from_integer(ty, value)),
            Literal::Boxed(ty) => Arg::Boxed(ty, from_integer(ty, value)),
            Literal::Text => Arg::Text(value.to_string().encode_utf16().collect()),
        };
        values.iter().map(arg).collect()
    }
}

/// The steps that make one call in each way, the likeliest to do something first.
pub struct Assignments {
    call: InvokableId,
    /// The choices at each position. One choice for an array is all of its elements.
    choices: Vec<Vec<Args>>,
    remaining: std::ops::Range<usize>,
}

impl Assignments {
    /// The runner must stand at the end of `prefix`.
    pub fn new(search: &mut CallSearch, prefix: &Case, call: InvokableId) -> Self {
        if search.scope.is_some_and(|it| !it.allows(prefix, call)) {
            return Self {
                call,
                choices: Vec::new(),
                remaining: 0..0,
            };
        }
        let invokable = search.runner.catalog.invokable(call);
        let is_array = invokable.action == Action::NewArray;
        let choices: Vec<Vec<Args>> = (invokable.parameters.iter().enumerate())
            .map(|(position, parameter)| {
                let mut args = results(search.runner, prefix, parameter);
                if position > 0 || !invokable.has_receiver {
                    add_literals(search, parameter, &mut args);
                } else if let Some(scope) = search.scope {
                    args.retain(|it| {
                        it.result()
                            .is_some_and(|it| scope.may_receive(prefix, call, it))
                    });
                }
                match is_array {
                    true => arrays(&args, search.inputs),
                    false => args.into_iter().map(|arg| smallvec![arg]).collect(),
                }
            })
            .collect();
        let all = (choices.iter()).fold(1, |all: usize, it| all.saturating_mul(it.len()));
        let count = all.min(search.bounds.assignments);
        (search.completeness).extend((count < all).then_some(Cut::Unexplored));
        (search.completeness).extend(is_array.then_some(Cut::BoundedLength));
        search
            .runner
            .charge(20 * (1 + choices.len() * prefix.len()) as u64);
        Self {
            call,
            choices,
            remaining: 0..count,
        }
    }
}

impl Iterator for Assignments {
    type Item = Step;

    fn next(&mut self) -> Option<Step> {
        let mut digits = self.remaining.next()?;
        let mut args = Args::new();
        for choices in &self.choices {
            args.extend(choices[digits % choices.len()].iter().cloned());
            digits /= choices.len();
        }
        Some(Step {
            call: self.call,
            args,
        })
    }
}

/// What an executed step gives later ones. Boxes and strings are written as literals instead.
pub fn offered_object(runner: &Runner, case: &Case, step: usize) -> Option<Ref> {
    let ty = case.result_type(runner.catalog, step)?;
    (!runner.catalog.ty(ty).is_value).then_some(())?;
    let object = runner.executed()[step].result.as_object()?;
    (!runner.vm.is_string(object) && runner.vm.unboxed(object).is_none()).then_some(object)
}

/// The distinct objects that fit, each by the first step that gave it, the newest first.
fn results(runner: &Runner, prefix: &Case, parameter: &Parameter) -> Vec<Arg> {
    let catalog = runner.catalog;
    let mut objects = SmallVec::<[Ref; 8]>::new();
    let mut args = Vec::new();
    for step in 0..prefix.len() {
        let result = prefix.result_type(catalog, step);
        if result.is_some_and(|it| catalog.fits(it, parameter.ty))
            && let Some(object) = offered_object(runner, prefix, step)
            && !objects.contains(&object)
        {
            objects.push(object);
            args.push(Arg::Result(step));
        }
    }
    args.reverse();
    args
}

fn add_literals(search: &CallSearch, parameter: &Parameter, args: &mut Vec<Arg>) {
    let catalog = search.runner.catalog;
    let types = [&parameter.ty].into_iter().chain(&parameter.hints);
    for &literal in types.filter_map(|&ty| catalog.ty(ty).literals.first()) {
        let values = match search.inputs {
            Inputs::From(pool) => pool.literals(literal),
            Inputs::Solved | Inputs::Unsolved => vec![Arg::plain(literal)],
        };
        for value in values {
            if !args.contains(&value) {
                args.push(value);
            }
        }
    }
    if !matches!(catalog.ty(parameter.ty).ty, Type::Primitive(_)) {
        args.push(Arg::Null);
    }
}

/// Lists of these elements. The solver can make one shorter, or repeat its last element.
fn arrays(elements: &[Arg], inputs: Inputs) -> Vec<Args> {
    let results = elements.iter().rev().filter(|it| it.result().is_some());
    let all_results: Args = results.cloned().collect();
    let mut lists: Vec<Args> = elements.iter().map(|it| smallvec![it.clone()]).collect();
    if let Inputs::From(_) = inputs {
        lists.push(Args::new());
        for first in elements {
            lists.extend(
                elements
                    .iter()
                    .map(|it| smallvec![first.clone(), it.clone()]),
            );
        }
    }
    if all_results.len() > 1 && !lists.contains(&all_results) {
        lists.insert(0, all_results);
    }
    lists
}
