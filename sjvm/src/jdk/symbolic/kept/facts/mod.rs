//! What is true of a call's result, for all operands and in every locale. A fact that is missing
//! costs a search. One that is wrong would lose a path.

mod numbers;
mod strings;

use program::STRING;
use solver::TermId;

use super::super::flags::Flag;
use super::super::text::Text;
use super::{Function, KeptCall, Operand};
use crate::{Value, Vm};

const MAX_CHARS: usize = 32;

/// Collects the facts about one call.
struct Facts<'v, 'p> {
    vm: &'v mut Vm<'p>,
    call: KeptCall,
    result: Operand,
    found: Vec<Flag>,
}

/// They say nothing about a call that throws, since they would then imply that it does not.
pub fn about(vm: &mut Vm, at: usize, returns: Flag) -> Vec<TermId> {
    let (program, call, result) = (vm.program, vm.kept.calls.0[at].clone(), vm.result_of(at));
    let mut facts = Facts {
        vm,
        call,
        result,
        found: Vec::new(),
    };
    match facts.call.function {
        Function::Result(method) => {
            let method = program.method(method);
            match program.class(method.class).name == STRING && !method.flags.is_static() {
                true => facts.of_string_method(&method.name),
                false => facts.of_static_method(&method.name),
            }
        }
        Function::Accepts(method) => facts.of_syntax(&program.method(method).name),
        Function::Count(method) if program.method(method).name == "getBytes" => facts.of_bytes(),
        Function::Piece(..) if facts.call.ty.is_some() => {}
        Function::Count(_) | Function::Piece(..) => facts.of_split(),
        Function::Concat => facts.of_concat(),
        Function::Reverse => facts.of_same_length(),
        Function::Message(_) | Function::Finds => {}
    }
    let (found, throws) = (facts.found, vm.not(returns));
    let terms = found.into_iter().filter_map(|fact| {
        let fact = vm.any(&[throws, fact]);
        debug_assert!(fact.holds(), "a fact about {:?}", vm.kept.calls.0[at]);
        fact.term().filter(|_| fact.holds())
    });
    terms.collect()
}

impl<'p> Facts<'_, 'p> {
    fn implies(&mut self, premises: &[Flag], conclusion: Flag) {
        let all = self.vm.all(premises);
        let fails = self.vm.not(all);
        let fact = self.vm.any(&[fails, conclusion]);
        self.found.push(fact);
    }

    fn are_equivalent(&mut self, a: Flag, b: Flag) {
        self.implies(&[a], b);
        self.implies(&[b], a);
    }

    fn at_most(&mut self, premises: &[Flag], a: Value, b: Value) {
        let conclusion = self.vm.at_most(a, b);
        self.implies(premises, conclusion);
    }

    fn same(&mut self, premises: &[Flag], a: Value, b: Value) {
        let conclusion = self.vm.same(a, b);
        self.implies(premises, conclusion);
    }

    /// A string with only those characters that facts speak of.
    fn start_of(&self, operand: &Operand) -> Text {
        let mut text = self.vm.text_of(operand);
        if !text.length.is_concrete() {
            text.chars.truncate(MAX_CHARS);
        }
        text
    }

    fn number(&self) -> Value {
        self.vm.number_of(&self.result)
    }

    fn is_true(&mut self, boolean: Value) -> Flag {
        let is_false = self.vm.same(boolean, 0.into());
        self.vm.not(is_false)
    }

    /// The name, operands and result of each earlier call that gave a number for the same first
    /// operand.
    fn siblings(&self) -> Vec<(&'p str, Vec<Operand>, Value)> {
        let (vm, calls) = (&*self.vm, &self.vm.kept.calls.0);
        let earlier = calls[..calls.len() - 1].iter().enumerate();
        let siblings = earlier.filter_map(|(at, call)| match call.function {
            Function::Result(method)
                if call.ty.is_some() && call.operands[0] == self.call.operands[0] =>
            {
                let name = vm.program.method(method).name.as_str();
                Some((name, call.operands.clone(), vm.number_of(&vm.result_of(at))))
            }
            _ => None,
        });
        siblings.collect()
    }
}
