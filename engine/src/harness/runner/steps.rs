//! Carries out one step, with its literals as inputs where the run is symbolic.

use sjvm::{Reason, Run, Value, Vm};
use smallvec::SmallVec;
use solver::Primitive;

use super::{Mode, Runner};
use crate::catalog::{Action, Stub};
use crate::harness::case::{Arg, Step};
use crate::harness::inputs::{CaseInput, FILLER, MAX_ARRAY, MAX_TEXT, Part, Variable};

/// Later characters of a string stay concrete.
const MAX_SYMBOLIC_CHARS: usize = 96;
/// A string has inputs for this many characters past its end, so one query can lengthen and fill it.
const SPARE_CHARS: usize = 16;

impl Runner<'_> {
    /// Returns `None` if the receiver is null, the call breaks a precondition, or an argument is
    /// not of the type that it claims.
    pub(super) fn execute(&mut self, step: &Step) -> Run<Option<Value>> {
        let invokable = self.catalog.invokable(step.call);
        let mut values = SmallVec::<[Value; 8]>::new();
        for (position, arg) in step.args.iter().enumerate() {
            // A key only has to equal what the code passes, which no query could improve on.
            let mode = self.mode;
            if invokable.is_key(position) {
                self.mode = Mode::Concrete;
            }
            let value = self.value(position, arg);
            self.mode = mode;
            values.push(value?);
        }
        let receiver = values
            .first()
            .and_then(|it| it.as_object())
            .filter(|_| invokable.has_receiver);
        // A test stubs a mock, and never calls it.
        let is_mock = |it| self.vm.program.class(self.vm.heap.class_of(it)).is_mock();
        if invokable.has_receiver
            && receiver.is_none_or(|it| is_mock(it) != invokable.stubbing().is_some())
        {
            return Ok(None);
        }

        let address = |vm: &mut Vm, field| -> Run<usize> {
            let field = vm.program.field(field);
            Ok(receiver
                .map_or_else(|| vm.initialise(field.class), Ok)?
                .field(field.offset))
        };
        Ok(Some(match &invokable.action {
            Action::Call { method, .. } if !self.vm.accepts(*method, &values) => return Ok(None),
            Action::Call { .. }
                if let Some(rule) = self.steering.and_then(|it| it.rule(step.call)) =>
            {
                return rule.call(&mut self.vm, &values);
            }
            Action::Call { method, .. } => {
                let result = self.vm.invoke_method(*method, &values)?;
                // A test that wants a mock says so.
                let class = result
                    .as_object()
                    .filter(|_| self.vm.program.method(*method).is_constructor());
                if class
                    .is_some_and(|it| self.vm.program.class(self.vm.heap.class_of(it)).is_mock())
                {
                    return Ok(None);
                }
                result
            }
            Action::Load(field) => {
                let address = address(&mut self.vm, *field)?;
                self.vm.heap.get(address)
            }
            Action::Store(field) => {
                let address = address(&mut self.vm, *field)?;
                self.vm.heap.set(address, values[values.len() - 1]);
                Value::VOID
            }
            Action::NewArray => {
                let length = self.input(None, Part::Length, Primitive::Int, values.len() as u64);
                let class = invokable.result.map(|ty| self.catalog.ty(ty).class);
                let class = class.ok_or_else(|| Reason::Unsupported.stop("an array of nothing"))?;
                self.vm.array_of(class, &values, length)?.into()
            }
            Action::Interrupt => {
                const THREAD: &str = "java/lang/Thread";
                let thread = (self.vm).invoke(THREAD, "currentThread()Ljava/lang/Thread;", &[])?;
                self.vm.invoke(THREAD, "interrupt()V", &[thread])?
            }
            Action::RoundTrip(hook) => return self.round_trip(values[0], *hook),
            Action::ClassLiteral(class) => self.vm.mirror(*class)?.into(),
            Action::Stub(stub) => self.new_stub(stub, &values)?,
            Action::Mock(class)
                if invokable
                    .result
                    .is_some_and(|it| self.catalog.ty(it).is_scope) =>
            {
                return Ok(self.vm.open_scope(*class)?.map(Value::from));
            }
            Action::Mock(class) => self.vm.new_mock(*class)?.into(),
            Action::Stubbing(stubbing) => return self.stub(*stubbing, &values),
            Action::LeaveScopes => self.vm.leave_scopes().map(|()| Value::VOID)?,
            Action::Wired(collaborator) => return Ok(self.wired(*collaborator)),
            Action::File(it) => return self.vm.set_up_file(it.kind, it.form, &values),
        }))
    }

    fn new_stub(&mut self, stub: &Stub, values: &[Value]) -> Run<Value> {
        let (arguments, answers) = values.split_at(stub.constructor_parameters);
        let object = self.vm.new_object(stub.class)?;
        for (field, &answers) in self
            .vm
            .program
            .fields_of(stub.class)
            .step_by(2)
            .zip(answers)
        {
            self.vm.heap.set(object.field(field.offset), answers);
        }
        let with_receiver: Vec<Value> = [object.into()].iter().chain(arguments).copied().collect();
        self.vm.call(stub.constructor, &with_receiver)?;
        Ok(object.into())
    }

    pub fn value(&mut self, position: usize, arg: &Arg) -> Run<Value> {
        let at = Some(position);
        Ok(match *arg {
            Arg::Null => Value::NULL,
            Arg::Result(step) => self.executed[step].result,
            Arg::Number(ty, bits) => self.input(at, Part::Whole, ty, bits),
            Arg::Boxed(ty, bits) => {
                let value = self.input(at, Part::Whole, ty, bits);
                self.vm.boxed(ty, value)?
            }
            Arg::Text(ref text) if self.mode == Mode::Concrete => self.vm.intern(text)?.into(),
            Arg::Text(ref text) => {
                let length = self.input(at, Part::Length, Primitive::Int, text.len() as u64);
                let char = |(index, &unit): (usize, &u16)| match index < MAX_SYMBOLIC_CHARS {
                    true => self.input(at, Part::Element(index), Primitive::Char, unit.into()),
                    false => unit.into(),
                };
                let spare = SPARE_CHARS.min(MAX_SYMBOLIC_CHARS.saturating_sub(text.len()));
                let units = text.iter().chain(std::iter::repeat_n(&FILLER, spare));
                let chars: Vec<Value> = units.enumerate().map(char).collect();
                self.vm.new_string(&chars, length)?.into()
            }
        })
    }

    fn input(&mut self, arg: Option<usize>, part: Part, ty: Primitive, bits: u64) -> Value {
        if self.mode == Mode::Concrete {
            return Value::concrete(bits);
        }
        let step = self.executed.len();
        let input = CaseInput { step, arg };
        let variable = Variable { input, part, ty };
        self.inputs.push(variable);
        let longest = if arg.is_some() { MAX_TEXT } else { MAX_ARRAY };
        Value::symbolic(bits, variable.declare(&mut self.vm.terms, bits, longest))
    }
}
