//! The syntax tree. It holds no parentheses, imports or line breaks: those are the printer's.

use program::Type;
use solver::{Primitive, Relation};

/// Lists may be of any length, but whoever builds a tree bounds its depth.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[rustfmt::skip]
pub enum Expr {
    /// A variable, or text that stands for something left out.
    Name(String),
    /// It is not printed before a dot.
    This,
    Null,
    /// A value of exactly this type, with its bits as the solver encodes them.
    Number(Primitive, u64),
    /// A `float` or `double` such as `1e-3`.
    PowerOfTen(Primitive, i32),
    Text(Vec<u16>),
    /// What stands before a static member.
    Type(Type),
    Field(Option<Box<Expr>>, String),
    /// Of an array.
    Length(Box<Expr>),
    Index(Box<Expr>, Box<Expr>),
    Call { receiver: Option<Box<Expr>>, type_arguments: Vec<Type>, name: String, arguments: Vec<Expr> },
    /// A call of a method that is imported statically: its class, name and arguments.
    Imported(&'static str, &'static str, Vec<Expr>),
    New(Box<New>),
    /// An array's type, which an annotation's value lacks, and its elements.
    Array(Option<Type>, Vec<Expr>),
    /// An array's type and length.
    BlankArray(Type, usize),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Complement(Box<Expr>),
    /// `variable++`.
    Increment(String),
    Cast(Type, Box<Expr>),
    InstanceOf(Box<Expr>, Type),
    /// Two operands or more, taken from the left.
    Infix(Operator, Vec<Expr>),
    /// `test ? yes : no`.
    Choice(Box<[Expr; 3]>),
    Assign(Box<Expr>, Box<Expr>),
    Lambda(Vec<String>, Box<Expr>),
    /// `Type::method`.
    MethodReference(Type, String),
    /// The body of a lambda.
    Block(Vec<Statement>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Or,
    And,
    Compare(Relation),
    BitOr,
    BitAnd,
    Xor,
    Shl,
    Shr,
    Ushr,
    Add,
    Sub,
    Mul,
    Div,
    Rem,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct New {
    /// The enclosing instance. With one, `ty` has only the class's own type arguments.
    pub outer: Option<Expr>,
    pub ty: Type,
    pub has_diamond: bool,
    pub arguments: Vec<Expr>,
    /// Those of an anonymous class.
    pub members: Option<Vec<Member>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Statement {
    /// An empty line.
    Blank,
    Comment(String),
    Expr(Expr),
    Declare(Variable),
    Return(Expr),
    Throw(Expr),
    If(Expr, Vec<Statement>),
    Synchronized(Expr, Vec<Statement>),
    /// With resources, and no `catch`.
    Try(Vec<Variable>, Vec<Statement>),
    /// `try` with one `catch`.
    Catch(Vec<Statement>, Variable, Vec<Statement>),
    /// A loop whose variable counts from 0 to below a number.
    Count(&'static str, usize, Vec<Statement>),
    /// The case without a label is the default.
    Switch(Expr, Vec<(Option<Expr>, Statement)>),
}

/// Its class by internal name, and its `value`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Annotation(pub &'static str, pub Option<Expr>);

/// A field, a parameter or a local variable.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Variable {
    pub annotations: Vec<Annotation>,
    pub modifiers: &'static [&'static str],
    pub ty: Type,
    pub name: String,
    pub value: Option<Expr>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Method {
    pub annotations: Vec<Annotation>,
    pub modifiers: &'static [&'static str],
    /// `None` is `void`.
    pub result: Option<Type>,
    pub name: String,
    pub parameters: Vec<Variable>,
    /// Its last parameter, which is an array, is written with dots.
    pub is_varargs: bool,
    pub throws: Option<Type>,
    pub body: Vec<Statement>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Member {
    /// About the next member.
    Comment(String),
    Field(Variable),
    Method(Method),
}

/// A file with one class.
#[derive(Debug, Default)]
pub struct File {
    pub annotations: Vec<Annotation>,
    pub modifiers: &'static [&'static str],
    pub name: String,
    pub members: Vec<Member>,
    /// Whether names in other scripts are written as they are, and not escaped.
    pub is_unicode: bool,
}
