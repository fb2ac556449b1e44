//! What a program sees of the folder's own path, which differs in every real run.
//!
//! A mark would rule out all that is done with such a path, so the worlds vary it, and one spells it
//! as Windows does. A wary run marks it in the text that leaves the JDK's file classes, and takes the
//! marks off where such a text comes back whole.

use program::analysis::sides::library::opens_files;
use program::{Field, Kind, Method, starts_with_any};

use super::names::{self, DRIVE, FILE, PATH, below, is_inside, is_like_windows, text_of};
use crate::jdk::Table;
use crate::machine::native::Reply;
use crate::{Run, Stop, Value, Vm};

const FILE_CLASSES: &str =
    "java/io/File java/io/UnixFileSystem java/io/RandomAccessFile java/nio/file/ sun/nio/fs/";
/// The folder's name always ends in digits, which a test for an extension may look at.
const LAST_DIGITS: usize = 10;

pub(super) fn register(table: &mut Table) {
    (table.class(FILE))
        .calling(
            "getPath toString getAbsolutePath getCanonicalPath getParent",
            show,
        )
        .notice("toURI toURL", consults)
        .notice("isHidden", asks_if_hidden);
    (table.class(PATH))
        .calling("toString", show)
        .calling("normalizeAndCheck", take)
        .notice("getFileName getParent", |vm, args| {
            leaves_folder(vm, args[0]);
            Ok(())
        })
        .notice("getNameCount getName subpath", consults)
        .notice("startsWith relativize", meets_other_place);
    (table.class("java/nio/file/Path")).notice("iterator", consults);
    (table.class("java/nio/file/Files")).notice("isHidden", asks_if_hidden);
    (table.class("java/io/UnixFileSystem"))
        .calling("normalize(Ljava/lang/String;)Ljava/lang/String;", take);
}

fn is_file_code(vm: &Vm, method: &Method) -> bool {
    vm.is_jdk(method.class) && starts_with_any(FILE_CLASSES, &vm.program.class(method.class).name)
}

fn is_called_by_file_code(vm: &Vm) -> bool {
    (vm.caller()).is_some_and(|it| is_file_code(vm, it) && it.name != "getPathForExceptionMessage")
}

fn show(vm: &mut Vm, args: &[Value]) -> Run<Reply> {
    let differs = vm.settings.is_wary || is_like_windows(vm);
    if !differs || is_called_by_file_code(vm) || !is_inside(vm, args[0]) {
        return Err(Stop::Decline);
    }
    vm.call_then(vm.running().id, args, |vm, text| {
        shown(vm, text?).map(Reply::Now)
    })
}

/// The text of a path as the program gets it.
pub(super) fn shown(vm: &mut Vm, text: Value) -> Run<Value> {
    let differs = (vm.settings.is_wary || is_like_windows(vm)) && text.is_concrete();
    let path = differs.then(|| text_of(vm, text)).flatten();
    let root = path.and_then(|path| Some(path.len() - below(vm, &path)?.len()));
    let (Some(root), Some(string)) = (root, text.as_object()) else {
        return Ok(text);
    };
    let mut chars = vm.string_chars(string)?;
    if is_like_windows(vm) {
        replace(&mut chars, b'/', b'\\');
        chars.splice(..0, DRIVE.encode_utf16().map(Value::from));
    } else {
        (chars[..root - LAST_DIGITS].iter_mut()).for_each(|it| *it = it.unstable());
    }
    respelled(vm, text, &chars)
}

fn replace(chars: &mut [Value], old: u8, new: u8) {
    for char in chars.iter_mut().filter(|it| it.bits == u64::from(old)) {
        char.bits = new.into();
    }
}

fn respelled(vm: &mut Vm, old: Value, chars: &[Value]) -> Run<Value> {
    let string = vm.non_null(old)?;
    let is_unstable = vm.string_length(string)?.is_unstable();
    let length = Value::from(chars.len() as i32).unstable_if(is_unstable);
    Ok(vm.new_string(chars, length)?.into())
}

/// The reverse of [`show`], for the text that a `File` or a `Path` is made of.
fn take(vm: &mut Vm, args: &[Value]) -> Run<Reply> {
    let text = args[args.len() - 1];
    let differs = vm.folder.is_some() && (vm.settings.is_wary || is_like_windows(vm));
    let string = text.as_object().filter(|_| differs && text.is_concrete());
    let given = vm.string_chars(string.ok_or(Stop::Decline)?)?;
    let (mut chars, path) = (given.clone(), text_of(vm, text).unwrap_or_default());
    if is_like_windows(vm) {
        replace(&mut chars, b'\\', b'/');
        let has_drive = path.starts_with(DRIVE) && is_inside(vm, text);
        chars.drain(..if has_drive { DRIVE.len() } else { 0 });
    } else if below(vm, &path).is_some() {
        let root = &mut chars[..names::root(vm).len() - LAST_DIGITS];
        root.iter_mut()
            .for_each(|it| *it = Value::concrete(it.bits));
    }
    if chars == given {
        return Err(Stop::Decline);
    }
    let arguments = [&args[..args.len() - 1], &[respelled(vm, text, &chars)?]].concat();
    vm.call_then(vm.running().id, &arguments, |_, it| it.map(Reply::Now))
}

/// The separator of names, which the worlds try in both forms once a test has its folder.
pub fn separator(vm: &Vm) -> Option<&'static str> {
    vm.folder.filter(|_| vm.initialising == 0)?;
    Some(if is_like_windows(vm) { "\\" } else { "/" })
}

/// What the program reads from one of the separators of `File`, if that is not unstable.
pub fn separator_in(vm: &mut Vm, field: &Field) -> Run<Option<Value>> {
    Ok(match (separator(vm), field.name.as_str()) {
        (Some(text), "separator") => Some(vm.literal(text)?.into()),
        (Some(text), "separatorChar") => text.encode_utf16().next().map(Value::from),
        _ => None,
    })
}

/// Whether the running method, or one of the file classes that it serves, works on a path in the
/// folder. How that is spelled then shows only through [`show`].
pub fn serves_folder(vm: &mut Vm) -> bool {
    if vm.folder.is_none() {
        return false;
    }
    let methods = (vm.thread.activations().rev())
        .filter_map(|it| Some((vm.linked.method_at(it.pc)?, it.base)));
    let firsts = (methods.take_while(|it| is_file_code(vm, it.0)))
        .filter(|it| it.0.arguments.first() == Some(&Kind::Reference))
        .map(|it| vm.thread.registers[it.1]);
    Vec::from_iter(firsts)
        .into_iter()
        .any(|it| is_inside(vm, it))
}

/// The program asks for the name or the parent of a path. Those of the folder itself are unstable.
pub fn leaves_folder(vm: &mut Vm, path: Value) {
    let path = vm.folder.and_then(|_| text_of(vm, path));
    if path.is_some_and(|it| below(vm, &it) == Some("")) && !is_called_by_file_code(vm) {
        vm.decide_unstably();
    }
}

/// Whether two paths compare the same way on every system. Some ignore case.
pub fn compare_alike(vm: &mut Vm, args: &[Value]) -> bool {
    let (Some(a), Some(b)) = (text_of(vm, args[0]), text_of(vm, args[1])) else {
        return false;
    };
    let on_windows = |it: &str| it.replace('/', "\\");
    let folds: [fn(&str) -> String; 2] = [str::to_uppercase, str::to_lowercase];
    (below(vm, &a).is_some() == below(vm, &b).is_some())
        && (folds.iter()).all(|fold| fold(&on_windows(&a)).cmp(&fold(&on_windows(&b))) == a.cmp(&b))
}

fn consults(vm: &mut Vm, args: &[Value]) -> Run<()> {
    if vm.settings.is_wary && !is_called_by_file_code(vm) && is_inside(vm, args[0]) {
        vm.decide_unstably();
    }
    Ok(())
}

/// The folder may or may not lie below another absolute path.
fn meets_other_place(vm: &mut Vm, args: &[Value]) -> Run<()> {
    if vm.folder.is_some() {
        let paths = [args[0], args[1]].map(|it| text_of(vm, it).unwrap_or_default());
        let [first, second] = paths.each_ref().map(|it| below(vm, it).is_some());
        if first != second && paths.iter().all(|it| it.starts_with('/')) {
            vm.decide_unstably();
        }
    }
    Ok(())
}

/// A leading dot hides a file only on some systems.
fn asks_if_hidden(vm: &mut Vm, args: &[Value]) -> Run<()> {
    let path = text_of(vm, args[0]).filter(|it| below(vm, it).is_some());
    if path.is_some_and(|it| it.rsplit('/').next().is_some_and(|it| it.starts_with('.'))) {
        vm.decide_unstably();
    }
    Ok(())
}

impl Vm<'_> {
    /// Whether the program has called the JDK to work on a file in a test that has its folder. What
    /// that consults, such as the charset or the order of its options, leads to no other file.
    pub(crate) fn is_in_file_call(&self) -> bool {
        self.folder.is_some()
            && self
                .call_into_jdk()
                .is_some_and(|it| opens_files(self.program, it))
    }
}
