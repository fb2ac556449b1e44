//! Effect summaries: what a call may read and write, with everything that it calls.
//!
//! Class-path code is followed, and library calls are modelled by name and type. Objects that the
//! call itself creates are left out: another call can only reach them through its result, or
//! through a write that is reported. Class initialisers, reflection and natives have no effects.

mod body;
mod callbacks;
mod evaluate;
mod families;
mod fixpoint;
mod instances;
mod library;
mod library_call;
mod locations;
mod ownership;
mod protocols;
mod sources;
mod tested_types;
#[cfg(test)]
mod tests;
mod value;

use program::{ClassId, FieldId, MethodId, Program};
use seqgen::{Effects, Location, LocationId};

use fixpoint::{Fixpoint, Node};
pub use locations::LIBRARY_DEFAULTS;
use locations::Place;
use value::Mode;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    pub effects: Effects,
    /// What class-path code casts the parameters or their elements to, or tests them for: the
    /// method's own body first, then the callees that are handed them.
    pub tested_types: Vec<ClassId>,
}

/// A call through a widely implemented type goes to the classes that analysed code instantiates, so
/// a summary can grow as more code is seen. Name every call to [`Self::expect_call`] first.
pub struct EffectAnalysis<'p> {
    fixpoint: Fixpoint<'p>,
}

impl<'p> EffectAnalysis<'p> {
    /// `subject` is the class under test, then its nested classes.
    pub fn new(program: &'p Program, subject: &[ClassId]) -> Self {
        let mut fixpoint = Fixpoint::new(program, subject.first().copied(), evaluate::footprint);
        for &class in subject {
            fixpoint.instantiate(class);
            for method in program.methods_of(class) {
                fixpoint.node(Node::body(method.id));
            }
        }
        Self { fixpoint }
    }

    /// Announces a call that a test may make, so that every summary knows the objects it creates.
    pub fn expect_call(&mut self, method: MethodId, receiver: Option<ClassId>) {
        self.fixpoint.node(Node::Statement { method, receiver });
    }

    /// `receiver` is the static type of the receiver. Overriding methods count.
    pub fn of_call(&mut self, method: MethodId, receiver: Option<ClassId>) -> Summary {
        Summary {
            effects: self.effects_of_call(method, receiver),
            tested_types: tested_types::of_call(&mut self.fixpoint, method, receiver),
        }
    }

    pub fn effects_of_call(&mut self, method: MethodId, receiver: Option<ClassId>) -> Effects {
        self.effects(Node::Statement { method, receiver })
    }

    /// What this very body and its callees read, whatever overrides it.
    pub fn read_directly(&mut self, method: MethodId) -> Vec<LocationId> {
        self.effects(Node::Exactly(method)).reads
    }

    pub fn field_location(&mut self, field: FieldId) -> LocationId {
        self.fixpoint.locations.of(Place::Field(field))
    }

    /// Whether all that analysed code instantiates and calls was considered. If not, flows that pass
    /// through the code farthest from the tests may be missing.
    pub fn is_complete(&self) -> bool {
        self.fixpoint.is_complete()
    }

    pub fn into_locations(self) -> Vec<Location> {
        self.fixpoint.locations.into_labels()
    }

    fn effects(&mut self, node: Node) -> Effects {
        let footprint = self.fixpoint.solve(node);
        let locations = &mut self.fixpoint.locations;
        Effects {
            reads: locations.with_aliases(&footprint.shared.reads, Mode::Read),
            writes: locations.with_aliases(&footprint.shared.writes, Mode::Write),
        }
    }
}
