//! The classes that a run can see: the class path, the JDK, their hierarchy and their decoded code.
//!
//! Classes load on demand and never change afterwards, so threads share one [`Program`]. Ids follow
//! the order of loading, which depends on thread timing: compare them, but never order by them.

#[cfg(test)]
extern crate self as program;

mod added_tests;
pub mod analysis;
mod annotations;
mod attributes;
pub mod bytecode;
mod class;
mod classpath;
mod closure;
mod code;
mod debug_info;
mod decode;
mod error;
#[cfg(test)]
#[path = "../../tests/support/fixtures.rs"]
mod fixtures;
mod gates;
pub mod generics;
mod hierarchy;
mod ids;
mod index;
mod jdk;
mod lambda;
mod launcher;
mod layout;
mod mentions;
mod mock;
mod modules;
mod parse;
mod pool;
mod reflection;
mod releases;
mod spelling;
mod synthetic;
mod types;
mod typing;
mod validate;
mod versions;
mod visibility;
mod withheld;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError, RwLock};

use rustc_hash::{FxHashMap, FxHashSet};
use solver::Primitive;

pub use annotations::Annotation;
pub use class::{Class, Field, Flags, Method, Nesting, Origin, Shape};
use classpath::ClassPath;
pub use classpath::{Found, ListedEntry, ResourceList};
pub use closure::closure;
pub use code::{
    CallKind, ClassRef, Code, Comparison, Constant, DynamicSite, FieldRef, Handle, Handler, Insn,
    Kind, MethodRef, Operand, Reg, Switch,
};
pub use debug_info::Local;
pub use error::{InputError, LinkError};
pub use gates::GATE;
pub use hierarchy::{RUNTIME_EXCEPTION, UNCHECKED};
pub use ids::{ClassId, FieldId, MethodId};
use index::EntryIndex;
pub use jdk::Jdk;
pub use mentions::mentioned_classes;
pub use synthetic::{ClassDraft, MethodDraft, STUB_SUFFIX};
pub use types::{
    MethodSignature, OBJECT, PRIMITIVES, STRING, Type, TypeParameter, box_name, keyword, unboxed,
};
pub use versions::Counterparts;
pub use withheld::Withheld;

/// A hierarchy deeper than this is taken for damage.
const MAX_HIERARCHY_DEPTH: usize = 256;

/// Whether a name is in a table that has white space between its names.
pub fn is_listed(names: &str, name: &str) -> bool {
    names.split_ascii_whitespace().any(|listed| listed == name)
}

/// Whether a name starts with any of the words in such a table.
pub fn starts_with_any(words: &str, name: &str) -> bool {
    (words.split_ascii_whitespace()).any(|word| name.starts_with(word))
}

/// A class's internal name without its package and the classes around it.
pub fn simple_name(name: &str) -> &str {
    name.rsplit(['/', '$']).next().unwrap_or(name)
}

pub struct Program {
    jdk: Jdk,
    classpath: ClassPath,
    classes: boxcar::Vec<Class>,
    methods: boxcar::Vec<Method>,
    fields: boxcar::Vec<Field>,
    by_name: RwLock<FxHashMap<Box<str>, Result<ClassId, LinkError>>>,
    /// The class files of existing tests.
    tests: RwLock<FxHashMap<String, Vec<u8>>>,
    indexes: Vec<OnceLock<EntryIndex>>,
    releases: releases::Releases,
    services: Mutex<FxHashMap<ClassId, Vec<String>>>,
    build_properties: FxHashSet<String>,
    suite_suffix: Option<&'static str>,
    withheld: Withheld,
    visibility: visibility::Visibility,
}

impl Program {
    pub fn open(jdk: Jdk, classpath: &[PathBuf]) -> Result<Self, InputError> {
        let classpath = ClassPath::open(classpath, jdk.major())?;
        let program = Self {
            jdk,
            indexes: (0..classpath.len()).map(|_| OnceLock::new()).collect(),
            classpath,
            classes: boxcar::Vec::new(),
            methods: boxcar::Vec::new(),
            fields: boxcar::Vec::new(),
            by_name: RwLock::default(),
            tests: RwLock::default(),
            releases: releases::Releases::default(),
            services: Mutex::default(),
            build_properties: FxHashSet::default(),
            suite_suffix: None,
            withheld: Withheld::default(),
            visibility: visibility::Visibility::default(),
        };
        program
            .load(OBJECT)
            .map_err(|error| program.jdk.unusable(error.to_string()))?;
        Ok(program)
    }

    /// Takes the names of the system properties that the project's build gives its tests.
    #[must_use]
    pub fn with_build_properties(mut self, names: impl IntoIterator<Item = String>) -> Self {
        self.build_properties.extend(names);
        self
    }

    /// Whether the project's build gives its tests this system property.
    pub fn build_sets_property(&self, name: &str) -> bool {
        self.build_properties.contains(name)
    }

    /// Takes what the names of suites have to end in for the project's build to run them.
    #[must_use]
    pub fn with_suite_suffix(self, suite_suffix: Option<&'static str>) -> Self {
        Self {
            suite_suffix,
            ..self
        }
    }

    pub fn suite_suffix(&self) -> Option<&'static str> {
        self.suite_suffix
    }

    #[must_use]
    pub fn withholding(self, withheld: Withheld) -> Self {
        Self { withheld, ..self }
    }

    pub fn withheld(&self) -> &Withheld {
        &self.withheld
    }

    /// The resources of each folder on the class path, and of the jars that are wanted.
    pub fn resource_lists(&self, wants_jar: &dyn Fn(&Path) -> bool) -> Vec<ResourceList<'_>> {
        self.classpath.resource_lists(wants_jar)
    }

    #[inline]
    pub fn jdk(&self) -> &Jdk {
        &self.jdk
    }

    /// The class path as javac and a real JVM need it: with the entries that manifests name, and
    /// with the parts of nested archives as jars, which last as long as the program does.
    pub fn real_classpath(&self) -> Vec<ListedEntry> {
        let services = self.visibility.services.iter();
        let mut entries = self.classpath.listed();
        entries.extend(services.map(|it| it.path().to_owned().into()));
        entries
    }

    /// The entry of [`Self::real_classpath`] that has a class.
    pub fn entry_with(&self, class: &str) -> Option<PathBuf> {
        let (entry, _) = self.classpath.read(&format!("{class}.class"))?;
        self.classpath.paths().into_iter().nth(entry)
    }

    /// Whether a test can lie in the class's package, which a signed or sealed jar forbids.
    pub fn admits_tests_beside(&self, class: &Class) -> bool {
        class.origin != Origin::Jdk
            && !matches!(class.origin, Origin::ClassPath(entry) if self.classpath.guards(entry, class.package()))
    }

    #[inline]
    pub fn class(&self, id: ClassId) -> &Class {
        &self.classes[id.index()]
    }

    #[inline]
    pub fn method(&self, id: MethodId) -> &Method {
        &self.methods[id.0 as usize]
    }

    #[inline]
    pub fn field(&self, id: FieldId) -> &Field {
        &self.fields[id.0 as usize]
    }

    pub fn methods_of(&self, class: ClassId) -> impl Iterator<Item = &Method> {
        self.class(class).methods.iter().map(|&id| self.method(id))
    }

    pub fn fields_of(&self, class: ClassId) -> impl Iterator<Item = &Field> {
        self.class(class).fields.iter().map(|&id| self.field(id))
    }

    pub fn methods_in(&self, classes: &[ClassId]) -> impl Iterator<Item = &Method> {
        classes.iter().flat_map(|&class| self.methods_of(class))
    }

    /// The fields of an instance, inherited ones first.
    pub fn layout_of(&self, class: ClassId) -> impl Iterator<Item = &Field> {
        self.class(class).layout.iter().map(|&id| self.field(id))
    }

    pub fn declaring_class(&self, method: MethodId) -> &Class {
        self.class(self.method(method).class)
    }

    /// Loads a class by its internal name: `a/b/C`, or a descriptor for an array.
    pub fn load(&self, name: &str) -> Result<ClassId, LinkError> {
        self.load_below(name, &mut Vec::new())
    }

    /// Those of the classes that can be loaded.
    pub fn load_all(
        &self,
        names: impl IntoIterator<Item: AsRef<str>>,
    ) -> impl Iterator<Item = ClassId> {
        (names.into_iter()).filter_map(|name| self.load(name.as_ref()).ok())
    }

    /// The internal name for `a.b.C`, where the last dots may stand for `$`. A damaged class is
    /// found too. If there is none, every dot is taken to follow a package.
    pub fn internal_name(&self, qualified: &str) -> String {
        let plain = qualified.replace('.', "/");
        let mut spellings = std::iter::successors(Some(plain.clone()), |name| {
            (name.rsplit_once('/')).map(|(outer, inner)| format!("{outer}${inner}"))
        });
        (spellings.find(|it| self.load(it) != Err(LinkError::missing(it)))).unwrap_or(plain)
    }

    /// Loads the erasure of a type, primitives included.
    pub fn load_type(&self, ty: &Type) -> Result<ClassId, LinkError> {
        match ty {
            Type::Primitive(primitive) => Ok(self.primitive(Some(*primitive))),
            Type::Class(class) => self.load(&class.name),
            Type::Array(element) => Ok(self.array_of(self.load_type(element)?)),
            Type::Variable(_) | Type::Extends(_) | Type::Super(_) => self.load(OBJECT),
        }
    }

    /// The class of a primitive type, or of `void`.
    pub fn primitive(&self, primitive: Option<Primitive>) -> ClassId {
        let name = primitive.map_or("void", keyword);
        // The key has a character that no class name may hold, since a class may be named `int`.
        self.define_once(&format!(";{name}"), || {
            ClassDraft::builtin(name.into(), Shape::Primitive(primitive), None, Vec::new())
        })
    }

    pub fn array_of(&self, element: ClassId) -> ClassId {
        *self.class(element).array.get_or_init(|| {
            let name = format!("[{}", self.class(element).descriptor());
            let interfaces = ["java/lang/Cloneable", "java/io/Serializable"];
            let interfaces = self.load_all(interfaces).collect();
            let object = self.load(OBJECT).ok();
            self.define_once(&name, || {
                ClassDraft::builtin(name.clone(), Shape::Array(element), object, interfaces)
            })
        })
    }

    /// The decoded body of a method, or `None` if it is abstract or native.
    pub fn code(&self, method: MethodId) -> Result<Option<&Code>, LinkError> {
        let method = self.method(method);
        let decoded = method.code.get_or_init(|| {
            let class = self.class(method.class);
            self.checked_code(class, method).map_err(|cause| {
                let cause = format!("method {}: {cause}", method.name);
                self.damaged(&class.name, class.origin, cause)
            })
        });
        decoded.as_ref().map(Option::as_ref).map_err(Clone::clone)
    }

    /// Empty if the method has no body, or a damaged one.
    pub fn insns(&self, method: MethodId) -> &[Insn] {
        (self.code(method).ok().flatten()).map_or(&[], |code| &code.insns)
    }

    /// The methods that a method's calls name, as far as those exist.
    pub fn callees(&self, method: MethodId) -> impl Iterator<Item = MethodId> {
        self.insns(method).iter().filter_map(|insn| match insn {
            Insn::Invoke { method, .. } => self.resolve_method(method).ok(),
            _ => None,
        })
    }

    /// `None` if the class has no line numbers.
    pub fn line(&self, method: MethodId, insn: u32) -> Option<u16> {
        let line = *self.code(method).ok()??.lines.get(insn as usize)?;
        (line > 0).then_some(line)
    }

    fn checked_code(&self, class: &Class, method: &Method) -> Result<Option<Code>, String> {
        let code = (self.body(method.id).map(|it| decode::method(method, &it))).transpose()?;
        if class.is_on_class_path() {
            if code.is_none() != (method.flags.is_abstract() || method.flags.is_native()) {
                return Err("its body does not fit its modifiers".into());
            }
            let receiver = (!method.flags.is_static()).then_some(class.name.as_str());
            (code.iter())
                .try_for_each(|it| typing::check(self, receiver, &method.descriptor, it))?;
        }
        Ok(code)
    }

    /// Whether a class comes from a folder on the class path, as a project's own code does.
    pub fn is_in_folder(&self, class: ClassId) -> bool {
        matches!(self.class(class).origin, Origin::ClassPath(entry) if self.classpath.is_folder(entry))
    }

    pub fn is_folder(&self, entry: usize) -> bool {
        self.classpath.is_folder(entry)
    }

    /// The entries of the class path that have a resource.
    pub fn find_resource(&self, name: &str) -> impl Iterator<Item = (usize, Found)> {
        self.classpath.find(name)
    }

    /// A resource from the class path.
    pub fn resource(&self, name: &str) -> Option<Vec<u8>> {
        self.classpath.read(name)?.1.ok()
    }

    pub fn resource_in(&self, entry: usize, name: &str) -> Option<Vec<u8>> {
        self.classpath.read_from(entry, name)?.ok()
    }

    fn damaged(&self, name: &str, origin: Origin, cause: impl Into<String>) -> LinkError {
        LinkError::Damaged {
            class: name.replace('/', "."),
            source_name: self.place_of(name, origin),
            cause: cause.into(),
        }
    }

    fn place_of(&self, name: &str, origin: Origin) -> String {
        match origin {
            Origin::ClassPath(entry) => self.classpath.describe(entry, name),
            Origin::Test => "your tests".into(),
            Origin::Jdk | Origin::Synthetic => "the JDK".into(),
        }
    }

    fn known(&self, name: &str) -> Option<Result<ClassId, LinkError>> {
        let by_name = self.by_name.read().unwrap_or_else(PoisonError::into_inner);
        by_name.get(name).cloned()
    }

    /// `subclasses` are the classes whose loading led here.
    fn load_below(&self, name: &str, subclasses: &mut Vec<String>) -> Result<ClassId, LinkError> {
        if let Some(known) = self.known(name) {
            return known;
        }
        if name.starts_with('[') {
            let ty = Type::parse(name).ok_or_else(|| LinkError::missing(name))?;
            return self.load_type(&ty);
        }
        if subclasses.len() > MAX_HIERARCHY_DEPTH {
            return Err(LinkError::TooDeep(subclasses[0].replace('/', ".")));
        } else if subclasses.iter().any(|below| below == name) {
            let entry = self.classpath.read(&format!("{name}.class"));
            let origin = entry.map_or(Origin::Jdk, |(entry, _)| Origin::ClassPath(entry));
            return Err(LinkError::Cyclic {
                class: name.replace('/', "."),
                source_name: self.place_of(name, origin),
            });
        }
        subclasses.push(name.into());
        let draft = self.read_class(name, subclasses);
        subclasses.pop();
        match draft {
            Ok(draft) => Ok(self.define_once(name, || draft)),
            // Which class is named depends on where the hierarchy was entered.
            Err(error @ (LinkError::Cyclic { .. } | LinkError::TooDeep(_))) => Err(error),
            Err(error) => {
                let mut by_name = self.by_name.write().unwrap_or_else(PoisonError::into_inner);
                by_name.entry(name.into()).or_insert(Err(error)).clone()
            }
        }
    }

    fn read_class(&self, name: &str, below: &mut Vec<String>) -> Result<ClassDraft, LinkError> {
        let file_name = format!("{name}.class");
        let (origin, bytes) = match self.jdk.read(&file_name) {
            Some(bytes) => (Origin::Jdk, Ok(bytes)),
            None if let Some(bytes) = self.test_file(name) => (Origin::Test, Ok(bytes)),
            None => {
                let found = self.classpath.read(&file_name);
                let (entry, bytes) = found.ok_or_else(|| LinkError::missing(name))?;
                (Origin::ClassPath(entry), bytes)
            }
        };
        let damaged = |cause: String| self.damaged(name, origin, cause);
        let parsed = bytes.and_then(|bytes| parse::class(name, &bytes, origin));
        let parsed = parsed.map_err(damaged)?;
        let mut draft = parsed.draft;
        if let Some(superclass) = &parsed.superclass {
            draft.superclass = Some(self.load_below(superclass, below)?);
        }
        for interface in &parsed.interfaces {
            draft.interfaces.push(self.load_below(interface, below)?);
        }
        if origin != Origin::Jdk {
            self.validate(&draft).map_err(damaged)?;
        }
        Ok(draft)
    }
}
