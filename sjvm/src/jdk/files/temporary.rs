//! Temporary files that the program makes in the test's folder. Those elsewhere end the path.

use super::names::{FILE, is_inside, is_portable_name, not_portable};
use super::tree::{Found, find, look_up};
use crate::jdk::{Table, outside_world};
use crate::{Run, Stop, Value, Vm};

const SHORTEST_PREFIX: usize = 3;

pub fn register(table: &mut Table) {
    (table.class(FILE)).add("createTempFile", |vm, args| {
        let &[prefix, suffix, folder] = args else {
            return outside_world(vm, args);
        };
        // The JDK rejects such a call before it looks anywhere.
        if is_inside(vm, folder) && vm.text(prefix)?.encode_utf16().count() < SHORTEST_PREFIX {
            return Err(Stop::Decline);
        }
        let name = create(vm, folder, prefix, Some(suffix), "java/io/IOException")?;
        vm.invoke(
            FILE,
            "<init>(Ljava/io/File;Ljava/lang/String;)V",
            &[folder, name],
        )
    });
    (table.class("java/nio/file/Files")).add("createTempFile createTempDirectory", |vm, args| {
        let takes_folder = vm.running().descriptor.starts_with("(Ljava/nio/file/Path;");
        if !takes_folder || !vm.elements(args[args.len() - 1])?.is_empty() {
            return outside_world(vm, args);
        }
        let suffix = (vm.running().name == "createTempFile").then_some(args[2]);
        let name = create(
            vm,
            args[0],
            args[1],
            suffix,
            "java/nio/file/NoSuchFileException",
        )?;
        let resolve = "resolve(Ljava/lang/String;)Ljava/nio/file/Path;";
        vm.invoke("java/nio/file/Path", resolve, &[args[0], name])
    });
}

/// Makes a file, or without a suffix a folder, and returns its name. The worlds vary the number in it.
fn create(
    vm: &mut Vm,
    folder: Value,
    prefix: Value,
    suffix: Option<Value>,
    failure: &'static str,
) -> Run<Value> {
    if !is_inside(vm, folder) {
        return outside_world(vm, &[]);
    }
    let mut text_or = |value: Value, default: &str| match vm.object(value) {
        Some(_) => vm.text(value),
        None => Ok(default.into()),
    };
    let (start, end) = (
        text_or(prefix, "")?,
        suffix.map(|it| text_or(it, ".tmp")).transpose()?,
    );
    let world = vm.settings.world;
    let number =
        fastrand::Rng::with_seed(vm.draw() ^ u64::from(world) << 48).u64(..) >> (world % 4 * 4);
    let name = format!("{start}{number}{}", end.unwrap_or_default());
    if !is_portable_name(&name) || name.contains('/') {
        return Err(not_portable("a file name"));
    }
    let parent = match find(vm, folder)? {
        Found::Entry(it) if it.is_folder(vm) => it.relative_name(vm),
        Found::Room(..) | Found::NoParent => return Err(vm.raise_vaguely(failure)),
        _ => return Err(not_portable("a path through a file")),
    };
    let Found::Room(parent, name) =
        look_up(vm, format!("{parent}/{name}").trim_start_matches('/'))?
    else {
        return outside_world(vm, &[]);
    };
    match suffix {
        Some(_) => parent.create_empty_file(vm, &name)?,
        None => parent.create(vm, &name, Value::NULL)?,
    };
    Ok(vm.string_from(&name)?.into())
}
