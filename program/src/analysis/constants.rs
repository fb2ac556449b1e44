//! The numbers and strings that a class mentions, which make likely inputs.

use indexmap::IndexSet;
use solver::Sort;

use crate::{ClassId, Constant, Insn, Kind, MethodRef, Operand, Program, starts_with_any};

/// Longer literals are messages, not tokens.
const MAX_TEXT: usize = 40;
const LOOK_UPS: &str = "get has contains";

#[derive(Default)]
pub struct Constants {
    pub integers: IndexSet<i64>,
    /// As the bits of a `double`.
    pub floats: IndexSet<u64>,
    /// The small integers that are compared with, and the characters of short strings.
    pub chars: IndexSet<u16>,
    pub texts: IndexSet<Vec<u16>>,
    /// Those of them that something is looked up by.
    pub keys: IndexSet<Vec<u16>>,
    /// Texts in the formats that it has a library parse. Mining leaves them to the caller.
    pub examples: Vec<String>,
}

/// The literals that are the last argument of a call, each with the method.
pub fn passed_texts(insns: &[Insn]) -> impl Iterator<Item = (&[u16], &MethodRef)> {
    insns.iter().enumerate().filter_map(|(at, insn)| {
        let Insn::Invoke { method, .. } = insn else {
            return None;
        };
        // The other arguments may be moved into place after it.
        match insns[..at]
            .iter()
            .rfind(|it| !matches!(it, Insn::Move { .. }))?
        {
            Insn::Load { constant, .. } if let Constant::String(text) = &**constant => {
                Some((&text[..], &**method))
            }
            _ => None,
        }
    })
}

impl Constants {
    pub fn mine(program: &Program, classes: &[ClassId]) -> Self {
        let mut found = Self::default();
        for &class in classes {
            let constants = (program.fields_of(class)).filter_map(|it| it.constant.as_ref());
            constants.for_each(|it| found.add(it));
            let ends_block = |it: &Insn| !it.targets().is_empty() || !it.falls_through();
            let bodies = program.methods_of(class).map(|it| program.insns(it.id));
            for block in bodies.flat_map(|it| it.split_inclusive(ends_block)) {
                if !matches!(block.last(), Some(Insn::Throw { .. })) {
                    block.iter().for_each(|it| found.scan(it));
                    let keys =
                        passed_texts(block).filter(|it| starts_with_any(LOOK_UPS, &it.1.name));
                    found.keys.extend(keys.map(|it| it.0.to_vec()));
                }
            }
        }
        found
    }

    pub fn absorb(&mut self, other: Self) {
        self.integers.extend(other.integers);
        self.floats.extend(other.floats);
        self.chars.extend(other.chars);
        self.texts.extend(other.texts);
        self.keys.extend(other.keys);
    }

    fn scan(&mut self, insn: &Insn) {
        match *insn {
            Insn::Load { ref constant, .. } => self.add(constant),
            Insn::Binary {
                sort,
                b: Operand::Const(bits),
                ..
            } => self.add_number(sort, bits),
            Insn::If {
                test,
                b: Operand::Const(bits),
                ..
            } if test.kind != Kind::Reference => {
                self.add_number(test.kind.sort(), bits);
                self.add_char(bits as i64, 1);
            }
            Insn::Switch { ref table, .. } => {
                for &(key, _) in &table.cases {
                    self.integers.insert(key.into());
                    self.add_char(key.into(), 9);
                }
            }
            // A move does not say what its bits are, but small ones are integers.
            Insn::Move {
                src: Operand::Const(bits),
                ..
            } if i32::try_from(bits as i64).is_ok() => {
                self.integers.insert(bits as i64);
                self.add_char(bits as i64, 32);
            }
            _ => {}
        }
    }

    fn add_char(&mut self, value: i64, lowest: i64) {
        if (lowest..0x3000).contains(&value) {
            self.chars.insert(value as u16);
        }
    }

    fn add(&mut self, constant: &Constant) {
        match constant {
            Constant::Number(sort, bits) => self.add_number(*sort, *bits),
            Constant::String(text) if text.len() <= MAX_TEXT => {
                if text.len() <= 8 {
                    self.chars.extend(text);
                }
                self.texts.insert(text.clone());
            }
            _ => {}
        }
    }

    fn add_number(&mut self, sort: Sort, bits: u64) {
        match sort {
            Sort::Float => self
                .floats
                .insert(f64::from(f32::from_bits(bits as u32)).to_bits()),
            Sort::Double => self.floats.insert(bits),
            Sort::Bool | Sort::Int | Sort::Long => self.integers.insert(bits as i64),
        };
    }
}
