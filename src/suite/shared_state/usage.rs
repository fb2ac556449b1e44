//! What a field is for, judged by all the code that can get to it.

use std::rc::Rc;

use program::{ClassId, Field, FieldId, Insn, Method, MethodId, Program};
use rustc_hash::{FxHashMap, FxHashSet};

use super::accesses::{Access, Scan, Target};
use super::log_once::only_guards_logging;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nature {
    /// No code was seen to change it, but for initialisers.
    Constant,
    /// It is filled on demand.
    Cache,
    /// A call leaves nothing in it that a later call uses.
    Scratch,
    /// It hands out numbers, and nothing else reads it.
    Counter,
    /// One call may leave something in it for another.
    State,
}

pub struct Usage {
    pub nature: Nature,
    /// Some method reads it without writing it.
    pub is_inspected: bool,
    /// Some method branches on it.
    pub is_tested: bool,
    /// Any caller can change the object that it holds.
    pub is_exposed: bool,
    /// The methods that may write it.
    pub writers: Vec<MethodId>,
    /// The static methods without parameters that return what it holds.
    pub accessors: Vec<MethodId>,
}

pub struct Usages<'p> {
    program: &'p Program,
    subject: ClassId,
    known: FxHashMap<Target, Rc<Usage>>,
    class_names: Option<Vec<String>>,
    class_files: FxHashMap<String, Vec<u8>>,
}

impl<'p> Usages<'p> {
    pub fn new(program: &'p Program, subject: ClassId) -> Self {
        Self {
            program,
            subject,
            known: FxHashMap::default(),
            class_names: None,
            class_files: FxHashMap::default(),
        }
    }

    pub fn of(&mut self, field: FieldId) -> Rc<Usage> {
        let holder = None;
        self.of_target(Target { field, holder })
    }

    pub fn of_target(&mut self, target: Target) -> Rc<Usage> {
        if !self.known.contains_key(&target) {
            let named = (self.program).field(target.holder.map_or(target.field, |it| it.0));
            let usage = judge(self.program, target, named, &self.classes_around(named));
            self.known.insert(target, Rc::new(usage));
        }
        self.known[&target].clone()
    }

    /// The classes that may name a field. A public one is looked for in its own library and in the
    /// subject's, as the first two parts of their packages' names tell.
    fn classes_around(&mut self, field: &Field) -> Vec<ClassId> {
        let program = self.program;
        let mut classes =
            (program.nestmates(field.class)).unwrap_or_else(|| program.nest(field.class));
        let class = program.class(field.class);
        if field.flags.is_private() || !field.flags.is_static() || !class.is_on_class_path() {
            return classes;
        }
        let libraries = [class, program.class(self.subject)].map(|it| library(it.package()));
        let names = (self.class_names).get_or_insert_with(|| program.class_names());
        for name in names.iter() {
            let package = name.rsplit_once('/').map_or("", |it| it.0);
            let is_near = package == class.package()
                || (field.flags.is_public() || field.flags.is_protected())
                    && libraries.contains(&library(package));
            if !is_near {
                continue;
            }
            let file = (self.class_files.entry(name.clone())).or_insert_with(|| {
                (program.resource(&format!("{name}.class"))).unwrap_or_default()
            });
            let wanted = field.name.as_bytes();
            if file.windows(wanted.len().max(1)).any(|it| it == wanted) {
                let other = program.load(name).ok();
                classes.extend(other.filter(|it| !classes.contains(it)));
            }
        }
        classes
    }
}

fn library(package: &str) -> &str {
    let end = package.match_indices('/').nth(1);
    end.map_or(package, |(at, _)| &package[..at])
}

/// `named` is the field through which code gets to the target.
fn judge(program: &Program, target: Target, named: &Field, classes: &[ClassId]) -> Usage {
    let field = program.field(target.field);
    let methods: Vec<&Method> = program.methods_in(classes).collect();
    let helpers = users(program, named.id, &methods);
    let is_entry = |method @ Method { flags, name, .. }: &Method| match named.flags.is_static() {
        true if name.starts_with("lambda$") => true,
        true => !flags.is_private() && !flags.is_synthetic() && name != "<clinit>",
        false => !flags.is_private() && !method.is_constructor(),
    };
    let entries: Vec<(&Method, Vec<Access>)> = (methods.into_iter())
        .filter(|method| helpers.contains(&method.id) && is_entry(method))
        .map(|method| (method, Scan::accesses(program, target, &helpers, method)))
        .collect();
    let with = |wanted: fn(&Method, &[Access]) -> bool| -> Vec<MethodId> {
        let chosen = entries.iter().filter(|(method, it)| wanted(method, it));
        chosen.map(|(method, _)| method.id).collect()
    };
    let is_inspected = !with(|_, it| it.contains(&Access::Read) && !writes(it)).is_empty();
    let exposers = with(|_, it| it.contains(&Access::HandOut) || it.contains(&Access::Configure));
    Usage {
        nature: match only_guards_logging(program, field, classes) {
            true => Nature::Scratch,
            false => nature(field, &entries, is_inspected),
        },
        is_inspected,
        is_tested: !with(|_, it| it.contains(&Access::Test)).is_empty(),
        is_exposed: !field.flags.is_private() || !exposers.is_empty(),
        writers: with(|_, it| writes(it)),
        accessors: with(|method, it| method.arguments.is_empty() && it.contains(&Access::HandOut)),
    }
}

fn is_write(access: Access) -> bool {
    use Access::*;
    !matches!(access, Read | Test | HandOut | Configure)
}

fn writes(accesses: &[Access]) -> bool {
    accesses.iter().copied().any(is_write)
}

fn nature(field: &Field, entries: &[(&Method, Vec<Access>)], is_inspected: bool) -> Nature {
    let all = || entries.iter().flat_map(|it| &it.1).copied();
    let writes_only = |kinds: &[Access]| all().all(|it| !is_write(it) || kinds.contains(&it));
    let has = |wanted| all().any(|it| it == wanted);
    if !all().any(is_write) {
        return Nature::Constant;
    }
    if has(Access::Fill) && writes_only(&[Access::Fill, Access::Empty]) {
        // As with `start()` and `isRunning()`.
        let is_switch = |(method, accesses): &(&Method, Vec<Access>)| {
            let flips = !field.flags.is_final() && writes(accesses);
            method.descriptor.ends_with(")V") && (flips || accesses.contains(&Access::Fill))
        };
        return match is_inspected && entries.iter().any(is_switch) {
            true => Nature::State,
            false => Nature::Cache,
        };
    }
    if is_inspected || !field.flags.is_private() {
        return Nature::State;
    }
    let starts_afresh = |accesses: &[Access]| {
        matches!(accesses.first(), None | Some(Access::Overwrite))
            || (accesses.len() > 1 && accesses[0] == Access::Empty)
    };
    let undoes = |accesses: &[Access]| {
        let undo = accesses.iter().rfind(|&&it| is_write(it));
        matches!(undo, Some(Access::Decrement | Access::Empty))
            && (accesses.contains(&Access::Increment) || accesses.contains(&Access::Store))
    };
    let is_scratch = |(_, accesses): &(_, Vec<_>)| starts_afresh(accesses) || undoes(accesses);
    if entries.iter().all(is_scratch) {
        Nature::Scratch
    } else if has(Access::Increment) && !has(Access::Decrement) {
        Nature::Counter
    } else {
        Nature::State
    }
}

/// The methods that name a field, and those that call them.
fn users(program: &Program, field: FieldId, methods: &[&Method]) -> FxHashSet<MethodId> {
    let code = |method: &Method| program.insns(method.id).iter();
    let names_field = |insn: &Insn| match insn {
        Insn::GetStatic { field: it, .. }
        | Insn::PutStatic { field: it, .. }
        | Insn::GetField { field: it, .. }
        | Insn::PutField { field: it, .. } => program.refers_to(it, field),
        _ => false,
    };
    let mut users = FxHashSet::default();
    let mut newest: Vec<&Method> = methods.to_vec();
    newest.retain(|method| code(method).any(names_field));
    while !newest.is_empty() {
        users.extend(newest.iter().map(|it| it.id));
        let calls_newest = |insn: &Insn| {
            matches!(insn, Insn::Invoke { method, .. } if newest.iter().any(|it| {
                it.name == method.name && program.resolve_method(method).is_ok_and(|id| id == it.id)
            }))
        };
        let others = methods.iter().filter(|it| !users.contains(&it.id));
        newest = (others.filter(|it| code(it).any(calls_newest)).copied()).collect();
    }
    users
}
