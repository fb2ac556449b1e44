//! Hot library methods that the fast loop runs without leaving it.
//!
//! Each handles the common case on concrete operands. Otherwise it changes nothing and returns
//! `None`, and the call goes on to the method's natives and bytecode.

use smallvec::SmallVec;

use crate::machine::arrays::SLOTS_PER_STEP;
use crate::machine::native::{Quick, QuickCall};
use crate::machine::strings::bytes_of;
use crate::{Ref, Value};

/// So many characters say how near two strings are to being equal.
const MAX_COMPARED_CHARS: usize = 24;

pub fn find(class: &str, name: &str, descriptor: &str) -> Option<Quick> {
    const BUILDERS: [&str; 2] = ["AbstractStringBuilder", "StringBuilder"];
    let parameters = descriptor.split_inclusive(')').next()?;
    let class = class.strip_prefix("java/")?.split_once('/')?.1;
    Some(match (class, name, parameters) {
        ("String", "length", _) => |call| Some((call.string(0)?.len() as i32 / 2).into()),
        ("String", "charAt", _) => |call| Some(char_at(call.string(0)?, call.index(1)?)?.into()),
        ("String", "hashCode", _) => hash_code,
        ("String", "equals", _) => equals,
        ("String", "compareTo", "(Ljava/lang/String;)") => compare_to,
        ("String", "startsWith", "(Ljava/lang/String;I)") => starts_with,
        ("ArrayList", "indexOfRange", _) => index_of_text,
        ("StringUTF16", "getChar", _) => {
            |call| Some(char_at(call.array(0)?, call.index(1)?)?.into())
        }
        ("StringUTF16", "putChar", _) => put_char,
        ("StringUTF16", "getChars", "([BII[CI)") => get_chars,
        ("StringUTF16", "putCharsSB", "([BI[CII)") => put_chars,
        (_, "append", "(C)") if BUILDERS.contains(&class) => {
            |call| call.append(&[call.plain(1)? as u16])
        }
        (_, "append", "(Ljava/lang/String;)") if BUILDERS.contains(&class) => append_string,
        (_, "append", "(I)" | "(J)") if BUILDERS.contains(&class) => append_number,
        ("System", "arraycopy", _) => array_copy,
        ("Arrays", "fill", "([ZZ)" | "([BB)" | "([CC)" | "([SS)" | "([II)" | "([JJ)" | "([DD)") => {
            fill
        }
        ("Math", "min", "(II)") => {
            |call| Some((call.plain(0)? as i32).min(call.plain(1)? as i32).into())
        }
        ("Math", "max", "(II)") => {
            |call| Some((call.plain(0)? as i32).max(call.plain(1)? as i32).into())
        }
        ("Objects", "checkIndex", "(II)") => {
            |call| (call.index(0)? < call.index(1)?).then_some(call.args[0])
        }
        ("BigInteger", "implMulAdd", _) => multiply_add,
        _ => return None,
    })
}

fn plain(value: Value) -> Option<u64> {
    value.is_concrete().then_some(value.bits)
}

fn object(value: Value) -> Option<Ref> {
    plain(value).and(value.as_object())
}

fn char_at(bytes: &[Value], index: usize) -> Option<u16> {
    let pair = bytes.get(2 * index..2 * index + 2)?;
    let (low, high) = (plain(pair[0])?, plain(pair[1])?);
    Some(u16::from_le_bytes([low as u8, high as u8]))
}

impl QuickCall<'_> {
    fn plain(&self, argument: usize) -> Option<u64> {
        plain(self.args[argument])
    }

    /// An `int` that is not negative.
    fn index(&self, argument: usize) -> Option<usize> {
        usize::try_from(self.plain(argument)? as i32).ok()
    }

    fn contents(&self, array: Value) -> Option<&[Value]> {
        let array = object(array)?;
        plain(self.heap.length(array)).map(|_| self.heap.contents(array))
    }

    fn array(&self, argument: usize) -> Option<&[Value]> {
        self.contents(self.args[argument])
    }

    fn string_value(&self, argument: usize) -> Option<Value> {
        self.bytes_of_string(self.args[argument])
    }

    fn bytes_of_string(&self, string: Value) -> Option<Value> {
        let string = object(string).filter(|&it| self.heap.class_of(it) == self.known.string)?;
        Some(self.heap.get(string.field(self.known.string_value)))
    }

    fn string(&self, argument: usize) -> Option<&[Value]> {
        self.contents(self.string_value(argument)?)
    }

    fn put(&mut self, address: usize, unit: u16) {
        let [low, high] = bytes_of(unit);
        self.heap.set(address, low);
        self.heap.set(address + 1, high);
    }

    /// Lengthens the builder that is the receiver, if it has room. Returns where the new
    /// characters go.
    fn extend(&mut self, chars: usize) -> Option<usize> {
        let builder = object(self.args[0])?;
        let [value, count] =
            [self.known.builder_value, self.known.builder_count].map(|it| builder.field(it));
        let bytes = self.heap.get(value);
        let length = usize::try_from(plain(self.heap.get(count))? as i32).ok()?;
        (2 * (length + chars) <= self.contents(bytes)?.len()).then_some(())?;
        self.heap.set(count, ((length + chars) as i32).into());
        self.slots = 2 * chars;
        Some(bytes.as_object()?.element(2 * length))
    }

    fn append(&mut self, units: &[u16]) -> Option<Value> {
        let address = self.extend(units.len())?;
        for (at, &unit) in units.iter().enumerate() {
            self.put(address + 2 * at, unit);
        }
        Some(self.args[0])
    }
}

fn hash_code(call: &mut QuickCall) -> Option<Value> {
    let bytes = call.string(0)?;
    let mut hash = 0_i32;
    for at in 0..bytes.len() / 2 {
        hash = (hash.wrapping_mul(31)).wrapping_add(char_at(bytes, at)?.into());
    }
    call.slots = bytes.len();
    Some(hash.into())
}

/// The first position where two strings differ in a byte, or the end of the shorter.
fn mismatch(a: &[Value], b: &[Value]) -> Option<usize> {
    for (at, (&a, &b)) in a.iter().zip(b).enumerate() {
        if plain(a)? != plain(b)? {
            return Some(at);
        }
    }
    Some(a.len().min(b.len()))
}

fn equals(call: &mut QuickCall) -> Option<Value> {
    let (a, b) = (call.string(0)?, call.string(1)?);
    let same = if a.len() == b.len() {
        mismatch(a, b)?
    } else {
        0
    };
    let is_equal = a.len() == b.len() && same == a.len();
    if !is_equal {
        let pairs = a.chunks(2).zip(b.chunks(2)).take(MAX_COMPARED_CHARS);
        call.text_gap = pairs.filter(|(a, b)| a != b).count() + a.len().abs_diff(b.len());
    }
    call.slots = same;
    Some(is_equal.into())
}

fn starts_with(call: &mut QuickCall) -> Option<Value> {
    let prefix = call.string(1)?;
    let rest = call.string(0)?.get(2 * call.index(2)?..)?;
    let (length, same) = (prefix.len(), mismatch(rest, prefix)?);
    call.slots = same;
    Some((same == length).into())
}

/// Looks for a string in a list of strings.
fn index_of_text(call: &mut QuickCall) -> Option<Value> {
    let (list, wanted, start) = (object(call.args[0])?, call.string(1)?, call.index(2)?);
    let elements = call.contents(call.heap.get(list.field(call.known.list_elements)))?;
    let (mut found, mut slots) = (-1, 0);
    for (at, &element) in elements.get(start..call.index(3)?)?.iter().enumerate() {
        let text = call.contents(call.bytes_of_string(element)?)?;
        let same = if text.len() == wanted.len() {
            mismatch(text, wanted)?
        } else {
            0
        };
        slots += SLOTS_PER_STEP + same;
        if text.len() == wanted.len() && same == text.len() {
            found = (start + at) as i32;
            break;
        }
    }
    call.slots = slots;
    Some(found.into())
}

fn compare_to(call: &mut QuickCall) -> Option<Value> {
    let (a, b) = (call.string(0)?, call.string(1)?);
    let at = mismatch(a, b)?;
    let difference = if at < a.len().min(b.len()) {
        i32::from(char_at(a, at / 2)?) - i32::from(char_at(b, at / 2)?)
    } else {
        (a.len() as i32 - b.len() as i32) / 2
    };
    call.slots = at;
    Some(difference.into())
}

fn put_char(call: &mut QuickCall) -> Option<Value> {
    let index = call.index(1)?;
    call.array(0)?.get(2 * index + 1)?;
    let address = call.args[0].as_object()?.element(2 * index);
    call.put(address, call.plain(2)? as u16);
    Some(Value::VOID)
}

fn get_chars(call: &mut QuickCall) -> Option<Value> {
    let bytes = call.array(0)?;
    let (start, end, to) = (call.index(1)?, call.index(2)?, call.index(4)?);
    call.array(3)?.get(to..to + end.checked_sub(start)?)?;
    let units = (start..end).map(|at| char_at(bytes, at));
    let units: Vec<u16> = units.collect::<Option<_>>()?;
    let target = call.args[3].as_object()?;
    for (at, &unit) in units.iter().enumerate() {
        call.heap.set(target.element(to + at), unit.into());
    }
    call.slots = 2 * units.len();
    Some(Value::VOID)
}

fn put_chars(call: &mut QuickCall) -> Option<Value> {
    let to = call.index(1)?;
    let chars = call.array(2)?.get(call.index(3)?..call.index(4)?)?;
    call.array(0)?.get(2 * to..2 * (to + chars.len()))?;
    let units: Vec<u64> = chars.iter().map(|&it| plain(it)).collect::<Option<_>>()?;
    let target = call.args[0].as_object()?;
    for (at, &unit) in units.iter().enumerate() {
        call.put(target.element(2 * (to + at)), unit as u16);
    }
    call.slots = 2 * units.len();
    Some(Value::VOID)
}

fn append_string(call: &mut QuickCall) -> Option<Value> {
    let (source, bytes) = (call.string_value(1)?.as_object()?, call.string(1)?.len());
    let address = call.extend(bytes / 2)?;
    call.heap.copy(source.element(0), address, bytes);
    Some(call.args[0])
}

fn append_number(call: &mut QuickCall) -> Option<Value> {
    let digits = (call.plain(1)? as i64).to_string();
    call.append(&SmallVec::<[u16; 20]>::from_iter(digits.encode_utf16()))
}

fn array_copy(call: &mut QuickCall) -> Option<Value> {
    let (source, target) = (object(call.args[0])?, object(call.args[2])?);
    let class = call.heap.class_of(source);
    (class == call.heap.class_of(target) && call.known.common_arrays.contains(&class))
        .then_some(())?;
    let (from, to, count) = (call.index(1)?, call.index(3)?, call.index(4)?);
    call.array(0)?.get(from..from + count)?;
    call.array(2)?.get(to..to + count)?;
    call.heap
        .copy(source.element(from), target.element(to), count);
    call.slots = count;
    Some(Value::VOID)
}

fn fill(call: &mut QuickCall) -> Option<Value> {
    call.slots = call.array(0)?.len();
    let array = call.args[0].as_object()?;
    for at in 0..call.slots {
        call.heap.set(array.element(at), call.args[1]);
    }
    Some(Value::VOID)
}

/// `out += in[..len] * k`, on big-endian words, ending `offset` words from the end of `out`.
fn multiply_add(call: &mut QuickCall) -> Option<Value> {
    let (out, factor) = (call.array(0)?, u64::from(call.plain(4)? as u32));
    let words = call.array(1)?.get(..call.index(3)?)?;
    let end = out.len().checked_sub(call.index(2)?)?;
    let start = end.checked_sub(words.len())?;
    let (mut sums, mut carry) = (SmallVec::<[i32; 64]>::new(), 0);
    for (&word, &old) in words.iter().zip(&out[start..end]).rev() {
        let sum = u64::from(plain(word)? as u32) * factor + u64::from(plain(old)? as u32) + carry;
        carry = sum >> 32;
        sums.push(sum as i32);
    }
    let out = call.args[0].as_object()?;
    for (at, &sum) in (start..end).rev().zip(&sums) {
        call.heap.set(out.element(at), sum.into());
    }
    call.slots = 2 * sums.len();
    Some((carry as i32).into())
}
