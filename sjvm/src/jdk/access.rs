//! The reads, writes and atomic updates that `Unsafe` and variable handles share.

use program::{ClassId, Kind};
use solver::{BinaryOp, Primitive, Relation, Sort, UnaryOp};

use crate::{Reason, Ref, Run, Value, Vm};

/// Threads take turns, so memory orders make no difference.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Get,
    Set,
    CompareAndSet,
    CompareAndExchange,
    GetAndSet,
    GetAnd(BinaryOp),
}

/// Longer prefixes come first.
const ACCESSES: [(&str, Access); 12] = [
    ("getAndSet", Access::GetAndSet),
    ("getAndAdd", Access::GetAnd(BinaryOp::Add)),
    ("getAndBitwiseOr", Access::GetAnd(BinaryOp::Or)),
    ("getAndBitwiseAnd", Access::GetAnd(BinaryOp::And)),
    ("getAndBitwiseXor", Access::GetAnd(BinaryOp::Xor)),
    ("get", Access::Get),
    ("put", Access::Set),
    ("set", Access::Set),
    ("compareAndSet", Access::CompareAndSet),
    ("compareAndSwap", Access::CompareAndSet),
    ("weakCompareAndSet", Access::CompareAndSet),
    ("compareAndExchange", Access::CompareAndExchange),
];

impl Access {
    /// The access that a method's name starts with, and the rest of the name.
    pub fn named(name: &str) -> Option<(Self, &str)> {
        (ACCESSES.iter()).find_map(|&(prefix, access)| Some((access, name.strip_prefix(prefix)?)))
    }

    pub fn operands(self) -> usize {
        match self {
            Self::Get => 0,
            Self::Set | Self::GetAndSet | Self::GetAnd(_) => 1,
            Self::CompareAndSet | Self::CompareAndExchange => 2,
        }
    }
}

#[derive(Clone, Copy)]
pub enum Place {
    Slot(usize),
    /// A value that spans several elements of a `byte[]`, from this address on.
    Bytes {
        address: usize,
        big_endian: bool,
    },
}

impl Vm<'_> {
    /// `ty` is `None` for a reference.
    pub(super) fn access(
        &mut self,
        access: Access,
        place: Place,
        ty: Option<Primitive>,
        operands: &[Value],
    ) -> Value {
        let old = self.read(place, ty);
        let (new, result) = match access {
            Access::Get => return old,
            Access::Set => (operands[0], Value::VOID),
            Access::GetAndSet => (operands[0], old),
            Access::GetAnd(op) => {
                let ty = ty.unwrap_or(Primitive::Int);
                let new = self.binary(op, ty.sort(), old, operands[0]);
                let races = op == BinaryOp::Add && self.note_addition();
                let new = self.unary(UnaryOp::Convert(ty), ty.sort(), new);
                (new, old.unstable_if(races))
            }
            Access::CompareAndSet | Access::CompareAndExchange => {
                if ty.is_none() {
                    self.note_swap(old, operands[0]);
                }
                // A retry loop expects what it has just read, however unstable that is.
                let matches = old == operands[0] || {
                    let (sort, old) = self.raw_bits(ty, old);
                    let (_, expected) = self.raw_bits(ty, operands[0]);
                    self.check(Relation::Eq, sort, old, expected)
                };
                let exchanges = access == Access::CompareAndExchange;
                let result = if exchanges { old } else { matches.into() };
                if !matches {
                    return result;
                }
                (operands[1], result)
            }
        };
        self.write(place, ty, new);
        result
    }

    fn raw_bits(&mut self, ty: Option<Primitive>, value: Value) -> (Sort, Value) {
        match ty.map_or(Kind::Reference.sort(), Primitive::sort) {
            sort if sort.is_float() => (
                UnaryOp::ToBits.result_sort(sort),
                self.unary(UnaryOp::ToBits, sort, value),
            ),
            sort => (sort, value),
        }
    }

    fn read(&mut self, place: Place, ty: Option<Primitive>) -> Value {
        let (address, big_endian) = match place {
            Place::Slot(address) => return self.heap.get(address),
            Place::Bytes {
                address,
                big_endian,
            } => (address, big_endian),
        };
        let ty = ty.unwrap_or(Primitive::Int);
        let mut bits = Value::from(0);
        for (at, shift) in byte_shifts(ty, big_endian) {
            let byte = self.heap.get(address + at);
            let byte = self.binary(BinaryOp::And, Sort::Int, byte, 0xFF.into());
            let byte = self.unary(UnaryOp::Convert(Primitive::Long), Sort::Int, byte);
            let byte = self.binary(BinaryOp::Shl, Sort::Long, byte, shift);
            bits = self.binary(BinaryOp::Or, Sort::Long, bits, byte);
        }
        let op = match ty {
            Primitive::Long => return bits,
            Primitive::Double => return self.unary(UnaryOp::FromBits, Sort::Long, bits),
            Primitive::Float => UnaryOp::FromBits,
            _ => UnaryOp::Convert(ty),
        };
        let bits = self.unary(UnaryOp::Convert(Primitive::Int), Sort::Long, bits);
        self.unary(op, Sort::Int, bits)
    }

    fn write(&mut self, place: Place, ty: Option<Primitive>, value: Value) {
        let (address, big_endian) = match place {
            Place::Slot(address) => return self.heap.set(address, value),
            Place::Bytes {
                address,
                big_endian,
            } => (address, big_endian),
        };
        let (sort, bits) = self.raw_bits(ty, value);
        for (at, shift) in byte_shifts(ty.unwrap_or(Primitive::Int), big_endian) {
            let shifted = self.binary(BinaryOp::Shr, sort, bits, shift);
            let low = self.unary(UnaryOp::Convert(Primitive::Int), sort, shifted);
            let byte = self.unary(UnaryOp::Convert(Primitive::Byte), Sort::Int, low);
            self.heap.set(address + at, byte);
        }
    }

    /// How many bytes `Unsafe` takes an element of this class of array to have.
    pub(super) fn element_size(&self, array: ClassId) -> Option<u64> {
        let primitive = self.primitive_of(self.element_class(array)?);
        Some(primitive.map_or(REFERENCE_SIZE, size_of_primitive))
    }

    /// Where a value of this type lies, at an offset that `Unsafe` gave out.
    pub(super) fn place_at(
        &self,
        object: Ref,
        offset: u64,
        ty: Option<Primitive>,
        big_endian: bool,
    ) -> Run<Place> {
        let stray = || Reason::Unsupported.stop("an Unsafe access that fits no field or element");
        let (class, length) = (self.heap.class_of(object), self.heap.length(object).bits);
        let offset = offset.checked_sub(FIRST_OFFSET).ok_or_else(stray)?;
        let size = ty.map_or(REFERENCE_SIZE, size_of_primitive);
        if class == self.known.byte_array && ty.is_some_and(|it| it != Primitive::Byte) {
            let place = Place::Bytes {
                address: object.element(offset as usize),
                big_endian,
            };
            let fits = offset.saturating_add(size) <= length;
            return fits.then_some(place).ok_or_else(stray);
        }
        let (stride, is_same_type) = match self.element_class(class) {
            Some(element) => (size, self.primitive_of(element) == ty && !big_endian),
            None => (FIELD_SIZE, true),
        };
        let fits = is_same_type && offset.is_multiple_of(stride) && offset / stride < length;
        fits.then(|| Place::Slot(object.element((offset / stride) as usize)))
            .ok_or_else(stray)
    }
}

/// What `Unsafe` says about the layout of objects.
pub const FIRST_OFFSET: u64 = 16;
pub const FIELD_SIZE: u64 = 8;
pub const REFERENCE_SIZE: u64 = 4;

pub fn size_of_primitive(primitive: Primitive) -> u64 {
    match primitive {
        Primitive::Boolean | Primitive::Byte => 1,
        Primitive::Char | Primitive::Short => 2,
        Primitive::Int | Primitive::Float => 4,
        Primitive::Long | Primitive::Double => 8,
    }
}

/// Each byte's position, and how far it is shifted in the value.
fn byte_shifts(ty: Primitive, big_endian: bool) -> impl Iterator<Item = (usize, Value)> {
    let size = size_of_primitive(ty) as usize;
    let weight = move |at| if big_endian { size - 1 - at } else { at };
    (0..size).map(move |at| (at, (8 * weight(at) as i32).into()))
}
