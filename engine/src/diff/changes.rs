//! What has changed between two versions, as far as their class files tell.

use std::collections::BTreeSet;

use itertools::Itertools;
use program::{ClassId, Counterparts, Method, MethodId, Program};
use solver::{Config, Deadline};

use super::code::{self, Place};
use super::listing::{self, Listed, callable_in};
use super::proof::Prover;
use super::reach::{Node, Reach};
use super::{NEW, OLD, reflection};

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

    pub(super) fn has_changed(&self, side: usize, class: ClassId) -> bool {
        self.versions[side].has_changed(class)
    }

    /// Takes only the methods that are wanted. None counts as the same yet.
    pub fn of_class(
        &self,
        classes: [ClassId; 2],
        is_wanted: impl Fn(&Method) -> bool,
    ) -> ClassChange {
        let ([old, new], there) = (self.programs(), self.versions[OLD].there);
        let nests = [old.nest(classes[OLD]), new.nest(classes[NEW])];
        let own = |side: usize| {
            let all = self.programs()[side].methods_in(&nests[side]);
            all.filter(|it| is_wanted(it) && self.is_entry(side, it))
                .collect_vec()
        };
        let pairs = (own(OLD).into_iter()).filter_map(|it| Some([it.id, callable_in(there, it)?]));
        // The class may have inherited one before, or kept it to itself.
        let back = |it: &Method| Some([callable_in(there.reversed(), it)?, it.id]);
        let pairs = pairs.chain(own(NEW).into_iter().filter_map(back));
        let inherited = nests[OLD].iter().flat_map(|&it| self.inherited(it));
        let inherited =
            inherited.filter(|&it| is_wanted(new.method(it[NEW])) && self.is_touched(it));
        let pairs = pairs.chain(inherited).unique();
        let entry = |methods: [MethodId; 2]| Entry {
            methods,
            is_touched: self.is_touched(methods),
            is_same: false,
        };
        ClassChange {
            classes,
            entries: pairs.map(entry).collect(),
            listed: listing::of(there, &nests, &is_wanted),
        }
    }

    fn is_touched(&self, methods: [MethodId; 2]) -> bool {
        let mut both = self.versions.iter().zip(methods);
        self.versions[OLD].there.method(methods[OLD]) != Some(methods[NEW])
            || both.any(|(version, it)| version.is_touched(Node::Method(it)))
    }

    /// What each version runs for the methods that a class of the old one inherits.
    fn inherited(&self, class: ClassId) -> impl Iterator<Item = [MethodId; 2]> {
        let version = &self.versions[OLD];
        let (there, program) = (version.there, version.there.from);
        let above = program.supertypes(class).skip(1);
        let methods =
            (above.filter(|it| version.is_read(it.id))).flat_map(|it| program.methods_of(it.id));
        let selected = methods.filter(move |it| {
            it.takes_receiver()
                && !it.flags.is_private()
                && self.is_entry(OLD, it)
                && behind_bridge(program, program.select(class, it.id)) == it.id
        });
        selected.filter_map(move |it| {
            let other = (there.to).find_method(there.class(class)?, &it.name, &it.descriptor)?;
            Some([it.id, behind_bridge(there.to, other)])
        })
    }

    fn is_entry(&self, side: usize, method: &Method) -> bool {
        let (program, flags) = (self.programs()[side], method.flags);
        let is_called_by_reflection = || {
            self.versions[side].is_suspect(Node::Method(method.id))
                && (reflection::is_hook(program, method)
                    || reflection::is_stranded(program, method))
        };
        !flags.is_synthetic()
            && !flags.is_abstract()
            && !program.class(method.class).flags.is_synthetic()
            && (!flags.is_private() || is_called_by_reflection())
    }

    /// The methods of the nested classes that only one version has, such as an iterator's. They are
    /// compared as a part of the entries that hand out their objects.
    pub fn names_in_exclusive_classes(&self, change: &ClassChange) -> Vec<String> {
        let names = [OLD, NEW].into_iter().flat_map(|side| {
            let there = self.versions[side].there;
            let nest = there.from.nest(change.classes[side]).into_iter();
            let classes = nest.filter(move |&it| there.class(it).is_none());
            let methods = classes.flat_map(move |it| there.from.methods_of(it));
            let offered = methods.filter(|it| it.flags.is_public() && !it.is_constructor());
            offered.map(|it| it.name.clone())
        });
        names.collect()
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

/// javac gives a public class a bridge to each public method of a superclass that is not public.
fn behind_bridge(program: &Program, id: MethodId) -> MethodId {
    let bridge = program.method(id);
    let mut callees = program.callees(id).filter(|_| bridge.flags.is_bridge());
    (callees.find(|&it| program.method(it).descriptor == bridge.descriptor)).unwrap_or(id)
}
