//! The JDK's strings, seen from Rust.
//!
//! The machine runs with compact strings off, so every string is UTF-16. A symbolic character then
//! never forks on whether it fits one byte.

use solver::{BinaryOp, Primitive, Sort, UnaryOp};

use crate::{Ref, Run, Value, Vm};

const UTF16: i32 = 1;

/// A character as a string holds it, low byte first.
#[inline]
pub fn bytes_of(unit: u16) -> [Value; 2] {
    unit.to_le_bytes().map(|byte| i32::from(byte as i8).into())
}

impl Vm<'_> {
    /// A string of the first `length` characters. If `length` has a term, the rest are spare: those
    /// that the string would have if it were longer. They lie in slots after its fields.
    pub fn new_string(&mut self, chars: &[Value], length: Value) -> Run<Ref> {
        let (chars, spare) = chars.split_at(length.bits as usize);
        let spare = if length.term().is_some() { spare } else { &[] };
        let size = self.binary(BinaryOp::Shl, Sort::Int, length, 1.into());
        let bytes = self.new_array(self.known.byte_array, Value::concrete(size.bits))?;
        self.heap.tie_length(bytes, size);
        for (index, &char) in chars.iter().enumerate() {
            self.put_char(bytes, index, char);
        }
        self.initialise(self.known.string)?;
        let fields = self.program.class(self.known.string).layout.len();
        let string = self.allocate(self.known.string, fields + spare.len())?;
        for (index, &char) in spare.iter().enumerate() {
            self.heap.set(string.element(fields + index), char);
        }
        self.heap
            .set(string.field(self.known.string_value), bytes.into());
        self.heap
            .set(string.field(self.known.string_coder), UTF16.into());
        Ok(string)
    }

    pub(crate) fn spare_chars(&self, string: Ref) -> &[Value] {
        &self.heap.contents(string)[self.program.class(self.known.string).layout.len()..]
    }

    /// The length of two texts in a row. The second stays where the witness puts it, since a pin on
    /// the first one's length would stand in the way of later forks.
    pub(crate) fn joined_length(&mut self, first: Value, second: Value) -> Value {
        self.trace.is_cut |= first.term().is_some() && second != 0.into();
        self.binary(BinaryOp::Add, Sort::Int, first, second)
    }

    pub(crate) fn string_from_units(&mut self, units: &[u16]) -> Run<Ref> {
        let chars: Vec<Value> = units.iter().map(|&unit| unit.into()).collect();
        self.new_string(&chars, (chars.len() as i32).into())
    }

    pub fn string_from(&mut self, text: &str) -> Run<Ref> {
        self.string_from_units(&text.encode_utf16().collect::<Vec<_>>())
    }

    /// The one string that a literal with this text stands for.
    pub fn intern(&mut self, units: &[u16]) -> Run<Ref> {
        if let Some(&string) = self.interned.get(units) {
            return Ok(string);
        }
        // Literals cost no steps, because whether one is made anew depends on what is linked.
        let fuel = std::mem::replace(&mut self.fuel, u64::MAX);
        let string = self.string_from_units(units);
        self.fuel = fuel;
        let string = string?;
        self.interned.insert(units.into(), string);
        Ok(string)
    }

    pub(crate) fn literal(&mut self, text: &str) -> Run<Ref> {
        self.intern(&text.encode_utf16().collect::<Vec<_>>())
    }

    /// Text that a real JVM words differently. Code can pass it on without taking an unstable
    /// branch, because it is the worlds that disagree on its length.
    pub(crate) fn vague_string(&mut self, text: &str) -> Run<Ref> {
        let padding = std::iter::repeat_n(u16::from(b'?'), self.settings.world as usize % 4);
        let units = text.encode_utf16().chain(padding);
        let chars: Vec<Value> = units.map(|unit| Value::from(unit).unstable()).collect();
        self.new_string(&chars, (chars.len() as i32).into())
    }

    #[inline]
    pub fn is_string(&self, object: Ref) -> bool {
        self.heap.peek_class(object) == self.known.string
    }

    /// The array of bytes behind a string.
    pub(super) fn string_bytes(&mut self, string: Ref) -> Run<Ref> {
        self.non_null(self.heap.get(string.field(self.known.string_value)))
    }

    pub fn string_length(&mut self, string: Ref) -> Run<Value> {
        let bytes = self.string_bytes(string)?;
        Ok(self.binary(BinaryOp::Shr, Sort::Int, self.heap.length(bytes), 1.into()))
    }

    /// The characters that a string has under the witness.
    pub fn string_chars(&mut self, string: Ref) -> Run<Vec<Value>> {
        let bytes = self.string_bytes(string)?;
        let length = self.heap.length(bytes).bits as usize / 2;
        Ok((0..length)
            .map(|index| self.get_char(bytes, index))
            .collect())
    }

    /// The text of a string, which is pinned to it.
    pub fn string_units(&mut self, string: Ref) -> Run<Vec<u16>> {
        let length = self.string_length(string)?;
        self.pin(length);
        let chars = self.string_chars(string)?;
        Ok(chars
            .into_iter()
            .map(|char| self.pin(char) as u16)
            .collect())
    }

    /// The same as Rust text, for a name. Throws on null.
    pub(crate) fn text(&mut self, string: Value) -> Run<String> {
        let string = self.non_null(string)?;
        Ok(String::from_utf16_lossy(&self.string_units(string)?))
    }

    /// Writes a character into an array of bytes.
    #[inline]
    pub(crate) fn put_char(&mut self, bytes: Ref, index: usize, char: Value) {
        let [low, high] = if char.is_concrete() {
            bytes_of(char.bits as u16)
        } else {
            let char = self.unary(UnaryOp::Convert(Primitive::Char), Sort::Int, char);
            let shifted = self.binary(BinaryOp::Shr, Sort::Int, char, 8.into());
            let narrow = UnaryOp::Convert(Primitive::Byte);
            let [low, high] = [char, shifted].map(|half| self.unary(narrow, Sort::Int, half));
            if low.term().is_some() {
                self.split_chars
                    .entry((low.source, high.source))
                    .or_insert(char);
            }
            [low, high]
        };
        self.heap.set(bytes.element(2 * index), low);
        self.heap.set(bytes.element(2 * index + 1), high);
    }

    #[inline]
    pub(crate) fn get_char(&mut self, bytes: Ref, index: usize) -> Value {
        let [low, high] = [0, 1].map(|half| self.heap.get(bytes.element(2 * index + half)));
        let unit = u16::from_le_bytes([low.bits as u8, high.bits as u8]);
        if low.is_concrete() && high.is_concrete() {
            return unit.into();
        }
        match self.split_chars.get(&(low.source, high.source)) {
            Some(&char) if char.bits as u16 == unit => char,
            _ => {
                let [low, high] = [low, high]
                    .map(|half| self.binary(BinaryOp::And, Sort::Int, half, 0xFF.into()));
                let high = self.binary(BinaryOp::Shl, Sort::Int, high, 8.into());
                self.binary(BinaryOp::Or, Sort::Int, high, low)
            }
        }
    }
}
