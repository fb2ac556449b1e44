//! Finds the classes and methods that the user named.

use indexmap::IndexSet;

use crate::program::{ClassId, LinkError, Program};

const MAX_SUGGESTIONS: usize = 3;

#[derive(Debug, thiserror::Error)]
pub enum SelectionError {
    #[error("class {name} is not on the class path{}", suggest(.nearest))]
    NoSuchClass { name: String, nearest: Vec<String> },
    #[error("{0} is a class of the JDK; only classes on the class path can be tested")]
    InJdk(String),
    #[error("cannot load class {name}: {cause}")]
    Unusable { name: String, cause: LinkError },
    #[error("no chosen class has a method named {name}{}", suggest(.nearest))]
    NoSuchMethod { name: String, nearest: Vec<String> },
    #[error(
        "class {name} is compiled for Java {release}, but the JDK is Java {jdk}; pass a newer one with --java-home"
    )]
    NewerThanJdk {
        name: String,
        release: u16,
        jdk: u16,
    },
}

pub fn suggest(nearest: &[String]) -> String {
    if nearest.is_empty() {
        String::new()
    } else {
        format!("; did you mean {}?", nearest.join(" or "))
    }
}

/// The candidates that are most like `name`, if any is like it at all.
pub fn nearest(name: &str, candidates: impl Iterator<Item = String>) -> Vec<String> {
    let simple = |name: &str| {
        name.rsplit(['.', '$'])
            .next()
            .unwrap_or_default()
            .to_lowercase()
    };
    let wanted = simple(name);
    let mut scored: Vec<_> = candidates
        .map(|it| (strsim::osa_distance(&simple(&it), &wanted), it))
        .filter(|(distance, _)| *distance <= wanted.len().div_ceil(4))
        .map(|(distance, it)| (distance, strsim::osa_distance(&it, name), it))
        .collect();
    scored.sort();
    scored.dedup();
    scored
        .into_iter()
        .take(MAX_SUGGESTIONS)
        .map(|(.., name)| name)
        .collect()
}

/// Takes `a.b.C`, `a/b/C.class`, and `a.b.Outer.Inner` or `a.b.Outer$Inner`.
pub fn find_class(program: &Program, name: &str) -> Result<ClassId, SelectionError> {
    let mut internal = name
        .strip_suffix(".class")
        .unwrap_or(name)
        .replace(['.', '\\'], "/");
    loop {
        match program.load(&internal) {
            Ok(class) if program.class(class).is_on_class_path() => return Ok(class),
            Ok(_) => return Err(SelectionError::InJdk(name.into())),
            Err(LinkError::Missing(missing)) if missing == internal.replace('/', ".") => {}
            Err(cause) => {
                return Err(SelectionError::Unusable {
                    name: name.into(),
                    cause,
                });
            }
        }
        let Some(slash) = internal.rfind('/') else {
            let known = program
                .class_names()
                .into_iter()
                .map(|it| it.replace('/', "."));
            return Err(SelectionError::NoSuchClass {
                name: name.into(),
                nearest: nearest(name, known),
            });
        };
        internal.replace_range(slash..=slash, "$");
    }
}

pub fn find_classes(
    program: &Program,
    names: &[String],
    methods: &[String],
) -> Result<Vec<ClassId>, SelectionError> {
    let classes: IndexSet<ClassId> = names
        .iter()
        .map(|name| find_class(program, name))
        .collect::<Result<_, _>>()?;
    for class in classes.iter().map(|&class| program.class(class)) {
        let (name, release, jdk) = (
            class.java_name(),
            class.attributes.release,
            program.jdk().major(),
        );
        if release > jdk {
            return Err(SelectionError::NewerThanJdk { name, release, jdk });
        }
        if let Some(cause) = class
            .methods
            .iter()
            .find_map(|&method| program.code(method).err())
        {
            return Err(SelectionError::Unusable { name, cause });
        }
    }
    let declared = || {
        let nests = classes.iter().flat_map(|&class| program.nest(class));
        nests
            .flat_map(|class| program.methods_of(class))
            .filter(|it| !it.flags.is_synthetic())
            .map(|method| {
                if method.is_constructor() {
                    program.class(method.class).simple_name()
                } else {
                    &method.name
                }
            })
    };
    match methods
        .iter()
        .find(|name| *name != "<init>" && !declared().any(|it| it == *name))
    {
        Some(name) => Err(SelectionError::NoSuchMethod {
            name: name.clone(),
            nearest: nearest(name, declared().map(String::from)),
        }),
        None => Ok(classes.into_iter().collect()),
    }
}
