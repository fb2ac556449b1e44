//! Ways to damage a file. Most keep a class file readable, so that the damage gets far.

use fastrand::Rng;
use ristretto_classfile::attributes::{Attribute, Instruction};
use ristretto_classfile::{
    ClassAccessFlags, ClassFile, Constant, FieldAccessFlags, MethodAccessFlags,
};

pub fn bytes(bytes: &mut Vec<u8>, rng: &mut Rng) {
    for _ in 0..rng.usize(1..4) {
        let at = rng.usize(..bytes.len());
        match rng.u8(..12) {
            0 => bytes.truncate(at + 1),
            1 => bytes.insert(at, rng.u8(..)),
            2 => (bytes[at..].iter_mut().take(4)).for_each(|it| *it = 0xFF),
            3..6 => bytes[at] = rng.u8(..),
            6..9 => bytes[at] ^= 1 << rng.u8(..8),
            _ => bytes[at] = bytes[at].wrapping_add_signed(rng.i8(-2..3)),
        }
    }
}

pub fn class(class: &mut Vec<u8>, rng: &mut Rng) {
    let (mut file, mut written) = (ClassFile::from_bytes(class).unwrap(), Vec::new());
    let is_changed = match rng.u8(..10) {
        0..3 => instruction(&mut file, rng),
        3..6 => constant(&mut file, rng),
        6 => flag(&mut file, rng),
        _ => None,
    };
    match is_changed.and_then(|()| file.to_bytes(&mut written).ok()) {
        Some(()) => *class = written,
        None => bytes(class, rng),
    }
}

fn pick<T>(items: impl IntoIterator<Item = T>, rng: &mut Rng) -> Option<T> {
    rng.choice(items.into_iter().collect::<Vec<_>>())
}

fn instructions<'a>(file: &'a mut ClassFile) -> impl Iterator<Item = &'a mut Instruction> {
    let attributes = file.methods.iter_mut().flat_map(|it| &mut it.attributes);
    attributes.flat_map(|attribute| match attribute {
        Attribute::Code { code, .. } => code.as_mut_slice(),
        _ => &mut [],
    })
}

/// Puts another instruction of the class in the place of one, often one of the same family.
fn instruction(file: &mut ClassFile, rng: &mut Rng) -> Option<()> {
    let other = pick(instructions(file), rng)?.clone();
    let reach = if rng.bool() { 3 } else { u8::MAX };
    let near =
        instructions(file).filter(|it| **it != other && it.code().abs_diff(other.code()) <= reach);
    let replaced = pick(near, rng)?;
    *replaced = other;
    Some(())
}

/// Puts another constant of the same kind in the place of one, or changes a piece of a text.
fn constant(file: &mut ClassFile<'static>, rng: &mut Rng) -> Option<()> {
    let pool = &mut file.constant_pool;
    let at = rng.u16(1..=pool.len() as u16);
    let old = pool.get(at)?;
    let mut new = pick(
        pool.iter().filter(|it| it.tag() == old.tag() && *it != old),
        rng,
    )?
    .clone();
    if let (Constant::Utf8(text), true) = (old, rng.bool()) {
        let pieces = [
            "",
            "I",
            "J",
            "[",
            "[[",
            "TT;",
            "T",
            "ä",
            "/",
            "$",
            "<",
            "*",
            "Ljava/lang/String;",
        ];
        let mut text = text.to_rust_string();
        let start = rng.usize(..=text.len());
        let end = text[start..].find(';').filter(|_| rng.bool()).unwrap_or(0);
        text.replace_range(
            start..text.len().min(start + end + rng.usize(..2)),
            rng.choice(pieces)?,
        );
        new = Constant::utf8(text);
    }
    pool.set(at, new).ok()
}

fn flag(file: &mut ClassFile, rng: &mut Rng) -> Option<()> {
    let bit = 1 << rng.u8(..15);
    match rng.u8(..4) {
        0 => file.access_flags ^= ClassAccessFlags::from_bits(bit)?,
        1 => pick(&mut file.fields, rng)?.access_flags ^= FieldAccessFlags::from_bits(bit)?,
        _ => pick(&mut file.methods, rng)?.access_flags ^= MethodAccessFlags::from_bits(bit)?,
    }
    Some(())
}
