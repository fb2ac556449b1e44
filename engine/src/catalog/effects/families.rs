//! Groups of library and array types. Objects of different families are never the same object.

use program::{Class, ClassId, OBJECT, Origin, PRIMITIVES, Program, unboxed};
use rustc_hash::FxHashMap;
use solver::Primitive;

/// A set of families. It is empty for primitives and immutable types.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Families(u16);

const LABELS: [&str; 13] = [
    "any collection",
    "any stream or buffer",
    "any library object",
    "any function",
    "Object[]",
    "boolean[]",
    "byte[]",
    "char[]",
    "short[]",
    "int[]",
    "long[]",
    "float[]",
    "double[]",
];

const COLLECTIONS: &[&str] = &[
    "java/lang/Iterable",
    "java/util/Dictionary",
    "java/util/Enumeration",
    "java/util/Iterator",
    "java/util/Map",
    "java/util/Map$Entry",
    "java/util/Spliterator",
];

const TEXTS: &[&str] = &[
    "java/io/DataInput",
    "java/io/DataOutput",
    "java/io/Flushable",
    "java/lang/Appendable",
    "java/lang/AutoCloseable",
    "java/lang/CharSequence",
    "java/lang/Readable",
    "java/nio/Buffer",
    "java/util/StringJoiner",
    "java/util/regex/MatchResult",
];

const FUNCTIONS: &[&str] = &[
    "java/lang/Runnable",
    "java/util/Comparator",
    "java/util/concurrent/Callable",
    "java/util/stream/Collector",
];

const IMMUTABLE: &[&str] = &[
    "java/io/File",
    "java/lang/Class",
    "java/lang/String",
    "java/lang/Void",
    "java/math/BigDecimal",
    "java/math/BigInteger",
    "java/math/MathContext",
    "java/net/URI",
    "java/nio/charset/Charset",
    "java/nio/file/Path",
    "java/time/Duration",
    "java/time/Instant",
    "java/time/LocalDate",
    "java/time/LocalDateTime",
    "java/time/LocalTime",
    "java/time/OffsetDateTime",
    "java/time/Period",
    "java/time/ZoneId",
    "java/time/ZoneOffset",
    "java/time/ZonedDateTime",
    "java/time/format/DateTimeFormatter",
    "java/util/Currency",
    "java/util/Locale",
    "java/util/UUID",
    "java/util/logging/Level",
    "java/util/logging/Logger",
    "java/util/regex/Pattern",
];

bitflags::bitflags! {
    impl Families: u16 {
        const COLLECTION = 1;
        /// Readers, writers, streams of bytes, builders and buffers.
        const TEXT = 2;
        const OTHER = 4;
        /// Comparators, lambdas and the stages of a stream: they hold code, but no state.
        const FUNCTION = 8;
        const REFERENCE_ARRAY = 16;
        const STATEFUL = 0b0111;
        const OBJECTS = 0b1111;
        const ALL = (1 << LABELS.len()) - 1;
        const ARRAYS = Self::ALL.0 & !Self::OBJECTS.0;
    }
}

impl Families {
    /// `None` is a reference.
    pub fn of_elements(element: Option<Primitive>) -> Self {
        element.map_or(Self::REFERENCE_ARRAY, |element| Self(32 << element as u16))
    }

    pub fn of_array(descriptor: &str) -> Self {
        let letter = descriptor.chars().nth(1);
        let row = PRIMITIVES.iter().find(|row| Some(row.1) == letter);
        Self::of_elements(row.map(|row| row.0))
    }

    pub fn is_single(self) -> bool {
        self.0.is_power_of_two()
    }

    pub fn is_within(self, other: Self) -> bool {
        !self.is_empty() && other.contains(self)
    }

    pub fn each(self) -> impl Iterator<Item = Self> {
        let all = (0..LABELS.len()).map(|bit| Self(1 << bit));
        all.filter(move |&family| self.intersects(family))
    }

    /// The label of a single family.
    pub fn label(self) -> &'static str {
        LABELS[self.0.trailing_zeros() as usize]
    }
}

/// Tells which families a value of some static type may belong to.
pub struct Classifier<'p> {
    program: &'p Program,
    known: FxHashMap<ClassId, Families>,
}

impl<'p> Classifier<'p> {
    pub fn new(program: &'p Program) -> Self {
        let known = FxHashMap::default();
        Self { program, known }
    }

    pub fn of_descriptor(&mut self, descriptor: &str) -> Families {
        match descriptor.strip_prefix('L') {
            Some(name) => self.of_name(name.trim_end_matches(';')),
            None if descriptor.starts_with('[') => Families::of_array(descriptor),
            None => Families::empty(),
        }
    }

    pub fn of_name(&mut self, name: &str) -> Families {
        if name.starts_with('[') {
            Families::of_array(name)
        } else if name == OBJECT {
            Families::ALL
        } else if !name.starts_with("java") {
            // A subclass could be anything, so there is no need to load it.
            Families::OBJECTS
        } else {
            let class = self.program.load(name);
            class.map_or(Families::OBJECTS, |class| self.of_class(class))
        }
    }

    pub fn of_class(&mut self, class: ClassId) -> Families {
        let program = self.program;
        *(self.known.entry(class)).or_insert_with(|| classify(program, program.class(class)))
    }
}

fn classify(program: &Program, class: &Class) -> Families {
    let is_one_of = |names: &[&str]| extends_any(program, class.id, names);
    match class.name.as_str() {
        name if name.starts_with('[') => Families::of_array(name),
        OBJECT | "java/io/Serializable" | "java/lang/Cloneable" => Families::ALL,
        "java/lang/Comparable" => Families::TEXT | Families::OTHER,
        // Their class-path subclasses have state.
        "java/lang/Enum" | "java/lang/Record" => Families::FUNCTION,
        _ if !is_library(class) => Families::OBJECTS,
        name if unboxed(name).is_some() || IMMUTABLE.contains(&name) => Families::empty(),
        _ if class.flags.is_enum() => Families::empty(),
        _ if is_one_of(&["java/util/stream/BaseStream"]) => {
            Families::COLLECTION | Families::FUNCTION
        }
        _ if is_one_of(TEXTS) => Families::TEXT,
        _ if is_one_of(COLLECTIONS) => Families::COLLECTION,
        name if FUNCTIONS.contains(&name) || class.package() == "java/util/function" => {
            Families::FUNCTION
        }
        _ => Families::OTHER,
    }
}

pub fn extends_any(program: &Program, class: ClassId, names: &[&str]) -> bool {
    names.iter().any(|name| program.extends(class, name))
}

/// Whether the methods of a class are modelled, not followed.
pub fn is_library(class: &Class) -> bool {
    class.origin == Origin::Jdk || class.name.starts_with('[')
}
