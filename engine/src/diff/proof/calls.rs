//! The calls of a run: into code, or of a function that both versions share.

use program::{
    CallKind, Insn, Kind, MethodId, MethodRef, MethodSignature, OBJECT, Reg, STRING, is_listed,
    starts_with_any,
};
use solver::{BinaryOp, TermId, UnaryOp};

use super::run::{Frame, Halt, Step, Stepper, type_for};
use crate::diff::code;
use crate::diff::reach::is_value;

/// Of the methods of strings and boxes.
const NEVER_THROW: &str = "length isEmpty isBlank equals equalsIgnoreCase hashCode compare isNaN \
    isInfinite isFinite booleanValue charValue byteValue shortValue intValue longValue floatValue doubleValue";

fn is_math(method: &MethodRef) -> bool {
    is_listed("java/lang/Math java/lang/StrictMath", &method.class.name) && method.name != "random"
}

/// Whether its result rests on its arguments alone, and it does nothing else but throw.
fn is_pure(method: &MethodRef, signature: &MethodSignature) -> bool {
    let mut parameters = signature.parameters.iter();
    let takes_values = parameters.all(|it| it.primitive().is_some() || it.is_class(STRING));
    let gives_number = (signature.result.as_ref()).is_some_and(|it| it.primitive().is_some());
    is_math(method)
        || (is_value(&method.class.name)
            && gives_number
            && (takes_values || method.name == "equals")
            && method.name != "getBoolean")
}

fn never_throws(method: &MethodRef) -> bool {
    match is_math(method) {
        true => {
            !method.name.ends_with("Exact")
                && !starts_with_any("floorDiv floorMod ceilDiv ceilMod clamp", &method.name)
        }
        false => is_listed(NEVER_THROW, &method.name),
    }
}

impl Stepper<'_, '_, '_, '_> {
    /// With the receiver, which is not null.
    fn arguments(&mut self, first: Reg, has_receiver: bool, descriptor: &str) -> Step<Vec<TermId>> {
        let mut all = Vec::from_iter(has_receiver.then(|| self.non_null(first)).transpose()?);
        let kinds = Kind::of_method(descriptor).ok_or(Halt::Stuck)?.0;
        for (offset, kind) in Kind::registers(&kinds) {
            all.push(self.get(first + Reg::from(has_receiver) + offset, kind.sort())?);
        }
        Ok(all)
    }

    pub fn enter(&mut self, insn: &Insn, callee: MethodId) -> Step {
        let (Insn::Invoke { args, .. }, method) = (insn, self.program.method(callee)) else {
            return Err(Halt::Stuck);
        };
        let arguments = self.arguments(*args, !method.flags.is_static(), &method.descriptor)?;
        if method.flags.is_static() {
            self.initialise(method.class)?;
        }
        let frame = Frame::of(self.program, callee, &arguments).ok_or(Halt::Stuck)?;
        self.run.frames.push(frame);
        Ok(())
    }

    pub fn call(&mut self, insn: &Insn) -> Step<Option<TermId>> {
        let (first, descriptor, named) = match insn {
            Insn::Invoke {
                kind, args, method, ..
            } => (*args, &method.descriptor, Some((*kind, &**method))),
            Insn::InvokeDynamic { args, site, .. } => (*args, &site.descriptor, None),
            _ => return Err(Halt::Stuck),
        };
        let has_receiver = named.is_some_and(|it| it.0 != CallKind::Static);
        let arguments = self.arguments(first, has_receiver, descriptor)?;
        let signature = MethodSignature::parse(descriptor).ok_or(Halt::Stuck)?;
        let operation = code::operation(self.program, insn);
        let result = signature.result.as_ref().map(type_for);
        Ok(match (named.map(|it| it.1), result) {
            (Some(it), _) if it.class.name == OBJECT && it.name == "<init>" => None,
            (Some(it), _) if let Some(value) = self.computed(it, &arguments) => Some(value),
            (Some(it), Some(ty)) if is_pure(it, &signature) => {
                let throws = self
                    .algebra
                    .holds(&format!("throws {operation}"), &arguments);
                if !never_throws(it) && self.decide(throws)? {
                    let exception = format!("exception {operation}");
                    return Err(Halt::Throws(self.algebra.object(&exception, &arguments)));
                }
                Some(self.algebra.apply(&operation, &arguments, ty))
            }
            _ => {
                let state = self.effect(&operation, &arguments)?;
                result.map(|ty| self.algebra.apply("result", &[state], ty))
            }
        })
    }

    /// What terms can say of `Math`.
    fn computed(&mut self, method: &MethodRef, arguments: &[TermId]) -> Option<TermId> {
        let algebra = &mut *self.algebra;
        match (is_math(method).then_some(&*method.name)?, arguments) {
            ("abs", &[a]) => Some(algebra.terms.unary(UnaryOp::Abs, a)),
            ("sqrt", &[a]) if algebra.terms.as_constant(a).is_some() => {
                Some(algebra.terms.unary(UnaryOp::Sqrt, a))
            }
            ("min", &[a, b]) => Some(algebra.binary(BinaryOp::Min, a, b)),
            ("max", &[a, b]) => Some(algebra.binary(BinaryOp::Max, a, b)),
            _ => None,
        }
    }
}
