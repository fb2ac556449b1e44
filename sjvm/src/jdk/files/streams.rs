//! What `java.io` asks of the system: for `File`, the file streams and `RandomAccessFile`.

use program::STRING;
use solver::{Primitive, Relation, Sort, UnaryOp};

use super::contents::{APPENDS, Content, DESCRIPTOR, Handle, READS, WRITES};
use super::names::{self, field_in, not_portable};
use super::tree::{self, Found, find};
use crate::jdk::{Table, nothing, yes};
use crate::{Run, Value, Vm};

const INPUT: &str = "java/io/FileInputStream";
const OUTPUT: &str = "java/io/FileOutputStream";
const RANDOM: &str = "java/io/RandomAccessFile";
const IO_EXCEPTION: &str = "java/io/IOException";

pub fn register(table: &mut Table) {
    register_files(table);
    (table.class(INPUT)).add("open0", |vm, args| open(vm, args, READS, false));
    (table.class(OUTPUT)).add("open0", |vm, args| match vm.pin(args[2]) {
        0 => open(vm, args, WRITES, true),
        _ => open(vm, args, WRITES | APPENDS, false),
    });
    (table.class(RANDOM)).add("open0", |vm, args| {
        let writes = vm.pin(args[2]) & vm.get_static(RANDOM, "O_RDWR")?.bits != 0;
        open(vm, args, READS | if writes { WRITES } else { 0 }, false)
    });
    (table.class("java/io/FileInputStream java/io/FileOutputStream java/io/RandomAccessFile"))
        .add("read0", read_byte)
        .add("readBytes", |vm, args| match span(vm, args)? {
            (_, 0) => Ok(0.into()),
            (to, count) => Ok(handle(vm, args)?.read(vm, None, to, count)?.into()),
        })
        .add("write0 write(IZ)V", |vm, args| {
            let byte = vm.unary(UnaryOp::Convert(Primitive::Byte), Sort::Int, args[1]);
            let array = vm.array_of(vm.known.byte_array, &[byte], 1.into())?;
            (handle(vm, args)?.write(vm, None, array.element(0), 1)).map(|()| Value::VOID)
        })
        .add("writeBytes([BII)V writeBytes([BIIZ)V", |vm, args| {
            if let (from, count @ 1..) = span(vm, args)? {
                handle(vm, args)?.write(vm, None, from, count)?;
            }
            Ok(Value::VOID)
        })
        .add("length", |vm, args| {
            Ok(handle(vm, args)?.content(vm)?.size(vm))
        })
        .add("length0", |vm, args| {
            Ok(handle(vm, args)?.length(vm)?.into())
        })
        .add("position0 getFilePointer", |vm, args| {
            Ok(handle(vm, args)?.position(vm).into())
        })
        .add("available0", |vm, args| {
            Ok(handle(vm, args)?.remaining(vm)?.into())
        })
        .add("isRegularFile0", yes)
        .add("seek0", |vm, args| {
            let position = vm.pin(args[1]) as i64;
            handle(vm, args)?.seek(vm, position).map(|()| Value::VOID)
        })
        .add("skip0", |vm, args| {
            let (handle, count) = (handle(vm, args)?, vm.pin(args[1]) as i64);
            let position = handle.position(vm).saturating_add(count);
            handle.seek(vm, position).map(|()| count.into())
        })
        .add("setLength", set_length);
    (table.class(DESCRIPTOR))
        .add("getHandle", |_, _| Ok((-1).into()))
        .add("getAppend unregisterCleanup", nothing)
        .add("sync", |vm, args| {
            let handle = Handle::behind(vm, args[0])?;
            let is_open = handle.open_to(vm, WRITES).is_ok();
            is_open
                .then_some(Value::VOID)
                .ok_or_else(|| not_portable("FileDescriptor.sync"))
        })
        .add("close0", |vm, args| {
            Handle::behind(vm, args[0])?.close(vm)?;
            let descriptor = vm.non_null(args[0])?;
            vm.set_field(descriptor, "fd", -1).map(|()| Value::VOID)
        });
    (table.class("java/io/FileCleanable")).add("<clinit> register unregister", nothing);
}

fn register_files(table: &mut Table) {
    (table.class("java/io/UnixFileSystem"))
        .add("getBooleanAttributes0", |vm, args| {
            let Some(entry) = find(vm, args[1])?.entry() else {
                return Ok(0.into());
            };
            let kind = if entry.is_folder(vm) {
                "BA_DIRECTORY"
            } else {
                "BA_REGULAR"
            };
            Ok(Value::concrete(
                constant(vm, "BA_EXISTS")? | constant(vm, kind)?,
            ))
        })
        .add("checkAccess", |vm, args| {
            let exists = find(vm, args[1])?.entry().is_some();
            let executes = args[2].bits == constant(vm, "ACCESS_EXECUTE")?;
            Ok(Value::from(exists).unstable_if(exists && executes))
        })
        .add("getLastModifiedTime", |vm, args| {
            match find(vm, args[1])?.entry() {
                Some(_) => vm.invoke("java/lang/System", "currentTimeMillis()J", &[]),
                None => Ok(0.into()),
            }
        })
        .add("getLength", |vm, args| {
            let entry = find(vm, args[1])?.entry();
            Ok(match entry.and_then(|it| it.content(vm)) {
                Some(content) => Content(content).size(vm),
                None => Value::from(0).unstable_if(entry.is_some()),
            })
        })
        .add("canonicalize", |vm, args| {
            let path = canonical(vm, args[1])?;
            Ok(vm.string_from(&path)?.into())
        })
        .add("createFileExclusively", |vm, args| {
            match find(vm, args[1])? {
                Found::Entry(_) => Ok(false.into()),
                Found::Room(folder, name) => {
                    folder.create_empty_file(vm, &name).map(|_| true.into())
                }
                _ => Err(vm.raise_vaguely(IO_EXCEPTION)),
            }
        })
        .add("createDirectory", |vm, args| match find(vm, args[1])? {
            Found::Room(folder, name) => folder.create(vm, &name, Value::NULL).map(|_| true.into()),
            _ => Ok(false.into()),
        })
        .add("delete", |vm, args| match find(vm, args[1])?.entry() {
            Some(entry) => entry.delete(vm).map(Value::from),
            None => Ok(false.into()),
        })
        .add("rename", |vm, args| {
            match (find(vm, args[1])?, find(vm, args[2])?) {
                (Found::Entry(it), Found::Room(folder, name)) => {
                    it.move_to(vm, folder, &name).map(|()| true.into())
                }
                (Found::Entry(_), Found::Entry(_)) => {
                    Err(not_portable("renaming to a name that is taken"))
                }
                _ => Ok(false.into()),
            }
        })
        .add("list", list);
}

fn constant(vm: &mut Vm, name: &str) -> Run<u64> {
    Ok(vm.get_static("java/io/FileSystem", name)?.bits)
}

pub fn canonical(vm: &mut Vm, name: Value) -> Run<String> {
    let name = names::locate(vm, name)?;
    // That ends the path where a system would correct the case.
    tree::look_up(vm, &name)?;
    let path = format!("{}/{name}", names::canonical_root(vm));
    Ok(path.trim_end_matches('/').into())
}

fn list(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let Some(folder) = find(vm, args[1])?.entry().filter(|it| it.is_folder(vm)) else {
        return Ok(Value::NULL);
    };
    let mut names = Vec::new();
    for entry in folder.listing(vm)? {
        let name = entry.name(vm);
        names.push(vm.string_from(&name)?.into());
    }
    tree::consult_order(vm, names.len());
    vm.object_array(STRING, &names)
}

fn descriptor(vm: &mut Vm, stream: Value) -> Run<Value> {
    let (stream, class) = (vm.non_null(stream)?, vm.program.class(vm.running().class));
    Ok(field_in(vm, &class.name, stream, "fd").unwrap_or(Value::NULL))
}

fn handle(vm: &mut Vm, args: &[Value]) -> Run<Handle> {
    let descriptor = descriptor(vm, args[0])?;
    Handle::behind(vm, descriptor)?.open_to(vm, 0)
}

fn open(vm: &mut Vm, args: &[Value], mode: i32, truncates: bool) -> Run<Value> {
    let file = match find(vm, args[1])? {
        Found::Entry(it) if !it.is_folder(vm) => it,
        Found::Room(folder, name) if mode & WRITES != 0 => folder.create_empty_file(vm, &name)?,
        _ => return Err(vm.raise_vaguely("java/io/FileNotFoundException")),
    };
    let descriptor = descriptor(vm, args[0])?;
    Handle::open(vm, file, mode, truncates)?.attach(vm, descriptor)?;
    let descriptor = vm.non_null(descriptor)?;
    (vm.set_field(descriptor, "append", mode & APPENDS != 0)).map(|()| Value::VOID)
}

/// The address and the count of the bytes that a call names.
fn span(vm: &mut Vm, args: &[Value]) -> Run<(usize, usize)> {
    let (array, offset, count) = (vm.non_null(args[1])?, args[2], args[3]);
    let room = vm.minus(vm.heap.length(array), offset);
    let bounds = [(offset, 0.into()), (count, 0.into()), (room, count)];
    if (bounds.iter()).any(|it| vm.check(Relation::Lt, Sort::Int, it.0, it.1)) {
        return Err(vm.raise("java/lang/IndexOutOfBoundsException"));
    }
    Ok((
        array.element(vm.pin(offset) as usize),
        vm.pin(count) as usize,
    ))
}

fn read_byte(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let array = vm.new_array(vm.known.byte_array, 1.into())?;
    if handle(vm, args)?.read(vm, None, array.element(0), 1)? < 0 {
        return Ok((-1).into());
    }
    let byte = vm.heap.get(array.element(0));
    Ok(vm.binary(solver::BinaryOp::And, Sort::Int, byte, 0xFF.into()))
}

fn set_length(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let (handle, length) = (
        handle(vm, args)?.open_to(vm, WRITES)?,
        vm.pin(args[1]) as i64,
    );
    let position = handle.position(vm).min(length);
    handle.seek(vm, position)?;
    (handle.content(vm)?.resize(vm, length as usize)).map(|_| Value::VOID)
}
