//! Spells types as briefly as is unambiguous, and collects the imports that this takes.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use program::generics::Generics;
use program::{ClassId, OBJECT, Program, Type, keyword, simple_name};

/// The default knows no program, and gives every class its simple name.
#[derive(Clone, Default)]
pub struct Imports<'p> {
    program: Option<&'p Program>,
    package: String,
    /// The Java release that the source must fit.
    pub(super) release: u16,
    /// The top-level class that each simple name stands for.
    simple_names: BTreeMap<String, String>,
    /// Methods, each after its class.
    statics: BTreeSet<(&'static str, &'static str)>,
}

fn split(name: &str) -> (&str, &str) {
    name.rsplit_once('/').unwrap_or(("", name))
}

impl<'p> Imports<'p> {
    pub fn new(program: &'p Program, package: &str, release: u16) -> Self {
        Self {
            program: Some(program),
            package: package.into(),
            release,
            ..Self::default()
        }
    }

    fn load(&self, name: &str) -> Option<(&'p Program, ClassId)> {
        Some((self.program?, self.program?.load(name).ok()?))
    }

    fn top_level(&mut self, name: &str) -> String {
        let (package, simple) = split(name);
        // Java 8 warns of the import of a deprecated class, where nothing can suppress that.
        let is_imported = ![self.package.as_str(), "java/lang"].contains(&package);
        if is_imported
            && self.release <= 8
            && self
                .load(name)
                .is_some_and(|(program, id)| program.is_deprecated_class(id))
        {
            return name.replace('/', ".");
        }
        if !self.simple_names.contains_key(simple) {
            // A class of our package hides one of `java.lang`, and has no other name in the default
            // package. So it keeps its simple name whether or not it is used.
            let neighbour = match self.package.as_str() {
                "" => simple.into(),
                own => format!("{own}/{simple}"),
            };
            let is_hidden = package != self.package && self.load(&neighbour).is_some();
            let owner = if is_hidden { neighbour } else { name.into() };
            self.simple_names.insert(simple.into(), owner);
        }
        match self.simple_names[simple] == name {
            true => simple.into(),
            false => name.replace('/', "."),
        }
    }

    pub fn ty(&mut self, ty: &Type) -> String {
        match ty {
            Type::Primitive(primitive) => keyword(*primitive).into(),
            Type::Array(element) => self.ty(element) + "[]",
            Type::Extends(bound) if bound.is_class(OBJECT) => "?".into(),
            Type::Extends(bound) => format!("? extends {}", self.ty(bound)),
            Type::Super(bound) => format!("? super {}", self.ty(bound)),
            Type::Variable(_) => self.ty(&Type::object()),
            Type::Class(_) if self.program.is_none() => self.inner(ty),
            Type::Class(class) => self.generic(&class.name, &class.arguments),
        }
    }

    /// A class without those around it.
    pub(super) fn inner(&mut self, ty: &Type) -> String {
        let name = ty.class_name().unwrap_or(OBJECT);
        let simple = match self.load(name) {
            Some((program, class)) => program.class(class).simple_name(),
            None => simple_name(name),
        };
        simple.to_string() + &self.arguments(ty.arguments())
    }

    /// The type arguments of the classes around an inner class come before its own.
    fn generic(&mut self, name: &str, arguments: &[Type]) -> String {
        let nested =
            |(program, id): (&'p Program, _)| Some((program, id, program.outer_class(id)?));
        let Some((program, id, outer)) = self.load(name).and_then(nested) else {
            return self.top_level(name) + &self.arguments(arguments);
        };
        let generics = Generics(program);
        let enclosing = generics.enclosing_instance(id);
        let inherited = enclosing.map_or(0, |it| generics.parameters(it).len());
        let (inherited, own) = arguments.split_at(inherited.min(arguments.len()));
        let outer = self.generic(&program.class(outer).name, inherited);
        format!("{outer}.{}", self.inner(&Type::generic(name, own.into())))
    }

    /// Type arguments in angle brackets, or nothing.
    pub(super) fn arguments(&mut self, arguments: &[Type]) -> String {
        match arguments {
            [] => String::new(),
            _ => format!("<{}>", arguments.iter().map(|it| self.ty(it)).join(", ")),
        }
    }

    pub(super) fn add_static(&mut self, class: &'static str, method: &'static str) {
        self.statics.insert((class, method));
    }

    /// The package, the static imports and the others, each followed by an empty line.
    pub(super) fn lines(&self) -> Vec<String> {
        let package = (!self.package.is_empty()).then(|| format!("package {};", self.package));
        let statics = (self.statics.iter()).map(|it| format!("import static {}.{};", it.0, it.1));
        let types = (self.simple_names.values())
            .filter(|name| ![self.package.as_str(), "java/lang"].contains(&split(name).0))
            .map(|name| format!("import {name};"));
        let mut lines = Vec::new();
        for group in [Vec::from_iter(package), statics.collect(), types.collect()] {
            lines.extend(group.iter().map(|it| it.replace('/', ".")).sorted().dedup());
            lines.extend(group.first().map(|_| String::new()));
        }
        lines
    }
}
