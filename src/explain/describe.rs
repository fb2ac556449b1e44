//! Puts the path that the machine has just run into words.

use engine::paths::method::inputs::{Form, RECEIVER, all_lengths};
use engine::paths::method::shape::Choice;
use engine::paths::method::witness::Witness;
use engine::paths::method::{Leaf, MethodCall};
use indexmap::IndexMap;
use program::Type;
use sjvm::Stop;
use solver::{Answer, Effort, Model, Relation, TermId};

use super::effects::Effects;
use super::java::Names;
use super::merge::Draft;
use super::summary::Behaviour;
use super::{shape, simplify};
use crate::java::Expr;

pub fn path(call: &mut MethodCall, names: &mut Names, leaf: &Leaf) -> Draft {
    names.state = call.state.clone();
    names.variables = leaf.witness.variables().map(|it| it.0).collect();
    names.calls = call.vm.kept_calls().clone();
    let conditions = simplify::conditions(call, names, leaf).into_iter();
    let conditions = conditions.map(|it| names.condition(&mut call.vm.terms, it));
    Draft {
        facts: shape::facts(&call.state.inputs, &leaf.witness.shape),
        conditions: conditions.collect(),
        behaviour: behaviour(call, names, leaf),
        example: example(call, names, leaf),
        family: leaf.family,
    }
}

fn behaviour(call: &mut MethodCall, names: &mut Names, leaf: &Leaf) -> Behaviour {
    let program = call.vm.program;
    let method = program.method(call.invocation.method);
    let mut behaviour = Behaviour {
        exact: leaf.is_exact && !leaf.rests_on_stand_in,
        stopped: leaf.stopped.clone(),
        ..Behaviour::default()
    };
    if leaf.stopped.is_some() {
        return behaviour;
    }
    let result_type = match method.is_constructor() {
        true => Some(Type::object()),
        false => method.erased().result,
    };
    if let Err(Stop::Throw(exception)) = leaf.result {
        let class = program.class(call.vm.heap.class_of(exception));
        behaviour.throws = Some(Expr::class(class).print(&mut names.imports));
    }
    let mut effects = Effects::new(call, names, leaf);
    behaviour.changes = effects.changes();
    if let (Ok(result), Some(ty)) = (&leaf.result, result_type) {
        behaviour.returns = Some(effects.value(*result, &ty));
    }
    behaviour
}

/// Values for the parameters, and for the fields and elements that the path or an invariant reads.
fn example(call: &mut MethodCall, names: &mut Names, leaf: &Leaf) -> IndexMap<String, String> {
    let (witness, whole) = match leaf.completion.as_deref() {
        Some(completion) => (completion.witness.clone(), completion),
        None => (shortest(call, leaf), leaf),
    };
    let (program, inputs, mut example) = (call.vm.program, &call.state.inputs, IndexMap::new());
    let is_used = |it: &usize| leaf.used.contains(it) || whole.used.contains(it);
    for at in whole.heap.values.keys().copied().filter(is_used) {
        let (input, decision) = (&inputs[at], witness.shape.get(at));
        let own = witness.variables().filter(|it| it.0.input == at);
        let own: Vec<u64> = own.map(|it| it.1).collect();
        let elements = || own[1..][..own[0] as usize].iter().copied();
        let choice = decision.map_or(Choice::New, |it| it.choice);
        let class = decision.and_then(|it| it.classes.first());
        let value = match (&input.form, class.map(|&it| program.class(it))) {
            _ if let Some(chosen) = shape::chosen(inputs, at, choice) => chosen,
            (Form::Number(ty) | Form::Boxed(ty), _) => Expr::Number(*ty, own[0]),
            (Form::Text, _) => Expr::Text(elements().map(|it| it as u16).collect()),
            (Form::Array(_, ty), _) => Expr::Array(
                Some(Type::Array(Type::Primitive(*ty).into())),
                elements().map(|it| Expr::assignable(*ty, it)).collect(),
            ),
            (_, Some(class))
                if let Some(ty @ Type::Array(_)) = Type::parse(&class.descriptor()) =>
            {
                Expr::BlankArray(ty, witness.length(at))
            }
            (Form::Object(fit), Some(class))
                if input.name != RECEIVER || class.id != fit.declared =>
            {
                Expr::Name(format!(
                    "{}{{...}}",
                    Expr::class(class).print(&mut names.imports)
                ))
            }
            (Form::OneOf(_) | Form::Object(_), _) => continue,
        };
        example.insert(input.name.clone(), value.print(&mut names.imports));
    }
    example
}

/// Values on the path whose strings and arrays are as short as can be.
fn shortest(call: &mut MethodCall, leaf: &Leaf) -> Witness {
    if !leaf.is_exact {
        return leaf.witness.clone();
    }
    if let Some(example) = call.plain_example(leaf) {
        return example;
    }
    let (terms, lengths, mut best) = (&mut call.vm.terms, leaf.lengths(), Model::default());
    let path: Vec<TermId> = leaf.conditions.iter().map(|it| it.term).collect();
    let mut kept = all_lengths(terms, &lengths, Relation::Le, call.bounds.length);
    call.solver.set_effort(Effort::Quick);
    for length in lengths {
        for most in 0..=terms.evaluate(length, &best) as usize {
            let is_short = all_lengths(terms, &[length], Relation::Le, most);
            let goal = terms.and(kept, is_short);
            if let Answer::Model(model) = call.solver.solve(terms, &path, goal) {
                (kept, best) = (goal, model);
                break;
            }
        }
    }
    leaf.witness.solved(&best)
}
