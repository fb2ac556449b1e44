//! The class under test.

use program::analysis::constants::Constants;
use program::{ClassId, Program};

use super::mutation::Mutants;
use super::steering::{Guidance, Steering};
use crate::catalog::{Aids, Catalog, examples};
use crate::goals::{Criteria, Criterion, Goals};

/// All that is known about a class before any of it runs.
pub struct Subject<'p> {
    pub program: &'p Program,
    pub catalog: Catalog,
    pub criteria: Criteria,
    pub goals: Goals,
    pub constants: Constants,
    /// Empty unless mutation is among the criteria.
    pub mutants: Mutants,
    /// Empty until [`Self::steer`] fills it.
    pub steering: Steering,
}

impl<'p> Subject<'p> {
    /// `methods` names the methods under test. Empty means all.
    pub fn analyse(
        program: &'p Program,
        class: ClassId,
        methods: &[String],
        aids: Aids,
        criteria: Criteria,
    ) -> Self {
        let catalog = Catalog::with_aids(program, class, methods, aids);
        let goals = Goals::new(program, &catalog, methods, criteria);
        let mutants = match criteria.contains(Criterion::Mutation) {
            true => Mutants::new(program, &catalog.nest, &goals),
            false => Mutants::default(),
        };
        let mut mined = catalog.nest.clone();
        let inherited = program
            .supertypes(class)
            .skip(1)
            .filter(|it| it.is_on_class_path());
        mined.extend(inherited.map(|it| it.id));
        Self {
            program,
            constants: Constants {
                examples: examples::read_in(program, &mined),
                ..Constants::mine(program, &mined)
            },
            mutants,
            catalog,
            criteria,
            goals,
            steering: Steering::default(),
        }
    }

    pub fn steer(&mut self, guidance: &Guidance) -> Result<(), String> {
        self.steering = Steering::new(self.program, &self.catalog, &mut self.goals, guidance)?;
        Ok(())
    }
}
