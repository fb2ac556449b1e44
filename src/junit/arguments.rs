//! The arguments of a call, with no more casts than it takes to select the overload.

use engine::catalog::Action;
use engine::harness::case::Arg;
use program::generics::{self, Generics};
use program::{ClassId, Method, STRING, Type, box_name};
use solver::Primitive;

use super::body::{Body, Context};
use super::overloads::{self, Known};
use crate::java::Expr;

/// A NaN that `Float.NaN` or `Double.NaN` would give other bits, which the code may read.
fn unusual_nan(ty: Primitive, bits: u64) -> Option<Expr> {
    (ty.sort().is_nan(bits) && bits != ty.sort().canonical_nan()).then_some(())?;
    let (maker, literal) = match ty {
        Primitive::Float => ("intBitsToFloat", format!("{bits:#x}")),
        _ => ("longBitsToDouble", format!("{bits:#x}L")),
    };
    Some(Expr::class_named(box_name(ty)).call(maker, [Expr::Name(literal)]))
}

impl Body<'_, '_> {
    pub fn argument(&mut self, step: usize, position: usize) -> Expr {
        match self.stand_ins.get(&(step, position)) {
            Some(stand_in) => stand_in.clone(),
            None => self.literal(step, position),
        }
    }

    /// An argument in full, even if something stands in for it.
    pub fn literal(&mut self, step: usize, position: usize) -> Expr {
        match self.case.steps[step].args[position] {
            Arg::Null => Expr::Null,
            Arg::Result(used) => self.reference(used, Context::Typed),
            Arg::Number(..) if let Some(constant) = self.constant_at(step, position) => constant,
            Arg::Number(ty, bits) | Arg::Boxed(ty, bits) => {
                unusual_nan(ty, bits).unwrap_or(Expr::Number(ty, bits))
            }
            Arg::Text(ref text) => Expr::Text(text.to_vec()),
        }
    }

    /// The arguments of a call, after its receiver and up to position `end`.
    pub fn arguments(
        &mut self,
        step: usize,
        method: &Method,
        owner: ClassId,
        end: usize,
    ) -> Vec<Expr> {
        let first = usize::from(self.invokable(step).has_receiver);
        let args = &self.case.steps[step].args[..end];
        let rivals = overloads::rivals(self.access, owner, method);
        let casts = self.casts(step, method, &rivals, first..end);
        let mut arguments = Vec::new();
        for (position, is_cast) in (first..end).zip(casts) {
            let ty = self.parameter_type(step, position);
            let is_varargs = method.flags.is_varargs() && position + 1 == end;
            let can_spread = |&it: &usize| is_varargs && self.can_spread(it, ty, rivals.is_empty());
            match args[position].result().filter(can_spread) {
                Some(array) => arguments.extend(self.spread(array)),
                None if is_cast => arguments.push(self.cast(step, position)),
                None => arguments.push(self.argument(step, position)),
            }
        }
        arguments
    }

    /// Starts with every cast that is possible, and takes away each that javac can do without.
    fn casts(
        &self,
        step: usize,
        method: &Method,
        rivals: &[&Method],
        positions: std::ops::Range<usize>,
    ) -> Vec<bool> {
        let args = &self.case.steps[step].args[positions.clone()];
        let types = Vec::from_iter(positions.map(|it| self.parameter_type(step, it)));
        let plain: Vec<Known> = args.iter().map(|arg| self.known(arg)).collect();
        let is_castable = |(known, ty): (&Known, &&Type)| {
            self.access.ty(ty)
                && !matches!(known, Known::Typed(known) if known.descriptor() == ty.descriptor())
        };
        let mut casts: Vec<bool> = plain.iter().zip(&types).map(is_castable).collect();
        let is_contested = |casts: &[bool]| {
            let known = |at: usize| match casts[at] {
                true => Known::Typed(types[at].clone()),
                false => plain[at].clone(),
            };
            let arguments = Vec::from_iter((0..casts.len()).map(known));
            overloads::is_contested(Generics(self.program), method, rivals, &arguments)
        };
        let is_clear = !is_contested(&vec![false; args.len()]);
        for at in (0..args.len()).rev() {
            let could_be_element = method.flags.is_varargs() && at + 1 == args.len();
            // Only a functional interface can be a lambda's target.
            let own = args[at].result().and_then(|it| self.result_type(it));
            let lacks_target = plain[at] == Known::Lambda
                && own.map(Type::descriptor) != Some(types[at].descriptor());
            if casts[at] && !(self.test.is_explicit || could_be_element || lacks_target) {
                casts[at] = false;
                casts[at] = !is_clear && is_contested(&casts);
            }
        }
        casts
    }

    fn known(&self, arg: &Arg) -> Known {
        match *arg {
            Arg::Null => Known::Null,
            Arg::Number(ty, _) | Arg::Boxed(ty, _) => Known::Typed(Type::Primitive(ty)),
            Arg::Text(_) => Known::Typed(Type::class(STRING)),
            Arg::Result(used) if self.variables[used].is_none() && self.is_lambda(used) => {
                Known::Lambda
            }
            Arg::Result(used) => {
                Known::Typed(self.declared_type(used).unwrap_or_else(Type::object))
            }
        }
    }

    fn cast(&mut self, step: usize, position: usize) -> Expr {
        let ty = self.parameter_type(step, position);
        let value = self.argument(step, position);
        match self.case.steps[step].args[position] {
            Arg::Boxed(primitive, _) if ty.is_class(box_name(primitive)) => value.boxed(primitive),
            ref arg @ Arg::Result(used) if self.known(arg) == Known::Lambda => {
                value.cast(&self.value_type(used))
            }
            _ => value.cast(ty),
        }
    }

    /// Whether an array's elements can stand for it in a call with variable arity.
    fn can_spread(&self, array: usize, parameter: &Type, is_only_overload: bool) -> bool {
        if self.variables[array].is_some() || self.invokable(array).action != Action::NewArray {
            return false;
        }
        let ty = self.result_type(array);
        let holds_one_array = match self.case.steps[array].args[..] {
            [Arg::Result(only)] => matches!(self.result_type(only), Some(Type::Array(_))),
            _ => false,
        };
        let is_unambiguous = is_only_overload && ty == Some(parameter) && !holds_one_array;
        !ty.is_some_and(generics::is_reifiable)
            || (is_unambiguous && !self.test.is_explicit && !self.is_huge())
    }

    fn spread(&mut self, array: usize) -> Vec<Expr> {
        match self.case.steps[array].args[..] {
            [Arg::Null] => vec![self.cast(array, 0)],
            ref args => (0..args.len()).map(|at| self.argument(array, at)).collect(),
        }
    }
}
