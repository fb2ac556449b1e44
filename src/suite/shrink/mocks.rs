//! Puts mocks into the suite's fields, and gives them the types that the code asks for.

use engine::catalog::wiring::Way;
use engine::catalog::{Action, InvokableId, Reply, Stubbing};
use engine::harness::case::{Arg, Case, Step};
use itertools::Itertools;

use super::Shrinker;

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

    /// Mocks the type that the code asks for in place of one of its subtypes, or else the superclass.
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
        let class = |call: InvokableId| {
            catalog
                .invokable(call)
                .result
                .map(|it| catalog.ty(it).class)
        };
        let own = class(case.steps[step].call)?;
        let is_wider = |&call: &InvokableId| {
            let ty = catalog
                .invokable(call)
                .result
                .filter(|_| matches!(catalog.invokable(call).action, Action::Mock(_)));
            ty.is_some_and(|ty| {
                let other = catalog.ty(ty).class;
                other != own
                    && program.is_subtype(own, other)
                    && takers.iter().all(|it| catalog.fits(ty, wanted(it)))
            })
        };
        let superclasses = catalog
            .invokables
            .indices()
            .filter(|it| is_wider(it) && class(*it) == program.class(own).superclass);
        let calls = catalog
            .mock_for(wanted(takers.first()?))
            .filter(is_wider)
            .into_iter()
            .chain(superclasses);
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
        let widened = |call: InvokableId| {
            let mut widened = case.clone();
            widened.steps[step].call = call;
            for &(at, _) in &stubbings {
                let mut calls = catalog
                    .ty(catalog.invokable(call).result?)
                    .methods
                    .iter()
                    .copied();
                widened.steps[at].call =
                    calls.find(|&it| signature(it) == signature(case.steps[at].call))?;
            }
            Some(widened)
        };
        let cases = Vec::from_iter(calls.unique().filter_map(widened));
        cases
            .into_iter()
            .any(|it| self.attempt(|case| *case = it))
            .then_some(())
    }
}
