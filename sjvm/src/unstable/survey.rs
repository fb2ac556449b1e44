//! Asks the static analysis about a decision, and remembers its answers.

use std::hash::BuildHasher;
use std::sync::Arc;

use indexmap::IndexSet;
use program::analysis::sides::changes::changed_arguments;
use program::analysis::sides::library::{self, Contact};
use program::analysis::sides::{Facts, Flow, Reach, Region, Sides, Situation, Source, Summaries};
use program::{ClassId, Kind, Method, MethodId, Program, UNCHECKED};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::operands::Operands;
use super::{Site, is_own};
use crate::Vm;

/// Answers depend on the state of the run, so there is no end to them.
const MAX_ANSWERS: usize = 4096;

/// How much of a method a region spans, from one instruction on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Extent {
    /// As much as the instruction decides on.
    Decision,
    UntilJoin,
    Rest,
    Handlers,
}

pub struct Survey<'p> {
    pub region: Region,
    pub facts: Facts<'p>,
    /// Its method asks about a file.
    asks: bool,
    extent: Extent,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Subject {
    /// The methods and instructions that wait, or a whole method.
    sites: Vec<(MethodId, u32)>,
    /// A whole method has none.
    extent: Option<Extent>,
}

#[derive(PartialEq, Eq, Hash)]
struct Question {
    subject: Subject,
    /// A digest of the classes that are initialised, and of those that have objects.
    situation: u64,
}

/// What a question takes for granted, the state of the heap aside.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Leeway {
    operands: Option<Operands>,
    may_read: bool,
    may_configure: bool,
}

/// An answer for all the classes that had had objects, which holds for any part of them.
struct WideAnswer {
    /// How many of [`Surveys::seen`] those were.
    seen: usize,
    initialised: Vec<u32>,
    sides: Arc<Sides>,
}

#[derive(Default)]
pub struct Surveys<'p> {
    regions: FxHashMap<(MethodId, u32, Extent), Arc<Survey<'p>>>,
    summaries: Summaries<'p>,
    answers: FxHashMap<Question, Arc<Sides>>,
    /// The classes that had objects at any decision of a wary run.
    seen: IndexSet<ClassId, FxBuildHasher>,
    wide_answers: FxHashMap<(Subject, Leeway), WideAnswer>,
}

/// The sides of a branch in a `try`, if they throw nothing that it takes.
fn within_try<'p>(
    program: &Program,
    site: Site<'p>,
    facts: impl Fn(&Region) -> Facts<'p>,
) -> Option<Region> {
    let is_checked = |caught: ClassId| {
        let overlaps = |it| program.is_subtype(caught, it) || program.is_subtype(it, caught);
        !(UNCHECKED.iter()).any(|it| program.load(it).is_ok_and(overlaps))
    };
    let around = || site.code.handlers_at(site.insn);
    let mut caught = around().filter_map(|it| it.catches.as_ref());
    let handlers = Vec::from_iter(around().map(|it| it.target));
    let takes_only_checked = caught.all(|it| program.resolve_class(it).is_ok_and(is_checked));
    (!handlers.is_empty()).then_some(())?;
    let region = Flow::without(site.code, &handlers).until_join(site.insn);
    let facts = facts(&region);
    (!facts.can_raise || takes_only_checked && !facts.rejects).then_some(region)
}

impl<'p> Vm<'p> {
    pub(super) fn survey(&mut self, site: Site<'p>, extent: Extent) -> Arc<Survey<'p>> {
        let (program, at) = (self.program, site.insn);
        let survey = || {
            let flow = Flow::of(site.code);
            let facts = |region: &Region| Facts::of(program, site.method, &flow, region);
            let insn = &site.code.insns[at as usize];
            let goes_on = insn.falls_through() && insn.targets().is_empty();
            let region = match extent {
                Extent::Decision if goes_on && !facts(&flow.only(at)).rejects => flow.only(at),
                Extent::Decision if let Some(it) = within_try(program, site, facts) => it,
                Extent::Decision | Extent::UntilJoin => flow.until_join(at),
                Extent::Rest => flow.rest(at),
                Extent::Handlers => flow.handling(at),
            };
            Arc::new(Survey {
                facts: facts(&region),
                asks: library::asks(program, site.method.id),
                region,
                extent,
            })
        };
        let regions = &mut self.unstable.surveys.regions;
        let known = regions.entry((site.method.id, at, extent));
        known.or_insert_with(survey).clone()
    }

    /// The sides of a region at the first site, whose callers are at the others.
    pub(super) fn sides(
        &mut self,
        sites: &[Site<'p>],
        survey: &Survey<'p>,
        operands: Option<Operands>,
    ) -> Arc<Sides> {
        let is_handled = |site: &Site| {
            survey.facts.can_raise && site.code.handlers_at(site.insn).next().is_some()
        };
        let handling: Vec<Site> = sites.iter().copied().filter(is_handled).collect();
        let handlers = handling.iter().map(|&it| self.survey(it, Extent::Handlers));
        let handlers: Vec<_> = handlers.collect();
        let handlers: Vec<&Facts> = handlers.iter().map(|it| &it.facts).collect();
        let named = sites[..1].iter().chain(&handling);
        let named = named.map(|it| (it.method.id, it.insn)).collect();
        let subject = Subject {
            sites: named,
            extent: Some(survey.extent),
        };
        self.answer(subject, operands, survey.asks, &survey.facts, &handlers)
    }

    /// The sides of a call, on any receiver. Its arguments lie in the registers from 0 on.
    pub(super) fn sides_of_call(
        &mut self,
        callee: &Method,
        operands: Option<Operands>,
    ) -> Arc<Sides> {
        let program = self.program;
        let owners = program.supertypes(callee.class);
        let overridden = (owners.filter(|_| callee.takes_receiver() && operands.is_none()))
            .filter_map(|it| program.declared_method(it.id, &callee.name, &callee.descriptor));
        let mut facts = Facts {
            first_call: Some((callee.id, false)),
            ..Facts::default()
        };
        facts.calls.extend(overridden.map(|it| (it.id, true)));
        let changed = (self.is_jdk(callee.class)).then(|| changed_arguments(program, callee));
        for (position, (register, kind)) in Kind::registers(&callee.arguments).enumerate() {
            if changed.as_ref().is_some_and(|it| it.contains(&position)) {
                facts.changed.push(Source::Held(register));
            } else if kind == Kind::Reference {
                facts.passed.push(Source::Held(register));
            }
        }
        let subject = Subject {
            sites: vec![(callee.id, 0)],
            extent: None,
        };
        self.answer(subject, operands, false, &facts, &[])
    }

    /// Code that asks whether the JDK has a class of a fixed name loads no unknown one by that.
    fn is_probing_for_class(&self) -> bool {
        let running = self.linked.method_at(self.thread.pc);
        running.is_some_and(|it| it.name == "forName0") && !self.get(0).is_unstable()
    }

    /// Whether the decision is that a file is missing, so that its other side only does better.
    fn misses_file(&self) -> bool {
        let running = self.linked.method_at(self.thread.pc);
        running.is_some_and(|it| {
            let is_native = self.is_jdk(it.class) && self.linked.code_at(self.thread.pc).is_none();
            let reads = || library::contact(self.program, it) == Contact::Reads;
            is_native && (it.name == "newInputStream" || reads())
        })
    }

    fn answer(
        &mut self,
        subject: Subject,
        operands: Option<Operands>,
        has_asked: bool,
        region: &Facts<'p>,
        handlers: &[&Facts<'p>],
    ) -> Arc<Sides> {
        let may_configure = self.settings.is_wary || self.is_probing_for_class();
        let may_read = may_configure || has_asked || self.initialising > 0 || self.misses_file();
        let leeway = Leeway {
            operands,
            may_read,
            may_configure,
        };
        let read_widely = |vm: &mut Self, classes: &[ClassId]| {
            vm.read_sides((classes, &[]), leeway, region, handlers)
        };
        if self.settings.is_wary
            && let Some(sides) =
                self.wide_answer((subject.clone(), leeway), &self.instantiated(), read_widely)
        {
            return sides;
        }
        // Paths that made the same objects in another order share their answers.
        let digest = |&it: &ClassId| {
            (self.program.class(it).fingerprint).rotate_left(self.has_only_constants(it).into())
        };
        let classes = self
            .unstable
            .census
            .instances
            .keys()
            .map(digest)
            .fold(0, u64::wrapping_add);
        let question = Question {
            subject,
            situation: FxBuildHasher.hash_one((classes, self.statics.keys(), leeway)),
        };
        if let Some(sides) = self.unstable.surveys.answers.get(&question) {
            return sides.clone();
        }
        let instantiated = self.instantiated();
        let mut constants = instantiated.clone();
        constants.retain(|&it| self.has_only_constants(it));
        let sides = self.read_sides((&instantiated, &constants), leeway, region, handlers);
        let answers = &mut self.unstable.surveys.answers;
        if answers.len() >= MAX_ANSWERS {
            answers.clear();
        }
        answers.insert(question, sides.clone());
        sides
    }

    /// The classes that have objects, in an order that no path changes.
    fn instantiated(&self) -> Vec<ClassId> {
        let mut classes = Vec::from_iter(self.unstable.census.instances.keys().copied());
        classes.sort_by_cached_key(|&it| self.program.class(it).fingerprint);
        classes
    }

    /// A wary run decides at every hash, and each test has other objects. So its sides are read for
    /// those of all tests together, and only if that finds harm for each alone. The answers depend
    /// on the runs before, which one machine makes in a fixed order.
    fn wide_answer(
        &mut self,
        key: (Subject, Leeway),
        instantiated: &[ClassId],
        read: impl FnOnce(&mut Self, &[ClassId]) -> Arc<Sides>,
    ) -> Option<Arc<Sides>> {
        let seen = &mut self.unstable.surveys.seen;
        let positions = instantiated.iter().map(|&it| seen.insert_full(it).0 + 1);
        let needed = positions.max().unwrap_or(0);
        if let Some(known) = self.unstable.surveys.wide_answers.get(&key) {
            known.sides.outside.is_none().then_some(())?;
            let is_initialised = |&class: &u32| self.statics.get(class).is_some();
            if needed <= known.seen && known.initialised.iter().all(is_initialised) {
                return Some(known.sides.clone());
            }
        }
        let seen = Vec::from_iter(self.unstable.surveys.seen.iter().copied());
        let sides = read(self, &seen);
        let mut initialised = self.statics.keys().to_vec();
        initialised.retain(|&it| self.statics.get(it).is_some());
        let answer = WideAnswer {
            seen: seen.len(),
            initialised,
            sides: sides.clone(),
        };
        self.unstable.surveys.wide_answers.insert(key, answer);
        sides.outside.is_none().then_some(sides)
    }

    fn read_sides(
        &mut self,
        (instantiated, constants): (&[ClassId], &[ClassId]),
        leeway: Leeway,
        region: &Facts<'p>,
        handlers: &[&Facts<'p>],
    ) -> Arc<Sides> {
        let situation = Situation {
            instantiated,
            constants,
            passes_only_jdk: leeway.operands == Some(Operands::OnlyJdk),
            is_own: &|class| is_own(self.program, self.settings.class_under_test, class),
            is_initialised: &|class| self.statics.get(class.0).is_some(),
            may_read: leeway.may_read,
            may_configure: leeway.may_configure,
        };
        let reach = Reach::new(
            self.program,
            &mut self.unstable.surveys.summaries,
            situation,
        );
        Arc::new(reach.sides(region, handlers))
    }
}
