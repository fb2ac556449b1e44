//! What has changed between two versions, as far as their class files tell.

use std::collections::BTreeSet;

use itertools::Itertools;
use program::{ClassId, Counterparts, Field, Method, MethodId, Program};
use solver::{Config, Deadline};

use super::code::{self, Place};
use super::proof::Prover;
use super::reach::{Node, Reach};
use super::{NEW, OLD};

/// These say nothing to a running program, or are a compiler's own.
const IDLE_ANNOTATIONS: &str =
    "@Deprecated @FunctionalInterface @SafeVarargs @Metadata( @DebugMetadata(";

pub struct Changes<'p> {
    versions: [Reach<'p>; 2],
}

/// A method that both versions have, and that code outside its class may call.
pub struct Entry {
    pub methods: [MethodId; 2],
    /// Whether its code, or that of its callees, has changed.
    pub is_touched: bool,
    pub is_same: bool,
}

/// A member of one version, or its class itself.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Member {
    Class(ClassId),
    Method(MethodId),
    Field(program::FieldId),
}

/// What is told, and not compared.
pub enum Listed {
    /// Only this version lets others use it.
    OnlyIn(usize, Member),
    /// Those of the old version that are gone, and the new ones. The member is the new version's.
    Annotations(Member, [Vec<String>; 2]),
    /// A compiler copies such a value into the code that uses it.
    Constant([program::FieldId; 2]),
}

pub struct ClassChange {
    pub classes: [ClassId; 2],
    pub entries: Vec<Entry>,
    pub listed: Vec<Listed>,
}

impl ClassChange {
    pub fn is_touched(&self) -> bool {
        !self.listed.is_empty() || self.entries.iter().any(|it| it.is_touched)
    }
}

impl<'p> Changes<'p> {
    /// `files` are those that differ, and `classes` all that will be asked about.
    pub fn new(
        there: Counterparts<'p>,
        files: &'p BTreeSet<String>,
        classes: &[[ClassId; 2]],
    ) -> Self {
        let reach = |side: usize, there: Counterparts<'p>| {
            let nests = classes.iter().flat_map(|it| there.from.nest(it[side]));
            // A method that has moved up is compared where it is now.
            let above = nests.flat_map(|it| there.from.supertypes(it));
            let all = above.filter(|it| it.is_on_class_path()).map(|it| it.id);
            Reach::of(
                there,
                files,
                &all.unique().collect_vec(),
                classes.iter().map(|it| it[side]),
            )
        };
        let (old, new) = rayon::join(|| reach(OLD, there), || reach(NEW, there.reversed()));
        Self {
            versions: [old, new],
        }
    }

    pub fn programs(&self) -> [&'p Program; 2] {
        self.versions.each_ref().map(|it| it.there.from)
    }

    /// Takes only the methods that are wanted. None counts as the same yet.
    pub fn of_class(
        &self,
        classes: [ClassId; 2],
        is_wanted: impl Fn(&Method) -> bool,
    ) -> ClassChange {
        let ([old, new], there) = (self.programs(), self.versions[OLD].there);
        let nests = [old.nest(classes[OLD]), new.nest(classes[NEW])];
        let is_entry = |it: &&Method| {
            !it.flags.is_private() && !it.flags.is_synthetic() && !it.flags.is_abstract()
        };
        let is_written = |it: &&Method| !old.class(it.class).flags.is_synthetic() && is_wanted(it);
        let pairs = old
            .methods_in(&nests[OLD])
            .filter(is_entry)
            .filter(is_written);
        let pairs = pairs.filter_map(|it| Some([it.id, callable_in(there, it)?]));
        let entry = |methods: [MethodId; 2]| Entry {
            methods,
            is_touched: [OLD, NEW]
                .iter()
                .any(|&it| self.versions[it].is_touched(Node::Method(methods[it]))),
            is_same: false,
        };
        let mut entries = Vec::from_iter(pairs.map(entry));
        // A method that the class only inherited before.
        let overrides = new
            .methods_in(&nests[NEW])
            .filter(is_entry)
            .filter(|it| is_wanted(it));
        let overrides = overrides.filter(|it| there.reversed().method(it.id).is_none());
        let overrides =
            overrides.filter_map(|it| Some([callable_in(there.reversed(), it)?, it.id]));
        entries.extend(overrides.map(entry));
        let mut listed = Vec::new();
        for side in [OLD, NEW] {
            let members = self.exclusive_members(side, &nests[side], &is_wanted);
            listed.extend(members.into_iter().map(|it| Listed::OnlyIn(side, it)));
        }
        for &class in &nests[NEW] {
            self.list_changed_members(class, &is_wanted, &mut listed);
        }
        ClassChange {
            classes,
            entries,
            listed,
        }
    }

    fn exclusive_members(
        &self,
        side: usize,
        nest: &[ClassId],
        is_wanted: impl Fn(&Method) -> bool,
    ) -> Vec<Member> {
        let (there, program) = (self.versions[side].there, self.programs()[side]);
        let is_named = |&&it: &&ClassId| {
            let about = program.class(it);
            !about.source_flags().is_private()
                && about.attributes.enclosing.is_none()
                && !about.flags.is_synthetic()
        };
        let mut members = Vec::new();
        for &class in nest.iter().filter(is_named) {
            let Some(other) = there.class(class) else {
                members.push(Member::Class(class));
                continue;
            };
            let is_offered = |flags: program::Flags| !flags.is_private() && !flags.is_synthetic();
            let methods = program
                .methods_of(class)
                .filter(|it| is_offered(it.flags) && it.name != "<clinit>");
            let methods = methods.filter(|it| is_wanted(it) && callable_in(there, it).is_none());
            members.extend(methods.map(|it| Member::Method(it.id)));
            let is_kept = |it: &Field| {
                let found = there
                    .to
                    .find_field(other, &it.name)
                    .map(|it| there.to.field(it));
                found.is_some_and(|found| {
                    found.descriptor == it.descriptor && is_offered(found.flags)
                })
            };
            let fields = program
                .fields_of(class)
                .filter(|it| is_offered(it.flags) && !is_kept(it));
            members.extend(fields.map(|it| Member::Field(it.id)));
        }
        members
    }

    fn list_changed_members(
        &self,
        class: ClassId,
        is_wanted: impl Fn(&Method) -> bool,
        listed: &mut Vec<Listed>,
    ) {
        let ([old, new], back) = (self.programs(), self.versions[NEW].there);
        let mut compare = |member, both: Option<[BTreeSet<String>; 2]>| {
            let [then, now] = both.unwrap_or_default();
            let own = |all: &BTreeSet<String>, other| {
                let own = all
                    .difference(other)
                    .filter(|it| !program::starts_with_any(IDLE_ANNOTATIONS, it));
                own.cloned().collect_vec()
            };
            let changed = [own(&then, &now), own(&now, &then)];
            listed.extend(
                changed
                    .iter()
                    .any(|it| !it.is_empty())
                    .then_some(Listed::Annotations(member, changed)),
            );
        };
        let both = (back.class(class))
            .map(|it| [old.class(it), new.class(class)].map(|it| it.spelled_annotations()));
        compare(Member::Class(class), both);
        for method in new
            .methods_of(class)
            .filter(|it| !it.flags.is_synthetic() && is_wanted(it))
        {
            let both = (back.method(method.id)).map(|it| {
                [
                    old.spelled_method_annotations(it),
                    new.spelled_method_annotations(method.id),
                ]
            });
            compare(Member::Method(method.id), both);
        }
        let fields = new
            .fields_of(class)
            .filter_map(|it| Some([old.field(back.field(it.id)?), it]));
        let fields = fields.collect_vec();
        for [then, now] in &fields {
            compare(
                Member::Field(now.id),
                Some([
                    old.spelled_field_annotations(then),
                    new.spelled_field_annotations(now),
                ]),
            );
        }
        let value = |it: &Field| it.constant.as_ref().map(code::constant);
        let constants = fields
            .iter()
            .filter(|[then, now]| !now.flags.is_private() && value(then) != value(now));
        listed.extend(constants.map(|both| Listed::Constant(both.map(|it| it.id))));
    }

    pub fn prove(&self, change: &mut ClassChange, config: &Config, deadline: Deadline) {
        let mut prover = Prover::new(&self.versions, config, deadline);
        for entry in &mut change.entries {
            entry.is_same = prover.is_same(entry.methods);
        }
    }

    /// One instruction of each changed line that some entries lead to, the nearest first.
    pub fn lines<'e>(
        &self,
        side: usize,
        entries: impl IntoIterator<Item = &'e Entry>,
    ) -> Vec<Place> {
        let (version, there) = (&self.versions[side], self.versions[side].there);
        let methods = version.changed_methods(entries.into_iter().map(|it| it.methods[side]));
        let lines =
            |it| code::changed_lines((there.from, it), there.method(it).map(|it| (there.to, it)));
        methods.into_iter().flat_map(lines).collect()
    }
}

/// What a call of a method runs in the other version, which may inherit it.
fn callable_in(there: Counterparts, method: &Method) -> Option<MethodId> {
    let inherited = || {
        let class = there
            .class(method.class)
            .filter(|_| !method.name.starts_with('<'))?;
        there
            .to
            .find_method(class, &method.name, &method.descriptor)
    };
    let found = there.to.method(there.method(method.id).or_else(inherited)?);
    let is_alike = !found.flags.is_private() && found.flags.is_static() == method.flags.is_static();
    is_alike.then_some(found.id)
}
