//! The XML libraries are plain Java. Only their messages take a shorter way.

use program::starts_with_any;

use super::{Table, nothing};

use super::java_io::stream_of;
use super::once::{instantiate, once, warm};
use crate::{Run, Value, Vm};

pub fn register(table: &mut Table) {
    // It only prints to `System.err`.
    (table.class("com/sun/org/apache/xerces/internal/util/DefaultErrorHandler"))
        .add("<init>()V printError", nothing);
    // Every XPath has one, whose writer to `System.err` would ask for the default charset.
    (table.class("com/sun/org/apache/xml/internal/utils/DefaultErrorHandler")).add(
        "<init>(Z)V",
        |vm, args| {
            let sink = instantiate(vm, "java/io/StringWriter")?;
            let writer = vm.invoke("java/io/PrintWriter", "<init>(Ljava/io/Writer;)V", &[sink])?;
            let handler = vm.non_null(args[0])?;
            vm.set_field(handler, "m_pw", writer)?;
            vm.set_field(handler, "m_throwExceptionOnError", args[1])?;
            Ok(Value::VOID)
        },
    );
    table.recipes.insert("xmlBundle", make_bundle);
    // The JDK's search runs through its modules and loaders, on every path that reports an error.
    (table.class("java/util/ResourceBundle")).add("getBundle", |vm, args| {
        if is_called_by_xml(vm) {
            let name = vm.text(args[0])?.replace('.', "/");
            let exists = |kind| vm.program.jdk().read(&format!("{name}.{kind}")).is_some();
            if exists("class") || exists("properties") {
                return once(vm, "xmlBundle", &name);
            }
        }
        warm(vm, args)
    });
}

/// Whether one of the JDK's XML libraries called the running method.
pub fn is_called_by_xml(vm: &Vm) -> bool {
    const PACKAGES: &str = "jdk/xml/ com/sun/org/apache/ com/sun/xml/internal/";
    vm.caller().is_some_and(|it| {
        vm.is_jdk(it.class) && starts_with_any(PACKAGES, &vm.program.class(it.class).name)
    })
}

/// The bundle in English. The worlds reword the JDK's messages, so no test asserts one.
fn make_bundle(vm: &mut Vm, name: &str) -> Run<Value> {
    if vm.program.load(name).is_ok() {
        return instantiate(vm, name);
    }
    let bytes = vm.program.jdk().read(&format!("{name}.properties"));
    let stream = stream_of(vm, &bytes.unwrap_or_default())?;
    vm.invoke(
        "java/util/PropertyResourceBundle",
        "<init>(Ljava/io/InputStream;)V",
        &[stream],
    )
}
