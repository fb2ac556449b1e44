//! The `int` constants that the class under test uses. javac has put their values in their place.

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use program::{ClassId, Constant, Field, FieldId, Insn, Operand};

use super::access::Access;

/// So many numbers that one setter is given have to be constants of one class, for those to be its codes.
const LEAST_CODES: usize = 4;

pub struct Codes {
    /// Each with its name in lower case and without gaps, and its value.
    all: Vec<(FieldId, ClassId, String, i64)>,
    /// By a class and the name of one of its properties, the class that has its codes.
    owners: IndexMap<(ClassId, String), ClassId>,
}

impl Codes {
    pub fn of(access: Access, nest: &[ClassId]) -> Self {
        let program = access.program;
        let mentioned = nest.iter().flat_map(|&it| program.class(it).mentions());
        let mentioned = mentioned.filter_map(|it| program.load(&it).ok());
        let classes = mentioned
            .flat_map(|it| program.supertypes(it))
            .filter(|it| it.is_on_class_path());
        let classes = classes
            .map(|it| it.id)
            .unique()
            .filter(|&it| access.class(it));
        let code = |field: &Field| match field.constant {
            Some(Constant::Number(_, bits))
                if field.descriptor == "I" && field.flags.is_static() =>
            {
                let is_offered = access.field(field) && !program.is_deprecated_field(field);
                is_offered.then(|| (field.id, field.class, squeezed(&field.name), bits as i64))
            }
            _ => None,
        };
        let all = classes
            .flat_map(|it| program.fields_of(it))
            .filter_map(code)
            .collect_vec();
        let mut given: IndexMap<(ClassId, String), IndexSet<i64>> = IndexMap::new();
        for pair in program
            .methods_in(nest)
            .flat_map(|it| program.insns(it.id).windows(2))
        {
            if let [
                Insn::Move {
                    src: Operand::Const(bits),
                    ..
                },
                Insn::Invoke { method, .. },
            ] = pair
                && let Some(property) = method
                    .name
                    .strip_prefix("set")
                    .filter(|_| method.descriptor == "(I)V")
                && let Ok(setter) = program.resolve_method(method)
            {
                given
                    .entry((program.method(setter).class, squeezed(property)))
                    .or_default()
                    .insert(*bits as i64);
            }
        }
        let owner = |(property, values): ((ClassId, String), IndexSet<i64>)| {
            let has_all = |&class: &ClassId| {
                values
                    .iter()
                    .all(|&value| all.iter().any(|it| (it.1, it.3) == (class, value)))
            };
            let owner = all
                .iter()
                .map(|it| it.1)
                .dedup()
                .filter(has_all)
                .exactly_one()
                .ok()?;
            (values.len() >= LEAST_CODES).then_some((property, owner))
        };
        let owners = given.into_iter().filter_map(owner).collect();
        Self { all, owners }
    }

    /// The one constant with this value that is named after a property, or among its codes.
    pub fn name(&self, class: ClassId, property: &str, value: i64) -> Option<FieldId> {
        let property = squeezed(property);
        let fits = |it: &&(FieldId, ClassId, String, i64)| {
            let is_named =
                property.len() > 3 && it.2.len() > property.len() && it.2.starts_with(&property);
            it.3 == value
                && (is_named || self.owners.get(&(class, property.clone())) == Some(&it.1))
        };
        Some(self.all.iter().filter(fits).exactly_one().ok()?.0)
    }
}

fn squeezed(name: &str) -> String {
    name.replace('_', "").to_lowercase()
}
