//! Where the folder lies in each world, and which names below it mean the same on every system.

use program::analysis::sides::describe;
use program::is_listed;

use crate::{Reason, Ref, Run, Stop, Value, Vm};

pub const FILE: &str = "java/io/File";
pub const PATH: &str = "sun/nio/fs/UnixPath";

/// As on Linux, Windows and macOS, and under Gradle.
const ROOTS: [&str; 4] = [
    "/tmp/junit4815162342108",
    "/Users/Jo Doe (x86)/AppData/Local/Temp/junit-90716253443526170",
    "/var/folders/q_/7k.wvz0000gn/T/junit26535897932384626433",
    "/home/ci/.jenkins/workspace/my-app_1.0@2/src/main/java/target/classes/ABCDEFGHIKLMNOPQRSVWXYZ/build/tmp/test/work/junit5772156649015",
];
/// In one world a link leads to the folder.
const BEHIND_LINK: &str = "/private/var/folders/q_/7k.wvz0000gn/T/junit26535897932384626433";

pub const DRIVE: &str = "C:";

/// Windows limits whole paths, and many systems a name.
const LONGEST_NAME: usize = 100;
const DEVICES: &str = "CON PRN AUX NUL CONIN$ CONOUT$";

pub fn root(vm: &Vm) -> &'static str {
    ROOTS[vm.settings.world as usize % ROOTS.len()]
}

/// There the program sees the paths in the folder with a drive and backslashes.
pub fn is_like_windows(vm: &Vm) -> bool {
    root(vm) == ROOTS[1]
}

pub fn canonical_root(vm: &Vm) -> &'static str {
    let root = root(vm);
    if BEHIND_LINK.ends_with(root) {
        BEHIND_LINK
    } else {
        root
    }
}

/// What follows the folder in a path: nothing, or a separator and more.
pub fn below<'t>(vm: &Vm, path: &'t str) -> Option<&'t str> {
    vm.folder.filter(|_| vm.initialising == 0)?;
    let rest = (path.strip_prefix(root(vm))).or_else(|| path.strip_prefix(canonical_root(vm)))?;
    (rest.is_empty() || rest.starts_with('/')).then_some(rest)
}

/// A field of one of the JDK's classes, which a subclass may hide.
pub fn field_in(vm: &Vm, class: &str, object: Ref, name: &str) -> Option<Value> {
    let class = vm
        .program
        .supertypes(vm.heap.class_of(object))
        .find(|it| it.name == class)?;
    let field = vm.program.field(vm.program.find_field(class.id, name)?);
    Some(vm.heap.get(object.field(field.offset)))
}

/// The text of a string, a `File` or a `Path` under the witness, and whether it is unstable.
fn spelling(vm: &mut Vm, name: Value) -> Option<(String, bool)> {
    let object = name.as_object()?;
    let held = match vm.is_string(object) {
        true => name,
        false => {
            field_in(vm, FILE, object, "path").or_else(|| field_in(vm, PATH, object, "path"))?
        }
    };
    let text = held.as_object()?;
    let (units, length) = match vm.is_string(text) {
        true => (vm.string_chars(text).ok()?, vm.string_length(text).ok()?),
        false => (vm.heap.contents(text).to_vec(), vm.heap.length(text)),
    };
    let is_unstable = Value::any_unstable(&units) || Value::any_unstable(&[name, held, length]);
    let units = Vec::from_iter(units.iter().map(|it| it.bits as u16));
    Some((String::from_utf16_lossy(&units), is_unstable))
}

pub fn text_of(vm: &mut Vm, name: Value) -> Option<String> {
    spelling(vm, name).map(|it| it.0)
}

/// Whether a path starts with the folder. It may still lead out of it.
pub fn is_inside(vm: &mut Vm, name: Value) -> bool {
    let Some(mut path) = vm.folder.and_then(|_| text_of(vm, name)) else {
        return false;
    };
    if is_like_windows(vm) {
        path = path.strip_prefix(DRIVE).unwrap_or(&path).replace('\\', "/");
    }
    below(vm, &path).is_some()
}

/// Whether every system takes a relative path for the same chain of names.
pub fn is_portable_name(name: &str) -> bool {
    name.len() <= LONGEST_NAME && name.split('/').all(is_portable_part)
}

fn is_portable_part(part: &str) -> bool {
    let is_allowed = |it: char| (it.is_ascii_graphic() || it == ' ') && !"<>:\"|?*\\~".contains(it);
    let stem = part.split('.').next().unwrap_or_default();
    let stem = stem.trim_end().to_ascii_uppercase();
    let is_port = matches!(stem.as_bytes(), [b'C', b'O', b'M', n] | [b'L', b'P', b'T', n] if n.is_ascii_digit());
    !part.is_empty()
        && part.chars().all(is_allowed)
        && !part.ends_with(['.', ' '])
        && !part.starts_with(' ')
        && !is_port
        && !is_listed(DEVICES, &stem)
}

/// The path of a file from the folder, which is empty for the folder itself. It goes by the witness,
/// and leaves no fork.
pub fn locate(vm: &mut Vm, name: Value) -> Run<String> {
    let (text, is_unstable) = spelling(vm, name).ok_or_else(|| outside(vm))?;
    let rest = below(vm, &text).filter(|_| !is_unstable);
    let mut rest = rest.ok_or_else(|| outside(vm))?.to_string();
    while rest.contains("/./") {
        rest = rest.replace("/./", "/");
    }
    match rest.strip_prefix('/') {
        None => Ok(rest),
        Some(name) if name.split('/').any(|it| it == "..") => Err(outside(vm)),
        Some(name) if is_portable_name(name) => Ok(name.into()),
        Some(_) => Err(not_portable("a file name")),
    }
}

/// Ends the path at the call through which it entered the JDK.
pub fn outside(vm: &Vm) -> Stop {
    let entry = vm.call_into_jdk();
    Reason::OutsideWorld.stop(entry.map_or_else(String::new, |it| describe(vm.program, it)))
}

pub fn not_portable(what: &str) -> Stop {
    Reason::OutsideWorld.stop(format!("{what}, which systems treat differently"))
}
