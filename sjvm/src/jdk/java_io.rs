//! `java.io`, `java.nio` and `java.net`: printing goes nowhere, and the doors are shut.
//! Only those into a test's own folder open.

use program::{Method, is_listed};

use super::files::{decline_inside, only_inside};
use super::{Table, nothing, outside_world};
use crate::{Ref, Run, Stop, Value, Vm};

pub const JAVA_HOME: &str = "/jdk";
pub const USER_HOME: &str = "/home/user";
const PRINT_STREAM: &str = "java/io/PrintStream";
pub const FILE: &str = "java/io/File";
/// The field of a `FileInputStream` that holds the stream in memory which stands in for it.
const STAND_IN: &str = "closeLock";

/// Making an object of these, or calling a static method, ends the path.
const OUTSIDE_CLASSES: &str = "\
    java/util/zip/ZipFile \
    java/net/Socket java/net/ServerSocket java/net/DatagramSocket java/net/NetworkInterface \
    java/net/http/HttpClient \
    java/nio/channels/AsynchronousFileChannel \
    java/nio/channels/spi/SelectorProvider java/nio/channels/spi/AsynchronousChannelProvider \
    java/lang/management/ManagementFactory java/util/prefs/Preferences java/sql/DriverManager";

/// The methods of `Files` that work in a test's folder, besides those that ask questions.
const IN_FOLDER: &str = "newOutputStream newByteChannel newDirectoryStream newBufferedWriter write \
    writeString createFile createDirectory createDirectories delete deleteIfExists copy move list \
    walk walkFileTree find readAttributes getLastModifiedTime isSameFile isHidden mismatch";

pub fn register(table: &mut Table) {
    (table.class(PRINT_STREAM))
        .add(
            "write(Ljava/lang/String;)V write([C)V write([BII)V write(I)V writeln newLine flush ensureOpen",
            |vm, args| if_silent(vm, args).map(|()| Value::VOID),
        )
        .add("charset", |vm, args| {
            if_silent(vm, args)?;
            vm.get_static("java/nio/charset/StandardCharsets", "UTF_8")
        })
        .add("close", |vm, args| if_silent(vm, args).and_then(|()| outside_world(vm, args)));
    (table.class("java/io/FileInputStream"))
        .add(
            "read available skip close readAllBytes readNBytes transferTo",
            forward,
        )
        .add("getFD getChannel", |vm, args| {
            stand_in_of(vm, args[0]).and_then(|_| outside_world(vm, args))
        });
    (table.class(FILE))
        .add("createNewFile delete mkdir mkdirs renameTo", only_inside)
        // The folder is gone by then.
        .add("deleteOnExit", |vm, args| match decline_inside(vm, args) {
            Ok(()) => outside_world(vm, args),
            Err(_) => super::files::locate(vm, args[0]).map(|_| Value::VOID),
        })
        .add(
            "setLastModified setReadOnly setWritable setReadable setExecutable getTotalSpace \
             getFreeSpace getUsableSpace",
            outside_world,
        );
    (table.class("java/io/FileOutputStream java/io/RandomAccessFile")).add("<init>", only_inside);
    (table.class("java/nio/channels/FileChannel")).add("open", only_inside);
    // Paths are only text until something asks the disk.
    (table.class("sun/nio/fs/UnixNativeDispatcher"))
        .add("<clinit>", nothing)
        .add("getcwd", |vm, _| {
            vm.byte_array(working_folder(vm).as_bytes())
        });
    table
        .class("java/nio/file/Files")
        .others(|method| match is_listed(IN_FOLDER, &method.name) {
            true => is_api(method).then_some(only_inside),
            false => is_api(method).then_some(outside_world),
        });
    (table.class(OUTSIDE_CLASSES))
        .add("<clinit>", nothing)
        .others(|method| (method.is_constructor() || is_api(method)).then_some(outside_world));
}

pub fn working_folder(vm: &Vm) -> &'static str {
    ["/project", "/home/user/work"][vm.settings.world as usize % 2]
}

fn is_api(method: &Method) -> bool {
    method.flags.is_public() && method.flags.is_static()
}

/// A stream like `System.out`, with nothing beneath it.
pub fn silent_stream(vm: &mut Vm) -> Run<Value> {
    vm.object_with(PRINT_STREAM, &[])
}

fn if_silent(vm: &mut Vm, args: &[Value]) -> Run<()> {
    // Every constructor sets this lock, and `close` leaves it alone.
    match vm.field_of(args[0], "closeLock")?.as_object() {
        Some(_) => Err(Stop::Decline),
        None => Ok(()),
    }
}

pub fn stream_of(vm: &mut Vm, bytes: &[u8]) -> Run<Value> {
    let bytes = vm.byte_array(bytes)?;
    vm.invoke("java/io/ByteArrayInputStream", "<init>([B)V", &[bytes])
}

/// If the JDK's initialisers or its XML parsers ask for one of its own files, the bytes of that.
/// Its optional settings count as unset.
pub fn jdk_file(vm: &mut Vm, file: Value) -> Run<Option<Option<Vec<u8>>>> {
    let is_internal = vm.caller().is_some_and(|caller| {
        let name = &vm.program.class(caller.class).name;
        let is_setting_up = vm.initialising > 0 || name.starts_with("jdk/xml/internal/");
        vm.is_jdk(caller.class) && !name.starts_with("java/io/") && is_setting_up
    });
    let file = vm.non_null(file)?;
    if !is_internal {
        return Ok(None);
    }
    let path = if vm.is_string(file) {
        file.into()
    } else {
        vm.field(file, "path")?
    };
    let path = vm.text(path)?;
    Ok((path.strip_prefix(JAVA_HOME)).map(|name| vm.program.jdk().data_file(name)))
}

/// Has a new `FileInputStream` read these bytes.
pub fn stand_in(vm: &mut Vm, stream: Value, bytes: &[u8]) -> Run<Value> {
    let (stream, stand_in) = (vm.non_null(stream)?, stream_of(vm, bytes)?);
    vm.set_field(stream, STAND_IN, stand_in)
        .map(|()| Value::VOID)
}

/// Declines for a stream on a file in the folder, whose constructor has put a plain lock there.
fn stand_in_of(vm: &mut Vm, stream: Value) -> Run<Ref> {
    let stream = vm.non_null(stream)?;
    let held = super::files::field_in(vm, "java/io/FileInputStream", stream, STAND_IN);
    match held.and_then(|it| it.as_object()) {
        Some(it) if vm.is_a(it, "java/io/InputStream") => Ok(it),
        Some(_) => Err(Stop::Decline),
        None => Err(crate::Reason::OutsideWorld.stop("java.lang.System.in")),
    }
}

fn forward(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let stand_in = stand_in_of(vm, args[0])?;
    let (class, method) = (vm.heap.class_of(stand_in), vm.running());
    let target = (vm.program).find_method(class, &method.name, &method.descriptor);
    let arguments = [&[stand_in.into()], &args[1..]].concat();
    vm.call(target.ok_or(Stop::Decline)?, &arguments)
}
