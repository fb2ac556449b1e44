//! Between the machine's values and the operands of kept calls.

use program::{Method, Type};
use solver::{Model, Node, Primitive, Sort, TermId, VarId};

use super::super::text::Text;
use super::{Function, LONGEST, Operand};
use crate::{Ref, Run, Value, Vm};

/// The classes whose constants can be operands.
const HOLDERS: [&str; 2] = ["java/util/Locale", "java/nio/charset/StandardCharsets"];

impl Vm<'_> {
    /// `None` if one has no expression, or none depends on an input.
    pub(super) fn call_operands(
        &mut self,
        method: &Method,
        args: &[Value],
    ) -> Option<Vec<Operand>> {
        let receiver = (!method.flags.is_static()).then(Type::object);
        let types = receiver.into_iter().chain(method.erased().parameters);
        let mut operands = Vec::new();
        for (ty, &value) in types.zip(args) {
            (!value.is_unstable()).then_some(())?;
            match ty {
                Type::Primitive(ty) => operands.push(self.number_operand(ty, value)?),
                Type::Array(_) => operands.extend(self.spread(value.as_object()?)?),
                _ => operands.push(
                    (self.string_operand(value))
                        .or_else(|| self.constant_operand(value.as_object()?))?,
                ),
            }
        }
        let is_open = |&it: &TermId| self.terms.as_constant(it).is_none();
        let is_symbolic = operands.iter().any(|operand| match operand {
            Operand::Number(_, term) => is_open(term),
            Operand::Text(_) => true,
            Operand::Chars(chars) => chars.iter().any(is_open),
            Operand::Constant(_) => false,
        });
        is_symbolic.then_some(operands)
    }

    fn number_operand(&mut self, ty: Primitive, value: Value) -> Option<Operand> {
        (!value.is_unstable()).then(|| Operand::Number(ty, self.term(ty.sort(), value)))
    }

    /// The variable arguments in an array.
    fn spread(&mut self, array: Ref) -> Option<Vec<Operand>> {
        self.heap.length(array).is_concrete().then_some(())?;
        let elements = self.heap.contents(array).to_vec().into_iter();
        let each =
            elements.map(
                |it| match self.unboxed(it.as_object().filter(|_| it.is_concrete())?) {
                    Some((ty, number)) => self.number_operand(ty, number),
                    None => self.string_operand(it),
                },
            );
        each.collect()
    }

    /// What a string is in terms of the inputs and the kept calls, if that is known.
    pub fn string_operand(&mut self, string: Value) -> Option<Operand> {
        self.is_string(string.as_object()?).then_some(())?;
        let text = Text::read(self, string).ok()?;
        self.text_operand(&text)
    }

    /// The kept call that has made an array, if that is still as it was.
    pub fn call_behind(&mut self, array: Ref) -> Option<usize> {
        let count = self.terms.as_variable(self.heap.length(array).term()?)?;
        let at = self.kept.calls.owner(count)?;
        let call = self.kept.calls.0[at].clone();
        let Function::Count(method) = call.function else {
            return None;
        };
        let result = self.program.method(method).erased().result?;
        (self.class_of(array).descriptor() == result.descriptor()).then_some(())?;
        let has_numbers = self.type_of(Function::Piece(method, 0)).is_some();
        let mut elements = self.heap.contents(array).to_vec().into_iter().enumerate();
        let is_intact = elements.all(|(index, element)| {
            let variable = match has_numbers {
                true => element.term().and_then(|it| self.terms.as_variable(it)),
                false => match self.string_operand(element) {
                    Some(Operand::Text(length)) => Some(length),
                    _ => None,
                },
            };
            let piece = variable.and_then(|it| self.kept.calls.owner(it));
            piece.map(|it| &self.kept.calls.0[it]).is_some_and(|it| {
                it.function == Function::Piece(method, index) && it.operands == call.operands
            })
        });
        is_intact.then_some(at)
    }

    pub(super) fn text_operand(&mut self, text: &Text) -> Option<Operand> {
        (!Value::any_unstable(&text.chars)).then_some(())?;
        if text.length.is_concrete() {
            let chars = text.present().iter().map(|&it| self.term(Sort::Int, it));
            return Some(Operand::Chars(chars.collect()));
        }
        let term = text.length.term()?;
        let length = self.terms.as_variable(term)?;
        let is_text = match self.kept.calls.owner(length) {
            Some(at) => self.kept.calls.0[at].ty.is_none(),
            None => self.terms.bounds(term) == (0, LONGEST.into()),
        };
        let is_char_at = |at: usize| {
            let variable = VarId(length.0 + 1 + at as u32);
            (variable.0 as usize) < self.terms.variable_count()
                && self.terms.type_of(variable) == Primitive::Char
                && (text.chars.get(at))
                    .is_none_or(|it| it.term() == Some(self.terms.term_of(variable)))
        };
        (is_text && (0..text.chars.len().max(self.known_chars())).all(is_char_at))
            .then_some(Operand::Text(length))
    }

    fn constant_operand(&mut self, object: Ref) -> Option<Operand> {
        let constant = self.program.load_all(HOLDERS).find_map(|class| {
            let statics = self.statics_of(class)?;
            self.program.fields_of(class).find(|it| {
                (it.flags.is_static() && it.flags.is_public() && it.is_reference())
                    && self.heap.get(statics.field(it.offset)) == object.into()
            })
        });
        Some(Operand::Constant(constant?.id))
    }

    pub(super) fn result_of(&self, call: usize) -> Operand {
        let call = &self.kept.calls.0[call];
        let first = VarId(call.variables.start as u32);
        match call.ty {
            Some(ty) => Operand::Number(ty, self.terms.term_of(first)),
            None => Operand::Text(first),
        }
    }

    pub(super) fn value_of(&self, term: TermId) -> Value {
        match self.terms.node(term) {
            Node::Const(bits) => Value::concrete(bits),
            Node::Var(variable) => Value::symbolic(self.terms.witness_of(variable), term),
            _ => Value::symbolic(self.terms.evaluate(term, &Model::default()), term),
        }
    }

    pub(super) fn number_of(&self, operand: &Operand) -> Value {
        match operand {
            Operand::Number(_, term) => self.value_of(*term),
            _ => unreachable!("the method's descriptor has a number here"),
        }
    }

    pub(super) fn text_of(&self, operand: &Operand) -> Text {
        match operand {
            Operand::Text(length) => {
                let part = |at| self.value_of(self.terms.term_of(VarId(length.0 + at as u32)));
                let count = self.known_chars().max(part(0).bits as usize);
                Text {
                    chars: (1..=count).map(part).collect(),
                    length: part(0),
                }
            }
            Operand::Chars(all) => Text::fixed(all.iter().map(|&it| self.value_of(it)).collect()),
            _ => unreachable!("the method's descriptor has a string here"),
        }
    }

    pub(super) fn literal_of(&self, operand: &Operand) -> Option<Vec<u16>> {
        let Operand::Chars(chars) = operand else {
            return None;
        };
        let unit = |&it| Some(self.terms.as_constant(it)? as u16);
        chars.iter().map(unit).collect()
    }

    /// The value that an operand has under the witness.
    pub(super) fn witness_of(&mut self, operand: &Operand) -> Run<Value> {
        match operand {
            Operand::Number(..) => Ok(Value::concrete(self.number_of(operand).bits)),
            Operand::Text(_) | Operand::Chars(_) => self.text_of(operand).witness().store(self),
            Operand::Constant(field) => {
                let field = self.program.field(*field);
                let statics = self.initialise(field.class)?;
                Ok(self.heap.get(statics.field(field.offset)))
            }
        }
    }
}
