//! Adds the steps for files, where the code takes a file or makes one of a text.

use program::{STRING, Type};
use solver::Primitive;

use super::builder::{Builder, Draft};
use super::files::{FileForm, FileKind, FileStep, KINDS, form_of};
use super::{Action, Role};

/// Where the code is not seen to open a file, only the objects this near to it get one.
const MAX_BLIND_DISTANCE: usize = 1;
/// Any text may be a path if the code makes a file of one within so many calls.
const MAX_NAMING_DEPTH: usize = 1;

impl Builder<'_> {
    /// Where the code makes a file of a text, a test may pass the text of a path.
    pub fn add_path_texts(&mut self) {
        if let Some(depth) = self.demand.names_files.filter(|_| self.demand.opens_files) {
            self.files.is_any_text_a_path = depth <= MAX_NAMING_DEPTH;
            self.add_file_steps(FileForm::Text, Type::class(STRING));
        }
    }

    pub fn add_files(&mut self, wanted: &Type, distance: usize) {
        let is_near = self.demand.opens_files || distance <= MAX_BLIND_DISTANCE;
        if let Some(form) = form_of(wanted).filter(|_| is_near) {
            self.add_file_steps(form, wanted.clone());
        }
    }

    fn add_file_steps(&mut self, form: FileForm, result: Type) {
        self.files.are_opened = self.demand.opens_files;
        let steps = KINDS
            .iter()
            .flat_map(|&kind| [Some(form), None].map(|form| FileStep { kind, form }));
        for step in steps.filter(|it| it.form.is_some() || it.creates()) {
            if !self.has_folder || self.files.step(step.kind, step.form).is_some() {
                continue;
            }
            let content = match step.kind {
                FileKind::Text => Some(Type::class(STRING)),
                FileKind::Bytes => Some(Type::Array(Type::Primitive(Primitive::Byte).into())),
                _ => None,
            };
            let name =
                (step.kind != FileKind::Root).then(|| (Type::class(STRING), Some("name".into())));
            let draft = Draft {
                parameters: Vec::from_iter(
                    name.into_iter()
                        .chain(content.map(|it| (it, Some("content".into())))),
                ),
                result: step.form.map(|_| result.clone()),
                ..Draft::constant(Action::File(step), Type::object())
            };
            let id = self.add(draft, Role::Support, 1);
            self.files.steps.extend(id.map(|it| (step, it)));
        }
    }
}
