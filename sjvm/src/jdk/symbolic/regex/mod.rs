//! Matching a symbolic string against a constant regular expression.
//!
//! The JDK's matcher runs on the witness, and leaves no forks. The forks come from the expression.

mod automaton;

use std::sync::Arc;

use super::flags::{Flag, int};
use super::text::Text;
use super::{Table, require, witness};
use crate::{Ref, Run, Stop, Value, Vm};
pub use automaton::Automaton;
use automaton::Shape;

/// One shape is offered for each of these chances of repeating, so the first is a short one.
const EAGERNESS: [f32; 4] = [0.0, 0.5, 0.7, 0.85];

pub fn register(table: &mut Table) {
    (table.class("java/util/regex/Matcher")).symbolic("matches()Z lookingAt()Z find()Z", run);
}

/// A few strings that are likely to match.
pub fn sample_matches(pattern: &str) -> Vec<Vec<u16>> {
    let (automaton, mut rng) = (Automaton::new(pattern, 0), fastrand::Rng::with_seed(0));
    let plainest = |class: &&[(i32, i32)]| {
        let is_inside = |&unit: &i32| class.iter().any(|it| (it.0..=it.1).contains(&unit));
        let plain = "a1A ".chars().map(|it| it as i32).find(is_inside);
        Some(plain.or(class.first().map(|it| it.0))? as u16)
    };
    let samples = EAGERNESS.into_iter().filter_map(|eagerness| {
        let shape = automaton.as_ref()?.sample(&mut rng, eagerness)?;
        shape.iter().map(plainest).collect()
    });
    samples.collect()
}

fn automaton(vm: &mut Vm, matcher: Ref) -> Run<Arc<Automaton>> {
    let pattern = vm.non_null(vm.field(matcher, "parentPattern")?)?;
    let source = Text::read(vm, vm.field(pattern, "pattern")?)?;
    let flags = vm.field(pattern, "flags")?;
    require(source.is_concrete() && flags.is_concrete())?;
    let key = (String::from_utf16_lossy(&source.units()), flags.as_int());
    let known = (vm.memo.automata.entry(key))
        .or_insert_with_key(|(source, flags)| Automaton::new(source, *flags).map(Arc::new));
    known.clone().ok_or(Stop::Decline)
}

/// Whether the known characters from `start` on are in the classes of a shape.
fn fits(vm: &mut Vm, text: &Text, start: usize, shape: &Shape) -> Flag {
    let pairs = text.chars.iter().skip(start).zip(shape);
    let inside: Vec<Flag> = pairs.map(|(&char, class)| vm.among(char, class)).collect();
    vm.all(&inside)
}

fn run(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let (matcher, method) = (vm.non_null(args[0])?, vm.running());
    let input = vm.field(matcher, "text")?;
    let text = Text::symbolic(vm, input, &[])?;
    let automaton = automaton(vm, matcher)?;
    let position =
        |vm: &Vm, field| Ok::<_, Stop>(vm.field(matcher, field)?.as_int().max(0) as usize);
    let mut start = position(vm, "from")?;
    if method.name == "find" {
        start = start.max(position(vm, "last")?);
    }

    vm.trace.is_cut = true;
    for field in ["from", "to"] {
        vm.set_field(matcher, field, witness(vm.field(matcher, field)?))?;
    }
    let plain = text.witness().store(vm)?;
    vm.set_field(matcher, "text", plain)?;
    let result = vm.call(method.id, args);
    // Groups are cut from the symbolic text.
    vm.set_field(matcher, "text", input)?;
    let is_match = result?.bits != 0;

    offer_matches(vm, &automaton, &text, start);
    if is_match {
        let (first, last) = (position(vm, "first")?, position(vm, "last")?);
        let units = text.units();
        if let Some(shape) = units.get(first..last).and_then(|it| automaton.shape_of(it)) {
            let reaches = match method.name.as_str() {
                "matches" => vm.same(text.length, text.witness().length),
                _ => vm.at_most(int(last), text.length),
            };
            for condition in [reaches, fits(vm, &text, first, &shape)] {
                vm.settle(condition);
            }
        }
    }
    Ok(is_match.into())
}

/// Leaves forks toward some strings that match from `start` on. Which ones depends on the witness,
/// so that a search meets new ones as it goes.
fn offer_matches(vm: &mut Vm, automaton: &Automaton, text: &Text, start: usize) {
    let seed = text
        .present()
        .iter()
        .fold(0, |seed: u64, it| seed.rotate_left(7) ^ it.bits);
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut offered: Vec<Shape> = Vec::new();
    for (way, eagerness) in EAGERNESS.into_iter().enumerate() {
        let Some(shape) = automaton
            .sample(&mut rng, eagerness)
            .filter(|it| !offered.contains(it))
        else {
            continue;
        };
        let parts = [
            vm.same(text.length, int(start + shape.len())),
            fits(vm, text, start, &shape),
        ];
        let has_shape = vm.all(&parts);
        vm.offer(has_shape, way);
        offered.push(shape);
    }
}
