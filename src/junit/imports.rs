//! Spells types as briefly as is unambiguous, and collects the imports that this takes.

use std::collections::{BTreeMap, BTreeSet};

use program::generics::Generics;
use program::{ClassId, OBJECT, Program, Shape, Type, keyword};

#[derive(Clone)]
pub struct Imports<'p> {
    program: &'p Program,
    package: &'p str,
    /// The Java release that the source must fit.
    pub release: u16,
    /// The top-level class that each simple name stands for.
    simple_names: BTreeMap<String, String>,
    assertions: BTreeSet<&'static str>,
}

fn split(name: &str) -> (&str, &str) {
    name.rsplit_once('/').unwrap_or(("", name))
}

impl<'p> Imports<'p> {
    pub fn new(program: &'p Program, package: &'p str, release: u16) -> Self {
        Self {
            program,
            package,
            release,
            simple_names: BTreeMap::new(),
            assertions: BTreeSet::new(),
        }
    }

    /// A top-level class, by its internal name.
    pub fn named(&mut self, name: &str) -> String {
        let (package, simple) = split(name);
        if !self.simple_names.contains_key(simple) {
            // A class of our package hides one of `java.lang`, and has no other name in the default
            // package. So it keeps its simple name whether or not it is used.
            let neighbour = if self.package.is_empty() {
                simple.into()
            } else {
                format!("{}/{simple}", self.package)
            };
            let is_hidden = package != self.package && self.program.load(&neighbour).is_ok();
            self.simple_names.insert(
                simple.into(),
                if is_hidden { neighbour } else { name.into() },
            );
        }
        if self.simple_names[simple] == name {
            simple.into()
        } else {
            name.replace('/', ".")
        }
    }

    /// A class without type arguments.
    pub fn class(&mut self, id: ClassId) -> String {
        let class = self.program.class(id);
        match (class.shape, self.program.outer_class(id)) {
            (Shape::Primitive(_), _) => class.name.clone(),
            (Shape::Array(element), _) => self.class(element) + "[]",
            (Shape::Instance, Some(outer)) => {
                format!("{}.{}", self.class(outer), class.simple_name())
            }
            (Shape::Instance, None) => self.named(&class.name),
        }
    }

    pub fn ty(&mut self, ty: &Type) -> String {
        match ty {
            Type::Primitive(primitive) => keyword(*primitive).into(),
            Type::Array(element) => self.ty(element) + "[]",
            Type::Extends(bound) if bound.is_class(OBJECT) => "?".into(),
            Type::Extends(bound) => format!("? extends {}", self.ty(bound)),
            Type::Super(bound) => format!("? super {}", self.ty(bound)),
            Type::Variable(_) => self.named(OBJECT),
            Type::Class(class) => match self.program.load(&class.name) {
                Ok(id) => self.generic(id, &class.arguments),
                Err(_) => self.named(&class.name),
            },
        }
    }

    fn generic(&mut self, id: ClassId, arguments: &[Type]) -> String {
        let generics = Generics(self.program);
        let outer = generics.enclosing_instance(id);
        let inherited = outer
            .map_or(0, |outer| generics.parameters(outer).len())
            .min(arguments.len());
        let (inherited, own) = arguments.split_at(inherited);
        let name = match outer {
            Some(outer) => format!(
                "{}.{}",
                self.generic(outer, inherited),
                self.program.class(id).simple_name()
            ),
            None => self.class(id),
        };
        name + &self.arguments(own)
    }

    /// Type arguments in angle brackets, or nothing.
    pub fn arguments(&mut self, arguments: &[Type]) -> String {
        let spelled: Vec<String> = arguments.iter().map(|argument| self.ty(argument)).collect();
        if spelled.is_empty() {
            String::new()
        } else {
            format!("<{}>", spelled.join(", "))
        }
    }

    pub fn assertion(&mut self, name: &'static str) -> &'static str {
        self.assertions.insert(name);
        name
    }

    /// Static imports, then the others, each group followed by an empty line.
    pub fn lines(&self, assertions_class: &str) -> Vec<String> {
        let statics = self
            .assertions
            .iter()
            .map(|name| format!("import static {assertions_class}.{name};"));
        let needed = self
            .simple_names
            .values()
            .filter(|name| ![self.package, "java/lang"].contains(&split(name).0));
        let types: BTreeSet<String> = needed
            .map(|name| format!("import {};", name.replace('/', ".")))
            .collect();
        let groups = [statics.collect::<Vec<_>>(), types.into_iter().collect()];
        groups
            .into_iter()
            .filter(|group| !group.is_empty())
            .flat_map(|group| group.into_iter().chain([String::new()]))
            .collect()
    }
}
