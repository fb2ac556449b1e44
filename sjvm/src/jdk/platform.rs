//! The JDK's answers that differ between platforms, and between its own releases.

use program::{Class, Field, OBJECT, Program, starts_with_any};

use super::Table;
use super::files::is_inside;
use super::files::text::{compare_alike, leaves_folder, serves_folder};
use super::java_io::JAVA_HOME;
use super::java_lang::class::this;
use crate::{Run, Value, Vm};

const FILE: &str = "java/io/File";
const LOCALE: &str = "java/util/Locale";

/// All that these methods give is unstable.
#[rustfmt::skip]
const VARYING: [(&str, &str); 21] = [
    ("java/lang/Runtime", "version"),
    ("java/lang/Package", "getPackages"),
    ("java/net/InetSocketAddress", "toString"),
    ("java/lang/Thread", "activeCount enumerate getAllStackTraces toString"),
    ("java/lang/ThreadGroup", "activeCount enumerate"),
    ("java/nio/charset/Charset", "availableCharsets"),
    ("sun/nio/fs/UnixFileSystem", "getSeparator getRootDirectories"),
    ("sun/nio/fs/UnixPath", "toUri"),
    (LOCALE, "getAvailableLocales availableLocales getISOCountries getISOLanguages getDisplayName \
        getDisplayCountry getDisplayLanguage getDisplayScript getDisplayVariant"),
    ("java/util/Currency", "getAvailableCurrencies availableCurrencies getDisplayName \
        getInstance(Ljava/util/Locale;)Ljava/util/Currency;"),
    ("java/util/TimeZone", "getAvailableIDs availableIDs \
        getDisplayName(ZILjava/util/Locale;)Ljava/lang/String;"),
    ("java/time/ZoneId", "getAvailableZoneIds getDisplayName"),
    ("java/time/format/DateTimeFormatterBuilder", "getLocalizedDateTimePattern"),
    ("java/time/format/DateTimeFormatterBuilder$LocalizedPrinterParser", "formatter"),
    ("java/time/format/DateTimeFormatterBuilder$ZoneTextPrinterParser", "getDisplayName getTree"),
    ("java/time/format/DateTimeFormatterBuilder$DayPeriodPrinterParser", "format parse"),
    ("java/text/DateFormat", "get getAvailableLocales"),
    ("java/text/SimpleDateFormat", "<init>()V"),
    ("java/text/DateFormatSymbols", "getAvailableLocales getZoneStrings getZoneStringsWrapper"),
    ("java/text/NumberFormat", "getAvailableLocales getCompactNumberInstance"),
    ("java/util/Calendar java/time/format/DecimalStyle java/text/DecimalFormatSymbols \
        java/text/Collator java/text/BreakIterator", "getAvailableLocales"),
];

/// These read the data of a locale that they are given. Only the basics of English are settled.
#[rustfmt::skip]
const LOCALISED: [(&str, &str); 10] = [
    ("java/util/Formatter", "getDecimalFormatSymbols"),
    ("java/util/Currency", "getSymbol"),
    ("java/util/Calendar", "setWeekCountData getDisplayName getDisplayNames"),
    ("java/text/DecimalFormatSymbols", "<init> getInstance"),
    ("java/text/DateFormatSymbols", "<init> getInstance getInstanceRef"),
    ("java/text/NumberFormat", "getInstance getNumberInstance getIntegerInstance getPercentInstance \
        getCurrencyInstance"),
    ("java/text/Collator", "getInstance"),
    ("java/time/format/DateTimeTextProvider", "findStore"),
    ("java/time/format/DecimalStyle", "of"),
    ("java/time/temporal/WeekFields", "of(Ljava/util/Locale;)Ljava/time/temporal/WeekFields;"),
];

pub fn register(table: &mut Table) {
    for (class, methods) in VARYING {
        table.class(class).notice(methods, varies);
    }
    for (class, methods) in LOCALISED {
        table.class(class).notice(methods, reads_locale_data);
    }
    (table.class("java/nio/ByteOrder")).notice("nativeOrder", varies_unless_internal);
    (table.class("java/lang/Thread")).notice(
        "isDaemon isVirtual getPriority getState getThreadGroup",
        varies_unless_internal,
    );
    (table.class("java/io/File sun/nio/fs/UnixPath"))
        .notice("compareTo", |vm, args| {
            let is_settled = is_called_by_jdk(vm) && serves_folder(vm) && compare_alike(vm, args);
            varies_if(vm, !is_settled)
        })
        .notice("hashCode", |vm, args| {
            match is_inside(vm, args[0]) {
                true => vm.consult_for_hash(),
                false => vm.decide_unstably(),
            }
            Ok(())
        });
    (table.class(FILE))
        .notice("isAbsolute getAbsolutePath getAbsoluteFile", |vm, _| {
            let is_known = serves_folder(vm);
            varies_if(vm, !is_known)
        })
        .notice("getPath", |vm, args| {
            shows_path(vm, args, &['/', '\\', ':'])
        })
        .notice("getParent getParentFile", |vm, args| {
            leaves_folder(vm, args[0]);
            shows_path(vm, args, &['/', '\\', ':'])
        })
        .notice("getName", |vm, args| {
            leaves_folder(vm, args[0]);
            shows_path(vm, args, &['\\', ':'])
        });
    (table.class("sun/nio/fs/UnixPath"))
        .notice("toString isAbsolute getRoot", |vm, args| {
            shows_path(vm, args, &['/', '\\', ':'])
        })
        .notice("toAbsolutePath", |vm, args| {
            let text = path_text(vm, args)?;
            let is_known = is_jdks_own(vm, &text) || serves_folder(vm);
            varies_if(vm, !is_known)
        });
    (table.class("java/lang/Class"))
        .notice(
            "getInterfaces()[Ljava/lang/Class; getGenericInterfaces getDeclaredFields \
             getDeclaredField getDeclaredMethods getDeclaredConstructors getConstructors \
             getDeclaredClasses getPermittedSubclasses isSealed getAnnotations \
             getDeclaredAnnotations getNestMembers",
            |vm, args| shows_structure(vm, args, 1),
        )
        .notice("getFields getMethods getClasses", |vm, args| {
            shows_structure(vm, args, usize::MAX)
        })
        .notice("forName0", looks_for_class);
    (table.class("java/lang/Double")).notice("toString(D)Ljava/lang/String;", prints_digits);
    (table.class("java/lang/Float")).notice("toString(F)Ljava/lang/String;", prints_digits);
    (table.class("java/lang/AbstractStringBuilder")).notice(
        "append(D)Ljava/lang/AbstractStringBuilder; append(F)Ljava/lang/AbstractStringBuilder;",
        prints_digits,
    );
}

/// Whether a static field holds a separator of the platform.
pub fn is_platform_constant(program: &Program, field: &Field) -> bool {
    field.flags.is_static()
        && field.name.contains("eparator")
        && program.class(field.class).name == FILE
}

/// Whether only some systems make objects of this type, as they do to list a folder.
pub fn is_platform_type(class: &Class) -> bool {
    class.name == "java/nio/file/SecureDirectoryStream"
}

pub fn varies(vm: &mut Vm, _: &[Value]) -> Run<()> {
    vm.decide_unstably();
    Ok(())
}

pub fn varies_if(vm: &mut Vm, condition: bool) -> Run<()> {
    if condition { varies(vm, &[]) } else { Ok(()) }
}

/// Whether the JDK called the running method. A test does so through Rust code.
pub fn is_called_by_jdk(vm: &Vm) -> bool {
    let caller = (vm.thread.pcs().nth(1)).and_then(|pc| vm.linked.method_at(pc));
    caller.is_some_and(|it| vm.is_jdk(it.class))
}

pub fn varies_unless_internal(vm: &mut Vm, _: &[Value]) -> Run<()> {
    varies_if(vm, !is_called_by_jdk(vm))
}

/// The text of a string or an array of bytes under the witness, with nothing pinned.
pub fn peek(vm: &mut Vm, text: Value) -> Run<String> {
    let units = match text.as_object() {
        Some(string) if vm.is_string(string) => vm.string_chars(string)?,
        Some(bytes) => vm.heap.contents(bytes).to_vec(),
        None => Vec::new(),
    };
    let units: Vec<u16> = units.iter().map(|it| it.bits as u16).collect();
    Ok(String::from_utf16_lossy(&units))
}

fn path_text(vm: &mut Vm, args: &[Value]) -> Run<String> {
    let path = vm.non_null(args[0])?;
    peek(vm, vm.field(path, "path")?)
}

/// Whether the XML parsers look for their settings, which count as unset wherever they lie.
fn is_jdks_own(vm: &Vm, path: &str) -> bool {
    let mut askers = vm.stack().map(|it| &vm.program.class(it.0.class).name);
    let asker = askers.find(|it| !starts_with_any("sun/nio/fs/ java/io/File", it));
    path.starts_with(JAVA_HOME) && asker.is_some_and(|it| it.starts_with("jdk/xml/internal/"))
}

fn shows_path(vm: &mut Vm, args: &[Value], separators: &[char]) -> Run<()> {
    let text = path_text(vm, args)?;
    // In the test's folder the worlds vary the separator.
    let separators = &separators[usize::from(separators[0] == '/' && serves_folder(vm))..];
    varies_if(vm, text.contains(separators) && !is_jdks_own(vm, &text))
}

fn reads_locale_data(vm: &mut Vm, args: &[Value]) -> Run<()> {
    let (locale, kinds) = (vm.program.load(LOCALE)?, &vm.running().arguments);
    for (value, kind) in args.iter().zip(kinds) {
        if let Some(object) = value.as_object()
            && *kind == program::Kind::Reference
            && vm.is_instance(object, locale)
            && let Some(base) = vm.field(object, "baseLocale")?.as_object()
        {
            let language = peek(vm, vm.field(base, "language")?)?;
            let region = peek(vm, vm.field(base, "region")?)?;
            let tag = (language.as_str(), region.as_str());
            // The data of the root locale changed with the move to CLDR, but not its digits.
            let is_root = tag == ("", "") && vm.running().name != "findStore";
            varies_if(vm, !is_root && !matches!(tag, ("en", "" | "US")))?;
        }
    }
    Ok(())
}

/// Releases add members and interfaces to the JDK's classes. `depth` counts the supertypes shown.
fn shows_structure(vm: &mut Vm, args: &[Value], depth: usize) -> Run<()> {
    // A mapper looks for annotations or binds type variables, which no release's further members change.
    if is_called_by_jdk(vm) || vm.is_deep_in_library() {
        return Ok(());
    }
    let (class, shows_methods) = (this(vm, args)?, vm.running().name == "getDeclaredMethods");
    // So many libraries rest on this field that every release keeps it.
    if class.name == "sun/misc/Unsafe" && args.len() == 2 && peek(vm, args[1])? == "theUnsafe" {
        return Ok(());
    }
    let mut shown = vm.program.supertypes(class.id).take(depth);
    let is_open =
        shown.any(|it| it.origin == program::Origin::Jdk && (it.name != OBJECT || shows_methods));
    varies_if(vm, is_open)
}

/// Code tells releases apart by the classes that they have.
fn looks_for_class(vm: &mut Vm, args: &[Value]) -> Run<()> {
    const OLDEST_RELEASE: u16 = 8;
    super::java_lang::loader::require_delegation(vm, args)?;
    let name = peek(vm, args[0])?.replace('.', "/");
    let is_jdk_name = starts_with_any("java/ jdk/ sun/ com/sun/", &name);
    let is_everywhere = || {
        vm.program.load(&name).is_ok_and(|class| {
            let class = vm.program.class(class);
            class.is_on_class_path() || vm.program.has_class_in(OLDEST_RELEASE, class)
        })
    };
    let asker = vm.stack().find(|it| !it.0.name.starts_with("forName"));
    let is_internal = asker.is_some_and(|it| vm.is_jdk(it.0.class));
    varies_if(vm, is_jdk_name && !is_internal && !is_everywhere())
}

/// Before JDK 19, some numbers were printed with more digits than they need: large ones, tiny ones,
/// and long powers of two. And the last digit of a long `double` may come from `Math`.
fn prints_digits(vm: &mut Vm, args: &[Value]) -> Run<()> {
    let bits = args[args.len() - 1].bits;
    let digits = |text: String| {
        let mantissa = text.bytes().take_while(|&it| it != b'e');
        mantissa.filter(u8::is_ascii_digit).count() as u32
    };
    let is_disputed = if vm.running().descriptor.starts_with("(F") {
        let number = f32::from_bits(bits as u32).abs();
        let is_power = number.to_bits().trailing_zeros() >= f32::MANTISSA_DIGITS - 1;
        ((1 << f32::MANTISSA_DIGITS) as f32..f32::MAX).contains(&number)
            || (number.is_subnormal() && number.to_bits() > 1)
            || (is_power && digits(format!("{number:e}")) > f32::DIGITS)
    } else {
        let number = f64::from_bits(bits).abs();
        ((1_u64 << f64::MANTISSA_DIGITS) as f64..f64::MAX).contains(&number)
            || (number.is_subnormal() && number.to_bits() > 1)
            || (number < f64::MAX && digits(format!("{number:e}")) >= f64::DIGITS)
    };
    varies_if(vm, is_disputed)
}
