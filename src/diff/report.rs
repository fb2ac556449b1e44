//! What `diff` found, as data. Its JSON is part of the manual.

use engine::diff::{Listed, Member, NEW, OLD};
use itertools::Itertools;
use program::{MethodId, Program};
use serde::Serialize;

use crate::java::Expr;
use crate::report::Place;

#[derive(Clone, Debug, Serialize)]
pub struct DiffReport {
    pub version: u32,
    /// The commit of the old version, unless a class path was given for it.
    pub commit: Option<String>,
    pub classes: Vec<ClassDiff>,
    pub added_classes: Vec<String>,
    pub removed_classes: Vec<String>,
    /// The other files in the class paths' folders that differ.
    pub changed_resources: Vec<String>,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display,
)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    #[strum(to_string = "differs")]
    Differs,
    #[default]
    #[strum(to_string = "no difference found")]
    NoDifferenceFound,
    #[strum(to_string = "same")]
    Same,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct ClassDiff {
    pub class: String,
    pub verdict: Verdict,
    pub methods: Vec<MethodDiff>,
    pub listed: Vec<Listing>,
    #[serde(flatten)]
    pub lines: Lines,
    pub missed_lines: Vec<Place>,
    /// The call sequences that ran on both versions.
    pub compared: u64,
    /// What kept the search from more.
    pub obstacles: Vec<String>,
    pub files: Vec<String>,
    pub rounds: u64,
    pub seconds: f64,
}

/// Those of the new version that methods without a proof lead to.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Lines {
    pub changed_lines: usize,
    pub reached_lines: usize,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct MethodDiff {
    pub method: String,
    pub verdict: Verdict,
    /// Whether its code, or that of its callees, has changed.
    pub changed: bool,
    #[serde(flatten)]
    pub lines: Lines,
    pub differences: Vec<DifferenceReport>,
}

#[derive(Clone, Debug, Serialize)]
pub struct DifferenceReport {
    /// Lines of Java, which assert the old outcome unless that is not to end.
    pub sequence: Vec<String>,
    pub old: String,
    pub new: String,
    /// The name of the test that `--out` writes for it.
    pub test: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Listing {
    pub kind: ListingKind,
    pub member: String,
    pub old: Option<String>,
    pub new: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ListingKind {
    Added,
    Removed,
    Declaration,
    Constant,
}

impl Default for DiffReport {
    fn default() -> Self {
        let (classes, added_classes, removed_classes, changed_resources) = Default::default();
        Self {
            version: 1,
            commit: None,
            classes,
            added_classes,
            removed_classes,
            changed_resources,
        }
    }
}

impl DiffReport {
    pub fn count(&self, verdict: Verdict) -> usize {
        self.classes
            .iter()
            .filter(|it| it.verdict == verdict)
            .count()
    }
}

/// What stands before the name of a nested class's member.
fn owner(program: &Program, class: program::ClassId) -> String {
    let name = program
        .class(class)
        .name
        .rsplit('/')
        .next()
        .unwrap_or_default();
    let nested = name.split_once('$').filter(|it| !it.0.is_empty());
    nested.map_or(String::new(), |it| it.1.replace('$', ".") + ".")
}

/// As in `add(int, String)` or `Node.next()`.
pub fn method_name(program: &Program, id: MethodId) -> String {
    let method = program.method(id);
    let parameters = method
        .erased()
        .parameters
        .into_iter()
        .map(Expr::Type)
        .join(", ");
    let owner = owner(program, method.class);
    match &*method.name {
        "<clinit>" => format!("{owner}static {{}}"),
        "<init>" => format!(
            "new {}({parameters})",
            program.class(method.class).simple_name()
        ),
        name => format!("{owner}{name}({parameters})"),
    }
}

fn member_name(program: &Program, member: Member, has_type: bool) -> String {
    let (ty, name) = match member {
        Member::Class(it) => return format!("class {}", program.class(it).simple_name()),
        Member::Method(it) => (program.method(it).erased().result, method_name(program, it)),
        Member::Field(it) => {
            let field = program.field(it);
            (
                Some(field.erased_type()),
                owner(program, field.class) + &field.name,
            )
        }
    };
    match ty.filter(|_| has_type) {
        Some(ty) => format!("{} {name}", Expr::Type(ty)),
        None => name,
    }
}

impl Listing {
    pub fn of(programs: [&Program; 2], listed: &Listed) -> Self {
        let (kind, member, [old, new]) = match *listed {
            Listed::OnlyIn(side, member) => {
                let kind = if side == OLD {
                    ListingKind::Removed
                } else {
                    ListingKind::Added
                };
                (
                    kind,
                    member_name(programs[side], member, true),
                    [None, None],
                )
            }
            Listed::Declaration(member, ref both) => {
                let both = both
                    .each_ref()
                    .map(|it| (!it.is_empty()).then(|| it.join(" ")));
                (
                    ListingKind::Declaration,
                    member_name(programs[NEW], member, false),
                    both,
                )
            }
            Listed::Constant(fields) => {
                let value = |side: usize| {
                    let field = programs[side].field(fields[side]);
                    let value = match field.constant.as_ref()? {
                        program::Constant::Number(_, bits) => {
                            Expr::Number(field.erased_type().primitive()?, *bits)
                        }
                        program::Constant::String(text) => Expr::Text(text.clone()),
                        _ => return None,
                    };
                    Some(value.to_string())
                };
                (
                    ListingKind::Constant,
                    member_name(programs[NEW], Member::Field(fields[NEW]), false),
                    [OLD, NEW].map(value),
                )
            }
        };
        Self {
            kind,
            member,
            old,
            new,
        }
    }
}
