//! Makes the files that a test sets up plain.

use engine::catalog::Role;
use engine::catalog::files::{FileForm, FileKind, form_of};
use engine::harness::case::{Arg, Case, Step};

use super::Shrinker;

impl Shrinker<'_, '_> {
    pub(super) fn simplify_files(&mut self) {
        let catalog = self.catalog;
        self.pass_files_directly();
        for step in Vec::from_iter(self.case().file_steps(catalog))
            .into_iter()
            .rev()
        {
            // Each change may drop earlier steps.
            let file =
                (step < self.case().len()).then(|| self.case().invokable(catalog, step).file());
            let Some((file, name)) = file
                .flatten()
                .and_then(|it| Some((it, self.case().file_name(catalog, step)?)))
            else {
                continue;
            };
            let is_simplified =
                file.kind == FileKind::Folder && self.use_root(step, file.form, &name);
            if !is_simplified && file.creates() && file.kind != FileKind::Text {
                self.use_text(step, file.form);
            }
        }
    }

    /// A file needs no detour through the text of its path, as in `new File(text)`.
    fn pass_files_directly(&mut self) {
        let catalog = self.catalog;
        let direct = |case: &Case, user: usize| {
            let text = case.steps[user].args.first()?.result()?;
            let file = case.invokable(catalog, text).file()?;
            let made = &catalog.ty(case.result_type(catalog, user)?).ty;
            let is_detour = file.form == Some(FileForm::Text)
                && case.invokable(catalog, user).role == Role::Support;
            Some((
                text,
                user,
                catalog
                    .files
                    .step(file.kind, Some(form_of(made)?))
                    .filter(|_| is_detour)?,
            ))
        };
        let found = (0..self.case().len()).filter_map(|it| direct(self.case(), it));
        for (text, user, call) in Vec::from_iter(found) {
            let is_changed = self.attempt(|case| {
                if case.args().filter(|it| it.result() == Some(text)).count() == 1 {
                    case.steps[text].call = call;
                    case.redirect(catalog, user, text);
                    case.remove_with_users(user);
                }
            });
            // The steps have moved.
            if is_changed {
                return;
            }
        }
    }

    /// Moves what is in a folder up into the test's own.
    fn use_root(&mut self, step: usize, form: Option<FileForm>, name: &str) -> bool {
        let (catalog, start) = (self.catalog, format!("{name}/"));
        let below = |case: &Case, at| {
            Some(
                case.file_name(catalog, at)?
                    .strip_prefix(&start)?
                    .to_string(),
            )
        };
        let moved = self
            .case()
            .file_steps(catalog)
            .filter_map(|at| Some((at, below(self.case(), at)?)));
        let moved = Vec::from_iter(moved);
        let root = catalog
            .files
            .step(FileKind::Root, form)
            .filter(|_| !moved.is_empty());
        root.is_some_and(|call| {
            self.attempt(|case| {
                for (at, name) in moved {
                    case.steps[at].args[0] = Arg::Text(name.encode_utf16().collect());
                }
                let args = Default::default();
                case.steps[step] = Step { call, args };
            })
        })
    }

    /// A text is easier to read than bytes, and a file that is only found is plainer than a folder.
    fn use_text(&mut self, step: usize, form: Option<FileForm>) {
        let case = self.case();
        let bytes = match case.steps[step].args.get(1).and_then(Arg::result) {
            Some(array) => &case.steps[array].args[..],
            None if form.is_none() => &[],
            None => return,
        };
        let printable = |it: &Arg| match *it {
            Arg::Number(_, byte @ (10 | 32..127)) => byte as u16,
            _ => b'a'.into(),
        };
        let text = bytes.iter().map(printable).collect();
        if let Some(call) = self.catalog.files.step(FileKind::Text, form) {
            self.attempt(|case| {
                let args = [case.steps[step].args[0].clone(), Arg::Text(text)]
                    .into_iter()
                    .collect();
                case.steps[step] = Step { call, args };
            });
        }
    }
}
