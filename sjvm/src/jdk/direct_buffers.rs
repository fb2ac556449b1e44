//! Direct buffers, whose memory is an array on our heap. An address names that array in its upper half.

use super::access::FIRST_OFFSET;
use super::platform::is_called_by_jdk;
use super::{Table, unsupported};
use crate::{Reason, Ref, Run, Stop, Value, Vm};

pub fn register(table: &mut Table) {
    (table.class("java/nio/DirectByteBuffer"))
        .add("<init>(I)V", allocate)
        .add(
            "address attachment cleaner",
            |vm, args| match is_called_by_jdk(vm) {
                true => Err(Stop::Decline),
                false => unsupported(vm, args),
            },
        );
    (table.class("java/nio/ByteBuffer")).add("alignmentOffset", |vm, args| {
        let array = vm.field_of(args[0], "hb")?;
        vm.object(array)
            .map_or_else(|| unsupported(vm, args), |_| Err(Stop::Decline))
    });
    (table.class("sun/misc/Unsafe jdk/internal/misc/Unsafe")).add("invokeCleaner", unsupported);
}

fn allocate(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let (buffer, capacity) = (vm.non_null(args[0])?, args[1]);
    if vm.check(solver::Relation::Lt, solver::Sort::Int, capacity, 0.into()) {
        return Err(Stop::Decline);
    }
    let memory = vm.new_array(vm.known.byte_array, capacity)?;
    let fields = [
        ("mark", (-1).into()),
        ("limit", capacity),
        ("capacity", capacity),
        ("bigEndian", true.into()),
        (
            "address",
            Value::concrete(u64::from(memory.0) << 32 | FIRST_OFFSET),
        ),
        // Whatever follows references, as the marking of unstable values does, finds it here.
        ("att", memory.into()),
    ];
    for (name, value) in fields {
        vm.set_field(buffer, name, value)?;
    }
    Ok(Value::VOID)
}

pub fn off_heap() -> Stop {
    Reason::Unsupported.stop("memory outside the heap")
}

impl Vm<'_> {
    /// The array that an address lies in, with the offset that `Unsafe` would use for it.
    pub(super) fn direct_memory(&self, address: u64) -> Run<(Ref, u64)> {
        let array = Ref((address >> 32) as u32);
        let is_array = (1..self.heap.size()).contains(&(array.0 as usize))
            && self.heap.class_of(array) == self.known.byte_array
            && self.heap.addresses(array).end <= self.heap.size();
        (is_array.then_some((array, address & u64::from(u32::MAX)))).ok_or_else(off_heap)
    }

    /// What a base and an offset of `Unsafe` stand for. Only a buffer may go without a base: any
    /// other address could crash a real JVM.
    pub(super) fn unsafe_target(&mut self, base: Value, offset: Value) -> Run<(Ref, u64)> {
        let offset = self.pin(offset);
        if let Some(object) = self.object(base) {
            return Ok((object, offset));
        }
        let mut callers = self.stack().map(|it| &self.program.class(it.0.class).name);
        match callers.find(|it| !it.starts_with("jdk/internal/misc/")) {
            Some(caller) if caller.starts_with("java/nio/") => self.direct_memory(offset),
            _ => Err(off_heap()),
        }
    }
}
