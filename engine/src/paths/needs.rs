//! Finds the shapes that open goals need: an alias, a cycle, a long chain, or a subclass in a field.

use indexmap::IndexMap;
use itertools::Itertools;
use program::{ClassId, Insn, MethodId, Program, Shape, Type};
use sjvm::{OutcomeId, Stop};
use solver::{Cache, Config, Solver};

use super::method::classes::Heaps;
use super::method::inputs::{Inputs, Place};
use super::method::shape::Choice;
use super::method::state::State;
use super::method::{Bounds, Invocation, Leaf, MethodPaths, machine, messages};
use super::statics::called_from;
use crate::catalog::InvokableId;
use crate::harness::Subject;

/// For each method. The steps end a walk round a cycle soon.
const BOUNDS: Bounds = Bounds {
    paths: 300,
    length: 4,
    objects: 8,
    work: 1_000_000,
};
const STEPS: u64 = 3_000;
/// About a quarter of a round.
const CLASS_WORK: u64 = 3_000_000;
/// No calls may lead to the smallest shape, so a goal keeps a few.
const SHAPES_PER_GOAL: usize = 3;

/// A heap on which a call reaches a goal, given the right numbers.
pub struct Need {
    pub goal: OutcomeId,
    pub call: InvokableId,
    /// Each comes after those that it names, and it names them by their positions here.
    pub links: Vec<Link>,
    /// All that the path reaches.
    pub route: Vec<OutcomeId>,
}

/// What one reference has to point to.
#[derive(Clone, PartialEq, Eq)]
pub struct Link {
    pub place: Place,
    pub choice: Choice,
    /// Those that a new object may have, unless any will do.
    pub classes: Option<Vec<ClassId>>,
}

/// Those of the `open` goals to which no path of a plain heap was seen to lead.
pub fn of(subject: &Subject, config: &Config, open: &[OutcomeId]) -> Vec<Need> {
    let (program, catalog) = (subject.program, &subject.catalog);
    let entries = catalog.targets().filter_map(|call| {
        let method = catalog.invokable(call).method()?;
        let methods = called_from(program, method);
        let is_own = |&it: &OutcomeId| methods.contains(&subject.goals.outcomes[it].method);
        let own = open.iter().copied().filter(is_own).collect_vec();
        let has_links = || {
            takes_two_objects(program, method)
                || methods.iter().any(|&it| follows_link(program, it))
        };
        (!own.is_empty() && has_links()).then_some((call, method, own))
    });
    let entries = entries.unique_by(|it| it.1).collect_vec();
    if entries.is_empty() {
        return Vec::new();
    }
    let mut plan = subject.goals.plan.clone();
    messages::watch(program, entries.iter().map(|it| it.1), &mut plan);
    let Ok(mut vm) = machine(program, &plan) else {
        return Vec::new();
    };
    (vm.settings.limits.steps, vm.initialiser_allowance) = (STEPS, BOUNDS.work);
    // `None` once a plain heap has reached the goal.
    let mut found: IndexMap<OutcomeId, Option<Vec<Need>>> =
        open.iter().map(|&it| (it, Some(Vec::new()))).collect();
    let (cache, mut work_left) = (Cache::default(), CLASS_WORK);
    for (at, (call, method, own)) in entries.iter().enumerate() {
        let work = BOUNDS.work.min(work_left / (entries.len() - at) as u64);
        let precondition = subject
            .steering
            .assumptions
            .of(program, *method, true)
            .conjuncts;
        let Some(state) = State::open(&mut vm, *method, &precondition, Heaps::Nearby) else {
            continue;
        };
        vm.coverage.drain().for_each(drop);
        let (invocation, bounds) = (
            Invocation::of(*method, &precondition),
            Bounds { work, ..BOUNDS },
        );
        let mut paths = MethodPaths::new(
            &mut vm,
            &state,
            invocation,
            bounds,
            Solver::new(config, &cache),
        );
        let wants_more =
            |it: &Option<Vec<Need>>| it.as_ref().is_some_and(|it| it.len() < SHAPES_PER_GOAL);
        while paths.call.work() < work
            && own.iter().any(|it| wants_more(&found[it]))
            && let Some(leaf) = paths.next()
        {
            let reached = paths.call.vm.coverage.drain().filter(|it| it.1.hits > 0);
            let route = reached.map(|it| it.0).collect_vec();
            if !matches!(leaf.result, Err(Stop::End(_))) {
                note(
                    &mut found,
                    *call,
                    links(&paths.call.state.inputs, &leaf),
                    &route,
                );
            }
        }
        work_left = work_left.saturating_sub(paths.call.work());
        paths.finish();
    }
    found.into_values().flatten().flatten().collect()
}

fn note(
    found: &mut IndexMap<OutcomeId, Option<Vec<Need>>>,
    call: InvokableId,
    links: Vec<Link>,
    route: &[OutcomeId],
) {
    for &goal in route {
        match found.get_mut(&goal) {
            Some(needs) if is_plain(&links) => *needs = None,
            Some(Some(needs))
                if needs.len() < SHAPES_PER_GOAL && needs.iter().all(|it| it.links != links) =>
            {
                let (links, route) = (links.clone(), route.to_vec());
                needs.push(Need {
                    goal,
                    call,
                    links,
                    route,
                });
            }
            _ => {}
        }
    }
}

/// The decisions of a path about instances and arrays of references.
fn links(inputs: &Inputs, leaf: &Leaf) -> Vec<Link> {
    let (mut links, mut positions) = (Vec::new(), IndexMap::new());
    for (input, decision) in leaf.witness.shape.decisions() {
        let link = || {
            let fit = inputs[input].form.fit()?;
            let position = |input| positions.get(&input).copied();
            let is_narrowed = (1..fit.classes.len()).contains(&decision.classes.len());
            Some(Link {
                place: match inputs[input].place {
                    Place::Field(holder, field) => Place::Field(position(holder)?, field),
                    Place::Element(array, at) => Place::Element(position(array)?, at),
                    root => root,
                },
                choice: match decision.choice {
                    Choice::Same(other) => Choice::Same(position(other)?),
                    choice => choice,
                },
                classes: is_narrowed.then(|| decision.classes.to_vec()),
            })
        };
        if let Some(link) = link() {
            positions.insert(input, links.len());
            links.push(link);
        }
    }
    links
}

/// Whether it is only arguments with something or nothing in their fields, as any search makes them.
fn is_plain(links: &[Link]) -> bool {
    links
        .iter()
        .all(|link| match (link.choice, link.place.holder()) {
            (Choice::Same(_), _) => false,
            (Choice::New, Some(holder)) => {
                link.classes.is_none() && links[holder].place.holder().is_none()
            }
            _ => true,
        })
}

/// Whether a type is a class of the class path whose objects are no constants, or an array of one.
fn is_linked(program: &Program, ty: &Type) -> bool {
    let mut class = program.load_type(ty).ok().map(|it| program.class(it));
    while let Some(Shape::Array(element)) = class.map(|it| it.shape) {
        class = Some(program.class(element));
    }
    class.is_some_and(|it| it.is_on_class_path() && !it.flags.is_enum())
}

fn takes_two_objects(program: &Program, method: MethodId) -> bool {
    let method = program.method(method);
    let parameters = method
        .erased()
        .parameters
        .into_iter()
        .filter(|it| is_linked(program, it));
    let objects = parameters.map(|it| if matches!(it, Type::Array(_)) { 2 } else { 1 });
    objects.sum::<usize>() + usize::from(method.takes_receiver()) >= 2
}

fn follows_link(program: &Program, method: MethodId) -> bool {
    program.insns(method).iter().any(|insn| {
        matches!(insn, Insn::GetField { field, .. }
            if Type::parse(&field.descriptor).is_some_and(|it| is_linked(program, &it)))
    })
}
