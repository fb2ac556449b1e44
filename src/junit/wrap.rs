//! Breaks the lines that no variable could shorten.

/// 120 columns, less the indentation of a method's body.
const WIDTH: usize = 112;
const CONTINUATION: &str = "        ";

pub fn fits(statement: &str) -> bool {
    statement.lines().all(|line| line.len() <= WIDTH)
}

pub fn statement(text: &str) -> String {
    text.split('\n').map(line).collect::<Vec<_>>().join("\n")
}

fn line(text: &str) -> String {
    let indentation = text.len() - text.trim_start().len();
    let continuation = " ".repeat(indentation) + CONTINUATION;
    let (mut wrapped, mut start, mut width) = (String::new(), 0, WIDTH);
    let breaks = breaks(text);
    while text.len() - start > width {
        let later = || breaks.iter().filter(|it| it.at > start);
        let fitting = || later().filter(|it| it.at - start <= width + 1);
        // A break after which the rest fits is best, and the fewer brackets are open the better.
        let ends = |it: &Break| text.len() - it.at + continuation.len() <= WIDTH;
        let best = fitting()
            .filter(|it| ends(it))
            .min_by_key(|it| (it.depth, std::cmp::Reverse(it.at)));
        let Some(chosen) = best.or(fitting().next_back()).or(later().next()) else {
            break;
        };
        wrapped += &format!("{}\n{continuation}", text[start..chosen.at].trim_end());
        (start, width) = (chosen.at, WIDTH.saturating_sub(continuation.len()));
    }
    wrapped + &text[start..]
}

/// A place where the next line may start.
struct Break {
    at: usize,
    depth: usize,
}

fn breaks(line: &str) -> Vec<Break> {
    let (mut breaks, mut depth, mut generics) = (Vec::new(), 0_usize, 0_usize);
    let (mut quote, mut is_escaped) = (None, false);
    for (at, char) in line.char_indices() {
        let (before, after) = line.split_at(at);
        if quote.is_some() {
            quote = quote.filter(|&quote| is_escaped || char != quote);
            is_escaped = !is_escaped && char == '\\';
            continue;
        }
        let follows_separator = before.ends_with(", ") || before.ends_with(" = ");
        if generics == 0 && (follows_separator || after.starts_with("+ \"")) {
            breaks.push(Break { at, depth });
        } else if before.ends_with('(')
            && char != ')'
            && !before.ends_with(" (")
            && !before.ends_with("((")
        {
            breaks.push(Break {
                at,
                depth: depth + 1,
            });
        }
        match char {
            '"' | '\'' => quote = Some(char),
            '(' | '{' => depth += 2,
            ')' | '}' => depth = depth.saturating_sub(2),
            '<' if !before.ends_with(' ') => generics += 1,
            '>' if !before.ends_with('-') => generics = generics.saturating_sub(1),
            _ => {}
        }
    }
    breaks
}
