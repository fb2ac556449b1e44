//! Marks what the sides of a region wrote, or might have.

use crate::analysis::sides::{Sides, Source, library};
use crate::program::FieldId;
use crate::sjvm::arrays::SLOTS_PER_STEP;
use crate::sjvm::{Ref, Run, Stop, Vm};

/// The work of opening and closing a region, in steps.
const REGION_STEPS: usize = 30;

impl Vm<'_> {
    /// The objects in the registers of a frame whose contents a side may change.
    pub(super) fn held_objects(&self, base: usize, sides: &Sides) -> Vec<Ref> {
        let held = |source: &Source| match *source {
            Source::Held(register) => self.registers[base + usize::from(register)].as_object(),
            _ => None,
        };
        let is_known = |object: &Ref| self.unstable.census.contains(*object);
        let passed = sides.passed.iter().filter_map(held).filter(is_known);
        (sides.changed.iter().filter_map(held).filter(is_known))
            .chain(passed.filter(|&it| self.is_container(it)))
            .collect()
    }

    fn is_container(&self, object: Ref) -> bool {
        let class = self.heap.class_of(object);
        let mut known = self.unstable.containers.borrow_mut();
        *known.entry(class).or_insert_with(|| {
            self.element_class(class).is_some()
                || (self.is_jdk(class) && library::is_container(self.program, class))
        })
    }

    /// Strings and classes only fill caches, and all code shares them.
    fn can_change(&self, object: Ref) -> bool {
        let class = self.heap.class_of(object);
        class != self.known.string && class != self.known.class
    }

    /// What a region allocated needs no mark, since only marked references lead to it.
    pub(super) fn close_region(&mut self) -> Run<()> {
        let Some(open) = self.unstable.open.take() else {
            return Ok(());
        };
        for register in open.registers {
            self.set(register, self.get(register).unstable());
        }
        self.take_census();
        let written = self.heap.writes_since(open.heap).map(|it| it.0);
        let is_visible = |&address: &usize| {
            let owner = self.owner_of(address);
            owner.is_some_and(|it| self.can_change(it))
        };
        let mut slots: Vec<usize> = written.filter(is_visible).collect();
        let mut changed = open.changed;
        for sides in &open.sides {
            // A marked reference may lead to such an object, so later decisions must find its class.
            for &class in &sides.instantiated {
                self.allocate(class, self.program.class(class).layout.len())?;
            }
            for &field in &sides.fields {
                slots.extend(self.slots_of(field)?);
            }
            for source in &sides.changed {
                changed.extend(self.objects_from(*source)?);
            }
            for source in &sides.passed {
                let objects = self.objects_from(*source)?;
                changed.extend(objects.into_iter().filter(|&it| self.is_container(it)));
            }
        }
        for object in changed.into_iter().filter(|&it| self.can_change(it)) {
            let length = self.heap.length(object).bits as usize;
            slots.extend(object.element(0)..object.element(length));
        }
        self.charge(REGION_STEPS + slots.len() / SLOTS_PER_STEP)?;
        slots.into_iter().for_each(|it| self.heap.unsettle(it));
        Ok(())
    }

    /// The field in every object that has it.
    fn slots_of(&mut self, field: FieldId) -> Run<Vec<usize>> {
        let field = self.program.field(field);
        if field.flags.is_static() && self.unstable.initialiser.is_none() {
            // A path that comes to need the class is run again with it initialised.
            let holder = self.statics_of(field.class);
            return Ok(Vec::from_iter(holder.map(|it| it.field(field.offset))));
        } else if field.flags.is_static() {
            // Rust code that waits for a result has no register which a call would spare.
            let result = self.registers[self.base];
            let holder = self.initialise(field.class);
            self.registers[self.base] = result;
            return match holder {
                Ok(holder) => Ok(vec![holder.field(field.offset)]),
                Err(Stop::Throw(_)) => Ok(Vec::new()),
                Err(stop) => Err(stop),
            };
        }
        let instances = self.unstable.census.instances.iter();
        let heirs = instances.filter(|it| self.program.is_subtype(*it.0, field.class));
        // The holder of a class whose initialiser failed is no longer known as one.
        let has_it = |object: &&Ref| u64::from(field.offset) <= self.heap.length(**object).bits;
        let objects = heirs.flat_map(|it| it.1).filter(has_it);
        Ok(objects.map(|it| it.field(field.offset)).collect())
    }

    fn objects_from(&mut self, source: Source) -> Run<Vec<Ref>> {
        Ok(match source {
            Source::Held(_) => Vec::new(),
            Source::Field(field) => {
                let slots = self.slots_of(field)?.into_iter();
                self.take_census();
                let objects = slots.filter_map(|it| self.heap.get(it).as_object());
                // That leaves out the JDK's own objects, such as `System.out`.
                (objects.filter(|&it| self.unstable.census.contains(it))).collect()
            }
            Source::Unknown => {
                let census = &self.unstable.census;
                let initialiser = self.unstable.initialiser.map(|it| it.0.0 as usize);
                let own = census.since(initialiser.unwrap_or(census.path_start()));
                // Arrays of bytes are mostly the text of strings.
                let is_text = |it: Ref| self.heap.class_of(it) == self.known.byte_array;
                let containers = own
                    .iter()
                    .filter(|&&it| !is_text(it) && self.is_container(it));
                containers.copied().collect()
            }
        })
    }
}
