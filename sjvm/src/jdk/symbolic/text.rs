//! A string or a builder as a symbolic length and a row of symbolic characters.

use solver::Sort;

use super::flags::{Flag, int};
use super::{require, require_symbolic, witness};
use crate::machine::arrays::SLOTS_PER_STEP;
use crate::{Run, Stop, Value, Vm};

pub const BUILDER: &str = "java/lang/AbstractStringBuilder";
/// A longer text is pinned to its length before it is scanned.
const MAX_SCANNED: usize = 128;

/// Under any inputs that keep to the path, the text has `length` characters and starts with as many
/// of `chars` as fit. So `chars` may go on past the witness's length, with spare characters.
#[derive(Clone)]
pub struct Text {
    pub chars: Vec<Value>,
    pub length: Value,
}

impl Text {
    pub fn fixed(chars: Vec<Value>) -> Self {
        let length = int(chars.len());
        Self { chars, length }
    }

    /// Declines on null and on any other kind of `CharSequence`.
    pub fn read(vm: &mut Vm, reference: Value) -> Run<Self> {
        let object = reference.as_object().filter(|_| reference.is_concrete());
        let object = object.ok_or(Stop::Decline)?;
        if vm.is_string(object) {
            let bytes = vm.heap.get(object.field(vm.known.string_value));
            require(bytes.is_concrete())?;
            let mut chars = vm.string_chars(object)?;
            chars.extend(vm.spare_chars(object));
            let length = vm.string_length(object)?;
            return Ok(Self { chars, length });
        }
        require(vm.is_a(object, BUILDER))?;
        let (bytes, length) = (vm.field(object, "value")?, vm.field(object, "count")?);
        require(bytes.is_concrete())?;
        let bytes = vm.non_null(bytes)?;
        let chars = Vec::from_iter((0..length.bits as usize).map(|at| vm.get_char(bytes, at)));
        Ok(Self { chars, length })
    }

    /// Declines unless the text or one of the other values has a term.
    pub fn symbolic(vm: &mut Vm, reference: Value, others: &[Value]) -> Run<Self> {
        let text = Self::read(vm, reference)?;
        require_symbolic(vm, &[&text], others).map(|()| text)
    }

    pub fn store(&self, vm: &mut Vm) -> Run<Value> {
        Ok(vm.new_string(&self.chars, self.length)?.into())
    }

    /// The length under the witness.
    pub fn len(&self) -> usize {
        self.length.bits as usize
    }

    /// The characters without the spare ones.
    pub fn present(&self) -> &[Value] {
        &self.chars[..self.len()]
    }

    pub fn witness(&self) -> Self {
        Self::fixed(self.present().iter().copied().map(witness).collect())
    }

    pub fn units(&self) -> Vec<u16> {
        self.present().iter().map(|it| it.bits as u16).collect()
    }

    pub fn is_concrete(&self) -> bool {
        self.length.is_concrete() && self.chars.iter().all(|it| it.is_concrete())
    }

    pub fn pin_length(&mut self, vm: &mut Vm) {
        self.length = Value::concrete(vm.pin(self.length));
        self.chars.truncate(self.len());
    }

    /// Keeps the path to lengths at which every character is known, with at most `spare` more
    /// than now. What looks at the whole text needs that.
    pub fn bound(&mut self, vm: &mut Vm, spare: usize) -> Run<()> {
        if self.len() > MAX_SCANNED {
            self.pin_length(vm);
        }
        self.chars.truncate(self.len().saturating_add(spare));
        let is_known = vm.at_most(self.length, int(self.chars.len()));
        vm.guard(is_known);
        vm.charge(self.chars.len() / SLOTS_PER_STEP)
    }

    pub fn has(&self, vm: &mut Vm, index: usize) -> Flag {
        vm.below(int(index), self.length)
    }

    /// For each known position, whether the text reaches it and the character there passes `test`.
    pub fn each(&self, vm: &mut Vm, test: impl Fn(&mut Vm, Value) -> Flag) -> Vec<Flag> {
        let passes = self.chars.iter().enumerate().map(|(at, &char)| {
            let both = [self.has(vm, at), test(vm, char)];
            vm.all(&both)
        });
        passes.collect()
    }

    /// Declines unless the known characters are ASCII, and keeps the path to that.
    pub fn require_ascii(&self, vm: &mut Vm) -> Run<()> {
        let beyond = self.each(vm, |vm, char| vm.below(127.into(), char));
        let any = vm.any(&beyond);
        let is_ascii = vm.not(any);
        require(vm.guard(is_ascii))
    }

    /// The part from `start` on, with this length.
    pub fn slice(&self, start: usize, length: Value) -> Self {
        let mut chars = self.chars[start..].to_vec();
        if length.is_concrete() {
            chars.truncate(length.bits as usize);
        }
        Self { chars, length }
    }
}

/// Moves an ASCII letter of the case that starts at `from` into the one that starts at `to`.
pub fn change_case(vm: &mut Vm, char: Value, from: u8, to: u8) -> Value {
    let (from, to) = (i32::from(from), i32::from(to));
    let is_letter = vm.among(char, &[(from, from + 25)]);
    let moved = vm.plus(char, (to - from).into());
    vm.choose(Sort::Int, is_letter, moved, char)
}
