//! Statements, members and the file.

use pretty::DocAllocator;
use program::Type;

use super::{Doc, Printer, literals};
use crate::java::tree::{Annotation, Expr, File, Member, Method, Statement, Variable};

impl<'a> Printer<'a, '_> {
    pub fn file(&mut self, file: &File) -> Doc<'a> {
        let end = self.arena.hardline();
        let head = self.modifiers(&file.annotations, &end, file.modifiers);
        let class =
            head + "class " + self.text(&file.name) + " " + self.members(&file.members, true);
        let imports = self.imports.lines();
        let lines = imports.iter().map(|it| self.text(it)).chain([class]);
        self.arena.concat(lines.map(|line| line + end.clone()))
    }

    /// Empty lines part the members, but for fields of one line.
    pub fn members(&mut self, members: &[Member], starts_with_gap: bool) -> Doc<'a> {
        let is_bare = |it: &Member| matches!(it, Member::Field(it) if it.value.is_none() || it.annotations.is_empty());
        let lines = members.iter().enumerate().map(|(at, member)| {
            let has_gap = match members[..at].last() {
                None => starts_with_gap,
                Some(Member::Comment(_)) => false,
                Some(above) => !(is_bare(above) && is_bare(member)),
            };
            let doc = match member {
                Member::Comment(text) => self.comment(text, 1),
                Member::Field(field) => self.variable(field) + ";",
                Member::Method(method) => self.method(method),
            };
            self.arena.nil() + has_gap.then(|| self.arena.hardline()) + doc
        });
        let lines = lines.collect();
        self.braced(lines)
    }

    fn method(&mut self, method: &Method) -> Doc<'a> {
        let end = self.arena.hardline();
        let head = self.modifiers(&method.annotations, &end, method.modifiers);
        let result = (method.result.as_ref()).map_or(self.text("void"), |it| self.ty(it));
        let parameters = method.parameters.iter().map(|it| self.variable(it));
        let mut parameters: Vec<_> = parameters.collect();
        if let Some(Variable {
            ty: Type::Array(element),
            name,
            ..
        }) = method.parameters.last().filter(|_| method.is_varargs)
        {
            parameters.pop();
            parameters.push(self.ty(element) + "... " + self.text(name));
        }
        let parameters = self.list(self.arena.line_(), parameters).parens();
        let throws = method.throws.as_ref().map(|ty| {
            let clause = self.text("throws ") + self.ty(ty);
            self.after(self.arena.line(), clause)
        });
        let name = self.text(&method.name);
        head + result + " " + name + parameters + throws + " " + self.block(&method.body)
    }

    /// Its annotations share its line, unless it has a value.
    fn variable(&mut self, variable: &Variable) -> Doc<'a> {
        let gap = (variable.value.as_ref()).map_or(self.text(" "), |_| self.arena.hardline());
        let head = self.modifiers(&variable.annotations, &gap, variable.modifiers);
        let declared = head + self.ty(&variable.ty) + " " + self.text(&variable.name);
        match &variable.value {
            None => declared,
            Some(Expr::Array(Some(ty), elements)) if *ty == variable.ty => {
                declared + self.led("=", &Expr::Array(None, elements.clone()))
            }
            Some(value) => declared + self.led("=", value),
        }
    }

    fn modifiers(&mut self, annotations: &[Annotation], gap: &Doc<'a>, words: &[&str]) -> Doc<'a> {
        let mut doc = self.arena.nil();
        for Annotation(class, value) in annotations {
            let value = value.as_ref().map(|it| self.expression(it).parens());
            doc = doc + "@" + self.ty(&Type::class(class)) + value + gap.clone();
        }
        words.iter().fold(doc, |doc, it| doc + self.text(it) + " ")
    }

    pub fn statement(&mut self, statement: &Statement) -> Doc<'a> {
        match statement {
            // `pretty` never closes an annotation that ends in a line break. The page trims the space.
            Statement::Blank => self.text(" "),
            Statement::Comment(text) => self.comment(text, 2),
            Statement::Expr(expr) => self.expression(expr) + ";",
            Statement::Declare(variable) => self.variable(variable) + ";",
            Statement::Return(value) => self.text("return ") + self.expression(value) + ";",
            Statement::Throw(value) => self.text("throw ") + self.expression(value) + ";",
            Statement::If(test, body) => self.header("if", test) + self.block(body),
            Statement::Synchronized(on, body) => self.header("synchronized", on) + self.block(body),
            Statement::Try(resources, body) => {
                let between = self.text(";") + self.arena.hardline();
                let resources = Vec::from_iter(resources.iter().map(|it| self.variable(it)));
                let resources = self
                    .arena
                    .intersperse(resources, between)
                    .nest(self.layout.continuation as isize);
                self.text("try ") + resources.parens() + " " + self.block(body)
            }
            Statement::Catch(body, caught, handler) => {
                let header = self.text(" catch ") + self.variable(caught).parens() + " ";
                self.text("try ") + self.block(body) + header + self.block(handler)
            }
            Statement::Count(name, count, body) => {
                let header = format!("for (int {name} = 0; {name} < {count}; {name}++) ");
                self.text(&header) + self.block(body)
            }
            Statement::Switch(key, cases) => {
                let cases = cases.iter().map(|(label, statement)| match label {
                    Some(it) => {
                        self.text("case ") + self.expression(it) + ": " + self.statement(statement)
                    }
                    None => self.text("default: ") + self.statement(statement),
                });
                let cases = cases.collect();
                self.header("switch", key) + self.braced(cases)
            }
        }
    }

    /// On as many lines as it needs at this depth.
    fn comment(&self, text: &str, depth: usize) -> Doc<'a> {
        let room = self.layout.width.saturating_sub(depth * self.layout.indent);
        let lines = literals::comment(text, room);
        let lines = lines.iter().map(|line| self.text(line));
        self.arena.intersperse(lines, self.arena.hardline())
    }

    fn header(&mut self, keyword: &str, subject: &Expr) -> Doc<'a> {
        self.text(keyword) + " " + self.expression(subject).parens() + " "
    }

    pub fn block(&mut self, statements: &[Statement]) -> Doc<'a> {
        let lines = statements.iter().map(|it| self.statement(it)).collect();
        self.braced(lines)
    }

    fn braced(&self, items: Vec<Doc<'a>>) -> Doc<'a> {
        let line = |(at, item): (usize, Doc<'a>)| (self.arena.hardline() + item).annotate(at);
        let lines = self.arena.concat(items.into_iter().enumerate().map(line));
        (lines.nest(self.layout.indent as isize) + self.arena.hardline()).braces()
    }
}
