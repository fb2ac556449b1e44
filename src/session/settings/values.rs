//! The values that flags take, and how they are written.

use std::num::NonZeroUsize;
use std::str::FromStr;
use std::time::Duration;

use strum::{Display, EnumMessage, VariantArray};

/// What can be switched off, to measure what it is worth.
#[derive(Clone, Copy, PartialEq, Eq, Display, EnumMessage, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Part {
    Solver,
    /// Includes influence, data-flow and partial-order
    Graphs,
    Depth,
    Breadth,
    /// Do not build the linked objects that the paths of a method ask for
    Shapes,
    /// Keep calls that influence no later one
    Influence,
    /// Keep candidates whose calls no choice of arguments can link
    DataFlow,
    /// Keep every order of calls that commute
    PartialOrder,
    /// Explore a common prefix once for each candidate
    Grouping,
    /// Go on with executed paths on which a call had no influence
    PathCriteria,
    /// Fork over the values of a symbolic array index instead
    HeapReasoning,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Display, EnumMessage, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Mocks {
    /// Mockito, if it is on the class path
    #[default]
    Auto,
    /// Mockito 3 to 5, which has to be on the class path
    Mockito,
    /// Only stubs, so that suites need only JUnit
    None,
}

#[derive(Clone, Copy, PartialEq, Eq, Display, EnumMessage, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Pruning {
    /// None: Candidate Sequence Search with its reductions
    None,
    /// Equal heaps up to isomorphism, with inputs from --values
    Concrete,
    /// Isomorphic heaps whose constraints imply those of an earlier one
    Symbolic,
}

/// The inputs of a concrete search. A header has them as the user wrote them.
#[derive(Clone)]
pub struct Values {
    pub text: String,
    pub numbers: Vec<i64>,
}

impl FromStr for Values {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const MAX: i64 = 1000;
        let listed = text.split_terminator(',').map(|it| it.trim().parse().ok());
        let numbers = match listed.collect::<Option<Vec<i64>>>().as_deref() {
            Some(&[count]) if !text.contains(',') => (0..count.min(MAX + 1)).collect(),
            list => list.unwrap_or_default().to_vec(),
        };
        let text = text.into();
        match (1..=MAX).contains(&(numbers.len() as i64)) {
            true => Ok(Self { text, numbers }),
            false => Err(format!(
                "expected whole numbers such as -1,0,7, or a count from 1 to {MAX}"
            )),
        }
    }
}

pub fn duration(text: &str) -> Result<Duration, String> {
    let seconds = (text.parse().ok()).and_then(|it| Duration::try_from_secs_f64(it).ok());
    let parsed = seconds.or_else(|| humantime::parse_duration(text).ok());
    (parsed.filter(|time| !time.is_zero()))
        .ok_or_else(|| "expected a time above zero, such as 500ms, 10s or 2m".into())
}

pub fn max_calls(text: &str) -> Result<usize, String> {
    const MAX: usize = engine::search::candidates::MAX_STEPS - 1;
    let calls = text.parse().ok().filter(|&calls| calls <= MAX);
    calls.ok_or_else(|| format!("expected a number from 0 to {MAX}"))
}

pub fn jobs(text: &str) -> Result<NonZeroUsize, String> {
    const MAX: usize = 1024;
    let jobs = (text.parse().ok()).filter(|jobs: &NonZeroUsize| jobs.get() <= MAX);
    jobs.ok_or_else(|| format!("expected a number from 1 to {MAX}"))
}
