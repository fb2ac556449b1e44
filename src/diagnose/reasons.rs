//! Says why a branch is open, from what the search saw. It runs no code and asks no solver.

use engine::findings::injection;
use engine::goals::Outcome;
use engine::harness::Subject;
use engine::harness::obstacles::Loss;
use engine::search::Search;
use engine::search::archive::Status;
use engine::search::exhaustive::{Extent, Prune, Summary};
use program::analysis::branches::{Standing, standings, ways};
use program::{Field, Insn, MethodId};
use rustc_hash::FxHashMap;
use sjvm::{Ending, OutcomeId, Reason};

use super::approach::Approach;
use super::barrier::Barrier;
use super::{Searched, conditions};
use crate::java::Decompiler;
use crate::report::open::{Explanation, Why};
use crate::report::plural;

const BY_HAND: &str = "test it by hand, or put that part behind an interface that a test can stub";

pub struct Reasons<'a, 'p> {
    search: &'a Search<'p>,
    subject: &'p Subject<'p>,
    searched: &'a Searched,
    decompiler: &'a Decompiler<'p>,
    exhaustive: Option<&'a Summary>,
    /// Whether `--assume` or annotations kept some calls from being made.
    has_preconditions: bool,
    /// Built for the first open branch.
    approach: Option<Approach<'a, 'p>>,
    known: FxHashMap<OutcomeId, Explanation>,
}

impl<'a, 'p> Reasons<'a, 'p> {
    pub fn new(
        search: &'a Search<'p>,
        searched: &'a Searched,
        decompiler: &'a Decompiler<'p>,
        exhaustive: Option<&'a Summary>,
    ) -> Self {
        let subject = search.pool.subject;
        let (catalog, steering) = (&subject.catalog, &subject.steering);
        let ruled = catalog.targets().filter(|&it| steering.rule(it).is_some());
        let methods = ruled.filter_map(|it| catalog.invokable(it).method());
        let mut assumed = methods.map(|it| steering.assumptions.of(subject.program, it, true));
        Self {
            search,
            subject,
            has_preconditions: assumed.any(|it| !it.conjuncts.is_empty()),
            searched,
            decompiler,
            exhaustive,
            approach: None,
            known: FxHashMap::default(),
        }
    }

    fn approach(&mut self) -> &mut Approach<'a, 'p> {
        (self.approach).get_or_insert_with(|| Approach::new(self.search))
    }

    pub fn explain(&mut self, outcome: OutcomeId) -> Explanation {
        if let Some(known) = self.known.get(&outcome) {
            return known.clone();
        }
        let about = &self.subject.goals.outcomes[outcome];
        let explanation = if self.is_infeasible(outcome, about) {
            Why::Infeasible.because("no arguments lead here, in any state that the class can be in")
        } else if self.fails_assertion(outcome, about) {
            Why::Assertion.because("only a failing assert goes this way, and a test has to pass")
        } else if self.search.archive.is_waived(outcome) {
            Why::NotSought
                .because(
                    "its method is as it was when the suite was written, so it was not searched",
                )
                .with_help("--report says why, and --force searches again")
        } else if self.approach().was_tested(outcome) {
            self.of_tested(outcome, about)
        } else {
            let barriers = self.approach().barriers(about.method, about.insn);
            let all = barriers.iter().map(|it| self.of_barrier(it, about));
            // It takes only one way to get there.
            let most_hopeful = all.min_by_key(|it| it.reason);
            most_hopeful.unwrap_or_else(|| self.not_found(about))
        };
        self.known.insert(outcome, explanation.clone());
        explanation
    }

    /// A proof is of one way out of an instruction, and some branches of the source have several.
    fn is_infeasible(&self, outcome: OutcomeId, about: &Outcome) -> bool {
        let aim = (about.insn, about.siblings.way(outcome));
        let account = self.subject.goals.ledger.written(about.method);
        self.search.archive.status(outcome) == Status::Infeasible
            && (account.iter().flat_map(|it| &it.branches))
                .all(|it| it.aim != aim || it.has_one_way)
    }

    fn fails_assertion(&self, outcome: OutcomeId, about: &Outcome) -> bool {
        let code = self.subject.program.code(about.method).ok().flatten();
        code.filter(|_| !about.is_goal).is_some_and(|code| {
            let (at, way) = (about.insn as usize, about.siblings.way(outcome));
            let (target, _) = ways(&code.insns[at], about.insn)[way as usize];
            let standings = standings(code);
            let next = code.insns.get(target as usize);
            standings[at] == Standing::Assertion
                && matches!(next, Some(Insn::New { class, .. }) if class.name == "java/lang/AssertionError")
        })
    }

    /// For an outcome whose condition some run has tested.
    fn of_tested(&mut self, outcome: OutcomeId, about: &Outcome) -> Explanation {
        let (archive, obstacles) = (&self.search.archive, &self.search.pool.obstacles);
        if let Some(ending) = obstacles.harmful.get(&outcome) {
            return self.of_ending(ending);
        }
        if archive.covering(outcome).is_some() {
            let detail = "a run went this way, but it gave no test that passes reliably";
            return (self.not_sought(about)).unwrap_or_else(|| Why::LeftOut.because(detail));
        }
        if archive.is_given(outcome) {
            return Why::LeftOut.because(
                "a static initialiser goes this way, but no test that was written runs it",
            );
        }
        if obstacles.unawaited.contains(&outcome) {
            let detail = "another thread goes this way, and no test can wait for it";
            return (Why::OutsideWorld.because(detail))
                .with_help("return its future, or take the executor as a parameter");
        }
        // The runs that did not throw say more than those that did.
        if let Some(Loss::Ended(ending)) = obstacles.lost.get(&outcome)
            && ending.reason == Reason::Threads
        {
            return self.of_ending(ending);
        }
        if self.approach().was_reached(outcome) {
            return Why::Throws.because(
                "runs go this way, but throw so soon after that a coverage tool gives no credit",
            );
        }
        let has_survivor = (about.siblings.iter()).any(|it| self.approach().was_reached(it));
        let mut of_siblings = about.siblings.iter().filter(|_| !has_survivor);
        let loss = (obstacles.lost.get(&outcome))
            .or_else(|| of_siblings.find_map(|it| obstacles.lost.get(&it)));
        let unstable = || {
            let detail =
                "it depends on the clock, randomness, the environment, a hash order or a race";
            Why::OutsideWorld.because(detail).with_help(BY_HAND)
        };
        match loss {
            Some(Loss::Ended(ending)) => return self.of_ending(ending),
            Some(Loss::FailedAssertion) => {
                return Why::Assertion.because("every run that got here went on to fail an assert");
            }
            Some(Loss::Unstable) => return unstable(),
            None if obstacles.unstable.contains(&about.siblings.first) => return unstable(),
            None => {}
        }
        let tested = conditions::tested_type(self.decompiler, about);
        let barrier = (tested.and_then(|it| self.approach().barrier_to_passing(&it)))
            .or_else(|| self.approach().lacks.in_condition(about.method, about.insn));
        if let Some(barrier) = barrier {
            return self.of_barrier(&barrier, about);
        }
        if obstacles.unknown.contains(&outcome) && about.is_goal {
            let setup = "supply inputs that take it with --setup Class#method";
            return Why::SolverGaveUp
                .because("it could neither find inputs nor show that there are none")
                .with_help(format!("{}, or {setup}", self.more_time()));
        }
        self.not_found(about)
    }

    fn of_barrier(&mut self, barrier: &Barrier, about: &Outcome) -> Explanation {
        let program = self.subject.program;
        let factory = |kind: &str| format!("write a factory {kind}, and pass --setup Class#method");
        match *barrier {
            Barrier::Branch(outcome) => {
                let guard = &self.subject.goals.outcomes[outcome];
                let mut explanation = self.explain(outcome);
                // The proof was of that branch, not of this one.
                if explanation.reason == Why::Infeasible {
                    explanation = Why::NoCaller.because("the way to it is proved infeasible");
                }
                explanation.behind = program.line(guard.method, guard.insn);
                explanation
            }
            Barrier::Ended(ending) => self.of_ending(ending),
            Barrier::Unbuildable(class) => {
                let class = program.class(class).java_name();
                let detail = format!(
                    "no constructor, factory or constant that a test can use gives a {class}"
                );
                (Why::NoArgument.because(detail)).with_help(factory(&format!("for {class}")))
            }
            Barrier::NeverMade(class) => {
                let class = program.class(class).java_name();
                let detail = format!("it takes a {class}, and no run could make one");
                (Why::NoArgument.because(detail)).with_help(factory(&format!("for {class}")))
            }
            Barrier::NoLiteral(class) => {
                let literal = program.class(class).java_name() + ".class";
                let detail = format!("{literal} is not among the class literals that are tried");
                (Why::NoArgument.because(detail))
                    .with_help(factory(&format!("that returns {literal}")))
            }
            Barrier::UnsetField(field) => {
                let field @ Field { name, .. } = program.field(field);
                let unset = |how| Why::UnsetField.because(format!("it depends on {name}, {how}"));
                match injection::is_injected(program, field) {
                    true => unset("which is injected")
                        .with_help(factory(&format!("that injects {name}"))),
                    false => unset("which nothing assigns"),
                }
            }
            Barrier::Catch(method, at) => {
                let mut explanation = self.not_found(about);
                if let Some(line) = program.line(method, at) {
                    explanation.detail +=
                        &format!("; no run threw into the handler at line {line}");
                }
                explanation
            }
            Barrier::NoCaller(method) => Why::NoCaller.because(format!(
                "a test cannot call {}, and nothing in the class does",
                program.method(method).name
            )),
            Barrier::Unknown => self.not_found(about),
        }
    }

    fn of_ending(&self, Ending { reason, detail }: &Ending) -> Explanation {
        let limits = self.search.pool.settings.limits;
        let limit = |most: String| Why::Limit.because(format!("runs pass the limit of {most}"));
        match reason {
            Reason::StepLimit => limit(plural(limits.steps, "step")).with_help("raise --max-steps"),
            Reason::StackLimit => limit(plural(limits.stack_depth, "nested call")),
            Reason::HeapLimit => limit(format!("{} fields and array elements", limits.heap_slots)),
            Reason::OutsideWorld | Reason::Threads => Why::OutsideWorld
                .because(format!("runs end at {detail}"))
                .with_help(BY_HAND),
            Reason::MissingClass => Why::MissingClass
                .because(detail)
                .with_help("add what is missing to --classpath"),
            Reason::FailedInitialiser => Why::FailedInitialiser
                .because(format!("the static initialiser of {detail} throws"))
                .with_help("check that the resources that it needs are on --classpath"),
            Reason::MissingNative | Reason::Unsupported => {
                Why::Unsupported.because(format!("{}: {detail}", reason.describe()))
            }
        }
    }

    fn not_sought(&self, about: &Outcome) -> Option<Explanation> {
        let program = self.subject.program;
        let code = program.code(about.method).ok()??;
        Some(if about.is_goal || !about.is_counted {
            return None;
        } else if program.method(about.method).name == "<clinit>" {
            Why::NotSought.because("a static initialiser runs before a test can steer it")
        } else if standings(code)[about.insn as usize] != Standing::Written {
            Why::NotSought.because("it is part of an assert")
        } else {
            Why::NotSought
                .because("the chosen criteria do not ask for it")
                .with_help("add --criterion branch")
        })
    }

    fn not_found(&mut self, about: &Outcome) -> Explanation {
        if let Some(explanation) = self.not_sought(about) {
            return explanation;
        }
        if self.approach().serves_only_initialisers(about.method) {
            return Why::NotSought
                .because("only static initialisers call it, and no test steers those");
        }
        if let Some(extent) = &self.searched.extent {
            return self.not_within(extent);
        }
        let rounds = plural(self.search.statistics.rounds, "round");
        let mut detail = format!("not found in {rounds}, and not proved infeasible");
        if self.has_preconditions {
            detail += "; --assume or an annotation may rule it out";
        }
        match self.meets_step_limit(about.method) {
            true => Why::OutOfTime
                .because(detail + "; some runs of the method pass the step limit")
                .with_help(format!("{} or --max-steps", self.more_time())),
            false => Why::OutOfTime.because(detail).with_help(self.more_time()),
        }
    }

    fn meets_step_limit(&self, method: MethodId) -> bool {
        let mut ends = self.search.pool.obstacles.ends.iter();
        ends.any(|(place, ending)| place.0 == method && ending.reason == Reason::StepLimit)
    }

    fn not_within(&self, extent: &Extent) -> Explanation {
        let mut bounds = format!("up to {} on one receiver", plural(extent.max_calls, "call"));
        if extent.only_targets {
            bounds += ", of the chosen methods";
        }
        if matches!(extent.prune, Prune::Concrete(_)) {
            bounds += ", with inputs from --values";
        }
        if self.has_preconditions {
            bounds += ", under the preconditions";
        }
        if let Some(doubt) = self.exhaustive.and_then(|it| it.doubts.first()) {
            let detail = format!("an exhaustive search did not reach it, and is no proof: {doubt}");
            return Why::Limit
                .because(detail)
                .with_help("search without --exhaustive");
        }
        match self.exhaustive.is_some_and(|it| it.complete) {
            true => Why::InfeasibleWithinBounds
                .because(format!("a complete search did not reach it: {bounds}, with the arguments that can be built"))
                .with_help("raise --max-calls"),
            false => Why::Limit
                .because(format!("an exhaustive search did not reach it, but was not complete: {bounds}"))
                .with_help("raise --max-calls, or search without --exhaustive"),
        }
    }

    fn more_time(&self) -> &'static str {
        match self.searched.is_timed {
            true => "raise --budget",
            false => "raise --rounds",
        }
    }
}
