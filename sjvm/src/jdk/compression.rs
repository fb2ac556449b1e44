//! `Deflater` and `Inflater`, and the checksums of `java.util.zip`.
//!
//! A stream's state must go back with the path, so it lies on the heap, and zlib keeps none between
//! calls. Builds of zlib compress differently, so the worlds disagree on the bytes and their number.

use program::OBJECT;
use zlib_rs::{Deflate, DeflateFlush, Inflate, InflateError, InflateFlush, Status};

use super::java_lang::class::illegal_argument;
use super::once::subclass;
use super::{Table, nothing};
use crate::{Reason, Ref, Run, Value, Vm};

const WINDOW_BITS: u8 = 15;
const HEADER: [u8; 2] = [0x78, 0x9C];
const EMPTY_BLOCK: [u8; 5] = [0, 0, 0, 0xFF, 0xFF];
/// Java's code for the flush that ends a stream.
const FINISH: i32 = 4;
/// Setting zlib up, in steps.
const START_STEPS: usize = 500;
const BYTES_PER_STEP: usize = 4;

/// The fields of a stream. Java holds its reference as the address of the native one.
#[derive(Clone, Copy)]
enum Slot {
    /// A list from the last piece back: what a deflater has yet to compress, or all that an inflater took.
    Input,
    /// What a deflater has compressed and not yet handed out in full.
    Output,
    /// How much of the output is handed out.
    Given,
    Checksum,
    HasEnded,
    Level,
    HasHeader,
}
const FIELDS: [&str; 7] = ["[Ljava/lang/Object;", "[B", "I", "I", "Z", "I", "Z"];

pub fn register(table: &mut Table) {
    (table.class("java/util/zip/Deflater"))
        .add("init", |vm, args| match vm.pin_int(args[0]) {
            level @ -1..=9 => Stream::create(vm, level, args[2]),
            _ => Err(illegal_argument(vm)),
        })
        .add("deflateBytesBytes", deflate);
    (table.class("java/util/zip/Inflater"))
        .add("init", |vm, args| Stream::create(vm, 0, args[0]))
        .add("inflateBytesBytes", inflate);
    (table.class("java/util/zip/Deflater java/util/zip/Inflater"))
        .add("reset(J)V", |vm, args| {
            Stream::at(vm, args[0]).reset(vm);
            Ok(Value::VOID)
        })
        .add("getAdler(J)I", |vm, args| {
            let stream = Stream::at(vm, args[0]);
            let (sum, has_header) = (
                stream.get(vm, Slot::Checksum),
                stream.get(vm, Slot::HasHeader),
            );
            Ok(Value::from(sum).unstable_if(has_header == 0))
        });
    // No cleaner is needed. Its field lets whatever follows references find the stream.
    (table.class(
        "java/util/zip/Deflater$DeflaterZStreamRef java/util/zip/Inflater$InflaterZStreamRef",
    ))
    .add("<init>", |vm, args| {
        let holder = vm.non_null(args[0])?;
        vm.set_field(holder, "address", args[2])?;
        vm.set_field(holder, "cleanable", args[2])
            .map(|()| Value::VOID)
    })
    .add("clean run", |vm, args| {
        let holder = vm.non_null(args[0])?;
        vm.set_field(holder, "address", 0).map(|()| Value::VOID)
    });
    (table.class("java/util/zip/CRC32")).add("update(II)I updateBytes0", |vm, args| {
        checksum(vm, args, zlib_rs::crc32::crc32)
    });
    (table.class("java/util/zip/Adler32")).add("update(II)I updateBytes", |vm, args| {
        checksum(vm, args, zlib_rs::adler32::adler32)
    });
    (table.class("java/util/zip/ZipUtils")).add("loadLibrary", nothing);
}

#[derive(Clone, Copy)]
struct Stream(Ref);

impl Stream {
    fn create(vm: &mut Vm, level: i32, is_raw: Value) -> Run<Value> {
        let class = subclass(vm, OBJECT, "java/util/zip/$$Stream", &FIELDS)?;
        let (stream, has_header) = (Self(vm.new_object(class)?), vm.pin(is_raw) == 0);
        stream.set(vm, Slot::Level, level);
        stream.set(vm, Slot::HasHeader, has_header);
        stream.reset(vm);
        Ok(stream.0.into())
    }

    fn at(vm: &mut Vm, address: Value) -> Self {
        Self(Ref(vm.pin(address) as u32))
    }

    fn reset(self, vm: &mut Vm) {
        for slot in [Slot::Input, Slot::Output, Slot::Given, Slot::HasEnded] {
            self.set(vm, slot, Value::NULL);
        }
        self.set(vm, Slot::Checksum, 1);
    }

    fn get(self, vm: &mut Vm, slot: Slot) -> i32 {
        vm.pin_int(vm.heap.get(self.0.element(slot as usize)))
    }

    fn object(self, vm: &mut Vm, slot: Slot) -> Option<Ref> {
        vm.object(vm.heap.get(self.0.element(slot as usize)))
    }

    fn set(self, vm: &mut Vm, slot: Slot, value: impl Into<Value>) {
        vm.heap.set(self.0.element(slot as usize), value.into());
    }

    fn add_to_checksum(self, vm: &mut Vm, bytes: &[u8]) {
        let sum = self.get(vm, Slot::Checksum) as u32;
        self.set(
            vm,
            Slot::Checksum,
            zlib_rs::adler32::adler32(sum, bytes) as i32,
        );
    }

    fn add_input(self, vm: &mut Vm, bytes: &[u8]) -> Run<()> {
        if !bytes.is_empty() {
            let piece = [self.object(vm, Slot::Input).into(), vm.byte_array(bytes)?];
            let piece = vm.object_array(OBJECT, &piece)?;
            self.set(vm, Slot::Input, piece);
        }
        Ok(())
    }

    fn input(self, vm: &mut Vm) -> Run<Vec<u8>> {
        let (mut pieces, mut next) = (Vec::new(), self.object(vm, Slot::Input));
        while let Some(piece) = next {
            let bytes = vm.non_null(vm.heap.get(piece.element(1)))?;
            pieces.push(bytes_in(vm, bytes, 0, usize::MAX)?);
            next = vm.object(vm.heap.get(piece.element(0)));
        }
        vm.charge(pieces.len())?;
        Ok(pieces.into_iter().rev().flatten().collect())
    }
}

/// The part of an array that an array, a start and a length name. Java has checked the bounds.
fn part(vm: &mut Vm, args: &[Value]) -> Run<(Ref, usize, usize)> {
    Ok((
        vm.non_null(args[0])?,
        vm.pin(args[1]) as usize,
        vm.pin(args[2]) as usize,
    ))
}

fn bytes_in(vm: &mut Vm, array: Ref, start: usize, count: usize) -> Run<Vec<u8>> {
    let values = Vec::from_iter(
        vm.heap
            .contents(array)
            .iter()
            .skip(start)
            .take(count)
            .copied(),
    );
    vm.charge(values.len() / BYTES_PER_STEP)?;
    Ok(values.into_iter().map(|it| vm.pin(it) as u8).collect())
}

fn bytes_of(vm: &mut Vm, args: &[Value]) -> Run<Vec<u8>> {
    let (array, start, count) = part(vm, args)?;
    bytes_in(vm, array, start, count)
}

fn fill(vm: &mut Vm, array: Ref, start: usize, bytes: &[u8]) {
    for (at, &byte) in bytes.iter().enumerate() {
        vm.heap
            .set(array.element(start + at), i32::from(byte as i8).into());
    }
}

/// How both natives tell Java what they did.
fn progress(read: usize, written: usize, is_finished: bool) -> u64 {
    read as u64 | (written as u64) << 31 | u64::from(is_finished) << 62
}

/// Keeps its input until a flush, and then compresses that on its own.
fn deflate(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    vm.consult_surroundings();
    let (stream, flush, settings) = (
        Stream::at(vm, args[1]),
        vm.pin_int(args[8]),
        vm.pin_int(args[9]),
    );
    if settings & 1 != 0 {
        stream.set(vm, Slot::Level, settings >> 3);
    }
    let mut read = 0;
    if stream.get(vm, Slot::HasEnded) == 0 {
        let input = bytes_of(vm, &args[2..])?;
        read = input.len();
        stream.add_input(vm, &input)?;
        stream.add_to_checksum(vm, &input);
        if flush == FINISH || (flush != 0 && stream.object(vm, Slot::Input).is_some()) {
            compress(vm, stream, flush == FINISH)?;
        }
    }
    let Some(output) = stream.object(vm, Slot::Output) else {
        return Ok(Value::concrete(progress(read, 0, false)));
    };
    let ((target, start, room), given) =
        (part(vm, &args[5..])?, stream.get(vm, Slot::Given) as usize);
    let bytes = bytes_in(vm, output, given, room)?;
    fill(vm, target, start, &bytes);
    stream.set(vm, Slot::Given, (given + bytes.len()) as i32);
    let is_drained = given + bytes.len() == vm.heap.contents(output).len();
    let is_finished = is_drained && stream.get(vm, Slot::HasEnded) != 0;
    Ok(Value::concrete(progress(read, bytes.len(), is_finished)))
}

fn compress(vm: &mut Vm, stream: Stream, is_last: bool) -> Run<()> {
    let (has_header, given) = (
        stream.get(vm, Slot::HasHeader) != 0,
        stream.get(vm, Slot::Given),
    );
    let mut output = match stream.object(vm, Slot::Output) {
        Some(earlier) => bytes_in(vm, earlier, given as usize, usize::MAX)?,
        None if has_header => HEADER.to_vec(),
        None => Vec::new(),
    };
    output.extend(EMPTY_BLOCK.repeat(vm.settings.world as usize % 4));
    let input = stream.input(vm)?;
    vm.charge(START_STEPS + input.len())?;
    let mut zlib = Deflate::new(stream.get(vm, Slot::Level), false, WINDOW_BITS);
    let mut block = vec![0; zlib_rs::compress_bound(input.len()) + 2 * EMPTY_BLOCK.len()];
    let flush = if is_last {
        DeflateFlush::Finish
    } else {
        DeflateFlush::SyncFlush
    };
    (zlib.compress(&input, &mut block, flush))
        .map_err(|it| Reason::Unsupported.stop(it.as_str()))?;
    output.extend(&block[..zlib.total_out() as usize]);
    if is_last && has_header {
        output.extend(stream.get(vm, Slot::Checksum).to_be_bytes());
    }
    let output = vm.byte_array(&output)?;
    stream.set(vm, Slot::Output, output);
    stream.set(vm, Slot::Given, 0);
    stream.set(vm, Slot::Input, Value::NULL);
    stream.set(vm, Slot::HasEnded, is_last);
    Ok(())
}

/// Inflates from the start of the stream each time, and hands out what is new.
fn inflate(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    const NEEDS_DICTIONARY: u64 = 1 << 63;
    let stream = Stream::at(vm, args[1]);
    let (taken, offered) = (stream.input(vm)?, bytes_of(vm, &args[2..])?);
    let ((target, start, room), given) =
        (part(vm, &args[5..])?, stream.get(vm, Slot::Given) as usize);
    vm.charge(START_STEPS + (given + room) / crate::machine::arrays::SLOTS_PER_STEP)?;
    let mut zlib = Inflate::new(stream.get(vm, Slot::HasHeader) != 0, WINDOW_BITS);
    let (input, mut output) = ([&taken[..], &offered].concat(), vec![0; given + room]);
    let status = zlib.decompress(&input, &mut output, InflateFlush::SyncFlush);
    let read = (zlib.total_in() as usize).saturating_sub(taken.len());
    let written = output
        .get(given..zlib.total_out() as usize)
        .unwrap_or_default();
    stream.add_input(vm, &offered[..read])?;
    stream.add_to_checksum(vm, written);
    stream.set(vm, Slot::Given, (given + written.len()) as i32);
    fill(vm, target, start, written);
    let done = progress(read, written.len(), status == Ok(Status::StreamEnd));
    match status {
        Ok(_) => Ok(Value::concrete(done)),
        Err(InflateError::NeedDict { dict_id }) => {
            stream.set(vm, Slot::Checksum, dict_id as i32);
            Ok(Value::concrete(done | NEEDS_DICTIONARY))
        }
        Err(_) => {
            let inflater = vm.non_null(args[0])?;
            vm.set_field(inflater, "inputConsumed", read as i32)?;
            vm.set_field(inflater, "outputConsumed", written.len() as i32)?;
            Err(vm.raise_with(
                "java/util/zip/DataFormatException",
                zlib.error_message().unwrap_or(""),
            ))
        }
    }
}

/// Feeds one byte, or a part of an array, to a checksum.
fn checksum(vm: &mut Vm, args: &[Value], add: fn(u32, &[u8]) -> u32) -> Run<Value> {
    let bytes = match args[1..] {
        [byte] => vec![vm.pin(byte) as u8],
        _ => bytes_of(vm, &args[1..])?,
    };
    Ok((add(vm.pin(args[0]) as u32, &bytes) as i32).into())
}
