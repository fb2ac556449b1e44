//! Names variables after the getter, the parameter or the type that says most about them.

use std::iter::once;

use engine::catalog::access::is_identifier;
use engine::catalog::{Action, Catalog, Reply};
use engine::harness::case::Case;
use itertools::Itertools;
use program::{OBJECT, STRING, Type, generics, is_listed, keyword, simple_name, unboxed};

use super::body::{Body, Place};
use crate::java::Expr;
use crate::suite::{ORDINALS, capitalise, split, words};

/// A longer name of a type is cut to its last words: a `CircularFifoQueue` is a queue.
const LONGEST_TYPE_NAME: usize = 14;
/// These last words say too little without the one before.
const VAGUE: &str = "Manager Service Configuration Config Context Entity Definition Factory Provider Helper \
    Util Utils Impl Info Data Model Element Event Request Result Key Type Container Source Store Instance Record Response";
const COLLECTIONS: &str = "java/util/Collection java/util/List java/util/Set java/util/ArrayList \
    java/util/HashSet java/util/LinkedHashSet";
/// The counter of loops, words that are keywords in some places, and roots of packages, which a
/// variable would hide.
const UNUSABLE: [&str; 9] = [
    "i", "record", "var", "yield", "com", "java", "javax", "net", "org",
];

/// Capitalised, like all names until they are final.
pub fn noun(ty: &Type) -> String {
    match ty {
        Type::Array(element) => match **element {
            Type::Primitive(primitive) => capitalise(keyword(primitive)) + "s",
            _ => plural(noun(element)),
        },
        _ => match ty.class_name() {
            Some(STRING) => "Text".into(),
            Some("java/lang/Class") => "Type".into(),
            Some(name) if is_listed(COLLECTIONS, name) => {
                let element = ty.arguments().first().map(|it| generics::upper(it.clone()));
                plural(
                    element
                        .filter(|it| !it.is_class(OBJECT))
                        .as_ref()
                        .map_or("Value".into(), noun),
                )
            }
            Some("java/util/HashMap" | "java/util/LinkedHashMap") => "Map".into(),
            Some(name) if unboxed(name).is_none() => {
                let name = words(simple_name(name));
                // These say how a class is made, and not what it is.
                let name = name
                    .strip_suffix("Impl")
                    .filter(|it| !it.is_empty())
                    .unwrap_or(&name);
                let is_word = |it: &&str| it.starts_with(char::is_uppercase);
                let name = name.strip_prefix("Default").filter(is_word).unwrap_or(name);
                // Neither an acronym alone, nor a part of one.
                let is_whole = |end: &&str| {
                    let before = &name[..name.len() - end.len()];
                    end.len() > 2
                        && end.contains(char::is_lowercase)
                        && !(before.ends_with(char::is_uppercase)
                            && end.chars().nth(1).is_some_and(char::is_uppercase))
                };
                let starts = name.match_indices(char::is_uppercase).map(|(at, _)| at);
                let mut ends = starts.rev().map(|at| &name[at..]).filter(is_whole);
                let end = ends.find(|it| !split(it).all(|it| is_listed(VAGUE, it)));
                end.filter(|_| name.len() > LONGEST_TYPE_NAME)
                    .unwrap_or(name)
                    .into()
            }
            _ => "Value".into(),
        },
    }
}

fn plural(noun: String) -> String {
    match noun
        .strip_suffix('y')
        .filter(|it| !it.ends_with(['a', 'e', 'o', 'u']))
    {
        Some(stem) => format!("{stem}ies"),
        None if noun.ends_with('s') => noun,
        None => noun + "s",
    }
}

/// What a method's name calls its result, if it says more than the type does.
fn getter_noun(name: String, by_type: &str, earlier: &[String]) -> Option<String> {
    let verbs = ["Get", "To", "As", "New", "Create"];
    let mut things = verbs.iter().filter_map(|verb| name.strip_prefix(verb));
    if let Some(thing) = things.find(|it| it.starts_with(char::is_uppercase)) {
        return Some(thing.into()).filter(|it| thing.ends_with(by_type) && !earlier.contains(it));
    }
    let is_view = name.ends_with("Set") || name == "Values" || name.ends_with("Iterator");
    let is_part = matches!(name.strip_suffix(by_type), Some("Sub" | "Head" | "Tail"));
    (is_view || is_part).then_some(name)
}

/// `URLDecoder` becomes `urlDecoder`.
pub fn decapitalise(name: &str) -> String {
    let capitals = name.chars().take_while(|it| it.is_uppercase()).count();
    let starts_next_word = capitals > 1 && capitals < name.chars().count();
    let lowered = capitals - usize::from(starts_next_word);
    let head = name.chars().take(lowered).flat_map(char::to_lowercase);
    head.chain(name.chars().skip(lowered)).collect()
}

/// Those of a suite's fields: the instance under test, and then its collaborators.
pub fn field_names(catalog: &Catalog) -> Vec<String> {
    let Some(wiring) = &catalog.wiring else {
        return Vec::new();
    };
    let collaborators = wiring
        .collaborators
        .iter()
        .map(|it| (it.name.as_deref(), it.ty));
    let mut names = Vec::new();
    for (declared, ty) in once((None, wiring.ty)).chain(collaborators) {
        let by_type = decapitalise(&noun(&catalog.ty(ty).ty));
        let wanted = declared.filter(|it| it.len() > 1).unwrap_or(&by_type);
        names.push(free_name(catalog, wanted, |it| !names.contains(it)));
    }
    names
}

pub fn uses_folder(case: &Case, catalog: &Catalog) -> bool {
    case.file_steps(catalog).next().is_some()
}

/// That of the field which holds each test's temporary folder.
pub fn folder_name(catalog: &Catalog) -> String {
    let taken = field_names(catalog);
    free_name(catalog, "folder", |it| !taken.contains(it))
}

pub fn is_usable(catalog: &Catalog, name: &str) -> bool {
    // The full name of a type that the test may have to spell can start with this word.
    let mut classes = catalog.types.iter().filter_map(|it| it.ty.class_name());
    let hides_package = classes.any(|it| it.split('/').next() == Some(name));
    is_identifier(name) && !UNUSABLE.contains(&name) && !hides_package
}

pub fn free_name(catalog: &Catalog, wanted: &str, is_free: impl Fn(&String) -> bool) -> String {
    let wanted = if is_usable(catalog, wanted) {
        wanted
    } else {
        "value"
    };
    let prefixes = ["other"].iter().chain(&ORDINALS[2..]);
    let prefixed = prefixes.map(|prefix| format!("{prefix}{}", capitalise(wanted)));
    let numbered = (ORDINALS.len() + 1..).map(|number| format!("{wanted}{number}"));
    let mut names = once(wanted.into()).chain(prefixed).chain(numbered);
    names.find(is_free).unwrap_or_default()
}

impl Body<'_, '_> {
    /// Two of a kind are `queue` and `otherQueue`. More are counted: `firstQueue`, `secondQueue`.
    pub fn name_variables(&mut self) {
        self.fields.clear();
        if self.case.is_wired(self.catalog) {
            self.fields = field_names(self.catalog);
        }
        if uses_folder(self.case, self.catalog) {
            self.fields.push(folder_name(self.catalog));
        }
        let is_local = |at: &usize| !self.shared_steps.contains_key(at);
        let steps = Vec::from_iter(
            self.variables
                .iter()
                .positions(Option::is_some)
                .filter(is_local),
        );
        let mut nouns: Vec<String> = Vec::new();
        for &step in &steps {
            nouns.push(self.noun_for(step, &nouns));
        }
        for (at, (&step, noun)) in steps.iter().zip(&nouns).enumerate() {
            let count = |nouns: &[String]| nouns.iter().filter(|it| *it == noun).count();
            let wanted = match (count(&nouns), count(&nouns[..at])) {
                (..=2, _) => decapitalise(noun),
                (all, earlier) if all <= ORDINALS.len() => format!("{}{noun}", ORDINALS[earlier]),
                (_, earlier) => format!("{}{}", decapitalise(noun), earlier + 1),
            };
            // It takes the place of the suite's own, which this test does not use.
            let is_custom = self.shared_names.contains(&wanted)
                && !self.shared_steps.values().contains(&wanted)
                && !self
                    .unused_name(&format!("custom{noun}"), &[])
                    .starts_with("other");
            let wanted = match is_custom {
                true if step + 1 == self.case.len() => format!("new{noun}"),
                true => format!("custom{noun}"),
                false => wanted,
            };
            self.variables[step] = Some(self.unused_name(&wanted, &[]));
        }
        for place in self.long_texts.clone() {
            let noun = self.parameter_noun(place);
            let wanted = noun.map_or("text".into(), |it| decapitalise(&it));
            let name = self.unused_name(&wanted, &[]);
            self.stand_ins.insert(place, Expr::Name(name));
        }
    }

    fn noun_for(&self, step: usize, earlier: &[String]) -> String {
        let (invokable, ty) = (self.invokable(step), self.result_type(step));
        let by_type = ty.map_or("Value".into(), noun);
        if let Some([mocked]) = ty
            .map(Type::arguments)
            .filter(|_| self.case.opens_scope(self.catalog, step))
        {
            return if self.is_left(step) {
                noun(mocked)
            } else {
                format!("Mocked{}", noun(mocked))
            };
        }
        if let Action::RoundTrip(_) = invokable.action {
            return "Copy".into();
        }
        let method = invokable.method().map(|it| self.program.method(it));
        let method = method.filter(|it| !it.is_constructor());
        if let Some(getter) = method.filter(|_| invokable.has_receiver)
            && let Some(noun) = getter_noun(words(&getter.name), &by_type, earlier)
        {
            return noun;
        }
        if step + 1 == self.case.len() && method.is_some() {
            let says_little =
                ty.is_none_or(|ty| ty.is_class(OBJECT)) || by_type == "Value" || by_type == "Text";
            return match says_little || earlier.contains(&by_type) {
                true => "Result".into(),
                false => by_type,
            };
        }
        let is_receiver =
            (self.case.steps.iter()).any(|it| it.receiver(self.catalog) == Some(step));
        // Two of a kind are told apart by what they are for.
        let is_own = ty
            .and_then(Type::class_name)
            .is_some_and(|it| !it.starts_with("java"));
        let goes_by_type = is_receiver && is_own && !earlier.contains(&by_type);
        let place = |at: usize| {
            let first = usize::from(self.invokable(at).has_receiver);
            let args = &self.case.steps[at].args;
            Some((
                at,
                (first..args.len()).find(|&it| args[it].result() == Some(step))?,
            ))
        };
        let place = (step + 1..self.case.len())
            .find_map(place)
            .filter(|_| !goes_by_type);
        let noun = place.and_then(|it| self.parameter_noun(it));
        noun.filter(|it| !earlier.contains(it)).unwrap_or(by_type)
    }

    fn parameter_noun(&self, (step, position): Place) -> Option<String> {
        let invokable = self.invokable(step);
        let getter = invokable
            .stubbing()
            .filter(|it| it.reply == Reply::Value)
            .and_then(|it| {
                let name = &self.program.method(it.method).name;
                let is_value = self.case.steps[step].args[position]
                    .result()
                    .is_some_and(|it| self.is_jdk_value(it));
                name.strip_prefix("get").or(is_value.then_some(name))
            });
        let name = getter
            .filter(|_| !invokable.is_key(position))
            .or(invokable.parameter(position).name.as_deref())?;
        // As `Optional.of` calls it.
        let says_little = (name.len() <= 3 && name != "now")
            || (name == "value" && self.case.has_mock(self.catalog));
        (!says_little && invokable.action != Action::NewArray).then(|| words(name))
    }

    /// An unused one, from any words.
    pub fn variable_name(&self, wanted: &str) -> String {
        self.unused_name(&decapitalise(&words(wanted)), &[])
    }

    pub fn name_for(&self, ty: &Type) -> String {
        self.unused_name(&decapitalise(&noun(ty)), &[])
    }

    pub fn unused_name(&self, wanted: &str, also_taken: &[String]) -> String {
        free_name(self.catalog, wanted, |name| {
            let variables = self.variables.iter().flatten();
            !variables
                .chain(also_taken)
                .chain(&self.fields)
                .chain(&self.shared_names)
                .chain(self.locals.iter().map(|it| &it.1))
                .any(|taken| taken == name)
                && !self.stand_ins.values().any(|it| *it == Expr::name(name))
        })
    }
}
