//! What is known of the JDK's methods without reading their code.

use crate::{
    Class, ClassId, Method, MethodId, Origin, Program, Shape, Type, is_listed, starts_with_any,
};
use Contact::{Asks, Clear, LoadsByName, Reads, Unknown};

/// What a method may do outside its JVM.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contact {
    Clear,
    /// It asks about a file or the host, and has an answer either way.
    Asks,
    /// It reads what may not be there.
    Reads,
    /// It initialises or instantiates a class that is named at run time.
    LoadsByName,
    /// Anything, as far as is known.
    Unknown,
}

/// The methods of `System` that reach beyond a test.
pub const SYSTEM_CONTACTS: &str = "exit load loadLibrary console inheritedChannel setIn setOut \
    setErr setProperty setProperties clearProperty setSecurityManager";

/// A class, or a prefix that ends in `*`, then its methods, or none for all. The first row that
/// fits holds, and what no row names is unknown.
#[rustfmt::skip]
const CONTACTS: &[(&str, &str, Contact)] = &[
    ("java/lang/Process*", "", Unknown),
    ("java/lang/Runtime", "exec exit halt load loadLibrary addShutdownHook", Unknown),
    ("java/lang/System", SYSTEM_CONTACTS, Unknown),
    ("java/lang/Class", "forName newInstance", LoadsByName),
    ("java/lang/ClassLoader", "defineClass", Unknown),
    ("java/lang/reflect/Constructor", "newInstance", LoadsByName),
    ("java/lang/reflect/Method", "invoke", Unknown),
    ("java/lang/reflect/InvocationHandler", "invokeDefault", Unknown),
    ("java/lang/invoke/MethodHandle", "invoke invokeExact invokeWithArguments", Unknown),
    ("java/lang/invoke/MethodHandleProxies", "", Unknown),
    ("java/lang/invoke/LambdaMetafactory", "", Unknown),
    ("java/lang/foreign/*", "", Unknown),
    ("java/lang/management/*", "", Unknown),
    ("java/lang/*", "", Clear),
    ("java/util/ServiceLoader", "", LoadsByName),
    ("java/util/logging/FileHandler", "", Unknown),
    ("java/util/logging/SocketHandler", "", Unknown),
    ("java/util/logging/LogManager", "getLogManager getLogger getLoggerNames getProperty", Clear),
    ("java/util/logging/LogManager", "", Unknown),
    ("java/util/prefs/*", "", Unknown),
    ("java/util/spi/ToolProvider", "", Unknown),
    ("java/util/zip/ZipFile", "<init>", Unknown),
    ("java/util/jar/JarFile", "<init>", Unknown),
    ("java/util/*", "", Clear),
    ("java/io/File", "<init> getName getParent getParentFile getPath getAbsolutePath getAbsoluteFile \
        isAbsolute toPath toString equals hashCode compareTo", Clear),
    ("java/io/File", "exists isFile isDirectory isHidden canRead canWrite canExecute length \
        lastModified list listFiles listRoots getCanonicalPath getCanonicalFile toURI", Asks),
    ("java/io/File", "", Unknown),
    ("java/io/FileInputStream", "<init>", Reads),
    ("java/io/FileReader", "<init>", Reads),
    ("java/io/FileOutputStream", "<init>", Unknown),
    ("java/io/FileWriter", "<init>", Unknown),
    ("java/io/RandomAccessFile", "<init>", Unknown),
    ("java/io/ObjectInput*", "readObject readUnshared", Unknown),
    ("java/io/*", "", Clear),
    ("java/nio/file/Path", "register toRealPath", Unknown),
    ("java/nio/file/Path*", "", Clear),
    ("java/nio/file/FileSystems", "getDefault", Clear),
    ("java/nio/file/FileSystem", "getPath getSeparator getPathMatcher", Clear),
    ("java/nio/file/Files", "exists notExists isDirectory isRegularFile isReadable isWritable \
        isExecutable isSymbolicLink", Asks),
    ("java/nio/file/Files", "size readAllBytes readAllLines readString lines newBufferedReader list walk \
        walkFileTree find newDirectoryStream readAttributes getLastModifiedTime isSameFile isHidden", Reads),
    ("java/nio/file/DirectoryStream", "", Clear),
    ("java/nio/file/attribute/BasicFileAttributes", "", Clear),
    ("java/nio/file/attribute/FileTime", "", Clear),
    ("java/nio/file/*", "", Unknown),
    ("java/nio/channels/*", "", Unknown),
    ("java/nio/*", "", Clear),
    ("java/math/*", "", Clear),
    ("java/text/*", "", Clear),
    ("java/time/*", "", Clear),
    ("java/security/Security", "setProperty addProvider insertProviderAt removeProvider", Unknown),
    ("java/security/Provider", "put putAll remove clear load", Unknown),
    ("java/security/KeyStore*", "", Unknown),
    ("java/security/cert/*", "", Unknown),
    ("java/security/*", "", Clear),
    ("javax/crypto/*", "", Clear),
    ("java/sql/DriverManager", "", Unknown),
    ("java/sql/*", "", Clear),
    ("javax/sql/rowset/*", "", Unknown),
    ("javax/sql/*", "", Clear),
    ("java/net/URI", "", Clear),
    ("java/net/IDN", "", Clear),
    ("java/net/InetAddress", "getAddress getHostAddress getByAddress getLoopbackAddress \
        isLoopbackAddress isAnyLocalAddress isLinkLocalAddress isSiteLocalAddress equals hashCode \
        toString", Clear),
    ("java/net/InetAddress", "getLocalHost", Asks),
    ("java/net/InetSocketAddress", "getAddress getPort getHostString isUnresolved createUnresolved \
        equals hashCode toString", Clear),
    ("java/net/URLEncoder", "", Clear),
    ("java/net/URLDecoder", "", Clear),
    ("java/net/URL", "<init> getProtocol getHost getPort getDefaultPort getPath getFile getQuery \
        getRef getAuthority getUserInfo toString toExternalForm toURI", Clear),
    ("java/awt/geom/*", "", Clear),
    ("java/awt/Color", "", Clear),
    ("java/awt/Dimension", "", Clear),
    ("java/awt/Point", "", Clear),
    ("java/awt/Rectangle", "", Clear),
    ("java/beans/PropertyChange*", "", Clear),
    ("java/beans/Introspector", "decapitalize", Clear),
    ("org/w3c/dom/*", "", Clear),
    ("org/xml/sax/Attributes", "", Clear),
    ("org/xml/sax/Locator", "", Clear),
    ("javax/xml/transform/SourceLocator", "", Clear),
    ("javax/xml/namespace/QName", "", Clear),
];

/// In the form of [`CONTACTS`]. What no row names is taken to tell of the JVM.
#[rustfmt::skip]
const JVM_STATE: &[(&str, &str, bool)] = &[
    ("java/lang/System", "getSecurityManager", true),
    ("java/lang/Class", "forName getClassLoader getModule getPackage getProtectionDomain getSigners", true),
    ("java/lang/ThreadLocal", "", false),
    ("java/lang/Thread*", "", true),
    ("java/lang/ClassLoader", "", true),
    ("java/lang/Module*", "", true),
    ("java/lang/Package", "", true),
    ("java/lang/Runtime", "", true),
    ("java/lang/StackWalker", "", true),
    ("java/lang/*", "", false),
    ("java/io/PrintStream", "checkError", true),
    ("java/io/*", "", false),
    ("java/util/ServiceLoader", "", true),
    ("java/util/concurrent/ForkJoin*", "", true),
    ("java/util/*", "", false),
    ("java/math/*", "", false),
    ("java/net/URI", "", false),
    ("java/nio/*", "", false),
    ("java/text/*", "", false),
    ("java/time/*", "", false),
];

/// Making one of these leaves the JVM, so a path can hold only mocks of them.
pub const ONLY_MOCKED: &str =
    "java/net/Socket java/net/ServerSocket java/net/DatagramSocket java/lang/Process";

/// These open a file if their first argument names one.
const OPENERS: [(&str, Contact); 4] = [
    ("java/io/PrintStream", Unknown),
    ("java/io/PrintWriter", Unknown),
    ("java/util/Formatter", Unknown),
    ("java/util/Scanner", Reads),
];

/// Whether a class is the JDK's, or was made up for it.
#[inline]
pub fn is_jdk(program: &Program, class: ClassId) -> bool {
    let class = program.class(class);
    match (class.origin, class.shape) {
        (_, Shape::Array(element)) => is_jdk(program, element),
        (Origin::Jdk, _) | (_, Shape::Primitive(_)) => true,
        (Origin::ClassPath(_) | Origin::Test, _) => false,
        (Origin::Synthetic, _) => {
            starts_with_any("java/ jdk/ sun/", &class.name) || is_jdk_lambda(program, class)
        }
    }
}

/// Libraries share some of the JDK's other prefixes, such as `javax`.
fn is_jdk_lambda(program: &Program, class: &Class) -> bool {
    let host = class.name.split_once("$$Lambda$").map(|it| it.0);
    let host = host.filter(|it| starts_with_any("javax/ com/sun/ org/w3c/ org/xml/", it));
    host.is_some_and(|it| program.load(it).is_ok_and(|it| is_jdk(program, it)))
}

pub fn contact(program: &Program, method: &Method) -> Contact {
    listed_contact(program, method).unwrap_or(Unknown)
}

/// `None` if nothing is known of the method, for better or worse.
pub fn listed_contact(program: &Program, method: &Method) -> Option<Contact> {
    // An internal class does what the method of the API says that it implements.
    let declares = |it: &&Class| {
        it.name.starts_with("java")
            && (program.declared_method(it.id, &method.name, &method.descriptor)).is_some()
    };
    let owners = program.supertypes(method.class);
    let owner = owners.filter(|_| method.takes_receiver()).find(declares);
    let class = owner.unwrap_or(program.class(method.class)).name.as_str();
    if program.extends(method.class, "java/lang/Throwable") {
        return Some(Clear);
    }
    let takes = |ty: &str| method.descriptor[1..].starts_with(ty);
    if let Some(&(_, contact)) = OPENERS.iter().find(|it| it.0 == class)
        && method.is_constructor()
        && (takes("Ljava/io/File;")
            || takes("Ljava/nio/file/Path;")
            || (takes("Ljava/lang/String;") && contact == Unknown))
    {
        return Some(contact);
    }
    look_up(CONTACTS, class, &method.name)
}

/// Whether a method of the JDK asks about a file, or opens or changes one.
pub fn opens_files(program: &Program, method: &Method) -> bool {
    const CLASSES: &str = "java/io/File java/io/RandomAccessFile java/io/Print java/nio/file/ \
        java/nio/channels/FileChannel sun/nio/fs/";
    starts_with_any(CLASSES, &program.class(method.class).name) && contact(program, method) != Clear
}

/// Whether a method asks about a file or the host itself, and so knows what it can then read.
pub fn asks(program: &Program, method: MethodId) -> bool {
    let mut callees = program.callees(method).map(|it| program.method(it));
    callees.any(|it| is_jdk(program, it.class) && contact(program, it) == Asks)
}

/// Whether a method of the JDK may answer with the state of the JVM that runs it, such as its
/// threads and loaders. What the SJVM's natives mark, such as properties, is left to them.
pub fn tells_of_jvm(program: &Program, method: &Method) -> bool {
    is_jdk(program, method.class)
        && !program.extends(method.class, "java/lang/Throwable")
        && look_up(JVM_STATE, &program.class(method.class).name, &method.name).unwrap_or(true)
}

fn look_up<T: Copy>(table: &[(&str, &str, T)], class: &str, name: &str) -> Option<T> {
    let row = table.iter().find(|(pattern, methods, _)| {
        let prefix = pattern.strip_suffix('*');
        prefix.map_or(class == *pattern, |it| class.starts_with(it))
            && (methods.is_empty() || is_listed(methods, name))
    });
    row.map(|it| it.2)
}

/// Whether a method is one of those that throw to reject a value.
pub fn validates(program: &Program, method: &Method) -> bool {
    const VERBS: &str = "parse decode require check orElseThrow forName fromString create compile \
        substring charAt getInstance";
    let reads_text = method.descriptor.starts_with("(Ljava/lang/String;")
        && !program.extends(method.class, "java/lang/CharSequence")
        && !program.extends(method.class, "java/lang/Throwable")
        && (method.is_constructor() || ["of", "valueOf"].contains(&method.name.as_str()));
    let unwraps = method.name == "get" && program.extends(method.class, "java/util/Optional");
    reads_text
        || unwraps
        || starts_with_any(VERBS, &method.name)
        || !program.declared_exceptions(method.id).is_empty()
}

/// The JDK's types through which any of its methods that takes an object may call back.
pub const EVERYDAY_CALLBACKS: &str = "java/lang/Object java/lang/Comparable java/lang/CharSequence \
    java/lang/Iterable java/lang/Throwable java/util/Comparator java/util/Iterator \
    java/util/Collection java/util/List java/util/Set java/util/Map java/util/Map$Entry";

/// Whether a method may compare, hash or print the objects that it gets at.
pub fn looks_at_objects(method: &Method) -> bool {
    const HANDS_OUT: &str =
        "size isEmpty isPresent getKey getValue keySet values entrySet getMessage";
    !(method.descriptor.starts_with("()") && is_listed(HANDS_OUT, &method.name))
}

/// Whether a type's objects hold and call no code but the JDK's.
pub fn is_value(ty: &Type) -> bool {
    const VALUES: [&str; 14] = [
        "java/lang/String",
        "java/lang/AbstractStringBuilder",
        "java/lang/Class",
        "java/lang/Runtime",
        "java/math/",
        "java/time/Local",
        "java/time/Instant",
        "java/time/Duration",
        "java/time/Zone",
        "java/util/Locale",
        "java/util/regex/",
        // What a logger's set-up calls is no part of a test.
        "java/util/logging/Logger",
        "java/util/logging/Level",
        "java/lang/System$Logger",
    ];
    match ty {
        Type::Array(element) => is_value(element),
        Type::Class(class) => {
            VALUES.iter().any(|it| class.name.starts_with(it))
                || crate::unboxed(&class.name).is_some()
        }
        _ => true,
    }
}

/// The JDK's other types, or packages that end in a slash, through which a method may call back.
/// `None` if it is given nothing that could hold other code.
pub fn callbacks(program: &Program, method: &Method) -> Option<Vec<String>> {
    const ENUM: &str = "java/lang/Enum";
    /// Objects of these kinds keep what they were given earlier, and call it later.
    const DEFERRING: &str = "java/lang/Thread java/lang/Runnable java/util/TimerTask \
        java/util/Spliterator java/util/function/ java/util/stream/ java/util/concurrent/";
    /// The JDK's own objects of these kinds keep no other object.
    const SELF_CONTAINED: &str = "java/util/concurrent/locks/Lock java/util/concurrent/locks/Reentrant \
        java/util/concurrent/locks/ReadWriteLock java/util/concurrent/locks/Condition \
        java/util/concurrent/CountDownLatch java/util/concurrent/Semaphore java/util/concurrent/TimeUnit";
    let owner = Type::class(&program.class(method.class).name);
    let is_closed = match method.name.as_str() {
        "equals" => is_value(&owner) && method.takes_receiver() || owner.is_class(ENUM),
        "name" | "ordinal" => owner.is_class(ENUM),
        name => name == "getClass",
    };
    if is_closed {
        return None;
    }
    let receiver = method.takes_receiver().then_some(owner);
    let mut types = None;
    for mut ty in method.erased().parameters.into_iter().chain(receiver) {
        while let Type::Array(element) = ty {
            ty = *element;
        }
        let Some(name) =
            (ty.class_name()).filter(|it| !is_value(&ty) && !starts_with_any(SELF_CONTAINED, it))
        else {
            continue;
        };
        let types: &mut Vec<String> = types.get_or_insert_default();
        let extends = |ty| program.load(name).is_ok_and(|it| program.extends(it, ty));
        let is_plain = extends("java/util/Collection")
            || extends("java/util/Map")
            || name == "java/lang/ThreadLocal"
            || starts_with_any("java/util/concurrent/atomic/ java/util/function/", name);
        if name.starts_with("java/io/") {
            types.push("java/io/".into());
        } else if starts_with_any(DEFERRING, name) && !is_plain {
            types.extend(DEFERRING.split_ascii_whitespace().map(String::from));
        } else if !is_listed(EVERYDAY_CALLBACKS, name) {
            types.push(name.into());
        }
    }
    types
}
