//! The resources that the code under test may not read, since they can hold something private.

use std::collections::BTreeMap;

/// Each name with the reason, which follows "which". A folder's name stands for all that is in it.
#[derive(Default)]
pub struct Withheld(BTreeMap<String, &'static str>);

impl Withheld {
    /// Names are kept in lower case, since a file system may ignore case.
    pub fn insert(&mut self, name: &str, reason: &'static str) {
        self.0.entry(name.to_lowercase()).or_insert(reason);
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// Takes any spelling that leads to the resource, such as `./a//b`.
    pub fn reason(&self, name: &str) -> Option<&'static str> {
        let (name, mut parts) = (name.to_lowercase(), Vec::new());
        name.split('/').find_map(|part| {
            match part {
                "" | "." => {}
                ".." => _ = parts.pop(),
                _ => parts.push(part),
            }
            self.0.get(&parts.join("/")).copied()
        })
    }
}
