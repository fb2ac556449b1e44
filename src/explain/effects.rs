//! The objects that a path changes and returns, in terms of the state before the call.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::inputs::{Form, Place};
use super::java::Names;
use super::messages::called_from;
use super::state::State;
use super::summary::Change;
use super::walk::{Leaf, Walk};
use crate::junit::literals;
use crate::program::{Shape, Type};
use crate::sjvm::{Ref, Value, Vm};

/// How deep new objects are spelled out, and how many elements.
const MAX_DEPTH: usize = 3;
const MAX_ELEMENTS: usize = 32;
/// An object that lies deeper, as in a long list, is a part of the last that has a name.
const MAX_NAME: usize = 120;

/// An object that existed before the call.
struct Known {
    name: String,
    /// The name is that of a library's object, which this one is, or is a part of.
    is_opaque: bool,
    is_part: bool,
}

pub struct Effects<'a, 'p, 'n> {
    vm: &'a mut Vm<'p>,
    names: &'a mut Names<'n>,
    state: &'a State,
    leaf: &'a Leaf,
    /// What each changed slot held at first.
    old: FxHashMap<usize, Value>,
    known: IndexMap<Ref, Known>,
    /// The changed slots in the order in which names lead to them, with the index of an element.
    targets: Vec<(usize, Ref, String, Type, Option<usize>)>,
    depth: usize,
}

impl<'a, 'p, 'n> Effects<'a, 'p, 'n> {
    pub fn new(walk: &'a mut Walk<'_, 'p>, names: &'a mut Names<'n>, leaf: &'a Leaf) -> Self {
        let mut old = FxHashMap::default();
        for (address, value) in walk.vm.heap.writes_since(leaf.before) {
            old.entry(address).or_insert(value);
        }
        let method = walk.task.method;
        let mut effects = Self {
            vm: &mut *walk.vm,
            names,
            state: walk.state,
            leaf,
            old,
            known: IndexMap::new(),
            targets: Vec::new(),
            depth: 0,
        };
        effects.name_objects(method);
        effects
    }

    fn name_objects(&mut self, method: crate::program::MethodId) {
        let program = self.vm.program;
        let declared = program.method(method);
        let kinds = declared
            .arguments
            .iter()
            .skip(declared.is_constructor().into());
        for ((name, value), kind) in self.state.names.iter().zip(&self.leaf.values).zip(kinds) {
            if *kind == crate::program::Kind::Reference {
                self.meet(*value, name.clone(), false);
            }
        }
        let mut next = self.follow(0);
        let classes = called_from(program, method)
            .into_iter()
            .map(|it| program.method(it).class);
        let named = called_from(program, method)
            .into_iter()
            .flat_map(|it| super::purity::statics(program, it));
        for class in classes
            .chain(named.map(|it| it.class))
            .collect::<IndexSet<_>>()
        {
            let statics = self
                .vm
                .statics_of(class)
                .filter(|_| program.class(class).is_on_class_path());
            let fields = program
                .fields_of(class)
                .filter(|it| it.flags.is_static() && !it.flags.is_synthetic());
            for (field, statics) in fields.filter_map(|it| Some((it, statics?))) {
                let name = format!("{}.{}", program.class(class).simple_name(), field.name);
                self.slot(
                    (statics.field(field.offset), statics),
                    name,
                    field.erased_type(),
                    None,
                    false,
                );
            }
            next = self.follow(next);
        }
    }

    fn meet(&mut self, value: Value, name: String, is_part: bool) {
        let Some(object) = value.as_object() else {
            return;
        };
        let class = self.vm.program.class(self.vm.heap.class_of(object));
        let is_plain = class.is_on_class_path() || matches!(class.shape, Shape::Array(_));
        let is_opaque = is_part || !is_plain || name.len() > MAX_NAME;
        self.known.entry(object).or_insert(Known {
            name,
            is_opaque,
            is_part,
        });
    }

    fn slot(
        &mut self,
        (address, holder): (usize, Ref),
        name: String,
        ty: Type,
        index: Option<usize>,
        is_part: bool,
    ) {
        let old = self.old.get(&address).copied();
        if !matches!(ty, Type::Primitive(_)) {
            self.meet(
                old.unwrap_or_else(|| self.vm.heap.get(address)),
                name.clone(),
                is_part,
            );
        }
        if old.is_some() {
            self.targets.push((address, holder, name, ty, index));
        }
    }

    /// Names all that the known objects from this one on lead to, and returns their new number.
    fn follow(&mut self, mut next: usize) -> usize {
        let program = self.vm.program;
        while let Some((&object, known)) = self.known.get_index(next) {
            next += 1;
            let (holder, is_opaque) = (known.name.clone(), known.is_opaque);
            let class = program.class(self.vm.heap.class_of(object));
            if self.vm.is_string(object) || self.vm.mirrored(object).is_some() {
                continue;
            }
            if let Shape::Array(element) = class.shape {
                let ty =
                    Type::parse(&program.class(element).descriptor()).unwrap_or_else(Type::object);
                for at in 0..self.vm.heap.length(object).bits as usize {
                    let address = object.element(at);
                    if !matches!(ty, Type::Primitive(_)) || self.old.contains_key(&address) {
                        let name = if is_opaque {
                            holder.clone()
                        } else {
                            format!("{holder}[{at}]")
                        };
                        self.slot((address, object), name, ty.clone(), Some(at), is_opaque);
                    }
                }
            }
            for field in class.layout.iter().map(|&it| program.field(it)) {
                let name = match &*holder {
                    _ if is_opaque => holder.clone(),
                    "this" if !self.state.names.contains(&field.name) => field.name.clone(),
                    _ => format!("{holder}.{}", field.name),
                };
                self.slot(
                    (object.field(field.offset), object),
                    name,
                    field.erased_type(),
                    None,
                    is_opaque,
                );
            }
        }
        next
    }

    pub fn changes(&mut self) -> Vec<Change> {
        let mut changes = IndexSet::new();
        for (address, holder, mut target, ty, index) in std::mem::take(&mut self.targets) {
            let (old, mut new) = (self.old[&address], self.vm.heap.get(address));
            // The first value of a reference that is an input is only one of its choices.
            let is_choice = |it: &super::inputs::Input| {
                it.place == Place::Slot(address) && !matches!(it.form, Form::Number(_))
            };
            if new == old && !self.state.inputs.iter().any(is_choice) {
                continue;
            }
            let known = self.known.get(&holder);
            if known.is_some_and(|it| it.is_opaque) {
                changes.insert(Change {
                    target,
                    value: None,
                });
                continue;
            }
            // The machine writes at an open index by making every element a choice.
            if let (Some(array), Some(at), Some(term), Type::Primitive(ty)) =
                (known, index, new.term(), &ty)
            {
                let kept = self.vm.term(ty.sort(), old);
                let printer = self.names.printer(&mut self.vm.terms);
                if let Some((x, offset, [stored, _])) =
                    printer.at_index(term, at).filter(|it| it.2[1] == kept)
                    && (0..self.vm.heap.length(holder).bits as usize)
                        .all(|other| self.old.contains_key(&holder.element(other)))
                {
                    let index = self.names.printer(&mut self.vm.terms).index(x, offset);
                    (target, new) = (
                        format!("{}[{index}]", array.name),
                        Value::symbolic(0, stored),
                    );
                }
            }
            let value = Some(self.value(new, &ty));
            changes.insert(Change { target, value });
        }
        changes.into_iter().collect()
    }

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
