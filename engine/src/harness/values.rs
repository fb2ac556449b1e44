//! Makes up and varies numbers and strings.

use fastrand::Rng;
use indexmap::IndexSet;
use program::analysis::constants::Constants;
use solver::{Primitive, Sort, UnaryOp};

use super::case::{Arg, Case};
use super::inputs::MAX_TEXT;
use crate::catalog::Literal;

const SPECIAL_FLOATS: [f64; 12] = [
    0.0,
    -0.0,
    1.0,
    -1.0,
    0.5,
    f64::NAN,
    f64::INFINITY,
    f64::NEG_INFINITY,
    f64::MAX,
    f64::MIN,
    f64::MIN_POSITIVE,
    5e-324,
];
/// U+0130 has a lower case that does not lead back to it, and U+01C5 is in title case.
const ODD_CHARS: [u16; 13] = [
    0, 9, 10, 13, 32, 0x7F, 0xE9, 0x130, 0x1C5, 0x2028, 0xD83D, 0xDE00, 0xFFFF,
];

pub struct Values<'a> {
    pub constants: &'a Constants,
    pub rng: &'a mut Rng,
}

fn pick<'a, T>(rng: &mut Rng, set: &'a IndexSet<T>) -> Option<&'a T> {
    set.get_index(rng.usize(..set.len().max(1)))
}

pub fn from_integer(ty: Primitive, value: i64) -> u64 {
    match ty {
        Primitive::Boolean => value as u64 & 1,
        Primitive::Long => value as u64,
        Primitive::Byte | Primitive::Char | Primitive::Short => {
            UnaryOp::Convert(ty).apply(Sort::Int, i64::from(value as i32) as u64)
        }
        _ => UnaryOp::Convert(ty).apply(Sort::Long, value as u64),
    }
}

pub fn from_float(ty: Primitive, value: f64) -> u64 {
    if ty == Primitive::Float {
        (value as f32).to_bits().into()
    } else {
        value.to_bits()
    }
}

pub fn to_float(ty: Primitive, bits: u64) -> f64 {
    if ty == Primitive::Float {
        f32::from_bits(bits as u32).into()
    } else {
        f64::from_bits(bits)
    }
}

impl Values<'_> {
    pub fn literal(&mut self, literal: Literal, case: &Case) -> Arg {
        let Some(mut borrowed) = self.borrowed(literal, case) else {
            return match literal {
                Literal::Number(ty) => Arg::Number(ty, self.number(ty)),
                Literal::Boxed(ty) => Arg::Boxed(ty, self.number(ty)),
                Literal::Text => Arg::Text(self.text().into()),
            };
        };
        if self.rng.u8(..4) == 0 {
            self.vary(&mut borrowed, case);
        }
        borrowed
    }

    /// Sometimes, a value that the case already has. Equal values open many branches.
    fn borrowed(&mut self, literal: Literal, case: &Case) -> Option<Arg> {
        if case.is_empty() || self.rng.u8(..5) > 1 {
            return None;
        }
        (0..3).find_map(|_| {
            let args = &case.steps[self.rng.usize(..case.len())].args;
            match (literal, args.get(self.rng.usize(..args.len().max(1)))?) {
                (Literal::Text, text @ Arg::Text(_)) => Some(text.clone()),
                (Literal::Number(ty), &(Arg::Number(found, bits) | Arg::Boxed(found, bits)))
                    if found == ty =>
                {
                    Some(Arg::Number(ty, bits))
                }
                (Literal::Boxed(ty), &(Arg::Number(found, bits) | Arg::Boxed(found, bits)))
                    if found == ty =>
                {
                    Some(Arg::Boxed(ty, bits))
                }
                _ => None,
            }
        })
    }

    fn number(&mut self, ty: Primitive) -> u64 {
        match ty {
            Primitive::Boolean => self.rng.u64(..2),
            Primitive::Char => self.char().into(),
            Primitive::Byte if self.rng.bool() => from_integer(ty, self.char().into()),
            Primitive::Float | Primitive::Double => from_float(ty, self.float()),
            _ => from_integer(ty, self.integer(ty)),
        }
    }

    fn integer(&mut self, ty: Primitive) -> i64 {
        let (min, max) = ty.range().unwrap_or((i64::MIN, i64::MAX));
        let width = 64 - max.leading_zeros();
        let sign = if self.rng.u8(..4) == 0 { -1 } else { 1 };
        match self.rng.u8(..20) {
            0..=4 => self.rng.i64(0..4),
            5..=9 => self.rng.i64(-2..13),
            10..=12 => sign * self.rng.i64(0..100),
            13..=15 => pick(self.rng, &self.constants.integers)
                .map_or(0, |it| it.wrapping_add([0, 0, 1, -1][self.rng.usize(..4)])),
            16 => [min, max, min + 1, max - 1][self.rng.usize(..4)],
            17 => sign * ((1 << self.rng.u32(..width)) + self.rng.i64(-1..=1)),
            _ => sign * (self.rng.i64(0..=max) >> self.rng.u32(..width)),
        }
    }

    fn float(&mut self) -> f64 {
        match self.rng.u8(..10) {
            0..=2 => SPECIAL_FLOATS[self.rng.usize(..SPECIAL_FLOATS.len())],
            3..=5 => self.integer(Primitive::Short) as f64,
            6 => pick(self.rng, &self.constants.floats).map_or(2.0, |&bits| f64::from_bits(bits)),
            7 | 8 => f64::from(self.rng.i32(-400..400)) / 8.0,
            _ => f64::from(self.rng.i32(-9..10)) * 10f64.powi(self.rng.i32(-40..40)),
        }
    }

    fn char(&mut self) -> u16 {
        match self.rng.u8(..20) {
            0..=8 => pick(self.rng, &self.constants.chars)
                .copied()
                .unwrap_or(b'a'.into()),
            9..=11 => self.rng.u16(0x61..0x64),
            12 | 13 => self.rng.alphabetic() as u16,
            14 | 15 => self.rng.digit(10) as u16,
            16..=18 => self.rng.u16(0x20..0x7F),
            _ => ODD_CHARS[self.rng.usize(..ODD_CHARS.len())],
        }
    }

    /// A short piece of text: a character, a word of the class's, or a number.
    fn token(&mut self) -> Vec<u16> {
        let written = |text: String| text.encode_utf16().collect();
        match self.rng.u8(..12) {
            0..=2 if !self.constants.texts.is_empty() => pick(self.rng, &self.constants.texts)
                .cloned()
                .unwrap_or_default(),
            3 => written(self.integer(Primitive::Long).to_string()),
            4 if self.rng.u8(..3) == 0 => written(format!("{:?}", self.float())),
            _ => vec![self.char()],
        }
    }

    /// One of these texts, with words of the class in its gaps. The first word of `before` stays.
    pub fn example(&mut self, examples: &[impl AsRef<str>], before: &[u16]) -> Vec<u16> {
        let mut text = examples[self.rng.usize(..examples.len())]
            .as_ref()
            .to_string();
        if text.contains("$k") {
            let key = pick(self.rng, &self.constants.keys).map(|it| String::from_utf16_lossy(it));
            text = text.replace("$k", key.as_deref().unwrap_or("$1"));
        }
        let is_letter = |unit: &u16| u8::try_from(*unit).is_ok_and(|it| it.is_ascii_alphabetic());
        let is_word = |it: &&Vec<u16>| {
            it.first().is_some_and(is_letter)
                && !it.iter().any(|&it| it <= 32 || it == u16::from(b'/'))
        };
        let mut words = Vec::from_iter(self.constants.texts.iter().filter(is_word));
        self.rng.shuffle(&mut words);
        let kept = before.split(|it| !is_letter(it)).find(|it| !it.is_empty());
        words.sort_by_key(|it| Some(&it[..]) != kept);
        for (at, (gap, plain)) in [("$1", "a"), ("$2", "b"), ("$3", "c")]
            .into_iter()
            .enumerate()
        {
            let word = words.get(at).map(|it| String::from_utf16_lossy(it));
            text = text.replace(gap, word.as_deref().unwrap_or(plain));
        }
        text.encode_utf16().collect()
    }

    /// A plain name, or one that is made of a word of the class and means the same on any system.
    pub fn file_name(&mut self) -> Vec<u16> {
        let word = pick(self.rng, &self.constants.texts).map(|it| String::from_utf16_lossy(it));
        let (word, letter) = (word.unwrap_or_default(), self.rng.char('a'..='c'));
        let name = match self.rng.u8(..8) {
            0 | 1 => letter.into(),
            2 => format!("{letter}.txt"),
            3 => word,
            4 => format!("{word}{letter}"),
            5 => format!("{letter}.{word}"),
            _ => format!("{letter}{word}"),
        };
        let is_usable = sjvm::is_portable_name(&name) && !name.contains('/');
        (if is_usable { name } else { letter.into() })
            .encode_utf16()
            .collect()
    }

    /// A few lines.
    pub fn file_text(&mut self) -> Vec<u16> {
        let lines = [0, 1, 1, 1, 1, 2, 2, 3][self.rng.usize(..8)];
        Vec::from_iter((0..lines).map(|_| self.text())).join(&u16::from(b'\n'))
    }

    /// Sometimes, a text in a format that the class has the JDK parse.
    pub fn own_example(&mut self, before: &[u16]) -> Option<Vec<u16>> {
        let examples = &self.constants.examples;
        (!examples.is_empty() && self.rng.u8(..3) == 0).then(|| self.example(examples, before))
    }

    fn text(&mut self) -> Vec<u16> {
        if let Some(example) = self.own_example(&[]) {
            return example;
        }
        let tokens = [0, 1, 1, 1, 1, 2, 2, 3, 4, 6][self.rng.usize(..10)];
        (0..tokens).flat_map(|_| self.token()).collect()
    }

    /// Changes a literal a little.
    pub fn vary(&mut self, arg: &mut Arg, case: &Case) {
        match arg {
            Arg::Number(ty, bits) | Arg::Boxed(ty, bits) => *bits = self.neighbour(*ty, *bits),
            Arg::Text(text) if let Some(example) = self.own_example(text) => *text = example.into(),
            Arg::Text(text) => {
                let mut units = text.to_vec();
                self.edit(&mut units, case);
                units.truncate(2 * MAX_TEXT);
                *text = units.into();
            }
            Arg::Null | Arg::Result(_) => {}
        }
    }

    fn neighbour(&mut self, ty: Primitive, bits: u64) -> u64 {
        let sign = if self.rng.bool() { -1 } else { 1 };
        if ty == Primitive::Boolean {
            return bits ^ 1;
        }
        if ty.sort().is_float() {
            let value = to_float(ty, bits);
            let changed = match self.rng.u8(..5) {
                0 => -value,
                1 => value * 2f64.powi(sign * self.rng.i32(1..8)),
                2 => value + f64::from(sign),
                _ => value + f64::from(sign) * 2f64.powi(self.rng.i32(-12..12)),
            };
            // Processors disagree on the sign of the NaN that arithmetic gives.
            return from_float(ty, if changed.is_nan() { f64::NAN } else { changed });
        }
        let (value, sign) = (bits as i64, i64::from(sign));
        from_integer(
            ty,
            match self.rng.u8(..10) {
                0..=3 => value.wrapping_add(sign),
                4 | 5 => value.wrapping_add(sign * self.rng.i64(2..20)),
                6 => value.wrapping_add(sign << self.rng.u32(..63)),
                7 => value.wrapping_neg(),
                8 => value.wrapping_mul(self.rng.i64(2..5)),
                _ => value / 2,
            },
        )
    }

    fn edit(&mut self, text: &mut Vec<u16>, case: &Case) {
        let at = if self.rng.u8(..3) == 0 {
            text.len()
        } else {
            self.rng.usize(..=text.len())
        };
        let end = text.len().min(
            at + if self.rng.bool() {
                1
            } else {
                self.rng.usize(1..=8)
            },
        );
        let (removed, inserted) = match self.rng.u8(..32) {
            0..=13 => (at..at, self.token()),
            14..=19 => (at..text.len().min(at + 1), self.token()),
            20..=23 => (at.min(text.len().saturating_sub(1))..end, Vec::new()),
            24 | 25 => (at..text.len(), Vec::new()),
            26 | 27 => (at..at, text[at..end].repeat(self.rng.usize(1..4))),
            28 => {
                let times = pick(self.rng, &self.constants.integers)
                    .map_or(20, |&it| it.clamp(2, MAX_TEXT as i64));
                let piece = text.get(at).copied().unwrap_or_else(|| self.char());
                (
                    at..at,
                    vec![piece; (times as usize).saturating_sub(self.rng.usize(..=at.min(4)))],
                )
            }
            _ => match self.borrowed(Literal::Text, case) {
                Some(Arg::Text(other)) => (at..at, other.to_vec()),
                _ => (at..at, self.text()),
            },
        };
        text.splice(removed, inserted);
    }
}
