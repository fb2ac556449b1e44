//! Asks the static analysis about a decision, and remembers its answers.

use std::hash::BuildHasher;
use std::sync::Arc;

use program::analysis::sides::changes::changed_arguments;
use program::analysis::sides::library::{self, Contact};
use program::analysis::sides::{Facts, Flow, Reach, Region, Sides, Situation, Source, Summaries};
use program::{ClassId, Kind, Method, MethodId};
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

#[derive(PartialEq, Eq, Hash)]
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

#[derive(Default)]
pub struct Surveys<'p> {
    regions: FxHashMap<(MethodId, u32, Extent), Arc<Survey<'p>>>,
    summaries: Summaries<'p>,
    answers: FxHashMap<Question, Arc<Sides>>,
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
        let mut instantiated: Vec<ClassId> =
            self.unstable.census.instances.keys().copied().collect();
        // Paths that made the same objects in another order share their answers.
        instantiated.sort_by_cached_key(|&it| self.program.class(it).fingerprint);
        let may_configure = self.settings.is_wary || self.is_probing_for_class();
        let may_read = may_configure || has_asked || self.initialising > 0 || self.misses_file();
        let allowed = (may_read, may_configure);
        let state = (&instantiated, operands, self.statics.keys(), allowed);
        let question = Question {
            subject,
            situation: FxBuildHasher.hash_one(state),
        };
        let surveys = &mut self.unstable.surveys;
        let (summaries, answers) = (&mut surveys.summaries, &mut surveys.answers);
        if answers.len() >= MAX_ANSWERS {
            answers.clear();
        }
        let situation = Situation {
            instantiated: &instantiated,
            passes_only_jdk: operands == Some(Operands::OnlyJdk),
            is_own: &|class| is_own(self.program, self.settings.class_under_test, class),
            is_initialised: &|class| self.statics.get(class.0).is_some(),
            may_read,
            may_configure,
        };
        let reach = || Reach::new(self.program, summaries, situation).sides(region, handlers);
        (answers.entry(question).or_insert_with(|| Arc::new(reach()))).clone()
    }
}
