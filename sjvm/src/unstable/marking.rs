//! Marks what the sides of a region wrote, or might have.

use std::sync::Arc;

use indexmap::IndexSet;
use program::analysis::sides::{Sides, Source, changes};
use program::{ClassId, FieldId, closure};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::Span;
use crate::machine::arrays::SLOTS_PER_STEP;
use crate::{Ref, Run, Stop, Value, Vm};

/// The work of opening and closing a region, in steps.
const REGION_STEPS: usize = 30;
/// The fields and classes that it goes through in one more.
const NAMES_PER_STEP: usize = 2;
/// The work of finding an object that a side may change.
const OBJECT_STEPS: usize = 8;

/// For each class, where in the census it and its subclasses are.
type Heirs = FxHashMap<ClassId, SmallVec<[usize; 2]>>;

/// A reference through which a side may change an object.
#[derive(Clone, Copy)]
pub struct Target {
    reference: Value,
    /// The change may also be to an instance of a class outside the JDK.
    is_direct: bool,
}

fn sources(sides: &Sides) -> impl Iterator<Item = (Source, bool)> {
    let changed = sides.changed.iter().map(|&it| (it, true));
    changed.chain(sides.passed.iter().map(|&it| (it, false)))
}

impl Vm<'_> {
    /// The targets in the registers of a frame.
    pub(super) fn held_targets(&self, base: usize, sides: &Sides) -> Vec<Target> {
        let held = sources(sides).filter_map(|(source, is_direct)| match source {
            Source::Held(register) => Some(Target {
                reference: self.thread.registers[base + usize::from(register)],
                is_direct,
            }),
            _ => None,
        });
        held.collect()
    }

    /// What a region allocated needs no mark, since only marked references lead to it.
    pub(super) fn close_region(&mut self) -> Run<()> {
        let Some(open) = self.unstable.open.take() else {
            return Ok(());
        };
        let registers = match &open.span {
            Span::Part(survey) => &survey.facts.registers[..],
            Span::Call(result) => std::slice::from_ref(result),
        };
        for &register in registers {
            self.set(register, self.get(register).unstable());
        }
        self.take_census();
        // Strings and classes only fill caches, and all code shares them.
        let is_visible = |&address: &usize| {
            let class = self.owner_of(address).map(|it| self.heap.class_of(it));
            class.is_some_and(|it| it != self.known.string && it != self.known.class)
        };
        let written = self.heap.writes_since(open.heap).map(|it| it.0);
        let mut slots: Vec<usize> = written.filter(is_visible).collect();
        slots.extend(self.slots_changed_by(&open.sides, open.targets)?);
        self.unsettle_all(slots)
    }

    pub(super) fn unsettle_all(&mut self, slots: Vec<usize>) -> Run<()> {
        self.charge(REGION_STEPS + slots.len() / SLOTS_PER_STEP)?;
        slots.into_iter().for_each(|it| self.heap.unsettle(it));
        Ok(())
    }

    /// All that the sides may write, also through these targets.
    pub(super) fn slots_changed_by(
        &mut self,
        all_sides: &[Arc<Sides>],
        mut targets: Vec<Target>,
    ) -> Run<Vec<usize>> {
        let (mut slots, heirs) = (Vec::new(), self.heirs());
        let named: usize = all_sides.iter().map(|it| it.fields.len()).sum();
        self.charge((named + heirs.len()) / NAMES_PER_STEP)?;
        for sides in all_sides {
            // A marked reference may lead to such an object, so later decisions must find its class.
            for &class in &sides.instantiated {
                if !self.unstable.census.instances.contains_key(&class) {
                    self.allocate_instance(class)?;
                }
            }
            for &field in &sides.fields {
                slots.extend(self.slots_of(field, &heirs)?);
            }
            for (source, is_direct) in sources(sides) {
                let target = |reference| Target {
                    reference,
                    is_direct,
                };
                match source {
                    Source::Held(_) => {}
                    Source::Field(field) => {
                        let slots = self.slots_of(field, &heirs)?.into_iter();
                        targets.extend(slots.map(|it| target(self.heap.get(it))));
                    }
                    Source::Unknown => targets.push(target(Value::NULL.unstable())),
                }
            }
        }
        self.take_census();
        let changed = self.changed_objects(&targets);
        let size: usize = changed
            .iter()
            .map(|&it| self.heap.addresses(it).len())
            .sum();
        self.charge(OBJECT_STEPS * changed.len() + size / SLOTS_PER_STEP)?;
        for object in changed {
            slots.extend(self.heap.addresses(object));
        }
        Ok(slots)
    }

    fn heirs(&self) -> Heirs {
        let classes = self.unstable.census.instances.len();
        let mut heirs = Heirs::with_capacity_and_hasher(2 * classes, FxBuildHasher);
        for (at, &class) in self.unstable.census.instances.keys().enumerate() {
            for owner in std::iter::successors(Some(class), |&it| self.program.class(it).superclass)
            {
                heirs.entry(owner).or_default().push(at);
            }
        }
        heirs
    }

    /// The field in every object that has it.
    fn slots_of(&mut self, field: FieldId, heirs: &Heirs) -> Run<Vec<usize>> {
        let field = self.program.field(field);
        if field.flags.is_static() && self.unstable.initialiser.is_none() {
            // A path that comes to need the class is run again with it initialised.
            let holder = self.statics_of(field.class);
            return Ok(Vec::from_iter(holder.map(|it| it.field(field.offset))));
        } else if field.flags.is_static() {
            // Rust code that waits for a result has no register which a call would spare.
            let result = self.thread.registers[self.thread.base];
            let holder = self.initialise(field.class);
            self.thread.registers[self.thread.base] = result;
            return match holder {
                Ok(holder) => Ok(vec![holder.field(field.offset)]),
                Err(Stop::Throw(_)) => Ok(Vec::new()),
                Err(stop) => Err(stop),
            };
        }
        let positions = heirs.get(&field.class).into_iter().flatten();
        let heirs = positions.filter_map(|&at| self.unstable.census.instances.get_index(at));
        // The holder of a class whose initialiser failed is no longer known as one.
        let has_it = |object: &&Ref| u64::from(field.offset) <= self.heap.length(**object).bits;
        let objects = heirs.flat_map(|it| it.1).filter(has_it);
        Ok(objects.map(|it| it.field(field.offset)).collect())
    }

    /// The targets' objects, those that a marked one could be instead, and all that these are made of.
    fn changed_objects(&self, targets: &[Target]) -> IndexSet<Ref, FxBuildHasher> {
        let (mut changed, mut kinds) = (Vec::new(), IndexSet::with_hasher(FxBuildHasher));
        for &Target {
            reference,
            is_direct,
        } in targets
        {
            let object = reference.as_object();
            // That leaves out the JDK's own objects, such as `System.out`.
            let known = object.filter(|&it| self.unstable.census.contains(it));
            let is_changed = |&it: &Ref| {
                self.is_mutable(it) || is_direct && !self.is_jdk(self.heap.class_of(it))
            };
            changed.extend(known.filter(is_changed));
            if reference.is_unstable()
                && (object.is_none() || known.is_some_and(|it| self.is_mutable(it)))
            {
                kinds.insert(known.map(|it| self.heap.class_of(it)));
            }
        }
        if !kinds.is_empty() {
            let fits = |&object: &Ref| {
                let class = self.heap.class_of(object);
                kinds.iter().any(|&kind| self.could_stand_for(class, kind))
            };
            changed.extend(self.own_objects().into_iter().filter(fits));
        }
        closure(changed, |it| self.parts(it))
    }

    /// Whether one reference could lead to objects of both classes. `None` is any.
    fn could_stand_for(&self, class: ClassId, other: Option<ClassId>) -> bool {
        const MARKERS: [&str; 4] = [
            "java/lang/Object",
            "java/lang/Cloneable",
            "java/lang/Comparable",
            "java/io/Serializable",
        ];
        let Some(other) = other else {
            // Arrays of bytes are mostly the text of strings.
            return class != self.known.byte_array;
        };
        let mut shared = self.program.supertypes(class);
        shared.any(|it| {
            !MARKERS.contains(&it.name.as_str())
                && self.program.class(other).supertypes.contains(&it.id)
        })
    }

    /// The JDK's objects that the path or the running initialiser made, and those in the static
    /// fields of the project's own classes.
    fn own_objects(&self) -> Vec<Ref> {
        let census = &self.unstable.census;
        let initialiser = self.unstable.initialiser.map(|it| it.0.0 as usize);
        let made = census.since(initialiser.unwrap_or(census.path_start()));
        let mut own = Vec::from_iter(made.iter().copied().filter(|&it| self.is_mutable(it)));
        for class in census.own_holders.iter().map(|&it| self.heap.class_of(it)) {
            let fields = self.program.fields_of(class);
            let fields = fields.filter(|it| it.flags.is_static() && it.is_reference());
            let slots = fields.filter_map(|it| Some(self.statics_of(class)?.field(it.offset)));
            own.extend(slots.filter_map(|it| self.part(self.heap.get(it))));
        }
        own
    }

    /// An iterator leads to its collection, and that to its nodes and to the collections in it.
    fn parts(&self, object: Ref) -> impl Iterator<Item = Ref> {
        self.references(object).filter_map(|it| self.part(it))
    }

    pub(super) fn references(&self, object: Ref) -> impl Iterator<Item = Value> {
        let class = self.class_of(object);
        let element = self.element_class(class.id);
        let contents = match element.and_then(|it| self.primitive_of(it)) {
            Some(_) => &[],
            None => self.heap.contents(object),
        };
        let is_reference = move |at: usize| {
            let field = class.layout.get(at).map(|&it| self.program.field(it));
            element.is_some() || field.is_some_and(|it| it.is_reference())
        };
        let references = (contents.iter().enumerate()).filter(move |it| is_reference(it.0));
        references.map(|it| *it.1)
    }

    fn part(&self, reference: Value) -> Option<Ref> {
        let object = reference.as_object()?;
        (self.unstable.census.contains(object) && self.is_mutable(object)).then_some(object)
    }

    /// Whether it is an array, or an object of the JDK that a call can change.
    pub(super) fn is_mutable(&self, object: Ref) -> bool {
        let class = self.heap.class_of(object);
        let mut known = self.unstable.mutable.borrow_mut();
        *known.entry(class).or_insert_with(|| {
            (self.is_jdk(class) || self.element_class(class).is_some())
                && changes::is_mutable(self.program, class)
        })
    }
}
