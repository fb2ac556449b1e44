//! Making, reading and writing arrays, whose lengths and indices may be symbolic.

use program::{ClassId, Shape};
use solver::{Primitive, Relation, Sort, UnaryOp};

use crate::{ForkKind, Ref, Run, SymbolicIndex, Value, Vm};

/// Allocating or copying this many slots counts as one step.
pub const SLOTS_PER_STEP: usize = 16;
/// The longest array of constants that becomes a table in a term.
const MAX_TABLE: usize = 1024;
/// The longest array whose elements each get a case in a term.
const MAX_CASES: usize = 32;

impl Vm<'_> {
    pub fn new_array(&mut self, class: ClassId, length: Value) -> Run<Ref> {
        self.check_length(length)?;
        let array = self.allocate(class, length.bits as usize)?;
        self.charge(length.bits as usize / SLOTS_PER_STEP)?;
        self.heap.tie_length(array, length);
        Ok(array)
    }

    /// An array of these elements. `length` is their number, and may have a term.
    pub fn array_of(&mut self, class: ClassId, elements: &[Value], length: Value) -> Run<Ref> {
        let array = self.new_array(class, length)?;
        for (index, &element) in elements.iter().enumerate() {
            self.heap.set(array.element(index), element);
        }
        Ok(array)
    }

    pub(crate) fn filled_array(&mut self, class: ClassId, elements: &[Value]) -> Run<Value> {
        let length = (elements.len() as i32).into();
        Ok(self.array_of(class, elements, length)?.into())
    }

    pub(crate) fn object_array(&mut self, element: &str, elements: &[Value]) -> Run<Value> {
        self.filled_array(self.program.array_of(self.program.load(element)?), elements)
    }

    pub(crate) fn byte_array(&mut self, bytes: &[u8]) -> Run<Value> {
        let bytes: Vec<Value> = bytes.iter().map(|&it| i32::from(it as i8).into()).collect();
        self.filled_array(self.known.byte_array, &bytes)
    }

    /// The elements of an array, which is pinned to its length. Throws on null.
    pub(crate) fn elements(&mut self, array: Value) -> Run<Vec<Value>> {
        let array = self.non_null(array)?;
        let length = self.pin(self.heap.length(array));
        self.charge(length as usize / SLOTS_PER_STEP)?;
        Ok(self.heap.contents(array).to_vec())
    }

    pub(crate) fn optional_bytes(&mut self, bytes: Option<Vec<u8>>) -> Run<Value> {
        bytes.map_or(Ok(Value::NULL), |bytes| self.byte_array(&bytes))
    }

    pub(crate) fn primitive_of(&self, class: ClassId) -> Option<Primitive> {
        match self.program.class(class).shape {
            Shape::Primitive(primitive) => primitive,
            Shape::Instance | Shape::Array(_) => None,
        }
    }

    fn check_length(&mut self, length: Value) -> Run<()> {
        if self.check(Relation::Lt, Sort::Int, length, 0.into()) {
            return Err(self.raise_vaguely("java/lang/NegativeArraySizeException"));
        }
        Ok(())
    }

    pub(crate) fn new_nested_array(&mut self, class: ClassId, lengths: &[Value]) -> Run<Ref> {
        for &length in lengths {
            self.check_length(length)?;
        }
        let array = self.new_array(class, lengths[0])?;
        if let Some(element) = self.element_class(class).filter(|_| lengths.len() > 1) {
            for index in 0..self.pin(lengths[0]) as usize {
                let row = self.new_nested_array(element, &lengths[1..])?;
                self.heap.set(array.element(index), row.into());
            }
        }
        Ok(array)
    }

    pub(crate) fn element_class(&self, array: ClassId) -> Option<ClassId> {
        match self.program.class(array).shape {
            Shape::Array(element) => Some(element),
            Shape::Instance | Shape::Primitive(_) => None,
        }
    }

    /// Decides whether `0 <= index < length`, as one condition.
    pub(crate) fn is_in_bounds(&mut self, index: Value, length: Value) -> bool {
        let holds = (0..length.as_int()).contains(&index.as_int());
        if self.is_decision(&[index, length]) {
            let above = self.relation(Relation::Ge, Sort::Int, index, 0.into());
            let below = self.relation(Relation::Lt, Sort::Int, index, length);
            let condition = self.terms.and(above, below);
            self.decide(condition, holds, ForkKind::Check, None);
        }
        holds
    }

    fn checked_array(&mut self, array: Value, index: Value) -> Run<Ref> {
        let array = self.non_null(array)?;
        if !self.is_in_bounds(index, self.heap.length(array)) {
            return Err(self.raise_vaguely("java/lang/ArrayIndexOutOfBoundsException"));
        }
        Ok(array)
    }

    /// Whether an access at this index is left to the solver.
    fn reasons_about(&mut self, array: Ref, index: Value, max_length: usize) -> bool {
        let length = self.heap.length(array);
        let reasons = self.settings.symbolic_index == SymbolicIndex::Reason
            && length.bits as usize <= max_length
            && self.is_symbolic(&[index])
            && !Value::any_unstable(self.heap.contents(array));
        if reasons && !length.is_concrete() {
            // A longer array would have elements that this run knows nothing about.
            let known = self.relation(Relation::Lt, Sort::Int, index, length.as_int().into());
            self.decide(known, true, ForkKind::Pin, None);
        }
        reasons
    }

    pub(crate) fn array_load(
        &mut self,
        element: Option<Primitive>,
        array: Value,
        index: Value,
    ) -> Run<Value> {
        let array = self.checked_array(array, index)?;
        if let Some(sort) = element.map(Primitive::sort)
            && index.term().is_some()
        {
            let mut contents = self.heap.contents(array).iter().take(MAX_TABLE);
            let is_table = contents.all(|value| value.is_concrete());
            if self.reasons_about(array, index, if is_table { MAX_TABLE } else { MAX_CASES }) {
                let contents = self.heap.contents(array).to_vec();
                return Ok(self.select(sort, &contents, index));
            }
        }
        let index = self.pin(index) as usize;
        Ok(self.heap.get(array.element(index)))
    }

    /// The element at an index that is known to be in bounds.
    pub(crate) fn select(&mut self, sort: Sort, elements: &[Value], index: Value) -> Value {
        self.derive(elements[index.bits as usize].bits, &[index], |vm| {
            if elements.iter().all(|value| value.is_concrete()) {
                let table: Vec<u64> = elements.iter().map(|value| value.bits).collect();
                let index = vm.term(Sort::Int, index);
                return vm.terms.select(sort, &table, index);
            }
            let last = vm.term(sort, elements[elements.len() - 1]);
            // A variable in the last arm stands for one index only, so `paths` can print `a[i]`.
            let is_shared = vm.terms.as_variable(last).is_some()
                && matches!(elements, [.., before, _] if before.term() == Some(last))
                && elements.iter().any(|it| it.term() != Some(last));
            let (tested, last) = match is_shared {
                true => (elements.len(), vm.terms.constant(sort, 0)),
                false => (elements.len() - 1, last),
            };
            (0..tested).rev().fold(last, |otherwise, at| {
                let is_here = vm.relation(Relation::Eq, Sort::Int, index, (at as i32).into());
                let here = vm.term(sort, elements[at]);
                vm.terms.ite(is_here, here, otherwise)
            })
        })
    }

    pub(crate) fn array_store(
        &mut self,
        element: Option<Primitive>,
        array: Value,
        index: Value,
        mut value: Value,
    ) -> Run<()> {
        let array = self.checked_array(array, index)?;
        match element {
            Some(narrow @ (Primitive::Byte | Primitive::Char | Primitive::Short)) => {
                value = self.unary(UnaryOp::Convert(narrow), Sort::Int, value);
            }
            Some(_) => {}
            None => self.check_store(array, value)?,
        }
        match element.map(Primitive::sort) {
            Some(sort) if !value.is_unstable() && self.reasons_about(array, index, MAX_CASES) => {
                for at in 0..self.heap.length(array).as_int() {
                    let old = self.heap.get(array.element(at as usize));
                    let now = if at == index.as_int() { value } else { old };
                    let updated = self.derive(now.bits, &[index], |vm| {
                        let is_here = vm.relation(Relation::Eq, Sort::Int, index, at.into());
                        let (new, old) = (vm.term(sort, value), vm.term(sort, old));
                        vm.terms.ite(is_here, new, old)
                    });
                    self.heap.set(array.element(at as usize), updated);
                }
            }
            _ => {
                let index = self.pin(index) as usize;
                self.heap.set(array.element(index), value);
            }
        }
        Ok(())
    }

    /// Throws unless the array's class admits the reference.
    pub(crate) fn check_store(&mut self, array: Ref, value: Value) -> Run<()> {
        if let Some(object) = value.as_object()
            && let Some(element) = self.element_class(self.heap.class_of(array))
            && !self.is_instance(object, element)
        {
            return Err(self.raise_vaguely("java/lang/ArrayStoreException"));
        }
        Ok(())
    }
}
