//! What the names of the JDK's classes, fields and methods tell about state.

use program::{Class, Origin, Shape, is_listed, starts_with_any};

/// The methods that change the JDK's collections, atomics and thread locals.
pub const STORES: &str = "put putAll add addAll addFirst addLast offer offerFirst offerLast push \
    set lazySet getAndSet setProperty replace replaceAll merge compute computeIfPresent addElement \
    updateAndGet getAndUpdate accumulateAndGet getAndAccumulate sort";
pub const STORES_IF_ABSENT: &str = "putIfAbsent computeIfAbsent addIfAbsent compareAndSet";
pub const REMOVALS: &str = "clear remove removeAll removeIf retainAll removeFirst removeLast poll \
    pollFirst pollLast pop";
/// These hand out an element itself.
pub const ELEMENTS: &str = "get getOrDefault computeIfAbsent putIfAbsent peek getFirst getLast";
pub const INCREMENTS: &str = "incrementAndGet getAndIncrement addAndGet getAndAdd increment";
pub const DECREMENTS: &str = "decrementAndGet getAndDecrement decrement";
/// How the names of the JDK's methods that change the whole JVM begin.
pub const JDK_SETTERS: &str = "set add insert register remove deregister";
/// What a pool lends out. Its content is of no account.
pub const BUFFERS: &str =
    "Ljava/lang/StringBuilder; Ljava/lang/StringBuffer; Ljava/nio/ByteBuffer; [B [C";
/// The JDK fills or counts these when a collection is only read, or is changed and changed back.
pub const BOOKKEEPING: &str = "modCount keySet values entrySet navigableKeySet descendingMap \
    keySetView valuesView entrySetView threshold";
/// The collections that `clear` and `addAll` or `putAll` bring back to what they held.
const REFILLABLE: &str = "ArrayList LinkedList ArrayDeque Vector Stack HashSet LinkedHashSet \
    TreeSet HashMap LinkedHashMap TreeMap Hashtable EnumMap ConcurrentHashMap CopyOnWriteArrayList \
    CopyOnWriteArraySet ConcurrentLinkedQueue ConcurrentLinkedDeque ConcurrentHashMap$KeySetView";
/// What in `java.util` is no container, and what outside it can change all the same.
const VALUES: &str = "Locale logging/ regex/Pattern ResourceBundle Currency concurrent/TimeUnit";
const MUTABLE: &str =
    "java/text/ java/io/ByteArray java/io/String java/nio/Heap java/security/MessageDigest";

pub fn is_refillable(class: &Class) -> bool {
    let simple = class.name.rsplit('/').next();
    class.name.starts_with("java/util/") && simple.is_some_and(|it| is_listed(REFILLABLE, it))
}

pub fn is_container(Class { name, shape, .. }: &Class) -> bool {
    match name.strip_prefix("java/util/") {
        Some(name) => !starts_with_any(VALUES, name),
        None => matches!(shape, Shape::Array(_)) || name.starts_with("java/lang/StringBu"),
    }
}

/// Strings, classes and the JDK's other values change only as caches do.
pub fn may_hold_state(class: &Class) -> bool {
    class.origin != Origin::Jdk || is_container(class) || starts_with_any(MUTABLE, &class.name)
}
