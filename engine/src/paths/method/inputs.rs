//! The parameters, fields and elements that a call leaves open, each named by its access path.
//!
//! Numbers, characters and lengths are the solver's variables. What a reference points to is a
//! *choice*, because the machine's references are concrete. The table grows as paths go deeper.

use std::ops::Index;
use std::rc::Rc;

use indexmap::IndexMap;
use program::generics::Generics;
use program::{ClassId, Field, FieldId, MethodId, Program, Shape, Type};
use rustc_hash::FxHashMap;
use sjvm::Vm;
use solver::{Primitive, Relation, Sort, TermId, Terms};

use super::classes::{Fit, Heaps};
pub use super::form::Form;
use super::objects::{is_enclosing_instance, is_never_null, some_object};
use super::types;
use crate::harness::inputs::Part;

pub const RECEIVER: &str = "this";

pub struct Input {
    /// Its access path as Java, as in `((Savings) account).rate`.
    pub name: String,
    pub place: Place,
    pub form: Form,
    /// With its type arguments, where the heaps heed them.
    pub(super) ty: Type,
    pub is_nullable: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Place {
    /// A position among the receiver and the arguments.
    Value(usize),
    /// A static field, or one of an object that the user chose.
    Slot(usize),
    /// Of the new object that another input points to, as is an element.
    Field(usize, FieldId),
    Element(usize, usize),
}

/// Its input is a position among the [`Inputs`].
pub type Variable = crate::harness::inputs::Variable<usize>;

/// How Java source in the class of a method names a class.
pub type ClassName = fn(&Program, MethodId, ClassId) -> String;

/// An input keeps its position for as long as the table lasts.
#[derive(Clone)]
pub struct Inputs {
    pub(super) heaps: Heaps,
    pub(super) method: MethodId,
    class_name: ClassName,
    /// Those of the receiver and the parameters.
    pub names: Vec<String>,
    all: IndexMap<Place, Rc<Input>>,
    fits: FxHashMap<ClassId, Rc<Fit>>,
}

impl Place {
    /// The input whose object it lies in.
    pub fn holder(self) -> Option<usize> {
        match self {
            Self::Field(holder, _) | Self::Element(holder, _) => Some(holder),
            Self::Value(_) | Self::Slot(_) => None,
        }
    }

    /// The array and the index, if it is an element.
    pub fn element(self) -> Option<(usize, usize)> {
        match self {
            Self::Element(array, index) => Some((array, index)),
            _ => None,
        }
    }
}

impl Input {
    /// Those of the input at this position. A length comes before the elements.
    pub(super) fn variables(
        &self,
        program: &Program,
        input: usize,
        max_length: usize,
    ) -> Vec<Variable> {
        let variable = |part, ty| Variable { input, part, ty };
        let sequence = |ty| {
            let elements = (0..max_length).map(|at| variable(Part::Element(at), ty));
            Vec::from_iter([Variable::length_of(input)].into_iter().chain(elements))
        };
        match self.form {
            Form::Number(ty) | Form::Boxed(ty) => vec![variable(Part::Whole, ty)],
            Form::Text => sequence(Primitive::Char),
            Form::Array(_, element) => sequence(element),
            Form::Object(ref fit) if fit.element(program).is_some() => {
                vec![Variable::length_of(input)]
            }
            Form::OneOf(_) | Form::Object(_) => Vec::new(),
        }
    }
}

impl Index<usize> for Inputs {
    type Output = Input;

    fn index(&self, input: usize) -> &Input {
        &self.all[input]
    }
}

impl Inputs {
    pub fn new(heaps: Heaps, method: MethodId, class_name: ClassName) -> Self {
        let (names, all, fits) = Default::default();
        Self {
            heaps,
            method,
            class_name,
            names,
            all,
            fits,
        }
    }

    pub fn at(&self, place: Place) -> Option<usize> {
        self.all.get_index_of(&place)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Input> {
        self.all.values().map(|it| &**it)
    }

    pub(super) fn class_name(&self, program: &Program, class: ClassId) -> String {
        (self.class_name)(program, self.method, class)
    }

    pub(super) fn add(
        &mut self,
        name: String,
        place: Place,
        (form, ty): (Form, Type),
        is_nullable: bool,
    ) -> usize {
        let is_nullable = is_nullable && !matches!(form, Form::Number(_));
        let input = Input {
            name,
            place,
            form,
            ty,
            is_nullable,
        };
        self.all.insert_full(place, Rc::new(input)).0
    }

    /// What a variable of a declared type is tried as.
    pub(super) fn form(&mut self, vm: &mut Vm, class: ClassId) -> Form {
        Form::of(vm, class).unwrap_or_else(|| {
            let new = || {
                let (program, loaded) = (vm.program, vm.program.class(class));
                if loaded.is_on_class_path() || loaded.shape != Shape::Instance {
                    return Rc::new(Fit::new(program, self.heaps, self.method, class));
                }
                let stand_in = some_object(vm, class).and_then(|it| it.as_object());
                let stand_in = stand_in.map(|it| vm.heap.class_of(it));
                Rc::new(Fit::foreign(
                    program,
                    self.heaps,
                    self.method,
                    class,
                    stand_in,
                ))
            };
            Form::Object(self.fits.entry(class).or_insert_with(new).clone())
        })
    }

    /// That of a parameter, or of the receiver for `None`.
    pub(super) fn argument_type(&self, program: &Program, parameter: Option<usize>) -> Type {
        let method = program.method(self.method);
        let Some(at) = parameter else {
            return Generics(program).declared(method.class);
        };
        let (mut generic, mut erased) = (method.generic().parameters, method.erased().parameters);
        // A constructor's signature lacks the parameters that the compiler has added.
        match self.heaps.heeds_type_arguments() && generic.len() == erased.len() {
            true => generic.swap_remove(at),
            false => erased.swap_remove(at),
        }
    }

    pub(super) fn receiver_form(&self, vm: &mut Vm) -> Form {
        Form::of(vm, vm.program.method(self.method).class).unwrap_or_else(|| {
            Form::Object(Rc::new(Fit::of_receiver(
                vm.program,
                self.heaps,
                self.method,
            )))
        })
    }

    /// Makes a field an input. One that is declared with a library's type keeps its value, unless
    /// it is there to hold anything.
    pub(super) fn add_field(
        &mut self,
        vm: &mut Vm,
        place: Place,
        field: &Field,
        name: String,
        is_constructed: bool,
    ) -> Option<usize> {
        let (program, is_typed) = (vm.program, self.heaps.heeds_type_arguments());
        let ty = match place.holder() {
            _ if !is_typed => field.erased_type(),
            Some(holder) => types::of_field(program, &self[holder].ty, field),
            None => field.generic_type(),
        };
        let class = types::class_in(program, field, &ty)?;
        let is_set_for_good = is_constructed && is_never_null(program, field);
        let holds_anything = match field.generic_type() {
            Type::Variable(_) => true,
            declared => declared == Type::object() && !is_set_for_good,
        };
        let loaded = program.class(class);
        let is_open = loaded.is_on_class_path() || matches!(loaded.shape, Shape::Array(_));
        (is_open || (is_typed && holds_anything) || Form::of(vm, class).is_some()).then_some(())?;
        let form = self.form(vm, class);
        let has_objects = form.classes().is_none_or(|it| !it.is_empty());
        (has_objects || !is_set_for_good)
            .then(|| self.add(name, place, (form, ty), !is_set_for_good))
    }

    /// The input for a field of the new object behind another, if it can be one.
    pub(super) fn field(&mut self, vm: &mut Vm, holder: usize, field: &Field) -> Option<usize> {
        let place = Place::Field(holder, field.id);
        self.at(place).or_else(|| {
            vm.program
                .class(field.class)
                .is_on_class_path()
                .then_some(())?;
            let name = self.field_name(vm.program, holder, field);
            let is_constructed = self
                .heaps
                .trusts_constructors(self[holder].name == RECEIVER);
            self.add_field(vm, place, field, name, is_constructed)
        })
    }

    pub(super) fn element(
        &mut self,
        vm: &mut Vm,
        array: usize,
        at: usize,
        class: ClassId,
    ) -> usize {
        let place = Place::Element(array, at);
        self.at(place).unwrap_or_else(|| {
            let form = self.form(vm, class);
            let ty = match &self[array].ty {
                Type::Array(element) => (**element).clone(),
                _ => Type::object(),
            };
            self.add(
                format!("{}[{at}]", self[array].name),
                place,
                (form, ty),
                true,
            )
        })
    }

    /// With a cast where the holder's declared type lacks the field, or hides it.
    pub fn field_name(&self, program: &Program, holder: usize, field: &Field) -> String {
        let (Input { name, form, .. }, owner) = (&self[holder], field.class);
        let seen = form
            .fit()
            .and_then(|it| program.find_field(it.declared, &field.name));
        let class_name = |class| self.class_name(program, class);
        match program.load_type(&field.erased_type()) {
            _ if seen != Some(field.id) => {
                format!("(({}) {name}).{}", class_name(owner), field.name)
            }
            Ok(outer) if name == RECEIVER && is_enclosing_instance(field) => {
                format!("{}.this", class_name(outer))
            }
            _ if name == RECEIVER && !self.names.contains(&field.name) => field.name.clone(),
            _ => format!("{name}.{}", field.name),
        }
    }
}

pub fn all_lengths(
    terms: &mut Terms,
    lengths: &[TermId],
    relation: Relation,
    bound: usize,
) -> TermId {
    let always = terms.constant(Sort::Bool, 1);
    let bound = terms.constant(Sort::Int, bound as u64);
    lengths.iter().fold(always, |all, &length| {
        let this = terms.compare(relation, length, bound);
        terms.and(all, this)
    })
}
