//! Lenses and code actions. They come from the text alone, so they need no build.

use lsp_types::{CodeAction, CodeActionKind, CodeLens, Command, Range};

use super::documents::File;
use super::results::FileResults;
use super::source::Source;
use super::target::{Action, Target};
use crate::report::plural;

/// Editors list such actions when asked, and light no bulb on every line for them.
pub const KIND: &str = "source.suitesmith";

pub fn lenses(file: &File, source: &Source, results: Option<&FileResults>) -> Vec<CodeLens> {
    let mut lenses = Vec::new();
    let mut add = |range: Range, command| lenses.push(CodeLens::new(range, Some(command), None));
    for class in source
        .classes
        .iter()
        .filter(|it| has_methods(source, &it.path))
    {
        let (target, known) = (
            Target::of_class(file, &class.path),
            results.and_then(|it| it.class(&class.path)),
        );
        let is_edited = results.is_some_and(|it| it.is_edited(source, &class.path));
        let title = match known.and_then(|it| it.suite.as_ref()) {
            Some(_) if is_edited => "Update tests (the code has changed)",
            Some(_) => "Update tests",
            None => "Generate tests",
        };
        add(class.name_range, Action::Generate.on(&target, title));
        add(
            class.name_range,
            Action::ShowPaths.on(&target, "Show paths"),
        );
        if let Some(known) = known.filter(|it| it.page.is_some() && !class.path.contains('.')) {
            let counts = known.counts.as_ref().filter(|_| !is_edited);
            let title = counts.map_or("Report".into(), |it| format!("Report: {it}"));
            add(class.name_range, Action::ShowReport.on(&target, title));
        }
    }
    for (member, method) in source.methods() {
        let target = Target::of_member(file, member);
        let has_suite = results
            .and_then(|it| it.class(&member.identity.class)?.suite.as_ref())
            .is_some();
        let title = match results
            .and_then(|it| it.member(member))
            .filter(|it| !it.lines.is_empty())
        {
            Some(known) if !known.tests.is_empty() => {
                format!("Update {}", plural(known.tests.len(), "test"))
            }
            None if has_suite => "Update tests".into(),
            _ => "Generate tests".into(),
        };
        add(method.name_range, Action::Generate.on(&target, title));
        add(
            method.name_range,
            Action::ShowPaths.on(&target, "Show paths"),
        );
    }
    lenses.sort_by_key(|it| it.range.start);
    lenses
}

fn has_methods(source: &Source, class: &str) -> bool {
    source.members_of(class).any(|it| it.method.is_some())
}

/// `only` has the kinds that the client asks for, if it names any.
pub fn actions(
    file: &File,
    source: &Source,
    line: u32,
    only: Option<Vec<CodeActionKind>>,
) -> Vec<CodeAction> {
    let is_ours = |kind: CodeActionKind| {
        format!("{KIND}.").starts_with(&format!("{kind}.")) || kind == CodeActionKind::Empty
    };
    if only.is_some_and(|it| !it.into_iter().any(is_ours)) {
        return Vec::new();
    }
    let both = |target: &Target, name: &str| {
        [
            Action::Generate.on(target, format!("Generate or update the tests of {name}")),
            Action::ShowPaths.on(target, format!("Show the paths of {name}")),
        ]
    };
    let mut commands: Vec<Command> = Vec::new();
    if let Some((member, method)) = source.method_at(line) {
        let target = Target::of_member(file, member);
        commands.extend(both(&target, &method.signature));
        let range = source.range_of_line(line);
        if method
            .statements
            .as_ref()
            .is_some_and(|it| it.contains(&line))
            && range.start != range.end
        {
            commands.push(Action::CoverLine.on(
                &Target {
                    line: Some(line),
                    ..target
                },
                "Cover this line with a test",
            ));
        }
    }
    if let Some(class) = source
        .class_at(line)
        .filter(|it| has_methods(source, &it.path))
    {
        commands.extend(both(&Target::of_class(file, &class.path), &class.path));
    }
    let action = |command: Command| CodeAction {
        title: command.title.clone(),
        kind: Some(KIND.into()),
        command: Some(command),
        ..CodeAction::default()
    };
    commands.into_iter().map(action).collect()
}
