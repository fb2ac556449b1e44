//! Describes a value as a test could assert it.

use program::{ClassId, Shape, Type};
use sjvm::{Ref, Value};

use super::expected::NOTATIONS;
use super::reader::{COLLECTION, LIST, ViewReader};
use super::{Expected, MAX_ELEMENTS, MAX_TEXT};
use crate::catalog::Action;

impl ViewReader<'_, '_> {
    /// Objects that the steps before `known` returned are named by their step.
    pub fn describe(
        &mut self,
        value: Value,
        ty: &Type,
        known: usize,
        depth: usize,
    ) -> Option<Expected> {
        let vm = &mut self.runner.vm;
        let object = match Expected::scalar(vm, value, ty)? {
            Ok(scalar) => return Some(scalar),
            Err(object) => object,
        };
        let (program, class) = (vm.program, vm.heap.class_of(object));
        if vm.is_string(object) {
            let text = vm.string_units(object).ok()?;
            return Some(if text.len() <= self.limit(MAX_TEXT) {
                Expected::Text(text)
            } else {
                Expected::NotNull
            });
        }
        if let Some(class) = vm
            .mirrored(object)
            .filter(|&class| self.access.class(class))
        {
            return Some(Expected::Class(class));
        }
        let is_jdks_list = !program.class(class).is_on_class_path() && program.extends(class, LIST);
        let contents = match (ty, program.class(class).shape) {
            _ if depth > 1 => None,
            (Type::Array(element), Shape::Array(_)) => {
                (self.elements(object, element, known, depth)).map(Expected::Array)
            }
            _ if is_jdks_list || self.is_declared(ty, LIST) => {
                let all = self.members(value, known, depth);
                all.filter(|it| *it != [Expected::Null]).map(Expected::List)
            }
            _ if self.is_declared(ty, "java/util/Set") => self.set(value, known, depth),
            _ => None,
        };
        if contents.is_some() {
            return contents;
        }
        let same = self.same(value, known);
        match NOTATIONS
            .iter()
            .find(|it| it.class == program.class(class).name)
        {
            // Whether two equal values are one object is no difference between versions.
            Some(notation) if same.is_none() || self.runner.catalog.is_comparing => {
                let read = self
                    .runner
                    .vm
                    .invoke(notation.class, notation.reader, &[value])
                    .ok()?;
                let ty = Type::parse(notation.reader.rsplit(')').next()?)?;
                let read = self.describe(read, &ty, 0, depth)?;
                Some(match read.is_whole() {
                    true => Expected::Made(notation, read.into()),
                    false => Expected::NotNull,
                })
            }
            Some(_) => same,
            None => (self.constant(object).or(same))
                .or(self.narrower(class, ty).map(Expected::Instance))
                .or(Some(Expected::NotNull)),
        }
    }

    /// A difference between two versions counts even where nobody would read its assertion.
    fn limit(&self, readable: usize) -> usize {
        readable
            * if self.runner.catalog.is_comparing {
                32
            } else {
                1
            }
    }

    pub fn same(&self, value: Value, known: usize) -> Option<Expected> {
        let is_named = |step: usize| {
            let action = &self.case.invokable(self.runner.catalog, step).action;
            !matches!(action, Action::NewArray | Action::Load(_))
        };
        let mut results = self.runner.executed().iter().take(known).enumerate();
        let is_object = |step| self.case.gives_object(self.runner.catalog, step);
        results
            .find(|&(step, it)| it.result == value && is_named(step) && is_object(step))
            .map(|(step, _)| Expected::Same(step))
    }

    /// An object's class, if that is the project's, and says more than its declared type does.
    pub fn narrower(&self, class: ClassId, ty: &Type) -> Option<ClassId> {
        let program = self.runner.vm.program;
        let is_narrower = program.load_type(ty).is_ok_and(|it| it != class);
        let is_own = program.class(class).is_on_class_path() && !program.class(class).is_mock();
        (is_narrower && is_own && self.access.class(class)).then_some(class)
    }

    /// A static final field of the object's class, or of a superclass, that holds it.
    fn constant(&self, object: Ref) -> Option<Expected> {
        let (vm, access) = (&self.runner.vm, self.access);
        let owners = vm
            .program
            .supertypes(vm.heap.class_of(object))
            .filter(|it| access.class(it.id));
        let mut fields = owners.flat_map(|owner| vm.program.fields_of(owner.id));
        let found = fields.find(|field| {
            field.flags.is_static()
                && field.flags.is_final()
                && field.is_reference()
                && access.field(field)
                && vm
                    .statics_of(field.class)
                    .is_some_and(|it| vm.heap.get(it.field(field.offset)) == object.into())
        });
        found.map(|field| Expected::Constant(field.id))
    }

    /// Only of values that source can put into a set of its own.
    fn set(&mut self, set: Value, known: usize, depth: usize) -> Option<Expected> {
        let mut all = self.members(set, known, depth)?;
        all.sort_by_cached_key(|it| match *it {
            Expected::Boxed(_, bits) => (0, bits as i64, String::new()),
            Expected::Text(ref text) => (1, 0, String::from_utf16_lossy(text)),
            Expected::Same(step) => (2, step as i64, String::new()),
            Expected::Constant(it) => (3, 0, self.runner.vm.program.field(it).name.clone()),
            _ => (4, 0, String::new()),
        });
        let is_simple = |it: &Expected| {
            use Expected::*;
            matches!(it, Boxed(..) | Text(_) | Same(_) | Constant(_))
        };
        (all.len() == 1 && all[0] != Expected::Null || all.iter().all(is_simple))
            .then_some(Expected::Set(all))
    }

    pub fn array_of(&mut self, collection: Value) -> Option<Ref> {
        let vm = &mut self.runner.vm;
        (!vm.program
            .class(vm.heap.class_of(collection.as_object()?))
            .is_mock())
        .then_some(())?;
        let array = vm.invoke(COLLECTION, "toArray()[Ljava/lang/Object;", &[collection]);
        array.ok()?.as_object()
    }

    fn members(&mut self, collection: Value, known: usize, depth: usize) -> Option<Vec<Expected>> {
        let array = self.array_of(collection)?;
        self.elements(array, &Type::object(), known, depth + 1)
    }

    fn elements(
        &mut self,
        array: Ref,
        ty: &Type,
        known: usize,
        depth: usize,
    ) -> Option<Vec<Expected>> {
        let heap = &self.runner.vm.heap;
        (heap.contents(array).len() <= self.limit(MAX_ELEMENTS)
            && heap.length(array).is_concrete())
        .then_some(())?;
        let contents = heap.contents(array).to_vec();
        let describe = |it| {
            self.describe(it, ty, known, depth + 1)
                .filter(Expected::is_whole)
        };
        contents.into_iter().map(describe).collect()
    }
}
