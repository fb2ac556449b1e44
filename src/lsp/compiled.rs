//! What the members of a source have become in its classes.

use std::path::Path;

use engine::catalog::access::Access;
use engine::goals::callees;
use itertools::Itertools;
use program::{ClassId, Method, MethodId, Program, closure};

use super::source::{Member, Source};
use crate::explain::{chosen_methods, imports};

/// The overloads that have a member's name.
fn namesakes(program: &Program, source: &Source, member: &Member) -> Vec<MethodId> {
    let class = program
        .load(&source.compiled_name(&member.identity.class))
        .ok();
    let names = Vec::from_iter(member.method.iter().map(|it| it.name.clone()));
    let mut named = chosen_methods(program, class.as_slice(), &names);
    named.retain(|&it| Some(program.method(it).class) == class);
    named
}

/// For each instruction with a line, whether that is one of the member's.
fn on_lines(program: &Program, method: MethodId, member: &Member) -> impl Iterator<Item = bool> {
    let lines = program
        .code(method)
        .ok()
        .flatten()
        .into_iter()
        .flat_map(|it| &it.lines);
    lines
        .filter(|&&it| it > 0)
        .map(|&it| member.lines.contains(&(u32::from(it) - 1)))
}

/// Overloads are told apart by their lines, and else by the names of their parameters' types.
pub fn method_for(program: &Program, source: &Source, member: &Member) -> Option<MethodId> {
    let written = &member.method.as_ref()?.parameters;
    let simple = |it: &str| {
        it.split('<')
            .next()
            .and_then(|it| it.rsplit(['.', '$']).next())
            .map(String::from)
    };
    let likeness = |&method: &MethodId| {
        let types = program.method(method).erased().parameters;
        let names = types
            .iter()
            .map(|it| simple(&imports(program, method).ty(it)));
        // A constructor may have parameters of the compiler's before its own.
        let same = names
            .rev()
            .zip(written.iter().rev())
            .filter(|(a, b)| *a == simple(&b.replace("...", "[]")));
        (
            on_lines(program, method, member).any(|it| it),
            types.len() == written.len(),
            same.count(),
        )
    };
    namesakes(program, source, member)
        .into_iter()
        .max_by_key(likeness)
}

/// Whether each method of a class is compiled, on the lines where it stands.
pub fn fits(program: &Program, source: &Source, class: &str) -> bool {
    let mut members = source.members_of(class).filter(|it| it.method.is_some());
    members.all(|member| {
        method_for(program, source, member).is_some_and(|method| {
            // A constructor also has the lines of the fields' initialisers.
            let count = if program.method(method).is_constructor() {
                1
            } else {
                usize::MAX
            };
            on_lines(program, method, member).take(count).all(|it| it)
        })
    })
}

/// The names of the methods by which a test gets into these: their own, or else their callers'.
pub fn ways_into(program: &Program, class: ClassId, methods: Vec<MethodId>) -> Vec<String> {
    let (nest, access) = (program.nest(class), Access::from_package_of(program, class));
    let calls = program
        .methods_in(&nest)
        .flat_map(|caller| callees(program, caller.id).map(|it| (it, caller.id)));
    let callers = calls.into_group_map();
    let has_name = |it: &Method| access.class(it.class);
    let is_hidden = |it: &Method| {
        it.flags.is_private() || it.flags.is_synthetic() || (it.is_constructor() && !has_name(it))
    };
    let above = |id: MethodId| {
        let method = program.method(id);
        let direct = callers
            .get(&id)
            .filter(|_| is_hidden(method) || !has_name(method));
        // Whoever makes an object of such a class hands it on, or calls it by a supertype.
        let makers = program
            .methods_of(method.class)
            .filter(move |it| it.is_constructor() && !has_name(it));
        direct
            .into_iter()
            .flatten()
            .copied()
            .chain(makers.map(|it| it.id))
    };
    let ways = closure(methods, above)
        .into_iter()
        .map(|it| program.method(it));
    let names = ways
        .filter(|it| !is_hidden(it) && it.name != "<clinit>")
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
