//! Changes inputs without the solver: to meet a target that it finds hard, and to make an example plain.

use std::collections::BTreeMap;

use fastrand::Rng;
use itertools::Itertools;
use sjvm::{Operand, sample_matches};
use solver::{Model, Primitive, VarId};

use super::target::Target;

const GUESSES: usize = 600;
/// The replays that one example may take.
const MAX_TRIES: usize = 200;
/// Pieces of text on which the library's methods change their minds.
const TOKENS: [&str; 22] = [
    "a",
    "a",
    "b",
    "A",
    "0",
    "1",
    "7",
    "-",
    "-1",
    " ",
    ".",
    "0.5",
    "1e9",
    "NaN",
    "100",
    "9999",
    "9999999999",
    "\u{df}",
    "\u{130}",
    "\u{660}",
    "\u{2003}",
    "\u{24b6}",
];
const NUMBERS: [f64; 12] = [
    0.0, 1.0, -1.0, 2.0, 3.0, 10.0, -10.0, 0.5, 100.0, 255.0, 1e3, 1e9,
];

/// A value for each input of a target.
#[derive(Clone)]
struct Values(BTreeMap<VarId, u64>);

impl Values {
    fn of(target: &Target, model: &Model) -> Self {
        let all = target.inputs.iter();
        Self(all.map(|&it| (it, target.value(model, it))).collect())
    }

    fn model(&self) -> Model {
        self.0.iter().map(|(&it, &bits)| (it, bits)).collect()
    }

    /// Those of the string or array that has this length. One that has no value here is zero.
    fn elements(&self, target: &Target, length: VarId) -> Vec<u64> {
        let variables = target.region.witness.elements(length);
        let all = (0..self.0[&length] as usize).map(|at| self.0.get(variables.get(at)?).copied());
        all.map(Option::unwrap_or_default).collect()
    }

    fn set_elements(&mut self, target: &Target, length: VarId, elements: &[u64]) {
        self.0.insert(length, elements.len() as u64);
        for (&variable, &element) in target.region.witness.elements(length).iter().zip(elements) {
            self.0.entry(variable).and_modify(|it| *it = element);
        }
    }
}

fn is_text(target: &Target, length: VarId) -> bool {
    let (region, inputs) = (&*target.region, &target.inputs);
    (region.witness.elements(length).first())
        .is_some_and(|&it| inputs.contains(&it) && region.terms.type_of(it) == Primitive::Char)
}

/// The strings that the target's calls are given, and the numbers and characters that it names.
fn constants(target: &Target) -> (Vec<Vec<u64>>, Vec<i64>) {
    let (terms, calls) = (&target.region.terms, &target.region.calls);
    let (mut texts, mut pending) = (Vec::new(), target.conditions.clone());
    for operand in target
        .calls()
        .into_iter()
        .flat_map(|at| &calls.0[at].operands)
    {
        match operand {
            Operand::Chars(chars) => {
                let units = Vec::from_iter(chars.iter().filter_map(|&it| terms.as_constant(it)));
                // It may be a regular expression.
                let matches = sample_matches(&text_of(&units)).into_iter();
                texts.extend(
                    matches
                        .map(|it| it.into_iter().map(u64::from).collect())
                        .dedup(),
                );
                texts.push(units);
            }
            Operand::Number(_, term) => pending.push(*term),
            Operand::Text(_) | Operand::Constant(_) => {}
        }
    }
    let (mut numbers, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
    while let Some(term) = pending.pop() {
        let sort = terms.sort(term);
        match terms.as_constant(term) {
            _ if !seen.insert(term) => {}
            Some(bits) if sort.is_float() => numbers.push(sort.decode(bits) as i64),
            Some(bits) => numbers.push(bits as i64),
            None => pending.extend(terms.node(term).operands()),
        }
    }
    (texts, numbers)
}

fn text_of(units: &[u64]) -> String {
    String::from_iter(units.iter().filter_map(|&it| char::from_u32(it as u32)))
}

fn units(text: &str) -> Vec<u64> {
    text.encode_utf16().map(u64::from).collect()
}

/// The strings that a model wants the calls to give, each after the one that it gives now.
fn wishes(target: &Target, proposal: &Model) -> Vec<[Vec<u64>; 2]> {
    let calls = target.calls().into_iter();
    let calls = calls.map(|at| &target.region.calls.0[at]);
    let wishes = calls.filter(|it| it.ty.is_none()).map(|call| {
        [&Model::default(), proposal].map(|model| {
            let parts = call.variables.clone();
            let mut parts = parts.map(|it| target.value(model, VarId(it as u32)));
            let length = parts.next().unwrap_or(0);
            parts.take(length as usize).collect()
        })
    });
    wishes.filter(|[now, wanted]| now != wanted).collect()
}

/// `proposal` meets the target if the calls give what it says.
pub fn guess(target: &mut Target, proposal: &Model) -> Option<Model> {
    let ((mut own, mut numbers), wishes) = (constants(target), wishes(target, proposal));
    for [_, wanted] in &wishes {
        numbers.extend(text_of(wanted).parse::<i64>());
        own.push(wanted.clone());
    }
    let (lengths, longest) = (target.lengths(), target.call.bounds.length);
    let texts = Vec::from_iter(lengths.iter().copied().filter(|&it| is_text(target, it)));
    let is_part = |it: VarId| {
        texts
            .iter()
            .any(|own| (own.0..=own.0 + longest as u32).contains(&it.0))
    };
    let scalars = target.inputs.iter().copied();
    let scalars = Vec::from_iter(scalars.filter(|it| !is_part(*it) && !lengths.contains(it)));
    let starts = [proposal, &Model::default()].map(|it| Values::of(target, it));
    let mut rng = Rng::with_seed(0);
    let number = |rng: &mut Rng| match rng.choice(&numbers) {
        Some(&near) if rng.bool() => near as f64 + f64::from(rng.i8(-1..=1)),
        _ => NUMBERS[rng.usize(..NUMBERS.len())],
    };
    let printable = Vec::from_iter(numbers.iter().filter(|it| (0x20..0x7F).contains(*it)));
    let token = |rng: &mut Rng| match (rng.u8(..8), rng.choice(&own)) {
        (0..3, Some(own)) => own.clone(),
        (3, _) => units(&number(rng).to_string()),
        (4, _) => Vec::from_iter(rng.choice(&printable).map(|&&it| it as u64)),
        _ => units(TOKENS[rng.usize(..TOKENS.len())]),
    };
    for round in 0..GUESSES {
        let mut values = starts[round % 2].clone();
        for &length in &texts {
            let mut text = values.elements(target, length);
            text.truncate(if rng.u8(..4) > 0 { longest } else { 0 });
            // A result is often a part of the input, which can then be changed in its place.
            if let Some([now, wanted]) = rng.choice(&wishes).filter(|_| rng.bool()) {
                let places = (0..=text.len()).filter(|&at| text[at..].starts_with(now));
                if let Some(at) = rng.choice(Vec::from_iter(places)) {
                    let new = if rng.bool() {
                        wanted.clone()
                    } else {
                        token(&mut rng)
                    };
                    text.splice(at..at + now.len(), new);
                }
            }
            for _ in 0..rng.usize(..=1 + round * 8 / GUESSES) {
                let at = rng.usize(..=text.len() * 3 / 2).min(text.len());
                let end = (at + rng.usize(..2)).min(text.len());
                text.splice(at..end, token(&mut rng));
            }
            text.truncate(longest);
            values.set_elements(target, length, &text);
        }
        for &variable in &scalars {
            let ty = target.region.terms.type_of(variable);
            let bits = match ty.range() {
                _ if rng.u8(..3) == 0 => continue,
                _ if ty == Primitive::Char => token(&mut rng).first().copied().unwrap_or(0),
                Some((low, high)) => (number(&mut rng) as i64).clamp(low, high) as u64,
                None => ty.sort().encode(number(&mut rng)),
            };
            values.0.insert(variable, bits);
        }
        if target.is_met_by(&values.model()) {
            return Some(values.model());
        }
    }
    None
}

/// Drops what elements it can from the region's witness, and puts letters for odd characters.
pub fn simplest(target: &mut Target) -> Model {
    let (mut best, mut tries) = (Values::of(target, &Model::default()), 0..MAX_TRIES);
    let mut improve = |target: &mut Target, best: &mut Values, length, elements: &[u64]| {
        let mut values = best.clone();
        values.set_elements(target, length, elements);
        if tries.next().is_some() && target.is_met_by(&values.model()) {
            *best = values;
        }
    };
    for length in target.lengths() {
        for at in (0..best.elements(target, length).len()).rev() {
            let mut elements = best.elements(target, length);
            elements.remove(at);
            improve(target, &mut best, length, &elements);
        }
        for at in 0..best.elements(target, length).len() {
            for plain in [b'a', b' ', b'0'] {
                let mut elements = best.elements(target, length);
                if is_text(target, length) && !(0x20..0x7F).contains(&elements[at]) {
                    elements[at] = plain.into();
                    improve(target, &mut best, length, &elements);
                }
            }
        }
    }
    best.model()
}
