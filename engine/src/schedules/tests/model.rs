//! Small programs of several threads: as Java, and on a model that shares no code with the machine.

use std::collections::BTreeSet;

use fastrand::Rng;
use rustc_hash::FxHashSet;

pub const VARIABLES: [&str; 3] = ["x", "y", "cells[1]"];
/// The last is a `ReentrantLock`.
const LOCKS: usize = 3;
/// These places of the memory follow the variables.
const ATOMIC: usize = 3;
const SHARED_BOX: usize = 4;
const BOXES: usize = 5;

/// What each thread returns, unless it is stuck, and then the variables.
pub type Outcome = (Vec<Option<i32>>, Vec<i32>);

#[derive(Clone, Copy)]
enum Op {
    /// Adds a digit to the thread's result.
    Read(usize),
    Write(usize, i32),
    /// Goes so many ops on, or back, unless the place holds 0.
    JumpUnlessZero(usize, isize),
    JumpIfZero(usize, isize),
    Jump(isize),
    Lock(usize),
    TryLock(isize),
    Unlock(usize),
    Wait(usize),
    Notify(bool),
    Swap(i32),
    LoadBox,
    ReadBox,
}

pub struct Thread {
    pub java: String,
    ops: Vec<Op>,
}

impl Thread {
    pub fn random(rng: &mut Rng, number: usize, statements: usize) -> Self {
        let mut it = Self {
            java: String::new(),
            ops: Vec::new(),
        };
        (0..statements).for_each(|_| it.add_statement(rng, number, &[]));
        it
    }

    fn add(&mut self, java: &str, ops: &[Op]) {
        self.java += java;
        self.ops.extend(ops);
    }

    fn add_statement(&mut self, rng: &mut Rng, number: usize, held: &[usize]) {
        let (at, value) = ([0, 0, 0, 1, 1, 2][rng.usize(..6)], number as i32 + 1);
        let (name, lock) = (VARIABLES[at], rng.usize(..LOCKS));
        let (start, inside) = (self.ops.len(), [held, &[lock]].concat());
        let may_nest = held.len() < 2 && !held.contains(&lock);
        let length = |it: &Self| (it.ops.len() - start) as isize;
        match rng.u8(..20) {
            0..=2 => self.add(&format!("{name} = {value};"), &[Op::Write(at, value)]),
            3 => self.add(&format!("{name} = 0;"), &[Op::Write(at, 0)]),
            4 => {
                self.add(&format!("if ({name} == 0) {{"), &[Op::Jump(0)]);
                self.add_statement(rng, number, held);
                self.ops[start] = Op::JumpUnlessZero(at, length(self));
                self.java += "}";
            }
            5..=9 if may_nest => {
                let is_monitor = lock + 1 < LOCKS;
                self.add(
                    &if is_monitor {
                        format!("synchronized (m{lock}) {{")
                    } else {
                        "lock.lock();".into()
                    },
                    &[Op::Lock(lock)],
                );
                (0..rng.u8(1..3)).for_each(|_| self.add_statement(rng, number, &inside));
                self.add(
                    if is_monitor { "}" } else { "lock.unlock();" },
                    &[Op::Unlock(lock)],
                );
            }
            10 if !held.contains(&(LOCKS - 1)) && held.len() < 2 => {
                self.add("if (lock.tryLock()) {", &[Op::Jump(0)]);
                self.add_statement(rng, number, &[held, &[LOCKS - 1]].concat());
                self.add("lock.unlock(); }", &[Op::Unlock(LOCKS - 1)]);
                self.ops[start] = Op::TryLock(length(self));
            }
            11 if !held.contains(&0) => self.add(
                &format!("synchronized (m0) {{ while ({name} == 0) m0.wait(); }}"),
                &[
                    Op::Lock(0),
                    Op::JumpUnlessZero(at, 4),
                    Op::Wait(0),
                    Op::Lock(0),
                    Op::Jump(-3),
                    Op::Unlock(0),
                ],
            ),
            12 | 13 if !held.contains(&0) => {
                let is_all = rng.bool();
                let java = format!(
                    "synchronized (m0) {{ {name} = {value}; m0.notify{}(); }}",
                    if is_all { "All" } else { "" }
                );
                self.add(
                    &java,
                    &[
                        Op::Lock(0),
                        Op::Write(at, value),
                        Op::Notify(is_all),
                        Op::Unlock(0),
                    ],
                );
            }
            14 => self.add(
                &format!(
                    "while ({name} == 0) {{ {} }}",
                    ["", "Thread.sleep(1);"][rng.usize(..2)]
                ),
                &[Op::JumpIfZero(at, 0)],
            ),
            15 => self.add(
                &format!("r = 5 * r + atomic.getAndSet({value});"),
                &[Op::Swap(value)],
            ),
            // An object is the thread's own until it is shared.
            16 if !self.java.contains("new Box") => self.add(
                "{ Box own = new Box(); own.v = 1; box = own; own.v = 2; }",
                &[
                    Op::Write(BOXES + number, 1),
                    Op::Write(SHARED_BOX, value),
                    Op::Write(BOXES + number, 2),
                ],
            ),
            17 => self.add(
                "{ Box seen = box; r = 5 * r + (seen == null ? 0 : seen.v); }",
                &[Op::LoadBox, Op::ReadBox],
            ),
            _ => self.add(&format!("r = 5 * r + {name};"), &[Op::Read(at)]),
        }
    }
}

pub fn class(name: &str, threads: &[Thread]) -> String {
    let method = |(at, it): (usize, &Thread)| {
        format!(
            "int t{at}() throws Exception {{ int r = 0; {} return r; }}\n",
            it.java
        )
    };
    format!(
        "class {name} {{ static class Box {{ int v; }} int x, y; int[] cells = new int[2]; Box box;
         Object m0 = new Object(), m1 = new Object(); ReentrantLock lock = new ReentrantLock();
         AtomicInteger atomic = new AtomicInteger();\n{} }}\n",
        String::from_iter(threads.iter().enumerate().map(method))
    )
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct State {
    memory: [i32; BOXES + 3],
    is_held: [bool; LOCKS],
    /// The longest waiting first.
    waiting: Vec<usize>,
    /// Of each thread: its next op, its result, and the box that it has loaded.
    threads: Vec<(usize, i32, i32)>,
}

impl State {
    /// `None` if the thread cannot go on.
    fn after(&self, thread: usize, ops: &[Op]) -> Option<Self> {
        let mut next = self.clone();
        let (pc, result, loaded) = &mut next.threads[thread];
        let (op, mut jump) = (
            *ops.get(*pc).filter(|_| !self.waiting.contains(&thread))?,
            1,
        );
        let mut add = |digit: i32| *result = 5 * *result + digit;
        match op {
            Op::Read(at) => add(self.memory[at]),
            Op::Write(at, value) => next.memory[at] = value,
            Op::JumpUnlessZero(at, by) if self.memory[at] != 0 => jump = by,
            Op::JumpIfZero(at, by) if self.memory[at] == 0 => jump = by,
            Op::JumpUnlessZero(..) | Op::JumpIfZero(..) => {}
            Op::Jump(by) => jump = by,
            Op::Lock(lock) if self.is_held[lock] => return None,
            Op::Lock(lock) => next.is_held[lock] = true,
            Op::TryLock(by) if self.is_held[LOCKS - 1] => jump = by,
            Op::TryLock(_) => next.is_held[LOCKS - 1] = true,
            Op::Unlock(lock) => next.is_held[lock] = false,
            Op::Wait(lock) => {
                next.is_held[lock] = false;
                next.waiting.push(thread);
            }
            Op::Notify(is_all) => drop(next.waiting.drain(
                ..if is_all {
                    self.waiting.len()
                } else {
                    self.waiting.len().min(1)
                },
            )),
            Op::Swap(value) => add(std::mem::replace(&mut next.memory[ATOMIC], value)),
            Op::LoadBox => *loaded = self.memory[SHARED_BOX],
            Op::ReadBox => add(if *loaded == 0 {
                0
            } else {
                self.memory[BOXES + *loaded as usize - 1]
            }),
        }
        *pc = pc.wrapping_add_signed(jump);
        (next != *self).then_some(next)
    }
}

/// Over every schedule.
pub fn outcomes(threads: &[Thread]) -> BTreeSet<Outcome> {
    let start = State {
        threads: vec![(0, 0, 0); threads.len()],
        ..State::default()
    };
    let (mut open, mut seen, mut all) = (vec![start], FxHashSet::default(), BTreeSet::new());
    while let Some(state) = open.pop() {
        let next =
            Vec::from_iter((0..threads.len()).filter_map(|it| state.after(it, &threads[it].ops)));
        if next.is_empty() {
            let results = state
                .threads
                .iter()
                .zip(threads)
                .map(|(it, own)| (it.0 == own.ops.len()).then_some(it.1));
            all.insert((results.collect(), state.memory[..VARIABLES.len()].into()));
        }
        open.extend(next.into_iter().filter(|it| seen.insert(it.clone())));
    }
    all
}
