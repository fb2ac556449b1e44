//! What code asks of the machine that it runs on, which changes nothing there.
//!
//! Every answer is unstable. A file counts as missing, and only if the code itself chose its name:
//! one that a test made up ends the path, unless it is in the test's own folder.

use std::net::Ipv4Addr;

use program::analysis::sides::named_files;

use super::files::{decline_inside, is_inside};
use super::java_io::{self, FILE, working_folder};
use super::platform::peek;
use super::{Table, nothing, outside_world};
use crate::{Ref, Run, Stop, Value, Vm};

const ADDRESS: &str = "java/net/InetAddress";

pub fn register(table: &mut Table) {
    (table.class(FILE))
        .add("exists isFile", |vm, args| {
            decline_inside(vm, args)?;
            match java_io::jdk_file(vm, args[0])? {
                Some(file) => Ok(file.is_some().into()),
                None => missing(vm, args),
            }
        })
        .add(
            "isDirectory isHidden canRead canWrite canExecute lastModified length",
            missing,
        )
        .add("list listFiles", |vm, args| {
            // A filter runs only where there are files.
            missing(vm, args).inspect(|_| vm.decide_unstably())
        })
        .add("getCanonicalPath", |vm, args| {
            require_fixed(vm, args[0])?;
            vm.invoke(FILE, "getAbsolutePath()Ljava/lang/String;", args)
                .map(Value::unstable)
        })
        .add("listRoots", |vm, _| {
            let name = vm.literal("/")?.into();
            let root = vm.invoke(FILE, "<init>(Ljava/lang/String;)V", &[name])?;
            Ok(vm.object_array(FILE, &[root.unstable()])?.unstable())
        });
    table
        .class("java/io/FileInputStream")
        .add("<init>", |vm, args| {
            const NOT_FOUND: &str = "java/io/FileNotFoundException";
            decline_inside(vm, args)?;
            match java_io::jdk_file(vm, args[1])? {
                Some(Some(bytes)) => java_io::stand_in(vm, args[0], &bytes),
                Some(None) => Err(vm.raise(NOT_FOUND)),
                None => fail_to_open(vm, args[1], NOT_FOUND),
            }
        });
    (table.class("java/nio/file/Files"))
        .add(
            "exists isDirectory isRegularFile isReadable isWritable isExecutable isSymbolicLink",
            missing,
        )
        .add("notExists", |vm, args| {
            missing(vm, args).map(|_| Value::from(true).unstable())
        })
        .add(
            "size readAllBytes readAllLines readString lines newBufferedReader newInputStream",
            |vm, args| fail_to_open(vm, args[0], "java/nio/file/NoSuchFileException"),
        );
    // A native library converts colours, and its versions round differently.
    (table.class("java/awt/color/ICC_ColorSpace")).add("toRGB", |vm, args| {
        let components = vm.field_of(args[0], "numComponents")?;
        if vm.elements(args[1])?.len() < components.bits as usize {
            return outside_world(vm, args);
        }
        let colour = vm.new_array(vm.program.load("[F")?, 3.into())?;
        vm.heap
            .addresses(colour)
            .for_each(|it| vm.heap.unsettle(it));
        Ok(colour.into())
    });
    // An address is a value, and a name needs the network.
    (table.class(ADDRESS))
        .add("<clinit>", nothing)
        .add("getLocalHost", |vm, _| {
            // It may throw instead.
            vm.decide_unstably();
            address(vm, Some("localhost"), Ipv4Addr::LOCALHOST).map(Value::unstable)
        })
        .add("getCanonicalHostName", |vm, args| {
            match args[0].is_unstable() {
                true => Ok(Value::from(vm.literal("localhost")?).unstable()),
                false => outside_world(vm, args),
            }
        })
        .add("getLoopbackAddress", |vm, _| {
            address(vm, Some("localhost"), Ipv4Addr::LOCALHOST)
        })
        .add("anyLocalAddress", |vm, _| {
            address(vm, Some("0.0.0.0"), Ipv4Addr::UNSPECIFIED)
        })
        .add("getByName", |vm, args| {
            if vm.object(args[0]).is_none() {
                return address(vm, Some("localhost"), Ipv4Addr::LOCALHOST);
            }
            let literal = peek(vm, args[0])?.parse().ok();
            match literal {
                Some(number) => vm.text(args[0]).and_then(|_| address(vm, None, number)),
                None => outside_world(vm, args),
            }
        })
        .add(
            "getAllByName getHostFromNameService isReachable",
            outside_world,
        );
    (table.class("java/net/Inet4Address java/net/Inet6Address")).add("init()V", nothing);
}

fn address(vm: &mut Vm, host: Option<&str>, number: Ipv4Addr) -> Run<Value> {
    let host = host.map(|it| vm.literal(it)).transpose()?;
    let arguments = [host.into(), number.to_bits().cast_signed().into()];
    vm.invoke(
        "java/net/Inet4Address",
        "<init>(Ljava/lang/String;I)V",
        &arguments,
    )
}

/// False, zero or null.
fn missing(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    require_fixed(vm, args[0]).map(|()| Value::NULL.unstable())
}

fn fail_to_open(vm: &mut Vm, file: Value, exception: &'static str) -> Run<Value> {
    require_fixed(vm, file)?;
    vm.decide_unstably();
    Err(vm.raise_vaguely(exception))
}

/// Ends the path unless the name of a file comes from the code that asks, and from no test.
/// Declines for a file in the test's folder.
fn require_fixed(vm: &mut Vm, file: Value) -> Run<()> {
    if is_inside(vm, file) {
        return Err(Stop::Decline);
    }
    let file = vm.non_null(file)?;
    let is_asker = |it: &&program::Method| !vm.is_jdk(it.class) || it.name == "<clinit>";
    let asker = vm.stack().map(|it| it.0).find(is_asker);
    let is_fixed = match asker.filter(|it| vm.program.class(it.class).is_on_class_path()) {
        None => false,
        Some(_) if vm.initialising > 0 => true,
        // A literal is old whoever passes it.
        Some(_) if !vm.is_string(file) && vm.is_older_than_path(file) => true,
        Some(asker) => {
            let (path, names) = (path_of(vm, file)?, named_files(vm.program, asker.id));
            vm.charge(vm.program.insns(asker.id).len())?;
            let folders = [working_folder(vm), java_io::USER_HOME, java_io::JAVA_HOME];
            let relative = folders
                .iter()
                .find_map(|it| path.strip_prefix(it)?.strip_prefix('/'));
            (names.iter()).any(|it| !it.is_empty() && (*it == path || Some(&**it) == relative))
        }
    };
    match is_fixed {
        true => Ok(()),
        false => outside_world(vm, &[]).map(drop),
    }
}

/// The text of a name, a `File` or a `Path`. Empty for one of the user's own classes.
fn path_of(vm: &mut Vm, file: Ref) -> Run<String> {
    match vm.is_string(file) {
        true => peek(vm, file.into()),
        false if !vm.is_jdk(vm.heap.class_of(file)) => Ok(String::new()),
        false => vm
            .field(file, "path")
            .map_or(Ok(String::new()), |it| peek(vm, it)),
    }
}
