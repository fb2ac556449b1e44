//! Which calls are kept.

use program::{Class, Method, STRING, is_listed, unboxed};

use crate::Vm;

/// When a method throws, given that no operand is null.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Throws {
    Never,
    /// Where its regular expression is malformed.
    OnPattern,
    /// Where its format does not suit the types of its arguments.
    OnFormat,
    OnIndex,
    OnRange,
    OnZero,
    /// Where its count is negative, or too large for the heap.
    OnCount,
    OnSyntax,
}

const BOXES: &str = "java/lang/Boolean java/lang/Byte java/lang/Short java/lang/Character \
    java/lang/Integer java/lang/Long java/lang/Float java/lang/Double";
const MATH: &str = "java/lang/Math java/lang/StrictMath";

/// Classes, and their methods by name or by name and parameters.
#[rustfmt::skip]
const METHODS: [(&str, &str, Throws); 12] = [
    (STRING, "trim strip stripLeading stripTrailing isBlank toLowerCase toUpperCase replace hashCode \
        equals equalsIgnoreCase contentEquals compareTo(Ljava/lang/String;) compareToIgnoreCase \
        startsWith endsWith contains regionMatches lastIndexOf \
        indexOf(I) indexOf(II) indexOf(Ljava/lang/String;) indexOf(Ljava/lang/String;I) \
        getBytes() getBytes(Ljava/nio/charset/Charset;) \
        join(Ljava/lang/CharSequence;[Ljava/lang/CharSequence;) valueOf(Z) valueOf(I) valueOf(J) valueOf(F) valueOf(D)", Throws::Never),
    (STRING, "matches replaceAll replaceFirst split", Throws::OnPattern),
    (STRING, "format formatted", Throws::OnFormat),
    (STRING, "charAt codePointAt", Throws::OnIndex),
    (STRING, "substring codePointCount", Throws::OnRange),
    (STRING, "repeat", Throws::OnCount),
    ("java/lang/Character", "isDigit isLetter isLetterOrDigit isAlphabetic isLowerCase isUpperCase \
        isTitleCase isWhitespace isSpaceChar isISOControl isDefined isJavaIdentifierStart \
        isJavaIdentifierPart isUnicodeIdentifierStart isUnicodeIdentifierPart isIdentifierIgnorable \
        isSurrogate isHighSurrogate isLowSurrogate toLowerCase toUpperCase toTitleCase digit forDigit \
        getNumericValue getType", Throws::Never),
    ("java/lang/Boolean java/lang/Integer java/lang/Long java/lang/Float java/lang/Double",
        "compare compareUnsigned signum hashCode(Z) hashCode(J) hashCode(F) hashCode(D) toString \
        toHexString toOctalString toBinaryString toUnsignedString parseBoolean isNaN isInfinite isFinite \
        floatToIntBits doubleToLongBits rotateLeft rotateRight reverse reverseBytes highestOneBit \
        lowestOneBit", Throws::Never),
    (BOXES, "divideUnsigned remainderUnsigned", Throws::OnZero),
    (BOXES, "parseByte parseShort parseInt parseLong parseFloat parseDouble", Throws::OnSyntax),
    (MATH, "signum round copySign ulp nextUp nextDown toRadians toDegrees", Throws::Never),
    (MATH, "floorDiv floorMod ceilDiv ceilMod", Throws::OnZero),
];

/// These only pass their operands on, so a call that they make is as good as their caller's.
const WRAPPERS: &str = "java/util/Objects java/util/Optional java/util/Arrays java/util/Comparator \
    java/lang/StringBuilder java/lang/StringBuffer java/lang/AbstractStringBuilder \
    java/util/regex/Pattern";

pub fn look_up(class: &Class, method: &Method) -> Option<Throws> {
    method.flags.is_public().then_some(())?;
    let parameters = method.descriptor.split_inclusive(')').next()?;
    let overload = format!("{}{parameters}", method.name);
    let row = METHODS.iter().find(|(classes, methods, _)| {
        is_listed(classes, &class.name)
            && (is_listed(methods, &method.name) || is_listed(methods, &overload))
    });
    // Other overloads of the parsers take a part of a `CharSequence`.
    let row = row.filter(|it| it.2 != Throws::OnSyntax || method.arguments.len() <= 2);
    row.map(|it| it.2)
}

/// Whether the running call is one that the program's own text shows, or a comparison. Inside the
/// library's other loops, each kept call would only be one more fork.
pub fn is_in_sight(vm: &Vm) -> bool {
    let callers = vm.stack().skip(1).map(|it| it.0);
    let mut callers = callers.take_while(|it| vm.is_jdk(it.class));
    let running = vm.running();
    let compares = is_listed("equals compareTo", &running.name);
    compares
        || callers.all(|method| {
            let class = &vm.program.class(method.class).name;
            is_listed(WRAPPERS, class)
                || unboxed(class).is_some()
                || (class == STRING && is_listed("valueOf subSequence", &method.name))
        })
}
