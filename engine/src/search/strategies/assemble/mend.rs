//! Changes a case so that one more link of a shape may hold.

use itertools::Itertools;
use program::{FieldId, Insn};
use rustc_hash::FxHashMap;

use super::gaps::{Gap, Gaps, Wanted};
use crate::catalog::{Action, InvokableId, TypeId};
use crate::harness::Subject;
use crate::harness::case::{Arg, Case};
use crate::paths::method::inputs::Place;
use crate::paths::needs::Need;
use crate::paths::statics::called_from;
use crate::search::compose::Composer;

/// A new object should bring little with it.
const NESTING: u8 = 3;

/// For each field of a shape, the invokables that may write it.
#[derive(Default)]
pub struct Writers(FxHashMap<FieldId, Vec<InvokableId>>);

impl Writers {
    pub fn of(subject: &Subject, needs: &[Need]) -> Self {
        let (program, links) = (subject.program, needs.iter().flat_map(|it| &it.links));
        let fields = links.filter_map(|link| match link.place {
            Place::Field(_, field) => Some((field, Vec::new())),
            _ => None,
        });
        let mut writers: FxHashMap<_, _> = fields.collect();
        let invokables = subject
            .catalog
            .invokables
            .iter_enumerated()
            .take_while(|_| !needs.is_empty());
        for (id, invokable) in invokables.filter(|it| it.1.is_callable()) {
            let written = match invokable.action {
                Action::Store(field) => vec![field],
                Action::Call { method, .. }
                    if program.declaring_class(method).is_on_class_path() =>
                {
                    let insns = called_from(program, method)
                        .into_iter()
                        .flat_map(|it| program.insns(it));
                    let written = insns.filter_map(|insn| match insn {
                        Insn::PutField { field, .. } => program.resolve_field(field).ok(),
                        _ => None,
                    });
                    written.unique().collect()
                }
                _ => continue,
            };
            for field in written {
                writers.entry(field).and_modify(|it| it.push(id));
            }
        }
        Self(writers)
    }

    /// `None` if the change that was drawn does not apply.
    pub fn mend(&self, composer: &mut Composer, parent: &Case, gaps: &Gaps) -> Option<Case> {
        let first = gaps
            .nearest
            .first()
            .copied()
            .filter(|_| composer.rng.bool());
        let (gap, mut case) = (
            first.or_else(|| composer.pick(&gaps.nearest))?,
            parent.clone(),
        );
        match gap.place {
            Place::Value(position) => {
                pass(composer, &mut case, parent.len() - 1, position, gap.wanted)?
            }
            Place::Element(_, at) => {
                let array = gap.holder.filter(|&it| {
                    case.invokable(composer.catalog, it).action == Action::NewArray
                })?;
                let elements = &mut case.steps[array].args;
                elements.resize(elements.len().max(at + 1), Arg::Null);
                pass(composer, &mut case, array, at, gap.wanted)?;
            }
            Place::Field(_, field) => {
                let writer = composer.pick(self.0.get(&field)?)?;
                write(composer, &mut case, writer, gap)?;
            }
            Place::Slot(_) => return None,
        }
        case.drop_unused(composer.catalog);
        Some(case)
    }
}

/// Has a writer take the holder and what it should point to. One that makes objects makes the holder.
fn write(composer: &mut Composer, case: &mut Case, writer: InvokableId, gap: Gap) -> Option<()> {
    let (catalog, holder) = (composer.catalog, gap.holder?);
    let (invokable, holder_type) = (
        catalog.invokable(writer),
        case.result_type(catalog, holder)?,
    );
    let makes_holder = !invokable.has_receiver
        && invokable
            .result
            .is_some_and(|it| catalog.fits(it, holder_type));
    let takes_objects = |it: &usize| !catalog.ty(invokable.parameters[*it].ty).is_value;
    let mut free = (0..invokable.parameters.len())
        .filter(takes_objects)
        .collect_vec();
    let step = if makes_holder && case.steps[holder].call == writer {
        holder
    } else if makes_holder {
        let step = composer.call(case, &mut (holder + 1), writer, None, NESTING)?;
        case.redirect(catalog, holder, step);
        step
    } else {
        // Mostly the receiver is what changes, but `child.attachTo(parent)` changes its argument.
        let takes_holder = free
            .iter()
            .copied()
            .filter(|&it| catalog.fits(holder_type, invokable.parameters[it].ty));
        let takes_holder = takes_holder.collect_vec();
        let position = (takes_holder
            .first()
            .copied()
            .filter(|_| composer.percent(70)))
        .or_else(|| composer.pick(&takes_holder));
        let receiver = Some(holder).filter(|_| position == Some(0));
        let step = composer.call(case, &mut (case.len() - 1), writer, receiver, NESTING)?;
        if let Some(position) = position {
            case.steps[step].args[position] = Arg::Result(holder);
            free.retain(|&it| it != position);
        }
        step
    };
    // A writer that makes the object itself needs no more.
    if let Some(position) = composer.pick(&free) {
        pass(composer, case, step, position, gap.wanted);
    }
    Some(())
}

/// Makes an argument of a step what a link wants, if its type allows that.
fn pass(
    composer: &mut Composer,
    case: &mut Case,
    mut step: usize,
    position: usize,
    wanted: Wanted,
) -> Option<()> {
    let (catalog, invokable) = (composer.catalog, case.invokable(composer.catalog, step));
    case.steps[step].args.get(position)?;
    let (ty, is_receiver) = (
        invokable.parameter(position).ty,
        position == 0 && invokable.has_receiver,
    );
    let arg = match wanted {
        Wanted::Null if is_receiver => return None,
        Wanted::Null => Arg::Null,
        Wanted::Existing(object) => Arg::Result(object.filter(|&it| it < step)?),
        Wanted::New(None) => Arg::Result(composer.fresh(case, &mut step, ty, NESTING)?),
        Wanted::New(Some(classes)) => {
            let is_wanted =
                |it: TypeId| classes.contains(&catalog.ty(it).class) && catalog.fits(it, ty);
            let types = catalog
                .types
                .indices()
                .filter(|&it| is_wanted(it))
                .collect_vec();
            let ty = composer.pick(&types)?;
            Arg::Result(composer.fresh(case, &mut step, ty, NESTING)?)
        }
    };
    case.fits(catalog, &arg, ty)
        .then(|| case.steps[step].args[position] = arg)
}
