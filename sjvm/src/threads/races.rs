//! Finds the accesses whose order the schedule decides, and makes what they give unstable.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Watch;
use super::clock::{Clock, Epoch};
use super::order::Scope;
use super::roles::Party;
use crate::machine::thread::{HOST, Lock};
use crate::{Reason, Run, Vm};

/// The work of looking at one access, in steps.
const ACCESS_STEPS: usize = 6;

/// An op of the program, or the call of the JDK that it makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Site {
    pc: usize,
    is_in_call: bool,
}

/// One side of a race, in one machine's code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Race {
    site: Site,
    /// Both sides add atomically, so the sum is the same in any order.
    is_sum: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Read,
    Write,
    Add,
}

#[derive(Clone)]
struct Access {
    epoch: Epoch,
    kind: Kind,
    /// Pools, futures and locks have none, as their races with each other do not show.
    site: Option<Site>,
    /// It is the program's, or stands for what another side of its decision may write.
    is_programs: bool,
    /// The monitors that were held, if it is part of a call that a race can break.
    guards: Option<SmallVec<[Lock; 2]>>,
}

#[derive(Clone, Default)]
pub struct History {
    /// By slot, each strand's last access of each kind and site.
    slots: FxHashMap<usize, SmallVec<[Access; 1]>>,
    /// The last op was an atomic addition.
    has_added: bool,
}

impl History {
    /// The slots that the program has used after a clock, in order, and whether it wrote them.
    pub fn beyond(&self, clock: &Clock) -> Vec<(usize, bool)> {
        let of_slot = |(&slot, accesses): (&usize, &SmallVec<[Access; 1]>)| {
            let later = (accesses.iter()).filter(|it| it.is_programs && !clock.covers(it.epoch));
            Some((slot, later.map(|it| it.kind != Kind::Read).max()?))
        };
        let mut slots = Vec::from_iter(self.slots.iter().filter_map(of_slot));
        slots.sort_unstable();
        slots
    }
}

fn site_of(scope: &Scope, pc: usize) -> Option<Site> {
    let (pc, is_in_call) = match scope.party {
        Party::Program => (pc, false),
        Party::Library { .. } => (scope.caller, true),
        _ => return None,
    };
    Some(Site { pc, is_in_call })
}

impl Access {
    fn conflicts_with(&self, other: &Self) -> bool {
        (self.kind, other.kind) != (Kind::Read, Kind::Read) && self.site.or(other.site).is_some()
    }

    /// A write does the same whether or not the program has read before it.
    fn race_with(&self, other: &Self) -> Option<Race> {
        let site = (self.site).filter(|_| other.kind != Kind::Read || other.site.is_none())?;
        let is_sum = (self.kind, other.kind) == (Kind::Add, Kind::Add);
        Some(Race { site, is_sum })
    }

    fn may_break(&self, other: &Self) -> bool {
        let guards = self.guards.as_ref().zip(other.guards.as_ref());
        guards.is_some_and(|(mine, theirs)| !mine.iter().any(|it| theirs.contains(it)))
    }
}

impl Vm<'_> {
    /// Has the accesses that were seen to race count as decisions on unstable values. Returns whether
    /// any is new. The path must then run again, since a race shows only at its second access.
    pub fn learn_races(&mut self) -> bool {
        let (known, seen) = (&mut self.threads.known_races, &self.events.races);
        let before = known.len();
        for race in seen {
            if !known.contains(race) {
                known.push(*race);
            }
        }
        known.len() > before
    }

    /// Returns whether any was known.
    pub fn forget_races(&mut self) -> bool {
        self.threads.known_races.drain(..).count() > 0
    }

    /// Compares what the last op read and wrote with what other strands have.
    pub(super) fn note_accesses(&mut self, watch: &mut Watch) -> Run<()> {
        let (id, (pc, was_in_region)) = (self.thread.id, watch.last);
        let has_added = std::mem::take(&mut watch.history.has_added);
        let scope = watch.order.scope(id);
        let (party, mut site) = (scope.party, site_of(scope, pc));
        let is_programs = site.is_some();
        let (mut reads, writes) = self.heap.take_accesses();
        // No other thread can get at an object until a reference to it is stored or handed over.
        if scope.coordinates() || !writes.is_empty() {
            self.heap.mark();
        }
        // Opening and closing a region looks at objects, and marks them.
        if was_in_region != self.unstable.open.is_some() {
            reads.clear();
            site.take_if(|_| was_in_region);
        }
        let write = match has_added && site.is_some() {
            true => Kind::Add,
            false => Kind::Write,
        };
        reads.retain(|it| write == Kind::Write || !writes.contains(it));
        let reads = reads.into_iter().map(|it| (it as usize, Kind::Read));
        for (slot, kind) in reads.chain(writes.into_iter().map(|it| (it as usize, write))) {
            match (party, kind) {
                (Party::Signal, Kind::Read) => watch.order.read_signal(id, slot),
                (Party::Signal, _) => watch.order.write_signal(id, slot),
                _ if site.is_some() => watch.schedule.offer(),
                _ => {}
            }
            let is_fragile = site.is_some() && party == Party::Library { is_fragile: true };
            let access = Access {
                epoch: watch.order.scope(id).epoch(),
                kind,
                site,
                is_programs,
                guards: is_fragile.then(|| self.monitors.held_by(id).collect()),
            };
            self.note_access(watch, slot, access)?;
        }
        Ok(())
    }

    fn note_access(&mut self, watch: &mut Watch, slot: usize, access: Access) -> Run<()> {
        let clock = &watch.order.scope(self.thread.id).clock;
        let earlier = watch.history.slots.entry(slot).or_default();
        self.charge(ACCESS_STEPS + earlier.len() / 4)?;
        for other in earlier.iter() {
            if !clock.covers(other.epoch) && access.conflicts_with(other) {
                self.note_race(slot, &access, other)?;
            }
        }
        let key = |it: &Access| (it.epoch.strand, it.kind, it.site);
        match earlier.iter_mut().find(|it| key(it) == key(&access)) {
            Some(same) => {
                same.epoch = access.epoch;
                same.is_programs |= access.is_programs;
                if let Some((always, now)) = same.guards.as_mut().zip(access.guards) {
                    always.retain(|it| now.contains(it));
                }
            }
            None => earlier.push(access),
        }
        Ok(())
    }

    fn note_race(&mut self, slot: usize, a: &Access, b: &Access) -> Run<()> {
        // The test's own reads and writes of fields have no op that could be marked.
        let is_known = |it: &Race| it.site.pc > HOST + 1 && self.threads.known_races.contains(it);
        let races = [a.race_with(b), b.race_with(a)].into_iter().flatten();
        let new: SmallVec<[Race; 2]> = races.filter(|it| !is_known(it)).collect();
        if new.is_empty() && !a.may_break(b) {
            return Ok(());
        }
        let Some(name) = self.name_of_state(slot) else {
            return Ok(());
        };
        let ending = Reason::Threads.ending(format!("a race on {name}"));
        if a.may_break(b) {
            return Err(ending.reason.stop(ending.detail));
        }
        self.events.spoiled.get_or_insert(ending);
        for race in new {
            if !self.events.races.contains(&race) {
                self.events.races.push(race);
            }
        }
        Ok(())
    }

    fn is_at_known_race(&self, is_sum: bool) -> bool {
        let watch = self.threads.watch.as_ref();
        let site = watch.and_then(|it| site_of(it.order.scope(self.thread.id), self.thread.pc));
        site.is_some_and(|site| {
            site.pc > HOST + 1 && self.threads.known_races.contains(&Race { site, is_sum })
        })
    }

    /// The next op is a decision on an unstable value, if an earlier run saw it race.
    pub(super) fn mark_known_race(&mut self) {
        if self.unstable.open.is_none() && self.is_at_known_race(false) {
            self.decide_unstably();
            self.heap.take_accesses();
        }
    }

    /// The running op adds atomically, to a number or a log. Returns whether what it found there is unstable.
    pub(crate) fn note_addition(&mut self) -> bool {
        self.with_watch(|_, watch| watch.history.has_added = true);
        self.is_at_known_race(true)
    }
}
