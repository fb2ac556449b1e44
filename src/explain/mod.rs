//! Explains a method by its paths, and says why a user's assumption or goal cannot be met.

mod describe;
mod driver;
mod effects;
mod error;
pub mod feasibility;
mod java;
mod merge;
mod request;
mod shape;
mod simplify;
mod state;
pub mod summary;

pub use engine::paths::method::Bounds;
use engine::paths::method::classes::Heaps;
use engine::paths::method::state::State;
use engine::paths::method::{Invocation, MethodPaths, machine, messages};
use program::{MethodId, Program};
use sjvm::{Moment, Probe, Vm, WatchPlan};
use solver::Deadline;

use driver::Driver;
pub use error::ExplainError;
use error::Result;
use java::Names;
use request::MethodRequest;
pub use request::{Request, chosen_methods, imports};
use summary::{Bound, CutReport, Explanation, Summary};

pub fn explain(program: &Program, methods: &[MethodId], request: &Request) -> Result<Explanation> {
    let all_asked = MethodRequest::all(program, methods, request)?;
    let driver = request.from.as_ref().map(|it| Driver::find(program, it));
    let driver = driver.transpose()?;
    let now = std::time::Instant::now();
    let deadline = (request.budget).map_or(Deadline::NEVER, |it| Deadline::after(now, it));
    let mut explanation = Explanation::default();
    for asked in &all_asked {
        let mut plan = WatchPlan {
            keeps_calls: Some(request.bounds.length),
            ..WatchPlan::default()
        };
        let probes = &mut plan.methods.entry(asked.method).or_default().probes;
        probes.insert((0, Moment::Entry), vec![Probe::Arrive]);
        messages::watch(program, [asked.method], &mut plan);
        let mut vm = machine(program, &plan)?;
        vm.settings.limits.steps = request.max_steps;
        if let Some(driver) = &driver {
            driver.explain(&mut vm, asked, (request, deadline), &mut explanation)?;
            continue;
        }
        let summary = match state::of(&mut vm, asked, Heaps::OnClassPath, None) {
            Ok(state) => summarise(&mut vm, asked, &state, request.bounds, deadline)?,
            Err(cause) if all_asked.len() == 1 => return Err(cause),
            Err(cause) => Summary {
                cuts: vec![CutReport::new(Bound::FixedObject, cause.to_string())],
                ..asked.summary(program)
            },
        };
        explanation.summaries.push(summary);
    }
    match driver {
        Some(driver) if explanation.summaries.is_empty() => Err(driver.missed(&explanation)),
        _ => Ok(explanation),
    }
}

/// Fails if the assumptions leave no input, unless the state is only one among those of a run.
fn summarise(
    vm: &mut Vm,
    asked: &MethodRequest,
    state: &State,
    bounds: Bounds,
    deadline: Deadline,
) -> Result<Summary> {
    let (config, cache) = (solver::Config::default(), solver::Cache::default());
    let invocation = Invocation::of(asked.method, &asked.precondition.conjuncts);
    let solver = solver::Solver::new(&config, &cache).until(deadline);
    let mut names = Names::new(vm.program, asked.method, state);
    let mut paths = MethodPaths::new(vm, state, invocation, bounds, solver).in_all_schedules();
    let mut drafts = Vec::new();
    while let Some(leaf) = paths.next() {
        merge::add(
            &mut drafts,
            describe::path(&mut paths.call, &mut names, &leaf),
        );
    }
    let mut cuts = Vec::from_iter(paths.finish().cuts.into_keys().map(CutReport::from));
    if names.is_abridged {
        let detail = "an expression is too long to print, and ends in `...`";
        cuts.push(CutReport::new(Bound::Imprecise, detail));
    }
    if drafts.is_empty() && !deadline.has_passed() && !state.is_from_run {
        feasibility::contradiction(vm, asked, state).map_or(Ok(()), Err)?;
    }
    Ok(Summary {
        paths: merge::paths(vm.program, &names.state.inputs, drafts, &mut names.imports),
        cuts,
        ..asked.summary(vm.program)
    })
}
