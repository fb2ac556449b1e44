//! Spells out a value that a path has left.

use engine::paths::method::inputs::Form;
use program::{Shape, Type};
use sjvm::{Ref, Value};

use super::Effects;
use crate::junit::literals;

/// How deep new objects are spelled out, and how many elements.
const MAX_DEPTH: usize = 3;
const MAX_ELEMENTS: usize = 32;

impl Effects<'_, '_, '_> {
    /// Java where there is an expression for it, and else a class and what is known in braces.
    pub fn value(&mut self, value: Value, ty: &Type) -> String {
        match (ty, value.term(), value.as_object()) {
            _ if value.is_unstable() => "{varies from run to run}".into(),
            (&Type::Primitive(ty), Some(term), _) => match self.vm.terms.as_constant(term) {
                Some(bits) => self.names.literal(ty, bits).0,
                None => self.names.printer(&mut self.vm.terms).typed(ty, term).0,
            },
            (&Type::Primitive(ty), ..) => self.names.literal(ty, value.bits).0,
            (.., None) => "null".into(),
            (.., Some(object)) => {
                self.depth += 1;
                let text = self.object(object);
                self.depth -= 1;
                text
            }
        }
    }

    fn object(&mut self, object: Ref) -> String {
        let program = self.vm.program;
        let class = program.class(self.vm.heap.class_of(object));
        let known = self
            .known
            .get(&object)
            .filter(|it| !it.is_part)
            .map(|it| it.name.clone());
        if let Some((ty, number)) = self.vm.unboxed(object) {
            return self.value(number, &Type::Primitive(ty));
        }
        if let Some(constant) = self
            .constant(object)
            .or_else(|| self.text(object))
            .or(known)
        {
            return constant;
        }
        let name = self.names.imports.class(class.id);
        let length = self.vm.heap.length(object);
        match class.shape {
            _ if self.depth > MAX_DEPTH => {}
            Shape::Array(element)
                if length.bits as usize <= MAX_ELEMENTS && length.is_concrete() =>
            {
                let ty =
                    Type::parse(&program.class(element).descriptor()).unwrap_or_else(Type::object);
                let elements = self.vm.heap.contents(object).to_vec();
                let elements: Vec<String> =
                    elements.into_iter().map(|it| self.value(it, &ty)).collect();
                return format!("new {name} {{{}}}", elements.join(", "));
            }
            Shape::Array(_) => {
                let length = self.value(length, &Type::Primitive(solver::Primitive::Int));
                return format!("{name}{{length = {length}}}");
            }
            _ if class.is_on_class_path() => {
                let fields = class.layout.iter().map(|&it| program.field(it));
                let fields = fields.filter(|it| {
                    program.class(it.class).is_on_class_path() && !it.flags.is_synthetic()
                });
                let fields = fields.map(|field| {
                    let value = self.vm.heap.get(object.field(field.offset));
                    format!(
                        "{} = {}",
                        field.name,
                        self.value(value, &field.erased_type())
                    )
                });
                return format!("{name}{{{}}}", fields.collect::<Vec<_>>().join(", "));
            }
            _ => {}
        }
        format!("{name}{{...}}")
    }

    fn constant(&mut self, object: Ref) -> Option<String> {
        let program = self.vm.program;
        let classes = program.supertypes(self.vm.heap.class_of(object));
        classes.filter(|it| it.flags.is_enum()).find_map(|class| {
            match Form::of(self.vm, class.id)? {
                Form::OneOf(all) => Some(all.into_iter().find(|it| it.1 == object.into())?.0),
                _ => None,
            }
        })
    }

    /// A string that is the same for all inputs of the path.
    fn text(&mut self, object: Ref) -> Option<String> {
        self.vm.is_string(object).then_some(())?;
        let is_loose = self.vm.trace.is_cut || self.vm.messages().are_loose;
        let (length, chars) = (
            self.vm.string_length(object).ok()?,
            self.vm.string_chars(object).ok()?,
        );
        (length.is_concrete() && chars.iter().all(|it| it.is_concrete())).then_some(())?;
        let units: Vec<u16> = chars.iter().map(|it| it.bits as u16).collect();
        let is_old = self.leaf.before.covers(object.0 as usize);
        self.vm.begin_path();
        (!is_loose || is_old || self.vm.intern(&units).is_ok_and(|it| it == object))
            .then(|| literals::string(&mut self.names.imports, &units))
    }
}
