//! What the code needs and no run had: an object of some type, a class literal, a field's value.

use engine::catalog::{Action, Role, TypeId};
use engine::findings::injection;
use engine::harness::Subject;
use engine::search::Search;
use indexmap::IndexSet;
use program::analysis::checks::written;
use program::{
    CallKind, ClassId, Code, Constant, FieldId, FieldRef, Insn, MethodId, Operand, Program, Reg,
    Type,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::barrier::Barrier;

pub struct Lacks<'p> {
    subject: &'p Subject<'p>,
    /// By name, the classes that a test would pass or answer with, and of which no kept case has one.
    never_made: FxHashMap<&'p str, ClassId>,
    is_unset: FxHashMap<FieldId, bool>,
}

impl<'p> Lacks<'p> {
    pub fn of(search: &Search<'p>) -> Self {
        let subject = search.pool.subject;
        let (program, catalog) = (subject.program, &subject.catalog);
        let outcomes = subject.goals.outcomes.indices();
        let cases = outcomes.flat_map(|it| search.archive.holders(it));
        // A last call may have thrown.
        let steps = cases.flat_map(|it| it.case.steps.iter().rev().skip(1));
        // A stub answers with what the test made before, or with null.
        let calls = steps.map(|it| catalog.invokable(it.call));
        let makers = calls.filter(|it| !it.method().is_some_and(|it| is_stubbed(program, it)));
        let results = makers.filter_map(|it| it.result);
        let made: FxHashSet<ClassId> = results.map(|it| catalog.ty(it).class).collect();
        let mut wanted: IndexSet<TypeId> = IndexSet::new();
        for it in &catalog.invokables {
            if it.role != Role::Support || it.action == Action::NewArray {
                let parameters = it.parameters_after_receiver().iter();
                wanted.extend(parameters.flat_map(|it| it.hints.iter().chain([&it.ty])));
            }
        }
        let never_made = (wanted.iter().map(|&it| catalog.ty(it)))
            .filter(|ty| ty.literals.is_empty() && !catalog.nest.contains(&ty.class))
            .filter(|ty| !made.iter().any(|&it| program.is_subtype(it, ty.class)))
            .map(|ty| (program.class(ty.class).name.as_str(), ty.class));
        Self {
            subject,
            never_made: never_made.collect(),
            is_unset: FxHashMap::default(),
        }
    }

    /// In code where every run threw, the likely cause, given that of the instructions after `insn`.
    pub fn before<'a>(&mut self, insn: &Insn, later: Barrier<'a>) -> Barrier<'a> {
        match later {
            Barrier::NeverMade(class) if self.makes(insn, class) => Barrier::Unknown,
            Barrier::Catch(..) => later,
            _ => self.needed_by(insn).unwrap_or(later),
        }
    }

    fn needed_by(&mut self, insn: &Insn) -> Option<Barrier<'static>> {
        let never_made =
            |this: &Self, name: &str| this.never_made.get(name).copied().map(Barrier::NeverMade);
        match insn {
            Insn::GetField { field, .. } => (self.unset(field))
                .filter(|_| field.descriptor.starts_with(['L', '[']))
                .or_else(|| never_made(self, Type::parse(&field.descriptor)?.class_name()?))
                .or_else(|| never_made(self, &field.class.name)),
            Insn::Invoke { kind, method, .. } if *kind == CallKind::Virtual => {
                never_made(self, &method.class.name)
            }
            _ => None,
        }
    }

    fn makes(&self, insn: &Insn, class: ClassId) -> bool {
        let (program, class) = (self.subject.program, self.subject.program.class(class));
        match insn {
            Insn::New { class: made, .. } => made.name == class.name,
            Insn::GetStatic { field, .. } => field.descriptor == class.descriptor(),
            Insn::Invoke { method, .. } => {
                let result = format!("){}", class.descriptor());
                !(program.resolve_method(method)).is_ok_and(|it| is_stubbed(program, it))
                    && method.descriptor.ends_with(&result)
            }
            _ => false,
        }
    }

    fn unset(&mut self, field: &FieldRef) -> Option<Barrier<'static>> {
        let (program, catalog) = (self.subject.program, &self.subject.catalog);
        let field = program.field(program.resolve_field(field).ok()?);
        let is_unset = self.is_unset.entry(field.id).or_insert_with(|| {
            let mut calls = catalog.invokables.iter();
            program.class(field.class).is_on_class_path()
                && (field.flags.is_private() || injection::is_injected(program, field))
                && !calls.any(|it| it.action == Action::Store(field.id))
                && !injection::is_assigned(program, field)
        });
        is_unset.then_some(Barrier::UnsetField(field.id))
    }

    /// What an operand of a jump or switch lacks.
    pub fn in_condition(&mut self, method: MethodId, at: u32) -> Option<Barrier<'static>> {
        let (program, catalog) = (self.subject.program, &self.subject.catalog);
        let code = program.code(method).ok()??;
        let registers = match code.insns[at as usize] {
            Insn::If {
                a,
                b: Operand::Reg(b),
                ..
            } => vec![a, b],
            Insn::If { a: only, .. } | Insn::Switch { key: only, .. } => vec![only],
            _ => return None,
        };
        let mut sources = (registers.into_iter()).filter_map(|it| source(code, at as usize, it));
        sources.find_map(|insn| match insn {
            Insn::GetField { field, .. } | Insn::GetStatic { field, .. } => self.unset(field),
            Insn::InstanceOf { class, .. } => {
                let class = self.never_made.get(class.name.as_str())?;
                Some(Barrier::NeverMade(*class))
            }
            Insn::Load { constant, .. } if let Constant::Class(class) = &**constant => {
                let class = program.resolve_class(class).ok()?;
                let mut actions = catalog.invokables.iter().map(|it| &it.action);
                let has_literals =
                    (actions.clone()).any(|it| matches!(it, Action::ClassLiteral(_)));
                let is_tried = actions.any(|it| *it == Action::ClassLiteral(class));
                (has_literals && !is_tried).then_some(Barrier::NoLiteral(class))
            }
            _ => None,
        })
    }
}

/// An abstract method of the user's is taken for a stub's, which has only what a test can make.
fn is_stubbed(program: &Program, method: MethodId) -> bool {
    let method = program.method(method);
    method.flags.is_abstract() && program.class(method.class).is_on_class_path()
}

/// The nearest instruction above that put a value into a register, looking through copies.
fn source(code: &Code, at: usize, register: Reg) -> Option<&Insn> {
    let writes = |it: &Insn| written(it) == Some(register);
    let is_sure = register >= code.locals || code.insns.iter().filter(|it| writes(it)).count() == 1;
    let writer = code.insns[..at]
        .iter()
        .rposition(writes)
        .filter(|_| is_sure)?;
    match code.insns[writer] {
        Insn::Move {
            src: Operand::Reg(from),
            ..
        } => source(code, writer, from),
        ref insn => Some(insn),
    }
}
