//! `System` and `Runtime`: the clock, properties and the ways out of the process.

use program::analysis::sides::library::SYSTEM_CONTACTS;
use program::{is_listed, starts_with_any};

use crate::jdk::files::text::separator;
use crate::jdk::java_io::{JAVA_HOME, USER_HOME, silent_stream, working_folder};
use crate::jdk::once::once;
use crate::jdk::{Table, nothing, outside_world, threads};
use crate::machine::clock::start_millis;
use crate::threads::interleaving::{Place, Touch};
use crate::{Run, Stop, Value, Vm};

const SYSTEM: &str = "java/lang/System";

/// These read the clock for expiry or as a default that callers overwrite. Where it shows all the
/// same, the worlds disagree.
const HARMLESS_CLOCK_READERS: &str = "java/util/Formatter java/util/ImmutableCollections \
    java/util/ResourceBundle java/util/Currency java/util/logging/ \
    java/util/zip/ZipOutputStream java/text/SimpleDateFormat sun/util/calendar/ZoneInfo";

pub fn register(table: &mut Table) {
    table.recipes.insert("properties", make_properties);
    (table.class(SYSTEM))
        .add("<clinit>", |vm, _| {
            vm.invoke(SYSTEM, "setJavaLangAccess()V", &[])?;
            for stream in ["out", "err"] {
                let silent = silent_stream(vm)?;
                vm.set_static(SYSTEM, stream, silent)?;
            }
            let input = vm.object_with("java/io/FileInputStream", &[])?;
            vm.set_static(SYSTEM, "in", input)?;
            Ok(Value::VOID)
        })
        .add("currentTimeMillis", |vm, _| match is_timing_a_wait(vm) {
            true => Ok(vm.virtual_millis().into()),
            false => Ok(clock(vm, |millis| millis)),
        })
        .add("nanoTime", |vm, _| match is_timing_a_wait(vm) {
            true => Ok(Value::concrete(vm.virtual_time())),
            false => Ok(clock(vm, |millis| millis * 1_000_003)),
        })
        .add("lineSeparator", |vm, _| {
            Ok(vm.literal(line_separator(vm))?.into())
        })
        .add("getProperty", get_property)
        .add("getProperties", |vm, _| {
            Ok(once(vm, "properties", "")?.unstable_if(!is_asked_by_jdk(vm)))
        })
        .add(
            "getenv(Ljava/lang/String;)Ljava/lang/String;",
            |vm, args| vm.non_null(args[0]).map(|_| Value::NULL.unstable()),
        )
        .add("getenv()Ljava/util/Map;", |vm, _| {
            (vm.get_static("java/util/Collections", "EMPTY_MAP")).map(Value::unstable)
        })
        .add("gc runFinalization getSecurityManager", nothing)
        .add(SYSTEM_CONTACTS, outside_world)
        .add("loadLibrary", load_library);
    (table.class("java/lang/Runtime"))
        .add("availableProcessors", |vm, _| {
            // The JDK and libraries only size tables and pools by it. With two, futures use no pool.
            let processors = [4, 2, 8, 3][vm.settings.world as usize % 4];
            if is_asked_by_jdk(vm) {
                return Ok(processors.into());
            }
            vm.consult_surroundings();
            Ok(Value::from(processors).unstable_if(is_asked_by_own_code(vm)))
        })
        .add("freeMemory totalMemory maxMemory", |_, _| {
            Ok(Value::from(1_i64 << 30).unstable())
        })
        .add("gc runFinalization", nothing)
        .add("exit halt exec load loadLibrary", outside_world)
        .add("removeShutdownHook", threads);
    (table.class("java/lang/ProcessBuilder")).add("start startPipeline environment", outside_world);
    (table.class("java/lang/ProcessHandle")).add("current of allProcesses", outside_world);
    (table.class("jdk/internal/misc/VM")).add("getNanoTimeAdjustment", |vm, args| {
        let offset = args[0].as_long().wrapping_mul(1000);
        let nanos = |millis: i64| millis.wrapping_sub(offset).wrapping_mul(1_000_000);
        Ok(clock(vm, nanos))
    });
    (table.class("java/nio/charset/Charset")).add("defaultCharset", |vm, _| {
        let name = vm.literal(default_charset(vm))?.into();
        let for_name = "forName(Ljava/lang/String;)Ljava/nio/charset/Charset;";
        vm.invoke("java/nio/charset/Charset", for_name, &[name])
    });
}

/// AWT's value types load its library, and never use it. Any native of it still ends the path.
fn load_library(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let is_awt = vm.caller().is_some_and(|caller| {
        let name = &vm.program.class(caller.class).name;
        vm.is_jdk(caller.class) && starts_with_any("java/awt/ sun/awt/ sun/java2d/", name)
    });
    match is_awt {
        true => Ok(Value::VOID),
        false => outside_world(vm, args),
    }
}

impl Vm<'_> {
    /// The time of day by a clock that only waits advance.
    pub(crate) fn virtual_millis(&self) -> i64 {
        start_millis(self.settings.world) + (self.virtual_time() / 1_000_000) as i64
    }
}

/// Whether the JDK reads the clock for a deadline, and does not tell the program what is left of it.
fn is_timing_a_wait(vm: &Vm) -> bool {
    let callers = vm.stack().skip(1).map(|it| it.0);
    let mut in_jdk = callers.take_while(|it| vm.is_jdk(it.class)).peekable();
    let class = in_jdk
        .peek()
        .map_or("", |it| &vm.program.class(it.class).name);
    starts_with_any(
        "java/util/concurrent/ java/util/Timer java/lang/Thread",
        class,
    ) && !class.ends_with("Random")
        && !(in_jdk.last()).is_some_and(|it| is_listed("getDelay awaitNanos awaitUntil", &it.name))
}

fn clock(vm: &mut Vm, from_millis: impl FnOnce(i64) -> i64) -> Value {
    // In a given schedule, it must not tell how often other threads have looked at it.
    vm.touch(Place::Clock, Touch::Read);
    let drift = if vm.is_interleaving() {
        0
    } else {
        vm.draw() as u32
    };
    let now = vm.virtual_millis() + i64::from(drift);
    let is_harmless = (vm.stack().map(|(method, _)| method.class))
        .take_while(|&class| vm.is_jdk(class))
        .any(|class| starts_with_any(HARMLESS_CLOCK_READERS, &vm.program.class(class).name));
    vm.consult_surroundings();
    Value::from(from_millis(now)).unstable_if(!is_harmless)
}

/// Whether the JDK asks for its own sake, and not to pass the answer on.
fn is_asked_by_jdk(vm: &Vm) -> bool {
    let passes_on = "getProperty getInteger getLong getBoolean invoke invokeWithArguments";
    let mut callers = vm.stack().skip(1).map(|(method, _)| method);
    (callers.find(|method| !(vm.is_jdk(method.class) && is_listed(passes_on, &method.name))))
        .is_some_and(|method| vm.is_jdk(method.class))
}

fn line_separator(vm: &Vm) -> &'static str {
    ["\n", "\r\n"][vm.settings.world as usize % 2]
}

fn default_charset(vm: &Vm) -> &'static str {
    ["UTF-8", "ISO-8859-1", "US-ASCII", "UTF-8"][vm.settings.world as usize % 4]
}

/// The worlds try each value that it has anywhere.
const LINE_SEPARATOR: &str = "line.separator";

/// The properties that replays vary.
const VARIED: [&str; 3] = [LINE_SEPARATOR, "file.encoding", "user.timezone"];

/// How the names of the properties start that a JVM, Maven, Gradle or an IDE gives every test.
const SET_BY_TOOLS: &str = "java. jdk. os. user. sun. file. path. native. std awt. basedir \
    localRepository maven. surefire. failsafe. env. org.gradle. idea. junit. jacoco";

fn properties(vm: &Vm) -> Vec<(&'static str, String)> {
    let jdk = vm.program.jdk();
    let (major, class_version) = (jdk.major().to_string(), format!("{}.0", jdk.major() + 44));
    let properties = [
        (LINE_SEPARATOR, line_separator(vm)),
        ("file.encoding", default_charset(vm)),
        ("file.separator", "/"),
        ("path.separator", ":"),
        ("native.encoding", "UTF-8"),
        ("sun.jnu.encoding", "UTF-8"),
        ("stdin.encoding", "UTF-8"),
        ("stdout.encoding", "UTF-8"),
        ("stderr.encoding", "UTF-8"),
        ("sun.arch.data.model", "64"),
        ("java.version", jdk.version()),
        ("java.runtime.version", jdk.version()),
        ("java.specification.version", &major),
        ("java.vm.specification.version", &major),
        ("java.class.version", &class_version),
        ("java.vendor", "suitesmith"),
        ("java.vm.name", "SJVM"),
        ("java.home", JAVA_HOME),
        ("java.class.path", ""),
        ("java.io.tmpdir", "/tmp"),
        ("os.name", "Linux"),
        ("os.arch", "amd64"),
        ("os.version", "1.0"),
        ("user.name", "user"),
        ("user.home", USER_HOME),
        ("user.dir", working_folder(vm)),
        ("user.language", "en"),
        ("user.country", "US"),
        ("user.timezone", "UTC"),
    ];
    properties.map(|(key, value)| (key, value.into())).into()
}

fn get_property(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let key = vm.text(args[0])?;
    if key.is_empty() {
        return Err(Stop::Decline);
    }
    let value = match properties(vm).iter().find(|(name, _)| *name == key) {
        Some((_, value)) => vm.literal(value)?.into(),
        None => args.get(1).copied().unwrap_or(Value::NULL),
    };
    if is_asked_by_jdk(vm) {
        return Ok(value);
    }
    if let Some(separator) = separator(vm).filter(|_| key == "file.separator") {
        return Ok(vm.literal(separator)?.into());
    }
    vm.consult_surroundings();
    // Anyone may set a project's own properties. A library's switches count as unset.
    let is_unstable = key != LINE_SEPARATOR && is_asked_by_own_code(vm)
        || vm.program.build_sets_property(&key)
        || !VARIED.contains(&key.as_str()) && starts_with_any(SET_BY_TOOLS, &key);
    Ok(value.unstable_if(is_unstable))
}

pub fn is_asked_by_own_code(vm: &Vm) -> bool {
    let mut callers = vm.stack().map(|(method, _)| vm.program.class(method.class));
    (callers.find(|it| it.is_on_class_path())).is_some_and(|it| vm.is_own(it.id))
}

fn make_properties(vm: &mut Vm, _: &str) -> Run<Value> {
    const PROPERTIES: &str = "java/util/Properties";
    let table = vm.invoke(PROPERTIES, "<init>()V", &[])?;
    for (key, value) in properties(vm) {
        let arguments = [table, vm.literal(key)?.into(), vm.literal(&value)?.into()];
        let put = "put(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;";
        vm.invoke(PROPERTIES, put, &arguments)?;
    }
    Ok(table)
}
