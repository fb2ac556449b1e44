//! Looks for thread-safety bugs in each chosen class.

use std::cmp::Reverse;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::time::Instant;

use engine::goals::{Criteria, Criterion};
use engine::harness::Subject;
use engine::paths::method::why_ended;
use engine::races::{Hunt, Intent, MAX_CALLS, Operations};
use itertools::Itertools;
use program::{ClassId, MethodId, Program};
use solver::{Deadline, cancel};

use super::budget::Budget;
use super::client::Client;
use super::error::Result;
use super::events::Event;
use super::pipeline::{Failure, aids, new_search, seconds_since};
use super::settings::{Recipe, Settings};
use super::timetable::Timetable;
use super::workspace::Workspace;
use super::{Session, recipes};
use crate::project::output;
use crate::project::selection::{self, Choice, Chosen};
use crate::races;
use crate::report::races::RaceSearch;
use crate::report::{ClassReport, EndingCount, Report, Status};
use crate::verify::{Verifier, VerifyError};

/// However short the time, the plainest scenarios are tried.
const SURE_ROUNDS: u64 = 1;

struct Job<'a> {
    program: &'a Program,
    class: ClassId,
    intent: Intent,
    recipe: &'a Recipe,
    setups: &'a [MethodId],
    out: Option<&'a Path>,
    client: Client<'a>,
}

impl Session {
    pub fn races(&mut self, settings: &Settings, client: Client) -> Result<Report> {
        let Settings {
            choice,
            output,
            recipe,
            ..
        } = settings;
        client.serve(self.jobs, || {
            let chosen = choose(&self.workspace, choice)?;
            let is_in_share = choice.share(selection::names(&chosen), &self.workspace.inventories())?;
            output.out.as_deref().map(output::check_folder).transpose()?;
            let mut report = Report::new(self.workspace.inventories()[0].jdk().version(), recipe.seed);
            let (mut planned, mut methods) = (Vec::new(), Vec::new());
            for chosen in chosen.iter().sorted_by_key(|it| it.module) {
                cancel::checkpoint();
                let program = &self.warm.load(&self.workspace, [chosen.module])?.program;
                let class = match load(program, &chosen.name) {
                    Err(error) if chosen.is_named => return Err(error.into()),
                    Err(error) => {
                        client.tell(Event::Warning(&error.to_string()));
                        continue;
                    }
                    Ok(class) => class,
                };
                methods.extend(program.supertypes(class).flat_map(|it| selection::method_names(program, it.id)));
                let intent = Intent::of(program, class, chosen.is_named).filter(|_| is_in_share(&chosen.name));
                planned.extend(intent.map(|it| (chosen, it)));
            }
            selection::check_methods(&recipe.methods, &methods)?;
            if planned.is_empty() {
                client.tell(Event::Note("no chosen class shows that it is meant for several threads; name one with --class"));
            }
            let mut timetable = recipe.total_time.map(|it| Timetable::new(it, planned.len() as f64));
            for (chosen, intent) in planned {
                let loaded = self.warm.load(&self.workspace, [chosen.module])?;
                let program = &loaded.program.clone();
                let (class, share) = (load(program, &chosen.name)?, timetable.as_ref().map(|it| it.next(1.0, 1)));
                let mut recipe = recipes::for_new_suite(recipe, self.workspace.modules[chosen.module].habits(), program)?;
                recipe.time = share.or(recipe.time);
                let job = Job {
                    setups: &loaded.setups(&recipe.setups)?,
                    out: output.out.as_deref(),
                    recipe: &recipe,
                    program,
                    class,
                    intent,
                    client,
                };
                let mut class = examine(&job, loaded.verifier()?)?;
                if let Some((timetable, share)) = timetable.as_mut().zip(share) {
                    timetable.finish(1.0, share, class.seconds);
                }
                // A class without operations is worth a line only if it was asked for.
                if class.status != Status::Skipped || chosen.is_named {
                    report.drop_known_findings(&mut class);
                    client.tell(Event::Raced(&class));
                    report.classes.push(class);
                }
            }
            Ok(report)
        })
    }
}

/// No suite is written into a package of the JDK here, so its classes can be named too.
fn choose(workspace: &Workspace, choice: &Choice) -> Result<Vec<Chosen>> {
    let program = workspace.inventories()[0];
    let of_jdk = |name: &String| {
        let name = program.internal_name(&name.replace('.', "/"));
        program.jdk().module_of(&name).map(|_| Chosen {
            module: 0,
            name,
            is_named: true,
        })
    };
    let mut chosen = choice.classes.iter().filter_map(of_jdk).collect_vec();
    let mut rest = choice.clone();
    rest.classes.retain(|it| of_jdk(it).is_none());
    if chosen.is_empty() || !rest.is_everything() {
        chosen.extend(workspace.choose(&rest)?);
    }
    Ok(chosen)
}

fn load(program: &Program, name: &str) -> Result<ClassId, selection::SelectionError> {
    match program.load(name) {
        Ok(class) if program.jdk().module_of(name).is_some() => Ok(class),
        _ => selection::load(program, name),
    }
}

/// Fails if no JVM can start.
fn examine(job: &Job, verifier: &mut Verifier) -> Result<ClassReport, VerifyError> {
    let started = Instant::now();
    let mut report = ClassReport {
        class: job.program.class(job.class).java_name(),
        ..ClassReport::default()
    };
    // A defect of ours on one class should not cost the others their findings.
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        hunt(job, started, verifier, &mut report)
    }));
    cancel::checkpoint();
    match outcome {
        Ok(Ok(())) => {}
        Ok(Err(Failure::NoJvm(error))) => return Err(error),
        Ok(Err(reason)) => report.reason = Some(reason.to_string()),
        Err(_) => report.reason = Some("internal error; please report the message above".into()),
    }
    report.seconds = seconds_since(started);
    Ok(report)
}

fn hunt(
    job: &Job,
    started: Instant,
    verifier: &mut Verifier,
    report: &mut ClassReport,
) -> Result<(), Failure> {
    let (
        &Job {
            program, recipe, ..
        },
        budget,
    ) = (job, job.recipe.budget());
    let aids = engine::catalog::Aids {
        has_folder: false,
        ..aids(program, recipe, job.setups)
    };
    let criteria = Criteria::NONE.with(Criterion::Branch).with(Criterion::Exit);
    let mut subject = Subject::analyse(program, job.class, &[], aids, criteria);
    subject.steer(&recipe.guidance).map_err(Failure::Steering)?;
    let operations = Operations::new(&subject, job.intent, &recipe.methods);
    if operations.all.is_empty() {
        (report.status, report.reason) = (
            Status::Skipped,
            Some("it has no method that a test can call".into()),
        );
        return Ok(());
    }
    let (mut hunt, mut found_after) = (Hunt::new(new_search(&subject, recipe)?, operations), None);
    loop {
        let rounds = hunt.statistics.rounds;
        let deadline = if rounds < SURE_ROUNDS {
            Deadline::NEVER
        } else {
            budget.deadline(started)
        };
        job.client.tell(Event::Racing {
            class: &report.class,
            done: budget.used(started, rounds),
            scenarios: hunt.statistics.scenarios,
            suspects: hunt.suspects.len(),
        });
        let is_spent =
            matches!(budget, Budget::Rounds(most) if rounds >= most) || deadline.has_passed();
        if is_spent || hunt.is_finished() || hunt.round(deadline).is_none() {
            break;
        }
        if found_after.is_none() && !hunt.suspects.is_empty() {
            found_after = Some(seconds_since(started));
            job.client.tell(Event::Suspected {
                class: &report.class,
            });
            verifier.start().map_err(Failure::NoJvm)?;
        }
    }
    record(&hunt, job.intent, found_after, report);
    if hunt.statistics.scenarios == 0 && hunt.untried().next().is_some() {
        let cause = report
            .endings
            .first()
            .map(|it| format!(": {}", why_ended(&it.ending)));
        report.reason = Some(format!(
            "no call of it could be set up{}; name a factory with --setup",
            cause.unwrap_or_default()
        ));
        return Ok(());
    }
    let found = hunt.findings();
    // What was seen once, and did not repeat, leaves the question open.
    if let Some(search) = report
        .races
        .as_mut()
        .filter(|it| it.found_after.is_some() && found.is_empty())
    {
        (search.complete, search.complete_calls, search.found_after) = (false, 1, None);
    }
    if !found.is_empty() {
        job.client.tell(Event::Verifying {
            class: &report.class,
        });
        let told = races::tell(
            &subject,
            &found,
            (recipe.style(), job.out.is_some()),
            verifier,
        )
        .map_err(Failure::NoJvm)?;
        told.notes.iter().for_each(|it| {
            job.client
                .tell(Event::Note(&format!("{}: {it}", report.class)))
        });
        report.tests = told
            .reports
            .iter()
            .filter(|it| it.race.as_ref().is_some_and(|it| it.test.is_some()))
            .count();
        report.findings = told.reports;
        if let Some((out, text)) = job.out.zip(told.tests) {
            let file = output::write_numbered(out, (program, job.class), "Races", &text);
            report.file = Some(file.map_err(|it| Failure::NoTests(it.to_string()))?);
        }
    }
    report.status = Status::Searched;
    Ok(())
}

fn record(hunt: &Hunt, intent: Intent, found_after: Option<f64>, report: &mut ClassReport) {
    let (statistics, graphs) = (&hunt.statistics, &hunt.operations.catalog().graphs);
    (report.rounds, report.paths) = (statistics.rounds, statistics.schedules);
    let endings = statistics.endings.iter().sorted_by_key(|it| Reverse(it.1));
    report.endings = endings
        .map(|(ending, &paths)| EndingCount {
            ending: ending.clone(),
            paths,
        })
        .collect();
    report.races = Some(RaceSearch {
        intent,
        scenarios: statistics.scenarios,
        schedules: statistics.schedules,
        complete: hunt.complete_calls() == MAX_CALLS,
        complete_calls: hunt.complete_calls(),
        unfinished: statistics.unfinished,
        untried: hunt
            .untried()
            .map(|it| graphs.invokable(it).name.clone())
            .unique()
            .collect(),
        found_after,
    });
}
