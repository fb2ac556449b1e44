//! What a test can assert of a value.

use program::{ClassId, FieldId, Type};
use sjvm::{Ref, Value, Vm};
use solver::Primitive;

use super::{MAX_ELEMENTS, MAX_TEXT};
use crate::harness::files::Contents;

#[derive(Clone, Debug, PartialEq)]
pub enum Expected<Field = FieldId, Class = ClassId> {
    Null,
    NotNull,
    /// An object of this class, which its declared type does not promise.
    Instance(Class),
    Number(Primitive, u64),
    Boxed(Primitive, u64),
    Text(Vec<u16>),
    /// A value of the JDK that source makes from this text or number.
    Made(&'static Notation, Box<Self>),
    /// What a step returned: the very object, or the same hash code.
    Same(usize),
    /// The value of a static final field, such as an enum's constant.
    Constant(Field),
    Class(Class),
    Array(Vec<Self>),
    List(Vec<Self>),
    /// Sorted, so that the order of a hash table does not show.
    Set(Vec<Self>),
    /// The calls of a mock's method: so many with these arguments, where `NotNull` stands for any,
    /// and `Instance` for any of that class.
    Calls(Vec<(usize, Vec<Self>)>),
    /// Nothing at all was asked of the mock.
    Untouched,
}

/// How a value of one of the JDK's classes is read, and made again from that.
#[derive(Debug, PartialEq)]
pub struct Notation {
    pub class: &'static str,
    pub(super) reader: &'static str,
    /// A static method, or else the constructor.
    pub maker: Option<&'static str>,
}

const fn by_text(class: &'static str, maker: Option<&'static str>) -> Notation {
    let reader = "toString()Ljava/lang/String;";
    Notation {
        class,
        reader,
        maker,
    }
}

pub(super) static NOTATIONS: [Notation; 12] = [
    by_text("java/math/BigDecimal", None),
    by_text("java/math/BigInteger", None),
    by_text("java/net/URI", Some("create")),
    by_text("java/time/Duration", Some("parse")),
    by_text("java/time/Instant", Some("parse")),
    by_text("java/time/LocalDate", Some("parse")),
    by_text("java/time/LocalDateTime", Some("parse")),
    by_text("java/time/LocalTime", Some("parse")),
    by_text("java/time/OffsetDateTime", Some("parse")),
    by_text("java/time/YearMonth", Some("parse")),
    by_text("java/util/UUID", Some("fromString")),
    Notation {
        class: "java/util/Date",
        reader: "getTime()J",
        maker: None,
    },
];

impl Expected {
    /// A number, a box or null, or else the object that the value is. `None` if it is not concrete.
    pub fn scalar(vm: &Vm, value: Value, ty: &Type) -> Option<Result<Self, Ref>> {
        value.is_concrete().then_some(())?;
        if let Type::Primitive(primitive) = ty {
            return Some(Ok(Self::Number(*primitive, value.bits)));
        }
        let Some(object) = value.as_object() else {
            return Some(Ok(Self::Null));
        };
        let Some((primitive, inner)) = vm.unboxed(object) else {
            return Some(Err(object));
        };
        (inner.is_concrete()).then_some(Ok(Self::Boxed(primitive, inner.bits)))
    }

    pub(super) fn of_file(contents: Contents) -> Option<Self> {
        let text =
            |it: String| (it.len() <= MAX_TEXT).then(|| Self::Text(it.encode_utf16().collect()));
        let byte = |it: u8| Self::Number(Primitive::Byte, i64::from(it.cast_signed()) as u64);
        match contents {
            Contents::Flag(holds) => Some(Self::Number(Primitive::Boolean, holds.into())),
            Contents::Text(it) => text(it),
            Contents::Lines(all) if all.len() <= MAX_ELEMENTS => all
                .into_iter()
                .map(text)
                .collect::<Option<_>>()
                .map(Self::List),
            Contents::Bytes(all) if all.len() <= MAX_ELEMENTS => {
                Some(Self::Array(all.into_iter().map(byte).collect()))
            }
            _ => None,
        }
    }

    /// Whether it says all that there is to say, and nothing inside the value is worth a look.
    pub fn is_whole(&self) -> bool {
        !matches!(self, Self::NotNull | Self::Instance(_))
    }

    /// Whether a field holds it before anything is stored there, or a new collection does.
    pub fn is_blank(&self) -> bool {
        match self {
            Self::Null | Self::Number(_, 0) | Self::Untouched => true,
            Self::Array(all) | Self::List(all) | Self::Set(all) => all.is_empty(),
            Self::Calls(all) => all.is_empty(),
            _ => false,
        }
    }

    /// Whether it is null, or a text in which one was printed.
    pub fn shows_null(&self) -> bool {
        *self == Self::Null
            || matches!(self, Self::Text(it) if String::from_utf16_lossy(it).contains("null"))
    }

    /// How often it names the result of a step.
    pub fn mentions(&self, step: usize) -> usize {
        let within = |all: &[Self]| all.iter().map(|it| it.mentions(step)).sum();
        match self {
            Self::Array(all) | Self::List(all) | Self::Set(all) => within(all),
            Self::Calls(calls) => calls.iter().map(|it| within(&it.1)).sum(),
            other => usize::from(*other == Self::Same(step)),
        }
    }

    /// The same with other names for its fields and classes.
    pub fn renamed<F, C>(
        self,
        field: &impl Fn(FieldId) -> F,
        class: &impl Fn(ClassId) -> C,
    ) -> Expected<F, C> {
        let each = |all: Vec<Self>| all.into_iter().map(|it| it.renamed(field, class)).collect();
        match self {
            Self::Null => Expected::Null,
            Self::NotNull => Expected::NotNull,
            Self::Instance(it) => Expected::Instance(class(it)),
            Self::Number(ty, bits) => Expected::Number(ty, bits),
            Self::Boxed(ty, bits) => Expected::Boxed(ty, bits),
            Self::Text(text) => Expected::Text(text),
            Self::Made(notation, it) => Expected::Made(notation, it.renamed(field, class).into()),
            Self::Same(step) => Expected::Same(step),
            Self::Constant(it) => Expected::Constant(field(it)),
            Self::Class(it) => Expected::Class(class(it)),
            Self::Array(all) => Expected::Array(each(all)),
            Self::List(all) => Expected::List(each(all)),
            Self::Set(all) => Expected::Set(each(all)),
            Self::Calls(all) => {
                Expected::Calls(all.into_iter().map(|it| (it.0, each(it.1))).collect())
            }
            Self::Untouched => Expected::Untouched,
        }
    }
}

impl<Field: PartialEq, Class: PartialEq> Expected<Field, Class> {
    /// Whether an assertion of this passes on that.
    pub fn admits(&self, found: &Self) -> bool {
        match (self, found) {
            (Self::Calls(wanted), Self::Calls(found)) if !wanted.is_empty() => {
                // Further calls with other arguments go unnoticed.
                wanted.iter().all(|(times, pattern)| {
                    let matching = found.iter().filter(|it| Self::matches(pattern, &it.1));
                    matching.map(|it| it.0).sum::<usize>() == *times
                })
            }
            (Self::Calls(wanted), Self::Untouched) => wanted.is_empty(),
            (Self::NotNull, _) => *found != Self::Null,
            _ => self == found,
        }
    }

    /// Whether the matchers of a verification take the arguments of a call.
    pub fn matches(pattern: &[Self], arguments: &[Self]) -> bool {
        let mut pairs = pattern.iter().zip(arguments);
        pairs.all(|(wanted, it)| *wanted == Self::NotNull || wanted == it)
    }

    /// None, unless it is of a mock's calls.
    pub fn calls(&self) -> &[(usize, Vec<Self>)] {
        match self {
            Self::Calls(calls) => calls,
            _ => &[],
        }
    }

    pub fn times(&self) -> usize {
        self.calls().iter().map(|it| it.0).sum()
    }
}
