//! Puts mocks into the suite's fields, and makes stubbings exact and fit for strict stubs.

use engine::catalog::wiring::Way;
use engine::catalog::{Action, InvokableId, Reply, Stubbing};
use engine::harness::case::{Arg, Case, Step};
use engine::harness::keys::{self, Key};
use engine::harness::runner::{Mode, Runner, Strictness};
use itertools::Itertools;

use super::Shrinker;

/// The calls that are given an answer only so that Mockito does not take them for a slip.
const MAX_MISSED_CALLS: usize = 6;
/// The work of the last passes, which a long case must not go without.
const WORK: u64 = 600_000;

/// Removes the stubbings that no call gets to. The case does the same without them.
pub fn drop_unused_stubbings(runner: &mut Runner, case: &mut Case) {
    runner.run(case, Mode::Concrete);
    for step in (0..runner.executed().len()).rev() {
        if matches!(runner.strictness(step), Some(Strictness::Unused)) {
            case.remove(step);
        }
    }
    case.drop_unused(runner.catalog);
}

/// The stubbings of the runner's last run that strict stubs might object to.
pub fn lenient_stubbings(runner: &Runner) -> Vec<usize> {
    let is_strict = |step| matches!(runner.strictness(step), None | Some(Strictness::Clean));
    (0..runner.executed().len())
        .filter(|&it| !is_strict(it))
        .collect()
}

impl Shrinker<'_, '_> {
    /// Uses the suite's instance under test in place of one that the test makes.
    pub(super) fn use_fields(&mut self) -> Option<()> {
        let (catalog, wiring) = (self.catalog, self.catalog.wiring.as_ref()?);
        let fields = std::iter::once(None).chain((0..wiring.collaborators.len()).map(Some));
        let step = |it| {
            Some(Step {
                call: catalog.find(&Action::Wired(it))?,
                args: Default::default(),
            })
        };
        let fields = Case {
            steps: fields.map(step).collect::<Option<_>>()?,
        };
        let name_each_once = |case: &mut Case| {
            case.splice(0, &fields);
            for step in fields.len()..case.len() {
                if let Action::Wired(it) = case.invokable(catalog, step).action {
                    case.redirect(catalog, step, it.map_or(0, |at| at + 1));
                }
            }
        };
        if self.case().is_wired(catalog) {
            self.attempt(name_each_once);
            return Some(());
        }
        let makes_it =
            |&at: &usize| self.case().invokable(catalog, at).method() == Some(wiring.constructor);
        let made = fields.len() + (0..self.case().len() - 1).find(makes_it)?;
        self.attempt(|case| {
            name_each_once(case);
            for (at, collaborator) in wiring.collaborators.iter().enumerate() {
                let injects = |step: &Step| {
                    let invokable = catalog.invokable(step.call);
                    step.receiver(catalog) == Some(made)
                        && match collaborator.way {
                            Way::Constructor => false,
                            Way::Field(field) => invokable.action == Action::Store(field),
                            Way::Setter(setter) => invokable.method() == Some(setter),
                        }
                };
                let injection = case.steps[..case.len() - 1].iter().position(injects);
                let given = match collaborator.way {
                    Way::Constructor => case.steps[made].args[at].result(),
                    _ => injection.and_then(|it| case.steps[it].args[1].result()),
                };
                if let Some(mock) = given.filter(|&it| case.is_mock(catalog, it)) {
                    case.redirect(catalog, mock, at + 1);
                    injection
                        .into_iter()
                        .for_each(|it| case.remove_if_unused(it));
                }
            }
            case.redirect(catalog, made, 0);
            case.remove_if_unused(made);
        });
        Some(())
    }

    /// A mock that a setter puts in place of a collaborator may as well be that.
    pub(super) fn use_collaborators(&mut self) {
        let catalog = self.catalog;
        let count = catalog
            .wiring
            .as_ref()
            .map_or(0, |it| it.collaborators.len());
        let is_swap = |case: &Case, at: usize| match case.steps[at].args[..] {
            [Arg::Result(instance), Arg::Result(mock)] => {
                case.invokable(catalog, instance).action == Action::Wired(None)
                    && matches!(case.invokable(catalog, mock).action, Action::Mock(_))
                    && !case.is_used(at)
            }
            _ => false,
        };
        for collaborator in 0..count {
            let case = self.case();
            let call = catalog.find(&Action::Wired(Some(collaborator)));
            let class = call.and_then(|it| catalog.mock_of(it));
            let mock = |at: usize| {
                case.steps[at].args[1]
                    .result()
                    .filter(|&it| catalog.mock_of(case.steps[it].call) == class)
            };
            let swaps = (0..case.len() - 1).filter(|&at| is_swap(case, at));
            if let Some(((swap, mock), call)) = swaps
                .filter_map(|at| Some((at, mock(at)?)))
                .next()
                .zip(call)
            {
                self.attempt(|case| {
                    case.remove(swap);
                    case.steps[mock].call = call;
                });
            }
        }
        if count > 0 && self.case().is_wired(catalog) {
            self.use_fields();
        }
    }

    /// A real object that a mock hands out, and that only holds other mocks, is plainer as a mock too.
    /// Its setters become stubbings of the getters.
    pub(super) fn mock_whole(&mut self, step: usize) -> Option<()> {
        let (program, catalog, case) = (self.subject.program, self.catalog, self.case());
        let name = |at: usize| Some(&program.method(case.invokable(catalog, at).method()?).name);
        (name(step)? == "<init>").then_some(())?;
        let users = (step + 1..case.len()).filter(|&it| case.steps[it].uses(step));
        let (setters, takers): (Vec<_>, Vec<_>) =
            users.partition(|&it| case.steps[it].receiver(catalog) == Some(step));
        let answer = case.invokable(catalog, *takers.first()?);
        let call = catalog.mock_for(
            answer
                .parameters
                .last()
                .filter(|_| answer.stubbing().is_some())?
                .ty,
        )?;
        let takes_mock = |&at: &usize| case.steps[at].results().any(|it| case.is_mock(catalog, it));
        setters
            .iter()
            .chain([&step])
            .any(takes_mock)
            .then_some(())?;
        let mut mocked = case.clone();
        mocked.steps[step] = Step {
            call,
            args: Default::default(),
        };
        for &at in &setters {
            let (property, [_, Arg::Result(value)]) =
                (name(at)?.strip_prefix("set")?, &case.steps[at].args[..])
            else {
                return None;
            };
            let is_getter = |&it: &InvokableId| match (
                catalog.invokable(it).stubbing(),
                &catalog.invokable(it).parameters[..],
            ) {
                (
                    Some(Stubbing {
                        method,
                        reply: Reply::Value,
                    }),
                    [_, answer],
                ) => {
                    program.method(method).name.strip_prefix("get") == Some(property)
                        && case
                            .result_type(catalog, *value)
                            .is_some_and(|it| catalog.fits(it, answer.ty))
                }
                _ => false,
            };
            mocked.steps[at].call = catalog
                .ty(catalog.invokable(call).result?)
                .methods
                .iter()
                .copied()
                .find(is_getter)?;
        }
        let fits = |&at: &usize| {
            let mut places = case.steps[at]
                .args
                .iter()
                .positions(|it| it.result() == Some(step));
            places.all(|it| {
                catalog.invokable(call).result.is_some_and(|ty| {
                    catalog.fits(ty, case.invokable(catalog, at).parameter(it).ty)
                })
            })
        };
        (takers.iter().all(fits) && self.attempt(|case| *case = mocked)).then_some(())
    }

    /// Mocks the type that the code asks for in place of one of its subtypes.
    pub(super) fn widen_mock(&mut self, step: usize) -> Option<()> {
        let (program, catalog, case) = (self.subject.program, self.catalog, self.case());
        let is_mock = matches!(case.invokable(catalog, step).action, Action::Mock(_));
        (is_mock && !case.opens_scope(catalog, step)).then_some(())?;
        let places = (step + 1..case.len()).flat_map(|at| {
            let positions = case.steps[at]
                .args
                .iter()
                .positions(|it| it.result() == Some(step));
            positions.map(move |it| (at, it))
        });
        let (stubbings, takers): (Vec<_>, Vec<_>) =
            places.partition(|it| it.1 == 0 && case.invokable(catalog, it.0).stubbing().is_some());
        let wanted = |it: &(usize, usize)| case.invokable(catalog, it.0).parameter(it.1).ty;
        let call = catalog.mock_for(wanted(takers.first()?))?;
        let ty = catalog.invokable(call).result?;
        takers
            .iter()
            .all(|it| catalog.fits(ty, wanted(it)))
            .then_some(())?;
        let signature = |call: InvokableId| {
            let (invokable, stubbing) =
                (catalog.invokable(call), catalog.invokable(call).stubbing()?);
            let types = invokable
                .parameters_after_receiver()
                .iter()
                .map(|it| it.ty)
                .collect_vec();
            Some((&program.method(stubbing.method).name, stubbing.reply, types))
        };
        let mut widened = case.clone();
        widened.steps[step].call = call;
        for (at, _) in stubbings {
            let mut calls = catalog.ty(ty).methods.iter().copied();
            widened.steps[at].call =
                calls.find(|&it| signature(it) == signature(case.steps[at].call))?;
        }
        self.attempt(|case| *case = widened).then_some(())
    }

    pub(super) fn finish_stubbings(&mut self) {
        self.until = self.runner.work() + WORK;
        if !self.case().has_mock(self.catalog) {
            return self.tidy_order();
        }
        drop_unused_stubbings(self.runner, &mut self.best.case);
        self.tidy_order();
        for _ in 0..MAX_MISSED_CALLS {
            if self.answer_missed_call().is_none() {
                break;
            }
        }
        for step in (0..self.case().len()).rev() {
            self.name_arguments(step);
        }
    }

    /// Has a stubbing name the arguments that all its calls have.
    fn name_arguments(&mut self, step: usize) -> Option<()> {
        let call = self.case().steps.get(step)?.call;
        self.catalog.invokable(call).stubbing()?;
        let (runner, case) = (&mut *self.runner, &self.best.case);
        runner.run(case, Mode::Concrete);
        let calls = runner.answered_by(step);
        let all = calls
            .iter()
            .map(|it| keys::of_call(runner, (case, step), call, &it.arguments));
        let common = all.reduce(|common, keys| {
            let pairs = common.into_iter().zip(keys);
            pairs
                .map(|(a, b)| if a == b { a } else { Key::ANY })
                .collect()
        })?;
        self.attempt(|case| {
            let mut at = step;
            for (position, key) in (1..).zip(common).filter(|it| it.1 != Key::ANY) {
                let arg = key.into_arg(case, &mut at);
                case.steps[at].args[position] = arg;
            }
        });
        Some(())
    }

    /// Spells out the default that a call gets while a stubbing of its method is still unused.
    fn answer_missed_call(&mut self) -> Option<()> {
        let (catalog, runner, case) = (self.catalog, &mut *self.runner, &self.best.case);
        runner.run(case, Mode::Concrete);
        let (mut at, method, missed) =
            (0..case.len()).find_map(|step| match runner.strictness(step)? {
                Strictness::Missed(method, call) => Some((step, method, call)),
                _ => None,
            })?;
        let (mock, reply) = (case.steps[at].receiver(catalog)?, Reply::Value);
        let mut calls = catalog
            .ty(case.result_type(catalog, mock)?)
            .methods
            .iter()
            .copied();
        let call = calls
            .find(|&it| catalog.invokable(it).stubbing() == Some(Stubbing { method, reply }))?;
        let keys = keys::of_call(runner, (case, at), call, &missed.arguments);
        let result = &catalog.ty(catalog.invokable(call).parameters.last()?.ty).ty;
        let default = result
            .primitive()
            .map_or(Arg::Null, |it| Arg::Number(it, 0));
        let is_added = self.attempt(|case| {
            let keys = keys
                .into_iter()
                .map(|it| it.into_arg(case, &mut at))
                .collect_vec();
            let args = [Arg::Result(mock)]
                .into_iter()
                .chain(keys)
                .chain([default])
                .collect();
            case.insert(at, Step { call, args });
        });
        is_added.then_some(())
    }
}
