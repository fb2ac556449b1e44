//! The groups of a regular expression, as replacements that leave one of them.

/// A group that is still open, or the whole pattern.
#[derive(Default)]
struct Open {
    is_wanted: bool,
    holds_wanted: bool,
    has_alternatives: bool,
}

/// The arguments of a `replaceFirst` that gives this group of a match: of the whole text, or else
/// the first. `None` if a match can lack the group.
pub fn as_replacement(pattern: &str, group: usize, is_whole: bool) -> Option<[String; 2]> {
    // Comments, quotes and references would not mean the same inside more brackets.
    let is_special = |it: &str| it.starts_with(|it: char| it == 'Q' || it.is_ascii_digit());
    let is_plain = !pattern.contains('#') && !pattern.split('\\').skip(1).any(is_special);
    (is_plain && (group == 0 || always_has(pattern, group)?)).then_some(())?;
    let own = match group {
        0 => format!("({pattern})"),
        _ if pattern.contains("(?") => format!("(?:{pattern})"),
        _ => pattern.into(),
    };
    let around = match is_whole {
        true => format!(r"{own}\z"),
        false => format!("(?s:.*?){own}(?s:.*)"),
    };
    Some([around, format!("${}", group.max(1))])
}

/// Whether neither a quantifier, an alternative nor a look-around lets a match pass a group by.
fn always_has(pattern: &str, group: usize) -> Option<bool> {
    let (mut open, mut count, mut classes) = (vec![Open::default()], 0, 0);
    let mut chars = pattern.chars();
    while let Some(char) = chars.next() {
        let starts = |all: &[&str]| all.iter().any(|it| chars.as_str().starts_with(it));
        match char {
            '\\' => _ = chars.next(),
            // A bracket at the start of a class is a member of it.
            '[' if starts(&["]", "^]"]) => return None,
            '[' => classes += 1,
            ']' if classes > 0 => classes -= 1,
            _ if classes > 0 => {}
            '|' => open.last_mut()?.has_alternatives = true,
            '(' => {
                let is_negative = starts(&["?!", "?<!"]);
                let captures = !starts(&["?"]) || (starts(&["?<"]) && !starts(&["?<=", "?<!"]));
                count += usize::from(captures);
                open.push(Open {
                    is_wanted: captures && count == group,
                    holds_wanted: false,
                    has_alternatives: is_negative,
                });
            }
            ')' => {
                let closed = open.pop()?;
                let has_it = closed.is_wanted || closed.holds_wanted;
                if has_it && starts(&["?", "*", "{0"])
                    || closed.holds_wanted && closed.has_alternatives
                {
                    return Some(false);
                }
                open.last_mut()?.holds_wanted |= has_it;
            }
            _ => {}
        }
    }
    open.pop().map(|it| it.holds_wanted && !it.has_alternatives)
}

#[cfg(test)]
mod tests {
    use super::as_replacement;

    #[test]
    fn a_group_that_a_match_can_lack_has_no_replacement() {
        let has = |pattern, group| as_replacement(pattern, group, true).is_some();
        for pattern in [r"(a|b)+", r"(?:x)?(?<name>a)", r"[(|]\((a)", r"(?:(a)b){2}"] {
            assert!(has(pattern, 1) && !has(pattern, 2), "{pattern}");
        }
        for pattern in [
            "(a)?",
            "(a)|b",
            "(?:(a)b)*",
            "(a){0,2}",
            "(?!(a))b",
            r"(a)\1",
            "[](a)]",
        ] {
            assert!(!has(pattern, 1), "{pattern}");
        }
    }
}
