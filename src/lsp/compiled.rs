//! What the members of a source have become in its classes.

use std::path::Path;

use engine::goals::callees;
use itertools::Itertools;
use program::{ClassId, MethodId, Program, closure};

use super::source::{Member, Source};
use crate::explain::chosen_methods;

/// Overloads are told apart by their lines. Without those, it may be any of them.
pub fn methods_for(program: &Program, source: &Source, member: &Member) -> Vec<MethodId> {
    let class = program
        .load(&source.compiled_name(&member.identity.class))
        .ok();
    let names = Vec::from_iter(member.method.iter().map(|it| it.name.clone()));
    let mut named = chosen_methods(program, class.as_slice(), &names);
    named.retain(|&it| Some(program.method(it).class) == class);
    let is_on_its_lines = |&it: &MethodId| {
        let code = program.code(it).ok().flatten();
        let mut lines = code.into_iter().flat_map(|it| &it.lines);
        lines.any(|&it| it > 0 && member.lines.contains(&(u32::from(it) - 1)))
    };
    if named.iter().any(is_on_its_lines) {
        named.retain(is_on_its_lines);
    }
    named
}

/// The names of the methods by which a test gets into these: their own, or else their callers'.
pub fn ways_into(program: &Program, class: ClassId, methods: Vec<MethodId>) -> Vec<String> {
    let nest = program.nest(class);
    let calls = program
        .methods_in(&nest)
        .flat_map(|caller| callees(program, caller.id).map(|it| (it, caller.id)));
    let callers = calls.into_group_map();
    let is_hidden = |it: MethodId| {
        let flags = program.method(it).flags;
        flags.is_private() || flags.is_synthetic()
    };
    let is_in_private_class = |it: MethodId| program.declaring_class(it).flags.is_private();
    let above = |it| {
        let needs_caller = is_hidden(it) || is_in_private_class(it);
        callers
            .get(&it)
            .filter(|_| needs_caller)
            .into_iter()
            .flatten()
            .copied()
    };
    let ways = closure(methods, above)
        .into_iter()
        .filter(|&it| !is_hidden(it))
        .map(|it| program.method(it));
    let names = ways
        .filter(|it| it.name != "<clinit>")
        .map(|it| match it.is_constructor() {
            true => program.class(it.class).simple_name().into(),
            false => it.name.clone(),
        });
    names.sorted().dedup().collect()
}

pub fn is_older_than(program: &Program, class: ClassId, source: &Path) -> bool {
    let (name, changed) = (&program.class(class).name, |it: &Path| {
        it.metadata().ok()?.modified().ok()
    });
    let compiled = program
        .entry_with(name)
        .and_then(|entry| match entry.is_dir() {
            true => changed(&entry.join(format!("{name}.class"))),
            false => changed(&entry),
        });
    compiled.is_some() && compiled < changed(source)
}
