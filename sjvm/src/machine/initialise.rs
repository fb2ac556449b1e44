//! Class initialisation.
//!
//! An initialiser runs where a path first needs it, as on a real JVM, and is listed in the events.
//! A search then backtracks, runs it beneath its choice points with [`Vm::initialise_beneath`], and
//! replays the path. So it runs once, and sees no path's state.

use program::ClassId;

use crate::{Ending, Reason, Ref, Run, Stop, Value, Vm};

/// Initialisers fill tables and caches, so they get limits of their own. The JDK's names of the time
/// zones alone take 55 million steps and 4.5 million slots.
pub const STEPS: u64 = 150_000_000;
const HEAP_SLOTS: usize = 12 << 20;

/// Why a class can never be used.
#[derive(Clone)]
pub enum Failure {
    Threw,
    Ended(Ending),
}

impl Vm<'_> {
    /// Returns the object that holds the class's static fields.
    #[inline]
    pub fn initialise(&mut self, class: ClassId) -> Run<Ref> {
        match self.statics.get(class.0) {
            Some(statics) => Ok(statics),
            None => self.initialise_now(class),
        }
    }

    /// The same object, if the class is initialised.
    #[inline]
    pub fn statics_of(&self, class: ClassId) -> Option<Ref> {
        self.statics.get(class.0)
    }

    /// Initialises a class between paths, and returns the steps that it took. A failure is kept
    /// for the paths that need the class.
    pub fn initialise_beneath(&mut self, class: ClassId) -> u64 {
        self.begin_path();
        let before = self.choice_point();
        let result = self.initialise(class);
        if let Err(Stop::End(ending)) = result {
            self.backtrack(&before);
            self.failed.insert(class, Failure::Ended(*ending));
        }
        std::mem::take(&mut self.events).initialiser_steps
    }

    /// Whether a class's initialiser ran out of steps.
    pub fn has_ended_at_limit(&self, class: ClassId) -> bool {
        matches!(self.failed.get(&class), Some(Failure::Ended(it)) if it.reason == Reason::StepLimit)
    }

    fn initialise_now(&mut self, class: ClassId) -> Run<Ref> {
        match self.failed.get(&class).cloned() {
            Some(Failure::Ended(ending)) => return Err(Stop::End(Box::new(ending))),
            Some(Failure::Threw) => {
                self.spoil_by(class);
                return Err(self.raise("java/lang/NoClassDefFoundError"));
            }
            None if self.initialising > 0 => return self.run_initialiser(class),
            None => {}
        }
        self.events.initialised.push(class);
        let steps = self.fuel;
        let heap_slots = self.heap.ceiling.saturating_sub(self.heap.size());
        self.grant(self.initialiser_allowance, HEAP_SLOTS);
        self.initialising += 1;
        // The JVM orders an initialiser before every use of its class, on any thread.
        let was_watched = self.heap.watch(false);
        let result = self.run_initialiser(class);
        self.heap.watch(was_watched);
        self.initialising -= 1;
        self.events.initialiser_steps += self.initialiser_allowance - self.fuel;
        self.grant(steps, heap_slots);
        result
    }

    /// Which error a test would see depends on whether another test met the class first.
    fn spoil_by(&mut self, class: ClassId) {
        let name = self.program.class(class).java_name();
        self.events.spoiled = Some(Reason::FailedInitialiser.ending(name));
    }

    fn run_initialiser(&mut self, class: ClassId) -> Run<Ref> {
        let statics = self.allocate(class, self.program.class(class).static_count as usize)?;
        self.statics.insert(class.0, statics);
        let own_draws = self.program.class(class).fingerprint << 32;
        let draws = std::mem::replace(&mut self.draws, own_draws);
        let suspended = self.begin_initialiser(class, statics);
        let filled = self.fill_statics(class, statics);
        let filled = filled.and(self.end_initialiser(suspended));
        self.draws = draws;
        let exception = match filled {
            Ok(()) => return Ok(statics),
            Err(Stop::Throw(exception)) => exception,
            Err(stop) => return Err(stop),
        };
        self.statics.revoke(class.0);
        self.failed.insert(class, Failure::Threw);
        self.spoil_by(class);
        if self.is_a(exception, "java/lang/Error") {
            return Err(Stop::Throw(exception));
        }
        Err(self.raise_from("java/lang/ExceptionInInitializerError", exception))
    }

    fn fill_statics(&mut self, class: ClassId, statics: Ref) -> Run<()> {
        let program = self.program;
        let loaded = program.class(class);
        for field in program.fields_of(class).filter(|it| it.flags.is_static()) {
            if let Some(constant) = &field.constant {
                let value: Value = self.constant(constant)?;
                self.heap.set(statics.field(field.offset), value);
            }
        }
        if !loaded.flags.is_interface() {
            if let Some(superclass) = loaded.superclass {
                self.initialise(superclass)?;
            }
            for &interface in &loaded.interfaces {
                self.initialise_defaults(interface)?;
            }
        }
        if let Some(initialiser) = program.declared_method(class, "<clinit>", "()V") {
            self.call(initialiser.id, &[])?;
        }
        for field in program.fields_of(class) {
            if (self.library.is_platform_constant)(program, field) {
                self.heap.unsettle(statics.field(field.offset));
            }
        }
        Ok(())
    }

    /// Initialises the interfaces with default methods, those above first.
    fn initialise_defaults(&mut self, interface: ClassId) -> Run<()> {
        let program = self.program;
        for &above in &program.class(interface).interfaces {
            self.initialise_defaults(above)?;
        }
        let mut methods = program.methods_of(interface);
        if methods.any(|method| !method.flags.is_abstract() && !method.flags.is_static()) {
            self.initialise(interface)?;
        }
        Ok(())
    }
}
