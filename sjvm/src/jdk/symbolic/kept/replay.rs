//! Runs kept calls: on the witness, on other inputs, and through the library's own code.

use program::{MethodId, Type};
use rustc_hash::FxHashMap;
use solver::{Sort, TermId, Terms, VarId};

use super::super::flags::int;
use super::super::text::Text;
use super::matchers::{MATCHER, PATTERN};
use super::{Function, KeptCalls, Operand};
use crate::{Run, Stop, Value, Vm};

const STRING_BUILDER: &str = "java/lang/StringBuilder";

impl Vm<'_> {
    pub(super) fn on_witness(&mut self, function: Function, operands: &[Operand]) -> Run<Value> {
        let values = operands.iter().map(|it| self.witness_of(it));
        let values = values.collect::<Run<Vec<_>>>()?;
        // The call means the same as the method's own, whatever the default locale is.
        let had_read_surroundings = self.events.read_surroundings;
        let result = self.apply(function, operands, &values);
        self.events.read_surroundings = had_read_surroundings;
        result
    }

    fn apply(&mut self, function: Function, operands: &[Operand], values: &[Value]) -> Run<Value> {
        match function {
            Function::Result(method) => {
                let arguments = self.gathered(method, operands, values)?;
                self.call(method, &arguments)
            }
            Function::Accepts(method) => match self.call(method, values) {
                Err(Stop::Throw(_)) => Ok(false.into()),
                result => result.map(|_| true.into()),
            },
            Function::Message(method) => match self.call(method, values) {
                Err(Stop::Throw(exception)) => self.field(exception, "detailMessage"),
                result => result.and(Err(Stop::Decline)),
            },
            Function::Count(method) => {
                let array = self.call(method, values)?;
                let array = self.non_null(array)?;
                Ok(self.heap.length(array))
            }
            Function::Piece(method, at) => {
                let array = self.call(method, values)?;
                let array = self.non_null(array)?;
                let is_there = self.is_in_bounds(int(at), self.heap.length(array));
                let piece = is_there.then(|| self.heap.get(array.element(at)));
                piece.ok_or(Stop::Decline)
            }
            Function::Concat => {
                let mut whole = Text::fixed(Vec::new());
                for &part in values {
                    whole.pin_length(self);
                    let part = Text::read(self, part)?;
                    whole.length = self.plus(whole.length, part.length);
                    whole.chars.extend(part.chars);
                }
                whole.store(self)
            }
            Function::Finds => {
                let compile = "compile(Ljava/lang/String;)Ljava/util/regex/Pattern;";
                let pattern = self.invoke(PATTERN, compile, &values[1..])?;
                let open = "matcher(Ljava/lang/CharSequence;)Ljava/util/regex/Matcher;";
                let matcher = self.invoke(PATTERN, open, &[pattern, values[0]])?;
                self.invoke(MATCHER, "find()Z", &[matcher])
            }
            Function::Reverse => {
                let builder = self.invoke(STRING_BUILDER, "<init>(Ljava/lang/String;)V", values)?;
                self.invoke(
                    STRING_BUILDER,
                    "reverse()Ljava/lang/StringBuilder;",
                    &[builder],
                )?;
                self.invoke(STRING_BUILDER, "toString()Ljava/lang/String;", &[builder])
            }
        }
    }

    /// The arguments of a call, with the variable ones in their array.
    fn gathered(
        &mut self,
        method: MethodId,
        operands: &[Operand],
        values: &[Value],
    ) -> Run<Vec<Value>> {
        let method = self.program.method(method);
        let Some(array @ Type::Array(_)) = method.erased().parameters.pop() else {
            return Ok(values.to_vec());
        };
        let fixed = method.arguments.len() - 1;
        let elements = operands.iter().zip(values).skip(fixed).map(|it| match it {
            (&Operand::Number(ty, _), &number) => self.boxed(ty, number),
            (_, &string) => Ok(string),
        });
        let elements = elements.collect::<Run<Vec<_>>>()?;
        let array = self.filled_array(self.program.load_type(&array)?, &elements)?;
        Ok([&values[..fixed], &[array]].concat())
    }

    /// The terms here of conditions that an earlier path had in common with this one. `inputs` has
    /// the term of each input's variable. `None` if this path cannot make one of their calls.
    pub fn adopt(
        &mut self,
        (from, calls): (&Terms, &KeptCalls),
        conditions: &[TermId],
        inputs: &[TermId],
    ) -> Option<Vec<TermId>> {
        let mut variables = self.blank_results(calls, inputs);
        for at in calls.behind(from, conditions).0 {
            let call = &calls.0[at];
            let operands = call.operands_in(from, &mut self.terms, &variables)?;
            let own = self.find_or_add(call.function, operands).ok()?;
            let own = self.kept.calls.0[own].variables.clone();
            for (theirs, own) in call.variables.clone().zip(own) {
                variables[theirs] = self.terms.term_of(VarId(own as u32));
            }
        }
        Some(from.copy_into(conditions, &mut self.terms, &variables))
    }

    /// The terms of the inputs, and zero for each part of a result.
    fn blank_results(&mut self, calls: &KeptCalls, inputs: &[TermId]) -> Vec<TermId> {
        let mut variables = inputs.to_vec();
        for call in &calls.0 {
            let zero = (self.terms).constant(call.ty.map_or(Sort::Int, |it| it.sort()), 0);
            variables.truncate(call.variables.start);
            variables.resize(call.variables.end, zero);
        }
        variables
    }

    /// The same conditions over `inputs` alone, which may be constants. Their calls run through
    /// the library's code, and leave its forks on the path.
    pub fn replay(
        &mut self,
        (from, calls): (&Terms, &KeptCalls),
        conditions: &[TermId],
        inputs: &[TermId],
    ) -> Run<Vec<TermId>> {
        let mut replay = Replay {
            from,
            variables: self.blank_results(calls, inputs),
            strings: FxHashMap::default(),
        };
        self.kept.is_paused = true;
        let mut needed = calls.behind(from, conditions).0.into_iter();
        let ran = needed.try_for_each(|at| replay.run(self, &calls.0[at]));
        self.kept.is_paused = false;
        ran.map(|()| from.copy_into(conditions, &mut self.terms, &replay.variables))
    }
}

struct Replay<'a> {
    from: &'a Terms,
    /// The machine's term for each variable of `from`.
    variables: Vec<TermId>,
    /// The results that are strings, by the variable of their length.
    strings: FxHashMap<usize, Value>,
}

impl Replay<'_> {
    fn values(&self, vm: &mut Vm, terms: &[TermId]) -> Vec<Value> {
        let copies = self.from.copy_into(terms, &mut vm.terms, &self.variables);
        copies.into_iter().map(|it| vm.value_of(it)).collect()
    }

    fn operand(&self, vm: &mut Vm, operand: &Operand) -> Run<Value> {
        match operand {
            Operand::Number(_, term) => Ok(self.values(vm, &[*term])[0]),
            Operand::Chars(chars) => Text::fixed(self.values(vm, chars)).store(vm),
            Operand::Constant(_) => vm.witness_of(operand),
            &Operand::Text(VarId(length)) => match self.strings.get(&(length as usize)) {
                Some(&string) => Ok(string),
                None => {
                    let parts = &self.variables[length as usize..][..=vm.known_chars()];
                    let parts = Vec::from_iter(parts.iter().map(|&it| vm.value_of(it)));
                    Ok(vm.new_string(&parts[1..], parts[0])?.into())
                }
            },
        }
    }

    fn run(&mut self, vm: &mut Vm, call: &super::KeptCall) -> Run<()> {
        let values = call.operands.iter().map(|it| self.operand(vm, it));
        let values = values.collect::<Run<Vec<_>>>()?;
        let result = match vm.apply(call.function, &call.operands, &values) {
            // The conditions say that it returns, so they fail whatever its result is.
            Err(Stop::Throw(_) | Stop::Decline) => return Ok(()),
            result => result?,
        };
        let own = &mut self.variables[call.variables.clone()];
        let parts = match call.ty {
            Some(_) => vec![result],
            None => {
                self.strings.insert(call.variables.start, result);
                let mut text = Text::read(vm, result)?;
                if text.chars.len() + 1 < own.len() {
                    text.bound(vm, usize::MAX)?;
                }
                [text.length].into_iter().chain(text.chars).collect()
            }
        };
        vm.trace.is_cut |= Value::any_unstable(&parts);
        for (variable, part) in own.iter_mut().zip(parts) {
            *variable = vm.term(call.ty.map_or(Sort::Int, |it| it.sort()), part);
        }
        Ok(())
    }
}
