//! The names of the system properties that a build gives its tests. Values may be secret, and are dropped.

/// Those that the words of a command line define, for `java` or `mvn`.
pub fn in_arguments(line: &str) -> Vec<String> {
    let is_gap = |it: char| it.is_whitespace() || "\"'".contains(it);
    let mut words = line.split(is_gap).filter(|it| !it.is_empty());
    let mut names = Vec::new();
    while let Some(word) = words.next() {
        let definition = match word {
            "-D" | "--define" => words.next(),
            _ => (word.strip_prefix("-D")).or_else(|| word.strip_prefix("--define=")),
        };
        names.extend(definition.and_then(|it| it.split('=').next().map(String::from)));
    }
    names
}

/// The keys in the text of a `.properties` file.
pub fn keys(text: &str) -> Vec<String> {
    let (mut keys, mut is_continued) = (Vec::new(), false);
    for line in text.lines().map(str::trim_start) {
        if !is_continued {
            if line.is_empty() || line.starts_with(['#', '!']) {
                continue;
            }
            let (mut key, mut rest) = (String::new(), line.chars());
            while let Some(next) = rest.next().filter(|it| !"=: \t".contains(*it)) {
                let escaped = next == '\\';
                key.extend(if escaped { rest.next() } else { Some(next) });
            }
            keys.push(key);
        }
        is_continued = (line.len() - line.trim_end_matches('\\').len()) % 2 == 1;
    }
    keys
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_names_are_kept() {
        let line = "-Xmx1g -Da=secret \"-Db.c=two words\" -Dflag\n-D d=1 --define e=2 --define=f=3";
        assert_eq!(in_arguments(line), ["a", "b.c", "flag", "d", "e", "f"]);
        let file = "# no=1\n a = long \\\n  secret\nb\\:c:2\n\n! no\nd\\\\\ne";
        assert_eq!(keys(file), ["a", "b:c", "d\\", "e"]);
    }
}
