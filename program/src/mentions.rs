//! The classes that a class file names, read without loading any.

use ristretto_classfile::{ClassFile, Constant};

use crate::Class;
use crate::pool::Pool;

/// The internal name of each class in the constant pool. A damaged file names none.
pub fn mentioned_classes(class_file: &[u8]) -> Vec<String> {
    ClassFile::from_bytes(class_file).map_or(Vec::new(), |it| classes_in(&it))
}

impl Class {
    /// The same for a class that is loaded.
    pub fn mentions(&self) -> Vec<String> {
        self.attributes.file.as_ref().map_or(Vec::new(), classes_in)
    }
}

fn classes_in(file: &ClassFile<'static>) -> Vec<String> {
    let names = file.constant_pool.iter().filter_map(|entry| match entry {
        Constant::Class(name) => Pool(file).text(*name).ok(),
        _ => None,
    });
    names
        .filter_map(|name| match name.starts_with('[') {
            true => Some(name.split_once('L')?.1.strip_suffix(';')?.into()),
            false => Some(name),
        })
        .collect()
}
