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
