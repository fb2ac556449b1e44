//! Changes some ranges of a file, and no other byte.

use std::ops::Range;

pub struct Edits<'a> {
    file: &'a [u8],
    changes: Vec<(Range<usize>, Vec<u8>)>,
}

impl<'a> Edits<'a> {
    pub fn to(file: &'a [u8]) -> Self {
        Self {
            file,
            changes: Vec::new(),
        }
    }

    /// The text gets the file's line ends.
    pub fn replace(&mut self, range: Range<usize>, text: impl AsRef<str>) {
        self.replace_bytes(range, with_line_ends_of(self.file, text.as_ref()));
    }

    pub fn replace_bytes(&mut self, range: Range<usize>, bytes: Vec<u8>) {
        self.changes.push((range, bytes));
    }

    pub fn insert(&mut self, at: usize, text: impl AsRef<str>) {
        self.replace(at..at, text);
    }

    /// Insertions at one place keep their order.
    pub fn applied(mut self) -> Vec<u8> {
        self.changes.sort_by_key(|it| (it.0.start, it.0.end));
        let (mut bytes, mut done) = (Vec::new(), 0);
        for (range, text) in self.changes {
            bytes.extend(&self.file[done..range.start.max(done)]);
            bytes.extend(text);
            done = done.max(range.end);
        }
        bytes.extend(&self.file[done..]);
        bytes
    }
}

pub fn with_line_ends_of(file: &[u8], text: &str) -> Vec<u8> {
    let first_line = file.split(|&it| it == b'\n').next().unwrap_or_default();
    match first_line.ends_with(b"\r") {
        true => text.replace('\n', "\r\n").into(),
        false => text.into(),
    }
}
