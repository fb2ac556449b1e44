//! What the code of one version depends on, and which of that is not as in the other.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use itertools::Itertools;
use program::analysis::sides::loggers::is_logger;
use program::{
    CallKind, ClassId, Constant, Counterparts, Insn, Method, MethodId, MethodRef, Origin, Program,
    STRING, closure, unboxed,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::code;
use super::mentions::{self, names_in};
use super::reflection::{is_exposed, is_reflective, outline, owner_called};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Node {
    Method(MethodId),
    /// Its supertypes and its initialiser.
    Class(ClassId),
    /// All of a changed class that a library may find by reflection on one of its objects.
    Exposed(ClassId),
}

impl Node {
    fn is_exposure(self) -> bool {
        matches!(self, Self::Exposed(_))
    }
}

/// Why a node may behave otherwise though all that it needs is the same.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    /// Its code is not that of the other version, or that lacks it.
    Code,
    /// A class has other supertypes, or a method names a resource that has changed.
    Surroundings,
    /// It may get to a change through reflection.
    Doubt,
}

pub struct Reach<'p> {
    pub there: Counterparts<'p>,
    files: &'p BTreeSet<String>,
    /// The entries of the class path that have a changed class.
    changed_entries: FxHashSet<usize>,
    /// A library cannot name a project's classes. But it can name another library's.
    reads_jars: bool,
    needs: FxHashMap<Node, Vec<Node>>,
    causes: FxHashMap<Node, Cause>,
    /// Those that lead to any cause, and to one that is no mere doubt.
    suspect: FxHashSet<Node>,
    touched: FxHashSet<Node>,
}

impl<'p> Reach<'p> {
    /// Follows all that the methods of these classes need. `files` are those that differ.
    pub fn of(
        there: Counterparts<'p>,
        files: &'p BTreeSet<String>,
        classes: &[ClassId],
        mut chosen: impl Iterator<Item = ClassId>,
    ) -> Self {
        let program = there.from;
        let names = files.iter().filter_map(|it| it.strip_suffix(".class"));
        let changed = program
            .load_all(names)
            .filter_map(|it| entry_of(program, it));
        let changed_entries = FxHashSet::from_iter(changed);
        let mut reach = Self {
            there,
            files,
            reads_jars: changed_entries.iter().any(|&it| !program.is_folder(it))
                || chosen.any(|it| !program.is_in_folder(it)),
            changed_entries,
            needs: FxHashMap::default(),
            causes: FxHashMap::default(),
            suspect: FxHashSet::default(),
            touched: FxHashSet::default(),
        };
        let mut users: FxHashMap<Node, Vec<Node>> = FxHashMap::default();
        let roots = program.methods_in(classes).map(|it| Node::Method(it.id));
        let roots = roots.filter(|_| !files.is_empty());
        closure(roots, |node| {
            solver::cancel::checkpoint();
            let needs = reach.find_needs(node);
            (needs.iter()).for_each(|&it| users.entry(it).or_default().push(node));
            reach
                .causes
                .extend(reach.find_cause(node).map(|it| (node, it)));
            reach.needs.insert(node, needs.clone());
            needs
        });
        let leading_to = |counts_doubt: bool| {
            let roots = (reach.causes.iter()).filter(|it| counts_doubt || *it.1 != Cause::Doubt);
            let users = |it| users.get(&it).into_iter().flatten().copied();
            let users = |it| users(it).filter(move |it| counts_doubt || !it.is_exposure());
            FxHashSet::from_iter(closure(roots.map(|it| *it.0), users))
        };
        (reach.suspect, reach.touched) = (leading_to(true), leading_to(false));
        reach
    }

    /// Whether it may lead to a change.
    pub fn is_suspect(&self, node: Node) -> bool {
        self.suspect.contains(&node)
    }

    /// Whether it leads to a change without reflection.
    pub fn is_touched(&self, node: Node) -> bool {
        self.touched.contains(&node)
    }

    pub fn cause(&self, node: Node) -> Option<Cause> {
        self.causes.get(&node).copied()
    }

    /// Those that may lead to a change.
    pub fn needs(&self, node: Node) -> impl Iterator<Item = Node> {
        let all = self.needs.get(&node).into_iter().flatten().copied();
        all.filter(|&it| self.is_suspect(it))
    }

    /// The methods with other code that some lead to, the nearest first.
    pub fn changed_methods(&self, from: impl IntoIterator<Item = MethodId>) -> Vec<MethodId> {
        let needs = |it| self.needs(it).filter(|it| !it.is_exposure());
        let nodes = closure(from.into_iter().map(Node::Method), needs);
        let changed = nodes.into_iter().filter_map(|node| match node {
            Node::Method(it) if self.cause(node) == Some(Cause::Code) => Some(it),
            _ => None,
        });
        changed.collect()
    }

    /// Whether its code is read. All other code is a library's, which can only call back.
    pub fn is_read(&self, class: ClassId) -> bool {
        let program = self.there.from;
        program.class(class).is_on_class_path() && (self.reads_jars || program.is_in_folder(class))
    }

    pub fn has_changed(&self, class: ClassId) -> bool {
        (self.files).contains(&format!("{}.class", self.there.from.class(class).name))
    }

    fn find_needs(&self, node: Node) -> Vec<Node> {
        let program = self.there.from;
        let method = match node {
            Node::Method(method) => method,
            Node::Class(class) => {
                let above = program.supertypes(class).skip(1);
                let above = above.filter(|it| self.is_read(it.id));
                let initialiser = program.declared_method(class, "<clinit>", "()V");
                let own = initialiser.map(|it| Node::Method(it.id));
                return above.map(|it| Node::Class(it.id)).chain(own).collect();
            }
            Node::Exposed(class) => {
                let methods = program
                    .methods_of(class)
                    .filter(|it| is_exposed(program, it));
                let methods = methods.map(|it| Node::Method(it.id));
                return methods.chain([Node::Class(class)]).collect();
            }
        };
        let mut needs = IndexSet::<_>::from_iter(self.classes_needed(method));
        for insn in program.insns(method) {
            needs.extend(self.named_by(method, insn));
        }
        if (program.insns(method).iter()).any(|it| self.may_call_back(it)) {
            needs.extend(self.callbacks_in(method));
        }
        if (program.insns(method).iter()).any(|it| self.may_expose(it)) {
            needs.extend(self.exposed_in(method));
        }
        needs.into_iter().collect()
    }

    /// Its own class, and all that it mentions. The supertypes of each, or an enum's constants, may
    /// decide what it does.
    pub fn classes_needed(&self, method: MethodId) -> Vec<Node> {
        let own = self.there.from.method(method).class;
        let all = self.mentioned_in(method).into_iter().chain([own]);
        all.map(Node::Class).collect()
    }

    /// What one instruction of a method needs.
    pub fn needs_of(&self, method: MethodId, insn: &Insn) -> Vec<Node> {
        let mut needs = self.named_by(method, insn);
        if self.may_call_back(insn) {
            needs.extend(self.callbacks_in(method));
        }
        if self.may_expose(insn) {
            needs.extend(self.exposed_in(method));
        }
        needs.retain(|&it| self.is_suspect(it));
        needs
    }

    fn named_by(&self, host: MethodId, insn: &Insn) -> Vec<Node> {
        let program = self.there.from;
        let class = match insn {
            Insn::GetField { field, .. }
            | Insn::PutField { field, .. }
            | Insn::GetStatic { field, .. }
            | Insn::PutStatic { field, .. } => {
                // That needs its supertypes, one of which declares the field.
                program.resolve_class(&field.class)
            }
            Insn::New { class, .. }
            | Insn::CheckCast { class, .. }
            | Insn::InstanceOf { class, .. } => program.resolve_class(class),
            _ => {
                let callees = insn.callee().map(|(kind, it)| self.callees(host, kind, it));
                return Vec::from_iter(callees.into_iter().flatten().map(Node::Method));
            }
        };
        let class = class.ok().filter(|&it| self.is_read(it));
        // Whoever gets a new object may call these.
        let made = class.filter(|_| matches!(insn, Insn::New { .. }));
        let callbacks = made.into_iter().flat_map(|it| self.callbacks_of(it));
        class
            .map(Node::Class)
            .into_iter()
            .chain(callbacks)
            .collect()
    }

    /// The methods that a call may run, as far as they are read.
    pub fn callees(&self, host: MethodId, kind: CallKind, named: &MethodRef) -> Vec<MethodId> {
        let program = self.there.from;
        let (Ok(class), Ok(method)) = (
            program.resolve_class(&named.class),
            program.resolve_method(named),
        ) else {
            return Vec::new();
        };
        let flags = program.method(method).flags;
        let is_open = kind == CallKind::Virtual && !flags.is_final() && !flags.is_private();
        let below = is_open.then(|| self.subtypes(class, program.method(host).class));
        let all = below.into_iter().flatten();
        let all = all.map(|it| program.select(it, method)).chain([method]);
        let all = all.filter(|&it| self.is_read(program.method(it).class));
        all.unique().collect()
    }

    /// Those of a class of the class path that both versions have, but for those in unchanged jars.
    fn subtypes(&self, class: ClassId, near: ClassId) -> Vec<ClassId> {
        let (program, about) = (self.there.from, self.there.from.class(class));
        if !about.is_on_class_path() || about.flags.is_final() {
            return Vec::new();
        }
        let own = [class, near].map(|it| entry_of(program, it));
        let is_searched = |it| {
            program.is_folder(it) || self.changed_entries.contains(&it) || own.contains(&Some(it))
        };
        let all = program.subtypes_among(class, is_searched).into_iter();
        let is_in_both = |&it: &ClassId| !self.has_changed(it) || self.there.class(it).is_some();
        all.filter(is_in_both).collect()
    }

    /// Whether it hands an object to a library.
    fn may_call_back(&self, insn: &Insn) -> bool {
        let takes_objects = |descriptor: &str| {
            let parameters = descriptor.split(')').next().unwrap_or_default();
            names_in(parameters).any(|it| !is_value(it))
        };
        match insn {
            Insn::Invoke { kind, method, .. } => {
                let program = self.there.from;
                let owner = program
                    .resolve_method(method)
                    .map(|it| program.method(it).class);
                let is_on_object = *kind != CallKind::Static
                    && method.name != "<init>"
                    && !is_value(&method.class.name);
                !owner.is_ok_and(|it| self.is_read(it))
                    && (is_on_object || takes_objects(&method.descriptor))
            }
            Insn::InvokeDynamic { site, .. } => {
                takes_objects(&site.descriptor) || site.lambda_target().is_some()
            }
            _ => false,
        }
    }

    fn mentioned_in(&self, method: MethodId) -> IndexSet<ClassId> {
        let mut classes = mentions::of(self.there.from, method);
        classes.retain(|&it| self.is_read(it));
        classes
    }

    /// What a library may call on the objects that a method can hand it.
    fn callbacks_in(&self, id: MethodId) -> Vec<Node> {
        let (method, mut types) = (self.there.from.method(id), self.mentioned_in(id));
        types.extend((!method.flags.is_static()).then_some(method.class));
        let with_subtypes = |it| self.subtypes(it, method.class).into_iter().chain([it]);
        let classes = types.into_iter().flat_map(with_subtypes).unique();
        classes.flat_map(|it| self.callbacks_of(it)).collect()
    }

    /// Its methods that override a library's.
    fn callbacks_of(&self, class: ClassId) -> Vec<Node> {
        let program = self.there.from;
        let (own, others): (Vec<_>, Vec<_>) =
            (program.supertypes(class)).partition(|it| self.is_read(it.id));
        let overrides = |it: &&Method| {
            let declares = |owner| program.declared_method(owner, &it.name, &it.descriptor);
            it.takes_receiver() && others.iter().any(|owner| declares(owner.id).is_some())
        };
        let methods = own.iter().flat_map(|it| program.methods_of(it.id));
        Vec::from_iter(methods.filter(overrides).map(|it| Node::Method(it.id)))
    }

    fn find_cause(&self, node: Node) -> Option<Cause> {
        let (there, program) = (self.there, self.there.from);
        let method = match node {
            Node::Method(method) => method,
            Node::Class(class) => {
                let is_same = !self.has_changed(class)
                    || (there.class(class)).is_some_and(|it| has_same_head(there, class, it));
                return (!is_same).then_some(Cause::Surroundings);
            }
            Node::Exposed(class) => {
                let other = there.class(class).map(|it| outline(there.to, it));
                return (other != Some(outline(program, class))).then_some(Cause::Doubt);
            }
        };
        let insns = program.insns(method);
        let has_same_code = !self.has_changed(program.method(method).class)
            || code::is_lambda(program, method)
            || (there.method(method))
                .is_some_and(|it| code::text(program, method) == code::text(there.to, it));
        if !has_same_code {
            Some(Cause::Code)
        } else if insns.iter().any(|it| self.names_changed_resource(it)) {
            Some(Cause::Surroundings)
        } else {
            (insns.iter().any(|it| is_reflective(program, it))).then_some(Cause::Doubt)
        }
    }

    /// Whether an instruction may behave otherwise for a reason that no node stands for.
    pub fn is_unsettling(&self, insn: &Insn) -> bool {
        self.names_changed_resource(insn) || is_reflective(self.there.from, insn)
    }

    fn names_changed_resource(&self, insn: &Insn) -> bool {
        let Insn::Load { constant, .. } = insn else {
            return false;
        };
        let (units, mut resources) = match &**constant {
            Constant::String(units) => (units, self.resources()),
            Constant::Class(it) => {
                let providers = format!("META-INF/services/{}", it.name.replace('/', "."));
                return self.files.contains(&providers);
            }
            _ => return false,
        };
        let text = String::from_utf16_lossy(units);
        let last = |separators: &[char]| text.rsplit(separators).next().unwrap_or_default();
        resources.any(|path| {
            let name = path.rsplit('/').next().unwrap_or_default();
            let bundle = name.strip_suffix(".properties");
            name == last(&['/', ':'])
                || bundle.and_then(|it| it.split('_').next()) == Some(last(&['/', '.']))
        })
    }

    fn resources(&self) -> impl Iterator<Item = &String> {
        self.files.iter().filter(|it| !it.ends_with(".class"))
    }

    /// Whether it hands an object to a library that may use reflection on it.
    fn may_expose(&self, insn: &Insn) -> bool {
        let owner = owner_called(self.there.from, insn);
        owner.is_some_and(|it| it.is_on_class_path() && !is_logger(it)) && self.may_call_back(insn)
    }

    fn exposed_in(&self, method: MethodId) -> impl Iterator<Item = Node> {
        let types = self.mentioned_in(method).into_iter();
        types.filter(|&it| self.has_changed(it)).map(Node::Exposed)
    }
}

fn entry_of(program: &Program, class: ClassId) -> Option<usize> {
    match program.class(class).origin {
        Origin::ClassPath(entry) => Some(entry),
        _ => None,
    }
}

pub fn is_value(class: &str) -> bool {
    class == STRING || unboxed(class).is_some()
}

/// The same supertypes, and the same fields as far as both have them.
fn has_same_head(there: Counterparts, class: ClassId, other: ClassId) -> bool {
    let above = |program: &Program, class| {
        BTreeSet::from_iter(program.supertypes(class).map(|it| it.name.clone()))
    };
    let traits = |it: &program::Field| (it.flags.is_static(), it.flags.is_volatile());
    let keeps_traits = |it: &program::Field| {
        (there.field(it.id)).is_none_or(|other| traits(there.to.field(other)) == traits(it))
    };
    // Unchanged code may get to another field by the same name.
    let hiding = |program: &Program, class: ClassId| {
        let names = program.fields_of(class).map(|it| it.name.clone());
        let parent = program.class(class).superclass;
        BTreeSet::from_iter(
            names.filter(|name| parent.is_some_and(|it| program.find_field(it, name).is_some())),
        )
    };
    above(there.from, class) == above(there.to, other)
        && hiding(there.from, class) == hiding(there.to, other)
        && there.from.fields_of(class).all(keeps_traits)
}
