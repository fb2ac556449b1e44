//! Calls of the library's pure methods that stay calls.
//!
//! Such a call runs on the witness and leaves no forks. Its result is new variables, so the path
//! holds only the decisions of the caller. Nothing ties those variables to the operands but some
//! facts: a condition that the solver refutes is infeasible at any length, and a model is only a
//! proposal until a replay bears it out.

mod building;
mod calls;
mod facts;
mod groups;
mod matchers;
mod operands;
mod replay;
mod table;

use program::{Class, Method, MethodId, Type, is_listed};
use solver::{Primitive, Relation, Sort};

use super::flags::Flag;
use super::keys::switch_labels;
use super::require;
use super::text::Text;
use crate::machine::native::Native;
use crate::{Run, Stop, Value, Vm};
pub use calls::{Function, KeptCall, KeptCalls, Operand};
use table::Throws;

/// As for an input, so that the size of a string in bytes does not wrap.
const LONGEST: i32 = 1 << 29;
/// Beyond so many calls of one path, or characters of one result, the library's code is followed.
const MAX_CALLS: usize = 200;
const MAX_RESULT: usize = 2000;
/// Of a string, these hold against that string itself.
const REFLEXIVE: &str = "equals contentEquals equalsIgnoreCase startsWith endsWith contains";

#[derive(Default)]
pub struct Kept {
    pub calls: KeptCalls,
    /// While calls are replayed, they run as they would on any other machine.
    is_paused: bool,
}

/// What keeps the calls of a method.
pub fn native(class: &Class, method: &Method) -> Option<Native> {
    let kept = table::look_up(class, method).map(|_| keep_running as Native);
    (kept.or_else(|| building::native(class, method))).or_else(|| matchers::native(class, method))
}

fn keep_running(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    require(vm.keeps_calls() && table::is_in_sight(vm))?;
    let method = vm.running();
    let operands = vm.call_operands(method, args).ok_or(Stop::Decline)?;
    require(!vm.has_exact_term(method, &operands))?;
    // Two aliases lead to one string, and no fact would show that at every length.
    match &operands[..] {
        [a, b] if a == b && is_listed(REFLEXIVE, &method.name) => return Ok(true.into()),
        [a, b] if a == b && method.name.starts_with("compareTo") => return Ok(0.into()),
        _ => {}
    }
    match without_radix(vm, method, args) {
        Some(parser) => vm.keep_call(parser, operands[..1].to_vec()),
        None => vm.keep_call(method.id, operands),
    }
}

/// `Integer.valueOf(s)` reaches the parser with a radix that nobody has written.
fn without_radix(vm: &Vm, method: &Method, args: &[Value]) -> Option<MethodId> {
    (method.name.starts_with("parse") && args[1..] == [10.into()]).then_some(())?;
    let (class, descriptor) = (
        vm.program.class(method.class),
        method.descriptor.replace(";I)", ";)"),
    );
    (vm.program
        .method_named(&class.name, &method.name, &descriptor))
    .ok()
}

impl Vm<'_> {
    pub(crate) fn keeps_calls(&self) -> bool {
        self.linked.plan.keeps_calls.is_some()
            && !self.kept.is_paused
            && self.terms.variable_count() > 0
    }

    pub fn kept_calls(&self) -> &KeptCalls {
        &self.kept.calls
    }

    /// How many characters of a string have a variable, at least.
    fn known_chars(&self) -> usize {
        self.linked.plan.keeps_calls.unwrap_or(0)
    }

    fn throws(&self, method: MethodId) -> Throws {
        let method = self.program.method(method);
        table::look_up(self.program.class(method.class), method).unwrap_or(Throws::Never)
    }

    /// Whether the symbolic native gives a term that holds at any length, and reads as the call.
    fn has_exact_term(&self, method: &Method, operands: &[Operand]) -> bool {
        let is_short = |it| (self.literal_of(it)).is_some_and(|it| it.len() <= self.known_chars());
        match (&*method.name, operands) {
            ("equals", [a, b]) => is_short(a) || is_short(b),
            ("hashCode", [Operand::Text(_) | Operand::Chars(_)]) => !switch_labels(self).is_empty(),
            _ => false,
        }
    }

    fn keep_call(&mut self, method: MethodId, operands: Vec<Operand>) -> Run<Value> {
        require(self.throws_predictably(method, &operands))?;
        let name = &*self.program.method(method).name;
        let returns = self.returns(method, &operands)?;
        if !self.settle(returns) {
            return Err(self.failure(method, operands));
        }
        if let ("charAt", &[_, Operand::Number(_, index)]) = (name, &operands[..])
            && let Some(index) = self.terms.as_constant(index)
        {
            return Ok(self.text_of(&operands[0]).chars[index as usize]);
        }
        let Some(array @ Type::Array(_)) = self.program.method(method).erased().result else {
            return self.keep(Function::Result(method), operands);
        };
        let count = self.keep(Function::Count(method), operands.clone())?;
        let pieces = 0..count.bits as usize;
        let pieces = pieces.map(|at| self.keep(Function::Piece(method, at), operands.clone()));
        let pieces = pieces.collect::<Run<Vec<_>>>()?;
        let class = self.program.load_type(&array)?;
        Ok(self.array_of(class, &pieces, count)?.into())
    }

    /// Whether a call that takes a pattern, a format or a count throws for all inputs or for none.
    fn throws_predictably(&self, method: MethodId, operands: &[Operand]) -> bool {
        let literal = |it| self.literal_of(it).map(|it| String::from_utf16_lossy(&it));
        match self.throws(method) {
            Throws::OnPattern => {
                // A replacement that names a group throws only where there is a match.
                let replaces = self.program.method(method).name.starts_with("replace");
                let is_plain = |it: String| !it.contains(['$', '\\']);
                literal(&operands[1]).is_some()
                    && (!replaces || literal(&operands[2]).is_some_and(is_plain))
            }
            Throws::OnFormat => {
                let format = operands
                    .iter()
                    .find(|it| !matches!(it, Operand::Constant(_)));
                // Not every number is a character.
                format.and_then(literal).is_some_and(|format| {
                    let specifiers = format.split('%').skip(1);
                    let mut conversions =
                        specifiers.flat_map(|it| it.matches(char::is_alphabetic).next());
                    !conversions.any(|it| it.eq_ignore_ascii_case("c"))
                })
            }
            Throws::OnCount => {
                let count = self.number_of(&operands[1]);
                count.is_concrete() && (0..=MAX_RESULT as i32).contains(&count.as_int())
            }
            _ => true,
        }
    }

    /// Whether a call does not throw.
    fn returns(&mut self, method: MethodId, operands: &[Operand]) -> Run<Flag> {
        let parts = match self.throws(method) {
            Throws::Never | Throws::OnPattern | Throws::OnFormat | Throws::OnCount => Vec::new(),
            Throws::OnIndex => {
                let (text, index) = (self.text_of(&operands[0]), self.number_of(&operands[1]));
                vec![
                    self.at_most(0.into(), index),
                    self.below(index, text.length),
                ]
            }
            Throws::OnRange => {
                let (text, start) = (self.text_of(&operands[0]), self.number_of(&operands[1]));
                let end = operands.get(2).map_or(text.length, |it| self.number_of(it));
                let order = [(0.into(), start), (start, end), (end, text.length)];
                order.map(|(a, b)| self.at_most(a, b)).into()
            }
            Throws::OnZero => {
                let sort = self.program.method(method).arguments[1].sort();
                let divisor = self.number_of(&operands[1]);
                vec![self.relate(Relation::Ne, sort, divisor, 0.into())]
            }
            Throws::OnSyntax => {
                let radix = operands.get(1).map_or(10.into(), |it| self.number_of(it));
                require(radix.is_concrete() && (2..=36).contains(&radix.as_int()))?;
                let accepts = self.keep(Function::Accepts(method), operands.to_vec())?;
                vec![self.relate(Relation::Ne, Sort::Int, accepts, 0.into())]
            }
        };
        Ok(self.all(&parts))
    }

    /// The exception of a call that throws, with a message that depends on the operands.
    fn failure(&mut self, method: MethodId, operands: Vec<Operand>) -> Stop {
        let exception = match self.on_witness(Function::Result(method), &operands) {
            Err(Stop::Throw(exception)) => exception,
            other => return other.err().unwrap_or(Stop::Decline),
        };
        let worded = match self.throws(method) {
            Throws::OnZero => Ok(()),
            _ => (self.keep(Function::Message(method), operands))
                .and_then(|it| self.set_field(exception, "detailMessage", it)),
        };
        worded.err().unwrap_or(Stop::Throw(exception))
    }

    fn keep(&mut self, function: Function, operands: Vec<Operand>) -> Run<Value> {
        let at = self.find_or_add(function, operands)?;
        match (self.kept.calls.0[at].ty, self.result_of(at)) {
            (Some(_), result) => Ok(self.number_of(&result)),
            (None, result) => self.text_of(&result).store(self),
        }
    }

    /// Equal calls share their variables.
    fn find_or_add(&mut self, function: Function, operands: Vec<Operand>) -> Run<usize> {
        let mut calls = self.kept.calls.0.iter();
        if let Some(at) = calls.position(|it| it.function == function && it.operands == operands) {
            return Ok(at);
        }
        require(self.kept.calls.0.len() < MAX_CALLS)?;
        let returns = match function {
            Function::Result(method) => self.returns(method, &operands)?,
            _ => true.into(),
        };
        let result = self.on_witness(function, &operands)?;
        let (first, ty) = (self.terms.variable_count(), self.type_of(function));
        match (function, ty) {
            (Function::Count(_), _) => _ = self.terms.bounded_variable(0, LONGEST, result.bits),
            (_, Some(ty)) => _ = self.terms.variable(ty, result.bits),
            (_, None) => {
                let mut units = Text::read(self, result)?.units();
                require(units.len() <= MAX_RESULT)?;
                self.terms.bounded_variable(0, LONGEST, units.len() as u64);
                units.resize(units.len().max(self.known_chars()), b'a'.into());
                for unit in units {
                    self.terms.variable(Primitive::Char, unit.into());
                }
            }
        }
        let at = self.kept.calls.0.len();
        self.kept.calls.0.push(KeptCall {
            function,
            operands,
            ty,
            variables: first..self.terms.variable_count(),
            may_throw: !returns.is_always(true) || matches!(function, Function::Piece(..)),
            facts: Vec::new(),
        });
        self.kept.calls.0[at].facts = facts::about(self, at, returns);
        Ok(at)
    }

    fn type_of(&self, function: Function) -> Option<Primitive> {
        match function {
            Function::Result(method) => {
                let result = self.program.method(method).erased().result;
                result.as_ref().and_then(Type::primitive)
            }
            Function::Piece(method, _) => match self.program.method(method).erased().result {
                Some(Type::Array(element)) => element.primitive(),
                _ => None,
            },
            Function::Accepts(_) | Function::Finds => Some(Primitive::Boolean),
            Function::Count(_) => Some(Primitive::Int),
            Function::Message(_) | Function::Concat | Function::Reverse => None,
        }
    }
}
