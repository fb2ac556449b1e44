//! Where the value in a register comes from, as far as one field is concerned.

use indexmap::IndexSet;
use program::{CallKind, DynamicSite, Handle, Insn, Kind, MethodRef, Program, Reg};

/// A set of the positions of a method's arguments.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Inputs(u64);

impl Inputs {
    pub fn only(position: usize) -> Self {
        Self(1 << position.min(63))
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Source {
    /// It is this parameter itself.
    pub parameter: Option<usize>,
    /// The arguments that it is made from.
    pub inputs: Inputs,
    /// It is the object that has the field.
    pub is_receiver: bool,
    /// It is the field's value itself.
    pub is_held: bool,
    /// It is an element of that, at any depth.
    pub is_part: bool,
    pub depends_on_field: bool,
    /// It comes from another static field that may change.
    pub is_flag: bool,
    pub is_zero: bool,
    /// It is the field's value plus something, or else minus.
    pub is_greater: Option<bool>,
}

impl Source {
    pub fn computed(from: &[Self]) -> Self {
        Self {
            inputs: (from.iter()).fold(Inputs::default(), |all, it| all.and(it.inputs)),
            depends_on_field: from.iter().any(|it| it.depends_on_field),
            is_flag: from.iter().any(|it| it.is_flag),
            ..Self::default()
        }
    }

    pub fn is_within_field(self) -> bool {
        self.is_held || self.is_part
    }
}

/// The sources of a call's arguments, which start at the register `first`.
pub fn arguments_of(
    registers: &[Source],
    first: Reg,
    descriptor: &str,
    has_receiver: bool,
) -> Vec<Source> {
    let mut kinds = Kind::of_method(descriptor).unwrap_or_default().0;
    kinds.splice(..0, has_receiver.then_some(Kind::Reference));
    let held = Kind::registers(&kinds).map(|(at, _)| registers.get(usize::from(first + at)));
    held.map(|it| it.copied().unwrap_or_default()).collect()
}

pub fn lambda_method(site: &DynamicSite) -> Option<&MethodRef> {
    match site.lambda_target()? {
        Handle::Method(_, method) => Some(method),
        Handle::Field(_) | Handle::Constructor(_) => None,
    }
}

/// Whether neither a method nor those of its class that it calls read a field of that class.
pub fn ignores_receiver(program: &Program, method: &MethodRef) -> bool {
    let Ok(first) = program.resolve_method(method) else {
        return false;
    };
    let owner = program.method(first).class;
    let is_own = |name: &str| program.supertypes(owner).any(|it| it.name == name);
    let (mut methods, mut next) = (IndexSet::from([first]), 0);
    while let Some(&method) = methods.get_index(next) {
        next += 1;
        let Ok(Some(code)) = program.code(method) else {
            return false;
        };
        for insn in &code.insns {
            let callee = match insn {
                Insn::GetField { field, .. } if is_own(&field.class.name) => return false,
                Insn::Invoke { kind, method, .. } if *kind != CallKind::Static => Some(&**method),
                Insn::InvokeDynamic { site, .. } => lambda_method(site),
                _ => None,
            };
            let callee =
                callee.filter(|it| is_own(&it.class.name) && it.class.name != program::OBJECT);
            methods.extend(callee.and_then(|it| program.resolve_method(it).ok()));
        }
    }
    true
}
