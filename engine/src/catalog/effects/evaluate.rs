//! Works out the footprint of one node from those of its callees.

use program::{CallKind, ClassId, FieldId, MethodId, Origin};
use rustc_hash::FxHashSet;
use seqgen::LocationId;
use smallvec::SmallVec;

use super::body::{Body, Callee, Op};
use super::families::{Families, is_library};
use super::fixpoint::{Fixpoint, Node};
use super::locations::Place;
use super::sources::{Source, Sources};
use super::value::{Footprint, Mode, Roots, Runtime, Value};

pub type Arguments = SmallVec<[Value; 4]>;

pub struct Evaluation<'f, 'p> {
    pub fixpoint: &'f mut Fixpoint<'p>,
    /// The number of the node that is evaluated.
    pub index: usize,
    pub footprint: Footprint,
}

pub fn footprint(
    fixpoint: &mut Fixpoint,
    index: usize,
    node: Node,
    footprint: Footprint,
) -> Footprint {
    let mut it = Evaluation {
        fixpoint,
        index,
        footprint,
    };
    match node {
        Node::Body {
            method,
            library_arguments,
        } => it.body(method, library_arguments),
        Node::Dispatch(ty, method) => it.dispatch(ty, method),
        Node::Overrides(class, mode) => it.overrides(class, mode),
        Node::Protocol(protocol) => it.protocol(protocol),
        Node::Statement { method, receiver } => {
            let (callee, arguments) = it.statement(method, receiver);
            it.call(callee, &arguments);
        }
        Node::Exactly(method) => {
            let (callee, arguments) = it.statement(method, None);
            it.call_selected(callee.class, method, &arguments);
        }
    }
    it.footprint
}

impl Evaluation<'_, '_> {
    /// What a test calls, and with which arguments.
    fn statement(&mut self, method: MethodId, receiver: Option<ClassId>) -> (Callee, Arguments) {
        let declared = self.fixpoint.program.method(method);
        let callee = Callee::on(receiver.unwrap_or(declared.class), declared);
        let mut arguments = self.unknown_arguments(method);
        if declared.is_constructor() {
            arguments[0] = self.create(declared.class, false);
        }
        (callee, arguments)
    }

    pub fn unknown_arguments(&mut self, method: MethodId) -> Arguments {
        let families = self.fixpoint.signature(method).iter().copied();
        families.map(Value::unknown).collect()
    }

    fn dispatch(&mut self, ty: ClassId, method: MethodId) {
        let program = self.fixpoint.program;
        let mut arguments = own_arguments(self.fixpoint.signature(method));
        arguments[0] = Value::argument(0, Families::OBJECTS);
        let mut called = FxHashSet::default();
        for class in self.fixpoint.classes_of(ty, self.index) {
            let target = self.fixpoint.select(class, method);
            // What an inherited library method calls back depends on the class.
            let is_inherited = is_library(self.fixpoint.program.declaring_class(target));
            if called.insert(target) || is_inherited {
                let result = self.call_selected(class, target, &arguments);
                self.footprint.result.join(&result);
            }
        }
        if !is_library(program.class(ty)) && program.method(method).flags.is_abstract() {
            // A stub may answer, with whatever the test gives it.
            self.footprint.result.join(&Value::unknown(Families::ALL));
        }
    }

    fn body(&mut self, method: MethodId, library_arguments: u8) {
        let body = self.fixpoint.body(method);
        let mut arguments = own_arguments(&body.arguments);
        for (bit, argument) in arguments.iter_mut().take(8).enumerate() {
            if library_arguments >> bit & 1 == 1 {
                argument.runtime = Runtime::Library;
            }
        }
        let mut results = Results {
            body: &body,
            arguments,
            values: vec![Value::default(); body.ops.len()],
            first_read_early: usize::MAX,
            position: 0,
        };
        loop {
            let mut is_stale = false;
            for (position, (_, op)) in body.ops.iter().enumerate() {
                results.position = position;
                let mut value = self.operation(op, &mut results);
                value.join(&results.values[position]);
                is_stale |=
                    position >= results.first_read_early && value != results.values[position];
                results.values[position] = value;
            }
            if !is_stale {
                return;
            }
        }
    }

    fn operation(&mut self, op: &Op, results: &mut Results) -> Value {
        match op {
            Op::New { class, is_wrapper } => return self.create(*class, *is_wrapper),
            Op::NewArray(families) => return Value::fresh(Runtime::Library, *families),
            Op::Get {
                object,
                field,
                families,
            } => return self.get(results.roots(object), *field, *families),
            Op::Put { object, field, .. } => {
                self.access_field(results.roots(object), *field, Mode::Write);
            }
            Op::Load { array, families } => {
                self.access_contents(&results.get(array), *families, Mode::Read);
                if *families == Families::REFERENCE_ARRAY {
                    return Value::unknown(Families::ALL);
                }
            }
            Op::Store { array, families } => {
                self.access_contents(&results.get(array), *families, Mode::Write);
            }
            Op::Call { callee, arguments } => {
                let arguments: Arguments = arguments.iter().map(|it| results.get(it)).collect();
                return self.call(*callee, &arguments);
            }
            Op::Return(value) => self.footprint.result.join(&results.get(value)),
            Op::Test { .. } => {}
            Op::Unknown => return Value::unknown(Families::ALL),
        }
        Value::default()
    }

    fn create(&mut self, class: ClassId, is_wrapper: bool) -> Value {
        let families = self.fixpoint.classifier.of_class(class) & Families::OBJECTS;
        let runtime = self.fixpoint.instantiate(class);
        match runtime {
            _ if families.is_empty() => Value::default(),
            Runtime::Library if is_wrapper => Value::unknown(families),
            _ if is_wrapper => Value {
                views: Roots::SHARED,
                ..Value::fresh(runtime, families)
            },
            _ => Value::fresh(runtime, families),
        }
    }

    fn get(&mut self, roots: Roots, id: FieldId, families: Families) -> Value {
        let field = self.fixpoint.program.field(id);
        if field.flags.is_static() {
            // Constants, and the compiler's tables for switches, are the same in every test.
            if field.flags.is_final() && (families.is_empty() || field.flags.is_synthetic()) {
                return Value::default();
            }
            self.fixpoint.initialise(field.class);
        }
        self.access_field(roots, id, Mode::Read);
        if families.is_empty() {
            return Value::default();
        }
        let Some(runtime) = self.fixpoint.owned_by(id) else {
            return Value::unknown(families);
        };
        let mut value = Value {
            roots,
            ..Value::fresh(runtime, families)
        };
        if families.is_single() {
            value.hold(self.fixpoint.locations.of(Place::Held(id, families)), roots);
        } else {
            value.views = Roots::SHARED;
        }
        value
    }

    pub fn call(&mut self, callee: Callee, arguments: &[Value]) -> Value {
        let Callee { class, method, .. } = callee;
        let program = self.fixpoint.program;
        let flags = program.method(method).flags;
        let is_virtual = callee.kind == CallKind::Virtual && !flags.is_private();
        let Some(receiver) = arguments.first().filter(|_| is_virtual) else {
            return self.call_selected(class, method, arguments);
        };
        let mut result = Value::default();
        match receiver.runtime {
            Runtime::Exactly(exact) if program.is_subtype(exact, class) => {
                let target = self.fixpoint.select(exact, method);
                return self.call_selected(exact, target, arguments);
            }
            Runtime::Any if program.class(class).flags.is_final() || flags.is_final() => {
                let target = self.fixpoint.select(class, method);
                return self.call_selected(class, target, arguments);
            }
            Runtime::Any => result = self.apply(Node::Dispatch(class, method), arguments),
            // A cast would have failed.
            Runtime::Exactly(_) => return result,
            Runtime::Inert | Runtime::Library => {}
        }
        if is_library(program.class(class)) {
            result.join(&self.call_library(callee, arguments));
        }
        result
    }

    /// Runs `method` itself, for a receiver of type `class`.
    pub fn call_selected(
        &mut self,
        class: ClassId,
        method: MethodId,
        arguments: &[Value],
    ) -> Value {
        let program = self.fixpoint.program;
        if program.method(method).flags.is_abstract() && !is_library(program.class(class)) {
            Value::default()
        } else if is_library(program.declaring_class(method)) {
            self.call_library(Callee::on(class, program.method(method)), arguments)
        } else {
            let is_library = |value: &Value| {
                value.runtime == Runtime::Library && value.families.intersects(Families::OBJECTS)
            };
            let bits = arguments.iter().take(8).enumerate();
            let body = Node::Body {
                method,
                library_arguments: bits.map(|(bit, it)| u8::from(is_library(it)) << bit).sum(),
            };
            self.apply(body, arguments)
        }
    }

    /// Adds what `callee` does to these arguments, and returns its result.
    pub fn apply(&mut self, callee: Node, arguments: &[Value]) -> Value {
        let callee = self.fixpoint.footprint_for(self.index, callee);
        self.footprint.shared.extend(&callee.shared);
        for (used, argument) in callee.arguments.iter().zip(arguments) {
            (self.footprint).update(argument.roots, |accesses| accesses.extend(&used.fields));
            self.access_contents(argument, used.contents_read, Mode::Read);
            self.access_contents(argument, used.contents_written, Mode::Write);
        }
        callee.result.at_call(arguments)
    }

    pub fn access(&mut self, roots: Roots, location: LocationId, mode: Mode) {
        (self.footprint).update(roots, |accesses| accesses.insert(location, mode));
    }

    pub fn access_field(&mut self, roots: Roots, id: FieldId, mode: Mode) {
        let program = self.fixpoint.program;
        let field = program.field(id);
        // No call changes a final field of an object that exists, or what a lambda has captured.
        let is_fixed =
            field.flags.is_final() || program.class(field.class).origin == Origin::Synthetic;
        if roots != Roots::FRESH && (field.flags.is_static() || !is_fixed) {
            let location = self.fixpoint.locations.of(Place::Field(id));
            self.access(roots, location, mode);
        }
    }

    /// Accesses the elements of an array or the state of a library object, if of these families.
    pub fn access_contents(&mut self, value: &Value, families: Families, mode: Mode) {
        let families = families & value.families & (Families::STATEFUL | Families::ARRAYS);
        if families.is_empty() {
            return;
        }
        for &(contents, roots) in &value.held {
            self.access(roots, contents, mode);
        }
        for index in value.views.arguments() {
            let used = self.footprint.argument(index);
            match mode {
                Mode::Read => used.contents_read |= families,
                Mode::Write => used.contents_written |= families,
            }
        }
        if value.views.is_shared() {
            for family in families.each() {
                let location = self.fixpoint.locations.of(Place::Any(family));
                self.footprint.shared.insert(location, mode);
            }
        }
    }
}

fn own_arguments(families: &[Families]) -> Arguments {
    let argument = |(index, &families)| Value::argument(index, families);
    families.iter().enumerate().map(argument).collect()
}

/// The results of a body's operations.
struct Results<'b, 'p> {
    body: &'b Body<'p>,
    arguments: Arguments,
    values: Vec<Value>,
    position: usize,
    /// The first result that a loop uses before it is made. Changes from there need a new pass.
    first_read_early: usize,
}

impl Results<'_, '_> {
    fn get(&mut self, sources: &Sources) -> Value {
        let mut value = Value::default();
        for source in sources {
            match *source {
                Source::Argument(index) => value.join(&self.arguments[usize::from(index)]),
                Source::Instruction(at) => {
                    if let Some(position) = self.body.position(at) {
                        if position >= self.position {
                            self.first_read_early = self.first_read_early.min(position);
                        }
                        value.join(&self.values[position]);
                    }
                }
                Source::Unknown => value.join(&Value::unknown(Families::ALL)),
            }
        }
        value
    }

    /// The roots of a field's object. A static field has none, and is shared.
    fn roots(&mut self, object: &Option<Sources>) -> Roots {
        object
            .as_ref()
            .map_or(Roots::SHARED, |it| self.get(it).roots)
    }
}
