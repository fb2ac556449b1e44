//! A suite as it lies in a repository: ours where it is as we wrote it, and a person's elsewhere.

mod additions;
mod edits;
mod imports;
mod merge;
pub mod outline;
pub mod record;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::ops::Range;

use edits::Edits;
pub use merge::likeness;
use outline::{Comment, Kind, Member, Outline};
use record::{Record, SIGNATURE};

#[derive(Clone, Debug)]
pub struct SuiteFile {
    pub bytes: Vec<u8>,
    pub outline: Outline,
    pub record: Record,
    header: Range<usize>,
}

#[derive(Debug)]
pub enum Contents {
    /// A person's own file.
    Foreign,
    /// It has our signature. The text follows "it", and says why the rest is of no use.
    Unreadable(String),
    Suite(Box<SuiteFile>),
}

/// What a project wants around the code of a new file.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    /// Whole lines above the package.
    pub licence: String,
    pub has_crlf: bool,
    pub lacks_final_newline: bool,
}

/// The members and imports that a compiler is not to see, by their positions.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hidden {
    pub members: BTreeSet<usize>,
    pub imports: BTreeSet<usize>,
    /// Statements of our set-up and tear-down, whose other statements the tests still need.
    pub statements: Vec<Range<usize>>,
}

/// The line comments of a text from the one that opens our header.
fn header_lines(text: &str) -> Vec<String> {
    let comments = text.lines().map(|it| {
        Some(
            it.trim_start_matches(['\u{feff}', ' ', '\t'])
                .strip_prefix("//")?
                .trim(),
        )
    });
    let from_signature = comments.skip_while(|it| !it.is_some_and(|it| it.starts_with(SIGNATURE)));
    from_signature
        .map_while(|it| it.map(String::from))
        .collect()
}

pub fn has_signature(text: &str) -> bool {
    !header_lines(text).is_empty()
}

/// The class of a suite, without reading its code. The error follows "it".
pub fn class_of(text: &str) -> Option<Result<String, String>> {
    let lines = Some(header_lines(text)).filter(|it| !it.is_empty())?;
    Some(Record::parse(&lines).map(|it| it.0.class))
}

impl Contents {
    pub fn parse(bytes: Vec<u8>) -> Self {
        if !has_signature(&String::from_utf8_lossy(&bytes)) {
            return Self::Foreign;
        }
        let mut outline = match Outline::of(&bytes) {
            Ok(outline) => outline,
            Err(line) => return Self::Unreadable(format!("is no Java class: see its line {line}")),
        };
        let lines_of = |comment: &Comment| {
            let line = |it: &Range<usize>| {
                String::from_utf8_lossy(&bytes[it.clone()])
                    .trim_start_matches('/')
                    .trim()
                    .to_owned()
            };
            Vec::from_iter(comment.lines.iter().map(line))
        };
        let start = outline
            .comments
            .iter()
            .enumerate()
            .find_map(|(at, comment)| {
                let first = lines_of(comment)
                    .iter()
                    .position(|it| it.starts_with(SIGNATURE));
                Some((at, first?)).filter(|_| comment.range.start < outline.body.start)
            });
        let Some((at, first)) = start else {
            return Self::Foreign;
        };
        let (mut record, count) = match Record::parse(&lines_of(&outline.comments[at])[first..]) {
            Ok(read) => read,
            Err(why) => return Self::Unreadable(why),
        };
        // A person's lines may stand right beside it.
        let lines = outline.comments.remove(at).lines;
        let beside = [&lines[..first], &lines[first + count..]]
            .into_iter()
            .filter_map(|it| {
                let range = it.first()?.start..it.last()?.end;
                Some(Comment {
                    range,
                    lines: it.into(),
                })
            });
        outline.comments.splice(at..at, beside);
        if record::has_its_checksum(&bytes) {
            record.own = hashes(&outline).collect();
        }
        Self::Suite(Box::new(SuiteFile {
            header: lines[first].start..lines[first + count - 1].end,
            bytes,
            outline,
            record,
        }))
    }
}

/// Of each member, and of each comment in the class.
fn hashes(outline: &Outline) -> impl Iterator<Item = String> {
    let comments = outline
        .comments
        .iter()
        .filter(|it| outline.body.contains(&it.range.start));
    (outline.members.iter().map(|it| it.hash.clone())).chain(comments.map(|it| outline.hash_of(it)))
}

impl SuiteFile {
    /// Takes what the printer wrote, all of which is ours.
    pub fn new(source: &str, record: Record, frame: &Frame) -> Self {
        let outline = printed(source.as_bytes());
        let own = hashes(&outline).collect();
        let (before, after) = source.split_at(outline.head.start);
        let mut text = [
            &frame.licence,
            before,
            &Record { own, ..record }.to_text(),
            after,
        ]
        .concat();
        if frame.lacks_final_newline {
            text.pop();
        }
        Self::reread(match frame.has_crlf {
            true => text.replace('\n', "\r\n").into(),
            false => text.into(),
        })
    }

    fn reread(bytes: Vec<u8>) -> Self {
        match Contents::parse(bytes) {
            Contents::Suite(file) => *file,
            other => panic!("a suite does not read back: {other:?}"),
        }
    }

    /// With a header of today's format.
    #[must_use]
    pub fn with_record(&self, record: &Record) -> Self {
        let (mut edits, text) = (Edits::to(&self.bytes), record.to_text());
        let imports_end = self.outline.imports_end();
        if self.header.start >= imports_end {
            edits.replace(self.header.clone(), text.trim_end());
        } else {
            // A tool that keeps licence headers takes all above the package for one.
            let next = |from: usize| {
                self.outline.text.len() - self.outline.text[from..].trim_start().len()
            };
            edits.replace(self.header.start..next(self.header.end), "");
            edits.insert(next(imports_end), text);
        }
        Self::reread(edits.applied())
    }

    /// With what the build's linters need to pass over it, unless it has that.
    #[must_use]
    pub fn suppressing(&self, opening_comment: Option<&str>, warnings: &[String]) -> Self {
        let (outline, mut edits) = (&self.outline, Edits::to(&self.bytes));
        let opening = &outline.text[..outline.head.start];
        if let Some(comment) = opening_comment.filter(|it| !opening.contains(it.trim())) {
            let first = [
                outline.package_range.clone(),
                outline.imports.first().map_or(0..0, |it| it.range.clone()),
            ];
            let first = first.into_iter().find(|it| !it.is_empty());
            edits.insert(
                first.map_or(0, |it| it.start),
                format!("{}\n", comment.trim()),
            );
        }
        let names = Vec::from_iter(
            warnings
                .iter()
                .map(|it| serde_json::Value::from(&**it).to_string()),
        );
        let value = match &names[..] {
            _ if outline
                .annotations
                .iter()
                .any(|it| it.0 == "SuppressWarnings") =>
            {
                None
            }
            [] => None,
            [only] => Some(only.clone()),
            several => Some(format!("{{{}}}", several.join(", "))),
        };
        if let Some(value) = value {
            edits.insert(outline.head.start, format!("@SuppressWarnings({value})\n"));
        }
        Self::reread(edits.applied())
    }

    /// What was ours before a formatter ran stays so, even if that has changed more than its layout.
    #[must_use]
    pub fn formatted_from(&self, before: &Self) -> Self {
        let mut record = self.record.clone();
        for new in self.outline.members.iter().filter(|it| !self.is_own(it)) {
            let mut members = before.outline.members.iter();
            if let Some(old) =
                members.find(|it| (it.kind, &it.name) == (new.kind, &new.name) && before.is_own(it))
            {
                record.own.remove(&old.hash);
                record.own.insert(new.hash.clone());
            }
        }
        match record == self.record {
            true => self.clone(),
            false => self.with_record(&record),
        }
    }

    pub fn is_own(&self, member: &Member) -> bool {
        self.record.own.contains(&member.hash)
    }

    fn is_own_comment(&self, comment: &Comment) -> bool {
        self.record.own.contains(&self.outline.hash_of(comment))
    }

    /// Whether no code in it is a person's.
    pub fn is_all_ours(&self) -> bool {
        !self.outline.has_other_types
            && self.has_our_head()
            && self.outline.members.iter().all(|it| self.is_own(it))
    }

    fn has_our_head(&self) -> bool {
        const OURS: &str = "ExtendWith MockitoExtension RunWith MockitoJUnitRunner Isolated ResourceLock SuppressWarnings";
        let outline = &self.outline;
        let mut names = outline
            .annotations
            .iter()
            .flat_map(|it| outline.identifiers_in(&it.1));
        outline.supertypes.is_empty() && names.all(|it| program::is_listed(OURS, &it.name))
    }

    /// Whether something of a person's runs around our tests, or serves them.
    pub fn has_their_frame(&self) -> bool {
        let mut members = self.outline.members.iter();
        !self.has_our_head() || members.any(|it| it.kind != Kind::Test && !self.is_own(it))
    }

    /// Whether JUnit may run all its tests on one instance, so that they must not share a field.
    pub fn shares_instance(&self) -> bool {
        self.outline
            .annotations
            .iter()
            .any(|it| it.0 == "TestInstance")
    }

    /// What stands above the package, less a header.
    pub fn opening(&self) -> String {
        let end = self.outline.package_range.start;
        let parts = [0..self.header.start.min(end), self.header.end.min(end)..end];
        let text = String::from_iter(
            parts.map(|it| String::from_utf8_lossy(&self.bytes[it]).into_owned()),
        );
        text.replace(['\r', '\u{feff}'], "").trim_start().into()
    }

    /// Without some parts of members of ours, which stay ours and keep their positions.
    #[must_use]
    pub fn cut(&self, parts: &[Range<usize>]) -> Self {
        let mut edits = Edits::to(&self.bytes);
        for part in parts {
            let (before, after) = (
                &self.outline.text[..part.start],
                &self.outline.text[part.end..],
            );
            edits.replace(
                match self.outline.text[part.clone()].starts_with('@') {
                    true => part.start..self.bytes.len() - after.trim_start().len(),
                    false => before.trim_end().len()..part.end,
                },
                "",
            );
        }
        Self::reread(edits.applied()).formatted_from(self)
    }

    /// Below the package, that is.
    pub fn has_their_comments(&self) -> bool {
        let mut comments = self.outline.comments.iter();
        comments
            .any(|it| it.range.start >= self.outline.package_range.end && !self.is_own_comment(it))
    }

    /// Each with its position among the members.
    pub fn tests(&self) -> impl Iterator<Item = (usize, &Member)> {
        self.outline
            .members
            .iter()
            .enumerate()
            .filter(|it| it.1.kind == Kind::Test)
    }

    pub fn source_of(&self, member: &Member) -> String {
        let before = &self.outline.text[..member.range.start];
        let indent = &before[before.trim_end_matches([' ', '\t']).len()..];
        let text = String::from_utf8_lossy(&self.bytes[member.range.clone()]);
        text.replace('\r', "").replace(&format!("\n{indent}"), "\n")
    }

    /// Its code under another name, with each line where it was.
    pub fn for_compiler(&self, hidden: &Hidden, name: &str) -> String {
        let (outline, mut edits) = (&self.outline, Edits::to(&self.bytes));
        let members = hidden.members.iter().map(|&at| &outline.members[at].range);
        let gone = Vec::from_iter(
            members.chain(hidden.imports.iter().map(|&at| &outline.imports[at].range)),
        );
        let gone = Vec::from_iter(gone.into_iter().chain(&hidden.statements));
        for &range in &gone {
            edits.replace(
                range.clone(),
                "\n".repeat(outline.text[range.clone()].matches('\n').count()),
            );
        }
        for it in &outline.identifiers {
            if it.name == outline.name && !gone.iter().any(|gone| gone.contains(&it.range.start)) {
                edits.replace(it.range.clone(), name);
            }
        }
        let bytes = edits.applied();
        String::from_utf8_lossy(&bytes)
            .trim_start_matches('\u{feff}')
            .into()
    }

    /// Hides what a compiler's error in this line belongs to. Returns the members, or `None` if it is
    /// in neither a member nor an import.
    pub fn hide_line(&self, line: usize, hidden: &mut Hidden) -> Option<Vec<usize>> {
        let outline = &self.outline;
        let imports = (0..outline.imports.len())
            .filter(|&at| outline.has_line(&outline.imports[at].range, line));
        let members = (0..outline.members.len())
            .filter(|&at| outline.has_line(&outline.members[at].range, line));
        let (imports, members) = (Vec::from_iter(imports), Vec::from_iter(members));
        if let [only] = members[..]
            && let member = &outline.members[only]
            && self.is_own(member)
            && additions::phase(member).is_some()
            && let Some(statement) = member
                .statements
                .iter()
                .find(|it| outline.has_line(&it.range, line))
        {
            if !hidden.statements.contains(&statement.range) {
                hidden.statements.push(statement.range.clone());
            }
            if !member
                .statements
                .iter()
                .all(|it| hidden.statements.contains(&it.range))
            {
                return Some(Vec::new());
            }
        }
        hidden.imports.extend(&imports);
        hidden.members.extend(&members);
        (!imports.is_empty() || !members.is_empty()).then_some(members)
    }
}

fn printed(source: &[u8]) -> Outline {
    Outline::of(source).unwrap_or_else(|line| panic!("line {line} of a printed suite is no Java"))
}
