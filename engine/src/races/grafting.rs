//! Adds the call of one case to a scenario, with arguments that bear on those of the scenario's calls.

use solver::Primitive;

use super::intent::Intent;
use super::operations::Operations;
use super::scenario::Scenario;
use crate::catalog::Role;
use crate::harness::case::{Arg, Case, Step};
use crate::harness::values::{from_float, from_integer, to_float};

/// Milliseconds that change every field of a date.
const FAR: i64 = 34_912_345_679;

/// How the arguments of a new call compare with those of the scenario's first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Alike,
    /// The first is alike, and the others are near.
    SameKey,
    /// Alike, but from the other end, the receiver too.
    Swapped,
    Near,
    /// Alike, but on an instance of its own, so that only static state is shared.
    Apart,
    /// As they were in its own case.
    Own,
    /// The same, after all the calls of its own case.
    WithHistory,
    Far,
}

/// Adds what makes the arguments to the set-up, and returns the call.
pub fn add_call(
    operations: &Operations,
    scenario: &mut Scenario,
    donor: &Case,
    likeness: Likeness,
) -> Option<Step> {
    let catalog = operations.catalog();
    let model = scenario.calls().next()?.clone();
    let instance = scenario.calls().find_map(|it| it.receiver(catalog));
    let wanted = donor.invokable(catalog, donor.len() - 1).receiver();
    let fits =
        |it: &usize| wanted.is_some_and(|ty| scenario.before.fits(catalog, &Arg::Result(*it), ty));
    let is_apart = likeness == Likeness::Apart;
    (!is_apart || (operations.has_static_state && wanted.is_some())).then_some(())?;
    let shared = instance
        .filter(|_| operations.intent != Intent::StaticState && !is_apart && wanted.is_some());
    (shared.as_ref().is_none_or(fits)).then_some(())?;
    let first_new = scenario.before.len();
    let mut step = transplant(
        operations,
        &mut scenario.before,
        donor,
        shared,
        likeness == Likeness::WithHistory,
    );
    if matches!(likeness, Likeness::Own | Likeness::WithHistory) {
        return Some(step);
    }
    let mut offers = offers(operations, &scenario.before, &model, first_new);
    let first = usize::from(wanted.is_some());
    if likeness == Likeness::Swapped {
        let is_instance = |it: &Arg| {
            it.result().is_some_and(|it| {
                Some(it) != shared
                    && wanted.is_some_and(|ty| scenario.before.fits(catalog, &Arg::Result(it), ty))
            })
        };
        match (offers.iter_mut().find(|it| is_instance(it)), shared) {
            (Some(other), Some(own)) => step.args[0] = std::mem::replace(other, Arg::Result(own)),
            _ => swap_first_pair(&mut offers)?,
        }
    }
    for position in first..step.args.len() {
        let ty = catalog.invokable(step.call).parameter(position).ty;
        let offer = offers
            .iter()
            .position(|it| scenario.before.fits(catalog, it, ty))
            .map(|it| offers.remove(it));
        let is_alike = matches!(
            likeness,
            Likeness::Alike | Likeness::Swapped | Likeness::Apart
        ) || (likeness == Likeness::SameKey && position == first);
        let arg = &mut step.args[position];
        match (offer, arg.result()) {
            (Some(offer), _) if is_alike => *arg = offer,
            (None, _) if is_alike => {}
            (_, Some(made)) => {
                let parts = scenario.before.parts_of(made).into_iter().chain([made]);
                for part in parts.filter(|&it| it >= first_new) {
                    scenario.before.steps[part]
                        .args
                        .iter_mut()
                        .for_each(|it| shift(it, FAR));
                }
            }
            (offer, None) => {
                *arg = offer
                    .filter(|it| it.result().is_none())
                    .unwrap_or(arg.clone());
                shift(
                    arg,
                    if likeness == Likeness::Far {
                        FAR
                    } else {
                        scenario.threads.iter().flatten().count() as i64
                    },
                );
            }
        }
    }
    Some(step)
}

/// Copies the steps of a case to the end of another, but for the last, which it returns.
fn transplant(
    operations: &Operations,
    host: &mut Case,
    donor: &Case,
    receiver: Option<usize>,
    keeps_history: bool,
) -> Step {
    let (catalog, mut donor) = (operations.catalog(), donor.clone());
    let own_receiver = |donor: &Case| donor.steps[donor.len() - 1].receiver(catalog);
    for at in (0..donor.len() - 1).rev().filter(|_| !keeps_history) {
        let is_history = match donor.steps[at].receiver(catalog) {
            None => donor.invokable(catalog, at).role == Role::Target,
            used => receiver.is_some() && used == own_receiver(&donor),
        };
        if is_history {
            donor.remove_if_unused(at);
        }
    }
    let replaced = own_receiver(&donor).zip(receiver);
    let mut places = Vec::new();
    for (at, mut step) in donor.steps.into_iter().enumerate() {
        step.renumber(|it| places[it]);
        match replaced.filter(|it| it.0 == at) {
            Some((_, shared)) => places.push(shared),
            None => {
                places.push(host.len());
                host.steps.push(step);
            }
        }
    }
    host.steps.pop().expect("a call is not its own receiver")
}

/// The arguments of a call that another thread may pass too, and then those of the set-up's calls on the instance.
fn offers(operations: &Operations, before: &Case, model: &Step, end: usize) -> Vec<Arg> {
    let catalog = operations.catalog();
    let is_of_class = |it: &&Step| operations.all.contains(&it.call);
    let earlier = || before.steps[..end].iter().rev().filter(is_of_class);
    // A race on a list or an array that two threads pass is the fault of their callers.
    let is_shareable = |arg: &&Arg| match arg.result() {
        None => **arg != Arg::Null,
        Some(made) => before.result_type(catalog, made).is_some_and(|ty| {
            let is_of_program = operations
                .subject
                .program
                .class(catalog.ty(ty).class)
                .is_on_class_path();
            let is_constant = before.steps[made].args.is_empty()
                && before.invokable(catalog, made).method().is_none();
            let is_known = earlier().any(|it| it.uses(made)) || is_of_class(&&before.steps[made]);
            catalog.ty(ty).is_value
                || operations.guards(ty)
                || is_constant && is_of_program
                || is_known && (is_of_program || catalog.ty(ty).ty.is_class(program::OBJECT))
        }),
    };
    let arguments = |step: &'_ Step| {
        Vec::from_iter(
            step.args[usize::from(step.receiver(catalog).is_some())..]
                .iter()
                .filter(is_shareable)
                .cloned(),
        )
    };
    std::iter::once(model)
        .chain(earlier().take(1))
        .flat_map(arguments)
        .collect()
}

fn swap_first_pair(args: &mut [Arg]) -> Option<()> {
    let is_pair =
        |a: &Arg, b: &Arg| a != b && std::mem::discriminant(a) == std::mem::discriminant(b);
    let at = args.windows(2).position(|it| is_pair(&it[0], &it[1]))?;
    args.swap(at, at + 1);
    Some(())
}

/// Makes another value of a literal. Only a `long` goes further than a few.
fn shift(arg: &mut Arg, by: i64) {
    let near = if by == FAR { 1 } else { by };
    match arg {
        Arg::Number(ty, bits) | Arg::Boxed(ty, bits) => {
            *bits = match *ty {
                Primitive::Float | Primitive::Double => {
                    from_float(*ty, to_float(*ty, *bits) + near as f64)
                }
                Primitive::Long => (*bits as i64).wrapping_add(by) as u64,
                _ => from_integer(*ty, *bits as i64 + near),
            };
        }
        // A text keeps its format.
        Arg::Text(text) => {
            let mut units = text.to_vec();
            let ranges = [(b'0', 10), (b'a', 26), (b'A', 26)]
                .map(|(first, count)| (u16::from(first), count));
            let range = |unit: u16| {
                ranges
                    .into_iter()
                    .find(|it| (it.0..it.0 + it.1).contains(&unit))
            };
            match units
                .iter_mut()
                .rev()
                .find_map(|it| Some((range(*it)?, it)))
            {
                Some(((first, count), unit)) => {
                    *unit = first + (*unit - first + near as u16) % count
                }
                None => units.push(u16::from(b'a') + near as u16),
            }
            *text = units.into();
        }
        Arg::Null | Arg::Result(_) => {}
    }
}
