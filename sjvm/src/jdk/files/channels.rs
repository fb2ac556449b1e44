//! File channels. They copy between a file and a buffer's array, with no native memory in between.

use super::contents::{Handle, WRITES};
use super::names::outside;
use crate::jdk::access::FIRST_OFFSET;
use crate::jdk::{Table, nothing};
use crate::machine::native::Reply;
use crate::{Ref, Run, Stop, Value, Vm};

const CHANNEL: &str = "sun/nio/ch/FileChannelImpl";
const BUFFER: &str = "java/nio/ByteBuffer";
/// What sends a transfer on to the JDK's plain loop.
const UNSUPPORTED_CASE: i64 = -6;

pub fn register(table: &mut Table) {
    (table.class(CHANNEL))
        .calling("open", open)
        .add(
            "transferToDirectly transferToDirect transferToTrustedChannel transferFromDirectly \
             transferFromDirect",
            |_, _| Ok(UNSUPPORTED_CASE.into()),
        )
        .add("transferFromFileChannel", |vm, args| {
            let plain = "transferFromArbitraryChannel(Ljava/nio/channels/ReadableByteChannel;JJ)J";
            vm.invoke(CHANNEL, plain, args)
        })
        .add("maxDirectTransferSize0", |_, _| Ok(i32::MAX.into()))
        .add("map lock tryLock", |vm, _| Err(outside(vm)));
    (table.class("sun/nio/ch/NativeThreadSet")).add("add remove signalAndWait", nothing);
    (table.class("java/nio/channels/spi/AbstractInterruptibleChannel")).add("blockedOn", nothing);
    (table.class("sun/nio/ch/IOUtil"))
        .add("<clinit>", nothing)
        .add("read write", transfer);
    (table.class("sun/nio/ch/Util"))
        .add("<clinit> releaseTemporaryDirectBuffer", nothing)
        .add("getTemporaryDirectBuffer", |vm, args| {
            vm.invoke(BUFFER, "allocateDirect(I)Ljava/nio/ByteBuffer;", args)
        });
    (table.class("sun/nio/ch/FileDispatcherImpl sun/nio/ch/UnixFileDispatcherImpl"))
        .add("<clinit>", nothing)
        .add("force0 isOther0", |vm, args| {
            handle(vm, args).map(|_| 0.into())
        })
        .add("size0", |vm, args| Ok(handle(vm, args)?.length(vm)?.into()))
        .add("available0", |vm, args| {
            Ok(handle(vm, args)?.remaining(vm)?.into())
        })
        .add("seek0", |vm, args| {
            let handle = handle(vm, args)?;
            if let position @ 0.. = vm.pin(args[1]) as i64 {
                handle.seek(vm, position)?;
            }
            Ok(handle.position(vm).into())
        })
        .add("truncate0", |vm, args| {
            let (handle, length) = (handle(vm, args)?.open_to(vm, WRITES)?, vm.pin(args[1]));
            (handle.content(vm)?.resize(vm, length as usize)).map(|_| 0.into())
        });
}

fn handle(vm: &mut Vm, args: &[Value]) -> Run<Handle> {
    Handle::behind(vm, args[0])?.open_to(vm, 0)
}

/// A channel that belongs to no stream is given one, which closes the file in place of a cleaner.
fn open(vm: &mut Vm, args: &[Value]) -> Run<Reply> {
    let Some((_, others)) = args.split_last().filter(|it| it.0.as_object().is_none()) else {
        return Err(Stop::Decline);
    };
    let number = vm.field_of(args[0], "fd")?;
    Handle::by_number(vm, number)?.attach(vm, args[0])?;
    let constructor = "<init>(Ljava/io/FileDescriptor;)V";
    let stream = vm.invoke("java/io/FileInputStream", constructor, &args[..1])?;
    let arguments = [others, &[stream]].concat();
    vm.call_then(vm.running().id, &arguments, |_, it| it.map(Reply::Now))
}

/// Takes a descriptor, one buffer, and a position or -1.
fn transfer(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let method = vm.running();
    if !(method.descriptor).starts_with("(Ljava/io/FileDescriptor;Ljava/nio/ByteBuffer;J") {
        return Err(outside(vm));
    }
    let (handle, buffer, reads) = (
        handle(vm, args)?,
        vm.non_null(args[1])?,
        method.name == "read",
    );
    let mut number = |name| vm.field(buffer, name).map(|it| vm.pin(it) as usize);
    let (position, limit) = (number("position")?, number("limit")?);
    if reads && vm.invoke(BUFFER, "isReadOnly()Z", &args[1..2])?.bits != 0 {
        return Err(vm.raise_vaguely("java/lang/IllegalArgumentException"));
    }
    let (address, count) = (first_byte(vm, buffer)? + position, limit - position);
    let at = Some(vm.pin(args[2]) as i64).filter(|&it| it >= 0);
    let done = match reads {
        _ if count == 0 => 0,
        true => handle.read(vm, at, address, count)?,
        false => handle
            .write(vm, at, address, count)
            .map(|()| count as i32)?,
    };
    vm.set_field(buffer, "position", position as i32 + done.max(0))?;
    Ok(done.into())
}

fn first_byte(vm: &mut Vm, buffer: Ref) -> Run<usize> {
    if let Some(array) = vm.object(vm.field(buffer, "hb")?) {
        return Ok(array.element(vm.pin(vm.field(buffer, "offset")?) as usize));
    }
    let address = vm.pin(vm.field(buffer, "address")?);
    let (array, offset) = vm.direct_memory(address)?;
    Ok(array.element((offset - FIRST_OFFSET) as usize))
}
