//! The calls of the library that a path has kept.

use program::{MethodId, STRING, Type};
use sjvm::{Function, Operand};
use solver::{Primitive, Relation, TermId};

use super::{Owner, Translator};
use crate::java::{Expr, New, Operator};

/// `parseInt` takes the digits of every script, but none that needs two characters.
const WHOLE_NUMBER: &str = r"[+-]?[\p{Nd}&&[0-\uFFFF]]+";
const FLOATING_POINT: &str = r"[+-]?(NaN|Infinity|((\d+\.?\d*|\.\d+)([eE][+-]?\d+)?|0[xX](\p{XDigit}+\.?\p{XDigit}*|\.\p{XDigit}+)[pP][+-]?\d+)[fFdD]?)";

/// A class that the method's source need not have imported.
fn in_full(internal_name: &str) -> Type {
    Type::class(&internal_name.replace('/', "."))
}

impl Translator<'_, '_> {
    /// The result of the kept call at this position.
    pub(super) fn call(&mut self, at: usize) -> Expr {
        if let Some(rest) = self.abridged() {
            return rest;
        }
        let call = self.names.calls.0[at].clone();
        let operands = &call.operands;
        match call.function {
            Function::Result(method) => self.invocation(method, operands),
            Function::Accepts(method) => self.syntax(method, operands),
            Function::Message(method) => {
                let call = self.invocation(method, operands);
                self.message(&call)
            }
            Function::Finds => {
                let [text, pattern] = [0, 1].map(|it| self.operand(&operands[it]));
                let pattern =
                    Expr::Type(in_full("java/util/regex/Pattern")).call("compile", [pattern]);
                pattern.call("matcher", [text]).call("find", [])
            }
            Function::Count(method) => Expr::Length(self.invocation(method, operands).into()),
            Function::Piece(method, index) => {
                (self.invocation(method, operands)).index(Expr::int(index as i64))
            }
            Function::Concat => self.concatenation(operands),
            Function::Reverse => {
                let text = vec![self.operand(&operands[0])];
                let builder = Expr::from(New::of(Type::class("java/lang/StringBuilder"), text));
                builder.call("reverse", []).call("toString", [])
            }
        }
    }

    /// That of the exception which a call throws. Only a statement can catch one, and a lambda
    /// round it is worth its length only where Java is promised.
    fn message(&mut self, call: &Expr) -> Expr {
        let call = call.print(&mut self.names.imports);
        Expr::Name(match self.is_in_condition {
            true => format!(
                "((java.util.function.Supplier<String>) () -> {{ try {{ {call}; return null; }} \
                 catch (RuntimeException thrown$) {{ return thrown$.getMessage(); }} }}).get()"
            ),
            false => format!("{{the message of {call}}}"),
        })
    }

    /// The array whose length is the result at this position.
    pub fn pieces(&mut self, at: usize) -> Expr {
        match self.call(at) {
            Expr::Length(array) => *array,
            other => other,
        }
    }

    pub fn operand(&mut self, operand: &Operand) -> Expr {
        match operand {
            &Operand::Number(ty, term) => self.exactly(ty, term),
            &Operand::Text(length) => match self.names.variable(length).input {
                owner if self.is_text(owner) => self.whole(owner),
                array => New::of(Type::class(STRING), vec![self.whole(array)]).into(),
            },
            Operand::Chars(_) => self.concatenation(std::slice::from_ref(operand)),
            Operand::Constant(field) => {
                let field = self.names.program.field(*field);
                let class = &self.names.program.class(field.class).name;
                Expr::Type(in_full(class)).field(&field.name)
            }
        }
    }

    /// A number of just this type, which picks the overload.
    fn exactly(&mut self, ty: Primitive, term: TermId) -> Expr {
        let declared = self.variable(term).map(|it| it.ty);
        let needs_cast = match (ty, self.terms.as_constant(term)) {
            (_, Some(bits)) => return Expr::Number(ty, bits),
            (Primitive::Int, _) => self.is_char(term),
            (Primitive::Byte | Primitive::Short, _) => declared != Some(ty),
            _ => false,
        };
        match needs_cast {
            true => self.number(term).cast(&Type::Primitive(ty)),
            false => self.typed(ty, term),
        }
    }

    fn invocation(&mut self, method: MethodId, operands: &[Operand]) -> Expr {
        let program = self.names.program;
        let method = program.method(method);
        let is_search = method.name.to_lowercase().ends_with("indexof");
        let arguments = operands.iter().enumerate().map(|(at, it)| match *it {
            Operand::Number(_, needle) if is_search && at == 1 => self.like_char(needle),
            _ => self.operand(it),
        });
        let mut arguments = Vec::from_iter(arguments);
        let receiver = match method.flags.is_static() {
            true => Expr::class(program.class(method.class)),
            false => arguments.remove(0),
        };
        receiver.call(&method.name, arguments)
    }

    /// Java has no test for whether a parser returns, so this spells out what it takes.
    fn syntax(&mut self, parser: MethodId, operands: &[Operand]) -> Expr {
        let parser = self.names.program.method(parser);
        let arguments = Vec::from_iter(operands.iter().map(|it| self.operand(it)));
        let text = || arguments[0].clone();
        let matches = |text: Expr, pattern| text.call("matches", [Expr::text(pattern)]);
        let result = parser.erased().result.and_then(|it| it.primitive());
        let Some((_, max)) = result.and_then(|it| it.range()) else {
            return matches(text().call("trim", []), FLOATING_POINT);
        };
        let mut parts = match arguments.get(1) {
            None => vec![matches(text(), WHOLE_NUMBER)],
            Some(radix) => {
                let value = [Expr::name("digit$"), radix.clone()];
                let value = Expr::class_named("java/lang/Character").call("digit", value);
                let test = value.compare(Relation::Ge, Expr::int(0));
                let test = Expr::Lambda(vec!["digit$".into()], test.into());
                let digits = text().call("replaceFirst", ["[+-]", ""].map(Expr::text));
                let are_digits = digits.call("chars", []).call("allMatch", [test]);
                vec![matches(text(), "[+-]?[^+-]+"), are_digits]
            }
        };
        let number = Expr::from(New::of(in_full("java/math/BigInteger"), arguments.clone()));
        let width = Expr::int(i64::from(max.ilog2()) + 2);
        parts.push(number.call("bitLength", []).compare(Relation::Lt, width));
        Expr::Infix(Operator::And, parts)
    }

    fn concatenation(&mut self, operands: &[Operand]) -> Expr {
        let mut parts = Vec::new();
        operands
            .iter()
            .for_each(|it| self.add_parts(it, &mut parts));
        // `+` joins from the first string on, and adds what stands before that.
        if !parts.iter().take(2).any(|it| it.1) {
            parts.insert(0, (Expr::text(""), true));
        }
        Expr::join(Operator::Add, parts.into_iter().map(|it| it.0)).unwrap_or(Expr::text(""))
    }

    /// Adds the operands of `+` that make a string, each with whether it is a string itself.
    fn add_parts(&mut self, operand: &Operand, parts: &mut Vec<(Expr, bool)>) {
        let call = match operand {
            Operand::Chars(chars) => {
                for &char in chars {
                    match (self.terms.as_constant(char), parts.last_mut()) {
                        (Some(unit), Some((Expr::Text(units), _))) => units.push(unit as u16),
                        (Some(unit), _) => parts.push((Expr::Text(vec![unit as u16]), true)),
                        (None, _) => parts.push((self.typed(Primitive::Char, char), false)),
                    }
                }
                return;
            }
            &Operand::Text(length) => match self.names.variable(length).input {
                Owner::Call(at) => Some(self.names.calls.0[at].clone()),
                Owner::Input(_) => None,
            },
            _ => None,
        };
        let prints = |method| self.names.program.method(method).name == "valueOf";
        match call.as_ref().map(|it| (it.function, &it.operands)) {
            _ if let Some(rest) = self.abridged() => parts.push((rest, true)),
            Some((Function::Concat, inner)) => {
                inner.iter().for_each(|it| self.add_parts(it, parts))
            }
            Some((Function::Result(method), number)) if prints(method) => {
                parts.push((self.operand(&number[0]), false));
            }
            _ => parts.push((self.operand(operand), true)),
        }
    }
}
