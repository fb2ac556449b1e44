//! The parameters and fields that a summary leaves open.
//!
//! Numbers, characters and lengths are the solver's variables. What a reference points to is a
//! *choice*, because the machine's references are concrete.

use program::{ClassId, Program, STRING, Shape, unboxed};
use sjvm::{Run, Value, Vm};
use solver::Primitive;

/// Lengths may grow this far without wrapping, when the machine counts a string's bytes.
const LONGEST: usize = 1 << 29;

pub struct Input {
    pub name: String,
    pub place: Place,
    pub form: Form,
    /// If so, null is the last choice.
    pub is_nullable: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// A position among the receiver and the arguments.
    Value(usize),
    Slot(usize),
}

pub enum Form {
    Number(Primitive),
    Boxed(Primitive),
    Text,
    Array(ClassId, Primitive),
    /// An enum's constants, each with its name.
    OneOf(Vec<(String, Value)>),
    /// One object stands for all. It has a description.
    Object(String, Value),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Whole,
    Length,
    Element(usize),
}

#[derive(Clone, Copy)]
pub struct Variable {
    pub input: usize,
    pub part: Part,
    pub ty: Primitive,
}

impl Form {
    /// `None` for a class whose objects only code can make.
    pub fn of(vm: &mut Vm, class: ClassId) -> Option<Self> {
        let program: &Program = vm.program;
        let loaded = program.class(class);
        match loaded.shape {
            Shape::Primitive(primitive) => primitive.map(Self::Number),
            Shape::Array(element) => match program.class(element).shape {
                Shape::Primitive(Some(primitive)) => Some(Self::Array(class, primitive)),
                _ => None,
            },
            Shape::Instance if loaded.name == STRING => Some(Self::Text),
            Shape::Instance if loaded.flags.is_enum() => {
                let statics = vm.initialise(class).ok()?;
                let constants = program.fields_of(class).filter(|it| it.flags.is_enum());
                let constants = constants.map(|it| {
                    let name = format!("{}.{}", loaded.simple_name(), it.name);
                    (name, vm.heap.get(statics.field(it.offset)))
                });
                Some(constants.collect())
                    .filter(|it: &Vec<_>| !it.is_empty())
                    .map(Self::OneOf)
            }
            Shape::Instance => unboxed(&loaded.name).map(Self::Boxed),
        }
    }
}

impl Input {
    pub fn choices(&self) -> usize {
        let objects = match &self.form {
            Form::OneOf(all) => all.len(),
            _ => 1,
        };
        objects + usize::from(self.is_nullable)
    }

    pub fn is_null(&self, choice: usize) -> bool {
        self.is_nullable && choice + 1 == self.choices()
    }

    /// The value that a choice and the values of this input's variables stand for.
    pub fn value(&self, vm: &mut Vm, choice: usize, variables: &[Value]) -> Run<Value> {
        Ok(match &self.form {
            _ if self.is_null(choice) => Value::NULL,
            Form::Number(_) => variables[0],
            Form::Boxed(ty) => vm.boxed(*ty, variables[0])?,
            Form::Text => vm.new_string(&variables[1..], variables[0])?.into(),
            Form::Array(class, _) => {
                let elements = &variables[1..][..variables[0].bits as usize];
                vm.array_of(*class, elements, variables[0])?.into()
            }
            Form::OneOf(all) => all[choice].1,
            Form::Object(_, object) => *object,
        })
    }
}

/// The variables of these inputs, in the order of their numbers.
pub fn variables(inputs: &[Input], max_length: usize) -> Vec<Variable> {
    let mut all = Vec::new();
    for (input, about) in inputs.iter().enumerate() {
        let mut add = |part, ty| all.push(Variable { input, part, ty });
        let element = match about.form {
            Form::Number(ty) | Form::Boxed(ty) => {
                add(Part::Whole, ty);
                continue;
            }
            Form::Text => Primitive::Char,
            Form::Array(_, element) => element,
            Form::OneOf(_) | Form::Object(..) => continue,
        };
        add(Part::Length, Primitive::Int);
        (0..max_length).for_each(|at| add(Part::Element(at), element));
    }
    all
}

impl Variable {
    pub fn plainest(self) -> u64 {
        if self.ty == Primitive::Char {
            'a'.into()
        } else {
            0
        }
    }

    pub fn declare(self, terms: &mut solver::Terms, witness: u64) -> solver::TermId {
        match self.part {
            Part::Length => terms.bounded_variable(0, LONGEST as i32, witness),
            _ => terms.variable(self.ty, witness),
        }
    }
}
