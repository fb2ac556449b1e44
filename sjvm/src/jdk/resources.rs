//! The resources of the class path, and their URLs.
//!
//! Whether a resource exists and what it holds is known. Where it lies is not, so the text of its
//! URL is unstable. Two slots after the URL's fields say which resource it is.

use program::Found;

use super::java_io::stream_of;
use super::once::once;
use super::{Table, nothing, outside_world};
use crate::{Reason, Ref, Run, Value, Vm};

const URL: &str = "java/net/URL";

/// The JDK's connections to a folder, a jar and its own image.
const CONNECTIONS: &str = "sun/net/www/protocol/file/FileURLConnection \
    sun/net/www/protocol/jar/JarURLConnection sun/net/www/protocol/jrt/JavaRuntimeURLConnection";

/// An entry of the class path, or the JDK.
type Place = Option<usize>;

pub fn register(table: &mut Table) {
    (table.class(URL))
        .add("openStream", |vm, args| open(vm, args[0]))
        .add("openConnection", connect)
        .add("getContent", outside_world);
    (table.class(CONNECTIONS))
        .add("<clinit> connect setUseCaches", nothing)
        .add("getInputStream", |vm, args| {
            let url = vm.field_of(args[0], "url")?;
            open(vm, url)
        })
        .others(|_| Some(outside_world));
    (table.class("jdk/internal/loader/BootLoader")).add(
        "findResource findResourceAsStream",
        |vm, args| {
            let name = args[args.len() - 1];
            let text = vm.text(name)?;
            match (vm.program.jdk().read(&text), vm.running().name.as_str()) {
                (None, _) => Ok(Value::NULL),
                (Some(_), "findResource") => new_url(vm, None, &text, name),
                (Some(bytes), _) => stream_of(vm, &bytes),
            }
        },
    );
    (table.class("java/net/URLConnection")).add("setDefaultUseCaches", outside_world);
    (table.class("java/net/JarURLConnection")).add("getJarFileURL getEntryName", outside_world);
}

fn public_name(vm: &mut Vm, name: Value) -> Run<String> {
    let name = vm.text(name)?;
    match vm.program.withheld().reason(&name) {
        Some(reason) => {
            Err(Reason::OutsideWorld.stop(format!("the resource {name}, which {reason}")))
        }
        None => Ok(name),
    }
}

/// The first resource of a name as a stream, or null.
pub fn stream(vm: &mut Vm, name: Value) -> Run<Value> {
    let name = public_name(vm, name)?;
    let bytes = (vm.program.jdk().read(&name)).or_else(|| vm.program.resource(&name));
    bytes.map_or(Ok(Value::NULL), |bytes| stream_of(vm, &bytes))
}

/// The URLs of up to `limit` resources of a name, and whether another run may find others.
fn locate(vm: &mut Vm, name: Value, limit: usize) -> Run<(Vec<Value>, bool)> {
    let (program, text) = (vm.program, public_name(vm, name)?);
    let in_jdk = program.jdk().read(&text).map(|_| (None, Found::File));
    let in_entries = (program.find_resource(&text)).map(|(entry, found)| (Some(entry), found));
    // The tests and their runner bring folders and manifests of their own.
    let mut is_open = text.is_empty() || text.eq_ignore_ascii_case("META-INF/MANIFEST.MF");
    let mut urls = Vec::new();
    for (place, found) in in_jdk.into_iter().chain(in_entries).take(limit) {
        is_open |= found == Found::Folder;
        let name = if found == Found::File {
            name
        } else {
            Value::NULL
        };
        urls.push(new_url(vm, place, &text, name)?);
    }
    Ok((urls, is_open))
}

pub fn first_url(vm: &mut Vm, name: Value) -> Run<Value> {
    let (urls, is_open) = locate(vm, name, 1)?;
    Ok((urls.first().copied().unwrap_or(Value::NULL)).unstable_if(is_open))
}

pub fn all_urls(vm: &mut Vm, name: Value) -> Run<Value> {
    let (urls, is_open) = locate(vm, name, usize::MAX)?;
    let urls = vm.object_array(URL, &urls)?;
    let as_list = "asList([Ljava/lang/Object;)Ljava/util/List;";
    let list = vm.invoke("java/util/Arrays", as_list, &[urls])?;
    let enumeration = "enumeration(Ljava/util/Collection;)Ljava/util/Enumeration;";
    Ok((vm.invoke("java/util/Collections", enumeration, &[list])?).unstable_if(is_open))
}

/// The URL of a place as a whole.
pub fn location(vm: &mut Vm, place: Place) -> Run<Value> {
    new_url(vm, place, "", Value::NULL)
}

/// `resource` is the name to open it by, or null for a folder.
fn new_url(vm: &mut Vm, place: Place, name: &str, resource: Value) -> Run<Value> {
    let (protocol, path) = match place {
        None => ("jrt", format!("/java.base/{name}")),
        Some(entry) if vm.program.is_folder(entry) => ("file", format!("/classes/{entry}/{name}")),
        Some(entry) if name.is_empty() => ("file", format!("/jars/{entry}.jar")),
        Some(entry) => ("jar", format!("file:/jars/{entry}.jar!/{name}")),
    };
    let handler = format!("sun/net/www/protocol/{protocol}/Handler");
    let (class, handler) = (vm.program.load(URL)?, once(vm, "instance", &handler)?);
    vm.initialise(class)?;
    let fields = vm.program.class(class).layout.len();
    let url = vm.allocate(class, fields + 2)?;
    let (protocol, path) = (vm.literal(protocol)?, vm.string_from(&path)?);
    for (field, value) in [
        ("protocol", Value::from(protocol).unstable()),
        ("file", Value::from(path).unstable()),
        ("path", Value::from(path).unstable()),
        ("host", vm.literal("")?.into()),
        ("port", (-1).into()),
        ("hashCode", (-1).into()),
        ("handler", handler),
    ] {
        vm.set_field(url, field, value)?;
    }
    let place = Value::concrete(place.map_or(0, |entry| entry as u64 + 1));
    vm.heap.set(url.element(fields), resource);
    vm.heap.set(url.element(fields + 1), place);
    Ok(url.into())
}

/// The name and the place of a URL's resource. Any other URL ends the path.
fn resource_of(vm: &mut Vm, url: Ref) -> Run<(Value, Place)> {
    let fields = vm.class_of(url).layout.len();
    match vm.heap.contents(url)[fields..] {
        [name, place] if name.as_object().is_some() => {
            Ok((name, (place.bits as usize).checked_sub(1)))
        }
        _ => outside_world(vm, &[]).map(|it| (it, None)),
    }
}

pub fn open(vm: &mut Vm, url: Value) -> Run<Value> {
    let url = vm.non_null(url)?;
    let (name, place) = resource_of(vm, url)?;
    let name = public_name(vm, name)?;
    let bytes = match place {
        Some(entry) => vm.program.resource_in(entry, &name),
        None => vm.program.jdk().read(&name),
    };
    match bytes {
        Some(bytes) => stream_of(vm, &bytes),
        None => outside_world(vm, &[]),
    }
}

fn connect(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let url = vm.non_null(args[0])?;
    let kind = match resource_of(vm, url)?.1 {
        Some(entry) => usize::from(!vm.program.is_folder(entry)),
        None => 2,
    };
    let class = CONNECTIONS.split_whitespace().nth(kind).unwrap_or_default();
    let on = Value::from(true);
    vm.object_with(
        class,
        &[
            ("url", args[0]),
            ("doInput", on),
            ("useCaches", on.unstable()),
        ],
    )
}
