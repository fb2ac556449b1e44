//! What the instructions of a region do themselves, their callees aside.

use rustc_hash::FxHashSet;

use super::changes::changed_arguments;
use super::files::narrowed_contact;
use super::library::{Contact, is_jdk, validates};
use super::loggers::{is_logger, sets_level};
use super::messages::only_logs;
use super::printing::printed;
use super::reflection::{loaded, reflected};
use super::region::{Flow, Region, can_raise};
use crate::{
    CallKind, ClassId, Constant, DynamicSite, FieldId, Insn, Kind, LinkError, Method, MethodId,
    MethodRef, Program, Reg,
};

/// Where an object comes from, unless it is new.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    Field(FieldId),
    /// The register held it when the region was entered.
    Held(Reg),
    Unknown,
}

#[derive(Default)]
pub struct Facts<'p> {
    /// Each callee, with whether the receiver's class selects it.
    pub calls: Vec<(MethodId, bool)>,
    /// The call that the region starts with, unless the region can come back to it.
    pub first_call: Option<(MethodId, bool)>,
    /// The calls that do less than their methods could, which are not among the others.
    pub narrowed: Vec<(MethodId, Contact)>,
    /// The types whose `toString` it calls through the JDK, in calls that are not among the others.
    pub printed: Vec<ClassId>,
    /// A call that sets a logger's level, with the class that makes it.
    pub sets_level: Option<(MethodId, ClassId)>,
    pub instantiated: Vec<ClassId>,
    pub initialised: Vec<ClassId>,
    /// These may name a class that is loaded by reflection.
    pub constants: Vec<&'p Constant>,
    /// The first thing whose code cannot be read.
    pub unreadable: Option<String>,
    pub registers: Vec<Reg>,
    pub fields: Vec<FieldId>,
    /// The objects whose contents it changes, and those that it leaves to its callees.
    pub changed: Vec<Source>,
    pub passed: Vec<Source>,
    /// The exceptions of its `throw` statements, `None` where the class is not known.
    pub thrown: Vec<Option<ClassId>>,
    /// It throws, or calls a method that is there to reject values.
    pub rejects: bool,
    /// It has an instruction that can fail in any way.
    pub can_raise: bool,
    pub enters_monitor: bool,
    /// A run can come back to its start.
    pub loops: bool,
}

impl<'p> Facts<'p> {
    pub fn of(program: &'p Program, method: &Method, flow: &Flow<'p>, region: &Region) -> Self {
        let mut reader = Reader {
            program,
            method,
            flow,
            region,
            facts: Self::default(),
        };
        let normal = flow.without_handlers(region);
        for at in region.insns.ones() {
            if let Err(error) = reader.read(at as u32, normal.contains(at)) {
                reader.facts.unreadable.get_or_insert(error.to_string());
            }
        }
        let mut facts = reader.facts;
        facts.loops = (flow.predecessors(region.start)).any(|it| normal.contains(it as usize));
        facts.rejects |= !facts.thrown.is_empty();
        facts.registers.sort_unstable();
        facts.registers.dedup();
        facts
    }
}

struct Reader<'a, 'p> {
    program: &'p Program,
    method: &'a Method,
    flow: &'a Flow<'p>,
    region: &'a Region,
    facts: Facts<'p>,
}

impl<'p> Reader<'_, 'p> {
    fn read(&mut self, at: u32, is_normal: bool) -> Result<(), LinkError> {
        let (program, insn) = (self.program, &self.flow.code.insns[at as usize]);
        self.facts.registers.extend(insn.dst());
        self.facts.can_raise = self.facts.can_raise
            || can_raise(insn)
                && !only_logs(program, self.method, self.flow, self.region.start, at);
        if self.needs_object_of_missing_class(insn) {
            return Ok(());
        }
        match insn {
            Insn::Load { constant, .. } => self.facts.constants.push(constant),
            Insn::New { class, .. } => self.facts.instantiated.push(program.resolve_class(class)?),
            Insn::GetStatic { field, .. } | Insn::PutStatic { field, .. } => {
                let field = program.field(program.resolve_field(field)?);
                self.facts.initialised.push(field.class);
                (self.facts.fields).extend(insn.dst().is_none().then_some(field.id));
            }
            Insn::PutField { object, field, .. } => {
                let is_new = |source: &Source| {
                    *source == Source::Held(0)
                        && self.method.is_constructor()
                        && self.region.start == 0
                };
                if !self.sources(at, *object).iter().all(is_new) {
                    self.facts.fields.push(program.resolve_field(field)?);
                }
            }
            Insn::ArrayStore { array, .. } => {
                let sources = self.sources(at, *array);
                self.facts.changed.extend(sources);
            }
            Insn::Invoke {
                kind, args, method, ..
            } => self.call(at, (*kind, *args), method, is_normal)?,
            Insn::InvokeDynamic { site, args, .. } => self.dynamic(at, *args, site)?,
            Insn::Monitor { enter, .. } => self.facts.enters_monitor |= enter,
            Insn::Throw { exception } if is_normal => self.throw(at, *exception)?,
            _ => {}
        }
        Ok(())
    }

    /// Wherever the class is there after all, only a constructor or a static member leads to an
    /// object of it, and those still count as unreadable.
    fn needs_object_of_missing_class(&self, insn: &Insn) -> bool {
        let class = match insn {
            Insn::Invoke { kind, method, .. } if *kind == CallKind::Virtual => &method.class,
            Insn::GetField { field, .. } | Insn::PutField { field, .. } => &field.class,
            _ => return false,
        };
        self.program.resolve_class(class).is_err()
    }

    fn call(
        &mut self,
        at: u32,
        (kind, args): (CallKind, Reg),
        method: &MethodRef,
        is_normal: bool,
    ) -> Result<(), LinkError> {
        let program = self.program;
        let callee = program.method(program.resolve_method(method)?);
        if let Some(class) = loaded(program, self.flow, at) {
            self.facts.initialised.extend(class);
            self.facts.rejects |= is_normal;
            return Ok(());
        }
        if let Some(targets) = reflected(program, self.flow, at) {
            for target in targets {
                self.facts.initialised.push(target.class);
                (self.facts.calls).push((target.id, !target.flags.is_static()));
                if !changed_arguments(program, target).is_empty() {
                    self.facts.changed.push(Source::Unknown);
                }
                if !is_jdk(program, target.class) {
                    self.facts.passed.push(Source::Unknown);
                }
            }
            return Ok(());
        }
        if sets_level(callee) && is_logger(program.class(callee.class)) {
            self.facts.sets_level = Some((callee.id, self.method.class));
        }
        match narrowed_contact(self.flow, at) {
            Some(contact) => self.facts.narrowed.push((callee.id, contact)),
            None => self.note_call(at, (callee.id, kind == CallKind::Virtual)),
        }
        (self.facts.initialised).extend((kind == CallKind::Static).then_some(callee.class));
        let is_jdk = is_jdk(program, callee.class);
        let changed = is_jdk.then(|| changed_arguments(program, callee));
        for (position, (register, kind)) in Kind::registers(&callee.arguments).enumerate() {
            if changed.as_ref().is_some_and(|it| it.contains(&position)) {
                self.facts.changed.extend(self.sources(at, args + register));
            } else if !is_jdk && kind == Kind::Reference {
                self.facts.passed.extend(self.sources(at, args + register));
            }
        }
        if is_normal {
            self.facts.rejects |= validates(program, callee);
            let never_returns = |code: &crate::Code| {
                !(code.insns.iter()).any(|it| matches!(it, Insn::Return { .. }))
            };
            let is_overridden = kind == CallKind::Virtual && !callee.flags.is_private();
            if !is_jdk && !is_overridden && program.code(callee.id)?.is_some_and(never_returns) {
                self.facts.thrown.push(None);
            }
        }
        Ok(())
    }

    fn note_call(&mut self, at: u32, call: (MethodId, bool)) {
        let is_inside = |it: u32| self.region.insns.contains(it as usize);
        if at == self.region.start && !self.flow.predecessors(at).any(is_inside) {
            self.facts.first_call = Some(call);
        } else if let Some(types) = printed(self.program, self.method, self.flow, at) {
            self.facts.printed.extend(types);
        } else {
            self.facts.calls.push(call);
        }
    }

    fn dynamic(&mut self, at: u32, args: Reg, site: &DynamicSite) -> Result<(), LinkError> {
        let program = self.program;
        match site.bootstrap.class.name.as_str() {
            "java/lang/invoke/LambdaMetafactory" => {
                (self.facts.instantiated).push(program.lambda_class(self.method.class, site)?);
                let (kinds, _) = Kind::of_method(&site.descriptor).unwrap_or_default();
                for (register, _) in Kind::registers(&kinds).filter(|it| it.1 == Kind::Reference) {
                    self.facts.passed.extend(self.sources(at, args + register));
                }
            }
            // These call `toString`, `hashCode` or `equals`, as this method of the JDK may.
            "java/lang/invoke/StringConcatFactory" | "java/lang/runtime/ObjectMethods" => {
                let (parameters, _) = site.descriptor.split_once(')').unwrap_or_default();
                if (parameters.replace("Ljava/lang/String;", "")).contains(['L', '[']) {
                    let descriptor = "(Ljava/lang/Object;)Ljava/lang/String;";
                    let stand_in =
                        program.method_named("java/util/Objects", "toString", descriptor)?;
                    self.note_call(at, (stand_in, false));
                }
            }
            "java/lang/runtime/SwitchBootstraps" => {}
            other => {
                let name = format!("invokedynamic through {}", other.replace('/', "."));
                self.facts.unreadable.get_or_insert(name);
            }
        }
        Ok(())
    }

    /// An `assert` says what its author expects on every side.
    fn throw(&mut self, at: u32, exception: Reg) -> Result<(), LinkError> {
        let mut earlier = self.flow.code.insns[..at as usize].iter().rev();
        let class = match earlier.find(|it| it.dst() == Some(exception)) {
            Some(Insn::New { class, .. }) if class.name == "java/lang/AssertionError" => {
                return Ok(());
            }
            Some(Insn::New { class, .. }) => Some(self.program.resolve_class(class)?),
            _ => None,
        };
        self.facts.thrown.push(class);
        Ok(())
    }

    /// The objects that a register can hold before an instruction, or that hold those.
    fn sources(&self, at: u32, register: Reg) -> Vec<Source> {
        let (mut sources, mut seen) = (Vec::new(), FxHashSet::default());
        let mut pending = vec![(at, register)];
        while let Some((at, register)) = pending.pop() {
            if !seen.insert((at, register)) {
                continue;
            }
            sources.extend((at == self.region.start).then_some(Source::Held(register)));
            let is_inside =
                |&it: &u32| it == self.region.start || self.region.insns.contains(it as usize);
            for before in self.flow.predecessors(at).filter(is_inside) {
                let insn = &self.flow.code.insns[before as usize];
                if insn.dst() != Some(register) {
                    pending.push((before, register));
                    continue;
                }
                match insn {
                    Insn::Move { src, .. } => pending.extend(src.register().map(|it| (before, it))),
                    Insn::ArrayLoad { array, .. } => pending.push((before, *array)),
                    Insn::GetField { field, .. } | Insn::GetStatic { field, .. } => {
                        sources.extend(self.program.resolve_field(field).map(Source::Field));
                    }
                    Insn::Invoke { args, method, .. } => {
                        let Ok(callee) = self.program.resolve_method(method) else {
                            continue;
                        };
                        let callee = self.program.method(callee);
                        if callee.is_constructor() {
                            pending.push((before, register));
                        } else if !is_jdk(self.program, callee.class) {
                            sources.push(Source::Unknown);
                        } else if callee.arguments.first() == Some(&Kind::Reference) {
                            // A builder returns itself, and a view or an element belongs to it.
                            pending.push((before, *args));
                        }
                    }
                    _ => {}
                }
            }
        }
        sources
    }
}
