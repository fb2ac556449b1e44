//! Prints a tree. Nothing else knows precedence, literals, escapes, imports or line breaks.

mod declarations;
mod expressions;
mod imports;
mod layout;
mod literals;

use std::fmt;

use pretty::{Arena, DocAllocator, DocBuilder, Render, RenderAnnotated};

use super::tree::{Expr, File, Statement};
pub use imports::Imports;
pub use layout::Layout;

/// Each member and statement is annotated with its position among its siblings.
type Doc<'a> = DocBuilder<'a, Arena<'a, usize>, usize>;

#[derive(derive_more::Constructor)]
struct Printer<'a, 'p> {
    arena: &'a Arena<'a, usize>,
    imports: &'a mut Imports<'p>,
    /// Whether names are escaped too, so that the text compiles in any encoding.
    is_ascii: bool,
    layout: Layout,
}

/// The text of a file.
#[derive(Default)]
pub struct Source {
    pub text: String,
    /// For each line, the member of the class that it belongs to, and the statement of its body.
    pub places: Vec<Option<(usize, Option<usize>)>>,
}

impl File {
    pub fn print(&self, mut imports: Imports, layout: Layout) -> Source {
        let arena = Arena::new();
        let doc = Printer::new(&arena, &mut imports, !self.is_unicode, layout).file(self);
        let Source { text, places } = render(&doc, layout.width);
        // `pretty` indents by spaces alone.
        let text = layout.outdent(&text, 0);
        Source { text, places }
    }
}

impl Statement {
    /// Whether it needs no line broken in the body of a method.
    pub fn fits(&self, imports: &mut Imports, layout: Layout) -> bool {
        let arena = Arena::new();
        let doc = Printer::new(&arena, imports, true, layout).statement(self);
        let text = render(&doc, usize::MAX).text;
        text.lines().all(|line| line.len() <= layout.body_width())
    }
}

impl Expr {
    /// On one line.
    pub fn print(&self, imports: &mut Imports) -> String {
        let arena = Arena::new();
        let doc = Printer::new(&arena, imports, false, Layout::default()).expression(self);
        render(&doc, usize::MAX).text
    }
}

/// On one line, with every class by its simple name.
impl fmt::Display for Expr {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.print(&mut Imports::default()))
    }
}

impl<'a> Printer<'a, '_> {
    fn text(&self, text: &str) -> Doc<'a> {
        self.arena.text(match self.is_ascii {
            true => literals::ascii(text),
            false => text.into(),
        })
    }

    fn ty(&mut self, ty: &program::Type) -> Doc<'a> {
        let name = self.imports.ty(ty);
        self.text(&name)
    }

    /// The one rule for breaking lines. A part that a continuation line can hold moves there whole
    /// rather than be broken. A longer one starts where it is, if it can.
    fn after(&self, gap: Doc<'a>, part: Doc<'a>) -> Doc<'a> {
        let room = self.layout.room(");".len());
        let step = self.layout.continuation as isize;
        match part.render_fmt(room, &mut RestOfLine(room)) {
            Ok(()) => (gap + part).nest(step).group(),
            // Its own breaks are indented no further than the one before it.
            Err(_) => (gap.group() + part.group().nest(-step)).nest(step),
        }
    }

    /// Items with commas between them, and `gap` before the first.
    fn list(&self, gap: Doc<'a>, items: Vec<Doc<'a>>) -> Doc<'a> {
        let gaps = std::iter::once(gap).chain(std::iter::repeat(self.arena.line()));
        let items = gaps.zip(items).map(|(gap, item)| self.after(gap, item));
        self.arena.intersperse(items, ",")
    }
}

/// Takes so many more characters, and no line break.
struct RestOfLine(usize);

impl fmt::Write for RestOfLine {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let rest = self.0.checked_sub(text.len()).filter(|_| text != "\n");
        rest.map(|rest| self.0 = rest).ok_or(fmt::Error)
    }
}

fn render(doc: &Doc, width: usize) -> Source {
    let mut page = Page::default();
    page.source.places.push(None);
    (doc.render_raw(width, &mut page)).expect("a page takes any text");
    page.source
}

#[derive(Default)]
struct Page {
    source: Source,
    /// The positions of the members and statements that are being written, the outermost first.
    open: Vec<usize>,
}

impl Render for Page {
    type Error = fmt::Error;

    fn write_str(&mut self, text: &str) -> Result<usize, fmt::Error> {
        let (source, open) = (&mut self.source, &self.open);
        if text == "\n" {
            let end = source.text.trim_end_matches(' ').len();
            source.text.truncate(end);
            let place = open.first().map(|&member| (member, open.get(1).copied()));
            source.places.push(place);
        }
        source.text.push_str(text);
        Ok(text.len())
    }

    fn fail_doc(&self) -> fmt::Error {
        fmt::Error
    }
}

impl RenderAnnotated<'_, usize> for Page {
    fn push_annotation(&mut self, position: &usize) -> fmt::Result {
        self.open.push(*position);
        Ok(())
    }

    fn pop_annotation(&mut self) -> fmt::Result {
        self.open.pop();
        Ok(())
    }
}
