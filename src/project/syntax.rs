//! Parses Java source.

use itertools::Itertools;
use tree_sitter::{Node, Parser, Tree};

pub const TEST_ANNOTATIONS: [&str; 5] = [
    "Test",
    "ParameterizedTest",
    "RepeatedTest",
    "TestFactory",
    "Nested",
];

/// With the text that the tree is of. That has `_` for the backslash of each Unicode escape, which
/// the parser cannot take.
pub fn parse(source: &str) -> Option<(String, Tree)> {
    let text = source
        .split("\\\\")
        .map(|it| it.replace("\\u", "_u"))
        .join("\\\\");
    let mut parser = Parser::new();
    parser
        .set_language(&tree_sitter_java::LANGUAGE.into())
        .ok()?;
    let tree = parser.parse(&text, None)?;
    Some((text, tree))
}

pub fn children(node: Node) -> impl Iterator<Item = Node> {
    Vec::from_iter(node.children(&mut node.walk())).into_iter()
}
