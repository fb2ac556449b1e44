//! Factories that the user wrote, for objects that no search would build.

use itertools::Itertools;
use program::{Method, MethodId, Program};

use super::Role;
use super::builder::{Builder, is_value};
use super::members::plain;

/// The static methods that texts such as `a.b.Fixtures#account` name, with all their overloads.
pub fn find(program: &Program, texts: &[String]) -> Result<Vec<MethodId>, String> {
    let find = |text: &String| {
        overloads(program, text).map_err(|cause| format!("--setup {text}: {cause}"))
    };
    texts.iter().map(find).flatten_ok().collect()
}

fn overloads(program: &Program, text: &str) -> Result<Vec<MethodId>, String> {
    let (class_name, name) = text
        .split_once('#')
        .ok_or("expected a class and a method, such as a.b.Fixtures#account")?;
    let class = (program.load(&program.internal_name(class_name))).map_err(|it| it.to_string())?;
    let is_factory = |it: &&Method| {
        it.flags.is_static()
            && !it.flags.is_private()
            && !it.flags.is_synthetic()
            && it.erased().result.is_some_and(|ty| !is_value(&ty))
    };
    let factories = || program.methods_of(class).filter(is_factory);
    let found: Vec<MethodId> = factories()
        .filter(|it| it.name == name)
        .map(|it| it.id)
        .collect();
    if found.is_empty() {
        let names = factories().map(|it| &it.name).unique().join(", ");
        let others = match names.is_empty() {
            true => String::new(),
            false => format!("; it has {names}"),
        };
        return Err(format!(
            "{class_name} has no static method {name} that is not private and returns an object{others}"
        ));
    }
    Ok(found)
}

impl Builder<'_> {
    /// Those that a test in this package cannot call are meant for another class.
    pub fn add_setups(&mut self, setups: &[MethodId]) {
        for method in setups.iter().map(|&it| self.program.method(it)) {
            if self.access.class(method.class) && self.access.method(method) {
                let draft = self.call(method, None, None, &plain());
                let id = draft.and_then(|draft| self.add(draft, Role::Support, 0));
                self.drive_result(id);
            }
        }
    }
}
