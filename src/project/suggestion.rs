//! "Did you mean" for the names that users type.

use itertools::Itertools;

const MAX_SUGGESTIONS: usize = 3;

/// The end of a message that offers the candidates most like `name`. Empty if none is like it.
pub fn did_you_mean(name: &str, candidates: impl IntoIterator<Item = String>) -> String {
    let last_part = |name: &str| {
        let part = name.rsplit(['.', '$']).next();
        part.unwrap_or_default().to_lowercase()
    };
    let wanted = last_part(name);
    let nearest = (candidates.into_iter())
        .map(|it| (strsim::osa_distance(&last_part(&it), &wanted), it))
        .filter(|(distance, _)| *distance <= wanted.len().div_ceil(4))
        .map(|(distance, it)| (distance, strsim::osa_distance(&it, name), it))
        .sorted()
        .dedup();
    let names = nearest.take(MAX_SUGGESTIONS).map(|it| it.2).collect_vec();
    match names.is_empty() {
        true => String::new(),
        false => format!("; did you mean {}?", names.join(" or ")),
    }
}
