//! What the class under test, and the code that it calls, asks of the objects that it is given.

use indexmap::{IndexMap, IndexSet};
use program::analysis::def_use::is_dropped;
use program::analysis::sides::library::opens_files;
use program::analysis::sides::takes_name;
use program::{
    CallKind, ClassId, Code, Constant, Counterparts, FieldId, Insn, Method, MethodId, Program,
};
use rustc_hash::FxHashSet;

use super::wiring::filled_by;

/// How far, and over how many methods, calls are followed.
const MAX_DEPTH: usize = 4;
const MAX_METHODS: usize = 1200;

#[derive(Default)]
pub struct Demand {
    /// By the receiver's static type and the method, the nearest first.
    pub calls: IndexMap<(ClassId, MethodId), Asked>,
    /// The same for static methods.
    pub static_calls: IndexMap<MethodId, Asked>,
    pub fields: FxHashSet<FieldId>,
    /// The static fields that are read, the nearest first.
    pub statics: IndexSet<FieldId>,
    /// The classes that the class under test casts to or tests for.
    pub tested: IndexSet<ClassId>,
    /// Those of them that it asks about with `instanceof`.
    pub told_apart: IndexSet<ClassId>,
    /// It asks a class whether that is an array's.
    pub tests_for_arrays: bool,
    /// The exceptions that it catches.
    pub caught: IndexSet<ClassId>,
    pub opens_files: bool,
    /// How many calls lie before the nearest that takes a text for the name of a file.
    pub names_files: Option<usize>,
    /// The classes that it makes an object of, or names in a method that makes one by reflection.
    /// Those of the code that it inherits come last.
    pub constructed: IndexSet<ClassId>,
}

/// All the calls of one method.
#[derive(Default)]
pub struct Asked {
    /// How many calls lie between the class under test and the nearest.
    pub depth: usize,
    /// The class under test calls it, in its own code or in what it inherits.
    pub is_by_subject: bool,
    /// The classes that its result is cast to at once, or that a literal among its arguments names.
    pub casts: IndexSet<ClassId>,
    /// The classes that its callers cast anything to, test for, or compare with.
    pub tested: IndexSet<ClassId>,
    /// The exceptions that are caught around it.
    pub caught: IndexSet<ClassId>,
    /// Some caller has no use for its result.
    pub is_ignored: bool,
    /// The class under test loops until it gets some answer.
    pub ends_loop: bool,
}

impl Demand {
    pub fn of(program: &Program, nest: &[ClassId]) -> Self {
        let mut demand = Self::default();
        let own = program.methods_in(nest).map(|it| it.id);
        let mut methods: IndexSet<MethodId> = own.collect();
        let mut done = 0;
        for depth in 0..=MAX_DEPTH {
            let end = methods.len().min(MAX_METHODS.max(done));
            for at in std::mem::replace(&mut done, end)..end {
                if let Ok(Some(code)) = program.code(methods[at]) {
                    let is_own = depth == 0
                        || program.is_subtype(nest[0], program.method(methods[at]).class);
                    let callees = demand.read(program, code, depth, is_own).into_iter();
                    methods.extend(
                        callees.filter(|&it| program.declaring_class(it).is_on_class_path()),
                    );
                }
            }
        }
        demand.read_inherited_setters(program, nest[0]);
        demand
    }

    /// Adds what another version of the class asks, so that one test can answer both.
    pub fn add_other_version(&mut self, there: Counterparts, subject: ClassId) {
        let Some(subject) = there.class(subject) else {
            return;
        };
        let (other, back) = (
            Self::of(there.to, &there.to.nest(subject)),
            there.reversed(),
        );
        let classes = |all: IndexSet<ClassId>| all.into_iter().filter_map(move |it| back.class(it));
        let merge = |own: &mut Asked, other: Asked| {
            own.depth = own.depth.min(other.depth);
            own.is_by_subject |= other.is_by_subject;
            own.is_ignored |= other.is_ignored;
            own.ends_loop |= other.ends_loop;
            own.casts.extend(classes(other.casts));
            own.tested.extend(classes(other.tested));
            own.caught.extend(classes(other.caught));
        };
        let unasked = || Asked {
            depth: MAX_DEPTH,
            ..Asked::default()
        };
        for ((class, method), asked) in other.calls {
            if let Some(key) = back.class(class).zip(back.method(method)) {
                merge(self.calls.entry(key).or_insert_with(unasked), asked);
            }
        }
        for (method, asked) in other.static_calls {
            if let Some(key) = back.method(method) {
                merge(self.static_calls.entry(key).or_insert_with(unasked), asked);
            }
        }
        self.calls.sort_by(|_, a, _, b| a.depth.cmp(&b.depth));
        (self.static_calls).sort_by(|_, a, _, b| a.depth.cmp(&b.depth));
        (self.fields).extend(other.fields.into_iter().filter_map(|it| back.field(it)));
        (self.statics).extend(other.statics.into_iter().filter_map(|it| back.field(it)));
        self.tested.extend(classes(other.tested));
        self.told_apart.extend(classes(other.told_apart));
        self.caught.extend(classes(other.caught));
        self.constructed.extend(classes(other.constructed));
        self.tests_for_arrays |= other.tests_for_arrays;
        self.opens_files |= other.opens_files;
        self.names_files = self.names_files.or(other.names_files);
    }

    fn note_files(&mut self, program: &Program, callee: &Method, depth: usize) {
        let opens = opens_files(program, callee);
        self.opens_files |= opens;
        if (opens || takes_name(&program.class(callee.class).name, &callee.name))
            && callee.descriptor.starts_with("(Ljava/lang/String;")
        {
            self.names_files.get_or_insert(depth);
        }
    }

    fn note_constructions(&mut self, program: &Program, code: &Code) {
        let reflects =
            (code.insns.iter().filter_map(Insn::callee)).any(|it| it.1.name == "newInstance");
        let made = code.insns.iter().filter_map(|insn| match insn {
            Insn::New { class, .. } => program.resolve_class(class).ok(),
            _ => class_literal(program, insn).filter(|_| reflects),
        });
        self.constructed.extend(made);
    }

    /// A mock has to get through the setter that hands it to the class under test.
    fn read_inherited_setters(&mut self, program: &Program, subject: ClassId) {
        let above = program.supertypes(subject).skip(1);
        let owners = above.filter(|it| it.is_on_class_path());
        for method in owners.flat_map(|it| program.methods_of(it.id)) {
            let is_needed = (filled_by(program, method).iter()).any(|it| self.fields.contains(it));
            if is_needed && let Ok(Some(code)) = program.code(method.id) {
                self.read(program, code, 1, true);
            }
        }
    }

    /// Returns the methods that the code calls.
    fn read(
        &mut self,
        program: &Program,
        code: &Code,
        depth: usize,
        is_own: bool,
    ) -> Vec<MethodId> {
        let tested_by = |insn: &Insn| match insn {
            Insn::CheckCast { class, .. } | Insn::InstanceOf { class, .. } => {
                program.resolve_class(class).ok()
            }
            _ => None,
        };
        let compared_by = |insn: &Insn| match insn {
            Insn::Invoke { method, .. } if method.name == "equals" => {
                program.resolve_class(&method.class).ok()
            }
            _ => None,
        };
        let tested = code
            .insns
            .iter()
            .filter_map(|it| tested_by(it).or(compared_by(it)));
        let tested: IndexSet<ClassId> = tested.collect();
        let mut callees = Vec::new();
        for (at, insn) in code.insns.iter().enumerate() {
            if let Insn::GetField { field, .. } = insn {
                self.fields.extend(program.resolve_field(field));
            }
            if let Insn::GetStatic { field, .. } = insn {
                self.statics.extend(program.resolve_field(field));
            }
            let Some((kind, named)) = insn.callee() else {
                continue;
            };
            let is_virtual = kind == CallKind::Virtual;
            let (Ok(class), Ok(method)) = (
                program.resolve_class(&named.class),
                program.resolve_method(named),
            ) else {
                continue;
            };
            callees.push(method);
            self.note_files(program, program.method(method), depth);
            let handlers = code
                .handlers_at(at as u32)
                .filter_map(|it| it.catches.as_ref());
            let caught = Vec::from_iter(handlers.filter_map(|it| program.resolve_class(it).ok()));
            self.caught.extend(caught.iter().filter(|_| depth == 0));
            let first = || Asked {
                depth,
                ..Asked::default()
            };
            let asked = match is_virtual {
                true => self.calls.entry((class, method)).or_insert_with(first),
                false if program.method(method).flags.is_static() => {
                    self.static_calls.entry(method).or_insert_with(first)
                }
                false => continue,
            };
            asked
                .casts
                .extend(code.insns.get(at + 1).and_then(tested_by));
            asked.casts.extend(
                code.insns[..at]
                    .last()
                    .and_then(|it| class_literal(program, it)),
            );
            asked.is_by_subject |= is_own;
            asked.tested.extend(&tested);
            asked.caught.extend(caught);
            asked.ends_loop |= depth == 0 && ends_loop(code, at as u32);
            asked.is_ignored |=
                matches!(*insn, Insn::Invoke { dst, .. } if is_dropped(code, at, dst));
        }
        if is_own {
            self.note_constructions(program, code);
        }
        if depth == 0 {
            self.tested.extend(&tested);
            let questions = code
                .insns
                .iter()
                .filter(|it| matches!(it, Insn::InstanceOf { .. }));
            self.told_apart.extend(questions.filter_map(tested_by));
            let calls = |name| callees.iter().any(|&it| program.method(it).name == name);
            self.tests_for_arrays |= calls("isArray");
        }
        callees
    }
}

fn class_literal(program: &Program, insn: &Insn) -> Option<ClassId> {
    match insn {
        Insn::Load { constant, .. } if let Constant::Class(class) = &**constant => {
            program.resolve_class(class).ok()
        }
        _ => None,
    }
}

/// Whether the instruction after a call is a branch that may leave a loop around both.
fn ends_loop(code: &Code, call: u32) -> bool {
    let Some(&Insn::If { target, .. }) = code.insns.get(call as usize + 1) else {
        return false;
    };
    let mut later = (0..).zip(&code.insns).skip(call as usize + 1);
    later.any(|(end, insn)| {
        insn.targets().iter().any(|&start| start <= call) && (target > end || end == call + 1)
    })
}
