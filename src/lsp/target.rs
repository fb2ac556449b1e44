//! The server's commands, and the part of a file that each is about.

use lsp_types::{Command, Uri};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::documents::{Documents, File};
use super::source::{Member, Source};
use super::wire::{Answer, Refusal};

#[derive(Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumIter, strum::EnumString)]
pub enum Action {
    #[strum(serialize = "suitesmith.generate")]
    Generate,
    #[strum(serialize = "suitesmith.showPaths")]
    ShowPaths,
    #[strum(serialize = "suitesmith.coverLine")]
    CoverLine,
    #[strum(serialize = "suitesmith.showReport")]
    ShowReport,
    #[strum(serialize = "suitesmith.showTest")]
    ShowTest,
}

/// The one argument of every command.
#[derive(Clone, Serialize, Deserialize)]
pub struct Target {
    pub uri: Uri,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub method: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test: Option<String>,
}

/// A target that was found in its buffer, and that later edits do not move.
#[derive(Clone)]
pub struct Part {
    pub file: File,
    pub class: String,
    /// `None` for the whole class.
    pub member: Option<Member>,
    /// From the member's first line.
    pub line: Option<u32>,
}

impl Action {
    pub fn on(self, target: &Target, title: impl Into<String>) -> Command {
        Command::new(
            title.into(),
            None,
            self.to_string(),
            Some(vec![json!(target)]),
        )
    }
}

impl Target {
    pub fn of_class(file: &File, class: &str) -> Self {
        Self {
            uri: file.uri.clone(),
            class: Some(class.into()),
            method: None,
            line: None,
            test: None,
        }
    }

    pub fn of_member(file: &File, member: &Member) -> Self {
        Self {
            method: member.method.as_ref().map(|it| it.signature.clone()),
            ..Self::of_class(file, &member.identity.class)
        }
    }

    pub fn find(&self, documents: &Documents) -> Answer<Part> {
        let file = File::named(self.uri.clone())?;
        let source = documents.current(&file);
        let lacks = |what: String| {
            let unreadable = documents.saved(&file).err();
            unreadable.unwrap_or_else(|| Refusal::invalid(format!("{} has no {what}", file.name())))
        };
        let member = match (&self.method, self.line) {
            (Some(name), _) => Some(
                self.method_in(&source, name)
                    .ok_or_else(|| lacks(format!("method {name}")))?,
            ),
            (None, line) => line.and_then(|it| Some(source.method_at(it)?.0)),
        };
        let class = member
            .map(|it| &it.identity.class)
            .or_else(|| self.class_in(&source, &file));
        let wanted = || ["class", self.class.as_deref().unwrap_or_default()].join(" ");
        let line_in = |member: &Member| {
            let line = self.line.filter(|it| member.lines.contains(it))?;
            Some(line - member.lines.start())
        };
        Ok(Part {
            class: class
                .ok_or_else(|| lacks(wanted().trim_end().into()))?
                .clone(),
            line: member.and_then(line_in),
            member: member.cloned(),
            file,
        })
    }

    fn method_in<'a>(&self, source: &'a Source, name: &str) -> Option<&'a Member> {
        let is_in_class = |it: &Member| {
            self.class
                .as_ref()
                .is_none_or(|class| *class == it.identity.class)
        };
        let mut methods = source.methods().filter(|it| is_in_class(it.0));
        Some(
            methods
                .find(|(_, it)| it.signature == name || it.name == name)?
                .0,
        )
    }

    fn class_in<'a>(&self, source: &'a Source, file: &File) -> Option<&'a String> {
        let named = |name: &str| source.classes.iter().find(|it| it.path == name);
        let class = match &self.class {
            Some(name) => named(name),
            None => (self.line.and_then(|it| source.class_at(it)))
                .or_else(|| named(file.name().trim_end_matches(".java")))
                .or(source.classes.first()),
        };
        class.map(|it| &it.path)
    }
}

impl Part {
    /// Such as `Account` or `Account.withdraw(int)`.
    pub fn name(&self) -> String {
        match self.member.as_ref().and_then(|it| it.method.as_ref()) {
            Some(method) => format!("{}.{}", self.class, method.signature),
            None => self.class.clone(),
        }
    }

    /// Its methods in the saved text. With `is_exact`, a method has to be there as it is in the buffer.
    pub fn methods_in<'a>(&self, saved: &'a Source, is_exact: bool) -> Answer<Vec<&'a Member>> {
        let unsaved = || {
            Refusal::failed(format!(
                "{} has unsaved changes; save {} first",
                self.name(),
                self.file.name()
            ))
        };
        saved
            .classes
            .iter()
            .find(|it| it.path == self.class)
            .ok_or_else(unsaved)?;
        let mut methods = saved
            .members_of(&self.class)
            .filter(|it| it.method.is_some());
        let Some(member) = &self.member else {
            return Ok(methods.collect());
        };
        let signature = |it: &Member| {
            Some((
                it.identity.class.clone(),
                it.method.as_ref()?.signature.clone(),
            ))
        };
        let found = methods.find(|it| match is_exact {
            true => it.identity == member.identity,
            false => signature(it) == signature(member),
        });
        Ok(vec![found.ok_or_else(unsaved)?])
    }
}
