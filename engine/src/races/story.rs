//! Tells a run line by line, and says where a real JVM has to stop its threads to repeat it.

use itertools::Itertools;
use program::{Insn, Program, is_listed, starts_with_any};
use rustc_hash::FxHashMap;
use sjvm::interleaving::{Access, CallEnd, Ends, Entry, Events, Frame, Owner, Place, Spot, Touch};
use sjvm::{ThreadId, Value};

use super::rendering;
use super::stage::Stage;
use crate::schedules::Causality;

/// Of one turn, so many rows are kept at its start, and as many at its end.
const ROWS_AT_EACH_END: usize = 3;

/// A thread of the scenario by its lane, or else one that the class has started.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Actor {
    Lane(usize),
    Own(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// With the call, counted through the threads.
    Begins(usize),
    Ends(usize),
    Does(String),
    /// So many rows are left out.
    Skips(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub actor: Actor,
    /// The innermost that belongs to the program.
    pub frame: Option<Frame>,
    pub action: Action,
}

#[derive(Clone, Debug)]
pub struct Turn {
    pub actor: Actor,
    /// Where its thread waits for it. With none, that is before its first call.
    pub start: Option<Spot>,
}

fn actor(thread: ThreadId, ends: &Ends) -> Actor {
    match thread.index().checked_sub(ends.first_thread) {
        Some(lane) if lane < ends.calls.len() => Actor::Lane(lane),
        Some(later) => Actor::Own(later - ends.calls.len() + ends.first_thread),
        None => Actor::Own(thread.index()),
    }
}

/// The events of each turn, but for those of the test's own thread.
fn events_by_turn(events: &Events) -> Vec<Vec<usize>> {
    let others =
        Vec::from_iter((0..events.all.len()).filter(|&it| events.all[it].thread != ThreadId::MAIN));
    others
        .chunk_by(|&a, &b| events.all[a].thread == events.all[b].thread)
        .map(Vec::from)
        .collect()
}

/// Whether a frame belongs to what starts, joins and ends threads. That differs on a real JVM.
fn manages_threads(program: &Program, frame: &Frame) -> bool {
    let class = &program.declaring_class(frame.0).name;
    class.starts_with("java/lang/Thread") && !class.starts_with("java/lang/ThreadLocal")
}

pub fn turns(program: &Program, (events, diary): (&Events, &[Entry]), ends: &Ends) -> Vec<Turn> {
    let turn = |own: Vec<usize>| {
        let actor = actor(events.all[own[0]].thread, ends);
        let can_wait_at = |spot: &Option<Spot>| match spot {
            Some(spot) => {
                let entry = spot
                    .frames
                    .iter()
                    .take_while(|it| manages_threads(program, it))
                    .last();
                entry.is_none_or(|it| {
                    program.declaring_class(it.0).name == "java/lang/Thread"
                        && starts_with_any("<init> set", &program.method(it.0).name)
                })
            }
            // No real thread can be held before it has started.
            None => matches!(actor, Actor::Lane(_)),
        };
        let start = own
            .iter()
            .map(|&it| diary[it].begins.clone())
            .find(can_wait_at)?;
        Some(Turn { actor, start })
    };
    let mut all = Vec::from_iter(events_by_turn(events).into_iter().filter_map(turn));
    // A turn in which a thread only finds a lock taken is none for a thread that is held before that.
    for at in (0..all.len()).rev() {
        let next = all[at + 1..].iter().find(|it| it.actor == all[at].actor);
        if next.is_some_and(|it| it.start == all[at].start) {
            all.remove(at);
        }
    }
    all.dedup_by_key(|it| it.actor);
    all
}

/// The frame of the program that a stack has come through, and the library's method that this has called.
pub fn in_program(stage: &Stage, frames: &[Frame]) -> (Option<Frame>, Option<Frame>) {
    let (program, subject) = (stage.runner.vm.program, stage.runner.catalog.subject);
    let is_of_program = |it: &Frame| {
        let class = program.declaring_class(it.0);
        let is_inherited = program
            .extends(subject, class.name.split('$').next().unwrap_or_default())
            && class.superclass.is_some();
        (class.is_on_class_path() || is_inherited)
            && !program.method(it.0).name.starts_with("access$")
    };
    let at = frames
        .iter()
        .position(is_of_program)
        .or(frames.len().checked_sub(1));
    (
        at.map(|it| frames[it]),
        at.and_then(|it| Some(frames[it.checked_sub(1)?])),
    )
}

pub fn rows(stage: &mut Stage, (events, diary): (&Events, &[Entry]), ends: &Ends) -> Vec<Row> {
    let (contested, causality) = (contested_places(events), Causality::of(events));
    let first_call = |lane: usize| ends.calls[..lane].iter().map(Vec::len).sum::<usize>();
    let (turns, mut begun, mut rows) = (
        events_by_turn(events),
        vec![0; ends.calls.len()],
        Vec::new(),
    );
    for (number, turn) in turns.iter().enumerate() {
        let thread = events.all[turn[0]].thread;
        let (actor, mut own) = (actor(thread, ends), Vec::new());
        let is_last = turns[number + 1..]
            .iter()
            .all(|it| events.all[it[0]].thread != thread);
        let mut catch_up = |own: &mut Vec<Row>, calls: usize| {
            let Actor::Lane(lane) = actor else { return };
            for call in std::mem::replace(&mut begun[lane], calls)..calls {
                let at = first_call(lane) + call;
                let actions = (call > 0)
                    .then(|| Action::Ends(at - 1))
                    .into_iter()
                    .chain([Action::Begins(at)]);
                own.extend(actions.map(|action| Row {
                    actor,
                    frame: None,
                    action,
                }));
            }
        };
        for &event in turn {
            let entry = &diary[event];
            if entry.calls > 0 {
                catch_up(&mut own, entry.calls);
            }
            let accesses = events
                .accesses(event)
                .iter()
                .copied()
                .zip(entry.values.iter().copied());
            // The read of `count++` belongs to its write.
            let is_contested = |place| {
                (event..events.all.len().min(event + 2)).any(|at| {
                    events.all[at].thread == thread
                        && causality.is_contested[at]
                        && events.accesses(at).iter().any(|it| it.place == place)
                })
            };
            let matters = |it: &Access| match it.place {
                Place::Slot(_) => is_contested(it.place) && contested.contains(&it.place),
                Place::Lock(_) | Place::Waiters(_) => contested.contains(&it.place),
                _ => false,
            };
            let accesses = Vec::from_iter(accesses.filter(|it| matters(&it.0)));
            let is_woken = entry.begins.as_ref().is_some_and(|it| it.is_waiting);
            if let Some(action) = is_woken
                .then(|| "wakes up".into())
                .or_else(|| describe(stage, &entry.frames, &accesses))
                .map(Action::Does)
            {
                own.push(Row {
                    actor,
                    frame: in_program(stage, &entry.frames).0,
                    action,
                });
            }
        }
        if let (Actor::Lane(lane), true) = (actor, is_last) {
            let calls = ends.calls[lane]
                .iter()
                .take_while(|it| !matches!(it.end, CallEnd::NotBegun))
                .count();
            catch_up(&mut own, calls);
            let frames = match &ends.calls[lane][calls - 1].end {
                CallEnd::Stuck(_, frames) | CallEnd::Threw(_, frames) => frames.as_slice(),
                _ => &[],
            };
            let action = Action::Ends(first_call(lane) + calls - 1);
            own.push(Row {
                actor,
                frame: in_program(stage, frames).0,
                action,
            });
        }
        rows.extend(abridged(stage.runner.vm.program, own));
    }
    rows
}

/// Where the first thread to be interrupted stands, in the innermost call that goes on afterwards.
pub fn interruption(
    stage: &Stage,
    (events, diary): (&Events, &[Entry]),
    ends: &Ends,
) -> Option<Frame> {
    let causality = Causality::of(events);
    let contested = Vec::from_iter(
        (0..events.all.len())
            .filter(|&it| causality.is_contested[it] && !diary[it].frames.is_empty()),
    );
    let thread = |event: usize| events.all[event].thread;
    contested.iter().enumerate().find_map(|(at, &last)| {
        let gap = contested[at + 1..]
            .iter()
            .position(|&it| thread(it) == thread(last))
            .filter(|&it| it > 0)?;
        let (before, after) = (&diary[last], &diary[contested[at + 1 + gap]]);
        let is_one_call =
            before.calls == after.calls && matches!(actor(thread(last), ends), Actor::Lane(_));
        let pairs = before.frames.iter().rev().zip(after.frames.iter().rev());
        let deeper = before
            .frames
            .len()
            .saturating_sub(1 + pairs.take_while(|it| it.0 == it.1).count());
        in_program(stage, &before.frames[deeper..])
            .0
            .filter(|_| is_one_call)
    })
}

/// Those that one thread changes and another uses.
fn contested_places(events: &Events) -> Vec<Place> {
    let mut users = FxHashMap::<Place, (ThreadId, bool, bool)>::default();
    for (at, event) in events
        .all
        .iter()
        .enumerate()
        .filter(|it| it.1.thread != ThreadId::MAIN)
    {
        for access in events.accesses(at) {
            let (first, is_shared, is_changed) =
                users
                    .entry(access.place)
                    .or_insert((event.thread, false, false));
            (*is_shared, *is_changed) = (
                *is_shared || *first != event.thread,
                *is_changed || access.changes(),
            );
        }
    }
    users
        .into_iter()
        .filter(|it| it.1.1 && it.1.2)
        .map(|it| it.0)
        .collect()
}

fn describe(stage: &mut Stage, frames: &[Frame], accesses: &[(Access, Value)]) -> Option<String> {
    let (program, (caller, callee)) = (stage.runner.vm.program, in_program(stage, frames));
    let (access, value) = *accesses.first()?;
    let name = |it: Frame| {
        let class = program
            .declaring_class(it.0)
            .name
            .rsplit('/')
            .next()
            .unwrap_or_default();
        format!("{}.{}", class.replace('$', "."), program.method(it.0).name)
    };
    if let Some(frame) = callee.or(caller).filter(|it| manages_threads(program, it)) {
        let is_worth_a_row = is_listed(
            "start startVirtualThread join interrupt",
            &program.method(frame.0).name,
        );
        return is_worth_a_row.then(|| format!("calls {}", name(frame)));
    }
    let is_whole_call = |it: &Frame| {
        let class = &program.declaring_class(it.0).name;
        class.starts_with("java/util/concurrent/")
            || is_listed("java/lang/Object java/lang/System", class)
    };
    if let Some(callee) = callee.filter(is_whole_call) {
        return Some(format!("calls {}", name(callee)));
    }
    let vm = &mut stage.runner.vm;
    let target = match vm.owner(access.place)? {
        Owner::Field(field) => {
            let held = match (field.erased_type().primitive(), value.as_object()) {
                (Some(ty), _) => Some(rendering::number(ty, value)),
                (None, None) => Some("null".into()),
                (None, Some(_)) => None,
            };
            field.name.clone() + &held.map_or(String::new(), |it| format!(" = {it}"))
        }
        Owner::Array => "an element of an array".into(),
        Owner::Class(class) => format!("{}.class", program.class(class).simple_name()),
        Owner::Object(object) => stage.name_of(object),
    };
    let verb = match (access.place, access.touch) {
        (Place::Slot(_), Touch::Read) => "reads",
        (Place::Slot(_), _) => "writes",
        (_, Touch::Acquire) => "locks",
        (_, Touch::Read) => "waits for the lock of",
        _ => "unlocks",
    };
    // An exception releases the locks of the callers that it passes.
    let throws = |it: &Frame| {
        let class = program.method(it.0).class;
        program.extends(class, "java/lang/Throwable")
            || matches!(
                program.insns(it.0).get(it.1 as usize),
                Some(Insn::Throw { .. })
            )
    };
    let callee =
        callee.filter(|_| access.touch != Touch::Release || !frames.first().is_some_and(throws));
    Some(format!(
        "{verb} {target}{}",
        callee.map_or(String::new(), |it| format!(", within {}", name(it)))
    ))
}

fn abridged(program: &Program, rows: Vec<Row>) -> Vec<Row> {
    let line = |it: &Row| it.frame.map(|it| (it.0, program.line(it.0, it.1)));
    let rows = rows
        .into_iter()
        .dedup_by(|a, b| a.action == b.action && line(a) == line(b))
        .collect_vec();
    let mut kept = Vec::new();
    for run in
        rows.chunk_by(|a, b| matches!((&a.action, &b.action), (Action::Does(_), Action::Does(_))))
    {
        match run
            .len()
            .checked_sub(2 * ROWS_AT_EACH_END)
            .filter(|&it| it > 1)
        {
            None => kept.extend_from_slice(run),
            Some(skipped) => {
                kept.extend_from_slice(&run[..ROWS_AT_EACH_END]);
                kept.push(Row {
                    frame: None,
                    action: Action::Skips(skipped),
                    ..run[0]
                });
                kept.extend_from_slice(&run[ROWS_AT_EACH_END + skipped..]);
            }
        }
    }
    kept
}
