//! Class loaders, modules and packages.
//!
//! The JDK is one module with no loader. The class path is the unnamed module of one loader. Any
//! other loader must have that one above it, and can define no class.

use program::{Kind, Origin, is_listed, starts_with_any};

use super::class::{self, this};
use crate::jdk::once::once;
use crate::jdk::{Table, nothing, outside_world, resources, unsupported, yes};
use crate::machine::native::Reply;
use crate::{Reason, Ref, Run, Stop, Value, Vm};

const LOADER: &str = "java/lang/ClassLoader";
const CLASS_PATH_LOADER: &str = "suitesmith/ClassPathLoader";
const MODULE: &str = "java/lang/Module";
const JDK_MODULE: &str = "java.base";
/// From this release on, the JDK's private members are closed to reflection.
const STRONG_ENCAPSULATION: u16 = 16;

pub fn register(table: &mut Table) {
    table.recipes.insert("loader", make_loader);
    table.recipes.insert("domain", make_domain);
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
            resources::stream(vm, name)
        })
        .add("getResource", |vm, args| {
            let name = resolve_name(vm, args)?;
            resources::first_url(vm, name)
        })
        .add("getProtectionDomain", |vm, args| {
            let class = this(vm, args)?;
            match class.origin {
                Origin::ClassPath(entry) => once(vm, "domain", &entry.to_string()),
                // Only some of the JDK's modules have a location.
                _ => once(vm, "domain", "").map(Value::unstable),
            }
        });
    register_loaders(table);
    (table.class("jdk/internal/loader/BootLoader"))
        .add("<clinit> loadLibrary", nothing)
        .add("loadClassOrNull", |vm, args| {
            let found = class::find(vm, args[0])?.filter(|&it| vm.is_jdk(it));
            class::optional(vm, found)
        })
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
        .add("getResourceAsStream", |vm, args| {
            resources::stream(vm, args[1])
        })
        .add("getDescriptor", unsupported);
    // These come from the manifest of a jar, and a test may run from a folder.
    (table.class("java/lang/Package")).add(
        "getImplementationTitle getImplementationVendor getImplementationVersion \
         getSpecificationTitle getSpecificationVendor getSpecificationVersion",
        |_, _| Ok(Value::NULL.unstable()),
    );
}

fn register_loaders(table: &mut Table) {
    (table.class(LOADER))
        .add("<clinit> findLoadedClass", nothing)
        .add("registerAsParallelCapable", yes)
        .add("<init>", construct)
        .add("getSystemClassLoader getPlatformClassLoader", |vm, _| {
            once(vm, "loader", "")
        })
        .add("getUnnamedModule", |vm, _| once(vm, "module", ""))
        .add("loadClass", |vm, args| {
            of_class_path(vm, args)?;
            match class::find(vm, args[1])? {
                None => Err(class::not_found(vm, args[1])),
                found => class::optional(vm, found),
            }
        })
        .calling("loadClass(Ljava/lang/String;Z)Ljava/lang/Class;", delegate)
        .add(
            "getResourceAsStream getSystemResourceAsStream",
            |vm, args| of_class_path(vm, args).and_then(|name| resources::stream(vm, name)),
        )
        .add("getResource getSystemResource", |vm, args| {
            of_class_path(vm, args).and_then(|name| resources::first_url(vm, name))
        })
        .add("getResources getSystemResources", |vm, args| {
            of_class_path(vm, args).and_then(|name| resources::all_urls(vm, name))
        })
        .add(
            "defineClass definePackage getDefinedPackage getDefinedPackages getPackage getPackages \
             setSigners isRegisteredAsParallelCapable setDefaultAssertionStatus \
             setPackageAssertionStatus setClassAssertionStatus clearAssertionStatus",
            unsupported,
        );
    // It has no URL, and so finds nothing that its parent does not.
    (table.class("java/net/URLClassLoader"))
        .add("<clinit> close findResource", nothing)
        .add("<init>", construct)
        .add("addURL newInstance getPermissions", outside_world)
        .add("getURLs", |vm, _| vm.object_array("java/net/URL", &[]))
        .add("findClass", |vm, args| Err(class::not_found(vm, args[1])))
        .add("findResources", |vm, _| {
            let empty = "emptyEnumeration()Ljava/util/Enumeration;";
            vm.invoke("java/util/Collections", empty, &[])
        })
        .calling("getResourceAsStream", |vm, args| {
            let find = vm.method_named(LOADER, "getResource(Ljava/lang/String;)Ljava/net/URL;")?;
            vm.invoke_then(find, args, |vm, url| {
                let url = url?;
                let stream = vm.object(url).map(|_| resources::open(vm, url));
                stream.unwrap_or(Ok(Value::NULL)).map(Reply::Now)
            })
        });
    (table.class("java/security/SecureClassLoader")).add("defineClass", unsupported);
    (table.class("java/util/ServiceLoader")).notice("<init>", require_delegation);
    (table.class("java/util/ResourceBundle")).notice("getBundle", require_delegation);
    // It would stay there for the tests that follow.
    (table.class("java/lang/Thread")).notice("setContextClassLoader", |vm, args| {
        match args[1].as_object().is_some_and(|it| is_custom(vm, it)) {
            true => outside_world(vm, args).map(drop),
            false => Ok(()),
        }
    });
}

fn is_custom(vm: &Vm, loader: Ref) -> bool {
    vm.class_of(loader).name != CLASS_PATH_LOADER
}

/// The name that the running method looks for. A custom loader runs its bytecode instead.
fn of_class_path(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    if vm.running().flags.is_static() {
        return Ok(args[0]);
    }
    let loader = vm.non_null(args[0])?;
    (!is_custom(vm, loader))
        .then_some(args[1])
        .ok_or(Stop::Decline)
}

fn construct(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let (loader, mut parent) = (vm.non_null(args[0])?, once(vm, "loader", "")?);
    for (&value, ty) in args[1..].iter().zip(vm.running().erased().parameters) {
        if ty.is_class(LOADER) {
            parent = value;
        } else if ty.is_class(program::STRING) {
            if vm.object(value).is_some() && vm.text(value)?.is_empty() {
                return Err(class::illegal_argument(vm));
            }
            set_loader_field(vm, loader, "name", value)?;
        } else if matches!(ty, program::Type::Array(_)) && !vm.elements(value)?.is_empty() {
            return Err(Reason::OutsideWorld.stop("a class loader with URLs"));
        }
    }
    if vm.object(parent).is_none() {
        return Err(Reason::Unsupported.stop("a class loader with no parent"));
    }
    set_loader_field(vm, loader, "parent", parent).map(|()| Value::VOID)
}

/// Where a field of `ClassLoader` lies, which a subclass may hide with one of its own.
fn loader_field(vm: &Vm, loader: Ref, name: &str) -> Run<usize> {
    let field = vm.program.find_field(vm.program.load(LOADER)?, name);
    let field = field.ok_or_else(|| Reason::Unsupported.stop("this JDK's class loaders"))?;
    Ok(loader.field(vm.program.field(field).offset))
}

fn set_loader_field(vm: &mut Vm, loader: Ref, name: &str, value: Value) -> Run<()> {
    let address = loader_field(vm, loader, name)?;
    vm.heap.set(address, value);
    Ok(())
}

/// Asks the parent for a class, and then the loader itself.
fn delegate(vm: &mut Vm, args: &[Value]) -> Run<Reply> {
    let (loader, name) = (vm.non_null(args[0])?, args[1]);
    let parent = vm.heap.get(loader_field(vm, loader, "parent")?);
    let load = vm.method_named(LOADER, "loadClass(Ljava/lang/String;Z)Ljava/lang/Class;")?;
    let find = vm.method_named(LOADER, "findClass(Ljava/lang/String;)Ljava/lang/Class;")?;
    vm.invoke_then(
        load,
        &[parent, name, false.into()],
        move |vm, found| match found {
            Err(Stop::Throw(it)) if vm.is_a(it, "java/lang/ClassNotFoundException") => {
                vm.invoke_then(find, &[loader.into(), name], |_, it| it.map(Reply::Now))
            }
            found => found.map(Reply::Now),
        },
    )
}

/// For natives that look on the class path whatever loader they are given. Ends the path if one
/// among the arguments has look-ups of its own.
pub fn require_delegation(vm: &mut Vm, args: &[Value]) -> Run<()> {
    const LOOK_UPS: &str = "loadClass findClass getResource getResources getResourceAsStream \
        findResource findResources";
    let kinds = args.iter().zip(&vm.running().arguments);
    let objects =
        kinds.filter_map(|(it, &kind)| it.as_object().filter(|_| kind == Kind::Reference));
    let mut next = objects.into_iter().find(|&it| vm.is_a(it, LOADER));
    while let Some(loader) = next {
        let owners =
            (vm.program.supertypes(vm.heap.class_of(loader))).filter(|it| !vm.is_jdk(it.id));
        let mut methods = owners.flat_map(|it| vm.program.methods_of(it.id));
        if methods.any(|it| is_listed(LOOK_UPS, &it.name)) {
            return Err(Reason::Unsupported.stop("a class loader with look-ups of its own"));
        }
        next = vm.heap.get(loader_field(vm, loader, "parent")?).as_object();
    }
    Ok(())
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

fn make_domain(vm: &mut Vm, entry: &str) -> Run<Value> {
    let (location, unknown) = (
        resources::location(vm, entry.parse().ok())?,
        Value::NULL.unstable(),
    );
    let fields = [
        ("location", location),
        ("signers", unknown),
        ("certs", unknown),
    ];
    let fields = [
        (
            "codesource",
            vm.object_with("java/security/CodeSource", &fields)?,
        ),
        ("classloader", once(vm, "loader", "")?),
        (
            "principals",
            vm.object_array("java/security/Principal", &[])?,
        ),
        ("permissions", unknown),
    ];
    vm.object_with("java/security/ProtectionDomain", &fields)
}

fn make_loader(vm: &mut Vm, _: &str) -> Run<Value> {
    let loader = crate::jdk::once::subclass(vm, LOADER, CLASS_PATH_LOADER, &[])?;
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
