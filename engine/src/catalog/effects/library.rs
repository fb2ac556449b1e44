//! What a library method does, judged by its name and types. One that is not known to only read
//! is taken to write its receiver.

use program::{Class, ClassId, FieldId, Method, OBJECT, Program, Type, is_listed};

use super::body::{Callee, argument_families};
use super::families::{Classifier, Families, extends_any, is_library};
use super::protocols::Protocol;
use super::value::Mode;

/// The first words of the names of methods that leave their receiver as it is.
const READERS: &str = "after available before capacity cardinality ceiling char chars clone code \
    compare contains descending element elements empty entry equals first floor for get has hash \
    head higher index intersects is iterator key keys last length list lower navigable parallel \
    peek previousIndex nextIndex nextSetBit nextClearBit reversed search size spliterator stream \
    sub subSequence substring tail to values";

/// The first words of the methods that write an array that they are given.
const ARRAY_FILLERS: &str = "copyInto decode deflate digest do encode fill get inflate next \
    parallel read setAll sort toArray toChars transfer";

/// The static methods that write the collection that is their first parameter.
const COLLECTION_FILLERS: &str = "addAll copy fill replaceAll reverse rotate shuffle sort swap";

/// The first words of the methods that turn objects into text.
const PRINTERS: &str = "append concat deepToString format formatted insert join print printf \
    println toString valueOf";

/// The first words of the methods that store or pass on objects without looking at them.
const CARRIERS: &str = "accept apply arraycopy asList copyOf fill identityHashCode isInstance \
    isNull nCopies nonNull singleton test toArray";

/// The same for lists, deques and iterators.
const POSITIONAL: &str = "add get insert offer push set";

const ADVANCERS: &str = "forEachRemaining next nextDouble nextElement nextInt nextLong previous \
    tryAdvance trySplit";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Returns {
    /// One of its arguments.
    Argument(usize),
    NewArray,
    /// An object that shows the contents of the receiver and the arguments.
    View,
    /// A list or buffer over the array that is its first argument.
    ArrayView,
    /// A view with a position of its own.
    Iterator,
    Unknown,
}

/// What a method does to one argument, the receiver included.
#[derive(Debug, Default)]
pub struct Use {
    /// The families whose contents it reads.
    pub contents: Families,
    pub writes: bool,
    /// The abstract methods of the parameter's type, which it may call.
    pub callbacks: Vec<Callee>,
    /// Whether the argument is a single element, of a type such as `Object`.
    pub is_element: bool,
}

#[derive(Debug)]
pub struct Model {
    pub uses: Vec<Use>,
    pub has_receiver: bool,
    /// Whether it moves or looks at the position of an iterator.
    pub cursor: Option<Mode>,
    /// Whether it gets or sets static state.
    pub defaults: Option<Mode>,
    /// The receiver's fields that class-path code can reach as well.
    pub open_fields: Vec<FieldId>,
    /// What it may call on the elements of collections and arrays, and on element arguments.
    pub elements: Option<Protocol>,
    /// Where the callbacks go if they may come during a later call.
    pub retains: Option<Protocol>,
    pub returns: Returns,
    pub result: Families,
}

impl Model {
    pub fn of(program: &Program, callee: Callee, classifier: &mut Classifier) -> Self {
        let method = program.method(callee.method);
        let class = library_type(program, callee);
        let name = method.name.as_str();
        let has_receiver = !method.flags.is_static() && !method.is_constructor();
        let signature = method.erased();
        let own = classifier.of_class(class.id);
        let is_iterator = own == Families::COLLECTION && is_iterator(program, class.id);

        let mut uses = Vec::new();
        if !method.flags.is_static() {
            uses.push(Use {
                contents: match name {
                    "<init>" | "getClass" | "notify" | "notifyAll" | "wait" => Families::empty(),
                    _ if class.name == OBJECT => Families::OBJECTS,
                    _ => own,
                },
                writes: writes_receiver(class, own, name, is_iterator),
                ..Use::default()
            });
        }
        let families = argument_families(method, classifier).split_off(uses.len());
        for (position, (ty, families)) in signature.parameters.iter().zip(families).enumerate() {
            uses.push(parameter_use(program, method, position, ty, families));
        }

        let result = signature.result.as_ref();
        let mut families = result.map_or(Families::empty(), |ty| {
            classifier.of_descriptor(&ty.descriptor())
        });
        if name == "clone" && own.is_within(Families::ARRAYS) {
            families = own;
        }
        if name == "newInstance" && class.name == "java/lang/reflect/Array" {
            families = Families::ARRAYS;
        }
        let made = if method.is_constructor() {
            own
        } else {
            families
        };
        let is_open = |id: &&FieldId| {
            let flags = program.field(**id).flags;
            flags.is_public() || flags.is_protected()
        };
        Self {
            elements: element_protocol(program, class, method, &uses),
            uses,
            has_receiver,
            cursor: (has_receiver && is_iterator).then_some(match is_listed(ADVANCERS, name) {
                false if only_reads(name) => Mode::Read,
                _ => Mode::Write,
            }),
            defaults: match name {
                _ if !method.flags.is_static() => None,
                "getDefault" | "getProperty" => Some(Mode::Read),
                "setDefault" | "setProperty" | "clearProperty" => Some(Mode::Write),
                _ => None,
            },
            open_fields: class.layout.iter().filter(is_open).copied().collect(),
            retains: Protocol::retained_by(made),
            returns: returns(program, class, own, method, result, families),
            result: families,
        }
    }

    pub fn makes_array(&self) -> bool {
        self.returns == Returns::NewArray && self.uses.iter().all(|used| !used.writes)
    }
}

/// The type that tells what a call means: the receiver's, unless that is on the class path.
fn library_type(program: &Program, callee: Callee) -> &Class {
    let class = program.class(callee.class);
    match is_library(class) {
        true => class,
        false => program.declaring_class(callee.method),
    }
}

/// Whether `name` is one of `words`, or goes on from one with a capital.
fn starts_with_any(words: &str, name: &str) -> bool {
    let mut rests = words
        .split_ascii_whitespace()
        .filter_map(|word| name.strip_prefix(word));
    rests.any(|rest| !rest.starts_with(char::is_lowercase))
}

fn only_reads(name: &str) -> bool {
    let is_conversion = name
        .strip_suffix("Value")
        .is_some_and(|ty| is_listed("byte double float int long short", ty));
    // As in `getAndSet` and `compareAndSet`.
    (is_conversion || name == "comparator" || starts_with_any(READERS, name))
        && !name.contains("And")
}

/// Whether a method that overrides the library's may be called by one that only reads.
pub fn serves_reading(name: &str) -> bool {
    only_reads(name) || is_listed(ADVANCERS, name)
}

fn is_iterator(program: &Program, class: ClassId) -> bool {
    let iterators = [
        "java/util/Iterator",
        "java/util/Enumeration",
        "java/util/Spliterator",
    ];
    extends_any(program, class, &iterators)
}

fn writes_receiver(class: &Class, own: Families, name: &str, is_iterator: bool) -> bool {
    match class.name.as_str() {
        OBJECT => false,
        _ if own.intersects(Families::FUNCTION) || class.name.starts_with("java/util/Optional") => {
            false
        }
        // Reading from these moves their position, or fills what they wrap.
        _ if own == Families::TEXT && name != "toString" && class.package() != "java/lang" => true,
        _ if is_iterator => !serves_reading(name),
        _ => !only_reads(name),
    }
}

fn parameter_use(
    program: &Program,
    method: &Method,
    position: usize,
    ty: &Type,
    families: Families,
) -> Use {
    let name = method.name.as_str();
    let mut used = Use {
        contents: families,
        ..Use::default()
    };
    if name == "arraycopy" {
        used.contents = families & Families::ARRAYS;
        used.writes = position == 2;
    } else if families.is_within(Families::ARRAYS) {
        used.writes = starts_with_any(ARRAY_FILLERS, name);
    } else if families == Families::ALL || ty.is_class("java/lang/Comparable") {
        used.contents = Families::empty();
        used.is_element = true;
    } else if let Some(Ok(class)) = ty.class_name().map(|name| program.load(name))
        && !families.is_empty()
    {
        let is_container =
            families.intersects(Families::COLLECTION) && !is_iterator(program, class);
        used.writes = match families {
            Families::COLLECTION if method.flags.is_static() => {
                position == 0 && is_listed(COLLECTION_FILLERS, name)
            }
            Families::COLLECTION => name == "drainTo",
            Families::TEXT if program.extends(class, "java/lang/CharSequence") => {
                program.extends(class, "java/lang/Appendable")
                    && !is_listed("<init> append compareTo contentEquals", name)
            }
            Families::TEXT => true,
            Families::OTHER if !program.extends(class, "java/lang/Throwable") => {
                !only_reads(name) && name != "<init>" && !starts_with_any("set", name)
            }
            _ => false,
        };
        if !is_container {
            used.callbacks = abstract_methods(program, class);
        }
    }
    used
}

fn abstract_methods(program: &Program, class: ClassId) -> Vec<Callee> {
    let methods = (program.supertypes(class)).flat_map(|owner| program.methods_of(owner.id));
    methods
        .filter(|method| method.flags.is_abstract() && method.name != "equals")
        .map(|method| Callee::on(class, method))
        .collect()
}

fn element_protocol(
    program: &Program,
    class: &Class,
    method: &Method,
    uses: &[Use],
) -> Option<Protocol> {
    let name = method.name.as_str();
    let is_a = |names: &[&str]| extends_any(program, class.id, names);
    let is_positional = is_a(&["java/util/List", "java/util/Deque", "java/util/Iterator"]);
    let mut parameters = uses.iter().skip(usize::from(!method.flags.is_static()));
    let containers = Families::COLLECTION | Families::REFERENCE_ARRAY;
    let takes_elements =
        parameters.any(|used| used.is_element || used.contents.intersects(containers));
    let is_utility = is_listed("Arrays Objects", class.simple_name());
    let compares = is_utility
        || class.simple_name() == "Collections" && !starts_with_any("unmodifiable", name)
        || is_a(&["java/lang/Iterable", "java/util/Map"])
        || class.package() == "java/util/stream";
    if starts_with_any(PRINTERS, name) && !is_positional || name == "toString" {
        Some(Protocol::Print)
    } else if starts_with_any(CARRIERS, name) && (is_utility || !starts_with_any("copyOf", name))
        || starts_with_any("require", name)
        || is_positional && (method.is_constructor() || starts_with_any(POSITIONAL, name))
    {
        None
    } else if compares && takes_elements
        || is_listed("distinct equals hashCode poll remove sort sorted", name)
            && !(is_positional && is_listed("poll remove", name))
    {
        Some(Protocol::Compare)
    } else {
        None
    }
}

fn returns(
    program: &Program,
    class: &Class,
    own: Families,
    method: &Method,
    result: Option<&Type>,
    families: Families,
) -> Returns {
    let name = method.name.as_str();
    let result = result.and_then(|ty| program.load(ty.class_name()?).ok());
    match families {
        _ if name == "requireNonNull" => Returns::Argument(0),
        _ if is_listed("asList wrap", name) && method.descriptor.starts_with("([") => {
            Returns::ArrayView
        }
        _ if families.is_within(Families::ARRAYS) && name != "array" => Returns::NewArray,
        Families::COLLECTION if result.is_some_and(|ty| is_iterator(program, ty)) => {
            Returns::Iterator
        }
        Families::TEXT if !method.flags.is_static() && result == Some(class.id) => {
            Returns::Argument(0)
        }
        Families::ALL | Families::FUNCTION => Returns::Unknown,
        _ if families.intersects(Families::ARRAYS) => Returns::Unknown,
        // It hands out an object that it was given earlier, such as the cause of an exception.
        Families::TEXT | Families::OTHER if !method.flags.is_static() && !own.is_empty() => {
            Returns::Unknown
        }
        _ => Returns::View,
    }
}
