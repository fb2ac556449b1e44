//! Has a real JVM run a scenario in one schedule. Its threads wait at gates in copies of the classes.

use std::ffi::OsString;
use std::fs;
use std::time::Duration;

use engine::races::{Actor, Finding, Turn};
use indexmap::IndexSet;
use itertools::Itertools;
use program::{GATE, Program};

use super::jvm::{Event, Installation, Silence};
use super::runner::store_class;
use super::{Classes, FailureKind, Verifier, VerifyError};

/// The source of the class that runs a scenario, here and in the tests that users get.
pub const RACE_CHECK: &str = include_str!("java/RaceCheck.java");
const RUNNER: [(&str, &str); 4] = [
    ("Force", include_str!("java/Force.java")),
    ("Gate", include_str!("java/Gate.java")),
    ("RaceCheck", RACE_CHECK),
    ("Turns", include_str!("java/Turns.java")),
];
const OURS: &str = "suitesmith/";
/// Each call that waits in an order takes a while to count as stuck.
const TIME_LIMIT: Duration = Duration::from_secs(60);
/// Stands for the start of a call.
const NO_GATE: i32 = -1;

/// A compiled class of scenarios, each a static method.
pub struct Scenarios {
    class_name: String,
    classes: Classes,
}

/// Unlike a verifier, it serves several threads at once.
pub struct Forcer<'a>(&'a Installation);

pub enum Forced {
    /// No sequential order does this. The text has both.
    Differs(String),
    Agrees,
    Failed(String),
}

impl Verifier {
    /// The inner error is javac's first.
    pub fn compile_scenarios(
        &mut self,
        class_name: &str,
        text: &str,
    ) -> Result<Result<Scenarios, String>, VerifyError> {
        let ours = self.installation.folder.path().join("classes");
        let simple_name = class_name.rsplit('.').next().unwrap_or_default();
        let runner = RUNNER
            .iter()
            .filter(|_| !ours.join(format!("{GATE}.class")).exists());
        let sources = runner.copied().chain([(simple_name, text)]);
        let files: Vec<_> = sources
            .map(|(name, text)| self.store_source(name, text))
            .try_collect()?;
        let mut classes = match self.compile_tests(&files, &[])? {
            Ok(classes) => classes,
            Err(errors) => {
                return Ok(Err(errors
                    .into_iter()
                    .map(|it| it.1.message)
                    .next()
                    .unwrap_or_default()));
            }
        };
        for (name, bytes) in classes.extract_if(.., |it| it.0.starts_with(OURS)) {
            store_class(&ours, &name, &bytes)?;
        }
        let class_name = class_name.into();
        Ok(Ok(Scenarios {
            class_name,
            classes,
        }))
    }

    pub fn forcer(&self) -> Forcer<'_> {
        Forcer(&self.installation)
    }
}

impl Forcer<'_> {
    /// Takes a JVM of its own, since threads may stay stuck in it. `number` tells it from others that run.
    pub fn force(
        &self,
        program: &Program,
        scenarios: &Scenarios,
        (number, method): (usize, &str),
        finding: &Finding,
    ) -> Result<Forced, VerifyError> {
        let (root, turns) = (self.0.folder.path(), &finding.turns);
        let folder = root.join("forced").join(number.to_string());
        _ = fs::remove_dir_all(&folder);
        fs::create_dir_all(folder.join("classes"))?;
        let gates = IndexSet::<_>::from_iter(
            turns
                .iter()
                .filter_map(|it| it.start.as_ref()?.frames.first().copied()),
        );
        let line = |turn: &Turn| {
            let actor = match turn.actor {
                Actor::Lane(lane) => lane as i32,
                Actor::Own(number) => -(number as i32),
            };
            let (frames, visit, is_waiting) =
                turn.start.as_ref().map_or((&[][..], 1, false), |it| {
                    (&it.frames, it.visit, it.is_waiting)
                });
            let gate = frames
                .first()
                .and_then(|it| gates.get_index_of(it))
                .map_or(NO_GATE, |it| it as i32);
            let callers = frames.iter().skip(1).map(|&(method, insn)| {
                let (class, line) = (
                    program.declaring_class(method).java_name(),
                    program.line(method, insn),
                );
                format!(
                    "\t{class}#{}#{}",
                    program.method(method).name,
                    line.unwrap_or(0)
                )
            });
            format!(
                "{actor}\t{gate}\t{visit}\t{is_waiting}{}\n",
                String::from_iter(callers)
            )
        };
        fs::write(
            folder.join("turns"),
            String::from_iter(turns.iter().map(line)),
        )?;
        let (mut classes, mut modules) = (scenarios.classes.clone(), IndexSet::new());
        let numbered = (0..)
            .zip(&gates)
            .map(|(number, it)| (number, it.0, it.1))
            .collect_vec();
        for class in gates
            .iter()
            .map(|it| program.method(it.0).class)
            .unique()
            .map(|it| program.class(it))
        {
            let Some(bytes) = program.with_gates(class.id, &numbered) else {
                return Ok(Forced::Failed(format!(
                    "{} cannot be rewritten",
                    class.java_name()
                )));
            };
            match program
                .jdk()
                .module_of(&class.name)
                .filter(|_| !class.is_on_class_path())
            {
                Some(module) => {
                    store_class(&folder.join(module), &class.name, &bytes)?;
                    modules.extend(["java.base", module]);
                }
                None => classes.push((class.name.clone(), bytes)),
            }
        }
        for (name, bytes) in classes {
            fs::write(folder.join("classes").join(name.replace('/', ".")), bytes)?;
        }
        let mut arguments = Vec::from(
            [
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:-BytecodeVerificationRemote",
                // As on the SJVM, so that both take the same branches.
                "-XX:-CompactStrings",
            ]
            .map(OsString::from),
        );
        for &module in &modules {
            arguments.push(OsString::from_iter([
                format!("--patch-module={module}=").into(),
                folder.join(module).into_os_string(),
            ]));
        }
        if !modules.is_empty() {
            for name in [GATE.into(), format!("{GATE}$Keeper")] {
                store_class(
                    &folder.join("java.base"),
                    &name,
                    &fs::read(root.join("classes").join(format!("{name}.class")))?,
                )?;
            }
            let readers = modules
                .iter()
                .skip(1)
                .copied()
                .chain(["ALL-UNNAMED"])
                .join(",");
            arguments.push(format!("--add-exports=java.base/suitesmith.gate={readers}").into());
        }
        arguments.extend([
            "suitesmith.verify.Force".into(),
            root.into(),
            folder.into(),
            scenarios.class_name.clone().into(),
            method.into(),
            finding.changes_static_state.to_string().into(),
        ]);
        Ok(match self.0.launch_with(&arguments)?.receive(TIME_LIMIT) {
            Ok(Event::Failed(FailureKind::Assertion, _, outcomes)) => Forced::Differs(outcomes),
            Ok(Event::Done) => Forced::Agrees,
            Ok(Event::Failed(.., message)) => Forced::Failed(message),
            Err(Silence::TimedOut) => {
                Forced::Failed(format!("it ran for more than {TIME_LIMIT:?}"))
            }
            other => Forced::Failed(self.0.explain(other).to_string()),
        })
    }
}
