//! Says of each event where its thread stood, so that a reader can follow it, and a real JVM too.

use std::hash::{BuildHasher, Hash};

use program::{Field, Insn, MethodId, Origin};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::events::Place;
use crate::machine::op::Op;
use crate::machine::thread::{Lock, Thread, ThreadId};
use crate::{Value, Vm};

/// A method, and the index of its current instruction.
pub type Frame = (MethodId, u32);

/// A moment in the life of a thread that a real JVM has too.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spot {
    /// From the instruction that is next to run on. With none, the thread's call is next.
    pub frames: Vec<Frame>,
    /// How often the thread has got there by these lines, or how many calls it has begun.
    pub visit: u32,
    /// The instruction has run, and is a `wait`.
    pub is_waiting: bool,
}

#[derive(Clone, Default)]
pub struct Entry {
    /// Unless the thread had not started.
    pub begins: Option<Spot>,
    /// Of its first access.
    pub frames: Vec<Frame>,
    /// Of a lane's thread, how many calls it had begun by then.
    pub calls: usize,
    /// For each access, what its slot held afterwards.
    pub values: Vec<Value>,
}

#[derive(Default)]
pub struct Diary {
    pub entries: Vec<Entry>,
    visits: FxHashMap<(ThreadId, u64), u32>,
}

/// What a slot or a lock belongs to.
pub enum Owner<'p> {
    Field(&'p Field),
    Array,
    Object(crate::Ref),
    Class(program::ClassId),
}

impl<'p> Vm<'p> {
    /// The methods that have a class file, from the innermost on.
    pub(super) fn frames_of(&self, thread: &Thread) -> Vec<Frame> {
        let places = thread.pcs().filter_map(|pc| self.linked.place(pc));
        let real =
            places.filter(|it| self.program.class(it.0.method.class).origin != Origin::Synthetic);
        real.map(|(it, insn)| (it.method.id, insn)).collect()
    }

    /// Whether a real JVM has no instruction for the running op, or is better stopped before the call.
    fn stops_in_caller(&self) -> bool {
        let (pc, points) = (self.thread.pc, &self.threads.interleaving.points);
        matches!(
            self.linked.ops[pc],
            Op::Native | Op::Intrinsic | Op::Quick(_) | Op::Lock
        ) || (points[pc].is_trusted && self.linked.is_entry(pc))
    }

    /// The frames of the spot at the running op, and what tells it from all others.
    fn spot_frames(&self) -> (Vec<Frame>, u64) {
        let mut frames = self.frames_of(&self.thread);
        let running = self.linked.method_at(self.thread.pc).map(|it| it.id);
        if self.stops_in_caller() && frames.first().map(|it| it.0) == running {
            frames.remove(0);
        }
        // A native that has ended in a call has no instruction either.
        let is_call = |it: &Frame| {
            self.program
                .insns(it.0)
                .get(it.1 as usize)
                .is_some_and(Insn::is_call)
        };
        let natives = frames.iter().take_while(|it| !is_call(it)).count();
        if frames.first().map(|it| it.0) != running {
            frames.drain(..natives);
        }
        let lines = frames
            .iter()
            .skip(1)
            .map(|it| (it.0, self.program.line(it.0, it.1)));
        let key = digest((running, frames.first(), Vec::from_iter(lines)));
        (frames, key)
    }

    /// The running op is about to run, and not for the second time after a wait.
    pub(super) fn count_visit(&mut self) {
        if self.threads.interleaving.diary.is_none()
            || (self.stops_in_caller() && !self.linked.is_entry(self.thread.pc))
        {
            return;
        }
        let key = (self.thread.id, self.spot_frames().1);
        if let Some(diary) = &mut self.threads.interleaving.diary {
            *diary.visits.entry(key).or_default() += 1;
        }
    }

    fn spot(&self, diary: &Diary) -> Option<Spot> {
        let (it, id) = (&self.threads.interleaving, self.thread.id);
        let running = self.linked.method_at(self.thread.pc)?;
        let (frames, key) = self.spot_frames();
        let is_counted = it.actors[id.index()].is_retrying
            || self.thread.resumes.is_some()
            || (self.stops_in_caller() && !self.linked.is_entry(self.thread.pc));
        let visits = diary.visits.get(&(id, key)).copied().unwrap_or(0);
        Some(Spot {
            visit: match frames.is_empty() {
                true => it.together.begun_by(id)? as u32,
                false => visits + u32::from(!is_counted),
            },
            frames,
            is_waiting: self.thread.resumes.is_some() && running.name == "wait",
        })
    }

    pub(super) fn begin_entry(&mut self) {
        if let Some(mut diary) = self.threads.interleaving.diary.take() {
            let begins = self.spot(&diary);
            diary.entries.push(Entry {
                begins,
                ..Entry::default()
            });
            self.threads.interleaving.diary = Some(diary);
        }
    }

    /// The running op may be the first of its event that accesses anything.
    pub(super) fn locate_entry(&mut self) {
        if self.threads.interleaving.diary.is_some() {
            let (frames, it) = (self.frames_of(&self.thread), &mut self.threads.interleaving);
            let calls = it.together.begun_by(self.thread.id).unwrap_or(0);
            if let Some(entry) = it.diary.as_mut().and_then(|it| it.entries.last_mut()) {
                (entry.frames, entry.calls) = (frames, calls);
            }
        }
    }

    pub(super) fn end_entry(&mut self) {
        let it = &mut self.threads.interleaving;
        if let Some(entry) = it.diary.as_mut().and_then(|it| it.entries.last_mut()) {
            let accesses = it.events.accesses(it.events.all.len() - 1).iter();
            let value = |place| match place {
                Place::Slot(slot) => self.heap.peek(slot as usize),
                _ => Value::VOID,
            };
            entry.values = accesses.map(|it| value(it.place)).collect();
        }
    }

    /// `None` for what only the JDK's initialisers can name.
    pub fn owner(&mut self, place: Place) -> Option<Owner<'p>> {
        match place {
            Place::Slot(slot) => {
                self.take_census();
                let object = self.owner_of(slot as usize)?;
                Some(
                    self.field_at(object, slot as usize)
                        .map_or(Owner::Array, Owner::Field),
                )
            }
            Place::Lock(lock) | Place::Waiters(lock) => Some(match lock {
                Lock::Object(object) => Owner::Object(object),
                Lock::Class(class) => Owner::Class(class),
            }),
            _ => None,
        }
    }
}

fn digest(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}
