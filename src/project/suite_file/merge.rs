//! Takes members out of a suite and puts others in. All else keeps its bytes and its order.

use std::collections::BTreeSet;
use std::ops::Range;

use itertools::Itertools;

use super::additions::{Additions, is_twin, phase, serves_as};
use super::edits::{Edits, with_line_ends_of};
use super::outline::{Kind, Member, Outline, Statement};
use super::{SuiteFile, hashes, imports};
use crate::suite::split;

/// A member or a comment of the class, with the white space before it.
#[derive(Default)]
struct Piece<'a> {
    gap: Vec<u8>,
    text: Vec<u8>,
    member: Option<&'a Member>,
    /// A removed member leaves its place to its successor.
    is_gone: bool,
    /// The comments that a person wrote in it now stand before it.
    has_lost_comments: bool,
}

struct Merge<'a> {
    file: &'a SuiteFile,
    pieces: Vec<Piece<'a>>,
}

impl SuiteFile {
    /// Without some members of ours, and with those of a printed suite that it lacks. A person's
    /// comment in a member that goes stays in its place.
    #[must_use]
    pub fn merged(&self, removed: &BTreeSet<usize>, source: Option<&str>) -> Self {
        let removed = self.with_orphans(removed, self);
        let additions = source.map(|it| Additions::of(it, self, &removed));
        let mut merge = Merge::of(self, &removed);
        let mut edits = Edits::to(&self.bytes);
        if let Some(new) = &additions {
            let is_wanted = |it: &&Member| it.kind == Kind::Test && !merge.has_or_declines(it);
            let tests = Vec::from_iter(new.outline.members.iter().filter(is_wanted));
            let needed =
                (new.outline.members.iter()).filter(|it| is_needed(&new.outline, it, &tests));
            // A test that keeps its name has the first claim to its old place.
            let is_newcomer = |new: &&Member| {
                new.kind == Kind::Test && self.tests().all(|it| it.1.name != new.name)
            };
            for member in needed.sorted_by_key(is_newcomer) {
                merge.add(new, member);
            }
            let is_missing = |name: &String| {
                !tests.is_empty() && self.outline.annotations.iter().all(|it| it.0 != *name)
            };
            for (_, range) in new
                .outline
                .annotations
                .iter()
                .filter(|it| is_missing(&it.0))
            {
                edits.insert(
                    self.outline.head.start,
                    format!("{}\n", &new.source[range.clone()]),
                );
            }
        }
        let end = self.outline.text[..self.outline.body.end].trim_end().len();
        edits.replace_bytes(self.outline.body.start..end, merge.body());
        let file = Self::reread(edits.applied());
        let added = additions
            .as_ref()
            .map(|it| (it.source.as_str(), &it.outline));
        let file = Self::reread(imports::fitted(
            &file.bytes,
            &file.outline,
            &self.outline,
            added,
        ));

        let [before, after] = [self, &file].map(|it| BTreeSet::from_iter(hashes(&it.outline)));
        let mut record = self.record.clone();
        record
            .own
            .retain(|it| after.contains(it) || !before.contains(it));
        record.own.extend(after.difference(&before).cloned());
        file.with_record(&record)
    }

    /// With the helpers and plain fields of ours that had users `before`, and lose the last with these members.
    pub fn with_orphans(&self, removed: &BTreeSet<usize>, before: &Self) -> BTreeSet<usize> {
        let (members, mut gone) = (&self.outline.members, removed.clone());
        let uses = |file: &Self, user: usize, at: usize| {
            let user_member = &file.outline.members[user];
            // A person may write `this.name`.
            let mut names = (file.outline.identifiers_in(&user_member.range).iter())
                .filter(|it| !it.is_selected || !file.is_own(user_member));
            user != at && names.any(|it| it.name == members[at].name)
        };
        loop {
            let staying = || (0..members.len()).filter(|it| !gone.contains(it));
            let is_orphan = |&at: &usize| {
                let is_plain = (members[at].annotations.iter())
                    .all(|it| ["SuppressWarnings", "TempDir"].contains(&it.as_str()));
                is_plain
                    && self.is_own(&members[at])
                    && (0..members.len()).any(|it| uses(before, it, at))
                    && !staying().any(|it| uses(self, it, at))
            };
            match staying().find(is_orphan) {
                Some(orphan) => gone.insert(orphan),
                None => return gone,
            };
        }
    }
}

/// Whether a member of a printed suite is one of these tests, or serves them.
fn is_needed(outline: &Outline, member: &Member, tests: &[&Member]) -> bool {
    let is_chosen = |it: &Member| tests.iter().any(|test| test.range == it.range);
    let mut users = (outline.members.iter())
        .filter(|it| it.range != member.range && (it.kind != Kind::Test || is_chosen(it)));
    match member.kind {
        Kind::Test => is_chosen(member),
        _ if tests.is_empty() => false,
        _ => {
            member.annotations.iter().any(|it| it != "SuppressWarnings")
                || users.any(|it| outline.names_in(&it.range).contains(member.name.as_str()))
        }
    }
}

/// How many words two names start with in common, and more for the same name.
pub fn likeness(a: &str, b: &str) -> usize {
    split(a).zip(split(b)).take_while(|it| it.0 == it.1).count() + usize::from(a == b)
}

/// The white space before a position.
fn gap_before(outline: &Outline, at: usize) -> Range<usize> {
    outline.text[..at].trim_end().len()..at
}

fn line_count(gap: &[u8]) -> usize {
    gap.iter().filter(|&&it| it == b'\n').count()
}

/// A member with the comment on the lines right above it.
fn with_comment(outline: &Outline, member: &Member) -> Range<usize> {
    let gap = gap_before(outline, member.range.start);
    let above = outline.comments.iter().find(|it| it.range.end == gap.start);
    let starts_line = |it: &&super::outline::Comment| {
        outline.text[gap_before(outline, it.range.start)].contains('\n')
    };
    above
        .filter(starts_line)
        .map_or(member.range.start, |it| it.range.start)..member.range.end
}

impl<'a> Merge<'a> {
    fn of(file: &'a SuiteFile, removed: &BTreeSet<usize>) -> Self {
        let (outline, mut merge) = (
            &file.outline,
            Self {
                file,
                pieces: Vec::new(),
            },
        );
        let mut done = outline.body.start;
        for (at, member) in outline.members.iter().enumerate() {
            let (whole, is_gone) = (with_comment(outline, member), removed.contains(&at));
            merge.push_loose(done..whole.start);
            done = whole.end;
            let mut piece = Piece {
                member: Some(member),
                is_gone,
                ..merge.piece(whole.clone())
            };
            let inside = outline
                .comments
                .iter()
                .filter(|it| is_gone && whole.contains(&it.range.start));
            for comment in inside.filter(|it| !file.is_own_comment(it)) {
                let indent = piece
                    .gap
                    .rsplit(|&it| it == b'\n')
                    .next()
                    .unwrap_or_default();
                let next_line = [&with_line_ends_of(&file.bytes, "\n"), indent].concat();
                merge.pieces.push(Piece {
                    gap: std::mem::replace(&mut piece.gap, next_line),
                    ..merge.piece(comment.range.clone())
                });
                piece.has_lost_comments = true;
            }
            merge.pieces.push(piece);
        }
        merge.push_loose(done..outline.body.end);
        merge
    }

    fn piece(&self, range: Range<usize>) -> Piece<'a> {
        Piece {
            gap: self.file.bytes[gap_before(&self.file.outline, range.start)].into(),
            text: self.file.bytes[range].into(),
            ..Piece::default()
        }
    }

    /// What lies between two members.
    fn push_loose(&mut self, range: Range<usize>) {
        let text = &self.file.outline.text[range.clone()];
        let first_line = text.split('\n').next().unwrap_or_default();
        // A comment that starts on a member's last line stays with that member.
        let cut = if first_line.trim_start().starts_with("//") {
            first_line.len()
        } else {
            0
        };
        for (start, part) in [
            (range.start, &text[..cut]),
            (range.start + cut, &text[cut..]),
        ] {
            if !part.trim().is_empty() {
                let start = start + part.len() - part.trim_start().len();
                self.pieces
                    .push(self.piece(start..start + part.trim().len()));
            }
        }
    }

    fn members(&self) -> impl Iterator<Item = (usize, &'a Member)> {
        let pieces = self.pieces.iter().enumerate().filter(|it| !it.1.is_gone);
        pieces.filter_map(|(at, it)| Some((at, it.member?)))
    }

    /// Whether the file has such a test, or had one that a person has since changed or deleted.
    fn has_or_declines(&self, test: &Member) -> bool {
        let is_there =
            |hash: &&String| self.file.outline.members.iter().any(|it| it.hash == **hash);
        let mut declined = self.file.record.own.iter().filter(|it| !is_there(it));
        self.members().any(|it| is_twin(&it.1.hash, test)) || declined.any(|it| is_twin(it, test))
    }

    fn add(&mut self, new: &'a Additions, member: &'a Member) {
        if self.members().any(|it| serves_as(it.1, member)) {
            return;
        }
        // What turns out to be as it was keeps its bytes.
        let was_there =
            |it: &&mut Piece| it.is_gone && it.member.is_some_and(|it| it.hash == member.hash);
        if let Some(piece) = self
            .pieces
            .iter_mut()
            .find(was_there)
            .filter(|it| !it.has_lost_comments)
        {
            piece.is_gone = false;
            return;
        }
        let range = with_comment(&new.outline, member);
        let mut text = new.source[range.clone()].to_string();
        if phase(member).is_some() {
            let done = |it: &&Statement| {
                let mut alike = self.members().filter(|old| phase(old.1) == phase(member));
                alike.any(|old| old.1.statements.iter().any(|old| old.tokens == it.tokens))
            };
            let line = |it: &Statement| {
                &new.source[gap_before(&new.outline, it.range.start).start..it.range.end]
            };
            let missing: String = member
                .statements
                .iter()
                .filter(|it| !done(it))
                .map(line)
                .collect();
            if missing.is_empty() || self.extend_fixture(member, &missing).is_some() {
                return;
            }
            let end = member
                .statements
                .last()
                .map_or(range.end, |it| it.range.end);
            text = [
                &new.source[range.start..=member.body_start],
                &missing,
                &new.source[end..range.end],
            ]
            .concat();
        }
        let gap = &new.source[gap_before(&new.outline, range.start)];
        let lines = if member.kind == Kind::Field {
            "\n"
        } else {
            "\n\n"
        };
        let piece = Piece {
            gap: with_line_ends_of(
                &self.file.bytes,
                &format!("{lines}{}", gap.trim_start_matches('\n')),
            ),
            text: with_line_ends_of(&self.file.bytes, &text),
            member: Some(member),
            ..Piece::default()
        };
        self.place(piece, member);
    }

    /// Adds statements to the method of ours that runs in the same phase.
    fn extend_fixture(&mut self, new: &Member, statements: &str) -> Option<()> {
        let file = self.file;
        let (at, old) = self
            .members()
            .find(|it| phase(it.1) == phase(new) && file.is_own(it.1))?;
        let start = with_comment(&file.outline, old).start;
        let mut edits = Edits::to(&self.pieces[at].text);
        if new.throws && !old.throws {
            edits.insert(
                gap_before(&file.outline, old.body_start).start - start,
                " throws Exception",
            );
        }
        edits.insert(old.statements.last()?.range.end - start, statements);
        self.pieces[at].text = edits.applied();
        Some(())
    }

    /// A test goes where one of the most similar name was, or else after the last such.
    fn place(&mut self, mut piece: Piece<'a>, new: &Member) {
        let fitness = |it: &Piece| {
            let old = it.member?;
            let likeness = likeness(&old.name, &new.name);
            match (new.kind, old.kind) {
                (Kind::Test, Kind::Test) => {
                    Some((true, likeness.min(1), it.is_gone && likeness > 0, likeness))
                }
                (Kind::Field, Kind::Field) => {
                    Some((old.annotations == new.annotations, 0, false, 0))
                }
                (Kind::Field, _) => None,
                (_, Kind::Field) => Some((false, 0, false, 0)),
                (Kind::Test, _) => phase(old).map(|_| (false, 0, false, 0)),
                _ if phase(new).is_some() => phase(old).map(|_| (false, 0, false, 0)),
                _ => Some((true, 0, false, 0)),
            }
        };
        let ranked = self
            .pieces
            .iter()
            .enumerate()
            .filter_map(|(at, it)| Some((fitness(it)?, at)));
        // Of several places that are free, the first is taken first.
        let best =
            ranked.max_by_key(|&(rank, at)| (rank, if rank.2 { usize::MAX - at } else { at }));
        match best {
            Some(((.., true, _), at)) => {
                piece.gap = std::mem::take(&mut self.pieces[at].gap);
                self.pieces[at] = piece;
            }
            Some((_, at)) => {
                let same_line = self.pieces[at + 1..]
                    .iter()
                    .take_while(|it| it.member.is_none() && line_count(&it.gap) == 0);
                self.pieces.insert(at + 1 + same_line.count(), piece);
            }
            None => {
                if let Some(first) = self.pieces.first().filter(|it| line_count(&it.gap) > 1) {
                    piece.gap.clone_from(&first.gap);
                }
                self.pieces.insert(0, piece);
            }
        }
    }

    fn body(self) -> Vec<u8> {
        let (mut bytes, mut widest) = (Vec::new(), Vec::new());
        for piece in self.pieces {
            let gap = match line_count(&widest) > line_count(&piece.gap) {
                true => std::mem::take(&mut widest),
                false => piece.gap,
            };
            widest.clear();
            match piece.is_gone {
                true => widest = gap,
                false => bytes.extend(gap.into_iter().chain(piece.text)),
            }
        }
        bytes
    }
}
