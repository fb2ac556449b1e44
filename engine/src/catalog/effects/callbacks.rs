//! The calls that library code makes back into the class path.

use program::{ClassId, OBJECT};
use solver::Primitive;

use super::body::Callee;
use super::evaluate::Evaluation;
use super::families::Families;
use super::fixpoint::Node;
use super::library::serves_reading;
use super::protocols::{Discovery, Protocol};
use super::value::{Mode, Runtime, Value};

/// A class, a name and a descriptor.
type Member = (&'static str, &'static str, &'static str);

const TO_OBJECT: &str = "()Ljava/lang/Object;";
const ITERATOR: Member = ("java/lang/Iterable", "iterator", "()Ljava/util/Iterator;");
const ITERATION: &[Member] = &[
    ("java/util/Iterator", "hasNext", "()Z"),
    ("java/util/Iterator", "next", TO_OBJECT),
];

#[rustfmt::skip]
fn calls_of(protocol: Protocol) -> &'static [Member] {
    match protocol {
        Protocol::Print => &[(OBJECT, "toString", "()Ljava/lang/String;")],
        Protocol::Compare => &[
            (OBJECT, "equals", "(Ljava/lang/Object;)Z"),
            (OBJECT, "hashCode", "()I"),
            ("java/lang/Comparable", "compareTo", "(Ljava/lang/Object;)I"),
        ],
        Protocol::Comparators => &[
            ("java/util/Comparator", "compare", "(Ljava/lang/Object;Ljava/lang/Object;)I"),
        ],
        Protocol::Collection(Mode::Read) => &[
            ("java/util/Collection", "size", "()I"),
            ("java/util/Collection", "contains", "(Ljava/lang/Object;)Z"),
            ("java/util/Collection", "toArray", "()[Ljava/lang/Object;"),
            ("java/util/List", "get", "(I)Ljava/lang/Object;"),
            ("java/util/Map", "size", "()I"),
            ("java/util/Map", "entrySet", "()Ljava/util/Set;"),
            ("java/util/Map", "get", "(Ljava/lang/Object;)Ljava/lang/Object;"),
            ("java/util/Map$Entry", "getKey", TO_OBJECT),
            ("java/util/Map$Entry", "getValue", TO_OBJECT),
        ],
        Protocol::Collection(Mode::Write) => &[
            ("java/util/Collection", "add", "(Ljava/lang/Object;)Z"),
            ("java/util/Collection", "remove", "(Ljava/lang/Object;)Z"),
            ("java/util/Iterator", "remove", "()V"),
            ("java/util/List", "add", "(ILjava/lang/Object;)V"),
            ("java/util/List", "remove", "(I)Ljava/lang/Object;"),
            ("java/util/List", "set", "(ILjava/lang/Object;)Ljava/lang/Object;"),
            ("java/util/Map", "clear", "()V"),
            ("java/util/Map", "put", "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;"),
            ("java/util/Map", "remove", "(Ljava/lang/Object;)Ljava/lang/Object;"),
        ],
        Protocol::Text => &[
            ("java/io/InputStream", "read", "([BII)I"),
            ("java/io/OutputStream", "write", "([BII)V"),
            ("java/io/Reader", "read", "([CII)I"),
            ("java/io/Writer", "write", "([CII)V"),
            ("java/io/Flushable", "flush", "()V"),
            ("java/lang/CharSequence", "charAt", "(I)C"),
            ("java/lang/CharSequence", "length", "()I"),
        ],
        Protocol::Retained(_) | Protocol::Lookup => &[],
    }
}

impl Evaluation<'_, '_> {
    pub fn protocol(&mut self, protocol: Protocol) {
        let anything = Value::unknown(Families::ALL);
        let has_library_part = !matches!(protocol, Protocol::Collection(_) | Protocol::Text);
        for &member in calls_of(protocol) {
            self.call_member(member, &anything, has_library_part);
        }
        if let Protocol::Collection(_) = protocol {
            let iterator = self.call_member(ITERATOR, &anything, false);
            self.iterate(&iterator);
        }
        if protocol == Protocol::Text {
            let bytes = Families::of_elements(Some(Primitive::Byte));
            let chars = Families::of_elements(Some(Primitive::Char));
            self.access_contents(&anything, bytes | chars, Mode::Read);
        }
        for discovery in self.fixpoint.discoveries(protocol) {
            match discovery {
                Discovery::Callback(class, method) => {
                    let arguments = self.unknown_arguments(method);
                    self.apply(Node::Dispatch(class, method), &arguments);
                }
                Discovery::ArrayView(arrays) => {
                    self.access_contents(&anything, arrays, Mode::Read);
                    if protocol != Protocol::Collection(Mode::Read) {
                        self.access_contents(&anything, arrays, Mode::Write);
                    }
                }
                Discovery::AccessOrder => {
                    let map = Value::argument(0, Families::COLLECTION);
                    self.access_contents(&map, Families::COLLECTION, Mode::Write);
                }
            }
        }
    }

    fn iterate(&mut self, iterator: &Value) {
        for &member in ITERATION {
            self.call_member(member, iterator, false);
        }
    }

    fn call_member(&mut self, member: Member, receiver: &Value, has_library_part: bool) -> Value {
        let (class, name, descriptor) = member;
        let Some(callee) = Callee::named(self.fixpoint.program, class, name, descriptor) else {
            return Value::default();
        };
        let mut arguments = self.unknown_arguments(callee.method);
        arguments[0] = receiver.clone();
        match has_library_part {
            true => self.call(callee, &arguments),
            false => self.call_class_path(callee, &arguments),
        }
    }

    /// Calls the methods of the classes of type `ty` that override the library's.
    pub fn overrides(&mut self, ty: ClassId, mode: Mode) {
        let program = self.fixpoint.program;
        for class in self.fixpoint.classes_of(ty, self.index) {
            for method in self.fixpoint.overrides_in(class).iter().copied() {
                let declared = program.method(method);
                if mode == Mode::Read && !serves_reading(&declared.name) {
                    continue;
                }
                let mut arguments = self.unknown_arguments(method);
                arguments[0] = Value::argument(0, Families::OBJECTS);
                // An array is the library's own, or its caller's, which its model accounts for.
                let arrays = arguments
                    .iter_mut()
                    .filter(|it| it.families.is_within(Families::ARRAYS));
                arrays.for_each(|array| *array = Value::fresh(Runtime::Library, array.families));
                let result = self.apply(Node::body(method), &arguments);
                if declared.descriptor.ends_with("Iterator;") {
                    self.iterate(&result);
                    if mode == Mode::Write {
                        self.call_member(("java/util/Iterator", "remove", "()V"), &result, true);
                    }
                } else if declared.name == "entrySet" {
                    self.apply(Node::Protocol(Protocol::Collection(Mode::Read)), &[]);
                    self.apply(Node::Protocol(Protocol::Collection(mode)), &[]);
                }
            }
        }
    }
}
