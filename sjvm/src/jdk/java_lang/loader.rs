//! Class loaders, modules and packages.
//!
//! The JDK is one module with no loader. The class path is the unnamed module of one loader.

use program::starts_with_any;

use super::class::{self, this};
use crate::jdk::once::once;
use crate::jdk::{Table, java_io, nothing, outside_world, unsupported, yes};
use crate::{Reason, Run, Value, Vm};

const LOADER: &str = "java/lang/ClassLoader";
const MODULE: &str = "java/lang/Module";
const JDK_MODULE: &str = "java.base";
/// From this release on, the JDK's private members are closed to reflection.
const STRONG_ENCAPSULATION: u16 = 16;

pub fn register(table: &mut Table) {
    table.recipes.insert("loader", make_loader);
    table.recipes.insert("module", make_module);
    table.recipes.insert("package", make_package);
    (table.class("java/lang/Class"))
        .add("getClassLoader getClassLoader0", |vm, args| {
            let class = this(vm, args)?.id;
            if vm.is_jdk(class) {
                Ok(Value::NULL)
            } else {
                once(vm, "loader", "")
            }
        })
        .add("getModule", |vm, args| {
            let class = this(vm, args)?.id;
            once(vm, "module", if vm.is_jdk(class) { JDK_MODULE } else { "" })
        })
        .add("getPackage", |vm, args| {
            let class = this(vm, args)?;
            if class.shape != program::Shape::Instance {
                return Ok(Value::NULL);
            }
            once(vm, "package", &class.package().replace('/', "."))
        })
        .add("getPackageName", |vm, args| {
            let class = this(vm, args)?.id;
            let elements = std::iter::successors(Some(class), |&it| vm.element_class(it));
            let class = vm.program.class(elements.last().unwrap_or(class));
            let is_primitive = class.superclass.is_none();
            let name = if is_primitive {
                "java/lang"
            } else {
                class.package()
            };
            Ok(vm.literal(&name.replace('/', "."))?.into())
        })
        .add(
            "forName(Ljava/lang/Module;Ljava/lang/String;)Ljava/lang/Class;",
            |vm, args| {
                let found = class::find(vm, args[1])?;
                class::optional(vm, found)
            },
        )
        .add("getResourceAsStream", |vm, args| {
            let name = resolve_name(vm, args)?;
            resource(vm, name)
        })
        .add("getResource", |vm, args| {
            let name = resolve_name(vm, args)?;
            locate(vm, name)
        });
    (table.class(LOADER))
        .add("<clinit> getParent", nothing)
        .add("registerAsParallelCapable", yes)
        .add("<init>", unsupported)
        .add("getSystemClassLoader getPlatformClassLoader", |vm, _| {
            once(vm, "loader", "")
        })
        .add("getUnnamedModule", |vm, _| once(vm, "module", ""))
        .add("loadClass", |vm, args| match class::find(vm, args[1])? {
            None => Err(class::not_found(vm, args[1])),
            found => class::optional(vm, found),
        })
        .add(
            "getResourceAsStream getSystemResourceAsStream",
            |vm, args| resource(vm, args[args.len() - 1]),
        )
        .add("getResource getSystemResource", |vm, args| {
            locate(vm, args[args.len() - 1])
        })
        .add("getResources getSystemResources", |vm, args| {
            locate(vm, args[args.len() - 1])?;
            let empty = "emptyEnumeration()Ljava/util/Enumeration;";
            vm.invoke("java/util/Collections", empty, &[])
        });
    (table.class("jdk/internal/loader/BootLoader"))
        .add("<clinit> loadLibrary", nothing)
        .add("getUnnamedModule", |vm, _| once(vm, "module", ""));
    (table.class(MODULE))
        .add("<clinit> getLayer ensureNativeAccess", nothing)
        .add("canRead canUse", yes)
        .add("addUses addReads", |_, args| Ok(args[0]))
        .add("isExported", |vm, args| {
            let is_public = starts_with_any("java. javax. org. sun.misc", &vm.text(args[1])?);
            Ok((is_public || is_open(vm, args)?).into())
        })
        .add("isOpen", |vm, args| Ok(is_open(vm, args)?.into()))
        .add("getResourceAsStream", |vm, args| resource(vm, args[1]))
        .add("getDescriptor", unsupported);
    // These come from the manifest of a jar, and a test may run from a folder.
    (table.class("java/lang/Package")).add(
        "getImplementationTitle getImplementationVendor getImplementationVersion \
         getSpecificationTitle getSpecificationVendor getSpecificationVersion",
        |_, _| Ok(Value::NULL.unstable()),
    );
    table
        .class("java/net/URLClassLoader")
        .add("<clinit>", outside_world);
}

fn is_open(vm: &mut Vm, args: &[Value]) -> Run<bool> {
    let is_jdk = args[0].as_object() == once(vm, "module", JDK_MODULE)?.as_object();
    let is_old = vm.program.jdk().major() < STRONG_ENCAPSULATION;
    Ok(!is_jdk || is_old || args.get(2) == Some(&args[0]) || vm.text(args[1])? == "sun.misc")
}

fn resolve_name(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let resolve = "resolveName(Ljava/lang/String;)Ljava/lang/String;";
    vm.invoke("java/lang/Class", resolve, args)
}

fn read(vm: &mut Vm, name: Value) -> Run<Option<Vec<u8>>> {
    let name = vm.text(name)?;
    if let Some(reason) = vm.program.withheld().reason(&name) {
        return Err(Reason::OutsideWorld.stop(format!("the resource {name}, which {reason}")));
    }
    Ok(vm
        .program
        .jdk()
        .read(&name)
        .or_else(|| vm.program.resource(&name)))
}

pub fn resource(vm: &mut Vm, name: Value) -> Run<Value> {
    read(vm, name)?.map_or(Ok(Value::NULL), |bytes| java_io::stream_of(vm, &bytes))
}

/// A resource's URL says where it lies on the disk, so only its absence has an answer.
fn locate(vm: &mut Vm, name: Value) -> Run<Value> {
    match read(vm, name)? {
        Some(_) => Err(Reason::OutsideWorld.stop("the URL of a resource")),
        None => Ok(Value::NULL),
    }
}

fn make_loader(vm: &mut Vm, _: &str) -> Run<Value> {
    let loader = crate::jdk::once::subclass(vm, LOADER, "suitesmith/ClassPathLoader", &[])?;
    Ok(vm.new_object(loader)?.into())
}

fn make_module(vm: &mut Vm, name: &str) -> Run<Value> {
    let module = vm.bare_object(MODULE)?;
    let (field, value) = match name {
        "" => ("loader", once(vm, "loader", "")?),
        name => ("name", vm.literal(name)?.into()),
    };
    vm.set_field(module, field, value)?;
    Ok(module.into())
}

fn make_package(vm: &mut Vm, name: &str) -> Run<Value> {
    let arguments = [vm.literal(name)?.into(), once(vm, "module", "")?];
    let constructor = "<init>(Ljava/lang/String;Ljava/lang/Module;)V";
    vm.invoke("java/lang/Package", constructor, &arguments)
}
