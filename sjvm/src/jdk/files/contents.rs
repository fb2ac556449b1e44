//! The bytes of a file, and the handles through which it is open.
//!
//! A stream leads to its handle, and that to the bytes. So where an unstable value may lead to a
//! write, the file is marked with the stream.

use super::names::{field_in, outside};
use super::tree::{Entry, new_record, require_certain};
use crate::machine::arrays::SLOTS_PER_STEP;
use crate::{Reason, Ref, Run, Value, Vm};

pub const DESCRIPTOR: &str = "java/io/FileDescriptor";
/// The field of a descriptor that holds its handle, since no cleaner needs it.
const HOLDER: &str = "cleanup";

const CONTENT: &str = "java/io/Folder$Content";
/// It may be longer than the file, and holds zeros there.
const BYTES: usize = 0;
const LENGTH: usize = 1;

const HANDLE: &str = "java/io/Folder$Handle";
const ENTRY: usize = 0;
const FILE: usize = 1;
const POSITION: usize = 2;
/// The ways in which it is open. None once it is closed.
const MODE: usize = 3;

pub const READS: i32 = 1;
pub const WRITES: i32 = 2;
pub const APPENDS: i32 = 4;

#[derive(Clone, Copy)]
pub struct Content(pub Ref);

#[derive(Clone, Copy)]
pub struct Handle(Ref);

impl Entry {
    pub fn create_empty_file(self, vm: &mut Vm, name: &str) -> Run<Self> {
        let content = Content::of(vm, &[], 0.into())?;
        self.create(vm, name, content)
    }
}

impl Content {
    pub fn of(vm: &mut Vm, bytes: &[Value], length: Value) -> Run<Value> {
        let bytes = vm.filled_array(vm.known.byte_array, bytes)?;
        Ok(new_record(vm, CONTENT, &["[B", "I"], &[bytes, length])?.into())
    }

    /// An `int`, which may have a term.
    pub fn length(self, vm: &Vm) -> Value {
        vm.heap.get(self.0.element(LENGTH))
    }

    /// The same as a `long`.
    pub fn size(self, vm: &mut Vm) -> Value {
        let widen = solver::UnaryOp::Convert(solver::Primitive::Long);
        vm.unary(widen, solver::Sort::Int, self.length(vm))
    }

    /// `None` if they are unstable.
    pub fn settled_bytes(self, vm: &Vm) -> Option<Vec<u8>> {
        let parts = vm.heap.contents(self.0);
        let bytes = &vm.heap.contents(parts[BYTES].as_object()?)[..parts[LENGTH].bits as usize];
        (!Value::any_unstable(parts) && !Value::any_unstable(bytes))
            .then(|| bytes.iter().map(|it| it.bits as u8).collect())
    }

    fn parts(self, vm: &mut Vm) -> Run<(Ref, usize)> {
        let bytes = vm.non_null(vm.heap.get(self.0.element(BYTES)))?;
        Ok((bytes, vm.pin(self.length(vm)) as usize))
    }

    /// Returns the array that now holds the bytes.
    pub fn resize(self, vm: &mut Vm, length: usize) -> Run<Ref> {
        let (mut bytes, old) = self.parts(vm)?;
        let length_value = i32::try_from(length).map_err(|_| Reason::HeapLimit.stop(""))?;
        if length < old || length > vm.heap.length(bytes).bits as usize {
            let room = if length < old {
                length
            } else {
                length.max(2 * old)
            };
            let resized = vm.new_array(vm.known.byte_array, Value::concrete(room as u64))?;
            vm.heap
                .copy(bytes.element(0), resized.element(0), old.min(length));
            vm.heap.set(self.0.element(BYTES), resized.into());
            bytes = resized;
        }
        vm.heap.set(self.0.element(LENGTH), length_value.into());
        Ok(bytes)
    }
}

pub fn has_handle(vm: &Vm, descriptor: Value) -> bool {
    let held = (descriptor.as_object()).and_then(|it| field_in(vm, DESCRIPTOR, it, HOLDER));
    held.is_some_and(|it| it.as_object().is_some())
}

impl Handle {
    pub fn open(vm: &mut Vm, file: Entry, mode: i32, truncates: bool) -> Run<Self> {
        let content = file.content(vm).ok_or_else(|| outside(vm))?;
        if mode & WRITES != 0 {
            require_certain(vm)?;
        }
        if truncates {
            Content(content).resize(vm, 0)?;
        }
        file.count_opening(vm, 1);
        let fields = ["Ljava/lang/Object;", "Ljava/lang/Object;", "J", "I"];
        let values = [file.0.into(), content.into(), 0.into(), mode.into()];
        new_record(vm, HANDLE, &fields, &values).map(Self)
    }

    /// The number that the JDK knows it by.
    pub fn number(self) -> Value {
        self.0.into()
    }

    pub fn by_number(vm: &mut Vm, number: Value) -> Run<Self> {
        let handle = Ref(vm.pin(number) as u32);
        // The standard streams have the lowest numbers, and a closed descriptor has -1.
        let is_ours = vm.folder.is_some_and(|it| it.0 < handle.0)
            && (handle.0 as usize) < vm.heap.size()
            && vm.class_of(handle).name == HANDLE;
        is_ours.then_some(Self(handle)).ok_or_else(|| outside(vm))
    }

    pub fn attach(self, vm: &mut Vm, descriptor: Value) -> Run<()> {
        let descriptor = vm.non_null(descriptor)?;
        vm.set_field(descriptor, "fd", self.number())?;
        vm.set_field(descriptor, HOLDER, self.0)
    }

    pub fn behind(vm: &mut Vm, descriptor: Value) -> Run<Self> {
        let held = vm.field_of(descriptor, HOLDER)?;
        vm.object(held).map(Self).ok_or_else(|| outside(vm))
    }

    /// Throws unless it is open, and in these ways.
    pub fn open_to(self, vm: &mut Vm, ways: i32) -> Run<Self> {
        match self.mode(vm) {
            mode if mode != 0 && mode & ways == ways => Ok(self),
            _ => Err(vm.raise_vaguely("java/io/IOException")),
        }
    }

    fn mode(self, vm: &mut Vm) -> i32 {
        vm.pin_int(vm.heap.get(self.0.element(MODE)))
    }

    pub fn entry(self, vm: &mut Vm) -> Run<Entry> {
        vm.non_null(vm.heap.get(self.0.element(ENTRY))).map(Entry)
    }

    pub fn content(self, vm: &mut Vm) -> Run<Content> {
        vm.non_null(vm.heap.get(self.0.element(FILE))).map(Content)
    }

    pub fn length(self, vm: &mut Vm) -> Run<i64> {
        Ok(self.content(vm)?.parts(vm)?.1 as i64)
    }

    pub fn position(self, vm: &mut Vm) -> i64 {
        vm.pin(vm.heap.get(self.0.element(POSITION))) as i64
    }

    pub fn remaining(self, vm: &mut Vm) -> Run<i64> {
        Ok((self.length(vm)? - self.position(vm)).max(0))
    }

    pub fn seek(self, vm: &mut Vm, position: i64) -> Run<()> {
        match position {
            ..0 => Err(vm.raise_vaguely("java/io/IOException")),
            // File systems differ in how far they go.
            0x8000_0000.. => Err(Reason::HeapLimit.stop("")),
            _ => {
                vm.heap.set(self.0.element(POSITION), position.into());
                Ok(())
            }
        }
    }

    pub fn close(self, vm: &mut Vm) -> Run<()> {
        if self.mode(vm) != 0 {
            vm.heap.set(self.0.element(MODE), 0.into());
            self.entry(vm)?.count_opening(vm, -1);
        }
        Ok(())
    }

    /// Copies up to `count` bytes to an address, from `at` or else from its position, which then
    /// moves on. Returns how many, or -1 at the end.
    pub fn read(self, vm: &mut Vm, at: Option<i64>, to: usize, count: usize) -> Run<i32> {
        let (bytes, length) = self.open_to(vm, READS)?.content(vm)?.parts(vm)?;
        let start = at.unwrap_or_else(|| self.position(vm)) as usize;
        let count = count.min(length.saturating_sub(start));
        if count == 0 {
            return Ok(-1);
        }
        vm.charge(count / SLOTS_PER_STEP)?;
        vm.heap.copy(bytes.element(start), to, count);
        if at.is_none() {
            self.seek(vm, (start + count) as i64)?;
        }
        Ok(count as i32)
    }

    /// The reverse of [`Self::read`].
    pub fn write(self, vm: &mut Vm, at: Option<i64>, from: usize, count: usize) -> Run<()> {
        let content = self.open_to(vm, WRITES)?.content(vm)?;
        let length = content.parts(vm)?.1;
        let start = match (self.mode(vm) & APPENDS != 0, at) {
            (true, Some(_)) => return Err(super::names::not_portable("appending at a position")),
            (true, None) => length,
            (false, _) => at.unwrap_or_else(|| self.position(vm)) as usize,
        };
        let bytes = content.resize(vm, length.max(start + count))?;
        vm.charge(count / SLOTS_PER_STEP)?;
        vm.heap.copy(from, bytes.element(start), count);
        at.map_or_else(|| self.seek(vm, (start + count) as i64), |_| Ok(()))
    }

    /// Writes all of its file to another.
    pub fn copy_to(self, vm: &mut Vm, target: Self) -> Run<()> {
        let (bytes, length) = self.content(vm)?.parts(vm)?;
        target.write(vm, None, bytes.element(0), length)
    }
}
