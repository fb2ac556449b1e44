//! Makes the class behind a lambda or method reference, as `LambdaMetafactory` would.

use solver::{Primitive, Sort, UnaryOp};

use crate::{
    CallKind, ClassDraft, ClassId, ClassRef, Code, Constant, DynamicSite, FieldRef, Handle, Insn,
    Kind, LinkError, MethodDraft, MethodRef, MethodSignature, OBJECT, Program, Reg, Type, box_name,
    keyword, typing, unboxed,
};

const SERIALIZABLE: u64 = 1;

impl DynamicSite {
    /// The method that a lambda site runs, if this is one.
    pub fn lambda_target(&self) -> Option<&Handle> {
        match self.arguments.get(1) {
            Some(Constant::Handle(handle))
                if self.bootstrap.class.name == "java/lang/invoke/LambdaMetafactory" =>
            {
                Some(handle)
            }
            _ => None,
        }
    }
}

impl Program {
    /// The class of the objects that a lambda site in `host` makes. Its fields are the captured
    /// values, in order.
    pub fn lambda_class(&self, host: ClassId, site: &DynamicSite) -> Result<ClassId, LinkError> {
        site.lambda
            .get_or_init(|| self.define_lambda(host, site))
            .clone()
    }

    fn define_lambda(&self, host: ClassId, site: &DynamicSite) -> Result<ClassId, LinkError> {
        let host = self.class(host);
        let damaged = || self.damaged(&host.name, host.origin, "a lambda's call site is malformed");
        let factory = MethodSignature::parse(&site.descriptor).ok_or_else(damaged)?;
        let target = site.lambda_target().ok_or_else(damaged)?;
        let Some(([Constant::MethodType(erased), _, Constant::MethodType(exact)], extras)) =
            site.arguments.split_first_chunk()
        else {
            return Err(damaged());
        };
        let mut interfaces = vec![self.load_type(factory.result.as_ref().ok_or_else(damaged)?)?];
        let mut descriptors = vec![erased];
        if matches!(extras.first(), Some(Constant::Number(_, flags)) if flags & SERIALIZABLE != 0) {
            interfaces.push(self.load("java/io/Serializable")?);
        }
        for extra in extras {
            match extra {
                Constant::Class(marker) => interfaces.push(self.resolve_class(marker)?),
                Constant::MethodType(bridge) => descriptors.push(bridge),
                _ => {}
            }
        }
        if !(interfaces.iter()).all(|&it| self.class(it).flags.is_interface()) {
            return Err(damaged());
        }
        let name = format!("{}$$Lambda${}", host.name, site.pool_index);
        let mut draft = ClassDraft::new(name.clone(), self.load(OBJECT)?, interfaces);
        for (position, captured) in factory.parameters.iter().enumerate() {
            draft.add_field(format!("arg${position}"), captured.descriptor());
        }
        for descriptor in descriptors {
            let code = forward(&name, &factory.parameters, descriptor, exact, target);
            let code = code.ok_or_else(damaged)?;
            if host.is_on_class_path() {
                typing::check(self, Some(&name), descriptor, &code).map_err(|_| damaged())?;
            }
            let method = MethodDraft::new(&site.name, descriptor, Some(code));
            draft.methods.push(method);
        }
        Ok(self.define_once(&name, || draft))
    }
}

/// The body that adapts the interface method's arguments, calls the target and adapts its result.
fn forward(
    class: &str,
    captured: &[Type],
    descriptor: &str,
    exact: &str,
    target: &Handle,
) -> Option<Code> {
    // These bound the number of parameters, and so of registers.
    Kind::of_method(descriptor).and(Kind::of_method(exact))?;
    let declared = MethodSignature::parse(descriptor)?;
    let exact = MethodSignature::parse(exact)?;
    let (kind, method) = match target {
        Handle::Method(kind, method) => (*kind, method),
        Handle::Constructor(method) => (CallKind::Special, method),
        Handle::Field(_) => return None,
    };
    let mut callee = MethodSignature::parse(&method.descriptor)?;
    let locals = 1 + declared.parameters.iter().map(Type::width).sum::<Reg>();
    let mut body = Body(Vec::new());
    let (dst, args) = (locals, locals + 1);
    let mut next = args;
    if let Handle::Constructor(_) = target {
        let class = Box::new(method.class.clone());
        body.0.push(Insn::New { dst, class });
        body.0.push(Insn::copy(next, dst));
        next += 1;
        callee.result = Some(Type::class(&method.class.name));
    } else if kind != CallKind::Static {
        callee.parameters.insert(0, Type::class(&method.class.name));
    }
    let mut wanted = callee.parameters.iter();
    for (position, ty) in captured.iter().enumerate() {
        let field = FieldRef::new(class, &format!("arg${position}"), &ty.descriptor());
        body.0.push(Insn::GetField {
            dst: next,
            object: 0,
            field: Box::new(field),
        });
        next += wanted.next()?.width();
    }
    let mut source = 1;
    for (erased, exact) in declared.parameters.iter().zip(&exact.parameters) {
        let wanted = wanted.next()?;
        body.0.push(Insn::copy(next, source));
        body.adapt(next, erased, exact);
        if matches!(exact, Type::Primitive(_)) || matches!(wanted, Type::Primitive(_)) {
            body.adapt(next, exact, wanted);
        }
        source += erased.width();
        next += wanted.width();
    }
    // A constructor returns nothing, which must not take the new object's place.
    let result = if method.name == "<init>" { args } else { dst };
    body.call(kind, result, args, method.clone());
    if let Some(result) = &exact.result {
        body.adapt(dst, callee.result.as_ref()?, result);
    }
    let value = declared.result.map(|_| dst);
    body.0.push(Insn::Return { value });
    Some(Code {
        lines: vec![0; body.0.len()],
        insns: body.0,
        handlers: Vec::new(),
        locals,
        registers: next + 2,
    })
}

struct Body(Vec<Insn>);

impl Body {
    /// Converts the value in `register` in place. Registers above it are lost.
    fn adapt(&mut self, register: Reg, from: &Type, to: &Type) {
        match (from, to) {
            _ if from == to => {}
            (Type::Primitive(from), Type::Primitive(to)) => self.widen(register, from.sort(), *to),
            (Type::Primitive(from), _) => {
                let boxed = to.class_name().and_then(unboxed).unwrap_or(*from);
                self.widen(register, from.sort(), boxed);
                let (class, argument) = (box_name(boxed), Type::Primitive(boxed).descriptor());
                let method = MethodRef::new(class, "valueOf", &format!("({argument})L{class};"));
                self.call(CallKind::Static, register, register, method);
            }
            (_, Type::Primitive(to)) => {
                let boxed = from.class_name().and_then(unboxed).unwrap_or(*to);
                self.adapt(register, from, &Type::class(box_name(boxed)));
                let name = format!("{}Value", keyword(boxed));
                let descriptor = format!("(){}", Type::Primitive(boxed).descriptor());
                let method = MethodRef::new(box_name(boxed), &name, &descriptor);
                self.call(CallKind::Virtual, register, register, method);
                self.widen(register, boxed.sort(), *to);
            }
            _ => {
                let name = to.class_name().map_or_else(|| to.descriptor(), Into::into);
                self.0.push(Insn::CheckCast {
                    object: register,
                    class: Box::new(ClassRef::new(&name)),
                });
            }
        }
    }

    fn widen(&mut self, register: Reg, sort: Sort, to: Primitive) {
        if sort != to.sort() {
            self.0.push(Insn::Unary {
                op: UnaryOp::Convert(to),
                sort,
                dst: register,
                a: register,
            });
        }
    }

    fn call(&mut self, kind: CallKind, dst: Reg, args: Reg, method: MethodRef) {
        self.0.push(Insn::Invoke {
            kind,
            dst,
            args,
            method: Box::new(method),
        });
    }
}
