//! Java's expression grammar, without assignments, lambdas and `new`.

use program::PRIMITIVES;
use solver::Primitive;

use super::tokens::{Token, tokens};
use super::{Problem, Span};

/// Every later stage recurses over the tree.
pub const MAX_DEPTH: usize = 200;

/// From the loosest to the tightest.
const LEVELS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", "<=", ">", ">=", "instanceof"],
    &["<<", ">>", ">>>"],
    &["+", "-"],
    &["*", "/", "%"],
];

#[derive(Clone, Debug)]
pub struct Tree {
    pub syntax: Syntax,
    pub span: Span,
    height: usize,
}

#[derive(Clone, Debug)]
pub enum Syntax {
    Number(Primitive, u64),
    Text(Vec<u16>),
    /// A name, after a dot if it has a qualifier.
    Name(Option<Box<Tree>>, String),
    Call(Option<Box<Tree>>, String, Vec<Tree>),
    Index(Box<[Tree; 2]>),
    Array(Vec<Tree>),
    /// The type comes first.
    Cast(Box<[Tree; 2]>),
    Unary(&'static str, Box<Tree>),
    Binary(&'static str, Box<[Tree; 2]>),
    Choose(Box<[Tree; 3]>),
}

pub fn primitive_named(name: &str) -> Option<Primitive> {
    PRIMITIVES.iter().find(|it| it.2 == name).map(|it| it.0)
}

pub fn parse(text: &str) -> Result<Tree, Problem> {
    let mut parser = Parser {
        tokens: tokens(text)?,
        next: 0,
        depth: 0,
    };
    let tree = parser.expression()?;
    match parser.peek() {
        Token::End => Ok(tree),
        _ => Err(parser.expected("an operator")),
    }
}

struct Parser {
    /// The last is `End`, which is never passed.
    tokens: Vec<(Token, Span)>,
    next: usize,
    depth: usize,
}

type Parsed = Result<Tree, Problem>;

fn too_deep(span: &Span) -> Problem {
    let message = format!("the expression nests more than {MAX_DEPTH} deep");
    Problem::at(span, message)
}

impl Parser {
    fn peek(&self) -> &Token {
        &self.tokens[self.next].0
    }

    fn span(&self) -> Span {
        self.tokens[self.next].1.clone()
    }

    fn expected(&self, what: &str) -> Problem {
        let place = match self.peek() {
            Token::End => "but the text ends",
            _ => "here",
        };
        Problem::at(&self.span(), format!("expected {what} {place}"))
    }

    fn takes(&mut self, symbol: &str) -> bool {
        let is_next = match self.peek() {
            Token::Symbol(it) => *it == symbol,
            Token::Word(it) => it == symbol,
            _ => false,
        };
        self.next += usize::from(is_next);
        is_next
    }

    fn require(&mut self, symbol: &str) -> Result<(), Problem> {
        match self.takes(symbol) {
            true => Ok(()),
            false => Err(self.expected(&format!("`{symbol}`"))),
        }
    }

    /// A tree from `start` up to the last token that was taken.
    fn tree(&self, start: usize, syntax: Syntax) -> Parsed {
        let highest = |trees: &[Tree]| trees.iter().map(|it| it.height).max().unwrap_or(0);
        let of = |tree: &Option<Box<Tree>>| tree.as_ref().map_or(0, |it| it.height);
        let height = 1 + match &syntax {
            Syntax::Number(..) | Syntax::Text(_) => 0,
            Syntax::Name(qualifier, _) => of(qualifier),
            Syntax::Call(qualifier, _, all) => of(qualifier).max(highest(all)),
            Syntax::Index(all) | Syntax::Cast(all) | Syntax::Binary(_, all) => highest(&all[..]),
            Syntax::Array(all) => highest(all),
            Syntax::Unary(_, operand) => operand.height,
            Syntax::Choose(all) => highest(&all[..]),
        };
        let last = &self.tokens[self.next - 1].1;
        if height > MAX_DEPTH {
            return Err(too_deep(last));
        }
        Ok(Tree {
            syntax,
            span: start..last.end,
            height,
        })
    }

    fn nested(&mut self, parse: fn(&mut Self) -> Parsed) -> Parsed {
        if self.depth == MAX_DEPTH {
            return Err(too_deep(&self.span()));
        }
        self.depth += 1;
        let tree = parse(self);
        self.depth -= 1;
        tree
    }

    fn expression(&mut self) -> Parsed {
        self.nested(|parser| {
            let start = parser.span().start;
            let test = parser.binary(0)?;
            if !parser.takes("?") {
                return Ok(test);
            }
            let yes = parser.expression()?;
            parser.require(":")?;
            let no = parser.expression()?;
            parser.tree(start, Syntax::Choose(Box::new([test, yes, no])))
        })
    }

    fn binary(&mut self, loosest: usize) -> Parsed {
        let start = self.span().start;
        let mut left = self.unary()?;
        loop {
            let mut operators = (loosest..LEVELS.len())
                .flat_map(|level| LEVELS[level].iter().map(move |&it| (level, it)));
            let Some((level, operator)) = operators.find(|it| self.takes(it.1)) else {
                return Ok(left);
            };
            let right = self.binary(level + 1)?;
            left = self.tree(start, Syntax::Binary(operator, Box::new([left, right])))?;
        }
    }

    fn unary(&mut self) -> Parsed {
        let start = self.span().start;
        let Some(operator) = ["!", "-", "+", "~"].into_iter().find(|it| self.takes(it)) else {
            return self.postfix();
        };
        if let ("-", &Token::Number(ty @ (Primitive::Int | Primitive::Long), bits)) =
            (operator, self.peek())
        {
            self.next += 1;
            let negated = solver::UnaryOp::Neg.apply(ty.sort(), bits);
            return self.tree(start, Syntax::Number(ty, negated));
        }
        let operand = self.nested(Self::unary)?;
        self.tree(start, Syntax::Unary(operator, Box::new(operand)))
    }

    fn postfix(&mut self) -> Parsed {
        let start = self.span().start;
        let mut tree = self.primary()?;
        loop {
            tree = if self.takes(".") {
                self.member(start, Some(Box::new(tree)))?
            } else if self.takes("[") {
                let index = self.expression()?;
                self.require("]")?;
                self.tree(start, Syntax::Index(Box::new([tree, index])))?
            } else {
                return Ok(tree);
            };
        }
    }

    fn member(&mut self, start: usize, qualifier: Option<Box<Tree>>) -> Parsed {
        let Token::Word(name) = self.peek().clone() else {
            return Err(self.expected("a name"));
        };
        if name == "new" {
            let message = "`new` is not supported here; call a static method";
            return Err(Problem::at(&self.span(), message));
        }
        self.next += 1;
        let syntax = match self.takes("(") {
            true => Syntax::Call(qualifier, name, self.list(")")?),
            false => Syntax::Name(qualifier, name),
        };
        self.tree(start, syntax)
    }

    fn list(&mut self, close: &str) -> Result<Vec<Tree>, Problem> {
        let mut trees = Vec::new();
        while !self.takes(close) {
            if !trees.is_empty() && !self.takes(",") {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
            trees.push(self.expression()?);
        }
        Ok(trees)
    }

    fn primary(&mut self) -> Parsed {
        let span = self.span();
        let syntax = match self.peek().clone() {
            Token::Word(_) => return self.member(span.start, None),
            Token::Number(Primitive::Int, 0x8000_0000) => {
                let message = "this number is too large for an int; end it with L";
                return Err(Problem::at(&span, message));
            }
            Token::Number(ty, bits) => Syntax::Number(ty, bits),
            Token::Text(units) => Syntax::Text(units),
            _ if self.takes("(") => return self.parenthesised(span.start),
            _ if self.takes("{") => {
                let elements = self.list("}")?;
                return self.tree(span.start, Syntax::Array(elements));
            }
            _ => return Err(self.expected("a value")),
        };
        self.next += 1;
        self.tree(span.start, syntax)
    }

    fn parenthesised(&mut self, start: usize) -> Parsed {
        let mut inner = self.expression()?;
        self.require(")")?;
        let is_cast = match (&inner.syntax, self.peek()) {
            (Syntax::Name(None, name), _) if primitive_named(name).is_some() => true,
            (Syntax::Name(..), Token::Word(word)) => word != "instanceof",
            (Syntax::Name(..), Token::Symbol(symbol)) => *symbol == "(",
            (Syntax::Name(..), Token::Number(..) | Token::Text(_)) => true,
            _ => false,
        };
        if is_cast {
            let operand = self.nested(Self::unary)?;
            return self.tree(start, Syntax::Cast(Box::new([inner, operand])));
        }
        inner.span = start..self.tokens[self.next - 1].1.end;
        Ok(inner)
    }
}
