//! The files that a test makes in its temporary folder, and passes as a `Path`, a `File` or a text.

use program::{STRING, Type};
pub use sjvm::{FileForm, FileKind};

use super::{Catalog, InvokableId, Parameter};

pub const PATH: &str = "java/nio/file/Path";

pub(super) const KINDS: [FileKind; 5] = [
    FileKind::Root,
    FileKind::Missing,
    FileKind::Folder,
    FileKind::Text,
    FileKind::Bytes,
];
/// The name of a parameter that takes a path has one of these.
const PATH_WORDS: [&str; 9] = [
    "path", "file", "dir", "folder", "location", "root", "home", "project", "dest",
];

/// `None` for a type that stands for no file.
pub fn form_of(ty: &Type) -> Option<FileForm> {
    match ty.class_name()? {
        PATH => Some(FileForm::Path),
        "java/io/File" => Some(FileForm::File),
        _ => None,
    }
}

/// A step that takes a name and a content, as far as its kind has them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FileStep {
    pub kind: FileKind,
    /// `None` if it only sets the file up, for the code to find.
    pub form: Option<FileForm>,
}

impl FileStep {
    pub fn creates(self) -> bool {
        !matches!(self.kind, FileKind::Root | FileKind::Missing)
    }
}

/// The steps that tests of a class have for files.
#[derive(Default)]
pub struct Files {
    pub(super) steps: Vec<(FileStep, InvokableId)>,
    /// Whether the code is seen to open a file.
    pub are_opened: bool,
    pub(super) is_any_text_a_path: bool,
}

impl Files {
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    pub fn step(&self, kind: FileKind, form: Option<FileForm>) -> Option<InvokableId> {
        let found = self.steps.iter().find(|it| it.0 == FileStep { kind, form });
        found.map(|it| it.1)
    }

    /// The steps that give the text of a path.
    pub fn texts(&self) -> Vec<InvokableId> {
        Vec::from_iter(
            KINDS
                .iter()
                .filter_map(|&it| self.step(it, Some(FileForm::Text))),
        )
    }
}

impl Catalog {
    /// In how many cases of a hundred a parameter should get the text of a path.
    pub fn path_chance(&self, parameter: &Parameter) -> u8 {
        if self.files.is_empty() || !self.ty(parameter.ty).ty.is_class(STRING) {
            return 0;
        }
        let name = parameter.name.as_deref().unwrap_or_default().to_lowercase();
        match PATH_WORDS.iter().any(|it| name.contains(it)) {
            true => 50,
            false => 12 * u8::from(self.files.is_any_text_a_path),
        }
    }
}
