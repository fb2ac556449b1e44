//! Java types, as descriptors and generic signatures spell them.

use solver::Primitive;

pub const OBJECT: &str = "java/lang/Object";
pub const STRING: &str = "java/lang/String";

/// The JVM allows arrays of 255 dimensions. Nothing else nests nearly as deep.
const MAX_NESTING: usize = 256;

/// Each primitive with its descriptor, keyword and box.
pub const PRIMITIVES: [(Primitive, char, &str, &str); 8] = [
    (Primitive::Boolean, 'Z', "boolean", "java/lang/Boolean"),
    (Primitive::Byte, 'B', "byte", "java/lang/Byte"),
    (Primitive::Char, 'C', "char", "java/lang/Character"),
    (Primitive::Short, 'S', "short", "java/lang/Short"),
    (Primitive::Int, 'I', "int", "java/lang/Integer"),
    (Primitive::Long, 'J', "long", "java/lang/Long"),
    (Primitive::Float, 'F', "float", "java/lang/Float"),
    (Primitive::Double, 'D', "double", "java/lang/Double"),
];

pub fn letter(primitive: Primitive) -> char {
    PRIMITIVES[primitive as usize].1
}

pub fn keyword(primitive: Primitive) -> &'static str {
    PRIMITIVES[primitive as usize].2
}

#[inline]
pub fn box_name(primitive: Primitive) -> &'static str {
    PRIMITIVES[primitive as usize].3
}

/// The primitive that a class boxes.
pub fn unboxed(class: &str) -> Option<Primitive> {
    Some(PRIMITIVES.iter().find(|row| row.3 == class)?.0)
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Primitive(Primitive),
    Class(ClassType),
    Array(Box<Type>),
    Variable(String),
    /// `? extends T`. A bare `?` extends `Object`.
    Extends(Box<Type>),
    /// `? super T`.
    Super(Box<Type>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ClassType {
    pub name: String,
    /// The arguments of the enclosing classes of an inner class, then its own. Empty if raw.
    pub arguments: Vec<Type>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TypeParameter {
    pub name: String,
    pub bounds: Vec<Type>,
}

#[derive(Clone, Debug, Default)]
pub struct ClassSignature {
    pub type_parameters: Vec<TypeParameter>,
    /// The superclass, then the interfaces.
    pub supertypes: Vec<Type>,
}

#[derive(Clone, Debug, Default)]
pub struct MethodSignature {
    pub type_parameters: Vec<TypeParameter>,
    pub parameters: Vec<Type>,
    /// `None` is `void`.
    pub result: Option<Type>,
}

impl Type {
    pub fn parse(text: &str) -> Option<Self> {
        let mut parser = Parser(text);
        parser.ty(0).filter(|_| parser.0.is_empty())
    }

    pub fn class(name: &str) -> Self {
        Self::generic(name, Vec::new())
    }

    pub fn generic(name: &str, arguments: Vec<Self>) -> Self {
        Self::Class(ClassType {
            name: name.into(),
            arguments,
        })
    }

    pub fn object() -> Self {
        Self::class(OBJECT)
    }

    pub fn class_name(&self) -> Option<&str> {
        match self {
            Self::Class(class) => Some(&class.name),
            _ => None,
        }
    }

    pub fn primitive(&self) -> Option<Primitive> {
        match self {
            Self::Primitive(primitive) => Some(*primitive),
            _ => None,
        }
    }

    /// How many registers a value takes.
    pub fn width(&self) -> u16 {
        (self.primitive()).map_or(1, |it| crate::Kind::of_sort(it.sort()).width())
    }

    pub fn is_class(&self, name: &str) -> bool {
        self.class_name() == Some(name)
    }

    pub fn arguments(&self) -> &[Self] {
        match self {
            Self::Class(class) => &class.arguments,
            _ => &[],
        }
    }

    /// As a `Signature` attribute has it, but with all of an inner class's arguments at its end.
    pub fn signature(&self) -> String {
        match self {
            Self::Class(ClassType { name, arguments }) if !arguments.is_empty() => {
                let arguments: String = arguments.iter().map(Self::signature).collect();
                format!("L{name}<{arguments}>;")
            }
            Self::Array(element) => format!("[{}", element.signature()),
            Self::Variable(name) => format!("T{name};"),
            Self::Extends(bound) if bound.is_class(OBJECT) => "*".into(),
            Self::Extends(bound) => format!("+{}", bound.signature()),
            Self::Super(bound) => format!("-{}", bound.signature()),
            Self::Primitive(_) | Self::Class(_) => self.descriptor(),
        }
    }

    pub fn descriptor(&self) -> String {
        match self {
            Self::Primitive(primitive) => letter(*primitive).into(),
            Self::Array(element) => format!("[{}", element.descriptor()),
            other => format!("L{};", other.class_name().unwrap_or(OBJECT)),
        }
    }
}

impl ClassSignature {
    pub fn parse(text: &str) -> Option<Self> {
        let mut parser = Parser(text);
        let type_parameters = parser.type_parameters()?;
        let mut supertypes = Vec::new();
        while !parser.0.is_empty() {
            supertypes.push(parser.ty(0)?);
        }
        Some(Self {
            type_parameters,
            supertypes,
        })
    }
}

impl MethodSignature {
    pub fn parse(text: &str) -> Option<Self> {
        let mut parser = Parser(text);
        let type_parameters = parser.type_parameters()?;
        parser.eat('(').then_some(())?;
        let mut parameters = Vec::new();
        while !parser.eat(')') {
            parameters.push(parser.ty(0)?);
        }
        let result = if parser.eat('V') {
            None
        } else {
            Some(parser.ty(0)?)
        };
        Some(Self {
            type_parameters,
            parameters,
            result,
        })
    }
}

/// The text that is still to be read.
struct Parser<'a>(&'a str);

impl<'a> Parser<'a> {
    fn eat(&mut self, expected: char) -> bool {
        let rest = self.0.strip_prefix(expected);
        rest.inspect(|rest| self.0 = rest).is_some()
    }

    fn name_until(&mut self, ends: &[char]) -> Option<&'a str> {
        let (name, rest) = self.0.split_at(self.0.find(ends)?);
        self.0 = rest;
        (!name.is_empty()).then_some(name)
    }

    fn ty(&mut self, depth: usize) -> Option<Type> {
        if depth > MAX_NESTING {
            return None;
        }
        if self.eat('[') {
            Some(Type::Array(Box::new(self.ty(depth + 1)?)))
        } else if self.eat('L') {
            self.class_type(depth).map(Type::Class)
        } else if self.eat('T') {
            let name = self.name_until(&[';'])?;
            self.eat(';').then(|| Type::Variable(name.into()))
        } else {
            let row = PRIMITIVES.iter().find(|row| self.eat(row.1))?;
            Some(Type::Primitive(row.0))
        }
    }

    fn class_type(&mut self, depth: usize) -> Option<ClassType> {
        let mut name = String::new();
        let mut arguments = Vec::new();
        loop {
            name.push_str(self.name_until(&[';', '<', '.'])?);
            if self.eat('<') {
                while !self.eat('>') {
                    arguments.push(self.type_argument(depth + 1)?);
                }
            }
            if !self.eat('.') {
                return self.eat(';').then_some(ClassType { name, arguments });
            }
            name.push('$');
        }
    }

    fn type_argument(&mut self, depth: usize) -> Option<Type> {
        if self.eat('*') {
            Some(Type::Extends(Box::new(Type::object())))
        } else if self.eat('+') {
            Some(Type::Extends(Box::new(self.ty(depth)?)))
        } else if self.eat('-') {
            Some(Type::Super(Box::new(self.ty(depth)?)))
        } else {
            self.ty(depth)
        }
    }

    fn type_parameters(&mut self) -> Option<Vec<TypeParameter>> {
        let mut parameters = Vec::new();
        if self.eat('<') {
            while !self.eat('>') {
                let name = self.name_until(&[':'])?.into();
                let mut bounds = Vec::new();
                while self.eat(':') {
                    // The class bound is empty where there are only interface bounds.
                    if !self.0.starts_with(':') {
                        bounds.push(self.ty(0)?);
                    }
                }
                parameters.push(TypeParameter { name, bounds });
            }
        }
        Some(parameters)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inner_class_types_keep_the_arguments_of_their_outer_class() {
        let parsed = Type::parse("La/Outer<TK;>.Inner<-Ljava/lang/String;>;").unwrap();
        let wildcard = Type::Super(Box::new(Type::class(STRING)));
        assert!(parsed.is_class("a/Outer$Inner"));
        assert_eq!(parsed.arguments(), [Type::Variable("K".into()), wildcard]);
    }

    #[test]
    fn interface_bounds_follow_an_empty_class_bound() {
        let signature = MethodSignature::parse("<T::La/A;:La/B;>([TT;J)V").unwrap();
        let bounds = &signature.type_parameters[0].bounds;
        assert_eq!(bounds, &[Type::class("a/A"), Type::class("a/B")]);
        assert_eq!(signature.parameters[1], Type::Primitive(Primitive::Long));
        assert_eq!(signature.result, None);
    }

    #[test]
    fn malformed_and_bottomless_types_are_refused() {
        for text in ["", "L;", "La/B", "La<;", "II", "Q", &"[".repeat(100_000)] {
            assert_eq!(Type::parse(text), None);
        }
    }
}
