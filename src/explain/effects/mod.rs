//! The objects that a path changes and returns, in terms of the state before the call.

mod values;

use engine::paths::method::inputs::Form;
use engine::paths::method::state::State;
use engine::paths::method::{Leaf, MethodCall};
use engine::paths::statics::{self, called_from};
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use program::{Field, Kind, MethodId, Shape, Type};
use rustc_hash::FxHashMap;
use sjvm::{Ref, Value, Vm};

use super::java::Names;
use super::summary::Change;
use crate::java::Expr;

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
    pub fn new(call: &'a mut MethodCall<'_, 'p>, names: &'a mut Names<'n>, leaf: &'a Leaf) -> Self {
        let mut old = FxHashMap::default();
        for (address, value) in call.vm.heap.writes_since(leaf.before) {
            old.entry(address).or_insert(value);
        }
        let method = call.invocation.method;
        let mut effects = Self {
            vm: &mut *call.vm,
            names,
            state: &call.state,
            leaf,
            old,
            known: IndexMap::new(),
            targets: Vec::new(),
            depth: 0,
        };
        effects.name_objects(method);
        effects
    }

    fn name_objects(&mut self, method: MethodId) {
        let program = self.vm.program;
        let declared = program.method(method);
        let kinds = (declared.arguments.iter()).skip(declared.is_constructor().into());
        for ((name, value), kind) in self
            .state
            .inputs
            .names
            .iter()
            .zip(&self.leaf.values)
            .zip(kinds)
        {
            if *kind == Kind::Reference {
                self.meet(*value, name.clone(), false);
            }
        }
        // An object with several names has the one by which the path decided it.
        for (input, object) in self.leaf.objects() {
            self.meet(object.into(), self.state.inputs[input].name.clone(), false);
        }
        let mut next = self.follow(0);
        let methods = called_from(program, method);
        let classes = methods.iter().map(|&it| program.method(it).class);
        let named = (methods.iter()).flat_map(|&it| statics::named_by(program, it));
        let is_shown = |it: &&Field| it.flags.is_static() && !it.flags.is_synthetic();
        for class in classes.chain(named.map(|it| it.class)).unique() {
            if let Some(holder) = self.vm.statics_of(class)
                && program.class(class).is_on_class_path()
            {
                for field in program.fields_of(class).filter(is_shown) {
                    self.field(holder, field, statics::name(program, field), false);
                }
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
        let is_deep = name.len() > MAX_NAME && self.leaf.objects().all(|it| it.1 != object);
        let is_opaque = is_part || !is_plain || is_deep;
        self.known.entry(object).or_insert(Known {
            name,
            is_opaque,
            is_part,
        });
    }

    fn field(&mut self, holder: Ref, field: &Field, name: String, is_part: bool) {
        let address = holder.field(field.offset);
        self.slot((address, holder), name, field.erased_type(), None, is_part);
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
        let input = self.leaf.heap.slots.get(&address);
        let name = input.map_or(name, |&it| self.state.inputs[it].name.clone());
        if !matches!(ty, Type::Primitive(_)) {
            let first = old.unwrap_or_else(|| self.vm.heap.get(address));
            self.meet(first, name.clone(), is_part);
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
                        let name = match is_opaque {
                            true => holder.clone(),
                            false => format!("{holder}[{at}]"),
                        };
                        self.slot((address, object), name, ty.clone(), Some(at), is_opaque);
                    }
                }
            }
            for field in program.layout_of(class.id) {
                let name = match &*holder {
                    _ if is_opaque => holder.clone(),
                    "this" if !self.state.inputs.names.contains(&field.name) => field.name.clone(),
                    _ => format!("{holder}.{}", field.name),
                };
                self.field(object, field, name, is_opaque);
            }
        }
        next
    }

    pub fn changes(&mut self) -> Vec<Change> {
        let mut changes = IndexSet::new();
        for (address, holder, target, ty, index) in std::mem::take(&mut self.targets) {
            let (old, new) = (self.old[&address], self.vm.heap.get(address));
            // The first value of a reference that is an input is only one of its choices.
            let input = self.leaf.heap.slots.get(&address);
            if new == old
                && input.is_none_or(|&it| matches!(self.state.inputs[it].form, Form::Number(_)))
            {
                continue;
            }
            if self.known.get(&holder).is_some_and(|it| it.is_opaque) {
                changes.insert(Change {
                    target,
                    value: None,
                });
                continue;
            }
            let stores = index.and_then(|at| self.stores(holder, at, (old, new), &ty));
            for (target, new) in stores.unwrap_or_else(|| vec![(target, new)]) {
                let value = Some(self.value(new, &ty));
                changes.insert(Change { target, value });
            }
        }
        changes.into_iter().collect()
    }

    /// The machine writes at an open index by making every element a choice. This finds those
    /// writes again, the earliest first, if they are all that changed an element.
    fn stores(
        &mut self,
        array: Ref,
        at: usize,
        (old, new): (Value, Value),
        ty: &Type,
    ) -> Option<Vec<(String, Value)>> {
        let (ty, mut elements) = (ty.primitive()?, 0..self.vm.heap.length(array).bits as usize);
        (elements.all(|it| self.old.contains_key(&array.element(it)))).then_some(())?;
        let (name, kept) = (&self.known.get(&array)?.name, self.vm.term(ty.sort(), old));
        let (mut term, mut stores) = (new.term()?, Vec::new());
        while term != kept {
            let mut translator = self.names.translator(&mut self.vm.terms);
            let (x, offset, [stored, before]) = translator.at_index(term, at)?;
            let target = Expr::name(name).index(translator.index(x, offset));
            let target = target.print(&mut self.names.imports);
            stores.insert(0, (target, Value::symbolic(0, stored)));
            term = before;
        }
        Some(stores)
    }
}
