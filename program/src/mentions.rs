//! The classes that a class file names, read without loading any.

use ristretto_classfile::{ClassFile, Constant};

use crate::pool::Pool;

/// The internal name of each class in the constant pool. A damaged file names none.
pub fn mentioned_classes(class_file: &[u8]) -> Vec<String> {
    let Ok(file) = ClassFile::from_bytes(class_file) else {
        return Vec::new();
    };
    let names = file.constant_pool.iter().filter_map(|entry| match entry {
        Constant::Class(name) => Pool(&file).text(*name).ok(),
        _ => None,
    });
    names
        .filter_map(|name| match name.starts_with('[') {
            true => Some(name.split_once('L')?.1.strip_suffix(';')?.into()),
            false => Some(name),
        })
        .collect()
}
