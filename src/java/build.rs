//! Short ways to build trees.

use program::{Class, FieldId, Program, Shape, Type, box_name};
use solver::{BinaryOp, Primitive, Relation};

use super::tree::{Annotation, Expr, Method, New, Operator, Statement, Variable};

impl Expr {
    pub fn name(name: impl Into<String>) -> Self {
        Self::Name(name.into())
    }

    pub fn int(value: i64) -> Self {
        Self::Number(Primitive::Int, value as u64)
    }

    pub fn text(text: &str) -> Self {
        Self::Text(text.encode_utf16().collect())
    }

    /// A number that need only be assignable to its type, so a `byte` or `short` takes no cast.
    pub fn assignable(ty: Primitive, bits: u64) -> Self {
        let is_small = matches!(ty, Primitive::Byte | Primitive::Short);
        match ty.range() {
            Some((min, max)) if is_small && ![min, max].contains(&(bits as i64)) => {
                Self::Number(Primitive::Int, bits)
            }
            _ => Self::Number(ty, bits),
        }
    }

    pub fn class(class: &Class) -> Self {
        match (class.shape, Type::parse(&class.descriptor())) {
            (Shape::Instance, _) => Self::class_named(&class.name),
            (_, Some(ty)) => Self::Type(ty),
            (_, None) => Self::name("void"),
        }
    }

    pub fn class_named(internal_name: &str) -> Self {
        Self::Type(Type::class(internal_name))
    }

    pub fn static_field(program: &Program, field: FieldId) -> Self {
        let field = program.field(field);
        Self::class(program.class(field.class)).field(&field.name)
    }

    pub fn field(self, name: &str) -> Self {
        Self::Field(Some(self.into()), name.into())
    }

    pub fn index(self, index: Self) -> Self {
        Self::Index(self.into(), index.into())
    }

    pub fn call(self, name: &str, arguments: impl IntoIterator<Item = Self>) -> Self {
        Self::call_on(Some(self), name, Vec::from_iter(arguments))
    }

    pub fn call_on(receiver: Option<Self>, name: &str, arguments: Vec<Self>) -> Self {
        Self::Call {
            receiver: receiver.map(Box::new),
            type_arguments: Vec::new(),
            name: name.into(),
            arguments,
        }
    }

    pub fn cast(self, ty: &Type) -> Self {
        Self::Cast(ty.clone(), self.into())
    }

    pub fn boxed(self, ty: Primitive) -> Self {
        Self::class_named(box_name(ty)).call("valueOf", [self])
    }

    pub fn infix(self, operator: Operator, right: Self) -> Self {
        Self::Infix(operator, vec![self, right])
    }

    /// `None` if there is no operand.
    pub fn join(operator: Operator, operands: impl IntoIterator<Item = Self>) -> Option<Self> {
        let mut operands = Vec::from_iter(operands);
        match operands.len() {
            0 | 1 => operands.pop(),
            _ => Some(Self::Infix(operator, operands)),
        }
    }

    pub fn compare(self, relation: Relation, right: Self) -> Self {
        self.infix(Operator::Compare(relation), right)
    }

    pub fn choose(self, yes: Self, no: Self) -> Self {
        Self::Choice([self, yes, no].into())
    }

    pub fn assign(self, value: Self) -> Self {
        Self::Assign(self.into(), value.into())
    }

    pub fn statement(self) -> Statement {
        Statement::Expr(self)
    }
}

impl std::ops::Not for Expr {
    type Output = Self;

    fn not(self) -> Self {
        Self::Not(self.into())
    }
}

impl Operator {
    /// `None` where Java has a method instead.
    pub fn of(op: BinaryOp) -> Option<Self> {
        Some(match op {
            BinaryOp::Add => Self::Add,
            BinaryOp::Sub => Self::Sub,
            BinaryOp::Mul => Self::Mul,
            BinaryOp::Div => Self::Div,
            BinaryOp::Rem => Self::Rem,
            BinaryOp::And => Self::BitAnd,
            BinaryOp::Or => Self::BitOr,
            BinaryOp::Xor => Self::Xor,
            BinaryOp::Shl => Self::Shl,
            BinaryOp::Shr => Self::Shr,
            BinaryOp::Ushr => Self::Ushr,
            _ => return None,
        })
    }
}

impl Statement {
    pub fn declare(ty: Type, name: String, value: Expr) -> Self {
        Self::Declare(Variable::new(ty, name, Some(value)))
    }
}

impl New {
    pub fn of(ty: Type, arguments: Vec<Expr>) -> Self {
        Self {
            outer: None,
            ty,
            has_diamond: false,
            arguments,
            members: None,
        }
    }
}

impl From<New> for Expr {
    fn from(new: New) -> Self {
        Self::New(new.into())
    }
}

impl Method {
    pub fn overriding(name: &str, body: Vec<Statement>) -> Self {
        Self {
            annotations: vec![Annotation("java/lang/Override", None)],
            modifiers: &["public"],
            name: name.into(),
            body,
            ..Self::default()
        }
    }
}

impl Variable {
    pub fn new(ty: Type, name: impl Into<String>, value: Option<Expr>) -> Self {
        Self {
            annotations: Vec::new(),
            modifiers: &[],
            ty,
            name: name.into(),
            value,
        }
    }

    pub fn private(self) -> Self {
        let modifiers = &["private"];
        Self { modifiers, ..self }
    }
}

impl Statement {
    /// Visits the numbers and strings that a variable of their type could stand for.
    pub fn visit_literals(&mut self, visit: &mut impl FnMut(&mut Expr)) {
        match self {
            Self::Expr(expr)
            | Self::Declare(Variable {
                value: Some(expr), ..
            }) => expr.visit_literals(visit),
            Self::Try(_, body) => body.iter_mut().for_each(|it| it.visit_literals(visit)),
            _ => {}
        }
    }
}

impl Expr {
    fn visit_literals(&mut self, visit: &mut impl FnMut(&mut Self)) {
        let parts: Vec<&mut Self> = match self {
            Self::Number(..) | Self::Text(_) => return visit(self),
            Self::Call {
                receiver,
                arguments,
                ..
            } => receiver
                .as_deref_mut()
                .into_iter()
                .chain(arguments)
                .collect(),
            Self::Imported(_, _, arguments) => arguments.iter_mut().collect(),
            Self::New(new) => new.arguments.iter_mut().collect(),
            Self::Cast(_, inner) | Self::Lambda(_, inner) | Self::Assign(_, inner) => vec![inner],
            _ => Vec::new(),
        };
        parts.into_iter().for_each(|it| it.visit_literals(visit));
    }
}
