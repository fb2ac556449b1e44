//! A regular expression as an automaton, to read off what the strings that match it look like.
//!
//! The JDK's matcher decides. So it may ignore anchors and possessiveness, and accept too much.

use fastrand::Rng;
use regex_syntax::hir::{Class, Hir, HirKind};
use rustc_hash::FxHashSet;

const MAX_STATES: usize = 2000;
const MAX_SHAPE: usize = 96;
const ACCEPT: usize = 0;

const CASE_INSENSITIVE: i32 = 2;
const COMMENTS: i32 = 4;
const LITERAL: i32 = 16;
const DOTALL: i32 = 32;

/// Java's `\p{Name}` is `[[:name:]]` to the parser.
const POSIX_CLASSES: [&str; 13] = [
    "Lower", "Upper", "ASCII", "Alpha", "Digit", "Alnum", "Punct", "Graph", "Print", "Blank",
    "Cntrl", "XDigit", "Space",
];

/// Inclusive ranges of characters.
pub type Ranges = [(i32, i32)];
/// A class of characters for each position of a string.
pub type Shape<'a> = Vec<&'a Ranges>;

enum State {
    Accept,
    Read(Box<Ranges>, usize),
    /// In the order in which a backtracking matcher tries them.
    Alternatives(Vec<usize>),
    Repeat {
        again: usize,
        done: usize,
        is_greedy: bool,
    },
}

pub struct Automaton {
    states: Vec<State>,
    start: usize,
}

impl Automaton {
    /// Returns `None` for syntax such as look-around and back references.
    pub fn new(pattern: &str, flags: i32) -> Option<Self> {
        let pattern = match flags & LITERAL {
            0 => POSIX_CLASSES
                .iter()
                .fold(pattern.to_owned(), |pattern, name| {
                    let class = format!("[[:{}:]]", name.to_lowercase());
                    pattern.replace(&format!("\\p{{{name}}}"), &class)
                }),
            _ => regex_syntax::escape(pattern),
        };
        let mut parser = regex_syntax::ParserBuilder::new();
        (parser.unicode(false).utf8(false))
            .case_insensitive(flags & CASE_INSENSITIVE != 0)
            .ignore_whitespace(flags & COMMENTS != 0)
            .dot_matches_new_line(flags & DOTALL != 0);
        let mut automaton = Self {
            states: vec![State::Accept],
            start: ACCEPT,
        };
        automaton.start = automaton.compile(&parser.build().parse(&pattern).ok()?, ACCEPT)?;
        Some(automaton)
    }

    /// One that accepts all the strings that match in Java, if the pattern keeps to the syntax that
    /// means the same to Java and to the parser here.
    pub fn covering(pattern: &str) -> Option<Self> {
        const DOUBTFUL: &str = "(? [: [^[ [] [^] && -- ~~ *{ +{ ?{ }{";
        let mut escaped = pattern.split("\\\\").flat_map(|it| it.split('\\').skip(1));
        let is_plain_escape =
            |it: char| "dDsSwWp".contains(it) || (it.is_ascii_punctuation() && !"<>".contains(it));
        let ungrouped = pattern.replace("(?:", "(");
        let is_plain = pattern.is_ascii()
            && escaped.all(|it| it.starts_with(is_plain_escape))
            && !DOUBTFUL.split(' ').any(|it| ungrouped.contains(it));
        Self::new(pattern, 0).filter(|_| is_plain)
    }

    /// For each position in turn, whether a match may end there, and what may stand there.
    pub fn outline(&self) -> impl Iterator<Item = (bool, Vec<(i32, i32)>)> {
        let mut reached = vec![self.start];
        std::iter::repeat_with(move || {
            let (mut pending, mut seen) = (std::mem::take(&mut reached), FxHashSet::default());
            let mut classes = Vec::new();
            while let Some(state) = pending.pop() {
                match &self.states[state] {
                    _ if !seen.insert(state) => {}
                    State::Accept => {}
                    State::Read(class, next) => {
                        classes.extend_from_slice(class);
                        reached.push(*next);
                    }
                    State::Alternatives(starts) => pending.extend(starts),
                    State::Repeat { again, done, .. } => pending.extend([again, done]),
                }
            }
            classes.sort_unstable();
            classes.dedup();
            (seen.contains(&ACCEPT), classes)
        })
    }

    fn add(&mut self, state: State) -> Option<usize> {
        self.states.push(state);
        (self.states.len() <= MAX_STATES).then_some(self.states.len() - 1)
    }

    /// The state that matches `hir` and goes on to `next`.
    fn compile(&mut self, hir: &Hir, mut next: usize) -> Option<usize> {
        match hir.kind() {
            HirKind::Empty | HirKind::Look(_) => Some(next),
            HirKind::Capture(group) => self.compile(&group.sub, next),
            HirKind::Literal(literal) => {
                let units: Vec<u16> = str::from_utf8(&literal.0).ok()?.encode_utf16().collect();
                units.into_iter().rev().try_fold(next, |next, unit| {
                    self.add(State::Read([(unit.into(), unit.into())].into(), next))
                })
            }
            HirKind::Class(class) => self.add(State::Read(ranges(class), next)),
            HirKind::Concat(parts) => {
                (parts.iter().rev()).try_fold(next, |next, part| self.compile(part, next))
            }
            HirKind::Alternation(parts) => {
                let starts: Option<_> = parts.iter().map(|it| self.compile(it, next)).collect();
                self.add(State::Alternatives(starts?))
            }
            HirKind::Repetition(repetition) => {
                let (done, is_greedy) = (next, repetition.greedy);
                let repeat = |again| State::Repeat {
                    again,
                    done,
                    is_greedy,
                };
                if let Some(max) = repetition.max {
                    for _ in repetition.min..max {
                        let again = self.compile(&repetition.sub, next)?;
                        next = self.add(repeat(again))?;
                    }
                } else {
                    next = self.add(State::Accept)?;
                    self.states[next] = repeat(self.compile(&repetition.sub, next)?);
                }
                let copies = (repetition.min as usize).min(MAX_STATES);
                (0..copies).try_fold(next, |next, _| self.compile(&repetition.sub, next))
            }
        }
    }

    /// The shape of some matching strings. Each optional repetition is taken with this chance.
    pub fn sample(&self, rng: &mut Rng, eagerness: f32) -> Option<Shape<'_>> {
        let (mut state, mut shape) = (self.start, Vec::new());
        for _ in 0..MAX_STATES {
            state = match &self.states[state] {
                State::Accept => return (shape.len() <= MAX_SHAPE).then_some(shape),
                State::Read(class, next) => {
                    shape.push(class);
                    *next
                }
                State::Alternatives(starts) => *rng.choice(starts)?,
                State::Repeat { again, .. } if rng.f32() < eagerness => *again,
                State::Repeat { done, .. } => *done,
            };
        }
        None
    }

    /// The shape by which all of `units` match.
    pub fn shape_of(&self, units: &[u16]) -> Option<Shape<'_>> {
        let (mut pending, mut seen) = (vec![(self.start, 0)], FxHashSet::default());
        let mut shape: Shape = Vec::new();
        while let Some((state, at)) = pending.pop() {
            if !seen.insert((state, at)) {
                continue;
            }
            shape.truncate(at);
            match &self.states[state] {
                State::Accept if at == units.len() => return Some(shape),
                State::Accept => {}
                State::Read(class, next) => {
                    let unit = units.get(at).map_or(-1, |&unit| unit.into());
                    if class
                        .iter()
                        .any(|&(low, high)| (low..=high).contains(&unit))
                    {
                        shape.push(class);
                        pending.push((*next, at + 1));
                    }
                }
                State::Alternatives(starts) => {
                    pending.extend(starts.iter().rev().map(|&it| (it, at)))
                }
                &State::Repeat {
                    again,
                    done,
                    is_greedy,
                } => {
                    let last_first = if is_greedy {
                        [done, again]
                    } else {
                        [again, done]
                    };
                    pending.extend(last_first.map(|it| (it, at)));
                }
            }
        }
        None
    }
}

fn ranges(class: &Class) -> Box<Ranges> {
    // A negated class goes on past the last byte.
    let widened = |end: u8| if end == u8::MAX { 0xFFFF } else { end.into() };
    match class {
        Class::Unicode(class) => class
            .iter()
            .map(|it| (it.start() as i32, it.end() as i32))
            .collect(),
        Class::Bytes(class) => (class.iter())
            .map(|it| (it.start().into(), widened(it.end())))
            .collect(),
    }
}
