//! The parameters and fields that a call leaves open.
//!
//! Numbers, characters and lengths are the solver's variables. What a reference points to is a
//! *choice*, because the machine's references are concrete.

use std::rc::Rc;

use indexmap::IndexMap;
use program::{ClassId, Program, STRING, Shape, unboxed};
use sjvm::{Run, Value, Vm};
use solver::{Model, Primitive, Relation, Sort, TermId, Terms};

use crate::harness::case::plainest;
use crate::harness::inputs::Part;

/// Lengths may grow this far without wrapping, when the machine counts a string's bytes.
const LONGEST: usize = 1 << 29;

pub struct Input {
    /// Its access path, as in `account.balance`.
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

/// Its input is a position among those of the state.
pub type Variable = crate::harness::inputs::Variable<usize>;

/// For each input, the choices that are left. A run takes the first.
pub type Choices = Vec<Vec<usize>>;

/// A run adds the inputs and variables that it is the first to meet. So each keeps its number in
/// all the witnesses that descend from this one.
#[derive(Clone, Default)]
pub struct Witness {
    values: Rc<IndexMap<Variable, u64>>,
    pub choices: Choices,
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

    /// Those of the input at this position. A length comes before the elements.
    pub(super) fn variables(
        &self,
        input: usize,
        max_length: usize,
    ) -> impl Iterator<Item = Variable> {
        let sequence = |ty| {
            let elements = (0..max_length).map(|at| (Part::Element(at), ty));
            Vec::from_iter([(Part::Length, Primitive::Int)].into_iter().chain(elements))
        };
        let parts = match self.form {
            Form::Number(ty) | Form::Boxed(ty) => vec![(Part::Whole, ty)],
            Form::Text => sequence(Primitive::Char),
            Form::Array(_, element) => sequence(element),
            Form::OneOf(_) | Form::Object(..) => Vec::new(),
        };
        (parts.into_iter()).map(move |(part, ty)| Variable { input, part, ty })
    }

    /// The value that a choice and the values of this input's variables stand for.
    pub(super) fn value(&self, vm: &mut Vm, choice: usize, variables: &[Value]) -> Run<Value> {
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

impl Witness {
    /// An input that it has not met yet has all its choices left.
    pub(super) fn meet(&mut self, inputs: &[Input]) {
        let new = inputs[self.choices.len()..].iter();
        (self.choices).extend(new.map(|it| (0..it.choices()).collect()));
    }

    /// By their numbers.
    pub fn variables(&self) -> impl Iterator<Item = (Variable, u64)> {
        self.values
            .iter()
            .map(|(&variable, &bits)| (variable, bits))
    }

    #[must_use]
    pub fn solved(&self, model: &Model) -> Self {
        let mut witness = self.clone();
        for (variable, bits) in model.changes() {
            Rc::make_mut(&mut witness.values)[variable.0 as usize] = bits;
        }
        witness
    }

    /// Keeps the first choice for an input, and returns a witness with the others.
    pub(super) fn decide(&mut self, input: usize) -> Option<Self> {
        let mut others = (self.choices[input].len() > 1).then(|| self.clone())?;
        others.choices[input] = self.choices[input].split_off(1);
        Some(others)
    }

    /// The term of each variable, in a store that had none.
    pub(super) fn declare(&self, terms: &mut Terms) -> Vec<TermId> {
        let declare = |(it, bits): (Variable, u64)| it.declare(terms, bits, LONGEST);
        self.variables().map(declare).collect()
    }

    /// The value of a variable. A new one joins this witness, and its term joins `declared`.
    pub(super) fn value(
        &mut self,
        variable: Variable,
        terms: &mut Terms,
        declared: &mut Vec<TermId>,
    ) -> Value {
        let number = self.values.get_index_of(&variable).unwrap_or_else(|| {
            let bits = plainest(variable.ty);
            declared.push(variable.declare(terms, bits, LONGEST));
            Rc::make_mut(&mut self.values).insert_full(variable, bits).0
        });
        Value::symbolic(self.values[number], declared[number])
    }

    /// Those of the variables' terms that are lengths.
    pub(super) fn lengths(&self, declared: &[TermId]) -> Vec<TermId> {
        let all = self.values.keys().zip(declared);
        all.filter_map(|(it, &term)| (it.part == Part::Length).then_some(term))
            .collect()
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
