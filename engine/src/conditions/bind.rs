//! Gives an expression Java's types, in the scope of one method.

use program::{ClassId, Method, MethodId, Program, STRING, Shape, Type, box_name, unboxed};
use sjvm::Formula;
use solver::{Primitive, UnaryOp};

use super::Problem;
use super::parse::{Syntax, Tree, primitive_named};

/// When an expression is evaluated, which decides what it can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Time {
    /// Before the inputs exist.
    Static,
    BeforeCall,
    AfterCall,
}

pub struct Scope<'p> {
    pub(super) program: &'p Program,
    pub(super) method: &'p Method,
    pub(super) time: Time,
    /// Each has `arg0` and so on as its name if the class file has none.
    pub parameters: Vec<(String, Type)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ty {
    Primitive(Primitive),
    Reference(ClassId),
    Null,
}

pub(super) const BOOLEAN: Ty = Ty::Primitive(Primitive::Boolean);
pub(super) const INT: Ty = Ty::Primitive(Primitive::Int);

pub(super) type Typed = (Formula, Ty);
pub(super) type Bound = Result<Typed, Problem>;

/// Whether Java converts between two primitives without a cast.
pub(super) fn widens(from: Primitive, to: Primitive) -> bool {
    use Primitive::*;
    from == to
        || match (from, to) {
            (Boolean, _) | (_, Boolean | Char) | (Char, Short) => false,
            _ => (from as u8) < to as u8,
        }
}

pub(super) fn cast(formula: Formula, from: Primitive, to: Primitive) -> Formula {
    let op = UnaryOp::Convert(to);
    match formula {
        _ if from == to => formula,
        Formula::Constant(bits) => Formula::Constant(op.apply(from.sort(), bits)),
        _ => Formula::Unary(op, from.sort(), Box::new(formula)),
    }
}

impl<'p> Scope<'p> {
    pub fn new(program: &'p Program, method: MethodId, time: Time) -> Self {
        let names = program.parameter_names(method).into_iter().enumerate();
        let names = names.map(|(at, name)| name.unwrap_or_else(|| format!("arg{at}")));
        let method = program.method(method);
        Self {
            program,
            method,
            time,
            parameters: names.zip(method.erased().parameters).collect(),
        }
    }

    pub(super) fn condition(&self, tree: &Tree) -> Result<Formula, Problem> {
        self.expect(tree, BOOLEAN)
    }

    pub(super) fn assigned(&self, tree: &Tree, class: ClassId) -> Result<Formula, Problem> {
        match (&tree.syntax, self.program.class(class).shape) {
            (Syntax::Array(elements), Shape::Array(element)) => {
                let elements = elements.iter().map(|it| self.assigned(it, element));
                Ok(Formula::Array(class, elements.collect::<Result<_, _>>()?))
            }
            (&Syntax::Number(Primitive::Int, bits), Shape::Primitive(Some(narrow)))
                if narrow != Primitive::Boolean
                    && (narrow.range())
                        .is_some_and(|it| (it.0..=it.1).contains(&(bits as i64))) =>
            {
                Ok(Formula::Constant(bits))
            }
            _ => self.expect(tree, self.ty_of(class)),
        }
    }

    fn expect(&self, tree: &Tree, wanted: Ty) -> Result<Formula, Problem> {
        let typed = self.bind(tree)?;
        let found = typed.1;
        let converted = self.convert(typed, wanted, true);
        converted.ok_or_else(|| self.mismatch(tree, found, &self.name_of(wanted)))
    }

    pub(super) fn bind(&self, tree: &Tree) -> Bound {
        match &tree.syntax {
            &Syntax::Number(ty, bits) => Ok((Formula::Constant(bits), Ty::Primitive(ty))),
            Syntax::Text(units) => {
                let ty = self.load(tree, &Type::class(STRING))?;
                Ok((Formula::Text(units.clone()), ty))
            }
            Syntax::Name(None, name) => self.variable(tree, name),
            Syntax::Name(Some(qualifier), name) => self.field(tree, qualifier, name),
            Syntax::Call(qualifier, name, arguments) => {
                self.call(tree, qualifier.as_deref(), name, arguments)
            }
            Syntax::Index(both) => self.element(both),
            Syntax::Array(_) => {
                let message = "a list of elements can only be the value of an array";
                Err(Problem::at(&tree.span, message))
            }
            Syntax::Cast(both) => self.explicit_cast(both),
            Syntax::Unary(operator, operand) => self.unary(operator, operand),
            Syntax::Binary(operator, both) => self.binary(tree, operator, both),
            Syntax::Choose(all) => self.choose(tree, all),
        }
    }

    fn element(&self, [array, index]: &[Tree; 2]) -> Bound {
        let (formula, ty) = self.bind(array)?;
        let element = (self.element_of(ty)).ok_or_else(|| self.mismatch(array, ty, "an array"))?;
        let primitive = match element {
            Ty::Primitive(it) => Some(it),
            _ => None,
        };
        let both = Box::new([formula, self.expect(index, INT)?]);
        Ok((Formula::Element(primitive, both), element))
    }

    pub(super) fn element_of(&self, ty: Ty) -> Option<Ty> {
        match self.program.class(self.class_of(ty)).shape {
            Shape::Array(element) => Some(self.ty_of(element)),
            _ => None,
        }
    }

    fn explicit_cast(&self, [ty, operand]: &[Tree; 2]) -> Bound {
        if let Syntax::Name(None, name) = &ty.syntax
            && let Some(to) = primitive_named(name)
        {
            if to == Primitive::Boolean {
                return Ok((self.condition(operand)?, BOOLEAN));
            }
            let (formula, from) = self.number(operand)?;
            return Ok((cast(formula, from, to), Ty::Primitive(to)));
        }
        let (class, object) = (self.required_class(ty)?, self.object(operand)?);
        Ok((Formula::Cast(class, Box::new(object)), Ty::Reference(class)))
    }

    pub(super) fn object(&self, tree: &Tree) -> Result<Formula, Problem> {
        match self.bind(tree)? {
            (_, ty @ Ty::Primitive(_)) => Err(self.mismatch(tree, ty, "an object")),
            (formula, _) => Ok(formula),
        }
    }

    pub(super) fn number(&self, tree: &Tree) -> Result<(Formula, Primitive), Problem> {
        let typed = self.bind(tree)?;
        let ty = typed.1;
        let number = self.unbox(typed).filter(|it| it.1 != Primitive::Boolean);
        number.ok_or_else(|| self.mismatch(tree, ty, "a number"))
    }

    pub(super) fn unbox(&self, (formula, ty): Typed) -> Option<(Formula, Primitive)> {
        match ty {
            Ty::Primitive(it) => Some((formula, it)),
            Ty::Reference(class) => {
                let primitive = unboxed(&self.program.class(class).name)?;
                Some((Formula::Unboxed(Box::new(formula)), primitive))
            }
            Ty::Null => None,
        }
    }

    /// Converts as an argument is converted.
    pub(super) fn convert(&self, (formula, from): Typed, to: Ty, boxes: bool) -> Option<Formula> {
        match (from, to) {
            (Ty::Primitive(from), Ty::Primitive(to)) => {
                widens(from, to).then(|| cast(formula, from, to))
            }
            (Ty::Reference(from), Ty::Reference(to)) => {
                self.program.is_subtype(from, to).then_some(formula)
            }
            (Ty::Null, Ty::Reference(_) | Ty::Null) => Some(formula),
            (Ty::Primitive(from), Ty::Reference(_)) if boxes => {
                let class = Ty::Reference(self.program.load(box_name(from)).ok()?);
                self.convert((Formula::Boxed(from, Box::new(formula)), class), to, false)
            }
            (Ty::Reference(_), Ty::Primitive(_)) if boxes => {
                let (formula, from) = self.unbox((formula, from))?;
                self.convert((formula, Ty::Primitive(from)), to, false)
            }
            _ => None,
        }
    }

    pub(super) fn mismatch(&self, tree: &Tree, found: Ty, wanted: &str) -> Problem {
        let message = format!("expected {wanted}, but this is {}", self.name_of(found));
        Problem::at(&tree.span, message)
    }

    pub(super) fn load(&self, tree: &Tree, ty: &Type) -> Result<Ty, Problem> {
        match self.program.load_type(ty) {
            Ok(class) => Ok(self.ty_of(class)),
            Err(error) => Err(Problem::at(&tree.span, error.to_string())),
        }
    }

    pub(super) fn ty_of(&self, class: ClassId) -> Ty {
        match self.program.class(class).shape {
            Shape::Primitive(Some(primitive)) => Ty::Primitive(primitive),
            _ => Ty::Reference(class),
        }
    }

    pub(super) fn class_of(&self, ty: Ty) -> ClassId {
        match ty {
            Ty::Reference(class) => class,
            Ty::Primitive(it) => self.program.primitive(Some(it)),
            Ty::Null => self.program.primitive(None),
        }
    }

    pub(super) fn name_of(&self, ty: Ty) -> String {
        match (ty, self.element_of(ty)) {
            (_, Some(element)) => self.name_of(element) + "[]",
            (Ty::Primitive(it), _) => program::keyword(it).into(),
            (Ty::Reference(class), _) => self.program.class(class).simple_name().into(),
            (Ty::Null, _) => "null".into(),
        }
    }
}
