//! What is observed beyond branches and marks. Only the criteria that ask for a probe pay for it.

mod formula;
mod premises;
mod steering;
mod test_calls;
mod tracing;
mod values;

use program::analysis::def_use::{Definition, Variable};
use program::{Insn, Reg};
use rustc_hash::FxHashMap;
use solver::TermId;

use crate::machine::coverage::distance;
use crate::plan::OutcomeId;
use crate::{Moment, Probe, Run, Track, Value, Vm, WatchedMethod};
pub use formula::{Call, Formula};
pub use premises::Premises;
pub use test_calls::TestCall;

/// The definition that last wrote a field, and what it wrote.
type Writer = (Definition, u64);

#[derive(Default)]
pub struct Notes {
    writers: FxHashMap<usize, Writer>,
    trail: Vec<(usize, Option<Writer>)>,
    arrivals: tracing::Arrivals,
    messages: tracing::Messages,
    premises: Premises,
}

impl Notes {
    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    pub fn rewind(&mut self, mark: usize) {
        for (address, old) in self.trail.drain(mark..).rev() {
            match old {
                Some(old) => self.writers.insert(address, old),
                None => self.writers.remove(&address),
            };
        }
    }
}

fn slot<T: Default + Clone>(slots: &mut Vec<T>, at: usize) -> &mut T {
    if slots.len() <= at {
        slots.resize(at + 1, T::default());
    }
    &mut slots[at]
}

impl Vm<'_> {
    pub(crate) fn run_probes(&mut self, moment: Moment) -> Run<()> {
        let place = self.linked.place(self.thread.pc);
        let (linked, at) = place.expect("probes belong to methods");
        if let (Some(watched), Some(code), method) = (linked.watched, linked.code, linked.method) {
            let here = (method.id, (moment != Moment::Entry).then_some(at));
            for probe in &watched.probes[&(at, moment)] {
                self.probe(probe, watched, &code.insns[at as usize], here)?;
            }
        }
        self.thread.pc += 1;
        Ok(())
    }

    fn probe(
        &mut self,
        probe: &Probe,
        watched: &WatchedMethod,
        insn: &Insn,
        here: Definition,
    ) -> Run<()> {
        match *probe {
            Probe::Gap { outcome, gap } => self.gap(outcome, gap, insn),
            Probe::Overflow { outcome } => self.overflow(outcome, insn),
            Probe::Fails { outcome, check } => self.fails(outcome, check, insn),
            Probe::Write(variable) => self.define(variable, here),
            Probe::Read {
                first,
                variable,
                ref definitions,
            } => {
                let last = self.last_write(variable, here);
                for (way, &definition) in (0..).zip(definitions) {
                    self.coverage
                        .observe(first + way, f64::from(last != Some(definition)), (0, 0));
                }
            }
            Probe::Begin(track, route) => *self.route(track) = route,
            Probe::Turn(track, ref turns) => self.turn(track, turns, watched, insn),
            Probe::Finish(track) => self.finish(track, watched),
            Probe::Hit(outcome) => self.coverage.hit(outcome),
            Probe::Arrive => self.arrive(self.program.method(here.0))?,
            Probe::BeginCall => self.begin_test_call(insn),
            Probe::EndCall => self.end_test_call(insn),
            Probe::BeginMessage => self.begin_message(),
            Probe::EndMessage => self.end_message(),
        }
        Ok(())
    }

    /// Counts an outcome that lies `distance` away, and tells the solver what would reach it.
    fn aim(
        &mut self,
        outcome: OutcomeId,
        distance: f64,
        compared: (u64, u64),
        operands: &[Value],
        condition: impl FnOnce(&mut Self) -> TermId,
    ) {
        self.coverage.observe(outcome, distance, compared);
        // On another JVM such an operand may reach the outcome, though no input does here.
        self.events.read_surroundings |=
            self.settings.notes_premises && Value::any_unstable(operands);
        if distance > 0.0 && self.is_symbolic(operands) {
            let condition = condition(self);
            self.aside(condition, outcome);
        }
    }

    /// `None` for a local variable, and where the access is about to throw or to initialise a class.
    fn address_of(&self, variable: Variable) -> Option<usize> {
        let Variable::Field(field, object) = variable else {
            return None;
        };
        let field = self.program.field(field);
        let holder = match object {
            Some(object) => self.get(object).as_object(),
            None => self.statics_of(field.class),
        };
        Some(holder?.field(field.offset))
    }

    fn define(&mut self, variable: Variable, here: Definition) {
        if let Variable::Local(local) = variable {
            *self.local_writer(local) = here.1;
        } else if let Some(address) = self.address_of(variable) {
            let writer = (here, self.heap.get(address).bits);
            let old = self.notes.writers.insert(address, writer);
            self.notes.trail.push((address, old));
        }
    }

    fn last_write(&mut self, variable: Variable, here: Definition) -> Option<Definition> {
        if let Variable::Local(local) = variable {
            return Some((here.0, *self.local_writer(local)));
        }
        let address = self.address_of(variable)?;
        let &(definition, bits) = self.notes.writers.get(&address)?;
        // Code that has no probes may have written the field since.
        (bits == self.heap.get(address).bits).then_some(definition)
    }

    fn local_writer(&mut self, local: Reg) -> &mut Option<u32> {
        let register = self.thread.base + usize::from(local);
        slot(&mut self.thread.writers, register)
    }

    fn route(&mut self, track: Track) -> &mut Option<u32> {
        let depth = self.thread.depth();
        &mut slot(&mut self.thread.routes, depth)[track as usize]
    }

    fn turn(&mut self, track: Track, turns: &[(u32, bool)], watched: &WatchedMethod, insn: &Insn) {
        let Some(route) = *self.route(track) else {
            return;
        };
        let way = match *insn {
            Insn::Switch { key, ref table } => table.arm(self.get(key).as_int()),
            Insn::If { test, a, b, .. } => {
                let (a, b) = (self.get(a), self.operand(b));
                let taken = test.holds(a.bits, b.bits);
                // The other way leads to many routes, and the first stands for them all.
                let other = route + turns[usize::from(!taken)].0;
                let distance = distance(test.kind, a.bits, b.bits) + 1.0;
                // A mutated branch can go another way than its probe saw, and leave the routes.
                for &outcome in watched.routes.get(other as usize).into_iter().flatten() {
                    self.aim(outcome, distance, (a.bits, b.bits), &[a, b], |vm| {
                        let (condition, negates) = vm.comparison(test, a, b);
                        if taken == negates {
                            condition
                        } else {
                            vm.terms.not(condition)
                        }
                    });
                }
                taken.into()
            }
            _ => return,
        };
        *self.route(track) = Some(route + turns[way].0);
        if turns[way].1 {
            self.finish(track, watched);
        }
    }

    fn finish(&mut self, track: Track, watched: &WatchedMethod) {
        let route = self.route(track).take();
        let outcomes = route.and_then(|it| watched.routes.get(it as usize));
        for &outcome in outcomes.into_iter().flatten() {
            self.coverage.hit(outcome);
        }
    }
}
