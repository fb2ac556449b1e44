//! Where the parts of a Java file lie, and hashes of them that ignore layout and comments.

use std::ops::Range;

use tree_sitter::Node;

use super::record::short_hash;
use crate::junit::suite_stem;
use crate::project::syntax::{self, TEST_ANNOTATIONS, children};

/// A member's hash has so many digits for its body alone, and as many for all of it.
pub const DIGITS: usize = 4;

#[derive(Clone, Debug, Default)]
pub struct Outline {
    /// The file with `_` for all that the parser cannot take: Unicode escapes, and bytes that are not UTF-8.
    pub text: String,
    /// The same with its escapes.
    source: String,
    pub package: String,
    /// Empty at the start of the file, if it has no package.
    pub package_range: Range<usize>,
    pub imports: Vec<Import>,
    /// From the class's first annotation or modifier to its name.
    pub head: Range<usize>,
    pub name: String,
    pub annotations: Vec<(String, Range<usize>)>,
    /// The tokens from the class's name to its body, such as those of `extends`.
    pub supertypes: String,
    /// Between the braces.
    pub body: Range<usize>,
    pub members: Vec<Member>,
    /// Line comments that follow each other count as one.
    pub comments: Vec<Comment>,
    pub identifiers: Vec<Identifier>,
    /// Whether it declares more than that class.
    pub has_other_types: bool,
}

#[derive(Clone, Debug)]
pub struct Import {
    pub range: Range<usize>,
    pub is_static: bool,
    /// Such as `a.b.C` or `a.b.*`.
    pub name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Test,
    Method,
    Field,
    Other,
}

#[derive(Clone, Debug)]
pub struct Member {
    pub range: Range<usize>,
    pub kind: Kind,
    pub name: String,
    /// By their simple names.
    pub annotations: Vec<String>,
    pub hash: String,
    /// The tokens of a field after its modifiers, as a statement's would be. Empty for a static one.
    pub declaration: String,
    pub statements: Vec<Statement>,
    /// Where a method's body starts, and whether `throws` stands before it.
    pub body_start: usize,
    pub throws: bool,
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub range: Range<usize>,
    pub tokens: String,
}

#[derive(Clone, Debug)]
pub struct Comment {
    pub range: Range<usize>,
    /// Where each of its lines lies, if it is made of line comments.
    pub lines: Vec<Range<usize>>,
}

#[derive(Clone, Debug)]
pub struct Identifier {
    pub range: Range<usize>,
    pub name: String,
    /// It follows a dot.
    pub is_selected: bool,
    pub is_called: bool,
}

impl Import {
    pub fn simple_name(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or_default()
    }
}

impl Outline {
    /// The error is the line at which the file stops being a class. An error inside a member is
    /// left to the compiler.
    pub fn of(file: &[u8]) -> Result<Self, usize> {
        let source = as_text(file);
        let (text, tree) = syntax::parse(&source).ok_or(1_usize)?;
        let root = tree.root_node();
        let mut outline = Self {
            text,
            source,
            ..Self::default()
        };
        let is_class = |it: &Node| it.kind() == "class_declaration";
        let classes = Vec::from_iter(children(root).filter(is_class));
        let is_suite = |it: &&Node| suite_stem(&outline.field(**it, "name")).is_some();
        let class = classes.iter().find(is_suite).or(classes.first()).copied();
        let body = class.and_then(|it| it.child_by_field_name("body"));
        let outside_members = children(root).chain(body.into_iter().flat_map(children));
        if let Some(error) = outside_members
            .into_iter()
            .find(|it| it.is_error() || it.is_missing())
        {
            return Err(error.start_position().row + 1);
        }
        let (class, body) = class.zip(body).ok_or(root.end_position().row + 1)?;
        for node in children(root).filter(|it| it.is_named() && !it.is_extra() && *it != class) {
            outline.read_declaration(node);
        }
        let name = class
            .child_by_field_name("name")
            .map_or(0..0, |it| it.byte_range());
        (outline.name, outline.head) =
            (outline.name_at(name.clone()), class.start_byte()..name.end);
        let between = children(class).filter(|it| it.start_byte() >= name.end && *it != body);
        outline.supertypes = outline.tokens(between);
        outline.annotations = outline.annotations_of(class);
        outline.body = body.start_byte() + 1..body.end_byte() - 1;
        let members = children(body).filter(|it| it.is_named() && !it.is_extra());
        outline.members = members.map(|it| outline.member(it)).collect();
        outline.read_leaves(root);
        Ok(outline)
    }

    fn read_declaration(&mut self, node: Node) {
        let is_name =
            |it: &Node| ["identifier", "scoped_identifier", "asterisk"].contains(&it.kind());
        let parts = children(node)
            .filter(is_name)
            .flat_map(leaves)
            .filter(|it| it.kind() != "." && !it.is_extra())
            .map(|it| self.name_at(it.byte_range()));
        let name = Vec::from_iter(parts).join(".");
        match node.kind() {
            "package_declaration" => (self.package, self.package_range) = (name, node.byte_range()),
            "import_declaration" => self.imports.push(Import {
                range: node.byte_range(),
                is_static: children(node).any(|it| it.kind() == "static"),
                name,
            }),
            _ => self.has_other_types = true,
        }
    }

    fn field(&self, node: Node, name: &str) -> String {
        node.child_by_field_name(name)
            .map_or(String::new(), |it| self.name_at(it.byte_range()))
    }

    /// As the compiler reads it.
    fn name_at(&self, range: Range<usize>) -> String {
        let mut parts = self.source[range].split("\\u");
        let mut units = Vec::from_iter(parts.next().unwrap_or_default().encode_utf16());
        for (digits, rest) in parts.filter_map(|it| it.split_at_checked(4)) {
            units.extend(
                u16::from_str_radix(digits, 16)
                    .into_iter()
                    .chain(rest.encode_utf16()),
            );
        }
        String::from_utf16_lossy(&units)
    }

    fn annotations_of(&self, node: Node) -> Vec<(String, Range<usize>)> {
        let modifiers = children(node)
            .filter(|it| it.kind() == "modifiers")
            .flat_map(children);
        let named = |it: Node| {
            let name = self.field(it, "name");
            (
                name.rsplit('.').next().unwrap_or_default().trim().into(),
                it.byte_range(),
            )
        };
        modifiers
            .filter(|it| it.kind().ends_with("annotation"))
            .map(named)
            .collect()
    }

    fn member(&self, node: Node) -> Member {
        let annotations = Vec::from_iter(self.annotations_of(node).into_iter().map(|it| it.0));
        let kind = match node.kind() {
            _ if annotations
                .iter()
                .any(|it| TEST_ANNOTATIONS.contains(&it.as_str())) =>
            {
                Kind::Test
            }
            "method_declaration" => Kind::Method,
            "field_declaration" => Kind::Field,
            _ => Kind::Other,
        };
        let body = node.child_by_field_name("body");
        // A table's rows are as much a part of its test as the body is.
        let has_rows = annotations.iter().any(|it| it.ends_with("Source"));
        let is_essence = |it: &Node| Some(*it) == body || (has_rows && it.kind() == "modifiers");
        let hash = |tokens: String| short_hash(tokens.as_bytes(), DIGITS);
        let (modifiers, rest): (Vec<_>, Vec<_>) =
            children(node).partition(|it| it.kind() == "modifiers");
        let is_static = modifiers
            .into_iter()
            .flat_map(children)
            .any(|it| it.kind() == "static");
        let statements = body
            .into_iter()
            .flat_map(children)
            .filter(|it| it.is_named() && !it.is_extra());
        let statement = |it: Node| Statement {
            range: it.byte_range(),
            tokens: self.tokens([it]),
        };
        Member {
            range: node.byte_range(),
            kind,
            name: self.field(
                node.child_by_field_name("declarator").unwrap_or(node),
                "name",
            ),
            hash: hash(self.tokens(children(node).filter(is_essence))) + &hash(self.tokens([node])),
            declaration: self.tokens(
                rest.into_iter()
                    .filter(|_| kind == Kind::Field && !is_static),
            ),
            statements: statements.map(statement).collect(),
            body_start: body.map_or(node.end_byte(), |it| it.start_byte()),
            throws: children(node).any(|it| it.kind() == "throws"),
            annotations,
        }
    }

    /// With one space between them. A formatter may split a long string, and add a last comma.
    fn tokens<'t>(&self, nodes: impl IntoIterator<Item = Node<'t>>) -> String {
        let mut text = String::new();
        for leaf in nodes
            .into_iter()
            .flat_map(leaves)
            .filter(|it| !it.is_extra())
        {
            let token = &self.text[leaf.byte_range()];
            if token.starts_with('"') && text.ends_with("\" +") {
                text.truncate(text.len() - "\" +".len());
                text += &token[1..];
                continue;
            } else if token == "}" && text.ends_with(" ,") {
                text.truncate(text.len() - " ,".len());
            }
            text = text + " " + token;
        }
        text
    }

    fn read_leaves(&mut self, root: Node) {
        let (comments, code): (Vec<_>, Vec<_>) =
            leaves(root).partition(|it| it.kind().ends_with("comment"));
        for (at, leaf) in code
            .iter()
            .enumerate()
            .filter(|it| it.1.kind().ends_with("identifier"))
        {
            let kind_at = |at: usize| code.get(at).map_or("", |it| it.kind());
            self.identifiers.push(Identifier {
                range: leaf.byte_range(),
                name: self.name_at(leaf.byte_range()),
                is_selected: [".", "::"].contains(&kind_at(at.wrapping_sub(1))),
                is_called: kind_at(at + 1) == "(",
            });
        }
        for leaf in comments {
            let length = self.text[leaf.byte_range()].trim_end().len();
            let range = leaf.start_byte()..leaf.start_byte() + length;
            let is_line = leaf.kind() == "line_comment";
            let goes_on = |last: &&mut Comment| {
                let gap = &self.text[last.range.end..range.start];
                is_line
                    && !last.lines.is_empty()
                    && gap.trim().is_empty()
                    && gap.matches('\n').count() == 1
            };
            match self.comments.last_mut().filter(goes_on) {
                Some(last) => {
                    last.range.end = range.end;
                    last.lines.push(range);
                }
                None => self.comments.push(Comment {
                    lines: Vec::from_iter(is_line.then(|| range.clone())),
                    range,
                }),
            }
        }
    }

    pub fn hash_of(&self, comment: &Comment) -> String {
        let words = self.text[comment.range.clone()]
            .split_whitespace()
            .filter(|it| *it != "//");
        short_hash(words.collect::<String>().as_bytes(), 2 * DIGITS)
    }

    /// The names that a part of the file uses, other than after a dot.
    pub fn names_in(&self, range: &Range<usize>) -> impl Iterator<Item = &str> {
        let unselected = self
            .identifiers_in(range)
            .iter()
            .filter(|it| !it.is_selected);
        unselected.map(|it| it.name.as_str())
    }

    pub fn identifiers_in(&self, range: &Range<usize>) -> &[Identifier] {
        let at = |offset| {
            self.identifiers
                .partition_point(|it| it.range.start < offset)
        };
        &self.identifiers[at(range.start)..at(range.end)]
    }

    /// Where the imports end, or would.
    pub fn imports_end(&self) -> usize {
        self.imports
            .last()
            .map_or(self.package_range.end, |it| it.range.end)
    }

    /// Lines count from 1.
    pub fn has_line(&self, range: &Range<usize>, line: usize) -> bool {
        let line_at = |offset: usize| 1 + self.text[..offset].matches('\n').count();
        (line_at(range.start)..=line_at(range.end)).contains(&line)
    }
}

/// As long as the file, so that a position in one is that in the other.
fn as_text(file: &[u8]) -> String {
    let mut text = String::with_capacity(file.len());
    for chunk in file.utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().map(|_| '_'));
    }
    text.replace('\u{feff}', "   ")
}

/// A string is one leaf.
fn leaves(node: Node) -> impl Iterator<Item = Node> {
    let (mut found, mut open) = (Vec::new(), vec![node]);
    while let Some(node) = open.pop() {
        match node.child_count() == 0 || node.kind() == "string_literal" {
            true => found.push(node),
            false => open.extend(Vec::from_iter(children(node)).into_iter().rev()),
        }
    }
    found.into_iter()
}
