//! What only reflection asks of a class file.

use ristretto_classfile::attributes::Attribute;

use super::Class;
use super::pool::Pool;

impl Class {
    fn attribute<T>(&self, pick: impl Fn(Pool, &Attribute) -> Option<T>) -> Option<T> {
        let file = self.attributes.file.as_ref()?;
        (file.attributes.iter()).find_map(|attribute| pick(Pool(file), attribute))
    }

    /// The name and descriptor of the method around a local or anonymous class.
    pub fn enclosing_method(&self) -> Option<(String, String)> {
        self.attribute(|pool, attribute| match attribute {
            Attribute::EnclosingMethod { method_index, .. } => {
                pool.name_and_type(*method_index).ok()
            }
            _ => None,
        })
    }
}
