//! Expressions, with the parentheses that javac or a reader needs.

use pretty::DocAllocator;
use program::Type;

use super::{Doc, Printer, literals};
use crate::java::tree::{Expr, New, Operator, Statement};

/// How tightly an expression binds.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Assignment,
    Choice,
    Or,
    And,
    Bits,
    Comparison,
    Shift,
    Sum,
    Product,
    /// After a cast to a class, a minus would subtract.
    Negation,
    Unary,
    Primary,
}

/// An operator's symbol and level, and the levels that its first and its other operands need.
fn syntax(operator: Operator) -> (&'static str, [Level; 3]) {
    use Level::*;
    // Few readers know the ranks of the operators on bits, so those never lean on them.
    let (bits, shift) = ([Bits, Negation, Negation], [Shift, Negation, Negation]);
    let (sum, product) = ([Sum, Sum, Product], [Product, Product, Negation]);
    match operator {
        Operator::Or => ("||", [Or; 3]),
        Operator::And => ("&&", [And; 3]),
        Operator::Compare(relation) => (relation.symbol(), [Comparison, Sum, Sum]),
        Operator::BitOr => ("|", bits),
        Operator::BitAnd => ("&", bits),
        Operator::Xor => ("^", bits),
        Operator::Shl => ("<<", shift),
        Operator::Shr => (">>", shift),
        Operator::Ushr => (">>>", shift),
        Operator::Add => ("+", sum),
        Operator::Sub => ("-", sum),
        Operator::Mul => ("*", product),
        Operator::Div => ("/", product),
        Operator::Rem => ("%", product),
    }
}

fn level(expr: &Expr) -> Level {
    match expr {
        Expr::Assign(..) | Expr::Lambda(..) | Expr::MethodReference(..) => Level::Assignment,
        Expr::Choice(_) => Level::Choice,
        Expr::Infix(operator, _) => syntax(*operator).1[0],
        Expr::InstanceOf(..) => Level::Comparison,
        Expr::Negate(_) => Level::Negation,
        // An index would become another dimension of a blank array.
        Expr::Not(_) | Expr::Complement(_) | Expr::Cast(..) | Expr::BlankArray(..) => Level::Unary,
        _ => Level::Primary,
    }
}

impl<'a> Printer<'a, '_> {
    pub fn expression(&mut self, expr: &Expr) -> Doc<'a> {
        self.operand(expr, Level::Assignment)
    }

    /// An expression in a place where it must bind this tightly.
    fn operand(&mut self, expr: &Expr, place: Level) -> Doc<'a> {
        use Level::*;
        let arena = self.arena;
        let doc = match expr {
            Expr::Number(ty, bits) => return self.operand(&literals::number(*ty, *bits), place),
            Expr::Text(units) => {
                let text = literals::string(units, self.imports.release, self.layout);
                return self.operand(&text, place);
            }
            Expr::PowerOfTen(ty, exponent) => self.text(&literals::power_of_ten(*ty, *exponent)),
            Expr::Name(name) => self.text(name),
            Expr::This => self.text("this"),
            Expr::Null => self.text("null"),
            Expr::Type(ty) => self.ty(ty),
            Expr::Field(owner, name) => self.select(owner.as_deref(), self.text(name)),
            Expr::Length(array) => self.operand(array, Primary) + ".length",
            Expr::Index(array, at) => self.operand(array, Primary) + self.expression(at).brackets(),
            Expr::Call {
                receiver,
                type_arguments,
                name,
                arguments,
            } => {
                let name = self.imports.arguments(type_arguments) + name;
                let call = self.text(&name) + self.arguments(arguments);
                self.select(receiver.as_deref(), call)
            }
            Expr::Imported(class, name, arguments) => {
                self.imports.add_static(class, name);
                self.text(name) + self.arguments(arguments)
            }
            Expr::New(new) => self.construction(new),
            Expr::Array(None, elements) => self.elements(elements),
            Expr::Array(Some(ty), all) => {
                self.text("new ") + self.ty(ty) + " " + self.elements(all)
            }
            Expr::BlankArray(ty, length) => {
                let sized = (self.imports.ty(ty)).replacen("[]", &format!("[{length}]"), 1);
                self.text("new ") + self.text(&sized)
            }
            Expr::Negate(operand) => self.text("-") + self.operand(operand, Primary),
            Expr::Not(operand) => self.text("!") + self.operand(operand, Primary),
            Expr::Complement(operand) => self.text("~") + self.operand(operand, Negation),
            Expr::Increment(name) => self.text(name) + "++",
            Expr::Cast(ty, operand) => {
                let place = match (ty, &**operand) {
                    (_, Expr::Lambda(..)) => Assignment,
                    (Type::Primitive(_), _) => Negation,
                    _ => Unary,
                };
                self.ty(ty).parens() + " " + self.operand(operand, place)
            }
            Expr::InstanceOf(it, ty) => self.operand(it, Sum) + " instanceof " + self.ty(ty),
            Expr::Infix(operator, operands) => {
                let (symbol, [_, first, others]) = syntax(*operator);
                let first = self.operand(&operands[0], first);
                (operands[1..].iter()).fold(first, |doc, it| doc + self.infixed(symbol, it, others))
            }
            Expr::Choice(parts) => {
                let [test, yes, no] = &**parts;
                self.operand(test, Or) + self.infixed("?", yes, Or) + self.infixed(":", no, Choice)
            }
            Expr::Assign(target, value) => self.operand(target, Primary) + self.led("=", value),
            Expr::Lambda(parameters, body) => match &parameters[..] {
                [only] => self.text(only) + self.led("->", body),
                all => self.text(&all.join(", ")).parens() + self.led("->", body),
            },
            Expr::MethodReference(ty, name) => self.ty(ty) + "::" + self.text(name),
            Expr::Block(statements) => match &statements[..] {
                [] => self.text("{ }"),
                [only @ (Statement::Expr(_) | Statement::Throw(_))] => {
                    let inside =
                        (arena.line() + self.statement(only)).nest(self.layout.indent as isize);
                    (inside + arena.line()).braces().group()
                }
                _ => self.block(statements),
            },
        };
        match level(expr) < place {
            true => doc.parens(),
            false => doc,
        }
    }

    /// An operator and its right operand. A line breaks before the operator.
    fn infixed(&mut self, symbol: &'static str, operand: &Expr, place: Level) -> Doc<'a> {
        let part = self.text(symbol) + " " + self.operand(operand, place);
        self.after(self.arena.line(), part)
    }

    /// `=` or `->`, and what it leads to. A line breaks after the symbol.
    pub fn led(&mut self, symbol: &'static str, value: &Expr) -> Doc<'a> {
        let (symbol, doc) = (self.text(" ") + symbol, self.expression(value));
        match value {
            Expr::Block(_) => symbol + " " + doc,
            _ => symbol + self.after(self.arena.line(), doc),
        }
    }

    /// A member of something. A chain of calls breaks before a dot.
    fn select(&mut self, owner: Option<&Expr>, member: Doc<'a>) -> Doc<'a> {
        match owner {
            None | Some(Expr::This) => member,
            Some(call @ (Expr::Call { .. } | Expr::Imported(..))) => {
                self.expression(call) + self.after(self.arena.line_(), self.text(".") + member)
            }
            Some(owner) => self.operand(owner, Level::Primary) + "." + member,
        }
    }

    fn arguments(&mut self, arguments: &[Expr]) -> Doc<'a> {
        let arguments = arguments.iter().map(|it| self.expression(it)).collect();
        self.list(self.arena.line_(), arguments).parens()
    }

    fn elements(&mut self, elements: &[Expr]) -> Doc<'a> {
        let elements = elements.iter().map(|it| self.expression(it)).collect();
        self.list(self.arena.nil(), elements).braces()
    }

    fn construction(&mut self, new: &New) -> Doc<'a> {
        let name = match new.outer {
            Some(_) => self.imports.inner(&new.ty),
            None => self.imports.ty(&new.ty),
        };
        let head = self.text("new ") + self.text(&name) + new.has_diamond.then_some("<>");
        let call = head + self.arguments(&new.arguments);
        self.select(new.outer.as_ref(), call)
            + match new.members.as_deref() {
                None => self.arena.nil(),
                Some([]) => self.text(" {}"),
                Some(members) => self.text(" ") + self.members(members, false),
            }
    }
}
