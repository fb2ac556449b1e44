//! What `paths` tells its user, as text and as JSON.

use std::fmt::{self, Display, Formatter};

use engine::paths::completeness::Cut;
use indexmap::IndexMap;
use itertools::Itertools;
use serde::Serialize;
use sjvm::Reason;

use crate::report::plural;

/// Fields may be added within a version. None is removed or changes its meaning.
const FORMAT_VERSION: u32 = 1;

#[derive(Default)]
pub struct Explanation {
    pub summaries: Vec<Summary>,
    pub runs: Vec<Observed>,
}

/// The paths of one method from one state.
#[derive(Default, Serialize)]
pub struct Summary {
    pub method: String,
    pub assumptions: Vec<String>,
    pub fixed: Vec<String>,
    /// The calls of a real run that have these paths, counted from 1.
    pub calls: Vec<usize>,
    #[serde(skip)]
    pub paths: Vec<Path>,
    pub cuts: Vec<CutReport>,
}

#[derive(Clone, Serialize)]
pub struct Path {
    pub condition: String,
    #[serde(flatten)]
    pub behaviour: Behaviour,
    pub example: IndexMap<String, String>,
}

#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Behaviour {
    pub returns: Option<String>,
    pub throws: Option<String>,
    /// Why the path has no result.
    pub stopped: Option<String>,
    pub changes: Vec<Change>,
    /// If not, some inputs that meet the condition may behave otherwise.
    pub exact: bool,
    /// The same inputs behave otherwise in another schedule of its threads.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub depends_on_schedule: bool,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Change {
    pub target: String,
    /// `None` for a library's object that changes inside.
    pub value: Option<String>,
}

/// A reason why a list of paths may lack some.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub struct CutReport {
    pub bound: Bound,
    pub detail: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Bound {
    MaxPaths,
    MaxLength,
    MaxObjects,
    MaxSteps,
    MaxStates,
    MaxSchedules,
    Budget,
    Solver,
    FixedObject,
    Identity,
    StaticState,
    Surroundings,
    Imprecise,
    Machine,
}

/// What a real run passed to one method.
#[derive(Serialize)]
pub struct Observed {
    pub method: String,
    pub calls: usize,
    /// An assumption that all those calls meet.
    pub assume: Option<String>,
    /// Why the run did not return.
    pub stopped: Option<String>,
}

impl CutReport {
    pub fn new(bound: Bound, detail: impl Into<String>) -> Self {
        let detail = detail.into();
        Self { bound, detail }
    }
}

impl From<Cut> for CutReport {
    fn from(cut: Cut) -> Self {
        let (bound, advice) = match cut {
            Cut::MaxPaths(_) | Cut::Unexplored => (Bound::MaxPaths, "; raise --max-paths"),
            Cut::MaxLength(_) | Cut::BoundedLength => (Bound::MaxLength, "; raise --max-length"),
            Cut::MaxObjects(_) => (Bound::MaxObjects, "; raise --max-objects"),
            Cut::MaxSchedules(_) => (Bound::MaxSchedules, ""),
            Cut::OutOfTime => (Bound::Budget, "; raise --budget"),
            Cut::OutOfWork | Cut::Undecided => (Bound::Solver, ""),
            Cut::Ended {
                reason: Reason::StepLimit,
                ..
            } => (Bound::MaxSteps, "; raise --max-steps"),
            Cut::Ended { .. } | Cut::Unfinished => (Bound::Machine, ""),
            Cut::Pinned(_) | Cut::Strayed | Cut::Unstable | Cut::DroppedTerm => {
                (Bound::Imprecise, "")
            }
            Cut::StandIn(_) => (Bound::FixedObject, ""),
            Cut::Aliases(..) | Cut::EqualValues => (Bound::Identity, ""),
            Cut::StaticState(_) => (
                Bound::StaticState,
                ", which was only tried as it starts out; use --fix or --from",
            ),
            Cut::Surroundings => (Bound::Surroundings, ""),
        };
        Self::new(bound, format!("{cut}{advice}"))
    }
}

impl Explanation {
    /// What `--json` prints.
    pub fn document(&self) -> impl Serialize {
        #[derive(Serialize)]
        struct Listed<'a> {
            /// The position of the path's summary.
            summary: usize,
            #[serde(flatten)]
            path: &'a Path,
        }
        #[derive(Serialize)]
        struct Document<'a> {
            version: u32,
            complete: bool,
            paths: Vec<Listed<'a>>,
            summaries: &'a [Summary],
            runs: &'a [Observed],
        }
        let paths = (self.summaries.iter().enumerate())
            .flat_map(|(summary, it)| it.paths.iter().map(move |path| Listed { summary, path }));
        Document {
            version: FORMAT_VERSION,
            complete: self.summaries.iter().all(|it| it.cuts.is_empty()),
            paths: paths.collect(),
            summaries: &self.summaries,
            runs: &self.runs,
        }
    }
}

impl Display for Explanation {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let summaries = self.summaries.iter().map(Summary::to_string);
        let runs = self.runs.iter().map(Observed::to_string);
        f.write_str(summaries.chain(runs).join("\n").trim_end())
    }
}

impl Display for Observed {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let calls = plural(self.calls, "call");
        writeln!(f, "The run made {calls} of {}.", self.method)?;
        if let Some(why) = &self.stopped {
            writeln!(f, "  It did not return: {why}")?;
        }
        if let Some(it) = &self.assume {
            writeln!(
                f,
                "  To keep to the arguments that it passed: --assume '{it}'"
            )?;
        }
        Ok(())
    }
}

impl Display for Summary {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let calls = self.calls.iter().join(", ");
        match self.calls.len() {
            0 => writeln!(f, "{}", self.method)?,
            1 => writeln!(f, "{}, at call {calls}", self.method)?,
            _ => writeln!(f, "{}, at calls {calls}", self.method)?,
        }
        (self.fixed.iter()).try_for_each(|it| writeln!(f, "  with {it}"))?;
        (self.assumptions.iter()).try_for_each(|it| writeln!(f, "  assuming {it}"))?;
        let width = self.paths.len().to_string().len();
        for (number, path) in (1..).zip(&self.paths) {
            writeln!(f, "  {number:>width$}. {}", path.heading())?;
            (path.lines().iter()).try_for_each(|it| writeln!(f, "  {:width$}  {it}", ""))?;
        }
        let paths = plural(self.paths.len(), "path");
        match self.cuts.is_empty() {
            true => writeln!(f, "  {paths}, complete")?,
            false => writeln!(f, "  {paths}, not complete:")?,
        }
        (self.cuts.iter()).try_for_each(|it| writeln!(f, "    {}", it.detail))
    }
}

impl Path {
    pub fn heading(&self) -> String {
        match (&*self.condition, self.behaviour.depends_on_schedule) {
            ("true", false) => "always".into(),
            ("true", true) => "in some schedules".into(),
            (condition, false) => format!("when {condition}"),
            (condition, true) => format!("when {condition}, in some schedules"),
        }
    }

    pub fn lines(&self) -> Vec<String> {
        let it = &self.behaviour;
        let changes = it.changes.iter().map(|change| match &change.value {
            Some(value) => format!("sets {} = {value}", change.target),
            None => format!("changes {}", change.target),
        });
        let doubt = match it.exact {
            true => "",
            false => " (at least for the example)",
        };
        let end = match (&it.returns, &it.throws, &it.stopped) {
            (Some(result), ..) => format!("returns {result}{doubt}"),
            (_, Some(exception), _) => format!("throws {exception}{doubt}"),
            (.., Some(why)) => format!("stops: {why}"),
            _ => format!("returns{doubt}"),
        };
        let mut values = (self.example.iter()).map(|(name, value)| format!("{name} = {value}"));
        let example = (!self.example.is_empty()).then(|| format!("example: {}", values.join(", ")));
        changes.chain([end]).chain(example).collect()
    }
}
