//! Finds the fields of a test's objects that want a value, and adds the calls that give one.

use engine::catalog::{Action, InvokableId, Reply};
use engine::harness::case::{Arg, Case, Step};
use engine::harness::runner::Mode;
use indexmap::IndexSet;
use itertools::Itertools;
use sjvm::Value;
use solver::Primitive;

use super::{Shrinker, natural, objects};

/// An object by the step that gives it, counted from the start, or else a collaborator in a field.
pub(super) type Holder = Result<usize, usize>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Lack {
    /// The last call reads it, and finds nothing there.
    Blank,
    /// The last call clears it, though nothing is there.
    Cleared,
    /// Some call reads it, and it holds the time of day or the like.
    Unstable,
}

impl Shrinker<'_, '_> {
    /// The calls that would fill such fields, in the order in which the test comes upon those.
    pub(super) fn lacks(&mut self, lack: Lack) -> Vec<(Holder, InvokableId)> {
        let (catalog, runner, case) = (self.catalog, &mut *self.runner, &self.best.case);
        if catalog.suppliers.is_empty() {
            return Vec::new();
        }
        runner.resume(0);
        runner.vm.heap.log_reads(true);
        runner.run(case, Mode::Concrete);
        let end = runner.vm.choice_point().heap;
        runner.vm.heap.log_reads(false);
        let (program, heap, last) = (runner.vm.program, &runner.vm.heap, case.len() - 1);
        if runner.executed().len() <= last {
            return Vec::new();
        }
        let start = runner
            .before(if lack == Lack::Unstable { 0 } else { last })
            .heap;
        let touched: IndexSet<usize> = match lack {
            Lack::Cleared => (heap.writes_since(start).filter(|it| it.1.bits == 0))
                .map(|it| it.0)
                .collect(),
            _ => (heap.reads_between(start, end).iter())
                .map(|&it| it as usize)
                .collect(),
        };
        let is_unstable = |value: Value, is_reference: bool| {
            let within = value
                .as_object()
                .filter(|_| is_reference)
                .map(|it| heap.contents(it));
            !value.is_concrete() || within.is_some_and(|it| it.iter().any(|it| !it.is_concrete()))
        };
        let gives_value = |&it: &InvokableId| match catalog.invokable(it).stubbing() {
            Some(it) => it.reply == Reply::Value && lack == Lack::Blank,
            None => catalog.invokable(it).parameters.len() == 2,
        };
        // The objects of an open scope are stubbed as they are made.
        let can_be_filled = |&it: &usize| {
            case.gives_object(catalog, it)
                && !(case.is_open_at_end(catalog, it) && case.constructed(catalog, it).is_some())
        };
        let made = (0..last).filter(can_be_filled);
        let made = made.filter_map(|it| Some((Ok(it), runner.executed()[it].result.as_object()?)));
        let wired = runner.collaborators().iter().enumerate();
        let mut found = Vec::new();
        for (holder, object) in made
            .chain(wired.map(|(at, &it)| (Err(at), it)))
            .unique_by(|it| it.1)
        {
            for field in program.layout_of(heap.class_of(object)) {
                let address = object.field(field.offset);
                let turn = touched.get_index_of(&address).filter(|_| match lack {
                    Lack::Unstable => is_unstable(heap.get(address), field.is_reference()),
                    _ => heap.get(address).bits == 0,
                });
                let mut suppliers = catalog
                    .suppliers
                    .get(&field.id)
                    .into_iter()
                    .flatten()
                    .copied();
                found.extend(
                    turn.and_then(|turn| Some((turn, (holder, suppliers.find(gives_value)?)))),
                );
            }
        }
        found.sort_by_key(|it| it.0);
        found.into_iter().map(|it| it.1).collect()
    }

    /// The case with a call that gives a plain value, before step `at`, and where that call stands.
    pub(super) fn with_supplier(
        &self,
        holder: Holder,
        call: InvokableId,
        mut at: usize,
    ) -> Option<(Case, usize)> {
        let (catalog, mut case) = (self.catalog, self.case().clone());
        let invokable = catalog.invokable(call);
        let field = |it| catalog.find(&Action::Wired(Some(it)));
        let receiver = match holder {
            Ok(step) => step,
            Err(it)
                if let Some(step) = case
                    .steps
                    .iter()
                    .position(|step| Some(step.call) == field(it)) =>
            {
                step
            }
            Err(it) => {
                case.insert(
                    at,
                    Step {
                        call: field(it)?,
                        args: Default::default(),
                    },
                );
                at += 1;
                at - 1
            }
        };
        catalog
            .fits(case.result_type(catalog, receiver)?, invokable.receiver()?)
            .then_some(())?;
        let ty = invokable.parameters.last()?.ty;
        let value = match Arg::plain_for(catalog, ty) {
            Arg::Null => objects::simplest(self.subject, &mut case, &mut at, ty)?,
            Arg::Number(Primitive::Boolean, _) => Arg::Number(Primitive::Boolean, 1),
            plain => plain,
        };
        let keys = std::iter::repeat_n(Arg::Null, invokable.parameters.len() - 2);
        let args = [Arg::Result(receiver)]
            .into_iter()
            .chain(keys)
            .chain([value])
            .collect();
        case.insert(at, Step { call, args });
        natural::fill(self.subject, &mut case, at);
        Some((case, at))
    }
}
