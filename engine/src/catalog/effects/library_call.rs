//! Applies the model of a library call to its arguments.

use program::{ClassId, Method, OBJECT};

use super::body::Callee;
use super::evaluate::Evaluation;
use super::families::{Families, is_library};
use super::fixpoint::Node;
use super::library::{Model, Returns, Use};
use super::locations::Place;
use super::protocols::{Discovery, Protocol};
use super::value::{Mode, Roots, Runtime, Value};

impl Evaluation<'_, '_> {
    pub fn call_library(&mut self, callee: Callee, arguments: &[Value]) -> Value {
        let model = self.fixpoint.model(callee);
        let program = self.fixpoint.program;
        let method = program.method(callee.method);
        let is_inherited = !method.flags.is_static() && !is_library(program.class(callee.class));
        let declaring = program.class(method.class);
        // As opposed to a virtual call on any object, this runs the code of `Object` itself.
        if is_inherited && [OBJECT, "java/lang/Enum"].contains(&declaring.name.as_str()) {
            return self.call_on_identity(callee.class, method, arguments);
        }
        let mut pairs = model.uses.iter().zip(arguments);
        if !method.flags.is_static()
            && let Some((used, receiver)) = pairs.next()
        {
            self.use_receiver(callee, &model, used, receiver);
        }
        for (used, argument) in pairs {
            self.use_contents(used, argument);
            for &callback in &used.callbacks {
                self.call_back(callback, argument, &model);
            }
        }
        if let Some(mode) = model.defaults {
            let location = self.fixpoint.locations.of(Place::Defaults);
            self.access(Roots::SHARED, location, mode);
        }
        if let Some(protocol) = model.elements {
            self.use_elements(protocol, &model, arguments);
        }
        if model.returns == Returns::ArrayView {
            self.note_view_of(&arguments[0]);
        }
        result(&model, arguments)
    }

    /// Only `clone` looks at the object. Its copy shares what the original owns, so counts as it.
    fn call_on_identity(&mut self, ty: ClassId, method: &Method, arguments: &[Value]) -> Value {
        let (Some(original), "clone") = (arguments.first(), method.name.as_str()) else {
            return Value::default();
        };
        for class in self.fixpoint.classes_of(ty, self.index) {
            for &field in &self.fixpoint.program.class(class).layout {
                self.access_field(original.roots, field, Mode::Read);
            }
        }
        original.clone()
    }

    fn use_receiver(&mut self, callee: Callee, model: &Model, used: &Use, receiver: &Value) {
        let program = self.fixpoint.program;
        let method = program.method(callee.method);
        let declaring = program.class(method.class);
        let mode = if used.writes { Mode::Write } else { Mode::Read };
        let this = std::slice::from_ref(receiver);
        if !model.has_receiver {
            return self.construct(method, model, receiver);
        }
        for &field in &model.open_fields {
            self.access_field(receiver.roots, field, Mode::Read);
            self.access_field(receiver.roots, field, mode);
        }
        if !is_library(program.class(callee.class)) {
            self.apply(Node::Overrides(callee.class, mode), this);
            // Interfaces and skeleton classes keep no elements of their own.
            if declaring.flags.is_interface() || declaring.name.starts_with("java/util/Abstract") {
                return;
            }
        }
        self.use_contents(used, receiver);
        if let Some(mode) = model.cursor {
            self.use_cursor(receiver, mode);
        }
        let families = used.contents & receiver.families;
        if families.is_within(Families::COLLECTION) && method.descriptor.starts_with("(L") {
            self.apply(Node::Protocol(Protocol::Lookup), this);
        }
        if declaring.name != OBJECT {
            self.use_retained(used.contents, receiver);
        }
    }

    fn use_retained(&mut self, static_type: Families, value: &Value) {
        if let Some(protocol) = Protocol::retained_by(static_type)
            && value.runtime != Runtime::Inert
        {
            self.apply(Node::Protocol(protocol), &[]);
        }
    }

    fn construct(&mut self, constructor: &Method, model: &Model, object: &Value) {
        let class = self.fixpoint.program.class(constructor.class);
        if class.name == "java/util/LinkedHashMap" && constructor.descriptor == "(IFZ)V" {
            self.fixpoint
                .discover(Protocol::Lookup, Discovery::AccessOrder);
        }
        // A copying constructor adds through methods that a subclass may override.
        let copies = |used: &Use| used.contents == Families::COLLECTION;
        if model.uses.iter().any(copies) && object.runtime.may_run_class_path_code() {
            let overrides = Node::Overrides(class.id, Mode::Write);
            self.apply(overrides, std::slice::from_ref(object));
        }
    }

    fn use_contents(&mut self, used: &Use, value: &Value) {
        self.access_contents(value, used.contents, Mode::Read);
        if used.writes {
            self.access_contents(value, used.contents, Mode::Write);
        }
        if !value.runtime.may_run_class_path_code() {
            return;
        }
        let families = used.contents & value.families;
        if families.intersects(Families::COLLECTION) {
            self.apply(Node::Protocol(Protocol::Collection(Mode::Read)), &[]);
            if used.writes {
                self.apply(Node::Protocol(Protocol::Collection(Mode::Write)), &[]);
            }
        }
        if families == Families::TEXT && used.writes {
            self.apply(Node::Protocol(Protocol::Text), &[]);
        }
    }

    fn call_back(&mut self, callback: Callee, receiver: &Value, model: &Model) {
        let mut arguments = self.unknown_arguments(callback.method);
        arguments[0] = receiver.clone();
        self.call_class_path(callback, &arguments);
        // The receiver may be the library's as well. Its full model would lead here without end.
        if self.fixpoint.model(callback).cursor.is_some() {
            self.use_cursor(receiver, Mode::Write);
        }
        let class = match receiver.runtime {
            Runtime::Exactly(class) => class,
            Runtime::Any => {
                let static_type = self.fixpoint.classifier.of_class(callback.class);
                self.use_retained(static_type, receiver);
                callback.class
            }
            Runtime::Inert | Runtime::Library => return,
        };
        if let Some(protocol) = model.retains {
            let callback = Discovery::Callback(class, callback.method);
            self.fixpoint.discover(protocol, callback);
        }
    }

    fn use_cursor(&mut self, iterator: &Value, mode: Mode) {
        let location = self.fixpoint.locations.of(Place::Cursors);
        self.access(iterator.roots, location, Mode::Read);
        self.access(iterator.roots, location, mode);
    }

    /// Lets every list or buffer that is not known to be another kind reach arrays like this one.
    fn note_view_of(&mut self, array: &Value) {
        let is_new = array.views == Roots::FRESH && array.held.is_empty();
        let protocols: &[_] = match array.families {
            _ if is_new => &[],
            Families::REFERENCE_ARRAY => &[Mode::Read, Mode::Write].map(Protocol::Collection),
            _ => &[Protocol::Text],
        };
        for &protocol in protocols {
            let view = Discovery::ArrayView(array.families & Families::ARRAYS);
            self.fixpoint.discover(protocol, view);
        }
    }

    /// A virtual call that leaves out the library's own implementations.
    pub fn call_class_path(&mut self, callee: Callee, arguments: &[Value]) -> Value {
        let class = match arguments[0].runtime {
            Runtime::Exactly(class) if self.fixpoint.program.is_subtype(class, callee.class) => {
                class
            }
            Runtime::Any => callee.class,
            _ => return Value::default(),
        };
        self.apply(Node::Dispatch(class, callee.method), arguments)
    }

    fn use_elements(&mut self, protocol: Protocol, model: &Model, arguments: &[Value]) {
        let containers = Families::COLLECTION | Families::REFERENCE_ARRAY;
        let pairs = || model.uses.iter().zip(arguments);
        let has_container =
            |(used, value): (&Use, &Value)| (used.contents & value.families).intersects(containers);
        let mut elements = pairs().filter(|(used, _)| used.is_element).peekable();
        // An immutable key is equal to, and comparable with, only its own kind.
        let looks_at_objects = match elements.peek() {
            Some(_) => elements.any(|(_, value)| value.runtime != Runtime::Inert),
            None => pairs().any(has_container),
        };
        if looks_at_objects {
            self.apply(Node::Protocol(protocol), &[]);
        }
        if protocol == Protocol::Compare && pairs().any(has_container) {
            self.apply(Node::Protocol(Protocol::Comparators), &[]);
        }
    }
}

fn result(model: &Model, arguments: &[Value]) -> Value {
    if model.result.is_empty() {
        return Value::default();
    }
    let mut value = Value::fresh(Runtime::Library, model.result);
    let pairs = model.uses.iter().zip(arguments);
    match model.returns {
        Returns::Unknown => return Value::unknown(model.result),
        Returns::Argument(index) => return arguments[index].clone(),
        // As `toArray` does, it may return the array that it fills.
        Returns::NewArray => {
            let filled = pairs.filter(|(used, _)| used.writes && used.contents == model.result);
            filled.for_each(|(_, array)| value.join(array));
        }
        Returns::ArrayView => {
            value.join(&arguments[0]);
            value.families = model.result;
            value.runtime = Runtime::Any;
        }
        Returns::View | Returns::Iterator => {
            let shown = pairs.filter(|(used, _)| !used.contents.is_empty());
            shown.for_each(|(_, source)| value.join(source));
            value.families = model.result;
            if model.returns == Returns::Iterator {
                value.roots = Roots::FRESH;
            }
        }
    }
    value
}
