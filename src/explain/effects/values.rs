//! Spells out a value that a path has left.

use engine::paths::method::inputs::Form;
use itertools::Itertools;
use program::{Shape, Type};
use sjvm::{Operand, Ref, Value};

use super::Effects;
use crate::java::Expr;

/// How deep new objects are spelled out, and how many elements.
const MAX_DEPTH: usize = 3;
const MAX_ELEMENTS: usize = 32;

impl Effects<'_, '_, '_> {
    /// Java where there is an expression for it, and else a class and what is known in braces.
    pub fn value(&mut self, value: Value, ty: &Type) -> String {
        self.expression(value, ty).print(&mut self.names.imports)
    }

    fn expression(&mut self, value: Value, ty: &Type) -> Expr {
        match (ty, value.term(), value.as_object()) {
            _ if value.is_unstable() => Expr::name("{varies from run to run}"),
            (&Type::Primitive(ty), Some(term), _) => match self.vm.terms.as_constant(term) {
                Some(bits) => Expr::assignable(ty, bits),
                None => self.names.translator(&mut self.vm.terms).typed(ty, term),
            },
            (&Type::Primitive(ty), ..) => Expr::assignable(ty, value.bits),
            (.., None) => Expr::Null,
            (.., Some(object)) => {
                self.depth += 1;
                let expression = self.object(object);
                self.depth -= 1;
                expression
            }
        }
    }

    fn object(&mut self, object: Ref) -> Expr {
        let program = self.vm.program;
        let class = program.class(self.vm.heap.class_of(object));
        let known = self.known.get(&object).filter(|it| !it.is_part);
        let known = known.map(|it| Expr::name(&it.name));
        if let Some((ty, number)) = self.vm.unboxed(object) {
            return self.expression(number, &Type::Primitive(ty));
        }
        let constant = self.constant(object).or_else(|| self.text(object));
        if let Some(expression) = constant.or(known).or_else(|| self.computed(object)) {
            return expression;
        }
        let name = Expr::class(class).print(&mut self.names.imports);
        let length = self.vm.heap.length(object);
        match class.shape {
            _ if self.depth > MAX_DEPTH => {}
            Shape::Array(element)
                if length.bits as usize <= MAX_ELEMENTS && length.is_concrete() =>
            {
                let ty =
                    Type::parse(&program.class(element).descriptor()).unwrap_or_else(Type::object);
                let elements = self.vm.heap.contents(object).to_vec().into_iter();
                let elements = elements.map(|it| self.expression(it, &ty)).collect();
                return Expr::Array(Some(Type::Array(ty.into())), elements);
            }
            Shape::Array(_) => {
                let length = self.value(length, &Type::Primitive(solver::Primitive::Int));
                return Expr::Name(format!("{name}{{length = {length}}}"));
            }
            _ if class.is_on_class_path() => {
                let fields = program.layout_of(class.id);
                let fields = fields.filter(|it| {
                    program.class(it.class).is_on_class_path() && !it.flags.is_synthetic()
                });
                let mut fields = fields.map(|field| {
                    let value = self.vm.heap.get(object.field(field.offset));
                    let value = self.value(value, &field.erased_type());
                    format!("{} = {value}", field.name)
                });
                return Expr::Name(format!("{name}{{{}}}", fields.join(", ")));
            }
            _ => {}
        }
        Expr::Name(format!("{name}{{...}}"))
    }

    fn constant(&mut self, object: Ref) -> Option<Expr> {
        let program = self.vm.program;
        let classes = program.supertypes(self.vm.heap.class_of(object));
        let mut enums = classes.filter(|it| it.flags.is_enum());
        let constant = enums.find_map(|class| match Form::of(self.vm, class.id)? {
            Form::OneOf(all) => all.into_iter().find(|it| it.1 == object.into()),
            _ => None,
        });
        Some(Expr::Name(constant?.0))
    }

    /// A string or an array that the path has made from its inputs.
    fn computed(&mut self, object: Ref) -> Option<Expr> {
        if let Some(call) = self.vm.call_behind(object) {
            return Some(self.names.translator(&mut self.vm.terms).pieces(call));
        }
        let operand = self.vm.string_operand(object.into())?;
        let is_loose = self.vm.trace.is_cut || self.vm.messages().are_loose;
        (!is_loose || matches!(operand, Operand::Text(_)))
            .then(|| self.names.translator(&mut self.vm.terms).operand(&operand))
    }

    /// A string that is the same for all inputs of the path.
    fn text(&mut self, object: Ref) -> Option<Expr> {
        self.vm.is_string(object).then_some(())?;
        let is_loose = self.vm.trace.is_cut || self.vm.messages().are_loose;
        let length = self.vm.string_length(object).ok()?;
        let chars = self.vm.string_chars(object).ok()?;
        (length.is_concrete() && chars.iter().all(|it| it.is_concrete())).then_some(())?;
        let units: Vec<u16> = chars.iter().map(|it| it.bits as u16).collect();
        let is_old = self.leaf.before.covers(object.0 as usize);
        self.vm.begin_path();
        (!is_loose || is_old || self.vm.intern(&units).is_ok_and(|it| it == object))
            .then_some(Expr::Text(units))
    }
}
