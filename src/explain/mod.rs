//! Explains a method by its paths, and says why a user's assumption or goal cannot be met.

mod describe;
mod driver;
mod effects;
pub mod feasibility;
mod inputs;
mod java;
mod merge;
mod messages;
mod objects;
mod purity;
mod region;
mod request;
mod simplify;
mod state;
pub mod summary;
mod walk;

use program::{MethodId, Program};
use sjvm::{Settings, Stop, Vm, WatchPlan};
use solver::Deadline;

use driver::Driver;
use java::Names;
use request::MethodRequest;
pub use request::{Request, chosen_methods};
use state::State;
use summary::{Bound, Cut, Explanation, Summary};
pub use walk::Bounds;
use walk::{Task, Walk};

pub fn explain(
    program: &Program,
    methods: &[MethodId],
    request: &Request,
) -> Result<Explanation, String> {
    let all_asked = MethodRequest::all(program, methods, request)?;
    let driver = request.from.as_ref().map(|it| Driver::find(program, it));
    let driver = driver.transpose()?;
    let deadline = (request.budget).map_or(Deadline::NEVER, |it| {
        Deadline::after(std::time::Instant::now(), it)
    });
    let mut explanation = Explanation::default();
    for asked in &all_asked {
        let plan = messages::plan(program, asked.method);
        let mut vm = machine(program, &plan)?;
        vm.settings.limits.steps = request.max_steps;
        match &driver {
            Some(driver) => {
                driver.explain(&mut vm, asked, (request, deadline), &mut explanation)?
            }
            None => {
                let summary = match State::built(&mut vm, asked) {
                    Ok(state) => summarise(&mut vm, asked, &state, request.bounds, deadline)?,
                    Err(cause) if all_asked.len() == 1 => return Err(cause),
                    Err(cause) => Summary {
                        cuts: vec![Cut::new(Bound::FixedObject, cause)],
                        ..asked.summary(program)
                    },
                };
                explanation.summaries.push(summary);
            }
        }
    }
    match driver {
        Some(driver) if explanation.summaries.is_empty() => Err(driver.missed(&explanation)),
        _ => Ok(explanation),
    }
}

fn machine<'p>(program: &'p Program, plan: &'p WatchPlan) -> Result<Vm<'p>, String> {
    let settings = Settings {
        notes_premises: true,
        ..Settings::default()
    };
    Vm::new(program, settings, plan).map_err(|stop| match stop {
        Stop::End(ending) => format!("the SJVM cannot start on this JDK: {}", ending.detail),
        _ => "the SJVM cannot start on this JDK".into(),
    })
}

/// Fails if the assumptions leave no input, unless the state is only one among those of a run.
fn summarise(
    vm: &mut Vm,
    asked: &MethodRequest,
    state: &State,
    bounds: Bounds,
    deadline: Deadline,
) -> Result<Summary, String> {
    let (config, cache) = (solver::Config::default(), solver::Cache::default());
    let task = Task::calling(asked.method, &asked.precondition.conjuncts);
    let mut walk = Walk::new(
        vm,
        state,
        task,
        bounds,
        solver::Solver::new(&config, &cache).until(deadline),
    );
    let mut names = Names::new(walk.vm.program, asked.method, state, bounds.length);
    let mut drafts = Vec::new();
    while let Some(leaf) = walk.next() {
        drafts.push(describe::path(&mut walk, &mut names, &leaf));
    }
    let mut cuts = walk.finish();
    if names.is_abridged {
        let detail = "an expression is too long to print, and ends in `...`";
        cuts.push(Cut::new(Bound::Imprecise, detail));
    }
    if drafts.is_empty() && !deadline.has_passed() && !state.is_from_run {
        feasibility::contradiction(vm, asked, state).map_or(Ok(()), Err)?;
    }
    Ok(Summary {
        paths: merge::paths(drafts, &state.inputs),
        cuts,
        ..asked.summary(vm.program)
    })
}
