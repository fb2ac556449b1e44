//! What `java.nio.file` asks of the system.

use program::OBJECT;

use super::contents::{APPENDS, Content, Handle, READS, WRITES};
use super::names::{not_portable, outside};
use super::streams::canonical;
use super::tree::{self, Entry, Found, new_record};
use crate::jdk::{Table, nothing};
use crate::{Ref, Run, Stop, Value, Vm};

const CONSTANTS: &str = "sun/nio/fs/UnixConstants";
const NOT_THERE: &str = "ENOENT";
const TAKEN: &str = "EEXIST";

/// A folder that is being read: the folder, its entries at the start, and how many were read.
const LISTING: &str = "java/io/Folder$Listing";
const READ: usize = 2;

pub fn register(table: &mut Table) {
    (table.class("sun/nio/fs/UnixNativeDispatcher"))
        .add("open", open)
        .add("close", |vm, args| {
            Handle::by_number(vm, args[0])?
                .close(vm)
                .map(|()| Value::VOID)
        })
        .add("stat stat2 lstat", stat)
        .add("fstat", |vm, args| {
            let entry = Handle::by_number(vm, args[0])?.entry(vm)?;
            describe(vm, entry, args[1]).map(|()| Value::VOID)
        })
        .add("exists", |vm, args| {
            Ok(tree::find(vm, args[0])?.entry().is_some().into())
        })
        .add("access", |vm, args| {
            let exists = find(vm, args[0])?.entry().is_some();
            if exists && args[1].bits & constant(vm, "X_OK")? != 0 {
                vm.decide_unstably();
            }
            answer(vm, (!exists).then_some(NOT_THERE))
        })
        .add("mkdir", |vm, args| match find(vm, args[0])? {
            Found::Room(folder, name) => folder.create(vm, &name, Value::NULL).map(|_| Value::VOID),
            Found::Entry(_) => Err(error(vm, TAKEN)),
            _ => Err(error(vm, NOT_THERE)),
        })
        .add("unlink rmdir", |vm, args| {
            let is_deleted = existing(vm, args[0])?.delete(vm)?;
            answer(vm, (!is_deleted).then_some("ENOTEMPTY"))
        })
        .add("rename", rename)
        .add("realpath", |vm, args| {
            existing(vm, args[0])?;
            let path = canonical(vm, args[0])?;
            vm.byte_array(path.as_bytes())
        })
        .add("opendir", open_folder)
        .add("readdir", read_folder)
        .add("closedir", nothing)
        // The worlds disagree on the system's messages.
        .add("strerror", |vm, _| {
            vm.byte_array(format!("error {}", vm.settings.world).as_bytes())
        })
        .others(|method| (!method.name.ends_with("Supported")).then_some(|vm, _| Err(outside(vm))));
    (table.class("sun/nio/fs/UnixCopyFile sun/nio/fs/LinuxFileSystem"))
        .add("transfer directCopy", copy);
    (table.class("sun/nio/fs/UnixCopyFile")).add("<clinit>", nothing);
    // Newer releases turn to a buffer for an empty file.
    (table.class("sun/nio/fs/UnixFileSystem")).add("temporaryBufferSize", |_, _| Ok(1.into()));
    (table.class("sun/nio/fs/LinuxFileSystem")).add("bufferedCopy", copy);
    // Windows has no owners and permissions of this kind.
    (table.class("sun/nio/fs/UnixFileAttributeViews"))
        .add("createPosixView createUnixView createOwnerView", |vm, _| {
            Err(outside(vm))
        });
    (table.class("sun/nio/fs/UnixFileModeAttribute"))
        .add("toUnixMode(Ljava/util/Set;)I", |vm, _| Err(outside(vm)));
}

fn constant(vm: &mut Vm, name: &str) -> Run<u64> {
    Ok(vm.get_static(CONSTANTS, name)?.bits)
}

fn error(vm: &mut Vm, name: &str) -> Stop {
    match vm.get_static(CONSTANTS, name) {
        Ok(number) => vm.raise_by("sun/nio/fs/UnixException", "<init>(I)V", &[number]),
        Err(stop) => stop,
    }
}

/// Some releases return the number of an error where others throw it.
fn answer(vm: &mut Vm, failure: Option<&str>) -> Run<Value> {
    match failure {
        None => Ok(0.into()),
        Some(name) if vm.running().descriptor.ends_with('I') => vm.get_static(CONSTANTS, name),
        Some(name) => Err(error(vm, name)),
    }
}

fn find(vm: &mut Vm, path: Value) -> Run<Found> {
    match tree::find(vm, path)? {
        Found::BelowFile => Err(not_portable("a path through a file")),
        found => Ok(found),
    }
}

fn existing(vm: &mut Vm, path: Value) -> Run<Entry> {
    find(vm, path)?.entry().ok_or_else(|| error(vm, NOT_THERE))
}

fn open(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let flags = vm.pin(args[1]);
    let mut has = |name| constant(vm, name).map(|it| flags & it != 0);
    let (creates, is_exclusive, truncates) = (has("O_CREAT")?, has("O_EXCL")?, has("O_TRUNC")?);
    let mode = match (has("O_WRONLY")?, has("O_RDWR")?) {
        (true, _) if has("O_APPEND")? => WRITES | APPENDS,
        (true, _) => WRITES,
        (_, true) => READS | WRITES,
        _ => READS,
    };
    let file = match find(vm, args[0])? {
        Found::Entry(it) if it.is_folder(vm) => {
            return Err(not_portable("opening a folder as a file"));
        }
        Found::Entry(_) if is_exclusive => return Err(error(vm, TAKEN)),
        Found::Entry(it) => it,
        Found::Room(folder, name) if creates => folder.create_empty_file(vm, &name)?,
        _ => return Err(error(vm, NOT_THERE)),
    };
    Handle::open(vm, file, mode, truncates).map(Handle::number)
}

fn copy(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let args = &args[usize::from(vm.running().takes_receiver())..];
    let (target, source) = (
        Handle::by_number(vm, args[0])?,
        Handle::by_number(vm, args[1])?,
    );
    source.copy_to(vm, target).map(|()| 0.into())
}

fn stat(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    match (find(vm, args[0])?.entry(), args.get(1)) {
        (Some(entry), Some(&attributes)) => describe(vm, entry, attributes).map(|()| 0.into()),
        (None, Some(_)) => answer(vm, Some(NOT_THERE)),
        (entry, None) => entry.map_or(Ok(0.into()), |it| kind(vm, it)),
    }
}

fn kind(vm: &mut Vm, entry: Entry) -> Run<Value> {
    vm.get_static(
        CONSTANTS,
        if entry.is_folder(vm) {
            "S_IFDIR"
        } else {
            "S_IFREG"
        },
    )
}

fn describe(vm: &mut Vm, entry: Entry, attributes: Value) -> Run<()> {
    let (attributes, unknown) = (vm.non_null(attributes)?, Value::from(1).unstable());
    let size = entry.content(vm).map_or(unknown, |it| Content(it).size(vm));
    let fields = [
        ("st_mode", kind(vm, entry)?),
        ("st_size", size),
        ("st_ino", entry.0.into()),
        ("st_dev", Value::concrete(vm.settings.world.into())),
        ("st_atime_sec", unknown),
        ("st_mtime_sec", unknown),
        ("st_ctime_sec", unknown),
    ];
    (fields.into_iter()).try_for_each(|(name, value)| vm.set_field(attributes, name, value))
}

fn rename(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let (source, target) = (find(vm, args[0])?, find(vm, args[1])?);
    match (source.entry(), target) {
        (Some(source), Found::Room(folder, name)) => source.move_to(vm, folder, &name)?,
        (Some(source), Found::Entry(target)) if source == target => {}
        (Some(source), Found::Entry(target)) if source.is_folder(vm) || target.is_folder(vm) => {
            return Err(not_portable("replacing a folder"));
        }
        (Some(_), Found::Entry(target)) => {
            return target.detach(vm).and_then(|()| rename(vm, args));
        }
        _ => return Err(error(vm, NOT_THERE)),
    }
    Ok(Value::VOID)
}

fn open_folder(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let folder = existing(vm, args[0])?;
    if !folder.is_folder(vm) {
        return Err(error(vm, "ENOTDIR"));
    }
    let entries = Vec::from_iter(folder.listing(vm)?.iter().map(|it| Value::from(it.0)));
    let values = [folder.0.into(), vm.object_array(OBJECT, &entries)?];
    let fields = ["Ljava/lang/Object;", "Ljava/lang/Object;", "I"];
    new_record(vm, LISTING, &fields, &values).map(Value::from)
}

fn read_folder(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let listing = Ref(vm.pin(args[0]) as u32);
    let [folder, entries, read] = [0, 1, READ].map(|it| vm.heap.get(listing.element(it)));
    let (entries, read) = (vm.elements(entries)?, vm.pin(read) as usize);
    let entries = Vec::from_iter(entries.iter().filter_map(|it| it.as_object().map(Entry)));
    let present = Entry(vm.non_null(folder)?).children(vm);
    vm.charge(entries.len())?;
    if !(present.iter().all(|it| entries.contains(it))
        && entries[read..].iter().all(|it| present.contains(it)))
    {
        return Err(not_portable("changing a folder while it is listed"));
    }
    tree::consult_order(vm, entries.len());
    let Some(next) = entries.get(read) else {
        return Ok(Value::NULL);
    };
    vm.heap
        .set(listing.element(READ), Value::concrete(read as u64 + 1));
    let name = next.name(vm);
    vm.byte_array(name.as_bytes())
}
