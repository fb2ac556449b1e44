//! Which objects a method of the JDK may change. In doubt, it does.

use crate::{ClassId, Method, Program, Shape, Type, starts_with_any, unboxed};

/// The names of these classes, or their starts, are of objects that no call changes. A `;` is no
/// separator: it marks the end of a whole name.
const IMMUTABLE: &str = "java/lang/Object; java/lang/String; java/lang/CharSequence; \
    java/lang/Comparable; java/lang/Number; java/lang/Class java/lang/Enum; java/lang/Runtime \
    java/lang/Runnable; java/lang/Module java/lang/Package; java/lang/StackTraceElement; \
    java/lang/reflect/ java/math/ java/time/ java/io/File; java/nio/charset/Charset; \
    java/nio/file/ sun/nio/fs/ java/net/UR java/util/Locale java/util/UUID; \
    java/util/Currency; java/util/Optional java/util/Comparator; java/util/function/ \
    java/util/regex/Pattern; java/util/logging/ java/util/concurrent/Callable;";

/// How the names of the methods start that change nothing, and of those that do all the same.
const READERS: &str = "get is has contains size length equals deepEquals deepHash deepTo \
    compare index lastIndex stream iterator listIterator spliterator keySet values entrySet \
    forEach peek first last charAt sub to of valueOf copyOf copyValueOf format join parse sum \
    asList unmodifiable synchronized singleton empty require nonNull clone binarySearch min max \
    before after group intValue longValue doubleValue identityHashCode";
const WRITERS: &str = "getAnd getChars getThen compareAnd forEachRemaining sumThen submit";

/// These change only their first argument, and keep or copy the others.
const TAKERS: &str = "add put set offer push removeAll retainAll append insert write print";

/// Whether a call can change an object of one of the JDK's classes, or an array.
pub fn is_mutable(program: &Program, class: ClassId) -> bool {
    let class = program.class(class);
    let name = format!("{};", class.name);
    match class.shape {
        Shape::Array(_) => true,
        Shape::Primitive(_) => false,
        Shape::Instance => {
            (!starts_with_any(IMMUTABLE, &name) || name.contains("DirectoryStream"))
                && unboxed(&class.name).is_none()
                && !class.flags.is_enum()
                && !program.extends(class.id, "java/lang/Throwable")
        }
    }
}

/// The positions of the arguments whose contents a method may change. The receiver counts.
pub fn changed_arguments(program: &Program, method: &Method) -> Vec<usize> {
    let owner = program.class(method.class);
    let is_named = |starts| starts_with_any(starts, &method.name);
    let parameters = method.erased().parameters;
    if (owner.name.as_str(), method.name.as_str()) == ("java/lang/System", "arraycopy") {
        return vec![2];
    }
    let only_reads = if method.is_constructor() {
        // A stream is changed through the one that wraps it.
        !owner.name.starts_with("java/io/")
            && !["java/util/Formatter", "java/util/Scanner"].contains(&owner.name.as_str())
    } else {
        let fills_array = method.name == "toArray" && !parameters.is_empty();
        let moves_on =
            method.name.starts_with("get") && program.extends(owner.id, "java/nio/Buffer");
        is_named(READERS) && !is_named(WRITERS) && !fills_array && !moves_on
    };
    if only_reads {
        return Vec::new();
    }
    let receiver = (!method.flags.is_static()).then(|| Type::class(&owner.name));
    let types = receiver.into_iter().chain(parameters).enumerate();
    let is_kept = |position: usize| position > 0 && is_named(TAKERS) && method.name != "writeTo";
    let changes = |(position, ty): &(usize, Type)| {
        !(method.is_constructor() && *position == 0 || is_kept(*position))
            && program
                .load_type(ty)
                .is_ok_and(|it| is_mutable(program, it))
    };
    types.filter(changes).map(|it| it.0).collect()
}
