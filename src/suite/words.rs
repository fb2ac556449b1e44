//! Names as words, from which other names are made.

pub const ORDINALS: [&str; 10] = [
    "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth",
];

pub fn capitalise(name: &str) -> String {
    let mut chars = name.chars();
    let first = chars.next().into_iter().flat_map(char::to_uppercase);
    first.chain(chars).collect()
}

/// A name as capitalised words, with only what is safe in any identifier.
pub fn words(name: &str) -> String {
    let is_constant = !name.chars().any(char::is_lowercase);
    let word = |part: &str| match is_constant {
        true => capitalise(&part.to_lowercase()),
        false => capitalise(part),
    };
    let parts = name.split(|char: char| !char.is_alphanumeric());
    parts.map(word).collect()
}

/// The words of a name in camel case. Capitals in a row stay together.
pub fn split(name: &str) -> impl Iterator<Item = &str> {
    let mut rest = name;
    std::iter::from_fn(move || {
        let lower = rest
            .find(|it: char| !it.is_uppercase())
            .unwrap_or(rest.len());
        let end = rest[lower..]
            .find(char::is_uppercase)
            .map_or(rest.len(), |it| lower + it);
        let word;
        (word, rest) = rest.split_at(end);
        (!word.is_empty()).then_some(word)
    })
}
