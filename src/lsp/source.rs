//! The classes and members of a Java source, with their positions as the protocol counts them.

use std::ops::RangeInclusive;

use itertools::Itertools;
use lsp_types::{Position, Range};
use tree_sitter::{Node, Point};

use crate::project::syntax::{self, TEST_ANNOTATIONS, children};

/// Parsing a larger file after each key would be felt.
pub const MAX_BYTES: usize = 2 << 20;
/// Deeper classes are passed over.
const MAX_NESTING: usize = 32;
const CLASSES: [&str; 4] = [
    "class_declaration",
    "interface_declaration",
    "enum_declaration",
    "record_declaration",
];

#[derive(Default)]
pub struct Source {
    lines: Vec<String>,
    package: String,
    pub classes: Vec<Class>,
    /// Those with code. A local or anonymous class is a part of its member.
    pub members: Vec<Member>,
    pub has_tests: bool,
}

#[derive(Clone)]
pub struct Class {
    /// Such as `Outer.Inner`.
    pub path: String,
    pub name_range: Range,
    pub lines: RangeInclusive<u32>,
}

#[derive(Clone)]
pub struct Member {
    pub identity: Identity,
    pub lines: RangeInclusive<u32>,
    /// `None` for a field, a constant or an initialiser.
    pub method: Option<Method>,
}

/// The same for as long as a member is not edited, wherever it moves.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Identity {
    pub class: String,
    text: String,
}

#[derive(Clone)]
pub struct Method {
    /// That of its class for a constructor.
    pub name: String,
    /// Their types, as they are written.
    pub parameters: Vec<String>,
    /// Such as `put(K, List<V>)`.
    pub signature: String,
    pub name_range: Range,
    /// From its first statement to its last.
    pub statements: Option<RangeInclusive<u32>>,
}

/// Java and the protocol end lines alike, so this changes no position.
pub fn with_newlines(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

pub fn outermost(class: &str) -> &str {
    class.split('.').next().unwrap_or(class)
}

fn lines_of(node: Node) -> RangeInclusive<u32> {
    node.start_position().row as u32..=node.end_position().row as u32
}

fn code_in(node: Node) -> impl Iterator<Item = Node> {
    children(node).filter(|it| it.is_named() && !it.is_extra())
}

impl Source {
    /// Takes a text with `\n` between its lines, which may be half typed.
    pub fn of(text: &str) -> Self {
        let Some((_, tree)) = (text.len() <= MAX_BYTES)
            .then(|| syntax::parse(text))
            .flatten()
        else {
            return Self::default();
        };
        let mut source = Self {
            lines: text.split('\n').map(String::from).collect(),
            ..Self::default()
        };
        for node in code_in(tree.root_node()) {
            if node.kind() == "package_declaration" {
                let name = code_in(node).last().map_or("", |it| &text[it.byte_range()]);
                source.package = name.split_whitespace().collect();
            } else if CLASSES.contains(&node.kind()) {
                source.add_class(text, node, &[]);
            }
        }
        source
    }

    fn add_class(&mut self, text: &str, node: Node, outer: &[&str]) -> Option<()> {
        let (name, body) = (
            node.child_by_field_name("name")?,
            node.child_by_field_name("body")?,
        );
        let names = [outer, &[&text[name.byte_range()]]].concat();
        let path = names.join(".");
        self.classes.push(Class {
            path: path.clone(),
            name_range: self.range_of(name),
            lines: lines_of(node),
        });
        let members = code_in(body).flat_map(|it| match it.kind() {
            "enum_body_declarations" => code_in(it).collect(),
            _ => vec![it],
        });
        for member in members {
            if !CLASSES.contains(&member.kind()) {
                self.add_member(text, member, &path);
            } else if names.len() < MAX_NESTING {
                self.add_class(text, member, &names);
            }
        }
        Some(())
    }

    fn add_member(&mut self, text: &str, node: Node, class: &str) -> Option<()> {
        let is_method = ["method_declaration", "constructor_declaration"]
            .iter()
            .any(|it| node.kind().ends_with(it));
        let method = match is_method {
            true => Some(self.method(text, node)?),
            false => None,
        };
        let modifiers = code_in(node).filter(|it| it.kind() == "modifiers");
        let mut annotations = modifiers
            .flat_map(code_in)
            .filter_map(|it| it.child_by_field_name("name"));
        self.has_tests |= annotations.any(|it| {
            let simple_name = text[it.byte_range()].rsplit('.').next();
            simple_name.is_some_and(|it| TEST_ANNOTATIONS.contains(&it))
        });
        self.members.push(Member {
            identity: Identity {
                class: class.into(),
                text: text[node.byte_range()].into(),
            },
            lines: lines_of(node),
            method,
        });
        Some(())
    }

    /// `None` if it has no body.
    fn method(&self, text: &str, node: Node) -> Option<Method> {
        let (name, body) = (
            node.child_by_field_name("name")?,
            node.child_by_field_name("body")?,
        );
        let type_of = |parameter: Node| {
            let ty = code_in(parameter).find(|it| it.kind() != "modifiers")?;
            let suffix = match parameter.child_by_field_name("dimensions") {
                Some(brackets) => &text[brackets.byte_range()],
                None if parameter.kind() == "spread_parameter" => "...",
                None => "",
            };
            Some(text[ty.byte_range()].split_whitespace().join(" ") + suffix)
        };
        let parameters = node
            .child_by_field_name("parameters")
            .into_iter()
            .flat_map(code_in);
        let parameters = Vec::from_iter(parameters.filter_map(type_of));
        let (first, last) = (code_in(body).next(), code_in(body).last());
        Some(Method {
            name: text[name.byte_range()].into(),
            signature: format!("{}({})", &text[name.byte_range()], parameters.join(", ")),
            parameters,
            name_range: self.range_of(name),
            statements: first
                .zip(last)
                .map(|(a, b)| *lines_of(a).start()..=*lines_of(b).end()),
        })
    }

    fn position(&self, Point { row, column }: Point) -> Position {
        let before = self.lines.get(row).and_then(|it| it.get(..column));
        Position::new(
            row as u32,
            before.unwrap_or_default().encode_utf16().count() as u32,
        )
    }

    fn range_of(&self, node: Node) -> Range {
        Range::new(
            self.position(node.start_position()),
            self.position(node.end_position()),
        )
    }

    /// Without the space around it.
    pub fn range_of_line(&self, line: u32) -> Range {
        let text = self.lines.get(line as usize).map_or("", |it| it.trim_end());
        let at = |column| self.position(Point::new(line as usize, column));
        Range::new(at(text.len() - text.trim_start().len()), at(text.len()))
    }

    /// The internal name of a class.
    pub fn compiled_name(&self, class: &str) -> String {
        let folders = self.package.split_terminator('.');
        folders.chain([&*class.replace('.', "$")]).join("/")
    }

    pub fn methods(&self) -> impl Iterator<Item = (&Member, &Method)> {
        (self.members.iter()).filter_map(|it| Some((it, it.method.as_ref()?)))
    }

    /// Also those of the classes in it.
    pub fn members_of(&self, class: &str) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(move |it| {
            let rest = it.identity.class.strip_prefix(class);
            rest.is_some_and(|it| it.is_empty() || it.starts_with('.'))
        })
    }

    pub fn method_at(&self, line: u32) -> Option<(&Member, &Method)> {
        self.methods().find(|it| it.0.lines.contains(&line))
    }

    /// The innermost.
    pub fn class_at(&self, line: u32) -> Option<&Class> {
        self.classes.iter().rfind(|it| it.lines.contains(&line))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "package a . b;\n\
        /* é😀 */ enum Größe {\n\
          A { int hidden() { return 1; } };\n\
          // \\u00e9\n\
          @Deprecated\n\
          /* 😀😀 */ <T> void größe(final java.util.Map<T,\n T> all, int one[], String... rest) {\n\
            // none\n\
            run();\n\
          }\n\
          abstract void bodiless();\n\
          record Pair(int a) { Pair { } }\n\
        }\n";

    #[test]
    fn positions_count_utf16_with_any_line_end() {
        for end in ["\n", "\r\n", "\r"] {
            let source = Source::of(&with_newlines(&TEXT.replace('\n', end)));
            let span = |it: Range| (it.start.line, it.start.character, it.end.character);

            let methods = Vec::from_iter(source.methods().map(|it| it.1));

            assert_eq!(span(source.classes[0].name_range), (1, 15, 20));
            assert_eq!(span(methods[0].name_range), (5, 20, 25));
            assert_eq!(span(source.range_of_line(6)), (6, 1, 37));
            assert_eq!(methods[0].statements, Some(8..=8));
            assert_eq!(
                Vec::from_iter(methods.iter().map(|it| &*it.signature)),
                ["größe(java.util.Map<T, T>, int[], String...)", "Pair()"]
            );
            let inner = &source.class_at(11).unwrap().path;
            assert_eq!(source.compiled_name(inner), "a/b/Größe$Pair");
        }
    }

    #[test]
    fn every_half_typed_text_has_positions_inside_it() {
        for (end, _) in TEXT.char_indices() {
            let source = Source::of(&TEXT[..end]);
            for (_, method) in source.methods() {
                let Range { start, end } = method.name_range;
                let line = Vec::from_iter(source.lines[start.line as usize].encode_utf16());
                let name = &line[start.character as usize..end.character as usize];
                assert_eq!(String::from_utf16_lossy(name), method.name);
            }
        }
    }
}
