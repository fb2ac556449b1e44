//! What a test itself does in its folder: it makes files, names them, and looks at what is there.

use program::STRING;
use solver::{Primitive, Relation, Sort, UnaryOp};

use super::contents::Content;
use super::names::{self, FILE, PATH, is_portable_name};
use super::text::shown;
use super::tree::{self, Entry, Found};
use crate::{Run, Value, Vm};

/// What a test puts at a name. The plainest come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FileKind {
    /// The folder itself, which takes no name.
    Root,
    Missing,
    /// With the folders above it.
    Folder,
    /// These take their content too.
    Text,
    Bytes,
}

/// How a test passes a file on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FileForm {
    Path,
    File,
    Text,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileState {
    Missing,
    Folder,
    /// With its bytes, unless they are unstable.
    File(Option<Vec<u8>>),
}

impl Vm<'_> {
    /// Takes a name and a content, as far as the kind has them. `None` if a real test would fail
    /// here on some system.
    pub fn set_up_file(
        &mut self,
        kind: FileKind,
        form: Option<FileForm>,
        args: &[Value],
    ) -> Run<Option<Value>> {
        tree::root(self)?;
        self.events.read_surroundings = true;
        if !args
            .iter()
            .all(|it| it.is_concrete() && it.as_object().is_some())
        {
            return Ok(None);
        }
        let mut chars = Vec::from_iter(names::root(self).encode_utf16().map(Value::from));
        let mut length = Value::from(chars.len() as i32);
        if let Some(string) = args.first().and_then(|it| it.as_object()) {
            let (name, own) = (names::text_of(self, args[0]), self.string_length(string)?);
            let is_empty = self.check(Relation::Eq, Sort::Int, own, 0.into());
            let name = name.filter(|it| !is_empty && is_portable_name(it));
            if name.map(|it| self.put(kind, &it, args)).transpose()? != Some(true) {
                return Ok(None);
            }
            chars.push(u16::from(b'/').into());
            length = self.plus(own, (chars.len() as i32).into());
            chars.extend(self.string_chars(string)?);
            chars.extend(self.spare_chars(string));
        }
        let Some(form) = form else {
            return Ok(Some(Value::VOID));
        };
        // No constructor reads the text, so the solver can still lengthen it.
        let text = self.new_string(&chars, length)?.into();
        let made = match form {
            FileForm::Text => shown(self, text),
            FileForm::File => self.object_with(FILE, &[("path", text), ("prefixLength", 1.into())]),
            FileForm::Path => self.new_path(text, &chars[..length.bits as usize]),
        };
        made.map(Some)
    }

    fn new_path(&mut self, text: Value, chars: &[Value]) -> Run<Value> {
        let narrow = |&char| self.unary(UnaryOp::Convert(Primitive::Byte), Sort::Int, char);
        let bytes = Vec::from_iter(chars.iter().map(narrow));
        let bytes = self.filled_array(self.known.byte_array, &bytes)?;
        let default = "getDefault()Ljava/nio/file/FileSystem;";
        let system = self.invoke("java/nio/file/FileSystems", default, &[])?;
        self.object_with(
            PATH,
            &[("fs", system), ("path", bytes), ("stringValue", text)],
        )
    }

    /// Returns whether that works.
    fn put(&mut self, kind: FileKind, name: &str, args: &[Value]) -> Run<bool> {
        let bytes = match kind {
            FileKind::Root | FileKind::Missing => return Ok(true),
            FileKind::Folder => return self.put_folders(name),
            FileKind::Bytes => args[1],
            FileKind::Text => {
                // It stands for half a pair of surrogates, which some ways to write refuse.
                if names::text_of(self, args[1])
                    .is_none_or(|it| it.contains(char::REPLACEMENT_CHARACTER))
                {
                    return Ok(false);
                }
                let charset = self.get_static("java/nio/charset/StandardCharsets", "UTF_8")?;
                self.invoke(
                    STRING,
                    "getBytes(Ljava/nio/charset/Charset;)[B",
                    &[args[1], charset],
                )?
            }
        };
        let Found::Room(folder, name) = tree::look_up(self, name)? else {
            return Ok(false);
        };
        let array = self.non_null(bytes)?;
        let (bytes, length) = (self.heap.contents(array).to_vec(), self.heap.length(array));
        let content = Content::of(self, &bytes, length)?;
        folder.create(self, &name, content).map(|_| true)
    }

    fn put_folders(&mut self, name: &str) -> Run<bool> {
        for end in name.match_indices('/').map(|it| it.0).chain([name.len()]) {
            match tree::look_up(self, &name[..end])? {
                Found::Room(folder, name) => _ = folder.create(self, &name, Value::NULL)?,
                Found::Entry(it) if it.is_folder(self) => {}
                _ => return Ok(false),
            }
        }
        Ok(true)
    }

    /// The next test gets a new one, also where it starts from the state that this one has left.
    pub fn discard_folder(&mut self) {
        self.folder = None;
    }

    /// Whether a string holds the folder's path, which no literal can equal in a real run.
    pub fn mentions_folder(&mut self, text: Value) -> bool {
        let text = self.folder.and_then(|_| names::text_of(self, text));
        text.is_some_and(|it| it.contains(names::root(self)))
    }

    fn entries(&self) -> Vec<Entry> {
        self.folder
            .map_or_else(Vec::new, |it| Entry(it).family(self))
    }

    /// All that is in the folder, by its path from there.
    pub fn files(&mut self) -> Vec<(String, FileState)> {
        let entries = self.entries().into_iter().skip(1);
        entries
            .map(|it| (it.relative_name(self), self.state_of(it)))
            .collect()
    }

    /// `None` where systems would disagree.
    pub fn file(&mut self, name: &str) -> Option<FileState> {
        let found = tree::look_up(self, name).ok()?;
        Some(
            found
                .entry()
                .map_or(FileState::Missing, |it| self.state_of(it)),
        )
    }

    fn state_of(&self, entry: Entry) -> FileState {
        let content = entry.content(self).map(Content);
        content.map_or(FileState::Folder, |it| {
            FileState::File(it.settled_bytes(self))
        })
    }

    pub fn has_open_file(&self) -> bool {
        self.entries().iter().any(|it| it.is_open(self))
    }
}
