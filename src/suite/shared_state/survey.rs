//! Which static state the tests of a suite touch.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use engine::catalog::Action;
use engine::catalog::access::Access;
use engine::harness::observe;
use engine::harness::runner::{Mode, Runner};
use indexmap::{IndexMap, IndexSet};
use program::{ClassId, Field, FieldId};
use rustc_hash::FxHashSet;
use sjvm::{ChoicePoint, OutcomeId, Ref, Value};

use super::handles::{Handle, Way, call_named};
use super::roots::{Part, Roots};
use super::usage::{Nature, Usage, Usages};
use crate::suite::Test;

const CURRENT_THREAD: (&str, &str) = ("java/lang/Thread", "currentThread()Ljava/lang/Thread;");
pub const THREAD_LOCAL_GET: (&str, &str) = ("java/lang/ThreadLocal", "get()Ljava/lang/Object;");

/// A root that some test reads or writes.
pub struct Piece {
    pub nature: Nature,
    pub usage: Option<Rc<Usage>>,
    /// Each with the value that it saves in the clean state.
    pub handles: Vec<(Handle, Value)>,
    /// The outcomes that those cover.
    pub covers: Vec<OutcomeId>,
    /// Slots beyond its own that were seen to matter.
    pub also: IndexSet<usize>,
    /// Its first value is the program's, not one that the JVM or the test runner chose.
    pub is_programs: bool,
}

/// The roots that one test touches.
#[derive(Default)]
pub struct Footprint {
    pub touched: BTreeSet<usize>,
    pub written: BTreeMap<usize, Vec<(usize, Part)>>,
    /// It changes some slot that was there before it, be it only in a cache of the JDK.
    pub leaves_trace: bool,
    /// The slots that it changes by hand, in an object that it did not make.
    by_hand: Vec<usize>,
    /// The classes whose methods were running when one of its scopes answered.
    served_by_scopes: FxHashSet<ClassId>,
}

pub struct Survey<'a, 'p> {
    pub runner: &'a mut Runner<'p>,
    pub clean: ChoicePoint,
    pub roots: Roots,
    pub pieces: BTreeMap<usize, Piece>,
    pub footprints: Vec<Footprint>,
    /// For each test, a cache or singleton that would keep what one of its scopes answers.
    pub mocked_caches: Vec<Option<FieldId>>,
    pub access: Access<'p>,
    pub usages: Usages<'p>,
}

impl Piece {
    pub fn is_refilled(&self) -> bool {
        matches!(&self.handles[..], [(only, _)] if matches!(only.way, Way::Contents(..)))
    }

    pub fn is_set_first(&self) -> bool {
        (self.handles.iter()).any(|(it, _)| it.first.is_some() || it.way == Way::InterruptFlag)
    }
}

impl<'a, 'p> Survey<'a, 'p> {
    pub fn of(runner: &'a mut Runner<'p>, tests: &[Test]) -> Option<Self> {
        let (program, subject) = (runner.vm.program, runner.catalog.subject);
        runner.resume(0);
        let thread = call_named(runner, CURRENT_THREAD, &[])?.as_object()?;
        let mut survey = Self {
            clean: runner.vm.choice_point(),
            runner,
            roots: Roots::default(),
            pieces: BTreeMap::new(),
            footprints: Vec::new(),
            mocked_caches: Vec::new(),
            access: Access::from_package_of(program, subject),
            usages: Usages::new(program, subject),
        };
        survey.watch(thread, tests);
        survey.mocked_caches = (0..tests.len()).map(|it| survey.mocked_cache(it)).collect();
        if survey.create_lazy_objects() {
            survey.watch(thread, tests);
        }
        for root in survey.touched() {
            survey.classify(root);
        }
        let by_hand = survey.footprints.iter().flat_map(|it| &it.by_hand);
        for slot in by_hand.copied().collect::<Vec<_>>() {
            // Calling a shared object may fill what it keeps lazily.
            let is_lazy = survey.root_at(slot).is_some_and(|root| {
                survey.roots.all[root].object.is_some()
                    && survey.nature_of(root) == Some(Nature::Cache)
            });
            if !is_lazy {
                survey.treat_as_state(slot);
            }
        }
        Some(survey)
    }

    pub fn return_to_clean(&mut self) {
        self.runner.rebase(self.clean);
    }

    pub fn field(&self, root: usize) -> &'p Field {
        self.access.program.field(self.roots.all[root].field)
    }

    pub fn nature_of(&self, root: usize) -> Option<Nature> {
        self.pieces.get(&root).map(|it| it.nature)
    }

    pub fn root_at(&self, slot: usize) -> Option<usize> {
        self.roots.owner(&self.runner.vm, slot).map(|it| it.0)
    }

    pub fn is_written(&self, root: usize) -> bool {
        (self.footprints.iter()).any(|it| it.written.contains_key(&root))
    }

    fn touched(&self) -> BTreeSet<usize> {
        BTreeSet::from_iter(self.footprints.iter().flat_map(|it| &it.touched).copied())
    }

    /// Runs a test with its checks, and leaves the machine as it does.
    pub fn perform(&mut self, test: &Test) {
        self.runner.run(&test.chosen.case, Mode::Concrete);
        for check in &test.checks {
            self.runner
                .on_the_path(|runner| observe::perform(runner, &test.chosen.case, &check.view));
        }
        self.runner.close();
        self.take_coverage();
    }

    pub fn take_coverage(&mut self) -> Vec<OutcomeId> {
        let tallies = self.runner.vm.coverage.drain();
        let covered = tallies.filter(|(_, tally)| tally.hits > tally.voided);
        covered.map(|(outcome, _)| outcome).collect()
    }

    /// The slots of the clean state that were written since the case began, with their old values.
    pub fn writes(&self) -> IndexMap<usize, Value> {
        let mut original = IndexMap::new();
        for (slot, old) in (self.runner.vm.heap).writes_since(self.runner.before(0).heap) {
            if self.clean.heap.covers(slot) {
                original.entry(slot).or_insert(old);
            }
        }
        original
    }

    /// The piece of state that a slot is part of.
    pub fn state_at(&self, slot: usize) -> Option<usize> {
        let (root, part) = self.roots.owner(&self.runner.vm, slot)?;
        let piece = self.pieces.get(&root)?;
        (piece.nature == Nature::State && (part == Part::Own || piece.also.contains(&slot)))
            .then_some(root)
    }

    /// Takes a slot for state, whatever its root looked like. Says whether that is news.
    pub fn treat_as_state(&mut self, slot: usize) -> bool {
        let Some((root, part)) = self.roots.owner(&self.runner.vm, slot) else {
            return false;
        };
        let Some(piece) = self.pieces.get_mut(&root) else {
            return false;
        };
        let is_new_slot = part == Part::Beyond && piece.also.insert(slot);
        let is_new_state = std::mem::replace(&mut piece.nature, Nature::State) != Nature::State;
        if is_new_state {
            self.find_handles(root);
        }
        is_new_slot || is_new_state
    }

    /// A cache's value comes from its key and from what the code that fills it calls.
    fn mocked_cache(&mut self, test: usize) -> Option<FieldId> {
        let Footprint {
            written,
            served_by_scopes,
            ..
        } = &self.footprints[test];
        let program = self.access.program;
        let fields = written
            .keys()
            .map(|&root| program.field(self.roots.all[root].field));
        let mut own = fields.filter(|it| {
            !served_by_scopes.is_empty() && program.class(it.class).is_on_class_path()
        });
        let found = own.find(|field| {
            let usage = self.usages.of(field.id);
            let writers = usage.writers.iter().map(|&it| program.method(it).class);
            usage.nature == Nature::Cache
                && writers
                    .chain([field.class])
                    .any(|it| served_by_scopes.contains(&it))
        });
        found.map(|it| it.id)
    }

    fn watch(&mut self, thread: Ref, tests: &[Test]) {
        self.return_to_clean();
        self.roots = Roots::of(&self.runner.vm, thread);
        self.footprints = tests.iter().map(|test| self.footprint(test)).collect();
    }

    fn footprint(&mut self, test: &Test) -> Footprint {
        self.return_to_clean();
        self.runner.vm.heap.log_reads(true);
        self.perform(test);
        let end = self.runner.vm.choice_point().heap;
        self.runner.vm.heap.log_reads(false);
        let (vm, start) = (&self.runner.vm, self.runner.before(0).heap);
        let reads = vm.heap.reads_between(start, end);
        let slots = reads.iter().map(|&it| it as usize);
        let read: FxHashSet<usize> = slots.filter(|&it| self.clean.heap.covers(it)).collect();
        drop(reads);
        let mut footprint = Footprint {
            touched: read.into_iter().filter_map(|it| self.root_at(it)).collect(),
            by_hand: self.changed_by_hand(test),
            served_by_scopes: self.runner.served_by_scopes().collect(),
            ..Footprint::default()
        };
        if !vm.heap.has_all_reads() {
            footprint.touched.extend(0..self.roots.all.len());
        }
        for (slot, old) in self.writes() {
            footprint.leaves_trace |= vm.heap.get(slot) != old;
            if let Some((root, part)) = self.roots.owner(vm, slot) {
                footprint.touched.insert(root);
                let slots = footprint.written.entry(root).or_default();
                slots.push((slot, part));
            }
        }
        footprint
    }

    /// What a test assigns, or has changed in a shared object that it passes to a call.
    fn changed_by_hand(&self, test: &Test) -> Vec<usize> {
        let (runner, vm) = (&*self.runner, &self.runner.vm);
        let mut slots = Vec::new();
        for (at, done) in runner.executed().iter().enumerate() {
            let step = &test.chosen.case.steps[at];
            let is_store = matches!(runner.catalog.invokable(step.call).action, Action::Store(_));
            let is_object = |&step: &usize| test.chosen.case.gives_object(runner.catalog, step);
            let arguments = step.results().filter(is_object);
            let shared: Vec<Ref> = arguments
                .filter_map(|it| runner.executed()[it].result.as_object())
                .filter(|it| self.clean.heap.covers(it.0 as usize))
                .collect();
            let is_passed = |(root, part): (usize, Part)| {
                let root = &self.roots.all[root];
                let mut objects = root.containers.iter().chain(&root.object);
                part == Part::Own && objects.any(|it| shared.contains(it))
            };
            let written = (vm.heap).writes_between(runner.before(at).heap, done.after.heap);
            slots.extend(written.map(|it| it as usize).filter(|&slot| {
                self.clean.heap.covers(slot)
                    && (is_store || self.roots.owner(vm, slot).is_some_and(is_passed))
            }));
        }
        slots
    }

    /// Makes singletons and the values of thread locals part of the clean state, so that a change
    /// to them shows. Says whether there were any.
    fn create_lazy_objects(&mut self) -> bool {
        let mut has_created = false;
        for at in self.touched() {
            let (field, program) = (self.field(at), self.access.program);
            if !program.class(field.class).is_on_class_path() {
                continue;
            }
            self.return_to_clean();
            let created = match self.roots.all[at].thread_local {
                Some(local) => call_named(self.runner, THREAD_LOCAL_GET, &[local.into()]),
                None if self.is_written(at) && field.is_reference() => {
                    let accessor = self.usages.of(field.id).accessors.first().copied();
                    accessor.and_then(|it| self.runner.call(it, &[]))
                }
                None => None,
            };
            self.take_coverage();
            if created.is_some() {
                self.clean = self.runner.vm.choice_point();
                has_created = true;
            }
        }
        has_created
    }
}
